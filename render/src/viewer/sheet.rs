//! A dialog of long lines that scrolls: a tick's whole log, a stage's whole list, or a `why`.

use ratatui::{buffer::Buffer, layout::Rect};
use tickwright_core::{
    Explanation, Result, Stage,
    frame::{Colour, Pick, Row},
};
use unicode_width::UnicodeWidthStr;

use super::{Overlay, Target, Viewer, refusal, regions::cut_bottom, stages::Report};
use crate::{Key, widgets};

const ROWS_MAX: usize = 20_000;
const COLUMNS: (usize, usize) = (56, 150);

pub(super) struct Sheet {
    title: String,
    rows: Vec<Row>,
    /// The first row in view, and how many there were when it was last drawn.
    first: usize,
    page: usize,
    /// What a `why` is about, and the tick that it explains.
    why: Option<(Pick, u64)>,
}

impl Sheet {
    /// `count` is the number of rows there are, of which these are the first.
    fn new(title: String, mut rows: Vec<Row>, count: usize) -> Self {
        let note = |text: &str| Row::default().with(text, Colour::MUTED);
        match count - rows.len() {
            0 if rows.is_empty() => rows.push(note("nothing")),
            0 => {}
            more => rows.push(note(&format!("and {more} more"))),
        }
        Self { title, rows, first: 0, page: 1, why: None }
    }

    pub fn draw(&mut self, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
        let screen = buffer.area;
        let widest = self.rows.iter().take(200).map(|row| row.text().width()).max().unwrap_or(0);
        let width = (widest.clamp(COLUMNS.0, COLUMNS.1) as u16).min(screen.width.saturating_sub(4));
        let room = usize::from(screen.height.saturating_sub(3));
        let mut height = 0;
        let last_page = self.rows.iter().rev().take_while(|row| {
            height += widgets::wrapped(row, width).len();
            height <= room
        });
        let last_page = last_page.count().max(1);
        self.first = self.first.min(self.rows.len().saturating_sub(last_page));

        let rows = height.min(room) as u16 + 1;
        let mut inside = widgets::dialog(buffer, screen, &self.title, width, rows);
        let mut targets = vec![(inside, Target::Dialog)];
        let footer = cut_bottom(&mut inside, 1);
        let mut lines = inside.rows();
        self.page = 0;
        for row in &self.rows[self.first..] {
            let parts = widgets::wrapped(row, width);
            let drawn = parts.iter().zip(&mut lines).map(|(part, line)| {
                widgets::row(buffer, line, part);
                targets.extend(row.pick.clone().map(|pick| (line, Target::Pick(pick))));
            });
            if drawn.count() < parts.len() {
                break;
            }
            self.page += 1;
        }

        let below = format!("{} more", self.rows.len() - self.first - self.page);
        let mut keys = vec![("Esc", "close", Key::Escape)];
        if self.why.is_some() {
            keys.extend([("←", "earlier change", Key::Left), ("Enter", "go there", Key::Enter)]);
        }
        if last_page < self.rows.len() {
            keys.extend([("↑", "up", Key::PageUp), ("↓", &below, Key::PageDown)]);
        }
        let buttons = widgets::buttons(buffer, footer, &keys).into_iter();
        targets.extend(buttons.map(|(area, key)| (area, Target::Key(key))));
        targets
    }
}

impl Viewer {
    pub(super) fn press_on_sheet(&mut self, mut sheet: Sheet, key: Key) -> Result<()> {
        let page = sheet.page.max(1);
        sheet.first = match (key, &sheet.why) {
            (Key::Up | Key::Char('k'), _) => sheet.first.saturating_sub(1),
            (Key::Down | Key::Char('j'), _) => sheet.first.saturating_add(1),
            (Key::PageUp, _) => sheet.first.saturating_sub(page),
            (Key::PageDown | Key::Char(' '), _) => sheet.first.saturating_add(page),
            (Key::Home, _) => 0,
            (Key::End, _) => sheet.rows.len(),
            (Key::Left | Key::Char('w'), Some((pick, tick @ 1..))) => {
                sheet = self.why_sheet(pick, tick - 1)?.unwrap_or(sheet);
                0
            }
            (Key::Enter, Some((_, tick))) => return self.go_to(*tick, 0),
            (Key::Escape | Key::Enter | Key::Char('q'), _) => return Ok(()),
            _ => sheet.first,
        };
        self.overlay = Some(Overlay::Sheet(sheet));
        Ok(())
    }

    /// Explains the last change of what is selected, or of the cell at a debugger's cursor.
    pub(super) fn ask_why(&mut self) -> Result<()> {
        self.check_sees_all()?;
        let pick = self.subject()?;
        // Steps that are shown as taken belong to the next tick, which a live run has yet to run.
        let (tick, step) = (self.head.tick(), self.head.step);
        if step > 0 && self.head.timeline.forward()? {
            self.head.timeline.back()?;
        }
        let sheet = self.why_sheet(&pick, tick + u64::from(step > 0))?;
        let sheet = sheet.ok_or_else(|| refusal(format!("{pick} has not existed so far")))?;
        self.pause_for(Overlay::Sheet(sheet));
        Ok(())
    }

    fn why_sheet(&self, pick: &Pick, latest: u64) -> Result<Option<Sheet>> {
        let explanations = self.timeline().why(pick, latest)?;
        let Some(&Explanation { tick, .. }) = explanations.first() else { return Ok(None) };
        let title = match tick == self.timeline().first_tick() {
            true => format!("Why: as it was at tick {tick}"),
            false if tick < self.head.tick() => format!("Why: it changed in tick {tick}"),
            false => "Why".to_owned(),
        };
        let mut rows = Vec::new();
        for explanation in &explanations {
            rows.push(Row::default().with_bold(explanation.headline(), Colour::WHITE));
            rows.extend(explanation.lines().iter().map(|line| cause(line)));
        }
        let count = rows.len();
        Ok(Some(Sheet { why: Some((pick.clone(), tick)), ..Sheet::new(title, rows, count) }))
    }

    /// Opens in full what the lower panel shows the start of.
    pub(super) fn open_list(&mut self) -> Result<()> {
        self.check_sees_all()?;
        let (timeline, tick) = (self.timeline(), self.head.tick());
        let record = timeline.record().ok_or_else(|| refusal("no tick has run yet"))?;
        let sheet = match (self.head.stage, timeline.scenario()) {
            (None, Some(scenario)) => {
                let inputs = record.inputs().iter();
                let mut lines = Vec::from_iter(
                    inputs.map(|(seat, input)| format!("seat {} plays {input}", seat.0)),
                );
                lines.extend(timeline.consult(|moment| scenario.narrate(moment.before, &record))??);
                let rows = lines.iter().take(ROWS_MAX).map(Row::plain).collect();
                Sheet::new(format!("Log of tick {tick}"), rows, lines.len())
            }
            (stage, _) => {
                let (stage, selected) =
                    (stage.unwrap_or(Stage::ExecuteSkills), &self.look.selected);
                let report = Report::of(stage, timeline, selected.as_ref(), ROWS_MAX)?;
                Sheet::new(format!("Tick {tick}, {}", report.title()), report.rows, report.count)
            }
        };
        self.pause_for(Overlay::Sheet(sheet));
        Ok(())
    }
}

/// A line of an explanation, with its delta in the colour of its sign.
fn cause(line: &str) -> Row {
    let start = line.len() - line.trim_start().len();
    let (lead, rest) = line.split_at(line[start..].find(' ').map_or(line.len(), |end| start + end));
    match lead.trim_start().chars().next() {
        Some('-') => Row::default().with_bold(lead, Colour::BAD).with(rest, Colour::TEXT),
        Some('+') => Row::default().with_bold(lead, Colour::GOOD).with(rest, Colour::TEXT),
        Some('=' | 'b') => Row::default().with_bold(lead, Colour::ACCENT).with(rest, Colour::TEXT),
        _ => Row::default().with(line, Colour::MUTED),
    }
}
