//! Opens a replay, and reads its ticks and states a chunk at a time.

use std::{
    fs::File,
    io::{self, Read, Seek},
    ops::{ControlFlow, RangeInclusive},
    path::Path,
    sync::Arc,
};

use super::{
    Ending, Header, Level,
    chunk::{self, Chunk, ChunkKind, MAGIC, cannot_read, damaged},
};
use crate::{
    Error, Games, Outcome, Result, Schema, Snapshot, TickRecord, codec::Cursor, state::patch,
};

trait Storage: Read + Seek + Send {}

impl<T: Read + Seek + Send> Storage for T {}

/// An open replay. Only the list of its chunks is held in memory.
pub struct Replay {
    storage: Box<dyn Storage>,
    chunks: Vec<Chunk>,
    header: Header,
    schema: Arc<Schema>,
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
        let chunks = chunk::scan(&mut *storage)?;
        let header: Header = decode(chunks.first().ok_or_else(cut_early)?, &mut *storage)?;
        if header.level == Level::Full && chunks.len() == 1 {
            return Err(cut_early());
        }
        check_order(&chunks, header.level)?;
        if header.fields.len() > usize::from(u16::MAX) {
            return Err(damaged("its schema has too many fields"));
        }
        let end = chunks.last().filter(|last| last.kind == ChunkKind::End);
        let ending = end.map(|end| decode(end, &mut *storage)).transpose()?;
        let schema = Arc::new(Schema::new(header.fields.clone(), None));
        Ok(Self { storage, chunks, header, schema, ending })
    }

    /// Lets the replay's game, if it is among `games`, [show](crate::Game::show) its codes.
    pub fn shown_by(mut self, games: &Games) -> Self {
        Arc::make_mut(&mut self.schema).show_code = games.show_code(&self.header.game);
        self
    }

    /// Checks every chunk against its checksum.
    pub fn check(&mut self) -> Result<()> {
        self.chunks.iter().try_for_each(|chunk| chunk.stored(&mut *self.storage).map(drop))
    }

    /// What it says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The last tick that it holds.
    pub fn ticks(&self) -> u64 {
        self.chunks.last().map_or(0, |chunk| chunk.tick)
    }

    /// Whether the recording was finished, rather than cut short.
    pub fn is_complete(&self) -> bool {
        self.ending.is_some()
    }

    /// How the run ended; `None` if it was stopped early or the file was cut short.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.ending.as_ref()?.outcome.as_ref()
    }

    /// Shows the recorded ticks within `ticks`, in order, until `visit` breaks with a value.
    pub fn for_each_tick<B>(
        &mut self,
        ticks: RangeInclusive<u64>,
        mut visit: impl FnMut(&TickRecord) -> Result<ControlFlow<B>>,
    ) -> Result<Option<B>> {
        let first = self.chunks.partition_point(|chunk| chunk.tick < *ticks.start()).max(1);
        for pair in self.chunks[first - 1..].windows(2) {
            let (before, chunk) = (pair[0].tick, &pair[1]);
            if before >= *ticks.end() {
                break;
            }
            if chunk.kind != ChunkKind::Ticks {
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
        if self.header.level != Level::Full {
            return Err(Error::bad_input("a replay of level `inputs` holds no states"));
        }
        let mut state = Snapshot::empty(self.schema.clone(), self.header.seed);
        let reached = &self.chunks[..self.chunks.partition_point(|chunk| chunk.tick <= tick)];
        let keyframe = reached.iter().rfind(|chunk| chunk.kind == ChunkKind::Keyframe);
        for chunk in [&self.chunks[1]].into_iter().chain(keyframe) {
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

    pub(super) fn check_holds(&self, tick: u64) -> Result<()> {
        if tick <= self.ticks() {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "there is no tick {tick}: the replay holds ticks 0 to {}",
            self.ticks()
        )))
    }
}

fn decode<T: serde::de::DeserializeOwned>(chunk: &Chunk, storage: &mut dyn Storage) -> Result<T> {
    postcard::from_bytes(&chunk.content(storage)?).map_err(|_| chunk.fault("cannot be decoded"))
}

fn check_order(chunks: &[Chunk], level: Level) -> Result<()> {
    let mut tick = 0;
    for (position, chunk) in chunks.iter().enumerate() {
        let is_in_place = match (position, level, chunk.kind) {
            (0, _, kind) => kind == ChunkKind::Header && chunk.tick == 0,
            (1, Level::Full, kind) => kind == ChunkKind::Start && chunk.tick == 0,
            (_, _, ChunkKind::Ticks) => chunk.tick > tick,
            (_, Level::Full, ChunkKind::Keyframe) | (_, _, ChunkKind::End) => chunk.tick == tick,
            _ => false,
        };
        if !is_in_place {
            return Err(chunk.fault("is out of place"));
        }
        tick = chunk.tick;
    }
    Ok(())
}
