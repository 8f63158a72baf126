//! Encodes and decodes a pose packet. Each one stands alone, with no deltas from any other.
//!
//! In order, a packet has a header, the placement, the bones and the face, all packed as bits. Then come any trailers,
//! in whole bytes, and a checksum. The encoder bisects for the finest quantisation that fits the quality's bytes.

use super::bits::{BitReader, BitWriter};
use super::cues::Cues;
use super::face::{FaceData, FaceFlags};
use super::pins::Pins;
use super::rotation_codec::{self, MAX_COARSENESS, Quantization};
use super::trailers::{CUES_TAG, StretchTrailers, TrailerBytes, iter_trailers};
use super::{PacketOptions, PacketPlacement, PacketQuality};
use crate::error::{Result, ensure, error};
use crate::skeleton::{HumanBone, HumanRotations};

const VERSION: u32 = 1;
const VERSION_BITS: u32 = 4;
const COARSENESS_BITS: u32 = 6;
/// The timestamp counts half milliseconds, and wraps around every 35 minutes.
pub(super) const TICKS_PER_SECOND: f64 = 2_000.0;
pub(super) const TIMESTAMP_BITS: u32 = 22;
const CHECKSUM_BYTES: usize = 2;
/// A finger joint whose quaternion has a smaller |w| than this is bent, by over 1.6 degrees. With none, fingers are not
/// sent.
const STRAIGHT_FINGER_W: f32 = 0.9999;

/// A pose that is to be sent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Packet {
    /// Seconds on the sender's clock.
    pub time: f64,
    pub placement: PacketPlacement,
    pub rotations: HumanRotations,
    pub stretch: StretchTrailers,
    pub face: FaceData,
    pub pins: Pins,
    pub cues: Cues,
}

/// A received packet that has passed its checksum. Only its header and its placement have been decoded.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct EncodedPacket {
    /// Seconds on the sender's clock. It is wrapped, as it was sent, until a receiver queues the packet.
    pub(super) time: f64,
    pub(super) placement: PacketPlacement,
    quantization: Quantization,
    face_flags: FaceFlags,
    /// Whether the packet ends with cues. It can be true by chance until [`Self::verify_cues`] has been called.
    pub(super) has_cues: bool,
    /// The offset of the bones, in bits.
    bones_start: u16,
    /// The number of bytes, without the checksum.
    length: u16,
    /// The packet without its checksum, padded with zeros.
    bytes: [u8; PacketOptions::MAX_BYTES],
}

/// The parts of a received packet that only a posed avatar needs.
#[derive(Debug, Default)]
pub(super) struct DecodedBody {
    pub rotations: HumanRotations,
    pub trailers: StretchTrailers,
    pub face: FaceData,
    pub pins: Option<Pins>,
}

impl DecodedBody {
    pub fn of(packet: &EncodedPacket) -> Self {
        let mut body = Self::default();
        packet.decode(&mut body);
        body
    }
}

/// The low 16 bits of the CRC-32, little-endian.
fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (crc32fast::hash(bytes) as u16).to_le_bytes()
}

impl Packet {
    /// Encodes the packet, and returns its length in bytes.
    pub fn write(&self, quality: PacketQuality, out: &mut [u8; PacketOptions::MAX_BYTES]) -> usize {
        let (trailers, bytes_over_budget) = self.encode_trailers(quality);
        let mut face_counter = BitWriter::counter();
        self.face.write(&mut face_counter);
        let max_bytes_without_face = PacketOptions::MAX_BYTES - face_counter.bit_count.div_ceil(8);
        let bytes_without_face = max_bytes_without_face.min(quality.byte_budget() + bytes_over_budget);
        let max_body_bits = 8 * (bytes_without_face - trailers.len() - CHECKSUM_BYTES);
        let quantization = self.finest_quantization(quality, max_body_bits);

        let mut writer = BitWriter::new(out);
        self.write_body(&mut writer, quantization);
        self.face.write(&mut writer);
        let trailers_start = writer.bit_count.div_ceil(8);
        let checksum_start = trailers_start + trailers.len();
        out[trailers_start..checksum_start].copy_from_slice(&trailers);
        let checksum = checksum(&out[..checksum_start]);
        out[checksum_start..][..CHECKSUM_BYTES].copy_from_slice(&checksum);
        checksum_start + CHECKSUM_BYTES
    }

    /// Returns the trailers, and how many of their bytes do not count toward the quality's: those of pins and a
    /// vehicle.
    fn encode_trailers(&self, quality: PacketQuality) -> (TrailerBytes, usize) {
        let mut trailers = TrailerBytes::new();
        let includes_positions = quality != PacketQuality::Lowest;
        self.stretch.write(includes_positions, &mut trailers);
        let stretch_bytes = trailers.len();
        self.pins.write(&mut trailers);
        self.cues.write_vehicle_trailer(&mut trailers);
        let bytes_over_budget = trailers.len() - stretch_bytes;
        self.cues.write_final_trailer(&mut trailers);
        (trailers, bytes_over_budget)
    }

    /// The finest quantisation at which [`Self::write_body`] takes at most `max_bits`, or else the coarsest.
    fn finest_quantization(&self, quality: PacketQuality, max_bits: usize) -> Quantization {
        let is_bent_finger = |&bone: &HumanBone| bone.is_finger() && self.rotations[bone].w.abs() < STRAIGHT_FINGER_W;
        let has_toes = quality != PacketQuality::Lowest;
        let has_fingers =
            matches!(quality, PacketQuality::Medium | PacketQuality::Top) && HumanBone::ALL.iter().any(is_bent_finger);
        let mut low = 0;
        let mut high = MAX_COARSENESS;
        while low < high {
            let middle = (low + high) / 2;
            let mut counter = BitWriter::counter();
            self.write_body(&mut counter, Quantization { coarseness: middle, has_toes, has_fingers });
            if counter.bit_count <= max_bits {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Quantization { coarseness: low, has_toes, has_fingers }
    }

    /// Writes the header, the placement and the bones.
    fn write_body(&self, out: &mut BitWriter<'_>, quantization: Quantization) {
        let Quantization { coarseness, has_toes, has_fingers } = quantization;
        let FaceFlags { has_gaze, has_expressions, has_shapes } = self.face.flags();
        out.write_bits(VERSION, VERSION_BITS);
        out.write_bits(coarseness, COARSENESS_BITS);
        for flag in [has_toes, has_fingers, has_gaze, has_expressions, has_shapes] {
            out.write_bits(flag.into(), 1);
        }
        // Going through `u64` makes the ticks wrap around, where a cast straight to `u32` would saturate.
        let ticks = (self.time * TICKS_PER_SECOND).round() as u64;
        out.write_bits(ticks as u32, TIMESTAMP_BITS);
        self.placement.write(out, coarseness);
        rotation_codec::write_bones(out, &self.rotations, quantization);
    }
}

impl EncodedPacket {
    /// Checks a received packet, and decodes its header and its placement. Fails if it is damaged or of another
    /// version.
    pub fn open(packet: &[u8]) -> Result<Self> {
        let damaged = || error!(InvalidData, "the packet is damaged, or is no pose");
        let (payload, expected_checksum) = packet.split_last_chunk::<CHECKSUM_BYTES>().ok_or_else(damaged)?;
        if payload.is_empty() || packet.len() > PacketOptions::MAX_BYTES || checksum(payload) != *expected_checksum {
            return Err(damaged());
        }
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        bytes[..payload.len()].copy_from_slice(payload);

        let mut input = BitReader::at(&bytes, 0);
        let version = input.read_bits(VERSION_BITS);
        ensure!(
            version == VERSION,
            Unsupported,
            "the packet is version {version}, but this library reads version {VERSION}"
        );
        let coarseness = input.read_bits(COARSENESS_BITS);
        let [has_toes, has_fingers, has_gaze, has_expressions, has_shapes] =
            std::array::from_fn(|_| input.read_bits(1) == 1);
        let time = f64::from(input.read_bits(TIMESTAMP_BITS)) / TICKS_PER_SECOND;
        let quantization = Quantization { coarseness, has_toes, has_fingers };
        let placement = PacketPlacement::read(&mut input, quantization);
        Ok(Self {
            time,
            placement,
            quantization,
            face_flags: FaceFlags { has_gaze, has_expressions, has_shapes },
            has_cues: Cues::read_from_end(payload).is_some(),
            bones_start: input.bit_offset as u16,
            length: payload.len() as u16,
            bytes,
        })
    }

    /// The seconds from an `earlier` packet to this one. Both times must be unwrapped.
    pub(super) fn seconds_since(&self, earlier: &Self) -> f32 {
        (self.time - earlier.time) as f32
    }

    /// The packet's cues, or the default if it has none. No bone is decoded.
    pub(super) fn cues(&self) -> Cues {
        let cues = if self.has_cues { Cues::read_from_end(&self.bytes[..self.length.into()]) } else { None };
        cues.unwrap_or_default()
    }

    /// Clears `has_cues` if the last bytes only look like cues, and are no trailer. This decodes the whole packet.
    pub(super) fn verify_cues(&mut self) {
        if self.has_cues {
            let mut body = DecodedBody::default();
            let trailers = self.decode_bones_and_face(&mut body.rotations, &mut body.face);
            let has_cues_trailer = iter_trailers(trailers).any(|(tag, _)| tag == CUES_TAG);
            self.has_cues = has_cues_trailer;
        }
    }

    /// Overwrites all of `body`.
    pub(super) fn decode(&self, body: &mut DecodedBody) {
        let trailers = self.decode_bones_and_face(&mut body.rotations, &mut body.face);
        body.trailers = StretchTrailers::read(trailers);
        body.pins = Pins::read(trailers);
    }

    /// Returns the bytes that follow the face, which are the trailers and then padding.
    fn decode_bones_and_face(&self, rotations: &mut HumanRotations, face: &mut FaceData) -> &[u8] {
        let mut input = BitReader::at(&self.bytes, self.bones_start.into());
        rotation_codec::read_bones(&mut input, self.quantization, rotations);
        face.read(&mut input, self.face_flags);
        self.bytes.get(input.bit_offset.div_ceil(8)..).unwrap_or_default()
    }
}
