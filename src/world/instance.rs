//! All that a world keeps for one avatar: its inputs, and each pass's own state.

use glam::Vec3;

use super::config::WorldConfig;
use super::events::{AnimationEvent, Events, Footstep, Warning};
use super::identity::Identity;
use super::inputs::SharedInputs;
use super::inputs::source::PacketSource;
use super::passes::body::BodyState;
use super::passes::face::FaceState;
use super::passes::springs::Touches;
use super::results::pose::{Draft, PoseResult, ResultBuffers};
use super::schedule::{Schedule, Workload};
use crate::animation::GraphPlayer;
use crate::ik::{Landings, TrackerRole};
use crate::math::simd::{prefetch_all, prefetch_bytes};
use crate::model::Model;
use crate::secondary::{SpringState, TouchPoints};
use crate::skeleton::Side;

/// How many avatars ahead a frame asks for an avatar's own memory, and for what that points to.
const FAR_AHEAD: usize = 5;
const NEAR_AHEAD: usize = 2;

/// How far the frame has got with an avatar.
#[derive(Default)]
pub(super) enum Progress {
    /// Its results are complete, or it is not posed.
    #[default]
    Finished,
    /// Between solve and finish, with the pose that the host may override if it is posed.
    Solved(Option<Draft>),
    /// All is done but its springs, which wait for everyone's hands, and its palette.
    AwaitingHands(Draft),
    /// It keeps its last results.
    Asleep,
}

/// What has happened to an avatar in a frame, until the world queues it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Happenings {
    pub has_graph_events: bool,
    /// A bit for each tracker's role.
    pub lost_trackers: u32,
    /// Relative to the root.
    pub landings: Landings,
    /// The feet that packets say have come down.
    pub received_steps: [bool; 2],
}

// What a distant avatar's update touches comes first.
#[repr(C)]
pub(super) struct PassStates {
    pub progress: Progress,
    pub graph: Option<Box<GraphPlayer>>,
    pub body: Box<BodyState>,
    pub results: ResultBuffers,
    pub happenings: Happenings,
    /// Where its packets' player was in the last frame, or 0. It can be asked for without locking the inputs.
    pub player_address: usize,
    pub schedule: Schedule,
    /// As of the last frame that posed it at full detail.
    pub touch_points: Option<TouchPoints>,
    pub face: FaceState,
    pub springs: SpringState,
    /// It is up to date only while the schedule says that it has any.
    pub touches: Touches,
}

impl PassStates {
    /// Asks for the player of its packets, if it had one in the last frame.
    pub fn prefetch_player(&self) {
        if self.player_address != 0 {
            prefetch_bytes(self.player_address, size_of::<PacketSource>());
        }
    }
}

#[repr(C)]
pub(super) struct Instance {
    pub identity: Identity,
    pub inputs: SharedInputs,
    pub state: PassStates,
}

impl Instance {
    pub fn new(identity: Identity, config: &WorldConfig, origin: glam::DVec3) -> Self {
        let model = &identity.model;
        let state = PassStates {
            progress: Progress::Finished,
            graph: None,
            body: Box::default(),
            results: ResultBuffers::new(model, config),
            happenings: Happenings::default(),
            player_address: 0,
            schedule: Schedule::default(),
            touch_points: None,
            face: FaceState::default(),
            springs: SpringState::new(&model.0.springs),
            touches: Touches::default(),
        };
        let inputs = SharedInputs::new(&identity, origin);
        inputs.lock().tracking.max_scale = config.max_scale(model);
        Self { inputs, identity, state }
    }

    /// Starts afresh with all that depends on the model, and returns the old one.
    pub fn wear(&mut self, model: Model, config: &WorldConfig) -> Model {
        let mut inputs = self.inputs.lock();
        inputs.wear(&model);
        inputs.tracking.max_scale = config.max_scale(&model);
        drop(inputs);
        self.state.results = ResultBuffers::new(&model, config);
        self.state.springs = SpringState::new(&model.0.springs);
        self.state.touch_points = None;
        self.state.touches = Touches::default();
        if let Some(graph) = &mut self.state.graph {
            bind(graph, &model);
        }
        self.identity.model_swaps = self.identity.model_swaps.wrapping_add(1);
        std::mem::replace(&mut self.identity.model, model)
    }

    /// Hands on what has happened to it in this frame, and counts its steps for its packets.
    #[inline]
    pub fn queue_events(&mut self, events: &mut Events) {
        let (avatar, happenings) = (self.identity.id, std::mem::take(&mut self.state.happenings));
        let graph =
            self.state.graph.as_ref().filter(|graph| happenings.has_graph_events && !graph.machine.events().is_empty());
        if let Some(graph) = graph {
            for &event in graph.machine.events() {
                events.push_animation_event(AnimationEvent { avatar, event });
            }
            // Under trackers the solver's steps are the ones that show, and on a seat none do.
            let shows_steps = !self.state.body.has_solver() && !self.state.schedule.placement.stance.is_seated;
            for (side, _) in Side::BOTH.into_iter().zip(graph.steps()).filter(|step| step.1 && shows_steps) {
                self.state.schedule.placement.steps.count(side);
            }
        }
        for side in Side::BOTH {
            let received = happenings.received_steps[side as usize].then(|| self.under_foot(side));
            let Some(landing) = happenings.landings[side as usize].or(received) else { continue };
            let placement = &mut self.state.schedule.placement;
            placement.steps.count(side);
            let position = self.identity.model.space().outward().point(placement.root.transform_point(landing).into());
            events.push_footstep(Footstep { avatar, side, position });
        }
        if happenings.lost_trackers != 0 {
            for &role in TrackerRole::ALL.iter().filter(|&&role| happenings.lost_trackers >> role as u32 & 1 == 1) {
                events.warn(Warning::TrackerLost(avatar, role));
            }
        }
    }

    /// Relative to the root: the ground under an ankle, or with no pose, where it stands.
    #[cold]
    fn under_foot(&self, side: Side) -> Vec3 {
        let (rig, schedule, foot) = (&self.identity.model.0.rig, &self.state.schedule, side.leg()[2]);
        let Some(humanoid) = rig.humanoid.as_ref().filter(|_| schedule.workload != Workload::Unposed) else {
            return schedule.placement.stance.position;
        };
        let pose = self.last_solved().pose.extract(humanoid, &rig.hierarchy);
        let ankle = humanoid.position(pose.hips, Vec3::ZERO, &pose.model_rotations(), foot);
        (ankle - Vec3::Y * (humanoid.positions[foot].y - humanoid.build.sole)) * schedule.placement.scale
    }

    /// The pose that was last solved.
    pub fn last_solved(&self) -> &PoseResult {
        match &self.state.progress {
            Progress::Solved(Some(draft)) | Progress::AwaitingHands(draft) => draft,
            _ => self.state.results.latest(),
        }
    }
}

/// A large crowd is not in the cache, and an update would be little but waiting for memory. So this asks for the avatars
/// that come next: for the furthest, itself, and for a nearer one, which has arrived by now, what it points to.
pub(super) fn prefetch_ahead(upcoming: &mut [impl AsMut<Instance>]) {
    const DISTANT_BYTES: usize = std::mem::offset_of!(Instance, state.touch_points);
    const POSED_BYTES: usize = std::mem::offset_of!(Instance, state.touches);
    if let Some(far) = upcoming.get_mut(FAR_AHEAD) {
        prefetch_bytes(std::ptr::from_ref(far.as_mut()).addr(), DISTANT_BYTES);
    }
    if let Some(Instance { inputs, state, .. }) = upcoming.get_mut(NEAR_AHEAD).map(AsMut::as_mut) {
        inputs.prefetch();
        state.prefetch_player();
        if state.schedule.workload != Workload::Unposed {
            prefetch_bytes(std::ptr::from_ref(&state.touch_points).addr(), POSED_BYTES - DISTANT_BYTES);
            state.results.prefetch();
        }
    }
}

/// The same for the end of a frame, which reads no inputs.
pub(super) fn prefetch_ahead_to_conclude(upcoming: &mut [impl AsMut<Instance>]) {
    if let Some(far) = upcoming.get_mut(FAR_AHEAD) {
        prefetch_bytes(std::ptr::from_ref(far.as_mut()).addr(), std::mem::offset_of!(Instance, state.face));
    }
    if let Some(Instance { state, .. }) = upcoming.get_mut(NEAR_AHEAD).map(AsMut::as_mut) {
        match &state.progress {
            Progress::AwaitingHands(draft) => {
                prefetch_all(&**draft);
                prefetch_all(&state.springs);
            }
            _ if state.schedule.workload != Workload::Unposed => {
                prefetch_bytes(triomphe::Arc::heap_ptr(state.results.latest()).addr(), 1)
            }
            _ => {}
        }
    }
}

pub(super) fn bind(graph: &mut GraphPlayer, model: &Model) {
    graph.bind(&model.0.rig, model.morphs().len(), |name| model.find_expression(name));
}
