//! What each of a tick's five stages produced.

use std::collections::BTreeMap;

use ratatui::{buffer::Buffer, layout::Rect};
use tickwright_core::{
    Change, Deed, Id, Result, Slot, Snapshot, Stage, Timeline, Value,
    frame::{Colour, Frame, Link, Pick, Row, Stroke},
};

use super::{Target, inspector::show};
use crate::widgets;

/// The most lines that are drawn over the scene.
const LINKS_MAX: usize = 200;
/// The most rolls and changes that one line tells.
const DETAILS_MAX: usize = 24;

/// What a stage is called on its tab, and what it produces.
const fn names(stage: Stage) -> (&'static str, &'static str) {
    match stage {
        Stage::BuildEdges => ("edges", "who can act on whom"),
        Stage::DecideIntents => ("intents", "what each has decided"),
        Stage::ExecuteSkills => ("diffs", "what each skill gave"),
        Stage::MergeDiffs => ("merge", "what the diffs add up to"),
        Stage::FilterDead => ("dead", "who is removed"),
    }
}

pub(super) struct Report {
    stage: Stage,
    /// The first so many.
    pub rows: Vec<Row>,
    /// How many rows there would be in all.
    pub count: usize,
    /// Who acts on whom.
    pairs: Vec<(Id, Id)>,
    /// The entity that it is narrowed to.
    subject: Option<String>,
}

impl Report {
    /// Of the present tick, and only what touches the selected entity if there is one.
    pub fn of(
        stage: Stage,
        timeline: &Timeline,
        selected: Option<&Pick>,
        rows_max: usize,
    ) -> Result<Self> {
        let (before, record) = (timeline.before(), timeline.record());
        let id = selected.map(|pick| pick.entity);
        let concerns = |source, target| id.is_none_or(|id| id == source || Some(id) == target);
        let subject = id.map(|id| before.title(id));
        let mut report = Self { stage, rows: Vec::new(), count: 0, pairs: Vec::new(), subject };
        let mut add = |source: Id, target: Option<Id>, rest: &dyn Fn(Row) -> Row| {
            report.count += 1;
            report.pairs.extend(target.map(|target| (source, target)));
            if report.rows.len() < rows_max {
                let title = Row::default().with_bold(before.title(source) + "  ", Colour::TEXT);
                report.rows.push(Row { pick: Some(Pick::entity(source)), ..rest(title) });
            }
        };
        let deeds = || record.iter().map(|record| record.deeds(before.schema())).next().transpose();
        match stage {
            Stage::BuildEdges | Stage::DecideIntents => {
                let workings = timeline.workings()?;
                let links =
                    if stage == Stage::BuildEdges { workings.edges } else { workings.intents };
                for link in links.iter().filter(|link| concerns(link.source, link.target)) {
                    add(link.source, link.target, &|row| {
                        row.with(link.describe(before), Colour::TEXT)
                    });
                }
            }
            Stage::ExecuteSkills => {
                for deed in deeds()?.iter().flatten() {
                    let is_burial = !deed.changes.is_empty()
                        && deed.changes.iter().all(|change| removed(change).is_some());
                    let touches = deed.changes.iter().any(|change| changed(change) == id);
                    if !is_burial && (concerns(deed.source, deed.target) || touches) {
                        add(deed.source, deed.target, &|row| diff(row, deed, before));
                    }
                }
            }
            Stage::MergeDiffs => {
                for (&(id, slot), (value, count)) in &net_changes(timeline, id)? {
                    let earlier = before.entity(id).and_then(|entity| entity.value(slot));
                    add(id, None, &|row| {
                        let earlier = show(before, slot, earlier.unwrap_or(&Value::None));
                        let several = if *count > 1 {
                            format!("  from {count} diffs")
                        } else {
                            String::new()
                        };
                        row.with(
                            format!("{} {earlier} → ", before.schema().path(slot)),
                            Colour::TEXT,
                        )
                        .with(show(before, slot, value), Colour::ACCENT)
                        .with(several, Colour::MUTED)
                    });
                }
            }
            Stage::FilterDead => {
                for deed in deeds()?.iter().flatten() {
                    for id in
                        deed.changes.iter().filter_map(removed).filter(|&id| concerns(id, None))
                    {
                        let cause = format!("  by {}", deed.skill);
                        add(id, None, &|row| {
                            row.with("is removed", Colour::BAD).with(&cause, Colour::MUTED)
                        });
                    }
                }
                if let Some(outcome) = timeline.state().outcome() {
                    let text = format!("The run ends: {}", outcome.describe(timeline.sides()));
                    report.rows.insert(0, Row::default().with_bold(text, Colour::ACCENT));
                    report.count += 1;
                }
            }
        }
        Ok(report)
    }

    pub fn title(&self) -> String {
        let (name, meaning) = names(self.stage);
        format!("{name}: {meaning}")
    }

    /// Shows on the scene who acts on whom.
    pub fn add_links(&self, frame: &mut Frame) {
        let tokens =
            frame.tokens.iter().filter_map(|token| Some((token.pick.as_ref()?.entity, token)));
        let tokens: BTreeMap<_, _> = tokens.collect();
        let (stroke, fading) = match self.stage {
            Stage::BuildEdges => (Stroke::Dotted, 20),
            Stage::DecideIntents => (Stroke::Solid, 45),
            _ => (Stroke::Solid, 10),
        };
        let sample = self.pairs.iter().step_by(self.pairs.len().div_ceil(LINKS_MAX).max(1));
        let links = sample.filter_map(|(source, target)| {
            let (from, to) = (tokens.get(source)?, tokens.get(target)?);
            let colour = from.colour.mix(Colour::GROUND, fading);
            Some(Link { from: from.at, to: to.at, colour, stroke })
        });
        frame.links.extend(links);
    }

    /// A tab for each stage, over the rows.
    pub fn draw(&self, buffer: &mut Buffer, area: Rect) -> Vec<(Rect, Target)> {
        let (mut targets, mut lines) = (Vec::new(), area.rows());
        let Some(mut rest) = lines.next() else { return targets };
        widgets::fill(buffer, rest, widgets::RAISED);
        let is_roomy = rest.width >= 48;
        for (number, stage) in (1..).zip(Stage::ALL) {
            let is_current = stage == self.stage;
            let name = if is_roomy || is_current { names(stage).0 } else { "" };
            let text = format!(" {} ", format!("{number} {name}").trim_end());
            let tab = Rect { width: rest.width.min(text.len() as u16), ..rest };
            let colour = if is_current { Colour::ACCENT } else { Colour::MUTED };
            let row = Row::default().with_bold(text, colour);
            widgets::chip(buffer, tab, &row, is_current);
            targets.push((tab, Target::Stage(stage)));
            (rest.x, rest.width) = (tab.right(), rest.width - tab.width);
        }
        let subject =
            self.subject.as_ref().map(|title| format!(", for {title}")).unwrap_or_default();
        let hidden = self.count.saturating_sub(usize::from(area.height) - 1);
        let more = if hidden > 0 { format!(" +{hidden} more (Enter)") } else { String::new() };
        let meaning = format!("  {}{subject}", names(self.stage).1);
        widgets::row(
            buffer,
            rest,
            &Row::default().with(more, Colour::TEXT).with(meaning, Colour::MUTED),
        );
        let nothing = [Row::default().with(format!("nothing{subject}"), Colour::MUTED)];
        for (line, row) in lines.zip(if self.rows.is_empty() { &nothing[..] } else { &self.rows }) {
            widgets::row(
                buffer,
                Rect { x: line.x + 1, width: line.width.saturating_sub(2), ..line },
                row,
            );
            targets.extend(row.pick.clone().map(|pick| (line, Target::Pick(pick))));
        }
        targets
    }
}

fn removed(change: &Change) -> Option<Id> {
    if let Change::Remove { id } = change { Some(*id) } else { None }
}

fn changed(change: &Change) -> Option<Id> {
    if let Change::Add { id, .. } | Change::Set { id, .. } = change { Some(*id) } else { None }
}

/// The changes come before the rolls, which are long.
fn diff(row: Row, deed: &Deed, before: &Snapshot) -> Row {
    let target = deed.target.map(|id| format!(" on {}", before.title(id))).unwrap_or_default();
    let field = |id: Id, slot: Slot| match id {
        _ if id == Id::WORLD || id == deed.target.unwrap_or(deed.source) => {
            before.schema().path(slot)
        }
        _ => format!("#{id}.{}", before.schema().path(slot)),
    };
    let changes = deed.changes.iter().filter_map(|change| match change {
        Change::Add { id, slot, delta } => Some(format!("{} {delta:+}", field(*id, *slot))),
        Change::Set { id, slot, value } => {
            let value = show(before, *slot, value.as_ref().unwrap_or(&Value::None));
            Some(format!("{} = {value}", field(*id, *slot)))
        }
        Change::Spawn { id, .. } => Some(format!("#{id} appears")),
        _ => None,
    });
    let notes = deed.notes.iter().map(|(name, number)| format!("{name} {number}"));
    let rolls = deed.rolls.iter().map(|roll| format!("d{}={}", roll.sides, roll.value));
    let row = row.with(format!("{}{target}: ", deed.skill), Colour::TEXT);
    let row = match deed.changes.is_empty() {
        true => row.with("no change", Colour::MUTED),
        false => row.with(listed(changes, ", "), Colour::ACCENT),
    };
    row.with(format!("  {}", listed(notes.chain(rolls), " ")), Colour::MUTED)
}

fn listed(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut told: Vec<String> = items.by_ref().take(DETAILS_MAX).collect();
    told.extend(items.next().map(|_| "…".to_owned()));
    told.join(separator)
}

/// For each field that a tick wrote, its last value and the number of diffs.
type NetChanges = BTreeMap<(Id, Slot), (Value<'static>, u64)>;

/// Of the present tick, for one entity or for all.
pub(super) fn net_changes(timeline: &Timeline, only: Option<Id>) -> Result<NetChanges> {
    let (before, mut net) = (timeline.before(), NetChanges::new());
    let Some(record) = timeline.record() else { return Ok(net) };
    for change in record.deeds(before.schema())?.into_iter().flat_map(|deed| deed.changes) {
        let (Change::Add { id, slot, .. } | Change::Set { id, slot, .. }) = change else {
            continue;
        };
        if only.is_some_and(|only| only != id) {
            continue;
        }
        let (now, count) = net.entry((id, slot)).or_insert_with(|| {
            let first = before.entity(id).and_then(|entity| entity.value(slot));
            (first.cloned().unwrap_or(Value::None), 0)
        });
        *count += 1;
        *now = match change {
            Change::Add { delta, .. } => Value::Int(now.as_int().unwrap_or(0).wrapping_add(delta)),
            Change::Set { value: Some(value), .. } => value.into_owned(),
            _ => Value::None,
        };
    }
    Ok(net)
}
