//! Guesses the conventions that a BVH file does not state: its unit, its up axis, what its root's position channels
//! mean, and the height of its floor.
//!
//! The heuristics rest on three facts about people: their legs are about the same length, they are mostly upright, and
//! they keep some joint on the floor. Each guess that departs from the usual convention adds a warning.

use glam::{Affine3A, Quat, Vec3};

use super::motion::{BvhMotion, CENTIMETRE};
use crate::math::shortest_arc;
use crate::model::{BvhOptions, RootPositions, UpAxis, Warnings};
use crate::skeleton::{BodyPose, HumanoidMap};

/// A typical adult's leg from hip to ankle, in metres.
const TYPICAL_LEG_LENGTH: f32 = 0.83;
/// The file is taken to be in centimetres if that gives a leg length in this range of metres.
const PLAUSIBLE_LEG_LENGTHS: std::ops::Range<f32> = 0.45..1.3;
/// The other units that files use, in metres: metres, decimetres, millimetres, inches, and the unit of CMU's files.
const KNOWN_UNITS: [f32; 5] = [1.0, 0.1, 0.001, 0.0254, 0.0254 / 0.45];
/// A known unit is accepted if it gives a leg within this factor of [`TYPICAL_LEG_LENGTH`].
const UNIT_TOLERANCE: f32 = 1.25;

/// A body counts as on the floor while its lowest joint is in this range of heights, in leg lengths.
const ON_FLOOR_HEIGHTS: std::ops::RangeInclusive<f32> = -0.07..=0.17;
/// The height of the ball of a foot, in leg lengths. A body that is off the floor has its lowest joint moved here.
const BALL_OF_FOOT_HEIGHT: f32 = 0.02;
/// A body is assumed to be on the floor in at least this fraction of its frames.
const MIN_GROUNDED_FRACTION: f32 = 0.1;

// Terms of an axis's score as the up axis. A body that is upright along the axis in every frame scores 1.
/// The score for being on the floor in every frame. It outweighs being upright, so that a lying body is read correctly.
const GROUNDED_SCORE: f32 = 1.1;
/// The head starts of +Y, which most files use, and of +Z, which is the next most common.
const Y_UP_BONUS: f32 = 0.45;
const Z_UP_BONUS: f32 = 0.1;

/// Whether the body is never upright, either in the pose of its offsets or in any sampled frame.
pub(super) fn is_animal(motion: &BvhMotion<'_>, map: &HumanoidMap) -> bool {
    let frames = motion.sampled_frames().map(|(_, frame)| motion.locals(frame));
    let mut poses = [motion.offset_pose()].into_iter().chain(frames);
    poses.all(|locals| BodyPose::new(map, &motion.model_matrices(&locals)).is_upright() == Some(false))
}

/// Sets the conventions of `motion`. Those that `options` gives are taken as they are, and the others are guessed.
///
/// With an empty `map` there is no body to measure, so the guesses are the usual conventions.
pub(super) fn resolve(motion: &mut BvhMotion<'_>, map: &HumanoidMap, options: &BvhOptions, warnings: &mut Warnings) {
    let leg_length = resolve_unit(motion, map, options, warnings);
    let poses = SampledPoses::new(motion, map, leg_length);

    let up = options.up.unwrap_or_else(|| poses.likeliest_up_axis());
    motion.to_y_up = match up {
        UpAxis::NegativeY => Quat::from_rotation_x(std::f32::consts::PI),
        _ => shortest_arc(up.direction(), Vec3::Y),
    };
    if options.up.is_none() && up != UpAxis::Y {
        warnings.add(format_args!("by how its body stands, the BVH's up axis is {up}; {}", how_to_override("up")));
    }

    let contacts = if poses.replaced.is_empty() { None } else { poses.floor_contacts(up.direction()) };
    resolve_root_positions(motion, contacts, options, warnings);

    if let Some(([replaced, added], leg_length)) = contacts.zip(leg_length) {
        let contact = if motion.root_adds_to_offset { added } else { replaced };
        if !contact.is_on_floor() && !options.keeps_height {
            move_to_floor(motion, contact, leg_length, warnings);
        }
    }
}

/// The end of a warning about a guess, which names the tool's option `--bvh-{flag}`.
pub(super) fn how_to_override(flag: &str) -> String {
    format!("to override that, use the load options for BVH, or the tool's --bvh-{flag}")
}

/// Sets the unit of `motion`, which must still be centimetres. Returns the leg length in metres, if the body has legs.
fn resolve_unit(
    motion: &mut BvhMotion<'_>,
    map: &HumanoidMap,
    options: &BvhOptions,
    warnings: &mut Warnings,
) -> Option<f32> {
    let matrices = motion.model_matrices(&motion.offset_pose());
    let leg_in_units = BodyPose::new(map, &matrices).leg_length().map(|length| length / CENTIMETRE);
    let unit = options.metres_per_unit.or(leg_in_units.map(guess_unit)).unwrap_or(CENTIMETRE);
    motion.metres_per_unit = unit;
    if options.metres_per_unit.is_none() && unit != CENTIMETRE {
        warnings.add(format_args!("by its legs, the BVH's unit is {unit:.4} m; {}", how_to_override("unit")));
    }
    leg_in_units.map(|length| length * unit)
}

/// Returns metres per unit: centimetres if they are plausible, else the closest known unit, else whatever gives a
/// typical leg.
fn guess_unit(leg_in_units: f32) -> f32 {
    if PLAUSIBLE_LEG_LENGTHS.contains(&(leg_in_units * CENTIMETRE)) {
        return CENTIMETRE;
    }
    let exact_unit = TYPICAL_LEG_LENGTH / leg_in_units;
    let error_factor = |unit: &f32| (unit / exact_unit).max(exact_unit / unit);
    let candidates = KNOWN_UNITS.into_iter().filter(|unit| error_factor(unit) < UNIT_TOLERANCE);
    candidates.min_by(|a, b| error_factor(a).total_cmp(&error_factor(b))).unwrap_or(exact_unit)
}

/// Decides whether the root's position channels add to its offset or replace it, by which puts the body on the floor.
/// Where that does not decide it, the root follows the other joints.
///
/// `contacts` is the result of [`SampledPoses::floor_contacts`].
fn resolve_root_positions(
    motion: &mut BvhMotion<'_>,
    contacts: Option<[FloorContact; 2]>,
    options: &BvhOptions,
    warnings: &mut Warnings,
) {
    if let Some(root_positions) = options.root_positions {
        motion.root_adds_to_offset = root_positions == RootPositions::AddToOffset;
        return;
    }
    let Some([replaced, added]) = contacts else {
        motion.root_adds_to_offset = motion.joints_add_to_offset;
        return;
    };
    let adding_fits_better = !replaced.is_on_floor() && added.distance_from_floor() < replaced.distance_from_floor();
    let only_replacing_fits = replaced.is_on_floor() && !added.is_on_floor();
    motion.root_adds_to_offset = (motion.joints_add_to_offset || adding_fits_better) && !only_replacing_fits;
    if motion.root_adds_to_offset && replaced.low_height != added.low_height {
        warnings
            .add(format_args!("the BVH's root positions are taken to add to its offset; {}", how_to_override("root")));
    }
}

/// Moves the whole motion up or down until the body is on the floor. `leg_length` is in metres.
fn move_to_floor(motion: &mut BvhMotion<'_>, contact: FloorContact, leg_length: f32, warnings: &mut Warnings) {
    motion.height_offset = (BALL_OF_FOOT_HEIGHT - contact.low_height) * leg_length;
    let direction = if motion.height_offset > 0.0 { "up" } else { "down" };
    let metres = motion.height_offset.abs();
    warnings.add(format_args!(
        "the BVH's body is off its floor, and is moved {direction} by {metres:.2} m; {}",
        how_to_override("keep-height")
    ));
}

/// The model-space matrices of the sampled frames, in metres and in the file's axes, under both meanings of the root's
/// position channels.
struct SampledPoses<'a> {
    map: &'a HumanoidMap,
    /// In metres. `None` if the body has no legs.
    leg_length: Option<f32>,
    /// The poses if the channels replace the root's offset.
    replaced: Vec<Vec<Affine3A>>,
    /// The poses if the channels add to the root's offset.
    added: Vec<Vec<Affine3A>>,
}

impl<'a> SampledPoses<'a> {
    /// Overwrites `motion.root_adds_to_offset`, which the caller must set afterwards.
    fn new(motion: &mut BvhMotion<'_>, map: &'a HumanoidMap, leg_length: Option<f32>) -> Self {
        let mut sample = |root_adds_to_offset: bool| {
            motion.root_adds_to_offset = root_adds_to_offset;
            motion.sampled_frames().map(|(_, frame)| motion.model_matrices(&motion.locals(frame))).collect()
        };
        Self { map, leg_length, replaced: sample(false), added: sample(true) }
    }

    /// The floor contact of the `replaced` poses and of the `added` poses. `None` if the body has no legs.
    fn floor_contacts(&self, up: Vec3) -> Option<[FloorContact; 2]> {
        let leg_length = self.leg_length?;
        Some([&self.replaced, &self.added].map(|poses| FloorContact::measure(poses, self.map, up, leg_length)))
    }

    fn likeliest_up_axis(&self) -> UpAxis {
        let scored = UpAxis::ALL.map(|axis| (self.up_axis_score(axis), axis));
        let best = scored.into_iter().max_by(|(a, _), (b, _)| a.total_cmp(b));
        best.map_or(UpAxis::Y, |(_, axis)| axis)
    }

    fn up_axis_score(&self, axis: UpAxis) -> f32 {
        let up = axis.direction();
        let body_ups = self.replaced.iter().filter_map(|pose| BodyPose::new(self.map, pose).up());
        let total_uprightness: f32 = body_ups.map(|body_up| body_up.dot(up)).sum();
        let uprightness = total_uprightness / self.replaced.len().max(1) as f32;
        let grounded_fraction = match self.floor_contacts(up) {
            Some([replaced, added]) => replaced.grounded_fraction.max(added.grounded_fraction),
            None => 0.0,
        };
        let bonus = match axis {
            UpAxis::Y => Y_UP_BONUS,
            UpAxis::Z => Z_UP_BONUS,
            _ => 0.0,
        };
        uprightness + GROUNDED_SCORE * grounded_fraction + bonus
    }
}

/// How a body's lowest joint lies relative to the floor, which is the plane through the origin.
#[derive(Clone, Copy)]
struct FloorContact {
    /// The joint's height in leg lengths, at the [`MIN_GROUNDED_FRACTION`] quantile of the frames.
    low_height: f32,
    /// The fraction of the frames in which the joint is on the floor.
    grounded_fraction: f32,
}

impl FloorContact {
    fn measure(poses: &[Vec<Affine3A>], map: &HumanoidMap, up: Vec3, leg_length: f32) -> Self {
        // Only human bones count, because a root or a prop may be on the floor while the body is not.
        let lowest_height = |pose: &Vec<Affine3A>| {
            let positions = map.entries().map(|(_, bone)| Vec3::from(pose[bone as usize].translation));
            positions.map(|position| position.dot(up) / leg_length).fold(f32::MAX, f32::min)
        };
        let mut heights: Vec<f32> = poses.iter().map(lowest_height).collect();
        heights.sort_by(f32::total_cmp);
        let quantile_index = (MIN_GROUNDED_FRACTION * heights.len() as f32) as usize;
        let grounded_count = heights.iter().filter(|height| ON_FLOOR_HEIGHTS.contains(height)).count();
        Self {
            low_height: heights.get(quantile_index).copied().unwrap_or(0.0),
            grounded_fraction: grounded_count as f32 / heights.len().max(1) as f32,
        }
    }

    fn is_on_floor(self) -> bool {
        ON_FLOOR_HEIGHTS.contains(&self.low_height)
    }

    /// How far the body floats or sinks, in leg lengths.
    fn distance_from_floor(self) -> f32 {
        (self.low_height - BALL_OF_FOOT_HEIGHT).abs()
    }
}
