//! Spell search against SQLite FTS5 and tantivy, on the same queries and in the same run, at two sizes.
//!
//! `cargo bench --bench search -- [DIR]` reads spells.json, monsters.json and
//! queries.json in DIR, by default ../shared/battle/data. `PYTHON` names the interpreter for
//! search_peers.py, and tantivy is left out unless that one has its wheel.

mod workload;

use std::{
    env, fs,
    hint::black_box,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use clap::Parser;
use serde_json::{Value, json};
use tickwright_compendium::{
    CompendiumCommand,
    search::{Request, Searcher, keywords},
};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const COPIES: [usize; 2] = [1, 10];
/// Each query is timed this often, and its median counts.
const ROUNDS: usize = if cfg!(debug_assertions) { 1 } else { 15 };

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    command: CompendiumCommand,
}

/// An engine's seconds for each query, at each size.
struct Row {
    engine: String,
    seconds: [Vec<f64>; 2],
}

fn main() {
    let named = env::args().skip(1).find(|word| !word.starts_with('-')).map(PathBuf::from);
    let source = Path::new(REPOSITORY).join(named.unwrap_or("../shared/battle/data".into()));
    let read = |name| serde_json::from_slice::<Vec<Value>>(&fs::read(source.join(name)).ok()?).ok();
    let (Some(spells), Some(monsters), Some(known)) =
        (read("spells.json"), read("monsters.json"), read("queries.json"))
    else {
        return println!(
            "skipped: {} lacks spells.json, monsters.json or queries.json",
            source.display()
        );
    };
    let queries = workload::queries(&spells, &known);
    let requests = Vec::from_iter(queries.iter().map(|query| Request::new(query).unwrap()));
    let sizes = COPIES.map(|copies| workload::copied(&spells, &monsters, copies));
    let folders = sizes.each_ref().map(|(spells, monsters)| import(spells, monsters));
    let searchers = folders.each_ref().map(|folder| Searcher::open(Some(folder.path())).unwrap());

    let texts = Vec::from_iter(queries.iter().map(Value::to_string));
    let mut rows = vec![
        measure("ours: total and names", &searchers, queries.len(), |searcher, at| {
            black_box(searcher.find(&requests[at]));
        }),
        measure("ours: JSON to whole answer", &searchers, queries.len(), |searcher, at| {
            let request = Request::new(&texts[at].parse().unwrap()).unwrap();
            black_box(searcher.answer(&request).to_json());
        }),
    ];

    let peers = [0, 1].map(|size| ask_peers(folders[size].path(), &sizes[size].0, &queries));
    let mut notes = Vec::new();
    for (engine, small) in peers[0].as_object().unwrap() {
        for (peers, searcher) in peers.iter().zip(&searchers) {
            for (at, request) in requests.iter().enumerate() {
                assert_eq!(
                    json!(searcher.find(request)),
                    peers[engine]["answers"][at],
                    "{engine}: {}",
                    queries[at]
                );
            }
        }
        let seconds: [Vec<f64>; 2] = peers
            .each_ref()
            .map(|it| serde_json::from_value(it[engine]["seconds"].clone()).unwrap());
        let (overhead, ours) = (small["overhead"].as_f64().unwrap(), &rows[0].seconds);
        let ratio = |size: usize| (mean(&seconds[size]) - overhead) / mean(&ours[size]);
        notes.push(format!(
            "RATIO {engine} to ours, less {:.1} µs a query for Python's calls: {:.1}, and {:.1} at ten times the data",
            overhead * 1e6, ratio(0), ratio(1),
        ));
        rows.push(Row { engine: engine.clone(), seconds });
    }

    println!("{} queries; every peer gave our answer to each. Times in µs.\n", queries.len());
    let [few, many] = sizes.each_ref().map(|(spells, _)| format!("{} spells", spells.len()));
    println!(
        "{:28}{few:>20}{many:>20}\n{:28}{:>20}{:>20}  growth",
        "", "", "mean     worst", "mean     worst"
    );
    for Row { engine, seconds } in &rows {
        let worst = |seconds: &[f64]| seconds.iter().copied().fold(0.0, f64::max);
        let [few, many] =
            seconds.each_ref().map(|it| format!("{:10.2}{:10.1}", mean(it) * 1e6, worst(it) * 1e6));
        println!("{engine:28}{few}{many}{:8.2}", mean(&seconds[1]) / mean(&seconds[0]));
    }
    println!("\n{}", notes.join("\n"));
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn import(spells: &[Value], monsters: &[Value]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut words =
        vec!["compendium".into(), "import".into(), "--data".into(), folder.path().to_owned()];
    for (name, records) in [("spells.json", spells), ("monsters.json", monsters)] {
        fs::write(folder.path().join(name), serde_json::to_vec(records).unwrap()).unwrap();
        words.push(folder.path().join(name));
    }
    Arguments::parse_from(words).command.execute(false).unwrap();
    folder
}

/// The sizes take turns, and a round runs every query once, so none is timed on its own warm cache.
fn measure(
    engine: &str,
    searchers: &[Searcher; 2],
    queries: usize,
    run: impl Fn(&Searcher, usize),
) -> Row {
    let mut samples = [(); 2].map(|()| vec![Vec::new(); queries]);
    for _ in 0..ROUNDS {
        for (searcher, samples) in searchers.iter().zip(&mut samples) {
            for (at, samples) in samples.iter_mut().enumerate() {
                let started = Instant::now();
                run(searcher, at);
                samples.push(started.elapsed());
            }
        }
    }
    let median =
        |mut times: Vec<std::time::Duration>| times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64();
    Row {
        engine: engine.into(),
        seconds: samples.map(|samples| samples.into_iter().map(median).collect()),
    }
}

/// The peers get our stems, so that the answers can agree and they spend no time on stemming.
fn ask_peers(folder: &Path, spells: &[Value], queries: &[Value]) -> Value {
    let with_stems = |records: &[Value], field: &str| {
        let mut records = records.to_vec();
        records
            .iter_mut()
            .for_each(|it| it["stems"] = keywords(it[field].as_str().unwrap()).into());
        records
    };
    let work = json!({ "spells": with_stems(spells, "description"), "queries": with_stems(queries, "misc"), "rounds": ROUNDS });
    fs::write(folder.join("work.json"), work.to_string()).unwrap();
    let mut python = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    python.arg(Path::new(REPOSITORY).join("benches/search_peers.py")).arg(folder.join("work.json"));
    let output = python.stderr(Stdio::inherit()).output().expect("cannot start Python");
    serde_json::from_slice(&output.stdout).expect("search_peers.py failed")
}
