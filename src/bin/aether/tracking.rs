//! How the tool follows recorded tracking.

use std::path::Path;

use aether_avatar::{Avatar, BodyConfig, CalibrationMode, SpineLock};
use anyhow::{Context, Result};

use crate::files;
pub use crate::recording::Recording;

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
    /// By height, measured from the headset in the first line, which need be no T-pose
    Headset,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lock {
    Head,
    Hips,
    Both,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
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
    /// Parts of the body solver to switch off
    #[arg(long, value_enum, value_delimiter = ',', value_name = "SWITCH,...")]
    off: Vec<Switch>,
    /// Degrees from the fingers to the grips' forward axis [default: as in the T-pose, or 60 with --fit headset]
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u8).range(0..=90))]
    grip_angle: Option<u8>,
}

impl Following {
    pub fn config(&self) -> BodyConfig {
        let mut config = BodyConfig::default();
        config.lock = [SpineLock::Head, SpineLock::Hips, SpineLock::Both][self.lock as usize];
        config.learned = !self.no_learned;
        config.grip_angle = self.grip_angle.map(|degrees| f32::from(degrees).to_radians());
        for switch in &self.off {
            *match switch {
                Switch::AvoidBody => &mut config.avoid_body,
                Switch::AvoidFloor => &mut config.avoid_floor,
                Switch::MatchPalms => &mut config.match_palms,
                Switch::FitArms => &mut config.fit_arms,
                Switch::GuideElbows => &mut config.guide_elbows,
                Switch::RelaxWrists => &mut config.relax_wrists,
                Switch::DropIdleHands => &mut config.drop_idle_hands,
                Switch::HoldView => &mut config.hold_view,
                Switch::SteadyFeet => &mut config.steady_feet,
                Switch::StraightenTPose => &mut config.straighten_t_pose,
            } = false;
        }
        config
    }

    pub fn prepare(&self, avatar: &mut Avatar, recording: &Recording) -> Result<()> {
        avatar.set_body_config(self.config());
        if self.trackers == Trackers::Devices {
            let mode = match self.fit {
                Fit::Height => CalibrationMode::Height,
                Fit::ArmSpan => CalibrationMode::ArmSpan,
                Fit::Seated => CalibrationMode::Seated,
                Fit::Headset => CalibrationMode::Headset,
            };
            avatar.calibrate(&recording.0[0].1, mode).context("the first line cannot calibrate the devices")?;
        }
        Ok(())
    }
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path)?).with_context(|| path.display().to_string())
    }
}
