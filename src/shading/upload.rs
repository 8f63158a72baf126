//! The textures that a renderer uploads: each image once for each way in which materials read it.

use std::collections::{BTreeSet, HashMap};

use super::Reading;
use crate::error::{Error, Result, ensure, error};
use crate::memory::ensure_available;
use crate::mesh::{AlphaMode, Averaging, Image, Material, MipChain, Texture, TextureSlot, mip_sizes};

/// Past this many, a further way to read an image shares an earlier upload in its colour space. Otherwise a small file
/// could ask for one large image hundreds of times.
const MAX_UPLOADS_PER_IMAGE: usize = 4;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];

/// For each slot of a material, an index among the uploads.
pub(crate) type SlotUploads = [Option<u32>; TextureSlot::COUNT];

/// What to make on the GPU for a texture of RGBA bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureUpload {
    /// Its image, and how to sample it.
    pub texture: Texture,
    /// The width and height of its largest mip. Each further mip halves both, rounding down but not to 0.
    pub size: [u32; 2],
    /// How many mips it has, down to 1 by 1.
    pub mip_count: u32,
    /// Whether its colours are sRGB, which the sampler must decode. Otherwise they are linear.
    pub is_srgb: bool,
    /// The bytes of all its mips, which is also what it takes on the GPU.
    pub byte_count: usize,
}

/// A texture's texels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecodedTexture {
    /// RGBA with straight alpha: every mip, largest first, with no padding. Rows start at the top.
    pub texels: Vec<[u8; 4]>,
    /// Why the image could not be used. The texels are then neutral: the material shows its plain colours.
    pub warning: Option<String>,
}

/// What a material takes from an image.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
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

impl Role {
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

    fn averaging(self) -> Averaging {
        Averaging {
            is_srgb: !matches!(self, Self::Normal | Self::Factor | Self::Offset),
            weights_by_alpha: matches!(self, Self::MaskedColor | Self::BlendedColor),
        }
    }

    fn neutral(self) -> [u8; 4] {
        match self {
            Self::AddedColor | Self::Offset => BLACK,
            Self::Normal => FLAT_NORMAL,
            _ => WHITE,
        }
    }
}

#[derive(PartialEq)]
struct Upload {
    texture: Texture,
    role: Role,
    /// For a mask, the least alpha that it keeps.
    cutoff: Option<u8>,
}

impl Upload {
    /// `None` where the material's shading does not read the slot.
    fn for_slot(material: &Material, slot: TextureSlot, textures: &[Texture]) -> Option<Self> {
        let texture_in = |slot| Some(textures[material.textures.get(&slot)?.texture as usize]);
        let mut role = Role::of(material, slot)?;
        // Toon avatars usually shade with their base texture, which then is uploaded once.
        if slot == TextureSlot::Shade && texture_in(slot) == texture_in(TextureSlot::BaseColor) {
            role = Role::of(material, TextureSlot::BaseColor)?;
        }
        let cutoff = mask_cutoff(material).filter(|_| role == Role::MaskedColor);
        Some(Self { texture: texture_in(slot)?, role, cutoff })
    }

    fn image<'a>(&self, images: &'a [Image]) -> Result<&'a Image> {
        let index = self.texture.image.ok_or_else(|| error!(InvalidData, "the texture has no image"))?;
        Ok(&images[index as usize])
    }

    /// The image's size, scaled to fit `max_side`. An image that cannot be decoded is one texel.
    fn size(&self, images: &[Image], max_side: u32) -> Result<[u32; 2]> {
        ensure!(max_side > 0, InvalidArgument, "a texture needs a side of at least 1");
        let size = self.image(images).and_then(Image::decodable_size).unwrap_or([1; 2]);
        let scale = (f64::from(max_side) / f64::from(size[0].max(size[1]))).min(1.0);
        Ok(size.map(|side| ((f64::from(side) * scale).round() as u32).max(1)))
    }
}

/// All of a model's.
pub(crate) struct Uploads {
    list: Vec<Upload>,
    by_material: Vec<SlotUploads>,
}

impl Uploads {
    /// Only the materials that are `drawn` get any.
    pub fn new(materials: &[Material], drawn: impl Iterator<Item = u32>, textures: &[Texture]) -> Self {
        let mut uploads = Self { list: Vec::new(), by_material: vec![SlotUploads::default(); materials.len()] };
        let mut by_image = HashMap::<Option<u32>, Vec<u32>>::new();
        for index in drawn.collect::<BTreeSet<_>>() {
            let material = &materials[index as usize];
            for &slot in material.textures.keys() {
                if let Some(upload) = Upload::for_slot(material, slot, textures) {
                    let of_image = by_image.entry(upload.texture.image).or_default();
                    uploads.by_material[index as usize][slot as usize] = Some(uploads.find_or_add(upload, of_image));
                }
            }
        }
        uploads
    }

    /// `of_image` lists the uploads that its image has so far.
    fn find_or_add(&mut self, upload: Upload, of_image: &mut Vec<u32>) -> u32 {
        let same = of_image.iter().find(|&&index| self.list[index as usize] == upload);
        let is_srgb = |upload: &Upload| upload.role.averaging().is_srgb;
        let similar = of_image.iter().find(|&&index| is_srgb(&self.list[index as usize]) == is_srgb(&upload));
        if let Some(&index) = same.or(similar.filter(|_| of_image.len() >= MAX_UPLOADS_PER_IMAGE)) {
            return index;
        }
        let index = self.list.len() as u32;
        self.list.push(upload);
        of_image.push(index);
        index
    }

    /// The default material, which comes after the model's own, has none.
    pub fn of_material(&self, material: u32) -> SlotUploads {
        self.by_material.get(material as usize).copied().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// How many uploads each of the model's images has.
    pub fn counts(&self, image_count: usize) -> Vec<u64> {
        let mut counts = vec![0; image_count];
        for image in self.list.iter().filter_map(|upload| upload.texture.image) {
            counts[image as usize] += 1;
        }
        counts
    }

    /// `None` if there is no such upload, or it has no image.
    pub fn reading(&self, index: usize) -> Option<Reading> {
        let Upload { texture, role, cutoff } = self.list.get(index)?;
        let Averaging { is_srgb, weights_by_alpha } = role.averaging();
        Some(Reading { image: texture.image?, is_srgb, has_coverage: weights_by_alpha, cutoff: *cutoff })
    }

    fn get(&self, index: usize) -> Result<&Upload> {
        let missing = || error!(InvalidArgument, "there is no texture upload {index}: the model has {}", self.len());
        self.list.get(index).ok_or_else(missing)
    }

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

    /// Its mips in rows from the top, and if they are neutral, a warning that says why.
    pub fn decode(&self, index: usize, images: &[Image], max_side: u32) -> Result<(MipChain, Option<String>)> {
        self.decode_at(index, images, self.get(index)?.size(images, max_side)?)
    }

    /// The same at a `size` that is no larger than its image's.
    pub fn decode_at(&self, index: usize, images: &[Image], size: [u32; 2]) -> Result<(MipChain, Option<String>)> {
        let upload = self.get(index)?;
        // A mip is made beside the chain, and then added to it.
        ensure_available(2 * size_of::<[u8; 4]>() as u64 * MipChain::total_texels(size) as u64, "the texture")?;
        let decoded = upload
            .image(images)
            .and_then(|image| MipChain::decode(image, size, upload.role.averaging(), upload.cutoff));
        let warn = |cause: Error| match upload.texture.image {
            Some(image) => format!("image {image} is left out: {cause}"),
            None => cause.to_string(),
        };
        Ok(decoded.map_or_else(|cause| (self.neutral(index, size), Some(warn(cause))), |mips| (mips, None)))
    }

    /// What stands in for an upload that is not decoded.
    pub fn neutral(&self, index: usize, size: [u32; 2]) -> MipChain {
        MipChain::filled(size, self.list[index].role.neutral())
    }
}

/// The least texture alpha that a material's mask keeps. `None` if it keeps all or nothing.
fn mask_cutoff(material: &Material) -> Option<u8> {
    let cutoff = (255.0 * material.alpha_cutoff / material.base_color[3]).ceil();
    (1.0..=255.0).contains(&cutoff).then_some(cutoff as u8)
}
