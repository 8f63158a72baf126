//! What poses an avatar before its trackers do: a clip, a graph, the host's animator or packets.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::playing::Playing;
use super::remote::Remote;
use super::{Avatar, AvatarId};
use crate::animation::{AnimationGraph, AnimationInput, AnimationStateMachine, STANDARD_LEG};
use crate::blend::gaze_angles;
use crate::error::{Error, ensure, error};
use crate::math::Transform;
use crate::model::Model;

use crate::skeleton::HumanPose;

/// Metres a second. A faster move of the root, as to a spawn point, is no walk.
const MAX_SPEED: f32 = 60.0;

/// An event of a graph that an avatar has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// Whose it is.
    pub avatar: AvatarId,
    /// As [`AnimationGraph::find_event`] numbers them.
    pub event: usize,
}

#[derive(Debug, Default)]
pub(super) enum Source {
    #[default]
    Rest,
    Clip(Playing),
    Graph(Box<Animator>),
    /// Every bone's local transform.
    Host(Vec<Transform>),
    Remote(Box<Remote>),
}

#[derive(Debug)]
pub(super) struct Animator {
    pub machine: AnimationStateMachine,
    graph: AnimationGraph,
    input: AnimationInput,
    /// For each of the graph's expressions, the model's.
    expressions: Vec<Option<usize>>,
    /// Whether the parameters of motion follow the root, as they do until the host sets one.
    follows_root: bool,
    /// How far the root has walked since time last passed, in the world.
    walked: Vec3,
    /// The root motion that the host has not taken.
    travel: (Vec3, f32),
}

impl Source {
    /// Goes on with another model, as far as it can.
    pub fn refit(&mut self, model: &Model) {
        match self {
            Self::Clip(old) => {
                *self = Playing::new(&old.source, old.index, old.time, model).map_or(Self::Rest, Self::Clip)
            }
            Self::Graph(animator) => {
                animator.expressions =
                    animator.graph.0.expressions.iter().map(|name| model.find_expression(name)).collect()
            }
            Self::Host(_) => *self = Self::Rest,
            Self::Rest | Self::Remote(_) => {}
        }
    }

    pub fn add_face(&self, model: &Model, expressions: &mut [f32], morphs: &mut [f32]) {
        match self {
            Self::Clip(playing) => playing.face(expressions, morphs),
            Self::Graph(own) => own.machine.expressions(|place, weight| {
                own.expressions[place].into_iter().for_each(|index| expressions[index] += weight)
            }),
            Self::Remote(remote) => {
                for (name, weight) in remote.receiver.expressions() {
                    model
                        .0
                        .face
                        .hashes
                        .iter()
                        .position(|&own| own == name)
                        .into_iter()
                        .for_each(|index| expressions[index] += weight);
                }
            }
            Self::Rest | Self::Host(_) => {}
        }
    }

    pub fn gaze(&self) -> Option<[Vec2; 2]> {
        match self {
            Self::Clip(playing) => playing.gaze().map(|turn| [gaze_angles(turn * Vec3::Z); 2]),
            Self::Remote(remote) => remote.receiver.gaze(),
            _ => None,
        }
    }

    /// What the host has set a graph's parameters of motion to, as metres a second.
    pub fn commanded_speed(&self) -> f32 {
        match self {
            Self::Graph(own) if !own.follows_root => {
                (0..3).fold(0.0, |most, parameter| own.input.get(parameter).abs().max(most))
            }
            _ => 0.0,
        }
    }

    pub fn note_walk(&mut self, moved: Vec3) {
        if let Self::Graph(animator) = self {
            animator.walked += moved;
        }
    }
}

impl Avatar {
    /// Holds it at `time` seconds in one of the clips of `source`: its own model, or any humanoid in any space.
    ///
    /// Call it each frame to play the clip. Like a graph, a base pose and packets, it replaces whichever of those it had.
    ///
    /// # Errors
    /// There is no such clip, the time is not finite, or the clip is another model's and either is no humanoid.
    pub fn set_clip(&mut self, source: &Model, index: usize, time: f32) -> Result<(), Error> {
        ensure!(time.is_finite(), InvalidArgument, "the clip's time is {time}");
        match &mut self.source {
            Source::Clip(playing) if Arc::ptr_eq(&playing.source.0, &source.0) && playing.index == index => {
                playing.time = time
            }
            other => *other = Source::Clip(Playing::new(source, index, time, &self.model)?),
        }
        Ok(())
    }

    /// Plays a graph from its start. A model that is no humanoid takes only its expressions.
    pub fn set_graph(&mut self, graph: &AnimationGraph) {
        let (machine, input) = (AnimationStateMachine::new(graph), AnimationInput::new(graph));
        let animator = Animator {
            machine,
            graph: graph.clone(),
            input,
            expressions: Vec::new(),
            follows_root: !graph.0.has_root_motion,
            walked: Vec3::ZERO,
            travel: Default::default(),
        };
        self.clear_animation();
        self.source = Source::Graph(Box::new(animator));
        self.source.refit(&self.model);
    }

    /// Sets a parameter of its graph. `speed`, `velocity_x` and `velocity_z` follow [`Self::move_root`] until one is set.
    ///
    /// # Errors
    /// It plays no graph, or the graph has no such parameter.
    pub fn set_parameter(&mut self, parameter: usize, value: f32) -> Result<(), Error> {
        let Source::Graph(animator) = &mut self.source else {
            return Err(error!(InvalidArgument, "the avatar plays no graph"));
        };
        ensure!(animator.input.set(parameter, value), InvalidArgument, "the graph has no parameter {parameter}");
        animator.follows_root &= parameter >= 3;
        Ok(())
    }

    /// The player of its graph, if it has one.
    pub fn state_machine(&self) -> Option<&AnimationStateMachine> {
        if let Source::Graph(animator) = &self.source { Some(&animator.machine) } else { None }
    }

    /// How far its graph's states with root motion have moved it since this was last called, relative to the root.
    pub fn take_root_motion(&mut self) -> Transform {
        let (place, turn) = if let Source::Graph(animator) = &mut self.source {
            std::mem::take(&mut animator.travel)
        } else {
            Default::default()
        };
        self.model.space().outward().transform(&Transform::rigid(place, Quat::from_rotation_y(turn)))
    }

    /// Takes the pose of the host's own animator: each of the model's bones, relative to its parent.
    ///
    /// # Errors
    /// There is not one for each bone, or a number is unusable.
    pub fn set_base_pose(&mut self, locals: &[Transform]) -> Result<(), Error> {
        let (count, inward) = (self.model.bones().len(), self.model.space().inward());
        ensure!(
            locals.len() == count,
            InvalidArgument,
            "the pose has {} bones, but the model has {count}",
            locals.len()
        );
        ensure!(
            locals.iter().all(|local| local.checked().is_some()),
            InvalidArgument,
            "a bone is NaN or huge, or its rotation is zero"
        );
        let mut own = if let Source::Host(own) = std::mem::take(&mut self.source) { own } else { Vec::new() };
        own.clear();
        own.extend(locals.iter().filter_map(Transform::checked).map(|local| inward.transform(&local)));
        self.source = Source::Host(own);
        Ok(())
    }

    /// Takes it out of its clip, graph, base pose or packets.
    pub fn clear_animation(&mut self) {
        (self.source, self.detail.stance) = (Source::Rest, Default::default());
    }

    /// Lets time pass for a graph or for packets, which also place and size the avatar.
    pub(super) fn advance_source(&mut self, dt: f32) {
        let scale = self.scale();
        match &mut self.source {
            Source::Graph(animator) => {
                let leg =
                    self.model.0.rig.humanoid.as_ref().map_or(STANDARD_LEG, |humanoid| humanoid.build.leg) * scale;
                if dt > 0.0 {
                    let facing = self.root.quat() * Quat::from_rotation_y(self.wearer.facing());
                    let velocity = facing.inverse() * std::mem::take(&mut animator.walked) * (STANDARD_LEG / leg / dt);
                    let velocity = if velocity.length() < MAX_SPEED { velocity } else { Vec3::ZERO };
                    let values = [velocity.with_y(0.0).length(), velocity.x, velocity.z].into_iter().enumerate();
                    values
                        .filter(|_| animator.follows_root)
                        .for_each(|(parameter, value)| _ = animator.input.set(parameter, value));
                }
                animator.machine.update(dt, &mut animator.input);
                if animator.graph.0.has_root_motion {
                    let ((velocity, turning), (place, turn)) = (animator.machine.travel(), &mut animator.travel);
                    *place += Quat::from_rotation_y(*turn + 0.5 * turning * dt) * velocity * dt * leg;
                    *turn = crate::math::wrapped(*turn + turning * dt);
                }
            }
            Source::Remote(remote) => {
                remote.receiver.advance(dt);
                self.place_as_received();
            }
            _ => {}
        }
    }

    /// Sets the bones, which are at rest, from the source, or returns its humanoid pose.
    pub(super) fn pose_from_source(&mut self) -> Option<HumanPose> {
        let humanoid = self.model.0.rig.humanoid.as_ref();
        match &mut self.source {
            Source::Rest => None,
            Source::Clip(playing) => playing.pose(&mut self.pose),
            Source::Host(locals) => {
                self.pose.locals.copy_from_slice(locals);
                None
            }
            Source::Graph(animator) => Some(animator.machine.pose(humanoid?)),
            Source::Remote(remote) => Some(remote.pose(humanoid?)),
        }
    }
}
