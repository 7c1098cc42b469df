//! `--set PATH=VALUE`, as an edit of the scenario's text, so that the new value is read and checked
//! exactly as if it had been written there.

use std::ops::Range;

use super::outline::{self, Followed, Node};
use crate::{Problem, text::suggest};

/// Where text lies that the scenario's file does not have.
pub(super) struct Splice {
    pub(super) origin: Origin,
    pub(super) span: Range<usize>,
}

pub(super) enum Origin {
    Override(String),
    File { name: String, contents: String },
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
    // Later lines keep their numbers.
    let lost_lines =
        text[old.clone()].matches('\n').count().saturating_sub(new.matches('\n').count());
    let new = new + &"\n".repeat(lost_lines);
    replace(old, &new, Origin::Override(assignment.to_owned()), text, splices);
    Ok(())
}

/// Adds a file's value to a map. It goes on one line, so later lines keep their numbers, and byte
/// for byte, so a place in it is a place in the file.
pub(super) fn include(
    map: &Node,
    key: &str,
    name: &str,
    contents: String,
    text: &mut String,
    splices: &mut Vec<Splice>,
) -> Result<(), Problem> {
    let value = on_one_line(&contents)?;
    let (at, comma) = map.items.last().map_or((map.span.end - 1, ""), |last| (last.span.end, ", "));
    let head = format!("{comma}{}: ", quote(key));
    let origin = Origin::File { name: name.to_owned(), contents };
    replace(at..at, &format!("{head}{value}"), origin, text, splices);
    splices.iter_mut().rev().take(1).for_each(|splice| splice.span.start += head.len());
    Ok(())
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
    let shift =
        |offset: usize| if offset >= old.end { offset - old.len() + new.len() } else { offset };
    splices.retain(|splice| splice.span.start < old.start || splice.span.end > old.end);
    // What is inserted right after an earlier override is no part of it.
    for splice in splices.iter_mut().filter(|splice| splice.span.end > old.start) {
        splice.span = shift(splice.span.start)..shift(splice.span.end);
    }
    splices.push(Splice { origin, span: old.start..old.start + new.len() });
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
