//! The clip that poses an avatar.

use std::sync::Arc;

use crate::animation::{self, Clip};
use crate::error::{Result, ensure, error};
use crate::math::Transform;
use crate::model::Model;
use crate::skeleton::{HumanPose, SkeletonPose};

#[derive(Debug)]
pub(super) struct Playing {
    pub source: Model,
    pub index: usize,
    pub time: f32,
    /// Whether the clip belongs to the model that plays it, so that every track applies and nothing is retargeted.
    is_own: bool,
    /// For each expression track, the expression that it drives.
    expressions: Vec<Option<usize>>,
    source_locals: Vec<Transform>,
}

impl Playing {
    pub fn new(source: &Model, index: usize, time: f32, wearer: &Model) -> Result<Self> {
        let count = source.clips().len();
        let clip = source.clips().get(index);
        let clip = clip.ok_or_else(|| error!(InvalidArgument, "there is no clip {index}: the model has {count}"))?;
        let expressions: Vec<_> = clip.expression_names().map(|name| wearer.find_expression(name)).collect();
        let is_own = Arc::ptr_eq(&source.0, &wearer.0);
        for (model, role) in [(source, "the clip's skeleton"), (wearer, "the avatar")] {
            let plays = is_own || model.0.rig.humanoid.is_some() || expressions.iter().any(Option::is_some);
            ensure!(plays, InvalidArgument, "the clip cannot be retargeted, because {role} is no humanoid");
        }
        let source_locals = Vec::with_capacity(if is_own { 0 } else { source.bones().len() });
        Ok(Self { source: source.clone(), index, time, is_own, expressions, source_locals })
    }

    fn clip(&self) -> &Clip {
        &self.source.clips()[self.index]
    }

    /// Poses the bones with the model's own clip, or returns the humanoid pose of another's.
    pub fn pose(&mut self, pose: &mut SkeletonPose) -> Option<HumanPose> {
        let clip = &self.source.clips()[self.index];
        if self.is_own {
            animation::pose_own_rig(clip, self.time, &mut pose.locals);
            return None;
        }
        animation::retarget(clip, self.time, &self.source.0.rig, pose.rig.humanoid.as_ref()?, &mut self.source_locals)
    }

    pub fn gaze(&self) -> Option<glam::Quat> {
        self.clip().gaze(self.time)
    }

    /// Adds to the expressions' weights, and replaces the morphs'.
    pub fn face(&self, expressions: &mut [f32], morphs: &mut [f32]) {
        for (expression, weight) in self.expressions.iter().zip(self.clip().expression_weights(self.time)) {
            expression.iter().for_each(|&expression| expressions[expression] += weight);
        }
        if self.is_own {
            animation::morph_weights(self.clip(), self.time, morphs);
        }
    }
}
