//! The state machine of a graph's layers: takes transitions, advances time, and lists the playing clips with their
//! weights.

use std::ops::Range;

use glam::Vec2;

use super::blend_tree::{BlendWeights, StateClock};
use super::graph::{Layer, State, Transition};
use super::{AnimationGraph, BlendCurve, ParameterKind};
use crate::math::{DampedSpring, saturate};

/// A longer update counts as this many seconds.
const MAX_UPDATE_SECONDS: f32 = 60.0;
/// Parameters are clamped to this magnitude, so that the blend weights stay finite.
const MAX_PARAMETER: f32 = 1e9;
/// The playing clips that space is reserved for. Only a graph that plays more at once allocates in an update.
const RESERVED_PLAYING_CLIPS: usize = 64;
/// A blend whose walking clips weigh less than this has come to rest, and raises no events such as footsteps.
const MIN_EVENT_WEIGHT: f32 = 0.1;
/// A smoothing time under this many seconds means no smoothing.
const MIN_SMOOTHING_SECONDS: f32 = 1e-4;
/// The rate of the smoothing spring is this divided by the smoothing time, which covers 90% of the way in that time.
const SMOOTHING_RATE: f32 = 4.0;

/// The values of a graph's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationInput(pub(super) Vec<f32>);

impl AnimationInput {
    /// Sets every parameter of `graph` to 0.
    pub fn new(graph: &AnimationGraph) -> Self {
        Self(vec![0.0; graph.0.parameters.len()])
    }

    /// Sets a parameter by its index from [`AnimationGraph::find_parameter`]. Returns `false` if there is no such
    /// index.
    ///
    /// For a bool or a trigger, any value but 0 is true. NaN counts as 0.
    pub fn set(&mut self, parameter: usize, value: f32) -> bool {
        let Some(slot) = self.0.get_mut(parameter) else { return false };
        *slot = if value.is_nan() { 0.0 } else { value.clamp(-MAX_PARAMETER, MAX_PARAMETER) };
        true
    }

    /// A parameter's value, or 0 if there is no such index.
    pub(crate) fn get(&self, parameter: usize) -> f32 {
        self.0.get(parameter).copied().unwrap_or(0.0)
    }

    /// The point in a state's blend space that these values select. An axis that has no parameter is 0.
    fn blend_point(&self, state: &State) -> Vec2 {
        let coordinate = |axis: usize| state.blend_parameters.get(axis).map_or(0.0, |&parameter| self.get(parameter));
        Vec2::new(coordinate(0), coordinate(1))
    }
}

/// One playback of a state.
#[derive(Clone, Copy, Debug, Default)]
struct Playhead {
    /// Within the layer. At 0 the playhead is unused.
    weight: f32,
    weight_at_transition_start: f32,
    clock: StateClock,
    /// The smoothed point in the state's blend space.
    blend_point: DampedSpring<Vec2>,
}

/// A clip that has weight. An update lists these once, for everything that reads the machine afterward.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlayingClip {
    /// An index into [`Layer::states`].
    pub state: usize,
    /// An index into [`State::children`].
    pub child: usize,
    /// Within its layer.
    pub weight: f32,
    /// From 0 at the clip's start to 1 at its end.
    pub normalized_time: f32,
    /// The playback speed, where 1 is as the clip was authored.
    pub speed: f32,
}

/// The fade into a layer's current state.
#[derive(Clone, Copy, Debug)]
struct TransitionFade {
    /// From 0 to 1, where it stays once the transition is over.
    progress: f32,
    /// In seconds.
    duration: f32,
    curve: BlendCurve,
}

impl TransitionFade {
    const FINISHED: Self = Self { progress: 1.0, duration: 0.0, curve: BlendCurve::Linear };

    /// Advances by `dt` seconds, and returns the weight of the state that is fading in.
    fn advance(&mut self, dt: f32) -> f32 {
        self.progress = if self.duration > 0.0 { (self.progress + dt / self.duration).min(1.0) } else { 1.0 };
        self.curve.evaluate(self.progress)
    }
}

/// The running state of one [`Layer`].
#[derive(Clone, Debug)]
struct LayerPlayer {
    /// A main playhead for each state, then a spare for each. When a state restarts, its old playback fades out on the
    /// spare.
    playheads: Vec<Playhead>,
    current_state: usize,
    fade: TransitionFade,
    weight: f32,
    /// This layer's range of [`AnimationStateMachine::playing_clips`].
    clip_range: Range<usize>,
}

/// Plays one [`AnimationGraph`]. An [`Avatar`](crate::Avatar) has one built in, so this is for use without an avatar.
#[derive(Clone, Debug)]
pub struct AnimationStateMachine {
    pub(super) graph: AnimationGraph,
    layers: Vec<LayerPlayer>,
    /// Of all layers, from the bottom up.
    playing_clips: Vec<PlayingClip>,
    has_updated: bool,
    /// What [`Self::update`] returns.
    base_layer_weights: Vec<(usize, f32)>,
    events: Vec<usize>,
}

impl AnimationStateMachine {
    /// Starts each layer in its first state.
    pub fn new(graph: &AnimationGraph) -> Self {
        let layers = &graph.0.layers;
        let most_playing_clips = 2 * graph.0.baked_clips().count();
        let mut playing_clips = Vec::with_capacity(RESERVED_PLAYING_CLIPS.min(most_playing_clips));
        let event_count = layers.iter().flat_map(|layer| &layer.states).map(|state| state.events.len()).sum();
        Self {
            layers: layers.iter().map(|layer| LayerPlayer::new(layer, &mut playing_clips)).collect(),
            playing_clips,
            has_updated: false,
            base_layer_weights: Vec::with_capacity(layers[0].states.len()),
            events: Vec::with_capacity(event_count),
            graph: graph.clone(),
        }
    }

    /// Advances by `dt` seconds and clears the input's triggers. Returns the first layer's [`Self::weights`].
    ///
    /// A transition that interrupts another starts from the current mix. A `dt` that is negative or NaN counts as 0.
    pub fn update(&mut self, dt: f32, input: &mut AnimationInput) -> &[(usize, f32)] {
        let dt = saturate(dt / MAX_UPDATE_SECONDS) * MAX_UPDATE_SECONDS;
        self.events.clear();
        self.playing_clips.clear();
        for (layer, player) in self.graph.0.layers.iter().zip(&mut self.layers) {
            if !self.has_updated {
                // The first state starts at the first input, with no smoothing from the origin.
                player.playheads[0].blend_point = DampedSpring::at(input.blend_point(&layer.states[0]));
            }
            player.weight = layer.weight_parameter.map_or(1.0, |parameter| saturate(input.get(parameter)));
            if let Some(transition) = player.find_transition(layer, input) {
                player.start_transition(layer, transition, input);
            }
            player.advance(layer, dt, input, &mut self.playing_clips, &mut self.events);
        }
        self.has_updated = true;
        for ((_, kind), value) in self.graph.0.parameters.iter().zip(&mut input.0) {
            if *kind == ParameterKind::Trigger {
                *value = 0.0;
            }
        }
        self.base_layer_weights.clear();
        self.base_layer_weights.extend(self.layers[0].state_weights());
        &self.base_layer_weights
    }

    /// The playing states of a layer, each as its index in the layer's definition and its weight.
    ///
    /// The weights are above 0 and sum to 1. The iterator is empty if there is no such layer.
    pub fn weights(&self, layer: usize) -> impl Iterator<Item = (usize, f32)> {
        self.layers.get(layer).into_iter().flat_map(LayerPlayer::state_weights)
    }

    /// The events that fired in the last update, by their indices from [`AnimationGraph::find_event`].
    pub fn events(&self) -> &[usize] {
        &self.events
    }

    /// Each layer that has weight, from the bottom up, with that weight and its playing clips.
    pub(super) fn playing_layers(&self) -> impl Iterator<Item = (&Layer, f32, &[PlayingClip])> {
        let layers = self.graph.0.layers.iter().zip(&self.layers).filter(|(_, player)| player.weight > 0.0);
        layers.map(|(layer, player)| (layer, player.weight, &self.playing_clips[player.clip_range.clone()]))
    }
}

/// The index of a state's spare playhead. Its main playhead has the state's index.
fn spare_playhead(layer: &Layer, state: usize) -> usize {
    state + layer.states.len()
}

impl LayerPlayer {
    /// Starts in the layer's first state, and appends that state's clips to `playing_clips`.
    fn new(layer: &Layer, playing_clips: &mut Vec<PlayingClip>) -> Self {
        let mut playheads = vec![Playhead::default(); 2 * layer.states.len()];
        playheads[0].weight = 1.0;
        let mut weights = BlendWeights::new();
        layer.states[0].blend_weights(Vec2::ZERO, &mut weights);
        let first_clip = playing_clips.len();
        playheads[0].list_clips(layer, 0, &weights, playing_clips);
        let clip_range = first_clip..playing_clips.len();
        Self { playheads, current_state: 0, fade: TransitionFade::FINISHED, weight: 1.0, clip_range }
    }

    fn state_weights(&self) -> impl Iterator<Item = (usize, f32)> {
        let (mains, spares) = self.playheads.split_at(self.playheads.len() / 2);
        let weights = mains.iter().zip(spares).map(|(main, spare)| main.weight + spare.weight);
        weights.enumerate().filter(|&(_, weight)| weight > 0.0)
    }

    /// The first of the layer's transitions that can be taken now.
    fn find_transition<'a>(&self, layer: &'a Layer, input: &AnimationInput) -> Option<&'a Transition> {
        let current = self.current_state;
        layer.transitions.iter().find(|transition| {
            let is_to_itself = transition.to == current;
            let leaves_current = transition.from.map_or(!is_to_itself, |from| from == current);
            // A state cannot restart while its spare playhead is still fading out the last restart.
            leaves_current
                && (!is_to_itself || self.playheads[spare_playhead(layer, current)].weight == 0.0)
                && self.playheads[current].clock.cycles >= transition.exit_time.into()
                && transition.conditions.iter().all(|condition| condition.holds_for(input.get(condition.parameter)))
        })
    }

    fn start_transition(&mut self, layer: &Layer, transition: &Transition, input: &AnimationInput) {
        let &Transition { to, duration, curve, .. } = transition;
        let spare = spare_playhead(layer, to);
        // Going back to a loop that is still fading out resumes it. Any other state starts from its beginning.
        let restarts = to == self.current_state || !layer.states[to].looped;
        if restarts && self.playheads[spare].weight == 0.0 {
            self.playheads.swap(to, spare);
        }
        if self.playheads[to].weight == 0.0 {
            let blend_point = DampedSpring::at(input.blend_point(&layer.states[to]));
            self.playheads[to] = Playhead { blend_point, ..Playhead::default() };
        }
        for playhead in &mut self.playheads {
            playhead.weight_at_transition_start = playhead.weight;
        }
        self.current_state = to;
        self.fade = TransitionFade { progress: 0.0, duration, curve };
    }

    /// Advances the fade and each playhead that has weight, and appends their clips and the events that fire.
    fn advance(
        &mut self,
        layer: &Layer,
        dt: f32,
        input: &AnimationInput,
        playing_clips: &mut Vec<PlayingClip>,
        events: &mut Vec<usize>,
    ) {
        let fade_in = self.fade.advance(dt);
        let first_clip = playing_clips.len();
        let mut weights = BlendWeights::new();
        for (index, playhead) in self.playheads.iter_mut().enumerate() {
            let is_current = index == self.current_state;
            let fading_out = playhead.weight_at_transition_start * (1.0 - fade_in);
            playhead.weight = fading_out + if is_current { fade_in } else { 0.0 };
            if playhead.weight == 0.0 {
                continue;
            }
            // The spare playheads follow the main ones.
            let state_index = index.checked_sub(layer.states.len()).unwrap_or(index);
            let state = &layer.states[state_index];
            let cycles_before = playhead.clock.cycles;
            playhead.advance(state, dt, input, &mut weights);
            playhead.list_clips(layer, state_index, &weights, playing_clips);
            if is_current && self.weight > 0.0 && state.cycling_weight(&weights) > MIN_EVENT_WEIGHT {
                for event in &state.events {
                    if crosses_phase(state, cycles_before..playhead.clock.cycles, event.phase) {
                        events.push(event.event);
                    }
                }
            }
        }
        self.clip_range = first_clip..playing_clips.len();
    }
}

/// Whether a state that plays through `cycles` crosses `phase`, which is from 0 to 1.
fn crosses_phase(state: &State, cycles: Range<f64>, phase: f32) -> bool {
    let phase = f64::from(phase);
    if state.looped { (cycles.end - phase).ceil() > (cycles.start - phase).ceil() } else { cycles.contains(&phase) }
}

impl Playhead {
    /// Moves the blend point and the clock on by `dt` seconds, and writes the weights of the state's clips to
    /// `weights`.
    fn advance(&mut self, state: &State, dt: f32, input: &AnimationInput, weights: &mut BlendWeights) {
        let goal = input.blend_point(state);
        if state.smoothing < MIN_SMOOTHING_SECONDS {
            self.blend_point = DampedSpring::at(goal);
        } else if self.blend_point.value != goal || self.blend_point.velocity != Vec2::ZERO {
            self.blend_point.follow(goal, SMOOTHING_RATE / state.smoothing, dt);
        }
        state.blend_weights(self.blend_point.value, weights);
        self.clock.cycles_per_second = state.cycles_per_second(self.blend_point.value, weights) * state.speed;
        self.clock.cycles += f64::from(self.clock.cycles_per_second * dt);
        self.clock.seconds += f64::from(state.speed * dt);
    }

    /// Appends a [`PlayingClip`] for each of `weights`.
    fn list_clips(&self, layer: &Layer, state: usize, weights: &BlendWeights, playing_clips: &mut Vec<PlayingClip>) {
        playing_clips.extend(weights.iter().map(|&(child, weight)| {
            let (normalized_time, speed) = layer.states[state].clip_time_and_speed(child, &self.clock);
            PlayingClip { state, child, weight: self.weight * weight, normalized_time, speed }
        }));
    }
}
