//! A pose that something holds on to, as a hand does to a prop. It fades in when it is set, and out when it is let go.

use glam::Vec3;

use crate::math::{Fade, Transform};
use crate::world::vehicles::{Anchor, Vehicles};
use crate::world::warner::{IgnoredInput, Warner};

/// One that is let go loses most of its speed in these seconds. It had at most so many metres a second.
const COASTING_SECONDS: f32 = 0.1;
const MAX_SPEED: f32 = 5.0;
/// A root has jumped if it has gone so many metres beyond that speed, or turned by so many radians, in one frame.
const ROOT_JUMP: f32 = 0.1;
const ROOT_JUMP_ANGLE: f32 = 0.3;

/// What the host has set, in the library's space.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Request<T> {
    pub settings: T,
    pub anchor: Anchor,
    pub pose: Transform,
    /// Of a fade in or out.
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Hold<T> {
    request: Request<T>,
    is_let_go: bool,
    fade: Fade,
    /// Relative to the root, as of this frame. `None` until its anchor has been found.
    shown: Option<Transform>,
    /// Where that was when time last passed, and how fast it went.
    last_position: Option<Vec3>,
    velocity: Vec3,
    /// The root in the world, as of the last advance.
    last_root: Option<Transform>,
    /// If it was set again while it faded out: where it was then, and how much of that is left.
    eased_from: Option<(Transform, Fade)>,
}

/// Room for one hold.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct HoldSlot<T>(Option<Hold<T>>);

/// A hold in one frame.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Held<T> {
    pub settings: T,
    /// Relative to the root.
    pub pose: Transform,
    pub weight: f32,
}

/// What a hold's anchor is looked up in.
#[derive(Clone, Copy)]
pub(in crate::world) struct Anchors<'a> {
    pub root: &'a Transform,
    pub vehicles: &'a Vehicles,
    pub warner: &'a Warner,
}

impl<T> Default for HoldSlot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Copy> HoldSlot<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// `None` lets go.
    pub fn set(&mut self, request: Option<Request<T>>) {
        match (&mut self.0, request) {
            (Some(hold), Some(request)) => hold.renew(request),
            (None, Some(request)) => self.0 = Some(Hold::new(request)),
            (Some(hold), None) => {
                hold.is_let_go = true;
                hold.fade.fall(hold.request.seconds);
            }
            (None, None) => {}
        }
    }

    pub fn advance(&mut self, anchors: Anchors<'_>, dt: f32) {
        if let Some(hold) = &mut self.0 {
            hold.advance(anchors, dt);
        }
        self.0.take_if(|hold| hold.fade.is_over());
    }

    pub fn get(&self) -> Option<Held<T>> {
        let hold = self.0.as_ref()?;
        Some(Held { settings: hold.request.settings, pose: hold.shown?, weight: hold.fade.weight() })
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        let Some(hold) = &mut self.0 else { return };
        if hold.request.anchor == Anchor::World {
            hold.request.pose.shift(offset);
        }
        if let Some(root) = &mut hold.last_root {
            root.shift(offset);
        }
    }
}

impl<T> Hold<T> {
    fn new(request: Request<T>) -> Self {
        Self {
            fade: Fade::rising(request.seconds),
            request,
            is_let_go: false,
            shown: None,
            last_position: None,
            velocity: Vec3::ZERO,
            last_root: None,
            eased_from: None,
        }
    }

    fn renew(&mut self, request: Request<T>) {
        if std::mem::take(&mut self.is_let_go) {
            self.eased_from = self.shown.map(|shown| (shown, Fade::falling(request.seconds)));
            self.fade.rise(request.seconds);
        }
        self.request = request;
    }

    fn advance(&mut self, anchors: Anchors<'_>, dt: f32) {
        let has_root_jumped = self.last_root.replace(*anchors.root).is_some_and(|last| {
            last.position().distance(anchors.root.position()) > ROOT_JUMP + MAX_SPEED * dt
                || last.quat().angle_between(anchors.root.quat()) > ROOT_JUMP_ANGLE
        });
        if has_root_jumped {
            self.last_position = None;
        }
        if self.is_let_go && has_root_jumped {
            self.stay_if_nearer(anchors);
        } else if self.is_let_go {
            self.coast(dt);
        } else {
            self.follow(anchors, dt);
        }
        if self.shown.is_some() {
            self.fade.advance(dt);
        }
    }

    /// A root that jumps toward it, as to a chair to get up from, leaves it where it is in the world.
    fn stay_if_nearer(&mut self, Anchors { root, vehicles, .. }: Anchors<'_>) {
        let pose = vehicles.resolve(self.request.anchor, &self.request.pose, root).ok();
        let old_distance = self.shown.map_or(0.0, |shown| shown.position().length());
        self.shown = pose.filter(|pose| pose.position().length() < old_distance + ROOT_JUMP).or(self.shown);
        self.velocity = Vec3::ZERO;
    }

    /// It goes with the root from here on, so that a body which walks or teleports away is not pulled back.
    fn coast(&mut self, dt: f32) {
        let kept = (-dt / COASTING_SECONDS).exp();
        if let Some(shown) = &mut self.shown {
            shown.shift(self.velocity * COASTING_SECONDS * (1.0 - kept));
        }
        self.velocity *= kept;
    }

    fn follow(&mut self, Anchors { root, vehicles, warner }: Anchors<'_>, dt: f32) {
        let mut pose = match vehicles.resolve(self.request.anchor, &self.request.pose, root) {
            Ok(pose) => pose,
            Err(vehicle) => return warner.warn(IgnoredInput::UnknownVehicle(vehicle)),
        };
        if let Some((from, fade)) = &mut self.eased_from {
            fade.advance(dt);
            pose = pose.blended(from, fade.weight());
        }
        self.eased_from.take_if(|(_, fade)| fade.is_over());
        self.shown = Some(pose);
        if dt > 0.0 {
            let last = self.last_position.replace(pose.position()).unwrap_or(pose.position());
            self.velocity = (pose.position() - last).clamp_length_max(MAX_SPEED * dt) / dt;
        }
    }
}
