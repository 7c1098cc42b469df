//! Warnings: what leaves a quest playable, but is probably not meant.

use std::collections::BTreeSet;

use tickwright_core::{Problem, text::suggest};

use super::{Op, Story, Target, compile::Compiler};
use crate::{
    Direction,
    atlas::Atlas,
    geometry::{Area, Spot},
};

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
        let reached = ground.reach(story, self.landings.iter().map(|(spot, _)| *spot).collect());
        let is_beside = |spot: Spot| spot.neighbours().chain([spot]).any(|spot| reached.has(spot));
        for (row, map) in ground.atlas.maps.iter().enumerate() {
            if !reached.cells[row].contains(&true) {
                let problem = Problem::new(format!("the map `{}` is unreachable", map.name));
                let help = "lead to it with a teleport, or with `Go`".to_owned();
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
        for (position, dialog) in story.dialogs.iter().take(self.source.dialogs.len()).enumerate() {
            let why = match &dialog.target {
                Target::Area(area) if !area.spots().any(is_beside) => {
                    "the hero cannot get next to it"
                }
                Target::Colours(colours) if !colours.iter().any(|c| ground.colours.contains(c)) => {
                    "no map has its colours"
                }
                _ => continue,
            };
            let problem = Problem::new(format!("this dialog is never played: {why}"));
            warnings.push((Origin::Story(format!("dialogs.{position}")), problem));
        }
    }
}

/// Some of the cells of all maps.
struct Cells<'a> {
    atlas: &'a Atlas,
    cells: Vec<Vec<bool>>,
}

impl<'a> Cells<'a> {
    fn new(atlas: &'a Atlas, has: impl Fn(i16) -> bool) -> Self {
        let cells =
            atlas.maps.iter().map(|map| map.cells.iter().map(|&colour| has(colour)).collect());
        Self { atlas, cells: cells.collect() }
    }

    fn offset(&self, spot: Spot) -> Option<usize> {
        self.atlas.maps[usize::from(spot.map)].offset(spot.x, spot.y)
    }

    fn has(&self, spot: Spot) -> bool {
        self.offset(spot).is_some_and(|offset| self.cells[usize::from(spot.map)][offset])
    }

    /// Whether it is new.
    fn add(&mut self, spot: Spot) -> bool {
        let cell = self.offset(spot).map(|offset| &mut self.cells[usize::from(spot.map)][offset]);
        cell.is_some_and(|cell| !std::mem::replace(cell, true))
    }
}

/// The maps at their most open: with every door ajar, and every `Paint` of a floor done.
struct Ground<'a> {
    atlas: &'a Atlas,
    open: Cells<'a>,
    repaints: Vec<(Area, i16)>,
    /// Every colour that a cell can have.
    colours: BTreeSet<i16>,
}

impl<'a> Ground<'a> {
    fn new(atlas: &'a Atlas, story: &Story) -> Self {
        let painted = story.ops.iter().filter_map(|(op, _)| match op {
            Op::Paint(area, colour) => Some((*area, *colour)),
            _ => None,
        });
        let doors = story.doors.iter().map(|door| (door.area, door.becomes));
        let repaints: Vec<_> = doors.chain(painted).collect();
        let mut open = Cells::new(atlas, |colour| atlas.is_walkable(colour));
        for (area, _) in repaints.iter().filter(|(_, colour)| atlas.is_walkable(*colour)) {
            area.spots().for_each(|spot| _ = open.add(spot));
        }
        let mut colours: BTreeSet<i16> = repaints.iter().map(|(_, colour)| *colour).collect();
        let runs = atlas.maps.iter().flat_map(|map| map.cells.chunk_by(i16::eq));
        colours.extend(runs.map(|run| run[0]));
        Self { atlas, open, repaints, colours }
    }

    fn is_open(&self, spot: Spot) -> bool {
        self.open.has(spot)
    }

    /// Where the hero can get to from `pending`, if every condition can come to hold.
    fn reach(&self, story: &Story, mut pending: Vec<Spot>) -> Cells<'a> {
        let leads_on = |colour| story.passages.iter().any(|passage| passage.colour == colour);
        let gateways: Vec<_> =
            self.repaints.iter().filter(|(_, colour)| leads_on(*colour)).collect();
        let mut reached = Cells::new(self.atlas, |_| false);
        pending.retain(|&spot| reached.add(spot));
        while let Some(spot) = pending.pop() {
            let drawn = self.atlas.maps[usize::from(spot.map)].get(spot.x, spot.y);
            let later = gateways.iter().filter(|(area, _)| area.contains(spot));
            for direction in Direction::ALL {
                let colours = drawn.into_iter().chain(later.clone().map(|(_, colour)| *colour));
                let passages = colours.flat_map(|colour| story.passages(colour, direction));
                // A teleport comes before the step, which is then never made.
                let is_diverted =
                    drawn.is_some_and(|drawn| !story.passages(drawn, direction).is_empty());
                let step =
                    spot.towards(direction).filter(|&next| !is_diverted && self.is_open(next));
                let next = passages.map(|passage| passage.to).chain(step);
                pending.extend(next.filter(|&next| reached.add(next)));
            }
        }
        reached
    }
}
