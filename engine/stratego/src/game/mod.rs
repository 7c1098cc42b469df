//! The referee on the engine's stages.

mod drawing;
mod hosting;
mod log;
mod scenario;
mod stages;
mod state;
mod systems;
mod workings;

use std::{borrow::Cow, path::PathBuf};

pub use hosting::{Host, OutsidePlayer, Player};
use stages::Table;
use state::{Progress, Unit};
use tickwright_core::{
    Deed, Link, Result, Scenario, Snapshot,
    frame::{Frame, Look, Mark, Moment},
    prelude::*,
};

use crate::{Colour, Input, Rank, Referee, Square, View, Wanted};

/// The game `Stratego(...)`: register it with [`Games::with`]. Red is seat 0 and Blue seat 1. Those
/// who have no setup in the scenario give theirs in the first tick; each later tick is one turn.
#[derive(Debug)]
pub struct Stratego {
    rules: crate::Rules,
    /// The pieces of tick 0.
    units: Vec<Unit>,
    to_move: Colour,
    names: [String; 2],
    players: [Option<String>; 2],
    folder: Option<PathBuf>,
}

impl Stratego {
    /// A scenario with these rules and nobody in its seats, for [`Simulation::seat`]. The names,
    /// Red's first, only label its replays. Fails if a setting is out of range.
    pub fn scenario(rules: &crate::Rules, names: [&str; 2]) -> Result<Scenario> {
        Games::new().with::<Self>().parse(&scenario::write(rules, names), &[], &[])
    }

    /// Lets scenario files name outside players, whom `host` starts. It holds for the whole
    /// process, and only the first call counts.
    pub fn set_host(host: Host) {
        hosting::HOST.get_or_init(|| host);
    }

    /// What the scenario calls a side: its `name`, or else its `player`, or else its colour.
    pub fn name(&self, colour: Colour) -> &str {
        &self.names[colour.index()]
    }

    /// The `player` that the scenario gives a side.
    pub fn player(&self, colour: Colour) -> Option<&str> {
        self.players[colour.index()].as_deref()
    }

    /// The referee of a simulation as it now stands; `None` if that runs another game.
    pub fn referee(simulation: &Simulation) -> Option<Cow<'_, Referee>> {
        Some(simulation.scenario().game::<Self>()?.referee_in(simulation.world()))
    }

    fn referee_in<'a>(&self, world: &'a World) -> Cow<'a, Referee> {
        cached(world).map_or_else(|| Cow::Owned(self.rebuilt(world)), Cow::Borrowed)
    }

    /// Like [`referee_in`](Self::referee_in), without moving anything as large as a referee.
    #[inline]
    fn ask<T>(&self, world: &World, question: impl FnOnce(&Referee) -> T) -> T {
        match cached(world) {
            Some(referee) => question(referee),
            None => question(&self.rebuilt(world)),
        }
    }

    #[cold]
    fn rebuilt(&self, world: &World) -> Referee {
        let entities = world.resource::<Ledger>().entities();
        referee_of(
            world.resource(),
            &self.rules,
            entities.filter_map(|(_, entity)| world.get(entity)),
        )
    }
}

/// The referee that the last tick left, unless the state has been replaced since.
#[inline]
fn cached(world: &World) -> Option<&Referee> {
    (!world.resource::<Tick>().is_fresh()).then(|| &world.resource::<Table>().referee)
}

/// The referee of a state whose pieces come in id order.
fn referee_of<'a>(
    progress: &Progress,
    rules: &crate::Rules,
    units: impl Iterator<Item = &'a Unit>,
) -> Referee {
    let mut referee = progress.referee(rules, units);
    referee.judge();
    referee
}

impl Game for Stratego {
    const NAME: &str = "Stratego";
    type Scenario = scenario::StrategoFile;
    type Input = Input;
    type View = View;

    fn load(file: Self::Scenario, loader: &mut Loader) -> Option<Self> {
        scenario::check(file, loader)
    }

    fn rules(&self, rules: &mut Rules) {
        let squares = || Square::all().map(|square| square.to_string());
        rules
            .component::<Unit>()
            .resource::<Progress>()
            .labels("colour", self.sides())
            .labels("to_move", self.sides())
            .labels("rank", Rank::ALL.map(Rank::name))
            .labels("square", squares())
            .labels("start", squares())
            .name_by("rank")
            .scratch(Table::new(&self.rules))
            .diffs::<stages::Effect>();
        systems::install(rules);
    }

    fn spawn(&self, setup: &mut Setup) {
        setup.spawn_all(self.units.iter().map(|unit| (unit.key(), *unit)));
        setup.resource::<Progress>().to_move = self.to_move;
    }

    fn sides(&self) -> Vec<String> {
        Colour::ALL.map(|colour| colour.name().to_owned()).into()
    }

    /// Enough for the setups and every move, so that the game's own limit comes first.
    fn default_max_ticks(&self) -> u64 {
        u64::from(self.rules.max_moves) * 2 + 1
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        let referee = self.referee_in(world);
        let mut metrics = vec![("turns".to_owned(), Shown::Int(referee.turns().into()))];
        for colour in Colour::ALL {
            let ranks = || referee.position().pieces(colour).map(|(_, rank)| rank);
            let strength: u32 = ranks().map(Rank::strength).sum();
            metrics.push((format!("pieces.{colour}"), Shown::Int(ranks().count() as i64)));
            metrics.push((format!("strength.{colour}"), Shown::Int(strength.into())));
        }
        metrics
    }

    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        log::narrate(before, deeds)
    }

    fn edges(&self, world: &World) -> Vec<Link> {
        workings::edges(world)
    }

    fn intents(&self, world: &World) -> Vec<Link> {
        workings::intents(world)
    }

    fn show(field: &str, code: i64) -> Option<String> {
        state::show(field, code)
    }

    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        drawing::draw(self, moment, look)
    }

    fn points_of_view(&self) -> Vec<String> {
        drawing::points_of_view()
    }

    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        drawing::mark(before, deeds)
    }

    fn pace(&self) -> u32 {
        3
    }

    fn seats_to_move(&self, world: &World, seats: &mut Vec<Seat>) {
        self.ask(world, |referee| {
            let is_due = |&colour: &Colour| referee.wanted(colour) != Wanted::Nothing;
            seats.extend(Colour::ALL.into_iter().filter(is_due).map(Colour::seat));
        });
    }

    fn view(&self, world: &World, seat: Seat) -> Option<View> {
        let colour = *Colour::ALL.get(seat.0 as usize)?;
        self.ask(world, |referee| Some(referee.view(colour)))
    }

    fn check_input(&self, world: &World, seat: Seat, input: &Input) -> Result<(), String> {
        self.ask(world, |referee| referee.check(Colour::of_seat(seat), input))
    }

    fn controller(&self, seat: Seat, seed: u64) -> Result<Option<Player>> {
        let colour = Colour::of_seat(seat);
        let start = |spec| hosting::start(spec, self.folder.as_ref(), colour, &self.rules, seed);
        self.players[colour.index()].as_deref().map(start).transpose()
    }
}
