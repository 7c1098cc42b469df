//! Reading RON, and `--set`, on a scenario type with every shape of value.

use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};
use serde::Deserialize;
use tickwright_core::{Error, prelude::*};

#[derive(Clone, Debug, Deserialize, PartialEq)]
enum Shape {
    Dot,
    Box { side: u8 },
}

/// Without `deny_unknown_fields`, as a game's author may forget it.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
struct Form {
    title: String,
    point: (i8, i8),
    list: Vec<u8>,
    map: BTreeMap<String, Form>,
    inner: Option<Box<Form>>,
    shape: Option<Shape>,
}

impl Game for Form {
    const NAME: &str = "Form";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(form: Self, _: &mut Loader) -> Option<Self> {
        Some(form)
    }

    fn rules(&self, _: &mut Rules) {}

    fn spawn(&self, _: &mut Setup) {}

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }
}

const TEXT: &str = r##"#![enable(implicit_some)]
// A comment with a ( and a ".
Form(
    title: r#"a "raw" title"#, /* nested /* comment */ */
    seed: 5,
    point: (1, 2),
    list: [
        3,
        4, // last
    ],
    map: {"St. George": (title: "knight"), "St": ()},
    inner: Some((list: [])),
    shape: Box(side: 2),
    max_ticks: 7
)"##;

fn read(text: &str, overrides: &[&str]) -> Result<Form, Error> {
    Ok(Games::new().with::<Form>().parse(text, &[], overrides)?.game::<Form>().unwrap().clone())
}

#[test]
fn common_fields_belong_to_the_engine() {
    let games = Games::new().with::<Form>();
    let common = |text, overrides| {
        games.parse(text, &[], overrides).map(|read| (read.seed(), read.max_ticks())).unwrap()
    };
    assert_eq!(common(TEXT, &[]), (Some(5), 7));
    assert_eq!(common("form(Expect: [(Draw: true)])", &[]), (None, 1000));
    assert_eq!(
        common("Form()", &["seed=18446744073709551615", "max_ticks=2"]),
        (Some(u64::MAX), 2)
    );
}

#[test]
fn set_reaches_every_shape_of_value() {
    let with = |assignment| read(TEXT, &[assignment]).unwrap();
    assert_eq!(with("title=12").title, "12");
    assert_eq!(with(r#"title="quoted""#).title, "quoted");
    assert_eq!(
        with("title=a, list: [9]"),
        Form { title: "a, list: [9]".into(), ..read(TEXT, &[]).unwrap() }
    );
    assert_eq!(with("point.1=-7").point, (1, -7));
    assert_eq!(with("LIST.0 = 8").list, [8, 4]);
    assert_eq!(with("list.2=5").list, [3, 4, 5]);
    assert_eq!(with("map.St. George.title=saint").map["St. George"].title, "saint");
    assert_eq!(with("map.St.title=two words").map["St"].title, "two words");
    assert_eq!(with("map.St.title=word").map["St"].title, "word");
    assert_eq!(with("map.new=(list: [1])").map["new"].list, [1]);
    assert_eq!(with("inner.list.0=6").inner.unwrap().list, [6]);
    assert_eq!(with("inner=None").inner, None);
    assert_eq!(with("shape.side=9").shape, Some(Shape::Box { side: 9 }));
    assert_eq!(with("shape=Dot").shape, Some(Shape::Dot));
    assert_eq!(read(TEXT, &["list=[]", "list.0=1", "list.0=2"]).unwrap().list, [2]);
}

#[test]
fn a_bare_word_stays_text_when_another_field_is_added_after_it() {
    let form =
        read("Form(list: [])", &["title=word", "shape=Dot", "inner=()", "inner.title=7"]).unwrap();
    assert_eq!(
        (&*form.title, form.shape, &*form.inner.unwrap().title),
        ("word", Some(Shape::Dot), "7")
    );
}

#[test]
fn a_wrong_override_is_named_with_the_cause() {
    let refusals = [
        ("title", "--set title: expected PATH=VALUE"),
        ("list.5=1", "`list` has no item `5`: it has 2, numbered from 0"),
        ("point.x=1", "`point` has no item `x`"),
        ("title.a=1", "`title` is a single value"),
        ("map.St. Gorge.title=a", "`map.St` has no ` Gorge`"),
        ("maps.St.title=a", "the scenario has no `maps` (did you mean `map`?)"),
        ("list.0=300", "scenario.ron:8:9: --set list.0=300: this number is out of range"),
        ("list=[1", "this `[` is never closed"),
        ("shape=Dit", "unknown value `Dit` (did you mean `Dot`?)"),
        ("inner.colour=1", "--set inner.colour=1: unknown field `inner.colour`"),
        ("max_ticks=0", "`max_ticks` must be a whole number from 1"),
    ];
    for (assignment, cause) in refusals {
        let refusal = read(TEXT, &[assignment]).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{assignment}: {refusal}");
    }
}

#[test]
fn an_override_of_several_lines_keeps_later_line_numbers() {
    let refusal = read(&TEXT.replace("side: 2", "side: x"), &["list=[]"]).unwrap_err();
    assert_eq!(refusal.problems()[0].place.as_ref().unwrap().line, 13);
}

#[test]
fn a_no_break_space_is_a_blank_except_in_text() {
    assert_eq!(read("Form(\u{a0}title:\u{a0}\"a\u{a0}b\")", &[]).unwrap().title, "a\u{a0}b");
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| format!("Form({}{})", "inner: (".repeat(depth), ")".repeat(depth));
    assert!(read(&nested(31), &[]).is_ok());
    assert!(read(&nested(100_000), &[]).unwrap_err().to_string().contains("limit of 32"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn mangled_text_is_read_or_refused_with_a_place(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, r##"[]\[(){},:"'/*#r\\é \n0-9a-z.=-]{0,3}"##), 1..4),
        assignment in prop::option::of(r#"(list|map|inner|point|é)[.01a-zé]{0,4}=[]\[()",:é1a]{0,4}"#),
    ) {
        let mut text = TEXT.to_owned();
        for (place, length, insert) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.ceil_char_boundary(start + length), &insert);
        }
        if let Err(error) = read(&text, &Vec::from_iter(assignment.as_deref())) {
            let problem = &error.problems()[0];
            prop_assert!(problem.place.is_some() || problem.message.starts_with("--set"), "{error}");
        }
    }
}
