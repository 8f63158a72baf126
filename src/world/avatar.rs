//! One avatar, as the thread that owns its world sees it.

use glam::Vec3;

use super::config::WorldConfig;
#[cfg(doc)]
use super::inputs::AvatarInputs;
use super::inputs::actions::{BodyTarget, Seat, SpringGrab};
use super::inputs::face::Gaze;
use super::inputs::source::{AnimationSource, GraphSource};
use super::inputs::{Behavior, convert_transform, missing_item_error};
use super::instance::{FrameProgress, Instance, bind_graph};
use super::link::AvatarLink;
use super::results::packet::{PacketResults, write_packet};
use crate::animation::{AnimationGraph, AnimationStateMachine, Emote, GraphPlayer};
use crate::blend::FaceTracker;
use crate::error::{Error, ensure, error};
use crate::ik::{
    BodyConfig, Calibration, CalibrationFit, CalibrationMode, ConstraintSet, Ground, TargetKind, TrackingFrame,
};
use crate::lipsync::{VisemeWeights, Voice};
use crate::lod::AvatarLodTier;
use crate::math::Transform;
use crate::model::Model;
use crate::replication::PacketOptions;
use crate::skeleton::BoneReader;
use crate::skeleton::{HumanBone, HumanoidPose, Side};

/// The data that a host needs to position its camera rig. Lengths are in the world's unit.
///
/// A tracked point, raised by `play_lift` and then multiplied by `play_scale`, is relative to the avatar's root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The point between the avatar's eyes as last solved, relative to the root.
    pub position: [f32; 3],
    /// The height of `position` when the avatar stands.
    pub eye_height: f32,
    /// The scale of the play space: 1 unless the avatar has been resized.
    pub play_scale: f32,
    /// How far the play space is raised: 0 unless the calibration is by arm span or seated.
    pub play_lift: f32,
    /// Whether the viewpoint was guessed from the model's shape, since the file has no viewpoint or eyes and the host
    /// has set none.
    pub is_guessed: bool,
    /// The viewpoint in the unscaled model's T-pose, as [`Avatar::set_viewpoint`] takes it.
    pub model_position: [f32; 3],
    /// The transform by which a seat has moved the play space, relative to the root. It applies last, and is identity
    /// off a seat.
    pub seat_offset: Transform,
}

/// An instance of a model in a world. An input holds until it is set again, and shows from the next update on.
#[repr(C)]
pub struct Avatar {
    pub(super) instance: Instance,
    calibration: Option<Calibration>,
}

impl std::fmt::Debug for Avatar {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Avatar")
            .field("id", &self.instance.identity.id)
            .field("model", self.model())
            .finish_non_exhaustive()
    }
}

impl AsMut<Instance> for Avatar {
    fn as_mut(&mut self) -> &mut Instance {
        &mut self.instance
    }
}

impl Drop for Avatar {
    fn drop(&mut self) {
        self.instance.inputs.lock().is_removed = true;
    }
}

/// Gives `Avatar` the setters of `AvatarInputs`.
macro_rules! setters {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)+) => {$(
        #[doc = concat!("See [`AvatarInputs::", stringify!($name), "`].")]
        pub fn $name(&mut self, $($argument: $type),*) $(-> $result)? {
            self.instance.inputs.lock().$name($($argument),*)
        }
    )+};
}

impl Avatar {
    setters! {
        fn set_root(position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error>;
        fn move_root(position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error>;
        fn pin_tier(tier: Option<AvatarLodTier>);
        fn set_seen(is_seen: bool);
        fn set_behavior(behavior: Behavior);
        fn set_eye_height(height: Option<f32>) -> Result<(), Error>;
        fn set_clip(source: &Model, index: usize, time: f32) -> Result<(), Error>;
        fn set_parameter(parameter: usize, value: f32) -> Result<(), Error>;
        fn set_base_pose(locals: &[Transform]) -> Result<(), Error>;
        fn set_humanoid_pose(pose: &HumanoidPose) -> Result<(), Error>;
        fn clear_animation();
        fn set_cross_fade(seconds: f32) -> Result<(), Error>;
        fn set_seat(seat: Option<Seat>) -> Result<(), Error>;
        fn set_target(kind: TargetKind, target: Option<BodyTarget>) -> Result<(), Error>;
        fn play_emote(source: &Model, index: usize, emote: &Emote) -> Result<(), Error>;
        fn stop_emote();
        fn grab_spring(slot: usize, grab: Option<SpringGrab>) -> Result<(), Error>;
        fn receive_appearance(bytes: &[u8]) -> Result<(), Error>;
        fn set_tracking(frame: &TrackingFrame);
        fn clear_tracking();
        fn set_ground(ground: [Ground; 2]) -> Result<(), Error>;
        fn set_body_config(config: BodyConfig);
        fn set_finger_curls(side: Side, curls: [f32; 5]);
        fn set_finger_spread(side: Side, spread: f32);
        fn set_hand_joints(side: Side, positions: Option<&[[f32; 3]; 26]>);
        fn set_expression(index: usize, weight: f32) -> Result<(), Error>;
        fn set_morph(index: usize, weight: f32) -> Result<(), Error>;
        fn set_mesh_shown(index: usize, shown: bool) -> Result<(), Error>;
        fn set_face_tracking(weights: Option<&[f32; 52]>);
        fn set_face_tracker_weights(tracker: FaceTracker, weights: &[f32]) -> Result<(), Error>;
        fn set_visemes(weights: &VisemeWeights);
        fn set_voice(voice: Option<&Voice>);
        fn set_gaze(gaze: Gaze) -> Result<(), Error>;
    }

    pub(super) fn new(instance: Instance) -> Self {
        Self { instance, calibration: None }
    }

    /// Replaces the avatar's model, and returns the old one.
    pub(super) fn change_model(&mut self, model: Model, config: &WorldConfig) -> Model {
        let old = self.instance.change_model(model, config);
        self.refit_calibration();
        old
    }

    /// The avatar's handle in the C ABI, or 0.
    pub(crate) fn handle(&self) -> u64 {
        self.instance.identity.handle
    }

    /// Sets the avatar's handle in the C ABI. Call this before its first update, which indexes the snapshot by handle.
    pub(crate) fn set_handle(&mut self, handle: u64) {
        self.instance.identity.handle = handle;
    }

    /// The avatar's current model.
    pub fn model(&self) -> &Model {
        &self.instance.identity.model
    }

    /// Returns a link through which another thread can set the avatar's inputs, even during an update.
    pub fn link(&self) -> AvatarLink {
        AvatarLink(self.instance.inputs.clone())
    }

    /// Plays an animation graph from its start. A model that is not a humanoid takes only expressions, and the tracks
    /// of its own clips.
    pub fn set_graph(&mut self, graph: &AnimationGraph) {
        let mut player = Box::new(GraphPlayer::new(graph));
        bind_graph(&mut player, self.model());
        self.instance.state.graph = Some(player);
        self.instance.inputs.lock().set_source(AnimationSource::Graph(GraphSource::new(graph)));
    }

    /// Whether the graph is still the source of animation. Any thread may have replaced the source, which leaves the
    /// graph's player in the pass states.
    fn plays_graph(&self) -> bool {
        matches!(self.instance.inputs.lock().source, AnimationSource::Graph(_))
    }

    /// The state machine of the avatar's graph, or `None` if it plays no graph.
    pub fn state_machine(&self) -> Option<&AnimationStateMachine> {
        self.instance.state.graph.as_ref().filter(|_| self.plays_graph()).map(|player| &player.machine)
    }

    /// Returns the root motion that the graph's states have produced since the last call, relative to the root. It is
    /// identity if the avatar plays no graph.
    pub fn take_root_motion(&mut self) -> Transform {
        let plays_graph = self.plays_graph();
        let player = self.instance.state.graph.as_mut().filter(|_| plays_graph);
        let motion = player.map_or(Transform::IDENTITY, |player| player.take_root_motion());
        self.model().space().to_host().transform(&motion)
    }

    /// See [`AvatarInputs::receive_packet`].
    pub fn receive_packet(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.instance.state.prefetch_packet_source();
        self.instance.inputs.lock().receive_packet(bytes)
    }

    /// Writes the pose of the last update or solve as a packet, and returns its length in bytes. Any humanoid in any
    /// space can play the packet.
    ///
    /// # Errors
    /// The model is not a humanoid, the last update did not pose the avatar, or the packet does not fit.
    /// [`PacketOptions::MAX_BYTES`] bytes are always enough.
    pub fn write_packet(&self, options: &PacketOptions, out: &mut [u8]) -> Result<usize, Error> {
        let state = &self.instance.state;
        let results = match &state.progress {
            // Between solve and finish, this frame's face has not been computed yet.
            FrameProgress::Solved(solved) => {
                solved.as_deref().map(|body| PacketResults { body, face: state.results.latest() })
            }
            _ => state.results.current().map(|result| PacketResults { body: result, face: result }),
        };
        write_packet(&self.instance.identity, &state.schedule.placement, results, options, out)
    }

    /// See [`AvatarInputs::packet_delay`](crate::AvatarInputs::packet_delay).
    pub fn packet_delay(&self) -> Option<f32> {
        self.instance.inputs.lock().packet_delay()
    }

    /// See [`AvatarInputs::is_emoting`].
    pub fn is_emoting(&self) -> bool {
        self.instance.inputs.lock().is_emoting()
    }

    /// See [`AvatarInputs::appearance_revision`].
    pub fn appearance_revision(&self) -> u64 {
        self.instance.inputs.lock().appearance_revision()
    }

    /// See [`AvatarInputs::write_appearance`].
    pub fn write_appearance(&self) -> Result<Vec<u8>, Error> {
        self.instance.inputs.lock().write_appearance()
    }

    /// Returns a bone's transform as last solved, relative to the root. Billboards, dots and unseen avatars are not
    /// solved.
    ///
    /// # Errors
    /// The model has no such bone.
    pub fn bone(&self, index: usize) -> Result<Transform, Error> {
        let index = self.checked_bone_index(index)? as usize;
        let mut reader = BoneReader::empty();
        self.instance.last_solved().open_bones(self.model(), &mut reader);
        Ok(self.model().space().to_host().transform(&reader.bone(index)))
    }

    fn checked_bone_index(&self, index: usize) -> Result<u32, Error> {
        let count = self.model().bones().len();
        if index < count { Ok(index as u32) } else { Err(missing_item_error(index, "bone", count)) }
    }

    /// Moves a bone and its descendants for this frame only, as for a grip or a ragdoll. Override parents before
    /// children.
    ///
    /// # Errors
    /// The call is not between [`World::solve`](crate::World::solve) and [`World::finish`](crate::World::finish),
    /// the model has no such bone, or a number is unusable.
    pub fn override_bone(&mut self, index: usize, relative_to_root: &Transform) -> Result<(), Error> {
        let is_solved = matches!(self.instance.state.progress, FrameProgress::Solved(_));
        ensure!(is_solved, InvalidArgument, "bones can be overridden only between solve and finish");
        let bone = self.checked_bone_index(index)?;
        let transform = convert_transform(relative_to_root, self.model().space())?;
        let is_head = self.model().human_bone(HumanBone::Head) == Some(index);
        if let FrameProgress::Solved(Some(result)) = &mut self.instance.state.progress {
            result.pose.override_bone(&self.instance.identity.model.prepared.rig, bone, &transform);
            self.instance.state.schedule.mark_overridden(is_head);
        }
        Ok(())
    }

    /// Replaces the built-in limits on joints of the trunk and limbs, which are given by the model's bone indices.
    /// Angles are from the T-pose, and a limit wins over reach. The limits pass to any model that the avatar is given
    /// later.
    ///
    /// # Errors
    /// A bone is not one of those joints, or a range is empty or NaN.
    pub fn set_joint_constraints(&mut self, set: &ConstraintSet) -> Result<(), Error> {
        let is_limitable = |human: HumanBone| human.is_trunk_or_limb() && human != HumanBone::Hips;
        let mut constraints = Vec::new();
        for &(bone, limits) in &set.constraints {
            let mut human_bones = self.model().prepared.rig.map.entries();
            let (human, _) = human_bones
                .find(|&(human, index)| index as usize == bone && is_limitable(human))
                .ok_or_else(|| error!(InvalidArgument, "bone {bone} is no joint of the humanoid's trunk or limbs"))?;
            ensure!(limits.is_usable(), InvalidArgument, "the limits of {} are NaN or leave no room", human.name());
            constraints.push((human, limits));
        }
        self.instance.inputs.lock().tracking.constraints = constraints;
        Ok(())
    }

    /// Calibrates from the devices of a user who stands in a T-pose with the feet under the hips, and forgets any
    /// earlier calibration. From now on, trackers give the poses of those devices. Body trackers may be in any slots of
    /// the frame.
    ///
    /// [`CalibrationMode::Headset`] needs only the headset of a user who stands.
    ///
    /// # Errors
    /// The head or a hand is missing, or the user is not in a T-pose. The old calibration stays.
    pub fn calibrate(&mut self, frame: &TrackingFrame, mode: CalibrationMode) -> Result<(), Error> {
        let to_internal = self.model().space().to_internal();
        let straighten_t_pose = self.instance.inputs.lock().tracking.config.straighten_t_pose;
        let devices = frame.map(|target| target.converted(&to_internal));
        let calibration = Calibration::new(&devices, mode, straighten_t_pose)?;
        self.set_calibration(Some(calibration));
        Ok(())
    }

    /// The calibration in use, for saving.
    pub fn calibration(&self) -> Option<&Calibration> {
        self.calibration.as_ref()
    }

    /// Restores a saved calibration. With `None`, trackers give the poses of joints again, and not of devices.
    pub fn set_calibration(&mut self, calibration: Option<Calibration>) {
        self.calibration = calibration;
        self.refit_calibration();
    }

    /// Fits the calibration to the current model and viewpoint, and restarts the solver, whose state belongs to the old
    /// fit.
    fn refit_calibration(&mut self) {
        let model = &self.model().prepared;
        let mut inputs = self.instance.inputs.lock();
        let view_offset = inputs.tracking.view_offset;
        inputs.tracking.fit = self.calibration.as_ref().and_then(|calibration| {
            let humanoid = model.rig.humanoid.as_ref()?;
            let body = model.body.as_ref()?;
            Some(CalibrationFit::new(calibration, humanoid, &body.shape, view_offset.unwrap_or(humanoid.view)))
        });
        inputs.tracking.restart();
        inputs.revision += 1;
    }

    /// Sets where the headset goes: a point between the eyes of the unscaled model in its T-pose. `None` restores the
    /// model's default, as a change of model does. A calibrated avatar is resized and refitted.
    ///
    /// # Errors
    /// The model is not a humanoid, or the point is NaN, further from the head than the head is high, or below half
    /// that height.
    pub fn set_viewpoint(&mut self, position: Option<[f32; 3]>) -> Result<(), Error> {
        let humanoid = self.model().prepared.rig.humanoid.as_ref();
        let humanoid = humanoid.ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
        let to_internal = self.model().space().to_internal();
        let head = humanoid.positions[HumanBone::Head];
        let view_offset = position.map(|position| Vec3::from(to_internal.point(position)) - head);
        let head_height = humanoid.height_of_view(Vec3::ZERO);
        let is_near = view_offset.is_none_or(|offset| offset.length() < head_height && offset.y > -0.5 * head_height);
        ensure!(is_near, InvalidArgument, "the viewpoint is NaN or far from the head; give it in the model's own size");
        let old_offset = std::mem::replace(&mut self.instance.inputs.lock().tracking.view_offset, view_offset);
        if old_offset != view_offset {
            self.refit_calibration();
        }
        Ok(())
    }

    /// Returns the avatar's viewpoint and the transform of its play space, or `None` if the model is not a humanoid.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let rig = &self.model().prepared.rig;
        let to_host = self.model().space().to_host();
        let inputs = self.instance.inputs.lock();
        let solved = self.instance.last_solved();
        let humanoid = rig.humanoid.as_ref()?;
        let scale = inputs.scale();
        let view_offset = inputs.tracking.view_offset.unwrap_or(humanoid.view);
        let (solved_position, _) = solved.pose.view(rig, inputs.tracking.view_offset)?;
        Some(Viewpoint {
            // The scale may have changed since the pose was solved.
            position: to_host.point((solved_position * scale / solved.pose.scale).into()),
            eye_height: inputs.tracking.model_eye_height(humanoid) * scale * to_host.units,
            play_scale: scale / inputs.tracking.user_scale(),
            play_lift: inputs.tracking.lift() * to_host.units,
            is_guessed: humanoid.is_view_guessed && inputs.tracking.view_offset.is_none(),
            model_position: to_host.point((humanoid.positions[HumanBone::Head] + view_offset).into()),
            seat_offset: to_host.transform(&solved.restraints.unwrap_or_default().seat_offset),
        })
    }
}
