//! What even a distant copy needs beyond its root: footsteps, whether it sits, and the vehicle that it rides.
//!
//! These are a packet's last trailers, so that they can be read from its end with no bone decoded.

use glam::{Quat, Vec3};

use super::trailers::{CUES, TrailerBytes, VEHICLE, put};
use crate::math::Transform;
use crate::skeleton::Side;

const STEP_BITS: u8 = 3;
const MAX_STEP_COUNT: u8 = (1 << STEP_BITS) - 1;
const RIDES: u8 = 1 << 6;
const IS_SEATED: u8 = 1 << 7;

/// The vehicle's number, three `i32` for the position, and three `i16` for the rotation.
const RIDE_BYTES: usize = 4 + 12 + 6;
const STEPS_A_METRE: f64 = 2_000.0;
/// In one modified Rodrigues parameter.
const ROTATION_STEPS: f32 = i16::MAX as f32;

/// For each foot, a count of its steps from 1 to 7 and round again, or 0 before its first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StepCounts([u8; 2]);

impl StepCounts {
    pub fn count(&mut self, side: Side) {
        let count = &mut self.0[side as usize];
        *count = *count % MAX_STEP_COUNT + 1;
    }

    /// Whether each foot has come down since the counts were these.
    pub(super) fn steps_since(self, earlier: Self) -> [bool; 2] {
        [0, 1].map(|foot| self.0[foot] != earlier.0[foot] && self.0[foot] != 0)
    }
}

/// A root within a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ride {
    pub vehicle: u32,
    pub root: Transform,
}

impl Ride {
    fn to_bytes(self) -> TrailerBytes {
        let mut bytes = TrailerBytes::from_slice(&self.vehicle.to_le_bytes());
        for length in self.root.translation {
            bytes.extend(((f64::from(length) * STEPS_A_METRE).round() as i32).to_le_bytes());
        }
        let rotation = self.root.quat() * self.root.quat().w.signum();
        for parameter in (rotation.xyz() / (1.0 + rotation.w)).to_array() {
            bytes.extend(((parameter * ROTATION_STEPS).round() as i16).to_le_bytes());
        }
        bytes
    }

    fn from_bytes(bytes: &[u8; RIDE_BYTES]) -> Option<Self> {
        let (vehicle, rest) = bytes.split_first_chunk()?;
        let (position, rotation) = rest.split_at(12);
        let position: &[[u8; 4]; 3] = position.as_chunks().0.first_chunk()?;
        let position = position.map(|axis| (f64::from(i32::from_le_bytes(axis)) / STEPS_A_METRE) as f32);
        let parameters: &[[u8; 2]; 3] = rotation.as_chunks().0.first_chunk()?;
        let parameters = Vec3::from(parameters.map(|axis| f32::from(i16::from_le_bytes(axis)) / ROTATION_STEPS));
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
    /// Its trailer, if it has a vehicle.
    pub(super) fn write_ride(&self, out: &mut TrailerBytes) {
        if let Some(ride) = self.ride {
            put(out, VEHICLE, &ride.to_bytes());
        }
    }

    /// The trailer that must come straight after that one, and last of all.
    pub(super) fn write_last(&self, out: &mut TrailerBytes) {
        let [left, right] = self.steps.0;
        let rides = if self.ride.is_some() { RIDES } else { 0 };
        let is_seated = if self.is_seated { IS_SEATED } else { 0 };
        let byte = left | right << STEP_BITS | rides | is_seated;
        if byte != 0 {
            put(out, CUES, &[byte]);
        }
    }

    /// From the end of a packet, less its checksum. The fields of one that has no trailers can look like cues by chance.
    pub(super) fn read_end(bytes: &[u8]) -> Option<Self> {
        let &[ref before @ .., CUES, 1, byte] = bytes else { return None };
        let ride = || {
            let (before, content) = before.split_last_chunk()?;
            Ride::from_bytes(content).filter(|_| before.ends_with(&[VEHICLE, RIDE_BYTES as u8]))
        };
        Some(Self {
            steps: StepCounts([byte & MAX_STEP_COUNT, byte >> STEP_BITS & MAX_STEP_COUNT]),
            is_seated: byte & IS_SEATED != 0,
            ride: if byte & RIDES != 0 { ride() } else { None },
        })
    }
}
