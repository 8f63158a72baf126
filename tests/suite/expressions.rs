//! VRM's expressions in full.

use aether_avatar::*;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_recorded_case_of_the_real_avatars_matches() {
    let Some(avatars) = data("avatars") else { return };
    let files = ["vrm0", "vrm1"].into_iter().flat_map(|folder| std::fs::read_dir(avatars.join(folder)).unwrap());
    let mut count = 0;
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "vrm") {
        let (model, expected) = (load_path(&path), std::fs::read(path.with_extension("expected.json")).unwrap());
        for case in
            serde_json::from_slice::<Value>(&expected).unwrap()["expressionCases"].as_array().into_iter().flatten()
        {
            let mut solo = Solo::with(&model, |config| config.minimum_rating = AvatarRatingBucket::OverBudget);
            let entries = |key: &str| case[key].as_object().unwrap().iter();
            let number = |value: &Value| value.as_f64().unwrap() as f32;
            entries("input").for_each(|(name, weight)| solo.express(name, number(weight)));
            let mut morphs = vec![0.0; model.morphs().len()];
            for (node, targets) in entries("morphWeights") {
                let name = &model.bones()[node.parse::<usize>().unwrap()].name;
                let mesh = model.meshes().iter().find(|mesh| mesh.name == *name).unwrap();
                targets.as_object().unwrap().iter().for_each(|(target, weight)| {
                    morphs[mesh.morphs.start as usize + target.parse::<usize>().unwrap()] = number(weight)
                });
            }
            solo.after(0.0, |state| {
                entries("output").for_each(|(name, weight)| {
                    assert_close(state.expression_weights()[model.find_expression(name).unwrap()], number(weight), 1e-5)
                });
                state
                    .morph_weights()
                    .iter()
                    .zip(morphs)
                    .for_each(|(&found, expected)| assert_close(found, expected, 1e-5));
            });
            count += 1;
        }
    }
    println!("{count} cases");
    assert!(count > 0);
}

#[test]
fn colour_and_texture_binds_add_up_from_the_materials_own_values() {
    let mut file = vrm1();
    let transform = json!({"KHR_texture_transform": {"offset": [0.0, 0.25], "scale": [1.0, 0.5]}});
    file.json["textures"] = json!([{}]);
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1.0], "baseColorTexture": {"index": 0, "extensions": transform}}}]);
    let color = |value: [f32; 4]| json!([{"material": 0, "type": "color", "targetValue": value}]);
    file.json["extensions"]["VRMC_vrm"]["expressions"]["custom"] = json!({
        "blush": {"materialColorBinds": color([1.0, 0.5, 0.5, 1.0])},
        "ghost": {"materialColorBinds": color([0.5, 0.5, 0.5, 0.0]), "textureTransformBinds": [{"material": 0, "scale": [1.0, 0.5], "offset": [0.5, 0.0]}]},
    });
    for (space, v) in [(Space::Gltf, 0.125), (Space::Unity, 0.375)] {
        let mut solo = Solo::new(&Model::load(&file.to_bytes(), &LoadOptions::in_space(space)).unwrap());
        solo.express("blush", 0.5);
        solo.express("ghost", 0.5);
        let values = solo.after(0.0, |state| {
            state.material_values().iter().map(|material| (material.property, material.value)).collect::<Vec<_>>()
        });
        assert_eq!(
            values,
            [
                (MaterialProperty::BaseColor, [0.75, 0.5, 0.5, 0.5]),
                (MaterialProperty::UvTransform, [1.0, 0.5, 0.25, v])
            ]
        );
    }
}

#[test]
fn overrides_hold_back_speech_blinks_and_gaze() {
    let mut file = with_morphs(vrm1(), &["viseme_aa", "lids", "left"]);
    let bind = |index: u8| json!({"morphTargetBinds": [{"node": FACE, "index": index, "weight": 1}]});
    let vrm = &mut file.json["extensions"]["VRMC_vrm"];
    vrm["lookAt"]["type"] = json!("expression");
    vrm["expressions"]["preset"] = json!({"blink": bind(1), "lookLeft": bind(2), "happy": {"overrideMouth": "blend", "overrideBlink": "block", "overrideLookAt": "blend"}});
    let mut solo = Solo::new(&file.model());
    solo.avatar().set_visemes(&Viseme::Aa.into());
    solo.avatar().set_gaze(Gaze::Eyes([[1.0, 0.0, 0.0]; 2])).unwrap();
    solo.express("blink", 1.0);
    solo.after(1.0, |state| assert_eq!(state.morph_weights(), [1.0; 3]));
    solo.express("happy", 0.25);
    solo.after(0.0, |state| assert_eq!(state.morph_weights(), [0.75, 0.0, 0.75]));
}

#[test]
fn visemes_reach_vowels_arkit_shapes_or_a_jaw() {
    let speak = |file: Glb, viseme: Viseme| {
        let mut solo = Solo::new(&file.model());
        solo.avatar().set_visemes(&viseme.into());
        (solo.morphs(1.0).into_iter().map(|morph| morph.0).collect::<Vec<_>>(), solo)
    };
    let mut vowels = vrm0();
    vowels.json["extensions"]["VRM"]["blendShapeMaster"] =
        json!({"blendShapeGroups": [{"presetName": "a", "binds": [{"mesh": 0, "index": 0}]}]});
    assert_eq!([Viseme::Aa, Viseme::Pp].map(|viseme| speak(vowels.clone(), viseme).0.len()), [1, 0]);

    let arkit = with_morphs(figure(), &["jawOpen", "mouthPucker", "mouthPress_L"]);
    assert_eq!(
        [Viseme::Aa, Viseme::Ou, Viseme::Pp].map(|viseme| speak(arkit.clone(), viseme).0.join(" ")),
        ["jawOpen", "jawOpen mouthPucker", "mouthPress_L"]
    );

    let jawed = figure().with(|file| _ = file.node(Some(HEAD), json!({"name": "Jaw"})));
    let [open, shut] = [Viseme::Aa, Viseme::Pp]
        .map(|viseme| speak(jawed.clone(), viseme).1.rotation(HumanBone::Jaw).to_scaled_axis().x);
    assert!((0.2..0.4).contains(&open) && shut == 0.0);
}
