//! Why a field changed: the causes in a tick's record, with the intents and edges behind them.

mod explainer;
mod words;
mod workings;

pub(crate) use explainer::{ALIVE, Explainer};
pub use workings::{Link, Workings};

use crate::{Id, Result, Roll, Scenario, Shown, Snapshot, TickRecord};

/// What one tick did to one field. `Display` tells it in lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The tick.
    pub tick: u64,
    /// The entity.
    pub entity: Id,
    /// Its name and number, as in `Solar #0`.
    pub title: String,
    /// The field's path, or `alive` for the entity's spawning and removal.
    pub field: String,
    /// The value as the tick found it.
    pub before: Shown,
    /// The value as the tick left it, or as it was when the tick removed the entity.
    pub after: Shown,
    /// Every cause of a change, in the order merged. A number's deltas add up to its change.
    pub causes: Vec<Reason>,
    /// What was [aimed at](crate::Game::is_aimed_at) the field and changed nothing.
    pub misses: Vec<Reason>,
    /// At tick 0, where the game says that the value [comes from](crate::Game::origin).
    pub origin: Option<String>,
}

/// One cause in an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// Who did it.
    pub source: Id,
    /// Its name and number.
    pub source_title: String,
    /// The name of the skill.
    pub skill: String,
    /// Whom it was aimed at.
    pub target: Option<Id>,
    /// That one's name and number.
    pub target_title: Option<String>,
    /// The dice, in the order rolled.
    pub rolls: Vec<Roll>,
    /// What the skill noted about itself.
    pub notes: Vec<(String, i64)>,
    /// What it did to the field.
    pub effect: Effect,
    /// What the source had decided. `None` for what takes no decision, such as a cap.
    pub intent: Option<String>,
    /// The edge that allowed it.
    pub edge: Option<String>,
    /// The field that [told the source what to do](crate::Game::ordered_by).
    pub(crate) orders: Option<(Id, String)>,
    /// The position among the tick's causes of the first one of its step.
    pub(crate) step: usize,
}

/// What a cause did to a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// It moved a number by this much.
    Delta(i64),
    /// It put this value there.
    Value(Shown),
}

/// One field in the tick where two runs part, explained in each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contrast {
    /// In the first run, which for `verify` is the recorded one.
    pub left: Explanation,
    /// In the second.
    pub right: Explanation,
}

impl Explanation {
    /// Explains a field from a tick's record, which must keep causes, and the state before it.
    /// With the `scenario`, the tick is run again to see its edges and intents.
    pub fn of(
        scenario: Option<&Scenario>,
        before: &Snapshot,
        record: &TickRecord,
        id: Id,
        path: &str,
    ) -> Result<Self> {
        Ok(Explainer::new(scenario, before, record)?.with_workings().field(id, path))
    }
}
