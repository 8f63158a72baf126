//! Names, credits and warnings, held to lengths that can be copied and quoted freely.

use super::{Meta, ModelData};

const MAX_CREDIT_CHARS: usize = 16_384;
const MAX_WARNING_CHARS: usize = 2_048;
/// Of authors, of references and of licence addresses.
const MAX_CREDITS: usize = 256;
const MAX_WARNINGS: usize = 64;
/// Writing one out can take tens of microseconds, and a file can ask for the same one a million times.
const MAX_OFFERS: usize = 4_096;
pub(crate) const MAX_NAME_CHARS: usize = 256;

pub(crate) fn short_name(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}

/// Distinct messages, up to a number that a person might read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings {
    list: Vec<String>,
    /// How many have been offered, repeats included.
    offers: usize,
}

impl PartialEq for Warnings {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Warnings {
    /// Of a kind that a file may have any number of, so that they leave room for the others.
    pub const MAX_OF_A_KIND: usize = 12;

    /// Takes a stored list as it is. Validation cuts it to length.
    pub fn from_list(list: Vec<String>) -> Self {
        Self { list, offers: 0 }
    }

    pub fn add(&mut self, warning: impl std::fmt::Display) {
        self.offers += 1;
        if self.list.len() < MAX_WARNINGS && self.offers <= MAX_OFFERS {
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

pub(crate) fn shorten(text: &mut String, chars: usize) {
    if let Some((end, _)) = text.char_indices().nth(chars) {
        *text = text[..end].to_owned();
    }
}

impl ModelData {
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
        let lists = [authors, references, other_license_urls].into_iter().flat_map(|list| {
            list.truncate(MAX_CREDITS);
            list
        });
        lists
            .chain([copyright, contact, third_party_licenses, license_url])
            .for_each(|text| shorten(text, MAX_CREDIT_CHARS));
        self.warnings.list.truncate(MAX_WARNINGS);
        self.warnings.list.iter_mut().for_each(|warning| shorten(warning, MAX_WARNING_CHARS));
        [name, version]
            .into_iter()
            .chain(self.bones.iter_mut().map(|bone| &mut bone.name))
            .chain(self.geometry.meshes.iter_mut().map(|mesh| &mut mesh.name))
            .chain(self.geometry.morphs.iter_mut().map(|morph| &mut morph.name))
            .chain(self.materials.iter_mut().map(|material| &mut material.name))
            .chain(self.images.iter_mut().flat_map(|image| [&mut image.name, &mut image.mime_type]))
            .chain(self.expressions.iter_mut().map(|expression| &mut expression.name))
            .chain(self.clips.iter_mut().flat_map(crate::animation::Clip::names_mut))
            .for_each(|name| shorten(name, MAX_NAME_CHARS));
    }
}
