//! Reading and writing a round between slices.

use super::cell::MAX_PACKED_CORE_SIZE;
use super::error::{MarsError, ensure_below};
use super::simulator::Mars;
use crate::Instruction;

/// How far a round has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The warrior that moved first. Each cycle starts with it, or the next one alive.
    pub first_mover: usize,
    /// The warrior that moves next; the first mover, if none is alive.
    pub turn: usize,
    /// The cycles completed.
    pub cycle: u64,
    /// The steps left until a tie, which all warriors share. It starts as warriors times cycles.
    /// A step costs 1; one that leaves `B` and kills one of `L` warriors costs `B / L + 1` more.
    pub budget: u64,
}

impl Progress {
    /// Where a cycle has just ended, so that the first living warrior of the next has the turn.
    pub(crate) fn between_cycles(
        first_mover: usize,
        cycle: u32,
        budget: u64,
        queues: &[Vec<u32>],
    ) -> Self {
        let mut order = (first_mover..queues.len()).chain(0..first_mover.min(queues.len()));
        let turn = order.find(|&warrior| !queues[warrior].is_empty()).unwrap_or(first_mover);
        Self { first_mover, turn, cycle: cycle.into(), budget }
    }
}

impl Mars {
    /// How far the round has come.
    pub fn progress(&self) -> Progress {
        let schedule = &self.schedule;
        let turn = match self.survivors().count() {
            0 => self.first_mover,
            _ => schedule.seats[usize::from(schedule.turn)].warrior.into(),
        };
        Progress { first_mover: self.first_mover, turn, cycle: self.cycle, budget: self.budget }
    }

    /// The addresses of a warrior's processes, starting with the next to run.
    ///
    /// # Panics
    /// If there is no such warrior.
    pub fn queue(&self, warrior: usize) -> impl ExactSizeIterator<Item = u32> {
        assert!(warrior < self.warrior_count(), "there is no warrior {warrior}");
        self.schedule.queue(warrior)
    }

    /// Puts a round at `progress`, with these process queues.
    ///
    /// With [`Mars::set_cell`] and [`Mars::set_pspace`], this restores all of a match's state. A
    /// finished round stays finished. A queue may not be longer than play could have made it: the
    /// process limit, or the cycle limit plus one.
    pub fn resume(
        &mut self,
        progress: Progress,
        queues: &[impl AsRef<[u32]>],
    ) -> Result<(), MarsError> {
        let Progress { first_mover, turn, cycle, budget } = progress;
        let (warriors, max_cycles) = (self.warrior_count(), u64::from(self.settings.max_cycles));
        self.ensure_one_each("process queues", queues.len())?;
        self.ensure_warrior("first mover", first_mover)?;
        self.ensure_warrior("warrior to move", turn)?;
        ensure_below("cycle", cycle, max_cycles + 1)?;
        ensure_below("step budget", budget, warriors as u64 * max_cycles + 1)?;
        for queue in queues.iter().map(AsRef::as_ref) {
            let bound = u64::from(self.schedule.max_processes) + 1;
            ensure_below("number of processes", queue.len() as u64, bound)?;
            queue.iter().try_for_each(|&address| self.ensure_in_core("address", address))?;
        }
        let order = (first_mover..warriors).chain(0..first_mover);
        let living = order.filter(|&warrior| !queues[warrior].as_ref().is_empty());
        let alive = living.clone().count();
        if alive > 0 && queues[turn].as_ref().is_empty() {
            return Err(MarsError::TurnOfTheDead(turn));
        }

        self.schedule.seat(living.clone());
        self.schedule.turn = self.schedule.seat_of(turn).unwrap_or(0) as u8;
        for (seat, warrior) in living.enumerate() {
            for &address in queues[warrior].as_ref() {
                self.schedule.push(seat, address);
            }
        }
        (self.first_mover, self.cycle, self.budget) = (first_mover, cycle, budget);
        self.is_over = budget == 0 || alive < warriors.min(2);
        Ok(())
    }

    /// The cell at `address`.
    ///
    /// # Panics
    /// If the address is outside the core.
    #[inline]
    pub fn cell(&self, address: u32) -> Instruction {
        assert!(address < self.settings.core_size, "address {address} is outside the core");
        self.memory.get(address)
    }

    /// Replaces the cell at `address`.
    pub fn set_cell(&mut self, address: u32, instruction: Instruction) -> Result<(), MarsError> {
        self.ensure_in_core("address", address)?;
        self.ensure_in_core("A field", instruction.a)?;
        self.ensure_in_core("B field", instruction.b)?;
        self.memory.load(address, &[instruction]);
        Ok(())
    }

    /// Empties every cell.
    pub(crate) fn clear_core(&mut self) {
        self.memory.clear();
    }

    /// Replaces the contents of `packed` with every cell, as [`Instruction::pack`] gives it.
    ///
    /// # Errors
    /// If the core is larger than [`MAX_PACKED_CORE_SIZE`].
    pub fn pack_core(&self, packed: &mut Vec<i64>) -> Result<(), MarsError> {
        let core_size = self.settings.core_size;
        ensure_below(
            "size of a core to pack",
            core_size.into(),
            u64::from(MAX_PACKED_CORE_SIZE) + 1,
        )?;
        packed.clear();
        self.memory.pack_into(packed);
        Ok(())
    }

    /// A cell of the P-space that `warrior` sees.
    ///
    /// # Panics
    /// If there is no such warrior or cell.
    pub fn pspace(&self, warrior: usize, index: u32) -> u32 {
        assert!(warrior < self.warrior_count(), "there is no warrior {warrior}");
        assert!(index < self.settings.pspace_size, "index {index} is outside P-space");
        self.pspaces.get(warrior, index)
    }

    /// Replaces a cell of the P-space that `warrior` sees, and so do those that share its `PIN`.
    pub fn set_pspace(&mut self, warrior: usize, index: u32, value: u32) -> Result<(), MarsError> {
        self.ensure_warrior("warrior", warrior)?;
        ensure_below("P-space index", index.into(), self.settings.pspace_size.into())?;
        self.ensure_in_core("P-space value", value)?;
        self.pspaces.set(warrior, index, value);
        Ok(())
    }
}
