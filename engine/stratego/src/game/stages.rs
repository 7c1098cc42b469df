//! A tick: one turn, or the setups. The referee is the working copy that the execute stage plays
//! on, and the merge commits what it did to the pieces.

use std::borrow::Cow;

use tickwright_core::prelude::*;

use super::state::{Progress, Unit};
use crate::{Colour, Ending, Input, Played, Referee, Square, Survivor, Verdict, input::one_line};

pub(super) const SET_UP: Skill = Skill::new("set up");
pub(super) const MOVE: Skill = Skill::new("move");
pub(super) const ATTACK: Skill = Skill::new("attack");
pub(super) const DEFEND: Skill = Skill::new("defend");
pub(super) const REFUSE: Skill = Skill::new("refuse");
pub(super) const JUDGE: Skill = Skill::new("judge");

/// A cache of the state, rebuilt on a fresh tick. Its legal moves are the edges.
#[derive(Resource)]
pub(super) struct Table {
    pub(super) referee: Referee,
    /// Each piece's entity, by its starting square.
    pub(super) entities: [Identity; 100],
    /// This tick's captures: the piece, the piece that beat it, and how.
    fallen: Vec<(Id, Id, Skill)>,
}

impl Table {
    pub(super) fn new(rules: &crate::Rules) -> Self {
        Self { referee: Referee::new(rules), entities: [Identity::WORLD; 100], fallen: Vec::new() }
    }
}

pub(super) type Units<'w, 's> = Query<'w, 's, (&'static Identity, &'static mut Unit)>;

#[derive(Debug)]
pub(super) enum Effect {
    Place(Unit),
    /// A piece moved or attacked, and now stands here.
    Advance {
        piece: Id,
        square: Square,
        is_revealed: bool,
    },
    /// A piece was attacked.
    Reveal(Id),
    Capture {
        piece: Id,
        by: Id,
        skill: Skill,
    },
    EndTurn,
}

/// The tick before has listed the legal moves already, to see whether the game was over. So there
/// is work only when there was no such tick, or when it spawned the pieces.
#[inline]
pub(super) fn build_edges(tick: &Tick, progress: &Progress, units: &Units, table: &mut Table) {
    if !tick.is_fresh() && table.referee.turns() > 0 {
        return;
    }
    let mut units: Vec<_> = units.iter().collect();
    units.sort_unstable_by_key(|(identity, _)| identity.id);
    table.referee =
        super::referee_of(progress, &table.referee.rules, units.iter().map(|(_, unit)| *unit));
    for (identity, unit) in units.into_iter().rev() {
        table.entities[unit.start.index()] = *identity;
    }
}

/// The intents are the players' inputs, which `Game::check_input` has held against the edges.
#[inline]
pub(super) fn execute(
    tick: &Tick,
    inputs: &Inputs<Input>,
    table: &mut Table,
    diffs: &mut Diffs<Effect>,
) {
    for (seat, input) in inputs.iter() {
        let colour = Colour::of_seat(*seat);
        table.referee.take(colour, input);
        match input {
            Input::Move(_) => emit_move(tick, table, colour, diffs),
            Input::Setup(setup) => {
                let mut action = diffs.act(tick, &Identity::WORLD, SET_UP);
                for (square, rank) in setup.pieces(colour) {
                    action.emit(Effect::Place(Unit::new(square, colour, rank)));
                }
            }
            Input::Refused { attempt, .. } => {
                let mut action = diffs.act(tick, &Identity::WORLD, REFUSE);
                if let Some(step) = attempt {
                    action.note("from", step.from.0.into()).note("to", step.to.0.into());
                }
                action.emit(Effect::EndTurn);
            }
            _ => {}
        }
    }
}

#[inline]
fn emit_move(tick: &Tick, table: &Table, colour: Colour, diffs: &mut Diffs<Effect>) {
    let knowledge = &table.referee.knowledge;
    let Some(Played { step, piece, target, fight }) =
        knowledge.last_turns[colour.index()].and_then(|turn| turn.played)
    else {
        return;
    };
    let mover = &table.entities[piece.index()];
    let Some((target, fight)) = target.zip(fight) else {
        let is_revealed =
            knowledge.board[step.to.index()].is_some_and(|token| token.shown.is_some());
        let mut action = diffs.act(tick, mover, MOVE);
        action.emit(Effect::Advance { piece: mover.id, square: step.to, is_revealed });
        return action.emit(Effect::EndTurn);
    };
    let (defender, survivor) = (&table.entities[target.index()], fight.survivor());
    let mut action = diffs.act(tick, mover, ATTACK);
    action.aim_at(defender.id);
    let square = if survivor == Survivor::Attacker { step.to } else { step.from };
    action.emit(Effect::Advance { piece: mover.id, square, is_revealed: true });
    action.emit(Effect::Reveal(defender.id));
    action.emit(Effect::EndTurn);
    if survivor != Survivor::Defender {
        action.emit(Effect::Capture { piece: defender.id, by: mover.id, skill: ATTACK });
    }
    if survivor != Survivor::Attacker {
        action.emit(Effect::Capture { piece: mover.id, by: defender.id, skill: DEFEND });
    }
}

#[inline]
pub(super) fn merge(
    diffs: &mut Diffs<Effect>,
    table: &mut Table,
    progress: &mut Progress,
    units: &mut Units,
    ledger: &mut Ledger,
) {
    let mut edit = |ledger: &mut Ledger, piece: Id, cause: Cause, change: &dyn Fn(&mut Unit)| {
        let unit = ledger.entity(piece).and_then(|entity| units.get_mut(entity).ok());
        let (_, mut unit) = unit.expect("the referee's pieces are entities");
        ledger.edit(piece, &mut *unit, cause, change);
    };
    // One system emitted these, in an order that storage has no part in.
    diffs.merge(|effect, cause| match *effect {
        Effect::Place(unit) => _ = ledger.spawn(unit.key(), unit, cause),
        Effect::Advance { piece, square, is_revealed } => edit(ledger, piece, cause, &|unit| {
            (unit.square, unit.moved, unit.revealed) = (square, true, is_revealed);
        }),
        Effect::Reveal(piece) => edit(ledger, piece, cause, &|unit| unit.revealed = true),
        Effect::Capture { piece, by, skill } => table.fallen.push((piece, by, skill)),
        Effect::EndTurn => {
            ledger.edit(Id::WORLD, progress, cause, |progress| progress.follow(&table.referee));
        }
    });
}

#[inline]
pub(super) fn filter_dead(
    table: &mut Table,
    inputs: &Inputs<Input>,
    progress: &mut Progress,
    ledger: &mut Ledger,
) {
    table.referee.judge();
    for (piece, by, skill) in table.fallen.drain(..) {
        ledger.remove(piece, Cause::new(by, skill).aimed_at(piece));
    }
    if let Some(verdict) = table.referee.verdict() {
        let cause = Cause::new(Id::WORLD, JUDGE);
        ledger.edit(Id::WORLD, progress, cause, |progress| progress.result = Some(verdict));
        let reason = explain(verdict, inputs);
        ledger.finish(match verdict.winner {
            Some(winner) => Outcome::win(winner.seat().0, reason),
            None => Outcome::draw(reason),
        });
    }
}

/// Why the game ended, with what the inputs say of a forfeit.
pub(super) fn explain(verdict: Verdict, inputs: &[(Seat, Input)]) -> Cow<'static, str> {
    let fault = match (verdict.ending, verdict.winner) {
        (Ending::Flag, _) => return "flag captured".into(),
        (Ending::NoMove, Some(_)) => return "the opponent cannot move".into(),
        (Ending::NoMove, None) => return "neither side can move".into(),
        (Ending::MoveLimit, _) => return "move limit reached".into(),
        (Ending::Resignation, _) => return "resignation".into(),
        (Ending::Agreement, _) => return "agreed".into(),
        (Ending::Forfeit(fault), _) => fault,
    };
    let details = inputs.iter().filter_map(|(_, input)| match input {
        Input::Refused { attempt: Some(step), reason } => Some(format!("{step} {reason}")),
        Input::Refused { reason, .. } | Input::Forfeit { reason, .. } => Some(reason.clone()),
        _ => None,
    });
    let details = details.map(|detail| one_line(&detail)).filter(|detail| !detail.is_empty());
    match details.collect::<Vec<_>>().join("; ") {
        details if details.is_empty() => format!("forfeit, {fault}").into(),
        details => format!("forfeit, {fault}: {details}").into(),
    }
}
