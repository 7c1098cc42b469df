//! A battle as a frame: the field from above, the teams beside it, and the tick's log below.

mod field;
mod news;
mod teams;

use tickwright_core::{
    Change, Deed, EntityView, Id, Slot, Snapshot,
    frame::{self, Bar, Colour, Frame, Look, Mark, Moment, Point, Shape},
};

use crate::{Battle, monster::Species};

/// A monster as a stored state has it.
#[derive(Clone, Copy)]
struct Figure {
    id: Id,
    species: usize,
    team: usize,
    hp: i64,
    max_hp: i64,
    at: Point,
    height: i32,
    /// Dying or stable, which only the tabletop rules know.
    is_down: bool,
}

impl Figure {
    fn colour(&self) -> Colour {
        Colour::team(self.team)
    }

    fn glyph(&self) -> char {
        Shape::team(self.team).glyph()
    }

    fn bar(&self) -> Bar {
        let bar = Bar::new(self.hp, self.max_hp, Colour::GOOD);
        match bar.percent {
            ..25 => Bar { colour: Colour::BAD, ..bar },
            25..50 => Bar { colour: Colour::ACCENT, ..bar },
            50.. => bar,
        }
    }
}

/// Reads figures out of states.
struct Reader<'a> {
    battle: &'a Battle,
    slots: [Slot; 7],
    condition: Option<Slot>,
}

impl<'a> Reader<'a> {
    /// `None` if the state is not one of a battle's.
    fn new(battle: &'a Battle, state: &Snapshot) -> Option<Self> {
        let names = ["monster", "team", "hp", "max_hp", "x", "y", "z"];
        let slots = names.iter().map(|name| state.schema().slot(name)).collect::<Option<Vec<_>>>();
        Some(Self {
            battle,
            slots: slots?.try_into().ok()?,
            condition: state.schema().slot("condition"),
        })
    }

    fn read(&self, entity: EntityView) -> Option<Figure> {
        let [species, team, hp, max_hp, x, y, z] = self.slots.map(|slot| entity.int(slot));
        let among =
            |number: Option<i64>, count| usize::try_from(number?).ok().filter(|&n| n < count);
        let feet = |number: Option<i64>| i32::try_from(number?).ok();
        Some(Figure {
            id: entity.id(),
            species: among(species, self.battle.species.len())?,
            team: among(team, self.battle.teams.len())?,
            hp: hp?,
            max_hp: max_hp?,
            at: Point::new(feet(x)?, feet(y)?),
            height: feet(z)?,
            is_down: self.condition.and_then(|slot| entity.int(slot)).is_some_and(|code| code != 0),
        })
    }

    fn find(&self, state: &Snapshot, id: Id) -> Option<Figure> {
        self.read(state.entity(id)?)
    }

    /// Those whom the deeds removed, as they stood before.
    fn fallen(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<Figure> {
        let changes = deeds.iter().flat_map(|deed| &deed.changes);
        let removed = changes.filter_map(|change| match change {
            Change::Remove { id } => self.find(before, *id),
            _ => None,
        });
        removed.collect()
    }

    /// What a deed did to its target's hp.
    fn hp_change(&self, deed: &Deed) -> i64 {
        let [_, _, hp, ..] = self.slots;
        let deltas = deed.changes.iter().filter_map(|change| match change {
            Change::Add { slot, delta, .. } if *slot == hp => Some(*delta),
            _ => None,
        });
        deltas.fold(0, i64::saturating_add)
    }

    fn species(&self, figure: &Figure) -> &'a Species {
        &self.battle.species[figure.species]
    }

    fn title(&self, figure: &Figure) -> String {
        format!("{} #{}", self.species(figure).name, figure.id)
    }
}

/// What all parts of a picture are made from.
struct Painter<'a> {
    reader: Reader<'a>,
    moment: &'a Moment<'a>,
    /// In id order.
    living: Vec<Figure>,
    fallen: Vec<Figure>,
    selected: Option<Id>,
}

impl Painter<'_> {
    /// A monster where the tick left it, or where it fell.
    fn figure(&self, id: Id) -> Option<Figure> {
        match self.living.binary_search_by_key(&id, |figure| figure.id) {
            Ok(position) => Some(self.living[position]),
            Err(_) => self.reader.find(self.moment.before, id),
        }
    }

    fn involves_selected(&self, deed: &Deed) -> bool {
        self.selected.is_some_and(|id| deed.source == id || deed.target == Some(id))
    }
}

pub(crate) fn draw(battle: &Battle, moment: &Moment, look: &Look) -> Frame {
    let Some(reader) = Reader::new(battle, moment.state) else {
        return frame::plainly(moment, look);
    };
    let painter = Painter {
        living: moment.state.entities().filter_map(|entity| reader.read(entity)).collect(),
        fallen: reader.fallen(moment.before, moment.deeds),
        selected: look.selected.as_ref().map(|pick| pick.entity).filter(|&id| id != Id::WORLD),
        reader,
        moment,
    };
    let mut frame = painter.field();
    frame.panels = painter.teams();
    frame.panels.push(painter.news());
    frame
}

/// Deaths, in the colour of the team that lost most.
pub(crate) fn mark(battle: &Battle, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
    let reader = Reader::new(battle, before)?;
    let fallen = reader.fallen(before, deeds);
    let mut losses = vec![0_usize; battle.teams.len()];
    fallen.iter().for_each(|figure| losses[figure.team] += 1);
    let first = fallen.iter().rev().max_by_key(|figure| losses[figure.team])?;
    let text = match fallen.len() - 1 {
        0 => format!("{} dies", reader.title(first)),
        more => format!("{} and {more} more die", reader.title(first)),
    };
    Some(Mark { glyph: '×', colour: first.colour(), text })
}
