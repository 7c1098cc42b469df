//! The board, the pieces and the latest moves.

use tickwright_core::frame::{
    Cell, Colour as Paint, Frame, Grid, Label, Link, Point, Stroke, Token,
};

use super::{BOARD, Picture, shape};
use crate::{Fight, Piece, Rank, Square, Survivor, Turn};

const GRASS: [Paint; 2] = [Paint(0x24372c), Paint(0x2b4134)];
const WATER: Paint = Paint(0x123252);
const WAVES: Paint = Paint(0x3b7bb3);
const FIGHT: Paint = Paint(0xff9f43);

impl Picture<'_> {
    fn place(&self, square: Square) -> Point {
        Self::point(self.view.colour(), square)
    }

    pub(super) fn draw_board(&self, frame: &mut Frame) {
        frame.grid = Some(Grid::from_fn(BOARD, |point| self.cell(point)));
        frame.tokens = self.pieces().map(|(square, piece)| self.token(square, piece)).collect();
        for square in Square::all().step_by(11) {
            let Point { x, y } = self.place(square);
            let name = square.to_string();
            let (letter, number) = name.split_at(1);
            for (at, text) in [(Point::new(x, 10), letter), (Point::new(-1, y), number)] {
                frame.labels.push(Label { at, text: text.to_owned(), colour: Paint::MUTED });
            }
        }
        self.view.last_turns().for_each(|turn| self.draw_turn(turn, frame));
    }

    fn cell(&self, point: Point) -> Cell {
        let square = Self::square(self.view.colour(), point);
        if square.is_some_and(Square::is_lake) {
            return Cell { fill: WATER, glyph: '≈', ink: WAVES };
        }
        let mut fill = GRASS[(point.x + point.y) as usize % 2];
        for turn in self.view.last_turns() {
            let Some(played) = turn.played else { continue };
            let strength = if turn.number == self.view.turns() { 36 } else { 16 };
            if square == Some(played.step.to) && played.fight.is_some() {
                fill = fill.mix(FIGHT, strength * 2);
            } else if [Some(played.step.from), Some(played.step.to)].contains(&square) {
                fill = fill.mix(Paint(0xb5c96a), strength);
            }
        }
        Cell::plain(fill)
    }

    /// An enemy's back is blank, with a dot once it has moved. `!` marks a rank that is no secret.
    fn token(&self, square: Square, piece: Piece) -> Token {
        let is_own = self.other.is_some() || piece.colour == self.view.colour();
        let text = match piece.rank {
            Some(rank) if piece.revealed && is_own => format!("{}!", rank.symbol()),
            Some(rank) => rank.symbol().to_string(),
            None if piece.moved => "•".to_owned(),
            None => String::new(),
        };
        let paint = Self::paint(piece.colour);
        let colour = match piece.rank {
            None => paint.mix(Paint::GROUND, 40),
            Some(Rank::Bomb) => paint.mix(Paint::GROUND, 55),
            Some(Rank::Flag) => paint.mix(Paint::WHITE, 62),
            Some(_) => paint,
        };
        let (id, at) = (piece.id.index() as u32, self.place(square));
        Token { id, at, shape: shape(piece.colour), colour, text, ..Token::default() }
    }

    /// An arrow for a move. A fight is told on the square that the attacker left.
    fn draw_turn(&self, turn: Turn, frame: &mut Frame) {
        let Some(played) = turn.played else { return };
        let (from, to) = (self.place(played.step.from), self.place(played.step.to));
        let is_latest = turn.number == self.view.turns();
        if let Some(fight) = played.fight.filter(|_| self.view.at(played.step.from).is_none()) {
            let colour = if is_latest { Paint::WHITE } else { Paint::TEXT };
            frame.labels.push(Label { at: from, text: in_brief(fight), colour });
        } else if is_latest {
            let colour = Self::paint(turn.colour).mix(Paint::WHITE, 45);
            frame.links.push(Link { from, to, colour, stroke: Stroke::Solid });
        }
    }
}

/// The attacker first: `7>4`, `3<9` or `5=5`.
fn in_brief(fight: Fight) -> String {
    let sign = match fight.survivor() {
        Survivor::Attacker => '>',
        Survivor::Defender => '<',
        Survivor::Neither => '=',
    };
    format!("{}{sign}{}", fight.attacker.symbol(), fight.defender.symbol())
}
