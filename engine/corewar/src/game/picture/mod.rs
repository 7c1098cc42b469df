//! A match as a frame: the core, and panels about it.

mod code;
mod map;
mod story;
mod warriors;

use std::sync::Arc;

use tickwright_core::frame::{self, Colour, Frame, Layout, Look, Moment, Panel, Pick, Row};
use tickwright_core::{Change, Deed, Id};

use super::Match;
use super::debugger::Break;
use super::execute::END_ROUND;
use super::listing::Listing;
use super::log::{ending, note};
use super::trace::{Access, Situation, Step, Stored, Trace};
use super::tracer::DIE;

/// What is worked out once for a run.
pub(super) struct Studio {
    pub trace: Trace,
    pub listing: Listing,
}

impl Studio {
    /// Works on the state of `moment`, unless no match could hold it.
    pub fn open<R>(
        rules: &Arc<Match>,
        moment: &Moment,
        work: impl FnOnce(&mut Self, &Stored) -> R,
    ) -> Option<R> {
        let state = Stored::read(moment.state, rules)?;
        moment.cached(|kept: &mut Option<Self>| {
            let studio = kept.get_or_insert_with(|| Self {
                trace: Trace::new(rules.clone()),
                listing: Listing::new(rules.clone()),
            });
            studio.trace.locate(&state).then(|| work(studio, &state))
        })
    }
}

/// What the debugger adds to a picture.
#[derive(Clone, Copy)]
pub(super) struct Extras<'a> {
    pub breaks: &'a [Break],
    /// The one kind of use that the map shows.
    pub layer: Option<Access>,
}

/// What the eye is on.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub cell: u32,
    /// The warrior whose queue is shown, and whose labels come first.
    pub warrior: usize,
}

impl Cursor {
    /// The selected cell; or else where the selected warrior, or the next to move, runs next.
    pub fn of(look: &Look, now: &Situation) -> Self {
        let selected = look.selected.as_ref();
        let cell =
            selected.and_then(|pick| pick.item_of("core")).filter(|&at| at < now.core_size());
        let owner = cell.and_then(|cell| now.marks[cell as usize].owner());
        let warrior = (selected.map(|pick| pick.entity.number() as usize))
            .filter(|&warrior| warrior < now.contenders.len())
            .or(owner.map(|touch| touch.warrior.into()))
            .unwrap_or(now.mars.progress().turn);
        let contender = &now.contenders[warrior];
        let last = contender.death.map_or(contender.position, |death| death.step.pc);
        Self { cell: cell.or(now.mars.queue(warrior).next()).unwrap_or(last), warrior }
    }
}

pub(super) fn cell_pick(address: u32) -> Pick {
    Pick::field(Id::WORLD, format!("core.{address}"))
}

struct Painter<'a> {
    now: &'a Situation,
    listing: &'a Listing,
    look: &'a Look,
    extras: Option<Extras<'a>>,
    cursor: Cursor,
    /// What the next step will do, if the debugger is looking.
    next: Option<Step>,
    /// The digits of the last address.
    digits: usize,
}

pub(super) fn paint(
    now: &Situation,
    listing: &Listing,
    state: &Stored,
    look: &Look,
    extras: Option<Extras>,
) -> Frame {
    let painter = Painter {
        now,
        listing,
        look,
        extras,
        cursor: Cursor::of(look, now),
        next: extras.and_then(|_| now.preview()),
        digits: (now.core_size() - 1).max(1).ilog10() as usize + 1,
    };
    let mut frame = Frame { layout: Layout::Board, ..Frame::default() };
    painter.map(&mut frame);
    frame.panels = vec![painter.standings(state), painter.code(), painter.queue()];
    frame.panels.extend(painter.breaks().into_iter().chain(painter.pspace()));
    frame.panels.push(painter.story());
    frame
}

/// For a state that an edit has made impossible.
pub(super) fn apology() -> Frame {
    let row = Row::default().with("No match can reach this state.", Colour::BAD);
    Frame { panels: vec![Panel::below("Core War", [row])], ..Frame::default() }
}

/// A round's end, or else the first warrior to die.
pub(super) fn mark(names: &[String], deeds: &[Deed]) -> Option<frame::Mark> {
    if let Some(end) =
        deeds.iter().rfind(|deed| deed.skill == END_ROUND.name() && !deed.notes.is_empty())
    {
        let survivors = note(end, "survivors").cast_unsigned();
        let (glyph, colour) = match survivors.is_power_of_two() {
            true => ('◆', Colour::team(survivors.ilog2() as usize)),
            false => ('◇', Colour::MUTED),
        };
        return Some(frame::Mark { glyph, colour, text: ending(names, end) });
    }
    deeds.iter().filter(|deed| deed.skill == DIE.name()).find_map(|deed| {
        let Change::Add { id, .. } = deed.changes.first()? else { return None };
        let warrior = id.number() as usize;
        let text = format!("{} dies in cycle {}", names.get(warrior)?, note(deed, "cycle"));
        Some(frame::Mark { glyph: '×', colour: Colour::team(warrior), text })
    })
}

impl Painter<'_> {
    fn name(&self, warrior: impl Into<usize>) -> &str {
        &self.listing.names[warrior.into()]
    }

    /// The rows that the scene has, which tell how much room there is.
    fn height(&self) -> usize {
        self.look.room.map_or(30, |(_, rows)| rows.into())
    }
}

/// Exactly `width` characters.
fn fitted(text: &str, width: usize) -> String {
    match text.chars().count() > width {
        true => text.chars().take(width.saturating_sub(1)).chain(['…']).collect(),
        false => format!("{text:width$}"),
    }
}
