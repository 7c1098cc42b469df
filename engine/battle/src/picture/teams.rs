//! The panels beside the field: how each team stands, and then each monster or each kind.

use std::collections::BTreeMap;

use tickwright_core::{
    Id,
    frame::{Bar, Colour, Panel, Pick, Point, Row, Shape},
};

use super::{Figure, Painter};

/// With more monsters than this, they are listed by kind.
const LISTED_MAX: u64 = 40;
const NAME_COLUMNS: usize = 16;

/// Some monsters now, and as the battle began.
#[derive(Clone, Copy, Default)]
struct Strength {
    count: u64,
    first_count: u64,
    hp: i64,
    first_hp: i64,
}

impl Strength {
    fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.first_count += other.first_count;
        self.hp = self.hp.saturating_add(other.hp);
        self.first_hp = self.first_hp.saturating_add(other.first_hp);
    }

    fn row(&self, team: usize, name: &str, digits: usize) -> Row {
        let colour = if self.count == 0 { Colour::MUTED } else { Colour::team(team) };
        let row = Row::default()
            .with(format!("{} ", Shape::team(team).glyph()), colour)
            .with_bold(fitted(name, NAME_COLUMNS + 4 - digits.min(6)), colour)
            .with(format!(" {:>digits$}", self.count), Colour::TEXT);
        Row { bar: Some(Bar::new(self.hp, self.first_hp, colour)), ..row }
    }
}

impl Painter<'_> {
    pub(super) fn teams(&self) -> Vec<Panel> {
        let battle = self.reader.battle;
        let kinds = self.kinds();
        let mut teams = vec![Strength::default(); battle.teams.len()];
        kinds.iter().for_each(|(&(team, _), strength)| teams[team].add(strength));
        let count: u64 = teams.iter().map(|team| team.first_count).sum();
        let digits = teams.iter().map(|team| team.first_count.to_string().len()).max().unwrap_or(1);
        let rows = (0..).zip(&teams).map(|(team, all)| all.row(team, &battle.teams[team], digits));
        let members = if count <= LISTED_MAX {
            Panel::beside("Monsters", self.roll_call().map(|figure| self.monster(&figure)))
        } else {
            let row = |(&(team, species), strength): (&(usize, usize), &Strength)| {
                strength.row(team, &battle.species[species].name, digits)
            };
            Panel::beside("Kinds", kinds.iter().map(row))
        };
        vec![Panel::beside("Teams", rows), members]
    }

    /// Everyone who began the battle, so that no row moves when one dies.
    fn roll_call(&self) -> impl Iterator<Item = Figure> {
        let groups = self.reader.battle.groups.iter();
        let spawned = groups.flat_map(|group| (0..group.formation.count).map(move |_| group));
        (0..).map(Id::new).zip(spawned).map(|(id, group)| {
            let (species, team) = (group.species as usize, group.team as usize);
            let dead = Figure {
                id,
                species,
                team,
                hp: 0,
                max_hp: 1,
                at: Point::default(),
                height: 0,
                is_down: true,
            };
            self.reader.find(self.moment.state, id).unwrap_or(dead)
        })
    }

    /// By team and species.
    fn kinds(&self) -> BTreeMap<(usize, usize), Strength> {
        let battle = self.reader.battle;
        let mut kinds = BTreeMap::<_, Strength>::new();
        for group in &battle.groups {
            let (count, species) = (group.formation.count, group.species as usize);
            let kind = kinds.entry((group.team as usize, species)).or_default();
            kind.first_count += u64::from(count);
            kind.first_hp += i64::from(count) * i64::from(battle.species[species].hp);
        }
        for alike in self.living.chunk_by(|a, b| (a.team, a.species) == (b.team, b.species)) {
            let hp = alike.iter().map(|figure| figure.hp.max(0)).fold(0, i64::saturating_add);
            let count = alike.iter().filter(|figure| !figure.is_down).count() as u64;
            let now = Strength { count, hp, ..Strength::default() };
            kinds.entry((alike[0].team, alike[0].species)).or_default().add(&now);
        }
        kinds
    }

    fn monster(&self, figure: &Figure) -> Row {
        let (number, is_down) = (format!(" #{}", figure.id), figure.is_down);
        let name = &self.reader.species(figure).name;
        let name = fitted(name, (NAME_COLUMNS + 4).saturating_sub(number.len()));
        let (glyph, colour) =
            if is_down { ('×', Colour::MUTED) } else { (figure.glyph(), figure.colour()) };
        let row = Row::default()
            .with(format!("{glyph} {}", name.trim_end()), colour)
            .with(format!("{number}{}", &name[name.trim_end().len()..]), Colour::MUTED)
            .with(format!("{:>4}", figure.hp), if is_down { Colour::MUTED } else { Colour::TEXT });
        Row {
            bar: Some(figure.bar()),
            is_current: self.selected == Some(figure.id),
            pick: Some(Pick::entity(figure.id)),
            ..row
        }
    }
}

/// Exactly `width` characters.
fn fitted(text: &str, width: usize) -> String {
    if text.chars().count() > width {
        text.chars().take(width.saturating_sub(1)).chain(['…']).collect()
    } else {
        format!("{text:width$}")
    }
}
