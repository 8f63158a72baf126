//! Limits the lengths of a model's names, credits and warnings, so that they are cheap to copy and to quote.

use super::{Meta, ModelData};

const MAX_CREDIT_CHARS: usize = 16_384;
const MAX_WARNING_CHARS: usize = 2_048;
/// The most entries in each of the lists of authors, references and licence URLs.
const MAX_CREDITS: usize = 256;
const MAX_WARNINGS: usize = 64;
/// Warnings after this many are not even formatted. Formatting one can take tens of microseconds, and a file can
/// trigger the same warning a million times.
const MAX_WARNING_ATTEMPTS: usize = 4_096;
pub(crate) const MAX_NAME_CHARS: usize = 256;

/// Copies the first [`MAX_NAME_CHARS`] characters of a name, or of any text from a file that a message will quote.
pub(crate) fn short_name(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}

/// A load's distinct warnings, up to [`MAX_WARNINGS`] of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings {
    list: Vec<String>,
    /// How many times [`Self::add`] was called, including for repeats.
    attempts: usize,
}

impl PartialEq for Warnings {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Warnings {
    /// The cap that callers put on a kind of warning that a file can cause without limit, to leave room for other
    /// kinds.
    pub const MAX_OF_A_KIND: usize = 12;

    /// Takes a stored list as it is. Validation cuts it to length.
    pub fn from_list(list: Vec<String>) -> Self {
        Self { list, attempts: 0 }
    }

    /// Adds a warning, unless it is a repeat or a limit has been reached.
    pub fn add(&mut self, warning: impl std::fmt::Display) {
        self.attempts += 1;
        if self.list.len() < MAX_WARNINGS && self.attempts <= MAX_WARNING_ATTEMPTS {
            let warning = warning.to_string();
            if !self.list.contains(&warning) {
                self.list.push(warning);
            }
        }
    }

    pub fn list(&self) -> &[String] {
        &self.list
    }
}

/// Truncates `text` to `max_chars` characters, and frees the rest of its memory.
pub(crate) fn shorten(text: &mut String, max_chars: usize) {
    if let Some((end, _)) = text.char_indices().nth(max_chars) {
        *text = text[..end].to_owned();
    }
}

impl ModelData {
    /// Truncates every name, credit and warning to its limit.
    pub(super) fn shorten_texts(&mut self) {
        let Meta {
            name,
            version,
            authors,
            copyright,
            contact,
            references,
            third_party_licenses,
            license_url,
            other_license_urls,
            ..
        } = &mut self.meta;
        for list in [authors, references, other_license_urls] {
            list.truncate(MAX_CREDITS);
            for credit in list {
                shorten(credit, MAX_CREDIT_CHARS);
            }
        }
        for credit in [copyright, contact, third_party_licenses, license_url] {
            shorten(credit, MAX_CREDIT_CHARS);
        }
        self.warnings.list.truncate(MAX_WARNINGS);
        for warning in &mut self.warnings.list {
            shorten(warning, MAX_WARNING_CHARS);
        }
        for geometry in std::iter::once(&mut self.geometry).chain(&mut self.simplified) {
            let mesh_names = geometry.meshes.iter_mut().map(|mesh| &mut mesh.name);
            for name in mesh_names.chain(geometry.morphs.iter_mut().map(|morph| &mut morph.name)) {
                shorten(name, MAX_NAME_CHARS);
            }
        }
        let names = [name, version]
            .into_iter()
            .chain(self.bones.iter_mut().map(|bone| &mut bone.name))
            .chain(self.materials.iter_mut().map(|material| &mut material.name))
            .chain(self.images.iter_mut().flat_map(|image| [&mut image.name, &mut image.mime_type]))
            .chain(self.expressions.iter_mut().map(|expression| &mut expression.name))
            .chain(self.clips.iter_mut().flat_map(crate::animation::Clip::names_mut));
        for name in names {
            shorten(name, MAX_NAME_CHARS);
        }
    }
}
