//! A quest as a [`Frame`].

use tickwright_core::{
    Snapshot,
    frame::{Cell, Colour, Frame, Grid, Layout, Panel, Pick, Point, Region, Row, Shape, Token},
    prelude::*,
};

use super::{
    Content, Prompt, Quest, View,
    situation::{Live, Situation, Store, list},
    state::HERO,
};
use crate::{atlas::Meaning, geometry::Spot, story::Figure};

const NIGHT_SKY: Colour = Colour(0x0a1030);
/// How far the dead of night moves a colour towards the sky, in percent.
const DARKEST_OUTDOORS: u32 = 58;
const DARKEST_INDOORS: u32 = 30;
/// The lines of the shell's screen that a viewer shows: as many as have room on 24 rows.
const SCREEN_LINES: usize = 4;

impl Quest {
    /// The hero's map in a simulation of this quest, with no panels. Its grid covers the cells
    /// within `reach` of the hero, so it costs the same on a map of any size.
    pub fn scene(&self, world: &World, reach: u16) -> Frame {
        let live = Live::new(world);
        let now = Situation::of(&self.0, &live);
        let ([x, y], side) = ([now.hero.x, now.hero.y].map(i32::from), u32::from(reach) * 2 + 1);
        let around = Region::new(x - i32::from(reach), y - i32::from(reach), side, side);
        self.0.scene(&now, &live, Some(around))
    }
}

fn point(spot: Spot) -> Point {
    Point::new(spot.x.into(), spot.y.into())
}

/// Its glyph shows only where there is no colour.
fn pixel(fill: Colour, glyph: char) -> Cell {
    Cell { glyph, ..Cell::plain(fill) }
}

impl Content {
    fn scene(&self, now: &Situation, store: &impl Store, region: Option<Region>) -> Frame {
        let map = &self.atlas.maps[usize::from(now.hero.map)];
        let bounds = Region::new(0, 0, map.width.into(), map.height.into());
        let darkest = if map.outdoors { DARKEST_OUTDOORS } else { DARKEST_INDOORS };
        let darkness = u32::from(now.moment(&self.story).darkness()) * darkest / 100;
        let lit = |[red, green, blue]: [u8; 3], darkness| {
            Colour::rgb(red, green, blue).mix(NIGHT_SKY, darkness)
        };
        let region = region.map_or(bounds, |region| region.intersection(bounds));
        let mut grid = Grid::from_fn(region, |Point { x, y }| {
            let index = store.colour(self, Spot { x: x as u16, y: y as u16, ..now.hero });
            match self.atlas.colour(index).map(|colour| (colour.meaning, colour.rgb)) {
                Some((Meaning::Floor, rgb)) => pixel(lit(rgb, darkness), '.'),
                Some((Meaning::Wall, rgb)) => pixel(lit(rgb, darkness), '#'),
                Some((Meaning::Lamp, rgb)) => pixel(lit(rgb, 0), '*'),
                _ => Cell::plain(Colour::GROUND),
            }
        });
        let cast = now.cast.iter().zip(&self.story.characters).enumerate();
        let cast = cast.filter_map(|(position, (actor, character))| {
            let at = actor.at.filter(|at| at.map == now.hero.map)?;
            Some((at, &character.figure, self.character_id(position)))
        });
        let mut figures: Vec<(Spot, &Figure, Id)> =
            cast.chain([(now.hero, &self.story.hero, HERO)]).collect();
        // Whoever is lower stands in front.
        figures.sort_by_key(|(at, ..)| at.y);
        let mut tokens = Vec::new();
        for (at, figure, id) in figures {
            let (at, initial) = (point(at), figure.name.chars().find(char::is_ascii_alphabetic));
            let glyph = if id == HERO { '@' } else { initial.unwrap_or('&') };
            for &(right, down, rgb) in &figure.pixels {
                if let Some(position) = region.position(Point::new(at.x + right, at.y + down)) {
                    grid.cells[position as usize] = pixel(lit(rgb, darkness / 3), 'o');
                }
            }
            // A figure may have a gap where it stands, as between its legs.
            if let Some(position) = region.position(at) {
                grid.cells[position as usize].glyph = glyph;
            }
            let pick = Some(Pick::entity(id));
            tokens.push(Token {
                id: id.number(),
                at,
                shape: Shape::Bare,
                pick,
                ..Token::default()
            });
        }
        let focus = Some(point(now.hero));
        Frame { layout: Layout::Board, bounds, focus, grid: Some(grid), tokens, ..Frame::default() }
    }

    pub(super) fn picture(&self, state: &Snapshot, region: Option<Region>) -> Frame {
        let now = Situation::of(self, state);
        let view = self.view(&now, state);
        let mut panels = vec![Panel::beside(&view.place, status(&view))];
        if view.is_in_shell {
            let screen = list::<String>(state, "screen").concat();
            let hidden = screen.lines().count().saturating_sub(SCREEN_LINES);
            panels.push(Panel::below("Computer", screen.lines().skip(hidden).map(Row::plain)));
        }
        panels.extend(speech(&view));
        Frame { panels, ..self.scene(&now, state, region) }
    }
}

fn status(view: &View) -> Vec<Row> {
    let mut rows = vec![Row::plain(format!("{} {}, day {}", view.weekday, view.time, view.day))];
    let alarms = view.countdowns.iter().map(|(label, seconds)| format!("{label} {seconds} s"));
    rows.extend(alarms.map(|alarm| Row::default().with_bold(alarm, Colour::BAD)));
    rows.extend(wrapped(&view.goal, Panel::COLUMNS, Colour::ACCENT));
    rows.extend(view.items.iter().map(|(item, count)| Row::plain(format!("{count} × {item}"))));
    if !view.secrets.is_empty() {
        let (found, all) = (view.secrets.iter().flatten().count(), view.secrets.len());
        rows.push(Row::default().with(format!("{found} of {all} secrets"), Colour::MUTED));
    }
    rows
}

fn speech(view: &View) -> Option<Panel> {
    let (title, text) = match &view.prompt {
        Prompt::Free | Prompt::Shell => return None,
        Prompt::Over(ending) => (ending.title.as_str(), ending.text.join("\n")),
        _ if view.speaker.is_empty() => ("Story", view.line.clone()),
        _ => (view.speaker.as_str(), view.line.clone()),
    };
    let mut rows = wrapped(&text, Panel::COLUMNS, Colour::TEXT);
    if let Prompt::Choice(options) = &view.prompt {
        rows.extend(
            (1..).zip(options).map(|(number, option)| Row::plain(format!("  {number}. {option}"))),
        );
    }
    Some(Panel::beside(title, rows))
}

fn wrapped(text: &str, columns: usize, colour: Colour) -> Vec<Row> {
    let lines = text.lines().flat_map(|line| textwrap::wrap(line, columns));
    lines.map(|line| Row::default().with(line, colour)).collect()
}
