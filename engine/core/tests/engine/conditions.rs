//! The language of conditions, against values worked out from the state by other means.

use tickwright_core::{Condition, Dice, Simulation};

use crate::colony::colony;

fn at_tick(tick: u64) -> Simulation {
    let mut simulation = Simulation::new(&colony(&[]), 3).unwrap();
    while simulation.tick() < tick && simulation.step().unwrap() {}
    simulation
}

/// Live and from a snapshot, which must agree.
fn holds(text: &str, simulation: &Simulation) -> bool {
    let condition = Condition::new(text, simulation.scenario()).unwrap();
    let holds = condition.holds(simulation);
    assert_eq!(condition.holds_in(&simulation.snapshot().unwrap()).unwrap(), holds, "{text}");
    holds
}

#[test]
fn operators_bind_as_in_arithmetic() {
    let simulation = at_tick(0);
    for text in [
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "10 - 3 - 2 == 5 && 7 / 2 == 3 && 7 % 4 == 3 && -2 * -2 == abs(0 - 4)",
        "true || false && false",
        "not 1 > 2 and !(1 == 2) or false",
        "1 / 0 == none",
        "'a\\'b' == \"a'b\" && contains('abc', 'b')",
        "18_446_744_073_709_551_615 * 2 > 0",
    ] {
        assert!(holds(text, &simulation), "{text}");
        assert!(!holds(&format!("!({text})"), &simulation), "{text}");
    }
}

#[test]
fn aggregates_range_over_the_entities_that_have_their_fields() {
    for tick in 0..30 {
        let simulation = at_tick(tick);
        let state = simulation.snapshot().unwrap();
        let values =
            |path: &str| Vec::from_iter(state.entities().filter_map(|one| one.get(path)?.as_int()));
        let (sizes, sick) = (values("size"), values("is_grave"));
        let large = Vec::from_iter(sizes.iter().copied().filter(|&size| size > 4));
        let least = large.iter().min().map_or("none".to_owned(), i64::to_string);
        for text in [
            format!("tick == {} && seed == 3", state.tick()),
            format!("count() == {} && count(size > 4) == {}", sizes.len(), large.len()),
            format!("sum(size) == {}", sizes.iter().sum::<i64>()),
            format!("sum(size where size > 4) == {}", large.iter().sum::<i64>()),
            format!("min(size where size > 4) == {least}"),
            format!("any(size > 4) == {}", !large.is_empty()),
            format!("all(is_grave) == {}", sick.iter().all(|&is| is == 1)),
            format!("count(!is_grave) == {}", sick.iter().filter(|&&is| is == 0).count()),
            format!(
                "count(size == max(size)) == {}",
                sizes.iter().filter(|size| Some(*size) == sizes.iter().max()).count()
            ),
            format!("births == {}", values("births")[0]),
            format!("#0.alive == {}", state.entity(Default::default()).is_some()),
        ] {
            assert!(holds(&text, &simulation), "tick {tick}: {text}");
        }
    }
}

#[test]
fn the_outcome_is_neither_true_nor_false_until_the_run_is_over() {
    let (early, over) = (at_tick(1), at_tick(u64::MAX));
    for text in ["winner == 'Blight'", "winner != 'Blight'", "draw", "!draw", "over"] {
        assert!(!holds(text, &early), "{text}");
    }
    assert!(holds("tick == 1 || draw", &early));
    assert!(holds("over && draw == (winner == none)", &over));
}

#[test]
fn a_fault_is_underlined_and_answered() {
    let scenario = colony(&[]);
    for (text, marked, words) in [
        ("any(sise > 3)", "sise", "did you mean `size`?"),
        ("size > 3", "size", "is a field of entities"),
        ("winner == 'Blihgt'", "'Blihgt'", "did you mean `Blight`?"),
        ("winner == Blight", "Blight", "text needs quotes"),
        ("tick = 3", "=", "`==` compares"),
        ("tick + 1", "tick + 1", "expected true or false"),
        ("summ(size) > 1", "summ", "did you mean `sum`?"),
        ("any(size > 3", "(", "never closed"),
        ("tick == 'x'", "'x'", "a number is compared with text"),
    ] {
        let error = Condition::new(text, &scenario).unwrap_err();
        let place = error.problems()[0].place.as_ref().unwrap();
        assert_eq!(&place.excerpt[place.underline.clone()], marked, "{text}");
        assert!(error.to_string().contains(words), "{text}: {error}");
    }
}

#[test]
fn a_condition_past_a_limit_is_refused() {
    let scenario = colony(&[]);
    for text in
        ["(".repeat(2000), "!".repeat(2000) + "over", "1+".repeat(2000) + "1>0", " ".repeat(5000)]
    {
        assert!(Condition::new(&text, &scenario).unwrap_err().to_string().contains("limit"));
    }
}

#[test]
fn no_jumble_of_its_words_panics() {
    let words = "any( sum( count( min( ) ( ) size tick winner births [ ] #1 .size . where , == < + - * / % && || ! 0 9999999999999999999 'é' \" none é";
    let (words, simulation) = (Vec::from_iter(words.split(' ')), at_tick(5));
    let (mut dice, mut accepted) = (Dice::from_seed(1), 0);
    for _ in 0..3000 {
        let text: String =
            (0..dice.roll(6)).map(|_| words[dice.below(words.len() as u32) as usize]).collect();
        for text in [format!("{text} > 0"), format!("any({text})")] {
            if let Ok(condition) = Condition::new(&text, simulation.scenario()) {
                condition.evidence(&simulation);
                accepted += 1;
            }
        }
    }
    assert!(accepted > 30, "only {accepted} were well formed");
}
