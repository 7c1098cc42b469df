//! What the standards say about each opcode: its default modifier, and what ICWS'88 allows.

use crate::{Mode, Modifier, Opcode};

pub(crate) fn default_modifier(opcode: Opcode, a_mode: Mode, b_mode: Mode) -> Modifier {
    use Opcode::*;
    match opcode {
        Dat | Nop => Modifier::F,
        Jmp | Jmz | Jmn | Djn | Spl => Modifier::B,
        _ if a_mode == Mode::Immediate => Modifier::AB,
        _ if b_mode == Mode::Immediate => Modifier::B,
        Mov | Seq | Sne | Cmp => Modifier::I,
        Add | Sub | Mul | Div | Mod => Modifier::F,
        Slt | Ldp | Stp => Modifier::B,
    }
}

/// Why ICWS'88 refuses an opcode, if it does.
pub(crate) fn icws88_opcode_fault(opcode: Opcode) -> Option<String> {
    use Opcode::*;
    match opcode {
        Seq => Some("ICWS'88 has no SEQ; write CMP".into()),
        Mul | Div | Mod | Sne | Nop | Ldp | Stp => {
            Some(format!("ICWS'88 has no {}", opcode.name()))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    A,
    B,
}

/// Why ICWS'88 refuses a mode in this position, if it does.
pub(crate) fn icws88_mode_fault(opcode: Opcode, field: Field, mode: Mode) -> Option<String> {
    use Mode::*;
    use Opcode::*;
    match (opcode, field, mode) {
        (_, _, BPostincrement | AIndirect | APredecrement | APostincrement) => {
            Some(format!("ICWS'88 has no `{}` mode", mode.symbol()))
        }
        (Dat, _, Direct | BIndirect) => {
            Some("in ICWS'88 an operand of DAT needs `#` or `<`".into())
        }
        (Mov | Add | Sub | Cmp, Field::B, Immediate)
        | (Jmp | Jmz | Jmn | Djn | Spl, Field::A, Immediate) => {
            Some(format!("in ICWS'88 the {field:?} operand of {} cannot be `#`", opcode.name()))
        }
        _ => None,
    }
}
