//! Replication: encodes an avatar's pose as packets, and plays received packets back as smooth motion.
//!
//! docs/replication.md specifies the wire format. Other releases read it, so its widths, steps and tags must not
//! change.

mod appearance;
mod bits;
mod body_curve;
mod clock;
mod cues;
mod curve;
mod face;
mod options;
mod packet;
mod pins;
mod placement;
mod receiver;
mod ride_curve;
mod root_curve;
mod rotation_codec;
mod trailers;

pub(crate) use appearance::{Appearance, MAX_APPEARANCE_ENTRIES, name_keys};
pub(crate) use cues::{Cues, Ride, StepCounts};
pub(crate) use face::{FaceData, MAX_EXPRESSIONS, name_hash};
pub use options::{PacketOptions, PacketQuality};
pub(crate) use packet::{EncodedPacket, Packet};
pub(crate) use pins::{PIN_COUNT, Pin, Pins};
pub(crate) use placement::{PacketPlacement, hips_units};
pub(crate) use receiver::Receiver;
pub(crate) use trailers::StretchTrailers;
