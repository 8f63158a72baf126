//! One row of a tracker's table. Shapes are looked up at compile time, so a misspelt name is a build error.

use crate::blend::ARKIT_SHAPES;

/// One of a tracker's weights, and the ARKit shapes that it adds to.
#[derive(Clone, Copy)]
pub(super) struct TrackerWeight {
    /// The name in the tracker's specification, without the enum's prefix and suffix.
    pub name: &'static str,
    /// Indices into [`ARKIT_SHAPES`].
    pub shapes: [Option<usize>; 2],
    /// The factor by which the weight is multiplied before it is added to the shapes.
    pub gain: f32,
}

/// A weight that drives one ARKit shape, at a gain of 1.
pub(super) const fn drives(name: &'static str, shape: &str) -> TrackerWeight {
    TrackerWeight { name, shapes: [Some(index_of(shape)), None], gain: 1.0 }
}

/// A weight that ARKit has no shape for.
pub(super) const fn unused(name: &'static str) -> TrackerWeight {
    TrackerWeight { name, shapes: [None; 2], gain: 0.0 }
}

impl TrackerWeight {
    /// Sets the gain, for a shape that is the mean of several weights.
    pub const fn with_gain(self, gain: f32) -> Self {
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
