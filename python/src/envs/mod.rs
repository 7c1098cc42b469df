//! The rules of the PettingZoo environments: what an agent sees, and what its actions mean.

mod battle;
mod field;
mod nearest;
mod planes;
mod stratego;

pub(crate) use battle::BattleEpisodes;
use pyo3::{
    prelude::*,
    types::{PyByteArray, PyTuple},
};
pub(crate) use stratego::StrategoEpisodes;
use tickwright::{Game, Problem, Result, Scenario, text};

/// Memory for numpy to look at. Each step gets its own, since learners keep what they are given.
fn buffer<'py, T: bytemuck::Pod>(py: Python<'py>, values: &[T]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, bytemuck::cast_slice(values))
}

/// How many references there are to all of these together.
#[pyfunction]
pub(crate) fn references(objects: &Bound<PyTuple>) -> isize {
    #[expect(unsafe_code, reason = "PyO3 has no safe way to ask")]
    // SAFETY: the tuple keeps each alive.
    objects.iter_borrowed().map(|object| unsafe { pyo3::ffi::Py_REFCNT(object.as_ptr()) }).sum()
}

/// For each side of a scenario of `G`, whether agents play it. With no `chosen`, they play all.
fn agent_sides<G: Game>(scenario: &Scenario, chosen: Option<&[String]>) -> Result<Vec<bool>> {
    if scenario.game::<G>().is_none() {
        let cause = format!("this is a {} scenario, not a {} one", scenario.game_name(), G::NAME);
        return Err(Problem::new(cause).in_file(&scenario.source().name).into());
    }
    let sides = scenario.sides();
    let Some(chosen) = chosen else { return Ok(vec![true; sides.len()]) };
    let mut is_chosen = vec![false; sides.len()];
    for name in chosen {
        let alike = || sides.iter().position(|side| side.eq_ignore_ascii_case(name));
        let side = sides.iter().position(|side| side == name).or_else(alike).ok_or_else(|| {
            Problem::new(format!("there is no side named `{name}`"))
                .with_help(text::suggest(name, sides.iter().map(String::as_str)))
        })?;
        is_chosen[side] = true;
    }
    if chosen.is_empty() {
        return Err(Problem::new("`sides` must name a side for the agents to play").into());
    }
    Ok(is_chosen)
}

/// An action as a number below `count`.
fn read_action(action: &Bound<PyAny>, count: usize, agent: impl Fn() -> String) -> Result<usize> {
    action.extract().ok().filter(|&number| number < count).ok_or_else(|| {
        let (agent, last) = (agent(), count - 1);
        Problem::new(format!("{agent}: an action is an integer from 0 to {last}, not {action:?}"))
            .into()
    })
}
