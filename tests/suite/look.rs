//! What the two renderers draw, against values worked out from the specifications.

use aether_avatar::tool::{Painter, Picture, Style, View};
use aether_avatar::*;
use glam::Vec3;
use image::RgbImage;
use serde_json::{Value, json};

use crate::support::*;
use crate::tool::Folder;

const GREY: [u8; 3] = [128; 3];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
/// A view in which the square fills the middle half of a picture of 64 pixels.
const VIEW: View = View { centre: [0.1, 1.6, 0.1], extent: 0.4, distance: 50.0, yaw: 0.0, pitch: 0.0, size: [64; 2] };

/// The values of `Style::uses_gpu` that this machine can draw with.
fn renderers() -> Vec<bool> {
    if has_gpu() { vec![false, true] } else { vec![false] }
}

/// Draws the file with each renderer, lit from the front.
fn pictures(file: &Glb, view: View, seconds: f32) -> Vec<RgbImage> {
    let model = file.model();
    let (painter, vertices) = (Painter::new(&model).unwrap(), Solo::new(&model).vertices());
    let draw = |uses_gpu| {
        let mut picture =
            Picture::new(&painter, &view, Style { light: Some([0.0, 0.0, 1.0]), seconds, is_plain: true, uses_gpu });
        picture.mesh(&model, &vertices, &Transform::IDENTITY, &[], None).unwrap();
        picture.finish().unwrap()
    };
    renderers().into_iter().map(draw).collect()
}

#[track_caller]
fn assert_pixels(pictures: &[RgbImage], expected: &[((u32, u32), [u8; 3])]) {
    for (renderer, picture) in pictures.iter().enumerate() {
        for &((x, y), color) in expected {
            let found = picture[(x, y)].0;
            assert!(
                found.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 2),
                "renderer {renderer}: {found:?} at {x}, {y}"
            );
        }
    }
}

/// The square in MToon, with a texture that is red on the left and blue on the right.
fn toon(parameters: Value) -> Glb {
    let halves = png(16, 16, |x, _| if x < 8 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let mut file = painted(figure(), &halves, json!({"extensions": {"VRMC_materials_mtoon": parameters}}));
    file.attribute("TEXCOORD_0", &[[0.0_f32, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]]);
    file
}

#[test]
fn toon_ramp_mixes_shade_and_base_in_linear_light() {
    // N.L is 1, so the ramp is halfway: 0.8 x (base + shade) / 2 + 0.2 x base.
    let file = toon(json!({"shadingShiftFactor": -1, "shadeColorFactor": [0, 0.5, 0]}));
    assert_pixels(&pictures(&file, VIEW, 0.0), &[((22, 32), [203, 124, 0]), ((4, 4), GREY)]);
}

#[test]
fn uvs_scroll_and_rotate_with_time_where_the_mask_is_blue() {
    let scrolled = toon(json!({"uvAnimationScrollXSpeedFactor": 0.25}));
    assert_pixels(&pictures(&scrolled, VIEW, 2.0), &[((22, 32), BLUE), ((42, 32), RED)]);
    // After a quarter of a turn, U is what V was.
    let rotated = toon(json!({"uvAnimationRotationSpeedFactor": std::f32::consts::FRAC_PI_2}));
    assert_pixels(&pictures(&rotated, VIEW, 1.0), &[((22, 22), RED), ((42, 22), RED), ((22, 42), BLUE)]);
    let masked = toon(json!({"uvAnimationScrollXSpeedFactor": 0.25, "uvAnimationMaskTexture": {"index": 0}}));
    assert_pixels(&pictures(&masked, VIEW, 2.0), &[((22, 32), RED), ((42, 32), RED)]);
}

#[test]
fn outline_is_a_length_or_a_fraction_of_the_screen() {
    let outlined = |mode: &str, width: f32| {
        let mut file = toon(
            json!({"outlineWidthMode": mode, "outlineWidthFactor": width, "outlineColorFactor": [0, 1, 0], "outlineLightingMixFactor": 0}),
        );
        // Seen from behind, with normals that point to the sides, the square shows only its outline.
        file.attribute("NORMAL", &[[-1.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
        [0.4, 0.8].map(|extent| {
            let view = View { extent, yaw: std::f32::consts::PI, ..VIEW };
            let green = |picture: &RgbImage| (0..64).filter(|&x| picture[(x, 32)].0 == [0, 255, 0]).count();
            pictures(&file, view, 0.0).iter().map(green).reduce(|a, b| if a == b { a } else { 0 }).unwrap()
        })
    };
    assert_eq!(outlined("worldCoordinates", 0.05), [32 + 16, 16 + 8]);
    assert_eq!(outlined("screenCoordinates", 0.125), [32 + 16, 16 + 16]);
}

#[test]
fn triangle_that_reaches_behind_the_eye_is_clipped_and_not_dropped() {
    let mut file = toon(json!({}));
    file.json["materials"][0]["extensions"] = json!({"KHR_materials_unlit": {}});
    let along = View::looking([0.05, 1.55, 0.12], [0.05, 1.7, 0.1], 1.5, [64; 2]);
    assert_pixels(&pictures(&file, along, 0.0), &[((32, 60), RED), ((32, 4), GREY)]);
}

#[test]
fn two_tiers_in_a_fade_share_the_pixels_between_them() {
    let mut solo = Solo::with(&toon(json!({})).model(), |config| config.lod.transition_duration = 1.0);
    solo.after(0.0, |_| ());
    solo.avatar().pin_tier(Some(AvatarLodTier::Dot));
    let (model, lod) = solo.after(0.25, |state| (state.model().clone(), state.lod()));
    let (painter, vertices) = (Painter::new(&model).unwrap(), Solo::new(&model).vertices());
    for uses_gpu in renderers() {
        let mut picture = Picture::new(
            &painter,
            &VIEW,
            Style { light: Some([0.0, 0.0, 1.0]), seconds: 0.0, is_plain: true, uses_gpu },
        );
        picture
            .mesh(&model, &vertices, &Transform::IDENTITY, &[], Some((&lod, AvatarLodTier::FullMesh, 0.75)))
            .unwrap();
        picture.dot([0.1, 1.6, 0.0], 1.0, [0.0, 1.0, 0.0], 0.25);
        let picture = picture.finish().unwrap();
        let patch = (20..28).flat_map(|x| (20..44).map(move |y| (x, y)));
        let sum: Vec3 = patch.map(|at| Vec3::from(picture[at].0.map(f32::from))).sum();
        assert_near(sum / (8.0 * 24.0 * 255.0), [0.75, 0.25, 0.0], 0.01);
    }
}

/// The mean colour of the pixels inside the silhouette, averaged first as sRGB levels and then as linear light.
fn mean_colors(picture: &RgbImage) -> [Vec3; 2] {
    let is_inside =
        |x: u32, y: u32| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().all(|&at| picture[at].0 != GREY);
    let pixels = (1..picture.width() - 1).flat_map(|x| (1..picture.height() - 1).map(move |y| (x, y)));
    let colors: Vec<_> =
        pixels.filter(|&(x, y)| is_inside(x, y)).map(|at| Vec3::from(picture[at].0.map(f32::from))).collect();
    [1.0, 2.2].map(|gamma| {
        (colors.iter().map(|color| color.powf(gamma)).sum::<Vec3>() / colors.len() as f32).powf(1.0 / gamma)
    })
}

#[test]
fn billboard_has_its_meshs_mean_colour_from_each_side() {
    let files = [
        "avatars/vrm0/godette.vrm",
        "avatars/vrm0/crimsom.vrm",
        "avatars/vrm0/vladi.vrm",
        "avatars/glb/rpm_male_arkit.glb",
        "heavy/vroid.glb",
        "heavy/valid_medic.glb",
    ];
    let mut worst = 0.0_f32;
    for model in files.into_iter().filter_map(data).map(|path| load_path(&path)).chain([pip()]) {
        model.bake_atlas().unwrap();
        let painter = Painter::new(&model).unwrap();
        assert!(painter.warnings().is_empty(), "{:?}", painter.warnings());
        let mut solo = Solo::with(&model, |config| {
            config.lod.transition_duration = 0.0;
            config.minimum_rating = AvatarRatingBucket::OverBudget;
        });
        solo.avatar().set_graph(&AnimationGraph::locomotion());
        let vertices = solo.vertices();
        let height = vertices.iter().map(|vertex| vertex.position[1]).fold(0.0, f32::max);
        solo.avatar().pin_tier(Some(AvatarLodTier::Billboard));
        let lod = solo.after(0.0, |state| state.lod());
        for quarter in 0..4 {
            let yaw = quarter as f32 * std::f32::consts::FRAC_PI_2;
            let view = View {
                centre: [0.0, height / 2.0, 0.0],
                extent: 1.2 * height,
                distance: 20.0,
                yaw,
                pitch: 0.0,
                size: [128; 2],
            };
            let [mut mesh, mut card] =
                [(); 2].map(|()| Picture::new(&painter, &view, Style { is_plain: true, ..Style::default() }));
            mesh.mesh(&model, &vertices, &Transform::IDENTITY, &[], None).unwrap();
            let quad = solo.world.snapshot().billboards(view.eye()).next().unwrap();
            card.billboard([quad.center, quad.right, quad.up], quad.uvs, &lod, 1.0);
            let [mesh, card] = [mesh, card].map(|picture| mean_colors(&picture.finish().unwrap()));
            let levels = [0, 1].map(|kind| (mesh[kind] - card[kind]).abs().max_element());
            println!("{:?} from side {quarter}: {levels:.1?} levels", model.meta().name);
            worst = worst.max(levels[0]).max(levels[1]);
        }
    }
    assert!(worst <= 8.0, "{worst}");
}

#[test]
fn tool_takes_a_camera_and_a_light_and_warns_of_a_damaged_image() {
    let folder = Folder::new();
    folder.write("square.glb", toon(json!({"shadeColorFactor": [0, 0, 0]})).to_bytes());
    let shot = "--plain --size 64 --camera 0.1,1.6,1.1 --target 0.1,1.6,0.1 --fov 22.62 --out out.png";
    let picture = |arguments: &str| {
        let errors = folder.run(&format!("render {arguments} {shot}"), 0).1;
        ([image::load_from_memory(&folder.read("out.png")).unwrap().into_rgb8()], errors)
    };
    assert_pixels(
        &picture("square.glb --light 0,0,1").0,
        &[((15, 32), GREY), ((17, 32), RED), ((46, 32), BLUE), ((48, 32), GREY)],
    );
    assert_pixels(&picture("square.glb --light 0,0,-1").0, &[((20, 32), [124, 0, 0])]);

    folder.write(
        "damaged.glb",
        painted(figure(), &png_header(8), json!({"extensions": {"KHR_materials_unlit": {}}})).to_bytes(),
    );
    let (white, errors) = picture("damaged.glb");
    assert_pixels(&white, &[((32, 32), [255; 3])]);
    assert!(errors.contains("warning: image 0 is left out"), "{errors}");

    assert!(folder.run("render pip.vrm --camera 0,1,0 --target 0,1,0 --out out.png", 1).1.contains("at its target"));
    assert!(folder.run("render pip.vrm --light 0,0,0 --out out.png", 2).1.contains("zero"));
    folder
        .run("render pip.vrm --seat 0.3 --hold right-point=-2,2,3 --debug targets,volumes --size 32 --out out.png", 0);
}
