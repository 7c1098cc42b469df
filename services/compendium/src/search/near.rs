//! Finds the texts that begin almost as the typed one does.

use std::ops::Range;

/// Nobody mistypes more than this, and it bounds the table of distances.
const TYPED_LETTERS_MAX: usize = 64;

/// The places in `sorted` that start with `prefix`.
pub(super) fn starting_with(sorted: &[String], prefix: &str) -> Range<usize> {
    let start = sorted.partition_point(|text| text.as_str() < prefix);
    start..start + run_length(&sorted[start..], prefix)
}

/// How many of the first of `sorted` start with `prefix`. Most runs are short, so it gallops.
fn run_length(sorted: &[String], prefix: &str) -> usize {
    let mut end = 1;
    while sorted.get(end).is_some_and(|text| text.starts_with(prefix)) {
        end *= 2;
    }
    end / 2
        + sorted[end / 2..end.min(sorted.len())].partition_point(|text| text.starts_with(prefix))
}

/// The places in `sorted` whose texts start within a few slips of `typed`, with the fewest that
/// each needs. A slip is a letter added, dropped or changed, or two swapped.
///
/// Sorted texts are a trie in all but name: neighbours share the table's rows for their common
/// start, and a start that is already too far off rules out its whole run.
pub(super) fn near(sorted: &[String], typed: &str) -> Vec<(u8, Range<usize>)> {
    let typed = Vec::from_iter(typed.chars());
    let slips_max = match typed.len() {
        4..=6 => 1,
        7..=13 => 2,
        14..=TYPED_LETTERS_MAX => 3,
        _ => return Vec::new(),
    };
    let mut table = Table::new(&typed);
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(text) = sorted.get(at) {
        let shared = text.chars().zip(&table.letters).take_while(|(a, b)| a == *b).count();
        table.truncate(shared);
        let mut run = 1;
        for (offset, letter) in text.char_indices().skip(shared) {
            let least_to_come = table.push(letter);
            if least_to_come > slips_max || least_to_come >= table.fewest() {
                run = run_length(&sorted[at..], &text[..offset + letter.len_utf8()]);
                break;
            }
        }
        if table.fewest() <= slips_max {
            found.push((table.fewest(), at..at + run));
        }
        at += run;
    }
    found
}

/// Edit distances between each start of `typed` (columns) and of `letters` (rows).
struct Table<'a> {
    typed: &'a [char],
    letters: Vec<char>,
    cells: Vec<u8>,
}

impl<'a> Table<'a> {
    fn new(typed: &'a [char]) -> Self {
        Self { typed, letters: Vec::new(), cells: (0..=typed.len() as u8).collect() }
    }

    fn width(&self) -> usize {
        self.typed.len() + 1
    }

    fn truncate(&mut self, letters: usize) {
        self.letters.truncate(letters);
        self.cells.truncate((letters + 1) * self.width());
    }

    /// Adds a row, and returns its least cell, which no later row goes under.
    fn push(&mut self, letter: char) -> u8 {
        let (width, row, previous) = (self.width(), self.cells.len(), self.letters.last().copied());
        let mut left = self.cells[row - width] + 1;
        let mut least = left;
        self.cells.push(left);
        for (column, &typed) in self.typed.iter().enumerate() {
            let corner = row - width + column;
            left = (self.cells[corner] + u8::from(typed != letter))
                .min(self.cells[corner + 1].min(left) + 1);
            if previous == Some(typed) && column > 0 && self.typed[column - 1] == letter {
                left = left.min(self.cells[corner - width - 1] + 1);
            }
            least = least.min(left);
            self.cells.push(left);
        }
        self.letters.push(letter);
        least
    }

    /// The distance from all of `typed` to the nearest start of `letters`.
    fn fewest(&self) -> u8 {
        self.cells[self.typed.len()..]
            .iter()
            .step_by(self.width())
            .copied()
            .min()
            .unwrap_or(u8::MAX)
    }
}
