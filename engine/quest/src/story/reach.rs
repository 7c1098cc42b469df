//! Where the hero can ever get to.

use std::collections::BTreeSet;

use super::{Character, Condition, Op, Story};
use crate::{
    Direction,
    atlas::Atlas,
    geometry::{Area, Spot},
};

impl Character {
    /// The cell that they never leave, if there is one.
    pub(super) fn fixed_at(&self) -> Option<Spot> {
        let is_sure = |when: &Condition| matches!(when, Condition::All(parts) if parts.is_empty());
        let last = self.routine.iter().position(|post| is_sure(&post.when))?;
        let at = self.routine[last].at;
        at.filter(|_| self.routine[..=last].iter().all(|post| post.at == at && post.wander == 0))
    }
}

/// Some of the cells of all maps.
pub(super) struct Cells<'a> {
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

    pub(super) fn has(&self, spot: Spot) -> bool {
        self.offset(spot).is_some_and(|offset| self.cells[usize::from(spot.map)][offset])
    }

    pub(super) fn has_any_of(&self, map: usize) -> bool {
        self.cells[map].contains(&true)
    }

    /// Whether it has the cell, or one next to it.
    pub(super) fn touch(&self, spot: Spot) -> bool {
        spot.neighbours().chain([spot]).any(|spot| self.has(spot))
    }

    /// Whether it is new.
    fn add(&mut self, spot: Spot) -> bool {
        let cell = self.offset(spot).map(|offset| &mut self.cells[usize::from(spot.map)][offset]);
        cell.is_some_and(|cell| !std::mem::replace(cell, true))
    }
}

/// The maps at their most open: with every door ajar, and every `Paint` of a floor done.
pub(super) struct Ground<'a> {
    pub(super) atlas: &'a Atlas,
    open: Cells<'a>,
    repaints: Vec<(Area, i16)>,
    /// Every colour that a cell can have.
    pub(super) colours: BTreeSet<i16>,
}

impl<'a> Ground<'a> {
    pub(super) fn new(atlas: &'a Atlas, story: &Story) -> Self {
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

    pub(super) fn is_open(&self, spot: Spot) -> bool {
        self.open.has(spot)
    }

    /// For each map, the colours that its cells can have, of the cells that `counts`.
    pub(super) fn colours_where(&self, counts: impl Fn(Spot) -> bool) -> Vec<BTreeSet<i16>> {
        let mut found = vec![BTreeSet::new(); self.atlas.maps.len()];
        for ((drawn, colours), map) in self.atlas.maps.iter().zip(&mut found).zip(0..) {
            let spots =
                (0..drawn.height).flat_map(|y| (0..drawn.width).map(move |x| Spot { map, x, y }));
            for (spot, colour) in spots.zip(&drawn.cells) {
                if !colours.contains(colour) && counts(spot) {
                    colours.insert(*colour);
                }
            }
        }
        for (area, colour) in self.repaints.iter().filter(|(area, _)| area.spots().any(&counts)) {
            found[usize::from(area.corner.map)].insert(*colour);
        }
        found
    }

    /// Where the hero can get to from `pending`, if every condition can come to hold, and with no
    /// step onto what is `taken`.
    pub(super) fn reach(
        &self,
        story: &Story,
        mut pending: Vec<Spot>,
        taken: &BTreeSet<Spot>,
    ) -> Cells<'a> {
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
                let step = spot
                    .towards(direction)
                    .filter(|&next| !is_diverted && self.is_open(next) && !taken.contains(&next));
                let next = passages.map(|passage| passage.to).chain(step);
                pending.extend(next.filter(|&next| reached.add(next)));
            }
        }
        reached
    }
}
