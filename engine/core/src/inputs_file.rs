//! Inputs that are written down: one a line, in the game's own notation.

use std::{path::Path, sync::Arc};

use crate::{Error, ErrorKind, Problem, Result, Simulation, text};

/// A list of inputs, and how many of them a run has taken. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct InputsFile {
    path: Option<Arc<str>>,
    /// Each input, with the number of its line.
    lines: Arc<[(usize, String)]>,
    used: usize,
    /// Whether a refused input is passed over instead of failing the tick.
    is_lenient: bool,
}

impl InputsFile {
    /// Reads a file. Blank lines are skipped.
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            text::decode(&text::read_file(path)?).map_err(|error| error.in_file(path.display()))?;
        let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let lines = lines.map(|(number, line)| (number, line.to_owned())).collect();
        Ok(Self { path: Some(path.display().to_string().into()), lines, ..Self::from_iter([]) })
    }

    /// Every input, taken or not.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.lines.iter().map(|(_, input)| input.as_str())
    }

    /// How many are left.
    pub fn unused(&self) -> usize {
        self.lines.len() - self.used
    }

    pub(crate) fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// Runs a tick on the next inputs, or on none if it takes none. False when too few are left, or
    /// the run is over.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<bool> {
        let needed = simulation.seats_to_move().len();
        while self.unused() >= needed {
            let lines = &self.lines[self.used..][..needed];
            let inputs: Vec<&str> = lines.iter().map(|(_, input)| input.as_str()).collect();
            match simulation.step_with(&inputs) {
                Ok(stepped) => {
                    self.used += needed;
                    return Ok(stepped);
                }
                Err(error) if !is_refusal(&error) || needed == 0 => return Err(error),
                Err(_) if self.is_lenient => self.used += 1,
                Err(error) => return Err(error.map_problems(|found| self.locate(found, lines))),
            }
        }
        Ok(false)
    }

    fn locate(&self, problem: Problem, lines: &[(usize, String)]) -> Problem {
        let quoted =
            lines.iter().find(|(_, input)| problem.message.starts_with(&format!("`{input}`")));
        let (number, input) = quoted.unwrap_or(&lines[0]);
        match &self.path {
            Some(path) => problem.in_file(path).on_line(*number, input, 0..input.len()),
            None => Problem { message: format!("input {number}: {}", problem.message), ..problem },
        }
    }
}

fn is_refusal(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::BadInput | ErrorKind::IllegalInput)
}

impl FromIterator<String> for InputsFile {
    fn from_iter<I: IntoIterator<Item = String>>(inputs: I) -> Self {
        Self { path: None, lines: (1..).zip(inputs).collect(), used: 0, is_lenient: false }
    }
}
