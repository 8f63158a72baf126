//! Shrinking and compressing textures.

use aether_avatar::AvatarRatingBucket::S;
use aether_avatar::*;
use serde_json::json;

use super::{GREEN, add_tile, bare, optimized, texture, unlit, with_keys, within};
use crate::support::*;

#[test]
fn textures_that_show_least_or_are_flat_shrink_first() {
    let noise =
        |x: u32, y: u32| [(x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(40_503_317)).to_le_bytes()[2], 0, 0, 255];
    let mut file = bare();
    for (bone, is_flat) in [(HEAD, false), (HIPS, false), (HEAD, true)] {
        let material = unlit(texture(&mut file, 1024, |x, y| if is_flat { GREEN } else { noise(x + bone as u32, y) }));
        add_tile(&mut file, bone, material, 1.0);
    }
    let widths = |mib| {
        let lighter = within(&file.model(), &[(Metric::MaterialSlots, 3), (Metric::TextureMib, mib)]).model;
        lighter.images().iter().map(|image| image.size.unwrap()[0]).collect::<Vec<_>>()
    };
    assert_eq!(widths(3), [1024, 1024, 512]);
    assert_eq!(widths(2)[..2], [1024, 512]);
}

/// An optimised model with compressed textures, whose one texture is a gradient.
fn gradient_model() -> Model {
    let mut file = bare();
    let gradient = texture(&mut file, 66, |x, y| [3 * x as u8, 3 * y as u8, 100, if x < 33 { 255 } else { 120 }]);
    add_tile(&mut file, HEAD, with_keys(unlit(gradient), json!({"alphaMode": "BLEND"})), 1.0);
    optimized(&file.model(), &OptimizeOptions::new(S)).model
}

#[test]
fn compressed_mips_decode_to_the_texture_by_another_decoder() {
    let model = gradient_model();
    for format in [TextureFormat::Bc7, TextureFormat::Astc4x4] {
        for (max_side, side, mip_count) in [(4096, 64, 7), (20, 16, 5)] {
            let texture = model.compressed_texture(0, format, max_side).unwrap().unwrap();
            assert_eq!((texture.size, texture.mip_count), ([side; 2], mip_count));
            let expected = model.decode_texture(0, side).unwrap().texels;
            let (mut blocks, mut expected) = (texture.blocks, &expected[..]);
            for side in (0..mip_count).map(|mip| (side >> mip) as usize) {
                let (mip, mut bgra) = (blocks.split_off(..16 * side.div_ceil(4).pow(2)).unwrap(), vec![0; side * side]);
                match format {
                    TextureFormat::Bc7 => texture2ddecoder::decode_bc7(mip, side, side, &mut bgra).unwrap(),
                    _ => texture2ddecoder::decode_astc(mip, side, side, 4, 4, &mut bgra).unwrap(),
                }
                let found = bgra.iter().map(|texel| texel.to_le_bytes()).flat_map(|[b, g, r, a]| [r, g, b, a]);
                let wanted = expected.split_off(..side * side).unwrap().as_flattened();
                let error: usize = found.zip(wanted).map(|(a, &b)| usize::from(a.abs_diff(b))).sum();
                // A block of a small mip spans a gradient along both axes, which one line of colours cannot hold.
                assert!(error <= (2 + 96 / side) * wanted.len(), "{format:?}, {side}: {error}");
            }
            assert!(blocks.is_empty());
        }
        assert_eq!(model.compressed_texture(0, format, 2).unwrap(), None);
    }
    assert_refused(
        model.compressed_texture(1, TextureFormat::Bc7, 64),
        ErrorKind::InvalidArgument,
        "no texture upload 1",
    );
}

#[test]
fn compressed_textures_that_disagree_with_their_file_are_ignored() {
    let bytes = gradient_model().to_aavatar();
    for (old, new) in [
        (&b"\"size\":[64,64]"[..], &b"\"size\":[68,64]"[..]),
        (b"gpu1", b"gpu9"),
        (b"{\"image\":0,\"is", b"{\"image\":7,\"is"),
    ] {
        let (mut bytes, at) = (bytes.clone(), bytes.windows(old.len()).position(|window| window == old).unwrap());
        bytes[at..][..new.len()].copy_from_slice(new);
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        let model = load(&bytes).unwrap();
        assert_eq!(model.compressed_texture(0, TextureFormat::Bc7, 64).unwrap(), None);
        assert_eq!(model.decode_texture(0, 64).unwrap().warning, None);
    }
}

#[test]
fn avatar_that_fits_gives_up_nothing_and_faint_texels_are_not_clear() {
    let mut file = bare();
    let dots = texture(&mut file, 2048, |x, y| [0, 255, 0, if x % 64 == 0 && y % 64 == 0 { 3 } else { 0 }]);
    let material =
        json!({"pbrMetallicRoughness": {"baseColorTexture": dots}, "emissiveTexture": dots, "alphaMode": "BLEND"});
    add_tile(&mut file, HEAD, material, 1.0);
    let result = within(&file.model(), &[(Metric::TextureMib, 6)]);
    assert_eq!((result.losses.len(), result.model.indices().len()), (0, 6));
}
