//! The setters for where an avatar is, and how much of it shows.

use glam::Vec3;

use super::avatar_inputs::{AvatarInputs, Behavior, convert_transform, store_counting_change};
use super::ride::{RideState, VehicleMove};
use super::source::AnimationSource;
use crate::error::{Error, Result, ensure, error};
use crate::lod::AvatarLodTier;
use crate::math::{Transform, are_bounded};
use crate::world::vehicles::Vehicles;
use crate::world::warner::IgnoredInput;

/// The root, size, level of detail and behavior.
impl AvatarInputs {
    /// Places the avatar's root in the world, or in the vehicle that it rides. The root is the origin of the play
    /// space, on the floor.
    ///
    /// The whole body is carried along, as by a teleport or a moving platform.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn set_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error> {
        let before = self.replace_root(position, rotation)?;
        self.carried_offset += Vec3::from(self.root.translation) - Vec3::from(before.translation);
        Ok(())
    }

    /// As [`Self::set_root`], but the avatar walks there: its feet stay on the ground and step. For stick locomotion.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn move_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error> {
        let before = self.replace_root(position, rotation)?;
        if let AnimationSource::Graph(graph) = &mut self.source {
            graph.walked += Vec3::from(self.root.translation) - Vec3::from(before.translation);
        }
        if self.tracking.is_in_use {
            self.tracking.walked = Some(self.root.change_since(&before) * self.tracking.walked.unwrap_or_default());
        }
        Ok(())
    }

    /// Validates and stores a root from the host. Returns the old root, in the world.
    fn replace_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<Transform> {
        let root =
            convert_transform(&Transform { translation: position, rotation, scale: [1.0; 3] }, self.model.space())?;
        if self.plays_packets() {
            self.warner.warn(IgnoredInput::RootOfCopy);
        }
        let root = if self.may_ride { self.ride.set_root(root) } else { root };
        Ok(std::mem::replace(&mut self.root, root))
    }

    /// Puts the avatar on a vehicle, or with `None` takes it off. Returns how the vehicle that it leaves has moved
    /// since the last update.
    pub(in crate::world) fn board(&mut self, vehicle: Option<u32>, vehicles: &Vehicles) -> Result<Option<VehicleMove>> {
        ensure!(!self.plays_packets(), InvalidArgument, "the avatar plays packets, and they say what it rides");
        let find = |vehicle: u32| -> Result<_> {
            let pose =
                vehicles.get(vehicle).ok_or_else(|| error!(InvalidArgument, "vehicle {vehicle} has not been set"))?;
            Ok((vehicle, pose))
        };
        let vehicle = vehicle.map(find).transpose()?;
        let vehicle_move = self.follow_vehicle(vehicles, 0.0);
        self.ride = RideState::default();
        self.ride.board(vehicle, &self.root);
        self.may_ride = vehicle.is_some();
        self.revision += 1;
        Ok(vehicle_move)
    }

    /// Moves the root with its vehicle, and returns how the vehicle moved. Returns `None` without a vehicle.
    #[inline]
    pub(in crate::world) fn follow_vehicle(&mut self, vehicles: &Vehicles, dt: f32) -> Option<VehicleMove> {
        if !self.may_ride {
            return None;
        }
        let vehicle_move @ [from, to] = match &self.source {
            AnimationSource::Packets(packets) => {
                self.root = packets.root(self.origin);
                self.ride.follow_packets(packets.receiver.ride(), vehicles, &self.warner, dt, &mut self.root)?
            }
            _ => self.ride.follow(vehicles, &self.warner, &mut self.root)?,
        };
        let in_vehicle = self.ride.ride?.root.position();
        self.carried_offset += to.transform_point(in_vehicle) - from.transform_point(in_vehicle);
        Some(vehicle_move)
    }

    /// Holds the avatar at a tier, whatever its distance and the crowd's budget. `None` releases it.
    pub fn pin_tier(&mut self, tier: Option<AvatarLodTier>) {
        self.pinned_tier = tier;
    }

    /// Says whether any camera sees the avatar. An unseen avatar keeps its tier and its position, but is not skinned.
    /// It is not posed either, unless its tier is pinned.
    pub fn set_seen(&mut self, is_seen: bool) {
        self.is_seen = is_seen;
    }

    /// Changes what the avatar does automatically.
    pub fn set_behavior(&mut self, behavior: Behavior) {
        self.revision += store_counting_change(&mut self.behavior, behavior);
    }

    /// Resizes the avatar, and the play space with it, so that its eyes are this high when it stands. With `None` it
    /// has its user's size once calibrated, and else its model's.
    ///
    /// # Errors
    /// The height is not a positive number.
    pub fn set_eye_height(&mut self, height: Option<f32>) -> Result<(), Error> {
        let is_usable = height.is_none_or(|height| height > 0.0 && are_bounded(&[height]));
        ensure!(is_usable, InvalidArgument, "the eye height must be above 0");
        if height.is_some() && self.plays_packets() {
            self.warner.warn(IgnoredInput::EyeHeightOfCopy);
        }
        let metres = height.map(|height| height * self.model.space().to_internal().units);
        self.revision += store_counting_change(&mut self.tracking.eye_height, metres);
        Ok(())
    }
}
