//! From Bevy's keys and mouse to an app's.

use bevy::{
    input::{
        keyboard::{Key as Pressed, KeyboardInput},
        mouse::{MouseButton, MouseScrollUnit, MouseWheel},
    },
    window::WindowEvent,
};

use crate::{Button, Event, Key, Mouse, MouseAction};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 50.0;
const NOTCHES_MAX: usize = 10;

/// What the keyboard and the mouse are doing.
#[derive(Default)]
pub(super) struct Hands {
    shift: bool,
    control: bool,
    /// In the display's logical pixels.
    pointer: [f32; 2],
    held: Option<Button>,
    /// The part of a notch that has not been reported.
    scrolled: f32,
}

impl Hands {
    /// `character` is the size of one, in logical pixels.
    pub fn translate(&mut self, event: &WindowEvent, character: [f32; 2]) -> Vec<Event> {
        let actions = match event {
            WindowEvent::WindowCloseRequested(_) => return vec![Event::Close],
            WindowEvent::KeyboardInput(input) => return self.keys(input),
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                (self.shift, self.control) = (false, false);
                vec![]
            }
            WindowEvent::CursorMoved(moved) => {
                self.pointer = moved.position.into();
                Vec::from_iter(self.held.map(MouseAction::Drag))
            }
            WindowEvent::MouseButtonInput(input) => {
                let button = button(input.button);
                self.held = button.filter(|_| input.state.is_pressed());
                let action =
                    if self.held.is_some() { MouseAction::Press } else { MouseAction::Release };
                Vec::from_iter(button.map(action))
            }
            WindowEvent::MouseWheel(wheel) => self.scroll(wheel),
            _ => vec![],
        };
        let [x, y] = [0, 1].map(|axis| f64::from(self.pointer[axis] / character[axis]));
        actions.into_iter().map(|action| Event::Mouse(Mouse { action, x, y })).collect()
    }

    fn scroll(&mut self, wheel: &MouseWheel) -> Vec<MouseAction> {
        let is_in_pixels = wheel.unit == MouseScrollUnit::Pixel;
        let turned = self.scrolled + if is_in_pixels { wheel.y / PIXELS_A_NOTCH } else { wheel.y };
        self.scrolled = turned.fract();
        let action = if turned > 0.0 { MouseAction::ScrollUp } else { MouseAction::ScrollDown };
        vec![action; (turned.abs() as usize).min(NOTCHES_MAX)]
    }

    fn keys(&mut self, input: &KeyboardInput) -> Vec<Event> {
        let is_down = input.state.is_pressed();
        match input.logical_key {
            Pressed::Shift => self.shift = is_down,
            Pressed::Control | Pressed::Super => self.control = is_down,
            _ => {}
        }
        let typed = match (&input.logical_key, named(&input.logical_key, self.shift)) {
            _ if !is_down => "",
            (_, Some(key)) => return vec![Event::Key(key)],
            (Pressed::Character(letters), _) if self.control => letters,
            _ => input.text.as_deref().unwrap_or_default(),
        };
        let event = |character: char| match character.to_ascii_lowercase() {
            'c' if self.control => Event::Close,
            letter if self.control => Event::Key(Key::Ctrl(letter)),
            _ => Event::Key(Key::Char(character)),
        };
        typed.chars().filter(|character| !character.is_control()).map(event).collect()
    }
}

fn button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        _ => None,
    }
}

fn named(key: &Pressed, shift: bool) -> Option<Key> {
    Some(match key {
        Pressed::Enter => Key::Enter,
        Pressed::Escape => Key::Escape,
        Pressed::Tab if shift => Key::BackTab,
        Pressed::Tab => Key::Tab,
        Pressed::Backspace => Key::Backspace,
        Pressed::Delete => Key::Delete,
        Pressed::ArrowLeft if shift => Key::ShiftLeft,
        Pressed::ArrowRight if shift => Key::ShiftRight,
        Pressed::ArrowUp if shift => Key::ShiftUp,
        Pressed::ArrowDown if shift => Key::ShiftDown,
        Pressed::ArrowLeft => Key::Left,
        Pressed::ArrowRight => Key::Right,
        Pressed::ArrowUp => Key::Up,
        Pressed::ArrowDown => Key::Down,
        Pressed::Home => Key::Home,
        Pressed::End => Key::End,
        Pressed::PageUp => Key::PageUp,
        Pressed::PageDown => Key::PageDown,
        _ => return None,
    })
}
