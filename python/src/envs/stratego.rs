//! Games of Stratego in which one side or both are agents.

use std::path::PathBuf;

use pyo3::{prelude::*, types::PyByteArray};
use tickwright::{
    Dice, InputsFile, Problem, Result, Simulation,
    stratego::{Colour, Ending, Input, Move, Rank, Setup, Stratego, View, Wanted, players},
};

use super::{
    agent_sides, buffer,
    planes::{self, ACTIONS, FIRST_PLACEMENT, PLANES, Placing},
    read_action,
};
use crate::{
    errors::{Raising, bad_input, illegal},
    patience, replays,
    scenario::{Home, Scenario, borrowed},
    simulation::Unshared,
};

/// Where an agent's setup comes from, unless the scenario gives it.
#[derive(Clone, Copy, PartialEq)]
enum Setups {
    Sound,
    Random,
    Placed,
}

#[pyclass(module = "tickwright._native")]
pub(crate) struct StrategoEpisodes {
    running: Unshared,
    home: Home,
    table: Table,
}

/// What is kept beside the simulation.
struct Table {
    /// By colour, as is `drafts`.
    is_agent: Vec<bool>,
    setups: Setups,
    drafts: [Setup; 2],
    inputs: Vec<String>,
}

#[pymethods]
impl StrategoEpisodes {
    #[new]
    fn new(scenario: &Scenario, sides: Option<Vec<String>>, setups: &str) -> Raising<Self> {
        let is_agent = agent_sides::<Stratego>(&scenario.loaded, sides.as_deref())?;
        let setups = match setups {
            "sound" => Setups::Sound,
            "random" => Setups::Random,
            "placed" => Setups::Placed,
            _ => return Err(bad_input("`setups` must be \"sound\", \"random\" or \"placed\"")),
        };
        // A replay must not give an agent the name of the player whose seat it took.
        let game: &Stratego = scenario.loaded.game().expect("it is Stratego");
        let renamed = Colour::ALL.into_iter().filter(|&colour| {
            is_agent[colour.index()] && game.player(colour) == Some(game.name(colour))
        });
        let Scenario { loaded, home, .. } =
            scenario.changed(renamed.map(|colour| format!("{colour}.name=\"agent\"")).collect())?;
        let table = Table { is_agent, setups, drafts: [Setup::EMPTY; 2], inputs: Vec::new() };
        Ok(Self { running: Unshared::start(&loaded, 0)?, home, table })
    }

    /// The colours that agents play: 0 for Red, 1 for Blue.
    fn agents(&self) -> Vec<usize> {
        (0..2).filter(|&colour| self.table.is_agent[colour]).collect()
    }

    /// The planes of an observation, and the actions.
    #[staticmethod]
    fn sizes() -> (usize, usize) {
        (PLANES, ACTIONS)
    }

    /// Starts a game, and gives the colour that is to act.
    fn reset(&mut self, py: Python, seed: u64) -> Raising<Option<usize>> {
        let (running, table) = (self.running.get(), &mut self.table);
        running.restart(seed);
        table.inputs.clear();
        let mut dice = Dice::from_seed(seed);
        for colour in Colour::ALL {
            let view = view(running, colour);
            let own_seed = u64::from(dice.below(u32::MAX)) << 32 | u64::from(dice.below(u32::MAX));
            let author = if table.setups == Setups::Sound { "heuristic" } else { "random" };
            table.drafts[colour.index()] = Setup::EMPTY;
            if table.setups != Setups::Placed
                && view.wanted() == Wanted::Setup
                && let Some(Input::Setup(setup)) =
                    players::built_in(author, own_seed)?.decide(&view)
            {
                table.drafts[colour.index()] = setup;
            }
        }
        self.play_on(py)
    }

    /// Takes the action of the colour that is to act, and gives the next such colour.
    fn step(&mut self, action: &Bound<PyAny>) -> Raising<Option<usize>> {
        let (running, table) = (self.running.get(), &mut self.table);
        let colour =
            table.to_act(running).ok_or_else(|| illegal("the game is over: call reset()"))?;
        let number = read_action(action, ACTIONS, || format!("{colour}_0"))?;
        let view = view(running, colour);
        if let Some((_, due @ Some(_))) = table.placing(&view) {
            let draft = &mut table.drafts[colour.index()];
            let place = number.checked_sub(FIRST_PLACEMENT).map(|place| &mut draft.0[place]);
            *place.filter(|place| place.is_none()).ok_or_else(|| {
                illegal(format!("{colour}_0: action {number} places no piece on a free square"))
            })? = due;
        } else {
            let input = match planes::move_of(number, colour) {
                Some(step) => view.judge_move(step),
                None => Input::refused(None, "it is no move on the board"),
            };
            table.play(running, vec![input.to_string()])?;
        }
        self.play_on(action.py())
    }

    fn observe<'py>(
        &mut self,
        py: Python<'py>,
        colour: usize,
    ) -> (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>) {
        let view = view(self.running.get(), Colour::ALL[colour]);
        let is_to_act = self.table.to_act(self.running.get()) == Some(view.colour());
        let placing =
            self.table.placing(&view).map(|(setup, due)| (setup, due.filter(|_| is_to_act)));
        let planes = planes::planes(&view, placing);
        (buffer(py, planes.as_flattened()), buffer(py, &planes::mask(&view, placing)))
    }

    /// Of a game that is over: the winner, and whether it merely ran out of moves.
    fn ending(&mut self) -> (Option<u32>, bool) {
        let running = self.running.get();
        let verdict = view(running, Colour::Red).verdict();
        let winner = running.outcome().and_then(|outcome| outcome.winner);
        (winner, verdict.is_none_or(|verdict| verdict.ending == Ending::MoveLimit))
    }

    #[staticmethod]
    fn action_of(text: &str, colour: usize) -> Raising<usize> {
        let step: Move = text.parse().map_err(bad_input)?;
        planes::action_of(step, Colour::ALL[colour])
            .ok_or_else(|| bad_input(format!("{step} follows no row or column")))
    }

    #[staticmethod]
    fn move_of(action: usize, colour: usize) -> Option<String> {
        planes::move_of(action, Colour::ALL[colour]).map(|step| step.to_string())
    }

    fn result(&mut self) -> String {
        self.running.result()
    }

    fn save_replay(&mut self, py: Python, path: PathBuf, level: &str) -> Raising {
        let mut inputs = InputsFile::from_iter(self.table.inputs.iter().cloned());
        replays::save(py, self.running.get(), &self.home, &path, level, |again| inputs.step(again))
    }
}

impl StrategoEpisodes {
    /// Plays the ticks that wait for no agent.
    fn play_on(&mut self, py: Python) -> Raising<Option<usize>> {
        let (running, table) = (self.running.get(), &mut self.table);
        patience::repeat(py, running, |running| {
            if running.outcome().is_some() || table.to_act(running).is_some() {
                return Ok(false);
            }
            let inputs = running.seats_to_move().to_vec().into_iter().map(|seat| {
                match table.is_agent[seat.0 as usize] {
                    true => Ok(Input::Setup(table.drafts[seat.0 as usize]).to_string()),
                    false => {
                        running.ask(seat)?.ok_or(Problem::new("the opponent gave no input").into())
                    }
                }
            });
            let inputs = inputs.collect::<Result<_>>()?;
            table.play(running, inputs)
        })?;
        Ok(table.to_act(running).map(Colour::index))
    }
}

impl Table {
    fn play(&mut self, running: &mut Simulation, inputs: Vec<String>) -> Result<bool> {
        let stepped = running.step_with(&borrowed(&inputs))?;
        self.inputs.extend(inputs);
        Ok(stepped)
    }

    /// The agent whose action is due. If both place their pieces, Red places all of its own first.
    fn to_act(&self, running: &Simulation) -> Option<Colour> {
        let referee = Stratego::referee(running).filter(|_| running.outcome().is_none())?;
        Colour::ALL.into_iter().filter(|colour| self.is_agent[colour.index()]).find(|&colour| {
            match referee.wanted(colour) {
                Wanted::Move => true,
                Wanted::Setup => self.due(colour, referee.rules().army.pieces()).is_some(),
                Wanted::Nothing => false,
            }
        })
    }

    fn placing(&self, view: &View) -> Option<Placing<'_>> {
        let (colour, army) = (view.colour(), view.rules().army);
        (view.wanted() == Wanted::Setup)
            .then(|| (&self.drafts[colour.index()], self.due(colour, army.pieces())))
    }

    fn due(&self, colour: Colour, mut army: impl Iterator<Item = Rank>) -> Option<Rank> {
        army.nth(self.drafts[colour.index()].0.iter().flatten().count())
    }
}

fn view(running: &Simulation, colour: Colour) -> View {
    Stratego::referee(running).expect("it is Stratego").view(colour)
}
