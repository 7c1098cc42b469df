//! Explanations as lines of text.

use std::fmt;

use super::{ALIVE, Effect, Explanation, Reason};
use crate::Shown;

/// A longer list of causes is told by its ends, and of misses by its start.
const CAUSES_TOLD_MAX: usize = 40;
const MISSES_TOLD_MAX: usize = 3;
const ROLLS_TOLD_MAX: usize = 32;

impl Explanation {
    /// The entity, the field, the tick and the change, as in ``Solar #0, `hp` at tick 2: 363 -> 361``.
    pub fn headline(&self) -> String {
        let Self { title, field, tick, before, after, .. } = self;
        match after {
            Shown::Flag(is_alive) if field == ALIVE && before != after => {
                format!(
                    "{title} {} at tick {tick}",
                    if *is_alive { "appears" } else { "is removed" }
                )
            }
            _ if *tick == 0 => {
                let origin = self.origin.as_deref().unwrap_or("as the scenario spawned it");
                format!("{title}, `{field}` at tick 0: {after}, {origin}")
            }
            _ if self.causes.is_empty() => {
                format!("{title}, `{field}` at tick {tick}: {after}, unchanged")
            }
            _ => format!("{title}, `{field}` at tick {tick}: {before} -> {after}"),
        }
    }

    /// A line for each cause, with its intent and edge under it, and then the misses. Of very many
    /// causes only the first and the last are told.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let (count, half) = (self.causes.len(), CAUSES_TOLD_MAX / 2);
        let hidden = half..count.saturating_sub(half);
        for (position, cause) in self.causes.iter().enumerate() {
            if !hidden.contains(&position) {
                lines.push(match &cause.effect {
                    Effect::Delta(delta) => format!("{delta:>+5}  {cause}"),
                    Effect::Value(_) if self.field == ALIVE => format!("   by  {cause}"),
                    Effect::Value(value) => format!("    =  {value}, by {cause}"),
                });
                lines
                    .extend(cause.intent.iter().map(|intent| format!("         intent: {intent}")));
                lines.extend(cause.edge.iter().map(|edge| format!("         edge: {edge}")));
            } else if position == hidden.start {
                lines.push(sum_up(&self.causes[hidden.clone()]));
            }
        }
        let misses = if self.field == ALIVE { &[] } else { &self.misses[..] };
        lines.extend(misses.iter().take(MISSES_TOLD_MAX).map(|miss| format!(" miss  {miss}")));
        if misses.len() > MISSES_TOLD_MAX {
            lines.push(format!(" miss  and {} more", misses.len() - MISSES_TOLD_MAX));
        }
        lines
    }
}

/// Keeps the deltas adding up.
fn sum_up(causes: &[Reason]) -> String {
    let sum = causes.iter().try_fold(0i64, |sum, cause| match cause.effect {
        Effect::Delta(delta) => Some(sum.wrapping_add(delta)),
        Effect::Value(_) => None,
    });
    let sum = sum.map_or("  ...".to_owned(), |sum| format!("{sum:>+5}"));
    format!("{sum}  {} more causes", causes.len())
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.lines().iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}

/// Who did what, with its notes and rolls.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.source_title, self.skill)?;
        self.target_title.iter().try_for_each(|target| write!(f, " on {target}"))?;
        self.notes.iter().try_for_each(|(name, number)| write!(f, ", {name} {number}"))?;
        for (position, roll) in self.rolls.iter().enumerate().take(ROLLS_TOLD_MAX) {
            write!(
                f,
                "{} d{}={}",
                if position == 0 { ", rolls" } else { "" },
                roll.sides,
                roll.value
            )?;
        }
        match self.rolls.len().saturating_sub(ROLLS_TOLD_MAX) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
