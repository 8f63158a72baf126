//! The hands of a crowd, which push other avatars' springs.
//!
//! The broad phase cuts the floor into strips that run along X. Hands are sorted by strip and then by X, so those near
//! a point are a short run in each of a few strips, whichever way the crowd is lined up.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

use super::collision::Obstacle;
use crate::math::Transform;
use crate::skeleton::{Frames, HumanBone, Rig, Side};

/// A hand's radius, in eye heights.
const HAND_RADIUS: f32 = 0.033;
/// The distance from an avatar's head within which hands push its springs, in eye heights.
const REACH: f32 = 1.0;
/// Where the palm is, from 0 at the wrist to 1 at the middle finger's knuckle.
const PALM_FRACTION: f32 = 0.8;
/// A strip's extent along Z, in metres.
const STRIP_WIDTH: f32 = 2.0;
/// The most hands that push one avatar's springs.
const MAX_NEAR_HANDS: usize = 8;
/// The most strips searched on each side of the head's strip, so that a giant is not slow.
const MAX_SEARCHED_STRIPS: i32 = 4;
/// The most hands searched on each side of the head within a strip, so that a pile of avatars is not slow.
const MAX_SEARCHED_HANDS: usize = 32;

pub(crate) type NearHands = SmallVec<[Obstacle; MAX_NEAR_HANDS]>;

/// Where a humanoid touches and is touched, relative to its root.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchPoints {
    palms: [Option<Vec3>; 2],
    head: Vec3,
    eye_height: f32,
}

impl TouchPoints {
    /// Reads the points from a pose. Returns `None` if the rig is not a humanoid.
    pub fn of(rig: &Rig, frames: &Frames<'_>) -> Option<Self> {
        let eye_height = rig.humanoid.as_ref()?.eye_height() * frames.scale;
        let position = |bone: HumanBone| Some(frames.position(rig.map.get(bone)?));
        let palm = |side: Side| {
            let wrist = position(side.arm()[3])?;
            let middle_knuckle = position(side.finger(2)[0]).unwrap_or(wrist);
            Some(wrist.lerp(middle_knuckle, PALM_FRACTION).into())
        };
        Some(Self { palms: [palm(Side::Left), palm(Side::Right)], head: position(HumanBone::Head)?.into(), eye_height })
    }

    /// The avatar's hands, as obstacles for its own springs.
    pub fn hands(&self) -> impl Iterator<Item = Obstacle> {
        self.palms.iter().flatten().map(|&center| Obstacle::Sphere { center, radius: HAND_RADIUS * self.eye_height })
    }
}

/// One hand of the crowd, in the world.
#[derive(Clone, Copy, Debug)]
struct Hand {
    /// The hand's [`sort_key`].
    key: u64,
    position: Vec3,
    radius: f32,
    /// The ID of the hand's avatar.
    owner: u64,
}

/// The index of the strip that holds this Z.
fn strip_at(z: f32) -> i32 {
    ((z / STRIP_WIDTH) as i32).saturating_sub(i32::from(z < 0.0))
}

/// Packs a strip and an X into one integer that sorts by strip, and then by X.
fn sort_key(strip: i32, x: f32) -> u64 {
    const SIGN: u32 = 1 << 31;
    let ordered_x = if x.is_sign_negative() { !x.to_bits() } else { x.to_bits() | SIGN };
    u64::from(strip as u32 ^ SIGN) << 32 | u64::from(ordered_x)
}

/// Every hand of a crowd, sorted by [`sort_key`].
#[derive(Debug, Default)]
pub(crate) struct Hands(Vec<Hand>);

impl Hands {
    /// Makes room for the hands of this many avatars.
    pub fn reserve(&mut self, avatars: usize) {
        self.0.reserve((2 * avatars).saturating_sub(self.0.len()));
    }

    /// Replaces the hands with those of `avatars`, each given as its ID, its root and its touch points.
    pub fn gather<'a>(&mut self, avatars: impl Iterator<Item = (u64, &'a Transform, &'a TouchPoints)>) {
        self.0.clear();
        for (owner, root, points) in avatars {
            for &palm in points.palms.iter().flatten() {
                let position = Vec3::from(root.translation) + root.quat() * palm;
                let key = sort_key(strip_at(position.z), position.x);
                self.0.push(Hand { key, position, radius: HAND_RADIUS * points.eye_height, owner });
            }
        }
        self.0.sort_unstable_by_key(|hand| hand.key);
    }

    /// The nearest hands of other avatars that are within reach of the avatar `owner`, relative to its root.
    pub fn near(&self, owner: u64, root: &Transform, points: &TouchPoints) -> NearHands {
        let head = Vec3::from(root.translation) + root.quat() * points.head;
        let reach = REACH * points.eye_height;
        let head_strip = strip_at(head.z);
        let first = strip_at(head.z - reach).max(head_strip.saturating_sub(MAX_SEARCHED_STRIPS));
        let last = strip_at(head.z + reach).min(head_strip.saturating_add(MAX_SEARCHED_STRIPS));
        let mut nearest = SmallVec::<[(f32, &Hand); MAX_NEAR_HANDS]>::new();
        for strip in first..=last {
            // Search outward from the head's X in both directions.
            let head_index = self.0.partition_point(|hand| hand.key < sort_key(strip, head.x));
            let (before, after) = self.0.split_at(head_index);
            let (low, high) = (sort_key(strip, head.x - reach), sort_key(strip, head.x + reach));
            let before = before.iter().rev().take(MAX_SEARCHED_HANDS).take_while(|hand| hand.key >= low);
            let after = after.iter().take(MAX_SEARCHED_HANDS).take_while(|hand| hand.key <= high);
            for hand in before.chain(after).filter(|hand| hand.owner != owner) {
                let distance_squared = Vec3A::from(hand.position).distance_squared(head.into());
                if distance_squared < reach * reach {
                    keep_nearest(&mut nearest, (distance_squared, hand));
                }
            }
        }
        // Pushes apply in sequence, so their order matters. Sorting by X keeps it the same when two hands swap
        // distances.
        nearest.sort_unstable_by(|(_, a), (_, b)| a.position.x.total_cmp(&b.position.x));
        let world_to_root = root.quat().inverse();
        let sphere = |hand: &Hand| Obstacle::Sphere {
            center: world_to_root * (hand.position - Vec3::from(root.translation)),
            radius: hand.radius,
        };
        nearest.into_iter().map(|(_, hand)| sphere(hand)).collect()
    }
}

/// Adds a `(squared distance, hand)` pair. If the list is full, the pair replaces the furthest, provided it is nearer.
fn keep_nearest<'a>(nearest: &mut SmallVec<[(f32, &'a Hand); MAX_NEAR_HANDS]>, new: (f32, &'a Hand)) {
    if nearest.len() < MAX_NEAR_HANDS {
        nearest.push(new);
    } else if let Some(furthest) = nearest.iter_mut().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|old| new.0 < old.0) {
        *furthest = new;
    }
}
