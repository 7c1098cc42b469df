//! The game as the engine's state, and the way back from that to a referee.

use tickwright_core::{Kind, Scalar, Snapshot, Value, prelude::*};

use super::log::field;
use crate::{
    Colour, Ending, Fight, Move, Played, Position, Rank, Referee, Square, Turn, Verdict,
    knowledge::Token,
    repetition::{Repetition, Shuttle},
};

/// A piece on the board.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(super) struct Unit {
    pub(super) colour: Colour,
    pub(super) rank: Rank,
    pub(super) square: Square,
    pub(super) start: Square,
    pub(super) moved: bool,
    pub(super) revealed: bool,
}
state!(Unit { colour, rank, square, start, moved, revealed });

impl Unit {
    pub(super) fn new(square: Square, colour: Colour, rank: Rank) -> Self {
        Self { colour, rank, square, start: square, moved: false, revealed: false }
    }

    pub(super) fn key(&self) -> SpawnKey {
        SpawnKey::new(&[self.start.index() as u64])
    }
}

/// All that is not a piece. What has been captured is what the armies lack.
#[derive(Resource, Clone, Debug, Default)]
pub(super) struct Progress {
    pub(super) to_move: Colour,
    pub(super) turns: u32,
    pub(super) result: Option<Verdict>,
    red_last: Option<Played>,
    blue_last: Option<Played>,
    red_refusals: u8,
    blue_refusals: u8,
    red_crossings: u64,
    blue_crossings: u64,
    red_chase: u32,
    blue_chase: u32,
    chase_moves: List<Move>,
}
state!(Progress {
    to_move,
    turns,
    result,
    red_last,
    blue_last,
    red_refusals,
    blue_refusals,
    red_crossings,
    blue_crossings,
    red_chase,
    blue_chase,
    chase_moves,
});

impl Progress {
    /// As much of a recorded state as a picture shows: not what the repetition rules remember.
    pub(super) fn shown_in(state: &Snapshot) -> Self {
        Self {
            to_move: field(state, Id::WORLD, "to_move").unwrap_or_default(),
            turns: field(state, Id::WORLD, "turns").unwrap_or_default(),
            result: field(state, Id::WORLD, "result"),
            red_last: field(state, Id::WORLD, "red_last"),
            blue_last: field(state, Id::WORLD, "blue_last"),
            ..Self::default()
        }
    }

    /// By colour.
    pub(super) fn last_turns(&self) -> [Option<Turn>; 2] {
        [(Colour::Red, self.red_last), (Colour::Blue, self.blue_last)].map(|(colour, played)| {
            let number = self.turns.saturating_sub(u32::from(colour == self.to_move));
            (number > 0).then_some(Turn { number, colour, played })
        })
    }

    /// Catches up with a referee that is one turn ahead.
    #[inline]
    pub(super) fn follow(&mut self, referee: &Referee) {
        let Referee { position, knowledge, .. } = referee;
        let Repetition { shuttles, chases } = *position.repetition();
        (self.to_move, self.turns) = (position.to_move(), knowledge.turns);
        [self.red_last, self.blue_last] = knowledge.last_turns.map(|turn| turn?.played);
        [self.red_refusals, self.blue_refusals] = knowledge.refusals;
        [self.red_crossings, self.blue_crossings] = shuttles.map(|shuttle| shuttle.crossings);
        [self.red_chase, self.blue_chase] = chases;
        let chase = position.chase();
        if chase.len() == self.chase_moves.len() + 1 {
            chase.last().into_iter().for_each(|latest| self.chase_moves.push(latest));
        } else {
            self.chase_moves.assign(chase);
        }
    }

    /// The referee of this state, before it has listed the legal moves. Any state gives one: of
    /// pieces that an edit put on a lake, on one square or under one id, the first counts.
    pub(super) fn referee<'a>(
        &self,
        rules: &crate::Rules,
        units: impl Iterator<Item = &'a Unit>,
    ) -> Referee {
        let mut referee = Referee::new(rules);
        referee.position = Position::new(rules, self.to_move, []);
        let mut captured = [rules.army.counts(); 2];
        for &Unit { colour, rank, square, start, moved, revealed } in units {
            let has_twin = referee.ranks.iter().any(|ranks| ranks[start.index()].is_some());
            if square.is_lake() || has_twin || referee.position.at(square).is_some() {
                continue;
            }
            let shown = revealed.then_some(rank);
            referee.place(square, rank, Token { id: start, colour, moved, shown });
            referee.has_set_up[colour.index()] = true;
            // Once play has begun, a side without pieces has lost them, and is owed no setup.
            if self.turns > 0 || square.seen_by(colour).row() > 3 || start != square {
                referee.has_set_up = [true; 2];
            }
            let lacking = &mut captured[colour.index()][rank.index()];
            *lacking = lacking.saturating_sub(1);
        }
        let (last, crossings) =
            ([self.red_last, self.blue_last], [self.red_crossings, self.blue_crossings]);
        let mut repetition =
            Repetition { chases: [self.red_chase, self.blue_chase], ..Default::default() };
        for colour in Colour::ALL {
            let (side, knowledge) = (colour.index(), &mut referee.knowledge);
            if referee.has_set_up[side] {
                knowledge.captured[side] = captured[side];
            }
            repetition.shuttles[side] =
                Shuttle { last: last[side].map(|played| played.step), crossings: crossings[side] };
            repetition.chases[side] = repetition.chases[side].min(self.chase_moves.len() as u32);
        }
        referee.position = referee.position.remembering(repetition, &self.chase_moves);
        referee.knowledge.turns = self.turns;
        referee.knowledge.last_turns = self.last_turns();
        referee.knowledge.refusals = [self.red_refusals, self.blue_refusals];
        referee.verdict = self.result;
        referee
    }
}

/// A value that is stored as one number. The digits of a compound are decimal, so that they can
/// be read in a raw dump.
trait Coded: Sized {
    fn code(&self) -> i64;
    fn decode(code: usize) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            const KIND: Kind = Kind::Code;

            #[inline]
            fn to_value(&self) -> Value<'_> {
                Value::Int(self.code())
            }

            fn from_value(value: &Value) -> Option<Self> {
                Self::decode(value.as_int()?.try_into().ok()?)
            }
        }
    )*};
}
scalars!(Colour, Rank, Square, Move, Verdict);

impl Coded for Colour {
    fn code(&self) -> i64 {
        *self as i64
    }

    fn decode(code: usize) -> Option<Self> {
        Self::ALL.get(code).copied()
    }
}

impl Coded for Rank {
    fn code(&self) -> i64 {
        *self as i64
    }

    fn decode(code: usize) -> Option<Self> {
        Self::from_index(code)
    }
}

impl Coded for Square {
    fn code(&self) -> i64 {
        self.0.into()
    }

    fn decode(code: usize) -> Option<Self> {
        Self::from_index(code)
    }
}

impl Coded for Move {
    fn code(&self) -> i64 {
        self.from.code() * 100 + self.to.code()
    }

    fn decode(code: usize) -> Option<Self> {
        Some(Self::new(Square::decode(code / 100)?, Square::decode(code % 100)?))
    }
}

impl Coded for Verdict {
    fn code(&self) -> i64 {
        let ending = Ending::all().take_while(|ending| *ending != self.ending).count();
        ending as i64 * 10 + self.winner.map_or(2, |winner| winner.code())
    }

    fn decode(code: usize) -> Option<Self> {
        let winner = *[Some(Colour::Red), Some(Colour::Blue), None].get(code % 10)?;
        Some(Self { winner, ending: Ending::all().nth(code / 10)? })
    }
}

/// Six digits for the move and its piece, and above them, for an attack, a 1 and six more.
impl Scalar for Played {
    const KIND: Kind = Kind::Code;

    fn to_value(&self) -> Value<'_> {
        let attack = self.target.zip(self.fight).map_or(0, |(target, fight)| {
            1_000_000 + target.code() * 10_000 + fight.attacker.code() * 100 + fight.defender.code()
        });
        Value::Int(attack * 1_000_000 + self.piece.code() * 10_000 + self.step.code())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let code = value.as_int()?;
        let digits =
            |from: u32, count: u32| usize::try_from(code / 10i64.pow(from) % 10i64.pow(count)).ok();
        let (step, piece) = (Move::decode(digits(0, 4)?)?, Square::decode(digits(4, 2)?)?);
        let mut played = Self { step, piece, target: None, fight: None };
        if code >= 1_000_000 {
            let (attacker, defender) = (Rank::decode(digits(8, 2)?)?, Rank::decode(digits(6, 2)?)?);
            played.fight = Some(Fight { attacker, defender });
            played.target = Square::decode(digits(10, 2)?);
        }
        (played.to_value() == *value).then_some(played)
    }
}

/// Text for the fields that have too many values for labels.
pub(super) fn show(field: &str, code: i64) -> Option<String> {
    let value = Value::Int(code);
    match field {
        "result" => Some(Verdict::from_value(&value)?.to_string()),
        "chase_moves" => Some(Move::from_value(&value)?.to_string()),
        "red_last" | "blue_last" => Played::from_value(&value).map(|played| match played.fight {
            Some(fight) => format!("{} ({} on {})", played.step, fight.attacker, fight.defender),
            None => played.step.to_string(),
        }),
        "red_crossings" | "blue_crossings" => {
            let counts = (0..9).map(|border| (code >> (7 * border) & 127).to_string());
            Some(counts.collect::<Vec<_>>().join(" "))
        }
        _ => None,
    }
}
