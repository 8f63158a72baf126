//! A crowd of avatars, and the order of a frame.
//!
//! `frame` lists the passes. A file here imports only from those below it in this list.

mod vertices;

mod crowd;

mod avatar;
mod backend;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(not(feature = "gpu"))]
#[path = "no_gpu.rs"]
mod gpu;
mod link;

mod frame;

mod instance;

mod passes;

mod results;

mod schedule;

mod inputs;

mod config;
mod events;
mod id;

pub use self::avatar::{Avatar, Viewpoint};
pub use self::config::{Backend, WorldConfig};
pub use self::crowd::World;
pub use self::events::{AnimationEvent, Footstep, Warning};
pub use self::id::AvatarId;
pub use self::inputs::face::Gaze;
pub use self::inputs::{AvatarInputs, Behavior};
pub use self::link::{AvatarLink, WorldLink};
pub use self::results::distant::{Billboard, Dot, ShaderPermutation};
pub use self::results::snapshot::Snapshot;
pub use self::results::state::AvatarState;
#[cfg(all(feature = "cli", feature = "gpu"))]
pub use self::vertices::skin_again;
