//! Hides a change of a pose's source by dead blending: the old motion is extrapolated, and slows to a stop, while the
//! new one fades in.
//!
//! Only the last two poses are needed, so the old source need not keep playing, and one fade may interrupt another.

use glam::Quat;

use crate::math::{rotation_vector, smoothstep};
use crate::skeleton::{HumanBone, HumanPose};

/// The time constant of the old motion's exponential slowing, in seconds.
const COASTING_SECONDS: f32 = 0.08;
/// Poses that are further apart than this give no usable velocity, so the old pose is held still.
const MAX_FRAME_SECONDS: f32 = 0.1;
/// The velocity is stale if the avatar went unposed for this many frames before the fade began.
const MAX_UNPOSED_FRAMES: f32 = 0.5;

/// A pose that was shown, with the avatar's time then, in seconds.
#[derive(Clone, Copy, Debug)]
struct TimedPose {
    pose: HumanPose,
    time: f64,
}

/// The last two poses that were shown, the older first.
type History = [TimedPose; 2];

#[derive(Clone, Copy, Debug)]
struct ActiveFade {
    /// The history as it was when the source changed.
    old_poses: History,
    start_time: f64,
}

#[derive(Debug, Default)]
pub(crate) struct CrossFade {
    history: Option<History>,
    active: Option<ActiveFade>,
    /// Identifies the source of the newest pose in `history`.
    source: u64,
}

impl CrossFade {
    pub fn is_fading(&self) -> bool {
        self.active.is_some()
    }

    /// Forgets the poses that were shown, so that the next change of source is a cut.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Fades `pose` in over `seconds` after each change of `source`, and records the result.
    ///
    /// `time` is the avatar's clock, and `dt` the seconds that have just passed. If `dt` is 0, no state changes.
    pub fn apply(&mut self, source: u64, seconds: f32, (time, dt): (f64, f32), pose: &mut HumanPose) {
        let fade = if source == self.source {
            self.active
        } else {
            self.history.map(|old_poses| ActiveFade { old_poses, start_time: time - f64::from(dt) })
        };
        let fade = fade.filter(|fade| time - fade.start_time < f64::from(seconds));
        if let Some(fade) = &fade {
            let elapsed = (time - fade.start_time) as f32;
            let mut blended = fade.extrapolate(elapsed);
            blended.blend(pose, smoothstep(0.0, seconds, elapsed));
            *pose = blended;
        }
        if dt > 0.0 {
            let newest = TimedPose { pose: *pose, time };
            let previous = self.history.map_or(newest, |history| history[1]);
            self.history = Some([previous, newest]);
            self.active = fade;
            self.source = source;
        }
    }
}

impl ActiveFade {
    /// The old motion's pose, `elapsed` seconds into the fade.
    fn extrapolate(&self, elapsed: f32) -> HumanPose {
        let [previous, last] = &self.old_poses;
        let frame_seconds = (last.time - previous.time) as f32;
        let unposed_seconds = (self.start_time - last.time) as f32;
        let mut pose = last.pose;
        if frame_seconds <= 0.0
            || frame_seconds > MAX_FRAME_SECONDS
            || unposed_seconds > MAX_UNPOSED_FRAMES * frame_seconds
        {
            return pose;
        }
        // The integral of the decaying speed, in multiples of the last frame's step.
        let steps = COASTING_SECONDS * (1.0 - (-elapsed / COASTING_SECONDS).exp()) / frame_seconds;
        pose.hips += (last.pose.hips - previous.pose.hips) * steps;
        for &bone in HumanBone::ALL {
            let step = last.pose.rotations[bone] * previous.pose.rotations[bone].inverse();
            pose.rotations[bone] = Quat::from_scaled_axis(rotation_vector(step) * steps) * pose.rotations[bone];
        }
        pose
    }
}
