//! The one error type: a kind for programs and a message for people.

use std::fmt::Display;

/// What went wrong, in a form that a program can branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is out of range or not finite.
    InvalidArgument,
    /// A file, or the arrays given in its place, is damaged or contradicts itself.
    InvalidData,
    /// The file is well formed but needs something that this library lacks.
    Unsupported,
    /// The data is larger than a load limit or a world's configuration allows.
    LimitExceeded,
    /// The avatar was removed, or belongs to another world.
    UnknownAvatar,
    /// An output buffer cannot hold the result.
    BufferTooSmall,
    /// A model was loaded in one space and used in another.
    SpaceMismatch,
    /// The model is rated below the world's minimum, or the optimiser cannot bring it to its goal.
    Blocked,
    /// The GPU failed.
    Gpu,
    /// The host cancelled the work.
    Cancelled,
}

impl ErrorKind {
    /// An error of this kind with `message`.
    pub(crate) fn because(self, message: impl Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}

/// Why a call failed. [`Error::kind`] classifies the failure, and `Display` gives a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Builds an [`Error`] of the named kind from a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::ErrorKind::$kind.because(format_args!($($message)+))
    };
}

/// Returns early with an [`Error`] of the named kind unless the condition holds. A comparison with NaN does not hold.
macro_rules! ensure {
    ($holds:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            return Err($crate::error::error!($kind, $($message)+).into());
        }
    }};
}

pub(crate) use {ensure, error};

/// Displays a count with commas between its thousands.
pub(crate) struct WithCommas(pub u64);

impl Display for WithCommas {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            small @ ..1000 => write!(out, "{small}"),
            large => write!(out, "{},{:03}", Self(large / 1000), large % 1000),
        }
    }
}
