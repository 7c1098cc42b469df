//! For debuggers: each process with its cell, whose turn it is, and where the loaded code is from.

use tickwright_core::{Link, Snapshot, prelude::*};

use super::{CoreWar, execute::RUN, state::Core};

pub(super) fn edges(world: &World) -> Vec<Link> {
    let core = &world.resource::<Core>().core;
    let links = CoreWar::processes(world).filter_map(|(id, process)| {
        let detail = format!("at {}, {}", process.pc, core.get(process.pc as usize)?.text());
        Some(Link::new(id, RUN.name(), None, detail))
    });
    links.collect()
}

/// The process at the front of each queue.
pub(super) fn intents(world: &World) -> Vec<Link> {
    let mut processes: Vec<_> = CoreWar::processes(world).collect();
    processes.sort_unstable_by_key(|(id, process)| (process.owner, process.ticket, *id));
    processes.dedup_by_key(|(_, process)| process.owner);
    let first = |(id, _)| Link::new(id, RUN.name(), None, "first in its warrior's queue");
    processes.into_iter().map(first).collect()
}

pub(super) fn origin(game: &CoreWar, start: &Snapshot, address: i64) -> Option<String> {
    for (assembly, number) in game.assemblies().iter().zip(0..) {
        let warrior = start.entity(Id::new(number))?;
        let offset = address - warrior.get("position")?.as_int()?;
        let offset = offset.rem_euclid(game.settings().core_size.into());
        if (offset as usize) < assembly.warrior.code.len() {
            return Some(format!("loaded as instruction {offset} of {}", warrior.name()));
        }
    }
    Some("an empty cell".to_owned())
}
