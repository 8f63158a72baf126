//! One avatar, as the thread that owns its world sees it.

use glam::Vec3;

use super::config::WorldConfig;
#[cfg(doc)]
use super::inputs::AvatarInputs;
use super::inputs::actions::{BodyTarget, Seat, SpringGrab};
use super::inputs::face::Gaze;
use super::inputs::source::{GraphSource, Source};
use super::inputs::{Behavior, absent, convert_transform};
use super::instance::{Instance, Progress, bind};
use super::link::AvatarLink;
use super::results::packet::write_packet;
use crate::animation::{AnimationGraph, AnimationStateMachine, Emote, GraphPlayer};
use crate::blend::FaceTracker;
use crate::error::{Error, ensure, error};
use crate::ik::{BodyConfig, Calibration, CalibrationMode, ConstraintSet, Fit, Ground, TargetKind, TrackingFrame};
use crate::lipsync::{VisemeWeights, Voice};
use crate::lod::AvatarLodTier;
use crate::math::Transform;
use crate::model::Model;
use crate::replication::PacketOptions;
use crate::skeleton::BoneReader;
use crate::skeleton::{HumanBone, HumanoidPose, Side};

/// What a host needs to place its camera rig. Lengths are in the world's unit.
///
/// A tracked point, raised by `play_lift` and then multiplied by `play_scale`, is relative to the avatar's root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Between the avatar's eyes as last solved, relative to the root.
    pub position: [f32; 3],
    /// The height of that point when the avatar stands.
    pub eye_height: f32,
    /// 1 unless the avatar has been resized.
    pub play_scale: f32,
    /// 0 unless the calibration is by arm span or seated.
    pub play_lift: f32,
    /// Whether it was guessed from the model's shape, since the file has no viewpoint or eyes and the host has set none.
    pub is_guessed: bool,
    /// The point in the model's T-pose and its own size, as [`Avatar::set_viewpoint`] takes it.
    pub model_position: [f32; 3],
    /// Where a seat has taken the play space, relative to the root. It applies last, and is identity off a seat.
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
        fn set_face_tracking_from(tracker: FaceTracker, weights: &[f32]) -> Result<(), Error>;
        fn set_visemes(weights: &VisemeWeights);
        fn set_voice(voice: Option<&Voice>);
        fn set_gaze(gaze: Gaze) -> Result<(), Error>;
    }

    pub(super) fn new(instance: Instance) -> Self {
        Self { instance, calibration: None }
    }

    /// Changes its model, and returns the old one.
    pub(super) fn wear(&mut self, model: Model, config: &WorldConfig) -> Model {
        let old = self.instance.wear(model, config);
        self.fit_calibration();
        old
    }

    /// Its handle in the C ABI, or 0.
    pub(crate) fn handle(&self) -> u64 {
        self.instance.identity.handle
    }

    /// It must be given before the avatar's first update.
    pub(crate) fn set_handle(&mut self, handle: u64) {
        self.instance.identity.handle = handle;
    }

    /// The model that it wears.
    pub fn model(&self) -> &Model {
        &self.instance.identity.model
    }

    /// Lets another thread set its inputs, during an update too.
    pub fn link(&self) -> AvatarLink {
        AvatarLink(self.instance.inputs.clone())
    }

    /// Plays a graph from its start. A model that is no humanoid takes only expressions, and the tracks of its own clips.
    pub fn set_graph(&mut self, graph: &AnimationGraph) {
        let mut player = Box::new(GraphPlayer::new(graph));
        bind(&mut player, self.model());
        self.instance.state.graph = Some(player);
        self.instance.inputs.lock().set_source(Source::Graph(GraphSource::new(graph)));
    }

    /// Another source may have replaced its graph, from any thread.
    fn plays_graph(&self) -> bool {
        matches!(self.instance.inputs.lock().source, Source::Graph(_))
    }

    /// The player of its graph, if it has one.
    pub fn state_machine(&self) -> Option<&AnimationStateMachine> {
        self.instance.state.graph.as_ref().filter(|_| self.plays_graph()).map(|player| &player.machine)
    }

    /// How far its graph's states with root motion have moved it since this was last called, relative to the root.
    pub fn take_root_motion(&mut self) -> Transform {
        let plays_graph = self.plays_graph();
        let player = self.instance.state.graph.as_mut().filter(|_| plays_graph);
        let motion = player.map_or(Transform::IDENTITY, |player| player.take_root_motion());
        self.model().space().outward().transform(&motion)
    }

    /// See [`AvatarInputs::receive_packet`].
    pub fn receive_packet(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.instance.state.prefetch_player();
        self.instance.inputs.lock().receive_packet(bytes)
    }

    /// Writes its pose as of the last update or solve as a packet, and returns the length. Any humanoid in any space can play it.
    ///
    /// # Errors
    /// The model is no humanoid, the last update did not pose it, or the packet does not fit. [`PacketOptions::MAX_BYTES`] always do.
    pub fn write_packet(&self, options: &PacketOptions, out: &mut [u8]) -> Result<usize, Error> {
        let state = &self.instance.state;
        let posed = match &state.progress {
            Progress::Solved(draft) => draft.as_ref().map(|draft| [&**draft, &**state.results.latest()]),
            _ => state.results.current().map(|result| [&**result; 2]),
        };
        write_packet(&self.instance.identity, &state.schedule.placement, posed, options, out)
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

    /// A bone as last solved, relative to the root. Billboards, dots and unseen avatars are not solved.
    ///
    /// # Errors
    /// The model has no such bone.
    pub fn bone(&self, index: usize) -> Result<Transform, Error> {
        let index = self.bone_index(index)? as usize;
        let mut reader = BoneReader::empty();
        self.instance.last_solved().open_bones(self.model(), &mut reader);
        Ok(self.model().space().outward().transform(&reader.bone(index)))
    }

    fn bone_index(&self, index: usize) -> Result<u32, Error> {
        let count = self.model().bones().len();
        if index < count { Ok(index as u32) } else { Err(absent(index, "bone", count)) }
    }

    /// Moves a bone, with all below it, for this frame: a grip or a ragdoll. Override parents before children.
    ///
    /// # Errors
    /// The call is not between [`World::solve`](crate::World::solve) and [`World::finish`](crate::World::finish),
    /// the model has no such bone, or a number is unusable.
    pub fn override_bone(&mut self, index: usize, relative_to_root: &Transform) -> Result<(), Error> {
        let is_solved = matches!(self.instance.state.progress, Progress::Solved(_));
        ensure!(is_solved, InvalidArgument, "bones can be overridden only between solve and finish");
        let bone = self.bone_index(index)?;
        let transform = convert_transform(relative_to_root, self.model().space())?;
        let is_head = self.model().human_bone(HumanBone::Head) == Some(index);
        if let Progress::Solved(Some(draft)) = &mut self.instance.state.progress {
            draft.pose.override_bone(&self.instance.identity.model.0.rig, bone, &transform);
            self.instance.state.schedule.note_override(is_head);
        }
        Ok(())
    }

    /// Limits joints of the trunk and limbs, by the model's bone indices, in place of the built-in limits on those joints.
    /// Angles are from the T-pose, and a limit wins over reach. The limits pass to any model that is worn later.
    ///
    /// # Errors
    /// A bone is not one of those joints, or a range is empty or NaN.
    pub fn set_joint_constraints(&mut self, set: &ConstraintSet) -> Result<(), Error> {
        let limits = set.constraints.iter().map(|&(bone, limits)| {
            let is_limited = |human: HumanBone| human.is_trunk_or_limb() && human != HumanBone::Hips;
            let found = self.model().0.rig.map.entries().find(|entry| entry.1 as usize == bone && is_limited(entry.0));
            let (human, _) = found
                .ok_or_else(|| error!(InvalidArgument, "bone {bone} is no joint of the humanoid's trunk or limbs"))?;
            ensure!(limits.is_usable(), InvalidArgument, "the limits of {} are NaN or leave no room", human.name());
            Ok((human, limits))
        });
        let limits = limits.collect::<Result<_, Error>>()?;
        self.instance.inputs.lock().tracking.constraints = limits;
        Ok(())
    }

    /// Calibrates from the devices of a user who stands in a T-pose with the feet under the hips, and forgets any earlier
    /// calibration. From now on, trackers are those devices. Body trackers may be in any places of the frame.
    ///
    /// [`CalibrationMode::Headset`] needs only the headset of a user who stands.
    ///
    /// # Errors
    /// The head or a hand is missing, or the pose is no T. The old calibration stays.
    pub fn calibrate(&mut self, frame: &TrackingFrame, mode: CalibrationMode) -> Result<(), Error> {
        let inward = self.model().space().inward();
        let straightens = self.instance.inputs.lock().tracking.config.straighten_t_pose;
        let calibration = Calibration::new(&frame.map(|target| target.converted(&inward)), mode, straightens)?;
        self.set_calibration(Some(calibration));
        Ok(())
    }

    /// The calibration in use, for saving.
    pub fn calibration(&self) -> Option<&Calibration> {
        self.calibration.as_ref()
    }

    /// Restores a calibration. With none, trackers are joints again.
    pub fn set_calibration(&mut self, calibration: Option<Calibration>) {
        self.calibration = calibration;
        self.fit_calibration();
    }

    /// Forgets all that was measured on another model or calibration.
    fn fit_calibration(&mut self) {
        let (model, mut inputs) = (&self.model().0, self.instance.inputs.lock());
        let view = inputs.tracking.view;
        inputs.tracking.fit = self.calibration.as_ref().and_then(|calibration| {
            let (humanoid, body) = (model.rig.humanoid.as_ref()?, model.body.as_ref()?);
            Some(Fit::new(calibration, humanoid, &body.shape, view.unwrap_or(humanoid.view)))
        });
        inputs.tracking.restart();
        inputs.revision += 1;
    }

    /// Sets where the headset goes: a point between the eyes of the model in its T-pose, in the model's own size. With `None`
    /// it is the model's own again, as it is after a change of model. A calibrated avatar is sized and fitted anew.
    ///
    /// # Errors
    /// The model is no humanoid, or the point is NaN, further from the head than the head is high, or below half that height.
    pub fn set_viewpoint(&mut self, position: Option<[f32; 3]>) -> Result<(), Error> {
        let humanoid = self.model().0.rig.humanoid.as_ref();
        let humanoid = humanoid.ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
        let (inward, head) = (self.model().space().inward(), humanoid.positions[HumanBone::Head]);
        let view = position.map(|position| Vec3::from(inward.point(position)) - head);
        let height = humanoid.height_of_view(Vec3::ZERO);
        let is_near = view.is_none_or(|view| view.length() < height && view.y > -0.5 * height);
        ensure!(is_near, InvalidArgument, "the viewpoint is NaN or far from the head; give it in the model's own size");
        if std::mem::replace(&mut self.instance.inputs.lock().tracking.view, view) != view {
            self.fit_calibration();
        }
        Ok(())
    }

    /// Where it sees from, and how its play space lies in the world. `None` if the model is no humanoid.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let (rig, outward) = (&self.model().0.rig, self.model().space().outward());
        let (inputs, pose) = (self.instance.inputs.lock(), &self.instance.last_solved().pose);
        let (humanoid, scale) = (rig.humanoid.as_ref()?, inputs.scale());
        let view = inputs.tracking.view.unwrap_or(humanoid.view);
        Some(Viewpoint {
            position: outward.point((pose.view(rig, inputs.tracking.view)?.0 * scale / pose.scale).into()),
            eye_height: inputs.tracking.model_eye_height(humanoid) * scale * outward.units,
            play_scale: scale / inputs.tracking.user_scale(),
            play_lift: inputs.tracking.lift() * outward.units,
            is_guessed: humanoid.is_view_guessed && inputs.tracking.view.is_none(),
            model_position: outward.point((humanoid.positions[HumanBone::Head] + view).into()),
            seat_offset: outward.transform(&self.instance.last_solved().restraints.unwrap_or_default().seat_offset),
        })
    }
}
