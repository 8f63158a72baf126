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
    /// At an even pace.
    Linear,
    /// Smoothstep.
    #[default]
    EaseInOut,
    /// As the cube of the time from the nearer end, which is gentler there and faster midway.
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

/// A kind of parameter. Each starts at 0, or false.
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

/// Parameters and layers.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GraphDefinition {
    /// `speed`, `velocity_x` and `velocity_z` are there without being declared.
    #[serde(default)]
    pub parameters: BTreeMap<String, ParameterKind>,
    /// From the bottom up.
    pub layers: Vec<LayerDefinition>,
}

/// One state machine, and how its pose joins those below.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LayerDefinition {
    /// It starts in the first.
    pub states: Vec<StateDefinition>,
    /// The first that can be taken is.
    pub transitions: Vec<TransitionDefinition>,
    /// Whether its clips' differences from their first frames are added, in place of overriding.
    pub additive: bool,
    /// VRM's names of the bones that it moves, each with all below it. A name after `!` is taken out again. Empty for all.
    pub mask: Vec<String>,
    /// The parameter that is its weight. With none, that is 1.
    pub weight: Option<String>,
}

/// A clip, a blend of clips, or with neither, a state that lets the layers below show.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StateDefinition {
    /// Its own within its layer.
    pub name: String,
    /// The name of its one clip.
    pub clip: Option<String>,
    /// The one or two parameters that blend `clips`.
    pub blend: Vec<String>,
    /// Each clip's name, and the values of those parameters at which it plays alone.
    pub clips: Vec<(String, Vec<f32>)>,
    /// Seconds in which the blend follows its parameters: 0.15.
    pub smoothing: f32,
    /// The rate at which it plays: 1.
    pub speed: f32,
    /// Whether it repeats, as it does by default, or holds its end.
    #[serde(rename = "loop")]
    pub looped: bool,
    /// Whether the hips' travel and turn are taken out of its clips, and given to the host.
    pub root_motion: bool,
    /// Each event's name, and its place from 0 to 1.
    pub events: Vec<(String, f32)>,
}

/// A way from one state to another.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TransitionDefinition {
    /// A state's name, or `*` for any other.
    pub from: String,
    /// A state's name.
    pub to: String,
    /// Conditions that must all hold: `wave`, `!seated`, `speed > 0.1`, with `<`, `<=`, `>`, `>=`, `==` or `!=`.
    pub when: Vec<String>,
    /// How many times `from` must have played, such as 0.9.
    pub exit_time: Option<f32>,
    /// Seconds: 0.2.
    pub duration: f32,
    /// Ease-in-out by default.
    pub curve: BlendCurve,
}

impl GraphDefinition {
    /// One layer, and no parameters of its own.
    pub fn new(base: LayerDefinition) -> Self {
        Self { parameters: BTreeMap::new(), layers: vec![base] }
    }

    /// Reads the JSON form.
    ///
    /// # Errors
    /// It is malformed, has an unknown key, or is over a MiB.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        ensure!(json.len() <= MAX_JSON_BYTES, LimitExceeded, "the graph's JSON is over a MiB");
        let text = crate::text::decode(json);
        let mut reader = serde_json::Deserializer::from_str(&text);
        let malformed = |cause: String| error!(InvalidData, "the graph is malformed: {cause:.400}");
        let definition = serde_path_to_error::deserialize(&mut reader).map_err(|cause| malformed(cause.to_string()))?;
        reader.end().map(|()| definition).map_err(|cause| malformed(cause.to_string()))
    }
}

impl LayerDefinition {
    /// It overrides the whole body.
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
    /// It loops one clip.
    pub fn clip(name: &str, clip: &str) -> Self {
        Self { name: name.into(), clip: Some(clip.into()), ..Self::default() }
    }

    /// It blends the two clips on either side of a parameter's value.
    pub fn blend_1d(name: &str, parameter: &str, clips: &[(&str, f32)]) -> Self {
        let clips = clips.iter().map(|&(clip, at)| (clip.into(), vec![at])).collect();
        Self { name: name.into(), blend: vec![parameter.into()], clips, ..Self::default() }
    }

    /// It blends clips that are placed anywhere in the plane of two parameters.
    pub fn blend_2d(name: &str, parameters: [&str; 2], clips: &[(&str, [f32; 2])]) -> Self {
        let clips = clips.iter().map(|&(clip, at)| (clip.into(), at.into())).collect();
        Self { name: name.into(), blend: parameters.map(Into::into).into(), clips, ..Self::default() }
    }

    /// The same with one more event.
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
    /// It is taken as soon as the conditions hold.
    pub fn new(from: &str, to: &str, when: &[&str]) -> Self {
        let when = when.iter().map(|&condition| condition.into()).collect();
        Self { from: from.into(), to: to.into(), when, exit_time: None, duration: 0.2, curve: BlendCurve::default() }
    }
}
