//! Who plays a scenario's seats. This crate starts no program; a host that can is plugged in.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use tickwright_core::{Controller, Problem, Result};

use crate::{Colour, Input, Rules, Stratego, View, players};

/// Any player, ready for [`Simulation::seat`](tickwright_core::Simulation::seat).
pub type Player = Box<dyn Controller<Stratego>>;

impl Controller<Stratego> for Player {
    fn decide(&mut self, view: &View) -> Option<Input> {
        (**self).decide(view)
    }

    fn game_over(&mut self, view: &View) {
        (**self).game_over(view);
    }
}

/// Starts the outside players that scenarios name. Install one with [`Stratego::set_host`].
pub type Host = fn(&OutsidePlayer) -> Result<Player>;

/// A player that a scenario file names, and that only a [`Host`] can start.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OutsidePlayer<'a> {
    /// `human`, or text that starts with `plugin:`, `ucc:` or `lua:`.
    pub spec: &'a str,
    /// The scenario's folder, which paths in `spec` are relative to. It may be the empty path.
    pub folder: &'a Path,
    /// The side that it plays.
    pub colour: Colour,
    /// The rules of the game.
    pub rules: &'a Rules,
    /// Its seed.
    pub seed: u64,
}

pub(super) static HOST: OnceLock<Host> = OnceLock::new();

pub(super) fn is_outside(spec: &str) -> bool {
    spec == "human" || ["plugin:", "ucc:", "lua:"].iter().any(|kind| spec.starts_with(kind))
}

pub(super) fn start(
    spec: &str,
    folder: Option<&PathBuf>,
    colour: Colour,
    rules: &Rules,
    seed: u64,
) -> Result<Player> {
    if !is_outside(spec) {
        return players::built_in(spec, seed);
    }
    let refuse =
        |why: &str| Err(Problem::new(format!("`{spec}` cannot play {colour}: {why}")).into());
    match (folder, HOST.get()) {
        (Some(folder), Some(host)) => host(&OutsidePlayer { spec, folder, colour, rules, seed }),
        (None, _) => refuse("only a scenario file starts outside players, never a replay"),
        (_, None) => refuse("this program hosts no outside players"),
    }
}
