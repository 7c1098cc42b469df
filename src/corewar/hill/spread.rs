//! A hill whose matches are played elsewhere, a few slices at a time.

use std::{collections::BTreeMap, ops::Range};

use clap::Parser;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tickwright_core::{Error, Problem, Result};
use tickwright_corewar::{assembler::Context, mars::Mars};

use super::{Entry, Hill};
use crate::{
    console::Console,
    corewar_commands::{points, problem, sources::Source, tournament::Record},
    failure::unless_closed,
};

/// Small enough to keep a cluster busy with a few long matches.
const SLICE_ROUNDS: u32 = 25;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    hill: Hill,
}

/// The hill on the machine that asked for it.
pub struct SpreadHill {
    hill: Hill,
    entry: Entry,
    work: HillWork,
    /// By match and seat.
    records: Vec<Vec<Record>>,
}

/// All that a worker needs.
#[derive(Serialize, Deserialize)]
pub struct HillWork {
    arguments: Vec<String>,
    warriors: Vec<Vec<u8>>,
}

/// What some slices came to: each match that they touch, with its seats' records.
#[derive(Serialize, Deserialize)]
pub struct HillPiece(Vec<(usize, Vec<Record>)>);

impl SpreadHill {
    /// Takes the arguments of `corewar hill`, and checks all that it does.
    pub fn new(arguments: Vec<String>) -> Result<Self> {
        let hill = Flags::try_parse_from(&arguments).map_err(flags_error)?.hill;
        let entry = hill.enter(&hill.series.tournament()?)?;
        let entrants = &entry.field.entrants;
        let warriors = entrants.iter().map(|entrant| entrant.source.bytes.clone()).collect();
        let blank = |seats: &Vec<usize>| vec![Record::default(); seats.len()];
        let records = hill.seatings(entrants.len()).iter().map(blank).collect();
        Ok(Self { hill, entry, work: HillWork { arguments, warriors }, records })
    }

    /// What to send to the workers.
    pub fn work(&self) -> &HillWork {
        &self.work
    }

    /// How many slices there are to play.
    pub fn slices(&self) -> Result<u64> {
        let each = self.hill.series.tournament()?.rounds.div_ceil(SLICE_ROUNDS);
        Ok(self.records.len() as u64 * u64::from(each))
    }

    /// Counts a worker's answer. The order does not matter.
    pub fn absorb(&mut self, piece: HillPiece) {
        for (number, records) in piece.0 {
            self.records[number].iter_mut().zip(records).for_each(|(sum, record)| sum.add(record));
        }
    }

    /// Writes the CSV file, prints the command's tables if asked to, and gives its JSON.
    pub fn finish(&mut self, prints: bool) -> Result<Value> {
        let tournament = self.hill.series.tournament()?;
        let table = self.hill.conclude(&mut self.entry, &self.records)?;
        let field = &self.entry.field;
        if prints {
            unless_closed(self.hill.print(&tournament, field, &table, &mut Console::new(false)))?;
        }
        Ok(self.hill.json(&tournament, field, &table))
    }

    /// Removes the draft of the CSV file, if the hill is unfinished.
    pub fn abandon(&mut self) {
        self.entry.csv = None;
    }
}

impl HillWork {
    /// Plays some of the [slices](SpreadHill::slices), on this thread.
    pub fn play(&self, slices: Range<u64>) -> Result<HillPiece> {
        let hill = Flags::try_parse_from(&self.arguments).map_err(flags_error)?.hill;
        let tournament = hill.series.tournament()?;
        let (settings, rounds) = (&tournament.settings, tournament.rounds);
        let seatings = hill.seatings(self.warriors.len());
        let context = Context { warriors: seatings[0].len() as u32, rounds };
        let points = points(hill.series.rules.formula(), seatings[0].len())?;

        let each = u64::from(rounds.div_ceil(SLICE_ROUNDS));
        let (mut assembled, mut played) = (BTreeMap::new(), Vec::new());
        for number in slices.start / each..slices.end.div_ceil(each) {
            let seats = &seatings[number as usize];
            for &warrior in seats {
                if let std::collections::btree_map::Entry::Vacant(gap) = assembled.entry(warrior) {
                    let source = Source { path: "".into(), bytes: self.warriors[warrior].clone() };
                    gap.insert(source.assemble(settings, context)?.warrior);
                }
            }
            let warriors = Vec::from_iter(seats.iter().map(|warrior| &assembled[warrior]));
            let mars = Mars::new(settings, &warriors).map_err(problem)?;
            let [first, end] = [slices.start, slices.end].map(|slice| {
                rounds.min(slice.saturating_sub(number * each).min(each) as u32 * SLICE_ROUNDS)
            });
            // Warriors that learn between rounds are played whole, with their first slice.
            let own = match mars.rounds_are_independent() {
                true => first..end,
                false if first == 0 => 0..rounds,
                false => continue,
            };
            let results = tournament.play_rounds(mars, own, &|_, _| ()).map_err(problem)?;
            played.push((number as usize, Record::of_each(&results, &points)));
        }
        Ok(HillPiece(played))
    }
}

/// clap's complaint, without its advice on how to call the command.
fn flags_error(error: clap::Error) -> Error {
    let text = error.render().to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Problem::new(Vec::from_iter(cause.lines().map(str::trim)).join(" ")).into()
}
