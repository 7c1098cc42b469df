//! From a scenario's text to its game's own type.

use std::ops::Range;

use ron::{Error as RonError, extensions::Extensions};
use serde::de::DeserializeOwned;

use super::{
    Loader, MAX_TICKS_MAX,
    outline::{NESTING_MAX, Node},
};
use crate::{Problem, text::suggest};

/// The fields that any scenario may have, and that its game never sees.
const COMMON_FIELDS: [&str; 3] = ["seed", "max_ticks", "expect"];

pub(super) fn options() -> ron::Options {
    // `ron` counts an implicit `Some` and each key as levels too.
    let options = ron::Options::default().with_recursion_limit(NESTING_MAX * 8);
    options.with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Which of `names` the root has.
pub(super) fn game_position(loader: &mut Loader, names: &[&str]) -> Option<usize> {
    let span = root_name(loader);
    let name = &loader.text[span.clone()];
    let is_struct = loader.root.bracket(&loader.text) == Some(b'(');
    let position = names.iter().position(|known| is_struct && known.eq_ignore_ascii_case(name));
    if position.is_none() {
        let (span, problem) = if is_struct && !name.is_empty() {
            (
                span,
                Problem::new(format!("unknown game `{name}`"))
                    .with_help(suggest(name, names.iter().copied())),
            )
        } else {
            let forms: Vec<String> = names.iter().map(|name| format!("`{name}(...)`")).collect();
            let problem = Problem::new("a scenario starts with the name of its game");
            (loader.root.headline(), problem.with_help(format!("expected {}", forms.join(" or "))))
        };
        loader.report_at(span, problem);
    }
    position
}

fn root_name(loader: &Loader) -> Range<usize> {
    let start = loader.root.span.start;
    let before_bracket = &loader.text[start..loader.root.open.unwrap_or(start)];
    start
        ..start
            + before_bracket
                .find(|c: char| c.is_whitespace() || c == '/')
                .unwrap_or(before_bracket.len())
}

/// The scenario's `seed` and `max_ticks`.
pub(super) fn common_fields(loader: &mut Loader) -> (Option<u64>, Option<u64>) {
    let mut number = |name: &str, least: u64, most: u64| {
        let found = loader.root.follow(&loader.text, name);
        let written = found.rest.is_empty().then(|| &loader.text[found.node.span.clone()])?;
        let number = options().from_str::<Option<u64>>(written).ok();
        let number =
            number.filter(|number| number.is_none_or(|number| (least..=most).contains(&number)));
        if number.is_none() {
            loader.report(
                name,
                Problem::new(format!("`{name}` must be a whole number from {least} to {most}")),
            );
        }
        number?
    };
    (number("seed", 0, u64::MAX), number("max_ticks", 1, MAX_TICKS_MAX))
}

pub(super) fn deserialize<T: DeserializeOwned>(loader: &mut Loader) -> Option<T> {
    let text = text_for_game(loader);
    let mut deserializer = ron::Deserializer::from_str_with_options(&text, &options())
        .map_err(|error| loader.report_at(0..1, Problem::new(error.code.to_string())))
        .ok()?;
    let mut ignored = Vec::new();
    let result =
        serde_ignored::deserialize(&mut deserializer, |path| ignored.push(path.to_string()));
    let offset = text.len() - deserializer.remainder().len();
    if let (Err(RonError::ExpectedString), Some(node)) =
        (&result, loader.root.around(offset).last())
        && loader.quote_override(node.span.clone())
    {
        return deserialize(loader);
    }
    for path in ignored {
        // serde_ignored writes `?` for a wrapper, which paths do not mention.
        let path = path.replace(".?", "");
        loader.report(&path, Problem::new(format!("unknown field `{path}`")));
    }
    result
        .map_err(|error| {
            let (span, problem) = explain(&error, offset, &loader.root, &loader.text);
            loader.report_at(span, problem);
        })
        .ok()
}

/// The text with the game's name and the common fields blanked, and field names in lower case.
/// Every offset stays as it was.
fn text_for_game(loader: &Loader) -> String {
    fn copy_words(node: &Node, text: &str, bytes: &mut [u8]) {
        for item in &node.items {
            for span in item.key.iter().chain(item.open.is_none().then_some(&item.span)) {
                bytes[span.clone()].copy_from_slice(text[span.clone()].as_bytes());
            }
            if let Some(key) = item.key.clone().filter(|_| node.bracket(text) == Some(b'(')) {
                bytes[key].make_ascii_lowercase();
            }
            copy_words(item, text, bytes);
        }
    }

    let (text, root) = (&loader.text, &loader.root);
    let mut bytes = text.clone().into_bytes();
    // Text pasted from a web page has no-break spaces, which `ron` does not take for blanks.
    for (start, blank) in text.match_indices(|c: char| c.is_whitespace() && !c.is_ascii()) {
        bytes[start..start + blank.len()].fill(b' ');
    }
    copy_words(root, text, &mut bytes);
    bytes[root_name(loader)].fill(b' ');
    let starts = root.items.iter().map(|item| item.key.as_ref().unwrap_or(&item.span).start);
    let ends = starts.clone().skip(1).chain([root.span.end - 1]);
    for (item, (start, end)) in root.items.iter().zip(starts.zip(ends)) {
        if item
            .key_text(text)
            .is_some_and(|key| COMMON_FIELDS.iter().any(|name| name.eq_ignore_ascii_case(&key)))
        {
            bytes[start..end].fill(b' ');
        }
    }
    String::from_utf8(bytes).expect("only whole characters were changed")
}

/// What to underline and say, given where `ron` stopped.
fn explain(error: &RonError, offset: usize, root: &Node, text: &str) -> (Range<usize>, Problem) {
    let around = root.around(offset);
    let node = around[around.len() - 1];
    // `ron` finds something missing at the closing bracket, which may touch the last value before it.
    let group =
        around.iter().rfind(|node| node.open.is_some() && offset < node.span.end).unwrap_or(&node);
    let expected = |what: &str| {
        let found = match node.bracket(text) {
            Some(bracket) => format!("`{}`", char::from(bracket)),
            None => format!("`{}`", text[node.span.clone()].chars().take(40).collect::<String>()),
        };
        (node.headline(), Problem::new(format!("expected {what}, found {found}")))
    };
    match error {
        RonError::NoSuchStructField { expected, found, .. } => {
            let common = COMMON_FIELDS.iter().filter(|_| around.len() == 2);
            let help = suggest(found, expected.iter().chain(common).copied());
            (
                node.key.clone().unwrap_or(node.headline()),
                Problem::new(format!("unknown field `{found}`")).with_help(help),
            )
        }
        RonError::NoSuchEnumVariant { expected, found, .. } => {
            let help = suggest(found, expected.iter().copied());
            (node.headline(), Problem::new(format!("unknown value `{found}`")).with_help(help))
        }
        RonError::MissingStructField { field, .. } => {
            (group.headline(), Problem::new(format!("the field `{field}` is missing")))
        }
        RonError::ExpectedDifferentLength { expected, found } => {
            // serde's "array" is what RON writes as a tuple.
            let expected = expected.replace("an array", "a tuple");
            (group.headline(), Problem::new(format!("expected {expected}, found {found} values")))
        }
        RonError::IntegerOutOfBounds => {
            (node.headline(), Problem::new("this number is out of range"))
        }
        RonError::ExpectedInteger
        | RonError::InvalidIntegerDigit { .. }
        | RonError::ExpectedComma => expected("a whole number"),
        RonError::ExpectedString => expected("text in double quotes"),
        RonError::ExpectedBoolean => expected("`true` or `false`"),
        RonError::ExpectedArray => expected("a list in `[ ]`"),
        RonError::ExpectedMap => expected("a map in `{ }`"),
        RonError::ExpectedStructLike
        | RonError::ExpectedNamedStructLike(_)
        | RonError::ExpectedDifferentStructName { .. } => expected("values in `( )`"),
        RonError::ExpectedStructLikeEnd => {
            (node.headline(), Problem::new("this value is one too many"))
        }
        RonError::InvalidValueForType { expected: what, .. } => expected(what),
        other => (node.headline(), Problem::new(other.to_string())),
    }
}
