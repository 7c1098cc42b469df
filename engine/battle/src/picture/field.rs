//! The field: monsters, who struck whom, and a scale.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_core::{
    Deed, Id,
    frame::{Colour, Frame, Label, Link, Pick, Point, Region, Shape, Stroke, Token},
};

use super::{Figure, Painter};
use crate::skills::{heal::HEAL, movement::MOVE};

/// More monsters than this are an army, in which nobody has a name or a number over its head.
const SKIRMISH_MAX: usize = 200;
/// More lines would hide an army, so its attacks are sampled.
const ARMY_LINKS_MAX: usize = 48;
/// The least ground that is shown, so that a duel is not magnified past all sense.
const FEET_MIN: u32 = 30;

impl Painter<'_> {
    pub(super) fn field(&self) -> Frame {
        let is_skirmish = self.living.len() + self.fallen.len() <= SKIRMISH_MAX;
        let mut frame = Frame { bounds: self.ground(), ..Frame::default() };
        let initials: Vec<String> =
            self.reader.battle.species.iter().map(|species| initial(&species.name)).collect();
        let graves = self.fallen.iter().map(|figure| Token {
            shape: Shape::Bare,
            text: "×".to_owned(),
            colour: figure.colour().mix(Colour::GROUND, 30),
            bar: None,
            ..token(figure)
        });
        // A move that a player ordered is toward nobody.
        let is_drawn = |deed: &&Deed| deed.target.is_some() || deed.skill == MOVE.name();
        let deeds = self.moment.deeds.iter().filter(is_drawn);
        let blows = deeds.clone().filter(|deed| deed.skill != MOVE.name());
        let living = self.living.iter().map(|figure| {
            let is_named = is_skirmish || self.selected == Some(figure.id);
            let caption = if is_named { &self.reader.species(figure).name } else { "" };
            Token {
                colour: figure.colour().mix(Colour::GROUND, if figure.is_down { 55 } else { 0 }),
                text: initials[figure.species].clone(),
                caption: caption.into(),
                ..token(figure)
            }
        });
        frame.tokens = graves.chain(living).collect();
        if is_skirmish {
            self.add_wounds(&mut frame, blows.clone());
        }
        add_scale(&mut frame);

        if is_skirmish {
            // Where lines cross, the heaviest blow is on top.
            let mut deeds = Vec::from_iter(deeds.clone());
            deeds.sort_by_key(|deed| self.reader.hp_change(deed).unsigned_abs());
            frame.links.extend(deeds.into_iter().filter_map(|deed| self.link(deed)));
        } else {
            let stride = blows.clone().count().div_ceil(ARMY_LINKS_MAX).max(1);
            frame.links.extend(blows.step_by(stride).filter_map(|deed| self.link(deed)));
        }
        // Drawn last, the selected monster's lines are on top.
        let own = deeds.filter(|deed| self.involves_selected(deed)).take(SKIRMISH_MAX);
        let lit = |link: Link| Link { colour: link.colour.mix(Colour::WHITE, 45), ..link };
        frame.links.extend(own.filter_map(|deed| self.link(deed)).map(lit));
        frame
    }

    /// Where the battle began; or, once all have closed in, a half of that, and so on. The parts
    /// lie on a coarse grid, so the view seldom moves.
    fn ground(&self) -> Region {
        let formations = self.reader.battle.groups.iter().map(|group| &group.formation);
        let corners = formations.flat_map(|formation| {
            let places = formation.corners().map(|index| formation.place(index));
            places.map(|[x, y, _]| Point::new(x as i32, y as i32))
        });
        let places = || self.living.iter().chain(&self.fallen).map(|figure| figure.at);
        let (start, now) = (Region::around(corners.chain(places())), Region::around(places()));
        let widen = |start: i32, length: u32, least: u32| {
            (start.saturating_sub_unsigned(least.saturating_sub(length) / 2), length.max(least))
        };
        let (x, width) = widen(start.x, start.width, FEET_MIN.max(start.height));
        let (y, height) = widen(start.y, start.height, width / 2);
        let mut ground = Region::new(x, y, width, height);
        while !now.is_empty()
            && ground.width / 2 >= FEET_MIN
            && let Some((x, width)) = half_around(ground.width, now.x, now.width)
            && let Some((y, height)) = half_around(ground.height, now.y, now.height)
        {
            ground = Region::new(x, y, width, height);
        }
        ground
    }

    /// A hit or a healing is a solid line, a miss a dotted one, and a move leaves faint tracks.
    fn link(&self, deed: &Deed) -> Option<Link> {
        let source = self.figure(deed.source)?;
        if deed.skill == MOVE.name() {
            let from = self.reader.find(self.moment.before, deed.source)?.at;
            let colour = source.colour().mix(Colour::GROUND, 65);
            return Some(Link { from, to: source.at, colour, stroke: Stroke::Dotted });
        }
        let (colour, stroke) = match self.reader.hp_change(deed) {
            _ if deed.skill == HEAL.name() => (Colour::GOOD, Stroke::Solid),
            0 => (source.colour().mix(Colour::GROUND, 50), Stroke::Dotted),
            _ => (source.colour().mix(Colour::GROUND, 15), Stroke::Solid),
        };
        Some(Link { from: source.at, to: self.figure(deed.target?)?.at, colour, stroke })
    }

    /// What the blows and healings added up to, by each target. A label belongs to the top token of
    /// its square, so one who lies under another has the sum after its name.
    fn add_wounds<'d>(&self, frame: &mut Frame, blows: impl Iterator<Item = &'d Deed<'d>>) {
        let mut sums = BTreeMap::<u32, i64>::new();
        for (target, deed) in blows.filter_map(|deed| Some((deed.target?, deed))) {
            let sum = sums.entry(target.number()).or_default();
            *sum = sum.saturating_add(self.reader.hp_change(deed));
        }
        sums.retain(|_, sum| *sum != 0);
        let selected = self.selected.map(Id::number);
        frame
            .tokens
            .sort_by_key(|token| (Some(token.id) == selected, sums.contains_key(&token.id)));
        let mut covered = BTreeSet::new();
        for token in frame.tokens.iter_mut().rev() {
            let is_on_top = covered.insert(token.at);
            let Some(&sum) = sums.get(&token.id) else { continue };
            let (text, colour) =
                (format!("{sum:+}"), if sum > 0 { Colour::GOOD } else { Colour::BAD });
            match is_on_top {
                true => frame.labels.push(Label { at: token.at, text, colour }),
                false => token.caption = format!("{text} {}", token.caption),
            }
        }
    }
}

/// Along one axis: the start and the length of half of `whole`, if that holds a stretch with room to spare.
fn half_around(whole: u32, start: i32, length: u32) -> Option<(i32, u32)> {
    let half = i64::from(whole / 2);
    let notch = (half / 4).max(1);
    let middle = i64::from(start) + i64::from(length / 2);
    let first = (middle - half / 2 + notch / 2).div_euclid(notch) * notch;
    (i64::from(length) + notch < half).then_some((i32::try_from(first).ok()?, whole / 2))
}

fn token(figure: &Figure) -> Token {
    Token {
        id: figure.id.number(),
        at: figure.at,
        height: figure.height,
        shape: Shape::team(figure.team),
        colour: figure.colour(),
        bar: Some(figure.bar()),
        pick: Some(Pick::entity(figure.id)),
        ..Token::default()
    }
}

/// The first letter of a name's last word, which tells an Orc Archer from an Orc Shaman.
fn initial(name: &str) -> String {
    let word = name.split_whitespace().next_back().unwrap_or_default();
    word.chars().find(|letter| letter.is_alphanumeric()).into_iter().collect()
}

/// A ruler of a round length, on a strip added under the field.
fn add_scale(frame: &mut Frame) {
    let Region { x, y, width, height } = frame.bounds;
    let most = (width / 2).max(1);
    let power = 10_u32.pow(most.ilog10());
    let feet = [5, 2, 1].into_iter().find(|&times| times <= most / power).unwrap_or(1) * power;
    frame.bounds.height = height.saturating_add(height / 12);
    let y = y.saturating_add_unsigned(frame.bounds.height - 1);
    let [from, middle, to] =
        [0, feet / 2, feet].map(|by| Point::new(x.saturating_add_unsigned(by), y));
    let colour = Colour::MUTED.mix(Colour::GROUND, 35);
    frame.links.push(Link { from, to, colour, stroke: Stroke::Solid });
    frame.labels.push(Label { at: middle, text: format!("{feet} ft"), colour });
}
