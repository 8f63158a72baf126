//! An animation graph as its author writes it, in Rust or as JSON. docs/animation.md describes each field.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::error::{Error, ensure, error};
use crate::math::{saturate, smoothstep};

const MAX_JSON_BYTES: usize = 1 << 20;

/// How a transition's weight rises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlendCurve {
    /// The weight rises at a constant rate.
    Linear,
    /// The weight follows a smoothstep.
    #[default]
    EaseInOut,
    /// A cubic ease in and out, which is gentler than a smoothstep at the ends and faster midway.
    Cubic,
}

impl BlendCurve {
    /// The weight at `progress`. Both run from 0 to 1.
    pub fn evaluate(self, progress: f32) -> f32 {
        match (self, saturate(progress)) {
            (Self::Linear, t) => t,
            (Self::EaseInOut, t) => smoothstep(0.0, 1.0, t),
            (Self::Cubic, t) if t < 0.5 => 4.0 * t.powi(3),
            (Self::Cubic, t) => 1.0 - 4.0 * (1.0 - t).powi(3),
        }
    }
}

/// The type of a parameter. Every parameter starts at 0, or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParameterKind {
    /// A number.
    Float,
    /// True while it is not 0.
    Bool,
    /// True for the one update after it is set.
    Trigger,
}

/// The description from which an [`AnimationGraph`](crate::AnimationGraph) is built.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GraphDefinition {
    /// The parameters, by name. `speed`, `velocity_x` and `velocity_z` exist without being declared.
    #[serde(default)]
    pub parameters: BTreeMap<String, ParameterKind>,
    /// The layers, from the bottom up.
    pub layers: Vec<LayerDefinition>,
}

/// One state machine, and how its pose is combined with the layers below.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LayerDefinition {
    /// The states. The layer starts in the first.
    pub states: Vec<StateDefinition>,
    /// The transitions, in order of priority. Each update takes the first whose conditions hold.
    pub transitions: Vec<TransitionDefinition>,
    /// Whether each clip's difference from its first frame is added to the layers below, instead of overriding them.
    pub additive: bool,
    /// The bones that the layer moves, by their VRM names, each with its descendants. A name that starts with `!` is
    /// excluded instead. An empty mask moves every bone.
    pub mask: Vec<String>,
    /// The name of the parameter that is the layer's weight. With none, the weight is 1.
    pub weight: Option<String>,
}

/// A state that plays one clip or a blend of clips. With neither, it lets the layers below show through.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StateDefinition {
    /// The state's name, which must be unique within its layer.
    pub name: String,
    /// The name of the clip, for a state that plays only one.
    pub clip: Option<String>,
    /// The one or two parameters that blend `clips`.
    pub blend: Vec<String>,
    /// Each clip's name, and the values of those parameters at which it plays alone.
    pub clips: Vec<(String, Vec<f32>)>,
    /// The seconds in which the blend follows its parameters: 0.15 by default.
    pub smoothing: f32,
    /// The playback speed: 1 by default.
    pub speed: f32,
    /// Whether the state repeats, as it does by default. Otherwise it holds its last pose.
    #[serde(rename = "loop")]
    pub looped: bool,
    /// Whether the hips' horizontal travel and yaw are extracted from the clips, and given to the host as root motion.
    pub root_motion: bool,
    /// Each event's name, and the normalized time at which it fires, from 0 to 1.
    pub events: Vec<(String, f32)>,
}

/// A cross-fade from one state to another, and when it is taken.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TransitionDefinition {
    /// The name of the state to leave, or `*` for any state but `to`.
    pub from: String,
    /// The name of the state to enter.
    pub to: String,
    /// Conditions that must all hold: `wave`, `!seated`, `speed > 0.1`, with `<`, `<=`, `>`, `>=`, `==` or `!=`.
    pub when: Vec<String>,
    /// How many times the current state must have played through first, such as 0.9.
    pub exit_time: Option<f32>,
    /// The length of the cross-fade in seconds: 0.2 by default.
    pub duration: f32,
    /// The shape of the cross-fade: ease-in-out by default.
    pub curve: BlendCurve,
}

impl GraphDefinition {
    /// A graph of one layer, with no declared parameters.
    pub fn new(base: LayerDefinition) -> Self {
        Self { parameters: BTreeMap::new(), layers: vec![base] }
    }

    /// Reads the JSON form.
    ///
    /// # Errors
    /// `InvalidData` if the JSON is malformed or has an unknown key, and `LimitExceeded` if it is over a MiB.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        ensure!(json.len() <= MAX_JSON_BYTES, LimitExceeded, "the graph's JSON is over a MiB");
        let text = crate::text::decode(json);
        let mut reader = serde_json::Deserializer::from_str(&text);
        let malformed = |cause: String| error!(InvalidData, "the graph is malformed: {cause:.400}");
        let definition = serde_path_to_error::deserialize(&mut reader).map_err(|cause| malformed(cause.to_string()))?;
        reader.end().map_err(|cause| malformed(cause.to_string()))?;
        Ok(definition)
    }
}

impl LayerDefinition {
    /// A layer that overrides the whole body at full weight.
    pub fn new(states: impl Into<Vec<StateDefinition>>, transitions: impl Into<Vec<TransitionDefinition>>) -> Self {
        Self { states: states.into(), transitions: transitions.into(), ..Self::default() }
    }
}

impl Default for StateDefinition {
    fn default() -> Self {
        Self {
            name: String::new(),
            clip: None,
            blend: Vec::new(),
            clips: Vec::new(),
            smoothing: 0.15,
            speed: 1.0,
            looped: true,
            root_motion: false,
            events: Vec::new(),
        }
    }
}

impl StateDefinition {
    /// A state that loops one clip.
    pub fn clip(name: &str, clip: &str) -> Self {
        Self { name: name.into(), clip: Some(clip.into()), ..Self::default() }
    }

    /// A state that blends the two clips on either side of a parameter's value.
    pub fn blend_1d(name: &str, parameter: &str, clips: &[(&str, f32)]) -> Self {
        let clips = clips.iter().map(|&(clip, value)| (clip.into(), vec![value])).collect();
        Self { name: name.into(), blend: vec![parameter.into()], clips, ..Self::default() }
    }

    /// A state that blends clips which are placed anywhere in the plane of two parameters.
    pub fn blend_2d(name: &str, parameters: [&str; 2], clips: &[(&str, [f32; 2])]) -> Self {
        let clips = clips.iter().map(|&(clip, point)| (clip.into(), point.into())).collect();
        Self { name: name.into(), blend: parameters.map(Into::into).into(), clips, ..Self::default() }
    }

    /// Adds an event that fires at the normalized time `at`, from 0 to 1.
    #[must_use]
    pub fn event(mut self, name: &str, at: f32) -> Self {
        self.events.push((name.into(), at));
        self
    }
}

impl Default for TransitionDefinition {
    fn default() -> Self {
        Self::new("", "", &[])
    }
}

impl TransitionDefinition {
    /// A transition that is taken as soon as all the conditions in `when` hold.
    pub fn new(from: &str, to: &str, when: &[&str]) -> Self {
        let when = when.iter().map(|&condition| condition.into()).collect();
        Self { from: from.into(), to: to.into(), when, exit_time: None, duration: 0.2, curve: BlendCurve::default() }
    }
}
