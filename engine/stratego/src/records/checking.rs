//! Playing a record through the referee.

use std::fmt;

use tickwright_core::{Error, ErrorKind, Problem, Result};

use super::{Entry, Record, Told};
use crate::{
    Colour, Ending, Fight, Illegal, Input, Move, Penalty, Rank, Referee, Rules, Verdict, Wanted,
};

/// What the rules make of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// The moves before the first illegal one, each player's counting one.
    pub moves: u32,
    /// The first illegal move.
    pub illegal: Option<Offence>,
    /// What the board says after the legal moves. Resignations, clocks and move limits are not on it.
    pub verdict: Option<Verdict>,
    /// Where the file contradicts itself, or was mended.
    pub warnings: Vec<String>,
}

/// An illegal move in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offence {
    /// Its place among the moves, from 1.
    pub number: u32,
    /// Its line in the file.
    pub line: usize,
    /// Whose turn it was.
    pub colour: Colour,
    /// The move; `None` if it is off the board.
    pub step: Option<Move>,
    /// The rule that it breaks.
    pub rule: Illegal,
}

impl fmt::Display for Offence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { number, line, colour, step, rule } = self;
        let step = step.map(|step| format!(" {step}")).unwrap_or_default();
        write!(f, "move {number} ({colour}{step}, line {line}) is illegal: {rule}")
    }
}

/// A record that the referee has accepted from start to end.
pub(super) struct Transcript {
    /// Those of the setups' tick, and then one a tick.
    pub(super) inputs: Vec<Input>,
    /// For each entry: its fight, or the rule that it broke.
    pub(super) results: Vec<Result<Option<Fight>, Illegal>>,
    pub(super) referee: Referee,
}

impl Entry {
    fn play(self, referee: &mut Referee) -> Result<Option<Fight>, Offence> {
        let played = self.step.ok_or(Illegal::OffBoard).and_then(|step| referee.play(step));
        played.map(|played| played.fight).map_err(|rule| Offence {
            number: referee.turns() + 1,
            line: self.line,
            colour: referee.position().to_move(),
            step: self.step,
            rule,
        })
    }

    fn contradiction(self, fight: Option<Fight>) -> Option<String> {
        let happened = match (self.told, fight) {
            (Told::Nothing, _) | (Told::Quiet, None) => return None,
            (Told::Flag, Some(Fight { defender: Rank::Flag, .. })) => return None,
            (Told::Fight(told), Some(fight)) if told == fight => return None,
            (_, Some(fight)) => format!("a {} attacks a {}", fight.attacker, fight.defender),
            (_, None) => "the move is legal, and no attack".to_owned(),
        };
        Some(format!("line {} gives another outcome than the board, where {happened}", self.line))
    }
}

impl Record {
    /// Plays the moves up to the first illegal one, with no move limit.
    pub fn check(&self) -> Findings {
        let mut referee = Referee::new(&Rules { max_moves: Rules::MAX_MOVES_MAX, ..self.rules });
        for (colour, setup) in Colour::ALL.into_iter().zip(self.setups) {
            setup.into_iter().for_each(|setup| referee.take(colour, &Input::Setup(setup)));
        }
        referee.judge();
        let mut contradiction = None;
        let illegal = self.entries.iter().find_map(|entry| {
            let fight = entry.play(&mut referee);
            contradiction = contradiction.take().or_else(|| entry.contradiction(fight.ok()?));
            fight.err()
        });
        let verdict = referee.verdict();
        let mut warnings = self.warnings.clone();
        warnings.extend(contradiction);
        if let Some(claimed) = self.claimed.filter(|_| illegal.is_none())
            && verdict != Some(claimed)
            && (verdict.is_some() || matches!(claimed.ending, Ending::Flag | Ending::NoMove))
        {
            warnings
                .push(format!("the file's own result, {claimed}, does not follow from its moves"));
        }
        Findings { moves: referee.turns(), illegal, verdict, warnings }
    }

    /// The rules, with the move limit and the penalty that this game's length shows it had.
    fn rules_as_played(&self) -> Rules {
        let rounds = u32::try_from(self.entries.len() / 2).unwrap_or(Rules::MAX_MOVES_MAX);
        let max_moves = match self.claimed {
            Some(Verdict { ending: Ending::MoveLimit, .. }) => rounds.max(1),
            _ => self.rules.max_moves.max(rounds + 1),
        };
        let mut earlier = self.entries.iter().rev().skip(1);
        let went_on = earlier.any(|entry| entry.told == Told::Refused);
        let penalty = if went_on { Penalty::LoseTurn } else { self.rules.penalty };
        Rules { max_moves, penalty, ..self.rules }
    }

    /// Fails on an illegal move, unless the file's own referee refused it too.
    pub(super) fn transcript(&self) -> Result<Transcript> {
        let mut referee = Referee::new(&self.rules_as_played());
        let (mut inputs, mut results) = (Vec::new(), Vec::new());
        for (colour, setup) in Colour::ALL.into_iter().zip(self.setups) {
            let input = setup.map(Input::Setup).or_else(|| self.closing(colour, Wanted::Setup));
            let input = input.ok_or_else(|| Problem::new(format!("{colour} has no setup")))?;
            referee.take(colour, &input);
            inputs.push(input);
        }
        referee.judge();
        for (position, entry) in self.entries.iter().enumerate() {
            let is_last_refusal = entry.told == Told::Refused && position + 1 == self.entries.len();
            if is_last_refusal && referee.verdict().is_some() {
                // The UCC referee asks a player whose pieces are all blocked for a move.
                break;
            }
            let result = entry.play(&mut referee);
            match result {
                Ok(_) => inputs.extend(entry.step.map(Input::Move)),
                Err(offence) => {
                    let refusal = Input::refused(entry.step, offence.rule);
                    if entry.told != Told::Refused
                        || referee.apply(offence.colour, &refusal).is_err()
                    {
                        return Err(Error::new(ErrorKind::IllegalInput, offence.to_string()));
                    }
                    inputs.push(refusal);
                }
            }
            results.push(result.map_err(|offence| offence.rule));
        }
        let colour = referee.position().to_move();
        let closing = self.closing(colour, Wanted::Move);
        inputs.extend(closing.filter(|closing| referee.apply(colour, closing).is_ok()));
        Ok(Transcript { inputs, results, referee })
    }

    /// The input from `colour` that gives the file's verdict, if the board cannot.
    fn closing(&self, colour: Colour, wanted: Wanted) -> Option<Input> {
        let Verdict { winner, ending } = self.claimed?;
        Some(match (ending, winner.map(|winner| winner == colour)) {
            (Ending::Flag | Ending::NoMove | Ending::MoveLimit, _) => return None,
            (Ending::Forfeit(fault), Some(true)) => Input::OpponentForfeits(fault),
            (Ending::Forfeit(fault), Some(false)) => Input::forfeit(fault, &self.reason),
            (Ending::Forfeit(fault), None) if wanted == Wanted::Setup => Input::forfeit(fault, ""),
            (_, Some(true)) => Input::OpponentResigns,
            (_, Some(false)) => Input::Resign,
            (_, None) => Input::Draw,
        })
    }
}
