//! `stratego tournament`.

use clap::Args;
use serde_json::{Value, json};

use super::{
    Contest, Options, RuleOptions,
    elo::{self, Rating},
    score::{Forfeits, Score},
};
use crate::{
    console::Console,
    failure::{Fallible, Status},
};

const PLAYERS_MAX: usize = 200;

/// Play a match between every two players, and rate them all
#[derive(Args)]
#[command(
    after_help = "Example: tickwright stratego tournament random heuristic ucc:./mine --games 100"
)]
pub(in crate::stratego_commands) struct Tournament {
    /// From 2 to 200 players, named as for `match`
    #[arg(value_name = "PLAYER", required = true, num_args = 2..=PLAYERS_MAX)]
    players: Vec<String>,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    options: Options,
}

struct Standing {
    player: usize,
    rating: Rating,
    /// What it took from each player.
    points: Vec<f64>,
    /// Wins, draws and losses.
    results: [u64; 3],
    forfeits: Forfeits,
}

impl Standing {
    fn total(&self) -> f64 {
        self.points.iter().sum()
    }
}

impl Tournament {
    pub(in crate::stratego_commands) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        let contest = Contest::new(&self.players, self.rules.rules()?, &self.options)?;
        let scores = contest.play()?;
        let (standings, labels) = (standings(&contest, &scores), contest.labels());
        if !console.json {
            return print(&standings, &labels, console).map(|()| Status::Done);
        }
        let matches = contest.pairs.iter().zip(&scores);
        let matches =
            matches.map(|(pair, score)| score.json(pair.map(|at| &*labels[at]), contest.seed));
        let standings = standings.iter().map(|standing| {
            let [wins, draws, losses] = standing.results;
            json!({
                "player": labels[standing.player],
                "points": standing.total(),
                "wins": wins,
                "draws": draws,
                "losses": losses,
                "elo": standing.rating.elo,
                "elo_interval": standing.rating.interval,
                "forfeits": standing.forfeits.counts_json(),
                "reasons": standing.forfeits.reasons_json(),
            })
        });
        console.json_line(&json!({
            "seed": contest.seed,
            "games": contest.game_count(),
            "moves": scores.iter().map(|score| score.moves).sum::<u64>(),
            "standings": Value::from_iter(standings),
            "matches": Value::from_iter(matches),
        }))?;
        Ok(Status::Done)
    }
}

/// The best first; players on equal points stay in the order named.
fn standings(contest: &Contest, scores: &[Score]) -> Vec<Standing> {
    let count = contest.specs.len();
    let mut points = vec![vec![0.0; count]; count];
    let mut records = vec![([0; 3], Forfeits::default()); count];
    for (pair, score) in contest.pairs.iter().zip(scores) {
        for (side, other) in [(0, 1), (1, 0)] {
            points[pair[side]][pair[other]] = score.points(side);
            let ([wins, draws, losses], forfeits) = &mut records[pair[side]];
            *wins += score.wins[side];
            *draws += score.draws;
            *losses += score.wins[other];
            forfeits.absorb(&score.forfeits[side]);
        }
    }
    let rows = elo::ratings(&points).into_iter().zip(points).zip(records).enumerate();
    let mut standings: Vec<Standing> = rows
        .map(|(player, ((rating, points), (results, forfeits)))| Standing {
            player,
            rating,
            points,
            results,
            forfeits,
        })
        .collect();
    standings.sort_by(|a, b| b.total().total_cmp(&a.total()));
    standings
}

/// The last columns are a cross table: the points taken from the player in each place.
fn print(standings: &[Standing], labels: &[String], console: &mut Console) -> Fallible {
    let heading =
        ["Player", "Points", "Wins", "Draws", "Losses", "Forfeits", "Elo", "95% interval"];
    let places = (1..=standings.len()).map(|place| format!("v {place}"));
    let mut rows = vec![heading.map(str::to_owned).into_iter().chain(places).collect()];
    for (place, standing) in (1..).zip(standings) {
        let [low, high] = standing.rating.interval.map(elo::show);
        let mut row = vec![format!("{place}. {}", labels[standing.player])];
        row.push(standing.total().to_string());
        row.extend(standing.results.map(|count| count.to_string()));
        row.push(standing.forfeits.count().to_string());
        row.extend([elo::show(standing.rating.elo), format!("{low} to {high}")]);
        row.extend(standings.iter().map(|other| match other.player == standing.player {
            true => "-".to_owned(),
            false => standing.points[other.player].to_string(),
        }));
        rows.push(row);
    }
    console.table(&rows)?;
    standings.iter().try_for_each(|row| row.forfeits.print(&labels[row.player], console))
}
