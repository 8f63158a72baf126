//! The `World` type: its creation, its avatars and its results. `update.rs` has the calls that run a frame, and
//! `set_surroundings.rs` those that set cameras, wind, vehicles and colliders.

use std::sync::atomic::{AtomicU64, Ordering};

use slotmap::{DefaultKey, DenseSlotMap};

use super::avatar::Avatar;
use super::backend;
use super::config::WorldConfig;
use super::events::{AnimationEvent, Events, Footstep, Warning};
use super::frame;
use super::gpu::GpuCrowd;
use super::id::{AvatarId, removed_error};
use super::identity::Identity;
use super::instance::{FrameProgress, Instance};
use super::link::WorldLink;
use super::profile::{Pass, PassProfile, Profiler};
use super::results::publisher::Publisher;
use super::results::snapshot::Snapshot;
use super::surroundings::Surroundings;
use super::warner::Warner;
use crate::error::Error;
use crate::lod::{AvatarLodTier, MeshRequest};
use crate::model::Model;
use crate::secondary::Hands;
use crate::workers::Workers;

/// A set of avatars that are updated and skinned together. All arguments and results are in the space of its
/// configuration.
///
/// Set each avatar's inputs, call [`Self::update`], and read the results from a [`Snapshot`].
pub struct World {
    /// Unique in the process, so that another world's [`AvatarId`] is refused.
    pub(super) id: u64,
    pub(super) config: WorldConfig,
    pub(super) avatars: DenseSlotMap<DefaultKey, Avatar>,
    /// How many avatars have ever been added.
    added_count: u64,
    pub(super) surroundings: Surroundings,
    /// Whether the world is between solve and finish.
    pub(super) is_unfinished: bool,
    pub(crate) workers: Workers,
    pub(super) gpu: Option<GpuCrowd>,
    pub(super) publisher: Publisher,
    pub(super) events: Events,
    /// Scratch space for each frame's claims on the crowd's budget.
    pub(super) claims: Vec<MeshRequest>,
    /// The hands of every full-detail avatar, gathered in each frame in which some springs can be touched.
    pub(super) hands: Hands,
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World")
            .field("config", &self.config)
            .field("avatars", &self.avatars.len())
            .finish_non_exhaustive()
    }
}

/// Creating a world, and managing its avatars.
impl World {
    /// Creates an empty world. If `config` asks for the GPU and none is usable, the world runs on the CPU and queues a
    /// [`Warning`].
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn new(config: WorldConfig) -> Result<Self, Error> {
        static NEXT_WORLD_ID: AtomicU64 = AtomicU64::new(0);
        config.validate()?;
        crate::ik::prepare_body_model();
        let id = NEXT_WORLD_ID.fetch_add(1, Ordering::Relaxed);
        let mut events = Events::new();
        Ok(Self {
            id,
            config,
            avatars: DenseSlotMap::new(),
            added_count: 0,
            surroundings: Surroundings::default(),
            is_unfinished: false,
            workers: Workers::with_pool(config.threads as usize - 1)?,
            gpu: backend::open(&config, &mut events),
            publisher: Publisher::new(id),
            events,
            claims: Vec::new(),
            hands: Hands::default(),
        })
    }

    /// Checks whether a model may enter, without adding it.
    ///
    /// # Errors
    /// The model was loaded in another space, is rated below the minimum, or has more joints than `max_bones`.
    pub fn admit(&self, model: &Model) -> Result<(), Error> {
        self.config.admit(model)
    }

    /// Returns a link through which another thread can check models, upload meshes and take snapshots, even during an
    /// update.
    pub fn link(&self) -> WorldLink {
        let gpu = self.gpu.as_ref().map(GpuCrowd::link).unwrap_or_default();
        WorldLink { config: self.config, shared: self.publisher.shared.clone(), gpu }
    }

    /// Adds an avatar at the origin, at rest. Snapshots have it from the next update on.
    ///
    /// # Errors
    /// As [`Self::admit`].
    pub fn add_avatar(&mut self, model: &Model) -> Result<AvatarId, Error> {
        self.admit(model)?;
        self.added_count += 1;
        let key = self.avatars.insert_with_key(|key| {
            let id = AvatarId { world: self.id, key };
            let model = model.at_tier(AvatarLodTier::FullMesh);
            let warner = Warner::new(id, &self.events.ignored_inputs);
            let identity = Identity { id, handle: 0, serial: self.added_count, model, model_swaps: 0, warner };
            Avatar::new(Instance::new(identity, &self.config, self.surroundings.origin))
        });
        self.hands.reserve(self.avatars.len());
        self.publisher.record_roster_change(None);
        if let Some(gpu) = &mut self.gpu {
            gpu.add(key);
        }
        Ok(AvatarId { world: self.id, key })
    }

    /// Removes an avatar. Snapshots that were taken earlier keep it.
    ///
    /// # Errors
    /// The avatar is not in this world.
    pub fn remove_avatar(&mut self, avatar: AvatarId) -> Result<(), Error> {
        let old = self.avatars.remove(avatar.key_in(self.id)?).ok_or_else(removed_error)?;
        self.publisher.record_roster_change(Some(old.model().clone()));
        if let Some(gpu) = &mut self.gpu {
            gpu.remove(avatar.key);
        }
        Ok(())
    }

    /// Replaces an avatar's model. Snapshots show the new one from the avatar's next update on, whole or late.
    ///
    /// The avatar keeps its root, trackers, calibration and voice, and the expressions and the clip that the new
    /// model can show. Its meshes are all on, and its morphs at their defaults.
    ///
    /// # Errors
    /// The avatar is not in this world, or [`Self::admit`] refuses the model. The avatar stays as it was.
    pub fn set_model(&mut self, avatar: AvatarId, model: &Model) -> Result<(), Error> {
        self.admit(model)?;
        let avatar = self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed_error)?;
        let old_model = avatar.change_model(model.at_tier(AvatarLodTier::FullMesh), &self.config);
        self.publisher.record_roster_change(Some(old_model));
        // Between solve and finish, the solved pose belongs to the old model.
        if matches!(avatar.instance.state.progress, FrameProgress::Solved(_)) {
            let context = self.surroundings.frame_context(&self.config, self.publisher.next_serial(), 0.0);
            frame::solve_again(&context, avatar);
        }
        Ok(())
    }

    /// An avatar, for reading.
    ///
    /// # Errors
    /// The avatar is not in this world.
    pub fn avatar(&self, avatar: AvatarId) -> Result<&Avatar, Error> {
        self.avatars.get(avatar.key_in(self.id)?).ok_or_else(removed_error)
    }

    /// An avatar, for setting its inputs.
    ///
    /// # Errors
    /// The avatar is not in this world.
    pub fn avatar_mut(&mut self, avatar: AvatarId) -> Result<&mut Avatar, Error> {
        self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed_error)
    }

    /// Switches the timing of each update's passes on or off, for [`Self::profile`]. It costs a few clock readings for
    /// each posed avatar.
    pub fn set_profiling(&mut self, is_on: bool) {
        if is_on != self.surroundings.profiler.is_some() {
            self.surroundings.profiler = is_on.then(Profiler::default);
        }
    }

    /// Runs updates on the host's threads, in place of any pool. `runner` is called on the thread that updates, and
    /// calls the function that it is given on any number of threads. The results do not depend on that number.
    ///
    /// With the GPU back end, `runner` must not poll or submit to the library's device. The update holds mapped memory,
    /// for which a lost device would wait.
    pub fn set_job_runner(&mut self, runner: impl Fn(&(dyn Fn() + Sync)) + Send + Sync + 'static) {
        self.workers = Workers::with_runner(runner);
    }
}

/// Reading results.
impl World {
    /// Returns the results of the last update. The snapshot stays valid and unchanged, on any thread, through later
    /// updates.
    ///
    /// An update never frees a model. A model that no avatar has used for a few updates is released here, or when an
    /// avatar is next added, removed or given a model.
    pub fn snapshot(&self) -> Snapshot {
        self.publisher.shared.free_retired();
        self.publisher.current.clone()
    }

    /// The timings of each pass of the last update, in order. Late updates are not counted. Yields nothing unless
    /// profiling is on.
    pub fn profile(&self) -> impl Iterator<Item = PassProfile> {
        self.surroundings.profiler.iter().flat_map(|profiler| Pass::ALL.iter().map(|&pass| profiler.read(pass)))
    }

    /// Takes the oldest warning that is waiting.
    pub fn poll_warning(&mut self) -> Option<Warning> {
        self.events.pop_warning()
    }

    /// Takes the oldest footstep that is waiting. The latest 256 are kept.
    pub fn poll_footstep(&mut self) -> Option<Footstep> {
        self.events.footsteps.pop_front()
    }

    /// Takes the oldest animation graph event that is waiting. The latest 256 are kept.
    pub fn poll_animation_event(&mut self) -> Option<AnimationEvent> {
        self.events.animation_events.pop_front()
    }
}
