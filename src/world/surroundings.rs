//! What the host has set for a whole world.

use glam::{DVec3, Vec3};

use super::config::WorldConfig;
use super::frame::Frame;
use super::profile::Profiler;
use super::vehicles::Vehicles;
use crate::math::Capsule;

/// From so many posed avatars on, their results outgrow a processor's caches.
const LARGE_CROWD: usize = 320;

/// A capsule of the host's that pushes spring bones, in the world. It is a sphere where its ends meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HostCollider {
    /// The centre of one end.
    pub start: [f32; 3],
    /// The centre of the other.
    pub end: [f32; 3],
    /// 0 or more.
    pub radius: f32,
}

impl HostCollider {
    /// The most that a world takes.
    pub const MAX: usize = 256;
}

/// In the library's space.
#[derive(Default)]
pub(super) struct Surroundings {
    pub cameras: Vec<Vec3>,
    pub wind: Vec3,
    pub vehicles: Vehicles,
    pub colliders: Vec<Capsule>,
    /// The sum of all shifts of origin.
    pub origin: DVec3,
    /// How many avatars the last update posed.
    pub posed: usize,
    pub profiler: Option<Profiler>,
}

impl Surroundings {
    /// `serial` is that of the snapshot which it will make.
    pub fn frame<'a>(&'a self, config: &'a WorldConfig, serial: u64, dt: f32) -> Frame<'a> {
        Frame {
            config,
            cameras: &self.cameras,
            wind: self.wind,
            vehicles: &self.vehicles,
            colliders: &self.colliders,
            profiler: self.profiler.as_ref(),
            dt,
            serial,
            palette_staging: None,
            is_large: self.posed >= LARGE_CROWD,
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
