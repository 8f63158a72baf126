//! The IK passes: trackers and fingers over the animation's pose, and interpolation between a simplified avatar's
//! solves.

use glam::Affine3A;

use crate::ik::{BodyInput, BodySolver, Landings, Observation, TrackerRole};
use crate::model::{BodyRig, Model};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, Humanoid, Side};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::AnimationSource;
use crate::world::inputs::tracking::TrackingInput;
use crate::world::schedule::BodyPlan;

/// The state that the IK passes keep from frame to frame.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct BodyState {
    /// `None` until the head is seen.
    solver: Option<BodySolver>,
    /// The counters of `TrackingInput` as they were when last acted on.
    restarts: u32,
    hand_device_changes: [u32; 2],
    /// The last pose that was solved for a simplified avatar.
    last_solved: HumanPose,
}

impl BodyState {
    /// Whether a tracked head drives the body.
    pub fn has_solver(&self) -> bool {
        self.solver.is_some()
    }

    /// Applies the restarts and changes of hand device that the host has caused since the last frame. Returns the
    /// tracked body's heading in the play space, in radians, or `None` if neither trackers nor fingers change the pose.
    pub fn sync_with_tracking(&mut self, tracking: &mut TrackingInput) -> Option<f32> {
        if !tracking.is_in_use {
            return None;
        }
        if std::mem::replace(&mut self.restarts, tracking.restarts) != tracking.restarts {
            self.solver = None;
        }
        let last_changes = std::mem::replace(&mut self.hand_device_changes, tracking.hand_device_changes);
        let Some(solver) = &mut self.solver else {
            tracking.walked = None;
            return tracking.has_targets().then_some(0.0);
        };
        for side in Side::BOTH {
            if last_changes[side as usize] != self.hand_device_changes[side as usize] {
                solver.hand_over(TrackerRole::hand(side));
            }
        }
        Some(solver.facing())
    }
}

/// The model's data and the time step for a frame in which the body is solved.
#[derive(Clone, Copy)]
struct SolveContext<'a> {
    humanoid: &'a Humanoid,
    rig: &'a BodyRig,
    dt: f32,
}

impl<'a> SolveContext<'a> {
    /// `None` if this frame solves nothing.
    fn new(model: &'a Model, plan: &BodyPlan) -> Option<Self> {
        let dt = plan.dt.filter(|_| plan.is_tracked)?;
        Some(Self { humanoid: model.prepared.rig.humanoid.as_ref()?, rig: model.prepared.body.as_deref()?, dt })
    }

    fn solver_input(self, inputs: &'a AvatarInputs) -> BodyInput<'a> {
        let tracking = &inputs.tracking;
        let scale = tracking.scale(Some(self.humanoid));
        BodyInput {
            humanoid: self.humanoid,
            shape: &self.rig.shape,
            arms: tracking.fit.as_ref().map(|fit| &*fit.arms),
            metres_per_unit: tracking.user_scale(),
            overhang: tracking.fit.as_ref().map(|fit| fit.overhang).unwrap_or_default(),
            config: inputs.sitting().map_or(&tracking.config, |sitting| &sitting.config),
            constraints: &tracking.constraints,
            ground: tracking.model_ground(scale),
            seated: inputs.sitting().map(|sitting| &sitting.seated),
            is_animated: !matches!(inputs.source, AnimationSource::Rest),
            dt: self.dt,
        }
    }
}

/// Gives the solver this frame's trackers, and consumes the root's walk since the last solve.
pub(in crate::world) fn observe(model: &Model, plan: &BodyPlan, inputs: &mut AvatarInputs, state: &mut BodyState) {
    let Some(context @ SolveContext { humanoid, dt, .. }) = SolveContext::new(model, plan) else { return };
    let scale = inputs.tracking.scale(Some(humanoid));
    let walked = inputs.tracking.walked.take_if(|_| dt > 0.0);
    let walked = walked.map(|change| Affine3A { translation: change.translation / scale, ..change });
    let observation = Observation { tracking: &inputs.tracked_joints(), root_change: walked };
    BodySolver::observe(&mut state.solver, &context.solver_input(inputs), &observation);
}

/// Runs the learned model once for a whole batch.
pub(in crate::world) fn infer<'a>(batch: impl Iterator<Item = (&'a BodyPlan, &'a mut BodyState)>) {
    BodySolver::infer(batch.filter(|(plan, _)| plan.is_tracked).filter_map(|(_, state)| state.solver.as_mut()));
}

/// Poses trunk, limbs and fingers. Returns where feet have landed, relative to the root.
pub(in crate::world) fn solve(
    model: &Model,
    plan: &BodyPlan,
    inputs: &AvatarInputs,
    state: &mut BodyState,
    pose: &mut AvatarPose,
) -> Landings {
    let Some(context @ SolveContext { humanoid, rig, .. }) = SolveContext::new(model, plan) else { return [None; 2] };
    let human = pose.make_human(humanoid, &model.prepared.rig.hierarchy);
    let landings = state.solver.as_mut().map(|solver| solver.solve(&context.solver_input(inputs), human));
    let TrackingInput { fingers, spreads, config, .. } = &inputs.tracking;
    for ((hand, fingers), &spread) in rig.hands.iter().zip(fingers).zip(spreads) {
        if let Some(fingers) = fingers.as_ref().filter(|_| !plan.holds_fingers) {
            hand.pose(fingers, spread, config.fit_fingers, humanoid, human);
        }
    }
    let scale = inputs.tracking.scale(Some(humanoid));
    landings.unwrap_or_default().map(|position| Some(position? * scale))
}

/// Freezes a distant avatar's fingers. Between staggered solves, also blends the body from `last`, the last frame's
/// pose, toward the last solved pose.
pub(in crate::world) fn smooth(plan: &BodyPlan, last: &AvatarPose, state: &mut BodyState, pose: &mut AvatarPose) {
    if !plan.holds_fingers {
        return;
    }
    let (Some(last), Some(human)) = (last.human(), pose.human_mut()) else { return };
    let Some(t) = plan.blend_t else {
        human.rotations.0[HumanBone::FINGERS].copy_from_slice(&last.rotations.0[HumanBone::FINGERS]);
        return;
    };
    if plan.dt.is_some() {
        state.last_solved = *human;
    }
    *human = *last;
    human.nlerp_body_toward(&state.last_solved, t);
    // The last frame's eyes and jaw include its gaze and speech, which must not be applied twice.
    human.rotations.0[HumanBone::FACE].copy_from_slice(&state.last_solved.rotations.0[HumanBone::FACE]);
}
