//! All that a world keeps for one avatar: its inputs, and each pass's own state.

use super::config::WorldConfig;
use super::id::Identity;
use super::inputs::SharedInputs;
use super::inputs::source::PacketSource;
use super::passes::body::BodyState;
use super::passes::face::FaceState;
use super::results::pose::{Draft, PoseResult, ResultBuffers};
use super::schedule::{Schedule, Workload};
use crate::animation::GraphPlayer;
use crate::ik::Landings;
use crate::math::simd::{prefetch_all, prefetch_bytes};
use crate::model::Model;
use crate::secondary::{SpringState, TouchPoints};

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
        };
        Self { inputs: SharedInputs::new(model, origin), identity, state }
    }

    /// Starts afresh with all that depends on the model, and returns the old one.
    pub fn wear(&mut self, model: Model, config: &WorldConfig) -> Model {
        self.inputs.lock().wear(&model);
        self.state.results = ResultBuffers::new(&model, config);
        self.state.springs = SpringState::new(&model.0.springs);
        self.state.touch_points = None;
        if let Some(graph) = &mut self.state.graph {
            bind(graph, &model);
        }
        self.identity.model_swaps = self.identity.model_swaps.wrapping_add(1);
        std::mem::replace(&mut self.identity.model, model)
    }

    /// The pose that was last solved.
    pub fn last_solved(&self) -> &PoseResult {
        match &self.state.progress {
            Progress::Solved(Some(draft)) => draft,
            _ => self.state.results.latest(),
        }
    }
}

/// A large crowd is not in the cache, and an update would be little but waiting for memory. So this asks for the avatars
/// that come next: for the furthest, itself, and for a nearer one, which has arrived by now, what it points to.
pub(super) fn prefetch_ahead(upcoming: &mut [impl AsMut<Instance>]) {
    const DISTANT_BYTES: usize = std::mem::offset_of!(Instance, state.touch_points);
    if let Some(far) = upcoming.get_mut(FAR_AHEAD) {
        prefetch_bytes(std::ptr::from_ref(far.as_mut()).addr(), DISTANT_BYTES);
    }
    if let Some(Instance { inputs, state, .. }) = upcoming.get_mut(NEAR_AHEAD).map(AsMut::as_mut) {
        inputs.prefetch();
        state.prefetch_player();
        if state.schedule.workload != Workload::Unposed {
            prefetch_bytes(std::ptr::from_ref(&state.touch_points).addr(), size_of::<Instance>() - DISTANT_BYTES);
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
