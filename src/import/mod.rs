//! Loads a [`Model`] from a file's bytes. Every file is untrusted.

mod bvh;
mod gltf;
mod json;
mod native;
mod vrm;

use self::gltf::{Container, Document};
use crate::error::{Error, Result};
use crate::model::{Caches, LoadBudget, LoadLimits, LoadOptions, Model};

impl Model {
    /// Loads a VRM 0.x, VRM 1.0, `.glb`, `.gltf` or `.aavatar` file, which is recognised by its content, and counts its
    /// stats. A VRMA or BVH file loads as a skeleton with clips.
    ///
    /// Loading needs no world or GPU and decodes no texture, so any thread may call it.
    ///
    /// # Errors
    /// Fails if the file is damaged, needs an extension that is not supported, or exceeds a load limit.
    pub fn load(bytes: &[u8], options: &LoadOptions<'_>) -> Result<Self, Error> {
        let budget = start_load(bytes, options)?;
        let (data, caches) = if native::recognises(bytes) {
            native::read(bytes, &budget)?
        } else {
            let Container { text, binary } = Container::open(bytes, &budget)?;
            let data = if binary.is_none() && bvh::recognises(&text) {
                bvh::read(trim_padding(&text), options, &budget)?
            } else {
                vrm::read(&Document::parse(trim_padding(&text), binary, options.files, &budget)?)?
            };
            (data, Caches::default())
        };
        Self::new(data, caches, options, &budget)
    }

    /// Returns the names of the external buffers and images that a file refers to. Pass their bytes in
    /// [`LoadOptions::files`].
    ///
    /// The names are the file's URIs with percent-escapes decoded, and may point anywhere. Do not open one without
    /// checking where it leads.
    ///
    /// # Errors
    /// Fails if the file is damaged or exceeds a load limit.
    pub fn external_files(bytes: &[u8], options: &LoadOptions<'_>) -> Result<Vec<String>, Error> {
        let budget = start_load(bytes, options)?;
        if native::recognises(bytes) {
            return Ok(Vec::new());
        }
        let text = Container::open(bytes, &budget)?.text;
        if bvh::recognises(&text) { Ok(Vec::new()) } else { gltf::external_files(trim_padding(&text), &budget) }
    }
}

/// Checks the size of the file with its external files, and returns the budget for the load.
fn start_load(bytes: &[u8], options: &LoadOptions<'_>) -> Result<LoadBudget> {
    let external_sizes = options.files.iter().map(|(_, contents)| contents.len() as u64);
    let size = external_sizes.fold(bytes.len() as u64, u64::saturating_add);
    LoadLimits::check("file bytes", size, options.limits.file_bytes)?;
    let mut budget = LoadBudget::new(options.limits);
    budget.file_bytes = size;
    Ok(budget)
}

/// Removes the NULs or the DOS end-of-file mark with which some exporters pad a file.
fn trim_padding(text: &str) -> &str {
    text.trim_end_matches(['\0', '\x1a'])
}
