//! State machines: transitions, their weights, and what is refused.

use aether_avatar::*;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

pub fn graph(definition: &Value, clips: &[(&str, &Model, usize)]) -> Result<AnimationGraph, Error> {
    AnimationGraph::new(&GraphDefinition::from_json(definition.to_string().as_bytes())?, clips)
}

/// Idle, walk and run, the built-in clips, with these transitions.
fn three_states(transitions: Value) -> Value {
    let states = ["idle", "walk", "run"].map(|name| json!({"name": name, "clip": name}));
    json!({"parameters": {"go": "bool", "dash": "trigger"}, "layers": [{"states": states, "transitions": transitions}]})
}

struct Player(AnimationGraph, AnimationStateMachine, AnimationInput);

impl Player {
    fn new(transitions: Value) -> Self {
        let graph = graph(&three_states(transitions), &[]).unwrap();
        Self(graph.clone(), AnimationStateMachine::new(&graph), AnimationInput::new(&graph))
    }

    fn set(&mut self, name: &str, value: f32) -> &mut Self {
        assert!(self.2.set(self.0.find_parameter(name).unwrap(), value));
        self
    }

    fn after(&mut self, dt: f32) -> [f32; 3] {
        let mut weights = [0.0; 3];
        self.1.update(dt, &mut self.2).iter().for_each(|&(state, weight)| weights[state] = weight);
        weights
    }
}

#[test]
fn curves_shape_a_transition() {
    for (curve, quarter) in [("linear", 0.25), ("ease_in_out", 0.156_25), ("cubic", 0.062_5)] {
        let mut player =
            Player::new(json!([{"from": "idle", "to": "walk", "when": ["go"], "duration": 2, "curve": curve}]));
        assert_eq!(player.after(1.0), [1.0, 0.0, 0.0]);
        assert_near(player.set("go", 1.0).after(0.5), [1.0 - quarter, quarter, 0.0], 1e-6);
        assert_near(player.after(1.0), [quarter, 1.0 - quarter, 0.0], 1e-6);
        assert_eq!(player.after(1.0), [0.0, 1.0, 0.0]);
    }
}

#[test]
fn each_comparison_holds_on_its_own_side() {
    let signs = [("<", "100"), ("<=", "110"), ("==", "010"), ("!=", "101"), (">=", "011"), (">", "001")];
    for (sign, expected) in signs {
        let transitions =
            json!([{"from": "idle", "to": "walk", "when": [format!("speed {sign} -2"), "!go"], "duration": 0}]);
        let taken = [-3.0, -2.0, -1.0]
            .map(|speed| Player::new(transitions.clone()).set("speed", speed).after(0.1)[1].to_string());
        assert_eq!(taken.concat(), expected, "{sign}");
    }
}

#[test]
fn trigger_fires_once_from_any_state_and_an_exit_time_leads_back() {
    let mut player = Player::new(json!([
        {"from": "*", "to": "walk", "when": ["dash"], "duration": 0},
        {"from": "walk", "to": "run", "exit_time": 1.5, "duration": 0},
    ]));
    for _ in 0..2 {
        // The walk takes a second.
        assert_eq!(player.set("dash", 1.0).after(1.4), [0.0, 1.0, 0.0]);
        assert_eq!(player.after(0.2), [0.0, 1.0, 0.0]);
        assert_eq!([player.after(0.1), player.after(0.1)], [[0.0, 0.0, 1.0]; 2]);
    }
}

#[test]
fn one_shot_starts_again_while_it_plays_or_fades() {
    let mut definition = three_states(json!([
        {"from": "*", "to": "walk", "when": ["dash"]},
        {"from": "walk", "to": "walk", "when": ["dash"]},
        {"from": "walk", "to": "idle", "exit_time": 0.9},
    ]));
    definition["layers"][0]["states"][1]["loop"] = false.into();
    let graph = graph(&definition, &[]).unwrap();
    for frames in [10, 20] {
        let mut player = Player(graph.clone(), AnimationStateMachine::new(&graph), AnimationInput::new(&graph));
        for frames in [frames, 16] {
            player.set("dash", 1.0);
            (0..frames).for_each(|_| _ = player.after(0.05));
        }
        assert_eq!(player.after(0.0), [0.0, 1.0, 0.0]);
    }
}

#[test]
fn interruption_starts_from_the_current_mix() {
    let mut player = Player::new(json!([
        {"from": "idle", "to": "walk", "when": ["go"], "duration": 1, "curve": "linear"},
        {"from": "*", "to": "run", "when": ["dash"], "duration": 1, "curve": "linear"},
    ]));
    player.set("go", 1.0).after(0.4);
    assert_near(player.set("dash", 1.0).after(0.5), [0.3, 0.2, 0.5], 1e-6);
}

#[test]
fn faulty_graph_is_refused_by_the_name_of_its_state_or_transition() {
    let faults = [
        ("/states/1/clip", json!("saunter"), "layer 0: state \"walk\": there is no clip \"saunter\""),
        ("/states/2/name", json!("walk"), "state 2 needs a name of its own"),
        (
            "/states/1",
            json!({"name": "w", "blend": ["pace"], "clips": [["run", [1]]]}),
            "state \"w\": there is no parameter \"pace\"",
        ),
        (
            "/states/1",
            json!({"name": "w", "blend": ["speed"], "clips": [["run", [1]], ["walk", [1]]]}),
            "state \"w\": clip \"walk\" is in the same place",
        ),
        ("/states/1", json!({"name": "w", "events": [["step", 2]]}), "state \"w\": event \"step\""),
        ("/states/1", json!({"name": "w", "lop": true}), "layers[0].states[1].lop"),
        ("/transitions/0/to", json!("fly"), "transition 0 from \"idle\" to \"fly\": there is no state"),
        ("/transitions/0/when", json!(["speed > fast"]), "to \"walk\": the condition \"speed > fast\""),
        ("/transitions/0/when", json!([]), "to \"walk\": it needs a condition or an exit time"),
    ];
    for (pointer, value, words) in faults {
        let mut definition = three_states(json!([{"from": "idle", "to": "walk", "when": ["go"]}]));
        *definition["layers"][0].pointer_mut(pointer).unwrap() = value;
        assert_refused(graph(&definition, &[]), ErrorKind::InvalidData, words);
    }
    let text = serde_json::to_string_pretty(&three_states(json!([]))).unwrap();
    let clean = GraphDefinition::from_json(text.as_bytes()).unwrap();
    assert!(untidy(&text).iter().all(|variant| GraphDefinition::from_json(variant).unwrap() == clean));
    assert!((0..text.len()).all(|end| GraphDefinition::from_json(&text.as_bytes()[..end]).is_err()));
}

/// Four states, one of them a blend, that each go to any other when `speed` names it.
fn restless(transitions: &[(f32, usize)]) -> AnimationGraph {
    let blend = [("idle", [0.0, 0.0]), ("run", [0.0, 3.0]), ("walk_left", [1.0, 0.0]), ("walk_back", [0.0, -1.0])];
    let mut states = ["idle", "walk", "run"].map(|name| StateDefinition::clip(name, name)).to_vec();
    states.push(StateDefinition::blend_2d("blend", ["velocity_x", "velocity_z"], &blend));
    let transitions = states.iter().zip(transitions).enumerate().map(|(index, (state, &(duration, curve)))| {
        let mut transition = TransitionDefinition::new("*", &state.name, &[&format!("speed == {index}")]);
        (transition.duration, transition.curve) =
            (duration, [BlendCurve::Linear, BlendCurve::EaseInOut, BlendCurve::Cubic][curve]);
        transition
    });
    let transitions: Vec<_> = transitions.collect();
    AnimationGraph::new(&GraphDefinition::new(LayerDefinition::new(states, transitions)), &[]).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn weights_are_positive_and_sum_to_one(
        transitions in prop::array::uniform4((prop_oneof![Just(0.0), 0.0..2.0_f32], 0..3_usize)),
        steps in prop::collection::vec((0..4_u8, prop_oneof![8 => 0.0..0.3_f32, 1 => prop::num::f32::ANY], prop::num::f32::ANY), 200),
    ) {
        let graph = restless(&transitions);
        let (mut machine, mut input) = (AnimationStateMachine::new(&graph), AnimationInput::new(&graph));
        for (state, dt, velocity) in steps {
            input.set(0, state.into());
            input.set(2, velocity);
            let weights = machine.update(dt, &mut input);
            prop_assert!(weights.iter().all(|entry| entry.1 > 0.0));
            prop_assert!((weights.iter().map(|entry| entry.1).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn pose_is_continuous_under_interruptions(
        transitions in prop::array::uniform4((0.15..0.6_f32, 0..3_usize)),
        changes in prop::collection::vec((0..4_u8, -4.0..4.0_f32, -4.0..4.0_f32, 1..150_usize), 12),
    ) {
        let mut solo = Solo::new(&figure().model());
        solo.avatar().set_graph(&restless(&transitions));
        let mut before: Option<Vec<Transform>> = None;
        for (state, x, z, frames) in changes {
            [state.into(), x, z].into_iter().enumerate().for_each(|(index, value)| solo.avatar().set_parameter(index, value).unwrap());
            for _ in 0..frames {
                // Smooth motion is tiny over a millisecond, but a discontinuity keeps its full size.
                let now: Vec<_> = solo.after(0.001, |state| state.bones().collect());
                before.iter().flatten().zip(&now).for_each(|(before, now)| assert_near(before.translation, now.translation, 0.025));
                before = Some(now);
            }
        }
    }
}
