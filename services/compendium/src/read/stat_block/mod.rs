//! A creature's stat block.

mod attacks;
mod breath;
mod defense;
mod magic;
mod movement;
mod outline;

pub(super) use self::outline::is_section_name;
use self::outline::{LABELS, Outline, SIZES, SPELLS, TYPE};
use super::{
    line::{Kind, Line},
    text::{self, after, items, leading, number_after, plain, take_brackets, tidy},
};
use crate::{
    model::{Monster, StatBlock},
    names,
    report::{Remark, Trouble, excerpt},
};

/// Many times the longest block in print, with the prose after it.
const LINES_MAX: usize = 2000;
const BYTES_MAX: usize = 256 << 10;

/// The parts of a field that were not understood.
type Unread = Vec<String>;

/// Whether these lines are meant as a creature. Templates and indexes have titles too, and speak of
/// armour class and hit points, but in words.
pub(super) fn is_one(block: &[Line]) -> bool {
    let gives = |label| block[1..].iter().any(|line| after_number(line, label).is_some());
    let has_rating = || rating(&plain(&block[0].text)).is_some();
    match block[0].kind {
        Kind::Title => gives("hp") || (has_rating() && (gives("Init") || gives("AC"))),
        Kind::Heading(_) => gives("hp") && (has_rating() || (gives("Init") && gives("AC"))),
        _ => false,
    }
}

/// Whether a line is a name with a challenge rating, and the experience points soon follow.
pub(super) fn is_title(line: &Line, following: &[Line]) -> bool {
    let mut near = following.iter().take(3).take_while(|line| !line.opens_block());
    let text = line.text.trim_end_matches(')');
    text.ends_with(char::is_numeric)
        && rating(&plain(text)).is_some()
        && LABELS.opening(text).is_none()
        && near.any(|line| after_number(line, "XP").is_some())
}

/// Whether a line is like `hp 13 (2d8+4)`, which only a creature has.
pub(super) fn is_hp_line(line: &Line) -> bool {
    line.text.starts_with(['h', 'H'])
        && after_number(line, "hp").is_some_and(|rest| rest.trim_start().starts_with('('))
}

/// The ability scores come after all that a fight needs.
pub(super) fn has_scores(block: &[Line]) -> bool {
    block.iter().any(|line| matches!(LABELS.opening(&line.text), Some(("Str", _))))
}

/// The rest of a line that opens with this label and a number.
fn after_number<'a>(line: &'a Line, wanted: &str) -> Option<&'a str> {
    let (_, length) = LABELS.opening(&line.text).filter(|(label, _)| *label == wanted)?;
    let rest = tidy(&line.text[length..]);
    leading::<i32>(rest.trim_start_matches(['–', '−'])).map(|(_, rest)| rest)
}

/// Finds `CR 6` or `CR 1/2`, even run together with the name: where it starts, and the rating.
fn rating(text: &str) -> Option<(usize, String)> {
    text.to_ascii_lowercase().rmatch_indices("cr").find_map(|(at, _)| {
        let rest = text[at + 2..].trim_start_matches([' ', ':']);
        let fraction = [("½", "1/2"), ("⅓", "1/3"), ("¼", "1/4"), ("⅙", "1/6"), ("⅛", "1/8")];
        if let Some((_, written)) = fraction.iter().find(|(sign, _)| rest.starts_with(sign)) {
            return Some((at, (*written).to_owned()));
        }
        let (whole, rest) = leading::<u32>(rest).filter(|_| !rest.starts_with('+'))?;
        Some(match rest.strip_prefix('/').and_then(leading::<u32>) {
            Some((parts, _)) => (at, format!("{whole}/{parts}")),
            None => (at, whole.to_string()),
        })
    })
}

/// A title without its challenge rating.
pub(super) fn name_in(title: &Line) -> String {
    let title = plain(&title.text);
    let name = &title[..rating(&title).map_or(title.len(), |(at, _)| at)];
    tidy(name.trim_end_matches(['(', ' ', '-', '|'])).to_owned()
}

pub(super) fn read(block: &[Line], remarks: &mut Vec<Remark>) -> Option<Monster> {
    let name = name_in(&block[0]);
    let mut remark = |kind, field: &str, message: String| {
        remarks.push(Remark::new(kind, message).about(&name).in_field(field));
    };
    if let Err(why) = names::check(&name) {
        remark(Trouble::Skipped, "Title", why);
        return None;
    }
    if block.len() > LINES_MAX
        || block.iter().map(|line| line.text.len()).sum::<usize>() > BYTES_MAX
    {
        let why = format!("the block has over {LINES_MAX} lines or {} KiB", BYTES_MAX >> 10);
        remark(Trouble::Skipped, "Title", why);
        return None;
    }
    let Outline { fields, abilities } = Outline::of(&block[1..]);
    let first = |wanted: &str| {
        fields.iter().find(|(label, _)| label == wanted).map(|(_, text)| text.as_str())
    };
    let Some(hp) = first("hp").and_then(defense::hit_points) else {
        let why = first("hp").map(|text| format!("cannot read `{}`", excerpt(text)));
        remark(Trouble::Skipped, "hp", why.unwrap_or_else(|| "the page gives none".into()));
        return None;
    };
    let heading = format!("{} {}", plain(&block[0].text), first("XP").unwrap_or_default());
    let mut stats = StatBlock {
        hp,
        cr: rating(&heading).map(|(_, rating)| rating),
        mythic_rank: number_after(&heading, "MR"),
        special_abilities: abilities,
        ..StatBlock::default()
    };
    let mut seen = std::collections::BTreeSet::new();
    for (label, text) in &fields {
        let mut unread = Unread::new();
        let is_single = LABELS.spellings.iter().any(|spellings| spellings[0] == label);
        if is_single && !seen.insert(label) {
            unread.push(text.clone());
        } else {
            read_field(&mut stats, label, text, &mut unread);
        }
        for part in unread {
            remark(Trouble::Unread, label, format!("cannot read `{}`", excerpt(&part)));
            stats.unread.push((label.clone(), part));
        }
    }
    stats.breaths = breath::all(&stats);
    let always_printed = [TYPE, "Init", "AC", "Fort", "Speed", "Str"];
    let missing = always_printed.into_iter().filter(|label| first(label).is_none());
    for label in missing.chain(stats.cr.is_none().then_some("CR")) {
        remark(Trouble::Unread, label, "the page gives none".into());
    }
    Some(monster(name, stats))
}

fn monster(name: String, stats: StatBlock) -> Monster {
    let castings = stats.spell_lists.iter().flat_map(|list| &list.spells);
    let spells = names::each_once(castings.map(|casting| casting.name.clone()));
    let mut monster = Monster { name: name.clone(), spells, ..Monster::default() };
    // `Bearded Devil (Barbazu)` has two names; `Werewolf (Hybrid Form)` is one of two shapes.
    if let (outside, [inside]) = (take_brackets(&name).0, &take_brackets(&name).1[..]) {
        monster.add_alias(&outside);
        if !text::has_word(inside, "form") && !text::has_word(inside, "size") {
            monster.add_alias(inside);
        }
    }
    Monster { stats: Some(Box::new(stats)), ..monster }
}

fn read_field(stats: &mut StatBlock, label: &str, text: &str, unread: &mut Unread) {
    let list = || items(text).into_iter().map(str::to_owned).collect::<Vec<_>>();
    let mut needs = |is_read: bool| unread.extend((!is_read).then(|| text.to_owned()));
    match label {
        "XP" => {
            stats.xp = text::leading_grouped(text).map(|(xp, _)| xp);
            needs(stats.xp.is_some());
        }
        TYPE => needs(read_type(stats, text).is_some()),
        "Init" => {
            stats.initiative = leading(text).map(|(bonus, _)| bonus);
            needs(stats.initiative.is_some());
            if text::has_word(text, "dual initiative") {
                stats.special_qualities.push("dual initiative".into());
            }
        }
        "Senses" => stats.senses = list(),
        "Aura" => stats.auras = list(),
        "AC" => needs(defense::armor(stats, text)),
        "hp" => defense::healing(stats, text, unread),
        "Fort" => needs(defense::saves(stats, text)),
        "Defensive Abilities" => stats.defensive_abilities.extend(list()),
        "DR" => defense::damage_reduction(stats, text, unread),
        "Immune" => defense::immunities(stats, text),
        "Resist" => defense::resistances(stats, text, unread),
        "SR" => defense::spell_resistance(stats, text, unread),
        "Weaknesses" => stats.weaknesses.extend(items(text).into_iter().map(defense::weakness)),
        "Speed" => movement::speeds(&mut stats.speeds, text, unread),
        "Melee" => stats.melee = attacks::read(text, unread),
        "Ranged" => stats.ranged = attacks::read(text, unread),
        "Space" => {
            stats.space = text::leading_feet(text).map(|(feet, _)| feet);
            needs(stats.space.is_some());
        }
        "Reach" => movement::reach(stats, text, unread),
        "Special Attacks" => {
            stats.special_attacks = items(text).into_iter().map(breath::written_out).collect()
        }
        SPELLS => stats.spell_lists.push(magic::read(text, unread)),
        "Str" => needs(read_abilities(stats, text)),
        "Base Atk" => {
            stats.base_attack = leading(text).map(|(bonus, _)| bonus);
            (stats.cmb, stats.cmd) = (number_after(text, "CMB"), number_after(text, "CMD"));
            needs(stats.base_attack.is_some());
        }
        "Feats" => stats.feats = list(),
        "SQ" => stats.special_qualities.extend(list()),
        _ if is_mislabelled(label, text) => needs(false),
        _ => stats.other.push((label.to_owned(), text.to_owned())),
    }
}

/// Whether a line that has none of our labels holds an attack, or has a misprint of one of them.
fn is_mislabelled(label: &str, text: &str) -> bool {
    let spellings = || LABELS.spellings.iter().copied().flatten();
    if label.starts_with("Tactics") || spellings().any(|known| *known == label) {
        return false;
    }
    let is_unlabelled = matches!(label, "Note" | "Class");
    let word = if is_unlabelled { text.split([' ', ':']).next().unwrap_or(text) } else { label };
    let word = word.to_lowercase();
    let is_near =
        |known: &&str| known.len() > 4 && strsim::osa_distance(&known.to_lowercase(), &word) <= 1;
    attacks::has_one(text) || spellings().chain(&["Attack", "Full Attack"]).any(is_near)
}

/// Reads `NG Large outsider (angel, good)`.
fn read_type(stats: &mut StatBlock, text: &str) -> Option<()> {
    let (size, rest) = SIZES.iter().find_map(|size| Some((size, after(text, size).next()?)))?;
    let alignment = text[..text.len() - rest.len() - size.len()].trim();
    let rest = rest.to_lowercase();
    let (creature_type, subtypes) = take_brackets(&rest);
    stats.alignment = Some(alignment.to_owned()).filter(|alignment| !alignment.is_empty());
    stats.size = Some((*size).to_owned());
    stats.subtypes = subtypes.into_iter().flat_map(items).map(str::to_owned).collect();
    stats.creature_type = Some(creature_type).filter(|name| !name.is_empty());
    stats.creature_type.as_ref().map(drop)
}

/// False unless each of the six is a number or a dash.
fn read_abilities(stats: &mut StatBlock, text: &str) -> bool {
    let line = format!("Str {text}");
    let mut are_all_read = true;
    let mut score = |label| {
        let score = number_after(&line, label);
        are_all_read &=
            score.is_some() || after(&line, label).any(|rest| rest.trim().starts_with(['-', '—']));
        score
    };
    stats.abilities = crate::model::Abilities {
        strength: score("Str"),
        dexterity: score("Dex"),
        constitution: score("Con"),
        intelligence: score("Int"),
        wisdom: score("Wis"),
        charisma: score("Cha"),
    };
    are_all_read
}
