//! The in-game computer's screen: scrollback, a line to type on, history and completion.

use tickwright_core::frame::{Colour, Row};
use tickwright_quest::Terminal;
use tickwright_render::{
    Key,
    ratatui::{
        buffer::Buffer,
        layout::{Margin, Rect},
    },
    widgets,
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::quest_commands::line::{Line, draw_cursor};

const GLASS: Colour = Colour(0x070b0a);

pub(super) struct Computer {
    terminal: Terminal,
    line: Line,
    /// How far back in the history the line comes from, and what was being typed before.
    recalled: Option<(usize, String)>,
    /// What the last Tab could not choose between.
    choices: Vec<String>,
    /// Rows scrolled back.
    back: usize,
    height: usize,
}

impl Computer {
    pub(super) fn new(terminal: Terminal) -> Self {
        Self {
            terminal,
            line: Line::default(),
            recalled: None,
            choices: Vec::new(),
            back: 0,
            height: 0,
        }
    }

    /// Shows the computer as it is now, and keeps what is being typed.
    pub(super) fn renewed(self, terminal: Terminal) -> Self {
        Self { terminal, ..self }
    }

    pub(super) fn is_typing(&self) -> bool {
        !self.line.text().is_empty()
    }

    pub(super) fn scroll(&mut self, rows: isize) {
        self.back = self.back.saturating_add_signed(rows);
    }

    /// Gives the line to run, if the key ends one.
    pub(super) fn press(&mut self, key: Key) -> Option<String> {
        let page = self.height.saturating_sub(2).max(1) as isize;
        if matches!(key, Key::PageUp | Key::PageDown) {
            self.scroll(if key == Key::PageUp { page } else { -page });
            return None;
        }
        self.back = 0;
        self.choices.clear();
        match key {
            Key::Enter => {
                self.recalled = None;
                return Some(self.line.take());
            }
            Key::Ctrl('d') if self.line.text().is_empty() => return Some("exit".to_owned()),
            Key::Up | Key::Ctrl('p') => self.recall(1),
            Key::Down | Key::Ctrl('n') => self.recall(-1),
            Key::Tab => {
                let completion = self.terminal.shell.complete(self.line.before_cursor());
                self.line.insert(&completion.insert);
                self.choices = completion.choices;
            }
            key => self.line.press(key),
        }
        None
    }

    fn recall(&mut self, further: isize) {
        let history = self.terminal.shell.history();
        let (back, draft) = self.recalled.take().unwrap_or_else(|| (0, self.line.take()));
        let back = back.saturating_add_signed(further).min(history.len());
        self.line = Line::new(history.get(history.len() - back).unwrap_or(&draft));
        self.recalled = (back > 0).then_some((back, draft));
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer, area: Rect, has_cursor: bool) {
        widgets::fill(buffer, area, GLASS);
        let area = area.inner(Margin::new(1, 0));
        let (columns, prompt) = (usize::from(area.width), self.terminal.shell.prompt());
        self.height = area.height.into();
        let typed = format!("{prompt}{} ", self.line.text());
        let choices = textwrap::fill(&self.choices.join("  "), columns.max(1));
        let user = prompt.split(':').next().unwrap_or_default();

        // From the bottom up, so that a long scrollback costs only what is shown.
        let under = choices.lines().take(self.height / 2).collect::<Vec<_>>();
        let mut rows: Vec<Row> =
            under.iter().rev().map(|it| Row::default().with(*it, Colour::MUTED)).collect();
        let before_cursor = format!("{prompt}{} ", self.line.before_cursor());
        let cursor = fold(&before_cursor, columns);
        let cursor_row = under.len() + fold(&typed, columns).len() - cursor.len();
        for line in [typed.as_str()].into_iter().chain(self.terminal.screen.lines().rev()) {
            let lead = line.find("$ ").filter(|_| line.starts_with(user)).map_or(0, |at| at + 1);
            for (position, piece) in fold(line, columns).into_iter().enumerate().rev() {
                let (head, rest) =
                    piece.split_at(if position == 0 { lead.min(piece.len()) } else { 0 });
                rows.push(Row::default().with_bold(head, Colour::GOOD).with(rest, Colour::TEXT));
            }
            if rows.len() >= self.back + self.height {
                break;
            }
        }
        self.back = self.back.min(rows.len().saturating_sub(self.height));
        let shown = rows.iter().enumerate().skip(self.back).take(self.height).rev();
        for ((position, row), line) in shown.zip(area.rows()) {
            widgets::row(buffer, line, row);
            if has_cursor && position == cursor_row {
                draw_cursor(buffer, line, cursor.last().map_or(0, |last| last.width() as u16 - 1));
            }
        }
    }
}

/// Breaks a line at the screen's edge, as a terminal does.
fn fold(line: &str, columns: usize) -> Vec<&str> {
    let (mut pieces, mut start, mut used) = (Vec::new(), 0, 0);
    for (offset, character) in line.char_indices() {
        let width = character.width().unwrap_or(0);
        if used + width > columns && used > 0 {
            pieces.push(&line[start..offset]);
            (start, used) = (offset, 0);
        }
        used += width;
    }
    pieces.push(&line[start..]);
    pieces
}
