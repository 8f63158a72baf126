//! Cues: what even a distant avatar needs besides its root. They are its footsteps, whether it sits, and its vehicle.
//!
//! These are a packet's last trailers, so that they can be read from its end with no bone decoded.

use glam::{Quat, Vec3};

use super::trailers::{CUES_TAG, TrailerBytes, VEHICLE_TAG, push_trailer};
use crate::math::Transform;
use crate::skeleton::Side;

// The cues' byte holds, from its lowest bit, the left foot's count, the right foot's count, and two flags.
const STEP_COUNT_BITS: u8 = 3;
const MAX_STEP_COUNT: u8 = (1 << STEP_COUNT_BITS) - 1;
const RIDING_BIT: u8 = 1 << 6;
const SEATED_BIT: u8 = 1 << 7;

/// A ride is a `u32` for the vehicle, three `i32` for the position, and three `i16` for the rotation, all
/// little-endian.
const RIDE_BYTES: usize = 4 + RIDE_POSITION_BYTES + 6;
const RIDE_POSITION_BYTES: usize = 12;
const POSITION_UNITS_PER_METRE: f64 = 2_000.0;
/// The rotation is written as modified Rodrigues parameters, in which 1 is this many units.
const ROTATION_UNITS: f32 = i16::MAX as f32;

/// For each foot, a count of its steps that runs from 1 to 7 and wraps around to 1. It is 0 before the first step.
///
/// Unlike a flag, a count still reports a step when the packet that first had it is lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StepCounts([u8; 2]);

impl StepCounts {
    /// Adds one step of this foot.
    pub fn count(&mut self, side: Side) {
        let count = &mut self.0[side as usize];
        *count = *count % MAX_STEP_COUNT + 1;
    }

    /// Whether each foot has landed since the `earlier` counts.
    pub(super) fn steps_since(self, earlier: Self) -> [bool; 2] {
        [0, 1].map(|foot| self.0[foot] != earlier.0[foot] && self.0[foot] != 0)
    }
}

/// The vehicle that an avatar rides, and the avatar's root relative to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ride {
    pub vehicle: u32,
    pub root: Transform,
}

impl Ride {
    fn to_bytes(self) -> TrailerBytes {
        let mut bytes = TrailerBytes::from_slice(&self.vehicle.to_le_bytes());
        for coordinate in self.root.translation {
            bytes.extend(((f64::from(coordinate) * POSITION_UNITS_PER_METRE).round() as i32).to_le_bytes());
        }
        // With w positive, no parameter is greater than 1.
        let rotation = self.root.quat() * self.root.quat().w.signum();
        for parameter in (rotation.xyz() / (1.0 + rotation.w)).to_array() {
            bytes.extend(((parameter * ROTATION_UNITS).round() as i16).to_le_bytes());
        }
        bytes
    }

    fn from_bytes(bytes: &[u8; RIDE_BYTES]) -> Option<Self> {
        let (vehicle, rest) = bytes.split_first_chunk()?;
        let (position, rotation) = rest.split_at(RIDE_POSITION_BYTES);
        let position: &[[u8; 4]; 3] = position.as_chunks().0.first_chunk()?;
        let position = position.map(|axis| (f64::from(i32::from_le_bytes(axis)) / POSITION_UNITS_PER_METRE) as f32);
        let parameters: &[[u8; 2]; 3] = rotation.as_chunks().0.first_chunk()?;
        let parameters = Vec3::from(parameters.map(|axis| f32::from(i16::from_le_bytes(axis)) / ROTATION_UNITS));
        let rotation = Quat::from_vec4((2.0 * parameters).extend(1.0 - parameters.length_squared())).normalize();
        Some(Self { vehicle: u32::from_le_bytes(*vehicle), root: Transform::rigid(position.into(), rotation) })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cues {
    pub steps: StepCounts,
    pub is_seated: bool,
    pub ride: Option<Ride>,
}

impl Cues {
    /// Appends the vehicle's trailer, if there is a ride.
    pub(super) fn write_vehicle_trailer(&self, out: &mut TrailerBytes) {
        if let Some(ride) = self.ride {
            push_trailer(out, VEHICLE_TAG, &ride.to_bytes());
        }
    }

    /// Appends the cues' trailer, unless it would say nothing. It must come straight after the vehicle's, and last of
    /// all.
    pub(super) fn write_final_trailer(&self, out: &mut TrailerBytes) {
        let [left, right] = self.steps.0;
        let riding_bit = if self.ride.is_some() { RIDING_BIT } else { 0 };
        let seated_bit = if self.is_seated { SEATED_BIT } else { 0 };
        let byte = left | right << STEP_COUNT_BITS | riding_bit | seated_bit;
        if byte != 0 {
            push_trailer(out, CUES_TAG, &[byte]);
        }
    }

    /// Reads the cues backward from the end of a packet without its checksum. `None` if it does not end with cues.
    ///
    /// The last fields of a packet that has no cues can look like them by chance.
    pub(super) fn read_from_end(bytes: &[u8]) -> Option<Self> {
        let &[ref before @ .., CUES_TAG, 1, byte] = bytes else { return None };
        let read_ride = || {
            let (before, content) = before.split_last_chunk()?;
            if before.ends_with(&[VEHICLE_TAG, RIDE_BYTES as u8]) { Ride::from_bytes(content) } else { None }
        };
        Some(Self {
            steps: StepCounts([byte & MAX_STEP_COUNT, byte >> STEP_COUNT_BITS & MAX_STEP_COUNT]),
            is_seated: byte & SEATED_BIT != 0,
            ride: if byte & RIDING_BIT != 0 { read_ride() } else { None },
        })
    }
}
