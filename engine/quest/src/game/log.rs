//! A tick in words, for `--log` and timelines.

use tickwright_core::{
    Change, Deed, Id, Snapshot, Value,
    frame::{Colour, Mark},
};

use super::{
    Content,
    routines::ROUTINE,
    scripts::{SAY, SCRIPT},
    state::HERO,
    turn::{TELEPORT, TURN, WALK},
};
use crate::calendar::WEEKDAYS;

/// The values of a tick, as its deeds change them one after another.
struct Replayed<'a> {
    before: &'a Snapshot,
    changed: Vec<(Id, String, Value<'a>)>,
}

impl<'a> Replayed<'a> {
    fn get(&self, id: Id, path: &str) -> Option<&Value<'a>> {
        let latest = self.changed.iter().rfind(|(other, name, _)| *other == id && name == path);
        latest.map(|(.., value)| value).or_else(|| self.before.entity(id)?.get(path))
    }

    fn number(&self, id: Id, path: &str) -> Option<i64> {
        self.get(id, path)?.as_int()
    }

    fn text(&self, path: &str) -> &str {
        if let Some(Value::Text(text)) = self.get(Id::WORLD, path) { text } else { "" }
    }

    /// Gives the entity and the path of what changed.
    fn apply(&mut self, change: &Change<'a>) -> Option<(Id, String)> {
        let (Change::Add { id, slot, .. } | Change::Set { id, slot, .. }) = change else {
            return None;
        };
        let path = self.before.schema().path(*slot);
        let value = match change {
            // A repainted pixel is not told, and there may be very many.
            _ if path == "colour" => return None,
            Change::Add { delta, .. } => Value::Int(self.number(*id, &path)?.wrapping_add(*delta)),
            Change::Set { value: Some(value), .. } => value.clone(),
            _ => Value::None,
        };
        self.changed.push((*id, path.clone(), value));
        Some((*id, path))
    }
}

impl Content {
    pub(super) fn narrate<'a>(&self, before: &'a Snapshot, deeds: &[Deed<'a>]) -> Vec<String> {
        let (mut state, mut lines) = (Replayed { before, changed: Vec::new() }, Vec::new());
        for deed in deeds {
            let was = self.story.calendar.moment(state.number(Id::WORLD, "clock").unwrap_or(0));
            let changed: Vec<_> =
                deed.changes.iter().filter_map(|change| state.apply(change)).collect();
            let now = self.story.calendar.moment(state.number(Id::WORLD, "clock").unwrap_or(0));
            if now.day != was.day || (now != was && deed.skill == SCRIPT.name()) {
                let weekday = WEEKDAYS[self.story.calendar.weekday(now.day)];
                lines.push(format!("It is {now} on {weekday}, day {}", now.day));
            }
            if deed.skill == SAY.name() {
                let line = state.text("line").replace('\n', " ");
                lines.push(match state.text("speaker") {
                    "" => line,
                    speaker => format!("{speaker}: {line}"),
                });
            }
            let moved = changed.iter().find(|(_, path)| matches!(path.as_str(), "map" | "x" | "y"));
            match moved {
                Some((id, _)) => lines.extend(self.tell_move(&state, *id, deed.skill)),
                None if deed.skill == TURN.name() && !changed.is_empty() => {
                    lines.push("The way is blocked".to_owned());
                }
                None => {}
            }
            for (id, path) in &changed {
                match path.as_str() {
                    "value" => lines.extend(self.tell_counter(*id, state.number(*id, path), deed)),
                    "ending" => {
                        let ending = state
                            .number(*id, path)
                            .and_then(|n| self.story.endings.get(n as usize));
                        lines.extend(ending.map(|ending| format!("The end: {}", ending.title)));
                    }
                    _ if path.starts_with("screen.") => {
                        lines.extend(state.text(path).lines().map(|line| format!("| {line}")));
                    }
                    _ => {}
                }
            }
        }
        lines
    }

    fn tell_move(&self, state: &Replayed, id: Id, skill: &str) -> Option<String> {
        let who = match id.number().checked_sub(1) {
            None => "The hero",
            Some(character) => &self.story.characters.get(character as usize)?.figure.name,
        };
        let [map, x, y] = ["map", "x", "y"].map(|path| state.number(id, path));
        let Some(map) = map else { return Some(format!("{who} leaves")) };
        let place = format!("{}:{},{}", self.atlas.maps.get(map as usize)?.name, x?, y?);
        let verb = match skill {
            _ if skill == WALK.name() && id != HERO => return None,
            _ if skill == WALK.name() => "walks to",
            _ if skill == TELEPORT.name() => "goes through to",
            _ if skill == ROUTINE.name() => "is now at",
            _ => "is taken to",
        };
        Some(format!("{who} {verb} {place}"))
    }

    /// The story's own bookkeeping is not told.
    fn tell_counter(&self, id: Id, value: Option<i64>, deed: &Deed) -> Option<String> {
        let slot = id.number().checked_sub(self.counter_id(0).number())? as usize;
        let (name, value) = (self.story.counters.get(slot)?, value?);
        let by_script = deed.skill == SCRIPT.name();
        Some(match name.split_once(':') {
            Some(("item", item)) => format!("The hero has {value} of `{item}`"),
            Some(("secret", secret)) => format!("The secret `{secret}` is found"),
            Some(("door", door)) if value == 0 => format!("The door `{door}` shuts"),
            Some(("door", door)) => format!("The door `{door}` opens"),
            Some(("countdown", name)) if value == 0 => format!("The countdown `{name}` ends"),
            Some(("countdown", name)) if by_script => format!("The countdown `{name}` starts"),
            Some(("drive", number)) => format!("Drive {number} appears in the computer"),
            None if by_script && !name.contains(' ') => format!("`{name}` is now {value}"),
            _ => return None,
        })
    }

    /// Marks secrets, the ending, and changes of map.
    pub(super) fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        let changes = deeds.iter().flat_map(|deed| &deed.changes);
        let marks = changes.filter_map(|change| match change {
            Change::Set { id, slot, value: Some(Value::Int(number)) } => {
                match (*id, before.schema().path(*slot).as_str()) {
                    (HERO, "map") => {
                        Some((0, '·', Colour::MUTED, &self.atlas.maps.get(*number as usize)?.title))
                    }
                    (Id::WORLD, "ending") => {
                        let ending = self.story.endings.get(*number as usize)?;
                        Some((
                            2,
                            '■',
                            if ending.win { Colour::GOOD } else { Colour::BAD },
                            &ending.title,
                        ))
                    }
                    _ => None,
                }
            }
            Change::Add { id, delta: 1.., .. } => {
                let mut finds = self.story.secrets.iter().chain(&self.story.items);
                let (_, title) = finds.find(|(slot, _)| self.counter_id(*slot) == *id)?;
                Some((1, '*', Colour::ACCENT, title))
            }
            _ => None,
        });
        let (_, glyph, colour, text) = marks.max_by_key(|(rank, ..)| *rank)?;
        Some(Mark { glyph, colour, text: text.clone() })
    }
}
