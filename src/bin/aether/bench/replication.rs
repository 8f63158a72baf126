//! `aether bench replication`: packet size against pose error, and playback over a bad link.

use std::path::PathBuf;

use aether_avatar::{HumanBone, Model, PacketOptions, PacketQuality, WorldConfig};
use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};

use super::{Figure, figure};
use crate::stage::{BackendChoice, Stage};
use crate::{files, terminal};

const STEP: f32 = 1.0 / 60.0;
/// The bad link: a packet every so many frames, the share that is lost, and the most frames that one is late.
const PACKET_FRAMES: usize = 3;
const LOSS: f32 = 0.1;
const JITTER_FRAMES: f32 = 3.0;
/// Frames that are not scored while the buffer fills, and the longest delay that is looked for.
const SETTLING: usize = 30;
/// The metres by which a joint's step may change more than the true one's.
const POP: f32 = 0.03;

/// The human bones in the world, the wrists first.
fn joints(stage: &Stage) -> Result<Vec<Vec3>> {
    let root = stage.read(|state| state.root())?;
    let bones = [HumanBone::LeftHand, HumanBone::RightHand];
    let others = HumanBone::ALL.iter().filter(|bone| !bones.contains(bone));
    Ok(bones
        .iter()
        .chain(others)
        .filter_map(|&bone| {
            Some(Vec3::from(root.translation) + Quat::from_array(root.rotation) * stage.position(bone)?)
        })
        .collect())
}

#[derive(Default)]
struct Tally {
    bytes: usize,
    total: f64,
    count: f64,
    wrist: f32,
}

impl Tally {
    fn add(&mut self, found: &[Vec3], truth: &[Vec3]) {
        for (joint, error) in found.iter().zip(truth).map(|(found, truth)| found.distance(*truth)).enumerate() {
            (self.total, self.count) = (self.total + f64::from(error), self.count + 1.0);
            self.wrist = if joint < 2 { self.wrist.max(error) } else { self.wrist };
        }
    }

    fn millimetres(&self) -> f64 {
        1e3 * self.total / self.count.max(1.0)
    }
}

pub fn run(paths: &[PathBuf]) -> Result<Vec<Figure>> {
    let qualities = [PacketQuality::Top, PacketQuality::Medium, PacketQuality::Low, PacketQuality::Lowest];
    let (mut tallies, mut played) = (<[Tally; 4]>::default(), Tally::default());
    let (mut delays, mut pops, mut random) = (0.0, 0, fastrand::Rng::with_seed(1));
    for path in terminal::progress("sending", paths.len()).wrap_iter(paths.iter()) {
        let model = files::model(path)?;
        let duration = model
            .clips()
            .first()
            .with_context(|| format!("{}: the file has no clip", path.display()))?
            .duration
            .min(600.0);
        let stage = |model: &Model| Stage::new(model, BackendChoice::Cpu, WorldConfig::default());
        let (mut sender, mut still, mut receiver) = (stage(&model)?, stage(&model)?, stage(&model)?);
        let (mut wire, mut truths, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        // The first frame may be a T-pose.
        for frame in 1..(duration / STEP) as usize {
            sender.avatar().set_clip(&model, 0, frame as f32 * STEP)?;
            sender.advance(STEP)?;
            truths.push(joints(&sender)?);
            for (quality, tally) in qualities.into_iter().zip(&mut tallies) {
                let (mut options, mut bytes) = (PacketOptions::default(), [0; PacketOptions::MAX_BYTES]);
                options.quality = quality;
                let length =
                    sender.avatar().write_packet(&options, &mut bytes).with_context(|| path.display().to_string())?;
                still.avatar().clear_animation();
                still.avatar().receive_packet(&bytes[..length])?;
                still.advance(0.0)?;
                tally.bytes = tally.bytes.max(length);
                tally.add(&joints(&still)?, &truths[frame - 1]);
                if quality == PacketQuality::Top && frame % PACKET_FRAMES == 1 && random.f32() >= LOSS {
                    wire.push((frame + (random.f32() * JITTER_FRAMES).round() as usize, bytes[..length].to_vec()));
                }
            }
            wire.extract_if(.., |packet| packet.0 <= frame)
                .try_for_each(|packet| receiver.avatar().receive_packet(&packet.1))?;
            receiver.advance(STEP)?;
            shown.push(joints(&receiver)?);
        }
        ensure!(shown.len() > SETTLING + 2, "{}: the clip is too short", path.display());

        // Each frame is held against the instant that it is most like, a quarter of a frame at a time.
        let jolt = |all: &[Vec<Vec3>], at: usize, joint: usize| {
            (all[at][joint] - 2.0 * all[at - 1][joint] + all[at - 2][joint]).length()
        };
        for frame in SETTLING..shown.len() {
            let past = |quarters: usize| {
                truths[frame - quarters / 4]
                    .iter()
                    .zip(&truths[frame - quarters / 4 - 1])
                    .map(move |(later, earlier)| later.lerp(*earlier, (quarters % 4) as f32 / 4.0))
            };
            let misfit = |&quarters: &usize| {
                past(quarters).zip(&shown[frame]).map(|(truth, shown)| truth.distance(*shown)).sum::<f32>()
            };
            let quarters = (0..4 * (SETTLING - 3)).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(0);
            played.add(&shown[frame], &past(quarters).collect::<Vec<_>>());
            delays += quarters as f64 * f64::from(STEP) / 4.0 * shown[frame].len() as f64;
            pops += usize::from(
                (0..shown[frame].len())
                    .any(|joint| jolt(&shown, frame, joint) - jolt(&truths, frame - quarters / 4, joint) > POP),
            );
        }
    }
    let [top, medium, low, lowest] = &tallies;
    Ok(vec![
        ("top_bytes", top.bytes.into(), "of the largest packet"),
        figure("top_error_mm", top.millimetres(), "mean, of every joint"),
        figure("top_wrist_mm", 1e3 * f64::from(top.wrist), "at worst"),
        ("medium_bytes", medium.bytes.into(), ""),
        figure("medium_error_mm", medium.millimetres(), ""),
        ("low_bytes", low.bytes.into(), ""),
        figure("low_error_mm", low.millimetres(), ""),
        ("lowest_bytes", lowest.bytes.into(), ""),
        figure("lowest_error_mm", lowest.millimetres(), ""),
        figure("playback_error_mm", played.millimetres(), "at 20 packets a second, with 10% loss and 50 ms of jitter"),
        figure("playback_delay_ms", 1e3 * delays / played.count, "beyond the link's least"),
        ("playback_pops", pops.into(), "frames in which a joint's step changes by 3 cm more than the true one's"),
    ])
}
