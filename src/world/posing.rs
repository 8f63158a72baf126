//! One avatar's way from its source and its trackers to its bones.

use glam::Vec3;

use super::Avatar;
use super::detail::{Stance, Work};
use super::source::Source;
use crate::math::{ahead, bounded};
use crate::skeleton::{HumanBone, HumanPose};

/// Seconds between a simplified avatar's solves.
const PERIOD: f64 = 1.0 / 30.0;

/// The last pose that was solved for a simplified avatar, which it trails by a period.
#[derive(Debug)]
pub(super) struct Stagger {
    goal: HumanPose,
    /// The period in which it was.
    beat: u64,
}

impl Avatar {
    /// `dt` is this frame's seconds, which are already among the unsolved ones.
    pub(super) fn solve_pose(&mut self, dt: f32) {
        self.is_solved = true;
        if let Source::Remote(remote) = &mut self.source {
            remote.receiver.keep_body(self.detail.work != Work::Place);
        }
        if self.detail.work == Work::Place {
            self.has_pose = false;
            if matches!(self.source, Source::Clip(_) | Source::Host(_)) {
                self.pose.reset();
                self.pose_from_source().iter().for_each(|body| self.pose.set_human(body));
                self.pose.scale(self.scale());
                self.note_stance();
            }
            return;
        }
        self.posed_scale = self.scale();
        self.pose.reset();
        let held = self.human.filter(|_| self.detail.work == Work::Coarse && self.has_pose);
        // Packets are sparse and interpolated already, and a host's pose is solved already.
        let is_costly =
            matches!(self.source, Source::Graph(_)) || (matches!(self.source, Source::Rest) && self.wearer.is_active());
        self.human = match held {
            Some(shown) if is_costly && dt > 0.0 && f64::from(dt) < 0.75 * PERIOD => Some(self.staggered(shown, dt)),
            _ => {
                self.stagger.iter_mut().for_each(|stagger| stagger.beat = u64::MAX);
                self.solve_body(held.as_ref())
            }
        };
        self.human.iter().for_each(|body| self.pose.set_human(body));
        self.pose.scale(self.posed_scale);
        if self.detail.work == Work::Coarse {
            self.springs.hold(&self.model.0.springs, &mut self.pose);
        }
        self.pose.refresh();
        if matches!(self.source, Source::Clip(_) | Source::Host(_)) {
            if !self.pose.is_bounded() {
                self.pose.reset();
                self.pose.refresh();
            }
            self.note_stance();
        }
        self.has_pose = true;
    }

    /// The humanoid pose, unless the source has set the bones and no tracker changes them.
    fn solve_body(&mut self, held: Option<&HumanPose>) -> Option<HumanPose> {
        let (dt, mut body) = (std::mem::take(&mut self.unsolved), self.pose_from_source());
        let (rig, is_animated) = (&self.model.0.rig, !matches!(self.source, Source::Rest));
        if let Some(humanoid) = rig.humanoid.as_ref().filter(|_| self.wearer.is_active()) {
            let extracted = || is_animated.then(|| humanoid.extract(&rig.hierarchy, &self.pose.locals));
            let pose = body.insert(body.or_else(extracted).unwrap_or_else(|| humanoid.t_pose()));
            self.wearer.pose(humanoid, dt, is_animated, held.is_none(), pose);
        }
        if let Some((body, held)) = body.as_mut().zip(held) {
            body.rotations.0[HumanBone::FINGERS].copy_from_slice(&held.rotations.0[HumanBone::FINGERS]);
        }
        body
    }

    fn staggered(&mut self, mut shown: HumanPose, dt: f32) -> HumanPose {
        // The golden ratio spreads any number of avatars evenly over a period.
        let beat = (self.time / PERIOD + self.serial as f64 * 0.618_034) as u64;
        let mut stagger = self.stagger.take().unwrap_or_else(|| Box::new(Stagger { goal: shown, beat: u64::MAX }));
        if stagger.beat != beat {
            *stagger = Stagger { goal: self.solve_body(Some(&shown)).unwrap_or(shown), beat };
        }
        let share = (dt / ((PERIOD as f32 - self.unsolved).max(0.0) + dt)).min(1.0);
        shown.approach(&self.stagger.insert(stagger).goal, share);
        shown
    }

    /// A clip can carry the body away from the root.
    fn note_stance(&mut self) {
        let rig = &self.model.0.rig;
        if let Some((humanoid, hips)) = rig.humanoid.as_ref().zip(rig.map.get(HumanBone::Hips)) {
            let turn = humanoid.turn_of(HumanBone::Hips, rig.hierarchy.model_rotation(&self.pose.locals, Some(hips)));
            let place = Vec3::from(rig.hierarchy.model_matrix(&self.pose.locals, Some(hips)).translation).with_y(0.0);
            if bounded(&place.to_array()) {
                self.detail.stance = Stance { place, ahead: ahead(turn) };
            }
        }
    }
}
