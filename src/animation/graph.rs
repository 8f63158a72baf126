//! A validated animation graph, with names turned into indices and clips made ready.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use super::machine::PlayingClip;
use super::motion::Motion;
use super::tree::Band;
use super::{
    BlendCurve, Clip, GraphDefinition, LayerDefinition, ParameterKind, StateDefinition, TransitionDefinition, builtin,
};
use crate::error::{Result, ensure, error};
use crate::math::bounded;
use crate::skeleton::{HumanBone, PerBone, Rig};

/// The parameters that every graph has first, and that a world feeds from the root's motion.
pub(crate) const MOTION_PARAMETERS: [&str; 3] = ["speed", "velocity_x", "velocity_z"];
const MAX_LAYERS: usize = 32;
const MAX_STATES: usize = 256;
pub(super) const MAX_BLENDED: usize = 32;
/// A graph's even frames, which last 40 minutes and take 134 MB. It may have as many again between them.
const MAX_FRAMES: usize = 144_000;

/// States, transitions and clips, which any number of avatars share. It never changes, and a clone shares its data.
#[derive(Clone, Debug)]
pub struct AnimationGraph(pub(crate) Arc<Graph>);

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(super) parameters: Vec<(String, ParameterKind)>,
    pub(super) layers: Vec<Layer>,
    pub(super) events: Vec<String>,
    /// The names of all its clips' expression tracks.
    pub expressions: Vec<String>,
    pub has_root_motion: bool,
}

#[derive(Debug)]
pub(super) struct Layer {
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    pub additive: bool,
    pub mask: PerBone<bool>,
    /// Whether it is neither additive nor masked.
    pub overrides_all: bool,
    pub weight: Option<usize>,
}

#[derive(Debug)]
pub(super) struct State {
    pub children: Vec<Child>,
    pub blend: Vec<usize>,
    pub smoothing: f32,
    pub speed: f32,
    pub looped: bool,
    pub root_motion: bool,
    /// Whether it counts strides, as a looping blend with a walk in it does. Its clips that have none keep their own time.
    pub is_in_step: bool,
    pub events: Vec<(usize, f32)>,
}

#[derive(Debug)]
pub(super) struct Child {
    pub motion: Arc<Motion>,
    pub at: Vec2,
    pub bands: Vec<Band>,
    /// For each of its expression tracks, a place in the graph's names.
    pub expressions: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Transition {
    pub from: Option<usize>,
    pub to: usize,
    /// A parameter, a number, and whether the condition holds below, at and above that number.
    pub conditions: Vec<(usize, f32, [bool; 3])>,
    pub exit_time: f32,
    pub duration: f32,
    pub curve: BlendCurve,
}

impl Graph {
    pub(super) fn motions(&self) -> impl Iterator<Item = &Motion> {
        let states = self.layers.iter().flat_map(|layer| &layer.states);
        states.flat_map(|state| &state.children).map(|child| &*child.motion)
    }
}

impl Layer {
    pub fn child(&self, clip: &PlayingClip) -> &Child {
        &self.states[clip.state].children[clip.child]
    }
}

type FindClip<'a> = &'a dyn Fn(&str) -> Option<(&'a Clip, &'a Arc<Rig>)>;

struct Builder<'a> {
    graph: Graph,
    find_clip: FindClip<'a>,
    motions: HashMap<(String, bool, bool), Arc<Motion>>,
    even_frames: f32,
    spare_frames: usize,
}

impl AnimationGraph {
    pub(crate) fn build<'a>(definition: &GraphDefinition, find_clip: FindClip<'a>) -> Result<Self> {
        ensure!(
            (1..=MAX_LAYERS).contains(&definition.layers.len()),
            InvalidData,
            "a graph needs from 1 to {MAX_LAYERS} layers"
        );
        let mut builder = Builder {
            graph: Graph::default(),
            find_clip,
            motions: HashMap::new(),
            even_frames: 0.0,
            spare_frames: MAX_FRAMES,
        };
        let is_float = |name: &&str| definition.parameters.get(*name).is_none_or(|&kind| kind == ParameterKind::Float);
        ensure!(MOTION_PARAMETERS.iter().all(is_float), InvalidData, "speed, velocity_x and velocity_z are floats");
        let declared = definition.parameters.iter().filter(|entry| !MOTION_PARAMETERS.contains(&&entry.0[..]));
        builder.graph.parameters = MOTION_PARAMETERS.map(|name| (name.into(), ParameterKind::Float)).into();
        builder.graph.parameters.extend(declared.map(|(name, &kind)| (name.clone(), kind)));
        ensure!(builder.graph.parameters.len() <= 1024, LimitExceeded, "a graph may have 1,024 parameters");
        for (index, layer) in definition.layers.iter().enumerate() {
            let layer =
                builder.layer(layer).map_err(|cause| cause.kind().because(format_args!("layer {index}: {cause}")))?;
            builder.graph.layers.push(layer);
        }
        Ok(Self(Arc::new(builder.graph)))
    }

    /// The index of the parameter with this name.
    pub fn find_parameter(&self, name: &str) -> Option<usize> {
        self.0.parameters.iter().position(|parameter| parameter.0 == name)
    }

    /// The index of the event with this name.
    pub fn find_event(&self, name: &str) -> Option<usize> {
        self.0.events.iter().position(|event| event == name)
    }
}

fn intern(names: &mut Vec<String>, name: &str) -> Result<usize> {
    let place = names.iter().position(|own| own == name).unwrap_or(names.len());
    ensure!(place < 1024, LimitExceeded, "a graph may have 1,024 events, and as many expressions");
    names.extend((place == names.len()).then(|| name.to_owned()));
    Ok(place)
}

impl Builder<'_> {
    fn parameter(&self, name: &str) -> Result<usize> {
        let found = self.graph.parameters.iter().position(|parameter| parameter.0 == name);
        found.ok_or_else(|| error!(InvalidData, "there is no parameter {name:?}"))
    }

    fn layer(&mut self, layer: &LayerDefinition) -> Result<Layer> {
        ensure!((1..=MAX_STATES).contains(&layer.states.len()), InvalidData, "it needs from 1 to {MAX_STATES} states");
        let mut mask = PerBone::from_fn(|_| layer.mask.first().is_none_or(|first| first.starts_with('!')));
        for entry in &layer.mask {
            let top = HumanBone::from_name(entry.trim_start_matches('!'))
                .ok_or_else(|| error!(InvalidData, "its mask has {entry:?}, which is no human bone"))?;
            HumanBone::ALL
                .iter()
                .filter(|&&bone| bone == top || bone.ancestors().any(|above| above == top))
                .for_each(|&bone| mask[bone] = !entry.starts_with('!'));
        }
        let states = layer.states.iter().enumerate().map(|(index, state)| {
            let is_new = !["", "*"].contains(&&state.name[..])
                && layer.states[..index].iter().all(|other| other.name != state.name);
            ensure!(is_new, InvalidData, "state {index} needs a name of its own, and has {:?}", state.name);
            self.state(state).map_err(|cause| cause.kind().because(format_args!("state {:?}: {cause}", state.name)))
        });
        let states = states.collect::<Result<_>>()?;
        let transitions = layer.transitions.iter().enumerate().map(|(index, own)| {
            self.transition(own, layer)
                .map_err(|cause| error!(InvalidData, "transition {index} from {:?} to {:?}: {cause}", own.from, own.to))
        });
        let weight = layer.weight.as_ref().map(|name| self.parameter(name)).transpose()?;
        let overrides_all = !layer.additive && mask.0.iter().all(|&is_moved| is_moved);
        Ok(Layer {
            states,
            transitions: transitions.collect::<Result<_>>()?,
            additive: layer.additive,
            mask,
            overrides_all,
            weight,
        })
    }

    fn state(&mut self, state: &StateDefinition) -> Result<State> {
        let &StateDefinition { smoothing, speed, looped, root_motion, .. } = state;
        ensure!(
            (0.0..=1e3).contains(&speed) && smoothing >= 0.0,
            InvalidData,
            "its speed must be from 0 to 1,000, and its smoothing 0 or more"
        );
        let is_blend = (1..=2).contains(&state.blend.len())
            && (1..=MAX_BLENDED).contains(&state.clips.len())
            && state.clip.is_none();
        ensure!(
            is_blend || state.blend.len() + state.clips.len() == 0,
            InvalidData,
            "it needs one clip, or else 1 or 2 parameters to blend up to {MAX_BLENDED} clips by"
        );
        self.graph.has_root_motion |= root_motion;
        let mut children = Vec::<Child>::new();
        for (name, at) in
            state.clip.iter().map(|name| (name, &[][..])).chain(state.clips.iter().map(|(name, at)| (name, &at[..])))
        {
            ensure!(
                at.len() == state.blend.len() && bounded(at),
                InvalidData,
                "clip {name:?} needs one finite number for each parameter"
            );
            let at = Vec2::from([0, 1].map(|axis| at.get(axis).copied().unwrap_or(0.0)));
            ensure!(
                children.iter().all(|other| other.at.distance(at) > 1e-4),
                InvalidData,
                "clip {name:?} is in the same place as another"
            );
            let motion = self.motion(name, looped, root_motion)?;
            let names = motion.tracks.expression_names();
            let expressions = names.map(|name| intern(&mut self.graph.expressions, name)).collect::<Result<_>>()?;
            children.push(Child { motion, at, bands: Vec::new(), expressions });
        }
        let points: Vec<Vec2> = children.iter().map(|child| child.at).collect();
        for child in &mut children {
            child.bands = Band::all_from(child.at, &points);
        }
        let is_in_step = looped && children.len() > 1 && children.iter().any(|child| child.motion.strides.is_some());
        let blend = state.blend.iter().map(|name| self.parameter(name)).collect::<Result<_>>()?;
        let events = state.events.iter().map(|(name, at)| {
            ensure!((0.0..=1.0).contains(at), InvalidData, "event {name:?} must be at 0 to 1");
            Ok((intern(&mut self.graph.events, name)?, *at))
        });
        Ok(State {
            children,
            blend,
            smoothing,
            speed,
            looped,
            root_motion,
            is_in_step,
            events: events.collect::<Result<_>>()?,
        })
    }

    fn motion(&mut self, name: &str, looped: bool, root_motion: bool) -> Result<Arc<Motion>> {
        let Some((clip, rig)) = (self.find_clip)(name) else {
            return builtin::motion(name).ok_or_else(|| error!(InvalidData, "there is no clip {name:?}"));
        };
        ensure!(
            rig.humanoid.is_some() || !clip.tracks.is_empty(),
            InvalidData,
            "the skeleton of clip {name:?} is no humanoid, and the clip has no tracks"
        );
        let key = (name.to_owned(), looped, root_motion);
        if !self.motions.contains_key(&key) {
            self.even_frames += Motion::even_frame_count(clip);
            ensure!(
                self.even_frames <= MAX_FRAMES as f32,
                LimitExceeded,
                "with clip {name:?}, the graph's clips last over about 40 minutes"
            );
        }
        let prepare = || Arc::new(Motion::new(clip, rig, looped, root_motion, &mut self.spare_frames));
        Ok(self.motions.entry(key).or_insert_with(prepare).clone())
    }

    fn transition(&self, own: &TransitionDefinition, layer: &LayerDefinition) -> Result<Transition> {
        let state = |name: &str| {
            layer
                .states
                .iter()
                .position(|state| state.name == name)
                .ok_or_else(|| error!(InvalidData, "there is no state {name:?}"))
        };
        let (from, to, exit_time) =
            ((own.from != "*").then(|| state(&own.from)).transpose()?, state(&own.to)?, own.exit_time.unwrap_or(0.0));

        ensure!(own.duration >= 0.0 && exit_time >= 0.0, InvalidData, "its duration and exit time must be 0 or more");
        ensure!(!own.when.is_empty() || own.exit_time.is_some(), InvalidData, "it needs a condition or an exit time");
        let conditions = own.when.iter().map(|text| self.condition(text)).collect::<Result<_>>()?;
        Ok(Transition { from, to, conditions, exit_time, duration: own.duration, curve: own.curve })
    }

    fn condition(&self, text: &str) -> Result<(usize, f32, [bool; 3])> {
        let split =
            ["<=", ">=", "==", "!=", "<", ">"].into_iter().find_map(|sign| Some((sign, text.split_once(sign)?)));
        let negated = text.trim().strip_prefix('!').map(|name| ("==", (name, "0")));
        let (sign, (name, number)) = split.or(negated).unwrap_or(("!=", (text, "0")));
        let number = number.trim().parse().ok().filter(|number: &f32| number.is_finite());
        let number = number.ok_or_else(|| error!(InvalidData, "the condition {text:?} does not end with a number"))?;
        let holds = [sign.contains(['<', '!']), sign.contains('=') && sign != "!=", sign.contains(['>', '!'])];
        Ok((self.parameter(name.trim())?, number, holds))
    }
}
