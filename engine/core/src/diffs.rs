//! What skills produce: typed diffs, each with its cause.

use std::fmt::Debug;

use bevy_ecs::prelude::*;
use rayon::prelude::*;

use crate::{Dice, Id, Identity, Skill, Tick, journal};

/// Why the state changed: who did what to whom, and what they rolled.
#[derive(Clone, Copy, Debug)]
pub struct Cause<'a> {
    pub(crate) source: Id,
    pub(crate) target: Option<Id>,
    pub(crate) skill: &'static str,
    /// With the notes, and already in their stored form.
    pub(crate) rolls: &'a [u8],
}

impl Cause<'_> {
    /// A cause without dice, for what the last two stages decide themselves: a cap, a death.
    #[inline]
    pub const fn new(source: Id, skill: Skill) -> Self {
        Self { source, target: None, skill: skill.name(), rolls: &[] }
    }

    #[inline]
    const fn unkept(source: Id) -> Self {
        Self { source, target: None, skill: "", rolls: &[] }
    }

    /// Names whom it was aimed at.
    #[inline]
    pub const fn aimed_at(self, target: Id) -> Self {
        Self { target: Some(target), ..self }
    }
}

/// The resource that carries a game's diffs of type `D` from [`ExecuteSkills`] to [`MergeDiffs`].
/// Declare it with [`Rules::diffs`](crate::Rules::diffs).
///
/// [`ExecuteSkills`]: crate::Stage::ExecuteSkills
/// [`MergeDiffs`]: crate::Stage::MergeDiffs
#[derive(Resource)]
pub struct Diffs<D: Send + Sync + 'static> {
    /// One for each task; those past `open` are empty, and kept for their memory.
    batches: Vec<Batch<D>>,
    open: usize,
    /// (source, batch, position), reused by `merge_in_id_order`.
    order: Vec<(Id, u32, u32)>,
}

impl<D: Send + Sync + 'static> Default for Diffs<D> {
    fn default() -> Self {
        Self { batches: vec![Batch::new()], open: 0, order: Vec::new() }
    }
}

impl<D: Send + Sync + 'static> Diffs<D> {
    /// Starts one use of a skill. The same actor and skill roll the same dice all through a tick,
    /// so make all of a skill's rolls in one action.
    #[inline]
    pub fn act(&mut self, tick: &Tick, actor: &Identity, skill: Skill) -> Action<'_, D> {
        self.batches[self.open].act(tick, actor, skill)
    }

    /// Runs `execute` for each index in `0..count`, on several threads if that is worth it.
    /// The diffs come out in index order however the work was split.
    #[inline(always)]
    pub fn for_each(
        &mut self,
        tick: &Tick,
        count: usize,
        execute: impl Fn(usize, &mut Batch<D>) + Sync,
    ) {
        match tick.task_size(count) {
            Some(size) => self.for_each_in_tasks(size, count, execute),
            // Alike on purpose: each copy is compiled knowing whether it notes its rolls.
            None if tick.keeps_causes() => self.batches[self.open].for_each(count, execute),
            None => self.batches[self.open].for_each(count, execute),
        }
    }

    #[inline(never)]
    fn for_each_in_tasks(
        &mut self,
        size: usize,
        count: usize,
        execute: impl Fn(usize, &mut Batch<D>) + Sync,
    ) {
        let first = self.open;
        self.open += count.div_ceil(size) - 1;
        if self.batches.len() <= self.open {
            self.batches.resize_with(self.open + 1, Batch::new);
        }
        self.batches[first..=self.open].par_iter_mut().enumerate().for_each(|(task, batch)| {
            (task * size..count.min((task + 1) * size)).for_each(|index| execute(index, batch));
        });
    }

    /// Hands over every diff as it was emitted, and empties the queue. That order follows storage,
    /// so use this only where it cannot matter, as in a sum.
    #[inline(always)]
    pub fn merge(&mut self, mut apply: impl FnMut(&D, Cause)) {
        for batch in &self.batches[..=self.open] {
            if batch.causes.is_empty() {
                batch.diffs.iter().for_each(|(source, diff)| apply(diff, Cause::unkept(*source)));
            } else {
                for ((source, diff), kept) in batch.diffs.iter().zip(&batch.causes) {
                    apply(diff, kept.with(*source, &batch.rolls));
                }
            }
        }
        self.clear();
    }

    /// Hands over every diff by its source's id, and empties the queue. One source's diffs stay in
    /// the order it emitted them.
    pub fn merge_in_id_order(&mut self, mut apply: impl FnMut(&D, Cause)) {
        self.order.clear();
        for (batch, number) in self.batches[..=self.open].iter().zip(0..) {
            let places = batch.diffs.iter().zip(0..);
            self.order.extend(places.map(|((source, _), position)| (*source, number, position)));
        }
        self.order.sort_unstable();
        for &(_, batch, position) in &self.order {
            let (batch, position) = (&self.batches[batch as usize], position as usize);
            apply(&batch.diffs[position].1, batch.cause(position));
        }
        self.clear();
    }

    fn clear(&mut self) {
        for batch in &mut self.batches[..=self.open] {
            batch.diffs.clear();
            batch.causes.clear();
            batch.rolls.clear();
        }
        self.open = 0;
    }
}

/// Reaches the diffs of one type that wait in a world.
pub(crate) struct Queue {
    pub(crate) show: fn(&World, Viewer),
    pub(crate) clear: fn(&mut World),
}

type Viewer<'a> = &'a mut dyn FnMut(Cause, &dyn Debug);

impl<D: Debug + Send + Sync + 'static> Diffs<D> {
    pub(crate) const QUEUE: Queue =
        Queue { show: Self::show_queued, clear: |world| world.resource_mut::<Self>().clear() };

    fn show_queued(world: &World, visit: Viewer) {
        let Self { batches, open, .. } = world.resource();
        for batch in &batches[..=*open] {
            for (position, (_, diff)) in batch.diffs.iter().enumerate() {
                visit(batch.cause(position), diff);
            }
        }
    }
}

/// One thread's share of [`Diffs`].
// Neighbours in a `Vec` are written by different threads, so each gets cache lines of its own.
#[repr(align(128))]
pub struct Batch<D> {
    diffs: Vec<(Id, D)>,
    /// One for each diff, or none at all when nobody is recording.
    causes: Vec<KeptCause>,
    rolls: Vec<u8>,
}

struct KeptCause {
    target: Option<Id>,
    skill: &'static str,
    rolls: std::ops::Range<usize>,
}

impl KeptCause {
    #[inline(always)]
    fn with<'a>(&self, source: Id, rolls: &'a [u8]) -> Cause<'a> {
        Cause { source, target: self.target, skill: self.skill, rolls: &rolls[self.rolls.clone()] }
    }
}

impl<D> Batch<D> {
    fn new() -> Self {
        Self { diffs: Vec::new(), causes: Vec::new(), rolls: Vec::new() }
    }

    #[inline(always)]
    fn for_each(&mut self, count: usize, execute: impl Fn(usize, &mut Self)) {
        for index in 0..count {
            execute(index, self);
        }
    }

    /// Starts one use of a skill, like [`Diffs::act`].
    #[inline]
    pub fn act(&mut self, tick: &Tick, actor: &Identity, skill: Skill) -> Action<'_, D> {
        Action {
            dice: tick.dice(actor.key, skill),
            source: actor.id,
            target: None,
            skill: skill.name(),
            keeps_causes: tick.keeps_causes(),
            first_roll: self.rolls.len(),
            batch: self,
        }
    }

    #[inline]
    fn cause(&self, position: usize) -> Cause<'_> {
        let source = self.diffs[position].0;
        match self.causes.get(position) {
            Some(kept) => kept.with(source, &self.rolls),
            None => Cause::unkept(source),
        }
    }
}

/// One use of a skill: roll its dice, then emit its diffs.
pub struct Action<'a, D> {
    batch: &'a mut Batch<D>,
    dice: Dice,
    source: Id,
    target: Option<Id>,
    skill: &'static str,
    keeps_causes: bool,
    first_roll: usize,
}

impl<D> Action<'_, D> {
    /// Names whom the next diffs are aimed at.
    #[inline]
    pub fn aim_at(&mut self, target: Id) -> &mut Self {
        self.target = Some(target);
        self
    }

    /// The same as [`Tick::keeps_causes`].
    #[inline]
    pub fn keeps_causes(&self) -> bool {
        self.keeps_causes
    }

    /// Rolls one die, `1..=sides`, and notes it in the cause of the next diff.
    #[inline(always)]
    pub fn roll(&mut self, sides: u32) -> u32 {
        let value = self.dice.roll(sides);
        if self.keeps_causes {
            journal::put_roll(&mut self.batch.rolls, sides, value);
        }
        value
    }

    /// Adds a named number to the cause of the next diff, for what its source and target do not
    /// say: which cycle of a tick, which square. Notes are not state.
    #[inline]
    pub fn note(&mut self, name: &str, number: i64) -> &mut Self {
        if self.keeps_causes {
            journal::put_note(&mut self.batch.rolls, name, number);
        }
        self
    }

    /// Queues a diff, whose cause holds the rolls and notes made since the last one.
    #[inline(always)]
    pub fn emit(&mut self, diff: D) {
        self.batch.diffs.push((self.source, diff));
        if self.keeps_causes {
            let rolls = self.first_roll..self.batch.rolls.len();
            self.first_roll = rolls.end;
            self.batch.causes.push(KeptCause { target: self.target, skill: self.skill, rolls });
        }
    }
}
