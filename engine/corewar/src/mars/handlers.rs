//! Which instructions get code of their own, and how the interpreter reaches it.
//!
//! This is tuning alone: a handler's number reaches no result, hash or file.

use super::cell::Kind;
use crate::Mode::{self, *};
use crate::Modifier::{self, *};
use crate::Opcode::{self, *};

/// The handler that decodes its instruction as it runs. The others are numbered below it.
const GENERAL: u8 = u8::MAX;
const KINDS: usize = Opcode::ALL.len() << 9;

pub(super) const ALL_HANDLERS: u8 = GENERAL;
/// How many handlers cover the commonest instructions and every `MOV.I`.
pub(super) const COMMON_HANDLERS: u8 = 96;

/// The instructions that get handlers, as `OPCODE.MODIFIER A-MODES B-MODES`; each combination of
/// the modes counts, unless an earlier one runs alike.
///
/// The first 32 are the most executed by published '94 and '88 warriors, commonest first, and make
/// up about 86% of their steps.
#[rustfmt::skip]
const PATTERNS: &[&str] = &[
    "MOV.I $ $", "MOV.I # $", "SPL.B # #", "DAT.B # #",
    "SPL.B $ #", "MOV.I $ >", "MOV.I $ <", "JMP.B $ #",
    "SPL.B # <", "DAT.B < <", "SPL.B # {", "MOV.I } >",
    "MOV.I # *", "SPL.B $ <", "MOV.I @ >", "SPL.B @ }",
    "JMP.B $ <", "DAT.B < #", "DJN.B $ {", "MOV.I # {",
    "DJN.F $ >", "ADD.AB # $", "MOV.I $ }", "MOV.I * >",
    "DJN.F $ {", "DJN.B $ <", "ADD.F $ $", "MOV.I $ @",
    "MOV.I { <", "DJN.F $ <", "JMP.B @ >", "SPL.B @ <",

    "MOV.I #$@<>*{} #$@<>*{}",
    "DJN.B $ #$@>}", "DJN.F $ $@}", "DJN.A $ #<{", "DJN.B * #",
    "SPL.B #$@ #<>{}", "SPL.B <* #<", "JMP.B #$@ #<>{}", "JMP.B <* #",
    "DAT.B #<>{} #<>{}", "NOP.B # #",
    "ADD.AB # #$@", "ADD.F #$ $@", "ADD.A #$ $", "ADD.B $ $", "ADD.AB $ $", "ADD.X # $",
    "SUB.AB # $@", "SUB.F #$ $@", "SUB.X #* $@", "SUB.B $ $",
    "MOV.AB #$ #$@<", "MOV.B $@ #$@", "MOV.A #$ $", "MOV.BA $ $", "MOV.F $ $",
    "JMZ.B $ #$@<>", "JMZ.F $ $@*<>{}", "JMZ.B @ $", "JMZ.A $ $*",
    "JMN.B $ #$@<", "JMN.F $ $@*<>",
    "SEQ.I $ $@<", "SEQ.I @*< @<", "SEQ.AB # $@", "SNE.I $* $@", "SNE.I } >",
    "SLT.AB # $@", "SLT.B $@ #$", "MOD.AB # $", "MUL.AB # $", "STP.AB # #$", "LDP.AB # #$",
];

/// The kind that each handler runs. Spare handlers repeat a kind, and are never reached.
pub(super) const HANDLERS: [Kind; GENERAL as usize] = TABLES.0;
static HANDLER_BY_KIND: [u8; KINDS] = TABLES.1;

const TABLES: ([Kind; GENERAL as usize], [u8; KINDS]) = {
    let mut kinds = [Kind::new(Dat, B, Immediate, Immediate); GENERAL as usize];
    let mut handlers = [GENERAL; KINDS];
    let (mut pattern, mut count) = (0, 0);
    while pattern < PATTERNS.len() {
        let (opcode, rest) = split(PATTERNS[pattern].as_bytes(), b'.');
        let (modifier, modes) = split(rest, b' ');
        let (a_modes, b_modes) = split(modes, b' ');
        let mut pair = 0;
        while pair < a_modes.len() * b_modes.len() {
            let (a_mode, b_mode) = (a_modes[pair / b_modes.len()], b_modes[pair % b_modes.len()]);
            let kind = simplest_alike(kind_named(opcode, modifier, a_mode, b_mode));
            if handlers[kind.0 as usize] == GENERAL {
                (kinds[count], handlers[kind.0 as usize]) = (kind, count as u8);
                count += 1;
            }
            pair += 1;
        }
        pattern += 1;
    }
    let mut kind = 0;
    while kind < KINDS {
        handlers[kind] = handlers[simplest_alike(Kind(kind as u16)).0 as usize];
        let (opcode, modifier) = (Kind(kind as u16).opcode(), Kind(kind as u16).modifier());
        assert!(!matches!((opcode, modifier), (Mov, I)) || handlers[kind] < COMMON_HANDLERS);
        kind += 1;
    }
    (kinds, handlers)
};

#[inline]
pub(super) fn handler_for(kind: Kind) -> u8 {
    HANDLER_BY_KIND[usize::from(kind.0)]
}

/// The text before the first `separator`, and the text after it.
const fn split(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut index = 0;
    while text[index] != separator {
        index += 1;
    }
    (text.split_at(index).0, text.split_at(index + 1).1)
}

const fn kind_named(opcode: &[u8], modifier: &[u8], a_mode: u8, b_mode: u8) -> Kind {
    macro_rules! find {
        ($values:expr, |$value:ident| $is_it:expr) => {{
            let mut index = 0;
            loop {
                let $value = $values[index];
                if $is_it {
                    break $value;
                }
                index += 1;
            }
        }};
    }
    Kind::new(
        find!(Opcode::ALL, |it| it.name().as_bytes().eq_ignore_ascii_case(opcode)),
        find!(Modifier::ALL, |it| it.name().as_bytes().eq_ignore_ascii_case(modifier)),
        find!(Mode::ALL, |it| it.symbol() == a_mode as char),
        find!(Mode::ALL, |it| it.symbol() == b_mode as char),
    )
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

/// Calls the macro `$run` with the value of `$handler` as a literal, unless that is [`GENERAL`].
///
/// The first 32 are found by a tree of comparisons, `(below <split> from_split_on)`, balanced by
/// how often they run: processors predict that better than the jump table that finds the rest.
macro_rules! select_handler {
    ($handler:ident, $run:ident) => {
        select_handler!($handler, $run,
            (((0 <1> 1) <2> ((2 <3> 3) <4> (4 <5> (5 <6> 6)))) <7> ((((7 <8> 8) <9> ((9 <10> 10)
            <11> (11 <12> 12))) <13> (((13 <14> 14) <15> (15 <16> 16)) <17> ((17 <18> 18) <19> (19
            <20> 20)))) <21> ((((21 <22> 22) <23> (23 <24> (24 <25> 25))) <26> ((26 <27> (27 <28>
            28)) <29> (29 <30> (30 <31> 31)))) <32> rest)))
        )
    };
    ($handler:ident, $run:ident, ($below:tt <$split:literal> $above:tt)) => {
        if $handler < $split {
            select_handler!($handler, $run, $below)
        } else {
            select_handler!($handler, $run, $above)
        }
    };
    ($handler:ident, $run:ident, $number:literal) => {
        $run!($number)
    };
    ($handler:ident, $run:ident, rest) => {
        select_handler!($handler, $run, [
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60
            61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89
            90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113
            114 115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132 133 134
            135 136 137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155
            156 157 158 159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176
            177 178 179 180 181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197
            198 199 200 201 202 203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218
            219 220 221 222 223 224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239
            240 241 242 243 244 245 246 247 248 249 250 251 252 253 254
        ])
    };
    ($handler:ident, $run:ident, [$($number:literal)*]) => {
        match $handler {
            $($number => $run!($number),)*
            _ => {}
        }
    };
}
pub(super) use select_handler;
