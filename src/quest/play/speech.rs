//! The box that shows a line, a question or a code to type.

use tickwright_core::frame::{Colour, Row};
use tickwright_quest::{Direction, Input, Prompt, View};
use tickwright_render::{
    Key,
    ratatui::{buffer::Buffer, layout::Rect},
    widgets,
};

use super::keys::Action;
use crate::quest_commands::{
    line::Line,
    sheet::{point_at, wrapped},
};

const COLUMNS_MAX: u16 = 72;

#[derive(Default)]
pub(super) struct Speech {
    option: usize,
    code: Line,
    /// The first row shown of a text that is too long for the screen.
    top: usize,
    /// As last drawn: where the next page starts, if it is to be read before going on.
    next_page: Option<usize>,
    /// Whether another option was chosen since the last drawing.
    has_moved: bool,
}

impl Speech {
    pub(super) fn press(
        &mut self,
        key: Key,
        action: Option<Action>,
        prompt: &Prompt,
    ) -> Option<Input> {
        let confirms = key == Key::Enter || action == Some(Action::Interact);
        if confirms && let Some(next) = self.next_page.take() {
            self.top = next;
            return None;
        }
        let goes = |arrow, way| key == arrow || action == Some(Action::Walk(way));
        match (prompt, key) {
            (Prompt::Line, _) if confirms => return Some(Input::Act),
            (Prompt::Code, Key::Enter) => return Some(Input::Type(self.code.take())),
            (Prompt::Code, _) => self.code.press(key),
            (Prompt::Choice(_), _) if confirms => {
                return Some(Input::Choose(self.option as u8 + 1));
            }
            (Prompt::Choice(options), Key::Char(digit @ '1'..='9')) => {
                let number = digit as u8 - b'0';
                return (usize::from(number) <= options.len()).then_some(Input::Choose(number));
            }
            (Prompt::Choice(options), _) if goes(Key::Up, Direction::Up) => {
                self.option =
                    (self.option + options.len().saturating_sub(1)) % options.len().max(1);
                (self.has_moved, self.next_page) = (true, None);
            }
            (Prompt::Choice(options), _) if goes(Key::Down, Direction::Down) => {
                self.option = (self.option + 1) % options.len().max(1);
                (self.has_moved, self.next_page) = (true, None);
            }
            _ => {}
        }
        None
    }

    /// At the top or the bottom of `area`. Gives the rows that it takes, and adds what a click presses.
    pub(super) fn draw(
        &mut self,
        buffer: &mut Buffer,
        (area, at_top): (Rect, bool),
        view: &View,
        targets: &mut Vec<(Rect, Key)>,
    ) -> u16 {
        if matches!(view.prompt, Prompt::Free | Prompt::Shell | Prompt::Over(_)) {
            return 0;
        }
        let columns = area.width.saturating_sub(6).min(COLUMNS_MAX);
        let text = wrapped(&view.line.replace('\t', "    "), columns.into(), Colour::TEXT);
        let mut rows: Vec<(Row, Option<Key>)> = text.into_iter().map(|row| (row, None)).collect();
        match &view.prompt {
            Prompt::Choice(options) => {
                for ((position, option), digit) in options.iter().enumerate().zip('1'..) {
                    let lines =
                        wrapped(option, usize::from(columns).saturating_sub(5), Colour::TEXT);
                    for (number, line) in lines.into_iter().enumerate() {
                        let lead =
                            if number == 0 { format!("  {digit}. ") } else { "     ".to_owned() };
                        let row = Row {
                            is_current: position == self.option,
                            ..Row::plain(lead + &line.text())
                        };
                        rows.push((row, Some(Key::Char(digit))));
                    }
                }
            }
            Prompt::Code => rows.push((Row::default().with_bold("> ", Colour::ACCENT), None)),
            _ => {}
        }
        let room = rows.len().min(area.height.saturating_sub(2).into());
        let height = room as u16 + 2;
        let y = if at_top { area.y } else { area.bottom().saturating_sub(height) };
        let inside = widgets::dialog(
            buffer,
            Rect { y, height, ..area },
            &view.speaker,
            columns,
            room as u16,
        );
        if view.speaker.is_empty() {
            let gap = Rect::new(inside.x.saturating_sub(1), y, 2, 1);
            widgets::row(buffer, gap, &Row::default().with("──", Colour::MUTED));
        }
        let first = rows.iter().position(|(row, _)| row.is_current);
        let end =
            rows.iter().rposition(|(row, _)| row.is_current).map_or(rows.len(), |last| last + 1);
        if let Some(first) = first.filter(|_| std::mem::take(&mut self.has_moved)) {
            // The first option brings back as much of the question as fits.
            let from = if self.option == 0 { 0 } else { self.top };
            self.top = from.max(end.saturating_sub(room)).min(first);
        }
        self.top = self.top.min(rows.len() - room);
        let below = self.top + room;
        // A page never turns past the start of the chosen option.
        let stop = first.filter(|&first| first > self.top).unwrap_or(below);
        self.next_page = (below < end).then_some(below.min(stop));
        if below < rows.len() || view.prompt == Prompt::Line {
            let corner = Rect::new(inside.right().saturating_sub(3), inside.bottom(), 3, 1);
            widgets::row(buffer, corner, &Row::default().with_bold(" ▼ ", Colour::ACCENT));
        }
        if self.next_page.is_some() || view.prompt == Prompt::Line {
            targets.push((area, Key::Enter));
        }
        for ((position, (row, key)), line) in
            rows.iter().enumerate().skip(self.top).zip(inside.rows())
        {
            widgets::row(buffer, line, row);
            if Some(position) == first {
                point_at(buffer, line);
            }
            targets.extend(key.map(|key| (line, key)));
        }
        if let Some(last) = inside
            .rows()
            .next_back()
            .filter(|_| view.prompt == Prompt::Code && self.next_page.is_none())
        {
            self.code
                .draw(buffer, Rect { x: last.x + 2, width: last.width.saturating_sub(2), ..last });
        }
        height
    }
}
