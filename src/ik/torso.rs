//! Hips, spine and head.

use glam::{FloatExt, Mat3, Quat, Vec3};
use smallvec::SmallVec;

use super::body::Body;
use super::{SpineLock, TrackerRole};
use crate::math::{approach, arc};
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::HumanRotations;

const SPINE: [HumanBone; 4] = [Spine, Chest, UpperChest, Neck];
/// How much of a chest tracker's correction each of those takes, and untracked hips.
const CHEST_SHARES: [f32; 4] = [0.5, 0.8, 1.0, 0.5];
const HIPS_FOLLOW_CHEST: f32 = 0.6;
/// The pitch of each in a rounded back.
const ROUND_BACK: [f32; 4] = [-0.45, -0.1, 0.25, 0.5];
/// The share of its length that a spine takes up by bending before an unlocked end gives way.
const MAX_SLACK: f32 = 0.14;

/// The share of the torso by which the spine's length may lag, and the seconds for which.
const CHORD_TOLERANCE: f32 = 0.015;
const CHORD_SECONDS: f32 = 0.04;
/// The least height of untracked hips, in legs.
const HIPS_CLEARANCE: f32 = 0.08;
/// How readily the neck bends, beside the spine.
const NECK_FREEDOM: f32 = 0.5;
/// In torsos. With much less, a straight spine shakes.
const DAMPING: f32 = 0.06;
const PASSES: usize = 10;

impl Body<'_> {
    pub(super) fn solve_torso(&mut self, chord: &mut Option<f32>) {
        let trackers = self.scene.trackers;
        let (head, hips) = (trackers[TrackerRole::Head].position, trackers[TrackerRole::Hips]);
        self.turns[Hips] = hips.turn(self.posture.hips);
        self.turns[Head] = self.scene.head_turn();
        // Fewer bones cover the same length, and the last of them carries the shoulders.
        let [low, middle, high, neck] = self.posture.spine;
        let spine = match self.scene.humanoid.chest() {
            UpperChest => self.posture.spine,
            Chest => [low.midpoint(middle), high, high, neck],
            _ => [middle.midpoint(high), high, high, neck],
        };
        for (bone, turn) in SPINE.into_iter().zip(spine) {
            self.turns[bone] = self.turns[Hips] * Quat::from_scaled_axis(turn);
        }
        self.follow_chest(head);
        self.clear_floor(head, 1.0 - hips.weight);

        let hanging = head - self.position(Head);
        self.hips = hips.place(hanging);
        if hips.weight > 0.0 {
            self.bend_spine(head, chord);
        } else {
            *chord = None;
        }
        self.constrain(&[Spine, Chest, UpperChest, Neck, Head]);

        let gap = head - self.position(Head);
        let kept = if self.scene.config.lock == SpineLock::Head { 0.0 } else { hips.weight };
        self.hips += gap * (1.0 - kept);
        if self.scene.config.lock == SpineLock::Both {
            self.stretch = gap * kept;
        }
    }

    /// Swings the trunk about the head, by `share` of what would keep the hips out of the floor.
    fn clear_floor(&mut self, head: Vec3, share: f32) {
        let (build, hanging) = (self.scene.build, -self.position(Head));
        let drop = (head.y - self.scene.floor - HIPS_CLEARANCE * build.leg).max(0.0);
        if !build.has_legs || -hanging.y <= drop {
            return;
        }
        let level = hanging.with_y(0.0);
        // A trunk that is nearly upright has no side to go to.
        let outward =
            level / level.length().max(0.3 * build.torso) * (hanging.length_squared() - drop * drop).max(0.0).sqrt();
        let swing = Quat::IDENTITY.slerp(arc(hanging, outward.with_y(-drop)), share);
        [Hips].into_iter().chain(SPINE).for_each(|bone| self.turns[bone] = swing * self.turns[bone]);
    }

    fn follow_chest(&mut self, head: Vec3) {
        let (chest, humanoid) = (self.scene.trackers[TrackerRole::Chest], self.scene.humanoid);
        if chest.weight == 0.0 {
            return;
        }
        let bone = humanoid.chest();
        let correction = chest.turn(self.turns[bone]) * self.turns[bone].inverse();
        let hips_share = HIPS_FOLLOW_CHEST * (1.0 - self.scene.trackers[TrackerRole::Hips].weight);
        for (own, share) in SPINE.into_iter().zip(CHEST_SHARES).chain([(Hips, hips_share)]) {
            let share = if own == bone { 1.0 } else { share.max(hips_share * f32::from(own != Neck)) };
            self.turns[own] = Quat::IDENTITY.slerp(correction, share) * self.turns[own];
        }
        if self.has(&[Neck]) {
            let neck = self.turns[Neck] * humanoid.offset(Head);
            let wanted = head - chest.position - self.turns[bone] * humanoid.offset(Neck);
            self.turns[Neck] = arc(neck, neck.lerp(wanted + 0.2 * neck, chest.weight)) * self.turns[Neck];
        }
    }

    /// Bends the spine as little as will bring the head to `target`, from hips that stay. `chord` is its last length.
    fn bend_spine(&mut self, target: Vec3, chord: &mut Option<f32>) {
        let (humanoid, torso) = (self.scene.humanoid, self.scene.build.torso);
        // Each bone, from the top down, with what it spans at rest and how freely it turns.
        let mut bones = SmallVec::<[(HumanBone, Vec3, f32); 4]>::new();
        let mut above = Head;
        while humanoid.parents[above] != Hips {
            let bone = humanoid.parents[above];
            let freedom = match bone {
                Neck => NECK_FREEDOM,
                _ if bone == humanoid.chest() => 1.0 - 0.95 * self.scene.trackers[TrackerRole::Chest].weight,
                _ => 1.0,
            };
            bones.push((bone, humanoid.offset(above), freedom));
            above = bone;
        }
        let base = self.position(above);
        let span = |turns: &HumanRotations| bones.iter().map(|&(bone, rest, _)| turns[bone] * rest).sum::<Vec3>();

        let (length, mut goal) = (span(&self.turns).length(), target - base);
        let longest = 0.9995 * bones.iter().map(|bone| bone.1.length()).sum::<f32>();
        let shortest = if self.scene.config.lock == SpineLock::Both { 0.5 } else { 1.0 - MAX_SLACK };
        // A nearly straight spine would turn noise in this distance into much larger bends.
        let (wanted, most) = (goal.length(), CHORD_TOLERANCE * torso);
        let steadied = chord
            .unwrap_or(wanted)
            .lerp(wanted, approach(self.scene.dt, CHORD_SECONDS))
            .clamp(wanted - most, wanted + most);
        goal = goal.normalize_or(Vec3::Y) * chord.insert(steadied).min(longest).max(shortest * length);
        // A straight spine would not know which way to give, so one with length to spare rounds its back.
        let slack = (1.0 - goal.length() / length.max(0.01 * torso) - 0.01).max(0.0);
        let rounding = (slack + 0.01).sqrt() - 0.1;
        for &(bone, _, freedom) in bones.iter().filter(|_| rounding > 0.0) {
            self.turns[bone] *= Quat::from_rotation_x(ROUND_BACK[bone as usize - 1] * rounding * freedom.min(1.0));
        }

        // Damped least squares. A bone that turns by `w` moves the head by `w × span`.
        for _ in 0..PASSES {
            let gap = goal - span(&self.turns);
            if gap.length() < 2e-4 * torso {
                break;
            }
            let mut normal = Mat3::from_diagonal(Vec3::splat((DAMPING * torso).powi(2)));
            for &(bone, rest, freedom) in &bones {
                let own = self.turns[bone] * rest;
                normal += (Mat3::from_diagonal(Vec3::splat(own.length_squared()))
                    - Mat3::from_cols(own * own.x, own * own.y, own * own.z))
                    * freedom;
            }
            let push = (normal * torso.powi(-2)).inverse() * gap * torso.powi(-2);
            for &(bone, rest, freedom) in &bones {
                let turn = ((self.turns[bone] * rest).cross(push) * freedom).clamp_length_max(0.5);
                self.turns[bone] = Quat::from_scaled_axis(turn) * self.turns[bone];
            }
        }
    }
}
