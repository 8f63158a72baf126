//! The header and chunks of `.aavatar`, as docs/aavatar.md lays them out.

use bytemuck::Pod;

use crate::error::{Grouped, Result, ensure, error};

pub(super) const MAGIC: [u8; 8] = *b"\x89AAVATAR";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
/// The checksum covers all that follows it.
const CHECKSUM: std::ops::Range<usize> = 12..16;
const LENGTH: std::ops::Range<usize> = 16..24;
/// Of every chunk, and the size of its header.
const ALIGNMENT: usize = 16;

/// One that starts with a small letter is a cache, which a reader may skip.
pub(super) type Tag = [u8; 4];

const _: () = assert!(cfg!(target_endian = "little"), "arrays are copied to and from files as they lie in memory");

pub(super) fn write(chunks: &[(Tag, &[u8])]) -> Vec<u8> {
    let size = |bytes: &[u8]| ALIGNMENT + bytes.len().next_multiple_of(ALIGNMENT);
    let total = HEADER_BYTES + chunks.iter().map(|chunk| size(chunk.1)).sum::<usize>();
    let mut file = Vec::with_capacity(total);
    file.extend(MAGIC.into_iter().chain(VERSION.to_le_bytes()));
    file.resize(HEADER_BYTES, 0);
    file[LENGTH].copy_from_slice(&(total as u64).to_le_bytes());
    for (tag, bytes) in chunks {
        file.extend(tag.iter().copied().chain([0; 4]).chain((bytes.len() as u64).to_le_bytes()));
        file.extend_from_slice(bytes);
        file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
    }
    let checksum = crc32fast::hash(&file[CHECKSUM.end..]);
    file[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    file
}

/// A file's chunks, in order. Nothing that is read from them counts until [`Self::verify`] has passed.
pub(super) struct Chunks<'a> {
    file: &'a [u8],
    unread: &'a [u8],
    /// Of the bytes before `hashed`.
    checksum: crc32fast::Hasher,
    hashed: usize,
}

/// Small enough that the copy finds in the cache what the checksum has just read.
const PIECE_BYTES: usize = 64 << 10;

impl<'a> Chunks<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        let size = file.len() as u64;
        ensure!(file.len() >= HEADER_BYTES, InvalidData, "the file is truncated: {size} bytes hold no whole header");
        let version: u32 = bytemuck::pod_read_unaligned(&file[MAGIC.len()..CHECKSUM.start]);
        ensure!(
            version == VERSION,
            Unsupported,
            "the file is .aavatar version {version}, but this library reads version {VERSION}"
        );
        let declared: u64 = bytemuck::pod_read_unaligned(&file[LENGTH]);
        let fault = if size < declared { "truncated" } else { "too long" };
        ensure!(
            size == declared,
            InvalidData,
            "the file is {fault}: it has {} of {} bytes",
            Grouped(size),
            Grouped(declared)
        );
        Ok(Self { file, unread: &file[HEADER_BYTES..], checksum: crc32fast::Hasher::new(), hashed: CHECKSUM.end })
    }

    pub fn verify(mut self) -> Result<()> {
        self.checksum.update(&self.file[self.hashed..]);
        let intact = self.checksum.finalize().to_le_bytes() == self.file[CHECKSUM];
        ensure!(intact, InvalidData, "the file is damaged: its checksum does not match");
        Ok(())
    }

    /// Copies out the chunk that was taken last, which holds whole elements.
    pub fn copy<T: Pod>(&mut self, chunk: &[u8]) -> Vec<T> {
        let mut end = self.file.len() - self.unread.len() - chunk.len().next_multiple_of(ALIGNMENT);
        let mut elements = Vec::with_capacity(chunk.len() / size_of::<T>());
        for piece in chunk.chunks(PIECE_BYTES.next_multiple_of(size_of::<T>())) {
            end += piece.len();
            self.checksum.update(&self.file[std::mem::replace(&mut self.hashed, end)..end]);
            match bytemuck::try_cast_slice(piece) {
                Ok(aligned) => elements.extend_from_slice(aligned),
                Err(_) => elements.extend(piece.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>)),
            }
        }
        elements
    }

    fn next(&mut self) -> Result<Option<(Tag, &'a [u8])>> {
        let Some(header) = self.unread.split_off(..ALIGNMENT) else { return Ok(None) };
        let length: u64 = bytemuck::pod_read_unaligned(&header[8..]);
        let padded = usize::try_from(length).ok().and_then(|length| length.checked_next_multiple_of(ALIGNMENT));
        let bytes = padded.and_then(|padded| self.unread.split_off(..padded));
        let bytes =
            bytes.ok_or_else(|| error!(InvalidData, "a chunk of {} bytes runs past the file", Grouped(length)))?;
        Ok(Some((bytemuck::pod_read_unaligned(&header[..4]), &bytes[..length as usize])))
    }

    /// The next chunk, which must have this tag.
    pub fn take(&mut self, tag: Tag) -> Result<&'a [u8]> {
        let chunk = self.next()?.filter(|chunk| chunk.0 == tag);
        chunk.map(|chunk| chunk.1).ok_or_else(|| error!(InvalidData, "the chunk {} is missing", tag.escape_ascii()))
    }

    /// Goes through what is left, which may only be caches, and returns the first with each tag. One that is absent is empty.
    pub fn caches<const N: usize>(&mut self, tags: [Tag; N]) -> Result<[&'a [u8]; N]> {
        let mut found = [None; N];
        while let Some((own, bytes)) = self.next()? {
            ensure!(own[0].is_ascii_lowercase(), InvalidData, "the chunk {} is out of place", own.escape_ascii());
            if let Some(index) = tags.iter().position(|&tag| tag == own) {
                found[index].get_or_insert(bytes);
            }
        }
        Ok(found.map(Option::unwrap_or_default))
    }
}
