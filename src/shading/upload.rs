//! The textures that a renderer uploads.
//!
//! An image is uploaded once for each way in which materials use it, since its colour space and the filtering of its
//! mips depend on that use.

use std::collections::{BTreeSet, HashMap};

use super::ImageUsage;
use crate::error::{Result, ensure, error};
use crate::memory::ensure_available;
use crate::mesh::{AlphaMode, Averaging, Image, Material, MipChain, Texture, TextureSlot, mip_sizes};

/// Once an image has this many uploads, a further use shares an earlier upload in the same colour space. Otherwise a
/// small file could ask for one large image hundreds of times.
const MAX_UPLOADS_PER_IMAGE: usize = 4;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];

/// For each texture slot of a material, the index of its upload.
pub(crate) type SlotUploads = [Option<u32>; TextureSlot::COUNT];

/// Describes a texture of RGBA bytes for a renderer to create on the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureUpload {
    /// The index of the source image, and its wrapping and filtering.
    pub texture: Texture,
    /// The width and height of its largest mip. Each further mip halves both, rounding down but not to 0.
    pub size: [u32; 2],
    /// How many mips it has, down to 1 by 1.
    pub mip_count: u32,
    /// Whether its colours are sRGB, which the sampler must decode. Otherwise they are linear.
    pub is_srgb: bool,
    /// The size in bytes of all its mips, which is also the memory that it takes on the GPU.
    pub byte_count: usize,
}

/// A texture's texels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecodedTexture {
    /// RGBA with straight alpha: every mip, largest first, with no padding. Rows start at the top.
    pub texels: Vec<[u8; 4]>,
    /// Why the image could not be used, if it could not. The texels are then neutral, so the material shows its plain
    /// colours.
    pub warning: Option<String>,
}

/// How a material uses an image, which decides its colour space, its mip filter and its neutral colour.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TextureRole {
    OpaqueColor,
    MaskedColor,
    BlendedColor,
    /// A colour that is added, such as emission.
    AddedColor,
    Normal,
    /// A number that multiplies another, such as roughness.
    Factor,
    /// A number that is added to another.
    Offset,
}

impl TextureRole {
    /// `None` where the material's shading does not read the slot.
    fn of(material: &Material, slot: TextureSlot) -> Option<Self> {
        use TextureSlot::*;
        material.shading.reads(slot).then_some(match (slot, material.alpha_mode) {
            (BaseColor, AlphaMode::Mask) => Self::MaskedColor,
            (BaseColor, AlphaMode::Blend) => Self::BlendedColor,
            (BaseColor | Shade | Rim, _) => Self::OpaqueColor,
            (Emissive | Matcap, _) => Self::AddedColor,
            (Normal, _) => Self::Normal,
            (ShadingShift, _) => Self::Offset,
            (MetallicRoughness | Occlusion | OutlineWidth | UvAnimationMask, _) => Self::Factor,
        })
    }

    /// How texels are averaged into mips.
    fn averaging(self) -> Averaging {
        Averaging {
            is_srgb: !matches!(self, Self::Normal | Self::Factor | Self::Offset),
            weights_by_alpha: matches!(self, Self::MaskedColor | Self::BlendedColor),
        }
    }

    /// The texel that has the same effect as having no texture.
    fn neutral(self) -> [u8; 4] {
        match self {
            Self::AddedColor | Self::Offset => BLACK,
            Self::Normal => FLAT_NORMAL,
            _ => WHITE,
        }
    }
}

/// Everything that distinguishes one upload from another.
#[derive(PartialEq)]
struct UploadKey {
    texture: Texture,
    role: TextureRole,
    /// For an alpha mask, the lowest alpha that is not discarded.
    cutoff: Option<u8>,
}

impl UploadKey {
    /// Returns `None` if the slot has no texture, or the material's shading does not read it.
    fn for_slot(material: &Material, slot: TextureSlot, textures: &[Texture]) -> Option<Self> {
        let texture_in = |slot| Some(textures[material.textures.get(&slot)?.texture as usize]);
        let mut role = TextureRole::of(material, slot)?;
        // Toon avatars usually use their base texture as the shade texture too. With the same role it is uploaded once.
        if slot == TextureSlot::Shade && texture_in(slot) == texture_in(TextureSlot::BaseColor) {
            role = TextureRole::of(material, TextureSlot::BaseColor)?;
        }
        let cutoff = mask_cutoff(material).filter(|_| role == TextureRole::MaskedColor);
        Some(Self { texture: texture_in(slot)?, role, cutoff })
    }

    fn image<'a>(&self, images: &'a [Image]) -> Result<&'a Image> {
        let index = self.texture.image.ok_or_else(|| error!(InvalidData, "the texture has no image"))?;
        Ok(&images[index as usize])
    }

    /// The image's size, shrunk so that no side exceeds `max_side`. An image that cannot be decoded is one texel.
    fn size(&self, images: &[Image], max_side: u32) -> Result<[u32; 2]> {
        ensure!(max_side > 0, InvalidArgument, "a texture needs a side of at least 1");
        let size = self.image(images).and_then(Image::decodable_size).unwrap_or([1; 2]);
        let scale = (f64::from(max_side) / f64::from(size[0].max(size[1]))).min(1.0);
        Ok(size.map(|side| ((f64::from(side) * scale).round() as u32).max(1)))
    }
}

/// All of a model's texture uploads, and which material slots use each.
pub(crate) struct Uploads {
    list: Vec<UploadKey>,
    by_material: Vec<SlotUploads>,
}

impl Uploads {
    /// Lists the uploads that `drawn_materials` need. The other materials get none.
    pub fn new(materials: &[Material], drawn_materials: impl Iterator<Item = u32>, textures: &[Texture]) -> Self {
        let mut uploads = Self { list: Vec::new(), by_material: vec![SlotUploads::default(); materials.len()] };
        let mut by_image = HashMap::<Option<u32>, Vec<u32>>::new();
        for index in drawn_materials.collect::<BTreeSet<_>>() {
            let material = &materials[index as usize];
            for &slot in material.textures.keys() {
                if let Some(upload) = UploadKey::for_slot(material, slot, textures) {
                    let image_uploads = by_image.entry(upload.texture.image).or_default();
                    uploads.by_material[index as usize][slot as usize] =
                        Some(uploads.find_or_add(upload, image_uploads));
                }
            }
        }
        uploads
    }

    /// Returns the index of the upload to use, adding one if needed. `image_uploads` lists the image's uploads so far.
    fn find_or_add(&mut self, upload: UploadKey, image_uploads: &mut Vec<u32>) -> u32 {
        if let Some(&index) = image_uploads.iter().find(|&&index| self.list[index as usize] == upload) {
            return index;
        }
        let is_srgb = |upload: &UploadKey| upload.role.averaging().is_srgb;
        let has_same_color_space = |&&index: &&u32| is_srgb(&self.list[index as usize]) == is_srgb(&upload);
        if image_uploads.len() >= MAX_UPLOADS_PER_IMAGE
            && let Some(&index) = image_uploads.iter().find(has_same_color_space)
        {
            return index;
        }
        let index = self.list.len() as u32;
        self.list.push(upload);
        image_uploads.push(index);
        index
    }

    /// The uploads of a material's slots. The default material, whose index follows the model's materials, has none.
    pub fn of_material(&self, material: u32) -> SlotUploads {
        self.by_material.get(material as usize).copied().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// How many uploads each of the model's images has.
    pub fn counts_by_image(&self, image_count: usize) -> Vec<u64> {
        let mut counts = vec![0; image_count];
        for image in self.list.iter().filter_map(|upload| upload.texture.image) {
            counts[image as usize] += 1;
        }
        counts
    }

    /// How an upload reads its image. Returns `None` if there is no such upload, or it has no image.
    pub fn image_usage(&self, index: usize) -> Option<ImageUsage> {
        let UploadKey { texture, role, cutoff } = self.list.get(index)?;
        let Averaging { is_srgb, weights_by_alpha } = role.averaging();
        Some(ImageUsage { image: texture.image?, is_srgb, has_coverage: weights_by_alpha, cutoff: *cutoff })
    }

    fn get(&self, index: usize) -> Result<&UploadKey> {
        let missing = || error!(InvalidArgument, "there is no texture upload {index}: the model has {}", self.len());
        self.list.get(index).ok_or_else(missing)
    }

    /// Describes an upload whose sides are at most `max_side`. Fails if there is no such upload, or `max_side` is 0.
    pub fn describe(&self, index: usize, images: &[Image], max_side: u32) -> Result<TextureUpload> {
        let upload = self.get(index)?;
        let size = upload.size(images, max_side)?;
        Ok(TextureUpload {
            texture: upload.texture,
            size,
            mip_count: mip_sizes(size).count() as u32,
            is_srgb: upload.role.averaging().is_srgb,
            byte_count: MipChain::total_texels(size).saturating_mul(4),
        })
    }

    /// Decodes an upload into mips whose sides are at most `max_side`. If the image is unusable, the mips are neutral
    /// and come with a warning that says why.
    pub fn decode(&self, index: usize, images: &[Image], max_side: u32) -> Result<(MipChain, Option<String>)> {
        let size = self.get(index)?.size(images, max_side)?;
        self.decode_at(index, images, size)
    }

    /// Like [`Self::decode`], at an exact `size`, which must be no larger than the image's.
    pub fn decode_at(&self, index: usize, images: &[Image], size: [u32; 2]) -> Result<(MipChain, Option<String>)> {
        let upload = self.get(index)?;
        // Twice the chain's size, since each mip is built in a separate buffer and then appended.
        ensure_available(2 * size_of::<[u8; 4]>() as u64 * MipChain::total_texels(size) as u64, "the texture")?;
        let decoded = upload
            .image(images)
            .and_then(|image| MipChain::decode(image, size, upload.role.averaging(), upload.cutoff));
        match decoded {
            Ok(mips) => Ok((mips, None)),
            Err(cause) => {
                let warning = match upload.texture.image {
                    Some(image) => format!("image {image} is left out: {cause}"),
                    None => cause.to_string(),
                };
                Ok((self.neutral(index, size), Some(warning)))
            }
        }
    }

    /// The mips that replace an upload that is not decoded: one colour, with which the material shows its plain
    /// colours.
    pub fn neutral(&self, index: usize, size: [u32; 2]) -> MipChain {
        MipChain::filled(size, self.list[index].role.neutral())
    }
}

/// The lowest texture alpha that a material's mask does not discard. `None` if it keeps everything or nothing.
fn mask_cutoff(material: &Material) -> Option<u8> {
    let cutoff = (255.0 * material.alpha_cutoff / material.base_color[3]).ceil();
    (1.0..=255.0).contains(&cutoff).then_some(cutoff as u8)
}
