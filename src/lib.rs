//! An avatar runtime for social VR: VRM import, IK, faces, level of detail, rating and skinning.
//!
//! Load a [`Model`], add it to a [`World`], set the [`Avatar`]'s trackers and visemes, update, and read a
//! [`Snapshot`]:
//!
//! ```no_run
#![doc = include_str!("../examples/quick_start.rs")]
//! ```
//!
//! Each stage can be called alone too: [`FabrikSolver`], [`solve_three_point`], [`calibrate_from_tpose`],
//! [`BlendShapeSet`], [`VisemeEvaluator`], [`BoneMatrixPalette`], [`select_lod_tier`] and [`validate_avatar`].
//! These work in glTF's space: right-handed, Y up, facing +Z, in metres, radians and seconds, with quaternions
//! xyzw. Models and worlds work in the [`Space`] that they are given.
//!
//! Where a call refuses what is not finite, it also refuses a position or a direction above 10⁹. Models, snapshots and
//! graphs can be shared by any threads, and a world has one writer. The serde implementations leave out the
//! arrays: store a model with [`Model::to_aavatar`].
//!
//! The C ABI, in `include/aether_avatar.h`, is a thin layer over these types.

// A module imports only from the groups below its own.
mod ffi;

mod bake;
mod import;
mod optimize;
mod world;

mod model;
mod raster;

mod animation;
mod blend;
mod ik;
mod lipsync;
mod lod;
mod rating;
mod replication;
mod secondary;
mod shading;
mod skinning;

mod mesh;
mod skeleton;

mod error;
mod math;
mod memory;
mod text;
mod workers;

#[cfg(all(test, feature = "gpu"))]
#[path = "../tests/suite/support/skip.rs"]
mod skip;

pub use animation::{
    AnimationGraph, AnimationInput, AnimationStateMachine, BlendCurve, Clip, Emote, EmoteMask, GraphDefinition,
    LayerDefinition, ParameterKind, StateDefinition, TransitionDefinition,
};
pub use blend::{
    ARKIT_SHAPES, BlendShapeSet, BlendShapeTarget, BlendShapeWeights, Expression, FaceTracker, MaterialProperty,
    MaterialValue,
};
pub use error::{Error, ErrorKind};
pub use ik::{
    BodyConfig, Calibration, CalibrationData, CalibrationMode, CalibrationStatus, ConstraintSet, FabrikConfig,
    FabrikResult, FabrikSolver, Ground, IkResult, IkStatus, IkTarget, JointConstraint, SpineLock, TargetKind,
    TrackerRole, TrackingFrame, calibrate_from_tpose, solve_six_point, solve_three_point,
};
pub use lipsync::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights, Voice, VoiceActivity, VoiceControl};
pub use lod::{
    AvatarLodConfig, AvatarLodTier, BillboardAtlas, CrowdBudget, DetailDistances, LodTransition, select_lod_tier,
};
pub use math::{Space, Transform};
pub use mesh::{
    AlphaMode, Image, Material, Mesh, Morph, Mtoon, OutlineMode, Shading, SkinVertex, SkinnedVertex, Submesh, Texture,
    TextureBinding, TextureSlot, VertexDelta, Wrap,
};
pub use model::{
    BvhOptions, BvhRest, CommercialUse, LicenseTerms, LoadLimits, LoadOptions, MeshArrays, Meta, Model, Modification,
    MorphArrays, NameKind, RootPositions, UpAxis, Wearers,
};
pub use optimize::{OptimizeOptions, Optimized};
pub use rating::{AvatarMeshStats, AvatarRatingBucket, Metric, PerformanceBudgetTable, RatingAdvice, validate_avatar};
pub use replication::{PacketOptions, PacketQuality};
pub use shading::{
    CompressedTexture, DecodedTexture, Draw, MATERIAL_CONSTANTS_SIZE, ShadingLanguage, TextureFormat, TextureUpload,
    shading_source,
};
pub use skeleton::{Bone, HumanBone, HumanoidPose, Joint, RigBone, Side, Skeleton, SkeletonPose};
#[cfg(feature = "gpu")]
pub use skinning::gpu::wgpu_backend::GpuDevice;
pub use skinning::{
    BoneMatrixPalette, GpuAddress, GpuBinding, GpuDispatch, GpuFailure, GpuFormat, GpuLayout, GpuSelfTest,
    GpuSkinningConfig, SkinningDispatch, SkinningMethod, SkinningShader, VertexAttribute, VertexLayout, VulkanDevice,
};
/// For the tool, which reads its text as the library does. Any release may change it.
#[doc(hidden)]
pub use text::decode as decode_text;
/// The version of wgpu that [`GpuDevice`] is of.
#[cfg(feature = "gpu")]
pub use wgpu;
pub use world::{
    Anchor, AnimationEvent, Avatar, AvatarId, AvatarInputs, AvatarLink, AvatarState, Backend, Behavior, Billboard,
    BodyTarget, DebugKind, DebugLine, Dot, Footstep, Gaze, GpuTarget, HostCollider, IgnoredInput, Pass, PassProfile,
    Ray, RayHit, Seat, ShaderPermutation, Skinner, SkinnerConfig, SkinnerLink, SkinningPlan, Snapshot, Socket,
    SpringGrab, Viewpoint, Volume, VolumeKind, VolumeShape, Warning, World, WorldConfig, WorldLink,
};

/// What the `aether` tool needs beyond the API. Any release may change it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod tool {
    pub use crate::bake::{Painter, Picture, Style, View};
    pub use crate::model::abilities::Abilities;
    #[cfg(feature = "gpu")]
    pub use crate::world::skin_again;
}
