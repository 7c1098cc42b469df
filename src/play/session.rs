//! A game in play, and its replay. Each tick is on disk before anyone sees it.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use tickwright_core::{Level, Problem, Recorder, Replay, Result, Scenario, Seat, Simulation};

use crate::files::{Draft, cannot_write};

/// Dropping it ends the replay, as [`close`](Self::close) does.
pub(crate) struct Session {
    simulation: Simulation,
    /// `None` once it is closed.
    recorder: Option<Recorder<File>>,
    path: PathBuf,
    /// The tick at which the file holds nothing new, unless it was asked for by name.
    needless_at: Option<u64>,
    /// The replay that this one continues.
    earlier: Option<PathBuf>,
}

impl Session {
    /// Records in `record`, or else in the working folder, under a name made from `name`.
    pub(crate) fn start(
        scenario: &Scenario,
        seed: u64,
        name: &Path,
        record: Option<&Path>,
    ) -> Result<Self> {
        let name = Path::new(name.file_name().unwrap_or_default());
        Self::in_new_file(name, record, |file| {
            let mut simulation = Simulation::new(scenario, seed)?;
            let recorder = Recorder::start(&mut simulation, Level::Full, file)?;
            Ok((simulation, recorder))
        })
    }

    /// Goes on in a copy of the replay at `path`, which takes its place only if `record` says so.
    pub(super) fn resume(
        replay: &mut Replay,
        path: &Path,
        scenario: &Scenario,
        record: Option<&Path>,
    ) -> Result<Self> {
        let mut copy = |file| replay.resume(scenario, file).map_err(|e| e.in_file(path.display()));
        let real = |path: &Path| fs::canonicalize(path).ok();
        if record.and_then(real).is_some_and(|record| Some(record) == real(path)) {
            let (draft, file) = Draft::create(path, &[])?;
            let (simulation, mut recorder) = copy(file)?;
            recorder.flush()?;
            draft.publish()?;
            let (recorder, path) = (Some(recorder), path.to_owned());
            return Ok(Self { simulation, recorder, path, needless_at: None, earlier: None });
        }
        let mut session = Self::in_new_file(path, record, copy)?;
        session.earlier = Some(path.to_owned());
        Ok(session)
    }

    fn in_new_file(
        like: &Path,
        record: Option<&Path>,
        begin: impl FnOnce(File) -> Result<(Simulation, Recorder<File>)>,
    ) -> Result<Self> {
        let (path, file) = match record {
            Some(path) => (path.to_owned(), create(path)?.ok_or_else(|| taken(path))?),
            None => create_numbered(like, "replay")?,
        };
        let begun = begin(file).and_then(|(simulation, mut recorder)| {
            recorder.flush().map_err(|error| error.in_file(path.display()))?;
            Ok((simulation, Some(recorder)))
        });
        let (simulation, recorder) = begun.inspect_err(|_| _ = fs::remove_file(&path))?;
        let needless_at = record.is_none().then(|| simulation.tick());
        Ok(Self { simulation, recorder, path, needless_at, earlier: None })
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Where it is recorded.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// As [`Simulation::seats_to_move`].
    pub(crate) fn seats_to_move(&mut self) -> &[Seat] {
        self.simulation.seats_to_move()
    }

    /// As [`Simulation::ask`], with `None` too for a seat that has no player.
    pub(super) fn ask(&mut self, seat: Seat) -> Result<Option<String>> {
        match self.simulation.ask(seat) {
            Err(error) if error.kind() == tickwright_core::ErrorKind::NoPlayer => Ok(None),
            answer => answer,
        }
    }

    /// As [`Simulation::step_with`], and records the tick. If only that fails, the tick has moved
    /// on, and play must stop.
    pub(crate) fn step_with(&mut self, inputs: &[&str]) -> Result<bool> {
        let Some(recorder) = &mut self.recorder else { return Ok(false) };
        let has_stepped = self.simulation.step_with(inputs)?;
        if has_stepped {
            let written = recorder.record(&self.simulation).and_then(|()| recorder.flush());
            written.map_err(|error| {
                self.recorder = None;
                error.in_file(self.path.display())
            })?;
        }
        if self.simulation.outcome().is_some() {
            self.close()?;
        }
        Ok(has_stepped)
    }

    /// Ends the replay, and gives the file that holds the game, if any of it was played.
    pub(crate) fn close(&mut self) -> Result<Option<PathBuf>> {
        let is_needless = self.needless_at == Some(self.simulation.tick());
        match self.recorder.take() {
            Some(_) if is_needless => _ = fs::remove_file(&self.path),
            Some(recorder) => {
                let file = recorder.finish(&self.simulation);
                let file = file.map_err(|error| error.in_file(self.path.display()))?;
                file.sync_all().map_err(|cause| cannot_write(&self.path, &cause))?;
            }
            None => {}
        }
        Ok(if is_needless { self.earlier.clone() } else { Some(self.path.clone()) })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Every tick is in the file already. After a panic the state may be half changed.
        if !std::thread::panicking() {
            let _ = self.close();
        }
    }
}

/// `None` if the name is taken.
fn create(path: &Path) -> Result<Option<File>> {
    match File::create_new(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(None),
        created => created.map(Some).map_err(|cause| cannot_write(path, &cause)),
    }
}

fn taken(path: &Path) -> Problem {
    Problem::new("the file exists, and `play` never records over another")
        .in_file(path.display())
        .with_help("name a new file, or leave out `--record`".to_owned())
}

/// The first free name after `like`: `game-1.replay` for `game.ron`, `game-8.replay` for
/// `game-7.replay`.
pub(crate) fn create_numbered(like: &Path, extension: &str) -> Result<(PathBuf, File)> {
    let stem = like.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = stem.rsplit_once('-').filter(|_| like.extension() == Some(extension.as_ref()));
    let numbered = numbered.and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
    let (stem, mut number) = numbered.map_or((&*stem, 0), |(stem, n)| (stem, u64::from(n)));
    loop {
        number += 1;
        let path = like.with_file_name(format!("{stem}-{number}.{extension}"));
        if let Some(file) = create(&path)? {
            return Ok((path, file));
        }
    }
}
