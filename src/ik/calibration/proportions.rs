//! A user's proportions, from one T-pose.

use glam::Vec3;

use crate::ik::tracking::{TrackerRole, TrackingFrame};
use crate::math::TINY;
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
/// Unless the status is `Calibrated`, the figures are the reference skeleton's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CalibrationData {
    /// Whether the user was measured.
    pub status: CalibrationStatus,
    /// Of the head joint above the floor at y = 0, metres.
    pub height: f32,
    /// From wrist to wrist, metres.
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

/// Wrist-to-wrist over head height, for people with their arms out.
const SPAN_RANGE: std::ops::Range<f32> = 0.55..1.6;

/// How far the hands may differ in height, and their midpoint lie from under the head, in arm spans.
const LEVEL_TOLERANCE: f32 = 0.12;
const CENTRE_TOLERANCE: f32 = 0.16;

/// How far the hands may be above the head, in head heights.
const MAX_RISE: f32 = 0.04;
/// How far they may be below it: with level arms, and with arms that droop by about 30 degrees.
pub(super) const LEVEL_DROP: f32 = 0.26;
pub(super) const FORGIVEN_DROP: f32 = 0.35;

fn reference(humanoid: Option<&Humanoid>) -> Option<Proportions> {
    let [left, right] = Side::BOTH.map(|side| side.arm()[3]);
    let at = &humanoid.filter(|humanoid| humanoid.present[left] && humanoid.present[right])?.positions;
    Some(Proportions { height: at[HumanBone::Head].y, arm_span: at[left].distance(at[right]) })
        .filter(|found| found.height > TINY && found.arm_span > TINY)
}

/// The head and the left and right hands of a usable frame, provided that they make a T.
pub(super) fn measure_t_pose(
    frame: &TrackingFrame,
    is_seated: bool,
    max_drop: f32,
) -> Result<[Vec3; 3], CalibrationStatus> {
    let tracker = |role| frame.get(role).map(|target| target.point()).ok_or(CalibrationStatus::MissingTracker);
    let (head, left, right) =
        (tracker(TrackerRole::Head)?, tracker(TrackerRole::LeftHand)?, tracker(TrackerRole::RightHand)?);
    let (span, below) = (left.distance(right), head - left.midpoint(right));
    let height = if is_seated { span } else { head.y };
    let is_t = SPAN_RANGE.contains(&(span / height))
        && (left.y - right.y).abs() < LEVEL_TOLERANCE * span
        && below.with_y(0.0).length() < CENTRE_TOLERANCE * span
        && (-MAX_RISE..max_drop).contains(&(below.y / height));
    if is_t { Ok([head, left, right]) } else { Err(CalibrationStatus::NotTPose) }
}

/// Measures a user who stands in a T-pose, facing any way, and scales the reference skeleton's bones to match.
pub fn calibrate_from_tpose(tracking_frame: &TrackingFrame, reference_skeleton: &Skeleton) -> CalibrationData {
    let bones = &reference_skeleton.bones;
    let Ok(pose) = reference_skeleton.rest_pose() else {
        let bone_lengths = bones.iter().map(|bone| bone.length).collect();
        return CalibrationData { status: CalibrationStatus::NotHumanoid, height: 0.0, arm_span: 0.0, bone_lengths };
    };
    let (rig, hierarchy) = (&pose.rig, &pose.rig.hierarchy);
    let model = reference(rig.humanoid.as_ref());
    let measured =
        model.ok_or(CalibrationStatus::NotHumanoid).and(measure_t_pose(&tracking_frame.usable(), false, LEVEL_DROP));
    let model = model.unwrap_or_default();
    let (status, user) = measured.map_or_else(
        |status| (status, model),
        |[head, left, right]| {
            (CalibrationStatus::Calibrated, Proportions { height: head.y, arm_span: left.distance(right) })
        },
    );
    let arms = Side::BOTH.map(|side| side.arm().into_iter().find_map(|bone| rig.map.get(bone)));
    let head = rig.map.get(HumanBone::Head);
    let length = |bone: u32| {
        let within = |top: &u32, bone: u32| *top == bone || hierarchy.is_below(bone, *top);
        // Where the body forks, the way to the head continues the bone.
        let next = hierarchy.children(bone).min_by_key(|child| !head.is_some_and(|head| within(child, head)));
        let at = |bone: u32| Vec3::from(bones[bone as usize].position);
        let scale = match status {
            CalibrationStatus::Calibrated if arms.iter().flatten().any(|arm| within(arm, bone)) => {
                user.arm_span / model.arm_span
            }
            CalibrationStatus::Calibrated => user.height / model.height,
            _ => 1.0,
        };
        next.map_or(bones[bone as usize].length, |next| at(next).distance(at(bone))) * scale
    };
    let bone_lengths = (0..bones.len() as u32).map(length).collect();
    CalibrationData { status, height: user.height, arm_span: user.arm_span, bone_lengths }
}
