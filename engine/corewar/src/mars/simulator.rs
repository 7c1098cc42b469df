//! Matches and rounds: loading warriors, the step budget, and the end of a round.

use std::borrow::Borrow;
use std::fmt;

use super::dispatch::{Pause, run_duel, run_general, run_melee};
use super::error::{MarsError, ensure_below, reserved};
use super::handlers::{ALL_HANDLERS, COMMON_HANDLERS};
use super::memory::{Memory, with_cells};
use super::observer::Observer;
use super::placement::{Placer, Start};
use super::pspace::PSpaces;
use super::results::{Results, Survivors};
use super::schedule::Schedule;
use super::step::{Limits, Machine};
use crate::{Instruction, Opcode, Settings, Warrior};

/// A core, its warriors, and the round that they are playing. It allocates only when it is made.
#[derive(Clone)]
pub struct Mars {
    pub(super) settings: Settings,
    pub(super) programs: Vec<Program>,
    pub(super) memory: Memory,
    pub(super) schedule: Schedule,
    pub(super) pspaces: PSpaces,
    pub(super) first_mover: usize,
    pub(super) cycle: u64,
    pub(super) budget: u64,
    pub(super) is_over: bool,
    results: Results,
}

/// What the simulator needs of a warrior, with room for the longest code allowed.
pub(super) struct Program {
    code: Vec<Instruction>,
    start: u32,
    pin: Option<i64>,
}

impl Clone for Program {
    /// Keeps the spare room, so that a cloned simulator swaps warriors without allocating too.
    fn clone(&self) -> Self {
        let mut code = Vec::with_capacity(self.code.capacity());
        code.extend_from_slice(&self.code);
        Self { code, ..*self }
    }
}

impl Mars {
    /// A simulator for these warriors, at the start of a match and with no round in play.
    pub fn new(settings: &Settings, warriors: &[impl Borrow<Warrior>]) -> Result<Self, MarsError> {
        settings.validate(warriors.len())?;
        let mut mars = Self::unloaded(settings, warriors.len())?;
        for (index, warrior) in warriors.iter().enumerate() {
            mars.copy_warrior(index, warrior.borrow())?;
        }
        mars.reset();
        Ok(mars)
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many warriors play.
    pub fn warrior_count(&self) -> usize {
        self.programs.len()
    }

    /// Replaces a warrior, and starts a new match as [`Mars::reset`] does.
    pub fn set_warrior(&mut self, index: usize, warrior: &Warrior) -> Result<(), MarsError> {
        self.ensure_warrior("warrior", index)?;
        self.copy_warrior(index, warrior)?;
        self.reset();
        Ok(())
    }

    /// Starts a new match: abandons any round in play, and wipes P-space.
    pub fn reset(&mut self) {
        self.pspaces
            .reset(self.programs.iter().map(|program| program.pin), self.settings.core_size);
        self.schedule.seat(0..0);
        (self.first_mover, self.cycle, self.budget, self.is_over) = (0, 0, 0, true);
    }

    /// Whether no round can affect a later one, so that rounds may be shared out among threads.
    ///
    /// That is so unless a warrior holds an `LDP`: opcodes are only ever copied, never made.
    pub fn rounds_are_independent(&self) -> bool {
        self.programs
            .iter()
            .flat_map(|program| &program.code)
            .all(|cell| cell.opcode != Opcode::Ldp)
    }

    /// Plays a new match, of the next `rounds` starts that `placer` deals.
    ///
    /// # Errors
    /// If [`Mars::begin`] refuses a start, as it may when `placer` was made for other settings.
    /// The rounds before that one have then been played.
    pub fn fight(&mut self, placer: &mut Placer, rounds: u64) -> Result<&Results, MarsError> {
        self.reset();
        self.results.clear();
        for _ in 0..rounds {
            let survivors = self.play(placer.deal())?;
            self.results.record(survivors);
        }
        Ok(&self.results)
    }

    /// Plays the next round of the match, from `start` to its end.
    pub fn play(&mut self, start: Start) -> Result<Survivors, MarsError> {
        self.begin(start)?;
        self.run(u64::MAX);
        Ok(self.survivors())
    }

    /// Begins the next round of the match: clears the core and loads the warriors. P-space stays.
    ///
    /// The positions need not keep the minimum distance, but the warriors must not overlap.
    pub fn begin(&mut self, start: Start) -> Result<(), MarsError> {
        self.check_start(start)?;
        let Settings { core_size, max_cycles, .. } = self.settings;
        let Start { positions, first_mover } = start;
        let order = (first_mover..positions.len()).chain(0..first_mover);
        self.memory.clear();
        self.schedule.seat(order.clone());
        for (seat, warrior) in order.enumerate() {
            let program = &self.programs[warrior];
            self.memory.load(positions[warrior], &program.code);
            self.schedule.push(seat, (positions[warrior] + program.start) % core_size);
        }
        (self.first_mover, self.cycle, self.is_over) = (first_mover, 0, false);
        self.budget = positions.len() as u64 * u64::from(max_cycles);
        Ok(())
    }

    /// Plays until `cycles` more cycles are complete, or the round is over.
    pub fn run(&mut self, cycles: u64) {
        self.run_cycles(cycles, Self::take_tuned_steps);
    }

    /// [`Mars::run`], telling `observer` all that happens.
    pub fn run_observed(&mut self, cycles: u64, observer: &mut impl Observer) {
        self.run_cycles(cycles, |mars, steps| mars.take_steps(steps, observer));
    }

    /// Plays one warrior's turn, unless the round is over. The next run completes the cycle, and
    /// counts it as its first.
    pub fn step(&mut self, observer: &mut impl Observer) {
        if !self.is_over {
            let pause = self.take_steps(1, observer);
            self.account_for(pause);
        }
    }

    /// Whether no round is in play. A round ends when its budget of steps is spent, or a death
    /// leaves fewer than two warriors; each warrior's P-space cell 0 then holds its result.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The warriors that are alive.
    pub fn survivors(&self) -> Survivors {
        self.schedule.survivors()
    }

    fn unloaded(settings: &Settings, warriors: usize) -> Result<Self, MarsError> {
        let blank = |_| {
            reserved("warriors", settings.max_length.into()).map(|code| Program {
                code,
                start: 0,
                pin: None,
            })
        };
        // A warrior gains at most one process a cycle, so a higher limit needs no more room.
        let max_processes = settings.max_processes.min(settings.max_cycles.saturating_add(1));
        Ok(Self {
            settings: settings.clone(),
            programs: (0..warriors).map(blank).collect::<Result<_, _>>()?,
            schedule: Schedule::new(warriors, max_processes)?,
            memory: Memory::new(settings.core_size)?,
            pspaces: PSpaces::new(settings.pspace_size, warriors)?,
            first_mover: 0,
            cycle: 0,
            budget: 0,
            is_over: true,
            results: Results::new(warriors),
        })
    }

    fn copy_warrior(&mut self, index: usize, warrior: &Warrior) -> Result<(), MarsError> {
        let Settings { core_size, max_length, .. } = self.settings;
        let Warrior { name, code, start, pin, .. } = warrior;
        if code.len() > max_length as usize {
            return Err(MarsError::TooLong { name: name.clone(), length: code.len(), max_length });
        }
        let number = code.iter().fold(*start, |largest, cell| largest.max(cell.a).max(cell.b));
        if number >= core_size {
            return Err(MarsError::WrongCoreSize { name: name.clone(), number, core_size });
        }
        let program = &mut self.programs[index];
        program.code.clone_from(code);
        (program.start, program.pin) = (*start, *pin);
        Ok(())
    }

    fn check_start(&self, Start { positions, first_mover }: Start) -> Result<(), MarsError> {
        self.ensure_one_each("load positions", positions.len())?;
        self.ensure_warrior("first mover", first_mover)?;
        for (warrior, &position) in positions.iter().enumerate() {
            self.ensure_in_core("load position", position)?;
            for (earlier, &other) in positions[..warrior].iter().enumerate() {
                let (low, high) =
                    if other <= position { (earlier, warrior) } else { (warrior, earlier) };
                let gap = position.abs_diff(other) as usize;
                let (low, high) = (self.programs[low].code.len(), self.programs[high].code.len());
                if gap < low || self.settings.core_size as usize - gap < high {
                    return Err(MarsError::Overlap(earlier, warrior));
                }
            }
        }
        Ok(())
    }

    pub(super) fn ensure_warrior(&self, what: &'static str, index: usize) -> Result<(), MarsError> {
        ensure_below(what, index as u64, self.programs.len() as u64)
    }

    pub(super) fn ensure_in_core(&self, what: &'static str, number: u32) -> Result<(), MarsError> {
        ensure_below(what, number.into(), self.settings.core_size.into())
    }

    pub(super) fn ensure_one_each(
        &self,
        what: &'static str,
        given: usize,
    ) -> Result<(), MarsError> {
        let warriors = self.programs.len();
        if given == warriors {
            Ok(())
        } else {
            Err(MarsError::WrongCount { what, given, warriors })
        }
    }

    fn take_steps(&mut self, steps: u64, observer: &mut impl Observer) -> Pause {
        with_cells!(&mut self.memory, cells => {
            let machine = Machine::new(cells, &self.settings, &mut self.pspaces, observer);
            run_general(machine, &mut self.schedule, steps)
        })
    }

    /// [`Mars::take_steps`] unobserved, in the fastest loop that applies. To bound the compile
    /// time, rarer settings get fewer handlers, or none.
    fn take_tuned_steps(&mut self, steps: u64) -> Pause {
        let Self { settings, memory, pspaces, schedule, .. } = self;
        let (seated, observer) = (schedule.seated, &mut ());
        match (memory, Limits::of(settings)) {
            (Memory::Narrow(cells), limits) if seated >= 2 => {
                let machine = Machine::new(cells, settings, pspaces, observer);
                match limits {
                    None if seated == 2 && steps >= 2 => run_duel(machine, schedule, steps),
                    None => run_melee::<_, false, ALL_HANDLERS>(machine, schedule, steps),
                    Some(_) => run_melee::<_, true, COMMON_HANDLERS>(machine, schedule, steps),
                }
            }
            (Memory::Wide(cells), None) if seated >= 2 => {
                let machine = Machine::new(cells, settings, pspaces, observer);
                run_melee::<_, false, COMMON_HANDLERS>(machine, schedule, steps)
            }
            _ => self.take_steps(steps, observer),
        }
    }

    fn run_cycles(&mut self, cycles: u64, mut take_steps: impl FnMut(&mut Self, u64) -> Pause) {
        let last_cycle = self.cycle.saturating_add(cycles);
        while !self.is_over && self.cycle < last_cycle {
            let steps = (last_cycle - self.cycle).saturating_mul(self.schedule.seated as u64);
            let pause = take_steps(self, (steps - u64::from(self.schedule.turn)).min(self.budget));
            self.account_for(pause);
        }
    }

    /// Charges for the steps just taken, and ends the round if they decided it.
    fn account_for(&mut self, Pause { steps, turn, death }: Pause) {
        let seated = self.schedule.seated as u64;
        self.cycle += (u64::from(self.schedule.turn) + steps as u64) / seated;
        self.budget -= steps as u64;
        self.schedule.advance(steps, turn);
        if death {
            // The dead warrior's share of the budget goes with it and, as in pMARS, one more step.
            self.budget = self.budget.saturating_sub(self.budget / seated + 1);
            if seated > 2 {
                self.schedule.unseat_last_mover();
            }
        }
        if self.budget == 0 || (death && seated <= 2) {
            self.end_round();
        }
    }

    fn end_round(&mut self) {
        self.is_over = true;
        let survivors = self.survivors();
        let count = survivors.count() as u32 % self.settings.core_size;
        for warrior in 0..self.programs.len() {
            self.pspaces.set(warrior, 0, if survivors.contains(warrior) { count } else { 0 });
        }
    }
}

impl fmt::Debug for Mars {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Mars")
            .field("settings", &self.settings)
            .field("progress", &self.progress())
            .field("survivors", &self.survivors())
            .finish_non_exhaustive()
    }
}
