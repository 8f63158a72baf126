//! The hands of a crowd, which push other avatars' springs.
//!
//! The floor is cut into strips along X. Hands are sorted by strip and then by X, so those near a point are a short run
//! of each of a few strips, whichever way the crowd is lined up.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

use super::collision::Obstacle;
use crate::math::Transform;
use crate::skeleton::{Frames, HumanBone, Rig, Side};

/// A hand's radius, and the reach around an avatar's head within which hands are felt, in eye heights.
const HAND_RADIUS: f32 = 0.033;
const REACH: f32 = 1.0;
/// How far the palm is from the wrist toward the middle finger.
const PALM: f32 = 0.8;
/// Metres.
const STRIP_WIDTH: f32 = 2.0;
/// The most hands that one avatar feels.
const MAX_FELT: usize = 8;
/// The most strips that it searches on each side of its own, and the most hands on each side of it within a strip, so that
/// a giant or a pile of avatars is not slow.
const MAX_STRIPS: i32 = 4;
const MAX_SEARCHED: usize = 32;

pub(crate) type NearHands = SmallVec<[Obstacle; MAX_FELT]>;

/// Where a humanoid touches and is touched, relative to its root.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchPoints {
    palms: [Option<Vec3>; 2],
    head: Vec3,
    eye_height: f32,
}

impl TouchPoints {
    /// `None` for a rig that is no humanoid.
    pub fn of(rig: &Rig, frames: &Frames<'_>) -> Option<Self> {
        let eye_height = rig.humanoid.as_ref()?.eye_height() * frames.scale;
        let position = |bone: HumanBone| Some(frames.position(rig.map.get(bone)?));
        let palm = |side: Side| {
            let wrist = position(side.arm()[3])?;
            Some(wrist.lerp(position(side.finger(2)[0]).unwrap_or(wrist), PALM).into())
        };
        Some(Self { palms: [palm(Side::Left), palm(Side::Right)], head: position(HumanBone::Head)?.into(), eye_height })
    }

    /// Its own, for its own springs.
    pub fn hands(&self) -> impl Iterator<Item = Obstacle> {
        self.palms.iter().flatten().map(|&center| Obstacle::Sphere { center, radius: HAND_RADIUS * self.eye_height })
    }
}

#[derive(Clone, Copy, Debug)]
struct Hand {
    /// Its strip and then its X, as one number that sorts as they do.
    key: u64,
    position: Vec3,
    radius: f32,
    owner: u64,
}

fn strip(z: f32) -> i32 {
    ((z / STRIP_WIDTH) as i32).saturating_sub(i32::from(z < 0.0))
}

fn key(strip: i32, x: f32) -> u64 {
    const SIGN: u32 = 1 << 31;
    let ordered_x = if x.is_sign_negative() { !x.to_bits() } else { x.to_bits() | SIGN };
    u64::from(strip as u32 ^ SIGN) << 32 | u64::from(ordered_x)
}

#[derive(Debug, Default)]
pub(crate) struct Hands(Vec<Hand>);

impl Hands {
    /// Makes room for the hands of so many avatars.
    pub fn reserve(&mut self, avatars: usize) {
        self.0.reserve((2 * avatars).saturating_sub(self.0.len()));
    }

    /// Takes each avatar's number, its root and its hands.
    pub fn gather<'a>(&mut self, avatars: impl Iterator<Item = (u64, &'a Transform, &'a TouchPoints)>) {
        self.0.clear();
        for (owner, root, points) in avatars {
            for &palm in points.palms.iter().flatten() {
                let position = Vec3::from(root.translation) + root.quat() * palm;
                let key = key(strip(position.z), position.x);
                self.0.push(Hand { key, position, radius: HAND_RADIUS * points.eye_height, owner });
            }
        }
        self.0.sort_unstable_by_key(|hand| hand.key);
    }

    /// The nearest hands of others that are within an avatar's reach, relative to its root.
    pub fn near(&self, owner: u64, root: &Transform, points: &TouchPoints) -> NearHands {
        let (head, reach) = (Vec3::from(root.translation) + root.quat() * points.head, REACH * points.eye_height);
        let home = strip(head.z);
        let first = strip(head.z - reach).max(home.saturating_sub(MAX_STRIPS));
        let last = strip(head.z + reach).min(home.saturating_add(MAX_STRIPS));
        let mut felt = SmallVec::<[(f32, &Hand); MAX_FELT]>::new();
        for strip in first..=last {
            let (before, after) = self.0.split_at(self.0.partition_point(|hand| hand.key < key(strip, head.x)));
            let (low, high) = (key(strip, head.x - reach), key(strip, head.x + reach));
            let before = before.iter().rev().take(MAX_SEARCHED).take_while(|hand| hand.key >= low);
            let after = after.iter().take(MAX_SEARCHED).take_while(|hand| hand.key <= high);
            for hand in before.chain(after).filter(|hand| hand.owner != owner) {
                let distance_squared = Vec3A::from(hand.position).distance_squared(head.into());
                if distance_squared < reach * reach {
                    keep_nearest(&mut felt, (distance_squared, hand));
                }
            }
        }
        // Each push moves the tail for the next, so the order must not change as hands swap distances.
        felt.sort_unstable_by(|a, b| a.1.position.x.total_cmp(&b.1.position.x));
        let inward = root.quat().inverse();
        let sphere = |hand: &Hand| Obstacle::Sphere {
            center: inward * (hand.position - Vec3::from(root.translation)),
            radius: hand.radius,
        };
        felt.into_iter().map(|(_, hand)| sphere(hand)).collect()
    }
}

fn keep_nearest<'a>(felt: &mut SmallVec<[(f32, &'a Hand); MAX_FELT]>, new: (f32, &'a Hand)) {
    if felt.len() < MAX_FELT {
        felt.push(new);
    } else if let Some(furthest) = felt.iter_mut().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|old| new.0 < old.0) {
        *furthest = new;
    }
}
