//! Gives a condition's names their meaning in one scenario, and checks its types.

use std::ops::Range;

use super::{
    Fault,
    evaluate::{Aggregate, Fold, Holder, Known, Term},
    syntax::{Form, Operator, Syntax},
};
use crate::{Id, Kind, Result, Scenario, Schema, Shown, Simulation, text::suggest};

const RUN_NAMES: [&str; 6] = ["tick", "seed", "over", "winner", "draw", "reason"];
const FUNCTIONS: [&str; 8] = ["any", "all", "count", "sum", "min", "max", "abs", "contains"];

/// The names that a scenario's conditions may use.
pub(crate) struct Vocabulary {
    pub(super) scenario: Scenario,
    pub(super) schema: Schema,
    /// By field: whether it belongs to `world`.
    is_resource: Vec<bool>,
    metrics: Vec<(String, Shown)>,
    /// All that an entity can be called; none, if that cannot be known.
    names: Vec<String>,
}

impl Vocabulary {
    pub(crate) fn of(simulation: &mut Simulation) -> Result<Self> {
        let metrics = simulation.try_metrics()?;
        let (schema, catalog) = (simulation.schema().clone(), &simulation.ledger().catalog);
        let fields = 0..schema.fields().len() as u16;
        let is_resource = fields.map(|field| catalog.part_of(field).resource_entity.is_some());
        let (scenario, names) = (simulation.scenario().clone(), entity_names(&schema));
        Ok(Self { scenario, is_resource: is_resource.collect(), schema, metrics, names })
    }

    fn fields(&self, of_world: bool) -> impl Iterator<Item = &str> {
        let fields = self.schema.fields().iter().zip(&self.is_resource);
        fields.filter(move |&(_, &is)| is == of_world).map(|(field, _)| field.name.as_str())
    }
}

fn entity_names(schema: &Schema) -> Vec<String> {
    let naming = || schema.fields().iter().filter(|field| field.is_name);
    if naming().any(|field| field.labels.is_empty()) {
        return Vec::new();
    }
    let owners = schema.fields().iter().map(|field| &field.owner);
    let mut names = Vec::from_iter(naming().flat_map(|field| &field.labels).chain(owners).cloned());
    names.dedup();
    names
}

#[derive(Clone, Copy, PartialEq)]
enum Type<'v> {
    Number,
    Flag,
    /// With the values that it can take, if they are known.
    Text(&'v [String]),
    Any,
}

impl Type<'_> {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::Text(_) => "text",
            Self::Any => "a value",
        }
    }

    fn fits(self, other: Self) -> bool {
        self == Self::Any || other == Self::Any || self.name() == other.name()
    }
}

pub(super) struct Binder<'v> {
    vocabulary: &'v Vocabulary,
    /// For each aggregate that is open, the fields that it has named.
    scopes: Vec<Vec<u16>>,
    pub(super) aggregates: usize,
    pub(super) uses_metrics: bool,
    /// The highest id that is named.
    pub(super) last_entity: Option<Id>,
    /// The names and aggregates outside any aggregate, with where they stand.
    pub(super) atoms: Vec<(Range<usize>, Term)>,
}

type Bound<'v> = Result<(Term, Type<'v>), Fault>;

impl<'v> Binder<'v> {
    pub(super) fn new(vocabulary: &'v Vocabulary) -> Self {
        Self {
            vocabulary,
            scopes: Vec::new(),
            aggregates: 0,
            uses_metrics: false,
            last_entity: None,
            atoms: Vec::new(),
        }
    }

    pub(super) fn flag(&mut self, syntax: &Syntax) -> Result<Term, Fault> {
        self.typed(syntax, Type::Flag)
    }

    fn typed(&mut self, syntax: &Syntax, wanted: Type) -> Result<Term, Fault> {
        let (term, found) = self.bind(syntax)?;
        if found.fits(wanted) {
            return Ok(term);
        }
        let message = format!("expected {}, but this is {}", wanted.name(), found.name());
        let help = (wanted == Type::Flag).then(|| "compare it with something".to_owned());
        Err(Fault::new(syntax.span.clone(), message).with_help(help))
    }

    fn bind(&mut self, syntax: &Syntax) -> Bound<'v> {
        let span = syntax.span.clone();
        let (term, found) = match &syntax.form {
            Form::Number(number) => (Term::Constant(Known::Int(*number)), Type::Number),
            Form::Text(text) => (Term::Constant(Known::Text(text.clone().into())), Type::Text(&[])),
            Form::Not(inner) => (Term::Not(Box::new(self.flag(inner)?)), Type::Flag),
            Form::Negative(inner) => {
                let terms = [Term::Constant(Known::Int(0)), self.typed(inner, Type::Number)?];
                (Term::Binary(Operator::Minus, Box::new(terms)), Type::Number)
            }
            Form::Binary(operator, sides) => self.binary(*operator, sides)?,
            Form::Call { name, arguments } => self.call(name, arguments, span.clone())?,
            Form::Name { entity, path, index } => {
                let index = index.as_ref().map(|index| self.typed(index, Type::Number));
                self.name(entity.map(Id::new), path, index.transpose()?, span.clone())?
            }
        };
        let is_atom = matches!(syntax.form, Form::Name { .. })
            && !matches!(term, Term::Constant(_))
            || matches!(term, Term::Aggregate(_));
        if is_atom && self.scopes.is_empty() {
            self.atoms.push((span, term.clone()));
        }
        Ok((term, found))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Syntax; 2]) -> Bound<'v> {
        use Operator::*;
        let (operands, result) = match operator {
            Or | And => (Type::Flag, Type::Flag),
            Less | AtMost | Greater | AtLeast => (Type::Number, Type::Flag),
            Plus | Minus | Times | Over | Remainder => (Type::Number, Type::Number),
            Equal | Unequal => {
                let ((one, its_type), (other, others_type)) = (self.bind(left)?, self.bind(right)?);
                check_comparable(its_type, others_type, right)?;
                check_comparable(others_type, its_type, left)?;
                return Ok((Term::Binary(operator, Box::new([one, other])), Type::Flag));
            }
        };
        let terms = [self.typed(left, operands)?, self.typed(right, operands)?];
        Ok((Term::Binary(operator, Box::new(terms)), result))
    }

    fn call(&mut self, name: &str, arguments: &[Syntax], span: Range<usize>) -> Bound<'v> {
        let (fold, operand, result) = match (name, arguments) {
            ("abs", [number]) => {
                return Ok((Term::Abs(Box::new(self.typed(number, Type::Number)?)), Type::Number));
            }
            ("contains", [text, part]) => {
                let terms =
                    [self.typed(text, Type::Text(&[]))?, self.typed(part, Type::Text(&[]))?];
                return Ok((Term::Contains(Box::new(terms)), Type::Flag));
            }
            ("any", [_] | [_, _]) => (Fold::Any, Type::Flag, Type::Flag),
            ("all", [_] | [_, _]) => (Fold::All, Type::Flag, Type::Flag),
            ("count", [] | [_] | [_, _]) => (Fold::Count, Type::Flag, Type::Number),
            ("sum", [_] | [_, _]) => (Fold::Sum, Type::Number, Type::Number),
            ("min", [_] | [_, _]) => (Fold::Min, Type::Number, Type::Number),
            ("max", [_] | [_, _]) => (Fold::Max, Type::Number, Type::Number),
            _ if FUNCTIONS.contains(&name) => {
                let help = match name {
                    "abs" => "write `abs(NUMBER)`".to_owned(),
                    "contains" => "write `contains(TEXT, PART)`".to_owned(),
                    _ => format!("write `{name}(VALUE)` or `{name}(VALUE where CONDITION)`"),
                };
                let message = format!("`{name}` does not take {} arguments", arguments.len());
                return Err(Fault::new(span, message).with_help(help));
            }
            _ => {
                let fault = Fault::new(
                    span.start..span.start + name.len(),
                    format!("unknown function `{name}`"),
                );
                return Err(fault.with_help(suggest(name, FUNCTIONS)));
            }
        };
        self.scopes.push(Vec::new());
        let always = || Ok(Term::Constant(Known::Flag(true)));
        let value = arguments.first().map_or_else(always, |value| self.typed(value, operand))?;
        let filter = arguments.get(1).map_or_else(always, |filter| self.flag(filter))?;
        let fields = self.scopes.pop().expect("it was pushed above");
        let aggregate = Aggregate { number: self.aggregates, fold, value, filter, fields };
        self.aggregates += 1;
        Ok((Term::Aggregate(Box::new(aggregate)), result))
    }

    fn name(
        &mut self,
        entity: Option<Id>,
        path: &str,
        index: Option<Term>,
        span: Range<usize>,
    ) -> Bound<'v> {
        let words = self.vocabulary;
        self.last_entity = self.last_entity.max(entity.filter(|&id| id != Id::WORLD));
        let (entity, path) = match path.strip_prefix("world.").filter(|_| entity.is_none()) {
            Some(rest) => (Some(Id::WORLD), rest),
            None => (entity, path),
        };
        let slot = words.schema.slot(path);
        let slot = slot.filter(|slot| slot.index.is_none() || words.schema.field(*slot).is_list);
        let is_resource = slot.map(|slot| words.is_resource[usize::from(slot.field)]);
        let is_inside = !self.scopes.is_empty();
        let holder = match (entity, is_resource) {
            (Some(id), Some(is_resource)) if is_resource == (id == Id::WORLD) => Holder::One(id),
            (Some(id), _) if id != Id::WORLD && index.is_none() && path == "alive" => {
                return Ok((Term::Alive(id), Type::Flag));
            }
            (Some(id), _) => {
                let whose = if id == Id::WORLD { "`world` has no" } else { "no entity has a" };
                let help = suggest(path, words.fields(id == Id::WORLD));
                return Err(Fault::new(span, format!("{whose} field `{path}`")).with_help(help));
            }
            (None, Some(false)) if is_inside => Holder::Each,
            (None, _) => match self.plain_name(path).filter(|_| index.is_none()) {
                Some(bound) => return Ok(bound),
                None if is_resource == Some(true) => Holder::One(Id::WORLD),
                None => return Err(self.unknown(path, slot.is_some(), span)),
            },
        };
        let slot = slot.expect("the field was found");
        let field = words.schema.field(slot);
        if index.is_some() && (!field.is_list || slot.index.is_some()) {
            return Err(Fault::new(span, format!("`{path}` is not a list")));
        }
        if let (Holder::Each, Some(fields)) = (holder, self.scopes.last_mut())
            && !fields.contains(&slot.field)
        {
            fields.push(slot.field);
        }
        let found = match if index.is_some() { field.kind } else { words.schema.kind(slot) } {
            Kind::Number | Kind::Entity => Type::Number,
            Kind::Flag => Type::Flag,
            Kind::Code if field.labels.is_empty() => Type::Any,
            Kind::Code | Kind::Text => Type::Text(&field.labels),
        };
        Ok((Term::Field { holder, slot, index: index.map(Box::new) }, found))
    }

    /// A name that is no field.
    fn plain_name(&mut self, name: &str) -> Option<(Term, Type<'v>)> {
        let (words, is_inside) = (self.vocabulary, !self.scopes.is_empty());
        Some(match name {
            "true" | "false" => (Term::Constant(Known::Flag(name == "true")), Type::Flag),
            "none" => (Term::Constant(Known::None), Type::Any),
            "id" if is_inside => (Term::Id, Type::Number),
            "name" if is_inside => (Term::Name, Type::Text(&words.names)),
            "tick" => (Term::Tick, Type::Number),
            "seed" => (Term::Seed, Type::Number),
            "over" => (Term::Over, Type::Flag),
            "winner" => (Term::Winner, Type::Text(words.scenario.sides())),
            "draw" => (Term::Draw, Type::Flag),
            "reason" => (Term::Reason, Type::Text(&[])),
            _ => {
                let name = name.strip_prefix("metrics.").unwrap_or(name);
                let found = match words.metrics.iter().find(|(metric, _)| metric == name)?.1 {
                    Shown::Int(_) => Type::Number,
                    Shown::Flag(_) => Type::Flag,
                    Shown::Text(_) => Type::Text(&[]),
                    Shown::None => Type::Any,
                };
                self.uses_metrics = true;
                (Term::Metric(name.to_owned()), found)
            }
        })
    }

    fn unknown(&self, name: &str, is_field: bool, span: Range<usize>) -> Fault {
        if is_field {
            let help =
                format!("ask about entities, as in `any({name} ...)`, or about one: `#0.{name}`");
            return Fault::new(span, format!("`{name}` is a field of entities")).with_help(help);
        }
        let words = self.vocabulary;
        let labels = words.schema.fields().iter().flat_map(|field| &field.labels);
        let help = if words.scenario.sides().iter().chain(labels).any(|label| label == name) {
            Some(format!("text needs quotes: '{name}'"))
        } else {
            let of_run = (RUN_NAMES.into_iter())
                .chain(words.metrics.iter().map(|(metric, _)| metric.as_str()))
                .chain(words.fields(true));
            match self.scopes.is_empty() {
                true => suggest(name, of_run.chain(words.fields(false))),
                false => suggest(name, words.fields(false).chain(["id", "name"]).chain(of_run)),
            }
        };
        Fault::new(span, format!("unknown name `{name}`")).with_help(help)
    }
}

/// Refuses a comparison whose result is known before any run, which can only be a slip.
fn check_comparable(one: Type, other: Type, syntax: &Syntax) -> Result<(), Fault> {
    let (message, labels) = match (one, &syntax.form) {
        (Type::Text(labels), Form::Text(text)) if !labels.is_empty() && !labels.contains(text) => {
            (format!("it is never `{text}`"), suggest(text, labels.iter().map(String::as_str)))
        }
        _ if one.fits(other) => return Ok(()),
        _ => (format!("{} is compared with {}", one.name(), other.name()), None),
    };
    Err(Fault::new(syntax.span.clone(), message).with_help(labels))
}
