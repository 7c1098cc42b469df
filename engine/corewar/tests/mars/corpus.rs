//! pMARS's recorded placements, from the optional `shared` folder beside the workspace.

use std::fs;
use std::path::Path;

use tickwright_corewar::mars::{Placer, Seed};
use tickwright_corewar::{Settings, Warrior};

/// A table's rows, or nothing if the corpus is absent.
fn table(name: &str) -> Option<Vec<Vec<String>>> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corewar");
    if !corpus.is_dir() {
        println!("skipped: {} is absent", corpus.display());
        return None;
    }
    let path = corpus.join(name);
    let text = fs::read_to_string(&path).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    Some(rows.map(|line| line.split('\t').map(str::to_owned).collect()).collect())
}

/// As much of a pMARS command line as the tables use.
struct Command<'a>(Vec<&'a str>);

impl<'a> Command<'a> {
    fn new(arguments: &'a str) -> Self {
        Self(arguments.split(' ').collect())
    }

    fn value(&self, flag: &str) -> Option<u32> {
        self.0.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1].parse().unwrap())
    }

    fn settings(&self) -> Settings {
        let base = Settings::default().with_core_size(self.value("-s").unwrap_or(8000));
        let max_length = self.value("-l").unwrap_or(base.max_length);
        Settings {
            max_cycles: self.value("-c").unwrap_or(base.max_cycles),
            max_processes: self.value("-p").unwrap_or(base.max_processes),
            max_length,
            min_distance: self.value("-d").unwrap_or(max_length),
            pspace_size: self.value("-S").unwrap_or(base.pspace_size),
            icws88: self.0.contains(&"-8"),
            ..base
        }
    }

    fn placer(&self, warriors: &[Warrior]) -> Placer {
        let settings = self.settings();
        let seed = match self.value("-F") {
            Some(position) => Seed::position(&settings, position).unwrap(),
            None => Seed::checksum(warriors),
        };
        if self.0.contains(&"-P") {
            Placer::permuted(&settings, seed).unwrap()
        } else {
            Placer::new(&settings, warriors.len(), seed).unwrap()
        }
    }
}

#[test]
fn placements_match() {
    let Some(rows) = table("placement.tsv") else { return };
    assert_eq!(rows.len(), 20);
    for row in rows {
        let command = Command::new(&row[0]);
        let idler = |index: u32| crate::warrior(&format!("jmp 0, {index}"), &command.settings());
        let warriors: Vec<_> = (0..row[1].parse().unwrap()).map(idler).collect();
        let mut placer = command.placer(&warriors);
        for expected in row[2].split(' ') {
            let start = placer.deal();
            let positions: Vec<_> = start.positions.iter().map(u32::to_string).collect();
            assert_eq!(
                format!("{}:{}", start.first_mover, positions.join(",")),
                expected,
                "{}",
                row[0]
            );
        }
    }
}
