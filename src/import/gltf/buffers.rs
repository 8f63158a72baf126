//! Resolves buffers, buffer views and URIs to their bytes.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::buffer::View;
use serde_json::Value;

use super::compression::CompressedView;
use super::{container, item};
use crate::error::{Result, WithCommas, ensure, error};
use crate::import::json::{LenientJson, typed_array};
use crate::model::{LoadBudget, LoadLimits, short_name};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A file's buffers and buffer views.
pub(super) struct Buffers<'a> {
    /// Each buffer's bytes, or why it could not be loaded. That error is reported only if something reads the buffer.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    views: Vec<View>,
    /// The views that are meshopt-compressed, by view index.
    compressed: HashMap<usize, CompressedView>,
    /// The external files that the host gave, by name.
    files: HashMap<&'a str, &'a [u8]>,
    budget: &'a LoadBudget,
}

/// The host has to look up every external file, so their number and their names' lengths are limited.
const MAX_EXTERNAL_FILES: u64 = 1 << 10;
const MAX_NAME_BYTES: u64 = 1 << 12;

/// The file name that a URI stands for, with percent-escapes decoded. `None` for a data URI.
fn external_file_name(uri: &str) -> Result<Option<Cow<'_, str>>> {
    if uri.starts_with("data:") {
        return Ok(None);
    }
    LoadLimits::check("bytes in an external file's name", uri.len() as u64, MAX_NAME_BYTES)?;
    Ok(Some(percent_encoding::percent_decode_str(uri).decode_utf8_lossy()))
}

/// The sorted, distinct names of the external buffers and images that a glTF file's JSON refers to.
pub(in crate::import) fn external_files(text: &str, budget: &LoadBudget) -> Result<Vec<String>> {
    let json = container::parse(text, budget)?;
    let uris =
        ["buffers", "images"].into_iter().flat_map(|key| json[key].list()).filter_map(|entry| entry["uri"].as_str());
    let names = uris.filter_map(|uri| external_file_name(uri).transpose()).collect::<Result<BTreeSet<_>>>()?;
    LoadLimits::check("external files", names.len() as u64, MAX_EXTERNAL_FILES)?;
    Ok(names.into_iter().map(Cow::into_owned).collect())
}

impl<'a> Buffers<'a> {
    /// Loads every buffer. `binary` is a GLB's binary chunk, and `files` are the external files with their names.
    pub fn new(
        json: &Value,
        binary: Option<&'a [u8]>,
        files: &[(&'a str, &'a [u8])],
        budget: &'a LoadBudget,
    ) -> Result<Self> {
        let files = files.iter().copied().collect();
        let mut compressed = HashMap::new();
        for (index, view) in json["bufferViews"].list().iter().enumerate() {
            if let Some(view) = CompressedView::parse(view) {
                compressed.insert(index, view);
            }
        }
        let views = typed_array(json, "bufferViews")?;
        let mut loaded = Self { buffers: Vec::new(), compressed, views, files, budget };
        for (index, buffer) in json["buffers"].list().iter().enumerate() {
            let bytes = match (buffer["uri"].as_str(), binary) {
                (Some(uri), _) => loaded.resolve_uri(uri, format_args!("buffer {index}")),
                (None, Some(binary)) if index == 0 => Ok(Cow::Borrowed(binary)),
                (None, _) => Err(error!(InvalidData, "buffer {index} has no URI, and is not the file's binary chunk")),
            };
            loaded.buffers.push(bytes);
        }
        Ok(loaded)
    }

    /// Returns the bytes of a data URI, or of an external file that the host gave. `usage` names the caller in errors.
    pub fn resolve_uri(&self, uri: &str, usage: impl Display) -> Result<Cow<'a, [u8]>> {
        if let Some(name) = external_file_name(uri)? {
            let bytes = self.files.get(&*name).map(|bytes| Cow::Borrowed(*bytes));
            return bytes.ok_or_else(|| {
                error!(InvalidData, "{usage} is the external file {:?}, which is missing", short_name(&name))
            });
        }
        let (_, encoded) = uri
            .split_once(";base64,")
            .ok_or_else(|| error!(InvalidData, "{usage} has a data URI that is not base64"))?;
        // Four characters of base64 decode to three bytes.
        self.budget.spend(encoded.len() / 4, 3, &usage)?;
        BASE64
            .decode(encoded)
            .map(Cow::Owned)
            .map_err(|cause| error!(InvalidData, "{usage} has damaged base64: {cause}"))
    }

    /// Returns a checked range of a buffer. `view` is the buffer view to name in errors.
    fn slice(&self, buffer: usize, offset: u64, length: u64, view: usize) -> Result<&[u8]> {
        let loaded = item(&self.buffers, buffer, "buffer", format_args!("the data of buffer view {view}"))?;
        let bytes = loaded.as_deref().map_err(Clone::clone)?;
        let overrun = offset.saturating_add(length).saturating_sub(bytes.len() as u64);
        ensure!(
            overrun == 0,
            InvalidData,
            "buffer view {view} reads {} bytes past buffer {buffer}, which may be truncated",
            WithCommas(overrun)
        );
        Ok(&bytes[offset as usize..][..length as usize])
    }

    /// Returns a buffer view's bytes, decompressed if need be, and its stride if it has one.
    pub fn view(&self, index: usize, usage: impl Display) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.views, index, "buffer view", format_args!("the data of {usage}"))?;
        let bytes = match self.compressed.get(&index) {
            Some(compressed) => {
                let encoded = self.slice(compressed.buffer as usize, compressed.offset, compressed.length, index)?;
                compressed.decoded_bytes(encoded, index, self.budget)?
            }
            None => self.slice(
                view.buffer.value(),
                view.byte_offset.map_or(0, |offset| offset.0),
                view.byte_length.0,
                index,
            )?,
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0)))
    }
}
