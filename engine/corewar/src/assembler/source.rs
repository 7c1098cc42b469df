//! Turns the bytes of a file, however it was saved, into lines of text.

use std::borrow::Cow;
use std::ops::Range;

const SOURCE_BYTES_MAX: usize = 4 << 20;

/// DOS editors end a file with this byte, and old transfer programs pad with it.
const DOS_END_OF_FILE: u8 = 0x1a;

pub(crate) struct Line {
    /// Where it lies in [`Source::text`], without its line break.
    pub range: Range<usize>,
    /// Its bytes were not UTF-8, so each became one character.
    pub latin1: bool,
}

pub(crate) struct Source {
    pub text: String,
    /// Never empty.
    pub lines: Vec<Line>,
}

impl Source {
    pub fn decode(bytes: &[u8]) -> Result<Self, &'static str> {
        if bytes.len() > SOURCE_BYTES_MAX {
            return Err("the file is larger than 4 MiB, too large to be a warrior");
        }
        let bytes = without_byte_order_mark(bytes);
        if bytes.iter().all(|&byte| is_blank(char::from(byte)) || byte == DOS_END_OF_FILE) {
            return Err("the file is empty");
        }
        let padding = bytes.iter().rev().take_while(|&&byte| byte == DOS_END_OF_FILE).count();
        let bytes = &bytes[..bytes.len() - padding];

        let line_break = line_break_of(bytes);
        let mut text = String::with_capacity(bytes.len() + 1);
        let mut lines = Vec::new();
        for mut line in bytes.split(|&byte| byte == line_break || byte == b'\n') {
            while let [rest @ .., b'\r'] = line {
                line = rest;
            }
            let start = text.len();
            let utf8 = str::from_utf8(line);
            match utf8 {
                Ok(line) => text.push_str(line),
                Err(_) => text.extend(line.iter().copied().map(char::from)),
            }
            lines.push(Line { range: start..text.len(), latin1: utf8.is_err() });
            text.push('\n');
        }
        Ok(Self { text, lines })
    }

    /// The line that holds an offset into [`Self::text`], from 1.
    pub fn line_number(&self, offset: u32) -> u32 {
        self.lines.partition_point(|line| line.range.start <= offset as usize) as u32
    }

    pub fn looks_binary(&self) -> bool {
        let controls = self.text.chars().filter(|&c| c.is_ascii_control() && !is_blank(c)).count();
        self.text.contains('\0') || controls > 2 + self.text.len() / 32
    }
}

/// White space as C knows it: unlike Rust's ASCII test, this includes the vertical tab.
pub(crate) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

fn without_byte_order_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => Cow::Borrowed(rest),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    }
}

/// CR breaks lines only where it is the rule: a stray one must hide its line's tail, as in pMARS.
fn line_break_of(bytes: &[u8]) -> u8 {
    let feeds = bytes.iter().filter(|&&byte| byte == b'\n').count();
    let is_lone_return = |pair: &&[u8]| pair[0] == b'\r' && !matches!(pair[1], b'\r' | b'\n');
    if bytes.windows(2).filter(is_lone_return).count() > feeds { b'\r' } else { b'\n' }
}
