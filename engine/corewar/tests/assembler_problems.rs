//! What the assembler says about bad input, and that no input makes it panic.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tickwright_corewar::assembler::{Context, Problem, Severity, assemble, parse_instruction};
use tickwright_corewar::{Instruction, Mode, Modifier, Opcode, Settings};

fn problems(source: impl AsRef<[u8]>, settings: &Settings) -> Vec<Problem> {
    match assemble(source.as_ref(), settings, Context::default()) {
        Ok(assembly) => assembly.warnings,
        Err(problems) => problems,
    }
}

/// Every problem with its line and a caret, as a command line would draw it.
fn drawn(source: impl AsRef<[u8]>, settings: &Settings) -> String {
    let mut text = String::new();
    for problem in problems(source, settings) {
        writeln!(text, "{problem}").unwrap();
        if let Some(at) = &problem.location {
            let carets = "^".repeat(at.text[at.span.clone()].chars().count());
            writeln!(text, "  | {}\n  | {}{carets}", at.text, " ".repeat(at.column() - 1)).unwrap();
        }
    }
    text
}

#[track_caller]
fn check_only_error(source: impl AsRef<[u8]>, expected: &str) {
    let mut errors =
        assemble(source.as_ref(), &Settings::default(), Context::default()).unwrap_err();
    errors.retain(|problem| problem.severity == Severity::Error);
    assert_eq!(errors.len(), 1, "{errors:?}");
    assert!(errors[0].to_string().starts_with(expected), "{}", errors[0]);
}

#[test]
fn all_errors_are_reported_at_once() {
    let source = b";assert CORESIZE == 800
step    equ 4
start   mvo 0, 1
        jmp strat
        jmp start
        mov.q 0, 1
        add #step
        dat 1, 2, 3
        dat (1 + 2
        dat 1 +, nowhere
step    equ 5
CORESIZE equ 1
size = 3
        dat 1\xa0+ 2 ; caf\xe9
        for later
        rof
        rof
count   for 2
        rof
        dat count, x&step
later   equ 1
";
    insta::assert_snapshot!(drawn(source, &Settings::default()));
}

#[test]
fn errors_are_traced_through_macros_and_loops() {
    let source = ";assert 1
share   equ 100 / (3 - n)
row     equ dat 0, 0
        equ dat share, missing
n       for 5
        row
        rof
";
    insta::assert_snapshot!(drawn(source, &Settings::default()));
}

#[test]
fn warnings_leave_a_warrior() {
    let source = ";assert CORESIZE = 8000
        org 9
top     dat 9223372036854775807 * 2
top     dat 1
        jpm top
        equ 3
        dat 1\r, 2
        equ 4
        for 2
last
";
    assert!(assemble(source.as_bytes(), &Settings::default(), Context::default()).is_ok());
    insta::assert_snapshot!(drawn(source, &Settings::default()).replace('\r', "?"));
}

#[test]
fn icws88_names_what_it_lacks() {
    let source = ";assert 1
        org 0
        seq 1, 2
        mul 1, 2
        mov.i 1, }2
        dat 1
        add 1, #2
        jmp #1
        slt 1, #2
";
    insta::assert_snapshot!(drawn(source, &Settings { icws88: true, ..Settings::default() }));
}

#[test]
fn files_that_are_not_text_are_refused() {
    for empty in [&b""[..], b" \r\n\t\n", b"\xef\xbb\xbf", b"\xff\xfe"] {
        check_only_error(empty, "error: the file is empty");
    }
    for binary in [&b"\x7fELF\x02\x01\x01\0\0\0"[..], b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &[0; 512]] {
        check_only_error(binary, "error: this is a binary file");
    }
    check_only_error(vec![b';'; 5 << 20], "error: the file is larger than 4 MiB");
}

#[test]
fn text_without_instructions_only_warns() {
    let assembly = assemble(b";assert 1", &Settings::default(), Context::default()).unwrap();
    assert_eq!(assembly.warrior.code, []);
    assert_eq!(assembly.warnings[0].to_string(), "warning: there are no instructions");
}

#[test]
fn recursion_is_an_error() {
    check_only_error("x equ x\ndat x", "1:7: error: the EQU `x` is defined in terms of itself");
    check_only_error("dat x\nx equ y+1\ny equ x", "3:7: error: the EQU `x` is defined in terms");
    check_only_error("x equ dat 1\nequ x\nx", "2:5: error: the EQU `x` is defined in terms");
}

#[test]
fn endless_expansion_is_cut_short() {
    check_only_error("for 99999999999\ndat 0\nrof", "1:1: error: the warrior grows past");
    check_only_error("for 9999\nfor 9999\nrof\nrof", "1:1: error: this FOR block expands without");
    let doubling: String = (0..60).map(|n| format!("x{n} equ x{0}+x{0}\n", n + 1)).collect();
    check_only_error(format!("{doubling}dat x0"), "61:5: error: this EQU expands without end");
    check_only_error(format!("dat x0\n{doubling}"), "1:5: error: this EQU expands without end");
}

#[test]
fn nesting_is_bounded() {
    for opener in ["(", "-", "!", "a="] {
        let problems = problems(format!("dat {}1", opener.repeat(100_000)), &Settings::default());
        assert_eq!(problems[0].message, "the expression nests more than 256 deep");
    }
    check_only_error("for 1\n".repeat(200), "1:1: error: FOR blocks nest more than 100 deep");
    let chain: String = (0..200).map(|n| format!("x{n} equ x{}\n", n + 1)).collect();
    check_only_error(chain + "dat x0", "201:5: error: EQUs nest more than 100 deep");
}

#[test]
fn arithmetic_faults_are_located() {
    check_only_error("dat 1/0", "1:6: error: division by zero");
    check_only_error("dat 0 && 1%0", "1:11: error: division by zero");
    check_only_error("dat 9223372036854775808", "1:5: error: this number does not fit");
    let warnings = problems("dat (-9223372036854775807-1)/-1", &Settings::default());
    assert_eq!(warnings[0].to_string(), "1:29: warning: this overflows 64 bits and wraps around");
}

#[test]
fn the_first_instruction_too_many_is_named() {
    let expected = "101:1: error: the warrior has 120 instructions, and the limit is 100";
    check_only_error("dat 0\n".repeat(120), expected);
}

#[test]
fn a_flood_of_errors_is_capped() {
    let problems =
        problems(";assert 1\ndat 0\n".to_owned() + &"?\n".repeat(5000), &Settings::default());
    assert_eq!(problems.len(), 101);
    assert_eq!(problems[100].message, "more errors follow; they are not shown");
}

const FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\n",
    " ",
    " ",
    " dat ",
    " mov",
    " equ ",
    " for ",
    " rof\n",
    " end",
    " org ",
    "x",
    "yy ",
    "i",
    "&i",
    ".",
    ",",
    ":",
    "#",
    "<",
    "(",
    ")",
    "-",
    "*",
    "/",
    "=",
    "0",
    "2",
    "\\\n",
    "9223372036854775807",
    "CURLINE",
    ";assert ",
    ";redcode",
    ";name",
    ";break",
    "é",
    "\r",
    "\0",
];

fn check_problems_can_be_drawn(source: &[u8]) {
    let result = assemble(source, &Settings::default(), Context::default());
    let failed = result.is_err();
    let problems = result.map_or_else(|problems| problems, |assembly| assembly.warnings);
    assert_eq!(problems.iter().any(|problem| problem.severity == Severity::Error), failed);
    for problem in &problems {
        for at in problem.location.iter().chain(problem.through.iter().map(|site| &site.location)) {
            assert!(at.line >= 1 && at.text.get(at.span.clone()).is_some(), "{problem:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(94),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_a_warrior_or_drawable_errors(source: Vec<u8>) {
        check_problems_can_be_drawn(&source);
    }

    #[test]
    fn scrambled_redcode_gives_a_warrior_or_drawable_errors(
        fragments in prop::collection::vec(select(FRAGMENTS), 0..60),
    ) {
        check_problems_can_be_drawn(fragments.concat().as_bytes());
    }

    #[test]
    fn a_displayed_instruction_parses_back(
        opcode in select(&Opcode::ALL[..]),
        modifier in select(&Modifier::ALL[..]),
        a_mode in select(&Mode::ALL[..]),
        b_mode in select(&Mode::ALL[..]),
        a in 0..8000u32,
        b in 0..8000u32,
    ) {
        let instruction = Instruction { opcode, modifier, a_mode, b_mode, a, b };
        for text in [instruction.to_string(), instruction.signed(8000).to_string()] {
            prop_assert_eq!(parse_instruction(&text, &Settings::default()), Ok(instruction));
        }
    }
}
