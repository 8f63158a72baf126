//! Holds each struct's size and offsets to a C compiler's. A difference fails the tests' build.

use super::{
    behavior::*, body::*, calibration::*, clip::*, distant::*, face::*, gpu::*, graph::*, handle::*, ik::*, load::*,
    lod::*, material::*, mesh::*, meta::*, model::*, packet::*, rating::*, skinner::*, snapshot::*, space::*,
    tracking::*, vertices::*, voice::*, world::*,
};

macro_rules! layouts {
    ($(($name:ident, $size:literal $(, $field:ident: $offset:literal)+))+) => {
        $(const _: () = assert!(size_of::<$name>() == $size $(&& std::mem::offset_of!($name, $field) == $offset)+);)+
    };
}

include!("../../tests/c/layouts.in");
