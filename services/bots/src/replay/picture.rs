//! A box in words and in a viewer.

use tickwright_core::{
    Change, Deed, Snapshot, Value,
    frame::{Colour, Frame, Mark, Moment, Panel, Row},
};

use super::{
    Recipe,
    stages::{BOX, KILL, STATUS, TIMER},
};
use crate::clock;

/// The most rows that one value takes beside the others.
const ROWS_MAX: usize = 12;

/// The box's fields after a tick.
struct After<'a> {
    before: &'a Snapshot,
    deeds: &'a [Deed<'a>],
}

impl<'a> After<'a> {
    fn changes(&self, field: &str) -> impl Iterator<Item = &'a Change<'a>> {
        let wanted = self.before.schema().slot(field);
        self.deeds.iter().flat_map(|deed| &deed.changes).filter(move |change| {
            matches!(change, Change::Set { slot, .. } | Change::Add { slot, .. } if Some(*slot) == wanted)
        })
    }

    fn value(&self, field: &str) -> Option<&'a Value<'a>> {
        match self.changes(field).last() {
            Some(Change::Set { value, .. }) => value.as_ref(),
            _ => self.before.entity(BOX)?.get(field),
        }
    }

    fn text(&self, field: &str) -> Option<&'a str> {
        if let Value::Text(text) = self.value(field)? { Some(text) } else { None }
    }

    fn number(&self, field: &str) -> i64 {
        let start = self.value(field).and_then(Value::as_int).unwrap_or(0);
        self.changes(field).fold(start, |sum, change| match change {
            Change::Add { delta, .. } => sum.wrapping_add(*delta),
            _ => sum,
        })
    }

    fn seconds(&self, field: &str) -> f64 {
        clock::seconds(self.number(field))
    }

    /// The tick as lines, each with its colour.
    fn story(&self) -> Vec<(String, Colour)> {
        let text = |field| self.text(field).unwrap_or_default();
        let cause = match self.deeds.first().map(|deed| deed.skill) {
            None => return Vec::new(),
            Some(skill) if skill == STATUS.name() => {
                return vec![(format!("status {}", text("current_status")), Colour::TEXT)];
            }
            Some(skill) if skill == KILL.name() => {
                return vec![(format!("killed: {}", text("last_error")), Colour::BAD)];
            }
            Some(skill) if skill == TIMER.name() => "timer",
            Some(_) => "forced",
        };
        let (deed, colour) = match (self.text("path"), self.text("error")) {
            (Some(path), _) => (format!("posts {path} {}", text("body")), Colour::GOOD),
            (_, Some(error)) => (format!("fails: {error}"), Colour::BAD),
            _ => ("does nothing".to_owned(), Colour::TEXT),
        };
        let wait = match self.seconds("delay_us") {
            0.0 => String::new(),
            delay => format!(", and waits {delay} s more"),
        };
        let headline = format!("{cause} at {:.3} s: {deed}{wait}", self.seconds("time_us"));
        let printed = text("printed").lines().map(|line| (format!("prints {line}"), Colour::MUTED));
        [(headline, colour)].into_iter().chain(printed).collect()
    }
}

pub(super) fn narrate(before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
    After { before, deeds }.story().into_iter().map(|(line, _)| line).collect()
}

pub(super) fn mark(before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
    let (text, colour) = After { before, deeds }.story().into_iter().next()?;
    let glyph = if colour == Colour::BAD { '×' } else { '•' };
    (colour != Colour::TEXT).then_some(Mark { glyph, colour, text })
}

pub(super) fn draw(moment: &Moment, recipe: &Recipe) -> Frame {
    let now = After { before: moment.state, deeds: &[] };
    let story = After { before: moment.before, deeds: moment.deeds }.story();
    let summary = format!(
        "  {} calls, {} errors, timer due at {:.3} s",
        now.number("calls"),
        now.number("errors"),
        now.seconds("due_us")
    );
    let uuid = now.text("uuid").unwrap_or_default();
    let head = Row::default().with_bold(uuid, Colour::ACCENT).with(summary, Colour::MUTED);
    let told = story.into_iter().map(|(line, colour)| Row::default().with(line, colour));
    let labelled = |label: &str, text: Option<&str>| {
        let row = Row::default().with(format!("{label:<10}"), Colour::MUTED);
        row.with(text.unwrap_or_default(), Colour::TEXT)
    };
    let given = [
        labelled("current", now.text("current_status")),
        labelled("previous", now.text("previous_status")),
        labelled("constants", Some(recipe.origin.constants.as_str())),
    ];
    let was = After { before: moment.before, deeds: &[] }.text("globals");
    let panels = vec![
        Panel::below("Box", [head].into_iter().chain(told.take(ROWS_MAX))),
        Panel::below("Arguments", given),
        Panel::below("Globals", globals(now.text("globals"), was)),
    ];
    Frame { panels, ..Frame::default() }
}

/// A row for each global, and for each local that a global function uses. Changes stand out.
fn globals(now: Option<&str>, was: Option<&str>) -> Vec<Row> {
    let Some(now) = now else {
        return vec![Row::default().with("too large to show, or not plain data", Colour::MUTED)];
    };
    let was = was.map(variables).unwrap_or_default();
    let row = |variable: (String, String)| {
        let colour = if was.contains(&variable) { Colour::TEXT } else { Colour::ACCENT };
        Row::default().with(format!("{} = ", variable.0), Colour::MUTED).with(variable.1, colour)
    };
    variables(now).into_iter().map(row).collect()
}

fn variables(checkpoint: &str) -> Vec<(String, String)> {
    fn collect(members: &serde_json::Value, found: &mut Vec<(String, String)>) {
        let named = members.as_object().into_iter().flatten();
        for (name, value) in named.filter(|(name, _)| !name.starts_with('$')) {
            match value.get("$function") {
                Some(_) => collect(value, found),
                None => found.push((name.clone(), value.to_string())),
            }
        }
    }
    let mut found = Vec::new();
    collect(&checkpoint.parse().unwrap_or_default(), &mut found);
    found.sort();
    found.dedup();
    found
}
