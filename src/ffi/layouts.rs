//! Asserts that each struct has the size and field offsets that a C compiler gives it, as listed in
//! `tests/c/layouts.in`. A difference stops the unit tests from compiling.

use super::{
    actions::*, arrays::*, behavior::*, body::*, calibration::*, clip::*, debug::*, distant::*, emote::*, face::*,
    gpu::*, graph::*, handle::*, humanoid::*, ik::*, load::*, lod::*, material::*, mesh::*, meta::*, model::*,
    optimize::*, packet::*, rating::*, shading::*, skinner::*, snapshot::*, space::*, touch::*, tracking::*,
    vertices::*, voice::*, world::*,
};

/// Takes a row of `(Struct, size, field: offset, ...)` for each struct, in bytes.
macro_rules! layouts {
    ($(($name:ident, $size:literal $(, $field:ident: $offset:literal)+))+) => {
        $(const _: () = assert!(size_of::<$name>() == $size $(&& std::mem::offset_of!($name, $field) == $offset)+);)+
    };
}

include!("../../tests/c/layouts.in");
