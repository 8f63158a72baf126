//! IK: trackers and fingers over the animation's pose, and a simplified avatar's frames between solves.

use glam::Affine3A;

use crate::ik::{BodyInput, BodySolver, Landings, Observation, TrackerRole};
use crate::model::{BodyRig, Model};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, Humanoid, Side};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::Source;
use crate::world::inputs::tracking::TrackingInput;
use crate::world::schedule::BodyPlan;

/// What these passes carry from frame to frame.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct BodyState {
    /// `None` until the head is seen.
    solver: Option<BodySolver>,
    /// The input's counts, as far as they have been acted on.
    restarts: u32,
    hand_overs: [u32; 2],
    /// The last pose that was solved for a simplified avatar.
    goal: HumanPose,
}

impl BodyState {
    /// Whether a tracked head drives the body.
    pub fn has_solver(&self) -> bool {
        self.solver.is_some()
    }

    /// Acts on what the host has asked of the solver since the last frame. Returns the tracked body's heading within the
    /// play space, or `None` if neither trackers nor fingers change the pose.
    pub fn catch_up(&mut self, tracking: &mut TrackingInput) -> Option<f32> {
        if !tracking.is_in_use {
            return None;
        }
        if std::mem::replace(&mut self.restarts, tracking.restarts) != tracking.restarts {
            self.solver = None;
        }
        let hand_overs = std::mem::replace(&mut self.hand_overs, tracking.hand_overs);
        let Some(solver) = &mut self.solver else {
            tracking.walked = None;
            return tracking.has_targets().then_some(0.0);
        };
        for side in Side::BOTH.into_iter().filter(|&side| hand_overs[side as usize] != self.hand_overs[side as usize]) {
            solver.hand_over(TrackerRole::hand(side));
        }
        Some(solver.facing())
    }
}

/// What there is to solve in a frame.
#[derive(Clone, Copy)]
struct Due<'a> {
    humanoid: &'a Humanoid,
    rig: &'a BodyRig,
    dt: f32,
}

impl<'a> Due<'a> {
    /// `None` if this frame solves nothing.
    fn of(model: &'a Model, plan: &BodyPlan) -> Option<Self> {
        let dt = plan.dt.filter(|_| plan.is_tracked)?;
        Some(Self { humanoid: model.0.rig.humanoid.as_ref()?, rig: model.0.body.as_deref()?, dt })
    }

    fn solver_input(self, inputs: &'a AvatarInputs) -> BodyInput<'a> {
        let (tracking, scale) = (&inputs.tracking, inputs.tracking.scale(Some(self.humanoid)));
        BodyInput {
            humanoid: self.humanoid,
            shape: &self.rig.shape,
            arms: tracking.fit.as_ref().map(|fit| &*fit.arms),
            overhang: tracking.fit.as_ref().map(|fit| fit.overhang).unwrap_or_default(),
            config: inputs.sitting().map_or(&tracking.config, |sitting| &sitting.config),
            constraints: &tracking.constraints,
            ground: tracking.model_ground(scale),
            seated: inputs.sitting().map(|sitting| &sitting.seated),
            is_animated: !matches!(inputs.source, Source::Rest),
            dt: self.dt,
        }
    }
}

/// Gives the solver this frame's trackers, and takes how far the root has walked.
pub(in crate::world) fn observe(model: &Model, plan: &BodyPlan, inputs: &mut AvatarInputs, state: &mut BodyState) {
    let Some(due @ Due { humanoid, dt, .. }) = Due::of(model, plan) else { return };
    let scale = inputs.tracking.scale(Some(humanoid));
    let walked = inputs.tracking.walked.take_if(|_| dt > 0.0);
    let walked = walked.map(|change| Affine3A { translation: change.translation / scale, ..change });
    let seen = Observation { tracking: &inputs.tracked_joints(), walked };
    BodySolver::observe(&mut state.solver, &due.solver_input(inputs), &seen);
}

/// Runs the learned model once for a whole batch.
pub(in crate::world) fn infer<'a>(batch: impl Iterator<Item = (&'a BodyPlan, &'a mut BodyState)>) {
    BodySolver::infer(batch.filter(|(plan, _)| plan.is_tracked).filter_map(|(_, state)| state.solver.as_mut()));
}

/// Poses trunk, limbs and fingers. Returns where feet have come down, relative to the root.
pub(in crate::world) fn solve(
    model: &Model,
    plan: &BodyPlan,
    inputs: &AvatarInputs,
    state: &mut BodyState,
    pose: &mut AvatarPose,
) -> Landings {
    let Some(due @ Due { humanoid, rig, .. }) = Due::of(model, plan) else { return [None; 2] };
    let human = pose.make_human(humanoid, &model.0.rig.hierarchy);
    let landings = state.solver.as_mut().map(|solver| solver.solve(&due.solver_input(inputs), human));
    let TrackingInput { fingers, spreads, config, .. } = &inputs.tracking;
    for ((hand, fingers), &spread) in rig.hands.iter().zip(fingers).zip(spreads) {
        if let Some(fingers) = fingers.as_ref().filter(|_| !plan.holds_fingers) {
            hand.pose(fingers, spread, config.fit_fingers, humanoid, human);
        }
    }
    let scale = inputs.tracking.scale(Some(humanoid));
    landings.unwrap_or_default().map(|position| Some(position? * scale))
}

/// Keeps a distant avatar's fingers, and eases a simplified one from the last frame's pose toward the last solved one.
pub(in crate::world) fn smooth(plan: &BodyPlan, last: &AvatarPose, state: &mut BodyState, pose: &mut AvatarPose) {
    if !plan.holds_fingers {
        return;
    }
    let (Some(last), Some(human)) = (last.human(), pose.human_mut()) else { return };
    let Some(t) = plan.catch_up else {
        return human.rotations.0[HumanBone::FINGERS].copy_from_slice(&last.rotations.0[HumanBone::FINGERS]);
    };
    if plan.dt.is_some() {
        state.goal = *human;
    }
    *human = *last;
    human.approach(&state.goal, t);
    // The last frame's have been turned by its gaze and speech.
    human.rotations.0[HumanBone::FACE].copy_from_slice(&state.goal.rotations.0[HumanBone::FACE]);
}
