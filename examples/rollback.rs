//! A simulation inside your own Bevy app, with rollback: `cargo run --example rollback`.
//!
//! The other player's orders come over a slow network. The app does not wait for them: it guesses,
//! keeps a snapshot of each tick, and goes back when a guess turns out wrong. It ends on the very
//! state that it would have reached with no delay.

use std::collections::VecDeque;

use bevy_app::{App, AppExit, Update};
use tickwright::{
    Snapshot,
    bevy_ecs::{error::Result, message::MessageWriter, prelude::*},
    prelude::*,
};

/// How many ticks late the other player's input arrives.
const LAG: u64 = 3;
const TICKS: u64 = 20;

/// A tug of war. At each tick both players give how hard they pull, and a die says how well.
#[derive(serde::Deserialize)]
struct Tug {}

#[derive(Resource, Default)]
struct Rope {
    knot: i64,
}
state!(Rope { knot });

fn pull(tick: Res<Tick>, inputs: Res<Inputs<u8>>, mut diffs: ResMut<Diffs<i64>>) {
    let mut action = diffs.act(&tick, &Identity::WORLD, Skill::new("pull"));
    for &(Seat(seat), effort) in inputs.iter() {
        let way = i64::from(effort) * i64::from(action.roll(6));
        action.emit(if seat == 0 { -way } else { way });
    }
}

fn merge(mut diffs: ResMut<Diffs<i64>>, mut rope: ResMut<Rope>, mut ledger: ResMut<Ledger>) {
    diffs.merge(|way, cause| ledger.edit(Id::WORLD, &mut *rope, cause, |rope| rope.knot += way));
}

impl Game for Tug {
    const NAME: &str = "Tug";
    type Scenario = Self;
    type Input = u8;
    type View = ();

    fn load(tug: Self, _: &mut Loader) -> Option<Self> {
        Some(tug)
    }

    fn sides(&self) -> Vec<String> {
        vec!["Here".to_owned(), "There".to_owned()]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.resource::<Rope>().diffs::<i64>();
        rules.stage(Stage::ExecuteSkills, pull).stage(Stage::MergeDiffs, merge);
    }

    fn spawn(&self, _: &mut Setup) {}

    fn seats_to_move(&self, _: &World, seats: &mut Vec<Seat>) {
        seats.extend([Seat(0), Seat(1)]);
    }
}

/// What each player does after a tick: these stand for a keyboard and a socket.
fn efforts(tick: u64) -> [u8; 2] {
    [1 + (tick % 2) as u8, (tick / 5) as u8]
}

fn step(simulation: &mut Simulation, efforts: [u8; 2]) -> Result {
    simulation.give::<Tug>(Seat(0), efforts[0])?;
    simulation.give::<Tug>(Seat(1), efforts[1])?;
    simulation.step()?;
    Ok(())
}

/// The simulation has a world of its own, so the app's systems cannot disturb it.
struct Session {
    simulation: Simulation,
    /// The ticks that rest on a guess: the state before each, and the efforts that it was run with.
    guessed: VecDeque<(Snapshot, [u8; 2])>,
    last_heard: u8,
}

impl Session {
    fn advance(&mut self, own: u8) -> Result {
        let efforts = [own, self.last_heard];
        self.guessed.push_back((self.simulation.snapshot()?, efforts));
        step(&mut self.simulation, efforts)
    }

    /// Takes the other's true effort for the oldest guess.
    fn confirm(&mut self, theirs: u8) -> Result {
        let (before, [own, guess]) = self.guessed.pop_front().ok_or("nothing was guessed")?;
        self.last_heard = theirs;
        if guess != theirs {
            println!("back from tick {} to {}", self.simulation.tick(), before.tick());
            self.simulation.restore(&before)?;
            step(&mut self.simulation, [own, theirs])?;
            for (_, [own, _]) in std::mem::take(&mut self.guessed) {
                self.advance(own)?;
            }
        }
        Ok(())
    }
}

/// In a real app this goes in `FixedUpdate`.
fn simulate(mut session: NonSendMut<Session>, mut exit: MessageWriter<AppExit>) -> Result {
    let (tick, waiting) = (session.simulation.tick(), session.guessed.len() as u64);
    if waiting == LAG || (tick == TICKS && waiting > 0) {
        session.confirm(efforts(tick - waiting)[1])?;
    }
    if tick < TICKS {
        session.advance(efforts(tick)[0])?;
    } else if waiting == 0 {
        exit.write(AppExit::Success);
    }
    Ok(())
}

/// Where a real app would move a sprite.
fn show(session: NonSend<Session>) {
    let knot = session.simulation.world().resource::<Rope>().knot;
    println!("tick {}: the knot is at {knot}", session.simulation.tick());
}

fn main() -> Result {
    let scenario = Games::new().with::<Tug>().parse("Tug()", &[], &[])?;
    let simulation = Simulation::new(&scenario, 7)?;
    let mut app = App::new();
    app.insert_non_send(Session { simulation, guessed: VecDeque::new(), last_heard: 0 });
    app.add_systems(Update, (simulate, show).chain());
    while app.should_exit().is_none() {
        app.update();
    }

    let mut undelayed = Simulation::new(&scenario, 7)?;
    (0..TICKS).try_for_each(|tick| step(&mut undelayed, efforts(tick)))?;
    println!("with rollback: {:016x}", app.world().non_send::<Session>().simulation.hash());
    println!("with no delay: {:016x}", undelayed.hash());
    Ok(())
}
