//! Moves a root with the vehicle that it rides.
//!
//! A remote copy's packets give its root twice: in the world, and in its vehicle. The first is as late as the packets,
//! while the second is put on the local vehicle, which is not late. So when a copy boards or leaves, its root is
//! cross-faded to hide the gap between the two, which is called its lead.

use glam::Vec3;

use crate::math::{EasedWeight, Transform};
use crate::replication::Ride;
use crate::world::vehicles::Vehicles;
use crate::world::warner::{IgnoredInput, Warner};

/// The length of the cross-fade when a remote copy boards or leaves a vehicle.
const TRANSITION_SECONDS: f32 = 0.5;
/// The limit on how fast the lead grows, in metres a second. Faster growth comes from a teleport.
const MAX_LEAD_SPEED: f32 = 10.0;

/// A vehicle's last pose and its new one.
pub(in crate::world) type VehicleMove = [Transform; 2];

/// An avatar's vehicle, and its root within that, in the library's space.
#[derive(Debug, Default)]
pub(in crate::world) struct RideState {
    pub ride: Option<Ride>,
    /// The vehicle's pose, as of the last time that it was followed.
    vehicle_pose: Transform,
    /// A remote copy's lead when time last passed. `None` before its first frame.
    lead: Option<RootLead>,
    /// After a remote copy boards or leaves: its lead at that moment, extrapolated, and that lead's remaining weight.
    transition: Option<(RootLead, EasedWeight)>,
}

/// How far a copy's root is ahead of the one that its packets give in the world, and how fast that grows.
#[derive(Clone, Copy, Debug, Default)]
struct RootLead {
    offset: Transform,
    velocity: Vec3,
}

/// The translation and the rotation that take `from` to `to`. They are independent: the rotation does not apply to the
/// translation.
fn difference(to: &Transform, from: &Transform) -> Transform {
    Transform::rigid(to.position() - from.position(), to.quat() * from.quat().inverse())
}

/// Moves and rotates a pose by the result of [`difference`].
fn apply_difference(pose: &Transform, difference: &Transform) -> Transform {
    Transform::rigid(pose.position() + difference.position(), (difference.quat() * pose.quat()).normalize())
}

impl RideState {
    /// The state of a remote copy whose packets have had no vehicle so far.
    pub fn on_foot() -> Self {
        Self { lead: Some(RootLead::default()), ..Self::default() }
    }

    /// Whether a vehicle moves the root, or the transition from one is still under way.
    pub fn is_carried(&self) -> bool {
        self.ride.is_some() || self.transition.is_some()
    }

    /// Boards the vehicle with this number and pose, or with `None` leaves. The root stays where it is in the world.
    pub fn board(&mut self, vehicle: Option<(u32, Transform)>, root: &Transform) {
        self.ride = vehicle.map(|(vehicle, pose)| Ride { vehicle, root: root.relative_to(&pose) });
        self.vehicle_pose = vehicle.map_or(Transform::IDENTITY, |(_, pose)| pose);
    }

    /// Takes a root from the host, which is relative to the vehicle if there is one. Returns that root in the world.
    pub fn set_root(&mut self, root: Transform) -> Transform {
        let Some(ride) = &mut self.ride else { return root };
        ride.root = root;
        self.vehicle_pose.compose(&root)
    }

    /// Moves `root` with the vehicle, and returns how the vehicle moved. Without a known vehicle, leaves `root` and
    /// returns `None`.
    pub fn follow(&mut self, vehicles: &Vehicles, warner: &Warner, root: &mut Transform) -> Option<VehicleMove> {
        let ride = self.ride?;
        let pose = find_or_warn(vehicles, ride.vehicle, warner)?;
        *root = pose.compose(&ride.root);
        Some([std::mem::replace(&mut self.vehicle_pose, pose), pose])
    }

    /// As [`Self::follow`], for a remote copy. `root` comes in as the packets' root in the world, and `ride` is their
    /// root in a vehicle. Returns `None` in the frame in which the vehicle changes.
    pub fn follow_packets(
        &mut self,
        ride: Option<Ride>,
        vehicles: &Vehicles,
        warner: &Warner,
        dt: f32,
        root: &mut Transform,
    ) -> Option<VehicleMove> {
        let in_world = *root;
        let found = ride.and_then(|ride| Some((ride, find_or_warn(vehicles, ride.vehicle, warner)?)));
        let before = std::mem::replace(&mut self.ride, found.map(|(ride, _)| ride));
        let has_changed = before.map(|ride| ride.vehicle) != self.ride.map(|ride| ride.vehicle);
        *root = found.map_or(in_world, |(ride, pose)| pose.compose(&ride.root));

        if has_changed {
            self.transition = self.lead.map(|lead| (lead, EasedWeight::falling(TRANSITION_SECONDS)));
        }
        if let Some((lead, fade)) = &mut self.transition {
            fade.advance(dt);
            lead.offset.translate(lead.velocity * dt);
            *root = root.blended(&apply_difference(&in_world, &lead.offset), fade.weight());
        }
        self.transition.take_if(|(_, fade)| fade.has_faded_out());
        if dt > 0.0 {
            let offset = difference(root, &in_world);
            let growth = self.lead.map_or(Vec3::ZERO, |last| offset.position() - last.offset.position());
            self.lead = Some(RootLead { offset, velocity: growth.clamp_length_max(MAX_LEAD_SPEED * dt) / dt });
        }

        let (_, pose) = found?;
        let last_pose = std::mem::replace(&mut self.vehicle_pose, pose);
        (!has_changed).then_some([last_pose, pose])
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.vehicle_pose.translate(offset);
    }
}

fn find_or_warn(vehicles: &Vehicles, vehicle: u32, warner: &Warner) -> Option<Transform> {
    let pose = vehicles.get(vehicle);
    if pose.is_none() {
        warner.warn(IgnoredInput::UnknownVehicle(vehicle));
    }
    pose
}
