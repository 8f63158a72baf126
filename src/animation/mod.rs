//! Animation clips, their retargeting from one rig to another, and graphs that blend them.
//!
//! Distances that must suit any model are in *leg lengths*: multiples of the height of the hips above the soles.
//! *Normalized time* runs from 0 at a clip's start to 1 at its end.

mod baked_clip;
mod blend_tree;
mod builtin;
mod channels;
mod clip;
mod clip_player;
mod cross_fade;
mod definition;
mod emote;
mod graph;
mod graph_builder;
mod graph_player;
mod machine;
mod mixer;
mod resample;
mod seam;
mod track;

pub(crate) use builtin::{STANDARD_LEG_LENGTH, WALK_STRIDE, builtin_pose};
pub use clip::Clip;
pub(crate) use clip_player::{ClipInstant, ClipPlayer};
pub(crate) use cross_fade::CrossFade;
pub use definition::{
    BlendCurve, GraphDefinition, LayerDefinition, ParameterKind, StateDefinition, TransitionDefinition,
};
pub(crate) use emote::EmotePlayer;
pub use emote::{Emote, EmoteMask};
pub use graph::AnimationGraph;
pub(crate) use graph::MOTION_PARAMETERS;
pub(crate) use graph_player::GraphPlayer;
pub use machine::{AnimationInput, AnimationStateMachine};
pub(crate) use track::{Interpolation, Target, Track};
