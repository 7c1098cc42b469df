//! The editor's screen: the map, with tools, maps and colours beside it.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_core::frame::{self, Colour, Frame, Grid, Point, Region, Row, Token};
use tickwright_quest::atlas::{self, Meaning, TRANSPARENT};
use tickwright_render::{
    Camera, Key, Scene, Screen,
    ratatui::{
        buffer::Buffer,
        layout::{Constraint, Layout, Margin, Rect},
    },
    widgets,
};

use super::{
    Editor,
    shapes::{Cell, Shape},
    tools::{TOOLS, Tool},
};

const SIDE_COLUMNS: u16 = 26;

#[derive(Clone, Copy)]
pub(super) enum Target {
    Key(Key),
    Map(usize),
    Colour(i16),
}

const BUTTONS: [(&str, &str, Key); 9] = [
    ("?", "Help", Key::Char('?')),
    ("p", "Play here", Key::Char('p')),
    ("u", "Undo", Key::Char('u')),
    ("n", "New map", Key::Char('n')),
    ("m", "Resize", Key::Char('m')),
    ("a", "Add colour", Key::Char('a')),
    ("q", "Quit", Key::Char('q')),
    ("k", "Check", Key::Char('k')),
    ("s", "Start here", Key::Char('s')),
];

pub(super) const HELP: [(&str, &str); 30] = [
    ("arrows", "move the cursor"),
    ("PgUp Home…", "move by ten"),
    ("Space", "use the tool"),
    ("Shift-arrow", "paint a stroke"),
    ("Esc", "drop a half-made shape"),
    ("b e f", "brush, eraser, fill"),
    ("l o r", "line, outline, rectangle"),
    ("i", "pick a colour"),
    ("[ ]", "previous, next colour"),
    ("a", "add a colour"),
    ("c", "change the colour"),
    ("w", "show walls and floors"),
    ("+ -", "zoom"),
    ("wheel", "scroll; or drag it"),
    ("u U", "undo, redo"),
    ("Tab", "next map"),
    ("n", "new map"),
    ("m", "name and size of the map"),
    ("D", "remove the map"),
    ("t", "link two cells"),
    ("T", "change this teleport"),
    ("x", "name a place"),
    ("s", "the hero starts here"),
    ("Delete", "remove teleport or place"),
    ("p", "play from here"),
    ("P", "play from the start"),
    ("k", "check the quest"),
    ("Ctrl-S", "save at once"),
    ("q", "save and quit"),
    ("↑ × @ ·", "out, in, start, place"),
];

fn look(colour: &atlas::Colour) -> Colour {
    let [red, green, blue] = colour.rgb;
    Colour::rgb(red, green, blue)
}

fn point((x, y): Cell) -> Point {
    Point::new(x.into(), y.into())
}

impl Editor {
    pub(super) fn draw_map(&mut self, screen: &mut Screen) {
        let (line, rest) = (Constraint::Length(1), Constraint::Fill(1));
        let [heading, body, status, bar] =
            Layout::vertical([line, rest, line, line]).areas(screen.area());
        let [main, side] = Layout::horizontal([rest, Constraint::Length(SIDE_COLUMNS)]).areas(body);
        screen.scene = (!main.is_empty()).then(|| self.scene(main));
        let buffer = &mut screen.buffer;
        let buttons = widgets::buttons(buffer, bar, &BUTTONS).into_iter();
        self.targets = buttons.map(|(area, key)| (area, Target::Key(key))).collect();
        self.draw_side(buffer, side);
        for (area, ground, row) in
            [(heading, widgets::RAISED, self.heading()), (status, widgets::SURFACE, self.status())]
        {
            widgets::fill(buffer, area, ground);
            widgets::row(buffer, area, &row);
        }
    }

    fn scene(&mut self, area: Rect) -> Scene {
        let bounds = Region::new(0, 0, self.map().width.into(), self.map().height.into());
        let frame = Frame { layout: frame::Layout::Board, bounds, ..Frame::default() };
        let mut camera = Camera { scale: self.scale, ..Camera::fit(&frame, area) };
        camera.centre = self.camera.map_or(camera.centre, |earlier| earlier.centre);
        let has_changed =
            self.camera.is_none_or(|earlier| (earlier.scale, earlier.area) != (self.scale, area));
        if std::mem::take(&mut self.follows_cursor) || has_changed {
            camera.follow(point(self.cursor));
        }
        camera.confine(bounds);
        self.camera = Some(camera);
        let grid = Some(self.grid(camera.region().intersection(bounds)));
        let at = point(self.cursor);
        // Brackets let the cell's colour show, where a cell has room for them.
        if self.scale < 2.0 {
            return Scene { highlight: Some(at), ..Scene::new(Frame { grid, ..frame }, camera) };
        }
        let under =
            grid.as_ref().and_then(|grid| grid.get(at)).map_or(Colour::GROUND, |cell| cell.fill);
        let (shape, text) = (frame::Shape::Bare, "[]".to_owned());
        let tokens = vec![Token { at, shape, text, colour: under.ink(), ..Token::default() }];
        Scene::new(Frame { grid, tokens, ..frame }, camera)
    }

    fn grid(&self, region: Region) -> Grid {
        let (atlas, map) = (self.document.atlas(), self.map());
        let is_here = |name: &str| name.eq_ignore_ascii_case(&map.name);
        let arrow = |way: Option<tickwright_quest::Direction>| {
            way.map_or('?', |way| ['↑', '→', '↓', '←'][way as usize])
        };
        let exits: BTreeMap<i16, char> =
            atlas.teleports.iter().map(|it| (it.colour, arrow(it.direction))).collect();
        let arrivals: BTreeSet<Cell> =
            atlas.teleports.iter().filter(|it| is_here(&it.map)).map(|it| (it.x, it.y)).collect();
        let places: Vec<_> = atlas.places.iter().filter(|place| is_here(&place.map)).collect();
        let start = places
            .iter()
            .find(|place| place.name.eq_ignore_ascii_case("start"))
            .map(|it| (it.x, it.y));
        let anchor = self.anchor.filter(|(map, _)| *map == self.map).map(|(_, cell)| cell);
        let spans = |a: u16, b: u16, at: u16| (a.min(b)..=a.max(b)).contains(&at);
        let (to, line) = (
            self.cursor,
            anchor.map(|from| Shape::Line.cells(from, self.cursor)).unwrap_or_default(),
        );
        let is_previewed = |(x, y): Cell| {
            let Some(from) = anchor.filter(|from| spans(from.0, to.0, x) && spans(from.1, to.1, y))
            else {
                return false;
            };
            match self.tool {
                Tool::Shape(Shape::Line) => line.contains(&(x, y)),
                Tool::Shape(Shape::Outline) => x == from.0 || x == to.0 || y == from.1 || y == to.1,
                Tool::Link => (x, y) == from,
                _ => true,
            }
        };
        Grid::from_fn(region, |Point { x, y }| {
            let (cell, is_previewed) = ((x as u16, y as u16), is_previewed((x as u16, y as u16)));
            let index = match self.tool {
                Tool::Shape(_) if is_previewed => self.colour,
                _ => map.get(cell.0, cell.1).unwrap_or(TRANSPARENT),
            };
            let colour = atlas.colour(index);
            let chequer = if (x + y) % 2 == 0 { widgets::SURFACE } else { widgets::RAISED };
            let fill = colour.filter(|it| it.meaning != Meaning::Transparent).map_or(chequer, look);
            let mark = match colour {
                _ if is_previewed => Some('+'),
                None if index != TRANSPARENT => Some('?'),
                _ if start == Some(cell) => Some('@'),
                _ if exits.contains_key(&index) => exits.get(&index).copied(),
                _ if arrivals.contains(&cell) => Some('×'),
                _ => places.iter().any(|place| self.covers(place, cell)).then_some('·'),
            };
            let meaning = colour.map_or(' ', |it| {
                if it.says.is_empty() { ['.', '#', '*', '~'][it.meaning as usize] } else { '!' }
            });
            // A glyph in the fill's own colour shows only where there is no colour.
            let ink = if mark.is_some() || self.shows_meanings { fill.ink() } else { fill };
            frame::Cell { fill, glyph: mark.unwrap_or(meaning), ink }
        })
    }

    fn heading(&self) -> Row {
        let (atlas, map, (x, y)) = (self.document.atlas(), self.map(), self.cursor);
        let colour = match (self.under_cursor(), atlas.colour(self.under_cursor())) {
            (TRANSPARENT, _) => "empty".to_owned(),
            (index, None) => format!("unknown colour {index}"),
            (_, Some(colour)) => format!("{} ({})", colour.label(), colour.meaning.name()),
        };
        let mut row = Row::default()
            .with_bold(format!(" {}:{x},{y}", map.name), Colour::ACCENT)
            .with(format!(" of {} × {}", map.width, map.height), Colour::MUTED)
            .with(format!("  {colour}"), Colour::TEXT);
        for teleport in
            atlas.teleports.iter().filter(|teleport| teleport.colour == self.under_cursor())
        {
            let way = teleport.direction.map_or("never", |way| way.name());
            row = row.with(
                format!("  {way} to {}:{},{}", teleport.map, teleport.x, teleport.y),
                Colour::GOOD,
            );
        }
        let places = atlas.places.iter().filter(|place| self.covers(place, self.cursor));
        places.fold(row, |row, place| row.with(format!("  place {}", place.name), Colour::GOOD))
    }

    fn status(&self) -> Row {
        let (text, colour) = match (&self.message, self.anchor) {
            (Some((message, colour)), _) => (message.as_str(), *colour),
            (_, Some(_)) if self.tool == Tool::Link => {
                ("Now choose where the hero arrives; Tab shows another map", Colour::ACCENT)
            }
            (_, Some(_)) => ("Now choose the other end; Esc cancels", Colour::ACCENT),
            _ => (
                TOOLS.iter().find(|(tool, ..)| *tool == self.tool).map_or("", |tool| tool.3),
                Colour::MUTED,
            ),
        };
        Row::default().with(format!(" {text}"), colour)
    }

    fn draw_side(&mut self, buffer: &mut Buffer, area: Rect) {
        widgets::fill(buffer, area, widgets::SURFACE);
        let (atlas, inside) = (self.document.atlas(), area.inner(Margin::new(1, 0)));
        let lengths = [6, 1 + atlas.maps.len().min((usize::from(area.height) / 5).max(1)) as u16];
        let [tools, maps, colours] = Layout::vertical([
            Constraint::Length(lengths[0]),
            Constraint::Length(lengths[1]),
            Constraint::Fill(1),
        ])
        .areas(inside);
        let titles = [
            (tools, "Tools".to_owned(), ""),
            (maps, format!("Map {} of {}", self.map + 1, atlas.maps.len()), "Tab"),
            (colours, "Colours".to_owned(), "[ ] c"),
        ];
        for (area, title, keys) in titles {
            widgets::row(
                buffer,
                area,
                &Row::default()
                    .with_bold(title, Colour::TEXT)
                    .with(format!("  {keys}"), Colour::MUTED),
            );
        }
        let halves = tools
            .rows()
            .skip(1)
            .flat_map(|line| Layout::horizontal([Constraint::Fill(1); 2]).areas::<2>(line));
        for ((tool, key, name, _), half) in TOOLS.iter().zip(halves) {
            let row = Row::default()
                .with_bold(format!("{key} "), Colour::ACCENT)
                .with(*name, Colour::TEXT);
            widgets::row(buffer, half, &Row { is_current: *tool == self.tool, ..row });
            self.targets.push((half, Target::Key(Key::Char(*key))));
        }
        // A page at a time, so that a click on an entry does not move it.
        let page =
            |chosen: usize, area: Rect| chosen - chosen % usize::from(area.height.max(2) - 1);
        for ((position, map), line) in
            atlas.maps.iter().enumerate().skip(page(self.map, maps)).zip(maps.rows().skip(1))
        {
            widgets::row(
                buffer,
                line,
                &Row { is_current: position == self.map, ..Row::plain(&map.name) },
            );
            self.targets.push((line, Target::Map(position)));
        }
        let chosen =
            atlas.colours.iter().position(|colour| colour.index == self.colour).unwrap_or(0);
        for (colour, line) in
            atlas.colours.iter().skip(page(chosen, colours)).zip(colours.rows().skip(1))
        {
            let [swatch, name] = Layout::horizontal([Constraint::Length(2), Constraint::Fill(1)])
                .spacing(1)
                .areas(line);
            widgets::fill(buffer, swatch, look(colour));
            let row = Row::plain(format!("{:<14} ", colour.label()))
                .with(colour.meaning.name(), Colour::MUTED);
            widgets::row(buffer, name, &Row { is_current: colour.index == self.colour, ..row });
            self.targets.push((line, Target::Colour(colour.index)));
        }
    }
}
