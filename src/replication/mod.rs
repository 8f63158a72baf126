//! An avatar's pose as packets, and packets as smooth motion. docs/replication.md describes the format.

mod bits;
mod clock;
mod curve;
mod packet;
mod receiver;
mod rotations;
mod trailers;

pub(crate) use packet::{EncodedPacket, FaceData, MAX_EXPRESSIONS, Packet, Placement, hips_units, name_hash};
pub use packet::{PacketOptions, PacketQuality};
pub(crate) use receiver::Receiver;
pub(crate) use trailers::Trailers;
