//! The state of a match. Warriors are the entities 0, 1, 2... in the scenario's order.

use tickwright_core::{Kind, Scalar, Value, prelude::*};

use crate::Instruction;
use crate::mars::{MAX_PACKED_CORE_SIZE, sign_packed};

/// The resource that says how far a match has come.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// The round in play or just ended, from 1.
    pub round: u32,
    /// Whether that round goes on.
    pub in_play: bool,
    /// The cycles that it has completed.
    pub cycle: u32,
    /// The steps left until a tie, which all warriors share.
    pub steps_left: i64,
    /// The warrior that moves first in each of its cycles.
    pub first_mover: u32,
    /// The seed of random placements; 0 if the scenario chooses them.
    pub series: u32,
}
state!(Round { round, in_play, cycle, steps_left, first_mover, series });

#[derive(Resource, Default)]
pub(super) struct Core {
    pub core: List<Cell>,
}
state!(Core { core });

/// A warrior's component: its results so far, and its part in the present round.
#[derive(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Standing {
    /// Its place in the scenario's list, from 0.
    pub warrior: u32,
    /// Its points, by the scenario's formula.
    pub score: i64,
    /// The rounds in which it died.
    pub deaths: u32,
    /// The rounds that it survived with 1, 2, ... survivors. In a duel: its wins and ties.
    pub survivals: List<u32>,
    /// Where it was loaded in this round.
    pub position: u32,
    /// How many processes it has, or had when the round ended.
    pub processes: u32,
    /// The number that its next new process will get; 0 between rounds.
    pub next_process: u32,
    /// The P-space that it sees.
    pub pspace: List<u32>,
}
state!(Standing { warrior, score, deaths, survivals, position, processes, next_process, pspace });

/// A process's component. Processes are entities only while a round is in play between two ticks.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Process {
    /// Its warrior.
    pub owner: Id,
    /// Its number among that warrior's processes in this round, in order of birth from 0.
    pub number: u32,
    /// The address that it runs next.
    pub pc: u32,
    /// Its place in its warrior's queue: the lowest ticket runs first.
    pub ticket: i64,
}
state!(Process { owner, number, pc, ticket });

impl Process {
    pub(super) fn key(&self) -> SpawnKey {
        SpawnKey::new(&[self.owner.number().into(), self.number.into()])
    }
}

/// A [packed](Instruction::pack) instruction with signed fields, which reads as people write it
/// even where the core size is unknown. The default is the empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell(i64);

impl Cell {
    pub fn new(instruction: Instruction, core_size: u32) -> Self {
        Self::from_packed(instruction.pack().expect("the game's cores can be packed"), core_size)
    }

    #[inline(always)]
    pub fn from_packed(packed: i64, core_size: u32) -> Self {
        Self(sign_packed(packed, core_size))
    }

    pub fn instruction(self, core_size: u32) -> Instruction {
        let signed = self.signed();
        let wrap = |field: i64| field.rem_euclid(core_size.into()) as u32;
        let [a, b] = signed.signed_fields(MAX_PACKED_CORE_SIZE).map(wrap);
        Instruction { a, b, ..signed }
    }

    pub fn text(self) -> String {
        self.signed().signed(MAX_PACKED_CORE_SIZE).to_string()
    }

    fn signed(self) -> Instruction {
        Instruction::unpack(self.0).expect("a cell is made only from an instruction")
    }
}

impl Scalar for Cell {
    const KIND: Kind = Kind::Code;

    #[inline]
    fn to_value(&self) -> Value<'_> {
        Value::Int(self.0)
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_int().filter(|&packed| Instruction::unpack(packed).is_some()).map(Self)
    }
}
