//! The engine's errors as Python's exceptions.

use pyo3::prelude::*;
use tickwright::{Error, ErrorKind, Problem};

/// Whatever a call can raise.
pub(crate) enum Raised {
    Engine(Error),
    Python(PyErr),
}

pub(crate) type Raising<T = ()> = Result<T, Raised>;

pub(crate) fn bad_input(message: impl Into<String>) -> Raised {
    Problem::new(message).into()
}

pub(crate) fn illegal(message: impl Into<String>) -> Raised {
    Error::new(ErrorKind::IllegalInput, message).into()
}

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl From<Problem> for Raised {
    fn from(problem: Problem) -> Self {
        Self::Engine(problem.into())
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        match raised {
            Raised::Python(error) => error,
            Raised::Engine(error) => Python::attach(|py| {
                exception(py, &error).map_or_else(|error| error, Self::from_value)
            }),
        }
    }
}

fn exception<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let class = match error.kind() {
        ErrorKind::BadInput | ErrorKind::NoPlayer => "BadInput",
        ErrorKind::IllegalInput => "IllegalInput",
        _ => "Error",
    };
    let arguments = (error.to_string(), problems(py, error.problems())?);
    py.import("tickwright._errors")?.call_method1(class, arguments)
}

pub(crate) fn problems<'py>(py: Python<'py>, all: &[Problem]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let module = py.import("tickwright._errors")?;
    let describe = |problem: &Problem| {
        let (line, column) = problem.place.as_ref().map(|place| (place.line, place.column)).unzip();
        let (file, help) = (problem.file.as_deref(), problem.help.as_deref());
        module.call_method1("Problem", (&problem.message, help, file, line, column))
    };
    all.iter().map(describe).collect()
}
