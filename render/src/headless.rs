//! A host with no terminal and no clock, for tests.

use std::time::Duration;

use ratatui::buffer::Buffer;
use tickwright_core::frame::Point;
use unicode_width::UnicodeWidthStr;

use crate::{App, Button, Event, Flow, Key, Mouse, MouseAction, Screen};

/// Drives an [`App`] as a person would, and reads its screen. It is drawn after every event.
pub struct Headless<A> {
    /// The app.
    pub app: A,
    screen: Screen,
    has_quit: bool,
}

impl<A: App> Headless<A> {
    /// Starts an app on a screen of this size.
    pub fn new(app: A, columns: u16, rows: u16) -> Self {
        let mut host = Self { app, screen: Screen::new(columns, rows), has_quit: false };
        host.redraw(Flow::Continue);
        host
    }

    fn redraw(&mut self, flow: Flow) -> &mut Self {
        self.has_quit |= flow == Flow::Quit;
        self.screen = Screen::new(self.screen.area().width, self.screen.area().height);
        self.app.draw(&mut self.screen);
        self
    }

    /// Sends any event.
    pub fn send(&mut self, event: Event) -> &mut Self {
        let flow = self.app.event(event);
        self.redraw(flow)
    }

    /// Presses a key.
    pub fn press(&mut self, key: Key) -> &mut Self {
        self.send(Event::Key(key))
    }

    /// Presses a key for each character; `\n` is Enter.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            self.press(if character == '\n' { Key::Enter } else { Key::Char(character) });
        }
        self
    }

    /// Uses the mouse over a character.
    pub fn mouse(&mut self, action: MouseAction, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(Mouse::at(action, column, row)))
    }

    /// Presses and releases the left button over a character.
    pub fn click(&mut self, column: u16, row: u16) -> &mut Self {
        self.mouse(MouseAction::Press(Button::Left), column, row);
        self.mouse(MouseAction::Release(Button::Left), column, row)
    }

    /// Clicks where `text` first is on the screen. Panics if it is nowhere.
    pub fn click_text(&mut self, text: &str) -> &mut Self {
        let screen = self.text();
        let found = (0..)
            .zip(screen.lines())
            .find_map(|(row, line)| Some((line[..line.find(text)?].width() as u16, row)));
        let (column, row) = found.unwrap_or_else(|| panic!("no {text:?} in\n{screen}"));
        self.click(column, row)
    }

    /// Clicks a square of the scene. Panics if there is no scene.
    pub fn click_square(&mut self, square: Point) -> &mut Self {
        let (x, y) = self.screen.scene.as_ref().expect("a scene").camera.middle_of(square);
        for action in [MouseAction::Press(Button::Left), MouseAction::Release(Button::Left)] {
            self.send(Event::Mouse(Mouse { action, x, y }));
        }
        self
    }

    /// Changes the size of the screen.
    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.screen = Screen::new(columns, rows);
        self.send(Event::Resize)
    }

    /// Lets time pass at once, waking the app as often as it asks, until it sleeps or quits.
    pub fn wait(&mut self, mut time: Duration) -> &mut Self {
        while let Some(wanted) = self.app.wake_in().filter(|_| !time.is_zero() && !self.has_quit) {
            let elapsed = wanted.max(Duration::from_millis(1)).min(time);
            time -= elapsed;
            self.has_quit = self.app.advance(elapsed) == Flow::Quit;
        }
        self.redraw(Flow::Continue)
    }

    /// Whether the app has asked to quit.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// What the app last drew.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// What a terminal with colour shows.
    pub fn buffer(&self) -> Buffer {
        self.screen.clone().flatten(true)
    }

    /// What a blank terminal with true colour is sent to show it.
    pub fn output(&self) -> String {
        crate::terminal::whole_output(self.buffer())
    }

    /// What a terminal without colour shows, as lines with no spaces at their ends.
    pub fn text(&self) -> String {
        let buffer = self.screen.clone().flatten(false);
        let mut text = String::new();
        for row in buffer.content.chunks(buffer.area.width.max(1).into()) {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += cell.symbol().width().max(1);
            }
            text += line.trim_end();
            text.push('\n');
        }
        text
    }
}
