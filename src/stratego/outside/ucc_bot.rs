//! `ucc:COMMAND`: the referee's end of the UCC protocol.

use std::{ffi::OsString, mem};

use tickwright_core::Result;
use tickwright_stratego::{Colour, Ending, Fault, Illegal, Input, Rank, Setup, Turn, View};

use super::{Bot, Offence, process::Process, quoted};
use crate::stratego_commands::{entrant::Seating, ucc};

pub(super) struct UccBot {
    process: Process,
    /// Red's and Blue's, one word each.
    names: [String; 2],
    /// Lines that go out with the next question, so that the bot is woken once a move.
    news: String,
    /// Its latest move as it wrote it.
    echo: Option<String>,
}

impl UccBot {
    pub(super) fn start(command: &[String], seating: &Seating) -> Result<Self> {
        let command: Vec<OsString> = command.iter().map(OsString::from).collect();
        let word = |name: &str| name.replace(|c: char| !c.is_ascii_graphic(), "_");
        Ok(Self {
            process: Process::start(&command, seating)?,
            names: seating.names.map(word),
            news: String::new(),
            echo: None,
        })
    }

    /// `NAME COLOUR VERDICT TURN RED_VALUE BLUE_VALUE`
    fn summary(&self, view: &View) -> String {
        let verdict = view.verdict().unwrap_or_default();
        let winner = verdict.winner.unwrap_or(view.to_move().opponent());
        let (colour, word) = match verdict.ending {
            Ending::MoveLimit => (winner, "DRAW_DEFAULT"),
            Ending::Forfeit(_) if view.turns() == 0 => (winner.opponent(), "BAD_SETUP"),
            _ if verdict.winner.is_none() => (winner, "DRAW"),
            Ending::Forfeit(_) => (winner.opponent(), "ILLEGAL"),
            Ending::Resignation => (winner.opponent(), "SURRENDER"),
            _ => (winner, "VICTORY"),
        };
        let [red, blue] = Colour::ALL.map(|colour| {
            let left = |rank: Rank| {
                view.rules().army.count(rank).saturating_sub(view.captured(colour)[rank.index()])
            };
            Rank::ALL.map(|rank| rank.strength() * u32::from(left(rank))).iter().sum::<u32>()
        });
        let turn = match word == "BAD_SETUP" || has_ended_on_a_move(view) {
            true => view.turns().div_ceil(2),
            false => view.turns() / 2 + 1,
        };
        let name = &self.names[colour.index()];
        format!("{name} {} {word} {turn} {red} {blue}", ucc::colour_word(colour))
    }
}

impl Bot for UccBot {
    fn set_up(&mut self, view: &View) -> Result<Input, Offence> {
        let colour = view.colour();
        let opponent = &self.names[colour.opponent().index()];
        self.process.ask(&format!("{} {opponent} 10 10\n", ucc::colour_word(colour)));
        let mut setup = Setup::EMPTY;
        for row in setup.0.chunks_mut(10) {
            let line = self.process.read_line("at the setup")?;
            row.copy_from_slice(&ucc::read_setup_row(&line).ok_or_else(|| {
                let reason = format!("{} is not a row of 10 pieces", quoted(&line));
                self.process.nonsense(Fault::BadSetup, reason)
            })?);
        }
        if colour == Colour::Blue {
            setup.0.reverse();
        }
        Ok(view.judge_setup(setup))
    }

    fn tell(&mut self, turn: Turn, view: &View) -> Result<(), Offence> {
        // The move that ends a game is sent to neither bot.
        if has_ended_on_a_move(view) && turn.number == view.turns() {
            return Ok(());
        }
        let step = match (turn.colour == view.colour(), turn.played) {
            (true, _) => self.echo.take(),
            (false, Some(played)) => Some(ucc::write_move(played.step)),
            // The attempt could betray a bomb.
            (false, None) => Some("NO_MOVE".to_owned()),
        };
        if let Some(step) = step {
            let outcome = turn.played.map(|played| ucc::write_outcome(played.fight));
            self.news.extend([&step, " ", outcome.as_deref().unwrap_or("ILLEGAL"), "\n"]);
        }
        Ok(())
    }

    fn choose(&mut self, view: &View) -> Result<Input, Offence> {
        if self.news.is_empty() {
            self.news.push_str("START\n");
        }
        ucc::write_board(view, &mut self.news);
        self.process.ask(&mem::take(&mut self.news));
        let line = self.process.read_line("on its move")?;
        let words: Vec<&str> = line.split_whitespace().collect();
        let input = match (ucc::read_move(&words), &*line) {
            (Some((Some(step), [])), _) => view.judge_move(step),
            (Some((None, [])), _) => {
                Input::refused(None, format!("{} {}", quoted(&line), Illegal::OffBoard))
            }
            (_, "SURRENDER") => Input::Resign,
            (_, "NO_MOVE") => Input::refused(None, "`NO_MOVE`, but nobody may pass"),
            _ => {
                let reason = format!("{} is not a move", quoted(&line));
                return Err(self.process.nonsense(Fault::Protocol, reason));
            }
        };
        self.echo = Some(line);
        Ok(input)
    }

    fn finish(&mut self, view: &View) -> Result<(), Offence> {
        self.process.dismiss(&format!("{}QUIT {}\n", self.news, self.summary(view)));
        Ok(())
    }
}

fn has_ended_on_a_move(view: &View) -> bool {
    view.verdict().is_some_and(|verdict| {
        matches!(
            verdict.ending,
            Ending::Flag | Ending::NoMove | Ending::Forfeit(Fault::IllegalMove)
        )
    })
}
