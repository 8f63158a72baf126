//! Materials, images and credits.

use aether_avatar::*;
use glam::Vec3;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn pbr_unlit_and_mtoon_keep_their_parameters() {
    let material = |json| painted(vrm1(), &png_header(4), json).model().materials()[0].clone();
    let moved = json!({"extensions": {"KHR_texture_transform": {"offset": [0.5, 0.25], "texCoord": 1}}});
    let pbr = material(
        json!({"pbrMetallicRoughness": {"roughnessFactor": 0.3, "baseColorTexture": moved}, "alphaMode": "MASK"}),
    );
    assert_eq!(
        (pbr.shading, pbr.roughness, pbr.metallic, pbr.alpha_mode, pbr.alpha_cutoff),
        (Shading::Pbr, 0.3, 1.0, AlphaMode::Mask, 0.5)
    );
    let binding = pbr.textures[&TextureSlot::BaseColor];
    assert_eq!((binding.offset, binding.uv_set), ([0.5, 0.25], 1));

    assert_eq!(material(json!({"extensions": {"KHR_materials_unlit": {}}})).shading, Shading::Unlit);
    let toon = json!({"shadeColorFactor": [0.1, 0.2, 0.3], "matcapTexture": {"index": 0}});
    let toon = material(json!({"extensions": {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": toon}}));
    assert_eq!(
        (toon.shading, toon.mtoon.shade_color, toon.mtoon.shading_toony),
        (Shading::Mtoon, [0.1, 0.2, 0.3], 0.9)
    );
    assert!(toon.textures.contains_key(&TextureSlot::Matcap));
}

#[test]
fn vrm0_mtoon_and_licence_are_migrated() {
    let mut file = painted(vrm0(), &png_header(4), json!({}));
    file.json["extensions"]["VRM"]["materialProperties"] = json!([{
        "shader": "VRM/MToon",
        "floatProperties": {"_BlendMode": 2, "_CullMode": 0, "_OutlineWidthMode": 1, "_OutlineWidth": 0.5, "_ShadeShift": 0, "_ShadeToony": 0.5},
        "vectorProperties": {"_ShadeColor": [1, 0.5, 0, 1], "_MainTex": [0.1, 0.25, 1, 0.5]},
        "textureProperties": {"_ShadeTexture": 0},
    }]);
    file.json["extensions"]["VRM"]["meta"] = json!({"title": "Square", "author": "A tester", "texture": 0, "licenseName": "CC_BY_ND", "allowedUserName": "Everyone"});
    let model = file.model();
    let (material, toon) = (&model.materials()[0], &model.materials()[0].mtoon);
    assert_eq!(
        (material.shading, material.alpha_mode, material.double_sided),
        (Shading::Mtoon, AlphaMode::Blend, true)
    );
    assert_near(toon.shade_color, Vec3::new(1.0, 0.214, 0.0), 1e-3);
    // Shade ends halfway between 0 and 1, and outlines were in centimetres.
    assert_eq!((toon.shading_shift, toon.shading_toony, toon.outline_width), (-0.25, 0.75, 0.005));
    assert_eq!(material.textures[&TextureSlot::Shade].offset, [0.1, 0.25]);

    let (meta, terms) = (model.meta(), model.meta().terms.unwrap());
    assert_eq!((&meta.name[..], &meta.authors[0][..], meta.thumbnail), ("Square", "A tester", Some(0)));
    assert_eq!(
        (terms.wearers, terms.modification, terms.allows_no_credit),
        (Wearers::Everyone, Modification::Prohibited, false)
    );
}

#[test]
fn texture_is_rated_from_its_header_alone() {
    let model = painted(figure(), &png_header(4_096), json!({})).model();
    assert_eq!((model.stats().get(Metric::TextureMib), model.rating()), (22, AvatarRatingBucket::A));
    assert_eq!((&model.images()[0].mime_type[..], model.images()[0].size), ("image/png", Some([4_096; 2])));
}

#[test]
fn unknown_or_missing_image_is_a_warning_and_its_bytes_are_kept() {
    let mut file = painted(figure(), b"no known format", json!({}));
    let model = file.model();
    assert_eq!(
        (&model.images()[0].bytes[..], &model.images()[0].mime_type[..]),
        (&b"no known format"[..], "image/x-mine")
    );
    assert!(model.warnings()[0].contains("not a PNG or JPEG"));

    file.json["images"][0]["bufferView"] = json!(99);
    assert!(file.model().warnings()[0].contains("image 0") && file.model().images()[0].bytes.is_empty());
    remove(&mut file.json, "textures");
    assert!(file.model().warnings()[1].contains("texture that is missing"));
}

#[test]
fn images_decode_from_the_top_and_shrink_on_request() {
    let mut png = std::io::Cursor::new(Vec::new());
    let picture =
        image::RgbaImage::from_fn(2, 4, |_, y| if y < 2 { [255, 0, 0, 128] } else { [0, 0, 255, 255] }.into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let model = figure()
        .with(|file| {
            for bytes in [png.get_ref(), &png_header(8)] {
                let view = file.view(bytes);
                file.push("images", json!({"bufferView": view}));
            }
        })
        .model();
    let [whole, cut] = model.images() else { panic!() };
    assert_eq!(whole.decode(64).unwrap().concat(), *picture);
    assert_eq!(whole.decode(2).unwrap(), [[255, 0, 0, 128], [255, 0, 0, 128], [0, 0, 255, 255], [0, 0, 255, 255]]);
    assert_refused(cut.decode(64), ErrorKind::InvalidData, "damaged");
}

fn vrm0_toon(floats: Value, binds: Value) -> Model {
    let mut file = painted(vrm0(), &png_header(4), json!({"name": "Skin"}));
    let vrm = &mut file.json["extensions"]["VRM"];
    vrm["materialProperties"] = json!([{
        "shader": "VRM/MToon", "floatProperties": floats,
        "vectorProperties": {"_MainTex": [0.125, 0.25, 2, 0.5]}, "textureProperties": {"_MainTex": 0},
    }]);
    vrm["blendShapeMaster"] = json!({"blendShapeGroups": [{"name": "shift", "materialValues": binds}]});
    file.model()
}

/// The floats of the first material's constants, with an expression at full weight.
fn constants_with(model: &Model, expression: &str) -> (Vec<MaterialValue>, Vec<f32>) {
    let mut solo = Solo::new(model);
    solo.express(expression, 1.0);
    solo.after(0.0, |state| {
        let mut floats = vec![0.0_f32; 2 * MATERIAL_CONSTANTS_SIZE / 4];
        state.write_material_constants(bytemuck::cast_slice_mut(&mut floats)).unwrap();
        assert_refused(state.write_material_constants(&mut [0; 8]), ErrorKind::InvalidArgument, "1024 bytes");
        (state.material_values().to_vec(), floats)
    })
}

#[test]
fn vrm0_mtoon_shades_with_its_main_texture_and_never_culls_the_front() {
    for (mode, is_two_sided) in [(0, true), (1, true), (2, false)] {
        let material = vrm0_toon(json!({"_CullMode": mode}), json!([])).materials()[0].clone();
        assert_eq!(material.double_sided, is_two_sided);
        assert_eq!(material.textures[&TextureSlot::Shade], material.textures[&TextureSlot::BaseColor]);
    }
}

#[test]
fn vrm0_texture_binds_for_one_axis_leave_the_other_alone() {
    let moved = |properties: &[&str]| {
        let bind = |name| json!({"materialName": "Skin", "propertyName": name, "targetValue": [3, 0.25, 0.5, 0.625]});
        constants_with(&vrm0_toon(json!({}), properties.iter().map(bind).collect()), "shift")
    };
    assert_eq!(moved(&["_MainTex_ST_S"]).0[0].value, [3.0, 0.5, 0.5, 0.25]);
    assert_eq!(moved(&["_MainTex_ST_T"]).0[0].value, [2.0, 0.25, 0.125, 0.125]);
    let (values, constants) = moved(&["_MainTex_ST_S", "_MainTex_ST_T"]);
    assert_eq!(values, moved(&["_MainTex_ST"]).0);
    assert_eq!(constants[40..48], [3.0, 0.0, 0.5, 0.0, 0.0, 0.25, 0.125, 0.0]);
}

#[test]
fn expressions_emission_is_multiplied_by_the_emissive_strength() {
    let strong = json!({"emissiveFactor": [0.5, 0, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}}});
    let mut file = painted(vrm1(), &png_header(4), strong);
    let bind = json!({"material": 0, "type": "emissionColor", "targetValue": [1, 0, 0, 1]});
    file.json["extensions"]["VRMC_vrm"]["expressions"] = json!({"custom": {"glow": {"materialColorBinds": [bind]}}});
    let model = file.model();
    assert_eq!((model.materials()[0].emissive[0], constants_with(&model, "glow").1[4]), (4.0, 8.0));
}

#[test]
fn specular_glossiness_keeps_its_colour_and_texture() {
    let converted = |glossy: Value| {
        let mut file = painted(figure(), &png_header(4), json!({}));
        file.json["materials"][0] = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}});
        let model = file.model();
        (model.materials()[0].clone(), model.warnings().concat())
    };
    let (cloth, warnings) = converted(
        json!({"diffuseFactor": [0.5, 0.25, 1, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.25}),
    );
    assert_eq!((cloth.base_color, cloth.metallic, cloth.roughness), ([0.5, 0.25, 1.0, 1.0], 0.0, 0.75));
    assert!(cloth.textures.contains_key(&TextureSlot::BaseColor) && warnings.is_empty());
    let gold = converted(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25]})).0;
    assert_eq!((gold.base_color, gold.metallic), ([1.0, 0.75, 0.25, 1.0], 1.0));
    assert!(converted(json!({"specularGlossinessTexture": {"index": 0}})).1.contains("specular-glossiness texture"));
}

#[test]
fn later_uv_set_serves_as_the_second_and_a_third_is_a_warning() {
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"texCoord": 2}}, "emissiveTexture": {"index": 0, "texCoord": 1}});
    let mut file = painted(figure(), &png_header(4), material);
    for set in 0..3 {
        file.attribute(&format!("TEXCOORD_{set}"), &[[set as f32; 2]; 4]);
    }
    let model = file.model();
    assert_eq!(
        (model.materials()[0].textures[&TextureSlot::BaseColor].uv_set, model.second_uvs()),
        (1, &[[2.0; 2]; 4][..])
    );
    assert!(model.materials()[0].textures.len() == 1 && model.warnings()[0].contains("on set 1 is left out"));
}

#[test]
fn draws_go_in_mtoons_order_with_each_outline_after_its_surface() {
    let toon = |mode: &str, toon: Value| json!({"alphaMode": mode, "extensions": {"VRMC_materials_mtoon": toon}});
    let materials = [
        toon("BLEND", json!({})),
        toon("BLEND", json!({"renderQueueOffsetNumber": -1})),
        toon("BLEND", json!({"transparentWithZWrite": true, "renderQueueOffsetNumber": 9})),
        toon("MASK", json!({"outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.01})),
        json!({"doubleSided": true}),
    ];
    let mut file = figure();
    let unpainted = file.primitive().clone();
    for material in materials {
        let mut primitive = unpainted.clone();
        primitive["material"] = file.push("materials", material).into();
        append(&mut file.json["meshes"][0]["primitives"], primitive);
    }
    let draws: Vec<_> = file.model().draws().iter().map(|draw| (draw.material, draw.permutation)).collect();
    let (solid, masked, blended) =
        (Draw::DEPTH_WRITE, Draw::MTOON | Draw::MASK | Draw::DEPTH_WRITE, Draw::MTOON | Draw::BLEND | Draw::CULL_BACK);
    let expected = [
        (5, solid | Draw::CULL_BACK),
        (4, solid),
        (3, masked | Draw::CULL_BACK),
        (3, masked | Draw::CULL_FRONT | Draw::SCREEN_OUTLINE),
        (2, blended | Draw::DEPTH_WRITE),
        (1, blended),
        (0, blended),
    ];
    assert_eq!(draws, expected);
}

#[test]
fn matcap_is_upright_and_not_mirrored_in_every_space() {
    // Each case has a space, the up and right of a camera that faces the avatar, and the direction to that camera.
    let cases = [
        (Space::Gltf, Vec3::Y, Vec3::X, Vec3::Z),
        (Space::Unity, Vec3::Y, Vec3::NEG_X, Vec3::Z),
        (Space::Unreal, Vec3::Z, Vec3::NEG_Y, Vec3::X),
    ];
    let file = painted(
        figure(),
        &png_header(4),
        json!({"extensions": {"VRMC_materials_mtoon": {"matcapTexture": {"index": 0}}}}),
    );
    for (space, up, right, to_eye) in cases {
        let mut options = LoadOptions::default();
        options.space = space;
        let model = Model::load(&file.to_bytes(), &options).unwrap();
        let floats: &[f32] = bytemuck::cast_slice(model.material_constants());
        let rows = &floats[40 + 8 * TextureSlot::Matcap as usize..];
        // As aether_matcap_uv does it, for a normal that leans right and up.
        let (normal, across) = (0.6 * right + 0.8 * up, up.cross(to_eye));
        let disc = Vec3::new(across.dot(normal), to_eye.cross(across).dot(normal), 1.0);
        assert_close(Vec3::from_slice(rows).dot(disc), 0.797, 1e-5);
        assert_close(Vec3::from_slice(&rows[4..]).dot(disc), 0.104, 1e-5);
    }
}

#[test]
fn missing_uv_set_is_a_warning_and_the_first_serves() {
    let mut file =
        painted(figure(), &png_header(4), json!({"pbrMetallicRoughness": {"baseColorTexture": {"texCoord": 2}}}));
    file.attribute("TEXCOORD_0", &[[0.5_f32; 2]; 4]);
    let model = file.model();
    assert!(model.second_uvs() == model.uvs() && model.warnings()[0].contains("lacks UV set 2"));
}

#[test]
fn uv_bind_leaves_textures_alone_at_rest_and_moves_a_rotated_one_alike_in_unitys_space() {
    let with = |transform: Value| json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": with(json!({"rotation": 1}))}, "normalTexture": with(json!({"scale": [8, 8]}))});
    let mut file = painted(vrm1(), &png_header(4), material);
    let bind = json!({"material": 0, "scale": [2, 3], "offset": [0.25, 0.5]});
    file.json["extensions"]["VRMC_vrm"]["expressions"] = json!({"custom": {"move": {"textureTransformBinds": [bind]}}});
    let model = file.model();
    let mut at_rest = vec![0; model.material_constants().len()];
    Solo::new(&model).after(0.0, |state| state.write_material_constants(&mut at_rest)).unwrap();
    assert_eq!(at_rest, model.material_constants());

    let sampled = |model: &Model, v: f32| {
        let rows = constants_with(model, "move").1;
        [40, 44].map(|row| Vec3::from_slice(&rows[row..]).dot(Vec3::new(0.3, v, 1.0)))
    };
    let mut options = LoadOptions::default();
    options.space = Space::Unity;
    let ([u, v], flipped) = (sampled(&model, 0.2), sampled(&Model::load(&file.to_bytes(), &options).unwrap(), 0.8));
    assert_near([flipped[0], flipped[1], 0.0], [u, v, 0.0], 1e-5);
}
