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

/// The floor, hands and grabs that act on an avatar's springs, relative to its root. They are copied from the inputs,
/// which are no longer locked when the springs are simulated.
#[derive(Debug, Default)]
pub(in crate::world) struct SpringContacts {
    floor: Option<Obstacle>,
    own_hands: bool,
    grabs: SmallVec<[Grab; MAX_GRABS]>,
}

/// The things near one avatar that its springs can collide with, relative to its root.
#[derive(Clone, Copy)]
pub(in crate::world) struct Obstacles<'a> {
    pub contacts: &'a SpringContacts,
    /// The avatar's hands, which count if `contacts.own_hands` is set.
    pub touch_points: &'a Option<TouchPoints>,
    pub other_hands: &'a [Obstacle],
}

/// The wind and the colliders that act on every avatar's springs in a frame.
#[derive(Clone, Copy)]
pub(in crate::world) struct WorldForces<'a> {
    pub wind: Vec3,
    /// The host's colliders, in the world.
    pub colliders: &'a [Capsule],
}

/// Applies the model's node constraints. A model that has any is always posed with local transforms.
pub(in crate::world) fn constrain(model: &Model, behavior: &Behavior, pose: &mut AvatarPose) {
    if let Some(locals) = pose.locals_mut().filter(|_| behavior.constraints) {
        apply_constraints(&model.prepared.data.constraints, &model.prepared.rig.hierarchy, locals);
    }
}

/// Copies the floor, the `springs_hit_own_hands` setting and the grabs out of the inputs.
pub(in crate::world) fn copy_contacts(schedule: &Schedule, inputs: &AvatarInputs, contacts: &mut SpringContacts) {
    if !schedule.has_contacts {
        return;
    }
    let [left, right] = inputs.tracking.ground.unwrap_or([Ground::LEVEL; 2]);
    let lower = if left.point[1] < right.point[1] { left } else { right };
    let floor = Obstacle::Plane { point: lower.point.into(), normal: lower.normal.into() };
    contacts.floor = inputs.behavior.springs_hit_floor.then_some(floor);
    contacts.own_hands = inputs.behavior.springs_hit_own_hands && schedule.workload == Workload::Full;
    let grabs = inputs.actions.iter().flat_map(|actions| &actions.grabs).filter_map(|grab| grab.get());
    contacts.grabs =
        grabs.map(|grab| Grab { bone: grab.settings, target: grab.pose.position(), weight: grab.weight }).collect();
    if schedule.springs == SpringMode::Off && !contacts.grabs.is_empty() {
        inputs.warner.warn(IgnoredInput::GrabWithoutSprings);
    }
}

/// The host's colliders that the avatar's springs may reach, relative to its root.
fn near_colliders(model: &Model, schedule: &Schedule, colliders: &[Capsule]) -> impl Iterator<Item = Obstacle> + use<> {
    let placement = &schedule.placement;
    let measurements = &model.prepared.measurements;
    let center = placement.above(0.5 * measurements.height);
    nearest_colliders(colliders, &placement.root, center, measurements.bounding_radius * placement.scale)
}

/// Advances the springs as the schedule says.
pub(in crate::world) fn simulate(
    model: &Model,
    schedule: &Schedule,
    forces: WorldForces<'_>,
    Obstacles { contacts, touch_points, other_hands }: Obstacles<'_>,
    frames: &Frames<'_>,
    state: &mut SpringState,
) {
    let plan = &model.prepared.springs;
    let root = schedule.placement.root;
    let hands_only = SpringEnvironment {
        root,
        wind: forces.wind,
        external_obstacles: other_hands,
        attached_obstacles: &[],
        pulls: &[],
        dt: schedule.dt,
    };
    match schedule.springs {
        SpringMode::Off => state.stop(),
        SpringMode::Held => state.hold(&root),
        _ if !schedule.has_contacts && forces.colliders.is_empty() => state.update(plan, frames, &hands_only),
        SpringMode::Free | SpringMode::Touchable => {
            let visitors = other_hands.iter().copied().chain(near_colliders(model, schedule, forces.colliders));
            let visitors: SmallVec<[Obstacle; 16]> = visitors.collect();
            // Two hands and the floor.
            let mut fixtures = SmallVec::<[Obstacle; 3]>::new();
            let mut pulls = Pulls::new();
            if schedule.has_contacts {
                if let Some(points) = touch_points
                    && contacts.own_hands
                {
                    fixtures.extend(points.hands());
                }
                if let Some(floor) = contacts.floor {
                    fixtures.push(floor);
                }
                for grab in &contacts.grabs {
                    grab.add_pulls(plan, &model.prepared.rig.hierarchy, frames.scale, &mut pulls);
                }
            }
            let environment = SpringEnvironment {
                external_obstacles: &visitors,
                attached_obstacles: &fixtures,
                pulls: &pulls,
                ..hands_only
            };
            state.update(plan, frames, &environment);
        }
    }
}

/// Takes the place of [`simulate`] for an avatar that sleeps, and wakes its springs if something has come near.
pub(in crate::world) fn rest(
    model: &Model,
    schedule: &Schedule,
    colliders: &[Capsule],
    hands: &[Obstacle],
    state: &mut SpringState,
) {
    state.advance_asleep(schedule.dt);
    state.wake_if_near(hands.iter().copied());
    if !colliders.is_empty() && matches!(schedule.springs, SpringMode::Free | SpringMode::Touchable) {
        state.wake_if_near(near_colliders(model, schedule, colliders));
    }
}

/// Writes the spring bones' rotations to `swings`, and applies them to the bones' frames.
pub(in crate::world) fn swing(model: &Model, state: &SpringState, swings: &mut Swings, frames: &mut Frames<'_>) {
    if !model.prepared.springs.is_empty() {
        state.copy_swings_to(swings);
        swings.apply(&model.prepared.springs, &model.prepared.rig.hierarchy, frames);
    }
}
