//! Writes a replay as its run goes.

use std::io::Write;

use serde::Serialize;

use super::{
    Ending, Header, Level,
    chunk::{ChunkKind, ChunkWriter},
};
use crate::{Error, Result, Simulation, Tracking, state::patch};

// A chunk is closed by the first of these. None reads a clock, so a run always gives the same bytes.
const CHUNK_TICKS_MAX: u64 = 256;
const CHUNK_BYTES_MAX: usize = 64 << 10;
const CHUNK_EDITS_MAX: u64 = 32 << 10;

/// A keyframe costs by the size of the state, so it waits until this many bytes of ticks have been
/// written for each value in the state. Idle entities then only make keyframes rarer.
const KEYFRAME_BYTES_PER_VALUE: u64 = 128;
const KEYFRAME_BYTES_MIN: u64 = 32 << 10;
/// Many small ticks are slow to seek through, so a state of modest size gets its keyframe after this
/// many, as soon as they have taken a sixteenth of those bytes.
const EARLY_KEYFRAME_TICKS: u64 = 512;
const EARLY_KEYFRAME_SHARE: u64 = 16;
const EARLY_KEYFRAME_VALUES_MAX: u64 = 100_000;

/// Records a [`Simulation`]: call [`record`](Self::record) after each tick, and then
/// [`finish`](Self::finish). Without that the file reads as cut short, up to its last whole chunk.
///
/// Finishing a clone of one that writes to memory gives a save, while the run goes on.
#[derive(Clone)]
pub struct Recorder<W: Write> {
    chunks: ChunkWriter<W>,
    level: Level,
    /// Tick 0, which keyframes are differences from.
    start: Vec<u8>,
    tick: u64,
    pending: Pending,
    keyframe_tick: u64,
    /// The bytes of ticks that earn a keyframe, and those written since the last one.
    keyframe_spacing: u64,
    bytes_since_keyframe: u64,
}

/// The ticks that are not in a chunk yet.
#[derive(Clone, Default)]
struct Pending {
    bytes: Vec<u8>,
    ticks: u64,
    edits: u64,
}

impl<W: Write> Recorder<W> {
    /// Writes the header of a simulation that is at tick 0, and raises its [`Tracking`] as needed.
    pub fn start(simulation: &mut Simulation, level: Level, out: W) -> Result<Self> {
        if simulation.tick() != 0 {
            return Err(Error::bad_input("a recording must start at tick 0"));
        }
        let needed = if level == Level::Full { Tracking::Causes } else { Tracking::Hashes };
        simulation.set_tracking(simulation.tracking().max(needed));
        let scenario = simulation.scenario();
        let header = Header {
            game: scenario.game_name().to_owned(),
            rules_version: scenario.any_game().rules_version(),
            level,
            seed: simulation.first_seed(),
            sides: scenario.sides().to_vec(),
            fields: simulation.schema().fields().to_vec(),
            source: scenario.source().clone(),
            start_hash: simulation.hash(),
            forks: simulation.forks().to_vec(),
        };
        let mut chunks = ChunkWriter::new(out)?;
        let forks = Some(&header.forks).filter(|forks| !forks.is_empty());
        chunks.write(ChunkKind::Header, 0, &encode(&header, forks))?;
        let (mut start, mut keyframe_spacing) = (Vec::new(), u64::MAX);
        if level == Level::Full {
            (start, keyframe_spacing) = capture(simulation, None)?;
            chunks.write(ChunkKind::Start, 0, &start)?;
        }
        Ok(Self {
            chunks,
            level,
            start,
            tick: 0,
            pending: Pending::default(),
            keyframe_tick: 0,
            keyframe_spacing,
            bytes_since_keyframe: 0,
        })
    }

    /// Goes on with a full replay whose chunks so far end at the simulation's tick.
    pub(super) fn append(
        simulation: &mut Simulation,
        chunks: ChunkWriter<W>,
        start: Vec<u8>,
    ) -> Self {
        simulation.set_tracking(Tracking::Causes);
        let (keyframe_spacing, bytes_since_keyframe) = (keyframe_spacing(0, &start), 0);
        let (level, tick, pending) = (Level::Full, simulation.tick(), Pending::default());
        Self {
            chunks,
            level,
            start,
            tick,
            pending,
            keyframe_tick: tick,
            keyframe_spacing,
            bytes_since_keyframe,
        }
    }

    /// Adds the tick that `simulation` has just run.
    pub fn record(&mut self, simulation: &Simulation) -> Result<()> {
        self.expect_tick(simulation, self.tick + 1)?;
        self.tick += 1;
        let mut record = simulation.last_tick();
        if self.level == Level::Inputs {
            record.journal = &[];
        }
        let pending = &mut self.pending;
        let length_before = pending.bytes.len();
        record.encode(&mut pending.bytes);
        pending.ticks += 1;
        pending.edits += simulation.ledger().books.edits;
        self.bytes_since_keyframe += (pending.bytes.len() - length_before) as u64;
        let is_early = self.tick - self.keyframe_tick >= EARLY_KEYFRAME_TICKS
            && self.keyframe_spacing <= EARLY_KEYFRAME_VALUES_MAX * KEYFRAME_BYTES_PER_VALUE;
        let share = if is_early { EARLY_KEYFRAME_SHARE } else { 1 };
        if self.bytes_since_keyframe >= self.keyframe_spacing / share {
            self.write_keyframe(simulation)
        } else if pending.ticks >= CHUNK_TICKS_MAX
            || pending.bytes.len() >= CHUNK_BYTES_MAX
            || pending.edits >= CHUNK_EDITS_MAX
        {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Writes the ticks so far without waiting for a chunk to fill, as before waiting on a person.
    pub fn flush(&mut self) -> Result<()> {
        let pending = &mut self.pending;
        if pending.ticks > 0 {
            self.chunks.write(ChunkKind::Ticks, self.tick, &pending.bytes)?;
            pending.bytes.clear();
            (pending.ticks, pending.edits) = (0, 0);
        }
        Ok(())
    }

    /// Ends the file, at the full level with a keyframe, and gives the writer back. After a panic
    /// in the game, it ends with the last whole tick and that panic.
    pub fn finish(mut self, simulation: &Simulation) -> Result<W> {
        self.expect_tick(simulation, self.tick)?;
        self.flush()?;
        match self.level {
            _ if simulation.panic().is_some() => {}
            Level::Full if self.keyframe_tick < self.tick => self.write_keyframe(simulation)?,
            _ => simulation.check_ledger()?,
        }
        let ending = Ending { outcome: simulation.outcome().cloned(), panic: None };
        self.chunks.write(ChunkKind::End, self.tick, &encode(&ending, simulation.panic()))?;
        Ok(self.chunks.out)
    }

    pub(crate) fn write_keyframe(&mut self, simulation: &Simulation) -> Result<()> {
        self.flush()?;
        simulation.check_ledger()?;
        let (keyframe, spacing) = capture(simulation, Some(&self.start))?;
        (self.keyframe_tick, self.keyframe_spacing, self.bytes_since_keyframe) =
            (self.tick, spacing, 0);
        self.chunks.write(ChunkKind::Keyframe, self.tick, &keyframe)
    }

    fn expect_tick(&self, simulation: &Simulation, tick: u64) -> Result<()> {
        if simulation.tick() == tick {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "the recorder expects tick {tick}, but was given tick {}",
            simulation.tick()
        )))
    }
}

fn encode(value: &impl Serialize, extra: Option<&impl Serialize>) -> Vec<u8> {
    let bytes = match extra {
        Some(extra) => postcard::to_stdvec(&(value, extra)),
        None => postcard::to_stdvec(value),
    };
    bytes.expect("plain data can always be encoded")
}

/// The state as a patch, and how many bytes of ticks may follow before the next keyframe.
fn capture(simulation: &Simulation, base: Option<&[u8]>) -> Result<(Vec<u8>, u64)> {
    let mut writer = patch::Writer::new(simulation.ledger().next_id, base);
    let mut values = 0;
    simulation.for_each_row(|id, row| {
        values += row.cells.len() as u64 + 1;
        writer.push(id, row);
    })?;
    Ok((writer.finish(), keyframe_spacing(values, base.unwrap_or_default())))
}

fn keyframe_spacing(values: u64, base: &[u8]) -> u64 {
    // The base is walked too, however few of its entities are left.
    (values.max(base.len() as u64 / 8) * KEYFRAME_BYTES_PER_VALUE).max(KEYFRAME_BYTES_MIN)
}
