//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::report::excerpt;

/// The text, and what had to be assumed to get it. A byte order mark outranks the `declared` name.
pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    declared: Option<&str>,
) -> Result<(Cow<'a, str>, Option<&'static str>), String> {
    let (encoding, bytes) = match (Encoding::for_bom(bytes), declared) {
        (Some((encoding, mark)), _) => (encoding, &bytes[mark..]),
        (None, Some(label)) => {
            let label = label.trim_matches(['"', '\'']);
            let known = Encoding::for_label_no_replacement(label.as_bytes());
            (known.ok_or_else(|| format!("the encoding `{}` is unknown", excerpt(label)))?, bytes)
        }
        (None, None) => (UTF_8, bytes),
    };
    let strictly = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    let has_utf8_sequence = || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    let (text, assumed) = match strictly(encoding) {
        // Many servers call every page Latin-1.
        Some(_) if encoding == WINDOWS_1252 && has_utf8_sequence() && strictly(UTF_8).is_some() => {
            (strictly(UTF_8), Some("it is declared as Latin-1, but is UTF-8 and was read so"))
        }
        None if encoding == UTF_8 && !has_utf8_sequence() => {
            (strictly(WINDOWS_1252), Some("it is not UTF-8, and was read as Windows-1252"))
        }
        text => (text, None),
    };
    match text {
        Some(text) if text.contains('\0') => Err("it is not text".into()),
        Some(text) => Ok((text, assumed)),
        None => Err(format!("it is not valid {}", encoding.name())),
    }
}
