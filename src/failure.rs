//! How a command ends.

use std::{io, process::ExitCode};

use tickwright_core::{Error, ErrorKind, Problem};

/// The exit status. With several files, the worst one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
}

impl Status {
    /// A verdict stands whether or not anyone reads about it.
    pub(crate) fn despite_closed_pipe(self, printed: Fallible) -> Fallible<Self> {
        match printed {
            Ok(()) | Err(Failure::PipeClosed) => Ok(self),
            Err(failure) => Err(failure),
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        if error.kind() == ErrorKind::BadInput { Self::BadInput } else { Self::CheckFailed }
    }
}

/// Why a command stopped early.
pub(crate) enum Failure {
    Error(Error),
    /// Nobody reads the output any more, which is no fault.
    PipeClosed,
}

impl Failure {
    pub(crate) fn of_output(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Problem::new(format!("cannot write the output: {cause}")).into(),
        }
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub(crate) type Fallible<T = ()> = Result<T, Failure>;

/// Output that nobody reads any more is no fault.
pub(crate) fn unless_closed(printed: Fallible) -> Result<(), Error> {
    match printed {
        Err(Failure::Error(error)) => Err(error),
        Ok(()) | Err(Failure::PipeClosed) => Ok(()),
    }
}
