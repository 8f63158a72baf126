//! The moving frames that the host has named.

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
    /// One that [`World::set_vehicle`](crate::World::set_vehicle) has named. The avatar need not ride it.
    Vehicle(u32),
}

/// Each one's pose in the world, in the library's space.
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
            pose.shift(offset);
        }
    }

    /// A pose relative to a root. The error is a vehicle that is not known.
    pub fn resolve(&self, anchor: Anchor, pose: &Transform, root: &Transform) -> Result<Transform, u32> {
        match anchor {
            Anchor::World => Ok(pose.relative_to(root)),
            Anchor::Root => Ok(*pose),
            Anchor::Vehicle(vehicle) => Ok(self.get(vehicle).ok_or(vehicle)?.relative_to(root).compose(pose)),
        }
    }
}
