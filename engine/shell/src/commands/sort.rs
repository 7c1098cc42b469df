//! `sort`.

use std::cmp::Ordering;

use crate::{
    limits::Meter,
    options::{Syntax, number},
    process::{Done, Process, lines, unsupported},
    quote,
    tree::Errno,
};

const SYNTAX: Syntax = Syntax {
    letters: "nrfusk:t:",
    long: &[
        ("numeric-sort", 'n'),
        ("reverse", 'r'),
        ("ignore-case", 'f'),
        ("unique", 'u'),
        ("stable", 's'),
        ("key", 'k'),
        ("field-separator", 't'),
    ],
    others: "bcCdghimMoRSTVyz",
};

/// A part of each line, and how it is compared.
struct Key {
    /// Fields count from 1.
    first: usize,
    last: Option<usize>,
    /// Any of `n`, `r` and `f`.
    manner: String,
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl Key {
    fn parse(text: &str, common_manner: &str) -> Option<Self> {
        let mut manner = String::new();
        let mut field = |text: &str| {
            let digits = text.trim_end_matches(['n', 'r', 'f']);
            manner += &text[digits.len()..];
            number(digits).filter(|&field| field > 0)
        };
        let (first, last) = match text.split_once(',') {
            Some((first, last)) => (field(first)?, Some(field(last)?)),
            None => (field(text)?, None),
        };
        Some(Self {
            first,
            last,
            manner: if manner.is_empty() { common_manner.into() } else { manner },
        })
    }

    fn of<'a>(&self, line: &'a [u8], separator: Option<u8>) -> &'a [u8] {
        // Without a separator, a field starts with the blanks before it.
        let mut ends = (0..line.len()).filter(|&at| match separator {
            Some(separator) => line[at] == separator,
            None => at > 0 && is_blank(&line[at]) && !is_blank(&line[at - 1]),
        });
        let end = self.last.and_then(|last| ends.clone().nth(last - 1)).unwrap_or(line.len());
        let start = match self.first.checked_sub(2) {
            None => 0,
            Some(before) => {
                ends.nth(before).map_or(line.len(), |at| at + usize::from(separator.is_some()))
            }
        };
        line.get(start..end).unwrap_or_default()
    }

    fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        let order = if self.manner.contains('n') {
            compare_numbers(a, b)
        } else if self.manner.contains('f') {
            a.iter().map(u8::to_ascii_uppercase).cmp(b.iter().map(u8::to_ascii_uppercase))
        } else {
            a.cmp(b)
        };
        if self.manner.contains('r') { order.reverse() } else { order }
    }
}

/// Whether the number that starts `text` is negative, and its size in a form that orders rightly
/// at any length: the count of its whole digits, those digits, and its decimals.
fn leading_number(text: &[u8]) -> (bool, (usize, &[u8], &[u8])) {
    fn split(text: &[u8], belongs: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
        text.split_at(text.iter().take_while(|byte| belongs(byte)).count())
    }
    let text = split(text, is_blank).1;
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let (whole, rest) = split(split(unsigned, |&byte| byte == b'0').1, u8::is_ascii_digit);
    let mut decimals = split(rest.strip_prefix(b".").unwrap_or_default(), u8::is_ascii_digit).0;
    while let Some(shorter) = decimals.strip_suffix(b"0") {
        decimals = shorter;
    }
    let is_zero = whole.is_empty() && decimals.is_empty();
    (text.starts_with(b"-") && !is_zero, (whole.len(), whole, decimals))
}

fn compare_numbers(a: &[u8], b: &[u8]) -> Ordering {
    match (leading_number(a), leading_number(b)) {
        ((false, a), (false, b)) => a.cmp(&b),
        ((true, a), (true, b)) => b.cmp(&a),
        ((a_is_negative, _), (b_is_negative, _)) => b_is_negative.cmp(&a_is_negative),
    }
}

pub(super) fn sort(process: &mut Process, words: &[String]) -> Done {
    process.failure = 2;
    let options = SYNTAX.parse(process, words)?;
    let manner: String = "nrf".chars().filter(|&letter| options.has(letter)).collect();
    let mut keys = Vec::new();
    for text in options.values('k') {
        keys.push(Key::parse(text, &manner).ok_or_else(|| unsupported(format!("the key {text}")))?);
    }
    if keys.is_empty() {
        keys.push(Key { first: 1, last: None, manner });
    }
    let separator = match options.values('t').map(str::as_bytes).collect::<Vec<_>>()[..] {
        [] => None,
        [&[byte]] => Some(byte),
        _ => return Err(unsupported("a separator that is not one character")),
    };

    let mut files = Vec::new();
    for operand in options.operands_or("-") {
        let name = quote::before_colon(operand);
        files.push(match process.read(operand)? {
            Err(errno @ Errno::IsFolder) => Err(format!("read failed: {name}: {errno}")),
            Err(errno) => return Err(process.fatal(format!("cannot read: {name}: {errno}"))),
            Ok(bytes) => Ok(bytes),
        });
    }
    let files: Vec<_> =
        files.into_iter().collect::<Result<_, _>>().map_err(|why| process.fatal(why))?;
    process.line.meter.charge(files.iter().map(Vec::len).sum(), keys.len() * 4 * Meter::BYTE)?;

    let by_keys = |a: &[u8], b: &[u8]| {
        let mut orders =
            keys.iter().map(|key| key.compare(key.of(a, separator), key.of(b, separator)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    let mut lines: Vec<_> = files.iter().flat_map(|bytes| lines(bytes)).collect();
    // Lines whose keys are equal go by their whole text, unless they are to keep their order.
    if options.last_of("us").is_none() {
        lines.sort_unstable();
        if options.has('r') {
            lines.reverse();
        }
    }
    lines.sort_by(|a, b| by_keys(a, b));
    if options.has('u') {
        lines.dedup_by(|a, b| by_keys(a, b).is_eq());
    }
    lines.into_iter().for_each(|line| process.print_line(line));
    Ok(())
}
