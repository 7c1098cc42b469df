//! `cat`.

use crate::{
    options::Syntax,
    process::{Done, Process},
    quote,
};

const SYNTAX: Syntax = Syntax { letters: "n", long: &[("number", 'n')], others: "AbeEstTuv" };

pub(super) fn cat(process: &mut Process, words: &[String]) -> Done {
    let options = SYNTAX.parse(process, words)?;
    let mut number = 0;
    let mut starts_line = true;
    for operand in options.operands_or("-") {
        let name = quote::before_colon(operand);
        let feeds_itself = process.prints_to(operand);
        match process.read(operand)? {
            Err(errno) => process.fail(format!("{name}: {errno}")),
            Ok(bytes) if feeds_itself && !bytes.is_empty() => {
                process.fail(format!("{name}: input file is output file"));
            }
            Ok(bytes) if options.has('n') => {
                for line in bytes.split_inclusive(|&byte| byte == b'\n') {
                    if starts_line {
                        number += 1;
                        process.print(format!("{number:6}\t"));
                    }
                    process.print(line);
                    starts_line = line.ends_with(b"\n");
                }
            }
            Ok(bytes) => process.print(bytes),
        }
    }
    Ok(())
}
