//! A box around a skinned mesh, with no vertex skinned.

use glam::{Affine3A, Vec3A};

use crate::math::lanes::{LANES, Lanes};
use crate::mesh::Geometry;

/// For each joint that moves any, a box around its vertices in the bind pose, with room for any one morph.
#[derive(Debug)]
pub(crate) struct JointBoxes(Vec<(usize, Vec3A, Vec3A)>);

impl JointBoxes {
    pub fn new(geometry: &Geometry, joints: usize) -> Self {
        let (mut room, mut boxes) =
            (vec![Vec3A::ZERO; geometry.vertices.len()], vec![[Vec3A::MAX, Vec3A::MIN]; joints]);
        for delta in &geometry.deltas {
            let room = &mut room[delta.vertex as usize];
            *room = room.max(Vec3A::from(delta.position).abs());
        }
        for (vertex, room) in geometry.vertices.iter().zip(room) {
            let point = Vec3A::from(vertex.position);
            for (joint, _) in vertex.bone_indices.into_iter().zip(vertex.bone_weights).filter(|pair| pair.1 > 0.0) {
                let [low, high] = &mut boxes[usize::from(joint)];
                (*low, *high) = (low.min(point - room), high.max(point + room));
            }
        }
        let used = boxes.into_iter().enumerate().filter(|(_, [low, high])| low.x <= high.x);
        Self(used.map(|(joint, [low, high])| (joint, low.midpoint(high), 0.5 * (high - low))).collect())
    }

    /// Rising.
    pub(super) fn joints(&self) -> impl Iterator<Item = u16> {
        self.0.iter().map(|&(joint, ..)| joint as u16)
    }

    /// The lowest and highest corners. A linearly skinned vertex lies between its joints' boxes, and so within this.
    pub fn bounds(&self, matrix: impl Fn(usize) -> Affine3A) -> [Vec3A; 2] {
        around_moved(self.0.iter().copied(), matrix)
    }
}

/// A box around each joint's centre and half extents, as its matrix moves them.
fn around_moved(boxes: impl Iterator<Item = (usize, Vec3A, Vec3A)>, matrix: impl Fn(usize) -> Affine3A) -> [Vec3A; 2] {
    let boxes = boxes.map(|(joint, middle, half)| {
        let matrix = matrix(joint);
        let (middle, half) = (matrix.transform_point3a(middle), matrix.matrix3.abs() * half);
        [middle - half, middle + half]
    });
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The boxes of eight joints.
#[derive(Clone, Debug)]
pub(crate) struct BoxGroup {
    pub(super) centers: Lanes<3>,
    pub(super) half_extents: Lanes<3>,
    /// Added to the half extents after transforming: minus infinity for a joint that moves no vertex, else 0.
    pub(super) padding: Lanes<1>,
}

impl BoxGroup {
    /// For each eight joints of the palette, boxes that hold those of all the meshes.
    pub fn around<'a>(meshes: impl Iterator<Item = &'a JointBoxes>, joints: usize) -> Vec<Self> {
        let mut corners = vec![[Vec3A::MAX, Vec3A::MIN]; joints];
        for &(joint, center, half) in meshes.flat_map(|boxes| &boxes.0) {
            let [low, high] = corners[joint];
            corners[joint] = [low.min(center - half), high.max(center + half)];
        }
        let zero = Lanes::splat([0.0; 3]);
        let empty = Self { centers: zero, half_extents: zero, padding: Lanes::splat([f32::NEG_INFINITY]) };
        let mut groups = vec![empty; joints.div_ceil(LANES)];
        for (joint, [low, high]) in corners.into_iter().enumerate().filter(|(_, [low, high])| low.x <= high.x) {
            let (group, lane) = (&mut groups[joint / LANES], joint % LANES);
            group.centers.set(lane, low.midpoint(high).into());
            group.half_extents.set(lane, (0.5 * (high - low)).into());
            group.padding.set(lane, [0.0]);
        }
        groups
    }

    /// As [`JointBoxes::bounds`].
    pub(super) fn bounds(groups: &[Self], matrix: impl Fn(usize) -> Affine3A) -> [Vec3A; 2] {
        let boxes = (0..groups.len() * LANES).filter_map(|joint| {
            let (group, lane) = (&groups[joint / LANES], joint % LANES);
            let is_used = group.padding.get(lane) == [0.0];
            is_used.then(|| (joint, group.centers.get(lane).into(), group.half_extents.get(lane).into()))
        });
        around_moved(boxes, matrix)
    }
}
