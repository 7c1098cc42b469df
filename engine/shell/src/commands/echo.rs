//! Bash's own `echo`.

use crate::process::{Done, Process, unsupported};

/// The byte that a backslash and this letter stand for, in `echo -e` and in `tr`.
pub(super) fn escaped(letter: u8) -> Option<u8> {
    let at = b"abfnrtv\\".iter().position(|&known| known == letter)?;
    Some(b"\x07\x08\x0c\n\r\t\x0b\\"[at])
}

/// The value of up to `most` digits at the start of `text`, and what follows them.
pub(super) fn digits(text: &[u8], radix: u32, most: usize) -> (u32, &[u8]) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    (digits.clone().fold(0, |value, digit| value * radix + digit), &text[digits.count()..])
}

pub(super) fn echo(process: &mut Process, words: &[String]) -> Done {
    let is_option = |word: &&String| {
        word.len() > 1 && word.starts_with('-') && word[1..].chars().all(|c| "neE".contains(c))
    };
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    let options = options.concat();
    let escapes = options.rfind('e') > options.rfind('E');
    let mut ends_line = !options.contains('n');

    let text = words.join(" ");
    let mut rest = text.as_bytes();
    let mut output = Vec::new();
    while let [first, after @ ..] = rest {
        let (byte, after) = match after {
            _ if *first != b'\\' || !escapes => (u32::from(*first), after),
            [b'c', ..] => {
                ends_line = false;
                break;
            }
            [b'0', number @ ..] => digits(number, 8, 3),
            [b'x', digit, ..] if digit.is_ascii_hexdigit() => digits(&after[1..], 16, 2),
            [b'u' | b'U', digit, ..] if digit.is_ascii_hexdigit() => {
                return Err(unsupported(r"\u"));
            }
            [b'e' | b'E', after @ ..] => (0x1b, after),
            [letter, later @ ..] if let Some(byte) = escaped(*letter) => (byte.into(), later),
            _ => (b'\\'.into(), after),
        };
        output.push(byte as u8);
        rest = after;
    }
    output.extend(ends_line.then_some(b'\n'));
    process.print(output);
    Ok(())
}
