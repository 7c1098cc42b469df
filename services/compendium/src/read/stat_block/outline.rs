//! Sorts a stat block's lines into labelled fields, spell lists and special abilities.

use crate::{
    model::SpecialAbility,
    read::{
        labels::Labels,
        line::{Kind, Line},
        text::{has_word, plain, tidy},
    },
};

pub(super) const LABELS: Labels = Labels {
    spellings: &[
        &["XP"],
        &["Init", "Initiative"],
        &["Senses"],
        &["Aura", "Auras"],
        &["AC", "Armor Class"],
        &["hp", "Hit Points"],
        &["Fort", "Fortitude"],
        &["Defensive Abilities", "Defensive Ability", "Defensive Traits"],
        &["DR"],
        &["Immune", "Immunities"],
        &["Resist", "Resistances"],
        &["SR"],
        &["Weaknesses", "Weakness"],
        &["Speed", "Spd"],
        &["Melee"],
        &["Ranged"],
        &["Space"],
        &["Reach"],
        &["Special Attacks", "Special Attack"],
        &["Str"],
        &["Base Atk", "Base Attack", "BAB"],
        &["Feats", "Feat"],
        &["Skills"],
        &["Racial Modifiers", "Racial Modifier"],
        &["Languages", "Language"],
        &["SQ", "Special Qualities"],
        &["Environment"],
        &["Organization"],
        &["Treasure"],
    ],
    inline: &["Senses", "DR", "Immune", "Resist", "SR", "Weaknesses", "Reach"],
};

/// The label of the line with alignment, size and type, which has none in print.
pub(super) const TYPE: &str = "Type";
/// The label of any list of spells. Its text starts with its own title.
pub(super) const SPELLS: &str = "Spells";

pub(super) const SIZES: [&str; 9] =
    ["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Opening,
    Combat,
    /// It repeats labels, with the numbers of other circumstances.
    Tactics,
    Closing,
    SpecialAbilities,
}

fn section(text: &str) -> Option<Section> {
    match text.to_lowercase().as_str() {
        "defense" | "defenses" | "defence" | "offense" | "offence" => Some(Section::Combat),
        "tactics" => Some(Section::Tactics),
        "statistics" | "ecology" => Some(Section::Closing),
        "special abilities" | "special ability" => Some(Section::SpecialAbilities),
        _ => None,
    }
}

pub(in crate::read) fn is_section_name(text: &str) -> bool {
    section(text).is_some()
}

#[derive(Default)]
pub(super) struct Outline {
    pub fields: Vec<(String, String)>,
    pub abilities: Vec<SpecialAbility>,
}

impl Outline {
    pub(super) fn of(lines: &[Line]) -> Self {
        let (mut outline, mut current) = (Self::default(), Section::Opening);
        // Up to here, even a paragraph that is not marked as a part of the block is one.
        let last_sure = lines.iter().rposition(|line| {
            line.kind == Kind::Stat
                && (is_section_name(&line.text) || ability_title(&line.text).is_some())
        });
        for (position, line) in lines.iter().enumerate() {
            if line.kind == Kind::Row || line.text.is_empty() {
                continue;
            } else if let Some(next) = section(&line.text) {
                current = next;
                continue;
            } else if matches!(line.kind, Kind::Heading(_)) {
                break;
            }
            let is_marked = line.kind != Kind::Plain
                || line.follows_break
                || (line.is_preformatted && LABELS.opening(&line.text).is_some());
            let is_stat = is_marked || Some(position) < last_sure;
            let title = ability_title(&line.text);
            if current == Section::SpecialAbilities {
                if !outline.add_to_abilities(line, title, is_stat) {
                    break;
                }
            } else if current == Section::Closing && title.is_some() {
                current = Section::SpecialAbilities;
                outline.add_to_abilities(line, title, is_stat);
            } else if current == Section::Tactics {
                let (label, text) = line.bold_opening().unwrap_or(("Tactics", &line.text));
                outline.push(&format!("Tactics: {label}"), text);
            } else if current == Section::Closing && !is_stat && !line.is_bold(0) {
                break;
            } else {
                outline.add_to_fields(line, current);
            }
        }
        outline
    }

    fn push(&mut self, label: &str, text: &str) {
        self.fields.push((label.to_owned(), plain(text)));
    }

    /// False at the prose that follows the block.
    fn add_to_abilities(&mut self, line: &Line, title: Option<Title>, is_stat: bool) -> bool {
        let bold = line
            .bold_opening()
            .filter(|_| line.kind == Kind::Stat || line.follows_break)
            .map(|(name, text)| (name, None, text));
        if let Some((name, kind, text)) = title.or(bold) {
            let (name, kind, text) = (name.to_owned(), kind.map(str::to_owned), text.to_owned());
            self.abilities.push(SpecialAbility { name, kind, text });
        } else if let Some(ability) = self.abilities.last_mut().filter(|_| is_stat) {
            ability.text.extend(["\n", &line.text]);
        } else {
            return is_stat;
        }
        true
    }

    fn add_to_fields(&mut self, line: &Line, section: Section) {
        let text = line.text.as_str();
        let last = self.fields.last().map(|(label, text)| (label.as_str(), text.as_str()));
        let is_awaited = last.is_some_and(|(_, text)| is_unfinished(text));
        let is_in_list = last.is_some_and(|(label, _)| label == SPELLS);
        let is_in_attacks =
            last.is_some_and(|(label, _)| matches!(label, "Melee" | "Ranged" | "Special Attacks"));
        let may_be_label = line.is_bold(0) || text.starts_with(char::is_uppercase) || !is_awaited;
        if line.is_footnote {
            self.push("Note", text);
        } else if is_spell_list_title(text) {
            self.push(SPELLS, &with_full_spell_names(line));
        } else if let Some(fields) = LABELS.split(line).filter(|_| may_be_label) {
            self.fields.extend(fields.into_iter().map(|(label, text)| (label.to_owned(), text)));
        } else if section == Section::Opening && is_type_line(text) {
            self.push(TYPE, text);
        } else if section == Section::Opening && text.contains("Senses") {
            // Only the label of the initiative can be the misprint.
            let (opening, senses) = text.split_once("Senses").unwrap_or_default();
            self.push("Init", tidy(opening.trim_start_matches(char::is_alphabetic)));
            self.push("Senses", tidy(senses));
        } else if is_in_list && super::magic::opens_row(&plain(text)) {
            self.extend_last("; ", &with_full_spell_names(line));
        } else if let Some((label, text)) = line.bold_opening() {
            self.push(label, text);
        } else if !is_awaited && !is_in_attacks && super::attacks::has_one(&plain(text)) {
            self.push("Note", text);
        } else if is_awaited || (section != Section::Opening && !is_sentence(text)) {
            self.extend_last(" ", &with_full_spell_names(line));
        } else {
            self.push(if section == Section::Opening { "Class" } else { "Note" }, text);
        }
    }

    fn extend_last(&mut self, joint: &str, text: &str) {
        match self.fields.last_mut() {
            Some((_, last)) => last.extend([joint, &plain(text)]),
            None => self.push("Note", text),
        }
    }
}

/// A name, its kind, and the text after them.
type Title<'a> = (&'a str, Option<&'a str>, &'a str);

/// Reads `Poison (Ex) Bite...`.
fn ability_title(text: &str) -> Option<Title<'_>> {
    let (name, rest) = text.split_once('(')?;
    let (kinds, rest) = rest.split_once(')')?;
    let kind =
        ["Ex", "Su", "Sp"].into_iter().find(|kind| kinds.len() < 16 && has_word(kinds, kind));
    (kind.is_some() && (1..60).contains(&name.len()))
        .then(|| (tidy(name), kind, rest.trim_start_matches([' ', ':'])))
}

fn is_unfinished(text: &str) -> bool {
    [" or", " and", " plus", ","].iter().any(|end| text.ends_with(end))
        || text.rfind('(') > text.rfind(')')
}

fn is_sentence(text: &str) -> bool {
    text.starts_with(|first: char| first.is_uppercase() || first == '*')
}

fn is_type_line(text: &str) -> bool {
    SIZES.iter().any(|size| has_word(text, size))
}

fn is_spell_list_title(text: &str) -> bool {
    let title = plain(text.split(['(', '—']).next().unwrap_or_default()).to_lowercase();
    let kinds = ["spell-li", "spells known", "spells prepared", "psychic magic", "extracts "];
    // `M mythic spell-like ability` explains a mark.
    title.len() < 60
        && title.find(' ') != Some(1)
        && kinds.iter().any(|kind| title.contains(kind))
        && LABELS.opening(text).is_none()
}

/// The line, with the name that a link points at in place of an abbreviation such as `d. magic`.
fn with_full_spell_names(line: &Line) -> String {
    let (mut full, mut done) = (String::new(), 0);
    for (start, target) in &line.links {
        let Some(rest) = line.text.get(*start..).filter(|_| *start >= done) else { continue };
        let rest = &rest[..rest.floor_char_boundary(80)];
        let shown = rest.split([',', ';', '(']).next().unwrap_or_default().trim_end();
        if let Some((_, anchor)) = target.split_once('#').filter(|_| shown.contains(". ")) {
            full.extend([&line.text[done..*start], &anchor.replace('-', " ")]);
            done = start + shown.len();
        }
    }
    full + &line.text[done..]
}
