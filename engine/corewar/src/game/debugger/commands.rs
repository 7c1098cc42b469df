//! The lines that are typed after `:`.

use tickwright_core::frame::Reply;

use super::address::Names;
use super::motion::Way;
use super::{Break, Session, say, select_cell};
use crate::game::trace::{Access, Place};

/// A word may be cut short; the first that it begins is meant.
const COMMANDS: [&str; 11] = [
    "break", "write", "read", "death", "clear", "list", "follow", "step", "cycle", "round", "help",
];

const HELP: &str = "break|write|read A[..B], death [WHO], clear [N], list A, follow WHO, step ±N, cycle N, round N";

impl Session<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<Reply, String> {
        let line = line.trim();
        let (word, rest) =
            line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let (listing, rules) = (&self.studio.listing, &self.studio.listing.rules);
        let now = self.studio.trace.at(self.place);
        let names = Names { listing, now, cursor: self.cursor.cell, warrior: self.cursor.warrior };
        let place = names.address(line).map(|address| address.cell(now));
        let folded = word.to_lowercase();
        let command = COMMANDS.into_iter().find(|command| command.starts_with(&folded));
        // A command's whole word outranks a label, which outranks a word cut short.
        let command = command.filter(|&command| command == folded || place.is_err());
        let cells = |access| {
            let Some((first, end)) = rest.split_once("..") else {
                return Ok(Break::on_cell(access, names.address(rest)?));
            };
            let (first, end) = (names.address(first)?, names.address(end)?);
            match first.cell(now) == end.cell(now) {
                true => Err("the range is empty: A..B starts at A and stops before B".to_owned()),
                false => Ok(Break::Cells { access, first, last: end.shifted(-1) }),
            }
        };
        let wanted = match command {
            None => {
                return place
                    .map(select_cell)
                    .map_err(|fault| fault + " (`:help` lists the commands)");
            }
            Some("break") => cells(Access::Execute)?,
            Some("write") => cells(Access::Write)?,
            Some("read") => cells(Access::Read)?,
            Some("death") if rest.is_empty() => Break::Death,
            Some("death") => Break::Loss(names.warrior(rest)?),
            Some("clear") => return self.clear(rest),
            Some("list") => return Ok(select_cell(names.address(rest)?.cell(now))),
            Some("follow") => {
                let warrior = names.warrior(rest)?;
                return Ok(self.follow(warrior));
            }
            Some("step") => {
                let count: i64 =
                    if rest.is_empty() { 1 } else { number(rest, i64::MIN + 1, i64::MAX)? };
                return Ok(
                    self.step(if count < 0 { Way::Back } else { Way::On }, count.unsigned_abs())
                );
            }
            Some("cycle") => {
                let cycle = number(rest, 0, rules.settings.max_cycles.into())? as u32;
                let now = self.studio.trace.tape(self.place.round).seek_cycle(cycle);
                let message = if now.cycle < cycle { "The round is over before that" } else { "" };
                let place = now.place();
                return Ok(self.go(place, say(message)));
            }
            Some("round") => {
                let round = number(rest, rules.first_round.into(), rules.last_round.into())? as u32;
                return Ok(self.go(Place { round, steps: 0 }, Reply::default()));
            }
            Some(_) => return Ok(say(HELP)),
        };
        Ok(self.toggle(wanted))
    }

    fn clear(&mut self, which: &str) -> Result<Reply, String> {
        let breaks = &mut self.settings.breaks;
        if breaks.is_empty() {
            return Err("there are no breaks".to_owned());
        }
        if which.is_empty() {
            breaks.clear();
            return Ok(say("Removed every break"));
        }
        let one = breaks[number(which, 1, breaks.len() as i64)? as usize - 1];
        Ok(self.toggle(one))
    }
}

fn number(text: &str, least: i64, most: i64) -> Result<i64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| match most {
        i64::MAX => "expected a whole number".to_owned(),
        _ => format!("expected a number from {least} to {most}"),
    })
}
