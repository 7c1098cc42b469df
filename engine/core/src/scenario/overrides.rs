//! `--set PATH=VALUE`, as an edit of the scenario's text, so that the new value is read and checked
//! exactly as if it had been written there.

use std::ops::Range;

use super::outline::{self, Followed, Node};
use crate::{Problem, text::suggest};

/// One edit of the text. Its spans are in the text as it was just before, and just after.
pub(super) struct Splice {
    origin: Origin,
    old: Range<usize>,
    new: Range<usize>,
}

enum Origin {
    Override(String),
    /// The file's contents end the new text.
    File {
        name: String,
        contents: String,
    },
}

/// Where a piece of the edited text was written.
pub(super) struct Written<'a> {
    /// The name and contents of the included file, if it is not in the scenario's own.
    pub(super) file: Option<(&'a str, &'a str)>,
    pub(super) span: Range<usize>,
    /// The override that it is part of. The span is then of what that replaced.
    pub(super) assignment: Option<&'a str>,
    /// Whether it ends that override's value.
    pub(super) is_last: bool,
}

/// Follows a span back through the edits.
pub(super) fn trace(splices: &[Splice], span: Range<usize>) -> Written<'_> {
    let mut written = Written { file: None, span, assignment: None, is_last: false };
    for Splice { origin, old, new } in splices.iter().rev() {
        let Range { start, end } = written.span;
        let back =
            |at: usize| if at <= new.start { at } else { at.saturating_sub(new.end) + old.end };
        written.span = match origin {
            _ if !new.contains(&start) => back(start)..back(end),
            Origin::Override(assignment) => {
                if written.assignment.is_none() {
                    (written.assignment, written.is_last) = (Some(&**assignment), end == new.end);
                }
                old.clone()
            }
            Origin::File { name, contents } => {
                let inside = |at: usize| at.min(new.end).saturating_sub(new.end - contents.len());
                let (file, span) = (Some((&**name, &**contents)), inside(start)..inside(end));
                return Written { file, span, ..written };
            }
        };
    }
    written
}

pub(super) fn apply(
    assignment: &str,
    root: &Node,
    text: &mut String,
    splices: &mut Vec<Splice>,
) -> Result<(), Problem> {
    let (old, new) = edit(assignment, root, text).map_err(|mut problem| {
        problem.message = format!("--set {assignment}: {}", problem.message);
        problem
    })?;
    replace(old, &new, Origin::Override(assignment.to_owned()), text, splices);
    Ok(())
}

/// Puts a bare word of an override's value in quotes.
pub(super) fn quote_word(
    word: Range<usize>,
    assignment: String,
    text: &mut String,
    splices: &mut Vec<Splice>,
) {
    let quoted = format!("\"{}\"", &text[word.clone()]);
    replace(word, &quoted, Origin::Override(assignment), text, splices);
}

/// Where a map's next entry goes, and what must come before it.
#[derive(Clone, Copy)]
pub(super) struct End(usize, &'static str);

impl End {
    pub(super) fn of(map: &Node) -> Self {
        map.items.last().map_or(Self(map.span.end - 1, ""), |last| Self(last.span.end, ", "))
    }
}

/// Adds a file's value to a map. It goes in byte for byte, so a place in it is a place in the file.
pub(super) fn include(
    End(at, comma): End,
    key: &str,
    name: &str,
    contents: String,
    text: &mut String,
    splices: &mut Vec<Splice>,
) -> Result<End, Problem> {
    let value = on_one_line(&contents)?;
    let head = format!("{comma}{}: ", quote(key));
    let origin = Origin::File { name: name.to_owned(), contents };
    replace(at..at, &format!("{head}{value}"), origin, text, splices);
    Ok(End(at + head.len() + value.len(), ", "))
}

/// The text with blanks for its line ends, its `//` comments and all that is outside its value.
fn on_one_line(text: &str) -> Result<String, Problem> {
    fn list_words(node: &Node, words: &mut Vec<Range<usize>>) {
        words.extend(node.key.clone());
        words.extend(node.open.is_none().then(|| node.span.clone()));
        node.items.iter().for_each(|item| list_words(item, words));
    }

    let (root, mut words) = (outline::parse(text)?, Vec::new());
    list_words(&root, &mut words);
    words.push(root.span.end..root.span.end);
    let mut line = " ".repeat(root.span.start);
    for word in words {
        for piece in text[line.len()..word.start].split_inclusive('\n') {
            let kept = piece.split("//").next().unwrap_or(piece).trim_end_matches('\n');
            line.extend([kept, &" ".repeat(piece.len() - kept.len())]);
        }
        line += &text[word];
    }
    Ok(line + &" ".repeat(text.len() - root.span.end))
}

fn replace(
    old: Range<usize>,
    new: &str,
    origin: Origin,
    text: &mut String,
    splices: &mut Vec<Splice>,
) {
    splices.push(Splice { origin, old: old.clone(), new: old.start..old.start + new.len() });
    text.replace_range(old, new);
}

/// Whether an override's value is `file`, or holds it in quotes.
pub(super) fn spells_out(assignment: &str, file: &str) -> bool {
    assignment
        .split_once('=')
        .is_some_and(|(_, value)| value.trim() == file || value.contains(&quote(file)))
}

fn quote(text: &str) -> String {
    ron::to_string(text).expect("any string can be written")
}

/// The text to replace, and what to put there.
fn edit(assignment: &str, root: &Node, text: &str) -> Result<(Range<usize>, String), Problem> {
    let (path, value) = (assignment.split_once('='))
        .map(|(path, value)| (path.trim(), value.trim()))
        .filter(|(path, value)| !(path.is_empty() || path.ends_with('.') || value.is_empty()))
        .ok_or_else(|| {
            Problem::new("expected PATH=VALUE").with_help("as in `--set max_ticks=200`".to_owned())
        })?;
    let Followed { node, rest } = root.follow(text, path);
    if rest.is_empty() {
        let replaces_text = text[node.span.clone()].trim_end_matches('#').ends_with('"');
        return Ok((node.span.clone(), as_ron(value, replaces_text)?));
    }

    let node = node.unwrapped();
    let parent = match path[..path.len() - rest.len()].trim_end_matches('.') {
        "" => "the scenario".to_owned(),
        parent => format!("`{parent}`"),
    };
    let (head, is_last) = rest.split_once('.').map_or((rest, true), |(head, _)| (head, false));
    let has_positions = node.items.first().is_some_and(|item| item.key.is_none());
    let value = as_ron(value, false)?;
    let item = match node.bracket(text) {
        None => {
            return Err(Problem::new(format!(
                "{parent} is a single value, with no `{head}` in it"
            )));
        }
        Some(b'[') if is_last && head.parse() == Ok(node.items.len()) => value,
        Some(bracket) if bracket == b'[' || has_positions => {
            let count = node.items.len();
            return Err(Problem::new(format!(
                "{parent} has no item `{head}`: it has {count}, numbered from 0"
            )));
        }
        Some(b'(') if head.chars().all(|c| c.is_alphanumeric() || c == '_') && is_last => {
            format!("{head}: {value}")
        }
        Some(b'{') if is_last => format!("{}: {value}", quote(head)),
        Some(_) => {
            let keys: Vec<_> = node.items.iter().filter_map(|item| item.key_text(text)).collect();
            let help = suggest(head, keys.iter().map(|key| &**key));
            return Err(Problem::new(format!("{parent} has no `{head}`")).with_help(help));
        }
    };
    Ok(match node.items.last() {
        Some(last) => (last.span.end..last.span.end, format!(", {item}")),
        None => (node.span.end - 1..node.span.end - 1, item),
    })
}

/// Shells eat quotes, so text may come without them.
fn as_ron(value: &str, is_text: bool) -> Result<String, Problem> {
    match outline::parse(value) {
        Ok(node) if node.span == (0..value.len()) && (!is_text || value.ends_with('"')) => {
            Ok(value.to_owned())
        }
        Err(problem) if !is_text && value.starts_with(['(', '[', '{']) => {
            Err(Problem::new(problem.message))
        }
        _ => Ok(quote(value)),
    }
}
