//! A shard's part in the journal: writing its boxes out whole, and bringing them back.

use std::{borrow::Cow, sync::Arc};

use tickwright_core::prelude::*;

use super::{Installed, SLICE, Shard};
use crate::{
    console::note,
    history::{CHECKPOINT_BYTES_MAX, History},
    journal::{Record, Stored},
    life::Life,
    options::{self, MEMORY_MIB_MAX, STEPS_MAX},
    spec::Source,
    stats::Counter,
};

/// Fewer inputs are quicker to run again than to make a checkpoint for.
const SHORTCUT_TICKS_MIN: u64 = 8;
/// A larger checkpoint would hold up the timers; the box's history makes those when they pay.
const SHORTCUT_BYTES_MAX: usize = 16 << 10;
const FRAME_BYTES_WANTED: usize = 256 << 10;

impl Shard {
    pub(super) fn write_box(&mut self, entity: Entity) {
        let found = self.boxes.get(&self.world, entity).ok();
        let Some((Installed { spec, source, .. }, life, history, _)) =
            found.filter(|_| self.shared.journal.is_some())
        else {
            return;
        };
        if self.written_scripts.insert(source.id) {
            let text = source.program.source().into();
            self.outbox.record(&Record::Script { id: source.id, text });
        }
        let is_worthwhile = history.tick() - history.current.first_tick() >= SHORTCUT_TICKS_MIN;
        let shortcut = is_worthwhile.then(|| life.save(SHORTCUT_BYTES_MAX));
        self.outbox.record(&Record::Box {
            spec: Cow::Borrowed(spec),
            history: Cow::Borrowed(history),
            shortcut: shortcut.filter(|save| save.globals.is_some() || save.progress.is_killed),
        });
    }

    /// Whether a change that is made now can be saved.
    pub(super) fn can_save(&mut self) -> bool {
        let is_sound = !self.shared.is_journal_failing();
        // A journal that has just been mended takes nothing from a shard that has not noticed.
        self.notice_generation();
        is_sound
    }

    fn notice_generation(&mut self) {
        if let Some(generation) = self.shared.journal.as_ref().map(|journal| journal.generation())
            && generation != self.outbox.generation
        {
            self.outbox.flush();
            self.outbox.generation = generation;
            self.written_scripts.clear();
            let mut all = self.world.query_filtered::<Entity, With<Installed>>();
            self.unwritten = Some(all.iter(&self.world).collect());
        }
    }

    /// Writes some more boxes into the journal's latest generation, if it lacks any.
    pub(super) fn rewrite_some(&mut self) {
        self.notice_generation();
        let Some(journal) = self.shared.journal.clone() else { return };
        let Some(mut unwritten) = self.unwritten.take() else { return };
        let until = self.now() + SLICE / 2;
        while let Some(entity) = unwritten.pop() {
            self.write_box(entity);
            if self.now() > until || self.outbox.recorded_bytes() > FRAME_BYTES_WANTED {
                break;
            }
        }
        self.outbox.flush();
        match unwritten.is_empty() {
            true => journal.finish_rewrite(self.outbox.generation),
            false => self.unwritten = Some(unwritten),
        }
    }

    /// Brings boxes back, and writes them into the new generation. Nothing is posted or printed.
    pub(crate) fn recover(&mut self, boxes: Vec<(Stored, Arc<Source>)>) {
        for (stored, source) in boxes {
            if stored.spec.stop.is_none_or(|stop| stop > self.now()) {
                self.revive(stored, source);
            }
        }
        self.rewrite_some();
        while self.unwritten.is_some() {
            self.rewrite_some();
        }
    }

    fn revive(
        &mut self,
        Stored { spec, mut history, shortcut, hash }: Stored,
        source: Arc<Source>,
    ) {
        let (origin, segment) = (&spec.origin, &history.current);
        let lost_globals = shortcut.is_none() && !segment.can_rerun();
        let save = shortcut.as_ref().or(segment.start.as_deref());
        // It lived through these inputs once, perhaps with other options or on a faster machine.
        let lenient = options::limits(STEPS_MAX, MEMORY_MIB_MAX);
        let mut life = Life::resume(&mut self.sandbox, &source.program, origin, lenient, save);
        let done = life.progress.tick.saturating_sub(segment.first_tick());
        for mut input in segment.inputs().skip(done as usize) {
            match lost_globals {
                true => life.pass(origin, &input),
                false => drop(life.apply(origin, &mut input)),
            }
        }
        life.set_limits(origin, self.shared.limits());
        if lost_globals || hash.is_some_and(|hash| hash != life.progress.hash) {
            let cause = match lost_globals {
                true => {
                    "its globals start afresh: they were not plain data, and it was past the cap"
                }
                false => "running it again gave other results than the first time",
            };
            note(format_args!("warning: box {}: {cause}", origin.uuid));
            history = History::starting_at(life.save(CHECKPOINT_BYTES_MAX));
        }
        // Firings that the server was down for are left out, and the timer keeps its phase.
        let due = origin.created.saturating_add(life.progress.due);
        let missed =
            (self.now().saturating_sub(due).max(0) + origin.interval - 1) / origin.interval;
        let due = due + missed * origin.interval;
        self.shared.stats.count(Counter::Recovered);
        self.install(spec.into(), source, (life, history), due, lost_globals);
    }
}
