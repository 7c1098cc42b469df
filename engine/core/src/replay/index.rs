//! Finds the chunks around a tick, in memory that does not grow with the replay.

use super::{
    Level,
    chunk::{Chunk, ChunkKind, Storage},
};
use crate::Result;

/// A longer file has every second chunk marked, then every fourth, and so on.
const MARKS_MAX: usize = 1024;

#[derive(Clone, Copy)]
struct Mark {
    chunk: Chunk,
    /// The latest keyframe up to that chunk.
    keyframe: Option<Chunk>,
}

pub(super) struct Index {
    /// From the header on, evenly spaced.
    marks: Vec<Mark>,
    /// Tick 0, at the full level.
    pub(super) start: Option<Chunk>,
    /// The last whole chunk.
    pub(super) last: Chunk,
    /// The last one that is not the ending.
    pub(super) last_of_run: Chunk,
}

impl Index {
    /// Reads the head of every chunk after the header, and checks their order.
    pub(super) fn scan(
        file: &mut dyn Storage,
        header: Chunk,
        level: Level,
        length: u64,
    ) -> Result<Self> {
        let mut marks = Vec::with_capacity(MARKS_MAX);
        let (mut here, mut stride) = (Mark { chunk: header, keyframe: None }, 1);
        let (mut start, mut last_of_run) = (None, header);
        for position in 0u64.. {
            if position.is_multiple_of(stride) {
                if marks.len() == MARKS_MAX {
                    let mut keeps = [true, false].into_iter().cycle();
                    marks.retain(|_| keeps.next() == Some(true));
                    stride *= 2;
                }
                marks.push(here);
            }
            let Some(chunk) = here.chunk.next(file, length)? else { break };
            let is_in_place = match (position, level, chunk.kind) {
                (0, Level::Full, kind) => kind == ChunkKind::Start && chunk.tick == 0,
                (_, _, ChunkKind::Ticks) => chunk.tick > here.chunk.tick,
                (_, Level::Full, ChunkKind::Keyframe) | (_, _, ChunkKind::End) => {
                    chunk.tick == here.chunk.tick
                }
                _ => false,
            };
            if !is_in_place {
                return Err(chunk.fault("is out of place"));
            }
            here.pass(chunk);
            start = start.or((chunk.kind == ChunkKind::Start).then_some(chunk));
            last_of_run = if chunk.kind == ChunkKind::End { last_of_run } else { chunk };
        }
        Ok(Self { marks, start, last: here.chunk, last_of_run })
    }

    pub(super) fn header(&self) -> Chunk {
        self.marks[0].chunk
    }

    /// The chunk after `chunk`.
    pub(super) fn next(&self, file: &mut dyn Storage, chunk: &Chunk) -> Result<Option<Chunk>> {
        chunk.next(file, self.last.end())
    }

    /// A chunk from which [`next`](Self::next) soon leads to the one that holds `tick`.
    pub(super) fn before(&self, tick: u64) -> Chunk {
        self.marks[self.marks.partition_point(|mark| mark.chunk.tick < tick).max(1) - 1].chunk
    }

    /// The latest keyframe at or before `tick`.
    pub(super) fn keyframe(&self, file: &mut dyn Storage, tick: u64) -> Result<Option<Chunk>> {
        let mut here = self.marks[self.marks.partition_point(|mark| mark.chunk.tick <= tick) - 1];
        while let Some(chunk) = self.next(file, &here.chunk)?.filter(|next| next.tick <= tick) {
            here.pass(chunk);
        }
        Ok(here.keyframe)
    }
}

impl Mark {
    fn pass(&mut self, chunk: Chunk) {
        self.chunk = chunk;
        if chunk.kind == ChunkKind::Keyframe {
            self.keyframe = Some(chunk);
        }
    }
}
