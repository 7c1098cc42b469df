//! `corewar score`: one warrior against a benchmark set.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU32, Ordering},
};

use clap::Args;
use serde_json::json;
use tickwright_core::Problem;
use tickwright_corewar::assembler::Context;

use super::{
    heading, points,
    sources::{Field, Source, files_in},
    tournament::{Record, Series},
};
use crate::{
    console::{self, BOLD, Console, counted},
    failure::Fallible,
    statistics::{Spread, rate_interval},
};

/// Score one warrior against each warrior of a folder
#[derive(Args)]
#[command(after_help = "Example: tickwright corewar score mine.red --against benchmark --exact")]
pub(super) struct Score {
    /// The warrior's file
    #[arg(value_name = "WARRIOR")]
    path: PathBuf,

    /// A folder of .red files; a broken one is reported and left out
    #[arg(long, value_name = "DIR")]
    against: PathBuf,

    #[command(flatten)]
    series: Series,
}

impl Score {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible {
        let tournament = self.series.tournament()?;
        let (settings, rounds) = (&tournament.settings, tournament.rounds);
        let context = Context { warriors: 2, rounds };
        let challenger = Source::read(&self.path)?.enter(settings, context)?;
        let field = Field::of(&files_in(&self.against)?, settings, context);
        if field.entrants.is_empty() {
            return Err(Problem::new("no warrior assembles")
                .in_file(self.against.display())
                .into());
        }

        let warrior = &challenger.assembly.warrior;
        let duels = field.entrants.iter().map(|opponent| vec![warrior, &opponent.assembly.warrior]);
        let points = points(self.series.rules.formula(), 2)?;
        let by_round: Vec<AtomicU32> = (0..rounds).map(|_| AtomicU32::new(0)).collect();
        let results = tournament.play(&duels.collect::<Vec<_>>(), |round, survivors| {
            if survivors.contains(0) {
                let won = points[survivors.count() - 1] as u32;
                by_round[round as usize].fetch_add(won, Ordering::Relaxed);
            }
        })?;
        let records: Vec<_> =
            results.iter().map(|results| Record::of(results, 0, &points)).collect();
        let mut total = Record::default();
        records.iter().for_each(|&record| total.add(record));
        let by_round: Vec<u32> = by_round.into_iter().map(AtomicU32::into_inner).collect();
        let interval =
            (!tournament.is_exact).then(|| interval(&by_round, records.len(), points[0]));

        let names = field.names();
        if console.json {
            let opponents = field.entrants.iter().zip(&names).zip(&records);
            let opponents = opponents.map(|((entrant, name), record)| {
                record.json(json!({ "name": name, "file": entrant.file() }))
            });
            return console.json_line(&total.json(json!({
                "name": warrior.name,
                "file": challenger.file(),
                "rounds": rounds,
                "seed": tournament.seed,
                "exact": tournament.is_exact,
                "interval": interval,
                "pmars_flags": tournament.pmars_flags(),
                "opponents": opponents.collect::<Vec<_>>(),
                "skipped": field.skipped,
            })));
        }
        let mut rows = vec![heading(["Opponent", "Score", "Won", "Tied", "Lost"])];
        let named = names.into_iter().zip(records).chain([("(all)".to_owned(), total)]);
        rows.extend(named.map(|(name, record)| [name].into_iter().chain(record.cells()).collect()));
        console.table(&rows)?;
        let certainty = match interval {
            Some([low, high]) => {
                format!(
                    "95% interval {low:.2} to {high:.2}, {} each",
                    counted(rounds.into(), "round")
                )
            }
            None => format!("exact, over all {rounds} starts"),
        };
        console.styled_line(
            BOLD,
            format!("{} scores {:.2} ({certainty})", warrior.name, total.score()),
        )?;
        console.flush()?;
        console::note(format!(
            "To repeat a match: tickwright pmars {} WARRIOR OPPONENT",
            tournament.pmars_flags()
        ));
        Ok(())
    }
}

/// The 95% interval of the score. Every match has the same starts, so one sample is the points of
/// one round against all the opponents.
fn interval(by_round: &[u32], opponents: usize, points_for_a_win: i64) -> [f64; 2] {
    let rounds = by_round.len() as u64;
    let samples = by_round.iter().map(|&points| u128::from(points));
    let spread =
        Spread::of(rounds, samples.clone().sum(), samples.map(|points| points * points).sum());
    let scale = 100.0 / opponents as f64;
    let (score, margin, best) = (
        spread.mean * scale,
        spread.margin.unwrap_or(0.0) * scale,
        100.0 * points_for_a_win as f64,
    );
    if spread.deviation == 0.0 {
        // Rounds that were all alike do not show that no other result can happen.
        let [_, unseen] = rate_interval(0, rounds);
        return [score - unseen * score, score + unseen * (best - score)];
    }
    [(score - margin).max(0.0), (score + margin).min(best)]
}
