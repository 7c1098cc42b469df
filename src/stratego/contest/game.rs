//! One game of a contest.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use serde_json::{Value, json};
use tickwright_core::{Controller, Dice, Level, Recorder, Result, Simulation};
use tickwright_stratego::{Colour, Ending, Fault, Input, Player, Stratego, Verdict, View};

use super::Contest;
use crate::{console::hex, files::Draft, stratego_commands::entrant::Seating};

/// A game that has ended. Arrays are by colour.
pub(super) struct Game {
    /// From 1.
    pub(super) number: u64,
    /// An index into [`Contest::pairs`].
    pub(super) pair: usize,
    /// Which of the pair had each colour: 0 for the first.
    pub(super) sides: [usize; 2],
    pub(super) verdict: Verdict,
    /// Both sides' moves, without the refused ones.
    pub(super) moves: u32,
    pub(super) refusals: [u8; 2],
    pub(super) forfeits: [Option<(Fault, String)>; 2],
    own_names: [Option<String>; 2],
    reason: String,
    hash: u64,
    replay: Option<PathBuf>,
}

impl Game {
    /// Pairs take turns, so that a contest that is cut short is still even.
    pub(super) fn play(contest: &Contest, index: u64) -> Result<Self> {
        let pair_count = contest.pairs.len() as u64;
        let (round, pair, number) = (index / pair_count, (index % pair_count) as usize, index + 1);
        let sides = if (round % 2 == 1) != contest.second_starts { [1, 0] } else { [0, 1] };
        let players = sides.map(|side| contest.pairs[pair][side]);
        let names = players.map(|player| contest.specs[player].as_str());
        let digits = contest.game_count().to_string().len().max(4);
        let file_in = |folder: &Option<PathBuf>, ending: &str| {
            Some(folder.as_ref()?.join(format!("game-{number:0digits$}{ending}")))
        };

        // The odd multiplier keeps the games of neighbouring seeds apart.
        let mut dice = Dice::from_seed(contest.seed ^ number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut draw_seed = || u64::from(dice.below(u32::MAX));
        let scenario = Stratego::scenario(&contest.rules, names)?;
        let mut simulation = Simulation::new(&scenario, draw_seed())?;
        let own_names: [Arc<OnceLock<String>>; 2] = Default::default();
        let forfeits: [Arc<OnceLock<(Fault, String)>>; 2] = Default::default();
        for colour in Colour::ALL {
            let player = contest.entrants[players[colour.index()]].start(&Seating {
                rules: &contest.rules,
                seed: draw_seed(),
                names,
                folder: Path::new(""),
                time_limit: contest.time_limit,
                log: file_in(&contest.options.bot_logs, &format!("-{colour}.log")),
                own_name: own_names[colour.index()].clone(),
            })?;
            let forfeit = forfeits[colour.index()].clone();
            simulation.seat(colour.seat(), Watched { player, forfeit })?;
        }
        let replay = file_in(&contest.options.replays, ".replay");
        match &replay {
            Some(path) => record(&mut simulation, path).map_err(|e| e.in_file(path.display()))?,
            None => simulation.run()?,
        }

        let referee = Stratego::referee(&simulation).expect("the scenario is Stratego");
        let verdict = referee.verdict().expect("no player here pauses a game");
        let reason = simulation.outcome().map(|outcome| outcome.reason.to_string());
        let reason = reason.unwrap_or_default();
        let refusals = Colour::ALL.map(|colour| referee.view(colour).refusals(colour));
        let mut forfeits = forfeits.map(|forfeit| forfeit.get().cloned());
        if let (Ending::Forfeit(fault), Some(winner)) = (verdict.ending, verdict.winner) {
            // It is the referee that turns refused moves into a forfeit.
            let detail = reason.split_once(": ").map_or("", |(_, detail)| detail);
            forfeits[winner.opponent().index()].get_or_insert((fault, detail.to_owned()));
        }
        Ok(Self {
            number,
            pair,
            sides,
            verdict,
            moves: referee.turns() - u32::from(refusals[0] + refusals[1]),
            refusals,
            forfeits,
            own_names: own_names.map(|name| name.get().cloned()),
            reason,
            hash: simulation.hash(),
            replay,
        })
    }

    /// Its line in the results file.
    pub(super) fn json(&self, contest: &Contest) -> Value {
        let [red, blue] = self.sides.map(|side| &contest.specs[contest.pairs[self.pair][side]]);
        json!({
            "game_number": self.number,
            "seed": contest.seed,
            "red": red,
            "blue": blue,
            "winner": self.verdict.winner.map(Colour::name),
            "ending": self.verdict.ending.name(),
            "reason": self.reason,
            "moves": self.moves,
            "refused": { "red": self.refusals[0], "blue": self.refusals[1] },
            "names": { "red": self.own_names[0], "blue": self.own_names[1] },
            "hash": hex(self.hash),
            "replay": self.replay.as_ref().map(|path| path.to_string_lossy()),
        })
    }
}

/// The file takes its name once it opens as a replay, so an interrupted game leaves a readable start.
fn record(simulation: &mut Simulation, path: &Path) -> Result<()> {
    let (draft, file) = Draft::create(path, &[])?;
    let mut recorder = Recorder::start(simulation, Level::Full, file)?;
    draft.publish()?;
    while simulation.step()? {
        recorder.record(simulation)?;
    }
    recorder.finish(simulation).map(drop)
}

/// Notes a player's own forfeit. A verdict names only one, and both sides can fail to set up.
struct Watched {
    player: Player,
    forfeit: Arc<OnceLock<(Fault, String)>>,
}

impl Controller<Stratego> for Watched {
    fn decide(&mut self, view: &View) -> Option<Input> {
        let input = self.player.decide(view);
        if let Some(Input::Forfeit { fault, reason }) = &input {
            self.forfeit.get_or_init(|| (*fault, reason.clone()));
        }
        input
    }

    fn game_over(&mut self, view: &View) {
        self.player.game_over(view);
    }
}
