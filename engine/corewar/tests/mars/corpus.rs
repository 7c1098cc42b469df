//! pMARS's recorded answers, from the optional `shared` folder beside the workspace.

use std::fs;
use std::path::{Path, PathBuf};

use tickwright_corewar::assembler::{Context, assemble};
use tickwright_corewar::mars::{Mars, Placer, Seed};
use tickwright_corewar::{Settings, Warrior};

/// The folder of a table and its rows, or nothing if the corpus is absent.
fn table(name: &str) -> Option<(PathBuf, Vec<Vec<String>>)> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corewar");
    if !corpus.is_dir() {
        println!("skipped: {} is absent", corpus.display());
        return None;
    }
    let path = corpus.join(name);
    let text = fs::read_to_string(&path).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let rows = rows.map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    Some((path.parent()?.to_owned(), rows))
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

    fn rounds(&self) -> u32 {
        self.value("-r").unwrap_or(1)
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

    /// What `pmars -b -k` prints.
    fn output(&self, folder: &Path) -> String {
        let settings = self.settings();
        let files: Vec<_> = self.0.iter().filter(|word| word.ends_with(".red")).collect();
        let count = files.len() as u64;
        let context = Context { warriors: count as u32, rounds: self.rounds() };
        let load = |file| assemble(&fs::read(folder.join(file)).unwrap(), &settings, context);
        let warriors: Vec<_> = files.into_iter().map(|file| load(file).unwrap().warrior).collect();
        let mut mars = Mars::new(&settings, &warriors).unwrap();
        let results = mars.fight(&mut self.placer(&warriors), self.rounds().into()).unwrap();
        let line = |warrior| {
            let mut numbers = results.survivals(warrior).to_vec();
            if count > 2 {
                let points =
                    (1..).zip(&numbers).map(|(left, rounds)| (count * count - 1) / left * rounds);
                numbers.insert(0, points.sum());
                numbers.push(results.deaths(warrior));
            }
            numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" ") + "\n"
        };
        (0..warriors.len()).map(line).collect()
    }
}

fn check_battles(name: &str, count: usize) {
    let Some((folder, rows)) = table(name) else { return };
    assert_eq!(rows.len(), count);
    for row in rows {
        assert_eq!(Command::new(&row[0]).output(&folder), row[1].replace('|', "\n"), "{}", row[0]);
    }
}

#[test]
fn battles_match() {
    check_battles("warriors/battles.tsv", 300);
}

#[test]
fn benchmark_battles_match() {
    check_battles("warriors/bench8.tsv", 28);
}

#[test]
fn quirks_match() {
    let Some((folder, mut rows)) = table("quirks/cases.tsv") else { return };
    let prefixes = ["run_", "psp_", "multi_", "ver_immediate_b"];
    rows.retain(|row| prefixes.iter().any(|prefix| row[0].starts_with(prefix)));
    assert!(rows.len() >= 24);
    for row in rows {
        let expected = fs::read_to_string(folder.join(format!("{}.expected", row[0]))).unwrap();
        assert_eq!(Command::new(&row[1]).output(&folder), expected, "{}", row[0]);
    }
}

#[test]
fn placements_match() {
    let Some((_, rows)) = table("placement.tsv") else { return };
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
