//! Reads a command's options as GNU `getopt_long` does: bundled, and anywhere before `--`.

use crate::{
    manual,
    process::{Process, Stop, unsupported},
};

pub(crate) struct Syntax {
    /// The supported letters. A colon follows each that takes a value.
    pub letters: &'static str,
    /// Long names for them.
    pub long: &'static [(&'static str, char)],
    /// The real command's other letters, which are refused rather than called invalid.
    pub others: &'static str,
}

#[derive(Default)]
pub(crate) struct Options<'a> {
    /// In the order given. The value is empty for an option that takes none.
    pub given: Vec<(char, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Options<'a> {
    pub fn has(&self, letter: char) -> bool {
        self.given.iter().any(|&(given, _)| given == letter)
    }

    /// The last one given of options that override each other.
    pub fn last_of(&self, letters: &str) -> Option<char> {
        self.given.iter().rev().map(|&(letter, _)| letter).find(|&letter| letters.contains(letter))
    }

    pub fn values(&self, letter: char) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |given| given.0 == letter).map(|given| given.1)
    }

    /// The operands, or `default` if there are none.
    pub fn operands_or(&self, default: &'a str) -> Vec<&'a str> {
        if self.operands.is_empty() { vec![default] } else { self.operands.clone() }
    }
}

/// Digits alone, as a number. The cap is the same on every platform, and above any file's size.
pub(crate) fn number(text: &str) -> Option<usize> {
    let digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse::<u64>().ok().filter(|_| digits).map(|number| number.min(1 << 30) as usize)
}

impl Syntax {
    fn takes_value(&self, letter: char) -> bool {
        self.letters.contains(&format!("{letter}:"))
    }

    pub fn parse<'a>(
        &self,
        process: &mut Process,
        words: &'a [String],
    ) -> Result<Options<'a>, Stop> {
        let mut options = Options::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                options.operands.extend(&mut words);
            } else if word == "--help" {
                return Err(manual::show_own(process));
            } else if let Some(long) = word.strip_prefix("--") {
                options.given.push(self.long_option(process, long, &mut words)?);
            } else if word.starts_with('-') && word != "-" {
                for (at, letter) in word.char_indices().skip(1) {
                    if self.others.contains(letter) || !letter.is_ascii() {
                        return Err(unsupported(format!("the option -{letter}")));
                    } else if letter == ':' || !self.letters.contains(letter) {
                        return Err(process.misuse(format!("invalid option -- '{letter}'")));
                    } else if self.takes_value(letter) {
                        let attached = Some(&word[at + 1..]).filter(|value| !value.is_empty());
                        let value = attached.or_else(|| words.next()).ok_or_else(|| {
                            process.misuse(format!("option requires an argument -- '{letter}'"))
                        })?;
                        options.given.push((letter, value));
                        break;
                    }
                    options.given.push((letter, ""));
                }
            } else {
                options.operands.push(word);
            }
        }
        Ok(options)
    }

    fn long_option<'a>(
        &self,
        process: &mut Process,
        long: &'a str,
        words: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(char, &'a str), Stop> {
        let (name, value) = long.split_once('=').map_or((long, None), |(n, v)| (n, Some(v)));
        let Some(&(_, letter)) = self.long.iter().find(|(known, _)| *known == name) else {
            return Err(unsupported(format!("the option --{name}")));
        };
        let value = match (self.takes_value(letter), value) {
            (true, _) => value.or_else(|| words.next()).ok_or("requires an argument"),
            (false, Some(_)) => Err("doesn't allow an argument"),
            (false, None) => Ok(""),
        };
        Ok((letter, value.map_err(|fault| process.misuse(format!("option '--{name}' {fault}")))?))
    }
}
