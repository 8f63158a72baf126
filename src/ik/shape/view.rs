//! Guesses a viewpoint for an avatar that declares none and has no eye bones.
//!
//! If the model can blink, the viewpoint is the centroid of the vertices that the blink moves. Otherwise the head's
//! rings give the face's width, chin and crown, and the eyes are put about halfway up its front.

use glam::{FloatExt, Vec3, Vec3A};

use super::rings::RingStack;
use super::surface::TPoseMesh;
use super::volumes::BodyShape;
use crate::math::Ramp;
use crate::mesh::VertexDelta;
use crate::skeleton::HumanBone::Head;
use crate::skeleton::Humanoid;

/// The greatest height of a human head, in face widths. Anything higher is a hat, hair or ears.
const HUMAN_HEAD_ASPECT: f32 = 1.5;
/// The greatest height of a cartoon head, which is rounder, in face widths.
const CARTOON_HEAD_ASPECT: f32 = 0.9;
/// By the face's width over the head joint's height above the soles: whether the head has cartoon proportions.
const IS_CARTOON: Ramp = Ramp(0.1, 0.4);
/// The eyes' height as a fraction of the way from the chin to the crown. A person's are about halfway.
const EYE_LEVEL: f32 = 0.48;
/// The quantile of the lower rings' widths that is taken as the face's width. It is low, to leave out ears and brims.
const WIDTH_QUANTILE: f32 = 0.334;
/// A ring that is narrower than this fraction of the head's width is the neck.
const NECK_WIDTH: f32 = 0.4;
/// The furthest that the chin is below the head joint, in face widths. Anything lower is a beard or hair.
const MAX_CHIN_DROP: f32 = 0.25;
/// The eyes' depth as a fraction of the way from the head joint to the front of the face, which puts them just under
/// the skin.
const EYE_DEPTH: f32 = 0.9;
/// The furthest that the viewpoint is in front of the head joint, in eye heights. Any further, and the arms could not
/// reach past it.
const MAX_DEPTH: f32 = 0.12;

/// Returns the offset from the head joint to the viewpoint, in the T-pose. `blink` is what closing the eyes does to the
/// mesh. Returns `None` if the head has no mesh, or no face is found in it.
pub(crate) fn guess_view<'a>(
    humanoid: &Humanoid,
    surface: &TPoseMesh<'_>,
    shape: &BodyShape,
    blink: impl Iterator<Item = &'a VertexDelta>,
) -> Option<Vec3> {
    let head = humanoid.positions[Head];
    let rings = shape.has_head_mesh.then_some(&shape.head)?;
    let eyes =
        middle_of_lids(surface, blink).or_else(|| middle_of_face(rings, head, humanoid.proportions.sole_height))?;
    let view = (eyes - head).with_x(0.0);
    Some(view.with_z(view.z.min(MAX_DEPTH * humanoid.height_of_view(view))))
}

/// The centroid of the head's vertices, each weighted by the square of how far the blink moves it. `None` if none
/// moves.
fn middle_of_lids<'a>(surface: &TPoseMesh<'_>, blink: impl Iterator<Item = &'a VertexDelta>) -> Option<Vec3> {
    let mut sum = Vec3A::ZERO;
    let mut total = 0.0;
    for delta in blink.filter(|delta| surface.owners[delta.vertex as usize].bone == Some(Head)) {
        let weight = Vec3::from(delta.position).length_squared();
        sum += surface.points[delta.vertex as usize] * weight;
        total += weight;
    }
    Some(Vec3::from(sum / total)).filter(|middle| middle.is_finite())
}

/// The point between the eyes, from the head's outline. `head` is the joint's position, and `sole` the soles' height.
fn middle_of_face(rings: &RingStack, head: Vec3, sole: f32) -> Option<Vec3> {
    let crown = rings.outline().next_back()?.height;
    // A ring that is wholly behind the joint, like long hair, is not part of the face.
    let face = rings.outline().filter(|ring| ring.width > 0.0 && ring.front > head.z);
    let lower_half = face.clone().filter(|ring| ring.height < head.y.midpoint(crown));
    let mut widths: Vec<f32> = lower_half.map(|ring| ring.width).collect();
    widths.sort_by(f32::total_cmp);
    let width = *widths.get((widths.len() as f32 * WIDTH_QUANTILE) as usize)?;

    let chin = face.clone().find(|ring| ring.width > NECK_WIDTH * width)?.height;
    let chin = chin.max(head.y - MAX_CHIN_DROP * width);
    let aspect = HUMAN_HEAD_ASPECT.lerp(CARTOON_HEAD_ASPECT, IS_CARTOON.at(width / (head.y - sole)));
    let eye_level = chin.lerp(crown.min(chin + aspect * width), EYE_LEVEL);
    let eye_ring = face.min_by(|a, b| (a.height - eye_level).abs().total_cmp(&(b.height - eye_level).abs()))?;
    Some(Vec3::new(head.x, eye_level, head.z.lerp(eye_ring.front, EYE_DEPTH)))
}
