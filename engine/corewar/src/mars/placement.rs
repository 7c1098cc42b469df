//! pMARS's load positions and starting order.

use std::borrow::Borrow;

use super::error::{MarsError, reserved};
use crate::{Mode, Settings, Warrior};

const MODULUS: u64 = 0x7fff_ffff;
const MULTIPLIER: u64 = 16_807;
/// How often a warrior that lands too near another is placed again, before the other moves too.
const RETRIES: u32 = 20;
const RESTARTS: u32 = 4;

/// How a round begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start<'a> {
    /// The address of each warrior's first instruction.
    pub positions: &'a [u32],
    /// The warrior that moves first.
    pub first_mover: usize,
}

/// Where a series of placements starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed {
    state: u64,
    /// A permuted series draws a position and a first mover at once, so it doubles such a seed.
    names_a_position: bool,
}

impl Seed {
    /// A series chosen by any number, as pMARS chooses one by the clock.
    pub fn new(number: u64) -> Self {
        // The generator never leaves state 0, so that state is skipped.
        let state = next_state(number.wrapping_sub(1) % (MODULUS - 1) + 1);
        Self { state, names_a_position: false }
    }

    /// pMARS's `-F`: in the first round of a duel, the second warrior loads at `position`.
    pub fn position(settings: &Settings, position: u32) -> Result<Self, MarsError> {
        let min_distance = settings.min_distance;
        match position.checked_sub(min_distance) {
            Some(state) => Ok(Self { state: state.into(), names_a_position: true }),
            None => Err(MarsError::PositionTooClose { position, min_distance }),
        }
    }

    /// pMARS's `-f`: a series that depends on the warriors' code.
    pub fn checksum(warriors: &[impl Borrow<Warrior>]) -> Self {
        let mode_number = |mode: Mode| [0, 1, 2, 3, 4, 130, 131, 132][mode as usize];
        let code = warriors.iter().flat_map(|warrior| &warrior.borrow().code);
        let values = code.flat_map(|cell| {
            let operation = cell.opcode as u32 * 8 + cell.modifier as u32;
            [operation, mode_number(cell.a_mode), mode_number(cell.b_mode), cell.a, cell.b]
        });
        let sum = values.zip(0..).fold(0u32, |sum, (value, index)| sum.wrapping_add(value ^ index));
        // pMARS reads the sum as a signed number.
        let state = i64::from(sum.cast_signed()).rem_euclid(MODULUS as i64) as u64;
        Self { state: next_state(state), names_a_position: false }
    }
}

fn next_state(state: u64) -> u64 {
    state * MULTIPLIER % MODULUS
}

/// Deals the [`Start`] of each round, as pMARS does.
///
/// Given how it was made, its whole state is [`Placer::round`], which [`Placer::seek`] restores.
#[derive(Clone, Debug)]
pub struct Placer {
    core_size: u32,
    min_distance: u32,
    warriors: usize,
    first_state: u64,
    state: u64,
    round: u64,
    positions: [u32; Settings::MAX_WARRIORS],
    /// In a permuted series, the starts not dealt yet, each as offset * 2 + first mover.
    undealt: Option<Vec<u32>>,
}

impl Placer {
    /// Random positions for this many warriors, who take turns to move first. Does not allocate.
    pub fn new(settings: &Settings, warriors: usize, seed: Seed) -> Result<Self, MarsError> {
        settings.validate(warriors)?;
        Ok(Self {
            core_size: settings.core_size,
            min_distance: settings.min_distance,
            warriors,
            first_state: seed.state,
            state: seed.state,
            round: 0,
            positions: [0; Settings::MAX_WARRIORS],
            undealt: None,
        })
    }

    /// pMARS's `-P`: every start of a duel once, in random order, and then all of them again.
    pub fn permuted(settings: &Settings, mut seed: Seed) -> Result<Self, MarsError> {
        if seed.names_a_position {
            seed.state *= 2;
        }
        let placer = Self::new(settings, 2, seed)?;
        let undealt = reserved("table of starts", Self::duel_starts(settings))?;
        Ok(Self { undealt: Some(undealt), ..placer })
    }

    /// In how many ways a duel can start: each position of the second warrior, from the minimum
    /// distance to the core size less that distance, with either warrior moving first.
    pub fn duel_starts(settings: &Settings) -> u64 {
        let Settings { core_size, min_distance, .. } = *settings;
        2 * (u64::from(core_size) + 1).saturating_sub(2 * u64::from(min_distance))
    }

    /// How many rounds have been dealt.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// Makes `round`, counted from 0, the next to be dealt, by dealing the rounds before it.
    pub fn seek(&mut self, round: u64) {
        if round < self.round {
            (self.round, self.state) = (0, self.first_state);
            if let Some(undealt) = &mut self.undealt {
                undealt.clear();
            }
        }
        while self.round < round {
            self.deal();
        }
    }

    /// The start of the next round.
    pub fn deal(&mut self) -> Start<'_> {
        let mut first_mover = (self.round % self.warriors as u64) as usize;
        self.round += 1;
        if self.warriors == 2 {
            let offsets = self.offsets(2);
            let offset = if let Some(undealt) = &mut self.undealt {
                if undealt.is_empty() {
                    undealt.extend(0..2 * offsets);
                }
                let start = undealt.swap_remove((self.state % undealt.len() as u64) as usize);
                first_mover = start as usize % 2;
                start / 2
            } else {
                (self.state % u64::from(offsets)) as u32
            };
            self.positions[1] = self.min_distance + offset;
            self.state = next_state(self.state);
        } else if !self.place_by_trial() {
            self.place_by_gaps();
        }
        Start { positions: &self.positions[..self.warriors], first_mover }
    }

    /// How many values the slack can take once `warriors` minimum distances are set aside.
    fn offsets(&self, warriors: usize) -> u32 {
        self.core_size - warriors as u32 * self.min_distance + 1
    }

    fn draw(&mut self, bound: u32) -> u32 {
        self.state = next_state(self.state);
        self.state as u32 % bound
    }

    /// Draws positions until they are far enough apart, or gives up and returns false.
    fn place_by_trial(&mut self) -> bool {
        let (mut warrior, mut retries, mut restarts) = (1, RETRIES, RESTARTS);
        while warrior < self.warriors {
            let position = self.min_distance + self.draw(self.offsets(2));
            self.positions[warrior] = position;
            let is_near =
                |&other: &usize| self.positions[other].abs_diff(position) < self.min_distance;
            match (1..warrior).find(is_near) {
                None => warrior += 1,
                Some(_) if restarts == 0 => return false,
                Some(other) if retries == 0 => {
                    (warrior, retries, restarts) = (other, RETRIES, restarts - 1)
                }
                Some(_) => retries -= 1,
            }
        }
        true
    }

    /// Shares the slack out among the gaps, which always succeeds, and shuffles the warriors.
    fn place_by_gaps(&mut self) {
        let warriors = self.warriors;
        for warrior in 1..warriors {
            self.positions[warrior] = self.draw(self.offsets(warriors));
        }
        self.positions[1..warriors].sort_unstable();
        for warrior in 1..warriors {
            self.positions[warrior] += warrior as u32 * self.min_distance;
        }
        for warrior in 1..warriors {
            let other = warrior + self.draw((warriors - warrior) as u32) as usize;
            self.positions.swap(warrior, other);
        }
    }
}
