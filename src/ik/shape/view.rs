//! A viewpoint for an avatar that declares none and has no bones for its eyes.

use glam::{FloatExt, Vec3, Vec3A};

use super::rings::RingStack;
use super::surface::Surface;
use super::volumes::BodyShape;
use crate::math::Ramp;
use crate::mesh::VertexDelta;
use crate::skeleton::HumanBone::Head;
use crate::skeleton::Humanoid;

/// How many times as tall a head is as its face is wide, at most. What is higher is a hat, hair or ears.
const HUMAN_TALLNESS: f32 = 1.5;
const CARTOON_TALLNESS: f32 = 0.9;
/// By the face's width, in heights of the head's joint.
const IS_CARTOON: Ramp = Ramp(0.1, 0.4);
/// The eyes are this fraction of the way from the chin to the crown.
const EYE_LEVEL: f32 = 0.48;
/// The face is as wide as this quantile of its lower rings, which leaves out ears and brims.
const WIDTH_QUANTILE: f32 = 0.334;
/// A ring that is narrower than this fraction of the head's width is the neck.
const NECK_WIDTH: f32 = 0.4;
/// The chin is at most so many widths below the head's joint. What is lower is a beard or hair.
const MAX_CHIN_DROP: f32 = 0.25;
/// The eyes are this fraction of the way from the head's joint to the front of the face.
const EYE_DEPTH: f32 = 0.9;
/// The viewpoint is at most so many eye heights before the joint. Any further, and the arms could not reach past it.
const MAX_DEPTH: f32 = 0.12;

/// From the head's joint, in the T-pose. `blink` is what closing the eyes does to the mesh. `None` if the head has none.
pub(crate) fn guess_view<'a>(
    humanoid: &Humanoid,
    surface: &Surface<'_>,
    shape: &BodyShape,
    blink: impl Iterator<Item = &'a VertexDelta>,
) -> Option<Vec3> {
    let head = humanoid.positions[Head];
    let rings = shape.has_head_mesh.then_some(&shape.head)?;
    let eyes = middle_of_lids(surface, blink).or_else(|| middle_of_face(rings, head, humanoid.build.sole))?;
    let view = (eyes - head).with_x(0.0);
    Some(view.with_z(view.z.min(MAX_DEPTH * humanoid.height_of_view(view))))
}

/// The middle of the head's vertices, each weighted by the square of how far it moves.
fn middle_of_lids<'a>(surface: &Surface<'_>, blink: impl Iterator<Item = &'a VertexDelta>) -> Option<Vec3> {
    let (mut sum, mut total) = (Vec3A::ZERO, 0.0);
    for delta in blink.filter(|delta| surface.owners[delta.vertex as usize].bone == Some(Head)) {
        let weight = Vec3::from(delta.position).length_squared();
        sum += surface.points[delta.vertex as usize] * weight;
        total += weight;
    }
    Some(Vec3::from(sum / total)).filter(|middle| middle.is_finite())
}

fn middle_of_face(rings: &RingStack, head: Vec3, sole: f32) -> Option<Vec3> {
    let (crown, ..) = rings.outline().next_back()?;
    // What is behind the joint, like long hair, is no face.
    let face = rings.outline().filter(|&(_, width, front)| width > 0.0 && front > head.z);
    let lower_half = face.clone().filter(|&(height, ..)| height < head.y.midpoint(crown));
    let mut widths: Vec<f32> = lower_half.map(|(_, width, _)| width).collect();
    widths.sort_by(f32::total_cmp);
    let width = *widths.get((widths.len() as f32 * WIDTH_QUANTILE) as usize)?;

    let (chin, ..) = face.clone().find(|&(_, ring_width, _)| ring_width > NECK_WIDTH * width)?;
    let chin = chin.max(head.y - MAX_CHIN_DROP * width);
    let tallness = HUMAN_TALLNESS.lerp(CARTOON_TALLNESS, IS_CARTOON.at(width / (head.y - sole)));
    let level = chin.lerp(crown.min(chin + tallness * width), EYE_LEVEL);
    let (.., front) = face.min_by(|a, b| (a.0 - level).abs().total_cmp(&(b.0 - level).abs()))?;
    Some(Vec3::new(head.x, level, head.z.lerp(front, EYE_DEPTH)))
}
