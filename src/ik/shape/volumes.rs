//! Simple volumes for a body: what its arms stay out of, and what stays above the floor.
//!
//! The trunk and the head are stacks of rings. Limbs have a radius at each joint. Whatever can lie on the floor also has
//! a hull. A part with too little mesh gets a slim person's volume, in proportion to its bones.

use glam::{Vec2, Vec3, Vec3A};

use super::capsules::fit_capsules;
use super::hull::Hull;
use super::rings::RingStack;
use super::surface::Surface;
use crate::math::{Capsule, TINY, smoothstep};
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::{Humanoid, PerBone, Side};

/// A stack is fitted if the mesh meets this fraction of its rays.
const LEAST_COVERAGE: f32 = 0.3;
/// How far the crotch is below the hip joints, in torsos.
const CROTCH_DROP: f32 = 0.12;
/// What is further from its joint than so many eye heights, as a tail or a staff may be, has no part in a stack.
const MAX_EXTENT: f32 = 1.0;

/// A slim person's trunk: its half width in shoulder widths, its half depth in half widths, and the neck's factor on both.
const PLAIN_TRUNK_WIDTH: f32 = 0.3;
const PLAIN_TRUNK_DEPTH: f32 = 0.65;
const PLAIN_NECK: f32 = 0.4;
/// The least and the greatest width of the shoulders that counts, in torsos.
const SHOULDER_WIDTHS: (f32, f32) = (0.3, 0.9);
/// A slim person's head: its half width, half height and half depth, and its centre above the joint, in torsos.
const PLAIN_HEAD: Vec3 = Vec3::new(0.11, 0.15, 0.13);
const PLAIN_HEAD_RISE: f32 = 0.09;

/// A limb's vertices count toward a joint's radius within this fraction of the bone from it.
const NEAR_JOINT: f32 = 0.25;
/// Radii in limb lengths: where there is no mesh, and at most. A wide sleeve may brush the body.
const ELBOW_RADIUS: (f32, f32) = (0.04, 0.06);
const WRIST_RADIUS: (f32, f32) = (0.03, 0.04);
const HIP_RADIUS: (f32, f32) = (0.06, 0.35);
const KNEE_RADIUS: (f32, f32) = (0.03, 0.3);
/// The palm's half thickness, as a fraction of the wrist's radius.
const PALM_RADIUS: f32 = 0.6;
/// The palm is this fraction of the way from the wrist to the middle knuckle.
const PALM_TO_KNUCKLE: f32 = 0.75;
/// With no knuckle and no mesh it is so many arm lengths beyond the wrist, and it is never further than the second.
const PALM_DISTANCE: (f32, f32) = (0.14, 0.6);

/// A long rigid mane would hold the whole body up, so the head's hull reaches at most so many eye heights below its joint.
const MAX_HULL_DROP: f32 = 0.2;

#[derive(Debug)]
pub(crate) struct ArmShape {
    /// Radii.
    pub elbow: f32,
    pub wrist: f32,
    pub palm_radius: f32,
    /// From the wrist to the middle of the palm.
    pub palm: Vec3,
}

#[derive(Debug)]
pub(crate) struct LegShape {
    /// Radii.
    pub hip: f32,
    pub knee: f32,
    pub foot: Hull,
    pub toes: Hull,
}

/// In the T-pose, in the model's own size.
#[derive(Debug)]
pub(crate) struct BodyShape {
    pub trunk: RingStack,
    pub head: RingStack,
    /// Whether the head's rings come from a mesh.
    pub has_head_mesh: bool,
    pub arms: [ArmShape; 2],
    pub legs: [LegShape; 2],
    /// From the hips to the neck.
    pub trunk_hulls: [Hull; 5],
    pub head_hull: Hull,
    /// What a ray can hit: one for each bone of the trunk and limbs, relative to its joint.
    pub capsules: Vec<(HumanBone, Capsule)>,
    /// From the head's joint to the top of the head.
    pub crown: Vec3,
}

/// Each bone's vertices that no spring swings, relative to its joint.
type Parts = PerBone<Vec<Vec3A>>;

impl BodyShape {
    pub fn new(humanoid: &Humanoid, surface: &Surface<'_>) -> Self {
        let parts = parts(humanoid, surface);
        let [trunk, head] =
            fit_stacks(humanoid, surface).map(|stack| stack.filter(|stack| stack.coverage() > LEAST_COVERAGE));
        let plain_crown = (PLAIN_HEAD_RISE + PLAIN_HEAD.y) * humanoid.build.torso;
        Self {
            crown: Vec3::Y * parts[Head].iter().map(|point| point.y).reduce(f32::max).unwrap_or(plain_crown),
            capsules: fit_capsules(humanoid, &parts),
            has_head_mesh: head.is_some(),
            trunk: trunk.unwrap_or_else(|| plain_trunk(humanoid)),
            head: head.unwrap_or_else(|| plain_head(humanoid)),
            arms: Side::BOTH.map(|side| arm(humanoid, surface, &parts, side)),
            legs: Side::BOTH.map(|side| leg(humanoid, &parts, side)),
            trunk_hulls: [Hips, Spine, Chest, UpperChest, Neck].map(|bone| hull(humanoid, &parts, bone)),
            head_hull: hull(humanoid, &parts, Head),
        }
    }
}

fn parts(humanoid: &Humanoid, surface: &Surface<'_>) -> Parts {
    let mut counts = PerBone::<usize>::default();
    surface.owners.iter().filter_map(|owner| owner.bone).for_each(|bone| counts[bone] += 1);
    let mut parts = Parts::from_fn(|bone| Vec::with_capacity(if bone.is_finger() { 0 } else { counts[bone] }));
    let max_drop = MAX_HULL_DROP * humanoid.eye_height();
    for (point, bone, is_soft) in surface.vertices() {
        let bone = if matches!(bone, LeftShoulder | RightShoulder) { humanoid.chest() } else { bone };
        let offset = point - Vec3A::from(humanoid.positions[bone]);
        let hangs_too_low = bone == Head && offset.y < -max_drop;
        if !is_soft && !bone.is_finger() && !hangs_too_low {
            parts[bone].push(offset);
        }
    }
    parts
}

fn hull(humanoid: &Humanoid, parts: &Parts, bone: HumanBone) -> Hull {
    Hull::around(&parts[bone], humanoid.positions[bone].y - humanoid.build.sole)
}

/// Which stack a vertex is part of. A thigh closes the trunk's lowest rings.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    Trunk,
    Head,
    Thigh,
    Other,
}

fn region(bone: HumanBone) -> Region {
    match bone {
        Hips | Spine | Chest | UpperChest | Neck | LeftShoulder | RightShoulder => Region::Trunk,
        Head => Region::Head,
        LeftUpperLeg | RightUpperLeg => Region::Thigh,
        _ => Region::Other,
    }
}

fn crotch_height(humanoid: &Humanoid) -> f32 {
    let hip = if humanoid.present[LeftUpperLeg] { LeftUpperLeg } else { Hips };
    humanoid.positions[hip].y.min(humanoid.positions[Hips].y) - CROTCH_DROP * humanoid.build.torso
}

/// The trunk's and the head's. `None` for one that has no vertices.
fn fit_stacks(humanoid: &Humanoid, surface: &Surface<'_>) -> [Option<RingStack>; 2] {
    let joints = [Hips, Head].map(|bone| Vec3A::from(humanoid.positions[bone]));
    let (crotch, max_extent) = (crotch_height(humanoid), MAX_EXTENT * humanoid.eye_height());
    let region_of = |(point, owner): (&Vec3A, &super::surface::Owner)| match owner.bone.map_or(Region::Other, region) {
        Region::Trunk if point.distance(joints[0]) > max_extent => Region::Other,
        Region::Head if point.distance(joints[1]) > max_extent => Region::Other,
        region => region,
    };
    let regions: Vec<Region> = surface.points.iter().zip(&surface.owners).map(region_of).collect();

    let mut boxes = [[Vec3A::MAX, Vec3A::MIN]; 2];
    for (&point, &region) in surface.points.iter().zip(&regions) {
        if let Some([low, high]) = boxes.get_mut(region as usize) {
            *low = low.min(point);
            *high = high.max(point);
        }
    }
    let mut stacks = [0, 1].map(|index| {
        let ([low, high], joint) = (boxes[index], joints[index]);
        // The spine runs behind the middle of a body, and a tail or a hat's brim draws its box's middle away.
        let axis = joint.with_z(joint.z.midpoint(low.z.midpoint(high.z)));
        let bottom = if index == Region::Trunk as usize { low.y.min(crotch) } else { low.y };
        (low.y < high.y)
            .then(|| RingStack::empty(axis.with_y(bottom).into(), high.y, (high.x - low.x) / (high.z - low.z)))
    });

    for (stack, region) in stacks.iter_mut().zip([Region::Trunk, Region::Head]) {
        let Some(stack) = stack else { continue };
        let rings: Vec<u8> = surface.points.iter().map(|point| stack.ring_below(point.y)).collect();
        let is_inside = |(&own, point): (&Region, &Vec3A)| {
            own == region || (region == Region::Trunk && own == Region::Thigh && point.y > crotch)
        };
        let is_inside: Vec<u8> = regions.iter().zip(&surface.points).map(is_inside).map(u8::from).collect();
        let is_sliced = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| corner as usize);
            (is_inside[a] + is_inside[b] + is_inside[c] >= 2) & ((rings[a] != rings[b]) | (rings[a] != rings[c]))
        };
        let triangles: Vec<[u32; 3]> = surface.triangles.iter().filter(is_sliced).copied().collect();
        stack.enclose(&surface.points, &rings, &triangles);
    }
    stacks
}

fn plain_trunk(humanoid: &Humanoid) -> RingStack {
    let (at, torso) = (&humanoid.positions, humanoid.build.torso);
    let shoulders = at[LeftUpperArm].distance(at[RightUpperArm]);
    let half_width = PLAIN_TRUNK_WIDTH * shoulders.clamp(SHOULDER_WIDTHS.0 * torso, SHOULDER_WIDTHS.1 * torso);
    let base = at[Hips].midpoint(at[humanoid.chest()]).with_y(crotch_height(humanoid));
    let shoulder_fraction = (at[LeftUpperArm].y - base.y) / (at[Head].y - base.y);
    RingStack::of_ellipses(base, at[Head].y, |fraction| {
        let narrowing =
            1.0 - (1.0 - PLAIN_NECK) * smoothstep(shoulder_fraction, shoulder_fraction.midpoint(1.0), fraction);
        Vec2::new(1.0, PLAIN_TRUNK_DEPTH) * half_width * narrowing
    })
}

fn plain_head(humanoid: &Humanoid) -> RingStack {
    let half_size = PLAIN_HEAD * humanoid.build.torso;
    let center = humanoid.positions[Head] + Vec3::Y * PLAIN_HEAD_RISE * humanoid.build.torso;
    RingStack::of_ellipses(center - Vec3::Y * half_size.y, center.y + half_size.y, |fraction| {
        Vec2::new(half_size.x, half_size.z) * (1.0 - (2.0 * fraction - 1.0).powi(2)).sqrt()
    })
}

/// The greatest distance from the bones' line, of the vertices near a joint. `bones` meet there, if the limb has both.
fn joint_radius(humanoid: &Humanoid, parts: &Parts, joint: HumanBone, (plain, most): (f32, f32), length: f32) -> f32 {
    let is_hip = matches!(joint, LeftUpperLeg | RightUpperLeg);
    let is_wrist = matches!(joint, LeftHand | RightHand);
    let child = HumanBone::ALL[joint as usize + 1];
    // Each bone with its span, and the fraction of the way along it at which the joint lies.
    let above = (!is_hip).then(|| (humanoid.parents[joint], humanoid.offset(joint), 1.0));
    let below = (!is_wrist).then(|| (joint, humanoid.offset(child), 0.0));
    let mut widest_squared = 0.0_f32;
    for (bone, span, fraction) in above.into_iter().chain(below) {
        let span = Vec3A::from(span);
        let along = span / span.length_squared().max(TINY * TINY);
        for &point in &parts[bone] {
            let t = point.dot(along);
            if (t - fraction).abs() < NEAR_JOINT {
                widest_squared = widest_squared.max(point.distance_squared(span * t));
            }
        }
    }
    if widest_squared > 0.0 { widest_squared.sqrt().min(most * length) } else { plain * length }
}

/// The mean of a hand's own vertices, without what it holds.
fn middle_of_hand(surface: &Surface<'_>, hand: HumanBone) -> Option<Vec3> {
    let vertices = surface.points.iter().zip(&surface.owners);
    let own = vertices.filter(|(_, owner)| owner.bone == Some(hand) && !owner.is_attached);
    let (sum, count) = own.fold((Vec3A::ZERO, 0.0), |(sum, count), (&point, _)| (sum + point, count + 1.0));
    (count > 0.0).then(|| (sum / count).into())
}

fn arm(humanoid: &Humanoid, surface: &Surface<'_>, parts: &Parts, side: Side) -> ArmShape {
    let ([_, _, lower, hand], knuckle, length) = (side.arm(), side.finger(2)[0], humanoid.arm_length(side));
    let palm = match humanoid.present[knuckle] {
        true => PALM_TO_KNUCKLE * humanoid.offset(knuckle),
        false => middle_of_hand(surface, hand)
            .map_or(Vec3::X * side.sign() * PALM_DISTANCE.0 * length, |middle| middle - humanoid.positions[hand]),
    };
    let wrist = joint_radius(humanoid, parts, hand, WRIST_RADIUS, length);
    ArmShape {
        elbow: joint_radius(humanoid, parts, lower, ELBOW_RADIUS, length),
        wrist,
        palm_radius: PALM_RADIUS * wrist,
        palm: palm.clamp_length_max(PALM_DISTANCE.1 * length),
    }
}

fn leg(humanoid: &Humanoid, parts: &Parts, side: Side) -> LegShape {
    let [upper, lower, foot, toes] = side.leg();
    let length = humanoid.offset(lower).length() + humanoid.offset(foot).length();
    // No joint is thicker than it is high when standing, so its radius is at most half that.
    let radius = |joint: HumanBone, range| {
        joint_radius(humanoid, parts, joint, range, length)
            .min(0.5 * (humanoid.positions[joint].y - humanoid.build.sole))
    };
    LegShape {
        hip: radius(upper, HIP_RADIUS),
        knee: radius(lower, KNEE_RADIUS),
        foot: hull(humanoid, parts, foot),
        toes: hull(humanoid, parts, toes),
    }
}
