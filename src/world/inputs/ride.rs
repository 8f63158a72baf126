//! A root that is carried by a vehicle.

use glam::Vec3;

use crate::math::{Fade, Transform};
use crate::replication::Ride;
use crate::world::vehicles::Vehicles;
use crate::world::warner::{IgnoredInput, Warner};

/// A copy's root in the world is as late as its packets, and a vehicle is not. It makes up that gap in these seconds.
const HAND_OVER_SECONDS: f32 = 0.5;
/// Metres a second. A gap that grows faster comes from a teleport.
const MAX_LEAD_SPEED: f32 = 10.0;

/// A vehicle's last pose and its new one.
pub(in crate::world) type VehicleMove = [Transform; 2];

/// In the library's space.
#[derive(Debug, Default)]
pub(in crate::world) struct RideState {
    pub ride: Option<Ride>,
    /// The vehicle's pose, as of the last time that it was followed.
    vehicle_pose: Transform,
    /// Of a copy, as of when time last passed. `None` before its first frame.
    lead: Option<Lead>,
    /// Since it last boarded or left: the lead that it had then, carried on, and how much of that still shows.
    hand_over: Option<(Lead, Fade)>,
}

/// How far a copy's root is ahead of the one that its packets give in the world, and how fast that grows.
#[derive(Clone, Copy, Debug, Default)]
struct Lead {
    offset: Transform,
    velocity: Vec3,
}

/// What takes one pose to another, as a move and a turn that are independent.
fn difference(to: &Transform, from: &Transform) -> Transform {
    Transform::rigid(to.position() - from.position(), to.quat() * from.quat().inverse())
}

fn plus(pose: &Transform, difference: &Transform) -> Transform {
    Transform::rigid(pose.position() + difference.position(), (difference.quat() * pose.quat()).normalize())
}

impl RideState {
    /// For a copy that has played packets with no vehicle so far.
    pub fn on_foot() -> Self {
        Self { lead: Some(Lead::default()), ..Self::default() }
    }

    /// Whether a vehicle moves it, or has only just stopped doing so.
    pub fn is_carried(&self) -> bool {
        self.ride.is_some() || self.hand_over.is_some()
    }

    /// The root stays where it is in the world.
    pub fn board(&mut self, vehicle: Option<(u32, Transform)>, root: &Transform) {
        self.ride = vehicle.map(|(vehicle, pose)| Ride { vehicle, root: root.relative_to(&pose) });
        self.vehicle_pose = vehicle.map_or(Transform::IDENTITY, |vehicle| vehicle.1);
    }

    /// Takes a root as the host gives it, and returns it in the world.
    pub fn set_root(&mut self, root: Transform) -> Transform {
        let Some(ride) = &mut self.ride else { return root };
        ride.root = root;
        self.vehicle_pose.compose(&root)
    }

    /// Moves `root` with the vehicle. It stays if that is no longer known.
    pub fn follow(&mut self, vehicles: &Vehicles, warner: &Warner, root: &mut Transform) -> Option<VehicleMove> {
        let ride = self.ride?;
        let pose = find(vehicles, ride.vehicle, warner)?;
        *root = pose.compose(&ride.root);
        Some([std::mem::replace(&mut self.vehicle_pose, pose), pose])
    }

    /// The same for a copy. `root` comes as its packets have it in the world, and `ride` as they have it in a vehicle.
    pub fn follow_packets(
        &mut self,
        ride: Option<Ride>,
        (vehicles, warner): (&Vehicles, &Warner),
        dt: f32,
        root: &mut Transform,
    ) -> Option<VehicleMove> {
        let (in_world, found) = (*root, ride.and_then(|ride| Some((ride, find(vehicles, ride.vehicle, warner)?))));
        let before = std::mem::replace(&mut self.ride, found.map(|found| found.0));
        let has_changed = before.map(|ride| ride.vehicle) != self.ride.map(|ride| ride.vehicle);
        *root = found.map_or(in_world, |(ride, pose)| pose.compose(&ride.root));

        if has_changed {
            self.hand_over = self.lead.map(|lead| (lead, Fade::falling(HAND_OVER_SECONDS)));
        }
        if let Some((lead, fade)) = &mut self.hand_over {
            fade.advance(dt);
            lead.offset.shift(lead.velocity * dt);
            *root = root.blended(&plus(&in_world, &lead.offset), fade.weight());
        }
        self.hand_over.take_if(|(_, fade)| fade.is_over());
        if dt > 0.0 {
            let offset = difference(root, &in_world);
            let growth = self.lead.map_or(Vec3::ZERO, |last| offset.position() - last.offset.position());
            self.lead = Some(Lead { offset, velocity: growth.clamp_length_max(MAX_LEAD_SPEED * dt) / dt });
        }

        let pose = found?.1;
        Some([std::mem::replace(&mut self.vehicle_pose, pose), pose]).filter(|_| !has_changed)
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.vehicle_pose.shift(offset);
    }
}

fn find(vehicles: &Vehicles, vehicle: u32, warner: &Warner) -> Option<Transform> {
    let pose = vehicles.get(vehicle);
    if pose.is_none() {
        warner.warn(IgnoredInput::UnknownVehicle(vehicle));
    }
    pose
}
