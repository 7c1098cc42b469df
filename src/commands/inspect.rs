//! `inspect`: the state at any tick of a replay.

use std::path::PathBuf;

use clap::Args;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use tickwright_core::{EntityView, Fork, Games, Id, Level, Replay, Result, Snapshot};

use crate::{
    console::{BOLD, Console, counted, hex},
    explaining::{id_json, panic_json},
    failure::{Fallible, Status},
    loading::{open_for_seeking, scenario_of},
};

/// Show the entities and fields at one tick of a replay
#[derive(Args)]
#[command(after_help = "Example: tickwright inspect solar.replay --tick 5 --entity 0")]
pub(super) struct Inspect {
    /// A replay
    #[arg(value_name = "REPLAY")]
    path: PathBuf,

    /// The tick; 0 is the state after spawning [default: the last]
    #[arg(long, value_name = "N")]
    tick: Option<u64>,

    /// Show only this entity; `world` holds the resources
    #[arg(long, value_name = "ID")]
    entity: Option<Id>,
}

impl Inspect {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let mut replay = open_for_seeking(games, &self.path)?;
        let state =
            self.state(games, &mut replay).map_err(|error| error.in_file(self.path.display()))?;
        let entities: Vec<EntityView> = match self.entity {
            Some(id) => {
                vec![state.require(id).map_err(|problem| problem.in_file(self.path.display()))?]
            }
            None => state
                .entities()
                .filter(|entity| entity.id() != Id::WORLD || entity.fields().next().is_some())
                .collect(),
        };
        let header = replay.header();
        let outcome = replay.outcome();
        if console.json {
            let summary = json!({
                "tick": state.tick(),
                "hash": hex(state.hash()),
                "game": header.game,
                "seed": header.seed,
                "level": header.level.name(),
                "ticks": replay.ticks(),
                "complete": replay.is_complete(),
                "winner": outcome.and_then(|outcome| outcome.winner_among(&header.sides)),
                "forks": Value::from_iter(header.forks.iter().map(fork_json)),
                "panic": replay.panic().map(panic_json),
            });
            console.json_line(&Report { summary, entities: &entities })?;
            return Ok(Status::Done);
        }

        let overrides: String = header
            .source
            .overrides
            .iter()
            .map(|assignment| format!(" --set {assignment}"))
            .collect();
        let (game, name, seed, level) =
            (&header.game, &header.source.name, header.seed, header.level.name());
        let ending = match (outcome, replay.panic()) {
            (Some(outcome), _) => outcome.describe(&header.sides),
            (None, Some(panic)) => panic.to_string(),
            (None, None) => {
                (if replay.is_complete() { "stopped early" } else { "cut short" }).to_owned()
            }
        };
        console.line(format!(
            "{game} {name}{overrides}, seed {seed}, level {level}, {}: {ending}",
            counted(replay.ticks(), "tick")
        ))?;
        for fork in &header.forks {
            let seed = fork.seed.iter().map(|seed| format!(" --seed {seed}"));
            let changes: String =
                seed.chain(fork.pokes().map(|poke| format!(" --poke {poke}"))).collect();
            console.line(format!("Forked from {} at tick {}{changes}", fork.parent, fork.tick))?;
        }
        console.styled_line(BOLD, format!("Tick {}, hash {}", state.tick(), hex(state.hash())))?;
        entities.iter().try_for_each(|entity| self.print(entity, console))?;
        Ok(Status::Done)
    }

    fn state(&self, games: &Games, replay: &mut Replay) -> Result<Snapshot> {
        let tick = self.tick.unwrap_or(replay.ticks());
        if replay.header().level == Level::Full {
            return replay.state_at(tick);
        }
        let scenario = scenario_of(games, replay, &self.path, &[])?;
        replay.resimulate(&scenario, tick)?.snapshot()
    }

    /// A line for each field of one entity; of many, a line each, with lists shown as their lengths.
    fn print(&self, entity: &EntityView, console: &mut Console) -> Fallible {
        let name = entity.name();
        let title = if entity.id() == Id::WORLD {
            name.clone()
        } else {
            format!("{name} #{}", entity.id())
        };
        if self.entity.is_some() {
            console.line(format!("  {title}"))?;
            return entity
                .fields()
                .try_for_each(|(path, value)| console.line(format!("    {path}: {value}")));
        }
        let fields = entity.fields().filter(|(path, _)| !path.contains('.')).map(
            |(path, value)| match entity.get(&format!("{path}.0")) {
                Some(_) => format!("{path} [{value} items]"),
                None => format!("{path} {value}"),
            },
        );
        console.line(format!("  {title}: {}", fields.collect::<Vec<_>>().join(", ")))
    }
}

fn fork_json(fork: &Fork) -> Value {
    json!({
        "parent": fork.parent,
        "tick": fork.tick,
        "parent_hash": hex(fork.parent_hash),
        "seed": fork.seed,
        "pokes": Value::from_iter(fork.pokes()),
    })
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: Value,
    #[serde(serialize_with = "one_by_one")]
    entities: &'a [EntityView<'a>],
}

/// A million entities are never all JSON values at once.
fn one_by_one<S: Serializer>(entities: &[EntityView], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(entities.iter().map(|entity| {
        let fields = Value::from_iter(entity.fields().map(|(path, value)| (path, json!(value))));
        json!({ "id": id_json(entity.id()), "name": entity.name(), "fields": fields })
    }))
}
