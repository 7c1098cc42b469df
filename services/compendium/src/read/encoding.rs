//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, WINDOWS_1252};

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
        Some(_) if encoding == WINDOWS_1252 && !may_be_western(bytes) => {
            return Err("it is declared as Latin-1, but is in another encoding".into());
        }
        None if encoding == UTF_8 && !may_be_western(bytes) && !has_utf8_sequence() => {
            return Err("it is neither UTF-8 nor Windows-1252, and names no other encoding".into());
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

/// Any bytes decode as Windows-1252, so only their look tells it from Shift-JIS, GBK or KOI8-R.
fn may_be_western(bytes: &[u8]) -> bool {
    let is_unassigned = |byte: &u8| matches!(byte, 0x81 | 0x8d | 0x8f | 0x90 | 0x9d);
    let is_punctuation = |byte: &u8| matches!(byte, 0x85 | 0x91..=0x97 | 0xa0 | 0xab | 0xb7 | 0xbb);
    // Western words have an accent here and there, and other scripts nothing else.
    let has_foreign_word = bytes.split(u8::is_ascii).any(|run| {
        let mut signs = run.iter().filter(|byte| !is_punctuation(byte));
        run.len() >= 4
            && signs.clone().count() >= 3
            && signs.next().is_some_and(|first| signs.any(|it| it != first))
    });
    // The second byte of a kana may be ASCII.
    let has_kana = || {
        let text = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes);
        text.is_some_and(|text| text.contains(|it| matches!(it, 'ぁ'..='ヶ')))
    };
    !(bytes.iter().any(is_unassigned) || has_foreign_word || has_kana())
}
