//! An avatar's constraints and springs, and the hands that can touch them.

use glam::{Vec3, Vec3A};
use slotmap::DefaultKey;
use smallvec::SmallVec;

use super::{Avatar, WorldConfig};
use crate::lod::AvatarLodTier;
use crate::rating::Metric;
use crate::secondary::{Obstacle, Surroundings, apply_constraints};
use crate::skeleton::{HumanBone, Side};

/// A hand's radius, and the reach around an avatar's head within which hands are felt, in eye heights.
const HAND_RADIUS: f32 = 0.033;
const REACH: f32 = 1.0;
/// The most hands that one avatar feels.
const MAX_HANDS: usize = 8;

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

/// The hands of a world's near avatars, by rising X.
#[derive(Debug, Default)]
pub(super) struct Hands(Vec<(Vec3, f32, DefaultKey)>);

impl Hands {
    pub fn gather<'a>(&mut self, avatars: impl ExactSizeIterator<Item = (DefaultKey, &'a Avatar)>) {
        self.0.clear();
        self.0.reserve(2 * avatars.len());
        for (key, avatar) in avatars.filter(|entry| entry.1.lod.is_some_and(|lod| lod.tier == AvatarLodTier::FullMesh))
        {
            let (rig, Some(height)) = (&avatar.model.0.rig, avatar.eye_height()) else { continue };
            for side in Side::BOTH {
                let at = |bone| Some(avatar.pose.model[rig.map.get(bone)? as usize].translation);
                let Some(wrist) = at(side.arm()[3]) else { continue };
                let palm = wrist.lerp(at(side.finger(2)[0]).unwrap_or(wrist), 0.8);
                self.0.push((avatar.root.affine().transform_point3(palm.into()), HAND_RADIUS * height, key));
            }
        }
        self.0.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
    }

    /// The nearest of those of others that are within reach, relative to the avatar's root.
    fn near(&self, avatar: &Avatar, key: DefaultKey) -> SmallVec<[Obstacle; MAX_HANDS]> {
        let (Some(height), Some(head)) = (avatar.eye_height(), avatar.model.human_bone(HumanBone::Head)) else {
            return SmallVec::new();
        };
        let (centre, reach) =
            (avatar.root.affine().transform_point3(avatar.pose.model[head].translation.into()), REACH * height);
        let slab = self.0[self.0.partition_point(|hand| hand.0.x < centre.x - reach)..]
            .iter()
            .take_while(|hand| hand.0.x <= centre.x + reach);
        let local =
            |point: Vec3| Vec3A::from(avatar.root.quat().inverse() * (point - Vec3::from(avatar.root.translation)));
        let near = slab.filter(|hand| hand.2 != key && hand.0.distance(centre) < reach);
        let mut nearest = SmallVec::<[&(Vec3, f32, DefaultKey); MAX_HANDS + 1]>::new();
        for hand in near {
            nearest.insert(nearest.partition_point(|other| other.0.distance(centre) <= hand.0.distance(centre)), hand);
            nearest.truncate(MAX_HANDS);
        }
        nearest.into_iter().map(|hand| Obstacle::sphere(local(hand.0), hand.1)).collect()
    }
}

impl Avatar {
    /// Changes what it does by itself.
    pub fn set_behavior(&mut self, behavior: Behavior) {
        self.behavior = behavior;
        self.face.idle.seed = if behavior.seed == 0 { self.serial } else { behavior.seed };
    }

    /// As it stands in the world. `None` if it is no humanoid.
    pub(super) fn eye_height(&self) -> Option<f32> {
        self.model.0.rig.humanoid.as_ref().map(|humanoid| humanoid.eye_height() * self.scale())
    }

    pub(super) fn follow_through(&mut self, key: DefaultKey, dt: f32, config: &WorldConfig, wind: Vec3, hands: &Hands) {
        if self.behavior.constraints {
            apply_constraints(&self.model.0.data.constraints, &mut self.pose);
        }
        let (plan, moved) =
            (&self.model.0.springs, self.root.change_since(&std::mem::replace(&mut self.last_root, self.root)));
        let is_allowed = config.budget.rate(Metric::SpringJoints, self.model.stats().get(Metric::SpringJoints))
            >= config.minimum_rating;
        if plan.is_empty() || !self.behavior.springs || !is_allowed {
            self.springs.stop();
            return;
        }
        let (hands, inward) =
            (if self.behavior.touchable { hands.near(self, key) } else { SmallVec::new() }, self.root.quat().inverse());
        let around =
            Surroundings { moved, inward, wind: (inward * wind).into(), hands: &hands, scale: self.posed_scale, dt };
        self.springs.update(plan, &mut self.pose, &around);
    }
}
