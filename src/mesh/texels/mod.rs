//! From an encoded image to RGBA texels, shrunk and with mips.

mod mips;
mod rows;
mod shrink;

pub(crate) use mips::{MipChain, mip_sizes};
#[cfg(feature = "optimize")]
pub(crate) use rows::read_rows;
#[cfg(feature = "optimize")]
pub(crate) use shrink::to_texel;
pub(crate) use shrink::{Averaging, to_linear};

use super::Image;
use crate::error::Result;
use crate::memory::ensure_available;
use shrink::Shrinker;

/// Decodes an image to `size`, which is no larger than the image on either side. `inspect` sees each row at full size.
pub(super) fn decode(
    image: &Image,
    size: [u32; 2],
    averaging: Averaging,
    mut inspect: impl FnMut(&[[u8; 4]]),
) -> Result<Vec<[u8; 4]>> {
    ensure_available(4 * u64::from(size[0]) * u64::from(size[1]), "the decoded image")?;
    let mut shrinker = Shrinker::new(image.decodable_size()?, size, averaging);
    rows::read_rows(image, &mut |row| {
        inspect(row);
        shrinker.push_row(row);
    })?;
    Ok(shrinker.finish())
}
