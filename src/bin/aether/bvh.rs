//! Collects poses of a skeleton, and writes them as a BVH file.

use std::fmt::{self, Write};

use aether_avatar::{Model, Transform};
use glam::{EulerRot, Quat, Vec3};

/// A joint gets position channels if it ever moves further than this from its rest offset, in metres.
const MAX_STILL_DISTANCE: f32 = 1e-4;

/// A bone that the file holds.
struct BvhNode {
    /// The index among the model's bones.
    bone: usize,
    /// The number of ancestors, which is 0 for the root.
    depth: usize,
}

/// A node's transform relative to its parent.
struct LocalPose {
    /// The offset in metres.
    offset: Vec3,
    rotation: Quat,
}

/// The channels of a node that has any. They always include its rotation.
struct NodeChannels {
    /// The index in [`BvhWriter::nodes`].
    node: usize,
    has_position: bool,
}

/// One tree of a model's bones, and its poses so far.
pub struct BvhWriter<'a> {
    model: &'a Model,
    /// The tree's bones, depth first.
    nodes: Vec<BvhNode>,
    /// For each of the model's bones, the rotation from its axes in the file to its axes in the model.
    axis_corrections: Vec<Quat>,
    /// Each node's pose at rest, and then in each frame.
    poses: Vec<Vec<LocalPose>>,
}

impl<'a> BvhWriter<'a> {
    /// Starts a file for the whole tree that contains `bone_in_tree`. `rest` has every bone at rest, in model space.
    ///
    /// A model with no vertices, such as a BVH, keeps its bones' axes. Any other model's axes are corrected so that no
    /// bone is rotated at rest, because BVH has no rest rotations.
    pub fn new(model: &'a Model, bone_in_tree: usize, rest: &[Transform]) -> Self {
        let correction = |bone: &Transform| {
            if model.vertices().is_empty() { Quat::IDENTITY } else { Quat::from_array(bone.rotation).inverse() }
        };
        let mut writer = Self {
            model,
            nodes: depth_first(model, bone_in_tree),
            axis_corrections: rest.iter().map(correction).collect(),
            poses: Vec::new(),
        };
        writer.push_frame(rest);
        writer
    }

    /// Adds a frame. `bones` has every bone of the model, in model space.
    pub fn push_frame(&mut self, bones: &[Transform]) {
        let model_pose = |bone: usize| {
            (Vec3::from(bones[bone].translation), Quat::from_array(bones[bone].rotation) * self.axis_corrections[bone])
        };
        let locals = self.nodes.iter().map(|node| {
            let (position, rotation) = model_pose(node.bone);
            let (parent_position, parent_rotation) =
                parent_of(self.model, node.bone).map(model_pose).unwrap_or_default();
            let into_parent = parent_rotation.inverse();
            LocalPose { offset: into_parent * (position - parent_position), rotation: into_parent * rotation }
        });
        self.poses.push(locals.collect());
    }

    /// Returns the file. `frame_time` is in seconds, and `metres_per_unit` is the file's length unit.
    pub fn to_text(&self, frame_time: f32, metres_per_unit: f32) -> Result<String, fmt::Error> {
        let mut text = String::new();
        let channels = self.write_hierarchy(&mut text, metres_per_unit)?;
        self.write_motion(&mut text, &channels, frame_time, metres_per_unit)?;
        Ok(text)
    }

    /// The poses after the rest pose.
    fn frames(&self) -> &[Vec<LocalPose>] {
        &self.poses[1..]
    }

    /// Writes the `HIERARCHY` section, and returns the channels that it declares, in order.
    fn write_hierarchy(&self, text: &mut String, metres_per_unit: f32) -> Result<Vec<NodeChannels>, fmt::Error> {
        writeln!(text, "HIERARCHY")?;
        let mut channels = Vec::new();
        for (index, &BvhNode { bone, depth }) in self.nodes.iter().enumerate() {
            let indent = "\t".repeat(depth);
            let next_depth = self.nodes.get(index + 1).map_or(0, |next| next.depth);
            let is_root = depth == 0;
            let is_leaf = next_depth <= depth;
            let name = sanitised(&self.model.bones()[bone].name);
            // An unnamed leaf is written as an end site, which has an offset but no channels.
            let is_end_site = name.is_empty() && is_leaf && !is_root;
            let keyword = if is_root { "ROOT" } else { "JOINT" };
            if is_end_site {
                writeln!(text, "{indent}End Site")?;
            } else if name.is_empty() {
                writeln!(text, "{indent}{keyword} node{bone}")?;
            } else {
                writeln!(text, "{indent}{keyword} {name}")?;
            }

            let rest_offset = self.poses[0][index].offset;
            let Vec3 { x, y, z } = if is_root { Vec3::ZERO } else { rest_offset / metres_per_unit };
            writeln!(text, "{indent}{{\n{indent}\tOFFSET {x:.4} {y:.4} {z:.4}")?;
            if !is_end_site {
                let has_position = is_root
                    || self.frames().iter().any(|frame| frame[index].offset.distance(rest_offset) > MAX_STILL_DISTANCE);
                let count_and_position = if has_position { "6 Xposition Yposition Zposition" } else { "3" };
                writeln!(text, "{indent}\tCHANNELS {count_and_position} Zrotation Yrotation Xrotation")?;
                channels.push(NodeChannels { node: index, has_position });
                if is_leaf {
                    // Every branch of a BVH must finish with an end site.
                    writeln!(text, "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\tOFFSET 0 0 0\n{indent}\t}}")?;
                }
            }
            // Close every open node that is not an ancestor of the next.
            for closed_depth in (next_depth..=depth).rev() {
                writeln!(text, "{}}}", "\t".repeat(closed_depth))?;
            }
        }
        Ok(channels)
    }

    /// Writes the `MOTION` section, with a line for each frame.
    fn write_motion(
        &self,
        text: &mut String,
        channels: &[NodeChannels],
        frame_time: f32,
        metres_per_unit: f32,
    ) -> fmt::Result {
        writeln!(text, "MOTION\nFrames: {}\nFrame Time: {frame_time:.7}", self.frames().len())?;
        for frame in self.frames() {
            for &NodeChannels { node, has_position } in channels {
                if has_position {
                    let Vec3 { x, y, z } = frame[node].offset / metres_per_unit;
                    write!(text, "{x:.4} {y:.4} {z:.4} ")?;
                }
                // Euler angles lose precision near gimbal lock, so they are found in f64.
                let rotation = frame[node].rotation.as_dquat().normalize();
                let [z, y, x] = <[f64; 3]>::from(rotation.to_euler(EulerRot::ZYX)).map(f64::to_degrees);
                write!(text, "{z:.4} {y:.4} {x:.4} ")?;
            }
            // Replace the last space with a line break.
            text.pop();
            text.push('\n');
        }
        Ok(())
    }
}

fn parent_of(model: &Model, bone: usize) -> Option<usize> {
    model.bones()[bone].parent.map(|parent| parent as usize)
}

/// Lists the whole tree that contains `bone_in_tree`, depth first, with siblings in the model's order.
fn depth_first(model: &Model, bone_in_tree: usize) -> Vec<BvhNode> {
    let mut children = vec![Vec::new(); model.bones().len()];
    for bone in 0..model.bones().len() {
        if let Some(parent) = parent_of(model, bone) {
            children[parent].push(bone);
        }
    }
    let mut root = bone_in_tree;
    while let Some(parent) = parent_of(model, root) {
        root = parent;
    }
    let mut nodes = Vec::new();
    let mut stack = vec![BvhNode { bone: root, depth: 0 }];
    while let Some(node) = stack.pop() {
        stack.extend(children[node.bone].iter().rev().map(|&bone| BvhNode { bone, depth: node.depth + 1 }));
        nodes.push(node);
    }
    nodes
}

/// Replaces each character that could break a BVH's syntax, such as a space or a brace, with an underscore.
fn sanitised(name: &str) -> String {
    name.chars().map(|letter| if letter.is_alphanumeric() || "_.:-".contains(letter) { letter } else { '_' }).collect()
}
