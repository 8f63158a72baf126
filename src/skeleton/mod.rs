//! Rigs, the humanoid map, poses and retargeting.

mod avatar_pose;
mod bind_pose;
mod body_pose;
mod bone;
mod bones;
mod build;
mod decompose;
mod frames;
mod guess;
mod human_bone;
mod human_tree;
mod humanoid;
mod humanoid_pose;
mod pose;
mod rig;
mod rotations;
mod stretch;
mod t_pose;

pub(crate) use avatar_pose::{AvatarPose, FrameBuffer, PoseLayout};
pub(crate) use bind_pose::calmer_bind_pose;
pub(crate) use body_pose::BodyPose;
pub use bone::{Bone, Skeleton};
pub(crate) use bones::BoneReader;
pub(crate) use build::Build;
pub(crate) use frames::Frames;
pub(crate) use guess::Guess;
pub(crate) use human_bone::PerBone;
pub use human_bone::{HumanBone, Side};
pub(crate) use humanoid::{HumanPose, Humanoid, HumanoidMap};
pub use humanoid_pose::HumanoidPose;
pub use pose::SkeletonPose;
pub(crate) use rig::{Hierarchy, RestPose, Rig};
pub use rig::{Joint, RigBone};
pub(crate) use rotations::{HumanRotations, PADDED_BONES};
pub(crate) use stretch::Stretch;
pub(crate) use t_pose::straighten;
