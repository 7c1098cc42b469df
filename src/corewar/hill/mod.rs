//! `corewar hill`: every warrior of a folder against every other.

mod spread;

use std::{
    cmp::Reverse,
    fs::File,
    path::{Path, PathBuf},
};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Problem, Result};
use tickwright_corewar::assembler::Context;

pub use self::spread::{HillPiece, HillWork, SpreadHill};
use super::{
    heading, points,
    sources::{Field, files_in},
    tournament::{Record, Series, Tournament},
};
use crate::{
    console::{self, Console, counted, printable},
    failure::Fallible,
    files::{Draft, cannot_write},
};

/// Half a million matches.
const WARRIORS_MAX: usize = 1000;
/// A wider matrix would wrap on any terminal.
const MATRIX_SHOWN_MAX: usize = 30;

/// Rank the warriors of a folder by a round robin
#[derive(Args)]
#[command(
    after_help = "Example: tickwright corewar hill my-warriors --preset 94nop --csv hill.csv"
)]
pub(super) struct Hill {
    /// A folder of .red files; a broken one is reported and left out
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    series: Series,

    /// Write the ranking and the pair matrix as one CSV table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

/// A finished hill. Warriors are numbered as in its [`Field`].
struct Table {
    names: Vec<String>,
    totals: Vec<Record>,
    /// Each warrior's record against each other; empty if they all shared one core.
    pairs: Vec<Vec<Option<Record>>>,
    /// The warriors, best first.
    order: Vec<usize>,
}

/// A hill whose warriors and output file have been checked.
struct Entry {
    field: Field,
    csv: Option<(Draft, File)>,
}

impl Hill {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible {
        let tournament = self.series.tournament()?;
        let mut entry = self.enter(&tournament)?;
        let records = self.play(&tournament, &entry.field)?;
        let table = self.conclude(&mut entry, &records)?;
        self.print(&tournament, &entry.field, &table, console)
    }

    fn enter(&self, tournament: &Tournament) -> Result<Entry> {
        let files = files_in(&self.folder)?;
        let field = self.field(&files, tournament)?;
        let inputs: Vec<&Path> = files.iter().map(PathBuf::as_path).collect();
        let csv = self.csv.as_deref().map(|path| Draft::create(path, &inputs)).transpose()?;
        Ok(Entry { field, csv })
    }

    fn print(
        &self,
        tournament: &Tournament,
        field: &Field,
        table: &Table,
        console: &mut Console,
    ) -> Fallible {
        if console.json {
            return console.json_line(&self.json(tournament, field, table));
        }
        table.print(field, console)?;
        console.flush()?;
        let flags = tournament.pmars_flags();
        console::note(format!(
            "To repeat a match: tickwright pmars {flags} FILE... (in order of file name)"
        ));
        Ok(())
    }

    fn is_melee(&self) -> bool {
        self.series.rules.is("multi")
    }

    fn field(&self, files: &[PathBuf], tournament: &Tournament) -> Result<Field> {
        let refuse =
            |message: String| Err(Problem::new(message).in_file(self.folder.display()).into());
        let Tournament { settings, rounds, .. } = tournament;
        if files.len() > WARRIORS_MAX {
            return refuse(format!(
                "a hill has at most {WARRIORS_MAX} warriors, not {}",
                files.len()
            ));
        }
        let field = if self.is_melee() {
            Field::together(files, settings, *rounds, 0)
        } else {
            Field::of(files, settings, Context { warriors: 2, rounds: *rounds })
        };
        let count = field.entrants.len();
        if count < 2 {
            return refuse(format!("a hill needs two warriors that assemble, but has {count}"));
        }
        if self.is_melee() {
            self.series.rules.settings(count)?;
            if tournament.is_exact && count > 2 {
                return refuse(
                    "`--exact` is for duels, and `multi` has all in one core".to_owned(),
                );
            }
        }
        Ok(field)
    }

    /// Who meets in each match.
    fn seatings(&self, count: usize) -> Vec<Vec<usize>> {
        if self.is_melee() {
            return vec![(0..count).collect()];
        }
        let duels = |first| (first + 1..count).map(move |second| vec![first, second]);
        (0..count).flat_map(duels).collect()
    }

    /// Each seat's record in each match.
    fn play(&self, tournament: &Tournament, field: &Field) -> Result<Vec<Vec<Record>>> {
        let seatings = self.seatings(field.entrants.len());
        let warrior = |&index: &usize| &field.entrants[index].assembly.warrior;
        let matches: Vec<Vec<_>> =
            seatings.iter().map(|seats| seats.iter().map(warrior).collect()).collect();
        let points = points(self.series.rules.formula(), seatings[0].len())?;
        let results = tournament.play(&matches, |_, _| ())?;
        Ok(results.iter().map(|results| Record::of_each(results, &points)).collect())
    }

    /// Ranks the warriors, and writes the CSV file.
    fn conclude(&self, entry: &mut Entry, records: &[Vec<Record>]) -> Result<Table> {
        let count = entry.field.entrants.len();
        let mut pairs = if self.is_melee() { Vec::new() } else { vec![vec![None; count]; count] };
        let mut totals = vec![Record::default(); count];
        for (seats, records) in self.seatings(count).iter().zip(records) {
            for (seat, (&warrior, &record)) in seats.iter().zip(records).enumerate() {
                totals[warrior].add(record);
                if let Some(row) = pairs.get_mut(warrior) {
                    row[seats[1 - seat]] = Some(record);
                }
            }
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&warrior| Reverse((totals[warrior].points, totals[warrior].wins)));
        let table = Table { names: entry.field.names(), totals, pairs, order };
        if let Some(((draft, file), path)) = entry.csv.take().zip(self.csv.as_deref()) {
            table.write_csv(&entry.field, file, path)?;
            draft.publish()?;
        }
        Ok(table)
    }

    fn json(&self, tournament: &Tournament, field: &Field, table: &Table) -> Value {
        let standing = |(rank, &warrior): (usize, &usize)| {
            let entrant = &field.entrants[warrior];
            table.totals[warrior].json(json!({
                "rank": rank,
                "name": table.names[warrior],
                "author": entrant.assembly.warrior.author,
                "file": entrant.file(),
                "length": entrant.assembly.warrior.code.len(),
            }))
        };
        let pairs = table.pairs.iter().enumerate().flat_map(|(first, row)| {
            row.iter().enumerate().skip(first + 1).filter_map(move |(second, record)| {
                let names = json!({ "first": table.names[first], "second": table.names[second] });
                Some(record.as_ref()?.json(names))
            })
        });
        let scores = |&warrior: &usize| table.scores_of(warrior).collect::<Vec<_>>();
        json!({
            "preset": self.series.rules.preset(),
            "rounds": tournament.rounds,
            "seed": tournament.seed,
            "pmars_flags": tournament.pmars_flags(),
            "warriors": (1..).zip(&table.order).map(standing).collect::<Vec<_>>(),
            "matrix": table.order.iter().take(table.pairs.len()).map(scores).collect::<Vec<_>>(),
            "pairs": pairs.collect::<Vec<_>>(),
            "skipped": field.skipped,
        })
    }
}

impl Table {
    /// A warrior's score against each of the ranking.
    fn scores_of(&self, warrior: usize) -> impl Iterator<Item = Option<f64>> {
        let row = self.pairs.get(warrior).into_iter();
        row.flat_map(|row| self.order.iter().map(|&other| row[other].map(|record| record.score())))
    }

    fn print(&self, field: &Field, console: &mut Console) -> Fallible {
        let width = self.order.len().to_string().len();
        let ranked = (1..).zip(&self.order);
        let ranked = ranked
            .map(|(rank, &warrior)| (format!("{rank:width$} {}", self.names[warrior]), warrior));
        let mut rows =
            vec![heading(["Warrior", "Score", "Won", "Tied", "Lost", "Length", "Author"])];
        rows.extend(ranked.clone().map(|(title, warrior)| {
            let program = &field.entrants[warrior].assembly.warrior;
            let about = [program.code.len().to_string(), program.author.clone()];
            [title].into_iter().chain(self.totals[warrior].cells()).chain(about).collect()
        }));
        console.table(&rows)?;
        if self.pairs.len() > MATRIX_SHOWN_MAX {
            let size = counted(self.pairs.len() as u64, "column");
            console.flush()?;
            console::note(format!("The pair matrix has {size}; `--csv` and `--json` give it."));
        } else if !self.pairs.is_empty() {
            let ranks = (1..=self.order.len()).map(|rank| rank.to_string());
            let mut rows = vec![["Score against".to_owned()].into_iter().chain(ranks).collect()];
            rows.extend(ranked.map(|(title, warrior)| {
                let cell = |score: Option<f64>| {
                    score.map_or("-".to_owned(), |score| format!("{score:.0}"))
                };
                [title].into_iter().chain(self.scores_of(warrior).map(cell)).collect()
            }));
            console.line("")?;
            console.table(&rows)?;
        }
        Ok(())
    }

    fn write_csv(&self, field: &Field, file: File, path: &Path) -> Result<()> {
        let mut titles =
            heading(["rank", "name", "author", "file", "score", "wins", "ties", "losses"]);
        let opponents = self.order.iter().take(self.pairs.len());
        titles.extend(opponents.map(|&warrior| format!("vs {}", printable(&self.names[warrior]))));
        let rows = (1..).zip(&self.order).map(|(rank, &warrior): (usize, _)| {
            let (entrant, total) = (&field.entrants[warrior], self.totals[warrior]);
            let texts = [&self.names[warrior], &entrant.assembly.warrior.author, &entrant.file()];
            let number =
                |score: Option<f64>| score.map_or(String::new(), |score| format!("{score:.2}"));
            let mut row = vec![rank.to_string()];
            row.extend(texts.map(|text| inert(text)));
            row.push(number(Some(total.score())));
            row.extend([total.wins, total.ties, total.losses].map(|rounds| rounds.to_string()));
            row.extend(self.scores_of(warrior).map(number));
            row
        });
        let mut writer = csv::Writer::from_writer(file);
        let written = [titles].into_iter().chain(rows).try_for_each(|row| writer.write_record(row));
        written
            .map_err(Into::into)
            .and_then(|()| writer.flush())
            .map_err(|cause| cannot_write(path, &cause))
    }
}

/// Text that a spreadsheet shows, and does not take for a formula.
fn inert(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}
