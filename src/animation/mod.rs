//! Clips, and playing one rig's clip on another.

mod clip;
mod playback;
mod track;

pub use clip::Clip;
pub(crate) use playback::{morph_weights, pose_own_rig, retarget};
pub(crate) use track::{Interpolation, Target, Track};
