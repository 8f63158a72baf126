//! Text as editors and exporters really save it.

use std::borrow::Cow;

use crate::error::Result;
use crate::model::Allowance;

pub(super) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

/// The file as UTF-8 if a byte-order mark says that it is UTF-16, or else as it is.
pub(super) fn narrowed<'a>(bytes: &'a [u8], allowance: &Allowance) -> Result<Cow<'a, [u8]>> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return Ok(Cow::Borrowed(bytes)),
    };
    allowance.spend(rest.len(), 3, "the UTF-16 text")?;
    let letters = char::decode_utf16(rest.as_chunks().0.iter().copied().map(unit));
    Ok(Cow::Owned(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into_bytes()))
}

/// Exporters pad with NULs or an end-of-file mark, and write names in their system's code page.
pub(super) fn decode<'a>(bytes: &'a [u8], allowance: &Allowance) -> Result<Cow<'a, str>> {
    let end = bytes.iter().rposition(|byte| ![0, 0x1a].contains(byte)).map_or(0, |last| last + 1);
    let bytes = without_bom(&bytes[..end]);
    // A byte that is replaced becomes three, in a string that grows by doubling.
    let lossy = |_| allowance.spend(bytes.len(), 6, "the text").map(|()| String::from_utf8_lossy(bytes));
    std::str::from_utf8(bytes).map(Cow::Borrowed).or_else(lossy)
}
