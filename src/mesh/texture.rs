//! Encoded images and how they are sampled.

use serde::{Deserialize, Serialize};

use super::texels::{self, Averaging};
use crate::error::{Error, Result, ensure, error};

/// The formats that can be decoded.
const DECODED_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/webp", "image/ktx2"];

/// Where a KTX2 header has its width and height.
const KTX2_SIZE_FIELDS: std::ops::Range<usize> = 20..28;

/// An image as the file stored it. A load reads only its header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Image {
    /// The name in the file, which may be empty.
    pub name: String,
    /// The format, such as `image/png`. It comes from the bytes if they are recognised, and otherwise from the file.
    pub mime_type: String,
    /// Width and height in texels. `None` if the image is missing or its format unknown.
    #[serde(skip)]
    pub size: Option<[u32; 2]>,
    /// The encoded image. Empty if the image is missing.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    #[serde(skip)]
    pub(crate) decoding: Decoding,
}

/// What a load has found out about decoding an image.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Decoding {
    /// Whether materials read the image only as data, such as normals, and never as colour.
    pub is_data: bool,
    /// The most bytes that a decoder may hold.
    pub memory_limit: Option<u64>,
}

/// Images are equal whatever limits they were loaded under.
impl PartialEq for Decoding {
    fn eq(&self, other: &Self) -> bool {
        self.is_data == other.is_data
    }
}

impl Image {
    /// The image's width and height, or an error if it cannot be decoded.
    pub(crate) fn decodable_size(&self) -> Result<[u32; 2]> {
        ensure!(!self.bytes.is_empty(), Unsupported, "the image is missing");
        ensure!(
            DECODED_TYPES.contains(&self.mime_type.as_str()),
            Unsupported,
            "the image is not a PNG, JPEG, WebP or KTX2"
        );
        self.size.filter(|size| !size.contains(&0)).ok_or_else(|| error!(Unsupported, "the image's header is damaged"))
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.decoding.memory_limit.unwrap_or(u64::MAX)
    }

    /// The size of what [`Self::decode`] returns: the image's width and height, each capped at `max_side`.
    pub(crate) fn decoded_size(&self, max_side: u32) -> Result<[u32; 2]> {
        ensure!(max_side > 0, InvalidArgument, "an image needs a side of at least 1");
        Ok(self.decodable_size()?.map(|side| side.min(max_side)))
    }

    /// Decodes the image to RGBA texels with straight alpha, in rows from the top. Each side that is longer than
    /// `max_side` is shrunk to it.
    ///
    /// A renderer wants [`Model::decode_texture`](crate::Model::decode_texture), which keeps the aspect ratio and gives
    /// mips.
    ///
    /// # Errors
    /// The image is missing, damaged, past the load limits or not a PNG, JPEG, WebP or KTX2, or `max_side` is 0.
    pub fn decode(&self, max_side: u32) -> Result<Vec<[u8; 4]>, Error> {
        let is_color = !self.decoding.is_data;
        let averaging = Averaging { is_srgb: is_color, weights_by_alpha: is_color };
        texels::decode(self, self.decoded_size(max_side)?, averaging, |_| {})
    }

    /// Fills in `size` and `mime_type` from the header.
    pub(crate) fn read_header(&mut self) {
        use imagesize::ImageType;
        let clamp = |texels: usize| u32::try_from(texels).unwrap_or(u32::MAX);
        self.size = imagesize::blob_size(&self.bytes).ok().map(|size| [clamp(size.width), clamp(size.height)]);
        let mime_type = match imagesize::image_type(&self.bytes) {
            Ok(ImageType::Png) => "image/png",
            Ok(ImageType::Jpeg) => "image/jpeg",
            Ok(ImageType::Webp) => "image/webp",
            Ok(ImageType::Ktx2) => {
                // `imagesize` reads a KTX2 size one field too early.
                let size = self.bytes.get(KTX2_SIZE_FIELDS).map(bytemuck::pod_read_unaligned::<[u32; 2]>);
                self.size = size.map(|size| size.map(u32::from_le));
                "image/ktx2"
            }
            _ => return,
        };
        mime_type.clone_into(&mut self.mime_type);
    }
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texture repeats, with every other copy reflected.
    Mirror,
    /// The edge's colour.
    Clamp,
}

/// An image with its sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Texture {
    /// An index into the model's images. `None` if the file names none.
    pub image: Option<u32>,
    /// The wrap modes along U and along V.
    pub wrap: [Wrap; 2],
    /// Whether magnification takes the nearest texel, as pixel art wants.
    pub nearest: bool,
    /// Whether the sampler uses only the largest mip, at any distance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skips_mips: bool,
}
