//! A shard: one thread that owns a world of boxes, their VMs and their timers. It waits for nothing
//! but its next timer or command.

mod calls;
mod inbox;
mod outbox;
mod saving;
mod timers;

use std::{
    collections::HashSet,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, atomic::Ordering::Relaxed},
};

use cpu_time::ThreadTime;
pub(crate) use inbox::{Command, Inbox, Refusal, Reply, Report};
use outbox::Outbox;
use tickwright_core::{bevy_ecs::query::QueryState, prelude::*};
use tickwright_script::Sandbox;
use timers::{SLOW_CALL, Timer, Timers, Turn};

use crate::{
    clock::{self, Micros},
    history::History,
    journal::Record,
    life::{Input, Life},
    outbound::GameServer,
    shared::Shared,
    spec::{Source, Spec},
    stats::Counter,
};

/// Timers that fall this close together share one waking.
const SLEEP_MIN: Micros = 1000;
/// How soon a new generation of the journal is noticed.
const SLEEP_MAX: Micros = 100_000;
/// The longest that commands keep timers waiting, or timers commands, besides one call.
const SLICE: Micros = 2000;

/// What a box was created with.
#[derive(Component)]
struct Installed {
    spec: Arc<Spec>,
    source: Arc<Source>,
    server: Arc<GameServer>,
    /// Whether it came back from the journal with its script started afresh.
    lost_globals: bool,
}

type Parts = (&'static Installed, &'static mut Life, &'static mut History, &'static mut Timer);

pub(crate) struct Shard {
    shared: Arc<Shared>,
    inbox: Arc<Inbox>,
    world: World,
    boxes: QueryState<Parts>,
    sandbox: Sandbox,
    timers: Timers,
    outbox: Outbox,
    /// The boxes that the journal's latest generation still lacks, while it lacks any.
    unwritten: Option<Vec<Entity>>,
    written_scripts: HashSet<u128>,
    is_closed: bool,
}

impl Shard {
    pub(crate) fn new(shared: Arc<Shared>, inbox: Arc<Inbox>) -> Self {
        let mut world = World::new();
        Self {
            boxes: world.query(),
            outbox: Outbox::new(shared.clone()),
            sandbox: Sandbox::counted_in(shared.script_bytes.clone()),
            shared,
            inbox,
            world,
            timers: Timers::default(),
            unwritten: None,
            written_scripts: HashSet::new(),
            is_closed: false,
        }
    }

    pub(crate) fn run(&mut self) {
        let mut is_busy = false;
        while !self.is_closed {
            let patience = match self.timers.next_wake().saturating_sub(self.now()) {
                wait if wait <= 0 || self.unwritten.is_some() => 0,
                wait => wait.clamp(SLEEP_MIN, SLEEP_MAX),
            };
            let commands = self.inbox.receive(clock::duration(patience), is_busy);
            is_busy = !commands.is_empty();
            let mut timers_at = self.now() + SLICE;
            for command in commands {
                self.guarded(|shard| shard.obey(command));
                if self.now() > timers_at {
                    self.guarded(Self::take_turns);
                    timers_at = self.now() + SLICE;
                }
            }
            self.guarded(Self::take_turns);
            self.guarded(Self::rewrite_some);
            self.world.clear_trackers();
        }
    }

    /// A bug that one box or request meets must not take the others down. The panic is printed.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if !self.is_closed {
            let _ = catch_unwind(AssertUnwindSafe(|| work(self)));
        }
    }

    fn now(&self) -> Micros {
        self.shared.clock.now()
    }

    fn take_turns(&mut self) {
        let until = self.now() + SLICE;
        while let now = self.now()
            && now < until
            && let Some(entity) = self.timers.take_quick(now)
        {
            self.fire(entity, now);
        }
        self.outbox.flush();
        let until = self.now() + SLICE;
        while let Some(turn) = self.timers.take_slow(self.now()) {
            let started = ThreadTime::now();
            match turn {
                Turn::Timer(entity) => self.fire(entity, self.now()),
                Turn::Forced(entity, reply) => self.force(entity, reply),
            }
            let cost = clock::micros(started.elapsed());
            if cost > SLOW_CALL {
                self.timers.rest(self.now(), cost);
            }
            if self.now() > until {
                break;
            }
        }
        self.outbox.flush();
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Create(spec, source, reply) => match self.create(spec, source) {
                Ok(report) => self.outbox.reply_once_saved(reply, report),
                Err(refusal) => drop(reply.send(Err(refusal))),
            },
            Command::Update(entity, status) => drop(self.feed(entity, Input::Status(status))),
            Command::Evaluate(entity, reply) => match self.world.get::<Timer>(entity) {
                Some(timer) if timer.is_slow() && self.timers.can_defer() => {
                    self.timers.defer(self.shared.clock.now(), Turn::Forced(entity, reply));
                }
                Some(timer) if timer.is_slow() => match reply {
                    Some(reply) => drop(reply.send(Err(Refusal::Busy))),
                    None => self.shared.stats.count(Counter::TimersSkipped),
                },
                _ => self.force(entity, reply),
            },
            Command::Get { entity, with_history, reply } => {
                let report = self.report(entity, with_history);
                self.outbox.reply_once_written(reply, report);
            }
            Command::Delete(_, reply) if !self.can_save() => {
                drop(reply.send(Err(Refusal::JournalFailing)));
            }
            Command::Delete(entity, reply) => match self.remove(entity) {
                Ok(()) => self.outbox.reply_once_saved(reply, ()),
                Err(refusal) => drop(reply.send(Err(refusal))),
            },
            Command::Close(reply) => {
                self.outbox.reply_once_saved(reply, ());
                self.outbox.flush();
                self.is_closed = true;
            }
        }
    }

    fn create(&mut self, spec: Arc<Spec>, source: Arc<Source>) -> Result<Report, Refusal> {
        let (can_save, shared, origin) = (self.can_save(), &self.shared, &spec.origin);
        if self.inbox.has(&origin.uuid) {
            return Err(Refusal::Duplicate);
        } else if shared.boxes.load(Relaxed) >= shared.options.max_boxes {
            return Err(Refusal::Full);
        } else if shared.ration().is_some() {
            return Err(Refusal::OutOfMemory);
        } else if !can_save {
            return Err(Refusal::JournalFailing);
        }
        let mut life = Life::begin(&mut self.sandbox, &source.program, origin, shared.limits())
            .map_err(Refusal::Unfit)?;
        calls::publish_prints(shared, &origin.uuid, &life.take_printed());
        shared.stats.count(Counter::CreateBox);
        let due = origin.created + life.progress.due;
        let entity = self.install(spec, source, (life, History::default()), due, false);
        self.write_box(entity);
        self.report(entity, false)
    }

    fn install(
        &mut self,
        spec: Arc<Spec>,
        source: Arc<Source>,
        (life, history): (Life, History),
        due: Micros,
        lost_globals: bool,
    ) -> Entity {
        let is_killed = life.progress.is_killed;
        let due = if is_killed { Micros::MAX } else { due };
        let timer = Timer::new(due, spec.stop.unwrap_or(Micros::MAX));
        let server = self.shared.outbound.server(&spec.target);
        self.shared.boxes.fetch_add(1, Relaxed);
        self.shared.history_bytes.fetch_add(history.bytes(), Relaxed);
        let installed = Installed { spec: spec.clone(), source, server, lost_globals };
        let entity = self.world.spawn((installed, life, history, timer)).id();
        self.timers.set(entity, timer);
        self.inbox.list(&spec.origin.uuid, inbox::Listing { entity, is_killed });
        entity
    }

    fn remove(&mut self, entity: Entity) -> Result<(), Refusal> {
        let (installed, _, history, timer) =
            self.boxes.get(&self.world, entity).map_err(|_| Refusal::Unknown)?;
        let uuid = &installed.spec.origin.uuid;
        self.timers.cancel(entity, *timer);
        self.inbox.unlist(uuid);
        self.outbox.record(&Record::Delete { uuid });
        self.shared.boxes.fetch_sub(1, Relaxed);
        self.shared.history_bytes.fetch_sub(history.bytes(), Relaxed);
        self.shared.stats.count(Counter::Deleted);
        self.world.despawn(entity);
        Ok(())
    }

    fn report(&mut self, entity: Entity, with_history: bool) -> Result<Report, Refusal> {
        let (installed, life, history, timer) =
            self.boxes.get(&self.world, entity).map_err(|_| Refusal::Unknown)?;
        Ok(Report {
            spec: installed.spec.clone(),
            source: installed.source.clone(),
            progress: life.progress.clone(),
            due: timer.due,
            replay_from: history.replayable().next().map(|segment| segment.first_tick()),
            lost_globals: installed.lost_globals,
            segments: history.replayable().filter(|_| with_history).cloned().collect(),
        })
    }
}
