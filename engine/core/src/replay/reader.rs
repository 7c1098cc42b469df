//! Opens a replay, and reads its ticks and states a chunk at a time.

use std::{
    fs::File,
    io::{self, Read, Write},
    ops::{ControlFlow, RangeInclusive},
    path::Path,
    sync::{Arc, OnceLock},
};

use serde::de::DeserializeOwned;

use super::{
    Ending, Header, Level,
    chunk::{self, Chunk, ChunkKind, ChunkWriter, MAGIC, Storage, cannot_read, damaged},
    index::Index,
};
use crate::{
    Error, Games, Outcome, Panic, Result, Scenario, Schema, Snapshot, TickRecord, codec::Cursor,
    state::patch,
};

/// An open replay. It is read a chunk at a time, in memory that does not grow with its length.
pub struct Replay {
    storage: Box<dyn Storage>,
    index: Index,
    header: Header,
    schema: Arc<Schema>,
    games: Games,
    scenario: OnceLock<Result<Scenario>>,
    /// `None` if the file was cut short.
    ending: Option<Ending>,
}

impl Replay {
    /// Opens a file. One that was cut short opens with its whole chunks; one that is damaged or in
    /// a newer format is refused. Contents are checked as they are read, or by [`check`](Self::check).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let file = File::open(path).map_err(cannot_read)?;
            if !file.metadata().map_err(cannot_read)?.is_file() {
                return Err(Error::bad_input(
                    "a replay must be a regular file, not a folder or a pipe",
                ));
            }
            Self::read(Box::new(file))
        };
        open().map_err(|error| error.in_file(path.display()))
    }

    /// Like [`open`](Self::open), for a replay in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::read(Box::new(io::Cursor::new(bytes)))
    }

    /// Whether `path` is a regular file that begins as replays do.
    pub fn recognises(path: impl AsRef<Path>) -> bool {
        let mut start = [0; 9];
        path.as_ref().is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start[1..] == MAGIC[1..start.len()]
    }

    fn read(mut storage: Box<dyn Storage>) -> Result<Self> {
        let cut_early = || Error::bad_input("the replay is cut short before its first tick");
        let (first, length) = chunk::first(&mut *storage)?;
        let first = first.ok_or_else(cut_early)?;
        if first.kind != ChunkKind::Header || first.tick != 0 {
            return Err(first.fault("is out of place"));
        }
        let (header, forks) = decode::<Header, _>(&first, &mut *storage)?;
        let header = Header { forks: forks.unwrap_or_default(), ..header };
        let index = Index::scan(&mut *storage, first, header.level, length)?;
        if header.level == Level::Full && index.start.is_none() {
            return Err(cut_early());
        }
        if header.fields.len() > usize::from(u16::MAX) {
            return Err(damaged("its schema has too many fields"));
        }
        let end = Some(&index.last).filter(|last| last.kind == ChunkKind::End);
        let ending = end.map(|end| decode::<Ending, _>(end, &mut *storage)).transpose()?;
        let ending = ending.map(|(ending, panic)| Ending { panic, ..ending });
        let schema = Arc::new(Schema::new(header.fields.clone(), None));
        let (games, scenario) = Default::default();
        Ok(Self { storage, index, header, schema, games, scenario, ending })
    }

    /// Lets the replay's game, if it is among `games`, [show](crate::Game::show) its codes and add
    /// to explanations. A replay of level `inputs` can be explained only this way.
    pub fn shown_by(mut self, games: &Games) -> Self {
        Arc::make_mut(&mut self.schema).show_code = games.show_code(&self.header.game);
        Self { games: games.clone(), scenario: OnceLock::new(), ..self }
    }

    /// The scenario inside it, as the games given to [`shown_by`](Self::shown_by) load it.
    pub(super) fn scenario(&self) -> Result<Scenario> {
        self.scenario.get_or_init(|| self.games.reload(&self.header.source, &[])).clone()
    }

    /// Checks every chunk against its checksum.
    pub fn check(&mut self) -> Result<()> {
        let mut next = Some(self.index.header());
        while let Some(chunk) = next {
            chunk.stored(&mut *self.storage)?;
            next = self.index.next(&mut *self.storage, &chunk)?;
        }
        Ok(())
    }

    /// Copies a full replay without its ending, and gives its tick 0 with a writer that appends.
    pub(super) fn copy_run<W: Write>(&mut self, out: W) -> Result<(Vec<u8>, ChunkWriter<W>)> {
        self.check()?;
        let start = self.start()?.content(&mut *self.storage)?;
        Ok((start, ChunkWriter::after(&mut *self.storage, &self.index.last_of_run, out)?))
    }

    fn start(&self) -> Result<Chunk> {
        let none = || Error::bad_input("a replay of level `inputs` holds no states");
        self.index.start.ok_or_else(none)
    }

    /// What it says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The last tick that it holds.
    pub fn ticks(&self) -> u64 {
        self.index.last.tick
    }

    /// Whether the recording was finished, rather than cut short.
    pub fn is_complete(&self) -> bool {
        self.ending.is_some()
    }

    /// How the run ended; `None` if it was stopped early or the file was cut short.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.ending.as_ref()?.outcome.as_ref()
    }

    /// The panic that stopped the tick after its last.
    pub fn panic(&self) -> Option<&Panic> {
        self.ending.as_ref()?.panic.as_ref()
    }

    /// Shows the recorded ticks within `ticks`, in order, until `visit` breaks with a value.
    pub fn for_each_tick<B>(
        &mut self,
        ticks: RangeInclusive<u64>,
        mut visit: impl FnMut(&TickRecord) -> Result<ControlFlow<B>>,
    ) -> Result<Option<B>> {
        let mut chunk = self.index.before(*ticks.start());
        while chunk.tick < *ticks.end()
            && let Some(next) = self.index.next(&mut *self.storage, &chunk)?
        {
            let before = std::mem::replace(&mut chunk, next).tick;
            if chunk.kind != ChunkKind::Ticks || chunk.tick < *ticks.start() {
                continue;
            }
            let content = chunk.content(&mut *self.storage)?;
            let mut cursor = Cursor(&content);
            for tick in before + 1..=chunk.tick.min(*ticks.end()) {
                let record = TickRecord::decode(tick, &mut cursor)?;
                if ticks.contains(&tick)
                    && let ControlFlow::Break(value) = visit(&record)?
                {
                    return Ok(Some(value));
                }
            }
        }
        Ok(None)
    }

    /// The recorded state at `tick`, from the keyframe before it, with no code from the game.
    /// A replay of level [`Inputs`](Level::Inputs) has no states: see [`resimulate`](Self::resimulate).
    pub fn state_at(&mut self, tick: u64) -> Result<Snapshot> {
        self.check_holds(tick)?;
        let (start, seed) = (self.start()?, self.header.seed_after(tick));
        let mut state = Snapshot::empty(self.schema.clone(), seed);
        for chunk in [start].into_iter().chain(self.index.keyframe(&mut *self.storage, tick)?) {
            patch::apply(&mut state, &chunk.content(&mut *self.storage)?)?;
            state.tick = chunk.tick;
        }
        let mut hash = self.header.start_hash;
        self.for_each_tick(state.tick.saturating_add(1).min(tick)..=tick, |record| {
            if record.tick() > state.tick {
                state.advance(record)?;
            }
            hash = record.hash();
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        if state.hash() != hash {
            return Err(damaged(format!(
                "the changes up to tick {tick} do not add up to its hash"
            )));
        }
        state.outcome = self.outcome().filter(|_| tick == self.ticks()).cloned();
        Ok(state)
    }

    pub(crate) fn check_holds(&self, tick: u64) -> Result<()> {
        if tick <= self.ticks() {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "there is no tick {tick}: the replay holds ticks 0 to {}",
            self.ticks()
        )))
    }
}

/// A chunk's content, and what may follow it.
fn decode<T: DeserializeOwned, Extra: DeserializeOwned>(
    chunk: &Chunk,
    storage: &mut dyn Storage,
) -> Result<(T, Option<Extra>)> {
    let content = chunk.content(storage)?;
    let decoded = postcard::take_from_bytes(&content).and_then(|(value, rest)| {
        Ok((value, (!rest.is_empty()).then(|| postcard::from_bytes(rest)).transpose()?))
    });
    decoded.map_err(|_| chunk.fault("cannot be decoded"))
}
