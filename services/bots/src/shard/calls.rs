//! Gives a box its inputs, and sees to what comes of them.

use std::{borrow::Cow, sync::atomic::Ordering::Relaxed};

use cpu_time::ThreadTime;
use serde_json::json;
use tickwright_core::prelude::*;

use super::{Installed, Refusal, Reply, Shard, inbox::Listing, timers::Timer};
use crate::{
    clock::{self, Micros},
    journal::Record,
    json::tree,
    life::{Answer, Evaluation, Input, Origin, Progress},
    outbound::Post,
    shared::Shared,
    stats::Counter,
};

impl Shard {
    /// A box's timer has come up, and has been taken out of its lane.
    pub(super) fn fire(&mut self, entity: Entity, now: Micros) {
        let Ok((installed, _, _, &Timer { due, stop, .. })) = self.boxes.get(&self.world, entity)
        else {
            return;
        };
        if due >= stop {
            return drop(self.remove(entity));
        }
        // Catching up would only make an overloaded server later still.
        let Origin { created, interval, .. } = installed.spec.origin;
        let skipped = (now.min(stop - 1) - due) / interval;
        self.shared.stats.timer_fired(now - due);
        if skipped > 0 {
            self.shared.stats.add(Counter::TimersSkipped, skipped.cast_unsigned());
        }
        if let Ok(Some(evaluation)) =
            self.feed(entity, Input::Timer(due + skipped * interval - created))
        {
            self.post(entity, evaluation);
        }
    }

    pub(super) fn force(&mut self, entity: Entity, reply: Option<Reply<Evaluation>>) {
        let created = self.world.get::<Installed>(entity).map_or(0, |it| it.spec.origin.created);
        let evaluation = self.feed(entity, Input::Forced((self.now() - created).max(0)));
        match (reply, evaluation.and_then(|evaluation| evaluation.ok_or(Refusal::Killed))) {
            (Some(reply), result) => self.outbox.reply_once_written(reply, result),
            (None, Ok(evaluation)) => self.post(entity, evaluation),
            (None, Err(_)) => {}
        }
    }

    fn post(&mut self, entity: Entity, evaluation: Evaluation) {
        if let Answer::Done { action: Some(action), .. } = evaluation.answer
            && let Some(Installed { spec, server, .. }) = self.world.get(entity)
        {
            self.outbox.post(Post { spec: spec.clone(), server: server.clone(), action });
        }
    }

    /// Applies an input, records it, and sets the box's timer again.
    pub(super) fn feed(
        &mut self,
        entity: Entity,
        mut input: Input,
    ) -> Result<Option<Evaluation>, Refusal> {
        let (Installed { spec, .. }, mut life, mut history, mut timer) =
            self.boxes.get_mut(&mut self.world, entity).map_err(|_| Refusal::Unknown)?;
        if life.progress.is_killed {
            return Err(Refusal::Killed);
        }
        let (shared, origin, uuid) = (&*self.shared, &spec.origin, spec.origin.uuid.as_str());
        let started = (!matches!(input, Input::Status(_))).then(ThreadTime::now);
        life.ration(shared.ration());
        let evaluation = life.apply(origin, &mut input);
        if let Some(evaluation) = &evaluation {
            announce(shared, origin, &life.progress, evaluation);
        }
        let cost = started.map_or(0, |started| clock::micros(started.elapsed()));

        let bytes_before = history.bytes();
        history.push(&input, cost);
        let (tick, hash) = (life.progress.tick, life.progress.hash.to_le_bytes());
        self.outbox.record(&Record::Input { uuid, tick, hash, cost, input: Cow::Borrowed(&input) });
        if let Some(start) = history.next_start(&life, shared.room()) {
            self.outbox.record(&Record::Segment { uuid, start: Cow::Borrowed(&start) });
            history.begin_segment(start);
        }
        // The sum wraps back when a history has shrunk.
        shared.history_bytes.fetch_add(history.bytes().wrapping_sub(bytes_before), Relaxed);

        if let Some(evaluation) = &evaluation {
            self.timers.cancel(entity, *timer);
            self.timers.charge(&mut timer, cost);
            timer.due = match input {
                Input::Timer(_) => origin.created.saturating_add(life.progress.due),
                Input::Kill(_) => Micros::MAX,
                _ => timer.due.saturating_add(evaluation.answer.delay()),
            };
            self.timers.set(entity, *timer);
        }
        if life.progress.is_killed {
            shared.stats.count(Counter::Killed);
            self.inbox.list(uuid, Listing { entity, is_killed: true });
        }
        Ok(evaluation)
    }
}

/// Counts a call, and tells the debug clients of it.
fn announce(shared: &Shared, origin: &Origin, progress: &Progress, evaluation: &Evaluation) {
    shared.stats.count(Counter::Call);
    match evaluation.answer {
        Answer::Done { action: Some(_), .. } => {}
        Answer::Done { action: None, .. } => shared.stats.count(Counter::NilReturn),
        Answer::Error(_) => shared.stats.count(Counter::LuaError),
        Answer::Unexpected(_) => shared.stats.count(Counter::UnexpectedReturn),
    }
    publish_prints(shared, &origin.uuid, &evaluation.printed);
    if let Some(error) = evaluation.answer.error() {
        shared.debug.publish(&origin.uuid, || {
            json!({
                "constants": tree(&origin.constants),
                "current_status": tree(&progress.current_status),
                "previous_status": tree(&progress.previous_status),
                "error_reason": error,
                "killed": progress.is_killed,
            })
        });
    }
}

pub(super) fn publish_prints(shared: &Shared, uuid: &str, printed: &[String]) {
    printed.iter().for_each(|line| shared.debug.publish(uuid, || json!({ "print": line })));
}
