//! The keys and commands that a viewer gains for Core War.
//!
//! The viewer keeps the time, in ticks and cycles. This adds the turns inside a cycle, and breaks.

mod address;
mod breaks;
mod commands;
mod motion;

use std::sync::Arc;

use tickwright_core::Id;
use tickwright_core::frame::{Frame, Look, Moment, Pick, Reply, Tool};

use super::Match;
use super::picture::{self, Cursor, Extras, Studio, cell_pick};
use super::trace::{Access, Place, Stored};
use address::Address;
pub(super) use breaks::Break;
use motion::Way;

const KEYS: [(&str, &str); 12] = [
    ("s S", "one instruction on, back"),
    ("n N", "this process's next, last turn"),
    ("c C", "run on, back to a break"),
    ("d D", "the next, last death"),
    ("o O", "this cell's next, last write"),
    ("x", "break when this cell runs"),
    ("W R", "...is written, is read"),
    ("A B", "go where an operand points"),
    ("f", "follow the next warrior"),
    ("m", "map: reads, writes, runs, all"),
    (":", "a label, an address, a command"),
    (":help", "list the commands"),
];

pub(super) struct Debugger {
    rules: Arc<Match>,
    settings: Settings,
}

struct Settings {
    breaks: Vec<Break>,
    layer: Option<Access>,
    /// The viewer's tick and step, and the place that they stand for until the viewer moves.
    exact: Option<((u64, u64), Place)>,
}

/// The debugger, at the place where the viewer stands.
struct Session<'a> {
    settings: &'a mut Settings,
    studio: &'a mut Studio,
    state: &'a Stored<'a>,
    look: &'a Look,
    place: Place,
    cursor: Cursor,
}

impl Debugger {
    pub fn new(rules: Arc<Match>) -> Self {
        let is_marked = rules.assemblies.iter().any(|assembly| !assembly.breakpoints.is_empty());
        let breaks = Vec::from_iter(is_marked.then_some(Break::Marked));
        Self { rules, settings: Settings { breaks, layer: None, exact: None } }
    }

    fn session<R>(
        &mut self,
        moment: &Moment,
        look: &Look,
        work: impl FnOnce(&mut Session) -> R,
    ) -> Option<R> {
        let settings = &mut self.settings;
        Studio::open(&self.rules, moment, |studio, state| {
            settings.exact.take_if(|(time, _)| *time != (state.tick(), look.step));
            let place = match settings.exact {
                Some((_, place)) => place,
                None => studio.trace.place_after(state, look.step),
            };
            let cursor = Cursor::of(look, studio.trace.at(place));
            work(&mut Session { settings, studio, state, look, place, cursor })
        })
    }
}

impl Tool for Debugger {
    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        KEYS.to_vec()
    }

    fn press(&mut self, key: char, moment: &Moment, look: &Look) -> Option<Reply> {
        self.session(moment, look, |session| session.press(key))?
    }

    fn run(&mut self, line: &str, moment: &Moment, look: &Look) -> Reply {
        let done = self.session(moment, look, |session| session.command(line));
        done.unwrap_or_else(|| Err("no match can reach this state".to_owned()))
            .unwrap_or_else(refuse)
    }

    fn stop(&mut self, moment: &Moment, look: &Look, until: u64) -> Option<Reply> {
        if self.settings.breaks.is_empty() {
            return None;
        }
        self.session(moment, look, |session| session.break_before(until))?
    }

    fn draw(&mut self, moment: &Moment, look: &Look) -> Frame {
        let frame =
            self.session(moment, look, |Session { settings, studio, state, place, .. }| {
                let extras = Extras { breaks: &settings.breaks, layer: settings.layer };
                picture::paint(studio.trace.at(*place), &studio.listing, state, look, Some(extras))
            });
        frame.unwrap_or_else(picture::apology)
    }
}

impl Session<'_> {
    fn press(&mut self, key: char) -> Option<Reply> {
        let way = if key.is_ascii_uppercase() { Way::Back } else { Way::On };
        Some(match key {
            's' | 'S' => self.step(way, 1),
            'n' | 'N' => self.turn_of_process(way),
            'c' | 'C' => self.run_to_break(way),
            'd' | 'D' => self.run_to_death(way),
            'o' | 'O' => self.run_to_write(way),
            'x' => self.toggle_at_cursor(Access::Execute),
            'W' => self.toggle_at_cursor(Access::Write),
            'R' => self.toggle_at_cursor(Access::Read),
            'A' | 'B' => self.go_to_operand(key == 'A'),
            'f' => self.follow_next(),
            'm' => self.next_layer(),
            'u' if !self.settings.breaks.is_empty() => {
                refuse("`:clear` removes the debugger's breaks, and `:clear N` one of them")
            }
            _ => return None,
        })
    }

    fn toggle_at_cursor(&mut self, access: Access) -> Reply {
        let Studio { trace, listing } = &mut *self.studio;
        let address = Address::of_cell(self.cursor.cell, trace.at(self.place), listing);
        self.toggle(Break::on_cell(access, address))
    }

    fn toggle(&mut self, wanted: Break) -> Reply {
        let Studio { trace, listing } = &mut *self.studio;
        let (now, breaks) = (trace.at(self.place), &mut self.settings.breaks);
        // One cell has several names, such as a label and a number.
        let text = wanted.describe(now, listing);
        match breaks.iter().position(|one| one.describe(now, listing) == text) {
            Some(position) => {
                breaks.remove(position);
                say(format!("Removed the break on {text}"))
            }
            None => {
                breaks.push(wanted);
                say(format!("Break on {text}; c runs on to it, and C back"))
            }
        }
    }

    fn go_to_operand(&mut self, is_a: bool) -> Reply {
        let now = self.studio.trace.at(self.place);
        let cell = now.mars.cell(self.cursor.cell);
        select_cell((self.cursor.cell + if is_a { cell.a } else { cell.b }) % now.core_size())
    }

    fn follow_next(&mut self) -> Reply {
        let count = self.studio.listing.names.len();
        let followed = self.look.selected.as_ref().map(|pick| pick.entity.number() as usize);
        let next = followed.filter(|&warrior| warrior < count).map(|warrior| (warrior + 1) % count);
        self.follow(next.unwrap_or(self.cursor.warrior))
    }

    fn follow(&self, warrior: usize) -> Reply {
        let select = Some(Pick::entity(Id::new(warrior as u32)));
        Reply { select, ..say(format!("Following {}", self.studio.listing.names[warrior])) }
    }

    fn next_layer(&mut self) -> Reply {
        self.settings.layer = match self.settings.layer {
            None => Some(Access::Read),
            Some(Access::Read) => Some(Access::Write),
            Some(Access::Write) => Some(Access::Execute),
            Some(Access::Execute) => None,
        };
        Reply::default()
    }
}

fn say(message: impl Into<String>) -> Reply {
    Reply { message: message.into(), ..Reply::default() }
}

fn refuse(message: impl Into<String>) -> Reply {
    Reply { is_refusal: true, ..say(message) }
}

fn select_cell(address: u32) -> Reply {
    Reply { select: Some(cell_pick(address)), ..Reply::default() }
}
