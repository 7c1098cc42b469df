//! A match's results, in pMARS's words.

use std::cmp::Reverse;

use serde_json::{Value, json};
use tickwright_corewar::{Standing, assembler::Assembly};

/// One warrior's line of the results.
pub(super) struct Line<'a> {
    /// Its place on the command line, from 0.
    pub(super) index: usize,
    assembly: &'a Assembly,
    pub(super) score: i64,
    survivals: Vec<u32>,
    deaths: u32,
}

impl<'a> Line<'a> {
    pub(super) fn new(assembly: &'a Assembly, standing: &Standing, points: &[i64]) -> Self {
        let Standing { warrior, mut score, mut deaths, .. } = *standing;
        let mut survivals = standing.survivals.to_vec();
        // pMARS counts a lone warrior's death as one more round survived.
        if let [survived] = &mut survivals[..] {
            *survived += std::mem::take(&mut deaths);
            score = points[0].saturating_mul((*survived).into());
        }
        Self { index: warrior as usize, assembly, score, survivals, deaths }
    }

    /// The line of a warrior that was only assembled.
    pub(super) fn unplayed(assembly: &'a Assembly, index: usize, warriors: usize) -> Self {
        Self { index, assembly, score: 0, survivals: vec![0; warriors], deaths: 0 }
    }

    fn counts(&self) -> String {
        let counts = self.survivals.iter().chain([&self.deaths]);
        counts.map(u32::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// Best first; equal scores keep their order.
pub(super) fn sort(lines: &mut [Line]) {
    lines.sort_by_key(|line| Reverse(line.score));
}

/// What `-k` prints, which `-o` does not sort.
pub(super) fn koth(lines: &[Line]) -> Vec<u8> {
    let text = |line: &Line| match line.survivals[..] {
        [wins, ties] => format!("{wins} {ties}\n"),
        _ => format!("{} {}\n", line.score, line.counts()),
    };
    lines.iter().map(text).collect::<String>().into()
}

/// Bytes, because names keep their files' encodings.
pub(super) fn plain(lines: &[Line]) -> Vec<u8> {
    let mut out = Vec::new();
    for line in lines {
        let Assembly { name_bytes, author_bytes, .. } = line.assembly;
        let score = format!(" scores {}\n", line.score);
        out.extend([name_bytes, &b" by "[..], author_bytes, score.as_bytes()].concat());
        if lines.len() > 2 {
            out.extend(format!("  Results: {}\n", line.counts()).bytes());
        }
    }
    if let [Line { survivals, deaths, .. }, _] = lines {
        out.extend(format!("Results: {} {deaths} {}\n", survivals[0], survivals[1]).bytes());
    }
    out
}

pub(super) fn json(lines: &[Line], rounds: u32) -> Vec<u8> {
    let warrior = |line: &Line| {
        json!({
            "name": line.assembly.warrior.name,
            "author": line.assembly.warrior.author,
            "score": line.score,
            "survivals": line.survivals,
            "deaths": line.deaths,
        })
    };
    let warriors = Value::from_iter(lines.iter().map(warrior));
    format!("{}\n", json!({ "rounds": rounds, "warriors": warriors })).into()
}
