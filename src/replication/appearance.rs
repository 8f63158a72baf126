//! What an avatar wears and shows, as a message that stands alone.

use std::collections::HashMap;

use half::f16;

use crate::error::{Result, ensure, error};

/// Its low four bits are no version of a pose packet, so neither is taken for the other.
const TAG: u8 = 0xA0;
const VERSION: u8 = 1;
const CHECK_BYTES: usize = 4;
/// A key and a weight.
const ENTRY_BYTES: usize = 6;
/// Of each list.
pub(crate) const MAX_APPEARANCE_ENTRIES: usize = u16::MAX as usize;

/// What a message calls each of a model's meshes, morphs or expressions: the CRC-32 of its name, plus the number of those
/// before it that have the same name.
pub(crate) fn name_keys<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = u32> {
    let mut counts = HashMap::<&str, u32>::new();
    names.map(move |name| {
        let count = counts.entry(name).or_default();
        *count += 1;
        crc32fast::hash(name.as_bytes()).wrapping_add(*count - 1)
    })
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Appearance {
    /// Tells one run of a sender from another, since each counts its revisions from the start.
    pub epoch: u32,
    pub revision: u32,
    /// Keys with weights, of those that are not as the model has them. A hidden mesh has the weight 0.
    pub meshes: Vec<(u32, f32)>,
    pub morphs: Vec<(u32, f32)>,
    pub expressions: Vec<(u32, f32)>,
}

impl Appearance {
    /// No list may have more than [`MAX_APPEARANCE_ENTRIES`].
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

    /// Its weights may be NaN or infinite.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || error!(InvalidData, "the message is damaged, or is no appearance");
        let (body, check) = bytes.split_last_chunk::<CHECK_BYTES>().ok_or_else(damaged)?;
        let &[TAG, version, ref fields @ ..] = body else { return Err(damaged()) };
        if crc32fast::hash(body) != u32::from_le_bytes(*check) {
            return Err(damaged());
        }
        ensure!(
            version == VERSION,
            Unsupported,
            "the appearance is version {version}, but this library reads version {VERSION}"
        );
        Self::read_fields(fields).ok_or_else(damaged)
    }

    /// What follows the last list is ignored, so that the format can grow.
    fn read_fields(mut bytes: &[u8]) -> Option<Self> {
        let epoch = u32::from_le_bytes(take(&mut bytes)?);
        let revision = u32::from_le_bytes(take(&mut bytes)?);
        let mut list = || {
            let count = usize::from(u16::from_le_bytes(take(&mut bytes)?));
            let entries = bytes.split_off(..count * ENTRY_BYTES)?.as_chunks::<ENTRY_BYTES>().0;
            let entry = |&[key @ .., low, high]: &[u8; ENTRY_BYTES]| {
                (u32::from_le_bytes(key), f16::from_le_bytes([low, high]).to_f32())
            };
            Some(entries.iter().map(entry).collect())
        };
        Some(Self { epoch, revision, meshes: list()?, morphs: list()?, expressions: list()? })
    }

    /// Whether it should take the place of one that came earlier.
    pub fn supersedes(&self, other: &Self) -> bool {
        self.epoch != other.epoch || self.revision.wrapping_sub(other.revision).cast_signed() >= 0
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
