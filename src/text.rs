//! Text as editors and exporters really save it. Every text format is read through this.

use std::borrow::Cow;

/// UTF-8, or UTF-16 if a byte-order mark says so. A byte that is neither becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
