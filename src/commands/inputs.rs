//! An inputs file: one input a line, in the game's own notation.

use std::path::{Path, PathBuf};

use tickwright_core::{Problem, Result, Simulation, text};

pub(super) struct InputsFile {
    path: PathBuf,
    /// Each line that is not blank, with its number.
    lines: Vec<(usize, String)>,
    used: usize,
}

impl InputsFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text =
            text::decode(&text::read_file(path)?).map_err(|error| error.in_file(path.display()))?;
        let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        Ok(Self {
            path: path.to_owned(),
            lines: lines.map(|(number, line)| (number, line.to_owned())).collect(),
            used: 0,
        })
    }

    pub(super) fn unused(&self) -> usize {
        self.lines.len() - self.used
    }

    /// Runs a tick on the next inputs. False when they have run out, or the run is over.
    pub(super) fn step(&mut self, simulation: &mut Simulation) -> Result<bool> {
        let needed = simulation.seats_to_move().len();
        if self.unused() < needed.max(1) {
            return Ok(false);
        }
        let lines = &self.lines[self.used..][..needed];
        let inputs: Vec<&str> = lines.iter().map(|(_, input)| input.as_str()).collect();
        let stepped = simulation
            .step_with(&inputs)
            .map_err(|error| error.map_problems(|problem| self.locate(problem, lines)))?;
        self.used += needed;
        Ok(stepped)
    }

    fn locate(&self, problem: Problem, lines: &[(usize, String)]) -> Problem {
        let quoted =
            lines.iter().find(|(_, input)| problem.message.starts_with(&format!("`{input}`")));
        match quoted.or(lines.first()) {
            Some((number, input)) => {
                problem.in_file(self.path.display()).on_line(*number, input, 0..input.len())
            }
            None => problem,
        }
    }
}
