//! Seats, emotes, targets and cross-fades, around the solver.
//!
//! ```text
//! source's fade -> seat -> [IK] -> untracked seat -> tracking's fade -> packets' pins -> emotes -> targets
//! ```
//!
//! These passes store state only when time has passed, so a late update changes none of it.

use crate::animation::CrossFade;
use crate::ik::{AimState, Goal, Goals, ModelSeat, PoseAdjuster, SeatEntry, SeatedPose, TargetKind, TrackerRole};
use crate::math::Transform;
use crate::model::Model;
use crate::replication::Pins;
use crate::skeleton::{AvatarPose, HumanPose, Side};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::actions::{Actions, Sitting};
use crate::world::inputs::source::AnimationSource;
use crate::world::results::restraints::{PINNED_TARGETS, Restraints};
use crate::world::schedule::Schedule;

/// Runs before IK: cross-fades a change of source, and computes the seat's effect on the body.
#[inline]
pub(in crate::world) fn prepare(model: &Model, schedule: &Schedule, inputs: &mut AvatarInputs, pose: &mut AvatarPose) {
    let Some(dt) = schedule.body.dt.filter(|_| inputs.actions.is_some()) else { return };
    let sitting = compute_sitting(model, inputs, dt);
    let is_bare_tracking = inputs.tracking.last_head.is_some() && matches!(inputs.source, AnimationSource::Rest);
    let Some(actions) = inputs.actions.as_deref_mut() else { return };
    actions.sitting = sitting;
    if is_bare_tracking {
        // There is no animation to fade from or to. The tracking fade, after IK, covers this case.
        actions.source_fade.forget();
    } else {
        let clock = (schedule.placement.time, dt);
        cross_fade(model, &mut actions.source_fade, actions.source_changes, actions.cross_fade_seconds, clock, pose);
    }
}

/// Returns the seat's effect on the body, or `None` if the avatar has no seat or is not a humanoid.
fn compute_sitting(model: &Model, inputs: &mut AvatarInputs, dt: f32) -> Option<Sitting> {
    let scale = inputs.scale();
    let tracking = &inputs.tracking;
    let actions = inputs.actions.as_deref_mut()?;
    let seat = actions.seat.get()?;
    let humanoid = model.prepared.rig.humanoid.as_ref()?;
    let body = model.prepared.body.as_ref()?;
    // Measure where the user is on sitting down, and again whenever tracking starts, stops or restarts.
    let current_epoch = tracking.last_head.map(|_| tracking.restarts);
    let (epoch, mut entry) = match actions.seat_entry {
        Some((epoch, entry)) if epoch == current_epoch => (epoch, entry),
        _ => match tracking.targets().get(TrackerRole::Head) {
            Some(head) => (current_epoch, SeatEntry::of_user(&head)),
            None => (None, SeatEntry::of_animation(humanoid)),
        },
    };
    let model_seat = ModelSeat {
        pose: Transform::rigid(seat.pose.position() / scale, seat.pose.quat()),
        is_surface: seat.settings.is_surface,
        turns_view: seat.settings.turns_view || epoch.is_none(),
        weight: seat.weight,
    };
    let seated = SeatedPose::new(&model_seat, humanoid, &body.shape, &tracking.model_ground(scale), &mut entry);
    if dt > 0.0 {
        actions.seat_entry = Some((epoch, entry));
    }
    Some(Sitting { seated, config: tracking.config.seated(seat.weight) })
}

/// Applies a cross-fade of `seconds` to the pose. A fade starts when `source_id` changes. `clock` is the avatar's time
/// and this frame's seconds.
fn cross_fade(
    model: &Model,
    fade: &mut CrossFade,
    source_id: u64,
    seconds: f32,
    clock: (f64, f32),
    pose: &mut AvatarPose,
) {
    let rig = &model.prepared.rig;
    let Some(humanoid) = rig.humanoid.as_ref().filter(|_| seconds > 0.0) else { return };
    let unfaded = pose.read_human(humanoid, &rig.hierarchy);
    let mut faded = unfaded;
    fade.apply(source_id, seconds, clock, &mut faded);
    if faded != unfaded {
        *pose.human_over_locals(|_| faded) = faded;
    }
}

/// Runs after IK: applies the seat, the tracking fade, the packets' pins, emotes and targets. `has_solver` says whether
/// a tracked head has posed the body. Returns `None` if the avatar has no actions, pins or vehicle.
#[inline]
pub(in crate::world) fn adjust(
    model: &Model,
    schedule: &Schedule,
    inputs: &mut AvatarInputs,
    has_solver: impl Fn() -> bool,
    pose: &mut AvatarPose,
) -> Option<Restraints> {
    let pins = if let AnimationSource::Packets(packets) = &inputs.source { packets.receiver.pins() } else { None };
    if inputs.actions.is_none() && pins.is_none() && !inputs.may_ride {
        return None;
    }
    let mut restraints = Restraints { ride: inputs.ride.ride, ..Restraints::default() };
    if let Some(dt) = schedule.body.dt {
        let pass =
            ActionPass { model, time: schedule.placement.time, dt, scale: inputs.scale(), has_solver: has_solver() };
        pass.run(inputs, pins, &mut restraints, pose);
    }
    Some(restraints)
}

/// The values that the steps of [`adjust`] share, for one avatar in one frame.
#[derive(Clone, Copy)]
struct ActionPass<'a> {
    model: &'a Model,
    time: f64,
    dt: f32,
    /// The factor by which the model is enlarged.
    scale: f32,
    has_solver: bool,
}

impl<'a> ActionPass<'a> {
    fn run(self, inputs: &mut AvatarInputs, pins: Option<Pins>, restraints: &mut Restraints, pose: &mut AvatarPose) {
        let is_at_rest = matches!(inputs.source, AnimationSource::Rest);
        let is_hand_tracked = Side::BOTH.map(|side| self.has_solver && inputs.tracking.has_hand(side));
        if let Some(actions) = inputs.actions.as_deref_mut() {
            self.apply_seat(actions, restraints, pose);
            // The pose can jump between any two of: untracked, tracked over animation, and tracked alone.
            let tracking_mode = if self.has_solver { 1 + u64::from(is_at_rest) } else { 0 };
            let clock = (self.time, self.dt);
            cross_fade(self.model, &mut actions.tracking_fade, tracking_mode, actions.cross_fade_seconds, clock, pose);
        }
        if let Some(pins) = pins {
            self.apply_pins(&pins, restraints, pose);
        }
        if let Some(actions) = inputs.actions.as_deref_mut() {
            self.apply_emotes(actions, pose);
            self.apply_targets(actions, is_hand_tracked, restraints, pose);
        }
    }

    /// Converts the pose to human bones, and returns it with the solver for targets. `None` for a model that is not a
    /// humanoid.
    fn adjuster_and_pose(self, pose: &mut AvatarPose) -> Option<(PoseAdjuster<'a>, &mut HumanPose)> {
        let adjuster = self.model.adjuster()?;
        Some((adjuster, pose.make_human(adjuster.humanoid, &self.model.prepared.rig.hierarchy)))
    }

    /// Seats an untracked body. The solver has seated a tracked one already, so for that this only records the play
    /// space's offset.
    fn apply_seat(self, actions: &Actions, restraints: &mut Restraints, pose: &mut AvatarPose) {
        let Some(Sitting { seated, .. }) = &actions.sitting else { return };
        for kind in [TargetKind::Hips, TargetKind::LeftFoot, TargetKind::RightFoot] {
            restraints.raise_pin_weight(kind, seated.weight);
        }
        if self.has_solver {
            restraints.seat_offset =
                Transform::rigid(seated.view_offset.position() * self.scale, seated.view_offset.quat());
        } else if let Some((adjuster, human)) = self.adjuster_and_pose(pose) {
            adjuster.sit(seated, human);
        }
    }

    /// Moves a remote copy's hips, palms and ankles to where the sender's are.
    fn apply_pins(self, pins: &Pins, restraints: &mut Restraints, pose: &mut AvatarPose) {
        let Some((adjuster, human)) = self.adjuster_and_pose(pose) else { return };
        let mut goals = Goals::default();
        for ((kind, pin), current) in
            PINNED_TARGETS.into_iter().zip(pins.0).zip(adjuster.effectors(PINNED_TARGETS, human))
        {
            if let Some(current) = current.filter(|_| pin.weight > 0.0) {
                let position = pin.position * adjuster.humanoid.nominal_height;
                goals.set(kind, Goal { position, fade: pin.weight, ..current });
                restraints.raise_pin_weight(kind, pin.weight);
            }
        }
        adjuster.apply_goals(&goals, &mut AimState::default(), 0.0, human);
    }

    /// Layers the emotes over the pose, oldest first. A seat keeps them off the legs.
    fn apply_emotes(self, actions: &mut Actions, pose: &mut AvatarPose) {
        let legs_weight = 1.0 - actions.sitting.map_or(0.0, |sitting| sitting.seated.weight);
        for emote in actions.playing_emotes() {
            let (player, clip) = emote.playback();
            player.pose(clip, &self.model.prepared.rig, legs_weight, pose);
        }
    }

    /// Moves the body to its targets. `holds_hands` says which hands are tracked.
    fn apply_targets(
        self,
        actions: &mut Actions,
        holds_hands: [bool; 2],
        restraints: &mut Restraints,
        pose: &mut AvatarPose,
    ) {
        let mut goals = Goals { holds_head: self.has_solver, holds_hands, ..Goals::default() };
        for (&kind, target) in TargetKind::ALL.iter().zip(&actions.targets) {
            let Some(target) = target.get() else { continue };
            let goal = Goal {
                position: target.pose.position() / self.scale,
                rotation: target.pose.quat(),
                position_weight: target.settings.position_weight,
                rotation_weight: target.settings.rotation_weight,
                fade: target.weight,
            };
            goals.set(kind, goal);
            restraints.raise_pin_weight(kind, goal.position_weight * goal.fade);
        }
        let mut aim = if goals.is_empty() { AimState::default() } else { actions.aim };
        if !goals.is_empty()
            && let Some((adjuster, human)) = self.adjuster_and_pose(pose)
        {
            adjuster.apply_goals(&goals, &mut aim, self.dt, human);
        }
        if self.dt > 0.0 {
            actions.aim = aim;
        }
    }
}
