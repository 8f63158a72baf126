//! `aether bench replication`: packet size against pose error, and playback over a bad link.
//!
//! A sender plays each clip. Its packets of each quality are decoded at once, which measures the error of quantisation
//! alone. Those of the top quality also cross a simulated link that loses and delays them, which measures playback.

use std::path::{Path, PathBuf};

use aether_avatar::{HumanBone, PacketOptions, PacketQuality, WorldConfig};
use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};

use super::{Figure, exact_figure, figure};
use crate::solo_world::{BackendChoice, SoloWorld};
use crate::{files, terminal};

const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// A longer clip is cut to this many seconds, because all of its poses are held in memory.
const MAX_CLIP_SECONDS: f32 = 600.0;
const QUALITIES: [PacketQuality; 4] =
    [PacketQuality::Top, PacketQuality::Medium, PacketQuality::Low, PacketQuality::Lowest];
const WRISTS: [HumanBone; 2] = [HumanBone::LeftHand, HumanBone::RightHand];

/// The bad link carries one packet in this many frames.
const FRAMES_PER_PACKET: usize = 3;
/// The fraction of its packets that the link loses.
const LOSS: f32 = 0.1;
/// The most frames by which the link delays a packet.
const JITTER_FRAMES: f32 = 3.0;
/// The first frames of playback, which are not scored because the jitter buffer is filling.
const SETTLING_FRAMES: usize = 30;
/// The longest delay of playback that is searched for, in frames. It leaves the earlier frames that scoring reads.
const MAX_DELAY_FRAMES: usize = SETTLING_FRAMES - 3;
/// A frame pops if a joint's second difference exceeds the true one by this many metres.
const POP_METRES: f32 = 0.03;

/// The positions of an avatar's human bones in the world, with the wrists first.
type JointPositions = Vec<Vec3>;

fn joint_positions(world: &SoloWorld) -> Result<JointPositions> {
    let root = world.read(|state| state.root())?;
    let other_bones = HumanBone::ALL.iter().filter(|bone| !WRISTS.contains(bone));
    let in_model_space = WRISTS.iter().chain(other_bones).filter_map(|&bone| world.bone_position(bone));
    Ok(in_model_space
        .map(|position| Vec3::from(root.translation) + Quat::from_array(root.rotation) * position)
        .collect())
}

/// Accumulates the distances in metres between received joints and true ones.
#[derive(Default)]
struct JointErrors {
    sum: f64,
    count: f64,
    worst_wrist: f32,
}

impl JointErrors {
    fn add(&mut self, received: &[Vec3], truth: &[Vec3]) {
        for (joint, (received, truth)) in received.iter().zip(truth).enumerate() {
            let error = received.distance(*truth);
            self.sum += f64::from(error);
            self.count += 1.0;
            if joint < WRISTS.len() {
                self.worst_wrist = self.worst_wrist.max(error);
            }
        }
    }

    fn mean_millimetres(&self) -> f64 {
        1e3 * self.sum / self.count.max(1.0)
    }
}

/// The results for one quality of packet.
#[derive(Default)]
struct QualityScore {
    /// The size of the largest packet, in bytes.
    largest_packet: usize,
    errors: JointErrors,
}

/// The results of playback over the bad link.
#[derive(Default)]
struct PlaybackScore {
    errors: JointErrors,
    /// The seconds of delay, summed over the same joints and frames as the errors.
    delay_sum: f64,
    /// The number of frames that pop.
    pops: usize,
}

/// Every frame of one clip, as the sender posed it and as the receiver showed it over the bad link.
#[derive(Default)]
struct Transmission {
    sent: Vec<JointPositions>,
    shown: Vec<JointPositions>,
}

/// Plays a file's first clip, adds each quality's results to `scores`, and sends it over the bad link.
fn transmit(path: &Path, scores: &mut [QualityScore; 4], random: &mut fastrand::Rng) -> Result<Transmission> {
    let model = files::load_model(path)?;
    let clip = model.clips().first().with_context(|| format!("{}: the file has no clip", path.display()))?;
    let frame_count = (clip.duration.min(MAX_CLIP_SECONDS) / FRAME_SECONDS) as usize;
    let new_world = || SoloWorld::new(&model, BackendChoice::Cpu, WorldConfig::default());
    let mut sender = new_world()?;
    let mut decoder = new_world()?;
    let mut receiver = new_world()?;
    // Each packet on the link, with the frame in which it arrives.
    let mut in_flight = Vec::<(usize, Vec<u8>)>::new();
    let mut transmission = Transmission::default();
    // Frame 0 is skipped, because it may be a T-pose.
    for frame in 1..frame_count {
        sender.avatar().set_clip(&model, 0, frame as f32 * FRAME_SECONDS)?;
        sender.update(FRAME_SECONDS)?;
        let truth = joint_positions(&sender)?;
        for (quality, score) in QUALITIES.into_iter().zip(scores.iter_mut()) {
            let mut options = PacketOptions::default();
            options.quality = quality;
            let mut buffer = [0; PacketOptions::MAX_BYTES];
            let length =
                sender.avatar().write_packet(&options, &mut buffer).with_context(|| path.display().to_string())?;
            let packet = &buffer[..length];

            // With no earlier packets to interpolate from, the decoder shows exactly this one.
            decoder.avatar().clear_animation();
            decoder.avatar().receive_packet(packet)?;
            decoder.update(0.0)?;
            score.largest_packet = score.largest_packet.max(length);
            score.errors.add(&joint_positions(&decoder)?, &truth);

            if quality == PacketQuality::Top && frame % FRAMES_PER_PACKET == 1 && random.f32() >= LOSS {
                let delay = (random.f32() * JITTER_FRAMES).round() as usize;
                in_flight.push((frame + delay, packet.to_vec()));
            }
        }
        for (_, packet) in in_flight.extract_if(.., |(arrival, _)| *arrival <= frame) {
            receiver.avatar().receive_packet(&packet)?;
        }
        receiver.update(FRAME_SECONDS)?;
        transmission.sent.push(truth);
        transmission.shown.push(joint_positions(&receiver)?);
    }
    ensure!(transmission.shown.len() > SETTLING_FRAMES + 2, "{}: the clip is too short", path.display());
    Ok(transmission)
}

/// The length of a joint's second difference at `frame`: the metres by which its step differs from the step before.
fn second_difference(frames: &[JointPositions], frame: usize, joint: usize) -> f32 {
    (frames[frame][joint] - 2.0 * frames[frame - 1][joint] + frames[frame - 2][joint]).length()
}

impl PlaybackScore {
    /// Scores each shown frame against the sent pose that it is most like, searching back a quarter of a frame at a
    /// time. That separates the playback's delay from its error.
    fn add(&mut self, Transmission { sent, shown }: &Transmission) {
        for (frame, shown_joints) in shown.iter().enumerate().skip(SETTLING_FRAMES) {
            let sent_before = |quarters: usize| {
                let later_frame = frame - quarters / 4;
                let t = (quarters % 4) as f32 / 4.0;
                sent[later_frame]
                    .iter()
                    .zip(&sent[later_frame - 1])
                    .map(move |(later, earlier)| later.lerp(*earlier, t))
            };
            let total_distance = |&quarters: &usize| {
                sent_before(quarters).zip(shown_joints).map(|(sent, shown)| sent.distance(*shown)).sum::<f32>()
            };
            let delay_quarters =
                (0..4 * MAX_DELAY_FRAMES).min_by(|a, b| total_distance(a).total_cmp(&total_distance(b))).unwrap_or(0);
            self.errors.add(shown_joints, &sent_before(delay_quarters).collect::<Vec<_>>());
            self.delay_sum += delay_quarters as f64 * f64::from(FRAME_SECONDS) / 4.0 * shown_joints.len() as f64;

            let sent_frame = frame - delay_quarters / 4;
            let pops = |joint| {
                second_difference(shown, frame, joint) - second_difference(sent, sent_frame, joint) > POP_METRES
            };
            if (0..shown_joints.len()).any(pops) {
                self.pops += 1;
            }
        }
    }
}

pub fn run(paths: &[PathBuf]) -> Result<Vec<Figure>> {
    let mut scores = <[QualityScore; 4]>::default();
    let mut playback = PlaybackScore::default();
    let mut random = fastrand::Rng::with_seed(1);
    for path in terminal::progress("sending", paths.len()).wrap_iter(paths.iter()) {
        playback.add(&transmit(path, &mut scores, &mut random)?);
    }
    let [top, medium, low, lowest] = &scores;
    Ok(vec![
        exact_figure("top_bytes", top.largest_packet, "of the largest packet"),
        figure("top_error_mm", top.errors.mean_millimetres(), "mean, of every joint"),
        figure("top_wrist_mm", 1e3 * f64::from(top.errors.worst_wrist), "at worst"),
        exact_figure("medium_bytes", medium.largest_packet, ""),
        figure("medium_error_mm", medium.errors.mean_millimetres(), ""),
        exact_figure("low_bytes", low.largest_packet, ""),
        figure("low_error_mm", low.errors.mean_millimetres(), ""),
        exact_figure("lowest_bytes", lowest.largest_packet, ""),
        figure("lowest_error_mm", lowest.errors.mean_millimetres(), ""),
        figure(
            "playback_error_mm",
            playback.errors.mean_millimetres(),
            "at 20 packets a second, with 10% loss and 50 ms of jitter",
        ),
        figure("playback_delay_ms", 1e3 * playback.delay_sum / playback.errors.count, "beyond the link's least"),
        exact_figure(
            "playback_pops",
            playback.pops,
            "frames in which a joint's step changes by 3 cm more than the true one's",
        ),
    ])
}
