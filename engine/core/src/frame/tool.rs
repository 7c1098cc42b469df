//! A game's own keys and commands in a viewer.

use super::{Frame, Look, Moment, Pick};

/// What a game adds to a viewer, such as a debugger for its processor. It keeps its own settings,
/// and like all looking it cannot change the run.
pub trait Tool: Send {
    /// Its keys and commands, each with what it does, for the viewer's help.
    fn keys(&self) -> Vec<(&'static str, &'static str)>;

    /// Takes a key before the viewer does; `None` leaves it to the viewer.
    fn press(&mut self, key: char, moment: &Moment, look: &Look) -> Option<Reply>;

    /// Takes a line that was typed after `:`.
    fn run(&mut self, line: &str, moment: &Moment, look: &Look) -> Reply;

    /// The viewer is about to play on from [`Look::step`] to the step `until` of the same tick.
    /// A reply pauses it instead.
    fn stop(&mut self, moment: &Moment, look: &Look, until: u64) -> Option<Reply>;

    /// Takes the place of [`Game::draw`](crate::Game::draw).
    fn draw(&mut self, moment: &Moment, look: &Look) -> Frame;
}

/// What a [`Tool`] asks of the viewer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// A tick, and a number of steps after it, to pause at.
    pub go_to: Option<(u64, u64)>,
    /// What to select.
    pub select: Option<Pick>,
    /// What to tell the person, or nothing.
    pub message: String,
    /// Whether the message says why nothing was done.
    pub is_refusal: bool,
}
