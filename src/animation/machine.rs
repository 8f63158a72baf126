//! Which states are playing, and how much.

use glam::Vec2;

use super::graph::{Layer, State};
use super::tree::{BlendWeights, Progress};
use super::{AnimationGraph, BlendCurve, ParameterKind};
use crate::math::{Spring, saturate};

/// A longer update counts as this many seconds.
const MAX_SECONDS: f32 = 60.0;
/// Room for so many playing clips is made at the start. Only a graph that plays more at once allocates in an update.
const USUAL_PLAYING_CLIPS: usize = 64;
/// A blend that strides less than this has come to rest, and raises no events.
const LEAST_STRIDING: f32 = 0.1;

/// The values of a graph's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationInput(pub(super) Vec<f32>);

impl AnimationInput {
    /// All at 0.
    pub fn new(graph: &AnimationGraph) -> Self {
        Self(vec![0.0; graph.0.parameters.len()])
    }

    /// Sets the parameter that [`AnimationGraph::find_parameter`] found, and returns whether there is one. Any value but 0
    /// is true, and NaN counts as 0.
    pub fn set(&mut self, parameter: usize, value: f32) -> bool {
        self.0.get_mut(parameter).map(|own| *own = if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }).is_some()
    }

    pub(crate) fn get(&self, parameter: usize) -> f32 {
        self.0.get(parameter).copied().unwrap_or(0.0)
    }

    /// Where it puts a state's blend.
    fn point(&self, state: &State) -> Vec2 {
        Vec2::from([0, 1].map(|axis| state.blend.get(axis).map_or(0.0, |&parameter| self.get(parameter))))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Playhead {
    weight: f32,
    /// Its weight when the transition began.
    faded_from: f32,
    progress: Progress,
    blend: Spring<Vec2>,
}

/// A clip that has weight. An update lists these once, for all that reads the machine afterward.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlayingClip {
    pub state: usize,
    pub child: usize,
    /// Within its layer.
    pub weight: f32,
    /// From 0 at its start to 1 at its end.
    pub position: f32,
    /// Its seconds in one of the player's.
    pub speed: f32,
}

#[derive(Clone, Debug)]
struct LayerState {
    /// One for each state, then one more for each, on which it fades out when it starts again.
    heads: Vec<Playhead>,
    current: usize,
    /// The transition's progress, duration and curve.
    fade: (f32, f32, BlendCurve),
    weight: f32,
    /// Its part of the machine's playing clips.
    playing: std::ops::Range<usize>,
}

/// One player of an [`AnimationGraph`]. An [`Avatar`](crate::Avatar) has its own; this is for use without one.
#[derive(Clone, Debug)]
pub struct AnimationStateMachine {
    pub(super) graph: AnimationGraph,
    layers: Vec<LayerState>,
    playing: Vec<PlayingClip>,
    is_started: bool,
    weights: Vec<(usize, f32)>,
    events: Vec<usize>,
}

impl AnimationStateMachine {
    /// With each layer in its first state.
    pub fn new(graph: &AnimationGraph) -> Self {
        let mut playing = Vec::with_capacity(USUAL_PLAYING_CLIPS.min(2 * graph.0.motions().count()));
        let mut weights = BlendWeights::new();
        let layers = graph.0.layers.iter().map(|layer| {
            let mut heads = vec![Playhead::default(); 2 * layer.states.len()];
            heads[0].weight = 1.0;
            let start = playing.len();
            layer.states[0].blend_weights(Vec2::ZERO, &mut weights);
            heads[0].list_clips(layer, 0, &weights, &mut playing);
            LayerState {
                heads,
                current: 0,
                fade: (1.0, 0.0, BlendCurve::Linear),
                weight: 1.0,
                playing: start..playing.len(),
            }
        });
        let events = graph.0.layers.iter().flat_map(|layer| &layer.states).map(|state| state.events.len()).sum();
        Self {
            layers: layers.collect(),
            playing,
            is_started: false,
            weights: Vec::with_capacity(graph.0.layers[0].states.len()),
            events: Vec::with_capacity(events),
            graph: graph.clone(),
        }
    }

    /// Advances by `dt` seconds and clears the input's triggers. Returns the first layer's [`Self::weights`].
    ///
    /// A transition that interrupts another starts from the mix as it stands. A `dt` that is negative or NaN counts as 0.
    pub fn update(&mut self, dt: f32, input: &mut AnimationInput) -> &[(usize, f32)] {
        let dt = saturate(dt / MAX_SECONDS) * MAX_SECONDS;
        self.events.clear();
        self.playing.clear();
        for (layer, state) in self.graph.0.layers.iter().zip(&mut self.layers) {
            if !self.is_started {
                state.heads[0].blend = Spring::at(input.point(&layer.states[0]));
            }
            state.weight = layer.weight.map_or(1.0, |parameter| saturate(input.get(parameter)));
            state.take_transition(layer, input);
            state.advance(layer, dt, input, &mut self.playing, &mut self.events);
        }
        self.is_started = true;
        let triggers =
            self.graph.0.parameters.iter().zip(&mut input.0).filter(|pair| pair.0.1 == ParameterKind::Trigger);
        triggers.for_each(|(_, value)| *value = 0.0);
        self.weights.clear();
        self.weights.extend(self.layers[0].weights());
        &self.weights
    }

    /// The states of a layer that are playing, by their places in its definition. The weights are above 0 and sum to 1.
    pub fn weights(&self, layer: usize) -> impl Iterator<Item = (usize, f32)> {
        self.layers.get(layer).into_iter().flat_map(LayerState::weights)
    }

    /// The events that the last update passed, as [`AnimationGraph::find_event`] numbers them.
    pub fn events(&self) -> &[usize] {
        &self.events
    }

    /// Each layer that has weight, from the bottom up, with that weight and its clips.
    pub(super) fn playing_layers(&self) -> impl Iterator<Item = (&Layer, f32, &[PlayingClip])> {
        let layers = self.graph.0.layers.iter().zip(&self.layers).filter(|(_, state)| state.weight > 0.0);
        layers.map(|(layer, state)| (layer, state.weight, &self.playing[state.playing.clone()]))
    }
}

impl LayerState {
    fn weights(&self) -> impl Iterator<Item = (usize, f32)> {
        let (heads, twins) = self.heads.split_at(self.heads.len() / 2);
        heads.iter().zip(twins).map(|(head, twin)| head.weight + twin.weight).enumerate().filter(|entry| entry.1 > 0.0)
    }

    fn take_transition(&mut self, layer: &Layer, input: &AnimationInput) {
        let holds = |&(parameter, number, holds): &(usize, f32, [bool; 3])| {
            holds[usize::from(input.get(parameter) >= number) + usize::from(input.get(parameter) > number)]
        };
        let twin = |state: usize| state + layer.states.len();
        let taken = layer.transitions.iter().find(|own| {
            own.from.map_or(own.to != self.current, |from| from == self.current)
                && (own.to != self.current || self.heads[twin(own.to)].weight == 0.0)
                && self.heads[self.current].progress.cycles >= own.exit_time.into()
                && own.conditions.iter().all(holds)
        });
        if let Some(transition) = taken {
            // A loop that is still fading out plays on.
            let restarts = transition.to == self.current || !layer.states[transition.to].looped;
            if restarts && self.heads[twin(transition.to)].weight == 0.0 {
                self.heads.swap(transition.to, twin(transition.to));
            }
            if self.heads[transition.to].weight == 0.0 {
                self.heads[transition.to] =
                    Playhead { blend: Spring::at(input.point(&layer.states[transition.to])), ..Playhead::default() };
            }
            self.heads.iter_mut().for_each(|head| head.faded_from = head.weight);
            (self.current, self.fade) = (transition.to, (0.0, transition.duration, transition.curve));
        }
    }

    fn advance(
        &mut self,
        layer: &Layer,
        dt: f32,
        input: &AnimationInput,
        playing: &mut Vec<PlayingClip>,
        events: &mut Vec<usize>,
    ) {
        let (progress, duration, curve) = &mut self.fade;
        *progress = if *duration > 0.0 { (*progress + dt / *duration).min(1.0) } else { 1.0 };
        let arrived = curve.evaluate(*progress);

        let (start, mut weights) = (playing.len(), BlendWeights::new());
        for (index, head) in self.heads.iter_mut().enumerate() {
            head.weight = head.faded_from * (1.0 - arrived) + if index == self.current { arrived } else { 0.0 };
            if head.weight == 0.0 {
                continue;
            }
            let state_index = index.checked_sub(layer.states.len()).unwrap_or(index);
            let (state, before) = (&layer.states[state_index], head.progress.cycles);
            head.advance(state, dt, input, &mut weights);
            head.list_clips(layer, state_index, &weights, playing);
            if index == self.current && self.weight > 0.0 && state.striding(&weights) > LEAST_STRIDING {
                let passed = state.events.iter().filter(|event| passes(state, before..head.progress.cycles, event.1));
                events.extend(passed.map(|event| event.0));
            }
        }
        self.playing = start..playing.len();
    }
}

/// Whether a state goes through a position, from 0 to 1, in a span of cycles.
fn passes(state: &State, cycles: std::ops::Range<f64>, position: f32) -> bool {
    let position = f64::from(position);
    if state.looped {
        (cycles.end - position).ceil() > (cycles.start - position).ceil()
    } else {
        cycles.contains(&position)
    }
}

impl Playhead {
    /// Leaves the weights of the state's clips in `weights`.
    fn advance(&mut self, state: &State, dt: f32, input: &AnimationInput, weights: &mut BlendWeights) {
        let goal = input.point(state);
        if state.smoothing < 1e-4 {
            self.blend = Spring::at(goal);
        } else if self.blend.value != goal || self.blend.velocity != Vec2::ZERO {
            self.blend.follow(goal, 4.0 / state.smoothing, dt);
        }
        state.blend_weights(self.blend.value, weights);
        self.progress.rate = state.rate(self.blend.value, weights) * state.speed;
        self.progress.cycles += f64::from(self.progress.rate * dt);
        self.progress.seconds += f64::from(state.speed * dt);
    }

    fn list_clips(&self, layer: &Layer, state: usize, weights: &BlendWeights, playing: &mut Vec<PlayingClip>) {
        playing.extend(weights.iter().map(|&(child, weight)| {
            let (position, speed) = layer.states[state].locate(child, &self.progress);
            PlayingClip { state, child, weight: self.weight * weight, position, speed }
        }));
    }
}
