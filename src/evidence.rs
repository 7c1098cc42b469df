//! What a failure leaves behind: a replay, and commands to paste.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use tickwright_core::{Level, Result, Tally, Trial};

use crate::{
    console::{self, counted},
    files::{Draft, cannot_write},
};

/// Where replays of failures go, under the working folder.
pub(crate) const FAILURES_FOLDER: &str = "tickwright-failures";

static IS_EMBEDDED: AtomicBool = AtomicBool::new(false);

/// Says that this process is not the command, so that commands to paste do not name it.
pub fn mark_embedded() {
    IS_EMBEDDED.store(true, Ordering::Relaxed);
}

/// How to start this program from a shell.
#[derive(Clone)]
pub(crate) struct Program(String);

impl Program {
    /// As it was started, which matters to a game's own program.
    pub(crate) fn invoked() -> Self {
        let name = std::env::args_os().next().map(|name| name.to_string_lossy().into_owned());
        let name = name.filter(|_| !IS_EMBEDDED.load(Ordering::Relaxed));
        Self(quoted(name.as_deref().unwrap_or("tickwright")))
    }

    pub(crate) fn written(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// For a page that is read on other machines.
    pub(crate) fn without_folder(self) -> Self {
        let path = shlex::split(&self.0).unwrap_or_default().concat();
        Path::new(&path).file_name().map_or(self, |name| Self(quoted(&name.to_string_lossy())))
    }

    pub(crate) fn command(&self, arguments: &[impl AsRef<str>]) -> String {
        let words = arguments.iter().map(|word| quoted(word.as_ref()));
        Vec::from_iter([self.0.clone()].into_iter().chain(words)).join(" ")
    }
}

/// Single quotes where they will do, as they read best and no shell looks inside them.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./=,:+".contains(c);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        _ if !word.contains('\'') => format!("'{word}'"),
        _ if !word.contains(['"', '$', '`', '\\', '!']) => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A path as a command's argument, which must not pass for a flag.
pub(crate) fn operand(path: &Path) -> String {
    let text = crate::shelf::as_given(path).to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}

/// A file's name without its folder and extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Records a trial as `name` in `folder`, which is made if need be.
pub(crate) fn leave_replay(trial: &Trial, folder: &Path, name: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
    let path = folder.join(format!("{name}.replay"));
    record(trial, &path, &[]).map(|()| path)
}

/// Records a trial in full. `sources` are the files that it must not replace.
pub(crate) fn record(trial: &Trial, path: &Path, sources: &[&Path]) -> Result<()> {
    let (draft, file) = Draft::create(path, sources)?;
    trial.record(Level::Full, file).map_err(|error| error.in_file(path.display()))?;
    draft.publish()
}

pub(crate) fn tell_of_panic(program: &Program, replay: &Path) {
    let replay = operand(replay);
    console::note(format!("The ticks before it are in {replay}"));
    console::note(format!("To cut it down: {}", program.command(&["shrink", &replay])));
}

/// Names the first seeds that panicked, and how to meet the lowest again. `arguments` are those
/// that run a seed.
pub(crate) fn report_panics(tally: &Tally, arguments: impl FnOnce(u64) -> Vec<String>) {
    let Some(first) = tally.first_panics.first() else { return };
    tally
        .first_panics
        .iter()
        .for_each(|panic| console::note(format!("seed {}: {panic}", panic.seed)));
    let command = Program::invoked().command(&arguments(first.seed));
    console::note(format!(
        "{} panicked. To reproduce the first: {command}",
        counted(tally.panics, "run")
    ));
}
