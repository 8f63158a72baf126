//! From a `.glb` or `.gltf` file to JSON that the schema accepts.

use std::borrow::Cow;

use serde_json::Value;

use super::extensions;
use crate::error::{Grouped, Result, ensure, error};
use crate::import::json;
use crate::model::{Allowance, MAX_NAME_CHARS, short_name, shorten};

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// A file's text, and if it is a GLB, its binary chunk. Any other file is all text.
pub(in crate::import) struct Container<'a> {
    pub text: Cow<'a, str>,
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], allowance: &Allowance) -> Result<Self> {
        /// What a byte of text may take, if it has to be rewritten as UTF-8.
        const REWRITTEN_BYTES: usize = 4;
        ensure!(!bytes.is_empty(), InvalidData, "the file is empty");
        let (text, binary) =
            if b"glTF".starts_with(&bytes[..bytes.len().min(4)]) { split(bytes)? } else { (bytes, None) };
        if std::str::from_utf8(text).is_err() {
            allowance.spend(text.len(), REWRITTEN_BYTES, "the file is no model, or its text")?;
        }
        Ok(Self { text: crate::text::decode(text), binary })
    }
}

/// The JSON of a file whose extensions can be done without or are read.
pub(super) fn parse(text: &str, allowance: &Allowance) -> Result<Value> {
    let is_json = text.trim_ascii_start().starts_with('{');
    ensure!(is_json, InvalidData, "the file is not in a known format: it is not VRM, glTF, BVH or .aavatar");
    let mut json = json::parse(text, allowance)?;
    let version = &json["asset"]["version"];
    ensure!(!version.is_null(), InvalidData, "the JSON is not glTF: it has no asset.version");
    let version = short_name(&version.to_string());
    ensure!(
        version.trim_start_matches('"').starts_with('2'),
        Unsupported,
        "glTF version {version} is not supported; export glTF 2.0"
    );
    extensions::ensure_supported(&json)?;
    mend(&mut json);
    Ok(json)
}

fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    let (size, least) = (bytes.len(), HEADER_BYTES + CHUNK_HEADER_BYTES);
    let declared = word(8).unwrap_or(least).max(least);
    ensure!(
        declared <= size,
        InvalidData,
        "the file is truncated: it has {} of {} bytes",
        Grouped(size as u64),
        Grouped(declared as u64)
    );
    // The crate subtracts the header's size from this number unchecked.
    ensure!(word(8) >= Some(least), InvalidData, "the GLB header gives a length that is shorter than the header");
    let borrowed = |chunk| match chunk {
        Cow::Borrowed(bytes) => bytes,
        Cow::Owned(_) => &[][..],
    };
    let glb = gltf::Glb::from_slice(&bytes[..declared])
        .map_err(|cause| error!(InvalidData, "the GLB container is damaged: {cause}"))?;
    Ok((borrowed(glb.json), glb.bin.map(borrowed)))
}

/// Drops the members that exporters set to -1 or null to mean "none", which the schema's types refuse. Cuts long
/// strings, which its messages would quote whole, and drops long keys, which mean nothing and would be copied for each node.
fn mend(json: &mut Value) {
    let sections = json.as_object_mut().into_iter().flatten();
    let typed =
        sections.filter(|(key, _)| ["nodes", "meshes", "skins", "accessors", "bufferViews"].contains(&key.as_str()));
    let mut pending: Vec<&mut Value> = typed.map(|(_, section)| section).collect();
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
