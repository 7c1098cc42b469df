//! Whole studies of a fight whose odds are known. The unit tests of `precision` sum the same
//! coverage exactly, over many rates.

use tickwright::{
    built_in_games,
    studies::{Options, Study},
};

use crate::support::{ARMOR, fixture};

#[test]
fn intervals_that_stop_early_cover_the_true_odds() {
    let (games, path) = (built_in_games(), fixture("shot.ron"));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let covers = |number: u64| {
        let armor = [11, 15, 18, 20][number as usize % 4];
        let scenario = games.load(&path, &[&format!("{ARMOR}={armor}")]).unwrap();
        let seeds = Some(number * 1000..(number + 1) * 1000);
        let options = Options { seeds, precision: Some(0.08), ..Options::default() };
        let mut study = Study::new(&games, &scenario, options).unwrap();
        pool.install(|| study.run(|_| true)).unwrap();
        let point = study.finish().unwrap().json().remove(0);
        assert!(point["runs"].as_u64() < Some(200));
        let [low, high] =
            [0, 1].map(|end| point["win_intervals"]["Archers"][end].as_f64().unwrap());
        (low..=high).contains(&(f64::from(21 - armor) / 20.0))
    };
    // 228 are expected, with a standard deviation of 3.4.
    let covered = (0..240).filter(|&number| covers(number)).count();
    assert!((219..=237).contains(&covered), "{covered} of 240");
}
