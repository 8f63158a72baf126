//! Judging a BVH file's unit, its up axis, what its root's position means, and where its floor is.
//!
//! People have legs of about one length, are mostly upright, and keep some joint on the floor.

use glam::{Affine3A, Vec3};

use super::motion::{CENTIMETRE, Motion};
use crate::math::arc;
use crate::model::{BvhOptions, RootPositions, UpAxis, Warnings};
use crate::skeleton::{BodyPose, HumanoidMap};

/// From hip to ankle, in metres.
const USUAL_LEG: f32 = 0.83;
/// If centimetres give a leg in this range of metres, they are the unit.
const PLAUSIBLE_LEGS: std::ops::Range<f32> = 0.45..1.3;
/// Metres, decimetres, millimetres, inches, and the unit of CMU's files.
const UNITS: [f32; 5] = [1.0, 0.1, 0.001, 0.0254, 0.0254 / 0.45];
/// A leg in one of those is within this factor of the usual.
const UNIT_TOLERANCE: f32 = 1.25;

/// The heights, in legs, at which the lowest joint of a body on the floor is.
const ON_FLOOR: std::ops::RangeInclusive<f32> = -0.07..=0.17;
/// Where it is put if it is not there: the ball of a foot is about this high.
const USUAL_LOWEST: f32 = 0.02;
/// A body is on the floor in at least this fraction of its frames.
const GROUNDED_FRACTION: f32 = 0.1;

// What speaks for an axis being up. A body that is upright along it in every frame counts 1.
/// A body that is on its floor in every frame, which is what tells one that lies down.
const FLOOR_EVIDENCE: f32 = 1.1;
/// Being Y, and being Z.
const Y_EVIDENCE: f32 = 0.45;
const Z_EVIDENCE: f32 = 0.1;

/// Whether it is never upright: in its offsets, or in any frame.
pub(super) fn is_animal(motion: &Motion<'_>, map: &HumanoidMap) -> bool {
    let frames = motion.samples().map(|(_, frame)| motion.locals(frame));
    let mut poses = [motion.offsets()].into_iter().chain(frames);
    poses.all(|locals| BodyPose::new(map, &motion.matrices(&locals)).is_upright() == Some(false))
}

/// Applies what the host has said, and judges the rest. With no humanoid, the rest stays as is most usual.
pub(super) fn settle(motion: &mut Motion<'_>, map: &HumanoidMap, given: &BvhOptions, warnings: &mut Warnings) {
    let leg_in_units = BodyPose::new(map, &motion.matrices(&motion.offsets())).leg_length().map(|leg| leg / CENTIMETRE);
    motion.metres_per_unit = given.metres_per_unit.or(leg_in_units.map(unit_for_leg)).unwrap_or(CENTIMETRE);
    if given.metres_per_unit.is_none() && motion.metres_per_unit != CENTIMETRE {
        let unit = motion.metres_per_unit;
        warnings.add(format_args!("by its legs, the BVH's unit is {unit:.4} m; {}", how_to_override("unit")));
    }
    let leg = leg_in_units.map(|leg| leg * motion.metres_per_unit);

    let [replaced, added] = [false, true].map(|adds| {
        motion.roots_add = adds;
        motion.samples().map(|(_, frame)| motion.matrices(&motion.locals(frame))).collect::<Vec<_>>()
    });
    let floors = |up: Vec3| leg.map(|leg| [&replaced, &added].map(|poses| Floor::under(poses, map, up, leg)));
    let evidence = |axis: UpAxis| {
        let up = axis.direction();
        let upright: f32 =
            replaced.iter().filter_map(|pose| BodyPose::new(map, pose).up()).map(|body| body.dot(up)).sum();
        let grounded = floors(up).map_or(0.0, |[replaced, added]| replaced.grounded.max(added.grounded));
        let usual = match axis {
            UpAxis::Y => Y_EVIDENCE,
            UpAxis::Z => Z_EVIDENCE,
            _ => 0.0,
        };
        upright / replaced.len().max(1) as f32 + FLOOR_EVIDENCE * grounded + usual
    };
    let best_axis = || UpAxis::ALL.map(|axis| (evidence(axis), axis)).into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let up = given.up.or_else(|| best_axis().map(|(_, axis)| axis)).unwrap_or(UpAxis::Y);
    motion.to_y_up = if up == UpAxis::NegativeY {
        glam::Quat::from_rotation_x(std::f32::consts::PI)
    } else {
        arc(up.direction(), Vec3::Y)
    };
    if given.up.is_none() && up != UpAxis::Y {
        warnings.add(format_args!("by how its body stands, the BVH's up axis is {up}; {}", how_to_override("up")));
    }

    let floors = floors(up.direction()).filter(|_| !replaced.is_empty());
    let fits_better_added =
        floors.map(|[replaced, added]| !replaced.is_touched() && added.distance() < replaced.distance());
    let likely_adds = motion.joints_add || fits_better_added == Some(true);
    let is_ruled_out = floors.is_some_and(|[replaced, added]| replaced.is_touched() && !added.is_touched());
    motion.roots_add =
        given.root_positions.map_or(likely_adds && !is_ruled_out, |given| given == RootPositions::AddToOffset);
    let moves_root = floors.is_some_and(|[replaced, added]| replaced.height != added.height);
    if given.root_positions.is_none() && motion.roots_add && moves_root {
        warnings
            .add(format_args!("the BVH's root positions are taken to add to its offset; {}", how_to_override("root")));
    }

    let floor = floors.map(|floors| floors[usize::from(motion.roots_add)]).filter(|floor| !floor.is_touched());
    if let Some((floor, leg)) = floor.zip(leg).filter(|_| !given.keeps_height) {
        motion.lift = (USUAL_LOWEST - floor.height) * leg;
        let (way, metres) = (if motion.lift > 0.0 { "up" } else { "down" }, motion.lift.abs());
        warnings.add(format_args!(
            "the BVH's body is off its floor, and is moved {way} by {metres:.2} m; {}",
            how_to_override("keep-height")
        ));
    }
}

pub(super) fn how_to_override(flag: &str) -> String {
    format!("to override that, use the load options for BVH, or the tool's --bvh-{flag}")
}

fn unit_for_leg(leg: f32) -> f32 {
    if PLAUSIBLE_LEGS.contains(&(leg * CENTIMETRE)) {
        return CENTIMETRE;
    }
    let exact = USUAL_LEG / leg;
    let misfit = |unit: &f32| (unit / exact).max(exact / unit);
    UNITS
        .into_iter()
        .filter(|unit| misfit(unit) < UNIT_TOLERANCE)
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        .unwrap_or(exact)
}

/// How a body's lowest joint lies to the plane through the origin, in legs.
#[derive(Clone, Copy)]
struct Floor {
    /// In its low frames.
    height: f32,
    /// The fraction of frames in which it is on that plane.
    grounded: f32,
}

impl Floor {
    fn under(poses: &[Vec<Affine3A>], map: &HumanoidMap, up: Vec3, leg: f32) -> Self {
        // A root, or a prop, may be on the floor where the body is not.
        let lowest = |pose: &Vec<Affine3A>| {
            map.entries()
                .map(|(_, bone)| Vec3::from(pose[bone as usize].translation).dot(up) / leg)
                .fold(f32::MAX, f32::min)
        };
        let mut heights: Vec<f32> = poses.iter().map(lowest).collect();
        heights.sort_by(f32::total_cmp);
        Self {
            height: heights.get((GROUNDED_FRACTION * heights.len() as f32) as usize).copied().unwrap_or(0.0),
            grounded: heights.iter().filter(|height| ON_FLOOR.contains(height)).count() as f32
                / heights.len().max(1) as f32,
        }
    }

    fn is_touched(self) -> bool {
        ON_FLOOR.contains(&self.height)
    }

    fn distance(self) -> f32 {
        (self.height - USUAL_LOWEST).abs()
    }
}
