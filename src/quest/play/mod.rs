//! Playing a quest: the title menu, save slots and settings around a game.

mod computer;
mod keys;
mod pacing;
mod pages;
mod playing;
mod run;
mod screen;
mod speech;
#[cfg(test)]
mod tests;

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use tickwright_core::{Error, Games, Problem, Result, Scenario, Simulation, frame::Colour};
use tickwright_quest::Quest;
use tickwright_render::{
    App, Button, Event, Flow, Key, Mouse, MouseAction, Screen, ratatui::layout::Rect, widgets,
};

pub(super) use self::run::{Folders, Origin, quest_of};
use self::{
    keys::{Action, Keys},
    pages::{Command, Page, Purpose},
    playing::{Home, Playing},
    run::{Run, SLOTS},
};
use super::sheet::{Sheet, wrapped};

/// The fewest columns and rows that a game is played on.
const SIZE_MIN: (u16, u16) = (60, 16);

pub(super) struct Player {
    games: Games,
    quest: Quest,
    /// The quest at tick 0, which is shown behind the title.
    backdrop: Simulation,
    seed: u64,
    folders: Folders,
    slots: [PathBuf; SLOTS],
    keys: Keys,
    key_refusal: String,
    playing: Option<Playing>,
    /// The open menus, the topmost last. The game stands still under any.
    pages: Vec<(Page, Sheet<Command>)>,
    has_title: bool,
    /// Columns a pixel. With none, the largest that shows as much as a terminal of 80 by 24.
    pub(super) scale: Option<u16>,
    size: (u16, u16),
    targets: Vec<(Rect, Key)>,
    /// The file that the last game was left in, and whether it had ended.
    pub(super) kept: Option<(PathBuf, bool)>,
    /// Why the game could not be saved as the host closed.
    pub(super) failure: Option<Error>,
}

impl Player {
    /// At the title menu.
    pub(super) fn new(
        games: &Games,
        scenario: &Scenario,
        seed: u64,
        folders: Folders,
        origin: Origin,
    ) -> Result<Self> {
        let (quest, keys) = (quest_of(scenario)?.clone(), Keys::read(&folders.keys()));
        let mut player = Self {
            games: games.clone(),
            backdrop: Simulation::new(scenario, seed)?,
            slots: folders.slots(origin, scenario.source()),
            keys: keys.clone().unwrap_or_default(),
            key_refusal: String::new(),
            playing: None,
            pages: Vec::new(),
            has_title: true,
            scale: Some(2),
            size: SIZE_MIN,
            targets: Vec::new(),
            kept: None,
            failure: None,
            quest,
            seed,
            folders,
        };
        player.open(Page::Title);
        if let Err(error) = keys {
            player.open(Page::Trouble(format!("{error}\n\nThe default keys are in use.")));
        }
        Ok(player)
    }

    /// Skips the title, for a new game or the rest of `save`. It is kept in `record`, or else in the
    /// slot that it came from, or else in one that the player picks; a new game then in none.
    pub(super) fn skip_title(mut self, save: Option<&Path>, record: Option<&Path>) -> Result<Self> {
        let is_same = |a: &Path, b: &Path| {
            fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
        };
        let is_save = |path: &Path| save.is_some_and(|save| is_same(save, path));
        if let Some(taken) = record.filter(|record| record.exists() && !is_save(record)) {
            let problem = Problem::new("the file exists, and `play` never records over another");
            return Err(problem.in_file(taken.display()).into());
        }
        let home = match (record, self.slots.iter().find(|slot| is_save(slot))) {
            (Some(record), _) => Home::File(record.to_owned()),
            (None, Some(slot)) => Home::Slot(slot.clone()),
            (None, None) => Home::Nowhere,
        };
        let run = save.map_or_else(|| self.start(), |save| self.load(save))?;
        let needs_slot = home == Home::Nowhere && save.is_some();
        self.has_title = matches!(home, Home::Slot(_)) || needs_slot;
        let troubles = self.pages.split_off(1);
        self.begin(run, home)?;
        if needs_slot {
            self.open(Page::Slots(Purpose::Adopt));
        }
        self.pages.extend(troubles);
        Ok(self)
    }

    fn start(&self) -> Result<Run> {
        Run::start(self.backdrop.scenario(), self.seed)
    }

    fn load(&self, path: &Path) -> Result<Run> {
        Run::load(path, &self.games, self.backdrop.scenario())
    }

    fn begin(&mut self, run: Run, home: Home) -> Result<()> {
        let is_older = run.simulation.scenario().source() != self.backdrop.scenario().source();
        let mut playing = Playing::new(run, home);
        if is_older {
            playing.notify(
                "This game goes on in the quest as it was when it began".to_owned(),
                Colour::TEXT,
            );
        }
        if matches!(playing.home, Home::File(_)) {
            playing.save()?;
        }
        self.playing = Some(playing);
        self.pages.clear();
        self.notice_ending();
        Ok(())
    }

    fn open(&mut self, page: Page) {
        let sheet = self.sheet(&page);
        self.pages.push((page, sheet));
    }

    /// Puts `page` in place of the topmost, with the same entry chosen.
    fn reopen(&mut self, page: Page) {
        let mut sheet = self.sheet(&page);
        sheet.cursor = self.pages.pop().map_or(0, |(_, old)| old.cursor);
        self.pages.push((page, sheet));
    }

    fn save(&mut self) -> Result<()> {
        let Some(playing) = &mut self.playing else { return Ok(()) };
        self.kept = playing.save()?.map(|path| (path, playing.run.is_over()));
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Result<Flow> {
        match command {
            Command::Open(page) => self.open(page),
            Command::Back if matches!(self.pages[..], [(Page::Title | Page::Ending(_), _)]) => {}
            Command::Back => _ = self.pages.pop(),
            Command::Continue => {
                let age = |slot: &usize| {
                    fs::metadata(&self.slots[*slot]).and_then(|file| file.modified()).ok()
                };
                let latest = (0..SLOTS).min_by_key(|slot| Reverse(age(slot))).unwrap_or(0);
                self.use_slot(Purpose::Load, latest)?;
            }
            Command::Use(purpose, slot) => self.use_slot(purpose, slot)?,
            Command::Rebind(position) => self.reopen(Page::Keys(Some(position))),
            Command::DefaultKeys => self.set_keys(Keys::default())?,
            Command::Leave | Command::Quit => match self.save() {
                Err(error) => self.reopen(Page::Unsaved(error.to_string())),
                Ok(()) if matches!(command, Command::Quit) => return Ok(Flow::Quit),
                Ok(()) => return self.obey(Command::Abandon),
            },
            Command::Abandon if !self.has_title => return Ok(Flow::Quit),
            Command::Abandon => {
                (self.playing, self.pages) = (None, Vec::new());
                self.open(Page::Title);
            }
        }
        Ok(Flow::Continue)
    }

    fn use_slot(&mut self, purpose: Purpose, slot: usize) -> Result<()> {
        let path = self.slots[slot].clone();
        match (purpose, &mut self.playing) {
            (Purpose::Load, _) => self.begin(self.load(&path)?, Home::Slot(path)),
            (Purpose::New, _) | (_, None) => {
                self.begin(self.start()?, Home::Slot(path))?;
                self.save()
            }
            (Purpose::Copy | Purpose::Adopt, Some(playing)) => {
                playing.run.save(&path)?;
                playing.notify(format!("Saved in slot {}", slot + 1), Colour::GOOD);
                if purpose == Purpose::Adopt {
                    playing.home = Home::Slot(path);
                }
                self.pages.clear();
                // Continue takes the latest save, which must not be the copy.
                self.save()
            }
        }
    }

    fn set_keys(&mut self, keys: Keys) -> Result<()> {
        self.keys = keys;
        self.reopen(Page::Keys(None));
        keys.write(&self.folders.keys())
    }

    fn press(&mut self, key: Key) -> Result<Flow> {
        self.key_refusal.clear();
        let command = match self.pages.last_mut() {
            None => return self.go_on(Some(key), Duration::ZERO),
            Some((Page::Keys(Some(position)), _)) => {
                let (mut keys, position) = (self.keys, *position);
                match keys.bind(position, key) {
                    Ok(()) => self.set_keys(keys)?,
                    Err(_) if key == Key::Escape => self.reopen(Page::Keys(None)),
                    Err(refusal) => {
                        self.key_refusal = format!("{refusal}: press another.");
                        self.reopen(Page::Keys(Some(position)));
                    }
                }
                None
            }
            Some((page, sheet)) => match (page, self.keys.action(key)) {
                _ if matches!(
                    key,
                    Key::Up | Key::Down | Key::Enter | Key::PageUp | Key::PageDown
                ) =>
                {
                    sheet.press(key)
                }
                (_, Some(Action::Menu))
                | (Page::Journal, Some(Action::Journal))
                | (Page::Help, Some(Action::Help)) => Some(Command::Back),
                (_, Some(Action::Interact)) => sheet.press(Key::Enter),
                (_, Some(Action::Walk(way))) => sheet.press(Keys::default().key(Action::Walk(way))),
                _ => sheet.press(key),
            },
        };
        command.map_or(Ok(Flow::Continue), |command| self.obey(command))
    }

    fn click(&mut self, mouse: &Mouse) -> Result<Flow> {
        if let Some((_, sheet)) = self.pages.last_mut() {
            return sheet.click(mouse).map_or(Ok(Flow::Continue), |command| self.obey(command));
        }
        let computer = self.playing.as_mut().and_then(|playing| playing.computer.as_mut());
        match (mouse.action, computer, widgets::hit(&self.targets, mouse.position())) {
            (MouseAction::Press(Button::Left), _, Some(&key)) => return self.press(key),
            (MouseAction::ScrollUp, Some(computer), _) => computer.scroll(3),
            (MouseAction::ScrollDown, Some(computer), _) => computer.scroll(-3),
            _ => {}
        }
        Ok(Flow::Continue)
    }

    fn go_on(&mut self, key: Option<Key>, elapsed: Duration) -> Result<Flow> {
        let scale = self.scale();
        let Some(playing) = &mut self.playing else { return Ok(Flow::Continue) };
        match playing.go_on(key, elapsed, &self.keys)? {
            Some(Action::Menu) => self.open(Page::Pause),
            Some(Action::Journal) => self.open(Page::Journal),
            Some(Action::Help) => self.open(Page::Help),
            Some(Action::Zoom) => self.scale = Some(if scale >= 8 { 2 } else { scale + 2 }),
            Some(Action::Save) => {
                let text =
                    if playing.save()?.is_some() { "Saved" } else { "This game is not kept" };
                playing.notify(text.to_owned(), Colour::GOOD);
            }
            _ => self.notice_ending(),
        }
        Ok(Flow::Continue)
    }

    fn notice_ending(&mut self) {
        if self.playing.as_ref().is_some_and(|playing| playing.run.is_over()) {
            let kept = match (self.save(), &self.kept) {
                (Err(error), _) => format!("The game could not be recorded: {error}"),
                (_, Some(_)) if self.has_title => {
                    "Your slot keeps the last save before this ending.".to_owned()
                }
                _ => String::new(),
            };
            self.open(Page::Ending(kept));
        }
    }

    fn scale(&self) -> u16 {
        let (columns, rows) = self.size;
        self.scale.unwrap_or((columns / 80).min(rows.saturating_sub(screen::BARS) / 21).max(1) * 2)
    }

    fn has_room(&self) -> bool {
        self.size.0 >= SIZE_MIN.0 && self.size.1 >= SIZE_MIN.1
    }

    fn or_trouble(&mut self, result: Result<Flow>) -> Flow {
        result.unwrap_or_else(|error| {
            self.open(Page::Trouble(error.to_string()));
            Flow::Continue
        })
    }
}

impl App for Player {
    fn title(&self) -> String {
        self.quest.title().to_owned()
    }

    fn event(&mut self, event: Event) -> Flow {
        let result = match event {
            Event::Close => {
                self.failure = self.save().err();
                return Flow::Quit;
            }
            Event::Key(key) if self.has_room() => self.press(key),
            Event::Mouse(mouse) if self.has_room() => self.click(&mouse),
            _ => return Flow::Continue,
        };
        self.or_trouble(result)
    }

    fn wake_in(&self) -> Option<Duration> {
        self.playing.as_ref().filter(|_| self.pages.is_empty() && self.has_room())?.wake_in()
    }

    fn advance(&mut self, elapsed: Duration) -> Flow {
        let result = self.wake_in().map_or(Ok(Flow::Continue), |_| self.go_on(None, elapsed));
        self.or_trouble(result)
    }

    fn draw(&mut self, screen: &mut Screen) {
        let area = screen.area();
        let was = std::mem::replace(&mut self.size, (area.width, area.height));
        if !self.has_room() {
            let ((columns, rows), (least_columns, least_rows)) = (self.size, SIZE_MIN);
            let text = format!(
                "The screen is too small: {columns} by {rows}. Make it at least {least_columns} by {least_rows}. The game waits; Ctrl-C saves and quits."
            );
            for (row, line) in
                wrapped(&text, columns.into(), Colour::ACCENT).iter().zip(area.rows())
            {
                widgets::row(&mut screen.buffer, line, row);
            }
            return;
        }
        if was != self.size && matches!(self.pages.last(), Some((Page::ScreenCheck, _))) {
            self.reopen(Page::ScreenCheck);
        }
        let scale = self.scale();
        match &mut self.playing {
            Some(playing) => self.targets = playing.draw(screen, &self.keys, scale),
            None => {
                screen.scene = Some(screen::scene(&self.quest, &self.backdrop, area, scale, None))
            }
        }
        if let Some((_, sheet)) = self.pages.last_mut() {
            sheet.draw(&mut screen.buffer, area);
        }
    }
}
