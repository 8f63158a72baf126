//! Node constraints and spring bones.

use glam::Vec3;

use crate::model::Model;
use crate::secondary::{Obstacle, SpringEnvironment, SpringState, Swings, apply_constraints};
use crate::skeleton::{AvatarPose, Frames};
use crate::world::inputs::Behavior;
use crate::world::schedule::{Schedule, SpringMode};

/// Turns the bones that copy or follow others. A model that has any always has local transforms.
pub(in crate::world) fn constrain(model: &Model, behavior: &Behavior, pose: &mut AvatarPose) {
    if let Some(locals) = pose.locals_mut().filter(|_| behavior.constraints) {
        apply_constraints(&model.0.data.constraints, &model.0.rig.hierarchy, locals);
    }
}

/// Lets time pass for the springs. `hands` are those that touch them, relative to the root.
pub(in crate::world) fn simulate(
    model: &Model,
    schedule: &Schedule,
    (wind, hands): (Vec3, &[Obstacle]),
    frames: &Frames<'_>,
    state: &mut SpringState,
) {
    let root = schedule.placement.root;
    match schedule.springs {
        SpringMode::Off => state.stop(),
        SpringMode::Held => state.hold(&root),
        SpringMode::Free | SpringMode::Touchable => {
            state.update(&model.0.springs, frames, &SpringEnvironment { root, wind, hands, dt: schedule.dt });
        }
    }
}

/// Notes how far the spring bones are swung, and gives them their frames.
pub(in crate::world) fn swing(model: &Model, state: &SpringState, swings: &mut Swings, frames: &mut Frames<'_>) {
    if !model.0.springs.is_empty() {
        state.show(swings);
        swings.apply(&model.0.springs, &model.0.rig.hierarchy, frames);
    }
}
