//! A world of remote avatars that replay recorded packets, and the timing of its frames.
//!
//! There are two arrangements. *Rings* put the avatars around a camera, with a ring for each tier. A *room* puts them
//! on a grid with no camera, so that all are at full detail.

use std::f32::consts::TAU;

use aether_avatar::{AvatarId, Backend, Model, World};
use anyhow::{Result, ensure};
use glam::{Vec3, vec3};

use super::seconds_taken;
use super::senders::{
    CYCLE_FRAMES, EYE_HEIGHT, FRAME_SECONDS, PacketRecordings, WARM_UP_CYCLES, add_performer, new_world, perform,
    record,
};

/// The radius of each tier's ring in eye heights, from the full mesh to the dot.
const RING_RADII: [f32; 4] = [2.0, 10.0, 40.0, 90.0];
/// A ring has a sender for each frame of a cycle, and its avatars share their recordings.
const SENDERS_PER_RING: usize = CYCLE_FRAMES;
/// The avatars in a row of a room, and the metres between neighbours.
const ROOM_COLUMNS: usize = 32;
const ROOM_SPACING: f32 = 1.5;
/// The cycles for which a room is recorded and timed.
pub const ROOM_ROUNDS: usize = 15;

/// Records the senders of [`CrowdWorld::in_rings`], with enough packets to time `cycles` cycles.
pub fn record_rings(model: &Model, cycles: usize) -> Result<PacketRecordings> {
    let home = |sender: usize| {
        let (sin, cos) = (TAU * sender as f32 / SENDERS_PER_RING as f32).sin_cos();
        vec3(sin, 0.0, cos) * RING_RADII[sender / SENDERS_PER_RING] * EYE_HEIGHT
    };
    record(model, (0..RING_RADII.len() * SENDERS_PER_RING).map(home), cycles)
}

/// Records `count` senders for [`CrowdWorld::in_room`].
pub fn record_room(model: &Model, count: usize) -> Result<PacketRecordings> {
    let home = |sender: usize| vec3((sender % ROOM_COLUMNS) as f32, 0.0, (sender / ROOM_COLUMNS) as f32) * ROOM_SPACING;
    record(model, (0..count).map(home), ROOM_ROUNDS)
}

/// An avatar that is driven by packets.
pub struct RemoteAvatar {
    pub id: AvatarId,
    /// The index of the recording that it replays.
    pub sender: usize,
}

pub struct CrowdWorld<'a> {
    pub world: World,
    /// The local user's avatar, which is driven by trackers.
    tracked: Option<AvatarId>,
    pub remote: Vec<RemoteAvatar>,
    recordings: &'a PacketRecordings,
    /// The next frame of the recordings.
    frame: usize,
}

impl<'a> CrowdWorld<'a> {
    /// Makes a crowd with `counts[tier]` remote avatars in each tier, which take `models` in turn, and a local avatar
    /// if `tracked` gives its model. Fails if an avatar is not in its ring's tier after the warm-up.
    pub fn in_rings(
        tracked: Option<&Model>,
        models: &[Model],
        counts: [usize; 4],
        threads: u32,
        recordings: &'a PacketRecordings,
    ) -> Result<Self> {
        let mut senders: Vec<usize> = (0..counts.len())
            .flat_map(|tier| (0..counts[tier]).map(move |index| tier * SENDERS_PER_RING + index % SENDERS_PER_RING))
            .collect();
        // Real users do not join in order of distance.
        fastrand::Rng::with_seed(1).shuffle(&mut senders);
        let crowd = Self::new(new_world(Backend::Cpu, threads)?, tracked, models, senders, recordings)?;
        let snapshot = crowd.world.snapshot();
        let is_in_its_tier = |avatar: &RemoteAvatar| {
            snapshot
                .avatar(avatar.id)
                .is_ok_and(|state| state.lod().previous as usize == avatar.sender / SENDERS_PER_RING)
        };
        ensure!(crowd.remote.iter().all(is_in_its_tier), "the avatars are not in the tiers that were meant");
        Ok(crowd)
    }

    /// Makes a crowd of `count` remote avatars at full detail, which take `models` in turn. It runs on one thread.
    pub fn in_room(backend: Backend, models: &[Model], count: usize, recordings: &'a PacketRecordings) -> Result<Self> {
        let mut world = new_world(backend, 1)?;
        world.set_cameras(&[])?;
        Self::new(world, None, models, (0..count).collect(), recordings)
    }

    /// Adds a remote avatar for each of `senders`, and runs the warm-up.
    fn new(
        mut world: World,
        tracked: Option<&Model>,
        models: &[Model],
        senders: Vec<usize>,
        recordings: &'a PacketRecordings,
    ) -> Result<Self> {
        let tracked = tracked.map(|model| add_performer(&mut world, model)).transpose()?;
        let add_remote = |(sender, model): (usize, &Model)| Ok(RemoteAvatar { id: world.add_avatar(model)?, sender });
        let remote = senders.into_iter().zip(models.iter().cycle()).map(add_remote).collect::<Result<_>>()?;
        let mut crowd = Self { world, tracked, remote, recordings, frame: 0 };
        for _ in 0..WARM_UP_CYCLES {
            crowd.time_cycle()?;
        }
        Ok(crowd)
    }

    /// Runs one cycle, and returns the mean seconds of its frames, including the setting of their inputs.
    pub fn time_cycle(&mut self) -> Result<f64> {
        self.time_cycle_with(|_| Ok(()))
    }

    /// Like [`Self::time_cycle`], but also calls and times `after_update` in each frame.
    pub fn time_cycle_with(&mut self, mut after_update: impl FnMut(&Self) -> Result<()>) -> Result<f64> {
        let cycle_seconds = seconds_taken(|| {
            for _ in 0..CYCLE_FRAMES {
                self.run_frame()?;
                after_update(self)?;
            }
            Ok(())
        })?;
        Ok(cycle_seconds / CYCLE_FRAMES as f64)
    }

    fn run_frame(&mut self) -> Result<()> {
        if let Some(id) = self.tracked {
            perform(self.world.avatar_mut(id)?, self.frame, Vec3::ZERO)?;
        }
        for avatar in &self.remote {
            if let Some(packet) = &self.recordings[avatar.sender][self.frame] {
                self.world.avatar_mut(avatar.id)?.receive_packet(packet)?;
            }
        }
        self.frame += 1;
        Ok(self.world.update(FRAME_SECONDS)?)
    }
}
