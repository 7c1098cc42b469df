//! A scenario as a tree that can be cut and written out again, with no code from its game.

use std::ops::Range;

use super::{
    Scenario,
    outline::{self, Node},
};
use crate::{Problem, Result, text::suggest};

/// A value that fits in a line of this width is written in one.
const LINE_WIDTH: usize = 100;

/// A value. Comments are not kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tree {
    pub(crate) key: Option<String>,
    /// All of a single value, or the name before a bracket.
    pub(crate) head: String,
    pub(crate) bracket: Option<u8>,
    pub(crate) items: Vec<Tree>,
    /// It must stay, as it is or holds a value that was asked to be kept.
    pub(crate) is_pinned: bool,
    /// It is a count that was brought to 0.
    pub(crate) is_emptied: bool,
}

impl Tree {
    /// A scenario with its overrides, and without its `seed` and `expect`. `kept` are paths as for
    /// `--set`. Also gives the attributes that stand before the root.
    pub(crate) fn of(scenario: &Scenario, kept: &[&str]) -> Result<(String, Self)> {
        let text = scenario.text();
        let root = outline::parse(text)?;
        let spans = kept.iter().map(|path| {
            let found = root.follow(text, path);
            if found.rest.is_empty() {
                return Ok(found.node.span.clone());
            }
            let items = found.node.unwrapped().items.iter();
            let keys: Vec<_> = items.filter_map(|item| item.key_text(text)).collect();
            let missing = found.rest.split('.').next().unwrap_or(found.rest);
            let problem =
                Problem::new(format!("--keep {path}: the scenario has no `{missing}` there"));
            Err(problem.with_help(suggest(missing, keys.iter().map(|key| &**key))))
        });
        let mut tree = Self::grow(&root, text, &spans.collect::<Result<Vec<_>, _>>()?);
        tree.items.retain(|item| !item.is_called("seed") && !item.is_called("expect"));
        let lines = text[..root.span.start].lines().map(str::trim);
        Ok((
            lines.filter(|line| line.starts_with("#!")).flat_map(|line| [line, "\n"]).collect(),
            tree,
        ))
    }

    fn grow(node: &Node, text: &str, kept: &[Range<usize>]) -> Self {
        let head = match node.open {
            Some(open) => text[node.span.start..open].split([' ', '\t', '\n', '/']).next(),
            None => Some(&text[node.span.clone()]),
        };
        Self {
            is_emptied: false,
            key: node.key.clone().map(|key| text[key].to_owned()),
            head: head.unwrap_or_default().to_owned(),
            bracket: node.bracket(text),
            items: node.items.iter().map(|item| Self::grow(item, text, kept)).collect(),
            is_pinned: kept
                .iter()
                .any(|span| span.start < node.span.end && node.span.start < span.end),
        }
    }

    fn is_called(&self, name: &str) -> bool {
        self.key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(name))
    }

    /// A field whose value is written as `value`.
    pub(crate) fn field(key: &str, value: String) -> Self {
        Self { key: Some(key.to_owned()), head: value, ..Self::default() }
    }

    pub(crate) fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |tree, &position| &tree.items[position])
    }

    /// A copy with one value changed.
    pub(crate) fn edited(&self, path: &[usize], edit: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        edit(path.iter().fold(&mut copy, |tree, &position| &mut tree.items[position]));
        copy
    }

    /// Calls `visit` on every value.
    pub(crate) fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.items.iter_mut().for_each(|item| item.visit(visit));
    }

    /// It as a file.
    pub(crate) fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, 0);
        text + "\n"
    }

    fn width(&self) -> usize {
        let items: usize = self.items.iter().map(|item| item.width() + 2).sum();
        self.key.as_ref().map_or(0, |key| key.len() + 2) + self.head.len() + items
    }

    fn write(&self, text: &mut String, depth: usize) {
        text.extend(self.key.iter().flat_map(|key| [key, ": "]));
        *text += &self.head;
        let Some(opener) = self.bracket else { return };
        text.push(opener.into());
        let indent = "    ".repeat(depth);
        let is_tall = depth == 0 || indent.len() + self.width() > LINE_WIDTH;
        for (position, item) in self.items.iter().enumerate() {
            match is_tall {
                true => text.extend(["\n    ", &indent]),
                false if position > 0 => *text += ", ",
                false => {}
            }
            item.write(text, depth + 1);
            text.extend(is_tall.then_some(','));
        }
        if is_tall {
            text.extend(["\n", &indent]);
        }
        text.push(outline::closer(opener.into()));
    }
}
