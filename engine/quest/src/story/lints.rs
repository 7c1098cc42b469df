//! Warnings: what leaves a quest playable, but is probably not meant.

use std::{cell::LazyCell, collections::BTreeSet};

use tickwright_core::{Problem, text::suggest};

use super::{
    Character, Op, Story, Target,
    compile::Compiler,
    reach::{Cells, Ground},
};
use crate::geometry::Spot;

/// Finding a warning's line takes time, and more than this are noise.
const WARNINGS_MAX: usize = 50;

/// Where something is written.
#[derive(Clone)]
pub(super) enum Origin {
    /// A path in the scenario.
    Story(String),
    /// A row of `teleports.csv`, and a heading.
    Teleport(usize, &'static str),
    /// A row of `maps.csv`.
    Map(usize),
}

type Warnings = Vec<(Origin, Problem)>;

impl Compiler<'_, '_> {
    /// The file and the placed problem, for an origin in a table; else the path, with the problem.
    fn locate(
        &self,
        origin: Origin,
        problem: Problem,
    ) -> Result<(String, Problem), (String, Problem)> {
        let (table, row, heading) = match origin {
            Origin::Story(path) => return Err((path, problem)),
            Origin::Teleport(row, heading) => (&self.reading.teleport_table, row, heading),
            Origin::Map(row) => (&self.reading.map_table, row, "name"),
        };
        let placed = table.problem_in(row, heading, &problem.message).with_help(problem.help);
        Ok((self.source.in_world(placed.file.as_deref().unwrap_or_default()), placed))
    }

    pub(super) fn refuse(&mut self, origin: Origin, problem: Problem) {
        self.has_failed = true;
        match self.locate(origin, problem) {
            Ok((file, problem)) => self.loader.report_in_file(&file, problem),
            Err((path, problem)) => self.loader.report(&path, problem),
        }
    }

    pub(super) fn lint(&mut self, story: &Story) {
        let ground = Ground::new(&self.reading.atlas, story);
        let mut warnings = Warnings::new();
        self.lint_landings(&ground, &mut warnings);
        self.lint_names(story, &mut warnings);
        self.lint_reach(story, &ground, &mut warnings);
        let more = warnings.len().saturating_sub(WARNINGS_MAX);
        for (origin, problem) in warnings.into_iter().take(WARNINGS_MAX) {
            match self.locate(origin, problem) {
                Ok((file, problem)) => self.loader.warn_in_file(&file, problem),
                Err((path, problem)) => self.loader.warn(&path, problem),
            }
        }
        if more > 0 {
            self.loader.warn("", Problem::new(format!("{more} further warnings are not listed")));
        }
    }

    fn lint_landings(&self, ground: &Ground, warnings: &mut Warnings) {
        let atlas = ground.atlas;
        let in_wall = |what: &str, spot: Spot| {
            let map = &atlas.maps[usize::from(spot.map)].name;
            Problem::new(format!("{what} a wall, at {map}:{},{}", spot.x, spot.y))
        };
        for (row, teleport) in atlas.teleports.iter().enumerate() {
            let map = atlas.find_map(&teleport.map).unwrap_or_default() as u16;
            let to = Spot { map, x: teleport.x, y: teleport.y };
            let never = |why: &str| Problem::new(format!("this teleport is never taken: {why}"));
            let warning = if teleport.direction.is_none() {
                Some(("direction", never("it has no direction")))
            } else if !ground.is_open(to) {
                Some(("x", in_wall("this teleport leads into", to)))
            } else if !ground.colours.contains(&teleport.colour) {
                Some(("colour", never("no map has its colour")))
            } else if !atlas.is_walkable(teleport.colour) {
                Some(("colour", never("its colour is not `floor`")))
            } else {
                None
            };
            warnings.extend(
                warning.map(|(heading, problem)| (Origin::Teleport(row, heading), problem)),
            );
        }
        for (spot, path) in self.landings.iter().filter(|(spot, _)| !ground.is_open(*spot)) {
            warnings.push((Origin::Story(path.clone()), in_wall("this puts the hero in", *spot)));
        }
    }

    fn lint_names(&self, story: &Story, warnings: &mut Warnings) {
        let (names, source) = (&self.names, self.source);
        let set = names.flags.iter().filter(|(_, slot)| names.raised.contains(slot));
        let set: Vec<&str> = set.map(|(name, _)| name.as_str()).collect();
        for (slot, origin) in self.readers.iter().filter(|(slot, _)| !names.raised.contains(slot)) {
            let name = &names.counters[*slot];
            let near = (warnings.len() < WARNINGS_MAX).then(|| suggest(name, set.iter().copied()));
            let help = near.flatten().filter(|help| help.starts_with("did you mean"));
            let problem = Problem::new(format!("nothing sets the flag `{name}`")).with_help(help);
            warnings.push((origin.clone(), problem));
        }
        let by_hand = source.doors.iter().filter(|(_, door)| door.open_when.is_none());
        let kinds: [(_, _, _, Vec<&String>); 4] = [
            ("items", "gives the item", &names.items, source.items.keys().collect()),
            ("secrets", "finds the secret", &names.secrets, source.secrets.keys().collect()),
            ("doors", "opens the door", &names.doors, by_hand.map(|(name, _)| name).collect()),
            (
                "countdowns",
                "starts the countdown",
                &names.countdowns,
                source.countdowns.keys().collect(),
            ),
        ];
        let mut unused = |field: &str, does: &str, name: &str| {
            let problem = Problem::new(format!("nothing {does} `{name}`"));
            warnings.push((Origin::Story(format!("{field}.{name}")), problem));
        };
        for (field, does, slots, declared) in kinds {
            let is_unused =
                |name: &&String| slots.find(name).is_some_and(|slot| !names.raised.contains(&slot));
            declared.into_iter().filter(is_unused).for_each(|name| unused(field, does, name));
        }
        let ended = story
            .ops
            .iter()
            .filter_map(|(op, _)| if let Op::End(n) = op { Some(*n) } else { None });
        let ended: BTreeSet<u16> = ended.chain([story.deadline]).collect();
        for (ending, _) in
            story.endings.iter().zip(0..).filter(|(_, number)| !ended.contains(number))
        {
            unused("endings", "leads to the ending", &ending.name);
        }
    }

    fn lint_reach(&self, story: &Story, ground: &Ground, warnings: &mut Warnings) {
        let landings = || self.landings.iter().map(|(spot, _)| *spot).collect();
        let taken: BTreeSet<Spot> =
            story.characters.iter().filter_map(Character::fixed_at).collect();
        let reached = ground.reach(story, landings(), &taken);
        let unhindered = LazyCell::new(|| ground.reach(story, landings(), &BTreeSet::new()));
        let blocker = LazyCell::new(|| blockers(story, ground, &reached));
        let is_beside = |spot: Spot| reached.touch(spot);
        for (row, map) in ground.atlas.maps.iter().enumerate() {
            if !reached.has_any_of(row) {
                let problem = Problem::new(format!("the map `{}` is unreachable", map.name));
                let help = match !taken.is_empty() && unhindered.has_any_of(row) {
                    true => format!("a character who never moves is in the way: {}", *blocker),
                    false => "lead to it with a teleport, or with `Go`".to_owned(),
                };
                warnings.push((Origin::Map(row), problem.with_help(help)));
            }
        }
        for (name, character) in self.source.characters.keys().zip(&story.characters) {
            let is_met = character.routine.iter().filter_map(|post| post.at).any(is_beside);
            if !is_met {
                let problem = Problem::new(format!("the character `{name}` is unreachable"));
                let help = "the hero can stand next to no place of the routine".to_owned();
                warnings
                    .push((Origin::Story(format!("characters.{name}")), problem.with_help(help)));
            }
        }
        // A character stands in front of whatever is on the cell.
        let is_usable = |spot: Spot| is_beside(spot) && !taken.contains(&spot);
        let present = LazyCell::new(|| ground.colours_where(|_| true));
        let usable = LazyCell::new(|| ground.colours_where(is_usable));
        for (position, (dialog, written)) in
            story.dialogs.iter().zip(&self.source.dialogs).enumerate()
        {
            let only = written.map.as_ref().and_then(|name| ground.atlas.find_map(name));
            let is_elsewhere = |spot: Spot| only.is_some_and(|map| map != usize::from(spot.map));
            let lacks = |maps: &[BTreeSet<i16>], colours: &[i16]| {
                let maps = only.map_or(maps, |map| &maps[map..=map]);
                !maps.iter().any(|map| colours.iter().any(|colour| map.contains(colour)))
            };
            let why = match &dialog.target {
                Target::Character(one)
                    if only.is_some()
                        && story.characters[*one]
                            .routine
                            .iter()
                            .filter_map(|post| post.at)
                            .all(is_elsewhere) =>
                {
                    "its character is never on its map"
                }
                Target::Area(area) if is_elsewhere(area.corner) => "its place is not on its map",
                Target::Area(area) if !area.spots().any(is_usable) => {
                    "the hero cannot get next to it"
                }
                Target::Colours(colours) if !colours.iter().any(|c| ground.colours.contains(c)) => {
                    "no map has its colours"
                }
                Target::Colours(colours) if lacks(&usable, colours) => {
                    match lacks(&present, colours) {
                        true => "its map has none of its colours",
                        false => "the hero cannot get next to any cell of its colours",
                    }
                }
                _ => continue,
            };
            let problem = Problem::new(format!("this dialog is never played: {why}"));
            warnings.push((Origin::Story(format!("dialogs.{position}")), problem));
        }
    }
}

/// The characters who stand for ever between `reached` and a floor or a teleport beyond, in words.
fn blockers(story: &Story, ground: &Ground, reached: &Cells) -> String {
    let named = story.characters.iter().filter_map(|character| {
        let at = character.fixed_at().filter(|&at| ground.is_open(at) && reached.touch(at))?;
        let map = &ground.atlas.maps[usize::from(at.map)];
        let leads_on = story.passages.iter().any(|it| Some(it.colour) == map.get(at.x, at.y))
            || at.neighbours().any(|next| ground.is_open(next) && !reached.has(next));
        leads_on.then(|| format!("`{}` at {}:{},{}", character.id, map.name, at.x, at.y))
    });
    named.take(3).collect::<Vec<_>>().join(", or ")
}
