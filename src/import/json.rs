//! JSON within a memory allowance, and reading it loosely: a field that is absent or of the wrong type has its default.

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Result, error};
use crate::model::{Allowance, LoadLimits, short_name};

/// Generous costs of parsed JSON, with the typed copy that is made of it. An object is a B-tree node.
const OBJECT_BYTES: usize = 1400;
const VALUE_BYTES: usize = 192;
/// These bound the time to parse, and are several times what a large avatar has.
const MAX_ITEMS: u64 = 1_000_000;
const MAX_OBJECTS: u64 = 150_000;

/// Takes from the allowance what parsing `text` may need.
pub(super) fn reserve(text: &[u8], allowance: &Allowance) -> Result<()> {
    // Punctuation inside strings counts too, which errs on the safe side.
    let count = |mark: u8| {
        let in_piece = |piece: &[u8]| piece.iter().fold(0, |count, &byte| count + u8::from(byte == mark));
        text.chunks(128).map(|piece| usize::from(in_piece(piece))).sum::<usize>()
    };
    let (objects, values) = (count(b'{'), count(b',') + count(b'['));
    LoadLimits::check("JSON objects", objects as u64, MAX_OBJECTS)?;
    LoadLimits::check("JSON keys and values", (values + count(b':')) as u64, MAX_ITEMS)?;
    allowance.spend(objects, OBJECT_BYTES, "the JSON")?;
    allowance.spend(values, VALUE_BYTES, "the JSON")?;
    allowance.spend(text.len(), 2, "the JSON")
}

/// The bytes of the longest string in `text`.
pub(super) fn longest_string(text: &[u8]) -> usize {
    let (mut longest, mut opened, mut bytes) = (0, None, text.iter().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, opened) {
            (b'\\', Some(_)) => _ = bytes.next(),
            (b'"', Some(start)) => (longest, opened) = (longest.max(at - start), None),
            (b'"', None) => opened = Some(at),
            _ => {}
        }
    }
    longest
}

/// serde_json refuses nesting deeper than 128, so neither parsing nor dropping can overflow the stack.
pub(super) fn parse(text: &str, allowance: &Allowance) -> Result<Value> {
    reserve(text.as_bytes(), allowance)?;
    serde_json::from_str(text).map_err(|cause| {
        let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or("").as_bytes();
        let rest = line.get(cause.column().saturating_sub(1)..).unwrap_or(&[]);
        if cause.is_eof() {
            error!(InvalidData, "the JSON is truncated: {cause}")
        } else if rest.starts_with(b"NaN") || rest.starts_with(b"Inf") {
            error!(InvalidData, "the JSON holds NaN or Infinity at line {} column {}", cause.line(), cause.column())
        } else {
            error!(InvalidData, "the JSON is malformed: {cause}")
        }
    })
}

/// The array `json[key]` as typed items. Empty if it is absent.
pub(super) fn section<'a, T: Deserialize<'a>>(json: &'a Value, key: &str) -> Result<Vec<T>> {
    let Some(items) = json.get(key).filter(|items| !items.is_null()) else { return Ok(Vec::new()) };
    serde_path_to_error::deserialize(items).map_err(|cause| {
        let path = if cause.path().iter().len() == 0 { String::new() } else { short_name(&cause.path().to_string()) };
        error!(InvalidData, "{key}{path} is not valid glTF: {}", short_name(&cause.inner().to_string()))
    })
}

pub(super) trait Loose {
    fn list(&self) -> &[Value];
    fn members(&self) -> impl Iterator<Item = (&String, &Value)>;
    fn text(&self) -> &str;
    fn flag(&self) -> bool;
    /// An index below `count`. Anything else, -1 included, is absent.
    fn index_below(&self, count: usize) -> Option<u32>;
    fn float_or(&self, default: f32) -> f32;
    fn floats_or<const N: usize>(&self, default: [f32; N]) -> [f32; N];
}

impl Loose for Value {
    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn members(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_object().into_iter().flatten()
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    fn flag(&self) -> bool {
        self.as_bool().unwrap_or(false)
    }

    fn index_below(&self, count: usize) -> Option<u32> {
        self.as_f64()
            .filter(|&index| index >= 0.0 && index < count as f64 && index.fract() == 0.0)
            .map(|index| index as u32)
    }

    fn float_or(&self, default: f32) -> f32 {
        self.as_f64().map(|value| value as f32).filter(|&value| crate::math::bounded(&[value])).unwrap_or(default)
    }

    fn floats_or<const N: usize>(&self, default: [f32; N]) -> [f32; N] {
        std::array::from_fn(|index| self[index].float_or(default[index]))
    }
}
