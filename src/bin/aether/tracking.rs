//! The flags that calibrate and configure the body solver for recorded tracking.

use std::path::Path;

use aether_avatar::{Avatar, BodyConfig, CalibrationMode, SpineLock};
use anyhow::{Context, Result};

use crate::recording::Recording;
use crate::{files, terminal};

/// The most unknown keys of a recording that a warning lists.
const MAX_KEYS_SHOWN: usize = 8;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TrackerKind {
    /// Headset, grips and body trackers. The first line is a T-pose, which calibrates them
    Devices,
    /// The joints' own poses, unturned in a T-pose
    Joints,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FitChoice {
    Height,
    ArmSpan,
    Seated,
    /// By height, measured from the headset in the first line, which need be no T-pose
    Headset,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LockChoice {
    Head,
    Hips,
    Both,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SolverFeature {
    AvoidBody,
    AvoidFloor,
    MatchPalms,
    FitArms,
    GuideElbows,
    RelaxWrists,
    DropIdleHands,
    HoldView,
    SteadyFeet,
    StraightenTPose,
}

#[derive(clap::Args)]
pub struct TrackingFlags {
    /// What the recorded poses are
    #[arg(long, value_enum, default_value = "joints")]
    trackers: TrackerKind,
    /// How the avatar is sized to the user, with --trackers devices
    #[arg(long, value_enum, default_value = "height")]
    fit: FitChoice,
    /// Which end of the spine stays on its tracker
    #[arg(long, value_enum, default_value = "head")]
    lock: LockChoice,
    /// Pose by rules alone, without the learned model
    #[arg(long)]
    no_learned: bool,
    /// Parts of the body solver to switch off
    #[arg(long, value_enum, value_delimiter = ',', value_name = "SWITCH,...")]
    off: Vec<SolverFeature>,
    /// Degrees from the fingers to the grips' forward axis [default: as in the T-pose, or 60 with --fit headset]
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u8).range(0..=90))]
    grip_angle: Option<u8>,
}

impl TrackingFlags {
    /// The body solver's settings that the flags ask for.
    pub fn body_config(&self) -> BodyConfig {
        let mut config = BodyConfig::default();
        config.lock = match self.lock {
            LockChoice::Head => SpineLock::Head,
            LockChoice::Hips => SpineLock::Hips,
            LockChoice::Both => SpineLock::Both,
        };
        config.learned = !self.no_learned;
        config.grip_angle = self.grip_angle.map(|degrees| f32::from(degrees).to_radians());
        for feature in &self.off {
            let is_enabled = match feature {
                SolverFeature::AvoidBody => &mut config.avoid_body,
                SolverFeature::AvoidFloor => &mut config.avoid_floor,
                SolverFeature::MatchPalms => &mut config.match_palms,
                SolverFeature::FitArms => &mut config.fit_arms,
                SolverFeature::GuideElbows => &mut config.guide_elbows,
                SolverFeature::RelaxWrists => &mut config.relax_wrists,
                SolverFeature::DropIdleHands => &mut config.drop_idle_hands,
                SolverFeature::HoldView => &mut config.hold_view,
                SolverFeature::SteadyFeet => &mut config.steady_feet,
                SolverFeature::StraightenTPose => &mut config.straighten_t_pose,
            };
            *is_enabled = false;
        }
        config
    }

    /// Warns of flags that only a calibration reads, if there will be none.
    pub fn warn_of_unused(&self) {
        if self.trackers == TrackerKind::Joints && (self.fit != FitChoice::Height || self.grip_angle.is_some()) {
            terminal::note("warning: --fit and --grip-angle do nothing without --trackers devices");
        }
    }

    /// Configures `avatar`'s body solver. With `--trackers devices`, also calibrates it from the first frame.
    pub fn apply(&self, avatar: &mut Avatar, recording: &Recording) -> Result<()> {
        avatar.set_body_config(self.body_config());
        if self.trackers == TrackerKind::Devices {
            let mode = match self.fit {
                FitChoice::Height => CalibrationMode::Height,
                FitChoice::ArmSpan => CalibrationMode::ArmSpan,
                FitChoice::Seated => CalibrationMode::Seated,
                FitChoice::Headset => CalibrationMode::Headset,
            };
            let (_, first_frame) = &recording.frames[0];
            avatar.calibrate(first_frame, mode).context("the first line cannot calibrate the devices")?;
        }
        Ok(())
    }
}

// This is not in `recording.rs`, which the fuzz targets include without `files`.
impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        let recording = Self::parse(&files::read(path)?).with_context(|| path.display().to_string())?;
        let keys: Vec<_> = recording.unknown_keys.iter().take(MAX_KEYS_SHOWN).collect();
        if !keys.is_empty() {
            let path = path.display();
            terminal::note(format_args!("warning: {path}: ignoring {keys:?} in trackers that have no \"rotation\""));
        }
        Ok(recording)
    }
}
