//! A model's texts, credits and licence terms.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherModel, index_or_none, item_at};
use super::pointer::{Growable, Out, write_text};
use crate::Model;
use crate::error::error;

/// The texts that `aether_model_get_text` gives. From here to `AETHER_TEXT_OTHER_LICENSE_URL`, each belongs to an item
/// of a list, and takes that item's index.
pub const AETHER_TEXT_BONE_NAME: u32 = 0;
pub const AETHER_TEXT_MESH_NAME: u32 = 1;
pub const AETHER_TEXT_MORPH_NAME: u32 = 2;
pub const AETHER_TEXT_MATERIAL_NAME: u32 = 3;
pub const AETHER_TEXT_IMAGE_NAME: u32 = 4;
pub const AETHER_TEXT_IMAGE_MIME_TYPE: u32 = 5;
pub const AETHER_TEXT_EXPRESSION_NAME: u32 = 6;
pub const AETHER_TEXT_CLIP_NAME: u32 = 7;
/// Something that the load guessed, repaired or left out. Show it to whoever brought the file.
pub const AETHER_TEXT_WARNING: u32 = 8;
pub const AETHER_TEXT_AUTHOR: u32 = 9;
/// A work that the model derives from.
pub const AETHER_TEXT_REFERENCE: u32 = 10;
pub const AETHER_TEXT_OTHER_LICENSE_URL: u32 = 11;
/// From here on, each text belongs to the model itself, and the index is ignored. A text that the file lacks is empty.
pub const AETHER_TEXT_NAME: u32 = 12;
pub const AETHER_TEXT_VERSION: u32 = 13;
pub const AETHER_TEXT_COPYRIGHT: u32 = 14;
pub const AETHER_TEXT_CONTACT: u32 = 15;
pub const AETHER_TEXT_LICENSE_URL: u32 = 16;
pub const AETHER_TEXT_THIRD_PARTY_LICENSES: u32 = 17;

/// Who may use a model as their avatar.
pub const AETHER_WEARERS_ONLY_AUTHOR: u32 = 0;
/// People who have a separate licence.
pub const AETHER_WEARERS_LICENSED: u32 = 1;
pub const AETHER_WEARERS_EVERYONE: u32 = 2;

/// Who may profit from a model. This first value allows nobody to.
pub const AETHER_COMMERCIAL_USE_PERSONAL_NON_PROFIT: u32 = 0;
/// Individuals.
pub const AETHER_COMMERCIAL_USE_PERSONAL_PROFIT: u32 = 1;
/// Individuals and companies.
pub const AETHER_COMMERCIAL_USE_CORPORATION: u32 = 2;

/// Whether a model may be modified.
pub const AETHER_MODIFICATION_PROHIBITED: u32 = 0;
/// For one's own use.
pub const AETHER_MODIFICATION_ALLOWED: u32 = 1;
pub const AETHER_MODIFICATION_ALLOWED_WITH_REDISTRIBUTION: u32 = 2;

/// A model's thumbnail, the lengths of its lists of credits, and its licence terms. The terms are VRM 1.0's, to which
/// those of VRM 0.x are converted. The library does not enforce them.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMeta {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The thumbnail's index among the images, or `AETHER_NONE`.
    pub thumbnail: u32,
    /// The number of authors, whom `aether_model_get_text` names.
    pub author_count: u32,
    /// The number of works that the model derives from.
    pub reference_count: u32,
    /// The number of addresses of further terms.
    pub other_license_url_count: u32,
    /// 1 if the model states terms. 0 for one that is not a VRM, and the fields below are then the most restrictive.
    pub has_terms: u32,
    /// An `AETHER_WEARERS_`.
    pub wearers: u32,
    /// An `AETHER_COMMERCIAL_USE_`.
    pub commercial_use: u32,
    /// An `AETHER_MODIFICATION_`.
    pub modification: u32,
    /// 1 if the model may be passed on to others.
    pub allows_redistribution: u32,
    /// 1 if its authors need not be credited.
    pub allows_no_credit: u32,
    /// 1 if it may appear in very violent content.
    pub allows_violence: u32,
    /// 1 if it may appear in very sexual content.
    pub allows_sexual_use: u32,
    /// 1 if it may appear in political or religious content.
    pub allows_political_use: u32,
    /// 1 if it may appear in antisocial or hateful content.
    pub allows_antisocial_use: u32,
}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherMeta {}

/// Gives a model's thumbnail, the counts of its credits, and its licence terms.
///
/// - `out`, `size`: an output `AetherMeta`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_meta(model: AetherModel, out: *mut AetherMeta, size: usize) -> AetherStatus {
    model.read(|model| {
        let meta = model.meta();
        let terms = meta.terms.unwrap_or_default();
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        out.write(AetherMeta {
            struct_size: 0,
            thumbnail: index_or_none(meta.thumbnail),
            author_count: meta.authors.len() as u32,
            reference_count: meta.references.len() as u32,
            other_license_url_count: meta.other_license_urls.len() as u32,
            has_terms: meta.terms.is_some().into(),
            wearers: terms.wearers as u32,
            commercial_use: terms.commercial_use as u32,
            modification: terms.modification as u32,
            allows_redistribution: terms.allows_redistribution.into(),
            allows_no_credit: terms.allows_no_credit.into(),
            allows_violence: terms.allows_violence.into(),
            allows_sexual_use: terms.allows_sexual_use.into(),
            allows_political_use: terms.allows_political_use.into(),
            allows_antisocial_use: terms.allows_antisocial_use.into(),
        });
        Ok(())
    })
}

/// Gives one of a model's names, warnings or credits. The text comes from a stranger's file: show it as plain text, and
/// never use it as markup or a path.
///
/// - `kind`: an `AETHER_TEXT_`.
/// - `index`: the item's index in its list. It is ignored for a text of the model itself.
/// - `out`, `capacity`, `size`: output text.
///
/// Fails: `INVALID_ARGUMENT` if the list has no such item.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_text(
    model: AetherModel,
    kind: u32,
    index: u32,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let text = find_text(model, kind, index)?;
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_text(text, out, capacity, size) }
    })
}

/// The text that an `AETHER_TEXT_` constant and an index name.
fn find_text(model: &Model, kind: u32, index: u32) -> Outcome<&str> {
    let meta = model.meta();
    Ok(match kind {
        AETHER_TEXT_BONE_NAME => &item_at(model.bones(), index, "bone")?.name,
        AETHER_TEXT_MESH_NAME => &item_at(model.meshes(), index, "mesh")?.name,
        AETHER_TEXT_MORPH_NAME => &item_at(model.morphs(), index, "morph")?.name,
        AETHER_TEXT_MATERIAL_NAME => &item_at(model.materials(), index, "material")?.name,
        AETHER_TEXT_IMAGE_NAME => &item_at(model.images(), index, "image")?.name,
        AETHER_TEXT_IMAGE_MIME_TYPE => &item_at(model.images(), index, "image")?.mime_type,
        AETHER_TEXT_EXPRESSION_NAME => &item_at(model.expressions(), index, "expression")?.name,
        AETHER_TEXT_CLIP_NAME => &item_at(model.clips(), index, "clip")?.name,
        AETHER_TEXT_WARNING => item_at(model.warnings(), index, "warning")?,
        AETHER_TEXT_AUTHOR => item_at(&meta.authors, index, "author")?,
        AETHER_TEXT_REFERENCE => item_at(&meta.references, index, "reference")?,
        AETHER_TEXT_OTHER_LICENSE_URL => item_at(&meta.other_license_urls, index, "other licence URL")?,
        AETHER_TEXT_NAME => &meta.name,
        AETHER_TEXT_VERSION => &meta.version,
        AETHER_TEXT_COPYRIGHT => &meta.copyright,
        AETHER_TEXT_CONTACT => &meta.contact,
        AETHER_TEXT_LICENSE_URL => &meta.license_url,
        AETHER_TEXT_THIRD_PARTY_LICENSES => &meta.third_party_licenses,
        _ => return Err(error!(InvalidArgument, "{kind} is not a known AETHER_TEXT").into()),
    })
}
