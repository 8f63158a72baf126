//! Conversion between the schema's types and the runtime's, and the macros that declare a schema type with it.
//!
//! A declaration starts with `SchemaType stores RuntimeType`. In each of its lines, the quoted word left of `=>` is
//! what the file holds, and must never change. The name right of it is the runtime's field or variant, which may be
//! renamed. A runtime field or variant that a declaration does not name is a compile error.

use std::collections::BTreeMap;
use std::ops::Range;

/// A schema type: the form in which the manifest holds a value of the type `Runtime`.
pub(super) trait Stored<Runtime> {
    fn store(value: &Runtime) -> Self;
    fn restore(self) -> Runtime;
}

/// Declares a struct that is stored as a JSON object. The runtime fields that are listed under `without` are not in
/// the manifest, and are restored as their defaults.
macro_rules! object {
    (
        $(#[$attribute:meta])*
        $name:ident stores $runtime:path {
            $($(#[$key_attribute:meta])* $key:literal => $field:ident: $stored:ty,)+
        }
        $(without { $($unstored:ident),+ })?
    ) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        pub(super) struct $name {
            $($(#[$key_attribute])* #[serde(rename = $key)] $field: $stored,)+
        }

        impl Stored<$runtime> for $name {
            fn store(value: &$runtime) -> Self {
                Self { $($field: Stored::store(&value.$field),)+ }
            }

            fn restore(self) -> $runtime {
                $runtime { $($field: self.$field.restore(),)+ $($($unstored: Default::default(),)+)? }
            }
        }
    };
}

/// Declares an enum that is stored as one of a set of strings. As keys of a map, its variants are written in the order
/// of the declaration.
macro_rules! choice {
    ($name:ident stores $runtime:ty { $($word:literal => $variant:ident,)+ }) => {
        #[derive(PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub(super) enum $name {
            $(#[serde(rename = $word)] $variant,)+
        }

        impl Stored<$runtime> for $name {
            fn store(value: &$runtime) -> Self {
                match value {
                    $(<$runtime>::$variant => Self::$variant,)+
                }
            }

            fn restore(self) -> $runtime {
                match self {
                    $(Self::$variant => <$runtime>::$variant,)+
                }
            }
        }
    };
}

pub(super) use {choice, object};

/// Implements [`Stored`] for types that the manifest holds unchanged.
macro_rules! stored_as_itself {
    ($($plain:ty),+) => {$(
        impl Stored<Self> for $plain {
            fn store(value: &Self) -> Self {
                value.clone()
            }

            fn restore(self) -> Self {
                self
            }
        }
    )+};
}

stored_as_itself!(bool, u8, i32, u32, f32, String, Range<u32>);

impl<R, S: Stored<R>> Stored<Option<R>> for Option<S> {
    fn store(value: &Option<R>) -> Self {
        value.as_ref().map(S::store)
    }

    fn restore(self) -> Option<R> {
        self.map(S::restore)
    }
}

impl<R, S: Stored<R>, const N: usize> Stored<[R; N]> for [S; N] {
    fn store(values: &[R; N]) -> Self {
        values.each_ref().map(S::store)
    }

    fn restore(self) -> [R; N] {
        self.map(S::restore)
    }
}

impl<R, S: Stored<R>> Stored<Vec<R>> for Vec<S> {
    fn store(values: &Vec<R>) -> Self {
        values.iter().map(S::store).collect()
    }

    fn restore(self) -> Vec<R> {
        self.into_iter().map(S::restore).collect()
    }
}

impl<RuntimeKey: Ord, R, Key: Stored<RuntimeKey> + Ord, S: Stored<R>> Stored<BTreeMap<RuntimeKey, R>>
    for BTreeMap<Key, S>
{
    fn store(map: &BTreeMap<RuntimeKey, R>) -> Self {
        map.iter().map(|(key, value)| (Key::store(key), S::store(value))).collect()
    }

    fn restore(self) -> BTreeMap<RuntimeKey, R> {
        self.into_iter().map(|(key, value)| (key.restore(), value.restore())).collect()
    }
}
