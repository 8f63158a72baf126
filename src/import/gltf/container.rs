//! Splits a `.glb` or `.gltf` file into its text and binary chunk, and parses the text into JSON that the schema
//! accepts.

use std::borrow::Cow;

use serde_json::Value;

use super::extensions;
use crate::error::{Result, WithCommas, ensure, error};
use crate::import::json;
use crate::model::{LoadBudget, MAX_NAME_CHARS, short_name, shorten};

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// A GLB's JSON text and binary chunk. For any other file, `text` is the whole file.
pub(in crate::import) struct Container<'a> {
    pub text: Cow<'a, str>,
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], budget: &LoadBudget) -> Result<Self> {
        /// The memory charged for each byte of text that has to be converted to UTF-8.
        const REWRITTEN_BYTES: usize = 4;
        ensure!(!bytes.is_empty(), InvalidData, "the file is empty");
        // A file that is cut short inside the magic number counts as a truncated GLB.
        let is_glb = b"glTF".starts_with(&bytes[..bytes.len().min(4)]);
        let (text, binary) = if is_glb { split_glb(bytes)? } else { (bytes, None) };
        if std::str::from_utf8(text).is_err() {
            budget.spend(text.len(), REWRITTEN_BYTES, "the file is no model, or its text")?;
        }
        Ok(Self { text: crate::text::decode(text), binary })
    }
}

/// Parses and sanitises glTF JSON. Fails unless it is glTF 2, or if it requires an extension that is not supported.
pub(super) fn parse(text: &str, budget: &LoadBudget) -> Result<Value> {
    let is_json = text.trim_ascii_start().starts_with('{');
    ensure!(is_json, InvalidData, "the file is not in a known format: it is not VRM, glTF, BVH or .aavatar");
    let mut json = json::parse(text, budget)?;
    let version = &json["asset"]["version"];
    ensure!(!version.is_null(), InvalidData, "the JSON is not glTF: it has no asset.version");
    let version = short_name(&version.to_string());
    ensure!(
        version.trim_start_matches('"').starts_with('2'),
        Unsupported,
        "glTF version {version} is not supported; export glTF 2.0"
    );
    extensions::ensure_supported(&json)?;
    sanitize(&mut json);
    Ok(json)
}

/// Returns a GLB's JSON chunk, and its binary chunk if it has one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const LENGTH_OFFSET: usize = 8;
    const MIN_LENGTH: usize = HEADER_BYTES + CHUNK_HEADER_BYTES;
    let length_bytes = bytes.get(LENGTH_OFFSET..).and_then(|rest| rest.first_chunk());
    let length_field = length_bytes.map(|word| u32::from_le_bytes(*word) as usize);
    let declared = length_field.unwrap_or(MIN_LENGTH).max(MIN_LENGTH);
    let size = bytes.len();
    ensure!(
        declared <= size,
        InvalidData,
        "the file is truncated: it has {} of {} bytes",
        WithCommas(size as u64),
        WithCommas(declared as u64)
    );
    // The `gltf` crate subtracts the header's size from the length without checking for underflow.
    ensure!(
        length_field >= Some(MIN_LENGTH),
        InvalidData,
        "the GLB header gives a length that is shorter than the header"
    );
    // `Glb::from_slice` always borrows its chunks.
    let borrowed = |chunk| match chunk {
        Cow::Borrowed(bytes) => bytes,
        Cow::Owned(_) => &[][..],
    };
    let glb = gltf::Glb::from_slice(&bytes[..declared])
        .map_err(|cause| error!(InvalidData, "the GLB container is damaged: {cause}"))?;
    Ok((borrowed(glb.json), glb.bin.map(borrowed)))
}

/// Prepares the sections that are deserialised into the schema's types.
///
/// - Members that exporters set to -1 or null to mean "none" are dropped, because those types refuse them.
/// - Long strings are cut, because a deserialisation error would quote them whole.
/// - Members with long keys are dropped, because they mean nothing and would be copied for each node.
fn sanitize(json: &mut Value) {
    const TYPED_SECTIONS: [&str; 5] = ["nodes", "meshes", "skins", "accessors", "bufferViews"];
    let sections = json.as_object_mut().into_iter().flatten();
    let typed_sections = sections.filter(|(key, _)| TYPED_SECTIONS.contains(&key.as_str()));
    let mut pending: Vec<&mut Value> = typed_sections.map(|(_, section)| section).collect();
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => shorten(text, MAX_NAME_CHARS),
            Value::Array(items) => pending.extend(items.iter_mut().filter(|item| !item.is_number())),
            Value::Object(members) => {
                members.retain(|key, member| {
                    key.len() <= MAX_NAME_CHARS && !member.is_null() && member.as_i64() != Some(-1)
                });
                pending.extend(members.values_mut());
            }
            _ => {}
        }
    }
}
