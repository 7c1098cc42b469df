//! The game as a [`Frame`]. A side's picture is made from its [`View`] alone, so it cannot show a
//! hidden rank.

mod board;
mod panels;

use tickwright_core::frame::{self, Frame, Layout, Mark, Panel, Point, Region};

use crate::{Colour, Piece, Square, Survivor, Turn, View};

/// A board with its coordinates, to the left and below.
const WITH_MARGINS: Region = Region::new(-1, 0, 12, 11);
const BOARD: Region = Region::new(0, 0, 10, 10);

/// With fewer rows of characters than this, the panels are brief.
const ROOMY_ROWS: u16 = 30;
/// And with fewer columns than a row of both armies takes.
const ROOMY_COLUMNS: usize = 33;

/// What a picture of a game is drawn from. The side that looks is at the bottom.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    view: &'a View,
    /// The other side's view, which only the referee has.
    other: Option<&'a View>,
    names: [&'a str; 2],
    turns: &'a [Turn],
    panel_columns: usize,
}

impl<'a> Picture<'a> {
    /// What one side sees. `names` are Red's and Blue's, and `turns` the latest, oldest first.
    pub fn new(view: &'a View, names: [&'a str; 2], turns: &'a [Turn]) -> Self {
        Self { view, other: None, names, turns, panel_columns: Panel::COLUMNS }
    }

    /// Fits the captured pieces to panels that are not [`Panel::COLUMNS`] wide.
    pub fn with_panel_columns(self, panel_columns: usize) -> Self {
        Self { panel_columns, ..self }
    }

    pub(crate) fn also_seeing(self, other: &'a View) -> Self {
        Self { other: Some(other), ..self }
    }

    /// The frame, for a scene with so many rows of characters. Each token's id is the
    /// [index](Square::index) of its [`Piece::id`].
    pub fn draw(&self, rows: Option<u16>) -> Frame {
        let is_roomy =
            rows.is_none_or(|rows| rows >= ROOMY_ROWS) && self.panel_columns >= ROOMY_COLUMNS;
        // Squares are whole characters, so a margin can cost half of the board's size.
        let is_tight = rows.is_some_and(|rows| rows / 11 < rows / 10 && rows < 33);
        let mut frame = Frame {
            layout: Layout::Board,
            bounds: if is_tight { BOARD } else { WITH_MARGINS },
            panels: vec![self.players(), self.losses(is_roomy), self.log()],
            ..Frame::default()
        };
        self.draw_board(&mut frame);
        frame
    }

    /// Where a square is in the picture that `colour` sees.
    pub fn point(colour: Colour, square: Square) -> Point {
        let square = square.seen_by(colour);
        Point::new(square.column().into(), 9 - i32::from(square.row()))
    }

    /// The reverse of [`point`](Self::point); `None` off the board.
    pub fn square(colour: Colour, point: Point) -> Option<Square> {
        Some(Square::at(9_i32.checked_sub(point.y)?, point.x)?.seen_by(colour))
    }

    /// The colour that a side is drawn in.
    pub const fn paint(colour: Colour) -> frame::Colour {
        frame::Colour([0xe5484d, 0x6cb8ff][colour.index()])
    }

    fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.view.pieces().map(|(square, piece)| {
            let known = || self.other?.at(square)?.rank;
            (square, Piece { rank: piece.rank.or_else(known), ..piece })
        })
    }
}

/// The sides differ in shape too, since not everyone sees hue.
const fn shape(colour: Colour) -> frame::Shape {
    [frame::Shape::Square, frame::Shape::Circle][colour.index()]
}

/// A timeline's mark for a fight, in the colour of its winner.
pub(crate) fn mark(turn: Turn) -> Option<Mark> {
    let (own, other, fight) = (turn.colour, turn.colour.opponent(), turn.played?.fight?);
    let attacker = format!("{own} {}", fight.attacker);
    let defender = format!("{other} {}", fight.defender);
    let (glyph, colour, text) = match fight.survivor() {
        Survivor::Attacker => {
            (shape(own).glyph(), Picture::paint(own), format!("{attacker} takes {defender}"))
        }
        Survivor::Defender => {
            (shape(other).glyph(), Picture::paint(other), format!("{attacker} falls to {defender}"))
        }
        Survivor::Neither => {
            ('×', frame::Colour::MUTED, format!("{attacker} and {defender} both fall"))
        }
    };
    Some(Mark { glyph, colour, text })
}
