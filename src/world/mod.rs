//! A crowd of avatars, and the order of a frame.
//!
//! `update` takes a world through a frame, and `frame` lists the passes. A file here imports only from those below it
//! in this list.

mod debug;
mod set_surroundings;
mod skinner;
mod update;
mod vertices;

mod crowd;

mod avatar;
mod backend;
mod link;
mod surroundings;

#[cfg(feature = "gpu")]
mod gpu;
#[cfg(not(feature = "gpu"))]
#[path = "no_gpu.rs"]
mod gpu;

mod frame;

mod instance;

mod passes;

mod results;

mod schedule;

mod inputs;

mod events;
mod identity;

mod warner;

mod config;
mod id;
mod profile;
mod vehicles;

pub use self::avatar::{Avatar, Viewpoint};
pub use self::config::{Backend, WorldConfig};
pub use self::crowd::World;
pub use self::debug::{DebugKind, DebugLine};
pub use self::events::{AnimationEvent, Footstep, Warning};
pub use self::id::AvatarId;
pub use self::inputs::actions::{BodyTarget, Seat, SpringGrab};
pub use self::inputs::face::Gaze;
pub use self::inputs::{AvatarInputs, Behavior};
pub use self::link::{AvatarLink, WorldLink};
pub use self::profile::{Pass, PassProfile};
pub use self::results::distant::{Billboard, Dot, ShaderPermutation};
pub use self::results::rays::{Ray, RayHit};
pub use self::results::snapshot::Snapshot;
pub use self::results::sockets::Socket;
pub use self::results::state::AvatarState;
pub use self::results::volumes::{Volume, VolumeKind, VolumeShape};
pub use self::skinner::{GpuTarget, Skinner, SkinnerConfig, SkinnerLink, SkinningPlan};
pub use self::surroundings::HostCollider;
pub use self::vehicles::Anchor;
#[cfg(all(feature = "cli", feature = "gpu"))]
pub use self::vertices::skin_again;
pub use self::warner::IgnoredInput;
