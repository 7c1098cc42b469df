//! One game between the person and the opponent: whose turn it is, and what each may see.

use std::time::Duration;

use tickwright_core::{Error, Result, Simulation};
use tickwright_render::{App, Event, Flow, Screen};
use tickwright_stratego::{Colour, Input, Setup, Stratego, View, Wanted};

use super::{
    desk::{Desk, Wish},
    opponent::Opponent,
};
use crate::play::Session;

/// How often a thinking opponent is looked in on.
const POLL: Duration = Duration::from_millis(60);
/// How long the person's own move, or fight, stands before the answer is shown.
const PAUSE_AFTER_MOVE: Duration = Duration::from_millis(240);
const PAUSE_AFTER_FIGHT: Duration = Duration::from_millis(720);

pub(super) struct Bout {
    session: Session,
    pub(super) desk: Desk,
    opponent: Opponent,
    /// The next tick's inputs so far, by colour.
    inputs: [Option<Input>; 2],
    /// How long the opponent has had, while its input is missing.
    waited: Option<Duration>,
    failure: Option<Error>,
}

pub(super) fn view_of(simulation: &Simulation, colour: Colour) -> View {
    Stratego::referee(simulation).expect("the scenario is Stratego").view(colour)
}

impl Bout {
    pub(super) fn new(session: Session, desk: Desk, opponent: Opponent) -> Self {
        let mut bout =
            Self { session, desk, opponent, inputs: [None, None], waited: None, failure: None };
        bout.begin_tick();
        bout
    }

    /// A setup that the person worked on, and that no replay holds.
    pub(super) fn unplayed_setup(&self) -> Option<Setup> {
        self.desk.own_setup()
    }

    pub(super) fn leave(self) -> Result<Session> {
        self.opponent.dismiss();
        self.failure.map_or(Ok(self.session), Err)
    }

    fn own(&self) -> Colour {
        self.desk.view.colour()
    }

    fn begin_tick(&mut self) {
        let view = view_of(self.session.simulation(), self.own().opponent());
        self.waited = None;
        // The scenario's `max_ticks` can end a game that the referee would go on with.
        if let Some(outcome) = self.session.simulation().outcome() {
            self.desk.end(outcome);
            view.verdict().inspect(|_| self.opponent.show(view));
        } else if view.wanted() != Wanted::Nothing {
            self.waited = Some(Duration::ZERO);
            self.opponent.show(view);
        }
    }

    /// Takes one side's input, and runs the tick if it was the last that is due.
    fn give(&mut self, colour: Colour, input: Input) -> Result<()> {
        self.inputs[colour.index()] = Some(input);
        let due = self.session.seats_to_move().iter();
        let texts = due.map(|seat| self.inputs[seat.0 as usize].as_ref().map(Input::to_string));
        let Some(texts) = texts.collect::<Option<Vec<String>>>() else { return Ok(()) };
        self.inputs = [None, None];
        self.session.step_with(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        self.desk.show(view_of(self.session.simulation(), self.own()));
        self.begin_tick();
        Ok(())
    }

    fn pause(&self) -> Duration {
        match self.desk.view.last_turn(self.own()).and_then(|turn| turn.played) {
            Some(played) if played.fight.is_some() => PAUSE_AFTER_FIGHT,
            Some(_) => PAUSE_AFTER_MOVE,
            None => Duration::ZERO,
        }
    }

    fn listen(&mut self) -> Result<()> {
        let Some(input) = self.opponent.answer()? else { return Ok(()) };
        self.waited = None;
        self.give(self.own().opponent(), input)
    }

    fn unless_failed(&mut self, done: Result<()>) -> Flow {
        self.failure = done.err();
        if self.failure.is_some() { Flow::Quit } else { Flow::Continue }
    }
}

impl App for Bout {
    fn title(&self) -> String {
        "Stratego - tickwright".to_owned()
    }

    fn event(&mut self, event: Event) -> Flow {
        let done = match self.desk.event(event) {
            None => return Flow::Continue,
            Some(Wish::Leave) => return Flow::Quit,
            // Only the side to move has an input, so that side passes the resignation on.
            Some(Wish::Play(Input::Resign)) if self.desk.view.wanted() == Wanted::Nothing => {
                self.give(self.own().opponent(), Input::OpponentResigns)
            }
            Some(Wish::Play(input)) => self.give(self.own(), input),
        };
        self.unless_failed(done)
    }

    fn wake_in(&self) -> Option<Duration> {
        self.waited.map(|waited| self.pause().saturating_sub(waited).max(POLL))
    }

    fn advance(&mut self, elapsed: Duration) -> Flow {
        self.waited = self.waited.map(|waited| waited + elapsed);
        if self.waited.is_none_or(|waited| waited < self.pause()) {
            return Flow::Continue;
        }
        let done = self.listen();
        self.unless_failed(done)
    }

    fn draw(&mut self, screen: &mut Screen) {
        self.desk.draw(screen, self.waited.unwrap_or_default());
    }
}
