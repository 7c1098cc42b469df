//! `head` and `tail`.

use crate::{
    options::{Syntax, number},
    process::{Done, Process, Stop, unsupported},
    quote,
    tree::Errno,
};

const LONG: &[(&str, char)] = &[("lines", 'n'), ("bytes", 'c'), ("quiet", 'q'), ("verbose", 'v')];
const HEAD: Syntax = Syntax { letters: "n:c:qv", long: LONG, others: "z0123456789" };
const TAIL: Syntax = Syntax { letters: "n:c:qv", long: LONG, others: "bfFlsz0123456789" };

#[derive(Clone, Copy)]
struct Amount {
    count: usize,
    in_bytes: bool,
    /// `head -n -2` counts from the end, and `tail -n +2` from the start.
    from_other_end: bool,
}

impl Amount {
    fn parse(
        process: &mut Process,
        letter: char,
        value: &str,
        is_head: bool,
    ) -> Result<Self, Stop> {
        let unsigned = value.strip_prefix('-').unwrap_or(value);
        let digits = unsigned.strip_prefix('+').unwrap_or(unsigned);
        let in_bytes = letter == 'c';
        let from_other_end = value.starts_with(if is_head { '-' } else { '+' });
        match number(digits) {
            Some(count) => Ok(Self { count, in_bytes, from_other_end }),
            None if digits
                .starts_with(|c: char| c.is_ascii_digit() || " bkKmMGTPEZY".contains(c)) =>
            {
                Err(unsupported(format!("the count {value}")))
            }
            None => {
                let unit = if in_bytes { "bytes" } else { "lines" };
                Err(process.fatal(format!("invalid number of {unit}: {}", quote::prose(unsigned))))
            }
        }
    }

    fn select(self, bytes: &[u8], is_head: bool) -> &[u8] {
        let units = bytes.split_inclusive(|&byte| self.in_bytes || byte == b'\n');
        let before_cut = match (is_head, self.from_other_end) {
            (true, false) => self.count,
            (false, true) => self.count.saturating_sub(1),
            _ => units.clone().count().saturating_sub(self.count),
        };
        let (start, end) = bytes.split_at(units.take(before_cut).map(<[u8]>::len).sum());
        if is_head { start } else { end }
    }
}

pub(super) fn head(process: &mut Process, words: &[String]) -> Done {
    print_end(process, words, true)
}

pub(super) fn tail(process: &mut Process, words: &[String]) -> Done {
    print_end(process, words, false)
}

/// Spells out the old forms `head -3`, `tail -3` and `tail +3`.
fn modernise(words: &[String], is_head: bool) -> Vec<String> {
    let mut words = words.to_vec();
    let lone_file = match words.get(1..) {
        Some([file]) => file == "-" || !file.starts_with('-'),
        rest => rest.is_some_and(<[String]>::is_empty),
    };
    if let Some(first) = words.first_mut().filter(|_| is_head || lone_file) {
        match first.split_at_checked(1) {
            Some(("-", digits)) if number(digits).is_some() => *first = format!("-n{digits}"),
            Some(("+", digits)) if number(digits).is_some() && !is_head => {
                *first = format!("-n+{digits}")
            }
            _ => {}
        }
    }
    words
}

fn print_end(process: &mut Process, words: &[String], is_head: bool) -> Done {
    let words = modernise(words, is_head);
    let options = if is_head { HEAD } else { TAIL }.parse(process, &words)?;
    let mut amount = Amount { count: 10, in_bytes: false, from_other_end: false };
    for &(letter, value) in options.given.iter().filter(|given| matches!(given.0, 'n' | 'c')) {
        let stays_from_start = !is_head && amount.from_other_end;
        amount = Amount::parse(process, letter, value, is_head)?;
        amount.from_other_end |= stays_from_start;
    }
    let wants_nothing = amount.count == 0 && !amount.from_other_end;
    if wants_nothing && !is_head {
        return Ok(());
    }
    let titled = options.last_of("qv").map_or(options.operands.len() > 1, |letter| letter == 'v');
    let mut gap = "";
    for operand in options.operands_or("-") {
        let name = if operand == "-" { "standard input" } else { operand };
        let contents = process.read(operand)?;
        if let Err(errno) = contents
            && errno != Errno::IsFolder
        {
            process.fail(format!("cannot open {} for reading: {errno}", quote::always(name)));
            continue;
        }
        if titled {
            process.print(format!("{gap}==> {name} <==\n"));
            gap = "\n";
        }
        match contents {
            Ok(bytes) => process.print(amount.select(&bytes, is_head)),
            Err(_) if wants_nothing => {}
            // GNU tail's answer then depends on the file system.
            Err(_) if !is_head && (amount.in_bytes || amount.from_other_end) => {
                return Err(unsupported("reading a folder"));
            }
            Err(errno) => process.fail(format!("error reading {}: {errno}", quote::always(name))),
        }
    }
    Ok(())
}
