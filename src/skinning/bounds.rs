//! A bounding box for a skinned mesh, found without skinning any vertex.
//!
//! Each joint has a bind-pose box around the vertices that it influences. A linearly skinned vertex is a weighted mean
//! of points in its joints' transformed boxes, so it lies within the box around all of those.

use glam::{Affine3A, Vec3A};

use crate::math::lanes::{LANES, Lanes};
use crate::mesh::Geometry;

/// The minimum and maximum corners of a box that holds nothing. It is inside out, so any point replaces both.
const EMPTY_CORNERS: [Vec3A; 2] = [Vec3A::MAX, Vec3A::MIN];

/// An axis-aligned box around the vertices that one joint influences, in the bind pose.
#[derive(Clone, Copy, Debug)]
struct JointBox {
    joint: usize,
    center: Vec3A,
    half_extents: Vec3A,
}

/// Converts each joint's minimum and maximum corners to a box, leaving out the joints whose corners hold nothing.
fn nonempty_boxes(corners: Vec<[Vec3A; 2]>) -> impl Iterator<Item = JointBox> {
    let nonempty = corners.into_iter().enumerate().filter(|(_, [low, high])| low.x <= high.x);
    nonempty.map(|(joint, [low, high])| JointBox {
        joint,
        center: low.midpoint(high),
        half_extents: 0.5 * (high - low),
    })
}

/// A box for each joint that influences a vertex of one mesh, with a margin for any one morph at full weight.
#[derive(Debug)]
pub(crate) struct JointBoxes(Vec<JointBox>);

impl JointBoxes {
    pub fn new(geometry: &Geometry, joint_count: usize) -> Self {
        let mut morph_margins = vec![Vec3A::ZERO; geometry.vertices.len()];
        let mut corners = vec![EMPTY_CORNERS; joint_count];
        for delta in &geometry.deltas {
            let margin = &mut morph_margins[delta.vertex as usize];
            *margin = margin.max(Vec3A::from(delta.position).abs());
        }
        for (vertex, margin) in geometry.vertices.iter().zip(morph_margins) {
            let position = Vec3A::from(vertex.position);
            for (joint, weight) in vertex.bone_indices.into_iter().zip(vertex.bone_weights) {
                if weight > 0.0 {
                    let [low, high] = &mut corners[usize::from(joint)];
                    *low = low.min(position - margin);
                    *high = high.max(position + margin);
                }
            }
        }
        Self(nonempty_boxes(corners).collect())
    }

    /// The joints that influence any vertex, in ascending order.
    pub(super) fn joints(&self) -> impl Iterator<Item = u16> {
        self.0.iter().map(|joint_box| joint_box.joint as u16)
    }

    /// The minimum and maximum corners of a box around the skinned mesh. `matrix` gives a joint's palette matrix.
    pub fn bounds(&self, matrix: impl Fn(usize) -> Affine3A) -> [Vec3A; 2] {
        transformed_bounds(self.0.iter().copied(), matrix)
    }
}

/// The minimum and maximum corners around all `boxes`, each transformed by its joint's matrix. With no boxes, both are
/// zero.
fn transformed_bounds(boxes: impl Iterator<Item = JointBox>, matrix: impl Fn(usize) -> Affine3A) -> [Vec3A; 2] {
    let corners = boxes.map(|joint_box| {
        let matrix = matrix(joint_box.joint);
        let center = matrix.transform_point3a(joint_box.center);
        let half_extents = matrix.matrix3.abs() * joint_box.half_extents;
        [center - half_extents, center + half_extents]
    });
    corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The boxes of eight consecutive joints, one in each SIMD lane, for the palette pass.
#[derive(Clone, Debug)]
pub(crate) struct JointBoxGroup {
    pub(super) centers: Lanes<3>,
    pub(super) half_extents: Lanes<3>,
    /// Added to the half extents after transforming. It is 0, or minus infinity for a joint that influences no vertex,
    /// which removes that joint from the bounds without a branch.
    pub(super) padding: Lanes<1>,
}

impl JointBoxGroup {
    /// A group for each eight joints of the palette. Each joint's box encloses its boxes in all the `meshes`.
    pub fn enclosing<'a>(meshes: impl Iterator<Item = &'a JointBoxes>, joint_count: usize) -> Vec<Self> {
        let mut corners = vec![EMPTY_CORNERS; joint_count];
        for &JointBox { joint, center, half_extents } in meshes.flat_map(|boxes| &boxes.0) {
            let [low, high] = corners[joint];
            corners[joint] = [low.min(center - half_extents), high.max(center + half_extents)];
        }
        let zero = Lanes::splat([0.0; 3]);
        let empty = Self { centers: zero, half_extents: zero, padding: Lanes::splat([f32::NEG_INFINITY]) };
        let mut groups = vec![empty; joint_count.div_ceil(LANES)];
        for JointBox { joint, center, half_extents } in nonempty_boxes(corners) {
            let group = &mut groups[joint / LANES];
            let lane = joint % LANES;
            group.centers.set(lane, center.into());
            group.half_extents.set(lane, half_extents.into());
            group.padding.set(lane, [0.0]);
        }
        groups
    }

    /// [`JointBoxes::bounds`] for boxes that are stored in groups.
    pub(super) fn bounds(groups: &[Self], matrix: impl Fn(usize) -> Affine3A) -> [Vec3A; 2] {
        let boxes = (0..groups.len() * LANES).filter_map(|joint| {
            let group = &groups[joint / LANES];
            let lane = joint % LANES;
            let is_used = group.padding.get(lane) == [0.0];
            is_used.then(|| JointBox {
                joint,
                center: group.centers.get(lane).into(),
                half_extents: group.half_extents.get(lane).into(),
            })
        });
        transformed_bounds(boxes, matrix)
    }
}
