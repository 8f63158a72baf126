//! What the host has set for each avatar. Every setter validates and converts, so a pass never meets a bad input.

pub(super) mod face;
pub(super) mod source;
pub(super) mod tracking;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{DVec3, Vec3};

use self::face::{FaceInput, Gaze};
use self::source::{ClipSource, PacketSource, Source};
use self::tracking::{TrackingInput, clamp_scale};
use crate::animation::MOTION_PARAMETERS;
use crate::error::{Error, Result, ensure, error};
use crate::ik::{BodyConfig, Fingers, Ground, TrackingFrame};
use crate::lipsync::{Listener, VisemeWeights, Voice};
use crate::lod::AvatarLodTier;
use crate::math::simd::prefetch_bytes;
use crate::math::{Space, Transform, bounded, saturate};
use crate::mesh::Morph;
use crate::model::Model;
use crate::replication::EncodedPacket;
use crate::skeleton::Side;

/// The cosine of the steepest ground, 75 degrees.
const STEEPEST: f32 = 0.26;
/// Among OpenXR's joints. A hand is lost if these two coincide.
const WRIST: usize = 1;
const MIDDLE_KNUCKLE: usize = 12;

/// What an avatar does by itself. All is on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Behavior {
    /// It blinks every few seconds.
    pub blinks: bool,
    /// Its eyes dart a little around where it looks.
    pub saccades: bool,
    /// Its node constraints apply.
    pub constraints: bool,
    /// Its spring bones swing, unless there are more of them than the world's minimum rating allows.
    pub springs: bool,
    /// Other avatars' hands push its spring bones.
    pub touchable: bool,
    /// For blinks and saccades. With 0, the world gives each avatar its own, by the order in which they were added.
    pub seed: u64,
}

impl Default for Behavior {
    fn default() -> Self {
        Self { blinks: true, saccades: true, constraints: true, springs: true, touchable: true, seed: 0 }
    }
}

/// One avatar's inputs, in its world's space. Each holds until it is set again, and shows from the next update on.
///
/// An [`Avatar`](crate::Avatar) has the same methods. Another thread reaches these through an [`AvatarLink`](crate::AvatarLink).
// What a distant avatar's update reads comes first, so that it fetches few cache lines.
#[derive(Debug)]
#[repr(C)]
pub struct AvatarInputs {
    /// This, and all below, is in the library's space.
    pub(super) root: Transform,
    /// How far the root has been carried, and has not walked, since the last update.
    pub(super) carried: Vec3,
    pub(super) pinned_tier: Option<AvatarLodTier>,
    pub(super) is_seen: bool,
    pub(super) is_removed: bool,
    /// The sum of its world's shifts of origin, which packets leave out.
    pub(super) origin: DVec3,
    pub(super) source: Source,
    pub(super) model: Model,
    /// Rises when anything changes that can move the pose, but for the root, trackers and visemes.
    pub(super) revision: u64,
    pub(super) behavior: Behavior,
    pub(super) tracking: TrackingInput,
    pub(super) face: FaceInput,
}

/// An update holds an avatar's inputs while its batch is posed, and another thread while it sets them.
#[derive(Clone, Debug)]
pub(super) struct SharedInputs(Arc<Mutex<AvatarInputs>>);

impl SharedInputs {
    pub fn new(model: &Model, origin: DVec3) -> Self {
        let mut face = FaceInput::default();
        face.wear(model, model);
        Self(Arc::new(Mutex::new(AvatarInputs {
            root: Transform::IDENTITY,
            carried: Vec3::ZERO,
            pinned_tier: None,
            is_seen: true,
            is_removed: false,
            origin,
            source: Source::Rest,
            model: model.clone(),
            revision: 0,
            behavior: Behavior::default(),
            tracking: TrackingInput::default(),
            face,
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, AvatarInputs> {
        // Each setter leaves the inputs valid, so a panic in a host's closure spoils nothing.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for what every update reads.
    pub fn prefetch(&self) {
        /// The lock, and as much of the tracking input as says that it is not in use.
        const BYTES: usize = 8 + std::mem::offset_of!(AvatarInputs, tracking) + 48;
        prefetch_bytes(Arc::as_ptr(&self.0).addr(), BYTES);
    }
}

/// Stores a value, and returns 1 if it differs from the last, else 0: what to add to a revision.
fn store<T: PartialEq>(slot: &mut T, value: T) -> u64 {
    let is_new = *slot != value;
    *slot = value;
    is_new.into()
}

pub(super) fn absent(index: usize, what: &str, count: usize) -> Error {
    error!(InvalidArgument, "there is no {what} {index}: the model has {count}")
}

fn entry<'a, T>(items: &'a mut [T], index: usize, what: &str) -> Result<&'a mut T> {
    let count = items.len();
    items.get_mut(index).ok_or_else(|| absent(index, what, count))
}

/// A host's transform in the library's space.
pub(super) fn convert_transform(transform: &Transform, space: Space) -> Result<Transform> {
    let checked = transform.checked();
    let checked =
        checked.ok_or_else(|| error!(InvalidArgument, "the transform is NaN or huge, or its rotation is zero"))?;
    Ok(space.inward().transform(&checked))
}

/// Where it is, and how much of it shows.
impl AvatarInputs {
    /// Places its root in the world. The root is the origin of the play space, on the floor.
    ///
    /// The whole body is carried along, as by a teleport or a moving platform.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn set_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error> {
        let before = self.replace_root(position, rotation)?;
        self.carried += Vec3::from(self.root.translation) - Vec3::from(before.translation);
        Ok(())
    }

    /// As [`Self::set_root`], but the avatar walks there: its feet stay on the ground and step. For stick locomotion.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn move_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error> {
        let before = self.replace_root(position, rotation)?;
        if let Source::Graph(graph) = &mut self.source {
            graph.walked += Vec3::from(self.root.translation) - Vec3::from(before.translation);
        }
        if self.tracking.is_in_use {
            self.tracking.walked = Some(self.root.change_since(&before) * self.tracking.walked.unwrap_or_default());
        }
        Ok(())
    }

    fn replace_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<Transform> {
        let root =
            convert_transform(&Transform { translation: position, rotation, scale: [1.0; 3] }, self.model.space())?;
        Ok(std::mem::replace(&mut self.root, root))
    }

    /// Holds it at a tier, whatever its distance and the crowd's budget. `None` lets go.
    pub fn pin_tier(&mut self, tier: Option<AvatarLodTier>) {
        self.pinned_tier = tier;
    }

    /// Says whether any camera sees it. One that is unseen keeps its tier and its place, but is not skinned, and unless
    /// its tier is pinned, not posed.
    pub fn set_seen(&mut self, is_seen: bool) {
        self.is_seen = is_seen;
    }

    /// Changes what it does by itself.
    pub fn set_behavior(&mut self, behavior: Behavior) {
        self.revision += store(&mut self.behavior, behavior);
    }

    /// Resizes the avatar, and the play space with it, so that its eyes are this high when it stands. With `None` it has
    /// its user's size once calibrated, and else its own.
    ///
    /// # Errors
    /// The height is not a positive number.
    pub fn set_eye_height(&mut self, height: Option<f32>) -> Result<(), Error> {
        let is_usable = height.is_none_or(|height| height > 0.0 && bounded(&[height]));
        ensure!(is_usable, InvalidArgument, "the eye height must be above 0");
        let metres = height.map(|height| height * self.model.space().inward().units);
        self.revision += store(&mut self.tracking.eye_height, metres);
        Ok(())
    }

    /// The factor by which the model is enlarged.
    pub(super) fn scale(&self) -> f32 {
        match &self.source {
            Source::Packets(packets) => clamp_scale(packets.placement.eye_height / self.model.0.figure.nominal_height),
            _ => self.tracking.scale(self.model.0.rig.humanoid.as_ref()),
        }
    }

    pub(super) fn shift_origin(&mut self, offset: Vec3) {
        self.root.translation = (Vec3::from(self.root.translation) + offset).into();
        self.carried += offset;
        self.origin += offset.as_dvec3();
        if let Gaze::Target(point) = &mut self.face.gaze {
            *point = (Vec3::from(*point) + offset).into();
        }
    }

    /// Asks for what posing reads.
    pub(super) fn prefetch_for_posing(&self) {
        prefetch_bytes(std::ptr::from_ref(&self.face).addr(), std::mem::offset_of!(FaceInput, tracking) + 1);
        if let Source::Packets(packets) = &self.source {
            packets.receiver.prefetch_body();
        }
    }

    pub(super) fn wear(&mut self, model: &Model) {
        self.face.wear(&self.model, model);
        self.source.wear(model);
        self.tracking.view = None;
        self.model = model.clone();
        self.revision += 1;
    }
}

/// Its source of animation.
impl AvatarInputs {
    /// Holds it at `time` seconds in one of the clips of `source`: its own model, or any humanoid in any space.
    ///
    /// Call it each frame to play the clip. Like a graph, a base pose and packets, it replaces whichever of those it had.
    ///
    /// # Errors
    /// There is no such clip, the time is not finite, or the clip is another model's and either is no humanoid.
    pub fn set_clip(&mut self, source: &Model, index: usize, time: f32) -> Result<(), Error> {
        ensure!(time.is_finite(), InvalidArgument, "the clip's time is {time}");
        match &mut self.source {
            Source::Clip(clip) if clip.is(source, index) => self.revision += store(&mut clip.time, time),
            _ => self.set_source(Source::Clip(ClipSource::new(source, index, time, &self.model)?)),
        }
        Ok(())
    }

    /// Sets a parameter of its graph. `speed`, `velocity_x` and `velocity_z` follow [`Self::move_root`] until one is set.
    ///
    /// # Errors
    /// It plays no graph, or the graph has no such parameter.
    pub fn set_parameter(&mut self, parameter: usize, value: f32) -> Result<(), Error> {
        let Source::Graph(graph) = &mut self.source else {
            return Err(error!(InvalidArgument, "the avatar plays no graph"));
        };
        ensure!(graph.parameters.set(parameter, value), InvalidArgument, "the graph has no parameter {parameter}");
        graph.follows_root &= parameter >= MOTION_PARAMETERS.len();
        Ok(())
    }

    /// Takes the pose of the host's own animator: each of the model's bones, relative to its parent.
    ///
    /// # Errors
    /// There is not one for each bone, or a number is unusable.
    pub fn set_base_pose(&mut self, locals: &[Transform]) -> Result<(), Error> {
        let (given, count) = (locals.len(), self.model.bones().len());
        ensure!(given == count, InvalidArgument, "the pose has {given} bones, but the model has {count}");
        let is_usable = locals.iter().all(|local| local.checked().is_some());
        ensure!(is_usable, InvalidArgument, "a bone is NaN or huge, or its rotation is zero");
        let conversion = self.model.space().conversion().map(|outward| outward.inverse());
        let convert = |local: Transform| conversion.map_or(local, |inward| inward.transform(&local));
        let converted = locals.iter().filter_map(Transform::checked).map(convert);
        match &mut self.source {
            Source::Host(held) => {
                self.revision += held.iter_mut().zip(converted).map(|(held, new)| store(held, new)).sum::<u64>()
            }
            _ => self.set_source(Source::Host(converted.collect())),
        }
        Ok(())
    }

    /// Takes a packet as it arrives, in any order. From the first on, packets set its root, size and pose.
    ///
    /// # Errors
    /// The bytes are no packet, or one of a later version. Playback goes on without it.
    pub fn receive_packet(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if let Source::Packets(packets) = &self.source {
            packets.receiver.prefetch_queue();
        }
        let packet = EncodedPacket::open(bytes)?;
        if let Source::Packets(packets) = &mut self.source {
            packets.receiver.receive(packet);
            self.revision += 1;
        } else {
            let packets = PacketSource::new(&packet);
            self.root = packets.root(self.origin);
            self.set_source(Source::Packets(packets));
        }
        Ok(())
    }

    /// The seconds for which playback holds the tardiest recent packets: how long to hold its audio back.
    pub fn packet_delay(&self) -> Option<f32> {
        if let Source::Packets(packets) = &self.source { Some(packets.receiver.delay()) } else { None }
    }

    /// Takes it out of its clip, graph, base pose or packets.
    pub fn clear_animation(&mut self) {
        if !matches!(self.source, Source::Rest) {
            self.set_source(Source::Rest);
        }
    }

    pub(super) fn set_source(&mut self, source: Source) {
        self.source = source;
        self.revision += 1;
    }
}

/// Its user's body.
impl AvatarInputs {
    /// Replaces the trackers: joints' poses, or devices' once the avatar is calibrated. The head drives the body.
    ///
    /// A tracker that goes fades out within a second, but the head stays where it was. One whose numbers are unusable
    /// counts as absent, and raises one [`Warning`](crate::Warning).
    pub fn set_tracking(&mut self, frame: &TrackingFrame) {
        let inward = self.model.space().inward();
        self.tracking.set_devices(&frame.map(|target| target.converted(&inward)));
    }

    /// Lets go of trackers and fingers at once. The avatar returns to its animation, or to rest.
    pub fn clear_tracking(&mut self) {
        self.tracking.clear();
    }

    /// Sets the ground under the left and the right foot, relative to the root. At first it is level, at height 0.
    ///
    /// # Errors
    /// A number is not finite, or a slope is steeper than 75 degrees.
    pub fn set_ground(&mut self, ground: [Ground; 2]) -> Result<(), Error> {
        let inward = self.model.space().inward();
        let ground = ground.map(|Ground { point, normal }| Ground {
            point: inward.point(point),
            normal: Vec3::from(inward.direction(normal)).normalize_or_zero().into(),
        });
        let is_usable = ground.iter().all(|ground| bounded(&ground.point) && ground.normal[1] >= STEEPEST);
        ensure!(is_usable, InvalidArgument, "the ground is NaN or huge, or its normal does not point up");
        self.tracking.ground = Some(ground);
        Ok(())
    }

    /// Changes how the body follows its trackers.
    pub fn set_body_config(&mut self, config: BodyConfig) {
        self.tracking.config = config;
    }

    /// Curls a hand's fingers, from the thumb on: 0 is straight and 1 a fist. NaN counts as 0.
    pub fn set_finger_curls(&mut self, side: Side, curls: [f32; 5]) {
        self.tracking.set_fingers(side, Fingers::Curls(curls));
    }

    /// Spreads the fingers that curls leave straight: 0 is together and 1 wide apart, as in a V. NaN counts as 0.
    ///
    /// A hand that has no curls yet is opened. A tracked hand has its own spread, and keeps this for when curls are set.
    pub fn set_finger_spread(&mut self, side: Side, spread: f32) {
        self.tracking.spreads[side as usize] = saturate(spread);
        if self.tracking.fingers[side as usize].is_none() {
            self.set_finger_curls(side, [0.0; 5]);
        }
    }

    /// Poses a hand from the positions of OpenXR's 26 joints, in its order, in the play space. The wrist takes the place of
    /// that hand's tracker until curls are set or the hand is lost, which `None` and NaN both say. Its fingers then stay.
    pub fn set_hand_joints(&mut self, side: Side, positions: Option<&[[f32; 3]; 26]>) {
        let inward = self.model.space().inward();
        let seen = positions.filter(|joints| bounded(joints.as_flattened()) && joints[WRIST] != joints[MIDDLE_KNUCKLE]);
        let fingers = match (seen, self.tracking.fingers[side as usize]) {
            (Some(joints), _) => Fingers::tracked(side, &joints.map(|joint| inward.point(joint).into())),
            (None, Some(Fingers::Tracked(_, bones))) => Fingers::Tracked(None, bones),
            (None, _) => return,
        };
        self.tracking.set_fingers(side, fingers);
    }
}

/// Its face and its meshes.
impl AvatarInputs {
    /// Sets the weight of one of [`Model::expressions`], clamped to 0..=1. NaN counts as 0.
    ///
    /// # Errors
    /// The model has no such expression.
    pub fn set_expression(&mut self, index: usize, weight: f32) -> Result<(), Error> {
        let changes = store(entry(&mut self.face.expressions, index, "expression")?, saturate(weight));
        self.note_face(changes);
        Ok(())
    }

    /// Sets the weight of one of [`Model::morphs`], in place of its default. Expressions and visemes add to it,
    /// and a clip that animates it replaces it.
    ///
    /// It is clamped to -100..=100, and NaN counts as 0.
    ///
    /// # Errors
    /// The model has no such morph.
    pub fn set_morph(&mut self, index: usize, weight: f32) -> Result<(), Error> {
        let changes = store(entry(&mut self.face.morphs, index, "morph")?, Morph::usable_weight(weight));
        self.note_face(changes);
        Ok(())
    }

    /// Switches one of [`Model::meshes`] on or off. One that is off is not skinned, so its submeshes must not be drawn.
    ///
    /// # Errors
    /// The model has no such mesh.
    pub fn set_mesh_shown(&mut self, index: usize, shown: bool) -> Result<(), Error> {
        let changes = store(entry(&mut self.face.shown_meshes, index, "mesh")?, shown);
        self.face.mesh_revision += changes;
        self.note_face(changes);
        Ok(())
    }

    /// Sets a weight from 0 to 1 for each of [`ARKIT_SHAPES`](crate::ARKIT_SHAPES), which stops blinks and saccades until
    /// `None` is set. A model that lacks the shapes uses the blinks, gaze and vowels that it has.
    pub fn set_face_tracking(&mut self, weights: Option<&[f32; 52]>) {
        let changes = store(&mut self.face.tracking, weights.map(|weights| weights.map(saturate)));
        self.note_face(changes);
    }

    fn note_face(&mut self, changes: u64) {
        self.face.revision += changes;
        self.revision += changes;
    }

    /// Sets the visemes that the mouth moves toward while it has no voice.
    pub fn set_visemes(&mut self, weights: &VisemeWeights) {
        self.face.visemes = VisemeWeights(weights.0.map(saturate));
    }

    /// Makes the mouth follow what a voice hears from now on, or with `None`, the visemes that were set.
    pub fn set_voice(&mut self, voice: Option<&Voice>) {
        self.listen(voice.map(|voice| Listener::new(voice.feed.clone())));
    }

    pub(crate) fn listen(&mut self, listener: Option<Listener>) {
        if !listener.as_ref().zip(self.face.voice.as_ref()).is_some_and(|(new, old)| new.shares_feed(old)) {
            self.face.voice = listener;
        }
    }

    /// Sets where it looks. The eyes turn as far as the model's author allows.
    ///
    /// # Errors
    /// A number is not finite.
    pub fn set_gaze(&mut self, gaze: Gaze) -> Result<(), Error> {
        let inward = self.model.space().inward();
        let (gaze, is_usable) = match gaze {
            Gaze::Ahead => (gaze, true),
            Gaze::Target(point) => (Gaze::Target(inward.point(point)), bounded(&point)),
            Gaze::Eyes(both) => {
                (Gaze::Eyes(both.map(|direction| inward.direction(direction))), bounded(both.as_flattened()))
            }
        };
        ensure!(is_usable, InvalidArgument, "the gaze is NaN or huge");
        self.revision += store(&mut self.face.gaze, gaze);
        Ok(())
    }
}
