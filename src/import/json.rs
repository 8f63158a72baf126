//! Parses JSON within a load's memory budget, and reads it leniently: a field that is absent or has the wrong type
//! gives a default.

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Result, error};
use crate::model::{LoadBudget, LoadLimits, short_name};

/// The memory charged for a parsed object, which is a B-tree node, and for its typed copy. The estimate is generous.
const OBJECT_BYTES: usize = 1400;
/// The memory charged for any other parsed value and its typed copy.
const VALUE_BYTES: usize = 192;
/// The limits on keys and values, and on objects, bound the time to parse. A large avatar has several times fewer.
const MAX_ITEMS: u64 = 1_000_000;
const MAX_OBJECTS: u64 = 150_000;

/// Charges the budget for the memory that parsing `text` may need, which is estimated by counting its punctuation.
pub(super) fn charge_for_parsing(text: &[u8], budget: &LoadBudget) -> Result<()> {
    /// A chunk this short can be counted in a `u8`, which vectorises well.
    const CHUNK_BYTES: usize = 128;
    /// Each string is held in the parsed JSON and in its typed copy.
    const TEXT_COPIES: usize = 2;
    // Punctuation inside strings counts too, which errs on the safe side.
    let count = |mark: u8| {
        let count_in_chunk = |chunk: &[u8]| chunk.iter().fold(0, |count, &byte| count + u8::from(byte == mark));
        text.chunks(CHUNK_BYTES).map(|chunk| usize::from(count_in_chunk(chunk))).sum::<usize>()
    };
    let objects = count(b'{');
    let values = count(b',') + count(b'[');
    LoadLimits::check("JSON objects", objects as u64, MAX_OBJECTS)?;
    LoadLimits::check("JSON keys and values", (values + count(b':')) as u64, MAX_ITEMS)?;
    budget.spend(objects, OBJECT_BYTES, "the JSON")?;
    budget.spend(values, VALUE_BYTES, "the JSON")?;
    budget.spend(text.len(), TEXT_COPIES, "the JSON")
}

/// The length in bytes of the longest JSON string in `text`, counting one of its quotes.
pub(super) fn longest_string(text: &[u8]) -> usize {
    let mut longest = 0;
    let mut opening_quote = None;
    let mut bytes = text.iter().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (byte, opening_quote) {
            (b'\\', Some(_)) => {
                // The escaped byte may be a quote.
                bytes.next();
            }
            (b'"', Some(start)) => {
                longest = longest.max(offset - start);
                opening_quote = None;
            }
            (b'"', None) => opening_quote = Some(offset),
            _ => {}
        }
    }
    longest
}

/// Charges the budget, and parses `text`.
///
/// serde_json refuses nesting deeper than 128, so neither parsing nor dropping can overflow the stack.
pub(super) fn parse(text: &str, budget: &LoadBudget) -> Result<Value> {
    charge_for_parsing(text.as_bytes(), budget)?;
    serde_json::from_str(text).map_err(|cause| {
        let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or("").as_bytes();
        let text_at_error = line.get(cause.column().saturating_sub(1)..).unwrap_or(&[]);
        if cause.is_eof() {
            error!(InvalidData, "the JSON is truncated: {cause}")
        } else if text_at_error.starts_with(b"NaN") || text_at_error.starts_with(b"Inf") {
            error!(InvalidData, "the JSON holds NaN or Infinity at line {} column {}", cause.line(), cause.column())
        } else {
            error!(InvalidData, "the JSON is malformed: {cause}")
        }
    })
}

/// Deserialises the array `json[key]`. An absent array is empty, and an error names the path of the bad value.
pub(super) fn typed_array<'a, T: Deserialize<'a>>(json: &'a Value, key: &str) -> Result<Vec<T>> {
    let Some(items) = json.get(key).filter(|items| !items.is_null()) else { return Ok(Vec::new()) };
    serde_path_to_error::deserialize(items).map_err(|cause| {
        let path = if cause.path().iter().len() == 0 { String::new() } else { short_name(&cause.path().to_string()) };
        error!(InvalidData, "{key}{path} is not valid glTF: {}", short_name(&cause.inner().to_string()))
    })
}

/// Readers of a JSON value that never fail: a value that is absent or has the wrong type gives a default.
pub(super) trait LenientJson {
    /// An array's items, or none.
    fn list(&self) -> &[Value];
    /// An object's keys and values, or none.
    fn members(&self) -> impl Iterator<Item = (&String, &Value)>;
    /// A string, or the empty string.
    fn text(&self) -> &str;
    /// A boolean, or false.
    fn flag(&self) -> bool;
    /// A whole number from 0 to `count - 1`. Anything else is `None`, including the -1 that exporters write for "none".
    fn index_below(&self, count: usize) -> Option<u32>;
    /// A whole number that is not negative, for a caller that checks the range itself. It saturates at `u32::MAX`.
    fn any_index(&self) -> Option<u32> {
        self.index_below(usize::MAX)
    }
    /// A number, or `default` if the value is no number or is too large for [`crate::math::are_bounded`].
    fn float_or(&self, default: f32) -> f32;
    /// An array of numbers, each of which falls back to its element of `default`.
    fn floats_or<const N: usize>(&self, default: [f32; N]) -> [f32; N];
}

impl LenientJson for Value {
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
        self.as_f64().map(|value| value as f32).filter(|&value| crate::math::are_bounded(&[value])).unwrap_or(default)
    }

    fn floats_or<const N: usize>(&self, default: [f32; N]) -> [f32; N] {
        std::array::from_fn(|index| self[index].float_or(default[index]))
    }
}
