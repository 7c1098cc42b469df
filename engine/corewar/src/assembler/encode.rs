//! The second pass: with every name known, turns the statements into instructions.

use super::evaluate::{Evaluator, Purpose};
use super::expand::Statement;
use super::lexer::{Kind, Token};
use super::problem::Severity;
use super::report::Place;
use super::rules::{self, Field};
use super::stream::{Halt, Numbers, Stream};
use super::symbols::Keyword;
use crate::{Instruction, Mode, Modifier, Opcode, Settings};

#[derive(Default)]
pub(crate) struct Program {
    pub code: Vec<Instruction>,
    /// Where in the source text each instruction was asked for.
    pub offsets: Vec<u32>,
    pub breakpoints: Vec<u32>,
    pub start: u32,
    pub pin: Option<i64>,
}

type Operand = (Mode, u32);

struct Encoder<'a, 'source> {
    stream: &'a mut Stream<'source>,
    evaluator: &'a mut Evaluator,
    settings: &'a Settings,
}

pub(crate) fn run(
    stream: &mut Stream,
    evaluator: &mut Evaluator,
    settings: &Settings,
    statements: &[Statement],
) -> Result<Program, Halt> {
    let length = stream.address;
    let mut encoder = Encoder { stream, evaluator, settings };
    let mut program = Program::default();
    let mut start: Option<(u32, Place)> = None;
    let mut tokens = Vec::new();

    for statement in statements {
        let place = statement.place;
        encoder.expand_late_equs(statement, &mut tokens)?;
        if let Keyword::Opcode(opcode) = statement.keyword {
            let call_site = encoder.stream.report.call_site(place);
            program
                .code
                .push(encoder.instruction(opcode, place, &tokens).unwrap_or(Instruction::EMPTY));
            program.offsets.push(call_site.start);
            program.breakpoints.extend(statement.is_breakpoint.then_some(statement.address));
            if statement.address == settings.max_length {
                let limit = settings.max_length;
                let message =
                    format!("the warrior has {length} instructions, and the limit is {limit}");
                encoder.stream.report.fatal(place, &message);
            }
            continue;
        }
        let value = encoder.directive(statement, &tokens);
        let address = encoder.reduce(value);
        match (statement.keyword, start) {
            (Keyword::Pin, _) => program.pin = Some(value),
            (Keyword::End, Some((origin @ 1.., _))) => {
                if address != 0 && address != origin {
                    encoder.stream.report.warn(place, "ORG has set the start, so END's is ignored");
                }
            }
            _ => start = Some((address, place)),
        }
    }

    if length == 0 {
        encoder.stream.report.about_file(Severity::Warning, "there are no instructions");
    } else if let Some((_, place)) = start.filter(|&(address, _)| address >= length) {
        encoder.stream.report.warn(place, "execution starts outside the warrior");
    }
    program.start = start.map_or(0, |(address, _)| address);
    Ok(program)
}

impl Encoder<'_, '_> {
    /// Fills `tokens` with the statement's operands, now that EQUs from further down are known.
    fn expand_late_equs(
        &mut self,
        statement: &Statement,
        tokens: &mut Vec<Token>,
    ) -> Result<(), Halt> {
        tokens.clear();
        let mut operands = statement.operands.clone();
        if let [dot, modifier, ..] = self.stream.tokens[operands.clone()]
            && dot.kind == Kind::Char('.')
            && !dot.spaced
            && !modifier.spaced
        {
            tokens.extend([dot, modifier]);
            operands.start += 2;
        }
        self.stream.address = statement.address;
        self.stream.start_at(operands);
        self.stream.expand_line(tokens, Numbers::KeepApart)?;
        if self.stream.peek().is_some() {
            let message =
                "an EQU of several lines is used above its definition; only its first counts";
            self.stream.report.warn(statement.place, message);
        }
        Ok(())
    }

    fn reduce(&self, value: i64) -> u32 {
        value.rem_euclid(self.settings.core_size.into()) as u32
    }

    fn refuse_in_88(&mut self, place: Place, fault: impl FnOnce() -> Option<String>) {
        if let Some(message) = self.settings.icws88.then(fault).flatten() {
            self.stream.report.error(place, message);
        }
    }

    /// The operand of ORG, PIN or END, which is 0 if there is none.
    fn directive(&mut self, statement: &Statement, tokens: &[Token]) -> i64 {
        self.refuse_in_88(statement.place, || match statement.keyword {
            Keyword::Org => Some("ICWS'88 has no ORG; name the start after END".into()),
            Keyword::Pin => Some("ICWS'88 has no PIN".into()),
            _ => None,
        });
        if tokens.is_empty() {
            return 0;
        }
        self.evaluator.value(self.stream, tokens, statement.place, Purpose::Directive).unwrap_or(0)
    }

    /// `None` once an error is reported.
    fn instruction(
        &mut self,
        opcode: Opcode,
        place: Place,
        tokens: &[Token],
    ) -> Option<Instruction> {
        self.refuse_in_88(place, || rules::icws88_opcode_fault(opcode));
        let (modifier, tokens) = match tokens {
            [dot, rest @ ..] if dot.kind == Kind::Char('.') => {
                (self.modifier(dot.place, rest.first()), rest.get(1..)?)
            }
            _ => (None, tokens),
        };
        let [(a_mode, a), (b_mode, b)] = self.operands(opcode, place, tokens)?;
        let modifier = modifier.unwrap_or(rules::default_modifier(opcode, a_mode, b_mode));
        Some(Instruction { opcode, modifier, a_mode, b_mode, a, b })
    }

    fn modifier(&mut self, dot: Place, token: Option<&Token>) -> Option<Modifier> {
        let place = token.map_or(dot, |token| dot.through(token.place));
        self.refuse_in_88(place, || Some("ICWS'88 has no modifiers".into()));
        let word = match token.map(|token| token.kind) {
            Some(Kind::Word(name)) => self.stream.symbols[name].name.as_str(),
            _ => "",
        };
        let found = Modifier::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(word));
        if found.is_none() {
            self.stream.report.error(place, "expected a modifier: .A .B .AB .BA .F .X or .I");
        }
        found
    }

    fn operands(&mut self, opcode: Opcode, place: Place, tokens: &[Token]) -> Option<[Operand; 2]> {
        let is_comma = |token: &Token| token.kind == Kind::Char(',');
        let Some(comma) = tokens.iter().position(is_comma) else {
            return self.lone_operand(opcode, place, tokens);
        };
        let (first, mut second) = (&tokens[..comma], &tokens[comma + 1..]);
        if let Some(extra) = second.iter().position(is_comma) {
            self.stream
                .report
                .error(second[extra].place, "an instruction has at most two operands");
            second = &second[..extra];
        }
        let a = match first {
            // pMARS reads a bare mode before the comma as that mode and 0.
            [only] if mode_of(only).is_some() => {
                let zero = Token { kind: Kind::number(0, 1), ..*only };
                self.operand(opcode, Field::A, place, &[*only, zero])
            }
            _ => self.operand(opcode, Field::A, place, first),
        };
        let b = self.operand(opcode, Field::B, tokens[comma].place, second);
        Some([a?, b?])
    }

    fn lone_operand(
        &mut self,
        opcode: Opcode,
        place: Place,
        tokens: &[Token],
    ) -> Option<[Operand; 2]> {
        let name = opcode.name();
        let message = match opcode {
            Opcode::Dat | Opcode::Jmp | Opcode::Spl | Opcode::Nop if tokens.is_empty() => {
                format!("{name} needs an operand")
            }
            Opcode::Dat => {
                return Some([
                    (Mode::Immediate, 0),
                    self.operand(opcode, Field::B, place, tokens)?,
                ]);
            }
            Opcode::Jmp | Opcode::Spl | Opcode::Nop => {
                return Some([self.operand(opcode, Field::A, place, tokens)?, (Mode::Direct, 0)]);
            }
            _ if tokens.iter().any(|token| token.kind == Kind::Broken) => return None,
            _ => format!("{name} needs two operands, with a comma between them"),
        };
        self.stream.report.error(place, message);
        None
    }

    fn operand(
        &mut self,
        opcode: Opcode,
        field: Field,
        after: Place,
        tokens: &[Token],
    ) -> Option<Operand> {
        let (mode, after, expression) = match tokens.first().and_then(mode_of) {
            Some(mode) => (mode, tokens[0].place, &tokens[1..]),
            None => (Mode::Direct, after, tokens),
        };
        let value = self.evaluator.value(self.stream, expression, after, Purpose::Operand);
        if let Some(first) = tokens.first() {
            self.refuse_in_88(first.place, || rules::icws88_mode_fault(opcode, field, mode));
        }
        Some((mode, self.reduce(value?)))
    }
}

fn mode_of(token: &Token) -> Option<Mode> {
    Mode::ALL.into_iter().find(|mode| token.kind == Kind::Char(mode.symbol()))
}
