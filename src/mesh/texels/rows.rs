//! An image's RGBA rows, from the top.
//!
//! Ordinary PNGs and JPEGs are decoded a row at a time, so their size costs no memory. Interlaced and progressive ones,
//! WebP and KTX2 must be held whole, which the load limits bound.

use std::fmt::Display;
use std::io::{Cursor, Read};

use basisu::ktx2::{BasisFormat, Ktx2Header, LevelIndex};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, SampleRatios, ScanlineReadStatus};

use crate::error::{Error, Result, ensure, error};
use crate::memory::ensure_available;
use crate::mesh::Image;

/// A texel's bytes in a WebP decoder: our copy, and the planes that it is made from.
const WEBP_BYTES_PER_TEXEL: u64 = 8;
/// A JPEG's coefficients have 16 bits, and the decoder holds a little over two copies.
const JPEG_BYTES_PER_SAMPLE: u64 = 5;
/// Where a KTX2 header has the length of its key-value data.
const KTX2_KEY_VALUE_LENGTH: std::ops::Range<usize> = 60..64;

const KTX2_ZSTD: u32 = 2;
/// Noise takes a little over four.
const MAX_ENCODED_BYTES_PER_TEXEL: u64 = 5;
const MAX_METADATA_BYTES: u64 = 1 << 20;

type Sink<'a> = dyn FnMut(&[[u8; 4]]) + 'a;

/// Calls `sink` once for each row, unless it fails.
pub(crate) fn read(image: &Image, sink: &mut Sink<'_>) -> Result<()> {
    let mut reader = Reader { image, size: image.decodable_size()?, sink, row: Vec::new() };
    match image.mime_type.as_str() {
        "image/png" => reader.png(),
        "image/jpeg" => reader.jpeg(),
        "image/webp" => reader.webp(),
        _ => reader.ktx2(),
    }
}

fn damaged(cause: impl Display) -> Error {
    error!(InvalidData, "the image is damaged: {:.200}", cause.to_string())
}

/// The width and height that each VP8 chunk of a WebP states.
fn lossy_webp_frames(file: &[u8]) -> impl Iterator<Item = [u32; 2]> {
    const FILE_HEADER: usize = 12;
    const CHUNK_HEADER: usize = 8;
    /// The two bits above these are a scale.
    const SIDE_MASK: u16 = 0x3fff;
    let chunks = std::iter::successors(file.get(FILE_HEADER..), |chunk| {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk.get(CHUNK_HEADER..)?.get(length.checked_next_multiple_of(2)?..)
    });
    chunks.filter(|chunk| chunk.starts_with(b"VP8 ")).filter_map(|chunk| {
        // A frame tag and a start code, of three bytes each, come first.
        let &[a, b, c, d] = chunk.get(CHUNK_HEADER + 6..)?.first_chunk()?;
        Some([[a, b], [c, d]].map(|side| u32::from(u16::from_le_bytes(side) & SIDE_MASK)))
    })
}

/// Whether a Zstandard stream gives `length` bytes, with a window of an ordinary size. The older decoder that `basisu` has
/// lets a damaged stream take any amount of memory.
fn inflates_to(stream: &[u8], length: u64) -> bool {
    const ORDINARY_WINDOW: u64 = 8 << 20;
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(stream, ORDINARY_WINDOW.max(2 * length));
    decoder.is_ok_and(|decoder| std::io::copy(&mut decoder.take(length + 1), &mut std::io::sink()).ok() == Some(length))
}

struct Reader<'a, 'b> {
    image: &'a Image,
    /// As the load read it from the header.
    size: [u32; 2],
    sink: &'a mut Sink<'b>,
    /// Room for a row that is not RGBA yet.
    row: Vec<[u8; 4]>,
}

impl Reader<'_, '_> {
    fn expect_size(&self, width: u32, height: u32) -> Result<()> {
        let is_right = [width, height] == self.size && width > 0 && height > 0;
        ensure!(is_right, InvalidData, "the image is empty, or not of the size that it states");
        Ok(())
    }

    fn texel_count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Refuses a decoder that would take more memory than the load limits allow, or than there is.
    fn allow(&self, bytes: u64) -> Result<()> {
        let limit = self.image.memory_limit();
        ensure!(
            bytes <= limit,
            LimitExceeded,
            "decoding the image takes {} MiB, which is past the load limit of {} MiB",
            bytes.div_ceil(1 << 20),
            limit >> 20
        );
        // The chain that the rows go to may not have been allocated yet.
        ensure_available(bytes.saturating_mul(2), "decoding the image")
    }

    /// Passes on whole rows of grey, grey and alpha, RGB or RGBA.
    fn emit(&mut self, bytes: &[u8], channels: usize) {
        for bytes in bytes.chunks_exact(self.size[0] as usize * channels) {
            self.row.clear();
            match channels {
                1 => self.row.extend(bytes.iter().map(|&grey| [grey, grey, grey, u8::MAX])),
                2 => self.row.extend(bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha])),
                3 => self.row.extend(bytes.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX])),
                _ => self.row.extend_from_slice(bytes.as_chunks().0),
            }
            (self.sink)(&self.row);
        }
    }

    fn png(&mut self) -> Result<()> {
        let mut decoder = png::Decoder::new(Cursor::new(&self.image.bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(damaged)?;
        self.expect_size(reader.info().width, reader.info().height)?;
        let channels = reader.output_color_type().0.samples();
        if reader.info().interlaced {
            let bytes = self.texel_count() * channels as u64;
            self.allow(bytes)?;
            let mut whole = vec![0; bytes as usize];
            reader.next_frame(&mut whole).map_err(damaged)?;
            self.emit(&whole, channels);
            return Ok(());
        }
        for _ in 0..self.size[1] {
            let row = reader.next_row().map_err(damaged)?.ok_or_else(|| damaged("it ends early"))?;
            ensure!(row.data().len() == self.size[0] as usize * channels, InvalidData, "the image has a short row");
            self.emit(row.data(), channels);
        }
        Ok(())
    }

    fn jpeg(&mut self) -> Result<()> {
        const CHANNELS: usize = 3;
        let options = DecoderOptions::default()
            .set_strict_mode(false)
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX)
            .jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&self.image.bytes), options);
        decoder.decode_headers().map_err(damaged)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        self.expect_size(width as u32, height as u32)?;
        if decoder.buffers_all_coefficients() == Some(true) {
            let info = decoder.info().unwrap_or_default();
            let texels_per_chroma = match info.sample_ratio {
                SampleRatios::HV => 4,
                SampleRatios::H | SampleRatios::V => 2,
                _ => 1,
            };
            let samples = match info.components {
                3 => self.texel_count() + 2 * self.texel_count() / texels_per_chroma,
                components => self.texel_count() * u64::from(components),
            };
            self.allow(samples * JPEG_BYTES_PER_SAMPLE)?;
        }
        let mut session = decoder.scanline_output();
        let mut row = vec![0; width * CHANNELS];
        for _ in 0..height {
            match session.read_scanlines(&mut row, width * CHANNELS).map_err(damaged)? {
                ScanlineReadStatus::RowsProcessed { rows: 1 } => self.emit(&row, CHANNELS),
                _ => return Err(damaged("it ends early")),
            }
        }
        Ok(())
    }

    /// Refuses a file that is far longer than its texels could need, for a decoder that copies or expands all of it.
    fn expect_no_padding(&self) -> Result<()> {
        let most = self.texel_count() * MAX_ENCODED_BYTES_PER_TEXEL + MAX_METADATA_BYTES;
        ensure!(self.image.bytes.len() as u64 <= most, InvalidData, "the image holds more than its size needs");
        Ok(())
    }

    fn webp(&mut self) -> Result<()> {
        self.expect_no_padding()?;
        self.allow(self.texel_count() * WEBP_BYTES_PER_TEXEL)?;
        let mut decoder = image_webp::WebPDecoder::new(Cursor::new(&self.image.bytes)).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        self.expect_size(width, height)?;
        ensure!(!decoder.is_animated(), Unsupported, "the WebP image is animated");
        // The decoder makes room for a lossy frame before it compares that with the canvas.
        lossy_webp_frames(&self.image.bytes).try_for_each(|[width, height]| self.expect_size(width, height))?;
        let channels = if decoder.has_alpha() { 4 } else { 3 };
        let mut whole = vec![0; self.texel_count() as usize * channels];
        decoder.read_image(&mut whole).map_err(damaged)?;
        self.emit(&whole, channels);
        Ok(())
    }

    fn ktx2(&mut self) -> Result<()> {
        let unread = || error!(Unsupported, "the KTX2 image is damaged, or holds neither ETC1S nor UASTC");
        self.expect_no_padding()?;
        // Nothing here reads the key-value data, and `basisu` panics on some that is damaged.
        let mut file = self.image.bytes.clone();
        file.get_mut(KTX2_KEY_VALUE_LENGTH).ok_or_else(unread)?.fill(0);
        let header = Ktx2Header::parse(&file);
        let header = header
            .filter(|header| matches!(header.format, BasisFormat::Etc1s | BasisFormat::Uastc))
            .ok_or_else(unread)?;
        self.expect_size(header.width, header.height)?;
        let is_inside = |level: &&LevelIndex| level.byte_offset.saturating_add(level.byte_length) <= file.len() as u64;
        let level = header.levels.first().filter(is_inside).ok_or_else(unread)?;
        // UASTC has 16 bytes for each block of 4 by 4, and the rating counts only the texels.
        let blocks = u64::from(header.width.div_ceil(4)) * u64::from(header.height.div_ceil(4));
        let images = u64::from(header.layer_count.max(1)).saturating_mul(header.face_count.max(1).into());
        ensure!(images == 1, Unsupported, "the KTX2 image is an array or a cube map");
        let is_too_long = level.uncompressed_byte_length > 16 * blocks;
        ensure!(!is_too_long, InvalidData, "the KTX2 image holds more than its size needs");
        self.allow(level.uncompressed_byte_length + self.texel_count() * 4 + 2 * file.len() as u64)?;
        if header.supercompression == KTX2_ZSTD {
            let stream = &file[level.byte_offset as usize..][..level.byte_length as usize];
            ensure!(
                inflates_to(stream, level.uncompressed_byte_length),
                InvalidData,
                "the KTX2 image's Zstandard data is damaged"
            );
        }
        let transcoder = basisu::Transcoder::new(&file).map_err(|_| unread())?;
        let whole = transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE);
        let whole = whole.ok().filter(|whole| whole.len() as u64 == self.texel_count() * 4).ok_or_else(unread)?;
        self.emit(&whole, 4);
        Ok(())
    }
}
