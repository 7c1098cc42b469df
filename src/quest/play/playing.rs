//! A game on screen: from keys and time to inputs, with its autosave.

use std::{collections::VecDeque, path::PathBuf, time::Duration};

use tickwright_core::{Result, frame::Colour};
use tickwright_quest::{Input, Prompt, TICKS_PER_SECOND, View};
use tickwright_render::{Camera, Key};

use super::{
    computer::Computer,
    keys::{Action, Keys},
    pacing::Pacing,
    run::Run,
    speech::Speech,
};

/// At the computer, letters are for typing.
pub(super) const SHELL_HINT: Key = Key::Ctrl('g');
const AUTOSAVE_TICKS: u64 = 15 * TICKS_PER_SECOND as u64;
const NOTICE_TICKS: u64 = 4 * TICKS_PER_SECOND as u64;
const HEARD_MAX: usize = 100;

/// Where a game is saved.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Home {
    /// It keeps the last save before the ending, to try again from.
    Slot(PathBuf),
    File(PathBuf),
    Nowhere,
}

pub(super) struct Playing {
    pub(super) run: Run,
    pub(super) home: Home,
    pub(super) speech: Speech,
    pub(super) computer: Option<Computer>,
    /// Each with the tick at which it fades.
    pub(super) notices: Vec<(String, Colour, u64)>,
    /// Who said what, the latest first.
    pub(super) heard: VecDeque<(String, String)>,
    pub(super) camera: Option<Camera>,
    pacing: Pacing,
    /// The tick from which an autosave is due.
    save_at: u64,
}

impl Playing {
    pub(super) fn new(run: Run, home: Home) -> Self {
        let (before, save_at) = (run.view.clone(), run.simulation.tick() + AUTOSAVE_TICKS);
        let (speech, computer, notices, heard, camera, pacing) = Default::default();
        let mut playing =
            Self { run, home, speech, computer, notices, heard, camera, pacing, save_at };
        playing.follow(&before);
        playing
    }

    fn is_time_running(&self) -> bool {
        self.run.view.prompt == Prompt::Free && !self.run.is_over()
    }

    pub(super) fn wake_in(&self) -> Option<Duration> {
        self.is_time_running().then(|| self.pacing.due_in())
    }

    /// Takes a key, or time, and plays what is due. Gives an action that is not the game's own.
    pub(super) fn go_on(
        &mut self,
        key: Option<Key>,
        elapsed: Duration,
        keys: &Keys,
    ) -> Result<Option<Action>> {
        self.pacing.pass(elapsed);
        key.into_iter().for_each(|key| self.pacing.offer(key));
        while !self.run.is_over() {
            if let Some(key) = self.pacing.next_key(self.is_time_running()) {
                if let Some(action) = self.press(key, keys)? {
                    self.pacing.forget_keys();
                    return Ok(Some(action));
                }
            } else if self.wake_in() == Some(Duration::ZERO) {
                self.step(&Input::Wait(1))?;
            } else {
                break;
            }
        }
        Ok(None)
    }

    fn press(&mut self, key: Key, keys: &Keys) -> Result<Option<Action>> {
        let action = if key == SHELL_HINT && self.computer.is_some() {
            Some(Action::Hint)
        } else {
            keys.action(key)
        };
        let input = match (&self.run.view.prompt, action) {
            _ if key == Key::Escape => return Ok(action),
            (Prompt::Shell, _) if key == SHELL_HINT => Some(Input::Hint),
            (Prompt::Shell | Prompt::Code, Some(Action::Save)) if key == Key::Ctrl('s') => {
                return Ok(action);
            }
            (Prompt::Shell, _) => {
                self.computer.as_mut().and_then(|it| it.press(key)).map(Input::Type)
            }
            (Prompt::Code, _) => self.speech.press(key, None, &Prompt::Code),
            (Prompt::Free, Some(Action::Walk(direction))) => Some(Input::Move(direction)),
            (Prompt::Free, Some(Action::Interact)) => Some(Input::Act),
            (Prompt::Free, Some(Action::Hint)) => Some(Input::Hint),
            // A line that says what to type stays up while it is typed.
            (Prompt::Line, _)
                if let Some(computer) = &mut self.computer
                    && (computer.is_typing() || action != Some(Action::Interact)) =>
            {
                let Some(line) = computer.press(key) else { return Ok(None) };
                return self.run_line(line).map(|()| None);
            }
            (prompt, _) if self.computer.is_some() => self.speech.press(key, action, prompt),
            (prompt, None | Some(Action::Walk(_) | Action::Interact | Action::Hint)) => {
                self.speech.press(key, action, prompt)
            }
            (_, action) => return Ok(action),
        };
        input.map_or(Ok(None), |input| self.step(&input).map(|()| None))
    }

    /// Lines that were not read yet are gone through one by one, so that the journal has them.
    fn run_line(&mut self, line: String) -> Result<()> {
        for _ in 0..HEARD_MAX {
            match self.run.view.prompt {
                Prompt::Line => self.step(&Input::Act)?,
                Prompt::Shell => return self.step(&Input::Type(line)),
                _ => break,
            }
        }
        Ok(())
    }

    fn step(&mut self, input: &Input) -> Result<()> {
        if self.is_time_running() {
            self.pacing.count_tick();
        }
        // At the computer a tick is a whole line, so notices would cover its text for too long.
        if matches!(input, Input::Type(_)) {
            self.notices.clear();
        }
        let before = self.run.view.clone();
        self.run.step(input)?;
        self.follow(&before);
        let (view, tick) = (&self.run.view, self.run.simulation.tick());
        let is_milestone = view.place != before.place
            || view.goal != before.goal
            || view.items != before.items
            || view.secrets != before.secrets
            || matches!(input, Input::Type(_) | Input::Choose(_));
        if is_milestone {
            self.save_at = tick;
        }
        // A save made under a countdown, or in the last lines before a loss, could never be won from.
        let is_safe =
            view.countdowns.is_empty() && matches!(view.prompt, Prompt::Free | Prompt::Shell);
        if is_safe
            && tick >= self.save_at
            && let Err(error) = self.save()
        {
            self.notify(format!("Not saved: {error}"), Colour::BAD);
        }
        Ok(())
    }

    fn follow(&mut self, before: &View) {
        let (view, tick) = (self.run.view.clone(), self.run.simulation.tick());
        self.notices.retain(|(.., until)| tick < *until);
        self.speech = Speech::default();
        let terminal =
            view.is_in_shell.then(|| self.run.quest.terminal(self.run.simulation.world()));
        self.computer = terminal.flatten().map(|terminal| match self.computer.take() {
            Some(computer) => computer.renewed(terminal),
            None => Computer::new(terminal),
        });
        if view.place != before.place {
            self.camera = None;
        }
        for (item, count) in &view.items {
            if !before.items.iter().any(|(had, earlier)| had == item && earlier >= count) {
                self.notify(format!("Received: {item}"), Colour::GOOD);
            }
        }
        let secrets = view.secrets.iter().zip(&before.secrets);
        for secret in
            secrets.filter_map(|(now, earlier)| now.as_ref().filter(|_| earlier.is_none()))
        {
            self.notify(format!("Secret found: {secret}"), Colour::ACCENT);
        }
        if !view.line.is_empty() {
            self.heard.push_front((view.speaker, view.line));
            self.heard.truncate(HEARD_MAX);
        }
    }

    pub(super) fn notify(&mut self, text: String, colour: Colour) {
        self.notices.retain(|(shown, ..)| *shown != text);
        self.notices.push((text, colour, self.run.simulation.tick() + NOTICE_TICKS));
    }

    /// Gives the file that now holds the game.
    pub(super) fn save(&mut self) -> Result<Option<PathBuf>> {
        self.save_at = self.run.simulation.tick() + AUTOSAVE_TICKS;
        let path = match &self.home {
            Home::Nowhere => return Ok(None),
            Home::Slot(path) if self.run.is_over() => path.with_extension("ending.replay"),
            Home::Slot(path) | Home::File(path) => path.clone(),
        };
        self.run.save(&path).map(|()| Some(path))
    }
}
