//! `wc`.

use crate::{
    options::Syntax,
    process::{Done, Process},
    quote,
    tree::{Errno, NULL},
};

const SYNTAX: Syntax = Syntax {
    letters: "lwmc",
    long: &[("lines", 'l'), ("words", 'w'), ("chars", 'm'), ("bytes", 'c')],
    others: "L",
};

fn count(letter: char, bytes: &[u8]) -> usize {
    match letter {
        'l' => bytes.iter().filter(|&&byte| byte == b'\n').count(),
        'w' => bytes
            .split(|byte| matches!(byte, b' ' | b'\t'..=b'\r'))
            .filter(|word| word.iter().any(u8::is_ascii_graphic))
            .count(),
        _ => bytes.len(),
    }
}

/// Columns are as wide as the files' total size, or 7 if one's size is not known beforehand.
fn width(process: &Process, operands: &[&str]) -> usize {
    let (mut least, mut total) = (1, 0_u64);
    for &operand in operands {
        match process.file_of(operand) {
            Some(path) if path == NULL || process.shell.tree.is_folder(&path) => least = 7,
            Some(path) => {
                total += process.shell.tree.get(&path).map_or(0, |node| node.size() as u64)
            }
            None if operand == "-" => least = 7,
            None => {}
        }
    }
    total.to_string().len().max(least)
}

pub(super) fn wc(process: &mut Process, words: &[String]) -> Done {
    let options = SYNTAX.parse(process, words)?;
    let shown = |&letter: &char| options.has(letter) || (options.given.is_empty() && letter != 'm');
    let letters: Vec<char> = SYNTAX.letters.chars().filter(shown).collect();
    let operands = options.operands_or("-");
    let width =
        if letters.len() == 1 && operands.len() == 1 { 1 } else { width(process, &operands) };
    let row = |counts: &[usize], name: &str| {
        let cells = counts.iter().map(|count| format!("{count:width$}"));
        let name = (!options.operands.is_empty()).then(|| name.to_owned());
        cells.chain(name).collect::<Vec<_>>().join(" ")
    };

    let mut totals = vec![0; letters.len()];
    for &operand in &operands {
        let contents = process.read(operand)?;
        match contents {
            Err(_) if operand.is_empty() => process.fail("invalid zero-length file name"),
            Err(errno) => process.fail(format!("{}: {errno}", quote::before_colon(operand))),
            Ok(_) => {}
        }
        if matches!(contents, Ok(_) | Err(Errno::IsFolder)) {
            let bytes = contents.unwrap_or_default();
            let counts: Vec<_> = letters.iter().map(|&letter| count(letter, &bytes)).collect();
            totals.iter_mut().zip(&counts).for_each(|(total, count)| *total += count);
            process.print_line(row(&counts, operand));
        }
    }
    if operands.len() > 1 {
        process.print_line(row(&totals, "total"));
    }
    Ok(())
}
