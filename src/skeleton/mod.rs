//! Rigs, the humanoid map, poses and retargeting.
//!
//! A *local* transform is relative to the bone's parent, and *model space* is relative to the avatar's root. A *human*
//! bone is one of the 55 of VRM's humanoid, which a rig maps to some of its bones.

mod avatar_pose;
mod bind_pose;
mod body_pose;
mod bone_reader;
mod decompose;
mod flat_skeleton;
mod frames;
mod guess;
mod hierarchy;
mod human_bone;
mod human_pose;
mod human_tree;
mod humanoid;
mod humanoid_map;
mod humanoid_pose;
mod proportions;
mod rig;
mod rotations;
mod skeleton_pose;
mod stretch;
mod t_pose;

pub(crate) use avatar_pose::{AvatarPose, FrameBuffer, PoseLayout};
pub(crate) use bind_pose::bind_pose_if_more_neutral;
pub(crate) use body_pose::BodyPose;
pub(crate) use bone_reader::BoneReader;
pub use flat_skeleton::{Bone, Skeleton};
pub(crate) use frames::Frames;
pub(crate) use guess::HumanoidGuess;
pub(crate) use hierarchy::Hierarchy;
pub use hierarchy::RigBone;
pub(crate) use human_bone::PerBone;
pub use human_bone::{HumanBone, Side};
pub(crate) use human_pose::HumanPose;
pub(crate) use humanoid::Humanoid;
pub(crate) use humanoid_map::HumanoidMap;
pub use humanoid_pose::HumanoidPose;
pub(crate) use proportions::BodyProportions;
pub use rig::Joint;
pub(crate) use rig::{RestPose, Rig};
pub(crate) use rotations::{HumanRotations, PADDED_BONES};
pub use skeleton_pose::SkeletonPose;
pub(crate) use stretch::Stretch;
pub(crate) use t_pose::straighten;
