//! A validated animation graph, with names resolved to indices and clips baked. `graph_builder` makes it.

use std::sync::Arc;

use glam::Vec2;

use super::baked_clip::BakedClip;
use super::blend_tree::GradientBand;
use super::machine::PlayingClip;
use super::{BlendCurve, ParameterKind};
use crate::skeleton::PerBone;

/// The first parameters of every graph. A world sets them from the motion of the avatar's root.
pub(crate) const MOTION_PARAMETERS: [&str; 3] = ["speed", "velocity_x", "velocity_z"];
/// The most clips in one state. It bounds the list of weights, so that an update can keep that on the stack.
pub(super) const MAX_BLENDED_CLIPS: usize = 32;

/// States, transitions and clips, which any number of avatars share. A graph is immutable, and clones share its data.
#[derive(Clone, Debug)]
pub struct AnimationGraph(pub(crate) Arc<Graph>);

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(super) parameters: Vec<(String, ParameterKind)>,
    /// From the bottom up. There is at least one.
    pub(super) layers: Vec<Layer>,
    /// The names of all states' events, each once.
    pub(super) events: Vec<String>,
    /// The names of all clips' expression tracks, each once.
    pub expressions: Vec<String>,
    pub has_root_motion: bool,
}

#[derive(Debug)]
pub(super) struct Layer {
    /// There is at least one, and the layer starts in the first.
    pub states: Vec<State>,
    /// In order of priority.
    pub transitions: Vec<Transition>,
    pub additive: bool,
    /// Whether the layer moves each bone.
    pub mask: PerBone<bool>,
    /// Whether the layer is neither additive nor masked.
    pub overrides_all: bool,
    /// The parameter that is the layer's weight. With none, the weight is 1.
    pub weight_parameter: Option<usize>,
}

#[derive(Debug)]
pub(super) struct State {
    /// The state's clips. With none, the layers below show through.
    pub children: Vec<BlendChild>,
    /// The parameters that are the axes of the blend space: none, one or two.
    pub blend_parameters: Vec<usize>,
    /// The seconds in which the blend follows those parameters.
    pub smoothing: f32,
    pub speed: f32,
    pub looped: bool,
    pub root_motion: bool,
    /// Whether the clips are kept at the same phase of their strides, as in any looping blend with a walk in it.
    /// Clips that have no strides then play at their authored speed.
    pub syncs_strides: bool,
    pub events: Vec<StateEvent>,
}

/// One clip of a state's blend tree.
#[derive(Debug)]
pub(super) struct BlendChild {
    pub baked: Arc<BakedClip>,
    /// The point in the blend space at which this clip plays alone.
    pub point: Vec2,
    /// One toward each other child.
    pub bands: Vec<GradientBand>,
    /// For each of the clip's expression tracks, an index into [`Graph::expressions`].
    pub expressions: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct StateEvent {
    /// An index into [`Graph::events`].
    pub event: usize,
    /// Where in the state's cycle the event fires, from 0 to 1.
    pub phase: f32,
}

#[derive(Debug)]
pub(super) struct Transition {
    /// `None` for any state other than `to`.
    pub from: Option<usize>,
    pub to: usize,
    /// All must hold.
    pub conditions: Vec<Condition>,
    /// The cycles that the current state must have played first.
    pub exit_time: f32,
    /// In seconds.
    pub duration: f32,
    pub curve: BlendCurve,
}

/// A comparison of a parameter with a number.
#[derive(Debug)]
pub(super) struct Condition {
    pub parameter: usize,
    pub threshold: f32,
    /// The result for a value that is below, equal to and above the threshold.
    pub results: [bool; 3],
}

impl Condition {
    pub fn holds_for(&self, value: f32) -> bool {
        self.results[usize::from(value >= self.threshold) + usize::from(value > self.threshold)]
    }
}

impl Graph {
    /// The clips of every state. A clip that several states use comes once for each.
    pub(super) fn baked_clips(&self) -> impl Iterator<Item = &BakedClip> {
        let states = self.layers.iter().flat_map(|layer| &layer.states);
        states.flat_map(|state| &state.children).map(|child| &*child.baked)
    }

    pub(super) fn find_parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|(parameter, _)| parameter == name)
    }
}

impl Layer {
    pub fn child(&self, clip: &PlayingClip) -> &BlendChild {
        &self.states[clip.state].children[clip.child]
    }
}

impl AnimationGraph {
    /// The index of the parameter with this name, or `None` if the graph has none.
    pub fn find_parameter(&self, name: &str) -> Option<usize> {
        self.0.find_parameter(name)
    }

    /// The index of the event with this name, or `None` if the graph has none.
    pub fn find_event(&self, name: &str) -> Option<usize> {
        self.0.events.iter().position(|event| event == name)
    }
}
