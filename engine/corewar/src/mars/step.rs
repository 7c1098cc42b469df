//! What one instruction does: the only statement of Redcode's rules.
//!
//! Everything here is inlined, so a caller that passes a constant [`Kind`] gets code for that kind
//! alone. Debug builds share one copy instead, since the hundreds would take minutes to compile.

use std::hint::cold_path;

use super::cell::{Cell, Field, Kind};
use super::modulus::Modulus;
use super::observer::{Fate, Observer};
use super::pspace::PSpaces;
use crate::{Mode, Modifier, Opcode, Settings};

/// How far an instruction can read and write.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub read: u32,
    pub write: u32,
}

impl Limits {
    /// The limits of a match, unless both reach the whole core.
    pub fn of(settings: &Settings) -> Option<Self> {
        let Settings { core_size, read_limit: read, write_limit: write, .. } = *settings;
        (read.min(write) < core_size).then_some(Self { read, write })
    }
}

/// Everything that a step can touch, but the process queues.
pub(super) struct Machine<'a, C: Cell, O> {
    pub core: &'a mut [C],
    pub limits: Option<Limits>,
    pub pspaces: &'a mut PSpaces,
    pub observer: &'a mut O,
}

/// An evaluated operand. Its two addresses differ only under read and write limits.
#[derive(Clone, Copy)]
struct Operand<C> {
    read_address: usize,
    write_address: usize,
    /// The cell at `read_address`, before any post-increment.
    copy: C,
    /// The numbers of `copy`. Reading them apart spares the processor a wide load of a cell that
    /// it has just written a part of, which would stall.
    a: usize,
    b: usize,
}

impl<C> Operand<C> {
    #[inline(always)]
    fn get(&self, field: Field) -> usize {
        if field == Field::A { self.a } else { self.b }
    }
}

/// Runs `$body` on each pair of source and target fields that `$modifier` selects, and tells
/// whether it was true of all. A macro, because a closure cannot be forced inline.
macro_rules! all_pairs {
    ($modifier:expr, |$from:pat_param, $to:pat_param| $body:expr) => {{
        let (from, to) = first_pair($modifier);
        let mut all = {
            let ($from, $to) = (from, to);
            $body
        };
        if has_two_pairs($modifier) {
            let ($from, $to) = (from.other(), to.other());
            all &= $body;
        }
        all
    }};
}

impl<'a, C: Cell, O: Observer> Machine<'a, C, O> {
    pub fn new(
        cells: &'a mut [C],
        settings: &Settings,
        pspaces: &'a mut PSpaces,
        observer: &'a mut O,
    ) -> Self {
        Self { core: cells, limits: Limits::of(settings), pspaces, observer }
    }

    #[inline(always)]
    fn size(&self) -> Modulus {
        Modulus(self.core.len())
    }

    /// The cell at an address that came from a process queue or from [`Modulus`].
    #[inline(always)]
    #[expect(unsafe_code, reason = "a step visits up to five cells, at addresses just wrapped")]
    pub fn cell(&mut self, address: usize) -> &mut C {
        debug_assert!(address < self.core.len());
        // SAFETY: every number in the core, in P-space and on the process tape is below the core's
        // length. They start so; `Mars` checks each one that a caller hands it (in
        // a warrior, a start, `resume`, `set_cell` and `set_pspace`); and a step stores only copies,
        // quotients, remainders and results of `Modulus`. Addresses are such numbers too.
        unsafe { self.core.get_unchecked_mut(address) }
    }

    /// Runs the cell at `here`, which must behave as `kind` does. Returns what becomes of the
    /// process, and the address of the cell that a `MOV.I` replaced.
    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn execute(&mut self, kind: Kind, here: usize, warrior: &u8) -> (Fate, Option<usize>) {
        let (opcode, modifier) = (kind.opcode(), kind.modifier());
        let cell = self.cell(here);
        let (a, b) = (cell.get(Field::A), cell.get(Field::B));
        let (uses_source, uses_target) = values_used(opcode);
        let source = self.evaluate(kind.a_mode(), a, here, uses_source);
        let target = self.evaluate(kind.b_mode(), b, here, uses_target);

        let (jump, address) = (source.read_address, target.write_address);
        let next = self.size().successor(here);
        let go_to = |address: usize| (Fate::Continues(address as u32), None);
        let size = self.size();
        let skip_if = |skips| go_to(if skips { size.successor(next) } else { next });
        let before = *self.cell(address);
        match opcode {
            Opcode::Dat => (Fate::Dies, None),
            Opcode::Nop => go_to(next),
            Opcode::Jmp => go_to(jump),
            Opcode::Spl => (Fate::Splits { next: next as u32, child: jump as u32 }, None),
            Opcode::Mov if modifier == Modifier::I => {
                *self.cell(address) = source.copy;
                self.report_write(address, before);
                (Fate::Continues(next as u32), Some(address))
            }
            Opcode::Mov | Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Div | Opcode::Mod => {
                let mut wrote = false;
                let lives = all_pairs!(modifier, |from, to| {
                    let value = calculate(size, opcode, target.get(to), source.get(from));
                    if let Some(value) = value {
                        self.cell(address).set(to, value);
                        wrote = true;
                    }
                    value.is_some()
                });
                if wrote {
                    self.report_write(address, before);
                }
                if lives { go_to(next) } else { (Fate::Dies, None) }
            }
            Opcode::Jmz | Opcode::Jmn => {
                let is_zero = all_pairs!(modifier, |_, to| target.get(to) == 0);
                go_to(if is_zero == (opcode == Opcode::Jmz) { jump } else { next })
            }
            Opcode::Djn => {
                let reaches_zero = all_pairs!(modifier, |_, to| {
                    self.decrement(address, to);
                    // In a core of one cell, 0 less 1 is 0; but there, both ways lead to that cell.
                    target.get(to) == 1
                });
                self.report_write(address, before);
                if reaches_zero {
                    cold_path();
                    return go_to(next);
                }
                go_to(jump)
            }
            Opcode::Cmp | Opcode::Seq | Opcode::Sne => {
                let is_equal = match modifier {
                    Modifier::I => source.copy == target.copy,
                    _ => all_pairs!(modifier, |from, to| source.get(from) == target.get(to)),
                };
                skip_if(is_equal != (opcode == Opcode::Sne))
            }
            Opcode::Slt => {
                skip_if(all_pairs!(modifier, |from, to| source.get(from) < target.get(to)))
            }
            Opcode::Ldp => {
                let (from, to) = pspace_pair(modifier);
                let value =
                    self.pspaces.get((*warrior).into(), self.pspaces.wrap(source.get(from)));
                self.cell(address).set(to, value as usize);
                self.report_write(address, before);
                go_to(next)
            }
            Opcode::Stp => {
                let (from, to) = pspace_pair(modifier);
                let (index, value) = (self.pspaces.wrap(target.get(to)), source.get(from) as u32);
                self.pspaces.set((*warrior).into(), index, value);
                self.observer.stores(index, value);
                go_to(next)
            }
        }
    }

    #[inline(always)]
    fn evaluate(&mut self, mode: Mode, number: usize, here: usize, is_used: bool) -> Operand<C> {
        // Comparisons, because a `match` on a mode unknown until run time is a slow indirect jump.
        let (read_pointer, write_pointer) = self.reach(here, number);
        if mode <= Mode::Direct {
            let is_immediate = mode == Mode::Immediate;
            let addresses = if is_immediate { (here, here) } else { (read_pointer, write_pointer) };
            return self.copy(addresses, is_used);
        }

        let (field, predecrement) = if mode >= Mode::AIndirect {
            (Field::A, Mode::APredecrement)
        } else {
            (Field::B, Mode::BPredecrement)
        };
        // Each post-increment mode follows its pre-decrement mode. A pointer that changes must lie
        // within the write limit.
        let pointer = if mode >= predecrement { write_pointer } else { read_pointer };
        let before = *self.cell(pointer);
        if mode == predecrement {
            self.decrement(pointer, field);
            self.report_write(pointer, before);
        }
        self.observer.reads(pointer as u32);
        let offset = self.cell(pointer).get(field);
        let size = self.size();
        let address = size.add(pointer, offset);
        let addresses = if self.limits.is_some() {
            let read = self.reach(here, size.subtract(address, here)).0;
            (read, self.reach(here, size.add(number, offset)).1)
        } else {
            (address, address)
        };
        let operand = self.copy(addresses, is_used);
        if mode > predecrement {
            self.cell(pointer).set(field, size.successor(offset));
            self.report_write(pointer, before);
        }
        operand
    }

    #[inline(always)]
    fn copy(&mut self, (read_address, write_address): (usize, usize), is_used: bool) -> Operand<C> {
        if is_used {
            self.observer.reads(read_address as u32);
        }
        let cell = self.cell(read_address);
        Operand {
            read_address,
            write_address,
            copy: *cell,
            a: cell.get(Field::A),
            b: cell.get(Field::B),
        }
    }

    #[inline(always)]
    fn decrement(&mut self, address: usize, field: Field) {
        let value = self.cell(address).get(field);
        let decremented = self.size().predecessor(value);
        self.cell(address).set(field, decremented);
    }

    #[inline(always)]
    fn report_write(&mut self, address: usize, before: C) {
        let after = self.cell(address).decode();
        self.observer.writes(address as u32, before.decode(), after);
    }

    /// The addresses that a read and a write at `offset` from `here` arrive at.
    #[inline(always)]
    fn reach(&self, here: usize, offset: usize) -> (usize, usize) {
        let size = self.size();
        let (read, write) = match self.limits {
            Some(limits) => (size.fold(offset, limits.read), size.fold(offset, limits.write)),
            None => (offset, offset),
        };
        (size.add(here, read), size.add(here, write))
    }
}

/// The new value of a target field; none after a division by zero.
#[inline(always)]
fn calculate(size: Modulus, opcode: Opcode, target: usize, source: usize) -> Option<usize> {
    match opcode {
        Opcode::Add => Some(size.add(target, source)),
        Opcode::Sub => Some(size.subtract(target, source)),
        Opcode::Mul => Some(size.multiply(target, source)),
        Opcode::Div => target.checked_div(source),
        Opcode::Mod => target.checked_rem(source),
        _ => Some(source),
    }
}

/// A source field and a target field that a modifier selects. If it selects a second pair, that is
/// the other field of each.
#[inline(always)]
fn first_pair(modifier: Modifier) -> (Field, Field) {
    let from_a = matches!(modifier, Modifier::A | Modifier::AB);
    let to_a = matches!(modifier, Modifier::A | Modifier::BA | Modifier::X);
    (if from_a { Field::A } else { Field::B }, if to_a { Field::A } else { Field::B })
}

#[inline(always)]
fn has_two_pairs(modifier: Modifier) -> bool {
    matches!(modifier, Modifier::F | Modifier::X | Modifier::I)
}

/// P-space holds single numbers, so `LDP` and `STP` take the two-field modifiers as `.B`.
#[inline(always)]
fn pspace_pair(modifier: Modifier) -> (Field, Field) {
    first_pair(if has_two_pairs(modifier) { Modifier::B } else { modifier })
}

/// Whether an opcode uses the contents of its A and B cells.
#[inline(always)]
fn values_used(opcode: Opcode) -> (bool, bool) {
    match opcode {
        Opcode::Dat | Opcode::Nop | Opcode::Jmp | Opcode::Spl => (false, false),
        Opcode::Mov | Opcode::Ldp => (true, false),
        Opcode::Jmz | Opcode::Jmn | Opcode::Djn => (false, true),
        _ => (true, true),
    }
}
