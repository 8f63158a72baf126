//! Writes motion as BVH.

use std::fmt::Write;

use aether_avatar::{Model, Transform};
use glam::{EulerRot, Quat, Vec3};

/// A joint that moves more than this, in metres, gets position channels.
const STILL: f32 = 1e-4;

/// The bones under one root, and their poses so far.
pub struct Motion<'a> {
    model: &'a Model,
    /// Depth first, with each bone's depth.
    order: Vec<(usize, usize)>,
    /// Turns each bone's own axes into those that it is written in.
    axes: Vec<Quat>,
    /// For each frame, the rest pose first, each written bone's offset and rotation.
    frames: Vec<Vec<(Vec3, Quat)>>,
}

impl<'a> Motion<'a> {
    /// `rest` is in model space. A bare skeleton keeps its bones' axes, and any other has none turned at rest.
    pub fn new(model: &'a Model, member: usize, rest: &[Transform]) -> Self {
        let parent = |bone: usize| model.bones()[bone].parent.map(|parent| parent as usize);
        let mut children = vec![Vec::new(); rest.len()];
        (0..rest.len()).rev().for_each(|bone| parent(bone).into_iter().for_each(|parent| children[parent].push(bone)));
        let root = std::iter::successors(Some(member), |&bone| parent(bone)).last().unwrap_or(member);
        let (mut order, mut pending) = (Vec::new(), vec![(root, 0)]);
        while let Some((bone, depth)) = pending.pop() {
            order.push((bone, depth));
            pending.extend(children[bone].iter().map(|&child| (child, depth + 1)));
        }
        let axes = rest.iter().map(|bone| {
            if model.vertices().is_empty() { Quat::IDENTITY } else { Quat::from_array(bone.rotation).inverse() }
        });
        let mut motion = Self { model, order, axes: axes.collect(), frames: Vec::new() };
        motion.push(rest);
        motion
    }

    /// Adds a frame of model-space bones.
    pub fn push(&mut self, bones: &[Transform]) {
        let pose = |bone: usize| {
            (Vec3::from(bones[bone].translation), Quat::from_array(bones[bone].rotation) * self.axes[bone])
        };
        let locals = self.order.iter().map(|&(bone, _)| {
            let (own, parent) =
                (pose(bone), self.model.bones()[bone].parent.map(|parent| pose(parent as usize)).unwrap_or_default());
            (parent.1.inverse() * (own.0 - parent.0), parent.1.inverse() * own.1)
        });
        self.frames.push(locals.collect());
    }

    /// `unit` is the metres in one of the file's lengths.
    pub fn to_text(&self, frame_time: f32, unit: f32) -> Result<String, std::fmt::Error> {
        let (mut text, rest, frames) = ("HIERARCHY\n".to_owned(), &self.frames[0], &self.frames[1..]);
        // For each joint, whether it has position channels. An end site has no channels.
        let mut channels = Vec::new();
        for (index, &(bone, depth)) in self.order.iter().enumerate() {
            let (pad, next) = ("\t".repeat(depth), self.order.get(index + 1).map_or(0, |next| next.1));
            let name: String = self.model.bones()[bone]
                .name
                .chars()
                .map(|letter| if letter.is_alphanumeric() || "_.:-".contains(letter) { letter } else { '_' })
                .collect();
            let is_end = name.is_empty() && next <= depth && depth > 0;
            let moves = depth == 0 || frames.iter().any(|frame| frame[index].0.distance(rest[index].0) > STILL);
            let Vec3 { x, y, z } = if depth == 0 { Vec3::ZERO } else { rest[index].0 / unit };
            match (is_end, if depth == 0 { "ROOT" } else { "JOINT" }) {
                (true, _) => writeln!(text, "{pad}End Site")?,
                (_, kind) if name.is_empty() => writeln!(text, "{pad}{kind} node{bone}")?,
                (_, kind) => writeln!(text, "{pad}{kind} {name}")?,
            }
            writeln!(text, "{pad}{{\n{pad}\tOFFSET {x:.4} {y:.4} {z:.4}")?;
            if !is_end {
                let positions = if moves { "6 Xposition Yposition Zposition" } else { "3" };
                writeln!(text, "{pad}\tCHANNELS {positions} Zrotation Yrotation Xrotation")?;
                channels.push((index, moves));
                if next <= depth {
                    writeln!(text, "{pad}\tEnd Site\n{pad}\t{{\n{pad}\t\tOFFSET 0 0 0\n{pad}\t}}")?;
                }
            }
            (next..=depth).rev().try_for_each(|closed| writeln!(text, "{}}}", "\t".repeat(closed)))?;
        }

        writeln!(text, "MOTION\nFrames: {}\nFrame Time: {frame_time:.7}", frames.len())?;
        for frame in frames {
            for &(index, moves) in &channels {
                let (Vec3 { x, y, z }, rotation) = (frame[index].0 / unit, frame[index].1.as_dquat().normalize());
                if moves {
                    write!(text, "{x:.4} {y:.4} {z:.4} ")?;
                }
                let [z, y, x] = <[f64; 3]>::from(rotation.to_euler(EulerRot::ZYX)).map(f64::to_degrees);
                write!(text, "{z:.4} {y:.4} {x:.4} ")?;
            }
            text.pop();
            text.push('\n');
        }
        Ok(text)
    }
}
