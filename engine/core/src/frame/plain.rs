//! The picture that every game gets without drawing one.

use super::{
    Bar, Colour, Frame, Link, Look, Mark, Moment, Panel, Pick, Point, Region, Row, Shape, Stroke,
    Token,
};
use crate::{Change, Deed, EntityView, Id, Kind, Schema, Slot, Snapshot, narrate};

/// The most rows of the table, and lines of the log.
const ROWS_MAX: usize = 200;
/// The most links: more would only hide the tokens.
const LINKS_MAX: usize = 300;
/// The most items of a list that the table shows.
const ITEMS_MAX: u32 = 24;

/// A picture that needs no code from the game: a map of the entities that have fields `x` and `y`,
/// or else a table of all; and the log.
pub fn plainly(moment: &Moment, look: &Look) -> Frame {
    let mut frame = Fields::of(moment.state.schema()).map_or_else(Frame::default, |fields| {
        let tokens: Vec<Token> =
            moment.state.entities().filter_map(|entity| fields.token(&entity)).collect();
        let links = moment.deeds.iter().filter_map(|deed| fields.link(moment, deed));
        Frame {
            bounds: Region::around(tokens.iter().map(|token| token.at)),
            links: links.take(LINKS_MAX).collect(),
            tokens,
            ..Frame::default()
        }
    });
    if frame.tokens.is_empty() {
        frame.panels.push(Panel::below("State", table(moment.state, look)));
    }
    let told = &moment.deeds[..moment.deeds.len().min(ROWS_MAX)];
    let log = narrate::plainly(moment.before, told);
    frame.panels.push(Panel::below("Log", log.into_iter().map(Row::plain)));
    frame
}

/// The fields whose names say what they mean.
struct Fields {
    place: [Slot; 2],
    height: Option<Slot>,
    team: Option<Slot>,
    health: Option<(Slot, Slot)>,
}

impl Fields {
    fn of(schema: &Schema) -> Option<Self> {
        let number = |name| {
            let slot = schema.slot(name)?;
            (schema.field(slot).kind == Kind::Number && !schema.field(slot).is_list).then_some(slot)
        };
        Some(Self {
            place: [number("x")?, number("y")?],
            height: number("z"),
            team: ["team", "side", "owner"].into_iter().find_map(|name| schema.slot(name)),
            health: number("hp").zip(number("max_hp")),
        })
    }

    fn place(&self, entity: &EntityView) -> Option<Point> {
        let [x, y] = self.place.map(|slot| entity.int(slot).map(narrow));
        Some(Point::new(x?, y?))
    }

    fn team(&self, entity: &EntityView) -> usize {
        self.team.and_then(|slot| entity.int(slot)).map_or(0, |team| usize::from(team as u16))
    }

    fn token(&self, entity: &EntityView) -> Option<Token> {
        let (at, team, name) = (self.place(entity)?, self.team(entity), entity.name());
        let bar = |(hp, most)| Some(Bar::new(entity.int(hp)?, entity.int(most)?, Colour::GOOD));
        Some(Token {
            id: entity.id().number(),
            at,
            height: self.height.and_then(|slot| entity.int(slot)).map_or(0, narrow),
            shape: Shape::team(team),
            colour: Colour::team(team),
            text: name.chars().take(1).collect(),
            caption: name,
            bar: self.health.and_then(bar),
            pick: Some(Pick::entity(entity.id())),
        })
    }

    fn link(&self, moment: &Moment, deed: &Deed) -> Option<Link> {
        let find = |id| moment.state.entity(id).or_else(|| moment.before.entity(id));
        let (source, target) = (find(deed.source)?, find(deed.target?)?);
        Some(Link {
            from: self.place(&source)?,
            to: self.place(&target)?,
            colour: Colour::team(self.team(&source)).mix(Colour::GROUND, 40),
            stroke: if deed.changes.is_empty() { Stroke::Dotted } else { Stroke::Solid },
        })
    }
}

fn narrow(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// `world`, and then a row for each entity, starting near the selected one if there are many.
fn table(state: &Snapshot, look: &Look) -> Vec<Row> {
    const ABOVE_SELECTED: usize = 8;
    let selected = look.selected.as_ref().map(|pick| pick.entity);
    let others = || state.entities().filter(|entity| entity.id() != Id::WORLD);
    let position = others().position(|entity| Some(entity.id()) == selected);
    let shown = others().skip(position.unwrap_or(0).saturating_sub(ABOVE_SELECTED)).take(ROWS_MAX);
    let world = state.entity(Id::WORLD).filter(|world| world.values().next().is_some());
    let row = |entity: EntityView| Row {
        is_current: Some(entity.id()) == selected,
        pick: Some(Pick::entity(entity.id())),
        ..table_row(&entity, state.schema())
    };
    world.into_iter().chain(shown).map(row).collect()
}

fn table_row(entity: &EntityView, schema: &Schema) -> Row {
    let mut row = Row::default().with_bold(format!("{:<14}", title(entity)), Colour::team(0));
    for (slot, value) in entity.values() {
        let (field, shown) = (schema.field(slot), || schema.show(slot, value));
        row = match slot.index {
            None if field.is_list => {
                row.with(format!("  {}[{}]", field.name, shown()), Colour::MUTED)
            }
            None => row
                .with(format!("  {} ", field.name), Colour::MUTED)
                .with(shown().to_string(), Colour::TEXT),
            Some(..ITEMS_MAX) => row.with(format!(" {}", shown()), Colour::TEXT),
            Some(ITEMS_MAX) => row.with(" …", Colour::MUTED),
            Some(_) => row,
        };
    }
    row
}

fn title(entity: &EntityView) -> String {
    match entity.id() {
        Id::WORLD => entity.name(),
        id => format!("{} #{id}", entity.name()),
    }
}

/// Marks a tick that removed entities.
pub(crate) fn deaths(before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
    let mut removed = deeds.iter().flat_map(|deed| &deed.changes).filter_map(|change| {
        if let Change::Remove { id } = change { before.entity(*id) } else { None }
    });
    let first = title(&removed.next()?);
    let text = match removed.count() {
        0 => format!("{first} is removed"),
        more => format!("{first} and {more} more are removed"),
    };
    Some(Mark { glyph: '×', colour: Colour::BAD, text })
}
