//! `uniq`.

use crate::{
    options::Syntax,
    process::{Done, Process, lines, unsupported},
    quote,
    tree::Errno,
};

const SYNTAX: Syntax = Syntax {
    letters: "cdui",
    long: &[("count", 'c'), ("repeated", 'd'), ("unique", 'u'), ("ignore-case", 'i')],
    others: "Dfswz0123456789",
};

pub(super) fn uniq(process: &mut Process, words: &[String]) -> Done {
    let options = SYNTAX.parse(process, words)?;
    let [operand] = options.operands_or("-")[..] else { return Err(unsupported("a second file")) };
    let bytes = process.read(operand)?.map_err(|errno| match errno {
        Errno::IsFolder => process.fatal(format!("error reading {}", quote::always(operand))),
        _ => process.fatal(format!("{}: {errno}", quote::before_colon(operand))),
    })?;
    let lines: Vec<_> = lines(&bytes).collect();
    for run in lines.chunk_by(|a, b| a == b || (options.has('i') && a.eq_ignore_ascii_case(b))) {
        if options.has(if run.len() == 1 { 'd' } else { 'u' }) {
            continue;
        }
        if options.has('c') {
            process.print(format!("{:7} ", run.len()));
        }
        process.print_line(run[0]);
    }
    Ok(())
}
