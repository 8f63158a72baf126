//! All of one avatar's inputs, and the lock around them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{DVec3, Vec3};

use super::actions::{Actions, Sitting};
use super::appearance::apply_appearance;
use super::attachment::AnchorContext;
use super::face::{FaceInput, Gaze};
use super::ride::RideState;
use super::source::AnimationSource;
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

/// The things that an avatar does automatically. All but `springs_hit_own_hands` and `springs_hit_floor` are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Behavior {
    /// The avatar blinks every few seconds.
    pub blinks: bool,
    /// The eyes dart a little around the point that they look at.
    pub saccades: bool,
    /// The model's node constraints apply.
    pub constraints: bool,
    /// Spring bones swing, unless there are more of them than the world's minimum rating allows.
    pub springs: bool,
    /// Other avatars' hands push the avatar's spring bones.
    pub touchable: bool,
    /// The avatar's own hands push its spring bones.
    pub springs_hit_own_hands: bool,
    /// Spring bones stay above the ground.
    pub springs_hit_floor: bool,
    /// The brows rise on the words that the voice stresses, unless the face is tracked.
    pub speech_brows: bool,
    /// The head nods and sways with the voice, unless the face is tracked, or trackers, packets, a target or an
    /// override place the head.
    pub speech_head: bool,
    /// The random seed for blinks, saccades and sway. With 0, each avatar gets a different one, from the order in which
    /// they were added.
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
            springs_hit_own_hands: false,
            springs_hit_floor: false,
            speech_brows: true,
            speech_head: true,
            seed: 0,
        }
    }
}

/// One avatar's inputs, in its world's space. Each holds until it is set again, and shows from the next update on.
///
/// An [`Avatar`](crate::Avatar) has the same methods. Another thread reaches these through an
/// [`AvatarLink`](crate::AvatarLink).
// The fields that a distant avatar's update reads come first, so that it fetches few cache lines. All are in the
// library's space.
#[derive(Debug)]
#[repr(C)]
pub struct AvatarInputs {
    /// The root's pose in the world.
    pub(in crate::world) root: Transform,
    /// How far the root has moved since the last update other than by walking: by a teleport, a vehicle or a shift of
    /// origin.
    pub(in crate::world) carried_offset: Vec3,
    pub(in crate::world) pinned_tier: Option<AvatarLodTier>,
    pub(in crate::world) is_seen: bool,
    pub(in crate::world) is_removed: bool,
    /// Whether `ride` needs to be read: the avatar rides a vehicle, or plays packets that have ever had one.
    pub(in crate::world) may_ride: bool,
    pub(in crate::world) actions: Option<Box<Actions>>,
    /// The sum of the world's shifts of origin, which packets leave out.
    pub(in crate::world) origin: DVec3,
    pub(in crate::world) source: AnimationSource,
    pub(in crate::world) model: Model,
    /// Rises when anything changes that can move the pose, except the root, trackers and visemes. A rise wakes a
    /// sleeping avatar.
    pub(in crate::world) revision: u64,
    pub(in crate::world) behavior: Behavior,
    pub(in crate::world) tracking: TrackingInput,
    pub(in crate::world) face: FaceInput,
    pub(in crate::world) ride: RideState,
    pub(in crate::world) warner: Arc<Warner>,
}

/// An avatar's inputs behind their lock. An update holds the lock while the avatar's batch is posed, and a setter while
/// it runs.
#[derive(Clone, Debug)]
pub(in crate::world) struct SharedInputs(Arc<Mutex<AvatarInputs>>);

impl SharedInputs {
    pub fn new(Identity { model, warner, .. }: &Identity, origin: DVec3) -> Self {
        let mut face = FaceInput { appearance_epoch: fastrand::u32(..), ..FaceInput::default() };
        face.change_model(model, model);
        Self(Arc::new(Mutex::new(AvatarInputs {
            root: Transform::IDENTITY,
            carried_offset: Vec3::ZERO,
            pinned_tier: None,
            is_seen: true,
            is_removed: false,
            may_ride: false,
            actions: None,
            origin,
            source: AnimationSource::Rest,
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

    /// Prefetches the fields that every update reads.
    pub fn prefetch(&self) {
        /// The mutex's state, which comes before the inputs.
        const LOCK_BYTES: usize = 8;
        /// The start of `TrackingInput`, which is all that is read of an untracked avatar's.
        const TRACKING_BYTES: usize = 48;
        const BYTES: usize = LOCK_BYTES + std::mem::offset_of!(AvatarInputs, tracking) + TRACKING_BYTES;
        prefetch_bytes(Arc::as_ptr(&self.0).addr(), BYTES);
    }
}

/// Stores a value. Returns the amount to add to a revision: 1 if the value differs from the old one, and else 0.
pub(super) fn store_counting_change<T: PartialEq>(slot: &mut T, value: T) -> u64 {
    let is_new = *slot != value;
    *slot = value;
    is_new.into()
}

/// The error for an index past the model's `count` items of the kind `what`.
pub(in crate::world) fn missing_item_error(index: usize, what: &str, count: usize) -> Error {
    error!(InvalidArgument, "there is no {what} {index}: the model has {count}")
}

pub(super) fn item_mut<'a, T>(items: &'a mut [T], index: usize, what: &str) -> Result<&'a mut T> {
    let count = items.len();
    items.get_mut(index).ok_or_else(|| missing_item_error(index, what, count))
}

/// Validates a host's transform, and converts it from `space` to the library's space.
pub(in crate::world) fn convert_transform(transform: &Transform, space: Space) -> Result<Transform> {
    let checked = transform.sanitized();
    let checked =
        checked.ok_or_else(|| error!(InvalidArgument, "the transform is NaN or huge, or its rotation is zero"))?;
    Ok(space.to_internal().transform(&checked))
}

/// The methods that the passes and the world use.
impl AvatarInputs {
    /// The factor by which the model is enlarged.
    pub(in crate::world) fn scale(&self) -> f32 {
        match &self.source {
            AnimationSource::Packets(packets) => self
                .tracking
                .limit_scale(packets.placement.eye_height / self.model.prepared.measurements.nominal_height),
            _ => self.tracking.scale(self.model.prepared.rig.humanoid.as_ref()),
        }
    }

    pub(in crate::world) fn shift_origin(&mut self, offset: Vec3) {
        self.root.translate(offset);
        self.ride.shift_origin(offset);
        if let Some(actions) = &mut self.actions {
            actions.shift_origin(offset);
        }
        self.carried_offset += offset;
        self.origin += offset.as_dvec3();
        if let Gaze::Target(point) = &mut self.face.gaze {
            *point = (Vec3::from(*point) + offset).into();
        }
    }

    /// Whether a seat, a target, an emote, a grab or a cross-fade is active in this frame.
    pub(in crate::world) fn has_active_actions(&self) -> bool {
        self.actions.as_ref().is_some_and(|actions| actions.is_active)
    }

    /// Advances the actions by `dt` seconds. The root must be up to date.
    #[inline]
    pub(in crate::world) fn advance_actions(&mut self, vehicles: &Vehicles, dt: f32) {
        if let Some(actions) = &mut self.actions {
            actions.advance(AnchorContext { root: &self.root, vehicles, warner: &self.warner }, dt);
        }
    }

    pub(in crate::world) fn sitting(&self) -> Option<&Sitting> {
        self.actions.as_ref()?.sitting.as_ref()
    }

    /// The joints to solve for, in the unscaled model's metres, and moved with the play space by any seat.
    pub(in crate::world) fn tracked_joints(&self) -> TrackingFrame {
        let joints = self.tracking.targets();
        self.sitting().map_or(joints, |sitting| joints.map(|joint| sitting.seated.move_with_view(joint)))
    }

    /// Whether the avatar is a copy of a remote one, which packets drive.
    pub(super) fn plays_packets(&self) -> bool {
        matches!(self.source, AnimationSource::Packets(_))
    }

    pub(super) fn require_humanoid(&self) -> Result<()> {
        ensure!(self.model.prepared.rig.humanoid.is_some(), InvalidArgument, "the avatar is no humanoid");
        Ok(())
    }

    /// Prefetches the fields that posing reads.
    pub(in crate::world) fn prefetch_for_posing(&self) {
        prefetch_bytes(std::ptr::from_ref(&self.face).addr(), std::mem::offset_of!(FaceInput, tracking) + 1);
        if let AnimationSource::Packets(packets) = &self.source {
            packets.receiver.prefetch_body();
        }
    }

    /// Keeps the inputs that still apply to a new model, and resets the others.
    pub(in crate::world) fn change_model(&mut self, model: &Model) {
        self.face.change_model(&self.model, model);
        if let Some(appearance) = self.face.received.take() {
            apply_appearance(&appearance, model, &mut self.face);
            self.face.received = Some(appearance);
        }
        self.source.change_model(model);
        if let Some(actions) = &mut self.actions {
            actions.change_model(model);
        }
        self.tracking.view_offset = None;
        self.model = model.clone();
        self.revision += 1;
    }
}
