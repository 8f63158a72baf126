//! Rigs, the humanoid map, poses and retargeting.

mod bone;
mod build;
mod guess;
mod human_bone;
mod humanoid;
mod names;
mod pose;
mod rig;
mod rotations;
mod t_pose;

pub use bone::{Bone, Skeleton};
pub(crate) use build::Build;
pub(crate) use guess::guess_humanoid;
pub(crate) use human_bone::PerBone;
pub use human_bone::{HumanBone, Side};
pub(crate) use humanoid::{HumanPose, Humanoid, HumanoidMap};
pub use pose::SkeletonPose;
pub(crate) use rig::{Hierarchy, RestPose, Rig};
pub use rig::{Joint, RigBone};
pub(crate) use rotations::{HumanRotations, PADDED_BONES};
