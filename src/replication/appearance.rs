//! The appearance message: the meshes that a host has hidden, and the morphs and expressions that it has set.
//!
//! Each message holds the whole state, so only the newest matters.

use std::collections::HashMap;

use half::f16;

use crate::error::{Result, ensure, error};

/// The first byte. Its low four bits are 0, which is no version of a pose packet, so the two cannot be confused.
const TAG: u8 = 0xA0;
const VERSION: u8 = 1;
const CHECKSUM_BYTES: usize = 4;
/// An entry is a `u32` key and an `f16` weight.
const ENTRY_BYTES: usize = 6;
/// The most entries in each of a message's three lists.
pub(crate) const MAX_APPEARANCE_ENTRIES: usize = u16::MAX as usize;

/// The keys of a model's meshes, morphs or expressions. Each is the CRC-32 of the name, plus the number of earlier
/// items with the same name.
pub(crate) fn name_keys<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = u32> {
    let mut counts = HashMap::<&str, u32>::new();
    names.map(move |name| {
        let count = counts.entry(name).or_default();
        let key = crc32fast::hash(name.as_bytes()).wrapping_add(*count);
        *count += 1;
        key
    })
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Appearance {
    /// Tells one run of a sender from another, since each counts its revisions from the start.
    pub epoch: u32,
    /// Rises with each change, and may wrap around.
    pub revision: u32,
    /// Each list has a key from [`name_keys`] and a weight, for the items that the host has changed. A hidden mesh has
    /// the weight 0.
    pub meshes: Vec<(u32, f32)>,
    pub morphs: Vec<(u32, f32)>,
    pub expressions: Vec<(u32, f32)>,
}

impl Appearance {
    /// Encodes the message. No list may have more than [`MAX_APPEARANCE_ENTRIES`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![TAG, VERSION];
        bytes.extend(self.epoch.to_le_bytes());
        bytes.extend(self.revision.to_le_bytes());
        for list in [&self.meshes, &self.morphs, &self.expressions] {
            bytes.extend((list.len() as u16).to_le_bytes());
            for &(key, weight) in list {
                bytes.extend(key.to_le_bytes());
                bytes.extend(f16::from_f32(weight).to_le_bytes());
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Decodes a message, or fails if it is damaged or of another version. The weights may be NaN or infinite.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || error!(InvalidData, "the message is damaged, or is no appearance");
        let (body, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>().ok_or_else(damaged)?;
        let &[TAG, version, ref fields @ ..] = body else { return Err(damaged()) };
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        ensure!(
            version == VERSION,
            Unsupported,
            "the appearance is version {version}, but this library reads version {VERSION}"
        );
        Self::read_fields(fields).ok_or_else(damaged)
    }

    /// `None` if the bytes end too soon. Anything after the last list is ignored, so that the format can grow.
    fn read_fields(mut bytes: &[u8]) -> Option<Self> {
        let epoch = u32::from_le_bytes(take_bytes(&mut bytes)?);
        let revision = u32::from_le_bytes(take_bytes(&mut bytes)?);
        let mut read_list = || {
            let count = usize::from(u16::from_le_bytes(take_bytes(&mut bytes)?));
            let entries = bytes.split_off(..count * ENTRY_BYTES)?.as_chunks::<ENTRY_BYTES>().0;
            let entry = |&[key @ .., low, high]: &[u8; ENTRY_BYTES]| {
                (u32::from_le_bytes(key), f16::from_le_bytes([low, high]).to_f32())
            };
            Some(entries.iter().map(entry).collect())
        };
        Some(Self { epoch, revision, meshes: read_list()?, morphs: read_list()?, expressions: read_list()? })
    }

    /// Whether this message should replace an `other` that arrived before it. It should, unless it is an older
    /// revision in the same epoch.
    pub fn supersedes(&self, other: &Self) -> bool {
        self.epoch != other.epoch || self.revision.wrapping_sub(other.revision).cast_signed() >= 0
    }
}

/// Removes the first `N` bytes and returns them. `None` if there are fewer.
fn take_bytes<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
