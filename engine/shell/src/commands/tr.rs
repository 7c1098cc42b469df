//! `tr`.

use super::echo::{digits, escaped};
use crate::{
    options::Syntax,
    process::{Done, Process, Stop, unsupported},
    quote,
    wildcard::{class, class_name},
};

const SYNTAX: Syntax = Syntax {
    letters: "cCds",
    long: &[("complement", 'c'), ("delete", 'd'), ("squeeze-repeats", 's')],
    others: "At",
};

#[derive(Default)]
struct Set {
    bytes: Vec<u8>,
    /// Where each named class starts, and whether it is `upper` or `lower`.
    classes: Vec<(usize, bool)>,
}

/// The next byte, with its escape read.
fn next(text: &[u8]) -> Result<(u8, &[u8]), Stop> {
    match text {
        [b'\\', b'0'..=b'7', ..] => {
            let (value, rest) = digits(&text[1..], 8, 3);
            Ok((u8::try_from(value).map_err(|_| unsupported(r"an escape above \377"))?, rest))
        }
        [b'\\', letter, rest @ ..] => Ok((escaped(*letter).unwrap_or(*letter), rest)),
        [b'\\'] | [] => Err(unsupported(r"a set that ends in \")),
        [byte, rest @ ..] => Ok((*byte, rest)),
    }
}

fn parse(process: &mut Process, text: &str) -> Result<Set, Stop> {
    let mut set = Set::default();
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        if let Some((name, after)) = class_name(rest) {
            set.classes.push((set.bytes.len(), matches!(name, b"upper" | b"lower")));
            set.bytes.extend(class(name).ok_or_else(|| unsupported("this class"))?);
            rest = after;
            continue;
        }
        let (low, after) = next(rest)?;
        let repeats = next(after).is_ok_and(|(_, later)| later.starts_with(b"*"));
        if rest[0] == b'[' && after.contains(&b']') && (repeats || after.starts_with(b"=")) {
            return Err(unsupported("[x*] or [=x=]"));
        }
        let (high, after) = match after {
            [b'-', end @ ..] if !end.is_empty() => next(end)?,
            _ => (low, after),
        };
        if high < low {
            let range = format!("{}-{}", shown(low), shown(high));
            return Err(process.fatal(format!(
                "range-endpoints of '{range}' are in reverse collating sequence order"
            )));
        }
        set.bytes.extend(low..=high);
        rest = after;
    }
    Ok(set)
}

fn shown(byte: u8) -> String {
    if matches!(byte, b' '..=b'~') { char::from(byte).into() } else { format!("\\{byte:03o}") }
}

fn members(bytes: &[u8]) -> [bool; 256] {
    let mut members = [false; 256];
    bytes.iter().for_each(|&byte| members[usize::from(byte)] = true);
    members
}

fn check_count(process: &mut Process, sets: &[&str], delete: bool, squeeze: bool) -> Done {
    let least = if delete == squeeze { 2 } else { 1 };
    let most = if delete && !squeeze { 1 } else { 2 };
    let message = match sets {
        [] => "missing operand".into(),
        [only] if least == 2 => {
            let task = if squeeze { "both deleting and squeezing repeats" } else { "translating" };
            format!(
                "missing operand after {}\nTwo strings must be given when {task}.",
                quote::prose(only)
            )
        }
        [_, extra] if most == 1 => format!(
            "extra operand {}\nOnly one string may be given when deleting without squeezing repeats.",
            quote::prose(extra)
        ),
        [_, _, _, ..] => format!("extra operand {}", quote::prose(sets[most])),
        _ => return Ok(()),
    };
    Err(process.misuse(message))
}

pub(super) fn tr(process: &mut Process, words: &[String]) -> Done {
    // Options end at the first set, so that a later one may start with a dash.
    let mut words = words.to_vec();
    if let Some(first) = words.iter().position(|w| !w.starts_with('-') || w == "-" || w == "--")
        && words[first] != "--"
    {
        words.insert(first, "--".into());
    }
    let options = SYNTAX.parse(process, &words)?;
    let (delete, squeeze) = (options.has('d'), options.has('s'));
    check_count(process, &options.operands, delete, squeeze)?;
    let mut from = parse(process, options.operands[0])?;
    let to = options.operands.get(1).map(|text| parse(process, text)).transpose()?;
    let complement = options.last_of("cC").is_some();
    if complement {
        let members = members(&from.bytes);
        from.bytes = (0..=255).filter(|&byte| !members[usize::from(byte)]).collect();
    }

    let mut becomes: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    if let Some(to) = to.as_ref().filter(|_| !delete) {
        let aligned = to.classes.iter().all(|class| class.1 && from.classes.contains(class));
        let pads_with_class = !to.classes.is_empty() && from.bytes.len() > to.bytes.len();
        if !aligned
            || pads_with_class
            || (complement && !from.classes.is_empty() && to.bytes.len() > 1)
        {
            return Err(unsupported("this use of a class"));
        }
        for (index, &byte) in from.bytes.iter().enumerate() {
            becomes[usize::from(byte)] =
                *to.bytes.get(index).or(to.bytes.last()).ok_or_else(|| {
                    process.fatal("when not truncating set1, string2 must be non-empty")
                })?;
        }
    }
    let deleted = members(if delete { &from.bytes } else { &[] });
    let squeezed = members(if squeeze { &to.as_ref().unwrap_or(&from).bytes } else { &[] });

    let mut bytes = process.read("-")?.unwrap_or_default();
    bytes.retain(|&byte| !deleted[usize::from(byte)]);
    bytes.iter_mut().for_each(|byte| *byte = becomes[usize::from(*byte)]);
    bytes.dedup_by(|a, b| a == b && squeezed[usize::from(*a)]);
    process.print(bytes);
    Ok(())
}
