//! The Redcode assembler: the ICWS'94 draft, as pMARS 0.9.4 reads it.
//!
//! ```
//! use tickwright_corewar::Settings;
//! use tickwright_corewar::assembler::{Context, assemble};
//!
//! let source = b";name Imp\n;assert CORESIZE > 1\nimp mov imp, imp + 1\n";
//! let assembly = assemble(source, &Settings::default(), Context::default()).unwrap();
//! assert_eq!(assembly.warrior.name, "Imp");
//! assert_eq!(assembly.warrior.code[0].to_string(), "MOV.I $0, $1");
//!
//! let problems = assemble(b"mvo 0, 1", &Settings::default(), Context::default()).unwrap_err();
//! assert_eq!(problems[0].to_string(), "1:1: error: `mvo` is not an opcode; did you mean `MOV`?");
//! ```
//!
//! The bytes are decoded (`source`) and split into tokens (`lexer`). A first pass (`expand`) runs
//! EQU, FOR and `;assert` and gives each label its address; a second (`encode`) evaluates the
//! operands. Both read through `stream`, whose budget bounds the work that any input can cause.
//! `docs/redcode.md` describes the language, the limits and the differences from pMARS.

mod breakpoints;
mod encode;
mod evaluate;
mod expand;
mod expression;
mod formula;
mod leftovers;
mod lexer;
mod listing;
mod problem;
mod report;
mod rules;
mod source;
mod stream;
mod suggest;
mod symbols;

pub use formula::{Formula, FormulaError};
pub use problem::{Location, Problem, Severity, Site, SiteKind};

use crate::{Instruction, Settings, Warrior};
use report::Report;
use source::Source;
use stream::{Halt, Stream};
use symbols::Symbols;

/// What a warrior may know about its match, beyond the [`Settings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    /// The value of `WARRIORS`.
    pub warriors: u32,
    /// The value of `ROUNDS`.
    pub rounds: u32,
}

impl Default for Context {
    /// One round between two warriors.
    fn default() -> Self {
        Self { warriors: 2, rounds: 1 }
    }
}

/// A name for an address in a warrior.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// As written, with any `&counter` filled in.
    pub name: String,
    /// Counted from the first instruction. A label on `END` lies just past the last.
    pub offset: u32,
}

/// A warrior, and what else its source had to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The program. It has no code if the source has no instruction, which is only a warning.
    pub warrior: Warrior,
    /// The name in the file's own encoding, which is how pMARS prints it.
    pub name_bytes: Vec<u8>,
    /// The author in the file's own encoding, which is how pMARS prints it.
    pub author_bytes: Vec<u8>,
    /// In source order.
    pub warnings: Vec<Problem>,
    /// In address order.
    pub labels: Vec<Label>,
    /// The source line of each instruction, from 1. Code from an EQU has the line of the call.
    pub lines: Vec<u32>,
    /// The offsets of the instructions that `;break` or `;trace` marks, in ascending order.
    pub breakpoints: Vec<u32>,
}

/// So that the simulator takes assemblies as they are.
impl std::borrow::Borrow<Warrior> for Assembly {
    fn borrow(&self) -> &Warrior {
        &self.warrior
    }
}

/// Assembles one warrior from the bytes of its file: UTF-8, Latin-1, or UTF-16 with a BOM.
///
/// # Errors
///
/// If there is any error, returns the errors and the warnings together, in source order.
pub fn assemble(
    source: &[u8],
    settings: &Settings,
    context: Context,
) -> Result<Assembly, Vec<Problem>> {
    let refuse = |message: &str| vec![Problem::about_file(Severity::Error, message)];
    if settings.core_size == 0 {
        return Err(refuse("the core size must be at least 1"));
    }
    let source = Source::decode(source).map_err(refuse)?;
    let mut symbols = Symbols::new(settings, context);
    let mut report = Report::new(&source);
    let (tokens, credits) = lexer::read(&source, &mut symbols, &mut report);
    let mut stream = Stream::new(tokens, symbols, report);
    let program = run_passes(&mut stream, settings).ok().filter(|_| !stream.report.has_errors());

    // Real warriors carry the odd control character, so those only explain a failure.
    if program.as_ref().is_none_or(|program| program.code.is_empty()) && source.looks_binary() {
        return Err(refuse("this is a binary file, not Redcode text"));
    }
    let problems = stream.report.finish();
    let Some(program) = program else { return Err(problems) };
    Ok(Assembly {
        warrior: Warrior {
            name: credits.name.text,
            author: credits.author.text,
            code: program.code,
            start: program.start,
            pin: program.pin,
        },
        name_bytes: credits.name.bytes,
        author_bytes: credits.author.bytes,
        warnings: problems,
        breakpoints: program.breakpoints,
        labels: stream.symbols.labels(),
        lines: program.offsets.iter().map(|&offset| source.line_number(offset)).collect(),
    })
}

/// The text of each line of a warrior's file, as [`Assembly::lines`] counts them.
pub(crate) fn source_lines(source: &[u8]) -> Vec<String> {
    let Ok(Source { text, lines }) = Source::decode(source) else { return Vec::new() };
    lines.into_iter().map(|line| text[line.range].to_owned()).collect()
}

fn run_passes(stream: &mut Stream, settings: &Settings) -> Result<encode::Program, Halt> {
    let mut evaluator = evaluate::Evaluator::default();
    let statements = expand::run(stream, &mut evaluator, settings)?;
    encode::run(stream, &mut evaluator, settings, &statements)
}

/// Reads a single instruction, such as the `MOV.I $0, $1` that [`Instruction`] displays as.
///
/// Expressions and default modifiers work as in a file. The '88 rules are not applied, since the
/// displayed form always has a modifier.
///
/// # Errors
///
/// Returns the errors if `text` is anything but one instruction.
pub fn parse_instruction(text: &str, settings: &Settings) -> Result<Instruction, Vec<Problem>> {
    let settings = Settings { icws88: false, max_length: u32::MAX, ..settings.clone() };
    let not_one = || vec![Problem::about_file(Severity::Error, "expected exactly one instruction")];
    if text.trim().is_empty() {
        return Err(not_one());
    }
    match assemble(text.as_bytes(), &settings, Context::default()) {
        Ok(assembly) if assembly.warrior.code.len() == 1 => Ok(assembly.warrior.code[0]),
        Ok(_) => Err(not_one()),
        Err(mut problems) => {
            problems.retain(|problem| problem.severity == Severity::Error);
            Err(problems)
        }
    }
}
