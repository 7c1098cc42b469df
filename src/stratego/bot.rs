//! `stratego bot`: a built-in player at the bot's end of the UCC protocol.

use std::{
    hash::{BuildHasher, RandomState},
    io::{self, BufRead, Read},
};

use clap::{Args, value_parser};
use tickwright_core::{Controller, Error, Problem, Result};
use tickwright_stratego::{Colour, Fight, Input, Move, Rank, Rules, Setup, Square, View, players};

use super::{
    entrant::{MAX_MOVES_VARIABLE, RULES_VARIABLE, SEED_VARIABLE, variable},
    ucc,
};
use crate::{
    console::Console,
    failure::{Fallible, Status},
};

const LINE_BYTES_MAX: u64 = 1 << 14;

/// Play one game on standard input and output, in the UCC protocol
#[derive(Args)]
#[command(after_help = "Example: tickwright stratego bot search
The UCC referee passes no arguments, so give it a script that runs this with `exec`.")]
pub(super) struct Bot {
    /// A built-in player: random, heuristic or search
    player: String,

    /// The player's seed [default: the host's TICKWRIGHT_SEED, or else a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The rules that the referee applies [default: the host's TICKWRIGHT_RULES, or else ucc]
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,

    /// The moves that each side gets [default: the host's TICKWRIGHT_MAX_MOVES, or else the rules']
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_moves: Option<u32>,
}

/// A turn as the referee reports it; `None` if it was lost.
type Report = Option<(Move, Option<Fight>)>;

impl Bot {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        let name = self.rules.clone().or(variable(RULES_VARIABLE, str::parse)?);
        let mut rules = name.map_or(Ok(Rules::UCC), |name| Rules::preset(&name))?;
        let max_moves = self.max_moves.or(variable(MAX_MOVES_VARIABLE, str::parse)?);
        rules.max_moves = max_moves.unwrap_or(rules.max_moves).clamp(1, Rules::MAX_MOVES_MAX);
        let seed = self.seed.or(variable(SEED_VARIABLE, str::parse)?);
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let mut player = players::built_in(&self.player, seed)?;
        let mut referee = Referee::default();

        let Some(colour) = referee.greeting()? else { return Ok(Status::Done) };
        let Some(Input::Setup(setup)) = player.decide(&View::before_setup(&rules, colour)) else {
            return Err(Problem::new(format!("`{}` gave no setup", self.player)).into());
        };
        ucc::write_setup(&setup, colour).into_iter().try_for_each(|row| console.line(row))?;
        console.flush()?;

        let mut view = referee.opening(&rules, colour)?;
        while let Some(now) = &mut view {
            // The UCC referee does not notice that every piece is blocked.
            match now.legal_moves().first().and_then(|_| player.decide(now)) {
                Some(Input::Move(step)) => console.line(ucc::write_move(step))?,
                _ => console.line("SURRENDER")?,
            }
            console.flush()?;
            if !referee.round(now)? {
                view = None;
            }
        }
        Ok(Status::Done)
    }
}

/// Standard input. Each reader gives `None` or false once the game is over.
#[derive(Default)]
struct Referee {
    line: String,
    line_number: usize,
}

impl Referee {
    fn advance(&mut self) -> Result<bool> {
        let mut bytes = Vec::new();
        let read = io::stdin().lock().take(LINE_BYTES_MAX).read_until(b'\n', &mut bytes);
        let count =
            read.map_err(|cause| Problem::new(format!("cannot read the input: {cause}")))?;
        self.line = String::from_utf8_lossy(&bytes).trim().to_owned();
        self.line_number += 1;
        Ok(count > 0 && !self.line.starts_with("QUIT"))
    }

    fn error(&self, message: &str) -> Error {
        let problem = Problem::new(message).in_file("standard input");
        problem.on_line(self.line_number, &self.line, 0..self.line.len()).into()
    }

    fn greeting(&mut self) -> Result<Option<Colour>> {
        if !self.advance()? {
            return Ok(None);
        }
        match self.line.split_whitespace().collect::<Vec<_>>()[..] {
            ["RED", .., "10", "10"] => Ok(Some(Colour::Red)),
            ["BLUE", .., "10", "10"] => Ok(Some(Colour::Blue)),
            _ => Err(self.error("expected `RED OPPONENT 10 10` or `BLUE OPPONENT 10 10`")),
        }
    }

    fn report(&mut self) -> Result<Option<Report>> {
        if !self.advance()? {
            return Ok(None);
        }
        let words: Vec<&str> = self.line.split_whitespace().collect();
        match words[..] {
            [.., "VICTORY_FLAG" | "VICTORY_ATTRITION"] | ["SURRENDER", ..] => Ok(None),
            ["START" | "NO_MOVE", ..] | [.., "ILLEGAL"] => Ok(Some(None)),
            _ => ucc::read_move(&words)
                .and_then(|(step, outcome)| step.zip(ucc::read_outcome(outcome)))
                .map(|played| Some(Some(played)))
                .ok_or_else(|| self.error("expected a move and its outcome, as in `0 3 DOWN OK`")),
        }
    }

    /// A symbol for each square.
    fn board(&mut self) -> Result<Option<Vec<char>>> {
        let mut board = Vec::new();
        for _ in 0..10 {
            if !self.advance()? {
                return Ok(None);
            } else if self.line.chars().count() != 10 {
                return Err(self.error("expected a row of 10 squares"));
            }
            board.extend(self.line.chars());
        }
        Ok(Some(board))
    }

    /// The view for the first move. Blue first sees the board after Red's move, and takes that back.
    fn opening(&mut self, rules: &Rules, colour: Colour) -> Result<Option<View>> {
        let Some(report) = self.report()? else { return Ok(None) };
        let Some(board) = self.board()? else { return Ok(None) };
        let mut before = board.clone();
        if let Some((step, fight)) = report {
            before[step.from.index()] = ucc::ENEMY;
            before[step.to.index()] = fight.map_or('.', |fight| fight.defender.ucc_symbol());
        }
        let setup =
            Setup::from_board(colour, |square| Rank::from_ucc_symbol(before[square.index()]));
        let enemies: Vec<Square> =
            Square::all().filter(|square| before[square.index()] == ucc::ENEMY).collect();
        if setup.check(rules.army).is_err() || enemies.len() != rules.army.pieces().count() {
            return Err(self.error("the board that ends here is not that of a new game"));
        }
        let mut view = View::after_setup(rules, colour, &setup, enemies);
        if colour == Colour::Blue {
            self.follow(&mut view, report)?;
        }
        self.compare(&view, &board).map(|()| Some(view))
    }

    /// Follows the bot's own move and the reply.
    fn round(&mut self, view: &mut View) -> Result<bool> {
        for _ in Colour::ALL {
            let Some(report) = self.report()? else { return Ok(false) };
            self.follow(view, report)?;
        }
        self.board()?.map_or(Ok(false), |board| self.compare(view, &board).map(|()| true))
    }

    fn follow(&self, view: &mut View, report: Report) -> Result<()> {
        let Some((step, fight)) = report else {
            view.observe_refusal();
            return Ok(());
        };
        let impossible = |rule| self.error(&format!("{step} cannot have been played: {rule}"));
        view.observe(step, fight).map_err(impossible)
    }

    fn compare(&self, view: &View, board: &[char]) -> Result<()> {
        let mut expected = String::new();
        ucc::write_board(view, &mut expected);
        match expected.lines().flat_map(str::chars).eq(board.iter().copied()) {
            true => Ok(()),
            false => Err(self.error("the board that ends here does not follow from the moves")),
        }
    }
}
