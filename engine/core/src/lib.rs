//! A deterministic simulation engine on `bevy_ecs`: the same scenario, seed and inputs give the same
//! state at every tick, on any machine and with any number of threads.
//!
//! **State changes only through diffs, and every diff has a cause.** A [`Game`] declares its
//! [`State`] and adds systems to the five [`Stage`]s of a tick. Skills roll [`Dice`] and emit
//! [`Diffs`], which the merge applies through the [`Ledger`]. In return the game gets a state hash,
//! [`Snapshot`]s, [`Replay`]s that name the field that diverged, [`Sweep`]s and the
//! [`conformance`] suite.
//!
//! This crate knows no game, no terminal, no network and no clock. What these pages show is stable.
//! Items that they hide serve tickwright's own commands, and may change in any release.
//!
//! # A whole game
//!
//! ```
//! use tickwright_core::prelude::*;
//!
//! /// Snails race to a line.
//! #[derive(serde::Deserialize)]
//! #[serde(deny_unknown_fields)]
//! struct Race { snails: Vec<String>, length: u32 }
//!
//! #[derive(Component, Default)]
//! struct Snail { to_go: i64 }
//! state!(Snail { to_go });
//!
//! #[derive(Debug)]
//! struct Crawl { snail: Id, inches: u32 }
//! const CRAWL: Skill = Skill::new("crawl");
//!
//! fn crawl(tick: Res<Tick>, snails: Query<&Identity>, mut diffs: ResMut<Diffs<Crawl>>) {
//!     for snail in &snails {
//!         let mut action = diffs.act(&tick, snail, CRAWL);
//!         let inches = action.roll(6);
//!         action.emit(Crawl { snail: snail.id, inches });
//!     }
//! }
//!
//! fn merge(mut diffs: ResMut<Diffs<Crawl>>, mut ledger: ResMut<Ledger>, mut snails: Query<&mut Snail>) {
//!     diffs.merge(|crawl, cause| {
//!         ledger.edit_in(&mut snails, crawl.snail, cause, |snail| snail.to_go -= i64::from(crawl.inches));
//!     });
//! }
//!
//! fn judge(snails: Query<(&Identity, &Snail)>, mut ledger: ResMut<Ledger>) {
//!     // Ending the key with the id keeps the query's order out of the result.
//!     let leader = snails.iter().map(|(who, snail)| (snail.to_go, who.id)).min();
//!     if let Some((..=0, id)) = leader {
//!         ledger.finish(Outcome::win(id.number(), "first over the line"));
//!     }
//! }
//!
//! impl Game for Race {
//!     const NAME: &str = "Race";
//!     type Scenario = Self;
//!     type Input = NoInput;
//!     type View = ();
//!
//!     fn load(race: Self, _: &mut Loader) -> Option<Self> { Some(race) }
//!
//!     fn sides(&self) -> Vec<String> { self.snails.clone() }
//!
//!     fn rules(&self, rules: &mut Rules) {
//!         rules.component::<Snail>().diffs::<Crawl>()
//!             .stage(Stage::ExecuteSkills, crawl)
//!             .stage(Stage::MergeDiffs, merge)
//!             .stage(Stage::FilterDead, judge);
//!     }
//!
//!     fn spawn(&self, setup: &mut Setup) {
//!         for lane in 0..self.snails.len() as u64 {
//!             setup.spawn(SpawnKey::new(&[lane]), Snail { to_go: self.length.into() });
//!         }
//!     }
//! }
//!
//! let games = Games::new().with::<Race>();
//! let scenario = games.parse(r#"Race(snails: ["Ada", "Bo"], length: 50)"#, &[], &[])?;
//! let mut simulation = Simulation::new(&scenario, 7)?;
//! simulation.run()?;
//! assert_eq!(simulation.outcome().unwrap().reason, "first over the line");
//! tickwright_core::conformance::Suite::of(&games, &scenario).assert_passes();
//! # Ok::<(), tickwright_core::Error>(())
//! ```

mod audit;
mod books;
mod codec;
mod condition;
pub mod conformance;
mod controller;
mod dice;
mod diffs;
mod directory;
mod error;
mod expect;
mod explain;
mod fork;
pub mod frame;
mod game;
mod hash;
mod id;
mod inputs_file;
mod journal;
mod ledger;
mod narrate;
mod panic;
mod replay;
mod rules;
mod scenario;
mod setup;
mod shortcuts;
mod shrink;
mod simulation;
mod state;
mod sweep;
pub mod text;
mod tick;
mod timeline;
mod trial;

#[doc(hidden)]
pub use audit::{Audit, Finding, Probe};
pub use bevy_ecs;
pub use books::Tracking;
pub use condition::{Condition, Evidence};
pub use controller::{Controller, Inputs, NoInput, Seat};
pub use dice::{Dice, Skill};
pub use diffs::{Action, Batch, Cause, Diffs};
pub use error::{Error, ErrorKind, Place, Problem, Result};
#[doc(hidden)]
pub use expect::{Breach, Test, TestResult};
pub use explain::{Contrast, Effect, Explanation, Link, Reason, Workings};
pub use fork::Fork;
pub use game::{Game, Outcome};
pub use id::{Id, Identity, SpawnKey};
pub use inputs_file::InputsFile;
pub use journal::{Change, Deed, Roll, TickRecord};
pub use ledger::Ledger;
pub use panic::Panic;
pub use replay::{Divergence, Header, Level, Recorder, Replay, Verdict};
pub use rules::Rules;
pub use scenario::{Games, Loader, Scenario, Source};
pub use setup::Setup;
#[doc(hidden)]
pub use shrink::{Progress, Shrink, Shrunk};
pub use simulation::Simulation;
#[doc(hidden)]
pub use state::Field;
pub use state::{
    Difference, EntityView, FieldInfo, Kind, List, Scalar, Schema, Shown, Slot, Snapshot, State,
    Value,
};
pub use sweep::{RunResult, Search, Sweep, Tally};
pub use tick::{Stage, Tick};
#[doc(hidden)]
pub use timeline::Timeline;
pub use trial::{Goal, Trial};

/// What a game's rules are written with, bevy's part included.
pub mod prelude {
    // bevy's derives expand to paths that start with `bevy_ecs`.
    pub use bevy_ecs::{
        self,
        prelude::{
            Bundle, Component, Entity, IntoScheduleConfigs, Query, Res, ResMut, Resource, With,
            Without, World,
        },
    };

    pub use crate::{
        Cause, Controller, Dice, Diffs, Game, Games, Id, Identity, Inputs, Ledger, List, Loader,
        NoInput, Outcome, Problem, Rules, Seat, Setup, Shown, Simulation, Skill, SpawnKey, Stage,
        Tick, state,
    };
}
