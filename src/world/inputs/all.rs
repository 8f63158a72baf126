//! All of one avatar's inputs, and the lock around them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{DVec3, Vec3};

use super::actions::{Actions, Sitting};
use super::appearance::put_on;
use super::face::{FaceInput, Gaze};
use super::hold::Anchors;
use super::ride::RideState;
use super::source::Source;
use super::tracking::TrackingInput;
use crate::error::{Error, Result, ensure, error};
use crate::ik::TrackingFrame;
use crate::lod::AvatarLodTier;
use crate::math::simd::prefetch_bytes;
use crate::math::{Space, Transform};
use crate::model::Model;
use crate::world::identity::Identity;
use crate::world::vehicles::Vehicles;
use crate::world::warner::Warner;

/// What an avatar does by itself. All but `own_hands` and `floor` is on by default.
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
    /// Its own hands push its spring bones.
    pub own_hands: bool,
    /// Its spring bones stay above the ground.
    pub floor: bool,
    /// Its brows rise on the words that its voice stresses, unless its face is tracked.
    pub speech_brows: bool,
    /// Its head nods and sways with its voice, unless its face is tracked, or trackers, packets, a target or an
    /// override place the head.
    pub speech_head: bool,
    /// For blinks, saccades and sway. With 0, the world gives each avatar its own, by the order in which they were added.
    pub seed: u64,
}

impl Default for Behavior {
    fn default() -> Self {
        Self {
            blinks: true,
            saccades: true,
            constraints: true,
            springs: true,
            touchable: true,
            own_hands: false,
            floor: false,
            speech_brows: true,
            speech_head: true,
            seed: 0,
        }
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
    pub(in crate::world) root: Transform,
    /// How far the root has been carried, and has not walked, since the last update.
    pub(in crate::world) carried: Vec3,
    pub(in crate::world) pinned_tier: Option<AvatarLodTier>,
    pub(in crate::world) is_seen: bool,
    pub(in crate::world) is_removed: bool,
    /// Whether `ride` need be read: it rides, or is a copy that ever has.
    pub(in crate::world) may_ride: bool,
    pub(in crate::world) actions: Option<Box<Actions>>,
    /// The sum of its world's shifts of origin, which packets leave out.
    pub(in crate::world) origin: DVec3,
    pub(in crate::world) source: Source,
    pub(in crate::world) model: Model,
    /// Rises when anything changes that can move the pose, but for the root, trackers and visemes.
    pub(in crate::world) revision: u64,
    pub(in crate::world) behavior: Behavior,
    pub(in crate::world) tracking: TrackingInput,
    pub(in crate::world) face: FaceInput,
    pub(in crate::world) ride: RideState,
    pub(in crate::world) warner: Arc<Warner>,
}

/// An update holds an avatar's inputs while its batch is posed, and another thread while it sets them.
#[derive(Clone, Debug)]
pub(in crate::world) struct SharedInputs(Arc<Mutex<AvatarInputs>>);

impl SharedInputs {
    pub fn new(Identity { model, warner, .. }: &Identity, origin: DVec3) -> Self {
        let mut face = FaceInput { appearance_epoch: fastrand::u32(..), ..FaceInput::default() };
        face.wear(model, model);
        Self(Arc::new(Mutex::new(AvatarInputs {
            root: Transform::IDENTITY,
            carried: Vec3::ZERO,
            pinned_tier: None,
            is_seen: true,
            is_removed: false,
            may_ride: false,
            actions: None,
            origin,
            source: Source::Rest,
            model: model.clone(),
            revision: 0,
            behavior: Behavior::default(),
            tracking: TrackingInput::default(),
            face,
            ride: RideState::default(),
            warner: warner.clone(),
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
pub(super) fn store<T: PartialEq>(slot: &mut T, value: T) -> u64 {
    let is_new = *slot != value;
    *slot = value;
    is_new.into()
}

pub(in crate::world) fn absent(index: usize, what: &str, count: usize) -> Error {
    error!(InvalidArgument, "there is no {what} {index}: the model has {count}")
}

pub(super) fn entry<'a, T>(items: &'a mut [T], index: usize, what: &str) -> Result<&'a mut T> {
    let count = items.len();
    items.get_mut(index).ok_or_else(|| absent(index, what, count))
}

/// A host's transform in the library's space.
pub(in crate::world) fn convert_transform(transform: &Transform, space: Space) -> Result<Transform> {
    let checked = transform.checked();
    let checked =
        checked.ok_or_else(|| error!(InvalidArgument, "the transform is NaN or huge, or its rotation is zero"))?;
    Ok(space.inward().transform(&checked))
}

/// What the passes ask of them.
impl AvatarInputs {
    /// The factor by which the model is enlarged.
    pub(in crate::world) fn scale(&self) -> f32 {
        match &self.source {
            Source::Packets(packets) => {
                self.tracking.limit_scale(packets.placement.eye_height / self.model.0.figure.nominal_height)
            }
            _ => self.tracking.scale(self.model.0.rig.humanoid.as_ref()),
        }
    }

    pub(in crate::world) fn shift_origin(&mut self, offset: Vec3) {
        self.root.shift(offset);
        self.ride.shift_origin(offset);
        if let Some(actions) = &mut self.actions {
            actions.shift_origin(offset);
        }
        self.carried += offset;
        self.origin += offset.as_dvec3();
        if let Gaze::Target(point) = &mut self.face.gaze {
            *point = (Vec3::from(*point) + offset).into();
        }
    }

    /// Whether a seat, a target, an emote, a grab or a fade is at work, as of this frame.
    pub(in crate::world) fn is_acting(&self) -> bool {
        self.actions.as_ref().is_some_and(|actions| actions.is_active)
    }

    /// Lets time pass for those. The root is up to date.
    #[inline]
    pub(in crate::world) fn advance_actions(&mut self, vehicles: &Vehicles, dt: f32) {
        if let Some(actions) = &mut self.actions {
            actions.advance(Anchors { root: &self.root, vehicles, warner: &self.warner }, dt);
        }
    }

    pub(in crate::world) fn sitting(&self) -> Option<&Sitting> {
        self.actions.as_ref()?.sitting.as_ref()
    }

    /// The joints to solve for, in the model's own size, and moved with the view by any seat.
    pub(in crate::world) fn tracked_joints(&self) -> TrackingFrame {
        let joints = self.tracking.targets();
        self.sitting().map_or(joints, |sitting| joints.map(|joint| sitting.seated.carry(joint)))
    }

    pub(super) fn is_copy(&self) -> bool {
        matches!(self.source, Source::Packets(_))
    }

    pub(super) fn require_humanoid(&self) -> Result<()> {
        ensure!(self.model.0.rig.humanoid.is_some(), InvalidArgument, "the avatar is no humanoid");
        Ok(())
    }

    /// Asks for what posing reads.
    pub(in crate::world) fn prefetch_for_posing(&self) {
        prefetch_bytes(std::ptr::from_ref(&self.face).addr(), std::mem::offset_of!(FaceInput, tracking) + 1);
        if let Source::Packets(packets) = &self.source {
            packets.receiver.prefetch_body();
        }
    }

    pub(in crate::world) fn wear(&mut self, model: &Model) {
        self.face.wear(&self.model, model);
        if let Some(appearance) = self.face.received.take() {
            put_on(&appearance, model, &mut self.face);
            self.face.received = Some(appearance);
        }
        self.source.wear(model);
        if let Some(actions) = &mut self.actions {
            actions.wear(model);
        }
        self.tracking.view = None;
        self.model = model.clone();
        self.revision += 1;
    }
}
