//! `plugin:FILE.so`: the host's end of the C interface. [`plugin_server`](super::plugin_server)
//! makes the calls.

use std::{
    ffi::OsString,
    path::Path,
    sync::{Arc, OnceLock},
};

use tickwright_core::{Problem, Result};
use tickwright_stratego::{Colour, Fault, Illegal, Input, Move, Rank, Setup, Square, Turn, View};

use super::{
    Bot, Offence, keeper,
    plugin_server::{LOAD, LOAD_FAILED, NO_PIECE, read_message, write_message},
    process::Process,
    quoted,
};
use crate::stratego_commands::entrant::Seating;

/// The values of `EColor`.
const NO_COLOUR: i32 = 0;
const LAKE: i32 = 1;
const COLOURS: [i32; 2] = [2, 3];

pub(super) struct Plugin {
    process: Process,
    own_name: Arc<OnceLock<String>>,
}

impl Plugin {
    pub(super) fn start(file: &Path, seating: &Seating) -> Result<Self> {
        let program = keeper::own_program()
            .map_err(|cause| Problem::new(format!("cannot find this program's file: {cause}")))?;
        let seed = (seating.seed as u32).to_string();
        let command: [OsString; 6] = [
            program.into(),
            "stratego".into(),
            "serve-plugin".into(),
            seed.into(),
            "--".into(),
            file.into(),
        ];
        Ok(Self { process: Process::start(&command, seating)?, own_name: seating.own_name.clone() })
    }

    /// Calls one function, under the time limit, for `N` numbers.
    fn call<const N: usize>(&mut self, name: &str, arguments: &[i32]) -> Result<[i32; N], Offence> {
        self.process.ask(&write_message(name, arguments));
        let task = if name == LOAD { "while loading".to_owned() } else { format!("in {name}") };
        let line = self.process.read_line(&task)?;
        if let Some(cause) = line.strip_prefix(LOAD_FAILED).filter(|_| name == LOAD) {
            return Err(Offence::new(Fault::Start, cause));
        }
        let answer = read_message(&line).filter(|(answered, _)| *answered == name);
        answer.and_then(|(_, numbers)| numbers.try_into().ok()).ok_or_else(|| {
            let reason = format!("wrote {} to the host's channel {task}", quoted(&line));
            self.process.nonsense(Fault::Protocol, reason)
        })
    }

    fn notify(&mut self, name: &str, arguments: &[i32]) -> Result<(), Offence> {
        self.call(name, arguments).map(|[]| ())
    }
}

impl Bot for Plugin {
    fn set_up(&mut self, view: &View) -> Result<Input, Offence> {
        self.notify(LOAD, &[])?;
        let name: [i32; 50] = self.call("InitLibrary", &[])?;
        let name: Vec<u8> = name.iter().map(|&c| c as u8).take_while(|&c| c != 0).collect();
        if !name.is_empty() {
            self.own_name.get_or_init(|| String::from_utf8_lossy(&name).into_owned());
        }
        self.notify("StartMatch", &[])?;
        let pieces: [i32; 40] = self.call("StartGame", &[COLOURS[view.colour().index()]])?;
        if let Some(index) = pieces.iter().position(|piece| !(0..=NO_PIECE).contains(piece)) {
            let (line, column, value) = (index / 10, index % 10, pieces[index]);
            let reason = format!("boardInit[{line}][{column}] is {value}, which is no EPiece");
            return Ok(Input::forfeit(Fault::BadSetup, reason));
        }
        Ok(view.judge_setup(Setup(pieces.map(|piece| Rank::from_index(piece as usize)))))
    }

    fn tell(&mut self, turn: Turn, view: &View) -> Result<(), Offence> {
        let is_own = turn.colour == view.colour();
        let Some(played) = turn.played else {
            return if is_own { self.notify("Penalty", &[]) } else { Ok(()) };
        };
        let Some(fight) = played.fight else { return Ok(()) };
        let side = |square: Square, rank: Rank| {
            let square = square.seen_by(view.colour());
            [square.row().into(), square.column().into(), rank.index() as i32]
        };
        let mut sides =
            [side(played.step.from, fight.attacker), side(played.step.to, fight.defender)];
        if !is_own {
            sides.reverse();
        }
        self.notify("AttackResult", sides.as_flattened())
    }

    fn choose(&mut self, view: &View) -> Result<Input, Offence> {
        let [a, b, c, d] = self.call("NextMove", &game_state(view))?;
        let square = |line, column| Some(Square::at(line, column)?.seen_by(view.colour()));
        Ok(match square(a, b).zip(square(c, d)) {
            Some((from, to)) => view.judge_move(Move::new(from, to)),
            None => Input::refused(None, format!("({a}, {b})-({c}, {d}) {}", Illegal::OffBoard)),
        })
    }

    fn finish(&mut self, _: &View) -> Result<(), Offence> {
        self.notify("EndGame", &[])?;
        self.notify("EndMatch", &[])?;
        self.process.dismiss("");
        Ok(())
    }
}

/// The words of an `SGameState`. It shows no enemy rank, not even one that a fight has revealed.
fn game_state(view: &View) -> Vec<i32> {
    let own = view.colour();
    let boxes = Square::all().flat_map(|square| match view.at(square.seen_by(own)) {
        Some(piece) => {
            let rank = piece.rank.filter(|_| piece.colour == own);
            [COLOURS[piece.colour.index()], rank.map_or(NO_PIECE, |rank| rank.index() as i32)]
        }
        None => [if square.is_lake() { LAKE } else { NO_COLOUR }, NO_PIECE],
    });
    let lost = |colour| view.captured(colour).into_iter().take(Rank::Flag.index()).map(i32::from);
    boxes.chain(Colour::ALL.into_iter().flat_map(lost)).collect()
}
