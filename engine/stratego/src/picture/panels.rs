//! The players, their losses, and the log.

use tickwright_core::frame::{Bar, Colour as Paint, Panel, Row};

use super::{Picture, shape};
use crate::{Colour, Ending, Rank, Survivor, Turn, Verdict};

/// Strongest first, and then those that never move.
fn ranks() -> impl Iterator<Item = Rank> {
    Rank::ALL.into_iter().rev().filter(|rank| rank.can_move()).chain([Rank::Bomb, Rank::Flag])
}

fn badge(colour: Colour) -> Row {
    Row::default().with(format!("{} ", shape(colour).glyph()), Picture::paint(colour))
}

impl Picture<'_> {
    /// The far side first, as on the board. A bar is the strength that a side has left.
    pub(super) fn players(&self) -> Panel {
        let (view, army) = (self.view, self.view.rules().army);
        let has_begun = |colour| view.turns() > 0 || view.pieces().any(|(_, p)| p.colour == colour);
        let is_on = Colour::ALL.into_iter().all(has_begun) && view.verdict().is_none();
        let player = |colour: Colour| {
            let strength = |counts: [u8; 12]| {
                ranks()
                    .map(|rank| i64::from(rank.strength()) * i64::from(counts[rank.index()]))
                    .sum::<i64>()
            };
            let (whole, lost) = (strength(army.counts()), strength(view.captured(colour)));
            let is_due = is_on && view.to_move() == colour;
            let name = format!("{:<16.16}", self.names[colour.index()]);
            let row =
                badge(colour).with_bold(name, if is_due { Paint::WHITE } else { Paint::MUTED });
            let row = row.with(if is_due { " ◂" } else { "  " }, Paint::ACCENT);
            Row { bar: Some(Bar::new(whole - lost, whole, Self::paint(colour))), ..row }
        };
        let title = match view.verdict() {
            Some(verdict) => in_words(verdict),
            None if is_on => format!("Move {}: {} to play", view.turns() / 2 + 1, view.to_move()),
            None => "Setting up".to_owned(),
        };
        Panel::beside(title, [view.colour().opponent(), view.colour()].map(player))
    }

    pub(super) fn losses(&self, is_roomy: bool) -> Panel {
        let (view, army) = (self.view, self.view.rules().army);
        if !is_roomy {
            let rows =
                [view.colour().opponent(), view.colour()].map(|colour| self.brief_losses(colour));
            return Panel::beside("Captured", rows.concat());
        }
        let row = |rank: Rank| {
            let mut row = Row::default().with_bold(format!("{} ", rank.symbol()), Paint::TEXT);
            row = row.with(format!("{rank:<11}"), Paint::MUTED);
            for colour in Colour::ALL {
                let count = usize::from(army.count(rank));
                let lost = usize::from(view.captured(colour)[rank.index()]).min(count);
                let left = shape(colour).glyph().to_string().repeat(count - lost);
                let lost = format!("{:<1$}", "×".repeat(lost), 10 - (count - lost));
                row = row.with(left, Self::paint(colour)).with(lost, Paint::MUTED);
            }
            row
        };
        Panel::beside("Armies (× captured)", ranks().filter(|&rank| army.count(rank) > 0).map(row))
    }

    /// Such as `9 7×2 2×5`, on as many rows as it takes.
    fn brief_losses(&self, colour: Colour) -> Vec<Row> {
        let mut rows = vec![badge(colour)];
        for rank in ranks() {
            let text = match self.view.captured(colour)[rank.index()] {
                0 => continue,
                1 => format!("{} ", rank.symbol()),
                count => format!("{}×{count} ", rank.symbol()),
            };
            if rows
                .last()
                .is_some_and(|row| row.text().chars().count() + text.len() > self.panel_columns)
            {
                rows.push(Row::plain("  "));
            }
            let last = rows.pop().unwrap_or_default();
            rows.push(last.with(text, Paint::TEXT));
        }
        rows
    }

    pub(super) fn log(&self) -> Panel {
        Panel::beside("Moves", self.turns.iter().rev().map(|&turn| log_row(turn)))
    }
}

/// Each rank is in its side's colour.
fn log_row(Turn { number, colour, played }: Turn) -> Row {
    let mut row = Row::default().with(format!("{:>3} ", number.div_ceil(2)), Paint::MUTED);
    row.spans.extend(badge(colour).spans);
    let Some(played) = played else { return row.with("refused: loses the turn", Paint::BAD) };
    row = row.with(format!("{:<8}", played.step.to_string()), Paint::TEXT);
    let Some(fight) = played.fight else { return row };
    let verb = match fight.survivor() {
        Survivor::Attacker => " takes ",
        Survivor::Defender => " falls to ",
        Survivor::Neither => " falls with ",
    };
    row.with_bold(fight.attacker.symbol(), Picture::paint(colour))
        .with(verb, Paint::MUTED)
        .with_bold(fight.defender.symbol(), Picture::paint(colour.opponent()))
}

fn in_words(Verdict { winner, ending }: Verdict) -> String {
    let why = match (ending, winner) {
        (Ending::Flag, _) => "flag taken".to_owned(),
        (Ending::NoMove, Some(winner)) => format!("{} cannot move", winner.opponent()),
        (Ending::NoMove, None) => "nobody can move".to_owned(),
        (Ending::MoveLimit, _) => "move limit".to_owned(),
        (Ending::Forfeit(fault), _) => format!("forfeit, {fault}"),
        (Ending::Resignation | Ending::Agreement, _) => ending.name().to_owned(),
    };
    format!("{}: {why}", winner.map_or("Drawn", |winner| ["Red wins", "Blue wins"][winner.index()]))
}
