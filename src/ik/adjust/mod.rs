//! Changes a finished pose, whatever made it: targets for its joints, looking, pointing and sitting.
//!
//! ```text
//! hips -> head -> look -> legs -> arms -> point
//! ```
//!
//! Each step rotates bones from where the pose has them, so a target that is already met changes nothing. No bone
//! stretches.

mod aim;
pub(super) mod goals;
mod limbs;
mod posed;
pub(super) mod steps;
