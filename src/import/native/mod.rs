//! `.aavatar`: a model as a manifest and arrays. docs/aavatar.md describes the format.

mod container;
mod schema;

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{Pod, bytes_of, cast_slice};

use self::container::{Chunks, MAGIC, Tag};
use super::json;
use crate::error::{Result, ensure, error};
use crate::lod::{BillboardAtlas, Framing};
use crate::math::Space;
use crate::model::{Allowance, Caches, LoadLimits, Model, ModelData, short_name};
use crate::shading::block_bytes;

const MANIFEST: Tag = *b"JSON";
const VERTICES: Tag = *b"VERT";
const UVS: Tag = *b"UV_0";
const SECOND_UVS: Tag = *b"UV_1";
const COLORS: Tag = *b"COLR";
const INDICES: Tag = *b"INDX";
const DELTAS: Tag = *b"DLTA";
const ATLAS: Tag = *b"BILL";
const IMAGE: Tag = *b"IMAG";
const KEYS: Tag = *b"KEYS";
const BLOCK_JOINTS: Tag = *b"blk1";
const SEATED_ROW: Tag = *b"sit1";
const COMPRESSED_IMAGES: Tag = *b"gpu1";

/// Above any text that a model keeps. A parser's message would quote a longer one whole.
const MAX_STRING_BYTES: u64 = 1 << 17;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    // The first byte alone is also PNG's.
    !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(&own, wanted)| own == wanted)
}

impl Model {
    /// The model as an `.aavatar` file, which [`Self::load`] reads into any space.
    ///
    /// To replace a file safely, write these bytes beside it and rename.
    pub fn to_aavatar(&self) -> Vec<u8> {
        let mut data = Cow::Borrowed(&self.0.data);
        if self.space() != Space::Gltf {
            data.to_mut().convert(&self.space().inward());
        }
        let manifest = schema::write(&data);
        let block_joints = self.0.skins[0].blocks.joint_lists();
        let atlas = data.atlas.get().map(atlas_chunk);
        let mut chunks = vec![(MANIFEST, &manifest[..])];
        for geometry in [&data.geometry].into_iter().chain(&data.simplified) {
            chunks.extend([
                (VERTICES, cast_slice(&geometry.vertices)),
                (UVS, cast_slice(&geometry.uvs)),
                (SECOND_UVS, cast_slice(&geometry.second_uvs)),
                (COLORS, cast_slice(&geometry.colors)),
                (INDICES, cast_slice(&geometry.indices)),
                (DELTAS, cast_slice(&geometry.deltas)),
            ]);
        }
        chunks.push((ATLAS, atlas.as_deref().unwrap_or(&[])));
        chunks.extend(data.images.iter().map(|image| (IMAGE, &image.bytes[..])));
        chunks.extend(data.clips.iter().map(|clip| (KEYS, cast_slice(&clip.numbers))));
        chunks.push((BLOCK_JOINTS, cast_slice(&block_joints)));
        let seated = data.atlas.get().filter(|atlas| atlas.has_seated_row);
        chunks.extend(seated.map(|atlas| (SEATED_ROW, atlas.pixels[seated_pixels()].as_flattened())));
        let blocks = data.compressed_images.iter().map(|image| &image.blocks[..]).collect::<Vec<_>>().concat();
        chunks.extend((!blocks.is_empty()).then_some((COMPRESSED_IMAGES, &blocks[..])));
        container::write(&chunks)
    }
}

fn seated_pixels() -> Range<usize> {
    BillboardAtlas::row_pixels(BillboardAtlas::SEATED_ROW)
}

/// The format has the avatar standing in the second row too, and the first release shows it so.
fn atlas_chunk(atlas: &BillboardAtlas) -> Vec<u8> {
    let mut pixels = atlas.pixels.clone();
    if atlas.has_seated_row {
        pixels.copy_within(BillboardAtlas::row_pixels(BillboardAtlas::STANDING_ROW), seated_pixels().start);
    }
    [bytes_of(&atlas.framing), pixels.as_flattened()].concat()
}

/// Nothing here is trusted yet: the caller validates it as it does any upload.
pub(super) fn read<'a>(bytes: &'a [u8], allowance: &Allowance) -> Result<(ModelData, Caches<'a>)> {
    let mut reader = Reader { chunks: Chunks::open(bytes)?, allowance };
    let contents = contents(&mut reader);
    // Damage is the better explanation of any other fault.
    reader.chunks.verify().and(contents)
}

fn contents<'a>(reader: &mut Reader<'a, '_>) -> Result<(ModelData, Caches<'a>)> {
    let (manifest, allowance) = (reader.chunks.take(MANIFEST)?, reader.allowance);
    json::reserve(manifest, allowance)?;
    LoadLimits::check("bytes in one string", json::longest_string(manifest) as u64, MAX_STRING_BYTES)?;
    let mut data = schema::read(manifest)
        .map_err(|cause| error!(InvalidData, "the manifest is malformed: {}", short_name(&cause.to_string())))?;
    let limits = &allowance.limits;
    for geometry in [&mut data.geometry].into_iter().chain(&mut data.simplified) {
        geometry.vertices = reader.array(VERTICES, "vertices", limits.vertices)?;
        geometry.uvs = reader.array(UVS, "UVs", limits.vertices)?;
        geometry.second_uvs = reader.array(SECOND_UVS, "UVs", limits.vertices)?;
        geometry.colors = reader.array(COLORS, "colours", limits.vertices)?;
        geometry.indices = reader.array::<[u32; 3]>(INDICES, "triangles", limits.triangles)?.into_flattened();
        geometry.deltas = reader.array(DELTAS, "morph deltas", limits.morph_deltas)?;
    }
    let mut pixels: Vec<[u8; 4]> = reader.array(ATLAS, "pixels", limits.file_bytes)?;
    if !pixels.is_empty() {
        let words = size_of::<Framing>() / 4;
        ensure!(
            pixels.len() == words + BillboardAtlas::SIZE.pow(2),
            InvalidData,
            "the billboard's atlas is not 512 pixels square"
        );
        let framing = bytemuck::pod_read_unaligned(pixels.drain(..words).as_slice().as_flattened());
        data.atlas = BillboardAtlas { framing, pixels, has_seated_row: false }.into();
    }
    for image in &mut data.images {
        image.bytes = reader.array(IMAGE, "bytes of an image", limits.file_bytes)?;
    }
    for clip in &mut data.clips {
        clip.numbers = reader.array(KEYS, "numbers of a clip", limits.file_bytes)?;
    }
    let [block_joints, seated_row, mut blocks] = reader.chunks.caches([BLOCK_JOINTS, SEATED_ROW, COMPRESSED_IMAGES])?;
    allowance.spend(blocks.len(), 1, "the compressed textures")?;
    for image in &mut data.compressed_images {
        let length = usize::try_from(block_bytes(image.size)).unwrap_or(usize::MAX);
        image.blocks = blocks.split_off(..length).unwrap_or_default().to_vec();
    }
    if let Some(atlas) = data.atlas.get_mut().filter(|_| seated_row.len() == 4 * seated_pixels().len()) {
        atlas.pixels[seated_pixels()].as_flattened_mut().copy_from_slice(seated_row);
        atlas.has_seated_row = true;
    }
    Ok((data, Caches { block_joints }))
}

struct Reader<'a, 'b> {
    chunks: Chunks<'a>,
    allowance: &'b Allowance,
}

impl Reader<'_, '_> {
    fn array<T: Pod>(&mut self, tag: Tag, what: &str, limit: u64) -> Result<Vec<T>> {
        let bytes = self.chunks.take(tag)?;
        let (count, name) = (bytes.len() / size_of::<T>(), tag.escape_ascii());
        ensure!(count * size_of::<T>() == bytes.len(), InvalidData, "the chunk {name} does not hold whole {what}");
        LoadLimits::check(what, count as u64, limit)?;
        self.allowance.spend(count, size_of::<T>(), format_args!("the chunk {name}"))?;
        Ok(self.chunks.copy(bytes))
    }
}
