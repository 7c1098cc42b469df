//! The core as a grid. Hue says whose a cell is, and lightness what was last done to it.

use std::cmp::Reverse;

use tickwright_core::frame::{Cell, Colour, Frame, Grid, Label, Point, Region, Row};

use super::Painter;
use crate::game::trace::{Access, Touch};
use crate::{Instruction, Settings};

const UNTOUCHED: Colour = Colour(0x181e29);
const LETTERS: &[u8; Settings::MAX_WARRIORS] = b"abcdefghijklmnopqrstuvwxyz0123456789";
/// A core this small has room for an opcode in each cell.
const LABELLED_CELLS_MAX: u32 = 128;
/// A write glows for this fraction of the core's size, in cycles.
const CELLS_PER_GLOWING_CYCLE: u32 = 32;

/// What stands for a warrior where there is no colour.
pub(super) fn letter(warrior: usize) -> char {
    LETTERS[warrior].into()
}

/// `None` is a cell that a process is at.
fn shade(colour: Colour, access: Option<Access>) -> Colour {
    match access {
        None => colour.mix(Colour::WHITE, 62),
        Some(Access::Execute) => colour,
        Some(Access::Write) => colour.mix(UNTOUCHED, 52),
        Some(Access::Read) => colour.mix(UNTOUCHED, 84),
    }
}

/// A glyph in its cell's own colour shows only where there is no colour.
fn cell(fill: Colour, glyph: char) -> Cell {
    Cell { fill, glyph, ink: fill }
}

impl Painter<'_> {
    pub(super) fn map(&self, frame: &mut Frame) {
        let (now, layer) = (self.now, self.extras.and_then(|extras| extras.layer));
        let touches = now.marks.iter().map(|mark| layer.map_or(mark.owner(), |one| mark.last(one)));
        let mut cells: Vec<Cell> = touches
            .map(|touch| touch.map_or(Cell::plain(UNTOUCHED), |touch| self.touched(touch, layer)))
            .collect();
        for warrior in (0..now.contenders.len()).filter(|_| layer.is_none()) {
            let running = cell(shade(Colour::team(warrior), None), '*');
            now.mars.queue(warrior).for_each(|pc| cells[pc as usize] = running);
        }
        let size = now.core_size();
        let (width, scale) = wrap(size, self.look.room);
        let square = |address: u32| Point::new((address % width) as i32, (address / width) as i32);
        if size <= LABELLED_CELLS_MAX && scale >= 4 * SCALE_UNIT {
            let used = (0..size).filter(|&address| now.mars.cell(address) != Instruction::EMPTY);
            frame.labels.extend(used.map(|address| Label {
                at: square(address),
                text: now.mars.cell(address).opcode.name().to_owned(),
                colour: cells[address as usize].fill.ink(),
            }));
        }
        frame.bounds = Region::new(0, 0, width, size.div_ceil(width));
        frame.focus = self.extras.map(|_| square(self.cursor.cell));
        frame.grid = Some(Grid { region: frame.bounds, cells, list: Some("core".to_owned()) });
    }

    fn touched(&self, Touch { warrior, access, cycle, .. }: Touch, layer: Option<Access>) -> Cell {
        let (colour, letter) = (Colour::team(warrior.into()), letter(warrior.into()));
        let age = self.now.cycle.saturating_sub(cycle);
        let is_fresh = age <= self.now.core_size() / CELLS_PER_GLOWING_CYCLE;
        match access {
            _ if layer.is_some() && is_fresh => cell(colour, letter.to_ascii_uppercase()),
            _ if layer.is_some() => cell(shade(colour, Some(Access::Write)), letter),
            Access::Read => cell(shade(colour, Some(access)), '.'),
            Access::Write if is_fresh => cell(colour.mix(UNTOUCHED, 25), letter),
            Access::Write => cell(shade(colour, Some(access)), letter),
            Access::Execute => cell(shade(colour, Some(access)), letter.to_ascii_uppercase()),
        }
    }

    pub(super) fn legend(&self) -> Row {
        if let Some(access) = self.extras.and_then(|extras| extras.layer) {
            let verb = ["read", "wrote", "ran"][access as usize];
            return Row::default().with(format!("Map: who last {verb} each cell"), Colour::ACCENT);
        }
        let uses =
            [Access::Read, Access::Write, Access::Execute].map(Some).into_iter().chain([None]);
        let keys = uses.zip(["read ", "write ", "run ", "process"]);
        keys.fold(Row::default(), |row, (access, word)| {
            row.with("■ ", shade(Colour::team(0), access)).with(word, Colour::MUTED)
        })
    }
}

/// The scale at which a square is one column wide.
const SCALE_UNIT: u32 = 1 << 16;

/// The cells in a row, and the scale at which a terminal with this room then shows them.
fn wrap(size: u32, room: Option<(u16, u16)>) -> (u32, u32) {
    let (columns, rows) = room.map_or((500, 200), |(columns, rows)| (columns.max(1), rows.max(1)));
    let (across, down) = (u32::from(columns), 2 * u32::from(rows));
    let scale = |width: u32| {
        let height = size.div_ceil(width);
        match (across / width).min(down / height) {
            _ if room.is_none() => 4 * SCALE_UNIT,
            0 => SCALE_UNIT / width.div_ceil(across).max(height.div_ceil(down)),
            1 => SCALE_UNIT,
            columns => columns / 2 * 2 * SCALE_UNIT,
        }
    };
    let ideal = (u64::from(size) * u64::from(across) / u64::from(down)).isqrt();
    let ideal = (ideal as u32).clamp(1, size);
    // Among the largest, round numbers make addresses easy to read off, and full rows look whole.
    let merit = |&width: &u32| {
        let is_neat = (size.is_multiple_of(width), width.is_multiple_of(10));
        (scale(width), is_neat, Reverse(width.abs_diff(ideal)))
    };
    let widths = (ideal - ideal / 5).max(1)..=(ideal + ideal / 5).min(size);
    let width = widths.max_by_key(merit).unwrap_or(ideal);
    (width, scale(width))
}
