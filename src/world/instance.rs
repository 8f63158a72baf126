//! All that a world keeps for one avatar: its inputs, and each pass's own state.

use super::config::WorldConfig;
use super::id::Identity;
use super::inputs::SharedInputs;
use super::passes::body::BodyState;
use super::passes::face::FaceState;
use super::results::pose::{Draft, PoseResult, ResultBuffers};
use super::schedule::Schedule;
use crate::animation::GraphPlayer;
use crate::ik::Landings;
use crate::model::Model;
use crate::secondary::{SpringState, TouchPoints};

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
    pub schedule: Schedule,
    /// As of the last frame that posed it at full detail.
    pub touch_points: Option<TouchPoints>,
    pub face: FaceState,
    pub springs: SpringState,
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

pub(super) fn bind(graph: &mut GraphPlayer, model: &Model) {
    graph.bind(&model.0.rig, model.morphs().len(), |name| model.find_expression(name));
}
