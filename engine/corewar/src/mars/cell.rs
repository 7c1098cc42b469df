//! An instruction as bits: in the core, and packed for storage.

use super::handlers::handler_for;
use crate::{Instruction, Mode, Modifier, Opcode};

const KIND_BITS: u32 = 14;
const FIELD_BITS: u32 = 25;

/// The largest core whose every cell [`Instruction::pack`] can hold: 33,554,432 cells.
pub const MAX_PACKED_CORE_SIZE: u32 = 1 << FIELD_BITS;

/// The value of an enum with this number, or else its first. Unlike indexing, a `match` compiles
/// to a cast, and to nothing if the value goes unused.
macro_rules! numbered {
    ($type:ty, $number:expr, $($known:literal)*) => {
        match $number {
            $($known => const { <$type>::ALL[$known] },)*
            _ => const { <$type>::ALL[0] },
        }
    };
}

/// Everything in an instruction but its numbers: from the top, 5 bits of opcode and 3 each of
/// modifier, A mode and B mode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kind(pub u16);

impl Kind {
    const EMPTY: Self = Self::of(Instruction::EMPTY);

    pub const fn new(opcode: Opcode, modifier: Modifier, a_mode: Mode, b_mode: Mode) -> Self {
        Self((opcode as u16) << 9 | (modifier as u16) << 6 | (a_mode as u16) << 3 | b_mode as u16)
    }

    const fn of(instruction: Instruction) -> Self {
        Self::new(instruction.opcode, instruction.modifier, instruction.a_mode, instruction.b_mode)
    }

    #[inline(always)]
    pub const fn opcode(self) -> Opcode {
        numbered!(Opcode, self.0 >> 9, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18)
    }

    #[inline(always)]
    pub const fn modifier(self) -> Modifier {
        numbered!(Modifier, self.0 >> 6 & 7, 1 2 3 4 5 6)
    }

    #[inline(always)]
    pub const fn a_mode(self) -> Mode {
        Mode::ALL[self.0 as usize >> 3 & 7]
    }

    #[inline(always)]
    pub const fn b_mode(self) -> Mode {
        Mode::ALL[self.0 as usize & 7]
    }

    /// The opcode and modifier, as opcode * 8 + modifier.
    #[inline(always)]
    pub fn operation(self) -> u16 {
        self.0 >> 6
    }

    #[inline(always)]
    pub fn with_operation(self, operation: u16) -> Self {
        Self(operation << 6 | self.0 & 0o77)
    }

    #[inline(always)]
    fn with_numbers(self, a: u32, b: u32) -> Instruction {
        let (a_mode, b_mode) = (self.a_mode(), self.b_mode());
        Instruction { opcode: self.opcode(), modifier: self.modifier(), a_mode, b_mode, a, b }
    }

    #[inline(always)]
    fn pack(self, a: u32, b: u32) -> i64 {
        let numbers = u64::from(b) << FIELD_BITS | u64::from(a);
        (numbers << KIND_BITS | u64::from(self.0 ^ Self::EMPTY.0)).cast_signed()
    }
}

impl Instruction {
    /// This instruction as one number, unless a field is [`MAX_PACKED_CORE_SIZE`] or more.
    ///
    /// The layout never changes, so the number may be stored and hashed. From the lowest bit: 3 bits
    /// each of B mode, A mode and modifier, 5 of opcode, and 25 each of the A and B fields. The
    /// whole is XORed with the bits of [`Instruction::EMPTY`], so that an empty cell is 0.
    pub fn pack(self) -> Option<i64> {
        (self.a.max(self.b) < MAX_PACKED_CORE_SIZE).then(|| Kind::of(self).pack(self.a, self.b))
    }

    /// The instruction that [`Instruction::pack`] gives this number for, if there is one.
    pub fn unpack(packed: i64) -> Option<Self> {
        let bits = packed.cast_unsigned();
        let field = |shift: u32| (bits >> shift) as u32 % MAX_PACKED_CORE_SIZE;
        let kind = Kind((bits % (1 << KIND_BITS)) as u16 ^ Kind::EMPTY.0);
        let instruction = kind.with_numbers(field(KIND_BITS), field(KIND_BITS + FIELD_BITS));
        (Kind::of(instruction) == kind).then_some(instruction)
    }
}

/// A packed instruction with each field above half of `core_size` made negative, in two's
/// complement, so that it can be read without knowing the core size.
#[inline(always)]
pub(crate) fn sign_packed(packed: i64, core_size: u32) -> i64 {
    let bits = packed.cast_unsigned();
    let shift_up = |shift: u32| {
        let is_negative = (bits >> shift) as u32 % MAX_PACKED_CORE_SIZE > core_size / 2;
        u64::from(if is_negative { MAX_PACKED_CORE_SIZE.wrapping_sub(core_size) } else { 0 })
            << shift
    };
    bits.wrapping_add(shift_up(KIND_BITS) | shift_up(KIND_BITS + FIELD_BITS)).cast_signed()
}

/// One of a cell's two numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    A,
    B,
}

impl Field {
    #[inline(always)]
    pub fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

/// An instruction as the interpreter keeps it: its numbers, its [`Kind`], and its handler.
pub(super) trait Cell: Copy + Eq + 'static {
    fn from_parts(parts: [u32; 4]) -> Self;
    fn part(&self, index: usize) -> usize;
    fn set(&mut self, field: Field, value: usize);

    #[inline(always)]
    fn get(&self, field: Field) -> usize {
        self.part(field as usize)
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        Kind(self.part(2) as u16)
    }

    #[inline(always)]
    fn handler(&self) -> u8 {
        self.part(3) as u8
    }

    #[inline]
    fn encode(instruction: Instruction) -> Self {
        let kind = Kind::of(instruction);
        Self::from_parts([instruction.a, instruction.b, kind.0.into(), handler_for(kind).into()])
    }

    #[inline(always)]
    fn decode(&self) -> Instruction {
        self.kind().with_numbers(self.get(Field::A) as u32, self.get(Field::B) as u32)
    }

    #[inline(always)]
    fn pack(&self) -> i64 {
        self.kind().pack(self.get(Field::A) as u32, self.get(Field::B) as u32)
    }
}

/// The largest core of [`Narrow`] cells.
pub(super) const NARROW_CORE_SIZE: u32 = 1 << 16;

/// Eight bytes, so that `MOV.I` is one load and one store.
pub(super) type Narrow = [u16; 4];

impl Cell for Narrow {
    #[inline(always)]
    fn from_parts(parts: [u32; 4]) -> Self {
        parts.map(|part| part as u16)
    }

    #[inline(always)]
    fn part(&self, index: usize) -> usize {
        self[index].into()
    }

    #[inline(always)]
    fn set(&mut self, field: Field, value: usize) {
        self[field as usize] = value as u16;
    }
}

pub(super) type Wide = [u32; 4];

impl Cell for Wide {
    #[inline(always)]
    fn from_parts(parts: [u32; 4]) -> Self {
        parts
    }

    #[inline(always)]
    fn part(&self, index: usize) -> usize {
        self[index] as usize
    }

    #[inline(always)]
    fn set(&mut self, field: Field, value: usize) {
        self[field as usize] = value as u32;
    }
}
