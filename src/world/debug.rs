//! Debug drawing: lines for an avatar's bones, trackers, targets and volumes.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::crowd::World;
use super::id::AvatarId;
use super::inputs::AvatarInputs;
use super::results::state::AvatarState;
use super::results::volumes::{Volume, VolumeKind, VolumeShape};
use crate::error::Error;
use crate::ik::TrackerRole;
use crate::math::{Basis, Capsule, Transform, shortest_arc};

/// The length of an arm of the cross that marks a tracker or a target, in eye heights.
const MARK_SIZE: f32 = 0.03;
const CIRCLE_SEGMENTS: usize = 16;
/// The radius of the disc that stands for a plane, in metres.
const PLANE_RADIUS: f32 = 0.15;

/// What a line shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugKind {
    /// From a bone to its parent.
    Bone,
    /// A joint that a tracker asks for, after calibration and any seat's offset.
    Tracker,
    /// A target, a seat or a grab.
    Target,
    /// A hit volume.
    Volume,
    /// A spring joint.
    Spring,
    /// One of the model's colliders, or of the host's.
    Collider,
}

impl DebugKind {
    /// A colour to draw this kind in, as linear RGB. In the kinds' order: white, green, magenta, blue, yellow and red.
    pub fn color(self) -> [f32; 3] {
        match self {
            Self::Bone => [1.0, 1.0, 1.0],
            Self::Tracker => [0.0, 1.0, 0.1],
            Self::Target => [1.0, 0.0, 1.0],
            Self::Volume => [0.0, 0.35, 1.0],
            Self::Spring => [1.0, 0.8, 0.0],
            Self::Collider => [1.0, 0.03, 0.0],
        }
    }
}

/// A line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// What the line shows.
    pub kind: DebugKind,
    /// One end of the line.
    pub start: [f32; 3],
    /// The other end.
    pub end: [f32; 3],
}

impl World {
    /// Returns lines for an avatar's bones, trackers, targets, volumes, springs and colliders as of the last update,
    /// and for the host's colliders.
    ///
    /// # Errors
    /// The avatar is not in this world, or has not been through an update.
    pub fn debug_lines(&self, avatar: AvatarId) -> Result<Vec<DebugLine>, Error> {
        let inputs = self.avatar(avatar)?.instance.inputs.lock();
        let state = self.publisher.current.avatar(avatar)?;
        let mut builder =
            LineBuilder { to_host: state.model().space().to_host(), kind: DebugKind::Bone, lines: Vec::new() };
        builder.skeleton(state);
        builder.inputs(&inputs);
        for (kind, volume_kind) in [
            (DebugKind::Volume, VolumeKind::Hit),
            (DebugKind::Spring, VolumeKind::Spring),
            (DebugKind::Collider, VolumeKind::Collider),
        ] {
            builder.kind = kind;
            for volume in state.volumes(volume_kind) {
                builder.volume(&volume);
            }
        }
        for collider in &self.surroundings.colliders {
            builder.capsule(collider);
        }
        Ok(builder.lines)
    }
}

/// Collects lines in the host's space. Its methods take world positions in the library's space, except for `skeleton`
/// and `volume`, which take results in the host's.
struct LineBuilder {
    to_host: Basis,
    /// The kind of the lines that are added next.
    kind: DebugKind,
    lines: Vec<DebugLine>,
}

impl LineBuilder {
    fn line(&mut self, start: Vec3, end: Vec3) {
        let [start, end] = [start, end].map(|point| self.to_host.point(point.into()));
        self.lines.push(DebugLine { kind: self.kind, start, end });
    }

    fn skeleton(&mut self, state: &AvatarState) {
        let to_internal = self.to_host.inverse();
        let root = to_internal.transform(&state.root());
        let joints: Vec<Vec3> =
            state.bones().map(|bone| root.transform_point(to_internal.point(bone.translation).into())).collect();
        for (bone, &joint) in state.model().bones().iter().zip(&joints) {
            if let Some(parent) = bone.parent {
                self.line(joints[parent as usize], joint);
            }
        }
    }

    fn inputs(&mut self, inputs: &AvatarInputs) {
        let scale = inputs.scale();
        let size = MARK_SIZE * inputs.model.prepared.measurements.height * scale;
        self.kind = DebugKind::Tracker;
        let joints = inputs.tracked_joints();
        for joint in TrackerRole::ALL.iter().filter_map(|&role| joints.get(role)) {
            let pose = Transform::rigid(joint.point() * scale, joint.quat().unwrap_or_default());
            self.mark(&inputs.root.compose(&pose), size);
        }
        self.kind = DebugKind::Target;
        let Some(actions) = &inputs.actions else { return };
        let targets = actions.targets.iter().filter_map(|target| Some(target.get()?.pose));
        let grabs = actions.grabs.iter().filter_map(|grab| Some(grab.get()?.pose));
        for pose in targets.chain(grabs).chain(actions.seat.get().map(|seat| seat.pose)) {
            self.mark(&inputs.root.compose(&pose), size);
        }
    }

    /// Draws a cross at `pose`, with its forward arm the longest.
    fn mark(&mut self, pose: &Transform, size: f32) {
        for (axis, length_factor) in [(Vec3::X, 1.0), (Vec3::Y, 1.0), (Vec3::Z, 2.0)] {
            self.line(pose.transform_point(-axis * size), pose.transform_point(axis * length_factor * size));
        }
    }

    fn volume(&mut self, volume: &Volume) {
        let to_internal = self.to_host.inverse();
        let [start, end] = [volume.start, volume.end].map(|point| Vec3::from(to_internal.point(point)));
        if volume.shape == VolumeShape::Plane {
            let normal = (end - start).normalize_or(Vec3::Y);
            self.line(start, start + normal * PLANE_RADIUS);
            self.circle(start, shortest_arc(Vec3::Y, normal), PLANE_RADIUS, 1.0);
        } else {
            self.capsule(&Capsule { start, end, radius: volume.radius * to_internal.units });
        }
    }

    fn capsule(&mut self, &Capsule { start, end, radius }: &Capsule) {
        if radius == 0.0 {
            return self.line(start, end);
        }
        let axis_rotation = shortest_arc(Vec3::Y, (end - start).normalize_or(Vec3::Y));
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| axis_rotation * side * radius) {
            self.line(start + side, end + side);
        }
        for (center, tilt) in [(start, 0.25 * TAU), (end, -0.25 * TAU)] {
            self.circle(center, axis_rotation, radius, 1.0);
            // Two half circles at right angles make the cap.
            for yaw in [0.0, 0.25 * TAU] {
                let rotation = axis_rotation * Quat::from_rotation_y(yaw) * Quat::from_rotation_x(tilt);
                self.circle(center, rotation, radius, 0.5);
            }
        }
    }

    /// Draws a fraction of a circle about the Y axis of `rotation`, starting at its X axis and going toward its Z.
    fn circle(&mut self, center: Vec3, rotation: Quat, radius: f32, fraction: f32) {
        let point = |step: usize| {
            let (sin, cos) = (TAU * step as f32 / CIRCLE_SEGMENTS as f32).sin_cos();
            center + rotation * Vec3::new(cos, 0.0, sin) * radius
        };
        for step in 0..(CIRCLE_SEGMENTS as f32 * fraction) as usize {
            self.line(point(step), point(step + 1));
        }
    }
}
