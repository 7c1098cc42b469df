//! Games as other programs record them: Gravon's XML and `.gsn` files, and the UCC referee's logs.
//!
//! ```
//! use tickwright_stratego::{Illegal, records::Record};
//!
//! let record = Record::read(
//!     "a RED SETUP\nFB8sB479B8\nBB31555583\n6724898974\n967B669999
//!      b BLUE SETUP\n967B669999\n6724898974\nBB31555583\nFB8sB479B8
//!      1 RED: 3 3 DOWN ILLEGAL",
//! )?;
//! assert_eq!(record.check().illegal.unwrap().rule, Illegal::Immobile);
//! # Ok::<(), tickwright_core::Error>(())
//! ```

mod checking;
mod gravon;
mod gsn;
mod replays;
mod ucc;
mod ucc_writer;

pub use checking::{Findings, Offence};
use tickwright_core::{Problem, Result};

use crate::{Fight, Move, Rules, Setup, Verdict};

/// One game, as a file tells it. Its moves may be illegal; [`check`](Self::check) finds out.
#[derive(Clone, Debug)]
pub struct Record {
    /// The rules that it is checked and converted under: at first, those of the file's referee.
    pub rules: Rules,
    names: [String; 2],
    /// `None` if the game ended before that side had a setup.
    setups: [Option<Setup>; 2],
    entries: Vec<Entry>,
    /// The file's own verdict.
    claimed: Option<Verdict>,
    /// What a forfeit was for, in the file's words.
    reason: String,
    warnings: Vec<String>,
}

/// One turn of a record.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Its line in the file; in a replay, its tick.
    line: usize,
    /// `None` if it is off the board.
    step: Option<Move>,
    told: Told,
}

/// What the file says came of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Told {
    Nothing,
    Quiet,
    Fight(Fight),
    Flag,
    Refused,
}

/// A line that is not blank, trimmed.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let lines =
            (1..).zip(text.lines()).map(|(number, text)| Self { number, text: text.trim() });
        lines.filter(|line| !line.text.is_empty())
    }

    fn fault(self, message: impl Into<String>) -> Problem {
        Problem::new(message).on_line(self.number, self.text, 0..self.text.len())
    }
}

impl Record {
    fn new(rules: Rules) -> Self {
        Self {
            rules,
            names: ["Player 1", "Player 2"].map(str::to_owned),
            setups: [None; 2],
            entries: Vec::new(),
            claimed: None,
            reason: String::new(),
            warnings: Vec::new(),
        }
    }

    /// Reads a record in any of the three formats, which it tells by their first line.
    pub fn read(text: &str) -> Result<Self> {
        let first = Line::all(text).next().ok_or_else(|| Problem::new("the file is empty"))?;
        let start = first.text.to_ascii_uppercase();
        let record = if ucc::is_heading(first.text) {
            ucc::read(text)
        } else if start.starts_with('<') {
            gravon::read(text)
        } else if start.starts_with("#X38FA11") {
            gsn::read(text)
        } else {
            Err(first.fault("this is not Gravon XML, a Gravon .gsn file or a UCC log"))
        };
        Ok(record?)
    }

    /// The verdict that the file itself gives.
    pub fn claimed(&self) -> Option<Verdict> {
        self.claimed
    }

    /// The game as Gravon XML. Fails if a move is illegal, or a turn was lost in mid-game.
    pub fn to_gravon(&self) -> Result<String> {
        gravon::write(self, &self.transcript()?)
    }

    /// The game as the UCC referee's log. Fails if a move is illegal, or the army is not Classic.
    pub fn to_ucc(&self) -> Result<String> {
        ucc_writer::write(self, &self.transcript()?)
    }
}
