//! Many games between named players: matches, tournaments, and the plugin course's command line.

pub(super) mod course;
mod elo;
mod game;
pub(super) mod head_to_head;
mod score;
pub(super) mod tournament;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use clap::{Args, value_parser};
use game::Game;
use indicatif::ProgressBar;
use score::Score;
use tickwright_core::{Problem, Result};
use tickwright_stratego::Rules;

use super::entrant::{Entrant, default_time_limit, read_time_limit};
use crate::{files::cannot_write, options::Threads, progress::progress_bar, seeds::pick_seed};

const GAMES_MAX: i64 = 1_000_000_000;

#[derive(Args)]
struct RuleOptions {
    /// The rules: isf, gravon, ucc, course, barrage or duel
    #[arg(long, value_name = "NAME", default_value = "isf")]
    rules: String,

    /// The moves that each side gets before a game is drawn
    #[arg(long, value_name = "N", default_value = "2000", value_parser = move_limit())]
    max_moves: u32,
}

fn move_limit() -> impl clap::builder::TypedValueParser<Value = u32> {
    value_parser!(u32).range(1..=i64::from(Rules::MAX_MOVES_MAX))
}

impl RuleOptions {
    fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::preset(&self.rules)?;
        rules.max_moves = self.max_moves;
        Ok(rules)
    }
}

#[derive(Args)]
struct Options {
    /// The games that each pair plays, with colours alternating [default: 2; 1 with a person, and
    /// after MAX_MOVES]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=GAMES_MAX))]
    games: Option<u32>,

    /// The seed [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The time that an outside bot has for each answer, as in 0.5 or 500ms [default:
    /// TICKWRIGHT_TIME_LIMIT, or else 2]
    #[arg(long, value_name = "SECONDS", value_parser = read_time_limit)]
    time_limit: Option<Duration>,

    /// Append a line of JSON to this file for each game
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,

    /// Write a replay of each game into this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,

    /// Keep what outside bots print in this folder, a file for each game and side
    #[arg(long, value_name = "DIR")]
    bot_logs: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

/// A round robin; a match is one of two players.
struct Contest<'a> {
    options: &'a Options,
    rules: Rules,
    specs: &'a [String],
    entrants: Vec<Entrant>,
    pairs: Vec<[usize; 2]>,
    games_a_pair: u32,
    /// Whether the second player of a pair is Red in its first game.
    second_starts: bool,
    seed: u64,
    time_limit: Duration,
}

impl<'a> Contest<'a> {
    fn new(specs: &'a [String], rules: Rules, options: &'a Options) -> Result<Self> {
        let find = |spec: &String| Entrant::find(spec, Path::new(""));
        let pairs_of = |first| (first + 1..specs.len()).map(move |second| [first, second]);
        let mut contest = Self {
            options,
            rules,
            specs,
            entrants: specs.iter().map(find).collect::<Result<_>>()?,
            pairs: (0..specs.len()).flat_map(pairs_of).collect(),
            games_a_pair: 0,
            second_starts: false,
            time_limit: options.time_limit.map_or_else(default_time_limit, Ok)?,
            seed: options.seed.unwrap_or_else(pick_seed),
        };
        contest.games_a_pair = options.games.unwrap_or(if contest.has_human() { 1 } else { 2 });
        Ok(contest)
    }

    fn has_human(&self) -> bool {
        self.entrants.iter().any(|entrant| matches!(entrant, Entrant::Human))
    }

    /// The players' names, numbered where one is entered twice.
    fn labels(&self) -> Vec<String> {
        let label = |(index, spec): (usize, &String)| {
            let copies = |specs: &[String]| specs.iter().filter(|other| *other == spec).count();
            match copies(self.specs) {
                1 => spec.clone(),
                _ => format!("{spec} ({})", copies(&self.specs[..=index])),
            }
        };
        self.specs.iter().enumerate().map(label).collect()
    }

    fn game_count(&self) -> u64 {
        self.pairs.len() as u64 * u64::from(self.games_a_pair)
    }

    /// Plays every game, and gives the score of each of `pairs`.
    fn play(&self) -> Result<Vec<Score>> {
        for (folder, ending) in
            [(&self.options.replays, ".replay"), (&self.options.bot_logs, ".log")]
        {
            folder.iter().try_for_each(|folder| prepare_folder(folder, ending))?;
        }
        let books = Mutex::new(Books {
            scores: vec![Score::default(); self.pairs.len()],
            results: self.options.results.as_deref().map(ResultsFile::open).transpose()?,
            entered: 0,
            waiting: BTreeMap::new(),
        });
        let (next, count) = (AtomicU64::new(0), self.game_count());
        let progress =
            if self.has_human() { ProgressBar::hidden() } else { progress_bar(count, "games") };
        let work = || loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return Ok(());
            }
            Game::play(self, index)
                .and_then(|game| {
                    books.lock().expect("no game has panicked").enter(index, game, self)
                })
                .inspect_err(|_| next.store(count, Ordering::Relaxed))?;
            progress.inc(1);
        };
        match self.has_human() {
            true => work()?,
            false => {
                let workers = self.options.threads.install(|| rayon::broadcast(|_| work()))?;
                workers.into_iter().collect::<Result<()>>()?;
            }
        }
        Ok(books.into_inner().expect("no game has panicked").scores)
    }
}

/// Takes games as they end, and enters them in order, so that threads leave no trace.
struct Books<'a> {
    scores: Vec<Score>,
    results: Option<ResultsFile<'a>>,
    entered: u64,
    waiting: BTreeMap<u64, Game>,
}

impl Books<'_> {
    fn enter(&mut self, index: u64, game: Game, contest: &Contest) -> Result<()> {
        self.waiting.insert(index, game);
        while let Some(game) = self.waiting.remove(&self.entered) {
            self.entered += 1;
            if let Some(results) = &mut self.results {
                results.append(&game.json(contest))?;
            }
            self.scores[game.pair].add(&game);
        }
        Ok(())
    }
}

struct ResultsFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> ResultsFile<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        Ok(Self { path, file: file.map_err(|cause| cannot_write(path, &cause))? })
    }

    /// One write a line, so that a kill leaves whole lines and two matches can share a file.
    fn append(&mut self, line: &serde_json::Value) -> Result<()> {
        match self.file.write_all(format!("{line}\n").as_bytes()) {
            Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(cannot_write(self.path, &cause))
            }
            _ => Ok(()),
        }
    }
}

/// Games are numbered from 1 each time, so an earlier contest's files would be replaced.
fn prepare_folder(folder: &Path, ending: &str) -> Result<(), Problem> {
    let fault = |cause: String| Problem::new(cause).in_file(folder.display());
    let entries = fs::create_dir_all(folder)
        .and_then(|()| fs::read_dir(folder))
        .map_err(|cause| fault(format!("cannot make the folder: {cause}")))?;
    let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    match names.filter(|name| name.starts_with("game-") && name.ends_with(ending)).min() {
        Some(name) => Err(fault(format!("the folder already holds `{name}`, from earlier games"))
            .with_help("name another folder, or empty this one".to_owned())),
        None => Ok(()),
    }
}
