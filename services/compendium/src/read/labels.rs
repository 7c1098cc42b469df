//! Lines of the form `Label text; Label text`.

use super::{
    line::Line,
    text::{outside_brackets, plain, strip_prefix_any_case, tidy},
};

/// The labels that one kind of record uses.
pub(super) struct Labels {
    /// The spellings of each label, its usual one first.
    pub spellings: &'static [&'static [&'static str]],
    /// Those that may follow another on its line without being bold.
    pub inline: &'static [&'static str],
}

impl Labels {
    /// The label that `text` opens with, and the length of its spelling there.
    pub(super) fn opening(&self, text: &str) -> Option<(&'static str, usize)> {
        let fits = |spelling: &str| {
            strip_prefix_any_case(text, spelling).is_some_and(|rest| {
                !rest.starts_with(char::is_lowercase) && !is_shouted(text, rest)
            })
        };
        let mut longest = None;
        for spellings in self.spellings {
            for spelling in *spellings {
                if longest.is_none_or(|(_, length)| spelling.len() > length) && fits(spelling) {
                    longest = Some((spellings[0], spelling.len()));
                }
            }
        }
        longest
    }

    /// Each label of a line with its text. None unless the line opens with a label.
    pub(super) fn split(&self, line: &Line) -> Option<Vec<(&'static str, String)>> {
        let text = &line.text;
        // The blank after a bold label may be missing.
        let opening = |at| self.opening(&text[at..]).or_else(|| self.opening(line.bold_from(at)?));
        let (mut label, mut start) = opening(0)?;
        let mut fields = Vec::new();
        let mut previous = (0, ' ');
        for (at, character) in outside_brackets(text) {
            // A label may have nothing under it, as in `Defensive Abilities DR 5/magic`.
            let follows_stop = matches!(previous.1, ',' | ';' | ':')
                || (at == start + 1
                    && self.inline.iter().any(|label| text[at..].starts_with(label)));
            let is_marked = line.is_bold(at) && (follows_stop || !line.is_bold(previous.0));
            if at >= start
                && character.is_alphabetic()
                && (is_marked || follows_stop)
                && let Some((next, length)) = opening(at)
                && (is_marked || self.inline.contains(&&text[at..at + length]))
            {
                let field = plain(tidy(&text[start..at]));
                fields.extend((!field.is_empty()).then_some((label, field)));
                (label, start) = (next, at + length);
            }
            if character != ' ' {
                previous = (at, character);
            }
        }
        fields.push((label, plain(tidy(&text[start..]))));
        Some(fields)
    }
}

/// Whether `rest` goes on with a word in capitals, so that `AC` is not the label of `ACID`.
fn is_shouted(text: &str, rest: &str) -> bool {
    text[..text.len() - rest.len()].ends_with(char::is_uppercase)
        && rest.starts_with(char::is_uppercase)
}
