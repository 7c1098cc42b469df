//! Finds the titles that a page does not mark as such, by what follows them.

use super::{
    line::{Kind, Line},
    spell, stat_block,
};

/// A longer line is a sentence.
const TITLE_BYTES_MAX: usize = 100;

pub(super) fn mark(lines: &mut [Line]) {
    for at in 0..lines.len() {
        let line = &lines[at];
        if line.opens_block() || line.kind == Kind::Subtitle || line.text.len() > TITLE_BYTES_MAX {
            continue;
        }
        let is_of_spell = spell::may_be_title(line)
            && lines.get(at + 1).is_some_and(spell::is_school_line)
            && !(at > 0 && lines[at - 1].kind == Kind::Title);
        let mut title = at;
        if !is_of_spell {
            if !stat_block::is_title(line, &lines[at + 1..]) {
                continue;
            }
            // The rating may have a line of its own, under the name.
            if stat_block::name_in(line).is_empty() && at > 0 {
                let rating = std::mem::take(&mut lines[at]).text;
                title -= 1;
                lines[title].text.extend([" ", &rating]);
            }
        }
        if !lines[title].opens_block() {
            (lines[title].kind, lines[title].follows_break) = (Kind::Title, false);
        }
    }
}
