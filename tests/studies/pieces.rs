//! A study that is run elsewhere, a piece at a time.

use std::{fs, path::Path};

use serde::{Serialize, de::DeserializeOwned};
use tickwright::{
    built_in_games,
    studies::{Options, Study},
};

use crate::support::{ARMOR, fixture};

fn open(options: Options) -> Study {
    let games = built_in_games();
    Study::new(&games, &games.load(fixture("shot.ron"), &[]).unwrap(), options).unwrap()
}

fn grid() -> Options {
    let vary = vec![format!("{ARMOR}=20,11,2")];
    Options { path: fixture("shot.ron"), vary, precision: Some(0.06), ..Options::default() }
}

fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_slice(&serde_json::to_vec(value).unwrap()).unwrap()
}

#[test]
fn pieces_in_any_order_and_twice_over_give_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, extension| folder.path().join(name).with_extension(extension);
    let options = |name| {
        let (out, report) = (Some(file(name, "csv")), Some(file(name, "html")));
        Options { out, report, keeps_rows: true, ..grid() }
    };
    let mut here = open(options("here"));
    assert!(here.run(|_| true).unwrap());
    let here = here.finish().unwrap();

    // It is begun in one place, cancelled, and taken up by workers.
    let mut begun = open(options("there"));
    assert!(!begun.run(|done| done < 30).unwrap());
    let done = begun.done();
    drop(begun);
    let mut there = open(options("there"));
    assert!(done >= 30 && there.done() == done);
    let recipe = sent(&there.recipe());
    while !there.is_done() {
        let works = Vec::from_iter(std::iter::from_fn(|| there.next_work(37)).take(9));
        assert!(!works.is_empty());
        for work in works.into_iter().rev() {
            let piece = recipe.run(&there.scenario(work.point).unwrap(), work).unwrap();
            (0..2).for_each(|_| there.absorb(sent(&piece)).unwrap());
        }
    }
    let there = there.finish().unwrap();
    assert_eq!((here.json(), &here.rows), (there.json(), &there.rows));
    for extension in ["csv", "html"] {
        let [a, b] = ["here", "there"].map(|name| fs::read(file(name, extension)).unwrap());
        assert!(a == b, "{extension}");
    }
}

#[test]
fn totals_resume_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken] = ["whole", "broken"].map(|name| folder.path().join(name));
    let sit = |path: &Path, limit: u64| {
        let mut study = open(Options { totals: Some(path.to_owned()), ..grid() });
        let before = study.done();
        let is_done = study.run(|done| done - before < limit).unwrap();
        is_done && study.finish().is_ok()
    };
    assert!(sit(&whole, u64::MAX));
    assert!((0..100).position(|_| sit(&broken, 70)) > Some(1));
    assert!(fs::read(whole).unwrap() == fs::read(broken).unwrap());
}

#[test]
fn a_piece_can_be_cancelled() {
    let mut study = open(grid());
    let (work, scenario) = (study.next_work(100).unwrap(), study.scenario(0).unwrap());
    assert!(study.recipe().run_while(&scenario, work, || false).unwrap().is_none());
    assert!(study.finish().is_err());
}

#[test]
fn a_report_alone_resumes_and_then_leaves_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken] = ["whole.html", "broken.html"].map(|name| folder.path().join(name));
    let sit = |path: &Path, limit: u64| {
        let mut study = open(Options { report: Some(path.to_owned()), ..grid() });
        let before = study.done();
        let is_done = study.run(|done| done - before < limit).unwrap();
        is_done && study.finish().is_ok()
    };
    assert!(sit(&whole, u64::MAX));
    assert!((0..100).position(|_| sit(&broken, 70)) > Some(1));
    assert!(fs::read(whole).unwrap() == fs::read(broken).unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
