//! Win rates and lengths against those of an independent model of the rules.

use std::path::Path;

use tickwright_core::Sweep;

use crate::{games, repository};

/// The runs, wins, draws, mean ticks and standard deviation of the model.
struct Odds(f64, Vec<f64>, f64, f64, f64);

fn assert_agrees(
    path: &Path,
    runs: u64,
    Odds(known_runs, wins, draws, mean_ticks, deviation): Odds,
) {
    let tally = Sweep::new(&games().load(path, &[]).unwrap(), 0..runs).run().unwrap();
    let (runs, name) = (runs as f64, path.display());
    let margin = 4.0 * (1.0 / runs + 1.0 / known_runs).sqrt();
    for (count, known) in tally.wins.iter().chain([&tally.draws]).zip(wins.iter().chain([&draws])) {
        let (rate, known) = (*count as f64 / runs, known / known_runs);
        assert!(
            (rate - known).abs() <= margin * (known * (1.0 - known)).sqrt(),
            "{name}: {rate}, not {known}"
        );
    }
    let mean = tally.ticks as f64 / runs;
    assert!(
        (mean - mean_ticks).abs() <= margin * deviation,
        "{name}: {mean} ticks, not {mean_ticks}"
    );
}

#[test]
fn a_duel_has_the_odds_that_arithmetic_gives() {
    // Each tick, each kills the other with a chance of 1/2 and 1/4: 3/8 a win, 1/8 a loss, 1/8 both.
    let duel = r#"Battle(
        monsters: {
            "A": (hp: 1, armor: 16, speed: 0, melee: (name: "a", bonuses: [0], damage: "1d4")),
            "B": (hp: 1, armor: 11, speed: 0, melee: (name: "b", bonuses: [0], damage: "1d4")),
        },
        teams: [(name: "A", units: [(monster: "A", count: 1, at: (0, 0, 0))]), (name: "B", units: [(monster: "B", count: 1, at: (0, 0, 0))])],
    )"#;
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("duel.ron");
    std::fs::write(&path, duel).unwrap();
    let exact = 1e18;
    assert_agrees(
        &path,
        40_000,
        Odds(exact, vec![0.6 * exact, 0.2 * exact], 0.2 * exact, 1.6, 0.96f64.sqrt()),
    );
}

#[test]
fn the_reference_fights_agree_with_their_table() {
    let folder = repository("../shared/battle/scenarios");
    let Ok(table) = std::fs::read_to_string(folder.join("odds.tsv")) else {
        return eprintln!("skipped: there is no corpus at ../shared");
    };
    let number = |text: &str| text.parse::<f64>().unwrap();
    for row in table.lines().skip(1) {
        let [file, runs, wins, draws, mean, deviation] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let odds = Odds(
            number(runs),
            wins.split(',').map(number).collect(),
            number(draws),
            number(mean),
            number(deviation),
        );
        assert_agrees(&folder.join(file), if file == "fight2.ron" { 500 } else { 5000 }, odds);
    }
}
