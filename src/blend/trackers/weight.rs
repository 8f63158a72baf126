//! One row of a tracker's table. Shapes are looked up as the library compiles, so a misspelt one is a build error.

use crate::blend::ARKIT_SHAPES;

/// One of a tracker's weights, and the ARKit shapes that it adds to.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    /// As its specification has it, less the enum's prefix and suffix.
    pub name: &'static str,
    /// Indices into [`ARKIT_SHAPES`].
    pub shapes: [Option<usize>; 2],
    pub gain: f32,
}

pub(super) const fn drives(name: &'static str, shape: &str) -> Weight {
    Weight { name, shapes: [Some(index_of(shape)), None], gain: 1.0 }
}

/// A weight that ARKit has no shape for.
pub(super) const fn unused(name: &'static str) -> Weight {
    Weight { name, shapes: [None; 2], gain: 0.0 }
}

impl Weight {
    /// For a shape that is the mean of several weights.
    pub const fn by(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Drives a second shape too.
    pub const fn and(self, shape: &str) -> Self {
        Self { shapes: [self.shapes[0], Some(index_of(shape))], ..self }
    }
}

const fn index_of(shape: &str) -> usize {
    let mut index = 0;
    while !ARKIT_SHAPES[index].eq_ignore_ascii_case(shape) {
        index += 1;
    }
    index
}
