//! The language, feature by feature, and the forms that the assembler prints.

use tickwright_corewar::assembler::{Assembly, Context, Formula, assemble, parse_instruction};
use tickwright_corewar::{Opcode, Settings};

fn assembly(source: impl AsRef<[u8]>) -> Assembly {
    assemble(source.as_ref(), &Settings::default(), Context::default())
        .unwrap_or_else(|problems| panic!("{problems:#?}"))
}

/// Checks the code that a source gives. In both, ` / ` separates lines.
#[track_caller]
fn check(source: &str, expected: &str) {
    let code = assembly(source.replace(" / ", "\n")).warrior.code;
    let code: Vec<_> = code.iter().map(|cell| cell.signed(8000).to_string()).collect();
    assert_eq!(code.join(" / "), expected);
}

/// Checks only the B fields.
#[track_caller]
fn check_values(source: &str, expected: &[i64]) {
    let code = assembly(source.replace(" / ", "\n")).warrior.code;
    let values: Vec<_> = code.iter().map(|cell| cell.signed_fields(8000)[1]).collect();
    assert_eq!(values, expected);
}

#[test]
fn modifiers_and_missing_operands_are_filled_in() {
    check("mov 1, 2 / mov #1, 2 / mov 1, #2", "MOV.I $1, $2 / MOV.AB #1, $2 / MOV.B $1, #2");
    check("add 1, 2 / slt 1, 2 / djn #1, 2", "ADD.F $1, $2 / SLT.B $1, $2 / DJN.B #1, $2");
    check("dat <7 / jmp @7 / nop }7", "DAT.F #0, <7 / JMP.B @7, $0 / NOP.F }7, $0");
    check("MoV . aB#,{2 / jmp-1", "MOV.AB #0, {2 / JMP.B $-1, $0");
}

#[test]
fn labels_are_relative_and_case_sensitive() {
    check_values("top / also: dat tail / Top dat top / dat Top / tail end", &[3, -1, -1]);
    check_values("here dat 1 / here dat 2 / dat here", &[1, -1]);
    check_values("back dat 0 / dat 5 back", &[0, 4]);
}

#[test]
fn equ_substitutes_text() {
    check_values("sum equ 1+2 / dat sum*3 / dat later*2 / later equ 5-1", &[7, 3]);
    check("both equ <3, >4 / op equ mov / op.x both", "MOV.X <3, >4");
    check_values("one two equ 3 / dat one+two", &[6]);
    check_values("pair equ dat 1 / ; remark / equ dat entry / entry pair / pair", &[1, -1, 1, -3]);
    check_values("unused equ unused, isn't read / dat 1", &[1]);
}

#[test]
fn for_repeats_counts_and_concatenates() {
    check_values("base n for 2 / dat n*10+base / rof / dat base", &[10, 19, -2]);
    check_values("i for 2 / j for i / c&i&j dat j / rof / rof / dat c0202", &[1, 1, 2, -1]);
    check_values("block equ i for 2 / equ dat i / equ rof / block / block", &[1, 2, 1, 2]);
    check_values("dat 9 / for 3-CURLINE / dat CURLINE / rof", &[9, 1, 2]);
    check_values("for 0 / Any text! / ;assert 0 / for 3 / rof / rof / dat 3", &[3]);
    check_values("for 2 / dat 1", &[1]);
    check("i for 1 / mov.i i, 1i / rof", "MOV.I $1, $101");
}

#[test]
fn expressions_follow_ordinary_precedence() {
    check_values("dat 10-2*3-1 / dat 1+2*3==7 / dat 1||0&&0 / dat 2==2<3", &[3, 1, 1, 1]);
    check_values("dat -7/2 / dat -7%3 / dat !!5 / dat 010 / dat 2 3", &[-3, -1, 1, 10, 23]);
    check_values("dat 4000 / dat 4001 / dat 100000*100003/7", &[4000, -3999, -1715]);
}

#[test]
fn registers_last_from_line_to_line() {
    check_values("dat q / dat (a=3)*a / dat A / dat 0&&(a=5) / dat a / dat w", &[0, 9, 3, 0, 5, 0]);
    check_values("dat a / for (a=2)*0 / rof", &[2]);
}

#[test]
fn constants_follow_the_settings() {
    let source = b"dat WARRIORS, ROUNDS\ndat VERSION, READLIMIT\ndat WRITELIMIT, PSPACESIZE";
    let settings = Settings { read_limit: 400, write_limit: 200, ..Settings::default() };
    let code =
        assemble(source, &settings, Context { warriors: 3, rounds: 7 }).unwrap().warrior.code;
    let fields: Vec<_> = code.iter().map(|cell| (cell.a, cell.b)).collect();
    assert_eq!(fields, [(3, 7), (94, 400), (200, 500)]);
}

#[test]
fn org_beats_end_unless_it_is_zero() {
    let start =
        |head: &str| assembly(format!("{head}\ndat 0\nx dat 0\ny dat 0\nend y")).warrior.start;
    assert_eq!([start(""), start("org y\norg x"), start("org 8000")], [2, 1, 2]);
    assert_eq!(assembly("pin -9001\ndat 0").warrior.pin, Some(-9001));
}

#[test]
fn only_the_text_between_redcode_markers_is_read() {
    check_values("From: a@b / dat 9 / ;REDCODE-94 / dat 1 / ; redcode / ;redcode / dat 2", &[1]);
    check_values("dat 1 / end / -- signature", &[1]);
}

#[test]
fn a_backslash_joins_lines_outside_comments() {
    check_values("da\\ / t 1+\\ / 2 / dat 4 ; art \\ / dat 5\\", &[3, 4, 5]);
}

#[test]
fn a_statement_without_blanks_picks_up_digits_as_in_pmars() {
    check_values("start7 dat 1 / dat#9 / dat #9", &[1, 97, 9]);
    check_values("start7 dat 1 / dat#9 ; ended by a blank", &[1, 9]);
    check_values("starting dat 1 / dat#9", &[1, 9]);
    let warnings = assembly("start7 dat 1\ndat#9").warnings;
    assert!(warnings[0].message.starts_with("this is read as `dat#97`"), "{warnings:?}");
}

#[test]
fn an_assert_directly_after_an_equ_only_warns() {
    let warnings = assembly("x equ 1\n;assert 0\ndat 1").warnings;
    assert!(warnings[0].message.contains("not enforced"), "{warnings:?}");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = ";redcode\n;name Café\n;assert 1\ntop mov 0, 1 ; naïve\n jmp top\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
    };
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        (clean.replace('\n', "\r") + "\n").into_bytes(),
        clean.replace(' ', "\t").into_bytes(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into_bytes(),
        format!("{clean}\x1a\x1a").into_bytes(),
        format!("{clean}\0\0\0").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        assert_eq!(assembly(&variant), assembly(clean), "{}", variant.escape_ascii());
    }
}

#[test]
fn a_latin1_name_is_decoded_but_listed_as_it_was() {
    let assembly = assembly(b";name Caf\xe9 \n;author Zo\xc3\xab\ndat 0");
    assert_eq!((&*assembly.warrior.name, &*assembly.warrior.author), ("Café ", "Zoë"));
    let heading = b"Program \"Caf\xe9 \" (length 1) by \"Zo\xc3\xab\"\n";
    assert!(assembly.listing(&Settings::default()).starts_with(heading));
}

#[test]
fn long_lines_are_read_whole() {
    check_values(&format!("dat 0{} ;{}", "+1".repeat(3000), "x".repeat(3000)), &[3000]);
}

#[test]
fn a_debugger_gets_labels_lines_and_breakpoints() {
    let assembly = assembly("two equ dat 1\nequ dat 2\ntop two\ni for 2\n;break\nx&i dat 0\nrof");
    let labels: Vec<_> = assembly.labels.iter().map(|label| (&*label.name, label.offset)).collect();
    assert_eq!(labels, [("top", 0), ("x01", 2), ("x02", 3)]);
    assert_eq!(assembly.lines, [3, 3, 6, 6]);
    assert_eq!(assembly.breakpoints, [2, 3]);
}

#[test]
fn trace_marks_a_stretch_unless_debugging_is_off() {
    let source = "dat 0\n;trace\ndat 1\ndat 2\n;trace off\ndat 3\n;debug off\n;break\ndat 4";
    assert_eq!(assembly(source).breakpoints, [1, 2]);
}

#[test]
fn listings_and_load_files_have_the_layout_of_pmars() {
    let source = b"dat #1\n;break\ngo mov #5000, go\nend go";
    let print = |icws88| {
        let settings = Settings { icws88, ..Settings::default() };
        let assembly = assemble(source, &settings, Context::default()).unwrap();
        String::from_utf8(assembly.listing(&settings)).unwrap() + &assembly.load_file(&settings)
    };
    // Trailing blanks are part of the layout, and a snapshot would hide them.
    insta::assert_snapshot!((print(false) + &print(true)).replace('\n', "|\n"));
}

#[test]
fn a_load_file_assembles_to_the_same_warrior() {
    let first = assembly("pin 7\ndat 1, -2\ngo mov.x }5000, go\nend go");
    assert_eq!(assembly(first.load_file(&Settings::default())).warrior, first.warrior);
}

#[test]
fn one_instruction_can_be_parsed_alone() {
    let settings = Settings::default();
    assert_eq!(parse_instruction("jmp -1", &settings).unwrap().to_string(), "JMP.B $7999, $0");
    for text in ["", "label", "dat 1\ndat 2", "mov 1"] {
        assert_eq!(parse_instruction(text, &settings).unwrap_err().len(), 1, "{text:?}");
    }
}

#[test]
fn formulas_score_by_warriors_and_survivors() {
    let scores = [1, 2, 3].map(|survivors| Formula::default().evaluate(3, survivors).unwrap());
    assert_eq!(scores, [8, 4, 2]);
    assert_eq!("(a = w - s) * a + 10".parse::<Formula>().unwrap().evaluate(5, 2), Ok(19));

    let error = |text: &str| {
        text.parse::<Formula>().and_then(|formula| formula.evaluate(2, 1)).unwrap_err().to_string()
    };
    assert_eq!(error("W/(S-1)"), "column 2: division by zero");
    assert_eq!(error("W +"), "column 3: expected a value after this");
    assert_eq!(error(" "), "column 1: the formula is empty");
    assert_eq!(error("9223372036854775807*W"), "column 20: the result does not fit in 64 bits");
}

#[test]
fn the_bundled_warriors_suit_the_94nop_hill() {
    let settings = Settings { pspace_size: 1, ..Settings::default() };
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/warriors")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 6);
    for path in paths {
        let source = std::fs::read(&path).unwrap();
        let Assembly { warrior, warnings, .. } =
            assemble(&source, &settings, Context::default()).unwrap();
        assert_eq!(warnings, [], "{path:?}");
        assert_eq!(warrior.author, "tickwright");
        assert!(warrior.code.iter().all(|cell| !matches!(cell.opcode, Opcode::Ldp | Opcode::Stp)));
    }
}
