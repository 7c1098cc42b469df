//! Pictures as plain data. A game [draws](crate::Game::draw) a [`Frame`] of a [`Moment`], and a
//! terminal, a window, an image or a web page shows it without knowing the game.
//!
//! A scene is measured in squares, with x to the right and y down. The square at (x, y) reaches to
//! (x + 1, y + 1), and whatever stands at a [`Point`] stands in the middle of that square.
//!
//! [`Frame`], [`Grid`], [`Token`], [`Panel`], [`Row`] and [`Reply`] may gain fields. End their
//! literals with `..Default::default()`, and their patterns with `..`.

mod colour;
mod moment;
mod panel;
mod plain;
mod scene;
mod tool;

pub use colour::Colour;
pub use moment::{Cache, History, Look, Mark, Moment, Steps};
pub use panel::{Panel, Row, Span};
pub(crate) use plain::deaths;
pub use plain::plainly;
pub use scene::{Bar, Cell, Grid, Label, Link, Pick, Point, Region, Shape, Stroke, Token};
use serde::{Deserialize, Serialize};
pub use tool::{Reply, Tool};

/// One picture: a scene, painted in the order of these fields, and panels of text around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// How the scene's squares are shown.
    pub layout: Layout,
    /// All that there is to see, which a camera fits. If it is empty, the panels take its place.
    pub bounds: Region,
    /// What a camera keeps in view when it does not show everything, such as the player.
    pub focus: Option<Point>,
    /// The ground. It need cover only [`Look::region`].
    pub grid: Option<Grid>,
    /// Lines, such as attacks or the last move.
    pub links: Vec<Link>,
    /// Whatever stands on the ground. Later ones cover earlier ones.
    pub tokens: Vec<Token>,
    /// Text in the scene.
    pub labels: Vec<Label>,
    /// Text around the scene. The first ones get room first.
    pub panels: Vec<Panel>,
}

/// How a scene's squares are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// Open ground, at any zoom. A square is tiny, such as a foot, and tokens keep their size.
    #[default]
    Field,
    /// A board or a map of pixels. A token fills its square, which in a terminal is 2 columns by
    /// 1 row, or a multiple. Further out, squares shrink to half a character and lose their glyphs.
    Board,
    /// Like a board whose squares are twice as tall as wide: one character each.
    Text,
}

impl Frame {
    /// What a click on this square selects: its top token's pick, or else its cell's.
    pub fn pick_at(&self, square: Point) -> Option<Pick> {
        let mut tokens = self.tokens.iter().rev().filter(|token| token.at == square);
        tokens.find_map(|token| token.pick.clone()).or_else(|| self.grid.as_ref()?.pick_at(square))
    }

    /// Where the thing that `pick` selects is: the reverse of [`pick_at`](Self::pick_at).
    pub fn place_of(&self, pick: &Pick) -> Option<Point> {
        let token = self.tokens.iter().find(|token| token.pick.as_ref() == Some(pick));
        token.map(|token| token.at).or_else(|| self.grid.as_ref()?.place_of(pick))
    }
}
