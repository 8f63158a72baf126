//! An attachment: the anchored pose of a seat, a target or a grab, with a weight that fades in when it is set and out
//! when it is released.
//!
//! While it is set, an attachment follows its anchor. Once released, it coasts to a stop relative to the root, with
//! exponentially decaying velocity.

use glam::Vec3;

use crate::math::{EasedWeight, Transform};
use crate::world::vehicles::{Anchor, Vehicles};
use crate::world::warner::{IgnoredInput, Warner};

/// The time constant with which a released attachment slows down.
const COASTING_SECONDS: f32 = 0.1;
/// The limit on an attachment's measured speed, in metres a second, so that a jump of its anchor does not fling it.
const MAX_SPEED: f32 = 5.0;
/// The root has teleported if in one frame it moves this many metres further than `MAX_SPEED` allows.
const ROOT_JUMP_DISTANCE: f32 = 0.1;
/// The root has also teleported if it rotates by more than this many radians in one frame.
const ROOT_JUMP_ANGLE: f32 = 0.3;

/// An attachment as the host has set it, in the library's space.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct AttachmentRequest<T> {
    pub settings: T,
    pub anchor: Anchor,
    /// Relative to `anchor`.
    pub pose: Transform,
    /// The length of the fade in, and of the fade out.
    pub fade_seconds: f32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Attachment<T> {
    request: AttachmentRequest<T>,
    is_released: bool,
    fade: EasedWeight,
    /// The pose relative to the root, as of this frame. `None` until the anchor has been found.
    resolved_pose: Option<Transform>,
    /// The position of `resolved_pose` when time last passed.
    last_position: Option<Vec3>,
    /// In metres a second, relative to the root.
    velocity: Vec3,
    /// The root in the world, as of the last advance.
    last_root: Option<Transform>,
    /// If the attachment was set again while it faded out: its pose at that moment, and that pose's remaining weight.
    resume_blend: Option<(Transform, EasedWeight)>,
}

/// Holds an attachment from when it is set until it has faded out.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct AttachmentSlot<T>(Option<Attachment<T>>);

/// An attachment's pose and weight in one frame.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct ResolvedAttachment<T> {
    pub settings: T,
    /// Relative to the root.
    pub pose: Transform,
    pub weight: f32,
}

/// The data that an attachment's anchor is resolved with.
#[derive(Clone, Copy)]
pub(in crate::world) struct AnchorContext<'a> {
    pub root: &'a Transform,
    pub vehicles: &'a Vehicles,
    pub warner: &'a Warner,
}

impl<T> Default for AttachmentSlot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Copy> AttachmentSlot<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Sets or moves the attachment. `None` releases it.
    pub fn set(&mut self, request: Option<AttachmentRequest<T>>) {
        match (&mut self.0, request) {
            (Some(attachment), Some(request)) => attachment.renew(request),
            (None, Some(request)) => self.0 = Some(Attachment::new(request)),
            (Some(attachment), None) => {
                attachment.is_released = true;
                attachment.fade.fall(attachment.request.fade_seconds);
            }
            (None, None) => {}
        }
    }

    pub fn advance(&mut self, anchors: AnchorContext<'_>, dt: f32) {
        if let Some(attachment) = &mut self.0 {
            attachment.advance(anchors, dt);
        }
        self.0.take_if(|attachment| attachment.fade.has_faded_out());
    }

    /// Returns `None` if the slot is empty, or its anchor has not been found yet.
    pub fn get(&self) -> Option<ResolvedAttachment<T>> {
        let attachment = self.0.as_ref()?;
        Some(ResolvedAttachment {
            settings: attachment.request.settings,
            pose: attachment.resolved_pose?,
            weight: attachment.fade.weight(),
        })
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        let Some(attachment) = &mut self.0 else { return };
        if attachment.request.anchor == Anchor::World {
            attachment.request.pose.translate(offset);
        }
        if let Some(root) = &mut attachment.last_root {
            root.translate(offset);
        }
    }
}

impl<T> Attachment<T> {
    fn new(request: AttachmentRequest<T>) -> Self {
        Self {
            fade: EasedWeight::rising(request.fade_seconds),
            request,
            is_released: false,
            resolved_pose: None,
            last_position: None,
            velocity: Vec3::ZERO,
            last_root: None,
            resume_blend: None,
        }
    }

    /// Replaces the request. An attachment that was fading out fades back in, and blends over from where it was.
    fn renew(&mut self, request: AttachmentRequest<T>) {
        if std::mem::take(&mut self.is_released) {
            self.resume_blend =
                self.resolved_pose.map(|resolved_pose| (resolved_pose, EasedWeight::falling(request.fade_seconds)));
            self.fade.rise(request.fade_seconds);
        }
        self.request = request;
    }

    fn advance(&mut self, anchors: AnchorContext<'_>, dt: f32) {
        let has_root_jumped = self.last_root.replace(*anchors.root).is_some_and(|last| {
            last.position().distance(anchors.root.position()) > ROOT_JUMP_DISTANCE + MAX_SPEED * dt
                || last.quat().angle_between(anchors.root.quat()) > ROOT_JUMP_ANGLE
        });
        if has_root_jumped {
            self.last_position = None;
        }
        if self.is_released && has_root_jumped {
            self.stay_if_nearer(anchors);
        } else if self.is_released {
            self.coast(dt);
        } else {
            self.follow_anchor(anchors, dt);
        }
        if self.resolved_pose.is_some() {
            self.fade.advance(dt);
        }
    }

    /// Handles a teleport of the root after release. If the root lands no further from the attachment, as when an
    /// avatar is moved to a chair to get up from it, the attachment stays where it is in the world. Otherwise it goes
    /// with the root.
    fn stay_if_nearer(&mut self, AnchorContext { root, vehicles, .. }: AnchorContext<'_>) {
        let pose = vehicles.resolve(self.request.anchor, &self.request.pose, root).ok();
        let old_distance = self.resolved_pose.map_or(0.0, |resolved_pose| resolved_pose.position().length());
        self.resolved_pose =
            pose.filter(|pose| pose.position().length() < old_distance + ROOT_JUMP_DISTANCE).or(self.resolved_pose);
        self.velocity = Vec3::ZERO;
    }

    /// Moves a released attachment relative to the root, so that a body which walks or teleports away is not pulled
    /// back.
    fn coast(&mut self, dt: f32) {
        let decay = (-dt / COASTING_SECONDS).exp();
        if let Some(resolved_pose) = &mut self.resolved_pose {
            resolved_pose.translate(self.velocity * COASTING_SECONDS * (1.0 - decay));
        }
        self.velocity *= decay;
    }

    /// Resolves the pose against its anchor, and measures its velocity for a later release.
    fn follow_anchor(&mut self, AnchorContext { root, vehicles, warner }: AnchorContext<'_>, dt: f32) {
        let mut pose = match vehicles.resolve(self.request.anchor, &self.request.pose, root) {
            Ok(pose) => pose,
            Err(vehicle) => return warner.warn(IgnoredInput::UnknownVehicle(vehicle)),
        };
        if let Some((from, fade)) = &mut self.resume_blend {
            fade.advance(dt);
            pose = pose.blended(from, fade.weight());
        }
        self.resume_blend.take_if(|(_, fade)| fade.has_faded_out());
        self.resolved_pose = Some(pose);
        if dt > 0.0 {
            let last = self.last_position.replace(pose.position()).unwrap_or(pose.position());
            self.velocity = (pose.position() - last).clamp_length_max(MAX_SPEED * dt) / dt;
        }
    }
}
