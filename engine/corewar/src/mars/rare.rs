//! How the tuned loops run an instruction that has no handler of its own.
//!
//! They call a function for its opcode and modifier, which decodes only the modes. Inlined, that
//! code would take the registers that the loops need.

use super::cell::Cell;
use super::observer::Fate;
use super::pspace::PSpaces;
use super::step::{Limits, Machine};

/// A [`Fate`] that is returned in registers: the two addresses to queue, each of which may be
/// [`NOWHERE`].
type PackedFate = (u32, u32);
const NOWHERE: u32 = u32::MAX;

/// Takes a [`Machine`] in parts, so that the caller's can stay in registers.
type Operation<C> = fn(&mut [C], &mut PSpaces, usize, u8) -> PackedFate;

/// Runs the cell at `here`, whatever it holds.
#[inline(always)]
pub(super) fn execute_rare<C: Cell>(
    machine: &mut Machine<C, ()>,
    here: usize,
    warrior: u8,
) -> Fate {
    macro_rules! operations {
        ($($opcode:literal)*) => { [$(operations!($opcode: 0 1 2 3 4 5 6 6)),*] };
        ($opcode:literal: $($modifier:literal)*) => {
            [$(execute_operation::<C, { $opcode << 3 | $modifier }> as Operation<C>),*]
        };
    }
    if let Some(limits) = machine.limits {
        return unpack(execute_limited::<C>(machine.core, machine.pspaces, here, warrior, limits));
    }
    let operations = const { &operations!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18) };
    let operation = operations.as_flattened()[usize::from(machine.cell(here).kind().operation())];
    unpack(operation(machine.core, machine.pspaces, here, warrior))
}

fn execute_operation<C: Cell, const OPERATION: u16>(
    core: &mut [C],
    pspaces: &mut PSpaces,
    here: usize,
    warrior: u8,
) -> PackedFate {
    let mut machine = Machine::<C, ()> { core, limits: None, pspaces, observer: &mut () };
    let kind = machine.cell(here).kind().with_operation(OPERATION);
    pack(machine.execute(kind, here, &warrior).0)
}

#[inline(never)]
fn execute_limited<C: Cell>(
    core: &mut [C],
    pspaces: &mut PSpaces,
    here: usize,
    warrior: u8,
    limits: Limits,
) -> PackedFate {
    let mut machine = Machine::<C, ()> { core, limits: Some(limits), pspaces, observer: &mut () };
    let kind = machine.cell(here).kind();
    pack(machine.execute(kind, here, &warrior).0)
}

#[inline(always)]
fn pack(fate: Fate) -> PackedFate {
    match fate {
        Fate::Continues(next) => (next, NOWHERE),
        Fate::Splits { next, child } => (next, child),
        Fate::Dies => (NOWHERE, NOWHERE),
    }
}

#[inline(always)]
fn unpack(fate: PackedFate) -> Fate {
    match fate {
        (NOWHERE, _) => Fate::Dies,
        (next, NOWHERE) => Fate::Continues(next),
        (next, child) => Fate::Splits { next, child },
    }
}
