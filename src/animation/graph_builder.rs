//! Builds a graph from its definition: validates it, resolves names to indices and bakes the clips.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use super::baked_clip::BakedClip;
use super::blend_tree::GradientBand;
use super::graph::{
    BlendChild, Condition, Graph, Layer, MAX_BLENDED_CLIPS, MOTION_PARAMETERS, State, StateEvent, Transition,
};
use super::{
    AnimationGraph, Clip, GraphDefinition, LayerDefinition, ParameterKind, StateDefinition, TransitionDefinition,
    builtin,
};
use crate::error::{Result, ensure, error};
use crate::math::are_bounded;
use crate::skeleton::{HumanBone, PerBone, Rig};

// These limits bound the time and memory that an untrusted definition can take.
const MAX_LAYERS: usize = 32;
const MAX_STATES_PER_LAYER: usize = 256;
const MAX_PARAMETERS: usize = 1024;
/// The most event names, and also the most expression names.
const MAX_NAMES: usize = 1024;
const MAX_SPEED: f32 = 1e3;
/// The most uniform frames in a graph, which last 40 minutes and take 134 MB. Refinement may add as many again.
const MAX_FRAMES: usize = 144_000;

/// Two clips of a blend must be further apart than this, since the weights divide by their distance.
const MIN_BLEND_DISTANCE: f32 = 1e-4;

/// Looks up a clip by name, with the rig that it was made for.
type FindClip<'a> = &'a dyn Fn(&str) -> Option<(&'a Clip, &'a Arc<Rig>)>;

/// Everything that a baked clip depends on.
#[derive(PartialEq, Eq, Hash)]
struct BakeKey {
    clip_name: String,
    looped: bool,
    root_motion: bool,
}

struct GraphBuilder<'a> {
    graph: Graph,
    find_clip: FindClip<'a>,
    /// The clips baked so far, which states share.
    baked_clips: HashMap<BakeKey, Arc<BakedClip>>,
    /// The uniform frames that those clips take.
    uniform_frames: f32,
    /// The frames that refinement may still add.
    spare_frames: usize,
}

impl AnimationGraph {
    /// Builds a graph. A clip name that `find_clip` does not know is looked up among the built-in clips.
    pub(crate) fn build<'a>(definition: &GraphDefinition, find_clip: FindClip<'a>) -> Result<Self> {
        ensure!(
            (1..=MAX_LAYERS).contains(&definition.layers.len()),
            InvalidData,
            "a graph needs from 1 to {MAX_LAYERS} layers"
        );
        let mut builder = GraphBuilder {
            graph: Graph { parameters: list_parameters(definition)?, ..Graph::default() },
            find_clip,
            baked_clips: HashMap::new(),
            uniform_frames: 0.0,
            spare_frames: MAX_FRAMES,
        };
        for (index, layer) in definition.layers.iter().enumerate() {
            let layer =
                builder.layer(layer).map_err(|cause| cause.kind().because(format_args!("layer {index}: {cause}")))?;
            builder.graph.layers.push(layer);
        }
        Ok(Self(Arc::new(builder.graph)))
    }
}

/// The motion parameters, followed by the declared ones in order of name.
fn list_parameters(definition: &GraphDefinition) -> Result<Vec<(String, ParameterKind)>> {
    let is_float = |name: &&str| definition.parameters.get(*name).is_none_or(|&kind| kind == ParameterKind::Float);
    ensure!(MOTION_PARAMETERS.iter().all(is_float), InvalidData, "speed, velocity_x and velocity_z are floats");
    let mut parameters: Vec<_> = MOTION_PARAMETERS.map(|name| (name.to_owned(), ParameterKind::Float)).into();
    for (name, &kind) in &definition.parameters {
        if !MOTION_PARAMETERS.contains(&name.as_str()) {
            parameters.push((name.clone(), kind));
        }
    }
    ensure!(parameters.len() <= MAX_PARAMETERS, LimitExceeded, "a graph may have 1,024 parameters");
    Ok(parameters)
}

/// Returns the index of `name` in `names`, and appends it if it is new.
fn intern(names: &mut Vec<String>, name: &str) -> Result<usize> {
    let index = names.iter().position(|known| known == name).unwrap_or(names.len());
    ensure!(index < MAX_NAMES, LimitExceeded, "a graph may have 1,024 events, and as many expressions");
    if index == names.len() {
        names.push(name.to_owned());
    }
    Ok(index)
}

/// Applies a mask's entries in order. Each includes a bone with its descendants, or excludes them if it starts with
/// `!`.
fn bone_mask(entries: &[String]) -> Result<PerBone<bool>> {
    let starts_full = entries.first().is_none_or(|first| first.starts_with('!'));
    let mut mask = PerBone::from_fn(|_| starts_full);
    for entry in entries {
        let top = HumanBone::from_name(entry.trim_start_matches('!'))
            .ok_or_else(|| error!(InvalidData, "its mask has {entry:?}, which is no human bone"))?;
        for &bone in HumanBone::ALL {
            if bone == top || bone.ancestors().any(|ancestor| ancestor == top) {
                mask[bone] = !entry.starts_with('!');
            }
        }
    }
    Ok(mask)
}

/// Splits a condition into a parameter's name, an operator and a number, none of them trimmed.
///
/// `!name` means `name == 0`, and a bare name means `name != 0`.
fn split_condition(text: &str) -> (&str, &str, &str) {
    // The longer operators come first, since they contain the shorter.
    for operator in ["<=", ">=", "==", "!=", "<", ">"] {
        if let Some((name, number)) = text.split_once(operator) {
            return (name, operator, number);
        }
    }
    match text.trim().strip_prefix('!') {
        Some(name) => (name, "==", "0"),
        None => (text, "!=", "0"),
    }
}

impl GraphBuilder<'_> {
    fn parameter_index(&self, name: &str) -> Result<usize> {
        self.graph.find_parameter(name).ok_or_else(|| error!(InvalidData, "there is no parameter {name:?}"))
    }

    fn layer(&mut self, layer: &LayerDefinition) -> Result<Layer> {
        ensure!(
            (1..=MAX_STATES_PER_LAYER).contains(&layer.states.len()),
            InvalidData,
            "it needs from 1 to {MAX_STATES_PER_LAYER} states"
        );
        let mask = bone_mask(&layer.mask)?;
        let states = self.states(&layer.states)?;
        let weight_parameter = layer.weight.as_ref().map(|name| self.parameter_index(name)).transpose()?;
        let mut transitions = Vec::new();
        for (index, definition) in layer.transitions.iter().enumerate() {
            let TransitionDefinition { from, to, .. } = definition;
            let transition = self
                .transition(definition, layer)
                .map_err(|cause| error!(InvalidData, "transition {index} from {from:?} to {to:?}: {cause}"))?;
            transitions.push(transition);
        }
        let overrides_all = !layer.additive && mask.0.iter().all(|&is_moved| is_moved);
        Ok(Layer { states, transitions, additive: layer.additive, mask, overrides_all, weight_parameter })
    }

    fn states(&mut self, definitions: &[StateDefinition]) -> Result<Vec<State>> {
        let mut states = Vec::new();
        for (index, definition) in definitions.iter().enumerate() {
            let name = &definition.name;
            let is_reserved = name.is_empty() || name == "*";
            let is_taken = definitions[..index].iter().any(|earlier| earlier.name == *name);
            ensure!(!is_reserved && !is_taken, InvalidData, "state {index} needs a name of its own, and has {name:?}");
            let state = self
                .state(definition)
                .map_err(|cause| cause.kind().because(format_args!("state {name:?}: {cause}")))?;
            states.push(state);
        }
        Ok(states)
    }

    fn state(&mut self, state: &StateDefinition) -> Result<State> {
        let &StateDefinition { smoothing, speed, looped, root_motion, .. } = state;
        ensure!(
            (0.0..=MAX_SPEED).contains(&speed) && smoothing >= 0.0,
            InvalidData,
            "its speed must be from 0 to 1,000, and its smoothing 0 or more"
        );
        let is_valid_blend = (1..=2).contains(&state.blend.len())
            && (1..=MAX_BLENDED_CLIPS).contains(&state.clips.len())
            && state.clip.is_none();
        let has_no_blend = state.blend.is_empty() && state.clips.is_empty();
        ensure!(
            is_valid_blend || has_no_blend,
            InvalidData,
            "it needs one clip, or else 1 or 2 parameters to blend up to {MAX_BLENDED_CLIPS} clips by"
        );
        self.graph.has_root_motion |= root_motion;
        let children = self.blend_children(state)?;
        let syncs_strides = looped && children.len() > 1 && children.iter().any(|child| child.baked.strides.is_some());
        let blend_parameters = state.blend.iter().map(|name| self.parameter_index(name)).collect::<Result<_>>()?;
        let mut events = Vec::new();
        for (name, phase) in &state.events {
            ensure!((0.0..=1.0).contains(phase), InvalidData, "event {name:?} must be at 0 to 1");
            events.push(StateEvent { event: intern(&mut self.graph.events, name)?, phase: *phase });
        }
        Ok(State { children, blend_parameters, smoothing, speed, looped, root_motion, syncs_strides, events })
    }

    /// A state's clips. A single clip becomes a blend tree of one child, at the origin.
    fn blend_children(&mut self, state: &StateDefinition) -> Result<Vec<BlendChild>> {
        let single_clip = state.clip.iter().map(|name| (name, &[][..]));
        let blended_clips = state.clips.iter().map(|(name, coordinates)| (name, coordinates.as_slice()));
        let mut children = Vec::<BlendChild>::new();
        for (name, coordinates) in single_clip.chain(blended_clips) {
            ensure!(
                coordinates.len() == state.blend.len() && are_bounded(coordinates),
                InvalidData,
                "clip {name:?} needs one finite number for each parameter"
            );
            let point = Vec2::from([0, 1].map(|axis| coordinates.get(axis).copied().unwrap_or(0.0)));
            ensure!(
                children.iter().all(|other| other.point.distance(point) > MIN_BLEND_DISTANCE),
                InvalidData,
                "clip {name:?} is in the same place as another"
            );
            let baked = self.baked_clip(name, state.looped, state.root_motion)?;
            let names = baked.other_tracks.expression_names();
            let expressions = names.map(|name| intern(&mut self.graph.expressions, name)).collect::<Result<_>>()?;
            children.push(BlendChild { baked, point, bands: Vec::new(), expressions });
        }
        let points: Vec<Vec2> = children.iter().map(|child| child.point).collect();
        for child in &mut children {
            child.bands = GradientBand::all_from(child.point, &points);
        }
        Ok(children)
    }

    /// Finds a clip by name, and bakes it unless an earlier state has with the same settings.
    fn baked_clip(&mut self, name: &str, looped: bool, root_motion: bool) -> Result<Arc<BakedClip>> {
        let Some((clip, rig)) = (self.find_clip)(name) else {
            return builtin::find_clip(name).ok_or_else(|| error!(InvalidData, "there is no clip {name:?}"));
        };
        ensure!(
            rig.humanoid.is_some() || !clip.tracks.is_empty(),
            InvalidData,
            "the skeleton of clip {name:?} is no humanoid, and the clip has no tracks"
        );
        let key = BakeKey { clip_name: name.to_owned(), looped, root_motion };
        if let Some(baked) = self.baked_clips.get(&key) {
            return Ok(baked.clone());
        }
        self.uniform_frames += BakedClip::uniform_frame_count(clip);
        ensure!(
            self.uniform_frames <= MAX_FRAMES as f32,
            LimitExceeded,
            "with clip {name:?}, the graph's clips last over about 40 minutes"
        );
        let baked = Arc::new(BakedClip::new(clip, rig, looped, root_motion, &mut self.spare_frames));
        self.baked_clips.insert(key, baked.clone());
        Ok(baked)
    }

    fn transition(&self, transition: &TransitionDefinition, layer: &LayerDefinition) -> Result<Transition> {
        let state_index = |name: &str| {
            let index = layer.states.iter().position(|state| state.name == name);
            index.ok_or_else(|| error!(InvalidData, "there is no state {name:?}"))
        };
        let from = if transition.from == "*" { None } else { Some(state_index(&transition.from)?) };
        let to = state_index(&transition.to)?;
        let &TransitionDefinition { duration, curve, .. } = transition;
        let exit_time = transition.exit_time.unwrap_or(0.0);
        ensure!(duration >= 0.0 && exit_time >= 0.0, InvalidData, "its duration and exit time must be 0 or more");
        ensure!(
            !transition.when.is_empty() || transition.exit_time.is_some(),
            InvalidData,
            "it needs a condition or an exit time"
        );
        let conditions = transition.when.iter().map(|text| self.condition(text)).collect::<Result<_>>()?;
        Ok(Transition { from, to, conditions, exit_time, duration, curve })
    }

    fn condition(&self, text: &str) -> Result<Condition> {
        let (name, operator, number) = split_condition(text);
        let threshold = match number.trim().parse::<f32>() {
            Ok(number) if number.is_finite() => number,
            _ => return Err(error!(InvalidData, "the condition {text:?} does not end with a number")),
        };
        let holds_below = matches!(operator, "<" | "<=" | "!=");
        let holds_at = matches!(operator, "==" | "<=" | ">=");
        let holds_above = matches!(operator, ">" | ">=" | "!=");
        let parameter = self.parameter_index(name.trim())?;
        Ok(Condition { parameter, threshold, results: [holds_below, holds_at, holds_above] })
    }
}
