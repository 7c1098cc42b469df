//! The menus, and the pages that they lead to.

use tickwright_core::frame::{Colour, Row};
use tickwright_quest::Prompt;

use super::{
    Player, SIZE_MIN,
    keys::{ACTIONS, Action},
    playing::{Home, Playing},
    screen::BARS,
};
use crate::{
    console::counted,
    quest_commands::sheet::{self, Sheet},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Page {
    Title,
    Pause,
    Slots(Purpose),
    Overwrite(Purpose, usize),
    /// With the position of the action whose new key is awaited.
    Keys(Option<usize>),
    ScreenCheck,
    Help,
    Credits,
    Journal,
    /// With where the game was recorded, or why it was not.
    Ending(String),
    Trouble(String),
    /// The game could not be saved as the player left it.
    Unsaved(String),
}

/// What a slot is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    New,
    Load,
    Copy,
    /// To keep a game that came from a file.
    Adopt,
}

#[derive(Clone, Debug)]
pub(super) enum Command {
    Open(Page),
    Back,
    Continue,
    Use(Purpose, usize),
    Rebind(usize),
    DefaultKeys,
    Leave,
    Abandon,
    Quit,
}

const HELP: &str = "\
Walk up to people and things and interact: the bottom bar says what that would do. \
Your goal is on the line above it. When you are stuck, ask for a hint.

The clock runs while you walk or wait. It stops in conversations, lessons and menus, and at the computer.

The game saves itself as you play.";

const SHELL_HELP: &str = "\
Type `help` for the commands, and `man ls` to learn one. Tab completes a name, Up and Down recall earlier \
lines, PgUp and PgDn scroll, and Ctrl-G gives a hint. `exit` leaves. Ctrl-U abandons a line: unlike in \
Bash, Ctrl-C saves and quits the game.";

impl Player {
    pub(super) fn sheet(&self, page: &Page) -> Sheet<Command> {
        let mut sheet = match (page, &self.playing) {
            (Page::Title, _) => return self.title_menu(),
            (Page::Pause, _) => return self.pause_menu(),
            (Page::Ending(kept), Some(playing)) => return self.ending(playing, kept),
            (Page::Overwrite(purpose, slot), _) => {
                let mut sheet = Sheet::new(format!("Slot {} is in use", slot + 1));
                sheet.entry("Keep it", Command::Back);
                sheet.entry("Replace it", Command::Use(*purpose, *slot));
                return sheet;
            }
            (Page::Unsaved(why), _) => {
                let mut sheet = Sheet::new("The game is not saved");
                sheet.say(why, Colour::BAD);
                sheet.entry("Try again", Command::Leave);
                sheet.entry("Leave without saving", Command::Abandon);
                sheet
            }
            (Page::Slots(purpose), _) => self.slot_list(*purpose),
            (Page::Keys(awaited), _) => self.key_list(*awaited),
            (Page::ScreenCheck, _) => self.screen_check(),
            (Page::Help, _) => self.help(),
            (Page::Credits, _) => self.credits(),
            (Page::Journal, Some(playing)) => journal(playing),
            (Page::Trouble(text), _) => {
                let mut sheet = Sheet::new("Something is wrong");
                sheet.say(text, Colour::BAD);
                sheet
            }
            (Page::Journal | Page::Ending(_), None) => Sheet::new("No game is being played"),
        };
        sheet.entry("Back", Command::Back);
        sheet
    }

    fn title_menu(&self) -> Sheet<Command> {
        let mut sheet = Sheet::new(self.quest.title());
        let has_saves = self.slots.iter().any(|slot| slot.exists());
        if has_saves {
            sheet.entry("Continue", Command::Continue);
        }
        sheet.entry("New game", Command::Open(Page::Slots(Purpose::New)));
        if has_saves {
            sheet.entry("Load a game", Command::Open(Page::Slots(Purpose::Load)));
        }
        sheet.entry("Keys", Command::Open(Page::Keys(None)));
        sheet.entry("Screen check", Command::Open(Page::ScreenCheck));
        sheet.entry("Help", Command::Open(Page::Help));
        sheet.entry("Credits", Command::Open(Page::Credits));
        sheet.entry("Quit", Command::Quit);
        sheet
    }

    fn pause_menu(&self) -> Sheet<Command> {
        let mut sheet = Sheet::new("Paused");
        sheet.entry("Resume", Command::Back);
        sheet.entry("Journal", Command::Open(Page::Journal));
        let is_kept = self.playing.as_ref().is_some_and(|playing| playing.home != Home::Nowhere);
        if is_kept {
            sheet.entry("Save a copy", Command::Open(Page::Slots(Purpose::Copy)));
        }
        sheet.entry("Keys", Command::Open(Page::Keys(None)));
        sheet.entry("Help", Command::Open(Page::Help));
        if self.has_title {
            sheet.entry("Save and go to the title", Command::Leave);
        }
        sheet.entry(if is_kept { "Save and quit" } else { "Stop playing" }, Command::Quit);
        sheet
    }

    fn slot_list(&self, purpose: Purpose) -> Sheet<Command> {
        let mut sheet = Sheet::new(match purpose {
            Purpose::New => "New game: choose a slot",
            Purpose::Load => "Load a game",
            Purpose::Copy => "Save a copy",
            Purpose::Adopt => "Choose a slot to go on in",
        });
        for (slot, path) in self.slots.iter().enumerate() {
            let (note, colour) = match path.exists().then(|| self.load(path)) {
                None => ("empty".to_owned(), Colour::MUTED),
                Some(Err(_)) => ("damaged".to_owned(), Colour::BAD),
                Some(Ok(run)) => {
                    let view = &run.view;
                    (format!("Day {}, {} · {}", view.day, view.time, view.place), Colour::ACCENT)
                }
            };
            let command = match (purpose, path.exists()) {
                (Purpose::Load, false) => continue,
                (Purpose::Load, true) | (_, false) => Command::Use(purpose, slot),
                (_, true) => Command::Open(Page::Overwrite(purpose, slot)),
            };
            sheet.entry_with(format!("Slot {} ", slot + 1), &note, colour, command);
        }
        if purpose != Purpose::Load {
            sheet.cursor = self.slots.iter().position(|path| !path.exists()).unwrap_or(0);
        }
        sheet
    }

    fn key_list(&self, awaited: Option<usize>) -> Sheet<Command> {
        let mut sheet = Sheet::new("Keys");
        let (advice, colour) = match awaited {
            _ if !self.key_refusal.is_empty() => (self.key_refusal.as_str(), Colour::BAD),
            Some(_) => ("Press the new key, or Esc to keep the old one.", Colour::ACCENT),
            None => ("Choose an action and press Enter to change its key.", Colour::MUTED),
        };
        sheet.row(Row::default().with(format!("{advice:<52}"), colour));
        for (position, (action, name, _)) in ACTIONS.into_iter().enumerate() {
            let key =
                if awaited == Some(position) { "…".to_owned() } else { self.keys.name(action) };
            sheet.entry_with(
                format!("{name:<10}"),
                &key,
                Colour::ACCENT,
                Command::Rebind(position),
            );
        }
        sheet.entry("Restore the defaults", Command::DefaultKeys);
        sheet
    }

    fn screen_check(&self) -> Sheet<Command> {
        let mut sheet = Sheet::new("Screen check");
        let (maps, (columns, rows)) = (&self.quest.atlas().maps, self.size);
        let wanted = maps.iter().fold(SIZE_MIN, |(columns, rows), map| {
            (columns.max(map.width * 2), rows.max(map.height + BARS))
        });
        sheet.say(&format!("This screen has {columns} columns and {rows} rows."), Colour::TEXT);
        if columns >= wanted.0 && rows >= wanted.1 {
            sheet.say("Every map fits on it.", Colour::GOOD);
        } else {
            let (columns, rows) = wanted;
            sheet.say(
                &format!("Larger maps will scroll; all fit on {columns} by {rows}."),
                Colour::ACCENT,
            );
        }
        sheet.say("\nThis should fade smoothly, and the shape be square.", Colour::TEXT);
        let shade = |step: u32| Colour(0x203880).mix(Colour(0xffb060), step * 100 / 40);
        for _ in 0..3 {
            let fade = (0..40).fold(Row::default(), |row, step| row.with("█", shade(step)));
            sheet.row(fade.with("    ██████", Colour::GOOD));
        }
        sheet.say("If it has bands, try COLORTERM=truecolor or --window.", Colour::MUTED);
        sheet
    }

    fn help(&self) -> Sheet<Command> {
        let mut sheet = Sheet::new("Help");
        let walking = ACTIONS[..4].iter().map(|(action, ..)| self.keys.name(*action));
        let keys = [
            (walking.collect::<Vec<_>>().join(" "), "walk"),
            (self.keys.name(Action::Interact) + " or Enter", "talk, use, read on"),
            (self.keys.name(Action::Hint), "a hint"),
            (self.keys.name(Action::Journal), "what you have, found and heard"),
            (self.keys.name(Action::Zoom), "zoom"),
            (self.keys.name(Action::Save), "save now"),
            (self.keys.name(Action::Menu) + " or Esc", "the menu"),
        ];
        for (key, what) in keys {
            sheet.row(
                Row::default()
                    .with_bold(format!("{key:>18}  "), Colour::ACCENT)
                    .with(what, Colour::TEXT),
            );
        }
        sheet.heading("Playing");
        sheet.say(HELP, Colour::TEXT);
        sheet.heading("At the computer");
        sheet.say(SHELL_HELP, Colour::TEXT);
        sheet
    }

    fn credits(&self) -> Sheet<Command> {
        let mut sheet = Sheet::new("Credits");
        for credit in self.quest.credits() {
            sheet.heading(&credit.heading);
            credit.lines.iter().for_each(|line| sheet.say(line, Colour::TEXT));
        }
        sheet.heading("Engine");
        sheet.say(concat!("tickwright ", env!("CARGO_PKG_VERSION")), Colour::TEXT);
        sheet
    }

    fn ending(&self, playing: &Playing, kept: &str) -> Sheet<Command> {
        let (view, outcome) = (&playing.run.view, playing.run.simulation.outcome());
        let (title, text, is_win) = match &view.prompt {
            Prompt::Over(ending) => {
                (ending.title.as_str(), ending.text.join("\n\n"), ending.is_win)
            }
            _ => ("The end", outcome.map(|it| it.reason.to_string()).unwrap_or_default(), false),
        };
        let mut sheet = Sheet::new(title);
        sheet.say(&text, Colour::TEXT);
        let (verdict, colour) = if is_win { ("won", Colour::GOOD) } else { ("lost", Colour::BAD) };
        let secrets = match view.secrets.len() {
            0 => String::new(),
            all => format!(
                ", with {} of {}",
                view.secrets.iter().flatten().count(),
                counted(all as u64, "secret")
            ),
        };
        sheet.say(&format!("\nYou have {verdict}{secrets}."), colour);
        if !kept.is_empty() {
            sheet.say(kept, Colour::MUTED);
        }
        sheet.entry("Credits", Command::Open(Page::Credits));
        sheet.entry(
            if self.has_title { "Go to the title" } else { "Stop playing" },
            Command::Abandon,
        );
        sheet
    }
}

fn journal(playing: &Playing) -> Sheet<Command> {
    let (mut sheet, view) = (Sheet::new("Journal"), &playing.run.view);
    if !view.goal.is_empty() {
        sheet.heading("Goal");
        sheet.say(&view.goal, Colour::TEXT);
    }
    sheet.heading("Carrying");
    for (item, count) in &view.items {
        sheet.say(
            &if *count == 1 { item.clone() } else { format!("{item} × {count}") },
            Colour::TEXT,
        );
    }
    if view.items.is_empty() {
        sheet.say("Nothing", Colour::MUTED);
    }
    if !view.secrets.is_empty() {
        let found = view.secrets.iter().flatten();
        sheet.heading(&format!("Secrets: {} of {}", found.clone().count(), view.secrets.len()));
        found.for_each(|secret| sheet.say(secret, Colour::TEXT));
    }
    if !playing.heard.is_empty() {
        sheet.heading("Heard, the latest first");
    }
    for (speaker, line) in &playing.heard {
        let (text, colour) = match speaker.as_str() {
            "" => (line.clone(), Colour::MUTED),
            _ => (format!("{speaker}: {line}"), Colour::TEXT),
        };
        sheet::wrapped(&text, sheet::COLUMNS, colour).into_iter().for_each(|row| sheet.row(row));
    }
    sheet
}
