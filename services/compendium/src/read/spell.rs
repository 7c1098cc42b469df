//! A spell's block: its title, its labelled lines, and its description.

use super::{
    labels::Labels,
    line::{Kind, Line},
    text::{split, take_brackets},
};
use crate::{
    model::Spell,
    names,
    report::{Remark, Trouble, excerpt},
    search::unread_levels,
};

pub(super) const LABELS: Labels = Labels {
    spellings: &[
        &["Source"],
        &["School"],
        &["Level"],
        &["Casting Time", "Casting"],
        &["Components", "Component"],
        &["Range"],
        &["Targets", "Target", "Target or Targets"],
        &["Effect"],
        &["Area"],
        &["Target or Area", "Area or Target"],
        &["Target or Effect", "Target/Effect"],
        &["Target, Effect, or Area", "Target, Effect, Area"],
        &["Duration"],
        &["Saving Throw", "Saving", "Save"],
        &["Spell Resistance", "SR"],
    ],
    inline: &["Level", "Spell Resistance"],
};

/// Some sites head the parts of a spell.
pub(super) fn is_section_name(text: &str) -> bool {
    ["casting", "effect", "description"].iter().any(|name| text.eq_ignore_ascii_case(name))
}

pub(super) fn is_school_line(line: &Line) -> bool {
    line.text.starts_with("School")
        && fields(line)
            .is_some_and(|fields| matches!(fields[..], [("School", _), ("Level", _), ..]))
}

pub(super) fn opens_with_school(line: &Line) -> bool {
    is_school_line(line)
        || (line.is_bold(0) && matches!(LABELS.opening(&line.text), Some(("School", _))))
}

/// Whether a line is no field, no sentence, and no part of a table.
pub(super) fn may_be_title(line: &Line) -> bool {
    line.kind != Kind::Row && !line.text.ends_with(['.', ':']) && !line.text.starts_with("Source")
}

/// Whether a title has a School or a Level among the labelled lines under it.
pub(super) fn is_one(block: &[Line]) -> bool {
    let labelled = block[1..]
        .iter()
        .filter(|line| !matches!(line.kind, Kind::Row | Kind::Subtitle))
        .map_while(fields);
    let mut labels = labelled.flatten().map(|(label, _)| label);
    match block[0].kind {
        Kind::Title => labels.any(|label| matches!(label, "School" | "Level")),
        Kind::Heading(_) => labels.any(|label| label == "School"),
        _ => false,
    }
}

/// A sentence may open with `Target` too, but not in bold.
pub(super) fn fields(line: &Line) -> Option<Vec<(&'static str, String)>> {
    let is_marked = line.kind == Kind::Stat
        || line.is_bold(0)
        || line.text.starts_with("School ")
        || line.is_preformatted;
    LABELS.split(line).filter(|_| is_marked)
}

pub(super) fn read(block: &[Line], remarks: &mut Vec<Remark>) -> Option<Spell> {
    let title = block[0].text.clone();
    if let Err(why) = names::check(&title) {
        remarks.push(Remark::new(Trouble::Skipped, why).about(&title));
        return None;
    }
    let mut spell = Spell { name: names::spell(&title), title, ..Spell::default() };
    let mut problems = Vec::new();
    let (mut early_rows, mut rest) = (Vec::new(), &block[1..]);
    while let [line, others @ ..] = rest {
        // Past the saving throw or the duration, only a bold label is one.
        let has_ended = spell.details.iter().any(|(label, _)| label == "Duration")
            && !(line.is_preformatted && line.follows_break && !line.text.ends_with('.'));
        if is_section_name(&line.text) {
            // The labels say as much.
        } else if line.kind == Kind::Subtitle {
            match spell.details.iter_mut().find(|(label, _)| label == "Subtitle") {
                Some((_, text)) => text.extend([" ", &line.text]),
                None => spell.details.push(("Subtitle".to_owned(), line.text.clone())),
            }
        } else if line.kind == Kind::Row {
            early_rows.push(line);
        } else if let Some(fields) = fields(line).filter(|_| line.is_bold(0) || !has_ended) {
            fields
                .into_iter()
                .for_each(|(label, text)| set(&mut spell, label, text, &mut problems));
        } else {
            break;
        }
        rest = others;
    }
    describe(&mut spell, rest);
    describe(&mut spell, early_rows);
    for (label, text) in
        [("School", &spell.school), ("Level", &spell.level), ("Description", &spell.description)]
    {
        if text.is_empty() {
            problems.push((label, "the page gives none".to_owned()));
        }
    }
    for piece in unread_levels(&spell.level) {
        problems.push(("Level", format!("cannot read `{}`", excerpt(piece))));
    }
    remarks.extend(problems.into_iter().map(|(label, message)| {
        Remark::new(Trouble::Unread, message).about(&spell.title).in_field(label)
    }));
    Some(spell)
}

fn set(spell: &mut Spell, label: &'static str, text: String, problems: &mut Vec<(&str, String)>) {
    match label {
        "School" => spell.school = text,
        "Level" => spell.level = text.replace(';', ","),
        "Components" => {
            for part in split(&take_brackets(&text).0, &[",", ";", " or "]) {
                match Spell::component(part) {
                    Some(component) => spell.components.push(component.to_owned()),
                    None if part == "see text" => {}
                    None => problems.push((label, format!("cannot read `{}`", excerpt(part)))),
                }
            }
            // The materials are only here.
            if text.contains('(') {
                spell.details.push((label.to_owned(), text));
            }
        }
        _ if spell.details.iter().any(|(known, _)| known == label) => {
            problems.push((label, format!("a second one was left out: `{}`", excerpt(&text))));
        }
        _ => spell.details.push((label.to_owned(), text)),
    }
}

/// Adds lines to the description.
pub(super) fn describe<'a>(spell: &mut Spell, lines: impl IntoIterator<Item = &'a Line>) {
    for line in lines {
        if !spell.description.is_empty() {
            let is_wrapped = line.is_preformatted && line.follows_break;
            spell.description.push(if is_wrapped { ' ' } else { '\n' });
        }
        spell.description.push_str(&line.text);
    }
}
