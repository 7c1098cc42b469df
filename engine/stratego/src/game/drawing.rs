//! From a recorded state to its [`Picture`].

use std::collections::BTreeMap;

use tickwright_core::{
    Deed, EntityView, Id, Snapshot,
    frame::{Frame, Look, Mark, Moment, Pick},
};

use super::{
    Stratego,
    log::{changed, field},
    stages::ATTACK,
    state::{Progress, Unit},
};
use crate::{Colour, Picture, Turn, picture};

/// The turns that a picture lists.
const LOG_TURNS: u32 = 24;
/// The ticks that are read at once to find them, so that stepping back seldom has to.
const TICKS_READ: u64 = 96;

pub(super) fn points_of_view() -> Vec<String> {
    ["referee", "red", "blue"].map(str::to_owned).into()
}

pub(super) fn draw(game: &Stratego, moment: &Moment, look: &Look) -> Frame {
    let units: Vec<(Id, Unit)> =
        moment.state.entities().filter_map(|one| unit(moment.state, &one)).collect();
    let referee =
        Progress::shown_in(moment.state).referee(&game.rules, units.iter().map(|(_, unit)| unit));
    let [red, blue] = Colour::ALL.map(|colour| referee.view(colour));
    let (names, turns) = (Colour::ALL.map(|colour| game.name(colour)), latest_turns(moment));
    let picture = match look.point_of_view {
        0 => Picture::new(&red, names, &turns).also_seeing(&blue),
        1 => Picture::new(&red, names, &turns),
        _ => Picture::new(&blue, names, &turns),
    };
    let mut frame = picture.draw(look.room.map(|(_, rows)| rows));
    // A pick leads to the inspector, which shows every rank.
    for token in frame.tokens.iter_mut().filter(|_| look.point_of_view == 0) {
        let found = units.iter().find(|(_, unit)| unit.start.index() == token.id as usize);
        token.pick = found.map(|(id, _)| Pick::entity(*id));
    }
    frame
}

fn unit(state: &Snapshot, entity: &EntityView) -> Option<(Id, Unit)> {
    let id = entity.id();
    let unit = Unit {
        colour: field(state, id, "colour")?,
        rank: field(state, id, "rank")?,
        square: field(state, id, "square")?,
        start: field(state, id, "start")?,
        moved: field(state, id, "moved")?,
        revealed: field(state, id, "revealed")?,
    };
    Some((id, unit))
}

/// A state holds two turns. The earlier ones come from the run's history.
fn latest_turns(moment: &Moment) -> Vec<Turn> {
    moment.cached(|known: &mut BTreeMap<u32, Turn>| {
        let learn = |known: &mut BTreeMap<u32, Turn>, state: &Snapshot| {
            let turns = Progress::shown_in(state).last_turns().into_iter().flatten();
            known.extend(turns.map(|turn| (turn.number, turn)));
        };
        learn(known, moment.state);
        let (tick, last) = (moment.state.tick(), Progress::shown_in(moment.state).turns);
        let listed = if moment.history.is_some() { LOG_TURNS } else { 2 };
        let wanted = last.saturating_sub(listed - 1).max(1)..=last;
        if let Some(history) = moment.history
            && wanted.clone().any(|number| !known.contains_key(&number))
        {
            // A history that cannot be read only leaves the list short.
            let ticks = tick.saturating_sub(TICKS_READ).max(1)..=tick;
            let _ = history.each_tick(ticks, &mut |before, _| learn(known, before));
        }
        wanted.filter_map(|number| known.get(&number).copied()).collect()
    })
}

pub(super) fn mark(before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
    let attack = deeds.iter().find(|deed| deed.skill == ATTACK.name())?;
    let colour: Colour = field(before, attack.source, "colour")?;
    let played = deeds.iter().find_map(|deed| changed(before, deed, &format!("{colour}_last")));
    picture::mark(Turn { number: 0, colour, played })
}
