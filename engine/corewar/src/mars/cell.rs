//! An instruction as bits: in the core, and packed for storage.

use super::handlers::handler_for;
use crate::{Instruction, Mode, Modifier, Opcode};

const KIND_BITS: u32 = 14;
const FIELD_BITS: u32 = 25;

/// The largest core whose every cell [`Instruction::pack`] can hold: 33,554,432 cells.
pub const MAX_PACKED_CORE_SIZE: u32 = 1 << FIELD_BITS;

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
        numbered(Opcode::ALL, self.0 >> 9)
    }

    #[inline(always)]
    pub const fn modifier(self) -> Modifier {
        numbered(Modifier::ALL, self.0 >> 6 & 7)
    }

    #[inline(always)]
    pub const fn a_mode(self) -> Mode {
        numbered(Mode::ALL, self.0 >> 3 & 7)
    }

    #[inline(always)]
    pub const fn b_mode(self) -> Mode {
        numbered(Mode::ALL, self.0 & 7)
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

/// Clamps rather than panics, so that a decoded part that nobody uses costs nothing.
#[inline(always)]
const fn numbered<T: Copy, const N: usize>(values: [T; N], number: u16) -> T {
    values[if (number as usize) < N { number as usize } else { N - 1 }]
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

/// One of a cell's two numbers.
#[derive(Clone, Copy)]
pub(super) enum Field {
    A,
    B,
}

/// An instruction as the interpreter keeps it: its numbers, its [`Kind`], and its handler.
pub(super) trait Cell: Copy + Eq {
    /// What an interpreter indexes: a type that spares it bounds checks, where there is one.
    type Core: ?Sized;

    fn core(cells: &mut [Self]) -> &mut Self::Core;
    fn at(core: &mut Self::Core, address: u32) -> &mut Self;
    fn from_parts(parts: [u32; 4]) -> Self;
    fn part(&self, index: usize) -> u32;
    fn set(&mut self, field: Field, value: u32);

    #[inline(always)]
    fn get(&self, field: Field) -> u32 {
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
        self.kind().with_numbers(self.get(Field::A), self.get(Field::B))
    }

    #[inline(always)]
    fn pack(&self) -> i64 {
        self.kind().pack(self.get(Field::A), self.get(Field::B))
    }
}

/// The largest core of [`Narrow`] cells. That many are always allocated, so any `u16` indexes them.
pub(super) const NARROW_CORE_SIZE: usize = 1 << 16;

/// An array rather than a struct, so that a zeroed core comes untouched from the allocator.
pub(super) type Narrow = [u16; 4];

impl Cell for Narrow {
    type Core = [Self; NARROW_CORE_SIZE];

    #[inline(always)]
    fn core(cells: &mut [Self]) -> &mut Self::Core {
        cells.try_into().expect("a narrow core is allocated at its largest size")
    }

    #[inline(always)]
    fn at(core: &mut Self::Core, address: u32) -> &mut Self {
        &mut core[usize::from(address as u16)]
    }

    #[inline(always)]
    fn from_parts(parts: [u32; 4]) -> Self {
        parts.map(|part| part as u16)
    }

    #[inline(always)]
    fn part(&self, index: usize) -> u32 {
        self[index].into()
    }

    #[inline(always)]
    fn set(&mut self, field: Field, value: u32) {
        self[field as usize] = value as u16;
    }
}

pub(super) type Wide = [u32; 4];

impl Cell for Wide {
    type Core = [Self];

    #[inline(always)]
    fn core(cells: &mut [Self]) -> &mut Self::Core {
        cells
    }

    #[inline(always)]
    fn at(core: &mut Self::Core, address: u32) -> &mut Self {
        &mut core[address as usize]
    }

    #[inline(always)]
    fn from_parts(parts: [u32; 4]) -> Self {
        parts
    }

    #[inline(always)]
    fn part(&self, index: usize) -> u32 {
        self[index]
    }

    #[inline(always)]
    fn set(&mut self, field: Field, value: u32) {
        self[field as usize] = value;
    }
}
