//! Works out a bound condition on a state.

use std::{borrow::Cow, cell::OnceCell, fmt};

use super::{binding::Vocabulary, syntax::Operator};
use crate::{Id, Kind, Outcome, Shown, Simulation, Slot, Snapshot, Value, state::Row};

/// A value inside a condition. Numbers are wide, so that no sum of a state's values overflows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Known<'a> {
    /// The outcome of a run that goes on, and all that depends on it.
    NotYet,
    None,
    Flag(bool),
    Int(i128),
    Text(Cow<'a, str>),
}

impl fmt::Display for Known<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotYet => f.write_str("not known yet"),
            Self::None => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => write!(f, "\"{text}\""),
        }
    }
}

impl From<Shown> for Known<'_> {
    fn from(shown: Shown) -> Self {
        match shown {
            Shown::None => Self::None,
            Shown::Flag(flag) => Self::Flag(flag),
            Shown::Int(number) => Self::Int(number.into()),
            Shown::Text(text) => Self::Text(text.into()),
        }
    }
}

impl Known<'_> {
    /// `None` while it is not known.
    pub(super) fn truth(&self) -> Option<bool> {
        (*self != Self::NotYet).then_some(*self == Self::Flag(true))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Constant(Known<'static>),
    Tick,
    Seed,
    Over,
    Winner,
    Draw,
    Reason,
    Metric(String),
    Id,
    Name,
    Alive(Id),
    Field { holder: Holder, slot: Slot, index: Option<Box<Term>> },
    Not(Box<Term>),
    Abs(Box<Term>),
    Contains(Box<[Term; 2]>),
    Binary(Operator, Box<[Term; 2]>),
    Aggregate(Box<Aggregate>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Holder {
    One(Id),
    /// The entity in hand of the nearest aggregate.
    Each,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    Any,
    All,
    Count,
    Sum,
    Min,
    Max,
}

#[derive(Clone, Debug)]
pub(super) struct Aggregate {
    pub(super) number: usize,
    pub(super) fold: Fold,
    pub(super) value: Term,
    pub(super) filter: Term,
    /// It ranges over the entities that have all of these.
    pub(super) fields: Vec<u16>,
}

impl Term {
    /// Whether it can come out as `truth` while the run goes on.
    pub(super) fn can_be_early(&self, truth: bool) -> bool {
        match self {
            Self::Winner | Self::Draw | Self::Reason => false,
            Self::Over => !truth,
            Self::Not(inner) => inner.can_be_early(!truth),
            Self::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let mut sides = sides.iter().map(|side| side.can_be_early(truth));
                let needs_both = truth == (*operator == Operator::And);
                if needs_both { sides.all(|can| can) } else { sides.any(|can| can) }
            }
            Self::Binary(_, sides) | Self::Contains(sides) => {
                !sides.iter().any(|side| matches!(side, Self::Winner | Self::Draw | Self::Reason))
            }
            _ => true,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Live(&'a Simulation),
    /// With the vocabulary's own schema, and for a condition without metrics.
    Stored(&'a Snapshot),
}

/// One evaluation. An inner aggregate cannot see the outer one's entity, so each is worked out once.
pub(super) struct Evaluation<'a> {
    subject: Subject<'a>,
    vocabulary: &'a Vocabulary,
    metrics: OnceCell<Vec<(String, Shown)>>,
    /// By number: the result, and the entity that decided it.
    aggregates: Vec<OnceCell<(Known<'a>, Option<Id>)>>,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(subject: Subject<'a>, vocabulary: &'a Vocabulary, aggregates: usize) -> Self {
        let aggregates = vec![OnceCell::new(); aggregates];
        Self { subject, vocabulary, metrics: OnceCell::new(), aggregates }
    }

    pub(super) fn of(&self, term: &'a Term, each: Id) -> Known<'a> {
        let (tick, seed, outcome) = match self.subject {
            Subject::Live(live) => (live.tick(), live.seed(), live.outcome()),
            Subject::Stored(state) => (state.tick, state.seed, state.outcome()),
        };
        let ended = |tell: &dyn Fn(&'a Outcome) -> Known<'a>| outcome.map_or(Known::NotYet, tell);
        match term {
            Term::Constant(Known::Text(text)) => Known::Text(Cow::Borrowed(text)),
            Term::Constant(constant) => constant.clone(),
            Term::Tick => Known::Int(tick.into()),
            Term::Seed => Known::Int(seed.into()),
            Term::Over => Known::Flag(outcome.is_some()),
            Term::Winner => ended(&|outcome| {
                let winner = outcome.winner_among(self.vocabulary.scenario.sides());
                winner.map_or(Known::None, |winner| Known::Text(winner.into()))
            }),
            Term::Draw => ended(&|outcome| Known::Flag(outcome.winner.is_none())),
            Term::Reason => ended(&|outcome| Known::Text(Cow::Borrowed(&outcome.reason))),
            Term::Metric(name) => self.metric(name),
            Term::Id => Known::Int(each.number().into()),
            Term::Name => Known::Text(self.name(each).into()),
            Term::Alive(id) => Known::Flag(match self.subject {
                Subject::Live(live) => live.ledger().entity(*id).is_some(),
                Subject::Stored(state) => state.rows.contains_key(id),
            }),
            Term::Field { .. } => {
                self.address(term, each).map_or(Known::None, |(id, slot)| self.field(id, slot))
            }
            Term::Not(inner) => flag(self.of(inner, each).truth().map(|truth| !truth)),
            Term::Abs(inner) => match self.of(inner, each) {
                Known::Int(number) => Known::Int(number.saturating_abs()),
                other => other,
            },
            Term::Contains(sides) => match [self.of(&sides[0], each), self.of(&sides[1], each)] {
                [Known::Text(text), Known::Text(part)] => Known::Flag(text.contains(&*part)),
                sides => flag((!sides.contains(&Known::NotYet)).then_some(false)),
            },
            Term::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let (decisive, left) =
                    (*operator == Operator::Or, self.of(&sides[0], each).truth());
                if left == Some(decisive) {
                    return Known::Flag(decisive);
                }
                let right = self.of(&sides[1], each).truth();
                flag(if right == Some(decisive) { right } else { left.and(right) })
            }
            Term::Binary(operator, sides) => {
                apply(*operator, self.of(&sides[0], each), self.of(&sides[1], each))
            }
            Term::Aggregate(aggregate) => self.aggregate(aggregate).0.clone(),
        }
    }

    /// The entity and slot that a field's term stands for.
    pub(super) fn address(&self, term: &'a Term, each: Id) -> Option<(Id, Slot)> {
        let Term::Field { holder, slot, index } = term else { return None };
        let index = match index.as_ref().map(|index| self.of(index, each)) {
            Some(Known::Int(index)) => Some(index.try_into().ok()?),
            Some(_) => return None,
            None => slot.index,
        };
        Some((if let Holder::One(id) = holder { *id } else { each }, Slot { index, ..*slot }))
    }

    pub(super) fn aggregate(&self, aggregate: &'a Aggregate) -> &(Known<'a>, Option<Id>) {
        self.aggregates[aggregate.number].get_or_init(|| match self.subject {
            Subject::Live(live) => self.fold(aggregate, live.ledger().entities().map(|(id, _)| id)),
            Subject::Stored(state) => {
                self.fold(aggregate, state.rows.keys().copied().filter(|&id| id != Id::WORLD))
            }
        })
    }

    fn fold(
        &self,
        aggregate: &'a Aggregate,
        ids: impl Iterator<Item = Id>,
    ) -> (Known<'a>, Option<Id>) {
        let Aggregate { fold, value, filter, fields, .. } = aggregate;
        let has = |id, field| self.read(id, Slot { field, index: None }).is_some();
        let (mut total, mut witness, mut is_open) = (None::<i128>, None, false);
        for id in ids.filter(|&id| fields.iter().all(|&field| has(id, field))) {
            let value = match self.of(filter, id).truth() {
                Some(true) => self.of(value, id),
                Some(false) => continue,
                None => Known::NotYet,
            };
            match (fold, value) {
                (_, Known::NotYet) => is_open = true,
                (Fold::Any, Known::Flag(true)) => return (Known::Flag(true), Some(id)),
                (Fold::All, value) if value != Known::Flag(true) => {
                    return (Known::Flag(false), Some(id));
                }
                (Fold::Count, Known::Flag(true)) => total = Some(total.unwrap_or(0) + 1),
                (Fold::Sum, Known::Int(number)) => {
                    total = Some(total.unwrap_or(0).saturating_add(number))
                }
                (Fold::Min | Fold::Max, Known::Int(number)) => {
                    let beats =
                        |best| if *fold == Fold::Min { number < best } else { number > best };
                    if total.is_none_or(beats) {
                        (total, witness) = (Some(number), Some(id));
                    }
                }
                _ => {}
            }
        }
        let result = match fold {
            _ if is_open => Known::NotYet,
            Fold::Any | Fold::All => Known::Flag(*fold == Fold::All),
            Fold::Count | Fold::Sum => Known::Int(total.unwrap_or(0)),
            Fold::Min | Fold::Max => total.map_or(Known::None, Known::Int),
        };
        (result, witness)
    }

    fn read(&self, id: Id, slot: Slot) -> Option<Value<'a>> {
        match self.subject {
            Subject::Live(live) => {
                let ledger = live.ledger();
                let entity = if id == Id::WORLD { None } else { Some(ledger.entity(id)?) };
                ledger.catalog.read(live.world(), entity, slot)
            }
            Subject::Stored(state) => Some(match state.rows.get(&id)?.get(slot)? {
                Value::Text(text) => Value::Text(Cow::Borrowed(text)),
                other => other.clone(),
            }),
        }
    }

    pub(super) fn field(&self, id: Id, slot: Slot) -> Known<'a> {
        let schema = &self.vocabulary.schema;
        match self.read(id, slot) {
            None => Known::None,
            Some(Value::Text(text)) => Known::Text(text),
            Some(value) => {
                let code = value.as_int().filter(|_| schema.kind(slot) == Kind::Code);
                let label = code.and_then(|code| schema.field(slot).label(code));
                label.map_or_else(
                    || schema.show(slot, &value).into(),
                    |label| Known::Text(label.into()),
                )
            }
        }
    }

    pub(super) fn name(&self, id: Id) -> String {
        let schema = &self.vocabulary.schema;
        let slots = (0..schema.fields().len() as u16).map(|field| Slot { field, index: None });
        let cells = slots.filter_map(|slot| Some((slot, self.read(id, slot)?.into_owned())));
        Row { cells: cells.collect(), ..Row::default() }.name(schema)
    }

    fn metric(&self, name: &str) -> Known<'a> {
        let Subject::Live(live) = self.subject else { return Known::None };
        let metrics = self.metrics.get_or_init(|| live.metrics());
        let found = metrics.iter().find(|(metric, _)| metric == name);
        found.map_or(Known::None, |(_, value)| value.clone().into())
    }
}

fn flag(truth: Option<bool>) -> Known<'static> {
    truth.map_or(Known::NotYet, Known::Flag)
}

fn apply(operator: Operator, left: Known, right: Known) -> Known<'static> {
    use Operator::*;
    let (left, right) = match (operator, left, right) {
        (_, Known::NotYet, _) | (_, _, Known::NotYet) => return Known::NotYet,
        (Equal | Unequal, left, right) => {
            return Known::Flag((left == right) == (operator == Equal));
        }
        (_, Known::Int(left), Known::Int(right)) => (left, right),
        (Less | AtMost | Greater | AtLeast, ..) => return Known::Flag(false),
        _ => return Known::None,
    };
    let number = match operator {
        Less => return Known::Flag(left < right),
        AtMost => return Known::Flag(left <= right),
        Greater => return Known::Flag(left > right),
        AtLeast => return Known::Flag(left >= right),
        Plus => left.checked_add(right),
        Minus => left.checked_sub(right),
        Times => left.checked_mul(right),
        Over => left.checked_div(right),
        Remainder => left.checked_rem(right),
        Or | And | Equal | Unequal => unreachable!("these take no numbers"),
    };
    number.map_or(Known::None, Known::Int)
}
