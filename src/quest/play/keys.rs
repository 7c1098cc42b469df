//! Which key does what. The player's choices are a CSV file in their config folder.

use std::path::Path;

use tickwright_core::{Problem, Result, text};
use tickwright_quest::{Direction, atlas::Table};
use tickwright_render::Key;

use crate::quest_commands::disk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Walk(Direction),
    Interact,
    Hint,
    Journal,
    Zoom,
    Save,
    Help,
    Menu,
}

/// Each with its name and its default key.
pub(super) const ACTIONS: [(Action, &str, Key); 11] = [
    (Action::Walk(Direction::Up), "up", Key::Up),
    (Action::Walk(Direction::Down), "down", Key::Down),
    (Action::Walk(Direction::Left), "left", Key::Left),
    (Action::Walk(Direction::Right), "right", Key::Right),
    (Action::Interact, "interact", Key::Char(' ')),
    (Action::Hint, "hint", Key::Char('h')),
    (Action::Journal, "journal", Key::Char('j')),
    (Action::Zoom, "zoom", Key::Char('+')),
    (Action::Save, "save", Key::Ctrl('s')),
    (Action::Help, "help", Key::Char('?')),
    (Action::Menu, "menu", Key::Char('m')),
];

const NAMED: [(Key, &str); 14] = [
    (Key::Char(' '), "Space"),
    (Key::Up, "Up"),
    (Key::Down, "Down"),
    (Key::Left, "Left"),
    (Key::Right, "Right"),
    (Key::Tab, "Tab"),
    (Key::Backspace, "Backspace"),
    (Key::Delete, "Delete"),
    (Key::Home, "Home"),
    (Key::End, "End"),
    (Key::PageUp, "PageUp"),
    (Key::PageDown, "PageDown"),
    (Key::Enter, "Enter"),
    (Key::Escape, "Esc"),
];

/// A key for each of [`ACTIONS`], no two alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Keys([Key; ACTIONS.len()]);

impl Default for Keys {
    fn default() -> Self {
        Self(ACTIONS.map(|(.., key)| key))
    }
}

/// Shift and Caps Lock change no key's meaning.
fn plain(key: Key) -> Key {
    match key {
        Key::Char(character) => Key::Char(character.to_lowercase().next().unwrap_or(character)),
        Key::ShiftUp => Key::Up,
        Key::ShiftDown => Key::Down,
        Key::ShiftLeft => Key::Left,
        Key::ShiftRight => Key::Right,
        Key::BackTab => Key::Tab,
        key => key,
    }
}

fn name(key: Key) -> String {
    match (NAMED.iter().find(|(named, _)| *named == key), key) {
        (Some((_, name)), _) => (*name).to_owned(),
        (None, Key::Ctrl(letter)) => format!("Ctrl-{}", letter.to_ascii_uppercase()),
        (None, Key::Char(character)) => character.into(),
        (None, other) => format!("{other:?}"),
    }
}

fn parse(text: &str) -> Option<Key> {
    let lower = text.to_lowercase();
    let named = NAMED.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    named.map(|(key, _)| *key).or_else(|| match lower.strip_prefix("ctrl-") {
        Some(letter) => letter.parse().ok().filter(char::is_ascii_lowercase).map(Key::Ctrl),
        None => lower.parse().ok().map(Key::Char),
    })
}

impl Keys {
    pub(super) fn action(&self, key: Key) -> Option<Action> {
        match plain(key) {
            Key::Enter => Some(Action::Interact),
            Key::Escape => Some(Action::Menu),
            key => self.0.iter().position(|own| *own == key).map(|position| ACTIONS[position].0),
        }
    }

    pub(super) fn key(&self, action: Action) -> Key {
        self.0[ACTIONS.iter().position(|(listed, ..)| *listed == action).expect("all are listed")]
    }

    pub(super) fn name(&self, action: Action) -> String {
        name(self.key(action))
    }

    /// Gives the action at `position` a key that no other has.
    pub(super) fn bind(&mut self, position: usize, key: Key) -> Result<(), String> {
        let mut changed = *self;
        changed.0[position] = plain(key);
        changed.check(position).map(|()| *self = changed)
    }

    fn check(&self, position: usize) -> Result<(), String> {
        let key = self.0[position];
        // The host keeps some of these, and a terminal sends the rest as Backspace, Tab or Enter.
        if matches!(
            key,
            Key::Enter | Key::Escape | Key::Ctrl('c' | 'z' | 'l' | 'h' | 'i' | 'j' | 'm')
        ) {
            return Err(format!("{} has a fixed use", name(key)));
        }
        if parse(&name(key)) != Some(key) {
            return Err("that key cannot be bound".to_owned());
        }
        match (0..ACTIONS.len()).find(|&other| other != position && self.0[other] == key) {
            Some(other) => {
                Err(format!("{} is the key of `{}` already", name(key), ACTIONS[other].1))
            }
            None => Ok(()),
        }
    }

    /// An action that the file leaves out has its default, as all have with no file.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut keys = Self::default();
        if !path.exists() {
            return Ok(keys);
        }
        let table = Table::parse(&path.display().to_string(), &text::read_file(path)?)?;
        let [action, key] = table.columns(["action", "key"])?;
        let names = ACTIONS.map(|(_, name, _)| name);
        let rows = table.body().map(|row| {
            let word = row.word(action);
            let position = names.iter().position(|name| name.eq_ignore_ascii_case(word));
            let position = position.ok_or_else(|| {
                row.problem(action, format!("unknown action `{word}`"))
                    .with_help(text::suggest(word, names))
            })?;
            let unknown = || row.problem(key, format!("unknown key `{}`", row.text(key)));
            keys.0[position] = parse(row.text(key)).ok_or_else(unknown)?;
            Ok((row, position))
        });
        for (row, position) in rows.collect::<Result<Vec<_>, Problem>>()?.into_iter().rev() {
            keys.check(position).map_err(|cause| row.problem(key, cause))?;
        }
        Ok(keys)
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let mut writer = csv::Writer::from_writer(b"action,key\n".to_vec());
        for ((_, action, _), key) in ACTIONS.iter().zip(self.0) {
            writer.write_record([*action, &name(key)]).expect("a Vec has room");
        }
        disk::replace(path, &writer.into_inner().expect("a Vec has room"))
    }
}
