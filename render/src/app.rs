//! What an interactive program is to its host.

use std::time::Duration;

use crate::Screen;

/// An interactive program that runs alike in a terminal and in a window.
///
/// The host draws it, waits for an event or until [`wake_in`](Self::wake_in) has passed, tells it
/// what came, and draws it again.
pub trait App {
    /// The title of its window.
    fn title(&self) -> String;

    /// Takes an event.
    fn event(&mut self, event: Event) -> Flow;

    /// How soon it wants [`advance`](Self::advance). With `None` the host sleeps until an event.
    fn wake_in(&self) -> Option<Duration> {
        None
    }

    /// Time has passed, which may be less than it asked for. Time spent asleep does not count.
    fn advance(&mut self, _elapsed: Duration) -> Flow {
        Flow::Continue
    }

    /// Draws on a blank screen, which may have any size.
    fn draw(&mut self, screen: &mut Screen);
}

/// Whether an [`App`] goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It does.
    Continue,
    /// It is done.
    Quit,
}

/// What a person did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A key was pressed, or repeats.
    Key(Key),
    /// The mouse was used.
    Mouse(Mouse),
    /// The screen has a new size, which the next `draw` gets.
    Resize,
    /// Ctrl-C, a signal or the window's button. The host stops whatever the answer, so save now.
    Close,
}

/// A key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the keys' names say it all")]
pub enum Key {
    /// A character, with shift applied.
    Char(char),
    /// A lower-case letter with Ctrl. The host keeps `c`, and in a terminal `z`.
    Ctrl(char),
    Enter,
    Escape,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    ShiftLeft,
    ShiftRight,
    ShiftUp,
    ShiftDown,
    Home,
    End,
    PageUp,
    PageDown,
}

/// Something that the mouse did, and where. Places are in characters from the top left corner: a
/// terminal gives the middle of one, such as 3.5, and a window any fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouse {
    /// What it did.
    pub action: MouseAction,
    /// Columns from the left edge.
    pub x: f64,
    /// Rows from the top edge.
    pub y: f64,
}

impl Mouse {
    /// In the middle of a character.
    pub fn at(action: MouseAction, column: u16, row: u16) -> Self {
        Self { action, x: f64::from(column) + 0.5, y: f64::from(row) + 0.5 }
    }

    /// The character that it is over.
    pub fn position(&self) -> ratatui::layout::Position {
        (self.x as u16, self.y as u16).into()
    }
}

/// What the mouse did. Movement with no button down is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseAction {
    /// A button went down.
    Press(Button),
    /// It moved with a button down.
    Drag(Button),
    /// A button came up.
    Release(Button),
    /// The wheel turned a notch away from the person.
    ScrollUp,
    /// The wheel turned a notch toward them.
    ScrollDown,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The main one.
    Left,
    /// The wheel.
    Middle,
    /// The other one.
    Right,
}
