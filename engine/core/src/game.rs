//! What a game gives the engine.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use bevy_ecs::world::World;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::frame::{self, Frame, Look, Mark, Moment, Steps, Tool};
use crate::{
    Controller, Deed, Id, Link, Loader, Result, Rules, Seat, Setup, Shown, Snapshot, narrate,
};

/// A game. A value of the type is one checked scenario, shared by every run of it; all that changes
/// during a run lives in the world. The [crate page](crate) shows a whole game.
///
/// The methods from [`seats_to_move`](Self::seats_to_move) on are for games with players.
#[expect(unused_variables, reason = "the default methods name their arguments for the docs")]
pub trait Game: Sized + Send + Sync + 'static {
    /// The name at the root of its scenarios, as in `Battle(...)`.
    const NAME: &'static str;

    /// Raise this when a correction changes results, so that `verify` can say why an old replay
    /// differs.
    const RULES_VERSION: u32 = 1;

    /// What a scenario file holds, besides `seed`, `max_ticks` and `expect`, which the engine reads.
    /// Field names must be lower case. With `#[serde(deny_unknown_fields)]`, a misspelt field is
    /// answered with the nearest name.
    type Scenario: DeserializeOwned;

    /// What a player decides; [`NoInput`](crate::NoInput) if there are no players. It is recorded
    /// as text, and must read back the same.
    type Input: FromStr<Err: Display> + Display + Send + Sync + 'static;

    /// All that a player is shown; `()` if there are no players.
    type View;

    /// Checks a scenario. Report faults through `loader`, which knows their lines: if there are any,
    /// the result is not used, and may be `None`.
    fn load(scenario: Self::Scenario, loader: &mut Loader) -> Option<Self>;

    /// Declares the state, and adds systems to the stages.
    fn rules(&self, rules: &mut Rules);

    /// Creates the state of tick 0.
    fn spawn(&self, setup: &mut Setup);

    /// The names of those who can win, as [`Outcome::win`] counts them.
    fn sides(&self) -> Vec<String>;

    /// The tick that ends a run in a draw when its scenario has no `max_ticks`.
    fn default_max_ticks(&self) -> u64 {
        1000
    }

    /// Figures about the state, by name, for results and sweeps.
    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        Vec::new()
    }

    /// Tells one tick as lines of a log. The default lists each cause with its rolls and changes.
    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        narrate::plainly(before, deeds)
    }

    /// Text for a value of a [`Kind::Code`](crate::Kind::Code) field that has no labels.
    fn show(field: &str, code: i64) -> Option<String> {
        None
    }

    /// A picture of a moment, for every viewer and export. The default is [`frame::plainly`].
    /// The state may come from a file, so leave out what makes no sense instead of panicking.
    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        frame::plainly(moment, look)
    }

    /// The names of those whose view can be [drawn](Self::draw), if the game has secrets. The first
    /// sees everything. For the others a viewer shows the frame alone: no inspector, log or causes.
    fn points_of_view(&self) -> Vec<String> {
        Vec::new()
    }

    /// What a timeline shows for a tick, from every point of view. The default marks the removal
    /// of entities.
    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        frame::deaths(before, deeds)
    }

    /// How many ticks a second a viewer plays at first; or [`steps`](Self::steps), if it has them.
    fn pace(&self) -> u32 {
        4
    }

    /// The finer steps of the tick that follows `moment`, if [`draw`](Self::draw) can show them.
    /// The moment may be without its deeds.
    fn steps(&self, moment: &Moment) -> Option<Steps> {
        None
    }

    /// The reverse of [`show`](Self::show), so that a fork can poke such a field.
    fn read_code(&self, field: &str, text: &str) -> Option<i64> {
        None
    }

    /// Who can act on whom, read from the scratch as [`BuildEdges`](crate::Stage::BuildEdges) has
    /// left it. Only debuggers ask. Without this they go by the tick's causes.
    fn edges(&self, world: &World) -> Vec<Link> {
        Vec::new()
    }

    /// Like [`edges`](Self::edges), for what each actor has decided in
    /// [`DecideIntents`](crate::Stage::DecideIntents).
    fn intents(&self, world: &World) -> Vec<Link> {
        Vec::new()
    }

    /// The field whose value told a deed's source what to do, in a game whose state holds programs
    /// or orders. `why` then goes on to whoever wrote that field.
    fn ordered_by(&self, deed: &Deed) -> Option<(Id, String)> {
        None
    }

    /// Where a value of tick 0 comes from, for `why`.
    fn origin(&self, start: &Snapshot, id: Id, path: &str) -> Option<String> {
        None
    }

    /// Whether a deed that missed its target might have changed this field of it. `why` lists misses
    /// only under such fields.
    fn is_aimed_at(&self, path: &str) -> bool {
        true
    }

    /// Keys and commands of its own for a viewer.
    fn tool(&self) -> Option<Box<dyn Tool>> {
        None
    }

    /// Whether this scenario has players, in a game where only some do. One that has none pays
    /// nothing for them, and has no [`Inputs`](crate::Inputs).
    fn has_players(&self) -> bool {
        true
    }

    /// Adds to `seats` the players from whom the next tick needs one input each.
    fn seats_to_move(&self, world: &World, seats: &mut Vec<Seat>) {}

    /// What `seat` may see.
    fn view(&self, world: &World, seat: Seat) -> Option<Self::View> {
        None
    }

    /// Refuses an input that the rules forbid, with the reason. The tick is then not run.
    fn check_input(&self, world: &World, seat: Seat, input: &Self::Input) -> Result<(), String> {
        Ok(())
    }

    /// Starts the player that the scenario puts in `seat`. `seed` is derived from the run's, and
    /// does not reveal it to ordinary use. Replays never call this.
    fn controller(&self, seat: Seat, seed: u64) -> Result<Option<Box<dyn Controller<Self>>>> {
        Ok(None)
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The winner's position in [`Game::sides`]; `None` for a draw.
    pub winner: Option<u32>,
    /// Why, in a few words.
    pub reason: Cow<'static, str>,
}

impl Outcome {
    /// A win for the side at this position in [`Game::sides`].
    pub fn win(side: u32, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { winner: Some(side), reason: reason.into() }
    }

    /// A draw.
    pub fn draw(reason: impl Into<Cow<'static, str>>) -> Self {
        Self { winner: None, reason: reason.into() }
    }

    /// The winner's name, given the game's sides.
    pub fn winner_among<'a>(&self, sides: &'a [String]) -> Option<&'a str> {
        sides.get(self.winner? as usize).map(String::as_str)
    }

    /// The outcome in words, such as `win for Orcs (last team standing)`.
    pub fn describe(&self, sides: &[String]) -> String {
        match self.winner_among(sides) {
            Some(winner) => format!("win for {winner} ({})", self.reason),
            None => format!("draw ({})", self.reason),
        }
    }
}
