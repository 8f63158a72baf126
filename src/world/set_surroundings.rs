//! The setters for what surrounds a world's avatars: cameras, wind, vehicles, colliders and the origin.

use glam::Vec3;

use super::avatar::Avatar;
use super::crowd::World;
use super::id::{AvatarId, removed_error};
use super::inputs::convert_transform;
use super::surroundings::HostCollider;
use crate::error::{Error, ensure};
use crate::math::{Capsule, Transform, are_bounded};

/// Setting the surroundings.
impl World {
    /// Sets the camera positions from which levels of detail are chosen. The nearest camera counts. With no cameras,
    /// every avatar has full detail.
    ///
    /// # Errors
    /// A position is not finite.
    pub fn set_cameras(&mut self, positions: &[[f32; 3]]) -> Result<(), Error> {
        ensure!(are_bounded(positions.as_flattened()), InvalidArgument, "a camera's position is NaN or huge");
        let to_internal = self.config.space.to_internal();
        let cameras = &mut self.surroundings.cameras;
        cameras.clear();
        cameras.extend(positions.iter().map(|&position| Vec3::from(to_internal.point(position))));
        Ok(())
    }

    /// Sets the wind on all spring bones. It is added to each spring's gravity direction times its power.
    /// A length of 0.2 m, in the world's unit, is a breeze, and 1 m a gale.
    ///
    /// # Errors
    /// A number is not finite.
    pub fn set_wind(&mut self, wind: [f32; 3]) -> Result<(), Error> {
        ensure!(are_bounded(&wind), InvalidArgument, "the wind is NaN or huge");
        self.surroundings.wind = self.config.space.to_internal().point(wind).into();
        Ok(())
    }

    /// Sets the world pose of a moving frame of reference, such as a car, a lift or a prop. `None` removes the vehicle.
    /// The pose's scale is ignored. The host chooses the number, which must mean the same in every world that exchanges
    /// packets.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn set_vehicle(&mut self, vehicle: u32, pose: Option<&Transform>) -> Result<(), Error> {
        let pose = pose.map(|pose| convert_transform(&Transform { scale: [1.0; 3], ..*pose }, self.config.space));
        self.surroundings.vehicles.set(vehicle, pose.transpose()?);
        Ok(())
    }

    /// Puts an avatar on a vehicle, or with `None` takes it off. The avatar stays where it is in the world. While it
    /// rides, [`Avatar::set_root`] and [`Avatar::move_root`] are relative to the vehicle, and so are its packets.
    ///
    /// # Errors
    /// The avatar is not in this world or plays packets, or the vehicle has not been set.
    pub fn ride(&mut self, avatar: AvatarId, vehicle: Option<u32>) -> Result<(), Error> {
        let instance = &mut self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed_error)?.instance;
        if let Some(vehicle_move) = instance.inputs.lock().board(vehicle, &self.surroundings.vehicles)? {
            instance.state.springs.move_with_vehicle(&vehicle_move);
        }
        Ok(())
    }

    /// Replaces the host's colliders, which push every avatar's spring bones. Each avatar collides with the nearest 8.
    ///
    /// # Errors
    /// There are more than [`HostCollider::MAX`], a number is not finite, or a radius is negative.
    pub fn set_colliders(&mut self, colliders: &[HostCollider]) -> Result<(), Error> {
        let count = colliders.len();
        ensure!(
            count <= HostCollider::MAX,
            InvalidArgument,
            "there are {count} colliders, but a world takes {}",
            HostCollider::MAX
        );
        let is_usable = |collider: &HostCollider| {
            are_bounded(&collider.start)
                && are_bounded(&collider.end)
                && are_bounded(&[collider.radius])
                && collider.radius >= 0.0
        };
        ensure!(
            colliders.iter().all(is_usable),
            InvalidArgument,
            "a collider is NaN or huge, or its radius is negative"
        );
        let to_internal = self.config.space.to_internal();
        self.surroundings.colliders.clear();
        self.surroundings.colliders.extend(colliders.iter().map(|collider| Capsule {
            start: to_internal.point(collider.start).into(),
            end: to_internal.point(collider.end).into(),
            radius: collider.radius * to_internal.units,
        }));
        Ok(())
    }

    /// Adds `offset` to every position that was set in the world, such as roots, targets, vehicles and cameras. This is
    /// a change of coordinates, and does not count as motion.
    ///
    /// # Errors
    /// The offset is not finite.
    pub fn shift_origin(&mut self, offset: [f32; 3]) -> Result<(), Error> {
        ensure!(are_bounded(&offset), InvalidArgument, "the offset is NaN or huge");
        let offset = Vec3::from(self.config.space.to_internal().point(offset));
        self.surroundings.shift_origin(offset);
        for Avatar { instance, .. } in self.avatars.values_mut() {
            instance.inputs.lock().shift_origin(offset);
            instance.state.springs.shift_origin(offset);
        }
        Ok(())
    }
}
