//! Decides each avatar's tier, how much work that calls for in this frame, and whether the avatar can sleep through it.
//!
//! A simplified avatar's solves are time-sliced: it is solved once in each `SOLVE_PERIOD`, at a phase that depends on
//! its serial number, and interpolated in the frames between. An avatar sleeps, and keeps its last result, while its
//! `PoseDependencies` stay the same.

use glam::{DVec3, Vec3};

use super::config::WorldConfig;
use super::inputs::AvatarInputs;
use super::inputs::face::Gaze;
use super::inputs::source::AnimationSource;
use crate::animation::WALK_STRIDE;
use crate::lod::{ActiveDetails, AvatarLodTier, BillboardWalk, LodTransition, MeshRequest, Stance, select_lod_tier};
use crate::math::Transform;
use crate::model::REFERENCE_EYE_HEIGHT;
use crate::rating::Metric;
use crate::replication::StepCounts;

/// A longer update, or a longer time unposed, counts as this many seconds.
pub(super) const MAX_DT_SECONDS: f32 = 60.0;
/// The seconds between a simplified avatar's solves.
const SOLVE_PERIOD: f64 = 1.0 / 30.0;
/// With frames this long or longer, a simplified avatar is solved in every frame, since few solves would be saved.
const MAX_STAGGERED_DT: f32 = 0.75 * SOLVE_PERIOD as f32;
/// In the crowd's budget, a taller avatar ranks as one of this many metres. Otherwise a distant giant would take the
/// detail from avatars that are near.
const MAX_CLAIMING_HEIGHT: f32 = 2.0;
/// The phase between the solves of consecutive avatars, in periods. It is the inverse of the golden ratio, whose
/// multiples spread any number of avatars evenly over a period.
const SOLVE_PHASE_STEP: f64 = 0.618_034;

/// How much of an avatar a frame computes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Workload {
    /// Everything.
    Full,
    /// The body and the mouth. Fingers, springs and eyes hold still, unless `DetailDistances` gives them a distance.
    Simplified,
    /// Only the placement.
    #[default]
    Unposed,
}

/// The results that every avatar has in every frame, posed or not, in the library's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorldPlacement {
    pub root: Transform,
    pub stance: Stance,
    /// The factor by which the model is enlarged.
    pub scale: f32,
    pub lod: LodTransition,
    /// The row of the billboard atlas to show, while the avatar walks.
    pub walking_row: Option<u8>,
    pub steps: StepCounts,
    pub is_seen: bool,
    /// The seconds for which the avatar has been updated. Packets carry this as their timestamp.
    pub time: f64,
    /// The sum of the world's shifts of origin, which packets leave out.
    pub origin: DVec3,
}

impl Default for WorldPlacement {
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

impl WorldPlacement {
    /// Takes the newest root, origin and scale from the inputs.
    pub fn copy_root_and_scale(&mut self, inputs: &AvatarInputs) {
        self.root = inputs.root;
        self.origin = inputs.origin;
        self.scale = inputs.scale();
    }

    /// The world position at `height` above where the avatar stands. `height` is in the unscaled model's metres.
    pub fn above(&self, height: f32) -> Vec3 {
        Vec3::from(self.root.translation) + self.root.quat() * (self.stance.position + Vec3::Y * height * self.scale)
    }
}

/// How the body is posed in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodyPlan {
    /// The seconds since the body was last solved. `None` in the frames between a simplified avatar's solves.
    pub dt: Option<f32>,
    /// Whether trackers or fingers change the pose.
    pub is_tracked: bool,
    /// Whether the fingers stay as the last frame had them.
    pub holds_fingers: bool,
    /// For an avatar with staggered solves: the fraction of the way to go from the last frame's pose to the last solved
    /// one.
    pub blend_t: Option<f32>,
    /// The revision of the inputs that the body is posed from. The host may change them between solve and finish.
    revision: u64,
}

/// What an avatar's springs do in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum SpringMode {
    /// The springs are at rest: the model has none, or they are switched off or over budget.
    #[default]
    Off,
    /// The springs keep their last swing, because the avatar is too far away.
    Held,
    /// The springs are simulated, and ignore other avatars' hands.
    Free,
    /// The springs are simulated once every avatar's hands are known.
    Touchable,
}

/// All that a still avatar's pose depends on. While these stay the same, so does the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
struct PoseDependencies {
    revision: u64,
    workload: Workload,
    details: ActiveDetails,
    /// `None` unless springs or a gaze target depend on the root and the wind.
    root_and_wind: Option<(Transform, Vec3)>,
}

/// One avatar's level of detail, clocks, and plan for this frame.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Schedule {
    pub placement: WorldPlacement,
    pub workload: Workload,
    details: ActiveDetails,
    /// The tier that distance alone calls for. `None` before the avatar's first update.
    tier_by_distance: Option<AvatarLodTier>,
    /// The most detailed tier that the crowd's budget allows.
    pub allowed_tier: AvatarLodTier,
    walk: BillboardWalk,
    /// The time that the body has yet to be advanced by.
    seconds_since_solve: f32,
    /// The time that the face and springs have yet to be advanced by.
    seconds_since_finish: f32,
    pub body: BodyPlan,
    pub springs: SpringMode,
    /// Whether the floor, the avatar's own hands or a grab may act on its springs.
    pub has_contacts: bool,
    /// The seconds by which the face and springs advance in this frame.
    pub dt: f32,
    /// The number of the `SOLVE_PERIOD` in which the body was last solved. `None` unless solves are staggered.
    solved_period: Option<u64>,
    /// The dependencies of the last frame's pose, if that pose was still.
    dependencies: Option<PoseDependencies>,
    /// Whether the host has overridden any bone in this frame.
    is_overridden: bool,
    is_head_overridden: bool,
}

impl Schedule {
    pub fn has_tier(&self) -> bool {
        self.tier_by_distance.is_some()
    }

    /// The distance from the eyes to the nearest camera, scaled for apparent size: an avatar of `REFERENCE_EYE_HEIGHT` at the
    /// returned distance looks as large as this one of `height`. Returns 0 with no cameras.
    fn lod_distance(placement: &WorldPlacement, height: f32, cameras: &[Vec3]) -> f32 {
        let eyes = placement.above(0.0) + Vec3::Y * height;
        let nearest = cameras.iter().map(|camera| camera.distance_squared(eyes)).reduce(f32::min);
        nearest.map_or(0.0, |squared| squared.sqrt() * REFERENCE_EYE_HEIGHT / height)
    }

    fn tier_at(&self, distance: f32, config: &WorldConfig) -> AvatarLodTier {
        select_lod_tier(distance, &self.tier_by_distance.unwrap_or(AvatarLodTier::Dot), &config.lod)
    }

    /// Returns what the avatar at index `avatar` asks of the crowd's budget, or `None` if it needs no mesh.
    pub fn budget_claim(
        &mut self,
        avatar: usize,
        inputs: &AvatarInputs,
        cameras: &[Vec3],
        config: &WorldConfig,
    ) -> Option<MeshRequest> {
        if !inputs.is_seen {
            return None;
        }
        let mut placement = self.placement;
        placement.copy_root_and_scale(inputs);
        let height = inputs.model.prepared.measurements.drawn_height * placement.scale;
        let mut distance = Self::lod_distance(&placement, height, cameras);
        let tier = inputs.pinned_tier.unwrap_or(self.tier_at(distance, config));
        if tier > AvatarLodTier::Simplified {
            self.allowed_tier = AvatarLodTier::Billboard;
            return None;
        }
        if height > MAX_CLAIMING_HEIGHT {
            distance = Self::lod_distance(&placement, MAX_CLAIMING_HEIGHT, cameras);
        }
        Some(MeshRequest {
            avatar,
            tier,
            current_tier: if self.has_tier() { placement.lod.tier } else { AvatarLodTier::Dot },
            is_pinned: inputs.pinned_tier.is_some(),
            distance,
            vertices: [0, 1].map(|level| inputs.model.geometry_at(level).vertices.len() as u32),
        })
    }

    /// Advances the clocks by `dt` seconds, updates the placement, and picks the tier and the workload.
    pub fn advance(
        &mut self,
        inputs: &mut AvatarInputs,
        stance: Stance,
        cameras: &[Vec3],
        config: &WorldConfig,
        dt: f32,
    ) {
        self.seconds_since_solve = (self.seconds_since_solve + dt).min(MAX_DT_SECONDS);
        self.seconds_since_finish = (self.seconds_since_finish + dt).min(MAX_DT_SECONDS);
        self.placement.time += f64::from(dt);
        self.placement.stance = stance;
        self.placement.copy_root_and_scale(inputs);

        let drawn_height = inputs.model.prepared.measurements.drawn_height * self.placement.scale;
        let distance = Self::lod_distance(&self.placement, drawn_height, cameras);
        let by_distance = self.tier_at(distance, config);
        let wanted_tier = inputs.pinned_tier.unwrap_or(by_distance.max(self.allowed_tier));
        let position = self.placement.above(0.0);
        self.walk.position += std::mem::take(&mut inputs.carried_offset);
        // An avatar that was not on screen has nothing to fade from.
        if !(self.has_tier() && self.placement.is_seen && inputs.is_seen) {
            self.placement.lod = LodTransition::new(wanted_tier);
            self.walk.position = position;
        }
        self.tier_by_distance = Some(by_distance);
        self.placement.is_seen = inputs.is_seen;
        self.placement.lod.fade_toward(wanted_tier, dt, &config.lod);

        // During a fade, the more detailed of the two tiers decides. Tiers compare from most detailed to least.
        let LodTransition { tier, previous, .. } = self.placement.lod;
        let most_detailed = tier.min(previous).min(inputs.pinned_tier.unwrap_or(AvatarLodTier::Dot));
        self.workload = match most_detailed {
            _ if !inputs.is_seen && inputs.pinned_tier.is_none() => Workload::Unposed,
            AvatarLodTier::FullMesh => Workload::Full,
            AvatarLodTier::Simplified => Workload::Simplified,
            _ => Workload::Unposed,
        };

        if self.workload != Workload::Unposed {
            let goes_by_distance = inputs.pinned_tier.is_none() && wanted_tier == by_distance;
            let details = config.details.at(distance, self.details, config.lod.hysteresis);
            self.details = if goes_by_distance { details } else { ActiveDetails::default() };
        }

        let commanded_speed =
            if let AnimationSource::Graph(graph) = &inputs.source { graph.commanded_speed() } else { 0.0 };
        let height = inputs.model.prepared.measurements.height * self.placement.scale;
        self.walk.advance(
            position,
            height,
            commanded_speed / REFERENCE_EYE_HEIGHT,
            WALK_STRIDE / REFERENCE_EYE_HEIGHT,
            dt,
        );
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
        let source = &inputs.source;
        let is_simplified = self.workload == Workload::Simplified;
        let moves_fingers = self.moves(self.details.fingers);
        let holds_fingers = !moves_fingers && has_human_pose();
        // Only graphs and bare tracking are staggered. Packets are sparse and interpolated already, and a clip or a
        // host's pose may move any bone.
        let is_costly =
            matches!(source, AnimationSource::Graph(_)) || (matches!(source, AnimationSource::Rest) && is_tracked);
        let may_stagger = is_simplified && holds_fingers && is_costly && !inputs.has_active_actions();
        let is_staggered = may_stagger && dt > 0.0 && dt < MAX_STAGGERED_DT;
        let period =
            is_staggered.then(|| (self.placement.time / SOLVE_PERIOD + serial as f64 * SOLVE_PHASE_STEP) as u64);
        let is_due = period.is_none() || period != self.solved_period;
        self.solved_period = period;
        let solve_dt = is_due.then(|| std::mem::take(&mut self.seconds_since_solve));
        // The shown pose trails the last solved pose, and reaches it when the next solve is due.
        let seconds_left = (SOLVE_PERIOD as f32 - self.seconds_since_solve).max(0.0) + dt;
        let blend_t = is_staggered.then(|| dt / seconds_left);
        self.body = BodyPlan { dt: solve_dt, is_tracked, holds_fingers, blend_t, revision: inputs.revision };
    }

    /// Decides what the face and the springs do.
    pub fn plan_finish(&mut self, inputs: &AvatarInputs, config: &WorldConfig) {
        self.dt = std::mem::take(&mut self.seconds_since_finish);
        let is_within_budget = || {
            let joints = inputs.model.stats().get(Metric::SpringJoints);
            config.budget.rate(Metric::SpringJoints, joints) >= config.minimum_rating
        };
        self.springs = match self.workload {
            _ if inputs.model.prepared.springs.is_empty() || !inputs.behavior.springs || !is_within_budget() => {
                SpringMode::Off
            }
            _ if !self.moves(self.details.springs) => SpringMode::Held,
            Workload::Full if inputs.behavior.touchable => SpringMode::Touchable,
            _ => SpringMode::Free,
        };
        self.has_contacts =
            inputs.behavior.springs_hit_floor || inputs.behavior.springs_hit_own_hands || inputs.has_active_actions();
    }

    /// Whether the fingers, the eyes or the springs move. `is_near` is their field of `ActiveDetails`: whether the avatar is
    /// within their distance, or `None` to go by the workload.
    fn moves(&self, is_near: Option<bool>) -> bool {
        is_near.unwrap_or(self.workload == Workload::Full)
    }

    pub fn moves_eyes(&self) -> bool {
        self.moves(self.details.face)
    }

    /// Whether the avatar blinks, speaks and follows face tracking.
    pub fn moves_face(&self) -> bool {
        self.details.face != Some(false)
    }

    /// Whether speech may rotate the head. It may not in a pose that is blended from the last frame's, where the
    /// rotations would accumulate.
    pub fn allows_head_gestures(&self) -> bool {
        !self.body.is_tracked && !self.is_head_overridden && self.body.blend_t.is_none()
    }

    /// Records this frame's dependencies and clears the override flags. Returns whether the pose is still, with the
    /// same dependencies as in the last frame.
    pub fn is_unchanged(&mut self, inputs: &AvatarInputs, wind: Vec3) -> bool {
        self.is_head_overridden = false;
        let is_overridden = std::mem::take(&mut self.is_overridden);
        let is_up_to_date = !is_overridden && self.body.revision == inputs.revision;
        let is_driven =
            self.body.is_tracked || (inputs.may_ride && inputs.ride.is_carried()) || inputs.has_active_actions();
        let is_still = is_up_to_date && !is_driven && inputs.source.is_still();
        let dependencies = is_still.then(|| {
            let depends_on_root = self.springs != SpringMode::Off || matches!(inputs.face.gaze, Gaze::Target(_));
            let root_and_wind = depends_on_root.then_some((self.placement.root, wind));
            PoseDependencies {
                revision: inputs.revision,
                workload: self.workload,
                details: self.details,
                root_and_wind,
            }
        });
        let last_dependencies = std::mem::replace(&mut self.dependencies, dependencies);
        last_dependencies == dependencies && is_still
    }

    /// Records that the host has overridden a bone in this frame.
    pub fn mark_overridden(&mut self, is_head: bool) {
        self.is_head_overridden |= is_head;
        self.is_overridden = true;
    }

    /// Makes the next frame pose the avatar, whatever its inputs.
    pub fn wake(&mut self) {
        self.dependencies = None;
    }
}
