//! Records to replays, and back.

use std::{io::Write, ops::ControlFlow};

use tickwright_core::{Level, Problem, Recorder, Replay, Result, Scenario, Simulation};

use super::{Entry, Record, Told};
use crate::{Colour, Input, Referee, Setup, Stratego};

impl Record {
    /// Writes the game as a full replay. Fails if a move is illegal.
    pub fn to_replay<W: Write>(&self, out: W) -> Result<W> {
        let transcript = self.transcript()?;
        let names = self.names.each_ref().map(String::as_str);
        let mut simulation =
            Simulation::new(&Stratego::scenario(transcript.referee.rules(), names)?, 0)?;
        let mut recorder = Recorder::start(&mut simulation, Level::Full, out)?;
        let inputs: Vec<String> = transcript.inputs.iter().map(Input::to_string).collect();
        let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
        let (setups, turns) = inputs.split_at(2);
        for tick in [setups].into_iter().chain(turns.chunks(1)) {
            simulation.step_with(tick)?;
            recorder.record(&simulation)?;
        }
        recorder.finish(&simulation)
    }

    /// The game in a replay, whose own scenario is `scenario`. Fails if the replay does not verify,
    /// or starts from a mid-game position, which no record can hold.
    pub fn from_replay(replay: &mut Replay, scenario: &Scenario) -> Result<Self> {
        let not_stratego = || Problem::new(format!("this is a replay of {}", scenario.game_name()));
        let game = scenario.game::<Stratego>().ok_or_else(not_stratego)?;
        let start = Simulation::new(scenario, replay.header().seed)?;
        let start = Stratego::referee(&start).ok_or_else(not_stratego)?;
        let end = replay.resimulate(scenario, replay.ticks())?;

        let mut record = Self::new(*start.rules());
        record.names = Colour::ALL.map(|colour| game.name(colour).to_owned());
        record.setups = [given_setup(&start, Colour::Red)?, given_setup(&start, Colour::Blue)?];
        record.claimed = Stratego::referee(&end).and_then(|referee| referee.verdict());
        replay.for_each_tick(1..=replay.ticks(), |tick| {
            let line = tick.tick() as usize;
            for (seat, input) in tick.inputs() {
                match input.parse().map_err(Problem::new)? {
                    Input::Setup(setup) => {
                        record.setups[Colour::of_seat(*seat).index()] = Some(setup)
                    }
                    Input::Move(step) => {
                        record.entries.push(Entry { line, step: Some(step), told: Told::Nothing });
                    }
                    Input::Refused { attempt, .. } => {
                        record.entries.push(Entry { line, step: attempt, told: Told::Refused });
                    }
                    Input::Forfeit { reason, .. } => record.reason = reason,
                    _ => {}
                }
            }
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        Ok(record)
    }
}

/// The setup that a scenario gives `colour`, if it gives one.
fn given_setup(start: &Referee, colour: Colour) -> Result<Option<Setup>> {
    let position = start.position();
    if position.occupied(colour) == 0 {
        return Ok(None);
    }
    let own = |square| position.at(square).filter(|(owner, _)| *owner == colour);
    let setup = Setup::from_board(colour, |square| own(square).map(|(_, rank)| rank));
    if setup.check(start.rules().army).is_err() || position.to_move() != Colour::Red {
        return Err(
            Problem::new("the game starts from a position, which no record can hold").into()
        );
    }
    Ok(Some(setup))
}
