//! The bytes behind buffers, buffer views and URIs.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::buffer::View;
use serde_json::Value;

use super::compression::Compressed;
use super::{container, item};
use crate::error::{Grouped, Result, ensure, error};
use crate::import::json::{Loose, section};
use crate::model::{Allowance, LoadLimits, short_name};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Buffers<'a> {
    /// A buffer that could not be had is an error only for whoever needs it.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    views: Vec<View>,
    /// By view.
    compressed: HashMap<usize, Compressed>,
    files: HashMap<&'a str, &'a [u8]>,
    allowance: &'a Allowance,
}

/// A host looks each one up, so they are held to what a real model might have.
const MAX_FILES: u64 = 1 << 10;
const MAX_NAME_BYTES: u64 = 1 << 12;

/// `None` for a data URI.
fn file_name(uri: &str) -> Result<Option<Cow<'_, str>>> {
    if uri.starts_with("data:") {
        return Ok(None);
    }
    LoadLimits::check("bytes in an external file's name", uri.len() as u64, MAX_NAME_BYTES)?;
    Ok(Some(percent_encoding::percent_decode_str(uri).decode_utf8_lossy()))
}

pub(in crate::import) fn external_files(text: &str, allowance: &Allowance) -> Result<Vec<String>> {
    let json = container::parse(text, allowance)?;
    let uris =
        ["buffers", "images"].into_iter().flat_map(|key| json[key].list()).filter_map(|entry| entry["uri"].as_str());
    let names = uris.filter_map(|uri| file_name(uri).transpose()).collect::<Result<BTreeSet<_>>>()?;
    LoadLimits::check("external files", names.len() as u64, MAX_FILES)?;
    Ok(names.into_iter().map(Cow::into_owned).collect())
}

impl<'a> Buffers<'a> {
    pub fn new(
        json: &Value,
        binary: Option<&'a [u8]>,
        files: &[(&'a str, &'a [u8])],
        allowance: &'a Allowance,
    ) -> Result<Self> {
        let files = files.iter().copied().collect();
        let compressed = json["bufferViews"]
            .list()
            .iter()
            .enumerate()
            .filter_map(|(index, view)| Some((index, Compressed::of(view)?)));
        let mut all = Self {
            buffers: Vec::new(),
            compressed: compressed.collect(),
            views: section(json, "bufferViews")?,
            files,
            allowance,
        };
        for (index, buffer) in json["buffers"].list().iter().enumerate() {
            all.buffers.push(match (buffer["uri"].as_str(), binary) {
                (Some(uri), _) => all.uri(uri, format_args!("buffer {index}")),
                (None, Some(binary)) if index == 0 => Ok(Cow::Borrowed(binary)),
                (None, _) => Err(error!(InvalidData, "buffer {index} has no URI, and is not the file's binary chunk")),
            });
        }
        Ok(all)
    }

    /// The bytes of a data URI, or of a file that the host gave.
    pub fn uri(&self, uri: &str, user: impl Display) -> Result<Cow<'a, [u8]>> {
        if let Some(name) = file_name(uri)? {
            let bytes = self.files.get(&*name).map(|bytes| Cow::Borrowed(*bytes));
            return bytes.ok_or_else(|| {
                error!(InvalidData, "{user} is the external file {:?}, which is missing", short_name(&name))
            });
        }
        let (_, encoded) = uri
            .split_once(";base64,")
            .ok_or_else(|| error!(InvalidData, "{user} has a data URI that is not base64"))?;
        self.allowance.spend(encoded.len() / 4, 3, &user)?;
        BASE64
            .decode(encoded)
            .map(Cow::Owned)
            .map_err(|cause| error!(InvalidData, "{user} has damaged base64: {cause}"))
    }

    fn slice(&self, buffer: usize, offset: u64, length: u64, view: usize) -> Result<&[u8]> {
        let bytes = item(&self.buffers, buffer, "buffer", format_args!("the data of buffer view {view}"))?
            .as_deref()
            .map_err(Clone::clone)?;
        let over = offset.saturating_add(length).saturating_sub(bytes.len() as u64);
        ensure!(
            over == 0,
            InvalidData,
            "buffer view {view} reads {} bytes past buffer {buffer}, which may be truncated",
            Grouped(over)
        );
        Ok(&bytes[offset as usize..][..length as usize])
    }

    /// A view's bytes and its stride.
    pub fn view(&self, index: usize, user: impl Display) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.views, index, "buffer view", format_args!("the data of {user}"))?;
        let bytes = match self.compressed.get(&index) {
            Some(compressed) => {
                let [buffer, offset, length] = compressed.source;
                compressed.bytes(self.slice(buffer as usize, offset, length, index)?, index, self.allowance)?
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
