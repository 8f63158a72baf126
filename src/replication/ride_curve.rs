//! Interpolates a passenger's root relative to its vehicle, so that it does not trail the vehicle by the playback
//! delay.

use super::packet::EncodedPacket;
use super::root_curve::RootCurve;
use super::{PacketPlacement, Ride};

#[derive(Debug)]
pub(super) struct RideCurve {
    /// The vehicle that `root` is relative to. `None` unless both ends of the segment are in a vehicle.
    pub vehicle: Option<u32>,
    pub root: RootCurve,
}

/// A packet's vehicle, and its placement relative to that.
fn placement_in_vehicle(packet: &EncodedPacket) -> Option<(u32, PacketPlacement)> {
    let Ride { vehicle, root } = packet.cues().ride?;
    Some((vehicle, PacketPlacement { position: root.position(), rotation: root.quat(), ..packet.placement }))
}

impl RideCurve {
    /// `None` if the packet names no vehicle.
    pub fn resting_at(packet: &EncodedPacket) -> Option<Self> {
        let (vehicle, placement) = placement_in_vehicle(packet)?;
        Some(Self { vehicle: Some(vehicle), root: RootCurve::resting_at(&placement) })
    }

    /// Begins a segment from the `last` packet to the `next`, which plays for `duration` seconds.
    pub fn begin_segment(
        &mut self,
        last: &EncodedPacket,
        next: &EncodedPacket,
        following: Option<&EncodedPacket>,
        duration: f32,
    ) {
        let (Some((vehicle, from)), Some((next_vehicle, to))) =
            (placement_in_vehicle(last), placement_in_vehicle(next))
        else {
            self.vehicle = None;
            return;
        };
        if next_vehicle != vehicle {
            // The passenger stays in the old vehicle for this segment. Its root in the world would lag behind both.
            self.root.curve.coast(duration);
            return;
        }
        let has_just_boarded = self.vehicle != Some(vehicle);
        self.vehicle = Some(vehicle);
        if has_just_boarded {
            self.root = RootCurve::resting_at(&from);
        }
        let following = following.and_then(|following| {
            let (following_vehicle, placement) = placement_in_vehicle(following)?;
            (following_vehicle == vehicle).then_some((placement, following.seconds_since(next)))
        });
        let following = following.as_ref().map(|(placement, interval)| (placement, *interval));
        let interval = next.seconds_since(last);
        self.root.begin_segment((&to, interval), following, duration);
        if has_just_boarded {
            self.root.curve.start_at_mean_velocity(interval);
        }
    }
}
