//! Players, who stand outside the simulation. Only what they decide enters it, and is recorded.

use std::{any::Any, collections::BTreeMap, fmt, str::FromStr, sync::Arc};

use bevy_ecs::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Error, ErrorKind, Game, Result, shortcuts::Handle};

/// A player's place in a game, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat(pub u32);

/// A person, a program or an AI that plays one seat.
pub trait Controller<G: Game>: Send {
    /// Chooses the seat's input for the next tick. `None` pauses the run.
    fn decide(&mut self, view: &G::View) -> Option<G::Input>;

    /// Shows the seat its last view, after the tick that ended the run.
    fn game_over(&mut self, _view: &G::View) {}
}

impl<G: Game, F: FnMut(&G::View) -> Option<G::Input> + Send> Controller<G> for F {
    fn decide(&mut self, view: &G::View) -> Option<G::Input> {
        self(view)
    }
}

/// The [`Game::Input`] of a game without players.
#[derive(Clone, Copy, Debug)]
pub enum NoInput {}

impl FromStr for NoInput {
    type Err = &'static str;

    fn from_str(_: &str) -> Result<Self, Self::Err> {
        Err("this game takes no inputs")
    }
}

impl fmt::Display for NoInput {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        match *self {}
    }
}

/// The resource that holds this tick's inputs: one for each seat that was to move, in that order.
#[derive(Resource)]
pub struct Inputs<I: Send + Sync + 'static>(Vec<(Seat, I)>);

impl<I: Send + Sync + 'static> std::ops::Deref for Inputs<I> {
    type Target = [(Seat, I)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// A game's players, with the game's type hidden.
pub(crate) trait AnyPlayers: Any + Send {
    fn install(&mut self, world: &mut World);

    /// Forgets the run so far. A scenario's own players are started afresh when next needed.
    fn restart(&mut self, seed: u64);

    fn seats_to_move(&mut self, world: &World) -> &[Seat];

    /// What that last gave.
    fn seats(&self) -> &[Seat];

    /// Collects the tick's inputs from `written`, or else from the controllers. False if one paused.
    fn gather(&mut self, world: &mut World, written: Option<&[&str]>) -> Result<bool>;

    /// What a seat's controller decides, as text. `None` if it pauses.
    fn ask_for_text(&mut self, world: &World, seat: Seat) -> Result<Option<String>>;

    fn as_text(&self, world: &World) -> Vec<(Seat, String)>;

    fn game_over(&mut self, world: &World);

    /// After a panic before a tick's stages: inputs that lead there again, unless it came from
    /// asking a player.
    fn interrupted(&self) -> Option<Vec<String>>;

    /// Makes the view of each seat that is to move, and shows it to nobody.
    fn make_views(&mut self, world: &World);
}

pub(crate) struct Players<G: Game> {
    game: Arc<G>,
    inputs: Option<Handle<Inputs<G::Input>>>,
    seed: u64,
    seats: Vec<Seat>,
    /// The answers so far; kept over a pause, so that nobody is asked twice.
    decided: Vec<(Seat, G::Input)>,
    is_asking: bool,
    started: BTreeMap<Seat, Box<dyn Controller<G>>>,
    /// Seated by the host program, in place of the scenario's.
    pub(crate) guests: BTreeMap<Seat, Box<dyn Controller<G>>>,
    /// Decided by the host program, in place of any controller's next answer.
    pub(crate) given: Vec<(Seat, G::Input)>,
}

impl<G: Game> Players<G> {
    pub(crate) fn new(game: Arc<G>) -> Self {
        Self {
            game,
            inputs: None,
            seed: 0,
            seats: Vec::new(),
            decided: Vec::new(),
            is_asking: false,
            started: BTreeMap::new(),
            guests: BTreeMap::new(),
            given: Vec::new(),
        }
    }

    fn ask(&mut self, world: &World, seat: Seat) -> Result<Option<G::Input>> {
        if let Some(position) = self.given.iter().position(|(given, _)| *given == seat) {
            return Ok(Some(self.given.swap_remove(position).1));
        }
        self.is_asking = true;
        let answer = self.consult(world, seat);
        self.is_asking = false;
        answer
    }

    fn consult(&mut self, world: &World, seat: Seat) -> Result<Option<G::Input>> {
        // Borrowed where it is made, as a view can be large.
        let Some(view) = &self.game.view(world, seat) else {
            return Err(Error::broken_game(format!("seat {} is to move, but has no view", seat.0)));
        };
        if let Some(controller) = self.guests.get_mut(&seat).or(self.started.get_mut(&seat)) {
            return Ok(controller.decide(view));
        }
        let seed =
            xxh3_64_with_seed(format!("controller of seat {}", seat.0).as_bytes(), self.seed);
        let controller = self.game.controller(seat, seed)?.ok_or_else(|| {
            let advice = "name a player in the scenario, or give inputs";
            Error::new(ErrorKind::NoPlayer, format!("nobody plays seat {}: {advice}", seat.0))
        })?;
        Ok(self.started.entry(seat).or_insert(controller).decide(view))
    }
}

impl<G: Game> AnyPlayers for Players<G> {
    fn install(&mut self, world: &mut World) {
        world.insert_resource(Inputs::<G::Input>(Vec::new()));
        self.inputs = Some(Handle::new(world));
    }

    fn restart(&mut self, seed: u64) {
        (self.seed, self.is_asking) = (seed, false);
        self.decided.clear();
        self.given.clear();
        self.started.clear();
    }

    fn seats_to_move(&mut self, world: &World) -> &[Seat] {
        self.seats.clear();
        self.game.seats_to_move(world, &mut self.seats);
        &self.seats
    }

    fn seats(&self) -> &[Seat] {
        &self.seats
    }

    fn gather(&mut self, world: &mut World, written: Option<&[&str]>) -> Result<bool> {
        let needed = self.seats_to_move(world).len();
        if let Some(written) = written {
            check_count(needed, written.len())?;
            self.decided.clear();
        }
        for position in self.decided.len()..needed {
            let seat = self.seats[position];
            let input = match written.map(|written| written[position]) {
                Some(text) => text.parse().map_err(|cause| {
                    Error::bad_input(format!("`{text}` is not an input: {cause}"))
                })?,
                None => match self.ask(world, seat)? {
                    Some(input) => input,
                    None => return Ok(false),
                },
            };
            // It is kept before it is checked, as the check may panic.
            self.decided.push((seat, input));
            let input = &self.decided[position].1;
            if let Err(cause) = self.game.check_input(world, seat, input) {
                let message = format!("`{input}` is illegal: {cause}");
                self.decided.pop();
                return Err(Error::new(ErrorKind::IllegalInput, message));
            }
        }
        let inputs = self.inputs.as_ref().expect("they were installed").get(world);
        std::mem::swap(&mut inputs.0, &mut self.decided);
        self.decided.clear();
        Ok(true)
    }

    fn ask_for_text(&mut self, world: &World, seat: Seat) -> Result<Option<String>> {
        Ok(self.ask(world, seat)?.map(|input| input.to_string()))
    }

    fn game_over(&mut self, world: &World) {
        for (&seat, controller) in self.guests.iter_mut().chain(&mut self.started) {
            self.game.view(world, seat).inspect(|view| controller.game_over(view));
        }
    }

    fn interrupted(&self) -> Option<Vec<String>> {
        // The inputs after the one that was being checked are never looked at.
        let inputs = self.decided.iter().map(|(_, input)| input.to_string()).cycle();
        (!self.is_asking).then(|| inputs.take(self.seats.len()).collect())
    }

    fn make_views(&mut self, world: &World) {
        self.seats_to_move(world);
        self.seats.iter().for_each(|&seat| drop(self.game.view(world, seat)));
    }

    fn as_text(&self, world: &World) -> Vec<(Seat, String)> {
        world
            .resource::<Inputs<G::Input>>()
            .iter()
            .map(|(seat, input)| (*seat, input.to_string()))
            .collect()
    }
}

pub(crate) fn check_count(needed: usize, given: usize) -> Result<()> {
    if needed == given {
        return Ok(());
    }
    Err(Error::new(ErrorKind::IllegalInput, format!("the tick takes {needed} inputs, not {given}")))
}
