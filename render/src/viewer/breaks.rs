//! Breakpoints: conditions that become true, and fields that change.

use tickwright_core::{
    Condition, Result, Simulation, Timeline,
    frame::{Colour, Pick, Row},
};

use super::refusal;

#[derive(Default)]
pub(super) struct Breaks(Vec<Break>);

enum Break {
    When(Box<Condition>),
    Change(Pick),
}

/// A breakpoint that the present tick has set off.
pub(super) struct Hit {
    pub text: String,
    /// The values behind it, to follow the text.
    pub evidence: String,
    /// The field that settled it.
    pub witness: Option<Pick>,
}

impl Break {
    fn text(&self) -> String {
        match self {
            Self::When(condition) => condition.to_string(),
            Self::Change(pick) => format!("{pick} changes"),
        }
    }
}

impl Breaks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives what to tell the person.
    pub fn add_condition(&mut self, text: &str, timeline: &Timeline) -> Result<String> {
        let lack = || refusal("a condition needs the replay's game, which this build cannot load");
        let condition = Condition::new(text, timeline.scenario().ok_or_else(lack)?)?;
        let told = match condition.holds_in(timeline.state())? {
            true => "That is true already; play will pause when it next becomes true",
            false => "Play will pause when that becomes true; c runs on to it, and C back",
        };
        self.0.retain(|known| known.text() != text);
        self.0.push(Break::When(condition.into()));
        Ok(told.to_owned())
    }

    pub fn toggle_watch(&mut self, pick: &Pick) -> String {
        let known = self.0.iter().position(|one| matches!(one, Break::Change(own) if own == pick));
        known.and_then(|position| self.remove(position)).unwrap_or_else(|| {
            self.0.push(Break::Change(pick.clone()));
            format!("Play will pause when {pick} changes; c runs on to it, and C back")
        })
    }

    pub fn remove(&mut self, position: usize) -> Option<String> {
        let removed = (position < self.0.len()).then(|| self.0.remove(position))?;
        Some(format!("Removed the break on {}", removed.text()))
    }

    pub fn remove_last(&mut self) -> Option<String> {
        self.remove(self.0.len().checked_sub(1)?)
    }

    /// Whether any condition is true now, since whenever.
    pub fn holds(&self, timeline: &Timeline) -> bool {
        self.0.iter().any(|one| match one {
            Break::When(condition) => condition.holds_in(timeline.state()).unwrap_or(false),
            Break::Change(_) => false,
        })
    }

    /// The same ticks are hit whichever way they are reached.
    pub fn hit(&self, timeline: &Timeline) -> Result<Option<Hit>> {
        for one in &self.0 {
            let (evidence, witness) = match one {
                Break::When(condition)
                    if condition.holds_in(timeline.state())?
                        && !condition.holds_in(timeline.before())? =>
                {
                    evidence(condition, timeline).unwrap_or_default()
                }
                Break::Change(pick) if timeline.has_changed(pick)? => {
                    (String::new(), Some(pick.clone()))
                }
                _ => continue,
            };
            return Ok(Some(Hit { text: format!("Break: {}", one.text()), evidence, witness }));
        }
        Ok(None)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.0
            .iter()
            .map(|one| Row::default().with("× ", Colour::BAD).with(one.text(), Colour::TEXT))
    }
}

fn evidence(condition: &Condition, timeline: &Timeline) -> Option<(String, Option<Pick>)> {
    let mut simulation = Simulation::new(timeline.scenario()?, timeline.state().seed()).ok()?;
    simulation.restore(timeline.state()).ok()?;
    let found = condition.evidence(&simulation);
    let witness = found.iter().find_map(|one| one.field.clone());
    let text = found.iter().map(|one| format!(" · {}", one.text)).collect();
    Some((text, witness.map(|(id, path)| Pick::field(id, path))))
}
