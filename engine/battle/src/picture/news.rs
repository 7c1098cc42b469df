//! The log under the field. Few of its lines fit, so what matters most comes first.

use std::collections::BTreeSet;

use tickwright_core::{
    Deed, Id,
    frame::{Colour, Panel, Pick, Row},
};

use super::Painter;
use crate::{
    log::Scene,
    skills::{heal::HEAL, movement::MOVE},
    tabletop,
};

/// The most monsters whose hp is accounted for, and the most actions that are told.
const TOLD_MAX: usize = 24;

impl Painter<'_> {
    pub(super) fn news(&self) -> Panel {
        let selected = self.selected.and_then(|id| self.figure(id));
        let title = match selected {
            Some(figure) => format!("Log of {}", self.reader.title(&figure)),
            None => "Log".to_owned(),
        };
        let deeds = self.moment.deeds.iter();
        let deeds = deeds.filter(|deed| selected.is_none() || self.involves_selected(deed));
        if self.reader.battle.tabletop.is_some() {
            return Panel::below(title, self.round(deeds));
        }
        let scene = Scene { species: &self.reader.battle.species, before: self.moment.before };
        let subjects = self.subjects(deeds.clone());
        let touches = |deed: &&Deed| subjects.contains(&deed.target.unwrap_or(deed.source));
        let mut balances = scene.balances(self.moment.deeds.iter().filter(touches));
        balances.sort_by_key(|(id, _)| self.moment.state.entity(*id).is_some());

        let aimed = deeds.clone().filter(|deed| deed.target.is_some());
        let first = |is_wanted: &dyn Fn(&Deed) -> bool| {
            Vec::from_iter(aimed.clone().filter(|deed| is_wanted(deed)).take(TOLD_MAX))
        };
        let actions = [
            first(&|deed| self.reader.hp_change(deed) != 0),
            first(&|deed| deed.skill != MOVE.name() && self.reader.hp_change(deed) == 0),
            first(&|deed| deed.skill == MOVE.name()),
        ];
        let actions =
            actions.iter().flatten().take(TOLD_MAX).filter_map(|deed| {
                Some(self.row(&scene.action(deed)?, [deed.source, deed.target?]))
            });
        let balances = balances.iter().map(|(id, line)| self.row(line, [*id]));
        let summary = (aimed.clone().count() > TOLD_MAX).then(|| self.summary(aimed.clone()));
        Panel::below(title, summary.into_iter().chain(balances).chain(actions))
    }

    /// A tabletop round, in the order played. A long one is told by its skills and heaviest blows.
    fn round<'d>(&self, deeds: impl Iterator<Item = &'d Deed<'d>>) -> Vec<Row> {
        let mut told =
            Vec::from_iter(deeds.filter(|deed| tabletop::log::is_told(deed)).enumerate());
        let aimed = told.iter().map(|(_, deed)| *deed).filter(|deed| deed.target.is_some());
        let summary = (told.len() > TOLD_MAX).then(|| self.summary(aimed));
        told.sort_by_cached_key(|(_, deed)| {
            let weight = self.reader.hp_change(deed).unsigned_abs();
            (!tabletop::log::is_casting(deed), std::cmp::Reverse(weight))
        });
        told.truncate(TOLD_MAX);
        told.sort_by_key(|(position, _)| *position);
        let rows = told.into_iter().filter_map(|(_, deed)| {
            let line = tabletop::log::line(self.moment.before, deed)?;
            Some(self.row(&line, [deed.source, deed.target.unwrap_or(deed.source)]))
        });
        summary.into_iter().chain(rows).collect()
    }

    /// Those whose hp is told: the fallen first, and then the targets.
    fn subjects<'d>(&self, deeds: impl Iterator<Item = &'d Deed<'d>>) -> BTreeSet<Id> {
        let fallen = self.fallen.iter().map(|figure| figure.id).filter(|_| self.selected.is_none());
        let struck = deeds.filter(|deed| self.reader.hp_change(deed) != 0);
        let mut subjects = BTreeSet::new();
        for id in fallen.chain(struck.map(|deed| deed.target.unwrap_or(deed.source))) {
            subjects.insert(id);
            if subjects.len() == TOLD_MAX {
                break;
            }
        }
        subjects
    }

    fn summary<'d>(&self, deeds: impl Iterator<Item = &'d Deed<'d>>) -> Row {
        let (mut moves, mut attacks, mut hits, mut damage) = (0, 0, 0, 0_i64);
        for deed in deeds {
            moves += u64::from(deed.skill == MOVE.name());
            if deed.skill != MOVE.name() && deed.skill != HEAL.name() {
                let change = self.reader.hp_change(deed);
                (attacks, hits) = (attacks + 1, hits + u64::from(change != 0));
                damage = damage.saturating_sub(change);
            }
        }
        let text = format!("Moves {moves} · attacks {attacks} · hits {hits} · damage {damage}");
        Row::default().with_bold(text, Colour::TEXT)
    }

    /// A line of the log, with these monsters' names in their teams' colours.
    fn row<const N: usize>(&self, mut line: &str, named: [Id; N]) -> Row {
        let mut row = Row { pick: named.first().copied().map(Pick::entity), ..Row::default() };
        for figure in named.into_iter().filter_map(|id| self.figure(id)) {
            let title = self.reader.title(&figure);
            let Some((before, after)) = line.split_once(&title) else { continue };
            let name = format!("{} {title}", figure.glyph());
            (row, line) = (row.with(before, Colour::TEXT).with(name, figure.colour()), after);
        }
        if let Some(rest) = line.strip_prefix(" dies") {
            (row, line) = (row.with_bold(" dies", Colour::BAD), rest);
        }
        match line.split_once(": ").filter(|_| N > 1) {
            Some((what, rolls)) => {
                row.with(what, Colour::TEXT).with(format!(": {rolls}"), Colour::MUTED)
            }
            None => row.with(line, Colour::TEXT),
        }
    }
}
