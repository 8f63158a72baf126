//! Holds each struct's size and offsets to a C compiler's. A difference fails the tests' build.

use super::{
    actions::*, behavior::*, body::*, calibration::*, clip::*, debug::*, distant::*, emote::*, face::*, gpu::*,
    graph::*, handle::*, humanoid::*, ik::*, load::*, lod::*, material::*, mesh::*, meta::*, model::*, optimize::*,
    packet::*, rating::*, shading::*, skinner::*, snapshot::*, space::*, touch::*, tracking::*, vertices::*, voice::*,
    world::*,
};

macro_rules! layouts {
    ($(($name:ident, $size:literal $(, $field:ident: $offset:literal)+))+) => {
        $(const _: () = assert!(size_of::<$name>() == $size $(&& std::mem::offset_of!($name, $field) == $offset)+);)+
    };
}

include!("../../tests/c/layouts.in");
