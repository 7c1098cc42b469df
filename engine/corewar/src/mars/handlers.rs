//! Which instructions get code of their own.
//!
//! This is tuning alone: a handler's number reaches no result, hash or file.

use super::cell::Kind;
use crate::Mode::{self, *};
use crate::Modifier::{self, *};
use crate::Opcode::{self, *};

/// The handler that decodes its instruction as it runs. The others are numbered below it.
const GENERAL: u8 = u8::MAX;
const KINDS: usize = Opcode::ALL.len() << 9;

const ANY: &[Mode] = &Mode::ALL;
const PLAIN: &[Mode] = &[Immediate, Direct];
/// The modes that differ when an operand is evaluated only for its side effect.
const EFFECTS: &[Mode] = &[Immediate, BPredecrement, BPostincrement, APredecrement, APostincrement];

/// Opcodes, modifiers, A modes and B modes, of which every combination gets a handler.
type Family = (&'static [Opcode], &'static [Modifier], &'static [Mode], &'static [Mode]);

const FAMILIES: &[Family] = &[
    (&[Mov], &[I], ANY, ANY),
    (&[Spl, Jmp], &[B], &[Immediate, Direct, BIndirect], EFFECTS),
    (&[Dat], &[B], EFFECTS, EFFECTS),
    (&[Djn], &[B, F], &[Direct], ANY),
    (
        &[Jmz, Jmn],
        &[B, F],
        &[Direct],
        &[Immediate, Direct, BIndirect, AIndirect, BPredecrement, BPostincrement],
    ),
    (&[Add, Sub, Mov], &[A, B, AB, BA, F, X], PLAIN, &[Direct]),
    (&[Seq, Sne], &[I], &[Direct, BIndirect, AIndirect], &[Direct, BIndirect, AIndirect]),
];

/// The kind that each handler runs.
pub(super) const HANDLERS: [Kind; GENERAL as usize] = {
    let mut handlers = [Kind::new(Dat, B, Immediate, Immediate); GENERAL as usize];
    let (mut family, mut count) = (0, 0);
    while family < FAMILIES.len() {
        let (opcodes, modifiers, a_modes, b_modes) = FAMILIES[family];
        let mut member = 0;
        while member < opcodes.len() * modifiers.len() * a_modes.len() * b_modes.len() {
            let (rest, b_mode) = (member / b_modes.len(), b_modes[member % b_modes.len()]);
            let (rest, a_mode) = (rest / a_modes.len(), a_modes[rest % a_modes.len()]);
            let (opcode, modifier) =
                (opcodes[rest / modifiers.len()], modifiers[rest % modifiers.len()]);
            handlers[count] = simplest_alike(Kind::new(opcode, modifier, a_mode, b_mode));
            (member, count) = (member + 1, count + 1);
        }
        family += 1;
    }
    handlers
};

static HANDLER_BY_KIND: [u8; KINDS] = {
    let mut table = [GENERAL; KINDS];
    let mut handler = HANDLERS.len();
    while handler > 0 {
        handler -= 1;
        table[HANDLERS[handler].0 as usize] = handler as u8;
    }
    let mut kind = 0;
    while kind < KINDS {
        table[kind] = table[simplest_alike(Kind(kind as u16)).0 as usize];
        kind += 1;
    }
    table
};

#[inline]
pub(super) fn handler_for(kind: Kind) -> u8 {
    HANDLER_BY_KIND[usize::from(kind.0)]
}

/// One kind to stand for all that run as `kind` does, so that they share a handler.
const fn simplest_alike(kind: Kind) -> Kind {
    const fn effect(mode: Mode) -> Mode {
        if matches!(mode, Direct | AIndirect | BIndirect) { Immediate } else { mode }
    }
    let (a_mode, b_mode) = (kind.a_mode(), kind.b_mode());
    let opcode = if matches!(kind.opcode(), Cmp) { Seq } else { kind.opcode() };
    let modifier = match (opcode, kind.modifier()) {
        (Dat | Nop, _) => return Kind::new(opcode, B, effect(a_mode), effect(b_mode)),
        (Jmp | Spl, _) => return Kind::new(opcode, B, a_mode, effect(b_mode)),
        (Jmz | Jmn | Djn, BA) => A,
        (Jmz | Jmn | Djn, AB) => B,
        (Jmz | Jmn | Djn, X | I) | (Add | Sub | Mul | Div | Mod | Slt, I) => F,
        (_, modifier) => modifier,
    };
    Kind::new(opcode, modifier, a_mode, b_mode)
}

/// Calls a macro with every index of [`HANDLERS`], since a `match` needs them as literals.
macro_rules! with_handler_numbers {
    ($callback:ident) => {
        $callback! {
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90
            91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114
            115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135 136
            137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157 158
            159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179 180
            181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199 200 201 202
            203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218 219 220 221 222 223 224
            225 226 227 228 229 230 231 232 233 234 235 236 237 238 239 240 241 242 243 244 245 246
            247 248 249 250 251 252 253 254
        }
    };
}
pub(super) use with_handler_numbers;
