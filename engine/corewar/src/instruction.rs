//! One Redcode instruction and its parts.

use std::fmt;

/// What an instruction does. Numbered as pMARS numbers them, which its `-f` seed depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Opcode {
    /// Copy.
    Mov,
    /// Add.
    Add,
    /// Subtract.
    Sub,
    /// Multiply.
    Mul,
    /// Divide; a zero divisor ends the process.
    Div,
    /// Remainder; a zero divisor ends the process.
    Mod,
    /// Jump if zero.
    Jmz,
    /// Jump if not zero.
    Jmn,
    /// Decrement, then jump if not zero.
    Djn,
    /// Skip if equal: runs like `SEQ`, but compares as another opcode.
    Cmp,
    /// Skip if less.
    Slt,
    /// Start another process.
    Spl,
    /// End the process.
    Dat,
    /// Jump.
    Jmp,
    /// Skip if equal.
    Seq,
    /// Skip if not equal.
    Sne,
    /// Do nothing.
    Nop,
    /// Load from P-space.
    Ldp,
    /// Store to P-space.
    Stp,
}

impl Opcode {
    /// Every value, in the order of its number.
    pub const ALL: [Self; 19] = [
        Self::Mov,
        Self::Add,
        Self::Sub,
        Self::Mul,
        Self::Div,
        Self::Mod,
        Self::Jmz,
        Self::Jmn,
        Self::Djn,
        Self::Cmp,
        Self::Slt,
        Self::Spl,
        Self::Dat,
        Self::Jmp,
        Self::Seq,
        Self::Sne,
        Self::Nop,
        Self::Ldp,
        Self::Stp,
    ];

    /// How Redcode writes it.
    pub const fn name(self) -> &'static str {
        [
            "MOV", "ADD", "SUB", "MUL", "DIV", "MOD", "JMZ", "JMN", "DJN", "CMP", "SLT", "SPL",
            "DAT", "JMP", "SEQ", "SNE", "NOP", "LDP", "STP",
        ][self as usize]
    }
}

/// Which fields an instruction reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Modifier {
    /// A field to A field.
    A,
    /// B field to B field.
    B,
    /// A field to B field.
    AB,
    /// B field to A field.
    BA,
    /// Both fields, straight.
    F,
    /// Both fields, crossed.
    X,
    /// The whole instruction.
    I,
}

impl Modifier {
    /// Every value, in the order of its number.
    pub const ALL: [Self; 7] = [Self::A, Self::B, Self::AB, Self::BA, Self::F, Self::X, Self::I];

    /// How Redcode writes it.
    pub const fn name(self) -> &'static str {
        ["A", "B", "AB", "BA", "F", "X", "I"][self as usize]
    }
}

/// How an operand finds its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Mode {
    /// `#`: the running instruction itself.
    Immediate,
    /// `$`: an offset from the running instruction.
    Direct,
    /// `@`: through a cell's B field.
    BIndirect,
    /// `<`: through a B field, decremented first.
    BPredecrement,
    /// `>`: through a B field, incremented afterwards.
    BPostincrement,
    /// `*`: through a cell's A field.
    AIndirect,
    /// `{`: through an A field, decremented first.
    APredecrement,
    /// `}`: through an A field, incremented afterwards.
    APostincrement,
}

impl Mode {
    /// Every value, in the order of its number.
    pub const ALL: [Self; 8] = [
        Self::Immediate,
        Self::Direct,
        Self::BIndirect,
        Self::BPredecrement,
        Self::BPostincrement,
        Self::AIndirect,
        Self::APredecrement,
        Self::APostincrement,
    ];

    /// How Redcode writes it.
    pub const fn symbol(self) -> char {
        ['#', '$', '@', '<', '>', '*', '{', '}'][self as usize]
    }
}

/// The contents of one core cell. Both numbers lie in `0..core_size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// Which fields it works on.
    pub modifier: Modifier,
    /// The A operand's mode.
    pub a_mode: Mode,
    /// The B operand's mode.
    pub b_mode: Mode,
    /// The A field.
    pub a: u32,
    /// The B field.
    pub b: u32,
}

impl Instruction {
    /// `DAT.F $0, $0`, which fills the core before the warriors load.
    pub const EMPTY: Self = Self {
        opcode: Opcode::Dat,
        modifier: Modifier::F,
        a_mode: Mode::Direct,
        b_mode: Mode::Direct,
        a: 0,
        b: 0,
    };

    /// The A and B fields as people read them: above half the core size, they are negative.
    pub fn signed_fields(self, core_size: u32) -> [i64; 2] {
        [self.a, self.b].map(|field| {
            i64::from(field) - if field > core_size / 2 { i64::from(core_size) } else { 0 }
        })
    }

    /// Displays with [signed fields](Self::signed_fields): `JMP.B $-1, $0`, not `JMP.B $7999, $0`.
    pub fn signed(self, core_size: u32) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, self.signed_fields(core_size)))
    }

    fn write(self, f: &mut fmt::Formatter<'_>, [a, b]: [i64; 2]) -> fmt::Result {
        let (opcode, modifier) = (self.opcode.name(), self.modifier.name());
        let (a_mode, b_mode) = (self.a_mode.symbol(), self.b_mode.symbol());
        f.pad(&format!("{opcode}.{modifier} {a_mode}{a}, {b_mode}{b}"))
    }
}

/// One line of Redcode, such as `MOV.I $0, $1`, with the fields as stored.
/// [`parse_instruction`](crate::assembler::parse_instruction) reads it back.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, [self.a.into(), self.b.into()])
    }
}
