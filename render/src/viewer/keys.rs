//! What the keys do.

use tickwright_core::{Result, frame::Pick};

use super::{
    Overlay, SideChange, Viewer,
    motion::{self, Motion, Way},
    prompt::{Prompt, Question},
    refusal, selection,
};
use crate::{Flow, Key};

impl Viewer {
    pub(super) fn press(&mut self, key: Key) -> Flow {
        self.notice = None;
        if self.side_change == SideChange::Offered && key != Key::Char('v') {
            self.side_change = SideChange::Guarded;
        }
        let done = match (self.overlay.take(), key) {
            (None, Key::Char('q')) => return Flow::Quit,
            (None, _) => self.press_on_picture(key),
            (Some(Overlay::Sheet(sheet)), _) => self.press_on_sheet(sheet, key),
            (Some(Overlay::Prompt(prompt)), _) => {
                self.press_on_prompt(prompt, key);
                Ok(())
            }
            (Some(Overlay::Help(scroll)), Key::Up | Key::Down) => {
                let by = if key == Key::Down { 1 } else { -1 };
                self.overlay = Some(Overlay::Help(scroll.saturating_add_signed(by)));
                Ok(())
            }
            (Some(Overlay::Help(_)), Key::Escape | Key::Enter | Key::Char('q' | '?')) => Ok(()),
            (Some(Overlay::Help(_)), _) => self.press_on_picture(key),
        };
        self.report(done);
        Flow::Continue
    }

    fn press_on_picture(&mut self, key: Key) -> Result<()> {
        if let Key::Char(character) = key
            && self.offer_to_tool(character)?
        {
            return Ok(());
        }
        let way = match key {
            Key::Left | Key::ShiftLeft | Key::PageUp | Key::BackTab | Key::Up => Way::Back,
            Key::Char(',' | '<' | '[' | 'r' | 'C' | 'E') => Way::Back,
            _ => Way::On,
        };
        let is_staged = self.head.stage.is_some();
        match key {
            Key::Char(' ' | 'r') => self.toggle_play(way)?,
            Key::Left | Key::Right if is_staged => {
                self.step(way, |this| this.head.step_stage(way))?
            }
            Key::Tab | Key::BackTab => {
                self.check_sees_all()?;
                self.step(way, |this| this.head.step_stage(way))?;
            }
            Key::Left | Key::Right | Key::Char(',' | '.') => {
                self.step(way, |this| this.head.walk(way, 1))?
            }
            Key::ShiftLeft | Key::ShiftRight | Key::Char('<' | '>') => {
                self.step(way, |this| Ok(this.head.stride(way, u64::MAX)? > 0))?;
            }
            Key::PageUp | Key::PageDown => {
                let steps = if self.head.step_name.is_some() {
                    (self.speed as u64).clamp(10, 100_000)
                } else {
                    10
                };
                self.step(way, |this| this.head.walk(way, steps))?;
            }
            Key::Char('[' | ']') => self.go_to_mark(way)?,
            Key::Home => self.set_out(0, 0.0)?,
            Key::End => self.set_out(u64::MAX, 0.0)?,
            Key::Char('+' | '=') => self.set_speed(motion::notch(self.speed, true)),
            Key::Char('-' | '_') => self.set_speed(motion::notch(self.speed, false)),
            Key::Char('c' | 'C') => self.start(Motion::Running(way)),
            Key::Char('g') => self.ask(Question::Tick)?,
            Key::Char('b') => self.ask(Question::Condition)?,
            Key::Char('/') => self.ask(Question::Entity)?,
            Key::Char(':') if self.tool.is_some() => self.ask(Question::Command)?,
            Key::Char('x') => {
                self.check_sees_all()?;
                let told = self.breaks.toggle_watch(&self.subject()?);
                self.say(told);
            }
            Key::Char('u') => {
                let told = self.breaks.remove_last();
                self.say(told.ok_or_else(|| refusal("there is no break to remove"))?);
            }
            Key::Char('e' | 'E') => self.select_entity(way)?,
            Key::Up | Key::Down => self.select_field(way)?,
            Key::Char('w') => self.ask_why()?,
            Key::Enter => self.open_list()?,
            Key::Char('z') => {
                self.picture.iter().for_each(|picture| self.view.aim(&picture.frame));
                self.view.zoom(true, None);
            }
            Key::Char('Z') => self.view.zoom(false, None),
            Key::Char('0') => self.view.fit(),
            Key::Char('h' | 'j' | 'k' | 'l') if !self.view.is_zoomed() => {
                self.say("Everything is in view; z zooms in");
            }
            Key::Char('h') => self.view.nudge(-1.0, 0.0),
            Key::Char('j') => self.view.nudge(0.0, 1.0),
            Key::Char('k') => self.view.nudge(0.0, -1.0),
            Key::Char('l') => self.view.nudge(1.0, 0.0),
            Key::Char('v') => match self.timeline().points_of_view().len() {
                0 | 1 => self.say("This game hides nothing, so it has one point of view"),
                _ if self.side_change == SideChange::Guarded => {
                    self.side_change = SideChange::Offered;
                    self.say("That shows what this side cannot see: press v again to go on");
                }
                count => {
                    self.side_change = SideChange::Free;
                    self.take_side((self.look.point_of_view + 1) % count);
                }
            },
            Key::Char('t') => self.shows_panels = !self.shows_panels,
            Key::Char('?') => self.pause_for(Overlay::Help(0)),
            Key::Escape
                if matches!(
                    self.motion,
                    Motion::Running(_) | Motion::Seeking { .. } | Motion::Hunting
                ) =>
            {
                self.motion = Motion::Paused;
            }
            Key::Escape if self.look.selected.is_none() => self.head.stage = None,
            Key::Escape => self.look.selected = None,
            _ => {}
        }
        Ok(())
    }

    /// True if the game's tool took the key.
    fn offer_to_tool(&mut self, key: char) -> Result<bool> {
        // The tool does not know of the viewer's breaks, so with any these keys are the viewer's.
        let is_ours = matches!(key, 'c' | 'C' | 'u') && !self.breaks.is_empty() || !self.sees_all();
        let look = self.look();
        let Some(tool) = self.tool.as_mut().filter(|_| !is_ours) else { return Ok(false) };
        let reply = self.head.timeline.consult(|moment| tool.press(key, moment, &look))?;
        reply.map_or(Ok(false), |reply| self.obey(reply).map(|()| true))
    }

    pub(super) fn pause_for(&mut self, overlay: Overlay) {
        (self.motion, self.overlay) = (Motion::Paused, Some(overlay));
    }

    fn ask(&mut self, question: Question) -> Result<()> {
        if question != Question::Tick {
            self.check_sees_all()?;
        }
        self.pause_for(Overlay::Prompt(Prompt::new(question)));
        Ok(())
    }

    fn toggle_play(&mut self, way: Way) -> Result<()> {
        let is_turning =
            matches!(self.motion, Motion::Playing { way: Way::On, .. }) && way == Way::Back;
        if self.motion != Motion::Paused && !is_turning {
            self.motion = Motion::Paused;
            return Ok(());
        }
        // From the end it starts again, and shows the start for as long as any other tick.
        let restarts = way == Way::On && self.timeline().is_at_end();
        if restarts {
            self.head.seek(0, 0)?;
        }
        self.start(Motion::Playing { way, owed: if restarts { 0.0 } else { 1.0 } });
        Ok(())
    }

    /// Pauses, and makes a move that gives false if it has nowhere to go.
    fn step(&mut self, way: Way, step: impl FnOnce(&mut Self) -> Result<bool>) -> Result<()> {
        self.motion = Motion::Paused;
        match (step(self)?, way) {
            (true, _) => {}
            (false, Way::Back) => self.say("This is the start"),
            (false, Way::On) if self.timeline().is_growing() => {
                self.say("A player has paused the run")
            }
            // The status line already says how it ended.
            (false, Way::On) => self.head.stage = None,
        }
        Ok(())
    }

    fn go_to_mark(&mut self, way: Way) -> Result<()> {
        let (marks, now) = (self.timeline().marks(), self.head.time());
        let mark = match way {
            Way::On => marks.iter().find(|(tick, _)| *tick as f64 > now),
            Way::Back => marks.iter().rfind(|(tick, _)| (*tick as f64) < now),
        };
        let has_more = self.timeline().is_growing() || self.is_surveying;
        match (mark, way) {
            (Some(&(tick, _)), _) => return self.go_to(tick, 0),
            (None, Way::On) if has_more => self.start(Motion::Hunting),
            (None, Way::On) => self.say("There is no later mark"),
            (None, Way::Back) => self.say("There is no earlier mark"),
        }
        Ok(())
    }

    /// What is selected; or else what is at the frame's focus, or the only entity that there is.
    pub(super) fn subject(&self) -> Result<Pick> {
        let frame = self.picture.as_ref().map(|picture| &picture.frame);
        let focused = || frame.and_then(|frame| frame.pick_at(frame.focus?));
        let only = || {
            let [first, last] = [Way::On, Way::Back]
                .map(|way| selection::next_entity(self.head.shown_state(), None, way));
            first.filter(|first| Some(first) == last.as_ref())
        };
        let subject = self.look.selected.clone().or_else(focused).or_else(only);
        subject.ok_or_else(|| refusal("select something first: click it, or press e or /"))
    }

    fn select_entity(&mut self, way: Way) -> Result<()> {
        self.check_sees_all()?;
        let (state, selected) = (self.head.shown_state(), self.look.selected.as_ref());
        self.look.selected = selection::next_entity(state, selected, way);
        Ok(())
    }

    fn select_field(&mut self, way: Way) -> Result<()> {
        self.check_sees_all()?;
        let Ok(pick) = self.subject() else { return self.select_entity(way) };
        let inspector = self.picture.as_ref().and_then(|picture| picture.inspector.as_ref());
        self.look.selected = match inspector.filter(|inspector| !inspector.is_item) {
            Some(inspector) => Some(inspector.neighbour(pick.entity, way == Way::On)),
            None => selection::next_item(self.head.shown_state(), &pick, way).or(Some(pick)),
        };
        Ok(())
    }
}
