//! Reading text as people save it, helping with what they mistype, and showing it safely.

use std::{borrow::Cow, fs::File, io::Read, ops::Range, path::Path};

use crate::{Error, Result};

/// The largest scenario, data or inputs file that is read, in bytes.
pub const FILE_BYTES_MAX: u64 = 32 << 20;

/// Reads a whole file, refusing one larger than [`FILE_BYTES_MAX`].
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let fail = |cause: String| Error::bad_input(cause).in_file(path.display());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(FILE_BYTES_MAX + 1).read_to_end(&mut bytes))
        .map_err(|cause| fail(format!("cannot read the file: {cause}")))?;
    if bytes.len() as u64 > FILE_BYTES_MAX {
        return Err(fail(format!("the file is over the limit of {} MiB", FILE_BYTES_MAX >> 20)));
    }
    Ok(bytes)
}

/// Decodes UTF-8, UTF-16 with a byte order mark, or else Windows-1252 (a superset of Latin-1),
/// and turns every kind of line ending into `\n`. Refuses binary data.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let encoding = match std::str::from_utf8(bytes) {
        Ok(_) => encoding_rs::UTF_8,
        Err(_) => encoding_rs::WINDOWS_1252,
    };
    // A byte order mark overrides the guess.
    let (text, _, _) = encoding.decode(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    if text.contains('\0') {
        return Err(Error::bad_input("this is a binary file, not text"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reads `A..B`, which may be empty.
#[doc(hidden)]
pub fn seed_range(text: &str) -> Option<Range<u64>> {
    let number = |text: &str| text.trim().replace('_', "").parse::<u64>().ok();
    text.split_once("..").and_then(|(start, end)| Some(number(start)?..number(end)?))
}

/// Advice for a name that is not among `known`: the nearest one, or else what there is.
///
/// ```
/// # use tickwright_core::text::suggest;
/// assert_eq!(suggest("armour", ["hp", "armor"]).unwrap(), "did you mean `armor`?");
/// assert_eq!(suggest("colour", ["hp", "speed"]).unwrap(), "expected one of `hp`, `speed`");
/// ```
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LISTED_MAX: usize = 12;
    // Edit distance is quadratic, and no real name is longer.
    let fold = |name: &str| name.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let known: Vec<&str> = known.into_iter().collect();
    let wanted = fold(name);
    let slips_allowed = wanted.chars().count().div_ceil(3);
    let nearest = known.iter().filter_map(|candidate| {
        let folded = fold(candidate);
        let distance = strsim::osa_distance(&wanted, &folded);
        let abbreviates = wanted.len() >= 3 && folded.contains(&wanted);
        (distance <= slips_allowed || abbreviates).then_some((distance, candidate))
    });
    if let Some((_, candidate)) = nearest.min() {
        return Some(format!("did you mean `{candidate}`?"));
    }
    let listed: Vec<String> =
        known.iter().take(LISTED_MAX).map(|name| format!("`{name}`")).collect();
    let more = if known.len() > LISTED_MAX { ", ..." } else { "" };
    (!known.is_empty()).then(|| format!("expected one of {}{more}", listed.join(", ")))
}

/// Whether a terminal would obey it instead of show it: a control, or a change of direction.
pub fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes each character that [is a command](is_command).
///
/// ```
/// # use tickwright_core::text::printable;
/// assert_eq!(printable("Orc\x1b[2J"), r"Orc\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let escape =
        |c: char| if is_command(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// `1 tick`, `2 ticks`: for nouns whose plural adds an `s`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let clean = "Drágon\n’\n";
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
        };
        let saved = [
            clean.as_bytes().to_vec(),
            "\u{feff}Drágon\r\n’\r\n".as_bytes().to_vec(),
            b"Dr\xe1gon\r\x92\r\x1a".to_vec(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).unwrap(), clean);
        }
    }

    #[test]
    fn binary_data_is_refused() {
        assert!(decode(b"\x7fELF\0\0").unwrap_err().to_string().contains("binary"));
    }
}
