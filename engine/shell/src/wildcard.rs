//! File name patterns (`*`, `?`, `[a-z]`), and the named classes that `grep` and `tr` share.

use crate::{
    limits::Meter,
    process::{Stop, unsupported},
};

/// The bytes of a class such as `digit`, in order.
pub(crate) fn class(name: &[u8]) -> Option<Vec<u8>> {
    let holds: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    };
    Some((0..128).filter(holds).collect())
}

/// If `text` starts with `[:name:]`, the name and what follows.
pub(crate) fn class_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let inside = text.strip_prefix(b"[:")?;
    let end = inside.windows(2).position(|pair| pair == b":]")?;
    Some((&inside[..end], &inside[end + 2..]))
}

enum Piece {
    Star,
    One { among: Vec<u8>, negated: bool },
}

pub(crate) struct Wildcard {
    pieces: Vec<Piece>,
    any_case: bool,
}

/// The next byte, which a backslash makes plain.
fn plain(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [b'\\', byte, rest @ ..] | [byte, rest @ ..] => Some((*byte, rest)),
        [] => None,
    }
}

/// Reads what follows a `[`. `None` if it is never closed.
fn bracket(text: &[u8]) -> Result<Option<(Piece, &[u8])>, Stop> {
    let negated = matches!(text.first(), Some(b'!' | b'^'));
    let start = &text[usize::from(negated)..];
    let mut rest = start;
    let mut among = Vec::new();
    while rest.len() == start.len() || !rest.starts_with(b"]") {
        if rest.starts_with(b"[:") || rest.starts_with(b"[.") || rest.starts_with(b"[=") {
            let known = class_name(rest).and_then(|(name, after)| Some((class(name)?, after)));
            let (bytes, after) = known.ok_or_else(|| unsupported("this class in a wildcard"))?;
            among.extend(bytes);
            rest = after;
            continue;
        }
        let Some((low, after)) = plain(rest) else { return Ok(None) };
        let range = after.strip_prefix(b"-").filter(|end| !end.starts_with(b"]")).and_then(plain);
        let (high, after) = range.unwrap_or((low, after));
        among.extend(low..=high);
        rest = after;
    }
    among.sort_unstable();
    among.dedup();
    Ok(Some((Piece::One { among, negated }, &rest[1..])))
}

impl Wildcard {
    pub fn new(pattern: &str, any_case: bool) -> Result<Self, Stop> {
        let mut pieces = Vec::new();
        let mut rest = pattern.as_bytes();
        while let Some((byte, after)) = plain(rest) {
            let itself = (Piece::One { among: vec![byte], negated: false }, after);
            let (piece, after) = match rest {
                [b'*', ..] => (Piece::Star, after),
                [b'?', ..] => (Piece::One { among: Vec::new(), negated: true }, after),
                [b'[', ..] => bracket(after)?.unwrap_or(itself),
                [b'\\'] => return Err(unsupported("a wildcard that ends in \\")),
                _ => itself,
            };
            pieces.push(piece);
            rest = after;
        }
        Ok(Self { pieces, any_case })
    }

    pub fn matches(&self, name: &str, meter: &mut Meter) -> Result<bool, Stop> {
        meter.charge(1, Meter::VISIT + name.len() * self.pieces.len())?;
        let name = name.as_bytes();
        let (mut piece, mut at) = (0, 0);
        // Only the latest star ever needs to take more.
        let mut retry = None;
        while at < name.len() {
            (piece, at) = match (self.pieces.get(piece), retry) {
                (Some(Piece::Star), _) => *retry.insert((piece + 1, at)),
                (Some(Piece::One { among, negated }), _)
                    if self.has(among, name[at]) != *negated =>
                {
                    (piece + 1, at + 1)
                }
                (_, Some((after_star, from))) => *retry.insert((after_star, from + 1)),
                (_, None) => return Ok(false),
            };
        }
        Ok(self.pieces[piece..].iter().all(|piece| matches!(piece, Piece::Star)))
    }

    fn has(&self, among: &[u8], byte: u8) -> bool {
        among.iter().any(|one| *one == byte || (self.any_case && one.eq_ignore_ascii_case(&byte)))
    }
}
