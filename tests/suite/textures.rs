//! Decoding textures for a renderer.

use aether_avatar::*;
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use crate::support::*;

fn checker(side: u32, even: [u8; 4], odd: [u8; 4]) -> Vec<u8> {
    png(side, side, |x, y| if (x + y) % 2 == 0 { even } else { odd })
}

fn model(image: &[u8], material: Value) -> Model {
    painted(figure(), image, material).model()
}

fn texels(model: &Model, upload: usize, max_side: u32) -> Vec<[u8; 4]> {
    let decoded = model.decode_texture(upload, max_side).unwrap();
    assert_eq!(decoded.warning, None);
    assert_eq!(4 * decoded.texels.len(), model.texture_uploads(max_side).unwrap()[upload].byte_count);
    decoded.texels
}

/// A KTX2 of one UASTC block in mode 8, which is a solid colour, laid out as the two specifications say.
fn solid_ktx2(color: [u8; 4]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let header = words(&[0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0]);
    let level = words(&[160, 0, 16, 0, 16, 0]);
    let format =
        words(&[44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 3 << 8 | 3, 16, 0, 3 << 24 | 127 << 16, 0, 0, u32::MAX]);
    let block = u128::from(u32::from_le_bytes(color)) << 5 | 0x17;
    [b"\xabKTX 20\xbb\r\n\x1a\n", &header[..], &level, &format, &[0; 12], &block.to_le_bytes()].concat()
}

#[test]
fn colours_shrink_in_linear_light_and_numbers_as_they_are() {
    let image = checker(8, [0, 0, 0, 255], [255; 4]);
    let model = model(&image, json!({"occlusionTexture": {"index": 0}}));
    let uploads = model.texture_uploads(4).unwrap();
    assert_eq!(uploads.iter().map(|upload| upload.is_srgb).collect::<Vec<_>>(), [true, false]);
    assert_eq!(texels(&model, 0, 4), [[188, 188, 188, 255]; 21]);
    assert_eq!(texels(&model, 1, 4), [[128, 128, 128, 255]; 21]);
    assert_eq!(model.images()[0].decode(1).unwrap(), [[188, 188, 188, 255]]);
}

#[test]
fn clear_texels_do_not_darken_an_edge_unless_alpha_is_unused() {
    let image = checker(8, [0; 4], [255, 200, 0, 255]);
    assert_eq!(texels(&model(&image, json!({"alphaMode": "BLEND"})), 0, 1), [[255, 200, 0, 128]]);
    assert_eq!(texels(&model(&image, json!({})), 0, 1)[0][0], 188);

    let half = png(8, 8, |x, _| if x < 4 { [255, 200, 0, 255] } else { [0; 4] });
    let shrunk = texels(&model(&half, json!({"alphaMode": "BLEND"})), 0, 4);
    assert_eq!(shrunk[..4], [[255, 200, 0, 255], [255, 200, 0, 255], [255, 200, 0, 0], [255, 200, 0, 0]]);
}

#[test]
fn thin_strands_keep_their_coverage_in_every_mip() {
    let mut random = fastrand::Rng::with_seed(1);
    let strands: Vec<u8> = (0..256 * 256).map(|_| if random.f32() < 0.3 { 255 } else { 0 }).collect();
    let noise = png(256, 256, |x, y| [255, 255, 255, strands[(256 * y + x) as usize]]);
    let stripes = png(256, 256, |x, _| [255, 255, 255, if x % 8 < 2 { 255 } else { 0 }]);
    for (image, coverage) in [(noise, 0.3), (stripes, 0.25)] {
        let mips = texels(&model(&image, json!({"alphaMode": "MASK"})), 0, 64);
        let mut rest = &mips[..];
        for side in [64, 32, 16, 8] {
            let kept = rest.split_off(..side * side).unwrap().iter().filter(|texel| texel[3] >= 128).count();
            assert_close(kept as f32 / (side * side) as f32, coverage, 0.06);
        }
    }
}

#[test]
fn texture_keeps_its_shape_and_has_every_mip() {
    let model = model(&png(40, 10, |x, _| [if x < 20 { 255 } else { 0 }, 0, 0, 255]), json!({}));
    let upload = model.texture_uploads(12).unwrap()[0];
    assert_eq!((upload.size, upload.mip_count, upload.byte_count), ([12, 3], 4, 4 * (36 + 6 + 3 + 1)));
    let reds: Vec<u8> = texels(&model, 0, 12)[36..].iter().map(|texel| texel[0]).collect();
    assert_eq!(reds, [255, 255, 255, 0, 0, 0, 255, 188, 0, 188]);
    assert_eq!(model.texture_uploads(4096).unwrap()[0].size, [40, 10]);
    assert_refused(model.texture_uploads(0), ErrorKind::InvalidArgument, "at least 1");
    assert_refused(model.decode_texture(1, 8), ErrorKind::InvalidArgument, "no texture upload 1");
}

#[test]
fn rows_start_at_the_top_in_unitys_space_too() {
    let file = painted(figure(), &png(2, 2, |x, y| [x as u8, y as u8, 0, 255]), json!({}));
    let mut options = LoadOptions::default();
    options.space = Space::Unity;
    let model = Model::load(&file.to_bytes(), &options).unwrap();
    assert_eq!(texels(&model, 0, 2)[..4], [[0, 0, 0, 255], [1, 0, 0, 255], [0, 1, 0, 255], [1, 1, 0, 255]]);
}

#[test]
fn every_format_and_kind_of_pixel_decodes() {
    let color = [200, 100, 50, 255];
    let rgba = image::DynamicImage::from(RgbaImage::from_pixel(20, 20, color.into()));
    let grey = image::DynamicImage::from(image::GrayImage::from_pixel(20, 20, [90].into()));
    let cases = [
        (encoded(&rgba.to_rgb8().into(), ImageFormat::Jpeg), color),
        (encoded(&grey, ImageFormat::Jpeg), [90, 90, 90, 255]),
        (encoded(&rgba.to_rgba16().into(), ImageFormat::Png), color),
        (encoded(&grey.to_luma_alpha8().into(), ImageFormat::Png), [90, 90, 90, 255]),
        (encoded(&rgba, ImageFormat::WebP), color),
        (encoded(&rgba.to_rgb8().into(), ImageFormat::WebP), color),
        (solid_ktx2([200, 100, 50, 77]), [200, 100, 50, 77]),
    ];
    for (bytes, expected) in cases {
        let model = model(&bytes, json!({}));
        assert!(model.warnings().is_empty(), "{:?}", model.warnings());
        for texel in texels(&model, 0, 64) {
            assert!(texel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{texel:?} {expected:?}");
        }
    }
}

#[test]
fn damaged_image_is_a_warning_and_a_neutral_texture() {
    let whole = checker(64, [9, 0, 0, 255], [0, 9, 0, 255]);
    let material = json!({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 0}});
    for bytes in [&whole[..whole.len() / 2], &png_header(64), &solid_ktx2([1; 4])[..150], b"no image"] {
        let model = model(bytes, material.clone());
        for (upload, neutral) in [[255; 4], [128, 128, 255, 255], [0, 0, 0, 255]].into_iter().enumerate() {
            let decoded = model.decode_texture(upload, 16).unwrap();
            assert!(decoded.warning.unwrap().contains("image 0"));
            assert_eq!(decoded.texels, vec![neutral; model.texture_uploads(16).unwrap()[upload].byte_count / 4]);
        }
    }
}

#[test]
fn large_png_and_jpeg_decode_in_little_memory_and_webp_obeys_the_load_limits() {
    let grey = image::DynamicImage::from(image::GrayImage::from_pixel(2048, 2048, [90].into()));
    let mut options = LoadOptions::default();
    options.limits.decoded_bytes = 2 << 20;
    let load =
        |format| Model::load(&painted(figure(), &encoded(&grey, format), json!({})).to_bytes(), &options).unwrap();
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let model = load(format);
        let (texels, peak) = heap::peak(|| texels(&model, 0, 16));
        assert!(texels[0] == [90, 90, 90, 255] && peak < 1 << 20, "{format:?} {peak}");
    }
    let warning = load(ImageFormat::WebP).decode_texture(0, 16).unwrap().warning.unwrap();
    assert!(warning.contains("past the load limit of 2 MiB"), "{warning}");
}

#[test]
fn sampler_with_no_mips_is_reported_and_stored() {
    for (filter, skips_mips) in [(9729, true), (9987, false)] {
        let mut file = painted(figure(), &png_header(4), json!({}));
        file.json["textures"][0]["sampler"] = file.push("samplers", json!({"minFilter": filter})).into();
        let stored = load(&file.model().to_aavatar()).unwrap();
        assert_eq!(stored.texture_uploads(4).unwrap()[0].texture.skips_mips, skips_mips);
    }
}

#[test]
fn unused_materials_have_no_uploads_and_one_image_has_few() {
    let mut file = painted(figure(), &png_header(4), json!({}));
    let primitive = file.primitive().clone();
    let masked = |cutoff: u8| json!({"alphaMode": "MASK", "alphaCutoff": f32::from(cutoff) / 50.0, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let materials: Vec<_> = (1..40).map(|cutoff| file.push("materials", masked(cutoff))).collect();
    assert_eq!(file.model().texture_uploads(4).unwrap().len(), 1);
    for material in materials {
        let index = append(&mut file.json["meshes"][0]["primitives"], primitive.clone());
        file.json["meshes"][0]["primitives"][index]["material"] = material.into();
    }
    assert_eq!(file.model().texture_uploads(4).unwrap().len(), 4);
}

#[test]
fn webp_frame_that_is_larger_than_its_canvas_is_refused_before_it_takes_memory() {
    let canvas = b"VP8X\x0a\0\0\0\0\0\0\0\0\0\0\0\0\0";
    let frame = b"VP8 \x0c\0\0\0\x10\0\0\x9d\x01\x2a\xff\x3f\xff\x3f\0\0";
    let model = model(&[&b"RIFF\x2a\0\0\0WEBP"[..], canvas, frame].concat(), json!({}));
    let (decoded, peak) = heap::peak(|| model.decode_texture(0, 4).unwrap());
    assert!(decoded.warning.unwrap().contains("not of the size") && peak < 1 << 20);
}

#[test]
fn ktx2_with_damaged_metadata_still_decodes() {
    let mut file = solid_ktx2([1, 2, 3, 4]);
    let (offset, entry) = (file.len() as u32, b"\x02\0\0\0k\0");
    file.extend(entry);
    file[56..64].copy_from_slice(bytemuck::cast_slice(&[offset.to_le(), (entry.len() as u32).to_le()]));
    assert_eq!(texels(&model(&file, json!({})), 0, 4)[0], [1, 2, 3, 4]);
}
