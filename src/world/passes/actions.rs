//! Seats, emotes, targets and cross-fades, around the solver.
//!
//! ```text
//! source's fade -> seat -> [IK] -> untracked seat -> tracking's fade -> packets' pins -> emotes -> targets
//! ```
//!
//! A late update changes none of their state: what they keep, they keep only when time has passed.

use crate::animation::CrossFade;
use crate::ik::{Adjuster, AimState, Goal, Goals, ModelSeat, SeatEntry, Seated, TargetKind, TrackerRole};
use crate::math::Transform;
use crate::model::Model;
use crate::replication::Pins;
use crate::skeleton::{AvatarPose, HumanPose, Side};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::actions::{Actions, Sitting};
use crate::world::inputs::source::Source;
use crate::world::results::restraints::{PINNED, Restraints};
use crate::world::schedule::Schedule;

/// Before IK: hides a change of source, and works out where the seat has the body.
#[inline]
pub(in crate::world) fn prepare(model: &Model, schedule: &Schedule, inputs: &mut AvatarInputs, pose: &mut AvatarPose) {
    let Some(dt) = schedule.body.dt.filter(|_| inputs.actions.is_some()) else { return };
    let sitting = sitting(model, inputs, dt);
    let is_bare_tracking = inputs.tracking.last_head.is_some() && matches!(inputs.source, Source::Rest);
    let Some(actions) = inputs.actions.as_deref_mut() else { return };
    actions.sitting = sitting;
    if is_bare_tracking {
        // There is no animation to fade from or to. The fade after IK sees to it.
        actions.source_fade.forget();
    } else {
        let clock = (schedule.placement.time, dt);
        cross_fade(model, &mut actions.source_fade, (actions.source_changes, actions.cross_fade_seconds), clock, pose);
    }
}

fn sitting(model: &Model, inputs: &mut AvatarInputs, dt: f32) -> Option<Sitting> {
    let (scale, tracking) = (inputs.scale(), &inputs.tracking);
    let actions = inputs.actions.as_deref_mut()?;
    let (seat, humanoid, body) = (actions.seat.get()?, model.0.rig.humanoid.as_ref()?, model.0.body.as_ref()?);
    let user = tracking.last_head.map(|_| tracking.restarts);
    let (user, mut entry) = actions.seat_entry.filter(|entry| entry.0 == user).unwrap_or_else(|| {
        match tracking.targets().get(TrackerRole::Head) {
            Some(head) => (user, SeatEntry::of_user(&head)),
            None => (None, SeatEntry::of_animation(humanoid)),
        }
    });
    let model_seat = ModelSeat {
        pose: Transform::rigid(seat.pose.position() / scale, seat.pose.quat()),
        is_surface: seat.settings.is_surface,
        turns_view: seat.settings.turns_view || user.is_none(),
        weight: seat.weight,
    };
    let seated = Seated::new(&model_seat, humanoid, &body.shape, &tracking.model_ground(scale), &mut entry);
    if dt > 0.0 {
        actions.seat_entry = Some((user, entry));
    }
    Some(Sitting { seated, config: tracking.config.seated(seat.weight) })
}

/// `source` is any number that changes when the pose would jump.
fn cross_fade(
    model: &Model,
    fade: &mut CrossFade,
    (source, seconds): (u64, f32),
    clock: (f64, f32),
    pose: &mut AvatarPose,
) {
    let rig = &model.0.rig;
    let Some(humanoid) = rig.humanoid.as_ref().filter(|_| seconds > 0.0) else { return };
    let unfaded = pose.read_human(humanoid, &rig.hierarchy);
    let mut faded = unfaded;
    fade.apply(source, seconds, clock, &mut faded);
    if faded != unfaded {
        *pose.human_over_locals(|_| faded) = faded;
    }
}

/// After IK. `has_solver` says whether a tracked head has posed the body. Returns `None` if nothing holds or carries it.
#[inline]
pub(in crate::world) fn adjust(
    model: &Model,
    schedule: &Schedule,
    inputs: &mut AvatarInputs,
    has_solver: impl Fn() -> bool,
    pose: &mut AvatarPose,
) -> Option<Restraints> {
    let pins = if let Source::Packets(packets) = &inputs.source { packets.receiver.pins() } else { None };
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

/// One avatar in one frame.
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
        let is_at_rest = matches!(inputs.source, Source::Rest);
        let is_hand_tracked = Side::BOTH.map(|side| self.has_solver && inputs.tracking.has_hand(side));
        if let Some(actions) = inputs.actions.as_deref_mut() {
            self.sit(actions, restraints, pose);
            let tracking = if self.has_solver { 1 + u64::from(is_at_rest) } else { 0 };
            let clock = (self.time, self.dt);
            cross_fade(self.model, &mut actions.tracking_fade, (tracking, actions.cross_fade_seconds), clock, pose);
        }
        if let Some(pins) = pins {
            self.pin(&pins, restraints, pose);
        }
        if let Some(actions) = inputs.actions.as_deref_mut() {
            self.emote(actions, pose);
            self.reach(actions, is_hand_tracked, restraints, pose);
        }
    }

    /// `None` for a model that is no humanoid.
    fn open(self, pose: &mut AvatarPose) -> Option<(Adjuster<'a>, &mut HumanPose)> {
        let adjuster = self.model.adjuster()?;
        Some((adjuster, pose.make_human(adjuster.humanoid, &self.model.0.rig.hierarchy)))
    }

    fn sit(self, actions: &Actions, restraints: &mut Restraints, pose: &mut AvatarPose) {
        let Some(Sitting { seated, .. }) = &actions.sitting else { return };
        for kind in [TargetKind::Hips, TargetKind::LeftFoot, TargetKind::RightFoot] {
            restraints.note_pin(kind, seated.weight);
        }
        if self.has_solver {
            restraints.seat_offset =
                Transform::rigid(seated.view_offset.position() * self.scale, seated.view_offset.quat());
        } else if let Some((adjuster, human)) = self.open(pose) {
            adjuster.sit(seated, human);
        }
    }

    /// Brings a copy's hips, palms and ankles to where the sender's are.
    fn pin(self, pins: &Pins, restraints: &mut Restraints, pose: &mut AvatarPose) {
        let Some((adjuster, human)) = self.open(pose) else { return };
        let mut goals = Goals::default();
        for ((kind, pin), met) in PINNED.into_iter().zip(pins.0).zip(adjuster.effectors(PINNED, human)) {
            if let Some(met) = met.filter(|_| pin.weight > 0.0) {
                let position = pin.position * adjuster.humanoid.nominal_height;
                goals.set(kind, Goal { position, fade: pin.weight, ..met });
                restraints.note_pin(kind, pin.weight);
            }
        }
        adjuster.reach(&goals, &mut AimState::default(), 0.0, human);
    }

    fn emote(self, actions: &mut Actions, pose: &mut AvatarPose) {
        let legs_weight = 1.0 - actions.sitting.map_or(0.0, |sitting| sitting.seated.weight);
        for emote in actions.playing_emotes() {
            let (player, clip) = emote.open();
            player.pose(clip, &self.model.0.rig, legs_weight, pose);
        }
    }

    fn reach(self, actions: &mut Actions, holds_hands: [bool; 2], restraints: &mut Restraints, pose: &mut AvatarPose) {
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
            restraints.note_pin(kind, goal.position_weight * goal.fade);
        }
        let mut aim = if goals.is_empty() { AimState::default() } else { actions.aim };
        if !goals.is_empty()
            && let Some((adjuster, human)) = self.open(pose)
        {
            adjuster.reach(&goals, &mut aim, self.dt, human);
        }
        if self.dt > 0.0 {
            actions.aim = aim;
        }
    }
}
