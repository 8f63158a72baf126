//! One pose as bytes that stand alone.

use glam::{Quat, Vec2, Vec3};
use smallvec::SmallVec;

use super::bits::{Reader, Writer};
use super::cues::Cues;
use super::pins::Pins;
use super::rotations::{self, Quantization};
use super::trailers::{CUES, TrailerBytes, Trailers, entries};
use crate::error::{Result, ensure, error};
use crate::math::saturate;
use crate::skeleton::{HumanBone, HumanRotations, Humanoid};

const VERSION: u32 = 1;
const CHECK_BYTES: usize = 2;
/// The clock counts half milliseconds, and comes round every 35 minutes.
pub(super) const TICKS_A_SECOND: f64 = 2_000.0;
pub(super) const CLOCK_BITS: u32 = 22;
/// The eyes' height is a power of two, in steps of this share of an octave from 1.6 m.
const SIZE_STEPS: f32 = 1_024.0;
const ROOT_TURN_STEP: f32 = 6e-5;
const ROOT_TURN_ORDERS: [u32; 3] = [0, 13, 0];
const GAZE_STEP: f32 = 0.01;
pub(crate) const MAX_EXPRESSIONS: usize = 15;
const MAX_COARSENESS: u32 = 63;

/// How many bytes body, fingers and root may take. Each packet is as exact as its pose lets it be in that many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PacketQuality {
    /// 48 bytes, with no fingers or toes.
    Lowest,
    /// 64 bytes, with no fingers.
    Low,
    /// 96 bytes.
    Medium,
    /// 128 bytes.
    #[default]
    Top,
}

/// What goes into a packet. The optional parts are off by default, and come on top of the quality's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PacketOptions {
    /// Of body, fingers and root.
    pub quality: PacketQuality,
    /// Where the eyes look: about 4 bytes.
    pub gaze: bool,
    /// The first 15 expressions that the host or a clip has on: 3 bytes each.
    pub expressions: bool,
    /// ARKit's weights, while they are being set: 39 bytes.
    pub face_tracking: bool,
}

impl PacketOptions {
    /// No packet is longer, whatever its options.
    pub const MAX_BYTES: usize = 256;
}

/// Where an avatar is, which is all that a distant one needs. In the library's space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    /// Of the root.
    pub position: Vec3,
    pub rotation: Quat,
    pub eye_height: f32,
    /// Away from where they rest: level in eye heights, so that a stand-in is in the same place, and up in legs.
    pub hips: Vec3,
    pub hips_rotation: Quat,
}

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct FaceData {
    pub gaze: Option<[Vec2; 2]>,
    /// By [`name_hash`].
    pub expressions: SmallVec<[(u16, f32); MAX_EXPRESSIONS]>,
    pub shapes: Option<[f32; 52]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Packet {
    /// Seconds on the sender's clock. Once read, they are within one round of it.
    pub time: f64,
    pub placement: Placement,
    pub rotations: HumanRotations,
    pub trailers: Trailers,
    pub face: FaceData,
    pub pins: Pins,
    pub cues: Cues,
}

/// What follows a packet's placement.
#[derive(Debug, Default)]
pub(super) struct DecodedBody {
    pub rotations: HumanRotations,
    pub trailers: Trailers,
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

/// A packet that has passed its check, with only its start decoded.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct EncodedPacket {
    pub(super) time: f64,
    pub(super) placement: Placement,
    quantization: Quantization,
    /// Whether it has gaze, expressions and shapes, and the bit at which its bones start.
    parts: [bool; 3],
    /// Whether it ends in cues, or seems to until [`Self::verify_cues`] has been called.
    pub(super) has_cues: bool,
    bones_start: u16,
    /// Without the checksum.
    length: u16,
    bytes: [u8; PacketOptions::MAX_BYTES],
}

/// What [`Placement::hips`] is measured in, in a model's metres.
pub(crate) fn hips_units(humanoid: &Humanoid) -> Vec3 {
    Vec3::new(humanoid.nominal_height, humanoid.build.leg, humanoid.nominal_height)
}

/// The low half of the CRC-32 of an expression's name in small letters.
pub(crate) fn name_hash(name: &str) -> u16 {
    crc32fast::hash(name.to_ascii_lowercase().as_bytes()) as u16
}

/// Metres of the root, and shares of the hips' units.
fn position_step(coarseness: u32) -> f32 {
    0.0005 * (1 << (coarseness / 8).min(3)) as f32
}

impl Packet {
    /// Returns the length.
    pub fn write(&self, quality: PacketQuality, out: &mut [u8; PacketOptions::MAX_BYTES]) -> usize {
        let has_fingers = HumanBone::ALL.iter().any(|&bone| bone.is_finger() && self.rotations[bone].w.abs() < 0.9999);
        let (toes, fingers) = (
            quality != PacketQuality::Lowest,
            has_fingers && matches!(quality, PacketQuality::Medium | PacketQuality::Top),
        );
        let (trailers, room) = self.trailers_and_room(quality);
        // The finest steps that fit, by bisection.
        let (mut low, mut high) = (0, MAX_COARSENESS);
        while low < high {
            let (mut trial, middle) = (Writer::new(&mut []), (low + high) / 2);
            self.write_body(&mut trial, Quantization { coarseness: middle, toes, fingers });
            (low, high) = if trial.length <= room { (low, middle) } else { (middle + 1, high) };
        }
        let mut writer = Writer::new(out);
        self.write_body(&mut writer, Quantization { coarseness: low, toes, fingers });
        self.write_face(&mut writer);
        let fields = writer.length.div_ceil(8);
        let length = fields + trailers.len();
        out[fields..length].copy_from_slice(&trailers);
        let check = (crc32fast::hash(&out[..length]) as u16).to_le_bytes();
        out[length..][..CHECK_BYTES].copy_from_slice(&check);
        length + CHECK_BYTES
    }

    /// Returns the trailers, and the bits that are left for the body. Pins and a vehicle come on top of the quality's bytes.
    fn trailers_and_room(&self, quality: PacketQuality) -> (TrailerBytes, usize) {
        let mut trailers = TrailerBytes::new();
        self.trailers.write(quality != PacketQuality::Lowest, &mut trailers);
        let stretch_bytes = trailers.len();
        self.pins.write(&mut trailers);
        self.cues.write_ride(&mut trailers);
        let bytes_on_top = trailers.len() - stretch_bytes;
        self.cues.write_last(&mut trailers);

        let mut face = Writer::new(&mut []);
        self.write_face(&mut face);
        let most = PacketOptions::MAX_BYTES - face.length.div_ceil(8);
        let total = most.min([48, 64, 96, 128][quality as usize] + bytes_on_top);
        let room = 8 * (total - trailers.len() - CHECK_BYTES);
        (trailers, room)
    }

    fn write_body(&self, out: &mut Writer<'_>, quantization: Quantization) {
        out.fixed(VERSION, 4);
        out.fixed(quantization.coarseness, 6);
        let flags = [
            quantization.toes,
            quantization.fingers,
            self.face.gaze.is_some(),
            !self.face.expressions.is_empty(),
            self.face.shapes.is_some(),
        ];
        flags.into_iter().for_each(|flag| out.fixed(flag.into(), 1));
        out.fixed((self.time * TICKS_A_SECOND).round() as u64 as u32, CLOCK_BITS);
        out.fixed(
            ((self.placement.eye_height / 1.6).log2() * SIZE_STEPS + 8_192.0).round().clamp(0.0, 16_383.0) as u32,
            14,
        );
        // Three numbers share a width, which suits places both near and far.
        for position in [self.placement.position, self.placement.hips] {
            let steps = (position.as_dvec3() / f64::from(position_step(quantization.coarseness)))
                .round()
                .as_ivec3()
                .clamp(glam::IVec3::splat(-(1 << 29)), glam::IVec3::splat(1 << 29));
            let order = (2 * steps.x.abs().max(steps.z.abs()) + 1).ilog2() + 1;
            out.fixed(order.min(30), 5);
            steps
                .to_array()
                .into_iter()
                .zip([order.min(30), order.clamp(0, 8), order.min(30)])
                .for_each(|(steps, order)| out.signed(steps, order));
        }
        rotations::write_one(out, self.placement.rotation, ROOT_TURN_STEP, ROOT_TURN_ORDERS);
        rotations::write(out, &self.rotations, quantization);
    }

    fn write_face(&self, out: &mut Writer<'_>) {
        self.face
            .gaze
            .iter()
            .flatten()
            .flat_map(Vec2::to_array)
            .for_each(|angle| out.signed((angle / GAZE_STEP).round() as i32, 6));
        if !self.face.expressions.is_empty() {
            out.fixed(self.face.expressions.len().min(MAX_EXPRESSIONS) as u32, 4);
        }
        for &(name, weight) in self.face.expressions.iter().take(MAX_EXPRESSIONS) {
            out.fixed(name.into(), 16);
            out.fixed((saturate(weight) * 255.0).round() as u32, 8);
        }
        self.face.shapes.iter().flatten().for_each(|&weight| out.fixed((saturate(weight) * 63.0).round() as u32, 6));
    }

    /// Reads up to the bones, and says which of gaze, expressions and shapes follow them.
    fn read_start(input: &mut Reader<'_>) -> (f64, Placement, Quantization, [bool; 3]) {
        let coarseness = input.fixed(10) >> 4;
        let [toes, fingers, parts @ ..] = [(); 5].map(|()| input.fixed(1) == 1);
        let time = f64::from(input.fixed(CLOCK_BITS)) / TICKS_A_SECOND;
        let eye_height = 1.6 * ((input.fixed(14) as f32 - 8_192.0) / SIZE_STEPS).exp2();
        let [position, hips] = [(); 2].map(|()| {
            let order = input.fixed(5).min(30);
            Vec3::from(
                [order, order.min(8), order]
                    .map(|order| (f64::from(input.signed(order)) * f64::from(position_step(coarseness))) as f32),
            )
        });
        let (rotation, quantization) =
            (rotations::read_one(input, ROOT_TURN_STEP, ROOT_TURN_ORDERS), Quantization { coarseness, toes, fingers });
        let hips_rotation = rotations::read_hips(&mut input.clone(), quantization);
        (time, Placement { position, rotation, eye_height, hips, hips_rotation }, quantization, parts)
    }
}

impl EncodedPacket {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let is_whole = |(body, check): &(&[u8], &[u8; CHECK_BYTES])| {
            !body.is_empty()
                && bytes.len() <= PacketOptions::MAX_BYTES
                && crc32fast::hash(body) as u16 == u16::from_le_bytes(**check)
        };
        let (body, _) = bytes
            .split_last_chunk()
            .filter(is_whole)
            .ok_or_else(|| error!(InvalidData, "the packet is damaged, or is no pose"))?;
        let version = u32::from(body[0] & 15);
        ensure!(
            version == VERSION,
            Unsupported,
            "the packet is version {version}, but this library reads version {VERSION}"
        );
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        bytes[..body.len()].copy_from_slice(body);
        let mut input = Reader::at(&bytes, 0);
        let (time, placement, quantization, parts) = Packet::read_start(&mut input);
        let (bones_start, length) = (input.position as u16, body.len() as u16);
        let has_cues = Cues::read_end(body).is_some();
        Ok(Self { time, placement, quantization, parts, has_cues, bones_start, length, bytes })
    }

    pub(super) fn cues(&self) -> Cues {
        let cues = if self.has_cues { Cues::read_end(&self.bytes[..self.length.into()]) } else { None };
        cues.unwrap_or_default()
    }

    /// Makes sure that what looks like cues is a trailer, which takes decoding all before it.
    pub(super) fn verify_cues(&mut self) {
        let mut body = DecodedBody::default();
        self.has_cues = self.has_cues
            && entries(self.decode_fields(&mut body.rotations, &mut body.face)).any(|entry| entry.0 == CUES);
    }

    pub(super) fn decode(&self, body: &mut DecodedBody) {
        let trailers = self.decode_fields(&mut body.rotations, &mut body.face);
        body.trailers = Trailers::read(trailers);
        body.pins = Pins::read(trailers);
    }

    /// Decodes the fields that follow the placement, and returns the trailers.
    fn decode_fields(&self, rotations: &mut HumanRotations, face: &mut FaceData) -> &[u8] {
        let input = &mut Reader::at(&self.bytes, self.bones_start.into());
        let [has_gaze, has_expressions, has_shapes] = self.parts;
        rotations::read(input, self.quantization, rotations);
        let mut angle = || (input.signed(6) as f32 * GAZE_STEP).clamp(-3.2, 3.2);
        face.gaze = has_gaze.then(|| [Vec2::new(angle(), angle()), Vec2::new(angle(), angle())]);
        face.expressions.clear();
        for _ in 0..if has_expressions { input.fixed(4) } else { 0 } {
            face.expressions.push((input.fixed(16) as u16, input.fixed(8) as f32 / 255.0));
        }
        face.shapes = has_shapes.then(|| std::array::from_fn(|_| input.fixed(6) as f32 / 63.0));
        self.bytes.get(input.position.div_ceil(8)..).unwrap_or_default()
    }
}
