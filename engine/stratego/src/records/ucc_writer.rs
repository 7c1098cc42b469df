//! Writing a game as the UCC referee would have logged it, in that referee's own words.

use tickwright_core::{Problem, Result};

use super::{Record, checking::Transcript, ucc::DIRECTIONS};
use crate::{Army, Colour, Ending, Fault, Fight, Illegal, Move, Rank, Setup, Survivor, Verdict};

const COLOURS: [&str; 2] = ["RED", "BLUE"];

pub(super) fn write(record: &Record, transcript: &Transcript) -> Result<String> {
    if record.rules.army != Army::Classic {
        let message = format!("a UCC log holds only the Classic army, not {:?}", record.rules.army);
        return Err(Problem::new(message).into());
    }
    let names = record.names.each_ref().map(|name| {
        name.replace(|symbol: char| symbol.is_whitespace() || symbol.is_control(), "_")
    });
    let mut lines = Vec::new();
    for colour in Colour::ALL {
        lines.push(format!("{} {} SETUP", names[colour.index()], COLOURS[colour.index()]));
        lines.push(
            record.setups[colour.index()]
                .map_or("INVALID!".to_owned(), |setup| rows(setup, colour)),
        );
    }
    for (turn, (entry, result)) in (0..).zip(record.entries.iter().zip(&transcript.results)) {
        lines.push(format!("{}{} {}", label(turn), answer(entry.step), outcome(*result)));
    }
    if let Some(verdict) = transcript.referee.verdict() {
        let end = End::of(verdict, transcript);
        let turns = transcript.referee.turns();
        let (colour, position) = (end.colour.index(), transcript.referee.position());
        let [red, blue] = Colour::ALL
            .map(|side| position.pieces(side).map(|(_, rank)| rank.strength()).sum::<u32>());
        if record.setups.contains(&None) {
            let at_fault = match verdict.winner {
                Some(_) => format!("{} {}", names[colour], COLOURS[colour]),
                None => "neither BOTH".to_owned(),
            };
            lines.push(format!("{at_fault} BAD_SETUP 0 {red} {blue}"));
        } else {
            let is_due = end.colour == position.to_move();
            lines.extend(end.answer.filter(|_| is_due).map(|answer| label(turns) + answer));
            lines.push(format!("Game ends on {}'s turn - REASON: {}", COLOURS[colour], end.reason));
            let has_just_played = !is_due && verdict.ending != Ending::MoveLimit;
            let round = turns.saturating_sub(has_just_played.into()) / 2 + 1;
            lines.push(format!(
                "{} {} {} {round} {red} {blue}",
                names[colour], COLOURS[colour], end.word
            ));
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn rows(setup: Setup, colour: Colour) -> String {
    let mut pieces: Vec<_> = setup.pieces(colour).collect();
    pieces.sort_unstable();
    let rows = pieces.chunks(10).map(|row| row.iter().map(|(_, rank)| rank.ucc_symbol()).collect());
    rows.collect::<Vec<String>>().join("\n")
}

/// The start of the line for the turn after `turns` others.
fn label(turns: u32) -> String {
    format!("{} {}: ", turns / 2 + 1, ["RED", "BLU"][turns as usize % 2])
}

/// An attempt that the protocol cannot spell is written as one off the board.
fn answer(step: Option<Move>) -> String {
    let spelt = step.and_then(|step| {
        let (direction, _) = DIRECTIONS.iter().find(|(_, way)| Some(*way) == step.direction())?;
        let length = if step.length() > 1 { format!(" {}", step.length()) } else { String::new() };
        Some(format!("{} {} {direction}{length}", step.from.column(), step.from.row()))
    });
    spelt.unwrap_or_else(|| "-1 -1 UP".to_owned())
}

fn outcome(result: Result<Option<Fight>, Illegal>) -> String {
    let fight = match result {
        Err(_) => return "ILLEGAL".to_owned(),
        Ok(None) => return "OK".to_owned(),
        Ok(Some(Fight { defender: Rank::Flag, .. })) => return "VICTORY_FLAG".to_owned(),
        Ok(Some(fight)) => fight,
    };
    let word = match fight.survivor() {
        Survivor::Attacker => "KILLS",
        Survivor::Defender => "DIES",
        Survivor::Neither => "BOTHDIE",
    };
    format!("{word} {} {}", fight.attacker.ucc_symbol(), fight.defender.ucc_symbol())
}

/// The last lines of a log.
struct End {
    /// Whose turn the game is said to end on.
    colour: Colour,
    /// That player's answer, if it was no move.
    answer: Option<&'static str>,
    reason: String,
    word: &'static str,
}

impl End {
    fn of(verdict: Verdict, transcript: &Transcript) -> Self {
        let last_mover = transcript.referee.position().to_move().opponent();
        let end = |colour, answer, reason: &str, word| Self {
            colour,
            answer,
            reason: reason.to_owned(),
            word,
        };
        let Some(winner) = verdict.winner else {
            return match verdict.ending {
                Ending::MoveLimit => {
                    let round = transcript.referee.turns() / 2 + 1;
                    end(
                        last_mover,
                        None,
                        &format!("Game declared a draw after {round} turns"),
                        "DRAW_DEFAULT",
                    )
                }
                Ending::NoMove => {
                    let reason = "Game declared a draw because neither player has mobile pieces";
                    end(last_mover, None, reason, "DRAW")
                }
                _ => end(last_mover, None, "The players agreed on a draw", "DRAW"),
            };
        };
        let loser = winner.opponent();
        match (verdict.ending, transcript.results.last()) {
            (Ending::Flag, _) => end(winner, None, "Captured the flag", "VICTORY"),
            (Ending::Forfeit(Fault::IllegalMove), Some(Err(rule))) => {
                end(loser, None, &complaint(*rule), "ILLEGAL")
            }
            (Ending::Forfeit(Fault::Timeout), _) => {
                end(loser, Some(""), "Response timeout", "ILLEGAL")
            }
            (Ending::Forfeit(Fault::Protocol), _) => {
                end(loser, Some(""), "Unintelligable response", "ILLEGAL")
            }
            (Ending::Forfeit(fault), _) => {
                end(loser, Some(""), &format!("Forfeit, {fault}"), "ILLEGAL")
            }
            (Ending::Resignation, _) => {
                end(loser, Some("SURRENDER OK"), "This player has surrendered!", "SURRENDER")
            }
            _ => end(winner, None, "Destroyed all mobile enemy pieces", "VICTORY"),
        }
    }
}

fn complaint(rule: Illegal) -> String {
    match rule {
        Illegal::Immobile => "Selected piece is not mobile (FLAG or BOMB)".to_owned(),
        rule => format!("Illegal move: {rule}"),
    }
}
