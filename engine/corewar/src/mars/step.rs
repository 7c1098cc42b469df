//! What one instruction does: the only statement of Redcode's rules.
//!
//! Everything here is inlined, so a caller that passes a constant [`Kind`] gets code for that kind
//! alone. Numbers stay below 2^30; the arithmetic is `wrapping_` only to drop overflow checks.

use std::hint::{cold_path, select_unpredictable};

use super::cell::{Cell, Field, Kind};
use super::observer::{Fate, Observer};
use super::pspace::PSpaces;
use super::schedule::Seat;
use crate::{Mode, Modifier, Opcode};

/// How far an instruction can read and write.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub read: u32,
    pub write: u32,
}

/// Everything that a step can touch, but the process queues.
pub(super) struct Machine<'a, C: Cell, O> {
    pub core: &'a mut C::Core,
    pub size: u32,
    pub limits: Option<Limits>,
    pub pspaces: &'a mut PSpaces,
    pub observer: &'a mut O,
}

/// An evaluated operand. Its two addresses differ only under read and write limits.
#[derive(Clone, Copy)]
pub(super) struct Operand<C> {
    read_address: u32,
    write_address: u32,
    /// The cell at `read_address`, before any post-increment.
    copy: C,
}

/// Runs `$body` on each pair of source and target fields that `$modifier` selects, and joins the
/// results with `&`. A macro, because a closure cannot be forced inline.
macro_rules! for_pairs {
    ($modifier:expr, |$from:pat_param, $to:pat_param| $body:expr) => {
        match $modifier {
            Modifier::A => for_pairs!(@ $from, $to, $body, A A),
            Modifier::B => for_pairs!(@ $from, $to, $body, B B),
            Modifier::AB => for_pairs!(@ $from, $to, $body, A B),
            Modifier::BA => for_pairs!(@ $from, $to, $body, B A),
            Modifier::F | Modifier::I => for_pairs!(@ $from, $to, $body, A A, B B),
            Modifier::X => for_pairs!(@ $from, $to, $body, A B, B A),
        }
    };
    (@ $from:pat_param, $to:pat_param, $body:expr, $($source:ident $target:ident),+) => {
        $(({ let ($from, $to) = (Field::$source, Field::$target); $body }))&+
    };
}

impl<C: Cell, O: Observer> Machine<'_, C, O> {
    #[inline(always)]
    pub fn cell(&mut self, address: u32) -> &mut C {
        C::at(self.core, address)
    }

    /// Runs the cell at `here`, which must behave as `kind` does, for the warrior in `seat`.
    #[inline(always)]
    pub fn execute(&mut self, kind: Kind, here: u32, seat: &Seat) -> Fate {
        let cell = self.cell(here);
        let (a, b) = (cell.get(Field::A), cell.get(Field::B));
        let (uses_source, uses_target) = values_used(kind.opcode());
        let source = self.evaluate(kind.a_mode(), a, here, uses_source);
        let target = self.evaluate(kind.b_mode(), b, here, uses_target);
        self.operate(kind, here, source, target, seat)
    }

    #[inline(always)]
    fn evaluate(&mut self, mode: Mode, number: u32, here: u32, is_used: bool) -> Operand<C> {
        match mode {
            Mode::Immediate => self.copy((here, here), is_used),
            Mode::Direct => self.copy(self.reach(here, number), is_used),
            Mode::AIndirect => self.follow(Field::A, 0, number, here, is_used),
            Mode::BIndirect => self.follow(Field::B, 0, number, here, is_used),
            Mode::APredecrement => self.follow(Field::A, -1, number, here, is_used),
            Mode::BPredecrement => self.follow(Field::B, -1, number, here, is_used),
            Mode::APostincrement => self.follow(Field::A, 1, number, here, is_used),
            Mode::BPostincrement => self.follow(Field::B, 1, number, here, is_used),
        }
    }

    /// Evaluates an indirect operand, whose pointer changes by `change`.
    #[inline(always)]
    fn follow(
        &mut self,
        field: Field,
        change: i8,
        number: u32,
        here: u32,
        is_used: bool,
    ) -> Operand<C> {
        let (read_pointer, write_pointer) = self.reach(here, number);
        if change < 0 {
            let before = *self.cell(write_pointer);
            self.decrement(write_pointer, field);
            self.report_write(write_pointer, before);
        }
        self.observer.reads(read_pointer);
        let read_offset = self.cell(read_pointer).get(field);
        let write_offset = self.cell(write_pointer).get(field);
        let addresses = if self.limits.is_some() {
            if write_pointer != read_pointer {
                self.observer.reads(write_pointer);
            }
            // Limits divide the core size, so the pointer's unfolded offset folds alike.
            let read = self.reach(here, self.add(number, read_offset)).0;
            (read, self.reach(here, self.add(number, write_offset)).1)
        } else {
            let address = self.add(read_pointer, read_offset);
            (address, address)
        };
        let operand = self.copy(addresses, is_used);
        if change > 0 {
            let before = *self.cell(write_pointer);
            let incremented = self.successor(write_offset);
            self.cell(write_pointer).set(field, incremented);
            self.report_write(write_pointer, before);
        }
        operand
    }

    #[inline(always)]
    fn copy(&mut self, (read_address, write_address): (u32, u32), is_used: bool) -> Operand<C> {
        if is_used {
            self.observer.reads(read_address);
        }
        Operand { read_address, write_address, copy: *self.cell(read_address) }
    }

    #[inline(always)]
    fn operate(
        &mut self,
        kind: Kind,
        here: u32,
        a: Operand<C>,
        b: Operand<C>,
        seat: &Seat,
    ) -> Fate {
        let (opcode, modifier) = (kind.opcode(), kind.modifier());
        let (source, target, address) = (a.copy, b.copy, b.write_address);
        let next = self.successor(here);
        let before = *self.cell(address);

        // Writes each selected field for which `$value` is `Some`; a `None` ends the process.
        macro_rules! write_fields {
            (|$source:pat_param, $target:pat_param| $value:expr) => {{
                let mut wrote = false;
                let lives = for_pairs!(modifier, |from, to| {
                    let ($source, $target) = (source.get(from), target.get(to));
                    let value: Option<u32> = $value;
                    if let Some(value) = value {
                        self.cell(address).set(to, value);
                        wrote = true;
                    }
                    value.is_some()
                });
                if wrote {
                    self.report_write(address, before);
                }
                if lives { Fate::Continues(next) } else { Fate::Dies }
            }};
        }

        match opcode {
            Opcode::Dat => Fate::Dies,
            Opcode::Nop => Fate::Continues(next),
            Opcode::Jmp => Fate::Continues(a.read_address),
            Opcode::Spl => Fate::Splits { next, child: a.read_address },
            Opcode::Mov if matches!(modifier, Modifier::I) => {
                *self.cell(address) = source;
                self.report_write(address, before);
                Fate::Continues(next)
            }
            Opcode::Mov => write_fields!(|source, _| Some(source)),
            Opcode::Add => write_fields!(|source, target| Some(self.add(target, source))),
            Opcode::Sub => write_fields!(|source, target| Some(self.subtract(target, source))),
            Opcode::Mul => write_fields!(|source, target| Some(self.multiply(target, source))),
            Opcode::Div => write_fields!(|source, target| target.checked_div(source)),
            Opcode::Mod => write_fields!(|source, target| target.checked_rem(source)),
            Opcode::Jmz | Opcode::Jmn => {
                let is_zero = for_pairs!(modifier, |_, to| target.get(to) == 0);
                let jumps = is_zero == matches!(opcode, Opcode::Jmz);
                Fate::Continues(if jumps { a.read_address } else { next })
            }
            Opcode::Djn => {
                let reaches_zero = for_pairs!(modifier, |_, to| {
                    self.decrement(address, to);
                    self.predecessor(target.get(to)) == 0
                });
                self.report_write(address, before);
                Fate::Continues(if reaches_zero { next } else { a.read_address })
            }
            Opcode::Cmp | Opcode::Seq | Opcode::Sne => {
                let is_equal = match modifier {
                    Modifier::I => source == target,
                    _ => for_pairs!(modifier, |from, to| source.get(from) == target.get(to)),
                };
                self.skip_if(is_equal != matches!(opcode, Opcode::Sne), next)
            }
            Opcode::Slt => self
                .skip_if(for_pairs!(modifier, |from, to| source.get(from) < target.get(to)), next),
            Opcode::Ldp => {
                for_pairs!(single_pair(modifier), |from, to| {
                    let value =
                        self.pspaces.get(seat.warrior.into(), self.pspaces.wrap(source.get(from)));
                    self.cell(address).set(to, value);
                    true
                });
                self.report_write(address, before);
                Fate::Continues(next)
            }
            Opcode::Stp => {
                for_pairs!(single_pair(modifier), |from, to| {
                    let (index, value) = (self.pspaces.wrap(target.get(to)), source.get(from));
                    self.pspaces.set(seat.warrior.into(), index, value);
                    self.observer.stores(index, value);
                    true
                });
                Fate::Continues(next)
            }
        }
    }

    #[inline(always)]
    fn skip_if(&self, skips: bool, next: u32) -> Fate {
        Fate::Continues(if skips { self.successor(next) } else { next })
    }

    #[inline(always)]
    fn decrement(&mut self, address: u32, field: Field) {
        let value = self.cell(address).get(field);
        let decremented = self.predecessor(value);
        self.cell(address).set(field, decremented);
    }

    #[inline(always)]
    fn report_write(&mut self, address: u32, before: C) {
        let after = self.cell(address).decode();
        self.observer.writes(address, before.decode(), after);
    }

    /// The addresses that a read and a write at `offset` from `here` arrive at.
    #[inline(always)]
    fn reach(&self, here: u32, offset: u32) -> (u32, u32) {
        let (read, write) = match self.limits {
            Some(limits) => (self.fold(offset, limits.read), self.fold(offset, limits.write)),
            None => (offset, offset),
        };
        (self.add(here, read), self.add(here, write))
    }

    /// Folds an offset into the `limit` cells around 0, as the ICWS'94 draft does.
    #[inline(always)]
    fn fold(&self, offset: u32, limit: u32) -> u32 {
        let folded = offset % limit;
        let behind = folded.wrapping_add(self.size.wrapping_sub(limit));
        select_unpredictable(folded > limit / 2, behind, folded)
    }

    #[inline(always)]
    fn add(&self, left: u32, right: u32) -> u32 {
        let sum = left.wrapping_add(right);
        let (wrapped, fits) = sum.overflowing_sub(self.size);
        select_unpredictable(fits, sum, wrapped)
    }

    #[inline(always)]
    fn subtract(&self, left: u32, right: u32) -> u32 {
        let (difference, is_negative) = left.overflowing_sub(right);
        select_unpredictable(is_negative, difference.wrapping_add(self.size), difference)
    }

    #[inline(always)]
    fn multiply(&self, left: u32, right: u32) -> u32 {
        (u64::from(left) * u64::from(right) % u64::from(self.size)) as u32
    }

    #[inline(always)]
    fn successor(&self, number: u32) -> u32 {
        let successor = number.wrapping_add(1);
        if successor == self.size {
            cold_path();
            return 0;
        }
        successor
    }

    #[inline(always)]
    fn predecessor(&self, number: u32) -> u32 {
        select_unpredictable(number == 0, self.size, number).wrapping_sub(1)
    }
}

/// Whether an opcode uses the contents of its A and B cells.
#[inline(always)]
const fn values_used(opcode: Opcode) -> (bool, bool) {
    match opcode {
        Opcode::Dat | Opcode::Nop | Opcode::Jmp | Opcode::Spl => (false, false),
        Opcode::Mov | Opcode::Ldp => (true, false),
        Opcode::Jmz | Opcode::Jmn | Opcode::Djn => (false, true),
        _ => (true, true),
    }
}

/// P-space holds single numbers, so `LDP` and `STP` take the two-field modifiers as `.B`.
#[inline(always)]
const fn single_pair(modifier: Modifier) -> Modifier {
    match modifier {
        Modifier::F | Modifier::X | Modifier::I => Modifier::B,
        single => single,
    }
}
