//! Reads the keyboard and the mouse, on a thread that sleeps until they are used.

use std::{sync::mpsc::Sender, thread, time::Duration};

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::Message;
use crate::{Button, Event, Key, Mouse, MouseAction};

/// How long the thread waits before it looks whether it is still wanted. On Unix it is woken.
const PATIENCE: Duration = Duration::from_millis(if cfg!(unix) { 3_600_000 } else { 250 });

/// Sends what comes for as long as `is_wanted`.
pub(super) fn listen(sender: Sender<Message>, is_wanted: impl Fn() -> bool + Send + 'static) {
    thread::spawn(move || {
        while is_wanted() {
            let read = event::poll(PATIENCE).and_then(|has| has.then(event::read).transpose());
            let Ok(read) = read else {
                let _ = sender.send(Message::Event(Event::Close));
                return;
            };
            if read.and_then(translate).is_some_and(|message| sender.send(message).is_err()) {
                return;
            }
        }
    });
}

fn translate(event: event::Event) -> Option<Message> {
    Some(match event {
        event::Event::Key(pressed) if pressed.kind != KeyEventKind::Release => {
            match key(pressed)? {
                Key::Ctrl('c') => Message::Event(Event::Close),
                Key::Ctrl('l') => Message::Repaint,
                #[cfg(unix)]
                Key::Ctrl('z') => Message::Suspend,
                key => Message::Event(Event::Key(key)),
            }
        }
        event::Event::Mouse(used) => Message::Event(Event::Mouse(mouse(used)?)),
        event::Event::Resize(..) => Message::Event(Event::Resize),
        _ => return None,
    })
}

fn key(event: KeyEvent) -> Option<Key> {
    let shift = event.modifiers.contains(KeyModifiers::SHIFT);
    Some(match event.code {
        KeyCode::Char(letter) if event.modifiers == KeyModifiers::CONTROL => match letter {
            'h' => Key::Backspace,
            'j' => Key::Enter,
            _ => Key::Ctrl(letter),
        },
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Escape,
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Left if shift => Key::ShiftLeft,
        KeyCode::Right if shift => Key::ShiftRight,
        KeyCode::Up if shift => Key::ShiftUp,
        KeyCode::Down if shift => Key::ShiftDown,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}

fn mouse(event: MouseEvent) -> Option<Mouse> {
    let button = |button| match button {
        MouseButton::Left => Button::Left,
        MouseButton::Middle => Button::Middle,
        MouseButton::Right => Button::Right,
    };
    let action = match event.kind {
        MouseEventKind::Down(which) => MouseAction::Press(button(which)),
        MouseEventKind::Drag(which) => MouseAction::Drag(button(which)),
        MouseEventKind::Up(which) => MouseAction::Release(button(which)),
        MouseEventKind::ScrollUp => MouseAction::ScrollUp,
        MouseEventKind::ScrollDown => MouseAction::ScrollDown,
        _ => return None,
    };
    Some(Mouse::at(action, event.column, event.row))
}
