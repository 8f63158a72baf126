//! Fits simple collision volumes to a body's mesh at load: what its arms stay out of, and what stays above the floor.
//!
//! The trunk and the head are stacks of rings (`rings`). Limbs have a radius at each joint. Whatever can lie on the
//! floor also has a convex hull (`hull`). A part with too little mesh gets a *fallback*: a slim person's volume, in
//! proportion to its bones.

use glam::{Vec2, Vec3, Vec3A};

use super::capsules::fit_capsules;
use super::hull::Hull;
use super::rings::RingStack;
use super::surface::{TPoseMesh, VertexOwner};
use crate::math::{Capsule, MIN_LENGTH, smoothstep};
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::{Humanoid, PerBone, Side};

/// The fraction of a stack's rays that must meet the mesh. With fewer the solid is mostly holes, so the fallback is
/// used.
const MIN_COVERAGE: f32 = 0.3;
/// How far the crotch is below the hip joints, in torso lengths. The trunk's stack reaches at least that low.
const CROTCH_DROP: f32 = 0.12;
/// The furthest from its joint, in eye heights, that a vertex is part of a stack. A long tail or a staff would spread
/// the rings too thin.
const MAX_EXTENT: f32 = 1.0;

/// The fallback trunk's half width, in shoulder widths. It is slim, so that it does not push hands off a body that may
/// be thinner.
const FALLBACK_TRUNK_WIDTH: f32 = 0.3;
/// The fallback trunk's depth, as a fraction of its width.
const FALLBACK_TRUNK_DEPTH: f32 = 0.65;
/// The fallback neck's size, as a fraction of the trunk's.
const FALLBACK_NECK: f32 = 0.4;
/// The least shoulder width that the fallback uses, in torso lengths, for a rig whose arms start at the spine.
const MIN_SHOULDER_WIDTH: f32 = 0.3;
/// The greatest shoulder width that the fallback uses, in torso lengths, for a rig whose arms start far out.
const MAX_SHOULDER_WIDTH: f32 = 0.9;
/// The fallback head's half width, half height and half depth, in torso lengths.
const FALLBACK_HEAD: Vec3 = Vec3::new(0.11, 0.15, 0.13);
/// The height of the fallback head's centre above its joint, in torso lengths.
const FALLBACK_HEAD_RISE: f32 = 0.09;

/// A limb's vertices count toward a joint's radius within this fraction of the bone from it.
const NEAR_JOINT: f32 = 0.25;
/// The elbow's radius. The limit is tight, since a wide sleeve may brush the body.
const ELBOW_RADIUS: RadiusLimits = RadiusLimits { fallback: 0.04, max: 0.06 };
/// The wrist's radius. The limit is tight for the same reason.
const WRIST_RADIUS: RadiusLimits = RadiusLimits { fallback: 0.03, max: 0.04 };
/// The hip's radius. The limit is loose, since a plump leg must still stay above the floor.
const HIP_RADIUS: RadiusLimits = RadiusLimits { fallback: 0.06, max: 0.35 };
/// The knee's radius. The limit is loose for the same reason.
const KNEE_RADIUS: RadiusLimits = RadiusLimits { fallback: 0.03, max: 0.3 };
/// The greatest radius of a hip or a knee, as a fraction of its height in the T-pose.
const MAX_RADIUS_OVER_HEIGHT: f32 = 0.5;
/// The palm's half thickness, as a fraction of the wrist's radius.
const PALM_RADIUS: f32 = 0.6;
/// The palm is this fraction of the way from the wrist to the middle knuckle.
const PALM_TO_KNUCKLE: f32 = 0.75;
/// The distance from the wrist to the palm of a hand with no knuckle and no mesh, in arm lengths.
const FALLBACK_PALM_DISTANCE: f32 = 0.14;
/// The furthest that the palm is from the wrist, in arm lengths, which guards against a stray knuckle or mesh.
const MAX_PALM_DISTANCE: f32 = 0.6;

/// The furthest that the head's hull reaches below its joint, in eye heights. A long rigid mane would otherwise hold
/// the whole body up.
const MAX_HULL_DROP: f32 = 0.2;

/// The limits on a joint's radius, in lengths of its limb.
#[derive(Clone, Copy)]
struct RadiusLimits {
    /// The radius where there is no mesh to measure.
    fallback: f32,
    max: f32,
}

/// The sizes of an arm's collision spheres.
#[derive(Debug)]
pub(crate) struct ArmShape {
    pub elbow_radius: f32,
    pub wrist_radius: f32,
    pub palm_radius: f32,
    /// From the wrist to the middle of the palm.
    pub palm: Vec3,
}

/// The parts of a leg that stay above the floor.
#[derive(Debug)]
pub(crate) struct LegShape {
    pub hip_radius: f32,
    pub knee_radius: f32,
    pub foot: Hull,
    pub toes: Hull,
}

/// A body's volumes in the T-pose, in model units.
#[derive(Debug)]
pub(crate) struct BodyShape {
    pub trunk: RingStack,
    pub head: RingStack,
    /// Whether the head's rings come from a mesh.
    pub has_head_mesh: bool,
    pub arms: [ArmShape; 2],
    pub legs: [LegShape; 2],
    /// The hulls of the hips, spine, chest, upper chest and neck.
    pub trunk_hulls: [Hull; 5],
    pub head_hull: Hull,
    /// What a ray can hit: a capsule for each bone of the trunk and limbs, relative to its joint.
    pub capsules: Vec<(HumanBone, Capsule)>,
    /// From the head's joint to the top of the head.
    pub crown: Vec3,
}

/// Each bone's vertices that no spring moves, relative to its joint.
type BoneVertices = PerBone<Vec<Vec3A>>;

impl BodyShape {
    pub fn new(humanoid: &Humanoid, surface: &TPoseMesh<'_>) -> Self {
        let parts = group_by_bone(humanoid, surface);
        let [trunk, head] =
            fit_stacks(humanoid, surface).map(|stack| stack.filter(|stack| stack.coverage() > MIN_COVERAGE));
        let fallback_crown = (FALLBACK_HEAD_RISE + FALLBACK_HEAD.y) * humanoid.proportions.torso_length;
        Self {
            crown: Vec3::Y * parts[Head].iter().map(|point| point.y).reduce(f32::max).unwrap_or(fallback_crown),
            capsules: fit_capsules(humanoid, &parts),
            has_head_mesh: head.is_some(),
            trunk: trunk.unwrap_or_else(|| fallback_trunk(humanoid)),
            head: head.unwrap_or_else(|| fallback_head(humanoid)),
            arms: Side::BOTH.map(|side| fit_arm(humanoid, surface, &parts, side)),
            legs: Side::BOTH.map(|side| fit_leg(humanoid, &parts, side)),
            trunk_hulls: [Hips, Spine, Chest, UpperChest, Neck].map(|bone| fit_hull(humanoid, &parts, bone)),
            head_hull: fit_hull(humanoid, &parts, Head),
        }
    }
}

/// Sorts the rigid vertices by bone. The clavicles' go to the chest, and the fingers' are left out.
fn group_by_bone(humanoid: &Humanoid, surface: &TPoseMesh<'_>) -> BoneVertices {
    let mut counts = PerBone::<usize>::default();
    for bone in surface.owners.iter().filter_map(|owner| owner.bone) {
        counts[bone] += 1;
    }
    let mut parts = BoneVertices::from_fn(|bone| Vec::with_capacity(if bone.is_finger() { 0 } else { counts[bone] }));
    let max_drop = MAX_HULL_DROP * humanoid.eye_height();
    for (point, bone, is_spring_driven) in surface.vertices() {
        let bone = if matches!(bone, LeftShoulder | RightShoulder) { humanoid.chest() } else { bone };
        let offset = point - Vec3A::from(humanoid.positions[bone]);
        let hangs_too_low = bone == Head && offset.y < -max_drop;
        if !is_spring_driven && !bone.is_finger() && !hangs_too_low {
            parts[bone].push(offset);
        }
    }
    parts
}

fn fit_hull(humanoid: &Humanoid, parts: &BoneVertices, bone: HumanBone) -> Hull {
    Hull::around(&parts[bone], humanoid.positions[bone].y - humanoid.proportions.sole_height)
}

/// Which stack a vertex is part of. A thigh closes the trunk's lowest rings. The first two values index arrays of both
/// stacks.
#[derive(Clone, Copy, PartialEq)]
enum StackRegion {
    Trunk,
    Head,
    Thigh,
    Other,
}

fn region(bone: HumanBone) -> StackRegion {
    match bone {
        Hips | Spine | Chest | UpperChest | Neck | LeftShoulder | RightShoulder => StackRegion::Trunk,
        Head => StackRegion::Head,
        LeftUpperLeg | RightUpperLeg => StackRegion::Thigh,
        _ => StackRegion::Other,
    }
}

fn crotch_height(humanoid: &Humanoid) -> f32 {
    let hip = if humanoid.present[LeftUpperLeg] { LeftUpperLeg } else { Hips };
    humanoid.positions[hip].y.min(humanoid.positions[Hips].y) - CROTCH_DROP * humanoid.proportions.torso_length
}

/// Fits the trunk's stack and the head's. Either is `None` if it has no vertices.
fn fit_stacks(humanoid: &Humanoid, surface: &TPoseMesh<'_>) -> [Option<RingStack>; 2] {
    let joints = [Hips, Head].map(|bone| Vec3A::from(humanoid.positions[bone]));
    let crotch = crotch_height(humanoid);
    let max_extent = MAX_EXTENT * humanoid.eye_height();
    let region_of = |(point, owner): (&Vec3A, &VertexOwner)| match owner.bone.map_or(StackRegion::Other, region) {
        StackRegion::Trunk if point.distance(joints[0]) > max_extent => StackRegion::Other,
        StackRegion::Head if point.distance(joints[1]) > max_extent => StackRegion::Other,
        region => region,
    };
    let regions: Vec<StackRegion> = surface.points.iter().zip(&surface.owners).map(region_of).collect();

    let mut boxes = [[Vec3A::MAX, Vec3A::MIN]; 2];
    for (&point, &region) in surface.points.iter().zip(&regions) {
        if let Some([low, high]) = boxes.get_mut(region as usize) {
            *low = low.min(point);
            *high = high.max(point);
        }
    }
    let mut stacks = [0, 1].map(|index| {
        let [low, high] = boxes[index];
        let joint = joints[index];
        // The spine is behind the middle of a body, and a tail or a hat's brim draws the box's middle away. So the axis
        // goes halfway between.
        let axis = joint.with_z(joint.z.midpoint(low.z.midpoint(high.z)));
        let bottom = if index == StackRegion::Trunk as usize { low.y.min(crotch) } else { low.y };
        let aspect = (high.x - low.x) / (high.z - low.z);
        (low.y < high.y).then(|| RingStack::empty(axis.with_y(bottom).into(), high.y, aspect))
    });

    for (stack, region) in stacks.iter_mut().zip([StackRegion::Trunk, StackRegion::Head]) {
        if let Some(stack) = stack {
            enclose_region(stack, surface, &regions, region, crotch);
        }
    }
    stacks
}

/// Widens `stack` to hold the triangles of `region`. `regions` has each vertex's, and `crotch` is a height.
fn enclose_region(
    stack: &mut RingStack,
    surface: &TPoseMesh<'_>,
    regions: &[StackRegion],
    region: StackRegion,
    crotch: f32,
) {
    let rings: Vec<u8> = surface.points.iter().map(|point| stack.ring_below(point.y)).collect();
    let is_inside = |(&vertex_region, point): (&StackRegion, &Vec3A)| {
        vertex_region == region
            || (region == StackRegion::Trunk && vertex_region == StackRegion::Thigh && point.y > crotch)
    };
    let is_inside: Vec<u8> = regions.iter().zip(&surface.points).map(is_inside).map(u8::from).collect();
    let is_sliced = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| corner as usize);
        let is_mostly_inside = is_inside[a] + is_inside[b] + is_inside[c] >= 2;
        let crosses_a_ring = (rings[a] != rings[b]) | (rings[a] != rings[c]);
        is_mostly_inside & crosses_a_ring
    };
    let triangles: Vec<[u32; 3]> = surface.triangles.iter().filter(is_sliced).copied().collect();
    stack.enclose(&surface.points, &rings, &triangles);
}

/// An elliptical column from the crotch to the head, which narrows to a neck above the shoulders.
fn fallback_trunk(humanoid: &Humanoid) -> RingStack {
    let rest = &humanoid.positions;
    let torso = humanoid.proportions.torso_length;
    let shoulder_width = rest[LeftUpperArm].distance(rest[RightUpperArm]);
    let half_width =
        FALLBACK_TRUNK_WIDTH * shoulder_width.clamp(MIN_SHOULDER_WIDTH * torso, MAX_SHOULDER_WIDTH * torso);
    let base = rest[Hips].midpoint(rest[humanoid.chest()]).with_y(crotch_height(humanoid));
    let shoulder_fraction = (rest[LeftUpperArm].y - base.y) / (rest[Head].y - base.y);
    RingStack::of_ellipses(base, rest[Head].y, |fraction| {
        let narrowing =
            1.0 - (1.0 - FALLBACK_NECK) * smoothstep(shoulder_fraction, shoulder_fraction.midpoint(1.0), fraction);
        Vec2::new(1.0, FALLBACK_TRUNK_DEPTH) * half_width * narrowing
    })
}

/// An ellipsoid on the head joint.
fn fallback_head(humanoid: &Humanoid) -> RingStack {
    let half_size = FALLBACK_HEAD * humanoid.proportions.torso_length;
    let center = humanoid.positions[Head] + Vec3::Y * FALLBACK_HEAD_RISE * humanoid.proportions.torso_length;
    RingStack::of_ellipses(center - Vec3::Y * half_size.y, center.y + half_size.y, |fraction| {
        Vec2::new(half_size.x, half_size.z) * (1.0 - (2.0 * fraction - 1.0).powi(2)).sqrt()
    })
}

/// A limb's radius at a joint: the greatest distance of a nearby vertex from its bone. `length` is the limb's.
fn joint_radius(humanoid: &Humanoid, parts: &BoneVertices, joint: HumanBone, limits: RadiusLimits, length: f32) -> f32 {
    let is_hip = matches!(joint, LeftUpperLeg | RightUpperLeg);
    let is_wrist = matches!(joint, LeftHand | RightHand);
    let child = HumanBone::ALL[joint as usize + 1];
    // Each bone with its span, and the fraction of the way along it at which the joint lies.
    let above = (!is_hip).then(|| (humanoid.parents[joint], humanoid.offset(joint), 1.0));
    let below = (!is_wrist).then(|| (joint, humanoid.offset(child), 0.0));
    let mut widest_squared = 0.0_f32;
    for (bone, span, fraction) in above.into_iter().chain(below) {
        let span = Vec3A::from(span);
        let along = span / span.length_squared().max(MIN_LENGTH * MIN_LENGTH);
        for &point in &parts[bone] {
            let t = point.dot(along);
            if (t - fraction).abs() < NEAR_JOINT {
                widest_squared = widest_squared.max(point.distance_squared(span * t));
            }
        }
    }
    if widest_squared > 0.0 { widest_squared.sqrt().min(limits.max * length) } else { limits.fallback * length }
}

/// The mean of a hand's vertices, without those of what it holds. `None` if it has none.
fn middle_of_hand(surface: &TPoseMesh<'_>, hand: HumanBone) -> Option<Vec3> {
    let vertices = surface.points.iter().zip(&surface.owners);
    let mut sum = Vec3A::ZERO;
    let mut count = 0.0_f32;
    for (&point, _) in vertices.filter(|(_, owner)| owner.bone == Some(hand) && !owner.is_attached) {
        sum += point;
        count += 1.0;
    }
    (count > 0.0).then(|| (sum / count).into())
}

fn fit_arm(humanoid: &Humanoid, surface: &TPoseMesh<'_>, parts: &BoneVertices, side: Side) -> ArmShape {
    let [_, _, lower_arm, hand] = side.arm();
    let middle_knuckle = side.finger(2)[0];
    let length = humanoid.arm_length(side);
    let fallback_palm = Vec3::X * side.sign() * FALLBACK_PALM_DISTANCE * length;
    let palm = match humanoid.present[middle_knuckle] {
        true => PALM_TO_KNUCKLE * humanoid.offset(middle_knuckle),
        false => middle_of_hand(surface, hand).map_or(fallback_palm, |middle| middle - humanoid.positions[hand]),
    };
    let wrist_radius = joint_radius(humanoid, parts, hand, WRIST_RADIUS, length);
    ArmShape {
        elbow_radius: joint_radius(humanoid, parts, lower_arm, ELBOW_RADIUS, length),
        wrist_radius,
        palm_radius: PALM_RADIUS * wrist_radius,
        palm: palm.clamp_length_max(MAX_PALM_DISTANCE * length),
    }
}

fn fit_leg(humanoid: &Humanoid, parts: &BoneVertices, side: Side) -> LegShape {
    let [upper_leg, lower_leg, foot, toes] = side.leg();
    let length = humanoid.offset(lower_leg).length() + humanoid.offset(foot).length();
    // The limit keeps a joint's sphere well clear of the floor when the body stands.
    let radius = |joint: HumanBone, limits| {
        let standing_height = humanoid.positions[joint].y - humanoid.proportions.sole_height;
        joint_radius(humanoid, parts, joint, limits, length).min(MAX_RADIUS_OVER_HEIGHT * standing_height)
    };
    LegShape {
        hip_radius: radius(upper_leg, HIP_RADIUS),
        knee_radius: radius(lower_leg, KNEE_RADIUS),
        foot: fit_hull(humanoid, parts, foot),
        toes: fit_hull(humanoid, parts, toes),
    }
}
