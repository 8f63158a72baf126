//! Writes and reads the header and the chunks of an `.aavatar` file. docs/aavatar.md gives the layout.

use bytemuck::Pod;

use crate::error::{Result, WithCommas, ensure, error};

pub(super) const MAGIC: [u8; 8] = *b"\x89AAVATAR";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
/// The header's bytes that hold the CRC-32 of everything after them.
const CHECKSUM_FIELD: std::ops::Range<usize> = 12..16;
/// The header's bytes that hold the file's length.
const LENGTH_FIELD: std::ops::Range<usize> = 16..24;
/// Every chunk is padded with zeros to a multiple of this many bytes.
const ALIGNMENT: usize = 16;
/// A chunk's header is its tag, four zero bytes and its length as a `u64`.
const CHUNK_HEADER_BYTES: usize = 16;

/// A chunk's type. A tag that starts with a small letter marks a cache, which a reader may skip.
pub(super) type Tag = [u8; 4];

const _: () = assert!(cfg!(target_endian = "little"), "arrays are copied to and from files as they lie in memory");

/// Returns a whole file that holds `chunks`, in order.
pub(super) fn write(chunks: &[(Tag, &[u8])]) -> Vec<u8> {
    let stored_size = |bytes: &[u8]| CHUNK_HEADER_BYTES + bytes.len().next_multiple_of(ALIGNMENT);
    let total = HEADER_BYTES + chunks.iter().map(|(_, bytes)| stored_size(bytes)).sum::<usize>();
    let mut file = Vec::with_capacity(total);
    file.extend(MAGIC);
    file.extend(VERSION.to_le_bytes());
    file.resize(HEADER_BYTES, 0);
    file[LENGTH_FIELD].copy_from_slice(&(total as u64).to_le_bytes());
    for (tag, bytes) in chunks {
        file.extend_from_slice(tag);
        file.extend([0_u8; 4]);
        file.extend((bytes.len() as u64).to_le_bytes());
        file.extend_from_slice(bytes);
        file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
    }
    let checksum = crc32fast::hash(&file[CHECKSUM_FIELD.end..]);
    file[CHECKSUM_FIELD].copy_from_slice(&checksum.to_le_bytes());
    file
}

/// Reads a file's chunks in order, and computes the checksum as it copies them.
///
/// Do not use anything that was read until [`Self::verify`] has passed.
pub(super) struct ChunkReader<'a> {
    file: &'a [u8],
    unread: &'a [u8],
    /// The running checksum, which has covered the file up to the offset `hashed_end`.
    checksum: crc32fast::Hasher,
    hashed_end: usize,
}

/// A chunk is hashed and copied in pieces of this size, so that the copy finds each piece still in the CPU's cache.
const PIECE_BYTES: usize = 64 << 10;

impl<'a> ChunkReader<'a> {
    /// Checks the header's version and length. The caller has already recognised the magic bytes.
    pub fn open(file: &'a [u8]) -> Result<Self> {
        let size = file.len() as u64;
        ensure!(file.len() >= HEADER_BYTES, InvalidData, "the file is truncated: {size} bytes hold no whole header");
        let version: u32 = bytemuck::pod_read_unaligned(&file[MAGIC.len()..CHECKSUM_FIELD.start]);
        ensure!(
            version == VERSION,
            Unsupported,
            "the file is .aavatar version {version}, but this library reads version {VERSION}"
        );
        let declared: u64 = bytemuck::pod_read_unaligned(&file[LENGTH_FIELD]);
        let fault = if size < declared { "truncated" } else { "too long" };
        ensure!(
            size == declared,
            InvalidData,
            "the file is {fault}: it has {} of {} bytes",
            WithCommas(size),
            WithCommas(declared)
        );
        Ok(Self {
            file,
            unread: &file[HEADER_BYTES..],
            checksum: crc32fast::Hasher::new(),
            hashed_end: CHECKSUM_FIELD.end,
        })
    }

    /// Hashes the rest of the file, and fails if the checksum does not match.
    pub fn verify(mut self) -> Result<()> {
        self.checksum.update(&self.file[self.hashed_end..]);
        let intact = self.checksum.finalize().to_le_bytes() == self.file[CHECKSUM_FIELD];
        ensure!(intact, InvalidData, "the file is damaged: its checksum does not match");
        Ok(())
    }

    /// Copies `chunk` into a vector, and advances the checksum over it.
    ///
    /// `chunk` must be the last result of [`Self::take`], and must hold whole elements.
    pub fn copy<T: Pod>(&mut self, chunk: &[u8]) -> Vec<T> {
        let chunk_start = self.file.len() - self.unread.len() - chunk.len().next_multiple_of(ALIGNMENT);
        let mut piece_end = chunk_start;
        let mut elements = Vec::with_capacity(chunk.len() / size_of::<T>());
        for piece in chunk.chunks(PIECE_BYTES.next_multiple_of(size_of::<T>())) {
            piece_end += piece.len();
            self.checksum.update(&self.file[self.hashed_end..piece_end]);
            self.hashed_end = piece_end;
            match bytemuck::try_cast_slice(piece) {
                Ok(aligned) => elements.extend_from_slice(aligned),
                Err(_) => elements.extend(piece.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>)),
            }
        }
        elements
    }

    /// The next chunk's tag and its contents without padding. `None` at the end of the file.
    fn next(&mut self) -> Result<Option<(Tag, &'a [u8])>> {
        let Some(header) = self.unread.split_off(..CHUNK_HEADER_BYTES) else { return Ok(None) };
        let length: u64 = bytemuck::pod_read_unaligned(&header[8..]);
        let padded = usize::try_from(length).ok().and_then(|length| length.checked_next_multiple_of(ALIGNMENT));
        let bytes = padded.and_then(|padded| self.unread.split_off(..padded));
        let bytes =
            bytes.ok_or_else(|| error!(InvalidData, "a chunk of {} bytes runs past the file", WithCommas(length)))?;
        Ok(Some((bytemuck::pod_read_unaligned(&header[..4]), &bytes[..length as usize])))
    }

    /// Returns the next chunk's contents. Fails unless that chunk has this tag.
    pub fn take(&mut self, tag: Tag) -> Result<&'a [u8]> {
        match self.next()? {
            Some((found_tag, bytes)) if found_tag == tag => Ok(bytes),
            _ => Err(error!(InvalidData, "the chunk {} is missing", tag.escape_ascii())),
        }
    }

    /// Reads all the remaining chunks, and fails if one is not a cache. Returns the contents of the first chunk with
    /// each of `tags`, or an empty slice where there is none.
    pub fn take_caches<const N: usize>(&mut self, tags: [Tag; N]) -> Result<[&'a [u8]; N]> {
        let mut found = [None; N];
        while let Some((found_tag, bytes)) = self.next()? {
            ensure!(
                found_tag[0].is_ascii_lowercase(),
                InvalidData,
                "the chunk {} is out of place",
                found_tag.escape_ascii()
            );
            if let Some(index) = tags.iter().position(|&tag| tag == found_tag) {
                found[index].get_or_insert(bytes);
            }
        }
        Ok(found.map(Option::unwrap_or_default))
    }
}
