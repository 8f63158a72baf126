//! All that a world keeps for one avatar: its identity, its inputs, and the state of each pass.

use glam::Vec3;

use super::config::WorldConfig;
use super::events::{AnimationEvent, Events, Footstep, Warning};
use super::identity::Identity;
use super::inputs::SharedInputs;
use super::inputs::source::PacketSource;
use super::passes::body::BodyState;
use super::passes::face::FaceState;
use super::passes::springs::SpringContacts;
use super::results::pose::{PoseResult, ResultBuffers, WritableResult};
use super::schedule::{Schedule, Workload};
use crate::animation::GraphPlayer;
use crate::ik::{Landings, TrackerRole};
use crate::math::simd::{prefetch_bytes, prefetch_value};
use crate::model::Model;
use crate::secondary::{SpringState, TouchPoints};
use crate::skeleton::Side;

/// How many avatars ahead a frame prefetches the `Instance` itself.
const INSTANCE_PREFETCH_DISTANCE: usize = 5;
/// How many avatars ahead a frame prefetches what an `Instance` points to. This is the shorter distance, since the
/// pointers must have arrived first.
const POINTEE_PREFETCH_DISTANCE: usize = 2;

/// How far the frame has got with an avatar.
#[derive(Default)]
pub(super) enum FrameProgress {
    /// The avatar's results are complete, or it is not posed.
    #[default]
    Finished,
    /// The frame is between solve and finish. Holds the pose that the host may override, if the avatar is posed.
    Solved(Option<WritableResult>),
    /// Only the springs, which wait for every avatar's hands, and the palette remain.
    AwaitingHands(WritableResult),
    /// Nothing has changed, so the avatar keeps its last results.
    Asleep,
}

/// An avatar's events in this frame, until they are moved to the world's queues.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PendingEvents {
    /// Whether a graph was advanced in this frame. If not, the events in its player are stale.
    pub has_graph_events: bool,
    /// A bit for each `TrackerRole` whose tracker has just been lost.
    pub lost_trackers: u32,
    /// Where the solver has put a foot down, relative to the root.
    pub landings: Landings,
    /// For each side, whether packets say that the foot has landed.
    pub received_steps: [bool; 2],
}

/// The state that the passes keep for an avatar from frame to frame.
// The fields that a distant avatar's update touches come first. The prefetches below depend on this order.
#[repr(C)]
pub(super) struct PassStates {
    pub progress: FrameProgress,
    pub graph: Option<Box<GraphPlayer>>,
    pub body: Box<BodyState>,
    pub results: ResultBuffers,
    pub pending_events: PendingEvents,
    /// The address of the avatar's `PacketSource` in the last frame, or 0. It is only prefetched, which needs no lock
    /// on the inputs.
    pub packet_source_address: usize,
    pub schedule: Schedule,
    /// The hands and head as of the last frame that posed the avatar at full detail.
    pub touch_points: Option<TouchPoints>,
    pub face: FaceState,
    pub springs: SpringState,
    /// Up to date only while `schedule.has_contacts` is set.
    pub contacts: SpringContacts,
}

impl PassStates {
    /// Prefetches the avatar's `PacketSource`, if it had one in the last frame.
    pub fn prefetch_packet_source(&self) {
        if self.packet_source_address != 0 {
            prefetch_bytes(self.packet_source_address, size_of::<PacketSource>());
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
            progress: FrameProgress::Finished,
            graph: None,
            body: Box::default(),
            results: ResultBuffers::new(model, config),
            pending_events: PendingEvents::default(),
            packet_source_address: 0,
            schedule: Schedule::default(),
            touch_points: None,
            face: FaceState::default(),
            springs: SpringState::new(&model.prepared.springs),
            contacts: SpringContacts::default(),
        };
        let inputs = SharedInputs::new(&identity, origin);
        inputs.lock().tracking.max_scale = config.max_scale(model);
        Self { inputs, identity, state }
    }

    /// Replaces the model and resets all state that depends on it. Returns the old model.
    pub fn change_model(&mut self, model: Model, config: &WorldConfig) -> Model {
        let mut inputs = self.inputs.lock();
        inputs.change_model(&model);
        inputs.tracking.max_scale = config.max_scale(&model);
        drop(inputs);
        self.state.results = ResultBuffers::new(&model, config);
        self.state.springs = SpringState::new(&model.prepared.springs);
        self.state.touch_points = None;
        self.state.contacts = SpringContacts::default();
        if let Some(graph) = &mut self.state.graph {
            bind_graph(graph, &model);
        }
        self.identity.model_swaps = self.identity.model_swaps.wrapping_add(1);
        std::mem::replace(&mut self.identity.model, model)
    }

    /// Moves this frame's events to the world's queues, and counts footsteps for the avatar's packets.
    #[inline]
    pub fn queue_events(&mut self, events: &mut Events) {
        let avatar = self.identity.id;
        let pending = std::mem::take(&mut self.state.pending_events);
        if let Some(graph) = &self.state.graph
            && pending.has_graph_events
            && !graph.machine.events().is_empty()
        {
            for &event in graph.machine.events() {
                events.push_animation_event(AnimationEvent { avatar, event });
            }
            // The graph's steps do not show under trackers, where the solver steps instead, or on a seat.
            let shows_steps = !self.state.body.has_solver() && !self.state.schedule.placement.stance.is_seated;
            for (side, has_stepped) in Side::BOTH.into_iter().zip(graph.steps()) {
                if has_stepped && shows_steps {
                    self.state.schedule.placement.steps.count(side);
                }
            }
        }
        for side in Side::BOTH {
            let received = pending.received_steps[side as usize].then(|| self.ground_under_foot(side));
            let Some(landing) = pending.landings[side as usize].or(received) else { continue };
            let placement = &mut self.state.schedule.placement;
            placement.steps.count(side);
            let in_world = placement.root.transform_point(landing);
            let position = self.identity.model.space().to_host().point(in_world.into());
            events.push_footstep(Footstep { avatar, side, position });
        }
        if pending.lost_trackers != 0 {
            for &role in TrackerRole::ALL.iter() {
                if pending.lost_trackers & (1 << role as u32) != 0 {
                    events.warn(Warning::TrackerLost(avatar, role));
                }
            }
        }
    }

    /// The point on the ground under an ankle, relative to the root. For an avatar that is not posed, the point where
    /// it stands.
    #[cold]
    fn ground_under_foot(&self, side: Side) -> Vec3 {
        let rig = &self.identity.model.prepared.rig;
        let schedule = &self.state.schedule;
        let foot = side.leg()[2];
        let Some(humanoid) = rig.humanoid.as_ref().filter(|_| schedule.workload != Workload::Unposed) else {
            return schedule.placement.stance.position;
        };
        let pose = self.last_solved().pose.extract(humanoid, &rig.hierarchy);
        let ankle = humanoid.position(pose.hips, Vec3::ZERO, &pose.model_rotations(), foot);
        let ankle_height = humanoid.positions[foot].y - humanoid.proportions.sole_height;
        (ankle - Vec3::Y * ankle_height) * schedule.placement.scale
    }

    /// The pose that was last solved.
    pub fn last_solved(&self) -> &PoseResult {
        match &self.state.progress {
            FrameProgress::Solved(Some(result)) | FrameProgress::AwaitingHands(result) => result,
            _ => self.state.results.latest(),
        }
    }
}

/// Prefetches for the avatars that come next. A large crowd is not in the cache, so without this an update would mostly
/// wait for memory.
///
/// The prefetch has two stages: the `Instance` of a far avatar, and what the `Instance` of a nearer one points to.
pub(super) fn prefetch_ahead(upcoming: &mut [impl AsMut<Instance>]) {
    const DISTANT_BYTES: usize = std::mem::offset_of!(Instance, state.touch_points);
    const POSED_BYTES: usize = std::mem::offset_of!(Instance, state.contacts);
    if let Some(far) = upcoming.get_mut(INSTANCE_PREFETCH_DISTANCE) {
        prefetch_bytes(std::ptr::from_ref(far.as_mut()).addr(), DISTANT_BYTES);
    }
    if let Some(Instance { inputs, state, .. }) = upcoming.get_mut(POINTEE_PREFETCH_DISTANCE).map(AsMut::as_mut) {
        inputs.prefetch();
        state.prefetch_packet_source();
        if state.schedule.workload != Workload::Unposed {
            prefetch_bytes(std::ptr::from_ref(&state.touch_points).addr(), POSED_BYTES - DISTANT_BYTES);
            state.results.prefetch();
        }
    }
}

/// As [`prefetch_ahead`], for the end of a frame, which reads no inputs.
pub(super) fn prefetch_ahead_to_publish(upcoming: &mut [impl AsMut<Instance>]) {
    if let Some(far) = upcoming.get_mut(INSTANCE_PREFETCH_DISTANCE) {
        prefetch_bytes(std::ptr::from_ref(far.as_mut()).addr(), std::mem::offset_of!(Instance, state.face));
    }
    if let Some(Instance { state, .. }) = upcoming.get_mut(POINTEE_PREFETCH_DISTANCE).map(AsMut::as_mut) {
        match &state.progress {
            FrameProgress::AwaitingHands(result) => {
                prefetch_value(&**result);
                prefetch_value(&state.springs);
            }
            _ if state.schedule.workload != Workload::Unposed => {
                prefetch_bytes(triomphe::Arc::heap_ptr(state.results.latest()).addr(), 1)
            }
            _ => {}
        }
    }
}

/// Matches a graph's tracks to a model's bones, morphs and expressions.
pub(super) fn bind_graph(graph: &mut GraphPlayer, model: &Model) {
    graph.bind(&model.prepared.rig, model.morphs().len(), |name| model.find_expression(name));
}
