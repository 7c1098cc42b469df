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

/// A resource that a system seldom needs. `Res` is looked up on every tick, and those look-ups are
/// a large share of so small a tick; a query costs nothing until it is used.
type Seldom<'w, 's, R> = Query<'w, 's, R>;

const DECLARED: &str = "the game has declared its resources";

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
pub(super) fn build_edges(
    tick: Res<Tick>,
    progress: Seldom<&Progress>,
    units: Query<(&Identity, &Unit)>,
    mut table: ResMut<Table>,
) {
    if !tick.is_fresh() && table.referee.turns() > 0 {
        return;
    }
    let progress = progress.single().expect(DECLARED);
    let mut units: Vec<_> = units.iter().collect();
    units.sort_unstable_by_key(|(identity, _)| identity.id);
    table.referee =
        super::referee_of(progress, &table.referee.rules, units.iter().map(|(_, unit)| *unit));
    for (identity, unit) in units.into_iter().rev() {
        table.entities[unit.start.index()] = *identity;
    }
}

/// The intents are the players' inputs, which `Game::check_input` has held against the edges.
pub(super) fn execute(
    tick: Res<Tick>,
    inputs: Res<Inputs<Input>>,
    mut table: ResMut<Table>,
    mut diffs: ResMut<Diffs<Effect>>,
) {
    for (seat, input) in inputs.iter() {
        let colour = Colour::of_seat(*seat);
        table.referee.take(colour, input);
        match input {
            Input::Move(_) => emit_move(&tick, &table, colour, &mut diffs),
            Input::Setup(setup) => {
                let mut action = diffs.act(&tick, &Identity::WORLD, SET_UP);
                for (square, rank) in setup.pieces(colour) {
                    action.emit(Effect::Place(Unit::new(square, colour, rank)));
                }
            }
            Input::Refused { attempt, .. } => {
                let mut action = diffs.act(&tick, &Identity::WORLD, REFUSE);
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

pub(super) fn merge(
    mut diffs: ResMut<Diffs<Effect>>,
    mut table: ResMut<Table>,
    mut progress: ResMut<Progress>,
    mut units: Query<&mut Unit>,
    mut ledger: ResMut<Ledger>,
) {
    let mut edit = |ledger: &mut Ledger, piece: Id, cause: Cause, change: &dyn Fn(&mut Unit)| {
        let unit = ledger.entity(piece).and_then(|entity| units.get_mut(entity).ok());
        ledger.edit(piece, &mut *unit.expect("the referee's pieces are entities"), cause, change);
    };
    // One system emitted these, in an order that storage has no part in.
    diffs.merge(|effect, cause| match *effect {
        Effect::Place(unit) => _ = ledger.spawn(unit.key(), unit, cause),
        Effect::Advance { piece, square, is_revealed } => {
            edit(&mut ledger, piece, cause, &|unit| {
                (unit.square, unit.moved, unit.revealed) = (square, true, is_revealed);
            })
        }
        Effect::Reveal(piece) => edit(&mut ledger, piece, cause, &|unit| unit.revealed = true),
        Effect::Capture { piece, by, skill } => table.fallen.push((piece, by, skill)),
        Effect::EndTurn => {
            ledger
                .edit(Id::WORLD, &mut *progress, cause, |progress| progress.follow(&table.referee));
        }
    });
}

pub(super) fn filter_dead(
    mut table: ResMut<Table>,
    inputs: Seldom<&Inputs<Input>>,
    mut progress: Seldom<&mut Progress>,
    mut ledger: Seldom<&mut Ledger>,
) {
    table.referee.judge();
    if table.fallen.is_empty() && table.referee.verdict().is_none() {
        return;
    }
    let mut ledger = ledger.single_mut().expect(DECLARED);
    for (piece, by, skill) in table.fallen.drain(..) {
        ledger.remove(piece, Cause::new(by, skill).aimed_at(piece));
    }
    if let Some(verdict) = table.referee.verdict() {
        let mut progress = progress.single_mut().expect(DECLARED);
        let cause = Cause::new(Id::WORLD, JUDGE);
        ledger.edit(Id::WORLD, &mut *progress, cause, |progress| progress.result = Some(verdict));
        let reason = explain(verdict, inputs.single().expect(DECLARED));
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
