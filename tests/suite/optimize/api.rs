//! The optimiser's contract: the order of its steps, limits, progress, spaces and warnings.

use aether_avatar::AvatarRatingBucket::S;
use aether_avatar::*;
use serde_json::json;

use super::bones::strand;
use super::{
    BLUE, CLEAR, GREEN, RED, add_tile, assert_looks_the_same, bare, halves, options, unlit, with_keys, within,
};
use crate::support::*;

#[test]
fn lossless_steps_come_first_and_are_enough_if_they_fit() {
    let mut file = bare();
    for _ in 0..3 {
        let material = unlit(halves(&mut file, RED, BLUE));
        add_tile(&mut file, HEAD, material, 1.0);
    }
    let clear = with_keys(unlit(halves(&mut file, CLEAR, CLEAR)), json!({"alphaMode": "MASK"}));
    add_tile(&mut file, HEAD, clear, 1.0);
    let unused = unlit(halves(&mut file, GREEN, GREEN));
    file.push("materials", unused);
    let model = file.model();
    let result = within(&model, &[]);
    let lighter = &result.model;
    assert_eq!(result.losses, [""; 0]);
    assert_eq!(
        [lighter.meshes().len(), lighter.submeshes().len(), lighter.materials().len(), lighter.images().len()],
        [1; 4]
    );
    assert_eq!((lighter.indices().len(), lighter.joints().len()), (3 * 6, 1));
    assert_eq!(lighter.images()[0].bytes, model.images()[0].bytes);
    assert!(result.savings.contains(&"meshes, from 4 to 1".to_owned()), "{result}");
    assert_looks_the_same(&model, lighter, None);
}

#[test]
fn any_one_limit_is_met_or_named() {
    let model = pip();
    for &metric in Metric::ALL {
        for most in [0, model.stats().get(metric) / 3, model.stats().get(metric) * 4 / 5] {
            let options = options(&[(metric, most)]);
            match model.optimize(&options, |_| true) {
                Ok(result) => {
                    assert_eq!(validate_avatar(result.model.stats(), &options.budget), S, "{metric:?} {most}")
                }
                Err(cause) => {
                    assert!(cause.kind() == ErrorKind::Blocked && cause.to_string().contains(metric.unit()), "{cause}");
                    assert!(most == 0 || ![Metric::Triangles, Metric::Vertices, Metric::MorphDeltas].contains(&metric));
                }
            }
        }
    }
}

#[test]
fn result_is_the_same_on_any_threads_and_progress_rises_to_one() {
    let model = pip();
    let mut options = options(&[(Metric::Triangles, 1500), (Metric::MaterialSlots, 1)]);
    options.texture_formats = &[TextureFormat::Astc4x4, TextureFormat::Bc7];
    let [one, three] = [1, 3].map(|threads| {
        options.threads = threads;
        let (caller, mut fractions) = (std::thread::current().id(), Vec::new());
        let watch = |fraction| {
            fractions.push(fraction);
            std::thread::current().id() == caller
        };
        let bytes = model.optimize(&options, watch).unwrap().model.to_aavatar();
        assert!(fractions.is_sorted() && fractions.len() > 10 && fractions.last() == Some(&1.0), "{fractions:?}");
        bytes
    });
    assert!(one == three);
    assert_refused(model.optimize(&options, |fraction| fraction < 0.3), ErrorKind::Cancelled, "cancelled");
}

#[test]
fn result_is_in_the_models_space() {
    let bytes = strand(true).to_bytes();
    let [gltf, unreal] = [Space::Gltf, Space::Unreal].map(|space| {
        let lighter = within(&Model::load(&bytes, &LoadOptions::in_space(space)).unwrap(), &[(Metric::Bones, 4)]).model;
        assert_eq!(lighter.space(), space);
        Solo::new(&load(&lighter.to_aavatar()).unwrap()).vertices()
    });
    assert_eq!(gltf.len(), unreal.len());
    gltf.iter().zip(unreal).for_each(|(a, b)| assert_near(a.position, b.position, 1e-5));
}

#[test]
fn licence_that_forbids_modification_is_reported() {
    let report = |modification: &str| {
        let file =
            vrm1().with(|file| file.json["extensions"]["VRMC_vrm"]["meta"] = json!({"modification": modification}));
        within(&file.model(), &[]).warnings
    };
    assert!(report("prohibited")[0].contains("forbids modification"));
    assert_eq!(report("allowModification"), [""; 0]);
}

#[test]
fn models_with_no_mesh_or_no_humanoid_pass_through() {
    let lighter = within(&bare().model(), &[]).model;
    assert_eq!((lighter.bones().len(), lighter.vertices().len()), (20, 0));
    let Some(folder) = data("avatars/khronos") else { return };
    for name in ["MorphStressTest.glb", "InterpolationTest.glb", "CesiumMan.glb"] {
        let model = load_path(&folder.join(name));
        let lighter = within(&model, &[]).model;
        let lengths = |model: &Model| model.clips().iter().map(|clip| clip.duration).collect::<Vec<_>>();
        assert_eq!(lengths(&lighter), lengths(&model));
    }
}
