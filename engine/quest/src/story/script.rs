//! From the steps of scripts to [`Op`]s, which a run can stop at and come back to.

use tickwright_core::Problem;

use super::{
    Address, Condition, Number, SECRETS, Slot,
    compile::Compiler,
    source::{Choice, Step},
};
use crate::{
    calendar::{MINUTES_PER_DAY, parse_minute},
    geometry::{Area, Spot},
};

/// One key picks an option.
pub(super) const OPTIONS_MAX: usize = 9;

#[derive(Debug)]
pub(crate) enum Op {
    // The first four wait for the player.
    Say {
        speaker: Text,
        line: Text,
    },
    Ask {
        speaker: Text,
        question: Text,
        options: Vec<(Text, Branch)>,
        end: Address,
    },
    Code {
        prompt: Text,
        answers: Vec<String>,
        wrong: Address,
    },
    Shell,
    /// Wipes the computer's screen, and greets.
    LogIn,
    Set(Slot, i64),
    Add(Slot, i64),
    /// Sets a counter to today's number.
    Date(Slot),
    Jump(Address),
    JumpUnless(Condition, Address),
    /// Goes on this many times in 100, and else jumps.
    Chance(u32, Address),
    /// Jumps to a random branch among those that hold, or else to the address.
    Pick(Vec<Branch>, Address),
    /// Jumps to the address that a counter picks, going round.
    Rotate(Slot, Vec<Address>),
    /// By position in [`Story::routines`](super::Story::routines).
    Call(usize),
    Return,
    Go(Spot),
    /// By the door's counter.
    Door(Slot, bool),
    Paint(Area, i16),
    Sleep(i64),
    Pass(i64),
    Clock(bool),
    Write {
        path: String,
        text: Text,
        append: bool,
    },
    Delete(String),
    End(u16),
}

#[derive(Debug)]
pub(crate) struct Branch {
    pub(crate) when: Condition,
    pub(crate) address: Address,
}

/// Text with values to fill in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text(pub(crate) Vec<Piece>);

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Words(String),
    Number(Number),
    Time,
    Weekday,
}

impl Text {
    pub(super) fn plain(words: impl Into<String>) -> Self {
        Self(vec![Piece::Words(words.into())])
    }
}

impl Compiler<'_, '_> {
    /// Braces around anything but a name, as in `find -exec {} \;`, stay as they are.
    pub(super) fn text(&mut self, path: &str, written: &str) -> Text {
        let (mut pieces, mut rest) = (Vec::new(), written);
        let is_letter = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        while let Some((before, after)) = rest.split_once('{') {
            pieces.push(Piece::Words(before.replace("}}", "}")));
            let (name, tail) = after.split_at(after.find(|c| !is_letter(c)).unwrap_or(after.len()));
            let tail = tail.strip_prefix('}').filter(|_| name.starts_with(char::is_alphabetic));
            pieces.push(match name {
                _ if tail.is_none() => Piece::Words("{".to_owned()),
                "time" => Piece::Time,
                "weekday" => Piece::Weekday,
                "hero" => Piece::Words(self.source.hero.name.clone()),
                _ => {
                    let number = Number::parse(name, &mut self.names);
                    Piece::Number(self.checked(path, number).unwrap_or(Number::Fixed(0)))
                }
            });
            rest = tail.or(after.strip_prefix('{')).unwrap_or(after);
        }
        pieces.push(Piece::Words(rest.replace("}}", "}")));
        Text(pieces)
    }

    pub(super) fn here(&self) -> Address {
        self.ops.len() as Address
    }

    pub(super) fn emit(&mut self, op: Op) -> Address {
        self.ops.push((op, self.owner));
        self.here() - 1
    }

    /// Keeps room for an op that needs to know where later ones are.
    pub(super) fn reserve(&mut self) -> Address {
        self.emit(Op::Return)
    }

    pub(super) fn fill(&mut self, address: Address, op: Op) {
        self.ops[address as usize].0 = op;
    }

    pub(super) fn say(&mut self, speaker: &str, line: Text) {
        self.emit(Op::Say { speaker: Text::plain(speaker), line });
    }

    /// Compiles a whole script, whose changes `owner` will be the cause of.
    pub(super) fn routine(&mut self, owner: Slot, body: impl FnOnce(&mut Self)) -> Address {
        self.owner = owner;
        let start = self.here();
        body(self);
        self.emit(Op::Return);
        start
    }

    pub(super) fn script(&mut self, owner: Slot, path: &str, steps: &[Step]) -> Address {
        self.routine(owner, |compiler| compiler.steps(path, steps))
    }

    pub(super) fn steps(&mut self, path: &str, steps: &[Step]) {
        for (position, step) in steps.iter().enumerate() {
            self.step(&format!("{path}.{position}"), step);
        }
    }

    /// Compiles `count` alternatives that meet again, and gives where each starts.
    pub(super) fn arms(
        &mut self,
        count: usize,
        mut arm: impl FnMut(&mut Self, usize),
    ) -> Vec<Address> {
        let (mut starts, mut exits) = (Vec::new(), Vec::new());
        for position in 0..count {
            starts.push(self.here());
            arm(self, position);
            exits.push(self.reserve());
        }
        let end = self.here();
        exits.into_iter().for_each(|exit| self.fill(exit, Op::Jump(end)));
        starts
    }

    pub(super) fn only_if(&mut self, when: Condition, body: impl FnOnce(&mut Self)) {
        let test = self.reserve();
        body(self);
        self.fill(test, Op::JumpUnless(when, self.here()));
    }

    /// An op that goes on into the first list, or jumps to the second.
    fn fork(&mut self, path: &str, lists: [(&str, &[Step]); 2], op: impl FnOnce(Address) -> Op) {
        let test = self.reserve();
        let starts = self.arms(2, |compiler, arm| {
            compiler.steps(&format!("{path}.{}", lists[arm].0), lists[arm].1);
        });
        self.fill(test, op(starts[1]));
    }

    fn step(&mut self, path: &str, step: &Step) {
        match step {
            Step::If(when, then, otherwise) => {
                let when = self.condition(&format!("{path}.0"), Some(when));
                self.fork(path, [("1", then), ("2", otherwise)], |to| Op::JumpUnless(when, to));
            }
            Step::Chance(percent, then, otherwise) => {
                self.require(*percent <= 100, &format!("{path}.0"), "a chance is from 0 to 100");
                let percent = u32::from(*percent);
                self.fork(path, [("1", then), ("2", otherwise)], |to| Op::Chance(percent, to));
            }
            Step::Code { prompt, answers, right, wrong } => {
                self.require(
                    !answers.is_empty(),
                    &format!("{path}.answers"),
                    "a code needs an answer",
                );
                let prompt = self.text(&format!("{path}.prompt"), prompt);
                let answers = answers.iter().map(|answer| answer.trim().to_lowercase()).collect();
                let op = |wrong| Op::Code { prompt, answers, wrong };
                self.fork(path, [("right", right), ("wrong", wrong)], op);
            }
            Step::Ask(question, options) => self.ask(path, question, options),
            Step::Random(steps) => {
                let pick = self.reserve();
                let starts = self.arms(steps.len(), |compiler, arm| {
                    compiler.step(&format!("{path}.0.{arm}"), &steps[arm]);
                });
                let always = |address| Branch { when: Condition::ALWAYS, address };
                self.fill(pick, Op::Pick(starts.into_iter().map(always).collect(), self.here()));
            }
            Step::All(steps) => self.steps(&format!("{path}.0"), steps),
            _ => {
                let compiled = self.effect(path, step);
                self.checked(&format!("{path}.0"), compiled);
            }
        }
    }

    fn ask(&mut self, path: &str, question: &str, choices: &[Choice]) {
        let fits = (1..=OPTIONS_MAX).contains(&choices.len());
        self.require(fits, &format!("{path}.1"), "a question has 1 to 9 options");
        let (ask, question) = (self.reserve(), self.text(&format!("{path}.0"), question));
        let mut options = Vec::new();
        self.arms(choices.len(), |compiler, arm| {
            let (path, choice) = (format!("{path}.1.{arm}"), &choices[arm]);
            let text = compiler.text(&format!("{path}.text"), &choice.text);
            let when = compiler.condition(&format!("{path}.when"), choice.when.as_ref());
            options.push((text, Branch { when, address: compiler.here() }));
            compiler.steps(&format!("{path}.script"), &choice.script);
        });
        self.fill(ask, Op::Ask { speaker: Text::default(), question, options, end: self.here() });
    }

    /// A step with no steps inside it. The problem is with its first argument.
    fn effect(&mut self, path: &str, step: &Step) -> Result<(), Problem> {
        let (first, second) = (format!("{path}.0"), format!("{path}.1"));
        let names = &mut self.names;
        let op = match step {
            Step::Say(speaker, line) => {
                Op::Say { speaker: self.text(&first, speaker), line: self.text(&second, line) }
            }
            Step::Tell(line) => Op::Say { speaker: Text::default(), line: self.text(&first, line) },
            Step::Set(flag) => Op::Set(names.flag(flag)?, 1),
            Step::Clear(flag) => Op::Set(names.flag(flag)?, 0),
            Step::Add(flag, amount) => Op::Add(names.flag(flag)?, i64::from(*amount)),
            Step::Give(item) => Op::Add(names.items.get(item)?, 1),
            Step::Take(item) => {
                let item = names.items.get(item)?;
                self.only_if(Condition::Raised(item), |compiler| {
                    _ = compiler.emit(Op::Add(item, -1))
                });
                return Ok(());
            }
            Step::Find(secret) => {
                let secret = names.secrets.get(secret)?;
                self.raise(secret, 1, Some(Op::Add(SECRETS, 1)));
                return Ok(());
            }
            Step::Start(name) => {
                let left = names.countdowns.get(name)?;
                self.raise(left, self.source.countdowns[name].ticks(), None);
                return Ok(());
            }
            Step::Stop(name) => Op::Set(names.countdowns.get(name)?, 0),
            Step::Go(place) => Op::Go(self.landing(&first, place)?),
            Step::Open(name) | Step::Close(name) => {
                let door = names.doors.get(name)?;
                if self.source.doors[name].open_when.is_some() {
                    return Err(Problem::new(format!("the door `{name}` follows its `open_when`")));
                }
                Op::Door(door, matches!(step, Step::Open(_)))
            }
            Step::Paint(place, colour) => {
                let (area, colour) = (names.area(place), names.colour(colour));
                Op::Paint(area?, self.checked(&second, colour).unwrap_or_default())
            }
            Step::Sleep(time) => {
                Op::Sleep(parse_minute(time).map_err(Problem::new)? % MINUTES_PER_DAY)
            }
            Step::Pass(minutes) => Op::Pass(i64::from(*minutes)),
            Step::StopClock | Step::StartClock => Op::Clock(matches!(step, Step::StartClock)),
            Step::Run(script) => Op::Call(names.scripts.get(script)?),
            Step::News => Op::Call(self.source.scripts.len()),
            Step::Lesson => Op::Call(self.source.scripts.len() + 1),
            Step::Shell => {
                self.emit(Op::LogIn);
                Op::Shell
            }
            Step::Write(file, text) | Step::Append(file, text) => Op::Write {
                path: self.writable(file, text)?,
                text: self.text(&second, text),
                append: matches!(step, Step::Append(..)),
            },
            Step::Delete(file) => Op::Delete(super::condition::absolute(file)?),
            Step::End(ending) => Op::End(names.endings.get(ending)? as u16),
            _ => unreachable!("`step` compiles the steps that hold others"),
        };
        if let Op::Set(slot, 1) | Op::Add(slot, _) | Op::Door(slot, true) = op {
            self.names.raised.insert(slot);
        }
        self.emit(op);
        Ok(())
    }

    /// Gives a counter a value only if it is 0.
    fn raise(&mut self, slot: Slot, value: i64, also: Option<Op>) {
        self.names.raised.insert(slot);
        self.only_if(Condition::Raised(slot).not(), |compiler| {
            for op in [Op::Set(slot, value)].into_iter().chain(also) {
                compiler.emit(op);
            }
        });
    }
}
