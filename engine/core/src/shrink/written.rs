//! A shrunk run, and the scenario file that repeats it.

use std::collections::BTreeMap;

use super::{Shrinker, Specimen};
use crate::{Goal, Trial, scenario::Tree};

/// What a [`Shrink`](crate::Shrink) came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shrunk {
    /// The smallest run, which stops at the tick that meets the goal.
    pub trial: Trial,
    /// The entities at tick 0, before and after.
    pub entities: [u32; 2],
    /// The inputs, before and after.
    pub inputs: [usize; 2],
    /// The ticks, before and after.
    pub ticks: [u64; 2],
    /// How many runs were tried, not counting searches for a seed.
    pub attempts: u64,
    /// Whether every cut was tried.
    pub is_complete: bool,
    attributes: String,
    tree: Tree,
    condition: Option<String>,
}

impl Shrunk {
    pub(super) fn new(original: &Specimen, shrinker: Shrinker) -> Self {
        let both = [original, &shrinker.best];
        Self {
            entities: both.map(|run| run.entities),
            inputs: both.map(|run| run.trial.inputs.as_ref().map_or(0, |inputs| inputs.unused())),
            ticks: both.map(|run| run.trial.last_tick),
            attempts: shrinker.attempts,
            is_complete: !shrinker.is_cut_short,
            condition: match shrinker.goal {
                Goal::Holds(condition) => Some(condition.to_string()),
                Goal::Panics(_) => None,
            },
            attributes: shrinker.attributes,
            tree: shrinker.best.tree,
            trial: shrinker.best.trial,
        }
    }

    /// The scenario's text, with its seed, and an `expect` that fails for as long as the fault is
    /// there. `inputs_file` is where the caller puts the inputs.
    ///
    /// With a `data_folder`, the scenario names its data files in that folder, and they are given
    /// by their new paths.
    pub fn to_scenario(
        &self,
        inputs_file: &str,
        data_folder: Option<&str>,
    ) -> (String, BTreeMap<String, Vec<u8>>) {
        let quote = |text: &str| format!("{text:?}");
        let (mut tree, mut files) = (self.tree.clone(), BTreeMap::new());
        if let Some(folder) = data_folder {
            let data = &self.trial.scenario.source().files;
            let moved = |path: &str| format!("{folder}/{}", confined(path));
            tree.visit(&mut |value| {
                let Ok(path) = ron::from_str::<String>(&value.head) else { return };
                let inside = format!("{}/", path.trim_end_matches('/'));
                if data.keys().any(|file| *file == path || file.starts_with(&inside)) {
                    value.head = quote(&moved(&path));
                }
            });
            files.extend(data.iter().map(|(path, bytes)| (moved(path), bytes.clone())));
        }
        tree.items.push(Tree::field("seed", self.trial.seed.to_string()));
        let expected = [
            self.trial.inputs.as_ref().map(|_| Tree::field("inputs", quote(inputs_file))),
            Some(Tree::field("stop_at", self.trial.last_tick.to_string())),
            self.condition.as_ref().map(|condition| Tree::field("never", quote(condition))),
        ];
        // A scenario has no way to state a fork.
        if !self.trial.is_forked() {
            let items = expected.into_iter().flatten().collect();
            tree.items.push(Tree {
                bracket: Some(b'('),
                items,
                ..Tree::field("expect", String::new())
            });
        }
        (self.attributes.clone() + &tree.to_text(), files)
    }
}

/// A path that cannot leave the folder that it is joined to, and stays apart from the others.
fn confined(path: &str) -> String {
    let parts =
        path.split(['/', '\\', ':']).enumerate().filter_map(|(position, part)| match part {
            "" if position == 0 => Some("_root"),
            "" | "." => None,
            ".." => Some("_up"),
            part => Some(part),
        });
    Vec::from_iter(parts).join("/")
}
