//! Turns preformatted text and tables of labels into the lines that other pages have.

use super::{
    line::{Kind, Line},
    spell::{self, LABELS},
};

pub(super) fn even_out(lines: Vec<Line>) -> Vec<Line> {
    let mut lines = unwrapped(lines).into_iter().peekable();
    let mut even = Vec::new();
    while let Some(first) = lines.next() {
        let mut rows = vec![first];
        let goes_on = |line: &Line| pairs(line).is_some_and(|pairs| !is_name(pairs[0].0));
        if pairs(&rows[0]).is_some() {
            rows.extend(std::iter::from_fn(|| lines.next_if(goes_on)));
        }
        // A table in a description may have a Level or a Range too.
        if rows.iter().filter_map(pairs).flatten().any(is_school) {
            add_spell_table(&rows, &mut even);
        } else {
            even.extend(rows);
        }
    }
    even
}

/// Without the rules of a `pre` element, and with each field of a spell on one line.
fn unwrapped(lines: Vec<Line>) -> Vec<Line> {
    let mut kept = Vec::<Line>::new();
    for line in lines {
        if line.is_preformatted && line.text.chars().all(|it| "-=_*~ ".contains(it)) {
            continue;
        }
        let opens_low = !line.text.starts_with(char::is_uppercase);
        let goes_on = kept.last().is_some_and(|last| {
            if line.is_preformatted && line.follows_break && opens_low {
                LABELS.opening(&last.text).is_some()
            } else {
                // A paragraph in a cell has ended its row.
                let is_cut = last.kind == Kind::Row && line.kind == Kind::Plain;
                let head = last.text.strip_suffix(" |").filter(|_| is_cut);
                head.and_then(label).is_some()
            }
        });
        match kept.last_mut().filter(|_| goes_on) {
            Some(last) => last.text.extend([" ", &line.text]),
            None => kept.push(line),
        }
    }
    kept
}

/// The cells of a row, two by two.
fn pairs(line: &Line) -> Option<Vec<(&str, &str)>> {
    let cells = Vec::from_iter(Some(line).filter(|it| it.kind == Kind::Row)?.text.split(" | "));
    let (pairs, odd) = cells.as_chunks();
    odd.is_empty()
        .then(|| pairs.iter().map(|&[head, text]| (head.trim_end_matches(':'), text)).collect())
}

fn label(cell: &str) -> Option<&'static str> {
    let (label, length) = LABELS.opening(cell)?;
    matches!(&cell[length..], "" | ":").then_some(label)
}

fn is_name(head: &str) -> bool {
    head.eq_ignore_ascii_case("name") || head.eq_ignore_ascii_case("spell")
}

/// An index has `School | Level` over its columns.
fn is_school((head, text): (&str, &str)) -> bool {
    label(head) == Some("School") && label(text).is_none()
}

fn add_spell_table(rows: &[Line], lines: &mut Vec<Line>) {
    let aside = rows[0].aside;
    let line = |kind, text: String| Line { kind, text, aside, ..Line::default() };
    let mut cells = Vec::from_iter(rows.iter().filter_map(pairs).flatten());
    if is_name(cells[0].0) {
        lines.push(line(Kind::Title, cells.remove(0).1.to_owned()));
    } else if let Some(caption) =
        lines.last_mut().filter(|it| it.kind == Kind::Row && !it.text.contains(" | "))
    {
        caption.kind = Kind::Heading(6);
    }
    let is_prose = |head: &str| spell::is_section_name(head) && label(head).is_none();
    cells.sort_by_key(|&(head, _)| {
        (is_prose(head), label(head) != Some("School"), label(head) != Some("Level"))
    });
    for (head, text) in cells {
        match (label(head), lines.last_mut()) {
            (Some("Level"), Some(school)) => school.text.extend(["; Level ", text]),
            (Some(label), _) => {
                let bold = Vec::from_iter(std::iter::once(0..label.len()));
                lines.push(Line { bold, ..line(Kind::Stat, format!("{label} {text}")) });
            }
            _ if is_prose(head) => lines.push(line(Kind::Plain, text.to_owned())),
            _ => lines.push(line(Kind::Row, format!("{head} | {text}"))),
        }
    }
}
