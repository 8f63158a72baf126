//! Decodes text files in the encodings that editors and exporters save. Every text format is read through this module.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 if a byte-order mark says so. The mark is dropped, and invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
