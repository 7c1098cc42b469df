//! The text of a snapshot test.

use super::Portrait;
use crate::{Problem, Result, Snapshot, Tracking, Trial};

/// Nobody reads a longer one, so nobody would know that it is right.
const LINES_MAX: usize = 50_000;

pub(super) fn paint(portrait: Portrait, trial: &Trial) -> Result<String> {
    let (mut simulation, mut step) = (trial.start()?, trial.stepper());
    let mut lines = Vec::new();
    match portrait {
        Portrait::Log => {
            simulation.set_tracking(Tracking::Causes);
            let mut state = simulation.snapshot()?;
            while lines.len() <= LINES_MAX && step(&mut simulation)? {
                let record = simulation.last_tick();
                lines.extend(trial.scenario.log(&state, &record)?);
                state.advance(&record)?;
            }
        }
        Portrait::State => {
            while step(&mut simulation)? {}
            lines.extend(fields(&simulation.snapshot()?).take(LINES_MAX + 1));
        }
    }
    if lines.len() > LINES_MAX {
        let problem = Problem::new(format!("the snapshot is over the limit of {LINES_MAX} lines"));
        return Err(problem.with_help("end the run sooner with `stop_at`".to_owned()).into());
    }
    let ending = simulation.outcome().map(|outcome| outcome.describe(trial.scenario.sides()));
    let ending = ending.as_deref().unwrap_or("stopped early");
    lines.push(format!("At tick {}: {ending}", simulation.tick()));
    lines.extend(simulation.metrics().iter().map(|(name, value)| format!("  {name}: {value}")));
    let plain = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    Ok(lines
        .iter()
        .map(|line| String::from_iter(line.trim_end().chars().map(plain)) + "\n")
        .collect())
}

fn fields(state: &Snapshot) -> impl Iterator<Item = String> {
    state.entities().filter(|entity| entity.fields().next().is_some()).flat_map(|entity| {
        let fields = entity.fields().map(|(path, value)| format!("  {path}: {value}"));
        [state.title(entity.id())].into_iter().chain(fields)
    })
}
