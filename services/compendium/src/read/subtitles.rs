//! Tells a spell's heading with a subtitle from a page's heading with a spell's name under it.

use super::{
    line::{Kind, Line},
    spell,
};
use crate::{
    names,
    report::{Remark, Trouble, excerpt},
};

const SUBTITLE_LINES_MAX: usize = 2;

/// Marks the subtitles, and reports each choice that the markup does not settle.
pub(super) fn mark(lines: &mut [Line]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let schools =
        Vec::from_iter((0..lines.len()).filter(|&at| spell::opens_with_school(&lines[at])));
    for (number, &school) in schools.iter().enumerate() {
        let start = number.checked_sub(1).map_or(0, |before| schools[before] + 1);
        let is_field =
            |line: &Line| spell::fields(line).is_some() || spell::is_section_name(&line.text);
        let Some(last) = (start..school).rfind(|&at| !is_field(&lines[at])) else { continue };
        let mut above = (start..last).rev().take(SUBTITLE_LINES_MAX);
        let Some(top) = above.find(|&at| lines[at].is_heading()) else { continue };
        let (heading, under) = (&lines[top], &lines[top + 1..=last]);
        let line = &lines[last];
        let is_text = |it: &Line| matches!(it.kind, Kind::Plain | Kind::Stat | Kind::Heading(_));
        if !under.iter().all(is_text) || (line.is_heading() && rank(line) <= rank(heading)) {
            continue;
        }
        let until_next = schools.get(number + 1).map(|&next| &lines[school..next]);
        let is_over_several =
            until_next.is_some_and(|between| between.iter().all(|it| rank(it) > rank(heading)));
        let is_strong = line.is_heading() || line.is_bold(0);
        let is_name = spell::may_be_title(line) && !line.text.starts_with('(');
        let is_subtitle = if heading.kind == Kind::Title || !is_name {
            true
        } else if is_over_several || is_section(heading, line) {
            false
        } else if line.is_muted && !line.is_bold(0) {
            true
        } else {
            let is_subtitle = !is_title_case(&line.text) || (!is_strong && under.len() == 1);
            let (name, other) = if is_subtitle { (heading, line) } else { (line, heading) };
            if under.len() == 1 || is_subtitle {
                let why =
                    format!("this was taken for the name, and not `{}`", excerpt(&other.text));
                remarks.push(Remark::new(Trouble::Assumed, why).about(&name.text));
            }
            is_subtitle
        };
        if is_subtitle {
            lines[top + 1..=last].iter_mut().for_each(|line| line.kind = Kind::Subtitle);
        }
    }
    remarks
}

/// A heading ends where one of its rank or a lower number starts.
fn rank(line: &Line) -> u8 {
    match line.kind {
        Kind::Heading(level) if line.opens_block() => level,
        Kind::Title => 7,
        _ => u8::MAX,
    }
}

/// `Druid Spells` is no spell, and `Mire` over `Mire, Mass` is its family.
fn is_section(heading: &Line, line: &Line) -> bool {
    let heading = names::key(&heading.text);
    heading.split(' ').any(|word| word == "spells")
        || names::spell(&names::key(&line.text)).strip_prefix(&heading).is_some_and(|rest| {
            rest.split_whitespace().all(|word| names::QUALIFIERS.contains(&word))
        })
}

/// Whether at most one word, besides the small ones, opens in lower case: `Walk through Space`.
fn is_title_case(text: &str) -> bool {
    let is_low = |word: &&str| word.starts_with(char::is_lowercase) && !names::SMALL.contains(word);
    text.split(' ').filter(is_low).count() <= 1
}
