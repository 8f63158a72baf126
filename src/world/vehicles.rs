//! Vehicles: the moving frames of reference that the host has set.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::math::Transform;

/// What a position and a rotation are relative to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// The world.
    #[default]
    World,
    /// The avatar's root. Lengths are the world's, whatever the avatar's size.
    Root,
    /// A vehicle that was set with [`World::set_vehicle`](crate::World::set_vehicle). The avatar need not ride it.
    Vehicle(u32),
}

/// Each vehicle's pose in the world, in the library's space, by the host's number for it.
#[derive(Debug, Default)]
pub(super) struct Vehicles(FxHashMap<u32, Transform>);

impl Vehicles {
    pub fn set(&mut self, vehicle: u32, pose: Option<Transform>) {
        match pose {
            Some(pose) => self.0.insert(vehicle, pose),
            None => self.0.remove(&vehicle),
        };
    }

    pub fn get(&self, vehicle: u32) -> Option<Transform> {
        self.0.get(&vehicle).copied()
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        for pose in self.0.values_mut() {
            pose.translate(offset);
        }
    }

    /// Converts `pose`, which is relative to `anchor`, to be relative to `root`. The error is the number of an unknown
    /// vehicle.
    pub fn resolve(&self, anchor: Anchor, pose: &Transform, root: &Transform) -> Result<Transform, u32> {
        match anchor {
            Anchor::World => Ok(pose.relative_to(root)),
            Anchor::Root => Ok(*pose),
            Anchor::Vehicle(vehicle) => Ok(self.get(vehicle).ok_or(vehicle)?.relative_to(root).compose(pose)),
        }
    }
}
