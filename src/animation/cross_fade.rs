//! Hides a change of a pose's source by dead blending: the old motion coasts to a stop while the new one fades in.
//!
//! So the old source need not play on, and a fade may interrupt another.

use glam::Quat;

use crate::math::{short_axis, smoothstep};
use crate::skeleton::{HumanBone, HumanPose};

/// The seconds in which the old motion loses most of its speed.
const COASTING_SECONDS: f32 = 0.08;
/// A frame that is longer than this says nothing of speed.
const MAX_FRAME_SECONDS: f32 = 0.1;

/// A pose that was shown, and the avatar's time then.
#[derive(Clone, Copy, Debug)]
struct Shown {
    pose: HumanPose,
    time: f64,
}

/// The last two poses. The later one comes last.
type History = [Shown; 2];

#[derive(Debug, Default)]
pub(crate) struct CrossFade {
    history: Option<History>,
    /// The history as of the last change, and when the fade from it began, until that is over.
    from: Option<(History, f64)>,
    /// What the source was when a pose was last kept.
    source: u64,
}

impl CrossFade {
    pub fn is_fading(&self) -> bool {
        self.from.is_some()
    }

    /// Forgets what was shown, so that the next change is a cut.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Fades `pose` in over `seconds`, if `source` has lately changed. `time` is the avatar's, and `dt` how much of it has
    /// just passed. With none passed, nothing is kept.
    pub fn apply(&mut self, source: u64, seconds: f32, (time, dt): (f64, f32), pose: &mut HumanPose) {
        let last_frame = time - f64::from(dt);
        let from = if source == self.source { self.from } else { self.history.map(|history| (history, last_frame)) };
        let from = from.filter(|(_, start)| time - start < f64::from(seconds));
        if let Some((history, start)) = &from {
            let elapsed = (time - start) as f32;
            let mut old = coasted(history, *start, elapsed);
            old.blend(pose, smoothstep(0.0, seconds, elapsed));
            *pose = old;
        }
        if dt > 0.0 {
            let now = Shown { pose: *pose, time };
            self.history = Some([self.history.map_or(now, |history| history[1]), now]);
            self.from = from;
            self.source = source;
        }
    }
}

/// The pose `elapsed` seconds after `start`.
fn coasted([before, last]: &History, start: f64, elapsed: f32) -> HumanPose {
    let (frame, slept) = ((last.time - before.time) as f32, (start - last.time) as f32);
    let mut pose = last.pose;
    if frame <= 0.0 || frame > MAX_FRAME_SECONDS || slept > 0.5 * frame {
        return pose;
    }
    let frames = COASTING_SECONDS * (1.0 - (-elapsed / COASTING_SECONDS).exp()) / frame;
    pose.hips += (last.pose.hips - before.pose.hips) * frames;
    for &bone in HumanBone::ALL {
        let step = last.pose.rotations[bone] * before.pose.rotations[bone].inverse();
        pose.rotations[bone] = Quat::from_scaled_axis(short_axis(step) * frames) * pose.rotations[bone];
    }
    pose
}
