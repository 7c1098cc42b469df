//! A line to type on, at the bottom of the screen. A wrong answer stays there to be mended.

use ratatui::{buffer::Buffer, layout::Rect, style::Modifier};
use tickwright_core::{
    Problem, Result,
    frame::{Colour, Row},
};
use unicode_width::UnicodeWidthStr;

use super::{Overlay, Target, Viewer, refusal, regions::cut_bottom};
use crate::{Key, widgets};

const CHARACTERS_MAX: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Tick,
    Condition,
    Entity,
    Command,
}

impl Question {
    /// What stands before the answer, and the advice above it.
    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Tick => ("Go to tick ", "A tick such as 120, or +10 or -10 from here"),
            Self::Condition => {
                ("Break when ", "Such as tick == 40, or any(hp < 10 && team == \"Orcs\")")
            }
            Self::Entity => ("Select ", "A name, a number, world, or a field such as 3.hp"),
            Self::Command => (":", "One of the game's commands, which `help` lists"),
        }
    }
}

pub(super) struct Prompt {
    question: Question,
    /// The text on each side of the cursor.
    left: String,
    right: String,
    /// How many answers back ↑ has gone.
    recalled: usize,
    fault: Option<Problem>,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        Self { question, left: String::new(), right: String::new(), recalled: 0, fault: None }
    }

    fn text(&self) -> String {
        format!("{}{}", self.left, self.right)
    }

    fn edit(&mut self, key: Key) {
        let (text, Self { left, right, .. }) = (self.text(), &mut *self);
        match key {
            Key::Char(character) if text.chars().count() < CHARACTERS_MAX => left.push(character),
            Key::Backspace => drop(left.pop()),
            Key::Delete if !right.is_empty() => drop(right.remove(0)),
            Key::Left => left.pop().into_iter().for_each(|moved| right.insert(0, moved)),
            Key::Right if !right.is_empty() => left.push(right.remove(0)),
            Key::Home | Key::Ctrl('a') => (*left, *right) = (String::new(), text.clone()),
            Key::End | Key::Ctrl('e') => (*left, *right) = (text.clone(), String::new()),
            Key::Ctrl('u') => left.clear(),
            Key::Ctrl('k') => right.clear(),
            Key::Ctrl('w') => left.truncate(left.trim_end().rfind(' ').map_or(0, |at| at + 1)),
            _ => {}
        }
        if self.text() != text {
            self.fault = None;
        }
    }

    /// The characters of the text that the fault is about.
    fn culprit(&self) -> Option<(usize, usize)> {
        let place = self.fault.as_ref()?.place.as_ref()?;
        Some((place.column - 1, place.excerpt[place.underline.clone()].chars().count()))
    }

    pub fn draw(&self, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
        let (label, advice) = self.question.words();
        let mut rest = buffer.area;
        let told = match &self.fault {
            None => Row::default().with(advice, Colour::MUTED),
            Some(Problem { message, help, .. }) => {
                Row::default().with_bold(message, Colour::BAD).with(
                    help.as_ref().map(|help| format!("  {help}")).unwrap_or_default(),
                    Colour::TEXT,
                )
            }
        };
        let told = widgets::wrapped(&told, rest.width.saturating_sub(2));
        let has_room = rest.height >= 6;
        let footer = cut_bottom(&mut rest, has_room.into());
        let carets = cut_bottom(&mut rest, u16::from(has_room && self.culprit().is_some()));
        let line = cut_bottom(&mut rest, 1);
        let above = cut_bottom(&mut rest, told.len() as u16);
        let whole = Rect { y: rest.bottom(), height: buffer.area.height - rest.height, ..rest };
        widgets::fill(buffer, whole, widgets::RAISED);
        let indented =
            |line: Rect| Rect { x: line.x + 1, width: line.width.saturating_sub(1), ..line };
        above
            .rows()
            .zip(&told)
            .for_each(|(line, row)| _ = widgets::row(buffer, indented(line), row));

        // A long answer scrolls, to keep the cursor in view.
        let room = usize::from(line.width).saturating_sub(label.len() + 3);
        let mut seen = self.left.as_str();
        while widgets::printable(seen).width() > room {
            seen = &seen[seen.ceil_char_boundary(1)..];
        }
        let row = Row::default().with_bold(label, Colour::ACCENT).with(seen, Colour::WHITE);
        let cursor = line.x + 1 + widgets::row(buffer, indented(line), &row);
        widgets::row(buffer, indented(line), &row.with(&self.right, Colour::WHITE));
        if let Some(cell) = buffer.cell_mut((cursor, line.y)) {
            cell.modifier.insert(Modifier::REVERSED);
        }
        if let Some((start, length)) = self.culprit() {
            let (text, hidden) = (self.text(), self.left.chars().count() - seen.chars().count());
            let columns = |from: usize, to: usize| {
                let part: String = text.chars().take(to).skip(from.max(hidden)).collect();
                widgets::printable(&part).width()
            };
            let marks = " ".repeat(label.len() + columns(0, start))
                + &"^".repeat(columns(start, start + length).max(1));
            widgets::row(buffer, indented(carets), &Row::default().with_bold(marks, Colour::BAD));
        }
        let keys = [
            ("Enter", "done", Key::Enter),
            ("Esc", "cancel", Key::Escape),
            ("↑", "earlier", Key::Up),
        ];
        let buttons = widgets::buttons(buffer, footer, &keys).into_iter();
        let buttons = buttons.map(|(area, key)| (area, Target::Key(key)));
        [(whole, Target::Dialog)].into_iter().chain(buttons).collect()
    }
}

impl Viewer {
    pub(super) fn press_on_prompt(&mut self, mut prompt: Prompt, key: Key) {
        let (question, text) = (prompt.question, prompt.text());
        match key {
            Key::Escape => return,
            Key::Enter if text.trim().is_empty() => return,
            Key::Enter => {
                let Err(error) = self.answer(question, &text) else {
                    self.typed.retain(|known| (known.0, &known.1) != (question, &text));
                    return self.typed.push((question, text));
                };
                prompt.fault = error.problems().first().cloned();
                // The cursor goes to the end of what is wrong, which also brings that into view.
                if let Some((start, length)) = prompt.culprit() {
                    prompt.left = text.chars().take(start + length).collect();
                    prompt.right = text.chars().skip(start + length).collect();
                }
            }
            Key::Up | Key::Down => {
                let earlier = self.typed.iter().rev().filter(|(asked, _)| *asked == question);
                let answers: Vec<&str> =
                    [""].into_iter().chain(earlier.map(|(_, text)| &**text)).collect();
                let recalled =
                    prompt.recalled.saturating_add_signed(if key == Key::Up { 1 } else { -1 });
                if let Some(&answer) = answers.get(recalled).filter(|_| recalled != prompt.recalled)
                {
                    prompt = Prompt { left: answer.to_owned(), recalled, ..Prompt::new(question) };
                }
            }
            key => prompt.edit(key),
        }
        self.overlay = Some(Overlay::Prompt(prompt));
    }

    fn answer(&mut self, question: Question, text: &str) -> Result<()> {
        match question {
            Question::Condition => self.break_on(text),
            Question::Entity => self.select(text),
            Question::Command => self.begin_command(text),
            Question::Tick => {
                let text = text.trim().replace(['_', ','], "");
                let tick = match text.starts_with(['+', '-']) {
                    true => text.parse().ok().map(|by| self.head.tick().saturating_add_signed(by)),
                    false => text.parse().ok(),
                };
                let tick =
                    tick.ok_or_else(|| refusal("expected a whole number, such as 120 or +10"))?;
                let last = self.timeline().last_tick();
                if tick > last && !self.timeline().is_growing() {
                    self.say(format!("There is no tick {tick}: the run ends at tick {last}"));
                }
                self.set_out(tick, 0.0)
            }
        }
    }
}
