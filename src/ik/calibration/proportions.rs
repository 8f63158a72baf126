//! Checks that a frame is a T-pose, and measures a user's height and arm span from it.

use glam::Vec3;

use crate::ik::tracking::{TrackerRole, TrackingFrame};
use crate::math::MIN_LENGTH;
use crate::skeleton::{HumanBone, Humanoid, Side, Skeleton};

/// Whether a calibration can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CalibrationStatus {
    /// The user was measured.
    Calibrated,
    /// The head or a hand was absent or not finite.
    MissingTracker,
    /// The hands were not spread wide and level, to either side and just below the head.
    NotTPose,
    /// The skeleton is not a valid tree, or has no head above the floor and two hands.
    NotHumanoid,
}

impl std::fmt::Display for CalibrationStatus {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Calibrated => "calibrated",
            Self::MissingTracker => "calibration needs the head and both hands to be tracked",
            Self::NotTPose => "the pose is no T: stand upright with both arms straight out to the sides",
            Self::NotHumanoid => "calibration needs a humanoid with a head above the floor and two hands",
        })
    }
}

/// A user's measurements, and a skeleton's bone lengths scaled to them.
///
/// Unless the status is `Calibrated`, the figures are those of the reference skeleton.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CalibrationData {
    /// Whether the user was measured.
    pub status: CalibrationStatus,
    /// The height of the head joint above the floor at y = 0, in metres.
    pub height: f32,
    /// The distance from wrist to wrist, in metres.
    pub arm_span: f32,
    /// For each bone, the distance to the joint that continues it, or a leaf's `length`. The shoulders, arms and
    /// hands are scaled by arm span, and the rest by height.
    pub bone_lengths: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Proportions {
    height: f32,
    arm_span: f32,
}

/// The ratios of arm span to head height that count as a T-pose. The range is wide, to admit any build but not arms at
/// the sides.
const SPAN_RANGE: std::ops::Range<f32> = 0.55..1.6;

/// How far the hands may differ in height, in arm spans. More means that one arm is not raised.
const LEVEL_TOLERANCE: f32 = 0.12;
/// How far the hands' midpoint may be from under the head, in arm spans. More means that the arms point forward or to
/// one side.
const CENTRE_TOLERANCE: f32 = 0.16;

/// How far the hands may be above the head, in heights of the head above the floor.
const MAX_RISE: f32 = 0.04;
/// How far the hands may be below the head, in the same unit, if the arms must be level.
pub(super) const LEVEL_DROP: f32 = 0.26;
/// How far the hands may be below the head if their droop will be corrected. It allows about 30 degrees.
pub(super) const FORGIVEN_DROP: f32 = 0.35;

/// A skeleton's proportions. `None` unless it is a humanoid with two separate hands and a head above the floor.
fn skeleton_proportions(humanoid: Option<&Humanoid>) -> Option<Proportions> {
    let humanoid = humanoid?;
    let [left, right] = [HumanBone::LeftHand, HumanBone::RightHand];
    if !humanoid.present[left] || !humanoid.present[right] {
        return None;
    }
    let height = humanoid.positions[HumanBone::Head].y;
    let arm_span = humanoid.positions[left].distance(humanoid.positions[right]);
    (height > MIN_LENGTH && arm_span > MIN_LENGTH).then_some(Proportions { height, arm_span })
}

/// Returns the positions of the head, the left hand and the right hand, or why they make no T-pose. The frame's numbers
/// must be usable.
pub(super) fn measure_t_pose(
    frame: &TrackingFrame,
    is_seated: bool,
    max_drop: f32,
) -> Result<[Vec3; 3], CalibrationStatus> {
    let tracker = |role| frame.get(role).map(|target| target.point()).ok_or(CalibrationStatus::MissingTracker);
    let head = tracker(TrackerRole::Head)?;
    let left = tracker(TrackerRole::LeftHand)?;
    let right = tracker(TrackerRole::RightHand)?;
    let span = left.distance(right);
    let hands_to_head = head - left.midpoint(right);
    // A seated user's standing height is unknown, and is about their span.
    let height = if is_seated { span } else { head.y };
    let is_t_pose = SPAN_RANGE.contains(&(span / height))
        && (left.y - right.y).abs() < LEVEL_TOLERANCE * span
        && hands_to_head.with_y(0.0).length() < CENTRE_TOLERANCE * span
        && (-MAX_RISE..max_drop).contains(&(hands_to_head.y / height));
    if is_t_pose { Ok([head, left, right]) } else { Err(CalibrationStatus::NotTPose) }
}

/// Measures a user who stands in a T-pose, facing any way, and scales the reference skeleton's bones to match.
///
/// On failure, [`CalibrationData::status`] gives the reason and the bone lengths are not scaled.
pub fn calibrate_from_tpose(tracking_frame: &TrackingFrame, reference_skeleton: &Skeleton) -> CalibrationData {
    let bones = &reference_skeleton.bones;
    let Ok(pose) = reference_skeleton.rest_pose() else {
        let bone_lengths = bones.iter().map(|bone| bone.length).collect();
        return CalibrationData { status: CalibrationStatus::NotHumanoid, height: 0.0, arm_span: 0.0, bone_lengths };
    };
    let rig = &pose.rig;
    let hierarchy = &pose.rig.hierarchy;
    let model = skeleton_proportions(rig.humanoid.as_ref());
    let measured =
        model.ok_or(CalibrationStatus::NotHumanoid).and(measure_t_pose(&tracking_frame.usable(), false, LEVEL_DROP));
    let model = model.unwrap_or_default();
    let (status, user) = match measured {
        Ok([head, left, right]) => {
            (CalibrationStatus::Calibrated, Proportions { height: head.y, arm_span: left.distance(right) })
        }
        Err(status) => (status, model),
    };
    let arm_roots = Side::BOTH.map(|side| side.arm().into_iter().find_map(|bone| rig.map.get(bone)));
    let head = rig.map.get(HumanBone::Head);
    let length = |bone: u32| {
        let is_in_subtree = |top: &u32, bone: u32| *top == bone || hierarchy.is_below(bone, *top);
        // Where the body forks, the way to the head continues the bone.
        let next = hierarchy.children(bone).min_by_key(|child| !head.is_some_and(|head| is_in_subtree(child, head)));
        let position_of = |bone: u32| Vec3::from(bones[bone as usize].position);
        let scale = match status {
            CalibrationStatus::Calibrated if arm_roots.iter().flatten().any(|arm| is_in_subtree(arm, bone)) => {
                user.arm_span / model.arm_span
            }
            CalibrationStatus::Calibrated => user.height / model.height,
            _ => 1.0,
        };
        next.map_or(bones[bone as usize].length, |next| position_of(next).distance(position_of(bone))) * scale
    };
    let bone_lengths = (0..bones.len() as u32).map(length).collect();
    CalibrationData { status, height: user.height, arm_span: user.arm_span, bone_lengths }
}
