//! Fingers from curls, or from a tracked hand.

use glam::{Quat, Vec3, vec3};

use super::IkTarget;
use crate::math::{arc, frame, saturate};
use crate::skeleton::{HumanPose, Humanoid, Side};

/// Radians of each joint in a fist.
const FINGER_CURL: [f32; 3] = [1.35, 1.65, 1.05];
const THUMB_CURL: [f32; 3] = [0.4, 0.6, 0.9];
/// Where a left thumb folds to: across the palm.
const THUMB_FOLDS: Vec3 = vec3(0.4, -0.6, -0.7);

/// Indices among OpenXR's joints: the wrist, and the first of each finger's last four.
const WRIST: usize = 1;
const KNUCKLES: [usize; 5] = [2, 7, 12, 17, 22];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fingers {
    /// From the thumb on, 0 for straight and 1 for a fist.
    Curls([f32; 5]),
    /// The wrist in the play space until the hand is lost, and each finger bone's direction in the hand's own axes.
    Tracked(Option<IkTarget>, [[Vec3; 3]; 5]),
}

impl Fingers {
    /// Positions alone are used, since engines disagree about the joints' axes.
    pub fn tracked(side: Side, joints: &[Vec3; 26]) -> Self {
        let [_, index, middle, _, little] = KNUCKLES.map(|knuckle| joints[knuckle]);
        let hand = frame(middle - joints[WRIST], index - little) * frame(Vec3::X * side.sign(), Vec3::Z).inverse();
        let bones = KNUCKLES
            .map(|first| [0, 1, 2].map(|bone| hand.inverse() * (joints[first + bone + 1] - joints[first + bone])));
        Self::Tracked(Some(IkTarget { position: joints[WRIST].into(), rotation: Some(hand.into()) }), bones)
    }

    pub fn pose(&self, side: Side, humanoid: &Humanoid, pose: &mut HumanPose) {
        for finger in 0..5 {
            let bones = side.finger(finger);
            let (mut rest, mut above) = (vec3(side.sign(), 0.0, f32::from(finger == 0)), Quat::IDENTITY);
            for (joint, &bone) in bones.iter().enumerate() {
                // The last bone has no end, and is taken to go on as the one before it does.
                if let Some(&next) =
                    bones.get(joint + 1).filter(|&&next| humanoid.present[next] && humanoid.present[bone])
                {
                    rest = humanoid.offset(next);
                }
                pose.rotations[bone] = match self {
                    Self::Curls(curls) => {
                        let (toward, most) = if finger == 0 {
                            (THUMB_FOLDS * vec3(side.sign(), 1.0, 1.0), THUMB_CURL)
                        } else {
                            (Vec3::NEG_Y, FINGER_CURL)
                        };
                        Quat::from_scaled_axis(
                            rest.cross(toward).normalize_or_zero() * most[joint] * saturate(curls[finger]),
                        )
                    }
                    Self::Tracked(_, directions) => arc(rest, above.inverse() * directions[finger][joint]),
                };
                if humanoid.present[bone] {
                    above *= pose.rotations[bone];
                }
            }
        }
    }
}
