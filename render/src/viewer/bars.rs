//! The lines above and below the picture: the title, the timeline, the status and the buttons.

use ratatui::{buffer::Buffer, layout::Rect};
use tickwright_core::frame::{Colour, Row};
use unicode_width::UnicodeWidthStr;

use super::{
    Notice, Target, Viewer,
    motion::{Motion, Way},
    regions::{Regions, cut_bottom},
    track::Track,
};
use crate::{
    Key,
    widgets::{self, RAISED, SURFACE},
};

/// The most lines that a long message covers.
const NOTICE_LINES_MAX: usize = 4;

/// A line that is filled from both ends.
struct Bar<'a> {
    buffer: &'a mut Buffer,
    rest: Rect,
    targets: Vec<(Rect, Target)>,
}

impl<'a> Bar<'a> {
    fn new(buffer: &'a mut Buffer, area: Rect, colour: Colour) -> Self {
        widgets::fill(buffer, area, colour);
        Self { buffer, rest: area, targets: Vec::new() }
    }

    fn left(&mut self, row: &Row, key: Option<Key>) {
        let width = widgets::row(self.buffer, self.rest, row);
        self.targets.extend(key.map(|key| (Rect { width, ..self.rest }, Target::Key(key))));
        (self.rest.x, self.rest.width) = (self.rest.x + width, self.rest.width - width);
    }

    /// Left out if it would leave less than `spare` columns.
    fn right(&mut self, row: &Row, key: Option<Key>, spare: u16) {
        let width = u16::try_from(row.text().width()).unwrap_or(u16::MAX);
        if width.saturating_add(spare) <= self.rest.width {
            self.rest.width -= width;
            let area = Rect { x: self.rest.right(), width, ..self.rest };
            widgets::row(self.buffer, area, row);
            self.targets.extend(key.map(|key| (area, Target::Key(key))));
        }
    }
}

fn button(name: &str, what: &str) -> Row {
    let what = if what.is_empty() { String::new() } else { format!("{what} ") };
    Row::default().with_bold(format!(" {name} "), Colour::ACCENT).with(what, Colour::TEXT)
}

impl Viewer {
    pub(super) fn draw_bars(&mut self, buffer: &mut Buffer, regions: &Regions) {
        let title = self.draw_title(buffer, regions);
        let track = self.draw_track(buffer, regions.track);
        let buttons = self.draw_buttons(buffer, regions.buttons);
        let status = self.draw_status(buffer, regions);
        self.targets.extend([title, track, buttons, status].concat());
    }

    fn draw_title(&self, buffer: &mut Buffer, regions: &Regions) -> Vec<(Rect, Target)> {
        let (timeline, mut bar) = (self.timeline(), Bar::new(buffer, regions.title, RAISED));
        if !regions.scene.is_empty() && bar.rest.width >= 72 {
            bar.right(&button("0", "fit"), Some(Key::Char('0')), 0);
            bar.right(&button("Z", "out"), Some(Key::Char('Z')), 0);
            bar.right(&button("z", "zoom in"), Some(Key::Char('z')), 0);
        }
        if let Some(side) = timeline.points_of_view().get(self.look.point_of_view) {
            bar.right(&button("v", &format!("{side}'s view")), Some(Key::Char('v')), 8);
        }
        // With the scenario, the seed gives away all that a side may not see.
        let mut about = match self.sees_all() {
            true => format!("  seed {}", timeline.state().seed()),
            false => String::new(),
        };
        if let Some(fork) = timeline.forks().last() {
            about += &format!(" · forked from {} at tick {}", fork.parent, fork.tick);
        }
        let title = Row::default().with_bold(format!(" {}", timeline.title()), Colour::WHITE);
        bar.left(&title.with(about, Colour::MUTED), None);
        bar.targets
    }

    fn draw_track(&self, buffer: &mut Buffer, area: Rect) -> Vec<(Rect, Target)> {
        let mut bar = Bar::new(buffer, area, SURFACE);
        bar.left(&button("[", ""), Some(Key::Char('[')));
        bar.right(&button("]", ""), Some(Key::Char(']')), 0);
        let track = Track::new(bar.rest, &self.head);
        track.draw(bar.buffer, &self.head);
        bar.targets.push((bar.rest, Target::Track(track)));
        bar.targets
    }

    fn draw_buttons(&self, buffer: &mut Buffer, area: Rect) -> Vec<(Rect, Target)> {
        let mut bar = Bar::new(buffer, area, RAISED);
        bar.right(&button("q", "quit"), Some(Key::Char('q')), 8);
        bar.right(&button("?", "help"), Some(Key::Char('?')), 0);
        let play = if self.motion == Motion::Paused { "play " } else { "pause" };
        let (sees_all, has_tool) = (self.sees_all(), self.tool.is_some());
        let keys = [
            (true, "Space", play, Key::Char(' ')),
            (true, "←", "back", Key::Left),
            (true, "→", "step", Key::Right),
            (has_tool && sees_all, ":", "command", Key::Char(':')),
            (sees_all, "Tab", "stages", Key::Tab),
            (sees_all, "w", "why", Key::Char('w')),
            (sees_all, "b", "break", Key::Char('b')),
            (true, "g", "go to", Key::Char('g')),
            (true, "r", "play back", Key::Char('r')),
            (sees_all, "c", "run to a break", Key::Char('c')),
            (sees_all, "/", "find", Key::Char('/')),
            (sees_all, "Enter", "log", Key::Enter),
        ];
        let keys = keys.iter().filter(|key| key.0).map(|&(_, name, what, key)| (name, what, key));
        let placed = widgets::buttons(bar.buffer, bar.rest, &Vec::from_iter(keys));
        bar.targets.extend(placed.into_iter().map(|(area, key)| (area, Target::Key(key))));
        bar.targets
    }

    fn draw_status(&self, buffer: &mut Buffer, regions: &Regions) -> Vec<(Rect, Target)> {
        let mut bar = Bar::new(buffer, regions.status, SURFACE);
        let state = match self.motion {
            Motion::Paused => " ‖ ",
            Motion::Playing { way: Way::On, .. } => " ► ",
            Motion::Playing { way: Way::Back, .. } => " ◄ ",
            Motion::Running(Way::Back) => " « ",
            Motion::Running(Way::On) | Motion::Hunting | Motion::Seeking { .. } => " » ",
        };
        bar.left(&Row::default().with_bold(state, Colour::ACCENT), Some(Key::Char(' ')));
        bar.left(&self.time(), Some(Key::Char('g')));
        let unit = self.head.step_name.unwrap_or("tick");
        let plural = if self.speed == 1.0 { "" } else { "s" };
        let speed = Row::default().with(format!("{} {unit}{plural}/s", self.speed), Colour::MUTED);
        if speed.text().width() + 6 <= bar.rest.width.into() {
            bar.right(&button("+", ""), Some(Key::Char('+')), 0);
            bar.right(&speed, None, 0);
            bar.right(&button("-", ""), Some(Key::Char('-')), 0);
        }
        let Some((news, is_urgent)) = self.news() else { return bar.targets };
        if !is_urgent || widgets::printable(&news.text()).width() <= bar.rest.width.into() {
            bar.left(&news, None);
            return bar.targets;
        }
        // Too long for this line, it goes just above the timeline.
        let screen = bar.buffer.area;
        let lines = widgets::wrapped(&news, screen.width.saturating_sub(2));
        let mut area = Rect {
            y: regions.title.bottom(),
            height: regions.track.y - regions.title.bottom(),
            ..screen
        };
        let area = cut_bottom(&mut area, lines.len().min(NOTICE_LINES_MAX) as u16);
        widgets::fill(bar.buffer, area, RAISED);
        for (line, row) in area.rows().zip(&lines) {
            widgets::row(bar.buffer, Rect { x: line.x + 1, ..line }, row);
        }
        bar.targets
    }

    fn time(&self) -> Row {
        let (head, timeline) = (&self.head, self.timeline());
        let of = |last: u64| format!(" of {last}");
        let mut row = Row::default().with_bold(format!("tick {}", head.tick()), Colour::WHITE);
        if !timeline.is_growing() {
            row = row.with(of(timeline.last_tick()), Colour::MUTED);
        }
        if let Some(steps) = head.steps().filter(|_| head.step > 0) {
            let taken = format!(" + {} {}", steps.name, head.step);
            row = row.with_bold(taken, Colour::WHITE).with(of(steps.count), Colour::MUTED);
        }
        if timeline.is_growing() {
            row = row.with(", live", Colour::MUTED);
        }
        row.with("   ", Colour::TEXT)
    }

    /// A message, or else what there is to say of this tick; and whether it must be read whole.
    fn news(&self) -> Option<(Row, bool)> {
        let (timeline, row) = (self.timeline(), Row::default());
        if let Some(Notice { text, is_fault }) = &self.notice {
            return Some((
                row.with(text, if *is_fault { Colour::BAD } else { Colour::ACCENT }),
                true,
            ));
        }
        if self.head.step > 0 || self.head.stage.is_some() {
            return None;
        }
        match timeline.ending() {
            Some(Ok(outcome)) => return Some((row.with_bold(outcome, Colour::GOOD), true)),
            Some(Err(breakage)) => return Some((row.with_bold(breakage, Colour::BAD), true)),
            None => {}
        }
        let marks = timeline.marks();
        let (_, mark) =
            &marks[marks.binary_search_by_key(&self.head.tick(), |mark| mark.0).ok()?];
        Some((
            row.with(format!("{} ", mark.glyph), mark.colour).with(&mark.text, Colour::TEXT),
            false,
        ))
    }
}
