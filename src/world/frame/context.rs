//! The data that all avatars share in a frame.

use glam::Vec3;

use crate::math::Capsule;
use crate::skinning::gpu::PaletteStaging;
use crate::world::config::WorldConfig;
use crate::world::profile::{Pass, Profiler};
use crate::world::vehicles::Vehicles;

/// The data that is the same for every avatar in a frame, in the library's space.
#[derive(Clone, Copy)]
pub(in crate::world) struct FrameContext<'a> {
    pub config: &'a WorldConfig,
    pub cameras: &'a [Vec3],
    pub wind: Vec3,
    pub vehicles: &'a Vehicles,
    pub colliders: &'a [Capsule],
    pub profiler: Option<&'a Profiler>,
    /// The seconds that pass in this frame.
    pub dt: f32,
    /// The serial number of the snapshot that this frame will publish.
    pub serial: u64,
    /// Whether so many avatars are posed that their palettes will have left the cache before they are read.
    pub is_large_crowd: bool,
    /// The GPU's staging memory, to which palettes are also written. `None` without a GPU, and in a late update.
    pub palette_staging: Option<&'a PaletteStaging<'a>>,
}

impl FrameContext<'_> {
    /// Starts this thread's stopwatch, if the host is profiling.
    #[inline]
    pub fn start_stopwatch(&self) {
        if let Some(profiler) = self.profiler {
            profiler.start();
        }
    }

    /// Adds the time since this thread's last lap, and a count of avatars, to `pass`, if the host is profiling.
    #[inline]
    pub fn lap(&self, pass: Pass, avatars: usize) {
        if let Some(profiler) = self.profiler {
            profiler.lap(pass, avatars);
        }
    }
}
