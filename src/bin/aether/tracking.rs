//! Recorded tracking: one JSON object a line.

use std::path::Path;

use aether_avatar::{Avatar, BodyConfig, CalibrationMode, IkTarget, SpineLock, TrackerRole, TrackingFrame};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::files;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Trackers {
    /// Headset, grips and body trackers. The first line is a T-pose, which calibrates them
    Devices,
    /// The joints' own poses, unturned in a T-pose
    Joints,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fit {
    Height,
    ArmSpan,
    Seated,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lock {
    Head,
    Hips,
    Both,
}

/// How a recording is followed.
#[derive(clap::Args)]
pub struct Following {
    /// What the recorded poses are
    #[arg(long, value_enum, default_value = "joints")]
    trackers: Trackers,
    /// How the avatar is sized to the user, with --trackers devices
    #[arg(long, value_enum, default_value = "height")]
    fit: Fit,
    /// Which end of the spine stays on its tracker
    #[arg(long, value_enum, default_value = "head")]
    lock: Lock,
    /// Pose by rules alone, without the learned model
    #[arg(long)]
    no_learned: bool,
}

impl Following {
    pub fn config(&self) -> BodyConfig {
        let mut config = BodyConfig::default();
        config.lock = [SpineLock::Head, SpineLock::Hips, SpineLock::Both][self.lock as usize];
        config.learned = !self.no_learned;
        config
    }

    pub fn prepare(&self, avatar: &mut Avatar, recording: &Recording) -> Result<()> {
        avatar.set_body_config(self.config());
        if self.trackers == Trackers::Devices {
            let mode = [CalibrationMode::Height, CalibrationMode::ArmSpan, CalibrationMode::Seated][self.fit as usize];
            avatar.calibrate(&recording.0[0].1, mode).context("the first line cannot calibrate the devices")?;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Tracker {
    position: [f32; 3],
    rotation: Option<[f32; 4]>,
}

/// Frames with their seconds since the first.
pub struct Recording(Vec<(f64, TrackingFrame)>);

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path)?).with_context(|| path.display().to_string())
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = std::str::from_utf8(bytes).context("the file is not UTF-8 text")?;
        let mut frames = Vec::<(f64, TrackingFrame)>::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split('\n')) {
            // A carriage return alone ends a line too.
            for line in line.split('\r').map(str::trim).filter(|line| !line.is_empty()) {
                let (time, frame) = parse_line(line).with_context(|| format!("line {number}"))?;
                ensure!(
                    frames.last().is_none_or(|last| last.0 <= time),
                    "line {number}: the time {time} is earlier than the line before"
                );
                frames.push((time, frame));
            }
        }
        ensure!(
            frames.is_empty() || frames.iter().any(|frame| frame.1.get(TrackerRole::Head).is_some()),
            "no line has a head"
        );
        let start = frames.first().context("the file has no tracking lines")?.0;
        Ok(Self(frames.into_iter().map(|(time, frame)| ((time - start).min(1e9), frame)).collect()))
    }

    pub fn duration(&self) -> f32 {
        self.0.last().map_or(0.0, |last| last.0 as f32)
    }

    /// Each frame, with the seconds since the one before.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (f32, &TrackingFrame)> {
        self.0
            .iter()
            .enumerate()
            .map(|(index, (time, frame))| ((time - self.0[index.saturating_sub(1)].0) as f32, frame))
    }
}

fn parse_line(line: &str) -> Result<(f64, TrackingFrame)> {
    let mut members: Map<String, Value> = serde_json::from_str(line).context("not a JSON object")?;
    let time =
        members.remove("time").as_ref().and_then(Value::as_f64).context("\"time\" is missing or not a number")?;
    let mut frame = TrackingFrame::default();
    for (name, tracker) in members.into_iter().filter(|member| !member.1.is_null()) {
        match TrackerRole::ALL.iter().find(|role| role.name() == name) {
            Some(&role) => {
                let Tracker { position, rotation } = serde_json::from_value(tracker).context(name)?;
                frame.set(role, Some(IkTarget { position, rotation }));
            }
            None => bail!(
                "{name:?} is not a tracker role; use {:?}",
                TrackerRole::ALL.iter().map(|role| role.name()).collect::<Vec<_>>()
            ),
        }
    }
    Ok((time, frame))
}
