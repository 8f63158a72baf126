//! What the host has set for a whole world.

use glam::{DVec3, Vec3};

use super::config::WorldConfig;
use super::frame::FrameContext;
use super::profile::Profiler;
use super::vehicles::Vehicles;
use crate::math::Capsule;

/// With this many posed avatars or more, the results outgrow a processor's caches.
const LARGE_CROWD_SIZE: usize = 320;

/// A capsule in the world that the host sets to push spring bones. It is a sphere if `start` equals `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HostCollider {
    /// The centre of one end.
    pub start: [f32; 3],
    /// The centre of the other.
    pub end: [f32; 3],
    /// The radius, which is 0 or more.
    pub radius: f32,
}

impl HostCollider {
    /// The most colliders that a world takes.
    pub const MAX: usize = 256;
}

/// The world's state that every frame's context is made from, in the library's space.
#[derive(Default)]
pub(super) struct Surroundings {
    pub cameras: Vec<Vec3>,
    pub wind: Vec3,
    pub vehicles: Vehicles,
    pub colliders: Vec<Capsule>,
    /// The sum of all shifts of origin.
    pub origin: DVec3,
    /// How many avatars the last update posed.
    pub posed_count: usize,
    pub profiler: Option<Profiler>,
}

impl Surroundings {
    /// The context for a frame of `dt` seconds that will publish the snapshot with this serial number.
    pub fn frame_context<'a>(&'a self, config: &'a WorldConfig, serial: u64, dt: f32) -> FrameContext<'a> {
        FrameContext {
            config,
            cameras: &self.cameras,
            wind: self.wind,
            vehicles: &self.vehicles,
            colliders: &self.colliders,
            profiler: self.profiler.as_ref(),
            dt,
            serial,
            palette_staging: None,
            is_large_crowd: self.posed_count >= LARGE_CROWD_SIZE,
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset.as_dvec3();
        self.vehicles.shift_origin(offset);
        let ends = self.colliders.iter_mut().flat_map(|collider| [&mut collider.start, &mut collider.end]);
        for point in self.cameras.iter_mut().chain(ends) {
            *point += offset;
        }
    }
}
