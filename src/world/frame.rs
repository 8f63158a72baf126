//! The order of a frame.
//!
//! ```text
//! solve:   LOD -> clip, graph or packets -> IK
//! finish:  gaze -> expressions, visemes -> node constraints -> springs -> palette -> morph, then skin
//! ```

use std::sync::Arc;

use glam::Vec3;
use slotmap::DefaultKey;

use super::secondary::Hands;
use super::source::Source;
use super::{
    AnimationEvent, Avatar, AvatarId, AvatarState, Footstep, MAX_EVENTS, Snapshot, Warning, World, WorldConfig, warning,
};
use crate::error::{Error, Result, ensure};
use crate::ik::TrackerRole;
use crate::lod::{AvatarLodTier, LodTransition, select_lod_tier};
use crate::skeleton::{HumanBone, Side};

impl World {
    /// Advances every avatar by `dt` seconds: [`Self::solve`], then [`Self::finish`].
    ///
    /// # Errors
    /// `dt` is negative or not finite. Nothing changes.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        self.solve(dt)?;
        self.finish();
        Ok(())
    }

    /// The first half of an update, up to IK. After it, bones can be read and overridden.
    ///
    /// # Errors
    /// `dt` is negative or not finite. Nothing changes.
    pub fn solve(&mut self, dt: f32) -> Result<(), Error> {
        ensure!(dt >= 0.0 && dt.is_finite(), InvalidArgument, "dt is {dt}, but must be 0 or more seconds");
        *self.unfinished.get_or_insert(0.0) += dt;
        for (key, avatar) in &mut self.avatars {
            avatar.advance_source(dt);
            for &event in avatar.state_machine().map_or(&[][..], |machine| machine.events()) {
                enqueue(&mut self.events, AnimationEvent { avatar: AvatarId { world: self.id, key }, event });
            }
            avatar.select_lod(&self.cameras, dt, &self.config);
            avatar.solve_pose(dt);
            for (side, place) in Side::BOTH.into_iter().zip(std::mem::take(&mut avatar.wearer.landings)) {
                let Some(place) = place else { continue };
                let position = self.config.space.outward().point(avatar.root.affine().transform_point3(place).into());
                enqueue(&mut self.footsteps, Footstep { avatar: AvatarId { world: self.id, key }, side, position });
            }
            for role in avatar.wearer.take_lost_trackers() {
                warning::push(&mut self.warnings, Warning::TrackerLost(AvatarId { world: self.id, key }, role));
            }
        }
        Ok(())
    }

    /// The second half of an update. It publishes a new snapshot, and starts the GPU's work. It waits only for a
    /// GPU that is three frames behind.
    pub fn finish(&mut self) {
        let dt = self.unfinished.take().unwrap_or(0.0);
        self.publish(dt, None);
    }

    /// Solves and finishes one avatar again with its newest trackers, just before rendering. No time passes, and
    /// its overridden bones are lost.
    ///
    /// # Errors
    /// The avatar is not in this world, or the call is between [`Self::solve`] and [`Self::finish`].
    pub fn update_late(&mut self, avatar: AvatarId) -> Result<(), Error> {
        ensure!(
            self.unfinished.is_none(),
            InvalidArgument,
            "a late update comes after finish, not between solve and finish"
        );
        self.avatar_mut(avatar)?.solve_pose(0.0);
        self.publish(0.0, Some(avatar.key));
        Ok(())
    }

    /// Finishes every avatar, or `only` one, whose fellows keep their last results.
    fn publish(&mut self, dt: f32, only: Option<DefaultKey>) {
        let is_due = |key| only.is_none_or(|only| only == key);
        self.hands.gather(self.avatars.iter());
        // Snapshots that nobody holds let go of their avatars' states, which can then be written again.
        self.snapshots.idle().for_each(|states| states.clear());
        let states = self.snapshots.write(Default::default, |states| {
            for (key, avatar) in &mut self.avatars {
                let state = if is_due(key) {
                    Some(avatar.finish(key, dt, &self.config, self.wind, &self.hands))
                } else {
                    self.published.states.get(key).cloned()
                };
                state.into_iter().for_each(|state| drop(states.insert(key, state)));
            }
        });
        self.published = Snapshot { world: self.id, states };
        self.on_gpu(|gpu, snapshot| gpu.skin(snapshot.iter().filter(|entry| is_due(entry.0)), 1));
    }
}

fn enqueue<T>(queue: &mut std::collections::VecDeque<T>, item: T) {
    if queue.len() == MAX_EVENTS {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// Skins a freshly updated world `passes` times in one submit, and waits. Returns the time up to the submit.
///
/// # Errors
/// The world has no GPU, or it fails.
#[cfg(feature = "cli")]
pub fn skin_again(world: &mut World, passes: u32) -> Result<std::time::Duration, Error> {
    let gpu = world.gpu.as_mut().ok_or_else(|| crate::error::error!(Gpu, "the world has no GPU"))?;
    let start = std::time::Instant::now();
    gpu.skin(world.published.iter(), passes)?;
    let submitted = start.elapsed();
    gpu.wait().map(|()| submitted)
}

impl Avatar {
    fn select_lod(&mut self, cameras: &[Vec3], dt: f32, config: &WorldConfig) {
        let at_rest =
            || self.model.0.rig.humanoid.as_ref().map_or(Vec3::ZERO, |humanoid| humanoid.positions[HumanBone::Head]);
        let head = self.wearer.targets().get(TrackerRole::Head).map_or_else(at_rest, |head| head.point());
        let head = self.root.affine().transform_point3(head * self.scale());
        let distance = cameras.iter().map(|camera| camera.distance(head)).reduce(f32::min).unwrap_or(0.0);
        let first = || LodTransition::new(select_lod_tier(distance, &AvatarLodTier::Dot, &config.lod));
        self.lod.get_or_insert_with(first).update(distance, dt, &config.lod);
    }

    pub(super) fn solve_pose(&mut self, dt: f32) {
        self.posed_scale = self.scale();
        let (mut body, rig, is_animated) =
            (self.pose_from_source(dt), &self.model.0.rig, !matches!(self.source, Source::Rest));
        if let Some(humanoid) = rig.humanoid.as_ref().filter(|_| self.wearer.is_active()) {
            let extracted = || is_animated.then(|| humanoid.extract(&rig.hierarchy, &self.pose.locals));
            self.wearer.pose(
                humanoid,
                dt,
                is_animated,
                body.insert(body.or_else(extracted).unwrap_or_else(|| humanoid.t_pose())),
            );
        }
        body.iter().for_each(|body| self.pose.set_human(body));
        self.human = body;
        self.pose.scale(self.posed_scale);
        self.pose.refresh();
        if matches!(self.source, Source::Clip(_) | Source::Host(_)) && !self.pose.is_bounded() {
            self.pose.reset();
            self.pose.refresh();
        }
        self.is_solved = true;
    }

    fn finish(
        &mut self,
        key: DefaultKey,
        dt: f32,
        config: &WorldConfig,
        wind: Vec3,
        hands: &Hands,
    ) -> Arc<AvatarState> {
        self.is_solved = false;
        self.pose_face(dt, config);
        self.follow_through(key, dt, config, wind, hands);
        self.states.write(
            || AvatarState::new(&self.model),
            |state| {
                state.root = self.root;
                state.lod = self.lod.unwrap_or(state.lod);
                state.pose.copy_from(&self.pose);
                state.palette.update(&self.pose, &config.space.outward(), config.skinning.method);
                state.morphs.set(&self.face.morphs);
                state.visemes = self.face.visemes;
                state.expressions.clone_from(&self.face.expressions);
                self.model.0.face.tints.evaluate(&self.face.expressions, &mut state.materials);
                state.swaps = self.swaps;
                state.show_meshes(&self.shown_meshes);
            },
        )
    }
}
