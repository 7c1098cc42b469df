//! `base64`.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use crate::{
    options::{Syntax, number},
    process::{Done, Process, unsupported},
    quote,
    tree::Errno,
};

const SYNTAX: Syntax = Syntax {
    letters: "diw:",
    long: &[("decode", 'd'), ("ignore-garbage", 'i'), ("wrap", 'w')],
    others: "",
};

const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

pub(super) fn base64(process: &mut Process, words: &[String]) -> Done {
    let options = SYNTAX.parse(process, words)?;
    let mut width = 76;
    for value in options.values('w') {
        width = number(value).ok_or_else(|| unsupported(format!("the width {value}")))?;
    }
    let operands = options.operands_or("-");
    if let Some(extra) = operands.get(1) {
        return Err(process.misuse(format!("extra operand {}", quote::prose(extra))));
    }
    let mut bytes = process.read(operands[0])?.map_err(|errno| match errno {
        Errno::IsFolder => process.fatal(format!("read error: {errno}")),
        _ => process.fatal(format!("{}: {errno}", quote::before_colon(operands[0]))),
    })?;

    if options.has('d') {
        bytes
            .retain(|&byte| is_digit(byte) || byte == b'=' || !(byte == b'\n' || options.has('i')));
        // Group by group, because GNU prints all that it could decode before a fault.
        for group in bytes.chunks(4) {
            let (digits, padding) =
                group.split_at(group.iter().take_while(|&&b| is_digit(b)).count());
            process.print(ENGINE.decode(digits).unwrap_or_default());
            if group.len() < 4 || !matches!(padding, b"" | b"=" | b"==") {
                return Err(process.fatal("invalid input"));
            }
        }
    } else if width == 0 {
        process.print(ENGINE.encode(bytes));
    } else {
        ENGINE.encode(bytes).as_bytes().chunks(width).for_each(|line| process.print_line(line));
    }
    Ok(())
}
