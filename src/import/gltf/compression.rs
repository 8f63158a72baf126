//! Buffer views that meshoptimizer compressed.

use std::cell::OnceCell;

use serde_json::Value;

use crate::error::{Result, ensure};
use crate::import::json::Loose;
use crate::model::{Allowance, short_name};

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Clone, Copy)]
enum Filter {
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
enum Mode {
    Attributes(Option<Filter>),
    Triangles,
    Indices,
}

/// A compressed view, as its extension describes it.
pub(super) struct Compressed {
    /// The buffer, offset and length of the encoded bytes.
    pub source: [u64; 3],
    /// The count and stride of the elements.
    shape: [usize; 2],
    /// The mode and the filter.
    method: [String; 2],
    decoded: OnceCell<Result<Vec<u8>>>,
}

impl Compressed {
    pub fn of(view: &Value) -> Option<Self> {
        let json = EXTENSIONS.iter().find_map(|name| view["extensions"].get(name))?;
        Some(Self {
            source: ["buffer", "byteOffset", "byteLength"].map(|key| json[key].as_u64().unwrap_or(0)),
            shape: ["count", "byteStride"].map(|key| json[key].index_below(usize::MAX).unwrap_or(0) as usize),
            method: ["mode", "filter"].map(|key| short_name(json[key].text())),
            decoded: OnceCell::new(),
        })
    }

    /// Decodes on first use, on behalf of buffer view `view`.
    pub fn bytes(&self, encoded: &[u8], view: usize, allowance: &Allowance) -> Result<&[u8]> {
        self.decoded.get_or_init(|| decode(self, encoded, view, allowance)).as_deref().map_err(Clone::clone)
    }
}

fn decode(compressed: &Compressed, encoded: &[u8], view: usize, allowance: &Allowance) -> Result<Vec<u8>> {
    let ([count, stride], [mode, filter]) = (compressed.shape, compressed.method.each_ref().map(String::as_str));
    // The decoders assert these, which would abort the host.
    let checked = match (mode, filter, stride) {
        ("TRIANGLES", _, 2 | 4) if count.is_multiple_of(3) => Some(Mode::Triangles),
        ("INDICES", _, 2 | 4) => Some(Mode::Indices),
        _ if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) => None,
        ("ATTRIBUTES", "" | "NONE", _) => Some(Mode::Attributes(None)),
        ("ATTRIBUTES", "OCTAHEDRAL", 4 | 8) => Some(Mode::Attributes(Some(Filter::Octahedral))),
        ("ATTRIBUTES", "QUATERNION", 8) => Some(Mode::Attributes(Some(Filter::Quaternion))),
        ("ATTRIBUTES", "EXPONENTIAL", _) => Some(Mode::Attributes(Some(Filter::Exponential))),
        ("ATTRIBUTES", "COLOR", 4 | 8) => Some(Mode::Attributes(Some(Filter::Color))),
        _ => None,
    };
    let Some(mode) = checked else {
        let (mode, filter) = (short_name(mode), short_name(filter));
        return Err(crate::error::error!(
            InvalidData,
            "buffer view {view} has meshopt mode {mode:?} and filter {filter:?}, which {count} elements of {stride} bytes do not fit"
        ));
    };
    // The encoded bytes are charged too, since any number of views may name the same ones.
    allowance.spend(encoded.len(), 1, format_args!("buffer view {view}"))?;
    allowance.spend(count, 2 * stride, format_args!("buffer view {view}"))?;
    // Words, because the decoders need their output aligned.
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    ensure!(run(mode, encoded, count, stride, &mut words)?, InvalidData, "buffer view {view} has damaged meshopt data");
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}

/// Returns whether the data was whole. The crate's safe functions fix the stride at compile time, and have no filters.
#[cfg(feature = "meshopt")]
#[allow(unsafe_code)]
fn run(mode: Mode, encoded: &[u8], count: usize, stride: usize, out: &mut [u32]) -> Result<bool> {
    use meshopt::ffi::*;

    assert!(size_of_val(out) >= count * stride);
    let (decode, filter): (unsafe extern "C" fn(_, _, _, _, _) -> _, _) = match mode {
        Mode::Attributes(filter) => (meshopt_decodeVertexBuffer, filter),
        Mode::Triangles => (meshopt_decodeIndexBuffer, None),
        Mode::Indices => (meshopt_decodeIndexSequence, None),
    };
    let out = out.as_mut_ptr().cast();
    // SAFETY: the output holds `count` elements, the mode allows the stride, and the decoders take untrusted input.
    unsafe {
        if decode(out, count, stride, encoded.as_ptr(), encoded.len()) != 0 {
            return Ok(false);
        }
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
fn run(_: Mode, _: &[u8], _: usize, _: usize, _: &mut [u32]) -> Result<bool> {
    Err(crate::error::error!(Unsupported, "the file is meshopt-compressed, but this library was built without meshopt"))
}
