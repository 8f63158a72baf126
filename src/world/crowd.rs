//! A world: its avatars, and the calls that take them through a frame.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;
use slotmap::{DefaultKey, DenseSlotMap};

use super::avatar::Avatar;
use super::backend;
use super::config::WorldConfig;
use super::events::{AnimationEvent, Events, Footstep, Warning};
use super::frame::{self, Frame};
use super::gpu::GpuCrowd;
use super::id::{AvatarId, removed};
use super::identity::Identity;
use super::inputs::convert_transform;
use super::instance::{Instance, Progress};
use super::link::WorldLink;
use super::profile::{Pass, PassProfile, Profiler};
use super::results::publisher::Publisher;
use super::results::snapshot::Snapshot;
use super::schedule::{MAX_SECONDS, SpringMode, Workload};
use super::surroundings::{HostCollider, Surroundings};
use super::warner::Warner;
use crate::error::{Error, ensure};
use crate::lod::{Claim, CrowdBudget};
use crate::math::lanes::LANES;
use crate::math::{Capsule, Transform, bounded};
use crate::model::Model;
use crate::secondary::Hands;
use crate::skinning::gpu::PaletteStaging;
use crate::workers::Workers;

/// About how many jobs a crowd is cut into, so that threads finish together, and the most avatars in one.
const JOBS: usize = 16;
const MAX_JOB_SIZE: usize = 128;

/// Avatars that are updated, and skinned, together. All that it takes and gives is in its configuration's space.
///
/// Set each avatar's inputs, call [`Self::update`], and read the results from a [`Snapshot`].
pub struct World {
    id: u64,
    config: WorldConfig,
    avatars: DenseSlotMap<DefaultKey, Avatar>,
    /// How many avatars have ever been added.
    added: u64,
    pub(super) surroundings: Surroundings,
    /// Whether it is between solve and finish.
    is_unfinished: bool,
    pub(crate) workers: Workers,
    pub(super) gpu: Option<GpuCrowd>,
    pub(super) publisher: Publisher,
    pub(super) events: Events,
    /// Room to share the budget out in, and for everyone's hands.
    claims: Vec<Claim>,
    hands: Hands,
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World")
            .field("config", &self.config)
            .field("avatars", &self.avatars.len())
            .finish_non_exhaustive()
    }
}

/// Its avatars and its inputs.
impl World {
    /// An empty world. If it asks for the GPU and none is usable, it runs on the CPU and queues a [`Warning`].
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn new(config: WorldConfig) -> Result<Self, Error> {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        config.validate()?;
        crate::ik::prepare_body_model();
        let (id, mut events) = (WORLDS.fetch_add(1, Ordering::Relaxed), Events::new());
        Ok(Self {
            id,
            config,
            avatars: DenseSlotMap::new(),
            added: 0,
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
    /// It was loaded in another space, is rated below the minimum, or has more joints than `max_bones`.
    pub fn admit(&self, model: &Model) -> Result<(), Error> {
        self.config.admit(model)
    }

    /// Lets another thread ask for admission, upload meshes and take snapshots, during an update too.
    pub fn link(&self) -> WorldLink {
        let gpu = self.gpu.as_ref().map(GpuCrowd::link).unwrap_or_default();
        WorldLink { config: self.config, outlet: self.publisher.outlet.clone(), gpu }
    }

    /// Adds an avatar at the origin, at rest. Snapshots have it from the next update on.
    ///
    /// # Errors
    /// As [`Self::admit`].
    pub fn add_avatar(&mut self, model: &Model) -> Result<AvatarId, Error> {
        self.admit(model)?;
        self.added += 1;
        let key = self.avatars.insert_with_key(|key| {
            let (id, model) = (AvatarId { world: self.id, key }, model.at(Default::default()));
            let warner = Warner::new(id, &self.events.inbox);
            let identity = Identity { id, handle: 0, serial: self.added, model, model_swaps: 0, warner };
            Avatar::new(Instance::new(identity, &self.config, self.surroundings.origin))
        });
        self.hands.reserve(self.avatars.len());
        self.publisher.note_change(None);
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
        let old = self.avatars.remove(avatar.key_in(self.id)?).ok_or_else(removed)?;
        self.publisher.note_change(Some(old.model().clone()));
        if let Some(gpu) = &mut self.gpu {
            gpu.remove(avatar.key);
        }
        Ok(())
    }

    /// Changes the model that an avatar wears. Snapshots show it from its next update on, whole or late.
    ///
    /// The avatar keeps its root, trackers, calibration and voice, and the expressions and the clip that the new
    /// model can show. Its meshes are all on, and its morphs at their defaults.
    ///
    /// # Errors
    /// The avatar is not in this world, or [`Self::admit`] refuses the model. The avatar stays as it was.
    pub fn set_model(&mut self, avatar: AvatarId, model: &Model) -> Result<(), Error> {
        self.admit(model)?;
        let avatar = self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed)?;
        self.publisher.note_change(Some(avatar.wear(model.at(Default::default()), &self.config)));
        if matches!(avatar.instance.state.progress, Progress::Solved(_)) {
            frame::solve_again(&self.surroundings.frame(&self.config, self.publisher.next_serial(), 0.0), avatar);
        }
        Ok(())
    }

    /// An avatar, for reading.
    ///
    /// # Errors
    /// The avatar is not in this world.
    pub fn avatar(&self, avatar: AvatarId) -> Result<&Avatar, Error> {
        self.avatars.get(avatar.key_in(self.id)?).ok_or_else(removed)
    }

    /// An avatar, for setting its inputs.
    ///
    /// # Errors
    /// The avatar is not in this world.
    pub fn avatar_mut(&mut self, avatar: AvatarId) -> Result<&mut Avatar, Error> {
        self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed)
    }

    /// Sets the positions from which levels of detail are chosen. The nearest counts. With none, all is full detail.
    ///
    /// # Errors
    /// A position is not finite.
    pub fn set_cameras(&mut self, positions: &[[f32; 3]]) -> Result<(), Error> {
        ensure!(bounded(positions.as_flattened()), InvalidArgument, "a camera's position is NaN or huge");
        let (inward, cameras) = (self.config.space.inward(), &mut self.surroundings.cameras);
        cameras.clear();
        cameras.extend(positions.iter().map(|&position| Vec3::from(inward.point(position))));
        Ok(())
    }

    /// Sets the wind on all spring bones. It is added to each spring's gravity direction times its power.
    /// A length of 0.2 m, in the world's unit, is a breeze, and 1 m a gale.
    ///
    /// # Errors
    /// A number is not finite.
    pub fn set_wind(&mut self, wind: [f32; 3]) -> Result<(), Error> {
        ensure!(bounded(&wind), InvalidArgument, "the wind is NaN or huge");
        self.surroundings.wind = self.config.space.inward().point(wind).into();
        Ok(())
    }

    /// Names a moving frame, such as a car, a lift or a prop, and sets its pose in the world. `None` forgets it. Its scale
    /// is ignored. The number is the host's own, and must mean the same in every world that exchanges packets.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn set_vehicle(&mut self, vehicle: u32, pose: Option<&Transform>) -> Result<(), Error> {
        let pose = pose.map(|pose| convert_transform(&Transform { scale: [1.0; 3], ..*pose }, self.config.space));
        self.surroundings.vehicles.set(vehicle, pose.transpose()?);
        Ok(())
    }

    /// Has a vehicle carry an avatar, or with `None`, no longer. The avatar stays where it is in the world. While it rides,
    /// [`Avatar::set_root`] and [`Avatar::move_root`] are relative to the vehicle, and so are its packets.
    ///
    /// # Errors
    /// The avatar is not in this world or plays packets, or the vehicle has not been set.
    pub fn ride(&mut self, avatar: AvatarId, vehicle: Option<u32>) -> Result<(), Error> {
        let instance = &mut self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed)?.instance;
        if let Some(moved) = instance.inputs.lock().board(vehicle, &self.surroundings.vehicles)? {
            instance.state.springs.carry(&moved);
        }
        Ok(())
    }

    /// Replaces the host's colliders, which push every avatar's spring bones. An avatar feels the nearest 8.
    ///
    /// # Errors
    /// There are more than [`HostCollider::MAX`], a number is not finite, or a radius is negative.
    pub fn set_colliders(&mut self, colliders: &[HostCollider]) -> Result<(), Error> {
        let count = colliders.len();
        ensure!(
            count <= HostCollider::MAX,
            InvalidArgument,
            "there are {count} colliders, but a world takes {}",
            HostCollider::MAX
        );
        let is_usable = |own: &HostCollider| {
            bounded(&own.start) && bounded(&own.end) && bounded(&[own.radius]) && own.radius >= 0.0
        };
        ensure!(
            colliders.iter().all(is_usable),
            InvalidArgument,
            "a collider is NaN or huge, or its radius is negative"
        );
        let inward = self.config.space.inward();
        self.surroundings.colliders.clear();
        self.surroundings.colliders.extend(colliders.iter().map(|own| Capsule {
            start: inward.point(own.start).into(),
            end: inward.point(own.end).into(),
            radius: own.radius * inward.units,
        }));
        Ok(())
    }

    /// Has each update time its passes, for [`Self::profile`]. That costs a few clock readings for each posed avatar.
    pub fn set_profiling(&mut self, is_on: bool) {
        if is_on != self.surroundings.profiler.is_some() {
            self.surroundings.profiler = is_on.then(Profiler::default);
        }
    }

    /// Adds `offset` to all that was set in the world, such as roots, targets, vehicles and cameras, as a change of coordinates and not as motion.
    ///
    /// # Errors
    /// The offset is not finite.
    pub fn shift_origin(&mut self, offset: [f32; 3]) -> Result<(), Error> {
        ensure!(bounded(&offset), InvalidArgument, "the offset is NaN or huge");
        let offset = Vec3::from(self.config.space.inward().point(offset));
        self.surroundings.shift_origin(offset);
        for Avatar { instance, .. } in self.avatars.values_mut() {
            instance.inputs.lock().shift_origin(offset);
            instance.state.springs.shift_origin(offset);
        }
        Ok(())
    }

    /// Has the host's own threads share the work, in place of any pool. `runner` is called on the thread that updates, and
    /// calls what it is given on any number of threads. The results are the same however many.
    ///
    /// With the GPU back end, `runner` must not poll or submit to the library's device. The update holds mapped memory, for
    /// which a lost device would wait.
    pub fn set_job_runner(&mut self, runner: impl Fn(&(dyn Fn() + Sync)) + Send + Sync + 'static) {
        self.workers = Workers::with_runner(runner);
    }
}

/// Its frames.
impl World {
    /// Advances every avatar by `dt` seconds, or by 60 if that is less. It gives what [`Self::solve`] and then [`Self::finish`] would, sooner.
    ///
    /// # Errors
    /// `dt` is negative or not finite. Nothing changes.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        let dt = self.begin(dt)?;
        self.with_skinning(|world, staging| {
            world.in_jobs(dt, staging, frame::update);
            world.queue_events();
            world.conclude(staging);
        });
        Ok(())
    }

    /// The first half of an update, up to IK. After it, bones can be read and overridden.
    ///
    /// # Errors
    /// `dt` is negative or not finite. Nothing changes.
    pub fn solve(&mut self, dt: f32) -> Result<(), Error> {
        let dt = self.begin(dt)?;
        self.in_jobs(dt, None, frame::solve);
        self.queue_events();
        Ok(())
    }

    /// The second half of an update. It publishes a new snapshot, and starts the GPU's work. It waits only for a
    /// GPU that is three submits behind, those of late updates included.
    pub fn finish(&mut self) {
        self.publisher.release_results();
        self.with_skinning(|world, staging| {
            world.in_jobs(0.0, staging, |frame, avatars| {
                for unsolved in
                    avatars.iter_mut().filter(|avatar| !matches!(avatar.instance.state.progress, Progress::Solved(_)))
                {
                    frame::solve_again(frame, unsolved);
                }
                frame::finish(frame, avatars);
            });
            world.conclude(staging);
        });
    }

    /// Poses one avatar again with its newest inputs, just before rendering. No time passes, its overridden bones are
    /// lost, and the next update gives what it would have without this call.
    ///
    /// # Errors
    /// The avatar has not been through an update, or the call is between [`Self::solve`] and [`Self::finish`].
    pub fn update_late(&mut self, avatar: AvatarId) -> Result<(), Error> {
        ensure!(!self.is_unfinished, InvalidArgument, "a late update comes after finish, not between solve and finish");
        let instance = &mut self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed)?.instance;
        self.publisher.current.avatar(avatar)?;
        frame::update_late(&self.surroundings.frame(&self.config, self.publisher.next_serial(), 0.0), instance);
        self.publisher.publish_late(
            &instance.identity,
            &instance.state.schedule.placement,
            instance.state.results.current(),
        );
        backend::skin(&mut self.gpu, &self.publisher.current, &self.workers, &mut self.events);
        Ok(())
    }

    /// Returns the seconds to advance by.
    fn begin(&mut self, dt: f32) -> Result<f32, Error> {
        ensure!(dt >= 0.0 && dt.is_finite(), InvalidArgument, "dt is {dt}, but must be 0 or more seconds");
        self.is_unfinished = true;
        if let Some(profiler) = &mut self.surroundings.profiler {
            *profiler = Profiler::default();
            profiler.start();
        }
        self.publisher.release_results();
        if self.config.crowd != CrowdBudget::default() {
            self.share_budget();
        }
        self.lap(Pass::Schedule, self.avatars.len());
        Ok(dt.min(MAX_SECONDS))
    }

    fn lap(&self, pass: Pass, avatars: usize) {
        if let Some(profiler) = &self.surroundings.profiler {
            profiler.lap(pass, avatars);
        }
    }

    /// Sets the most detail that each avatar may have.
    fn share_budget(&mut self) {
        let avatars = self.avatars.values_as_mut_slice();
        self.claims.clear();
        self.claims.reserve(avatars.len());
        for (index, Instance { inputs, state, .. }) in instances(avatars).enumerate() {
            self.claims.extend(state.schedule.claim(index, &inputs.lock(), &self.surroundings.cameras, &self.config));
        }
        self.config.crowd.share_out(&mut self.claims);
        for claim in &self.claims {
            avatars[claim.avatar].instance.state.schedule.allowed_tier = claim.tier;
        }
    }

    fn job_size(&self) -> usize {
        let count = self.avatars.len();
        // One thread takes all, and so fills every batch.
        if self.workers.is_alone() {
            count.max(1)
        } else {
            (count / JOBS).next_multiple_of(LANES).clamp(LANES, MAX_JOB_SIZE)
        }
    }

    /// Runs the passes that end an update, and then starts the GPU's work, if there is a GPU.
    fn with_skinning(&mut self, passes: impl FnOnce(&mut Self, Option<&PaletteStaging<'_>>)) {
        let Some(mut gpu) = self.gpu.take() else { return passes(self, None) };
        let staged = catch_unwind(AssertUnwindSafe(|| gpu.stage_palettes(|staging| passes(self, Some(staging)))));
        // Also after a panic in the host's job runner, which the host may catch.
        self.gpu = Some(gpu);
        if let Err(panic) = staged {
            resume_unwind(panic);
        }
        backend::skin(&mut self.gpu, &self.publisher.current, &self.workers, &mut self.events);
        self.lap(Pass::Skinning, self.surroundings.posed);
    }

    fn in_jobs(
        &mut self,
        dt: f32,
        palette_staging: Option<&PaletteStaging<'_>>,
        job: impl Fn(&Frame<'_>, &mut [Avatar]) + Sync,
    ) {
        let frame =
            Frame { palette_staging, ..self.surroundings.frame(&self.config, self.publisher.next_serial(), dt) };
        let size = self.job_size();
        self.workers.for_each(self.avatars.values_as_mut_slice().chunks_mut(size), |avatars| job(&frame, avatars));
        frame.start_laps();
    }

    /// Gathers everyone's hands, runs the passes that waited for them, and publishes.
    fn conclude(&mut self, palette_staging: Option<&PaletteStaging<'_>>) {
        let frame =
            Frame { palette_staging, ..self.surroundings.frame(&self.config, self.publisher.next_serial(), 0.0) };
        let size = self.job_size();
        let avatars = self.avatars.values_as_mut_slice();
        let near = avatars
            .iter()
            .map(|avatar| &avatar.instance)
            .filter(|avatar| avatar.state.schedule.workload == Workload::Full);
        if near.clone().any(|avatar| avatar.state.schedule.springs == SpringMode::Touchable) {
            self.hands.gather(near.filter_map(|Instance { identity, state, .. }| {
                Some((identity.serial, &state.schedule.placement.root, state.touch_points.as_ref()?))
            }));
        }
        self.publisher.publish(
            avatars,
            |avatar| &avatar.instance.identity,
            |avatars, states| {
                frame.lap(Pass::Publish, avatars.len());
                self.workers.for_each(avatars.chunks_mut(size).zip(states.chunks_mut(size)), |(avatars, states)| {
                    frame::conclude(&frame, &self.hands, avatars, states);
                });
                frame.start_laps();
            },
        );
        self.is_unfinished = false;
        self.lap(Pass::Publish, 0);
    }

    fn queue_events(&mut self) {
        self.surroundings.posed = 0;
        for Avatar { instance, .. } in self.avatars.values_mut() {
            self.surroundings.posed += usize::from(instance.state.schedule.workload != Workload::Unposed);
            instance.queue_events(&mut self.events);
        }
        self.lap(Pass::Publish, 0);
    }
}

/// Its results.
impl World {
    /// The results of the last update. It stays valid and unchanged, on any thread, while the world goes on.
    ///
    /// An update never frees a model. One that no avatar has worn for a few updates is let go of here, or when an avatar
    /// is next added, removed or given a model.
    pub fn snapshot(&self) -> Snapshot {
        self.publisher.outlet.free_retired();
        self.publisher.current.clone()
    }

    /// Each pass of the last update, in order. Late updates are not counted. It is empty unless profiling is on.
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

    /// Takes the oldest event of a graph that is waiting. The latest 256 are kept.
    pub fn poll_animation_event(&mut self) -> Option<AnimationEvent> {
        self.events.animation_events.pop_front()
    }
}

fn instances(avatars: &mut [Avatar]) -> impl Iterator<Item = &mut Instance> {
    avatars.iter_mut().map(|avatar| &mut avatar.instance)
}
