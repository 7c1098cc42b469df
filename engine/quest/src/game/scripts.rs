//! Runs scripts, each until it waits for the player.

use tickwright_core::prelude::*;

use super::{
    stages::Change,
    state::{Clock, HERO},
    turn::{By, Turn},
};
use crate::{
    calendar::Moment,
    story::{Address, Op, STORY},
};

pub(super) const SCRIPT: Skill = Skill::new("script");
pub(super) const SAY: Skill = Skill::new("say");
const LUCK: Skill = Skill::new("luck");
const ANSWER: Skill = Skill::new("answer");

/// The most scripts that may wait on one another through `Run`.
const DEPTH_MAX: usize = 64;
const ENDLESS: &str = "(A script of this quest goes round without end, and has been stopped.)";

impl Turn<'_> {
    pub(super) fn begin(&mut self, script: Address) {
        self.now.script.push(script);
        self.run();
    }

    /// Goes on from the line on screen. False if there is none.
    pub(super) fn next_line(&mut self) -> bool {
        let asks =
            matches!(self.now.op(self.story), Some(Op::Ask { .. } | Op::Code { .. } | Op::Shell));
        let has_line = !self.now.script.is_empty() && !asks;
        if has_line {
            self.resume(None);
        }
        has_line
    }

    pub(super) fn choose(&mut self, number: u8) {
        let options = self.now.options(self.story);
        if let Some((_, branch)) = options.get(usize::from(number).wrapping_sub(1)) {
            self.show((HERO, ANSWER), String::new(), String::new());
            self.resume(Some(branch.address));
        }
    }

    pub(super) fn enter(&mut self, text: &str) {
        match self.now.op(self.story) {
            Some(Op::Code { answers, wrong, .. }) => {
                self.show((HERO, ANSWER), String::new(), String::new());
                self.resume((!answers.contains(&text.trim().to_lowercase())).then_some(*wrong));
            }
            Some(Op::Shell) if self.run_line(text) => self.resume(None),
            _ => {}
        }
    }

    fn resume(&mut self, address: Option<Address>) {
        self.go_on(address);
        self.run();
    }

    /// Moves the innermost script to an address, or else to its next op.
    fn go_on(&mut self, address: Option<Address>) {
        if let Some(top) = self.now.script.last_mut() {
            *top = address.unwrap_or(top.saturating_add(1));
        }
    }

    pub(super) fn show(&mut self, by: By, speaker: String, line: String) {
        self.now.speaker.clone_from(&speaker);
        self.now.line.clone_from(&line);
        self.emit(by, Change::Scene { script: self.now.script.clone(), speaker, line });
    }

    pub(super) fn run(&mut self) {
        let (story, mut owner) = (self.story, STORY);
        while let Some(&address) = self.now.script.last() {
            if self.fuel == 0 || self.now.script.len() > DEPTH_MAX {
                // An address past the last op is a line with nothing after it.
                (self.now.script, self.fuel) = (vec![story.ops.len() as Address], 0);
                return self.show(self.by(owner, SAY), String::new(), ENDLESS.to_owned());
            }
            self.fuel -= 1;
            let op;
            (op, owner) =
                story.ops.get(address as usize).map_or((&Op::Return, STORY), |(op, by)| (op, *by));
            let (speaker, line) = match op {
                Op::Ask { end, .. } if self.now.options(story).is_empty() => {
                    self.go_on(Some(*end));
                    continue;
                }
                Op::Say { speaker, line } | Op::Ask { speaker, question: line, .. } => {
                    (self.now.render(story, speaker), line)
                }
                Op::Code { prompt, .. } => (String::new(), prompt),
                Op::Shell => break,
                _ => {
                    self.perform(self.by(owner, SCRIPT), op);
                    continue;
                }
            };
            return self.show(self.by(owner, SAY), speaker, self.now.render(story, line));
        }
        self.show(self.by(owner, SCRIPT), String::new(), String::new());
    }

    /// Carries out an op that does not wait, and moves past it.
    fn perform(&mut self, by: By, op: &Op) {
        let (story, mut jump) = (self.story, None);
        let Clock { clock, .. } = self.now.clock;
        match op {
            Op::Set(slot, value) => self.set(by, *slot, *value),
            Op::Add(slot, amount) => self.add(by, *slot, *amount),
            Op::Date(slot) => self.set(by, *slot, self.now.moment(story).day),
            Op::Jump(address) => jump = Some(*address),
            Op::JumpUnless(when, address) => {
                jump = (!self.now.holds(story, when)).then_some(*address)
            }
            Op::Chance(percent, address) => {
                jump = (self.roll(by.0, 100) > *percent).then_some(*address)
            }
            Op::Pick(branches, otherwise) => {
                let open = branches.iter().filter(|branch| self.now.holds(story, &branch.when));
                let open: Vec<Address> = open.map(|branch| branch.address).collect();
                jump = Some(match open.len() as u32 {
                    0 => *otherwise,
                    count => open[self.roll(by.0, count) as usize - 1],
                });
            }
            Op::Rotate(slot, addresses) => {
                jump = Some(
                    addresses[self.now.values[*slot].rem_euclid(addresses.len() as i64) as usize],
                );
            }
            Op::Call(routine) => return self.call(story.routines[*routine]),
            Op::Return => {
                self.now.script.pop();
                return;
            }
            Op::Go(spot) => {
                self.has_jumped = true;
                self.place_hero(by, *spot, self.now.facing);
            }
            Op::Door(slot, open) => {
                let door = story.doors.iter().find(|door| door.open == *slot);
                door.into_iter().for_each(|door| self.swing(by, door, *open));
            }
            Op::Paint(area, colour) => self.paint(by, *area, Some(*colour)),
            Op::Sleep(minute) => self.skip_to(by, story.calendar.next(clock, *minute)),
            Op::Pass(minutes) => {
                let ticks = story.calendar.time(Moment { day: 1, minute: *minutes });
                self.skip_to(by, clock.saturating_add(ticks));
            }
            Op::Clock(running) => self.set_clock(by, Clock { running: *running, ..self.now.clock }),
            Op::LogIn => self.log_in(by),
            Op::Write { path, text, append } => {
                self.write(by, path, &self.now.render(story, text), *append)
            }
            Op::Delete(path) => _ = self.use_computer(by, |shell| shell.unmount(path)),
            Op::End(ending) => self.end(by, *ending),
            Op::Say { .. } | Op::Ask { .. } | Op::Code { .. } | Op::Shell => {}
        }
        self.go_on(jump);
    }

    /// A script with nothing left to do is not returned to, so a menu can `Run` itself for ever.
    fn call(&mut self, routine: Address) {
        self.go_on(None);
        while let Some(Op::Jump(address)) = self.now.op(self.story) {
            self.go_on(Some(*address));
        }
        if matches!(self.now.op(self.story), Some(Op::Return)) {
            self.now.script.pop();
        }
        self.now.script.push(routine);
    }

    fn skip_to(&mut self, by: By, clock: i64) {
        self.has_jumped = true;
        self.set_clock(by, Clock { clock, ..self.now.clock });
    }

    /// Each roll of a tick has a stream of its own, and is recorded though it changes nothing.
    fn roll(&mut self, id: Id, sides: u32) -> u32 {
        let mut actor = Identity::WORLD;
        (actor.id, actor.key) = (id, SpawnKey::new(&[self.rolls]));
        self.rolls += 1;
        let mut action = self.diffs.act(self.tick, &actor, LUCK);
        let face = action.roll(sides);
        action.emit(Change::Clock(self.now.clock));
        face
    }
}
