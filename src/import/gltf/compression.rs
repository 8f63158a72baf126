//! Decodes buffer views that are compressed with meshoptimizer's codecs.

use std::cell::OnceCell;

use serde_json::Value;

use crate::error::{Result, ensure, error};
use crate::import::json::LenientJson;
use crate::model::{LoadBudget, short_name};

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// A transform that is undone after the attributes are decoded.
#[derive(Clone, Copy)]
enum Filter {
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// The codec: for vertex attributes, for a triangle list, or for any other sequence of indices.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
enum Mode {
    Attributes(Option<Filter>),
    Triangles,
    Indices,
}

/// A compressed buffer view, as its extension describes it. Nothing is checked until the view is first read.
pub(super) struct CompressedView {
    /// The index of the buffer that holds the encoded bytes, and their offset and length in it.
    pub buffer: u64,
    pub offset: u64,
    pub length: u64,
    /// The number of decoded elements, and the bytes in each.
    count: usize,
    stride: usize,
    /// The file's names for the [`Mode`] and the [`Filter`].
    mode: String,
    filter: String,
    decoded: OnceCell<Result<Vec<u8>>>,
}

impl CompressedView {
    /// Reads a buffer view's extension. `None` if the view is not compressed.
    pub fn parse(view: &Value) -> Option<Self> {
        let json = EXTENSIONS.iter().find_map(|name| view["extensions"].get(name))?;
        Some(Self {
            buffer: json["buffer"].as_u64().unwrap_or(0),
            offset: json["byteOffset"].as_u64().unwrap_or(0),
            length: json["byteLength"].as_u64().unwrap_or(0),
            count: json["count"].any_index().unwrap_or(0) as usize,
            stride: json["byteStride"].any_index().unwrap_or(0) as usize,
            mode: short_name(json["mode"].text()),
            filter: short_name(json["filter"].text()),
            decoded: OnceCell::new(),
        })
    }

    /// Decodes `encoded` on the first call, and keeps the result. `view` is the index to name in errors.
    pub fn decoded_bytes(&self, encoded: &[u8], view: usize, budget: &LoadBudget) -> Result<&[u8]> {
        self.decoded.get_or_init(|| self.decode(encoded, view, budget)).as_deref().map_err(Clone::clone)
    }

    /// The mode, if the count, stride and filter are valid for it. meshoptimizer asserts the same conditions, which
    /// would abort the host.
    fn checked_mode(&self) -> Option<Mode> {
        match (self.mode.as_str(), self.filter.as_str(), self.stride) {
            ("TRIANGLES", _, 2 | 4) if self.count.is_multiple_of(3) => Some(Mode::Triangles),
            ("INDICES", _, 2 | 4) => Some(Mode::Indices),
            _ if !(4..=256).contains(&self.stride) || !self.stride.is_multiple_of(4) => None,
            ("ATTRIBUTES", "" | "NONE", _) => Some(Mode::Attributes(None)),
            ("ATTRIBUTES", "OCTAHEDRAL", 4 | 8) => Some(Mode::Attributes(Some(Filter::Octahedral))),
            ("ATTRIBUTES", "QUATERNION", 8) => Some(Mode::Attributes(Some(Filter::Quaternion))),
            ("ATTRIBUTES", "EXPONENTIAL", _) => Some(Mode::Attributes(Some(Filter::Exponential))),
            ("ATTRIBUTES", "COLOR", 4 | 8) => Some(Mode::Attributes(Some(Filter::Color))),
            _ => None,
        }
    }

    fn decode(&self, encoded: &[u8], view: usize, budget: &LoadBudget) -> Result<Vec<u8>> {
        let Self { count, stride, .. } = *self;
        let Some(mode) = self.checked_mode() else {
            let Self { mode, filter, .. } = self;
            return Err(error!(
                InvalidData,
                "buffer view {view} has meshopt mode {mode:?} and filter {filter:?}, which {count} elements of {stride} bytes do not fit"
            ));
        };
        // The encoded bytes are charged too, since any number of views may name the same ones.
        budget.spend(encoded.len(), 1, format_args!("buffer view {view}"))?;
        // The output is held twice: as `u32`s, which have the alignment that the decoders need, and then as bytes.
        budget.spend(count, 2 * stride, format_args!("buffer view {view}"))?;
        let mut words = vec![0_u32; (count * stride).div_ceil(4)];
        let is_intact = run_decoder(mode, encoded, count, stride, &mut words)?;
        ensure!(is_intact, InvalidData, "buffer view {view} has damaged meshopt data");
        Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
    }
}

/// Decodes and unfilters `count` elements into `out`. Returns false if the data is damaged. `mode` must come from
/// [`CompressedView::checked_mode`], for the same `count` and `stride`.
///
/// This calls the C functions, because the crate's safe ones fix the stride at compile time and have no filters.
#[cfg(feature = "meshopt")]
#[allow(unsafe_code)]
fn run_decoder(mode: Mode, encoded: &[u8], count: usize, stride: usize, out: &mut [u32]) -> Result<bool> {
    use meshopt::ffi::*;

    assert!(size_of_val(out) >= count * stride);
    let (decode, filter): (unsafe extern "C" fn(_, _, _, _, _) -> _, _) = match mode {
        Mode::Attributes(filter) => (meshopt_decodeVertexBuffer, filter),
        Mode::Triangles => (meshopt_decodeIndexBuffer, None),
        Mode::Indices => (meshopt_decodeIndexSequence, None),
    };
    let out = out.as_mut_ptr().cast();
    // SAFETY: the assertion above shows that `out` holds `count * stride` bytes, and it is aligned as `u32`. The
    // decoders read at most `encoded.len()` bytes, whatever those hold, and `checked_mode` has met their other
    // preconditions.
    if unsafe { decode(out, count, stride, encoded.as_ptr(), encoded.len()) } != 0 {
        return Ok(false);
    }
    // SAFETY: a filter rewrites the same `count * stride` bytes of `out`, and `checked_mode` allows only its strides.
    unsafe {
        match filter {
            Some(Filter::Octahedral) => meshopt_decodeFilterOct(out, count, stride),
            Some(Filter::Quaternion) => meshopt_decodeFilterQuat(out, count, stride),
            Some(Filter::Exponential) => meshopt_decodeFilterExp(out, count, stride),
            Some(Filter::Color) => meshopt_decodeFilterColor(out, count, stride),
            None => {}
        }
    }
    Ok(true)
}

#[cfg(not(feature = "meshopt"))]
fn run_decoder(_: Mode, _: &[u8], _: usize, _: usize, _: &mut [u32]) -> Result<bool> {
    Err(error!(Unsupported, "the file is meshopt-compressed, but this library was built without meshopt"))
}
