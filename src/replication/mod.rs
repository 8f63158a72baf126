//! An avatar's pose as packets, and packets as smooth motion. docs/replication.md describes the format.

mod appearance;
mod bits;
mod body_curve;
mod clock;
mod cues;
mod curve;
mod packet;
mod pins;
mod receiver;
mod root_curve;
mod rotations;
mod trailers;

pub(crate) use appearance::{Appearance, MAX_APPEARANCE_ENTRIES, name_keys};
pub(crate) use cues::{Cues, Ride, StepCounts};
pub(crate) use packet::{EncodedPacket, FaceData, MAX_EXPRESSIONS, Packet, Placement, hips_units, name_hash};
pub use packet::{PacketOptions, PacketQuality};
pub(crate) use pins::{PIN_COUNT, Pin, Pins};
pub(crate) use receiver::Receiver;
pub(crate) use trailers::Trailers;
