//! Decodes an image to RGBA rows, from the top.
//!
//! Ordinary PNGs and JPEGs are decoded a row at a time, so their size costs no memory. Interlaced PNGs, progressive
//! JPEGs, WebP and KTX2 must be held whole, which the load limits bound.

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

/// The memory that decoding a WebP takes for each texel: the output, and the planes that it is made from.
const WEBP_BYTES_PER_TEXEL: u64 = 8;
/// The memory that a JPEG which is held whole takes for each sample. A coefficient has 16 bits, and the decoder holds a
/// little over two copies.
const JPEG_BYTES_PER_SAMPLE: u64 = 5;
/// Where a KTX2 header has the length of its key-value data.
const KTX2_KEY_VALUE_LENGTH: std::ops::Range<usize> = 60..64;

/// Zstandard's number among KTX2's supercompression schemes.
const KTX2_ZSTD: u32 = 2;
/// The size of a UASTC block of 4 by 4 texels.
const UASTC_BLOCK_BYTES: u64 = 16;
/// The most bytes that a WebP or KTX2 file may have for each texel. Noise takes a little over four.
const MAX_ENCODED_BYTES_PER_TEXEL: u64 = 5;
/// The most bytes that such a file may have besides its texels.
const MAX_METADATA_BYTES: u64 = 1 << 20;

type RowSink<'a> = dyn FnMut(&[[u8; 4]]) + 'a;

/// Decodes an image, calling `sink` once for each row. After an error, the remaining rows are not given.
pub(crate) fn read_rows(image: &Image, sink: &mut RowSink<'_>) -> Result<()> {
    let mut decoder = RowDecoder { image, size: image.decodable_size()?, sink, row: Vec::new() };
    match image.mime_type.as_str() {
        "image/png" => decoder.decode_png(),
        "image/jpeg" => decoder.decode_jpeg(),
        "image/webp" => decoder.decode_webp(),
        _ => decoder.decode_ktx2(),
    }
}

fn damaged(cause: impl Display) -> Error {
    error!(InvalidData, "the image is damaged: {:.200}", cause.to_string())
}

/// The width and height that each VP8 chunk of a WebP states.
fn lossy_webp_frames(file: &[u8]) -> impl Iterator<Item = [u32; 2]> {
    const FILE_HEADER: usize = 12;
    const CHUNK_HEADER: usize = 8;
    /// The bits of a width or a height. The two bits above them are a scale.
    const SIDE_MASK: u16 = 0x3fff;
    let chunks = std::iter::successors(file.get(FILE_HEADER..), |chunk| {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk.get(CHUNK_HEADER..)?.get(length.checked_next_multiple_of(2)?..)
    });
    chunks.filter(|chunk| chunk.starts_with(b"VP8 ")).filter_map(|chunk| {
        // A frame tag and a start code, of three bytes each, come first.
        let &[width_low, width_high, height_low, height_high] = chunk.get(CHUNK_HEADER + 6..)?.first_chunk()?;
        let sides = [[width_low, width_high], [height_low, height_high]];
        Some(sides.map(|side| u32::from(u16::from_le_bytes(side) & SIDE_MASK)))
    })
}

/// Whether a Zstandard stream inflates to exactly `length` bytes, with a window of an ordinary size. This is checked
/// first because the older decoder in `basisu` lets a damaged stream take any amount of memory.
fn inflates_to(stream: &[u8], length: u64) -> bool {
    const ORDINARY_WINDOW: u64 = 8 << 20;
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(stream, ORDINARY_WINDOW.max(2 * length));
    decoder.is_ok_and(|decoder| std::io::copy(&mut decoder.take(length + 1), &mut std::io::sink()).ok() == Some(length))
}

struct RowDecoder<'a, 'b> {
    image: &'a Image,
    /// The width and height that the load read from the header.
    size: [u32; 2],
    sink: &'a mut RowSink<'b>,
    /// Scratch space for converting a row to RGBA.
    row: Vec<[u8; 4]>,
}

impl RowDecoder<'_, '_> {
    /// Fails unless the size that a decoder found is the size that the load read, and is not empty.
    fn expect_size(&self, width: u32, height: u32) -> Result<()> {
        let matches_header = [width, height] == self.size && width > 0 && height > 0;
        ensure!(matches_header, InvalidData, "the image is empty, or not of the size that it states");
        Ok(())
    }

    fn texel_count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Refuses a decoder that would take more memory than the load limits allow, or than there is.
    fn check_memory(&self, bytes: u64) -> Result<()> {
        let limit = self.image.memory_limit();
        ensure!(
            bytes <= limit,
            LimitExceeded,
            "decoding the image takes {} MiB, which is past the load limit of {} MiB",
            bytes.div_ceil(1 << 20),
            limit >> 20
        );
        // Twice as much is asked for, since the mip chain that the rows go to may not have been allocated yet.
        ensure_available(bytes.saturating_mul(2), "decoding the image")
    }

    /// Converts whole rows of grey, grey and alpha, RGB or RGBA to RGBA, and gives each to the sink.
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

    fn decode_png(&mut self) -> Result<()> {
        let mut decoder = png::Decoder::new(Cursor::new(&self.image.bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(damaged)?;
        self.expect_size(reader.info().width, reader.info().height)?;
        let channels = reader.output_color_type().0.samples();
        if reader.info().interlaced {
            let bytes = self.texel_count() * channels as u64;
            self.check_memory(bytes)?;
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

    fn decode_jpeg(&mut self) -> Result<()> {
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
            self.check_memory(samples * JPEG_BYTES_PER_SAMPLE)?;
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
        let max_bytes = self.texel_count() * MAX_ENCODED_BYTES_PER_TEXEL + MAX_METADATA_BYTES;
        ensure!(self.image.bytes.len() as u64 <= max_bytes, InvalidData, "the image holds more than its size needs");
        Ok(())
    }

    fn decode_webp(&mut self) -> Result<()> {
        self.expect_no_padding()?;
        self.check_memory(self.texel_count() * WEBP_BYTES_PER_TEXEL)?;
        let mut decoder = image_webp::WebPDecoder::new(Cursor::new(&self.image.bytes)).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        self.expect_size(width, height)?;
        ensure!(!decoder.is_animated(), Unsupported, "the WebP image is animated");
        // The decoder makes room for a lossy frame before it compares that with the canvas.
        for [width, height] in lossy_webp_frames(&self.image.bytes) {
            self.expect_size(width, height)?;
        }
        let channels = if decoder.has_alpha() { 4 } else { 3 };
        let mut whole = vec![0; self.texel_count() as usize * channels];
        decoder.read_image(&mut whole).map_err(damaged)?;
        self.emit(&whole, channels);
        Ok(())
    }

    fn decode_ktx2(&mut self) -> Result<()> {
        let unsupported = || error!(Unsupported, "the KTX2 image is damaged, or holds neither ETC1S nor UASTC");
        self.expect_no_padding()?;
        // Nothing here reads the key-value data, and `basisu` panics on some that is damaged.
        let mut file = self.image.bytes.clone();
        file.get_mut(KTX2_KEY_VALUE_LENGTH).ok_or_else(unsupported)?.fill(0);
        let header = Ktx2Header::parse(&file)
            .filter(|header| matches!(header.format, BasisFormat::Etc1s | BasisFormat::Uastc))
            .ok_or_else(unsupported)?;
        self.expect_size(header.width, header.height)?;
        let is_inside = |level: &&LevelIndex| level.byte_offset.saturating_add(level.byte_length) <= file.len() as u64;
        let level = header.levels.first().filter(is_inside).ok_or_else(unsupported)?;
        let images = u64::from(header.layer_count.max(1)).saturating_mul(header.face_count.max(1).into());
        ensure!(images == 1, Unsupported, "the KTX2 image is an array or a cube map");
        // The rating counts only the texels, so a level may not inflate to more than UASTC needs for them.
        let blocks = u64::from(header.width.div_ceil(4)) * u64::from(header.height.div_ceil(4));
        let is_too_long = level.uncompressed_byte_length > UASTC_BLOCK_BYTES * blocks;
        ensure!(!is_too_long, InvalidData, "the KTX2 image holds more than its size needs");
        self.check_memory(level.uncompressed_byte_length + self.texel_count() * 4 + 2 * file.len() as u64)?;
        if header.supercompression == KTX2_ZSTD {
            let stream = &file[level.byte_offset as usize..][..level.byte_length as usize];
            ensure!(
                inflates_to(stream, level.uncompressed_byte_length),
                InvalidData,
                "the KTX2 image's Zstandard data is damaged"
            );
        }
        let transcoder = basisu::Transcoder::new(&file).map_err(|_| unsupported())?;
        let whole = transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE);
        let whole = whole.ok().filter(|whole| whole.len() as u64 == self.texel_count() * 4).ok_or_else(unsupported)?;
        self.emit(&whole, 4);
        Ok(())
    }
}
