//! Node constraints and spring bones.

use glam::Vec3;
use smallvec::SmallVec;

use crate::ik::Ground;
use crate::math::Capsule;
use crate::model::Model;
use crate::secondary::{
    Grab, MAX_GRABS, Obstacle, Pulls, SpringEnvironment, SpringState, Swings, TouchPoints, apply_constraints,
    nearest_colliders,
};
use crate::skeleton::{AvatarPose, Frames};
use crate::world::inputs::{AvatarInputs, Behavior};
use crate::world::schedule::{Schedule, SpringMode, Workload};
use crate::world::warner::IgnoredInput;

/// What touches an avatar's springs beyond other avatars' hands, relative to its root. It is copied from the inputs, which
/// are no longer locked when springs swing.
#[derive(Debug, Default)]
pub(in crate::world) struct Touches {
    floor: Option<Obstacle>,
    own_hands: bool,
    grabs: SmallVec<[Grab; MAX_GRABS]>,
}

/// What acts on all springs in a frame.
#[derive(Clone, Copy)]
pub(in crate::world) struct WorldForces<'a> {
    pub wind: Vec3,
    /// The host's, in the world.
    pub colliders: &'a [Capsule],
}

/// Turns the bones that copy or follow others. A model that has any always has local transforms.
pub(in crate::world) fn constrain(model: &Model, behavior: &Behavior, pose: &mut AvatarPose) {
    if let Some(locals) = pose.locals_mut().filter(|_| behavior.constraints) {
        apply_constraints(&model.0.data.constraints, &model.0.rig.hierarchy, locals);
    }
}

pub(in crate::world) fn note_touches(schedule: &Schedule, inputs: &AvatarInputs, touches: &mut Touches) {
    if !schedule.has_touches {
        return;
    }
    let [left, right] = inputs.tracking.ground.unwrap_or([Ground::LEVEL; 2]);
    let lower = if left.point[1] < right.point[1] { left } else { right };
    let floor = Obstacle::Plane { point: lower.point.into(), normal: lower.normal.into() };
    touches.floor = inputs.behavior.floor.then_some(floor);
    touches.own_hands = inputs.behavior.own_hands && schedule.workload == Workload::Full;
    let grabs = inputs.actions.iter().flat_map(|actions| &actions.grabs).filter_map(|grab| grab.get());
    touches.grabs =
        grabs.map(|grab| Grab { bone: grab.settings, target: grab.pose.position(), weight: grab.weight }).collect();
    if schedule.springs == SpringMode::Off && !touches.grabs.is_empty() {
        inputs.warner.warn(IgnoredInput::GrabWithoutSprings);
    }
}

/// Those of the host's colliders that its springs may reach, relative to its root.
fn near_colliders(model: &Model, schedule: &Schedule, colliders: &[Capsule]) -> impl Iterator<Item = Obstacle> + use<> {
    let (placement, figure) = (&schedule.placement, &model.0.figure);
    nearest_colliders(colliders, &placement.root, placement.above(0.5 * figure.height), figure.reach * placement.scale)
}

/// Lets time pass for the springs. `hands` are the other avatars' that touch them, relative to the root.
pub(in crate::world) fn simulate(
    (model, schedule): (&Model, &Schedule),
    around: WorldForces<'_>,
    hands: &[Obstacle],
    (touches, own): (&Touches, &Option<TouchPoints>),
    frames: &Frames<'_>,
    state: &mut SpringState,
) {
    let (plan, root) = (&model.0.springs, schedule.placement.root);
    let plain =
        SpringEnvironment { root, wind: around.wind, visitors: hands, fixtures: &[], pulls: &[], dt: schedule.dt };
    match schedule.springs {
        SpringMode::Off => state.stop(),
        SpringMode::Held => state.hold(&root),
        _ if !schedule.has_touches && around.colliders.is_empty() => state.update(plan, frames, &plain),
        SpringMode::Free | SpringMode::Touchable => {
            let visitors = hands.iter().copied().chain(near_colliders(model, schedule, around.colliders));
            let visitors: SmallVec<[Obstacle; 16]> = visitors.collect();
            let (mut fixtures, mut pulls) = (SmallVec::<[Obstacle; 3]>::new(), Pulls::new());
            if schedule.has_touches {
                fixtures
                    .extend(own.iter().filter(|_| touches.own_hands).flat_map(TouchPoints::hands).chain(touches.floor));
                for grab in &touches.grabs {
                    grab.add_pulls(plan, &model.0.rig.hierarchy, frames.scale, &mut pulls);
                }
            }
            state.update(
                plan,
                frames,
                &SpringEnvironment { visitors: &visitors, fixtures: &fixtures, pulls: &pulls, ..plain },
            );
        }
    }
}

/// Takes the place of [`simulate`] for an avatar that sleeps, and wakes its springs if something has come near.
pub(in crate::world) fn rest(
    (model, schedule): (&Model, &Schedule),
    colliders: &[Capsule],
    hands: &[Obstacle],
    state: &mut SpringState,
) {
    state.rest(schedule.dt);
    state.stir_if_near(hands.iter().copied());
    if !colliders.is_empty() && matches!(schedule.springs, SpringMode::Free | SpringMode::Touchable) {
        state.stir_if_near(near_colliders(model, schedule, colliders));
    }
}

/// Notes how far the spring bones are swung, and gives them their frames.
pub(in crate::world) fn swing(model: &Model, state: &SpringState, swings: &mut Swings, frames: &mut Frames<'_>) {
    if !model.0.springs.is_empty() {
        state.show(swings);
        swings.apply(&model.0.springs, &model.0.rig.hierarchy, frames);
    }
}
