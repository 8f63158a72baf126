//! Clips, playing one rig's clip on another, and graphs of them.

mod builtin;
mod channels;
mod clip;
mod clip_player;
mod cross_fade;
mod definition;
mod emote;
mod graph;
mod graph_player;
mod keyframes;
mod machine;
mod mixer;
mod motion;
mod seam;
mod track;
mod tree;

pub(crate) use builtin::{STANDARD_LEG, WALK_STRIDE, builtin_pose};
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
