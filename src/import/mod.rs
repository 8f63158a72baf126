//! Bytes to a [`Model`]. Every file is taken to come from a stranger.

mod bvh;
mod gltf;
mod json;
mod native;
mod vrm;

use self::gltf::{Container, Document};
use crate::error::{Error, Result};
use crate::model::{Allowance, Caches, LoadLimits, LoadOptions, Model};

impl Model {
    /// Loads a VRM 0.x, VRM 1.0, `.glb`, `.gltf` or `.aavatar` file, which is recognised by its content, and rates it.
    /// A VRMA or BVH file loads as a skeleton with clips.
    ///
    /// It needs no world or GPU and decodes no texture, so any thread may call it.
    ///
    /// # Errors
    /// The file is damaged, needs an extension that is not supported, or passes a load limit.
    pub fn load(bytes: &[u8], options: &LoadOptions<'_>) -> Result<Self, Error> {
        let allowance = begin(bytes, options)?;
        let (data, caches) = if native::recognises(bytes) {
            native::read(bytes, &allowance)?
        } else {
            let Container { text, binary } = Container::open(bytes, &allowance)?;
            let data = if binary.is_none() && bvh::recognises(&text) {
                bvh::read(unpadded(&text), options, &allowance)?
            } else {
                vrm::read(&Document::parse(unpadded(&text), binary, options.files, &allowance)?)?
            };
            (data, Caches::default())
        };
        Self::new(data, caches, options, &allowance)
    }

    /// The names of the buffers and images that a file keeps outside itself, to be given in [`LoadOptions::files`].
    ///
    /// They are the file's own words with percent-escapes undone, and may point anywhere. Do not open one without
    /// checking where it leads.
    ///
    /// # Errors
    /// The file is damaged, or passes a load limit.
    pub fn external_files(bytes: &[u8], options: &LoadOptions<'_>) -> Result<Vec<String>, Error> {
        let allowance = begin(bytes, options)?;
        if native::recognises(bytes) {
            return Ok(Vec::new());
        }
        let text = Container::open(bytes, &allowance)?.text;
        if bvh::recognises(&text) { Ok(Vec::new()) } else { gltf::external_files(unpadded(&text), &allowance) }
    }
}

fn begin(bytes: &[u8], options: &LoadOptions<'_>) -> Result<Allowance> {
    let size = options.files.iter().map(|file| file.1.len() as u64).fold(bytes.len() as u64, u64::saturating_add);
    LoadLimits::check("file bytes", size, options.limits.file_bytes)?;
    let mut allowance = Allowance::new(options.limits);
    allowance.file_bytes = size;
    Ok(allowance)
}

/// Exporters pad with NULs or an end-of-file mark.
fn unpadded(text: &str) -> &str {
    text.trim_end_matches(['\0', '\x1a'])
}
