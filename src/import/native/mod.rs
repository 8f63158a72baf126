//! Saves and loads `.aavatar`, which holds a model as a JSON manifest and raw arrays. docs/aavatar.md describes it.

mod container;
mod schema;

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{Pod, bytes_of, cast_slice};

use self::container::{ChunkReader, MAGIC, Tag};
use super::json;
use crate::error::{Result, ensure, error};
use crate::lod::{BillboardAtlas, Framing};
use crate::math::Space;
use crate::model::{Caches, LoadBudget, LoadLimits, Model, ModelData, short_name};
use crate::shading::compressed_byte_count;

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

// Caches are optional chunks, which a reader may skip. Their tags are in lower case.

/// The joints that each of the skinner's blocks of vertices uses.
const BLOCK_JOINTS: Tag = *b"blk1";
const SEATED_ROW: Tag = *b"sit1";
const COMPRESSED_IMAGES: Tag = *b"gpu1";

/// The limit on one string of the manifest, because a parser's error would quote the string whole. No text that a model
/// keeps is this long.
const MAX_STRING_BYTES: u64 = 1 << 17;

/// Whether the bytes start with the magic number, or are cut short inside it.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    // PNG starts with the same byte, so every byte that is present must match.
    !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(&byte, wanted)| byte == wanted)
}

impl Model {
    /// Returns the model as an `.aavatar` file, which [`Self::load`] reads into any space.
    ///
    /// To replace a file safely, write these bytes to a temporary file beside it, and rename that.
    pub fn to_aavatar(&self) -> Vec<u8> {
        // A file is in glTF's space, which is also the library's internal one.
        let mut data = Cow::Borrowed(&self.prepared.data);
        if self.space() != Space::Gltf {
            data.to_mut().convert(&self.space().to_internal());
        }
        let manifest = schema::write(&data);
        let block_joints = self.prepared.skins[0].blocks.joint_lists();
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
        if let Some(atlas) = data.atlas.get()
            && atlas.has_seated_row
        {
            chunks.push((SEATED_ROW, atlas.pixels[seated_row_pixels()].as_flattened()));
        }
        let bytes_by_image: Vec<&[u8]> = data.compressed_images.iter().map(|image| &image.blocks[..]).collect();
        let compressed_bytes = bytes_by_image.concat();
        if !compressed_bytes.is_empty() {
            chunks.push((COMPRESSED_IMAGES, &compressed_bytes[..]));
        }
        container::write(&chunks)
    }
}

/// The range of the atlas's pixels that holds the seated row of cells.
fn seated_row_pixels() -> Range<usize> {
    BillboardAtlas::row_pixels(BillboardAtlas::SEATED_ROW)
}

/// The contents of the [`ATLAS`] chunk: the framing, and then the pixels.
///
/// The format's second row of cells shows the avatar standing, and older readers rely on that. So the seated row is
/// overwritten here, and stored in the [`SEATED_ROW`] cache instead.
fn atlas_chunk(atlas: &BillboardAtlas) -> Vec<u8> {
    let mut pixels = atlas.pixels.clone();
    if atlas.has_seated_row {
        pixels.copy_within(BillboardAtlas::row_pixels(BillboardAtlas::STANDING_ROW), seated_row_pixels().start);
    }
    [bytes_of(&atlas.framing), pixels.as_flattened()].concat()
}

/// Reads a file's data and its caches. Neither is validated here: [`Model::new`] does that, as for any other format.
pub(super) fn read<'a>(bytes: &'a [u8], budget: &LoadBudget) -> Result<(ModelData, Caches<'a>)> {
    let mut reader = ArrayReader { chunks: ChunkReader::open(bytes)?, budget };
    let contents = read_contents(&mut reader);
    // A bad checksum is reported first, because damage explains any other fault.
    reader.chunks.verify()?;
    contents
}

fn read_contents<'a>(reader: &mut ArrayReader<'a, '_>) -> Result<(ModelData, Caches<'a>)> {
    let budget = reader.budget;
    let manifest = reader.chunks.take(MANIFEST)?;
    json::charge_for_parsing(manifest, budget)?;
    LoadLimits::check("bytes in one string", json::longest_string(manifest) as u64, MAX_STRING_BYTES)?;
    let mut data = schema::read(manifest)
        .map_err(|cause| error!(InvalidData, "the manifest is malformed: {}", short_name(&cause.to_string())))?;
    let limits = &budget.limits;
    for geometry in [&mut data.geometry].into_iter().chain(&mut data.simplified) {
        geometry.vertices = reader.array(VERTICES, "vertices", limits.vertices)?;
        geometry.uvs = reader.array(UVS, "UVs", limits.vertices)?;
        geometry.second_uvs = reader.array(SECOND_UVS, "UVs", limits.vertices)?;
        geometry.colors = reader.array(COLORS, "colours", limits.vertices)?;
        geometry.indices = reader.array::<[u32; 3]>(INDICES, "triangles", limits.triangles)?.into_flattened();
        geometry.deltas = reader.array(DELTAS, "morph deltas", limits.morph_deltas)?;
    }
    let atlas_words: Vec<[u8; 4]> = reader.array(ATLAS, "pixels", limits.file_bytes)?;
    if !atlas_words.is_empty() {
        data.atlas = parse_atlas(atlas_words)?.into();
    }
    for image in &mut data.images {
        image.bytes = reader.array(IMAGE, "bytes of an image", limits.file_bytes)?;
    }
    for clip in &mut data.clips {
        clip.numbers = reader.array(KEYS, "numbers of a clip", limits.file_bytes)?;
    }
    let [block_joints, seated_row, mut compressed_bytes] =
        reader.chunks.take_caches([BLOCK_JOINTS, SEATED_ROW, COMPRESSED_IMAGES])?;
    budget.spend(compressed_bytes.len(), 1, "the compressed textures")?;
    for image in &mut data.compressed_images {
        let length = usize::try_from(compressed_byte_count(image.size)).unwrap_or(usize::MAX);
        // If the chunk is short, this image and the later ones stay empty, and so are not used.
        let Some(bytes) = compressed_bytes.split_off(..length) else { break };
        image.blocks = bytes.to_vec();
    }
    if let Some(atlas) = data.atlas.get_mut()
        && seated_row.len() == size_of::<[u8; 4]>() * seated_row_pixels().len()
    {
        atlas.pixels[seated_row_pixels()].as_flattened_mut().copy_from_slice(seated_row);
        atlas.has_seated_row = true;
    }
    Ok((data, Caches { block_joints }))
}

/// Splits the [`ATLAS`] chunk, read as 4-byte words, into its framing and its pixels.
fn parse_atlas(mut words: Vec<[u8; 4]>) -> Result<BillboardAtlas> {
    let framing_words = size_of::<Framing>() / size_of::<[u8; 4]>();
    ensure!(
        words.len() == framing_words + BillboardAtlas::SIZE.pow(2),
        InvalidData,
        "the billboard's atlas is not 512 pixels square"
    );
    let framing = bytemuck::pod_read_unaligned(words.drain(..framing_words).as_slice().as_flattened());
    Ok(BillboardAtlas { framing, pixels: words, has_seated_row: false })
}

/// Reads chunks as typed arrays, within the load's limits and budget.
struct ArrayReader<'a, 'b> {
    chunks: ChunkReader<'a>,
    budget: &'b LoadBudget,
}

impl ArrayReader<'_, '_> {
    /// Reads the next chunk, which must have `tag` and at most `limit` elements. `what` names the elements in errors.
    fn array<T: Pod>(&mut self, tag: Tag, what: &str, limit: u64) -> Result<Vec<T>> {
        let bytes = self.chunks.take(tag)?;
        let count = bytes.len() / size_of::<T>();
        let name = tag.escape_ascii();
        ensure!(count * size_of::<T>() == bytes.len(), InvalidData, "the chunk {name} does not hold whole {what}");
        LoadLimits::check(what, count as u64, limit)?;
        self.budget.spend(count, size_of::<T>(), format_args!("the chunk {name}"))?;
        Ok(self.chunks.copy(bytes))
    }
}
