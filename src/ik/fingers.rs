//! Poses fingers from curls, or from a tracked hand's joints.
//!
//! Hands are modelled flat or cupped, with the fingers together or apart and the thumb anywhere. So the key poses
//! (open, spread and fist) are given as the direction of each bone, and each model finds at load the shortest-arc
//! rotations that take its bones there. A curl interpolates between those. A tracked hand's bones are aimed in the same
//! way, each frame.
//!
//! Directions are those of a left hand in a T-pose: the fingers along +X, the palm toward -Y and the thumb's side
//! toward +Z.

use glam::{Quat, Vec3, vec3};

use super::tracking::IkTarget;
use crate::math::{rotation_from_y_z, saturate, shortest_arc};
use crate::skeleton::{HumanPose, Humanoid, Side};

/// The thumb's index among the fingers.
const THUMB: usize = 0;

/// The flex in radians of each joint of a finger in a fist, from the knuckle outward.
const FIST: [f32; 3] = [1.45, 1.7, 1.0];
/// The angle in radians toward the thumb of the index, middle, ring and little finger, when they lie together.
const TOGETHER: [f32; 4] = [0.05, 0.0, -0.05, -0.11];
/// Those angles when the fingers are spread. The widest gap is between index and middle, which makes a V sign.
const SPREAD: [f32; 4] = [0.3, -0.12, -0.3, -0.55];
/// The directions of the thumb's bones when it is held out, as in a thumbs-up.
const THUMB_OUT: [Vec3; 3] = [vec3(0.62, -0.22, 0.75), vec3(0.4, -0.08, 0.91), vec3(0.2, 0.0, 0.98)];
/// The directions of the thumb's bones when it is wrapped over a fist.
const THUMB_IN: [Vec3; 3] = [vec3(0.66, -0.58, 0.47), vec3(0.8, -0.52, -0.3), vec3(0.35, -0.05, -0.93)];
/// The greatest angle in radians between a modelled hand's axes and the T-pose's. More is taken for oddly placed
/// knuckles, and ignored.
const MAX_HAND_TILT: f32 = 0.6;

/// With `fit_fingers` off: the flex in radians of each finger joint at full curl, from the rest pose.
const PLAIN_FINGER_CURL: [f32; 3] = [1.35, 1.65, 1.05];
/// With `fit_fingers` off: the flex in radians of each thumb joint at full curl.
const PLAIN_THUMB_CURL: [f32; 3] = [0.4, 0.6, 0.9];
/// With `fit_fingers` off: the direction toward which the thumb bends, which is across the palm.
const PLAIN_THUMB_BENDS_TO: Vec3 = vec3(0.4, -0.6, -0.7);

/// The wrist's index among OpenXR's 26 hand joints.
const WRIST: usize = 1;
/// For each finger from the thumb on, the index of the first of its last four OpenXR joints, which bound its three
/// bones.
const KNUCKLES: [usize; 5] = [2, 7, 12, 17, 22];

/// For each finger from the thumb on, and each of its bones from the hand outward.
type PerFingerBone<T> = [[T; 3]; 5];

/// What the host has given for one hand's fingers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FingerInput {
    /// Each finger's curl from the thumb on: 0 for straight and 1 for a fist.
    Curls([f32; 5]),
    /// The wrist's pose in the play space, or `None` once the hand is lost, and each finger bone's direction in the
    /// hand's axes. A lost hand keeps its last directions.
    Tracked(Option<IkTarget>, PerFingerBone<Vec3>),
}

impl FingerInput {
    /// Reads the positions of OpenXR's hand joints. Their rotations are not used, since engines disagree about the
    /// joints' axes.
    pub fn tracked(side: Side, joints: &[Vec3; 26]) -> Self {
        let [_, index, middle, _, little] = KNUCKLES.map(|knuckle| joints[knuckle]);
        let hand = hand_rotation(side, middle - joints[WRIST], index - little);
        let direction = |joint: usize| hand.inverse() * (joints[joint + 1] - joints[joint]);
        let directions = KNUCKLES.map(|first| [first, first + 1, first + 2].map(direction));
        Self::Tracked(Some(IkTarget { position: joints[WRIST].into(), rotation: Some(hand.into()) }), directions)
    }
}

/// The rotation from a T-pose's hand to one whose fingers and thumb's side lie in these directions.
pub(super) fn hand_rotation(side: Side, fingers: Vec3, thumb_side: Vec3) -> Quat {
    rotation_from_y_z(fingers, thumb_side) * rotation_from_y_z(Vec3::X * side.sign(), Vec3::Z).inverse()
}

/// One finger joint's key rotations, relative to its parent bone.
#[derive(Clone, Copy, Debug)]
struct FingerJoint {
    /// The rotation from the rest pose to an open hand with the fingers together.
    open: Quat,
    /// The rotation from the rest pose to an open hand with the fingers spread.
    spread: Quat,
    /// The unit axis of the rotation from the open hand to a fist.
    axis: Vec3,
    /// The angle of that rotation, in radians.
    angle: f32,
}

impl FingerJoint {
    /// The joint's rotation for a curl and a spread, each from 0 to 1.
    fn at(&self, curl: f32, spread: f32) -> Quat {
        let bend = Quat::from_axis_angle(self.axis, self.angle * curl);
        // Curled fingers close up.
        let spread = spread * (1.0 - curl);
        let open = if spread > 0.0 { self.open.lerp(self.spread, spread) } else { self.open };
        bend * open
    }
}

/// The key rotations of one hand of a model.
#[derive(Debug)]
pub(crate) struct FingerRig {
    side: Side,
    /// Each bone's direction in the T-pose.
    rest: PerFingerBone<Vec3>,
    /// The joints for curls that go from a flat hand to a fist.
    fitted: PerFingerBone<FingerJoint>,
    /// The joints for curls that bend from the rest pose by fixed angles.
    from_rest_pose: PerFingerBone<FingerJoint>,
}

impl FingerRig {
    pub fn new(humanoid: &Humanoid, side: Side) -> Self {
        let rest = std::array::from_fn(|finger| rest_directions(humanoid, side, finger));
        let axes = modelled_hand_axes(humanoid, side);
        let fitted = std::array::from_fn(|finger| {
            let present = side.finger(finger).map(|bone| humanoid.present[bone]);
            let [open, spread, closed] = hand_shapes(finger).map(|left_directions| {
                let directions = left_directions.map(|direction| axes * (direction * side.mirror()));
                aim_bones(&rest[finger], present, directions)
            });
            [0, 1, 2].map(|bone| {
                let bend = closed[bone] * open[bone].inverse();
                let shortest_bend = if bend.w < 0.0 { -bend } else { bend };
                let (axis, angle) = shortest_bend.to_axis_angle();
                FingerJoint { open: open[bone], spread: spread[bone], axis, angle }
            })
        });
        let from_rest_pose = std::array::from_fn(|finger| plain_joints(side, finger, &rest[finger]));
        Self { side, rest, fitted, from_rest_pose }
    }

    /// Writes this hand's finger rotations into `pose`. `spread` is from 0 to 1. It and `is_fitted` apply only to
    /// curls.
    pub fn pose(&self, fingers: &FingerInput, spread: f32, is_fitted: bool, humanoid: &Humanoid, pose: &mut HumanPose) {
        let joints = if is_fitted { &self.fitted } else { &self.from_rest_pose };
        for (finger, joints) in joints.iter().enumerate() {
            let bones = self.side.finger(finger);
            let rotations = match fingers {
                FingerInput::Curls(curls) => joints.each_ref().map(|joint| joint.at(saturate(curls[finger]), spread)),
                FingerInput::Tracked(_, directions) => {
                    aim_bones(&self.rest[finger], bones.map(|bone| humanoid.present[bone]), directions[finger])
                }
            };
            for (bone, rotation) in bones.into_iter().zip(rotations) {
                pose.rotations[bone] = rotation;
            }
        }
    }
}

/// The T-pose direction of each of a finger's bones. A bone with no child is taken to continue the one before it.
fn rest_directions(humanoid: &Humanoid, side: Side, finger: usize) -> [Vec3; 3] {
    let bones = side.finger(finger);
    let mut direction = vec3(side.sign(), 0.0, f32::from(finger == THUMB));
    [0, 1, 2].map(|index| {
        if let Some(&next) = bones.get(index + 1).filter(|&&next| humanoid.present[next])
            && humanoid.present[bones[index]]
        {
            direction = humanoid.offset(next);
        }
        direction
    })
}

/// The rotation from the T-pose's axes to those of the hand as it was modelled, judged by its knuckles.
fn modelled_hand_axes(humanoid: &Humanoid, side: Side) -> Quat {
    let knuckle_bones = (1..5).map(|finger| side.finger(finger)[0]).filter(|&bone| humanoid.present[bone]);
    let mut offsets = knuckle_bones.map(|bone| humanoid.offset(bone));
    let (Some(first), Some(last)) = (offsets.next(), offsets.next_back()) else { return Quat::IDENTITY };
    let axes = hand_rotation(side, first + last, first - last);
    if axes.angle_between(Quat::IDENTITY) < MAX_HAND_TILT { axes } else { Quat::IDENTITY }
}

/// The directions of a finger's bones: open, open and spread, and in a fist.
fn hand_shapes(finger: usize) -> [[Vec3; 3]; 3] {
    if finger == THUMB {
        return [THUMB_OUT, THUMB_OUT, THUMB_IN];
    }
    let straight = |angle: f32| [vec3(angle.cos(), 0.0, angle.sin()); 3];
    let mut angle = 0.0;
    let fist = FIST.map(|joint| {
        angle += joint;
        vec3(angle.cos(), -angle.sin(), 0.0)
    });
    [straight(TOGETHER[finger - 1]), straight(SPREAD[finger - 1]), fist]
}

/// The least rotations, each relative to the bone above, that give a finger's bones these directions.
fn aim_bones(rest: &[Vec3; 3], present: [bool; 3], directions: [Vec3; 3]) -> [Quat; 3] {
    let mut parent_rotation = Quat::IDENTITY;
    [0, 1, 2].map(|bone| {
        let rotation = shortest_arc(rest[bone], parent_rotation.inverse() * directions[bone]);
        if present[bone] {
            parent_rotation *= rotation;
        }
        rotation
    })
}

/// A finger's joints for curls that bend from the rest pose by fixed angles.
fn plain_joints(side: Side, finger: usize, rest: &[Vec3; 3]) -> [FingerJoint; 3] {
    let (toward, angles, splay) = match finger {
        THUMB => (PLAIN_THUMB_BENDS_TO * side.mirror(), PLAIN_THUMB_CURL, 0.0),
        _ => (Vec3::NEG_Y, PLAIN_FINGER_CURL, SPREAD[finger - 1] - TOGETHER[finger - 1]),
    };
    [0, 1, 2].map(|bone| {
        let axis = rest[bone].cross(toward).try_normalize();
        FingerJoint {
            open: Quat::IDENTITY,
            spread: Quat::from_rotation_y(if bone == 0 { -splay * side.sign() } else { 0.0 }),
            axis: axis.unwrap_or(Vec3::Z),
            angle: if axis.is_some() { angles[bone] } else { 0.0 },
        }
    })
}
