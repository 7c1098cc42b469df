//! `why`: the causes behind a field.

use std::path::PathBuf;

use clap::Args;
use serde_json::Value;
use tickwright_core::{Explanation, Games, Id, Problem, Replay, Result, text::suggest};

use crate::{
    console::{self, BOLD, Console},
    explaining::{explanation_json, print_indented},
    failure::{Failure, Fallible, Status},
    loading::open_for_seeking,
};

/// Say why a field changed, when it did, or what removed an entity
#[derive(Args)]
#[command(after_help = "Example: tickwright why solar.replay --tick 5 --entity 0 --field hp")]
pub(super) struct Why {
    /// A replay
    #[arg(value_name = "REPLAY")]
    path: PathBuf,

    /// The tick [default: every tick that changed the field, or the one that removed the entity]
    #[arg(long, value_name = "N")]
    tick: Option<u64>,

    /// The entity's number, or a name that only one has; `world` holds the resources
    #[arg(long, value_name = "ID", required_unless_present = "field")]
    entity: Option<String>,

    /// The field, as `inspect` names it [default: all that changed]
    #[arg(long, value_name = "FIELD", value_parser = dotted)]
    field: Option<String>,

    /// How many steps to go back: to the field's last change, and to who wrote the orders for that
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(..=1000))]
    depth: u16,
}

/// Conditions write an item of a list as `core[4]`.
fn dotted(path: &str) -> Result<String, std::convert::Infallible> {
    Ok(path.replace('[', ".").replace(']', ""))
}

impl Why {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let mut replay = open_for_seeking(games, &self.path)?;
        self.answer(&mut replay, console).map_err(|failure| match failure {
            Failure::Error(error) => error.in_file(self.path.display()).into(),
            closed => closed,
        })?;
        Ok(Status::Done)
    }

    fn answer(&self, replay: &mut Replay, console: &mut Console) -> Fallible {
        let (id, field) = (self.entity(replay)?, self.field.as_deref());
        let start = replay.state(0)?;
        let mut lists = start.schema().fields().iter().filter(|known| known.is_list);
        if let Some(list) = field.filter(|&name| lists.any(|list| list.name == name)) {
            console::note(format!(
                "`{list}` is a list, whose own value is its length. Its items are `{list}.0` and so on."
            ));
        }
        let (tick, field) = match (self.tick, field) {
            (None, Some(field)) => return self.history(replay, id, field, console),
            (None, None) => (removal(replay, id)?, None),
            (Some(tick), _) => (tick_of_life(replay, id, tick)?, field),
        };
        let mut explanations = replay.why(tick, id, field)?;
        if explanations.is_empty() {
            console::note(format!(
                "{} does not change at tick {tick}",
                replay.state(tick)?.title(id)
            ));
        }
        let is_removed = replay.state(tick)?.entity(id).is_none();
        if is_removed && !console.json && field.is_some_and(|field| field != "alive") {
            explanations.extend(replay.why(tick, id, Some("alive"))?);
        }
        for explanation in &explanations {
            let is_traced = field.is_some() || is_removed && explanation.field == "alive";
            self.print(replay, explanation, if is_traced { self.depth } else { 0 }, console)?;
        }
        Ok(())
    }

    fn entity(&self, replay: &mut Replay) -> Result<Id> {
        let Some(written) = &self.entity else {
            let (start, field) = (replay.state(0)?, self.field.as_deref().unwrap_or_default());
            let name = field.split('.').next().unwrap_or(field);
            if start.require(Id::WORLD)?.get(name).is_some() {
                return Ok(Id::WORLD);
            }
            let problem = Problem::new(format!("`world` has no field `{name}`"));
            return Err(problem
                .with_help("say whose field it is with `--entity`".to_owned())
                .into());
        };
        if let Ok(id) = written.parse() {
            return Ok(id);
        }
        let mut names = Vec::new();
        for tick in [self.tick.unwrap_or(replay.ticks()), 0] {
            names =
                Vec::from_iter(replay.state(tick)?.entities().map(|one| (one.name(), one.id())));
            let matching =
                names.iter().filter(|(name, _)| name.to_lowercase() == written.to_lowercase());
            match &Vec::from_iter(matching.map(|(_, id)| *id))[..] {
                [] => {}
                [id] => return Ok(*id),
                ids => {
                    let listed = Vec::from_iter(ids.iter().take(12).map(Id::to_string)).join(", ");
                    let problem =
                        Problem::new(format!("{} entities are called `{written}`", ids.len()));
                    return Err(problem
                        .with_help(format!("give a number, such as {listed}"))
                        .into());
                }
            }
        }
        names.dedup_by(|one, other| one.0 == other.0);
        let help = suggest(written, names.iter().map(|(name, _)| name.as_str()));
        Err(Problem::new(format!("no entity is called `{written}`")).with_help(help).into())
    }

    /// The last change is the one to follow further, so each waits for the next.
    fn history(&self, replay: &mut Replay, id: Id, field: &str, console: &mut Console) -> Fallible {
        let mut last = None;
        replay.history(id, field, |explanation| match last.replace(explanation.clone()) {
            Some(earlier) => print(&earlier, &[], console),
            None => Ok(()),
        })?;
        last.map_or(Ok(()), |last| self.print(replay, &last, self.depth, console))
    }

    fn print(
        &self,
        replay: &mut Replay,
        explanation: &Explanation,
        depth: u16,
        console: &mut Console,
    ) -> Fallible {
        let mut earlier: Vec<Explanation> = Vec::new();
        while earlier.len() < usize::from(depth)
            && let Some(step) = replay.trace_back(earlier.last().unwrap_or(explanation))?
        {
            earlier.push(step);
        }
        print(explanation, &earlier, console)
    }
}

fn print(explanation: &Explanation, earlier: &[Explanation], console: &mut Console) -> Fallible {
    if console.json {
        let mut value = explanation_json(explanation);
        value["earlier"] = Value::from_iter(earlier.iter().map(explanation_json));
        return console.json_line(&value);
    }
    console.styled_line(BOLD, explanation.headline())?;
    print_indented(&explanation.lines(), console)?;
    for (later, step) in [explanation].into_iter().chain(earlier).zip(earlier) {
        let link =
            if later.causes.is_empty() { "Last changed" } else { "Which ran what was written" };
        console.styled_line(BOLD, format!("{link}: {}", step.headline()))?;
        print_indented(&step.lines(), console)?;
    }
    Ok(())
}

fn removal(replay: &mut Replay, id: Id) -> Result<u64> {
    if let (_, Some(tick)) = replay.lifetime(id)? {
        return Ok(tick);
    }
    let last = replay.state(replay.ticks())?;
    let fields = Vec::from_iter(last.require(id)?.fields().map(|(path, _)| path));
    let fields = fields.iter().filter(|path| !path.contains('.')).map(|path| format!("`{path}`"));
    let help =
        format!("give `--tick`, or `--field` with one of {}", Vec::from_iter(fields).join(", "));
    Err(Problem::new(format!("{} is never removed", last.title(id))).with_help(help).into())
}

/// `tick`, or the tick that removed the entity if that came first.
fn tick_of_life(replay: &mut Replay, id: Id, tick: u64) -> Result<u64> {
    if replay.state(tick)?.entity(id).is_some() {
        return Ok(tick);
    }
    match replay.lifetime(id)? {
        (born, _) if born > tick => {
            Err(Problem::new(format!("entity {id} appears only at tick {born}")).into())
        }
        (_, Some(died)) if died < tick => {
            console::note(format!(
                "Entity {id} is gone by tick {tick}: it was removed at tick {died}."
            ));
            Ok(died)
        }
        _ => Ok(tick),
    }
}
