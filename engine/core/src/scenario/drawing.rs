//! The way from a scenario to its game's pictures.

use std::sync::Arc;

use super::Scenario;
use crate::{
    Deed, Game, Snapshot,
    frame::{Frame, Look, Mark, Moment, Steps, Tool},
};

/// The drawing methods of a [`Game`] whose type is hidden.
pub(crate) trait AnyArtist {
    fn draw(&self, moment: &Moment, look: &Look) -> Frame;
    fn points_of_view(&self) -> Vec<String>;
    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark>;
    fn pace(&self) -> u32;
    fn tool(&self) -> Option<Box<dyn Tool>>;
    fn steps(&self, moment: &Moment) -> Option<Steps>;
}

impl<G: Game> AnyArtist for Arc<G> {
    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        G::draw(self, moment, look)
    }

    fn points_of_view(&self) -> Vec<String> {
        G::points_of_view(self)
    }

    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        G::mark(self, before, deeds)
    }

    fn tool(&self) -> Option<Box<dyn Tool>> {
        G::tool(self)
    }

    fn pace(&self) -> u32 {
        G::pace(self)
    }

    fn steps(&self, moment: &Moment) -> Option<Steps> {
        G::steps(self, moment)
    }
}

impl Scenario {
    /// Its game's [picture](Game::draw) of a moment.
    pub fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        self.any_game().draw(moment, look)
    }

    /// Its game's [points of view](Game::points_of_view).
    pub fn points_of_view(&self) -> Vec<String> {
        self.any_game().points_of_view()
    }

    /// Its game's [mark](Game::mark) for a tick.
    pub fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        self.any_game().mark(before, deeds)
    }

    /// A new [tool](Game::tool) of its game's.
    pub fn tool(&self) -> Option<Box<dyn Tool>> {
        self.any_game().tool()
    }

    /// Its game's [pace](Game::pace).
    pub fn pace(&self) -> u32 {
        self.any_game().pace()
    }

    /// Its game's [steps](Game::steps) after a moment.
    pub fn steps(&self, moment: &Moment) -> Option<Steps> {
        self.any_game().steps(moment)
    }
}
