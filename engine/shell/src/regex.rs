//! `grep`'s patterns: POSIX syntax, translated for an engine whose cost is linear in the text.

use std::ops::Range;

use regex_automata::{
    Anchored, Input, MatchKind,
    nfa::thompson::{
        self,
        pikevm::{Cache, PikeVM},
    },
    util::syntax,
};

use crate::{
    limits::{MAX_REGEX_STATES, Meter},
    options::number,
    process::{Stop, unsupported},
    wildcard::{class, class_name},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Fixed,
    Basic,
    Extended,
}

pub(crate) enum Fault {
    /// GNU grep's message for it.
    Invalid(&'static str),
    Unsupported(&'static str),
}

fn literal(byte: u8) -> String {
    format!(r"\x{byte:02x}")
}

/// Reads what follows a `[`.
fn bracket(rest: &mut &[u8]) -> Result<String, Fault> {
    const UNMATCHED: Fault = Fault::Invalid("Unmatched [, [^, [:, [., or [=");
    let negated = rest.starts_with(b"^");
    *rest = &rest[usize::from(negated)..];
    let start = *rest;
    if start.is_empty() {
        return Err(Fault::Invalid("Invalid regular expression"));
    }
    let mut set = String::from(if negated { "[^" } else { "[" });
    while rest.len() == start.len() || !rest.starts_with(b"]") {
        let (bytes, after) = match *rest {
            [b'[', b':', ..] => {
                let (name, after) = class_name(rest).ok_or(UNMATCHED)?;
                (class(name).ok_or(Fault::Invalid("Invalid character class name"))?, after)
            }
            [b'[', b'.' | b'=', ..] | [_, b'-', b'[', b'.' | b'=' | b':', ..] => {
                return Err(Fault::Unsupported("this class"));
            }
            [low, b'-', high, after @ ..] if *high != b']' => ((*low..=*high).collect(), after),
            [byte, after @ ..] => (vec![*byte], after),
            [] => return Err(UNMATCHED),
        };
        let extends_range = matches!(after, [b'-', next, ..] if *next != b']');
        if bytes.is_empty() || extends_range {
            return Err(Fault::Invalid("Invalid range end"));
        }
        set.extend(bytes.into_iter().map(literal));
        *rest = after;
    }
    if let [b':', inside @ .., b':'] = &start[..start.len() - rest.len()]
        && inside.iter().any(|&byte| byte != b':')
        && !inside.contains(&b'-')
    {
        return Err(Fault::Invalid("character class syntax is [[:space:]], not [:space:]"));
    }
    *rest = &rest[1..];
    Ok(set + "]")
}

/// Reads what follows a `{`, up to `close`.
fn interval(rest: &mut &[u8], close: &str) -> Option<String> {
    let end = rest.windows(close.len()).position(|window| window == close.as_bytes())?;
    let inside = str::from_utf8(&rest[..end]).ok()?;
    *rest = &rest[end + close.len()..];
    let (low, high) = match inside.split_once(',') {
        None => (number(inside)?, number(inside)?),
        Some((low, "")) => return Some(format!("{{{},}}", number(low)?)),
        Some(("", high)) => (0, number(high)?),
        Some((low, high)) => (number(low)?, number(high)?),
    };
    (low <= high).then(|| format!("{{{low},{high}}}"))
}

pub(crate) fn translate(pattern: &str, dialect: Dialect) -> Result<String, Fault> {
    if dialect == Dialect::Fixed {
        return Ok(pattern.bytes().map(literal).collect());
    }
    let basic = dialect == Dialect::Basic;
    let mut out = String::new();
    let mut groups = Vec::new();
    // Where in `out` the thing that a repetition would repeat begins.
    let mut atom: Option<usize> = None;
    let mut starts_branch = true;
    let mut rest = pattern.as_bytes();
    while !rest.is_empty() {
        let (byte, escaped, after) = match rest {
            [b'\\', byte, after @ ..] => (*byte, true, after),
            [b'\\'] | [] => return Err(Fault::Invalid("Trailing backslash")),
            [byte, after @ ..] => (*byte, false, after),
        };
        rest = after;
        // The dialects differ in whether these take a backslash to be operators, or to be plain.
        let operator = if b"(){|+?".contains(&byte) { escaped == basic } else { !escaped };
        let ends_branch = rest.is_empty() || rest.starts_with(br"\)") || rest.starts_with(br"\|");
        let start = out.len();
        let (text, repeatable) = match byte {
            b'*' if operator && basic && (starts_branch || out.ends_with('^')) => {
                (literal(byte), Some(start))
            }
            b'*' | b'+' | b'?' | b'{' if operator => {
                let atom = atom.ok_or(Fault::Unsupported("repeating nothing"))?;
                let times = match byte {
                    b'{' => interval(&mut rest, if basic { r"\}" } else { "}" })
                        .ok_or(Fault::Unsupported("a { that is not a count such as {2,5}"))?,
                    _ => char::from(byte).to_string(),
                };
                out.insert_str(atom, "(?:");
                (format!("){times}"), Some(atom))
            }
            b'(' if operator => {
                groups.push(start);
                ("(?:".into(), None)
            }
            b')' if operator => match groups.pop() {
                Some(open) => (")".into(), Some(open)),
                None if basic => return Err(Fault::Invalid(r"Unmatched ) or \)")),
                None => return Err(Fault::Unsupported("a ) without a (")),
            },
            b'|' if operator => ("|".into(), None),
            b'^' if operator && (starts_branch || !basic) => ("^".into(), None),
            b'$' if operator && (ends_branch || !basic) => ("$".into(), None),
            b'.' if operator => (".".into(), Some(start)),
            b'[' if operator => (bracket(&mut rest)?, Some(start)),
            b'w' | b'W' | b's' | b'S' if escaped => {
                (format!(r"\{}", char::from(byte)), Some(start))
            }
            b'b' | b'B' | b'<' | b'>' if escaped => (format!(r"\{}", char::from(byte)), None),
            b'1'..=b'9' if escaped => return Err(Fault::Unsupported("a back-reference")),
            _ if escaped && !br".*[]^$\(){}|+?-/".contains(&byte) => {
                return Err(Fault::Unsupported("a \\ before an ordinary character"));
            }
            _ => (literal(byte), Some(start)),
        };
        out += &text;
        atom = repeatable;
        starts_branch = operator && matches!(byte, b'(' | b'|');
    }
    if groups.is_empty() { Ok(out) } else { Err(Fault::Invalid(r"Unmatched ( or \(")) }
}

pub(crate) struct Regex {
    first: (PikeVM, Cache),
    /// POSIX wants the longest match at the leftmost place, not the first alternative's.
    longest: (PikeVM, Cache),
    states: usize,
}

impl Regex {
    pub fn new(translated: &str, any_case: bool, meter: &mut Meter) -> Result<Self, Stop> {
        let too_large = || unsupported("a pattern so large");
        let nfa = thompson::Compiler::new()
            .syntax(
                syntax::Config::new()
                    .unicode(false)
                    .utf8(false)
                    .case_insensitive(any_case)
                    .nest_limit(100),
            )
            // The library's own measure of size differs between platforms, so it is only a
            // backstop, well above the limit on states.
            .configure(
                thompson::Config::new().utf8(false).nfa_size_limit(Some(1024 * MAX_REGEX_STATES)),
            )
            .build(translated)
            .map_err(|_| too_large())?;
        let states = nfa.states().len();
        if states > MAX_REGEX_STATES {
            return Err(too_large());
        }
        meter.charge(states, Meter::VISIT)?;
        let engine = |kind| {
            let built = PikeVM::builder()
                .configure(PikeVM::config().match_kind(kind))
                .build_from_nfa(nfa.clone());
            built.map(|engine| (engine.clone(), engine.create_cache())).map_err(|_| too_large())
        };
        Ok(Self {
            first: engine(MatchKind::LeftmostFirst)?,
            longest: engine(MatchKind::All)?,
            states,
        })
    }

    pub fn is_match(&mut self, line: &[u8], meter: &mut Meter) -> Result<bool, Stop> {
        meter.charge(line.len() + 1, self.states)?;
        Ok(self.first.0.is_match(&mut self.first.1, line))
    }

    /// The first match that starts at or after `from`.
    pub fn find(
        &mut self,
        line: &[u8],
        from: usize,
        meter: &mut Meter,
    ) -> Result<Option<Range<usize>>, Stop> {
        meter.charge(line.len() - from + 1, self.states)?;
        let first = self.first.0.find(&mut self.first.1, Input::new(line).range(from..));
        Ok(first.and_then(|first| {
            let input = Input::new(line).range(first.start()..).anchored(Anchored::Yes);
            self.longest.0.find(&mut self.longest.1, input).map(|longest| longest.range())
        }))
    }
}
