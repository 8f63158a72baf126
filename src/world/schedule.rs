//! Each avatar's tier, how much work that calls for in this frame, and whether it can sleep through it.

use glam::{DVec3, Vec3};

use super::config::WorldConfig;
use super::inputs::AvatarInputs;
use super::inputs::face::Gaze;
use super::inputs::source::Source;
use crate::animation::WALK_STRIDE;
use crate::lod::{AvatarLodTier, BillboardWalk, Claim, Details, LodTransition, Stance, select_lod_tier};
use crate::math::Transform;
use crate::model::USUAL_HEIGHT;
use crate::rating::Metric;
use crate::replication::StepCounts;

/// A longer update, or a longer time unposed, counts as this many seconds.
pub(super) const MAX_SECONDS: f32 = 60.0;
/// Seconds between a simplified avatar's solves. In frames longer than the second, it is solved in each.
const SOLVE_PERIOD: f64 = 1.0 / 30.0;
const MAX_STAGGERED_SECONDS: f32 = 0.75 * SOLVE_PERIOD as f32;
/// A taller avatar has no more claim on the crowd's budget than one of this many metres, or a giant would take it from afar.
const MAX_CLAIMING_HEIGHT: f32 = 2.0;
/// It spreads any number of avatars evenly over a period.
const GOLDEN_RATIO: f64 = 0.618_034;

/// What a frame works out for an avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Workload {
    Full,
    /// Body and mouth. Fingers, springs and eyes hold still, unless the host has given them distances of their own.
    Simplified,
    /// Only where it stands.
    #[default]
    Unposed,
}

/// What every avatar has in every frame, posed or not. In the library's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub root: Transform,
    pub stance: Stance,
    /// The factor by which the model is enlarged.
    pub scale: f32,
    pub lod: LodTransition,
    /// The atlas's, while it walks.
    pub walking_row: Option<u8>,
    pub steps: StepCounts,
    pub is_seen: bool,
    /// The avatar's own clock, and its world's shifts of origin. Packets need them.
    pub time: f64,
    pub origin: DVec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            root: Transform::IDENTITY,
            stance: Stance::default(),
            scale: 1.0,
            lod: LodTransition::new(AvatarLodTier::FullMesh),
            walking_row: None,
            steps: StepCounts::default(),
            is_seen: true,
            time: 0.0,
            origin: DVec3::ZERO,
        }
    }
}

impl Placement {
    /// Takes the newest root and size.
    pub fn follow(&mut self, inputs: &AvatarInputs) {
        self.root = inputs.root;
        self.origin = inputs.origin;
        self.scale = inputs.scale();
    }

    /// The point in the world at `height` above where it stands, in the model's own size.
    pub fn above(&self, height: f32) -> Vec3 {
        Vec3::from(self.root.translation) + self.root.quat() * (self.stance.position + Vec3::Y * height * self.scale)
    }
}

/// How the body is posed in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodyPlan {
    /// The seconds since it was last solved. `None` in the frames between a simplified avatar's solves.
    pub dt: Option<f32>,
    /// Whether trackers or fingers change the pose.
    pub is_tracked: bool,
    /// Whether the fingers stay as the last frame had them.
    pub holds_fingers: bool,
    /// For an avatar that is solved only now and then: how far to go from the last frame's pose to the last solved one.
    pub catch_up: Option<f32>,
    /// Of the inputs that it is posed from. The host may set more between solve and finish.
    revision: u64,
}

/// What its springs do in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum SpringMode {
    #[default]
    Off,
    Held,
    Free,
    /// They wait until every avatar's hands are known.
    Touchable,
}

/// All that a still avatar's body depends on. While that stays the same, so does its pose.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Causes {
    revision: u64,
    workload: Workload,
    details: Details,
    /// Only if springs or a gaze target feel them.
    root_and_wind: Option<(Transform, Vec3)>,
}

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Schedule {
    pub placement: Placement,
    pub workload: Workload,
    details: Details,
    /// What its distance alone calls for. `None` before its first update.
    tier_by_distance: Option<AvatarLodTier>,
    /// The most that the crowd's budget leaves it.
    pub allowed_tier: AvatarLodTier,
    walk: BillboardWalk,
    /// The seconds for which its body has not been solved, and its face and springs have not been advanced.
    unsolved: f32,
    unfinished: f32,
    pub body: BodyPlan,
    pub springs: SpringMode,
    /// Whether the floor, its own hands or a grab may act on its springs.
    pub has_touches: bool,
    /// The seconds by which its face and springs advance in this frame.
    pub dt: f32,
    /// The period in which it was last solved, while it is solved once in each.
    period: Option<u64>,
    /// Of the last frame's pose, if that was still.
    causes: Option<Causes>,
    is_overridden: bool,
    is_head_overridden: bool,
}

impl Schedule {
    pub fn has_tier(&self) -> bool {
        self.tier_by_distance.is_some()
    }

    /// To the nearest camera, as far as an avatar of the usual height would be to look as large as one of `height`.
    fn distance(placement: &Placement, height: f32, cameras: &[Vec3]) -> f32 {
        let eyes = placement.above(0.0) + Vec3::Y * height;
        let nearest = cameras.iter().map(|camera| camera.distance_squared(eyes)).reduce(f32::min);
        nearest.map_or(0.0, |square| square.sqrt() * USUAL_HEIGHT / height)
    }

    fn tier_at(&self, distance: f32, config: &WorldConfig) -> AvatarLodTier {
        select_lod_tier(distance, &self.tier_by_distance.unwrap_or(AvatarLodTier::Dot), &config.lod)
    }

    /// What it asks of the crowd's budget. `None` if it needs no mesh.
    pub fn claim(
        &mut self,
        avatar: usize,
        inputs: &AvatarInputs,
        cameras: &[Vec3],
        config: &WorldConfig,
    ) -> Option<Claim> {
        if !inputs.is_seen {
            return None;
        }
        let mut placement = self.placement;
        placement.follow(inputs);
        let height = inputs.model.0.figure.drawn_height * placement.scale;
        let mut distance = Self::distance(&placement, height, cameras);
        let tier = inputs.pinned_tier.unwrap_or(self.tier_at(distance, config));
        if tier > AvatarLodTier::Simplified {
            self.allowed_tier = AvatarLodTier::Billboard;
            return None;
        }
        if height > MAX_CLAIMING_HEIGHT {
            distance = Self::distance(&placement, MAX_CLAIMING_HEIGHT, cameras);
        }
        Some(Claim {
            avatar,
            tier,
            has: if self.has_tier() { placement.lod.tier } else { AvatarLodTier::Dot },
            is_pinned: inputs.pinned_tier.is_some(),
            distance,
            vertices: [0, 1].map(|level| inputs.model.geometry_at(level).vertices.len() as u32),
        })
    }

    /// Lets `dt` seconds pass, places the avatar, and picks its tier and its workload.
    pub fn advance(
        &mut self,
        inputs: &mut AvatarInputs,
        stance: Stance,
        cameras: &[Vec3],
        config: &WorldConfig,
        dt: f32,
    ) {
        self.unsolved = (self.unsolved + dt).min(MAX_SECONDS);
        self.unfinished = (self.unfinished + dt).min(MAX_SECONDS);
        self.placement.time += f64::from(dt);
        self.placement.stance = stance;
        self.placement.follow(inputs);

        let drawn_height = inputs.model.0.figure.drawn_height * self.placement.scale;
        let distance = Self::distance(&self.placement, drawn_height, cameras);
        let by_distance = self.tier_at(distance, config);
        let wanted = inputs.pinned_tier.unwrap_or(by_distance.max(self.allowed_tier));
        let position = self.placement.above(0.0);
        self.walk.position += std::mem::take(&mut inputs.carried);
        // One that was not on screen has nothing to fade from.
        if !(self.has_tier() && self.placement.is_seen && inputs.is_seen) {
            self.placement.lod = LodTransition::new(wanted);
            self.walk.position = position;
        }
        self.tier_by_distance = Some(by_distance);
        self.placement.is_seen = inputs.is_seen;
        self.placement.lod.fade_toward(wanted, dt, &config.lod);

        let LodTransition { tier, previous, .. } = self.placement.lod;
        self.workload = match tier.min(previous).min(inputs.pinned_tier.unwrap_or(AvatarLodTier::Dot)) {
            _ if !inputs.is_seen && inputs.pinned_tier.is_none() => Workload::Unposed,
            AvatarLodTier::FullMesh => Workload::Full,
            AvatarLodTier::Simplified => Workload::Simplified,
            _ => Workload::Unposed,
        };

        if self.workload != Workload::Unposed {
            let goes_by_distance = inputs.pinned_tier.is_none() && wanted == by_distance;
            let details = config.details.at(distance, self.details, config.lod.hysteresis);
            self.details = if goes_by_distance { details } else { Details::default() };
        }

        let commanded = if let Source::Graph(graph) = &inputs.source { graph.commanded_speed() } else { 0.0 };
        let height = inputs.model.0.figure.height * self.placement.scale;
        self.walk.advance(position, height, commanded / USUAL_HEIGHT, WALK_STRIDE / USUAL_HEIGHT, dt);
        self.placement.walking_row = self.walk.atlas_row();
    }

    /// Decides how the body is posed. `has_human_pose` says whether the last frame left a humanoid pose to go on from.
    pub fn plan_body(
        &mut self,
        inputs: &AvatarInputs,
        is_tracked: bool,
        has_human_pose: impl Fn() -> bool,
        serial: u64,
        dt: f32,
    ) {
        let (source, revision) = (&inputs.source, inputs.revision);
        let (is_simplified, moves_fingers) = (self.workload == Workload::Simplified, self.moves(self.details.fingers));
        let holds_fingers = !moves_fingers && has_human_pose();
        // Packets are sparse and interpolated already, and a clip or a host's pose may move any bone.
        let is_costly = matches!(source, Source::Graph(_)) || (matches!(source, Source::Rest) && is_tracked);
        let may_stagger = is_simplified && holds_fingers && is_costly && !inputs.is_acting();
        let is_staggered = may_stagger && dt > 0.0 && dt < MAX_STAGGERED_SECONDS;
        let period = is_staggered.then(|| (self.placement.time / SOLVE_PERIOD + serial as f64 * GOLDEN_RATIO) as u64);
        let is_due = period.is_none() || period != self.period;
        self.period = period;
        let unsolved = is_due.then(|| std::mem::take(&mut self.unsolved));
        // It trails the last solved pose by a period.
        let seconds_left = (SOLVE_PERIOD as f32 - self.unsolved).max(0.0) + dt;
        let catch_up = is_staggered.then(|| dt / seconds_left);
        self.body = BodyPlan { dt: unsolved, is_tracked, holds_fingers, catch_up, revision };
    }

    /// Decides what the face and the springs do.
    pub fn plan_finish(&mut self, inputs: &AvatarInputs, config: &WorldConfig) {
        self.dt = std::mem::take(&mut self.unfinished);
        let is_allowed = || {
            let joints = inputs.model.stats().get(Metric::SpringJoints);
            config.budget.rate(Metric::SpringJoints, joints) >= config.minimum_rating
        };
        self.springs = match self.workload {
            _ if inputs.model.0.springs.is_empty() || !inputs.behavior.springs || !is_allowed() => SpringMode::Off,
            _ if !self.moves(self.details.springs) => SpringMode::Held,
            Workload::Full if inputs.behavior.touchable => SpringMode::Touchable,
            _ => SpringMode::Free,
        };
        self.has_touches = inputs.behavior.floor || inputs.behavior.own_hands || inputs.is_acting();
    }

    /// Whether a part moves, given whether it is within a distance of its own.
    fn moves(&self, is_near: Option<bool>) -> bool {
        is_near.unwrap_or(self.workload == Workload::Full)
    }

    pub fn moves_eyes(&self) -> bool {
        self.moves(self.details.face)
    }

    /// Whether it blinks, speaks and follows face tracking.
    pub fn moves_face(&self) -> bool {
        self.details.face != Some(false)
    }

    /// Whether speech may turn the head. It may not in a pose that is eased from the last frame's, where turns would add up.
    pub fn leaves_head_free(&self) -> bool {
        !self.body.is_tracked && !self.is_head_overridden && self.body.catch_up.is_none()
    }

    /// Notes what this frame's body depends on, and returns whether the last frame's depended on just the same.
    pub fn is_unchanged(&mut self, inputs: &AvatarInputs, wind: Vec3) -> bool {
        self.is_head_overridden = false;
        let shows_inputs = !std::mem::take(&mut self.is_overridden) && self.body.revision == inputs.revision;
        let is_moved = self.body.is_tracked || (inputs.may_ride && inputs.ride.is_carried()) || inputs.is_acting();
        let is_still = shows_inputs && !is_moved && inputs.source.is_still();
        let causes = is_still.then(|| {
            let feels_root = self.springs != SpringMode::Off || matches!(inputs.face.gaze, Gaze::Target(_));
            let root_and_wind = feels_root.then_some((self.placement.root, wind));
            Causes { revision: inputs.revision, workload: self.workload, details: self.details, root_and_wind }
        });
        std::mem::replace(&mut self.causes, causes) == causes && is_still
    }

    /// The host has moved a bone, for this frame alone.
    pub fn note_override(&mut self, is_head: bool) {
        self.is_head_overridden |= is_head;
        self.is_overridden = true;
    }

    /// Makes the next frame pose it, whatever its inputs.
    pub fn wake(&mut self) {
        self.causes = None;
    }
}
