//! One round, to be wound to any step.

use super::Situation;

const FIRST_SPACING: u64 = 1024;
const CHECKPOINTS_MAX: usize = 64;
const CHECKPOINT_BYTES_MAX: usize = 64 << 20;

pub(crate) struct Tape {
    head: Situation,
    /// In order, starting with the first situation.
    checkpoints: Vec<Situation>,
    /// The steps between checkpoints. None are kept until the tape is first wound back, so that
    /// watching costs nothing for them.
    spacing: Option<u64>,
}

impl Tape {
    pub fn new(first: Situation) -> Self {
        Self { checkpoints: vec![first.clone()], head: first, spacing: None }
    }

    pub fn first(&self) -> &Situation {
        &self.checkpoints[0]
    }

    pub fn head(&self) -> &Situation {
        &self.head
    }

    /// The situation after so many steps, or the last.
    pub fn seek_step(&mut self, steps: u64) -> &Situation {
        self.rewind(|now| now.steps <= steps);
        while self.head.steps < steps && self.advance() {}
        &self.head
    }

    /// The situation at which so many cycles are complete, or the nearest that there is.
    pub fn seek_cycle(&mut self, cycle: u32) -> &Situation {
        self.rewind(|now| now.cycle < cycle || now.cycle == cycle && now.starts_cycle);
        while self.head.cycle < cycle && self.advance() {}
        &self.head
    }

    /// Winds on to the first later situation that is `wanted`, and no further than the step `limit`.
    pub fn find_next(&mut self, limit: u64, mut wanted: impl FnMut(&Situation) -> bool) -> bool {
        while self.head.steps < limit && self.advance() {
            if wanted(&self.head) {
                return true;
            }
        }
        false
    }

    /// Winds back to the latest earlier situation that is `wanted`, or else to the step `limit`.
    pub fn find_previous(
        &mut self,
        limit: u64,
        mut wanted: impl FnMut(&Situation) -> bool,
    ) -> bool {
        let mut end = self.head.steps;
        while end > limit {
            let start = self.checkpoints.iter().map(|kept| kept.steps).rfind(|&steps| steps < end);
            let start = start.unwrap_or(0).max(limit);
            let mut latest = wanted(self.seek_step(start)).then_some(start);
            while self.find_next(end - 1, &mut wanted) {
                latest = Some(self.head.steps);
            }
            if let Some(steps) = latest {
                self.seek_step(steps);
                return true;
            }
            end = start;
        }
        self.seek_step(end);
        false
    }

    /// Moves the head to the latest known situation that `is_early` enough.
    fn rewind(&mut self, is_early: impl Fn(&Situation) -> bool) {
        let kept = &self.checkpoints[self.checkpoints.partition_point(&is_early).saturating_sub(1)];
        if kept.steps != self.head.steps && (!is_early(&self.head) || kept.steps > self.head.steps)
        {
            self.head = kept.clone();
            self.spacing.get_or_insert(FIRST_SPACING);
        }
    }

    fn advance(&mut self) -> bool {
        let has_advanced = self.head.advance();
        if let Some(spacing) = self.spacing
            && self.checkpoints.last().is_some_and(|last| self.head.steps >= last.steps + spacing)
        {
            self.keep_head(spacing);
        }
        has_advanced
    }

    fn keep_head(&mut self, spacing: u64) {
        self.checkpoints.push(self.head.clone());
        let room = (CHECKPOINT_BYTES_MAX / self.head.bytes()).clamp(1, CHECKPOINTS_MAX);
        if self.checkpoints.len() > room {
            let mut is_kept = false;
            self.checkpoints.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.spacing = Some(spacing * 2);
        }
    }
}
