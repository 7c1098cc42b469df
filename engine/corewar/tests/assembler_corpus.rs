//! Compares listings with those recorded from pMARS, if the corpus lies beside the workspace.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tickwright_corewar::Settings;
use tickwright_corewar::assembler::{Context, assemble};

fn shared_folder(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corewar").join(name);
    if !folder.is_dir() {
        eprintln!("skipped: there is no corpus at {}", folder.display());
    }
    folder.is_dir().then_some(folder)
}

fn rows(table: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(table).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    rows.map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// What `pmars ARGUMENTS FILE` prints, or `None` if the file does not assemble.
fn listing(file: &Path, arguments: &str) -> Option<Vec<u8>> {
    let words: Vec<_> = arguments.split(' ').collect();
    let option = |flag: &str, default: u32| {
        words
            .iter()
            .position(|word| *word == flag)
            .map_or(default, |at| words[at + 1].parse().unwrap())
    };
    let core_size = option("-s", 8000);
    let max_length = option("-l", 100);
    let settings = Settings {
        core_size,
        max_cycles: option("-c", 80_000),
        max_processes: option("-p", 8000),
        max_length,
        min_distance: option("-d", max_length),
        pspace_size: core_size / (1..=16).rfind(|&parts| core_size.is_multiple_of(parts)).unwrap(),
        read_limit: core_size,
        write_limit: core_size,
        icws88: words.contains(&"-8"),
    };
    let context = Context { warriors: 1, rounds: option("-r", 1) };
    Some(assemble(&fs::read(file).unwrap(), &settings, context).ok()?.listing(&settings))
}

/// The tables hash a listing without its heading, its END line and its padding.
fn hash(listing: &[u8]) -> String {
    let mut hasher = Sha256::new();
    for line in String::from_utf8_lossy(listing).lines().skip(1) {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        if !line.is_empty() && line != "END START" {
            hasher.update(line + "\n");
        }
    }
    format!("{:x}", hasher.finalize())
}

#[test]
fn every_assembler_quirk_matches() {
    let Some(folder) = shared_folder("quirks") else { return };
    let mut cases = rows(&folder.join("cases.tsv"));
    cases.retain(|row| row[1].starts_with("-r 0 "));
    assert!(!cases.is_empty());
    for row in cases {
        let (case, arguments) = (&row[0], &row[1]);
        let expected = fs::read(folder.join(format!("{case}.expected"))).unwrap();
        let actual = listing(&folder.join(format!("{case}.red")), arguments);
        assert_eq!(actual, (row[2] == "0").then_some(expected), "{case}");
    }
}

#[test]
fn every_recorded_listing_matches() {
    let Some(folder) = shared_folder("warriors") else { return };
    for table in ["listings.tsv", "listings-versions.tsv"] {
        let rows = rows(&folder.join(table));
        assert!(!rows.is_empty());
        for row in rows {
            // Where the versions differ, the last column is 0.9.4's.
            let [file, arguments, .., expected] = row.as_slice() else { panic!("{row:?}") };
            let actual =
                listing(&folder.join(file), arguments).map_or("-".into(), |text| hash(&text));
            assert_eq!(actual, *expected, "{file} with {arguments}");
        }
    }
}
