//! A snapshot read as a match, and held against a situation.

use tickwright_core::{EntityView, Id, Scalar, Snapshot};

use super::Situation;
use crate::game::Match;
use crate::game::state::{Cell, Process, Round};
use crate::mars::{Mars, Progress};

pub(crate) struct Stored<'a> {
    state: &'a Snapshot,
    world: EntityView<'a>,
    warriors: Vec<EntityView<'a>>,
    pub round: Round,
}

fn number<T: TryFrom<i64>>(entity: &EntityView, path: &str) -> Option<T> {
    entity.get(path)?.as_int()?.try_into().ok()
}

impl<'a> Stored<'a> {
    pub fn read(state: &'a Snapshot, rules: &Match) -> Option<Self> {
        let world = state.entity(Id::WORLD)?;
        let round = Round {
            round: number(&world, "round")?,
            in_play: number::<i64>(&world, "in_play")? != 0,
            cycle: number(&world, "cycle")?,
            steps_left: number(&world, "steps_left")?,
            first_mover: number(&world, "first_mover")?,
            series: number(&world, "series")?,
        };
        (rules.first_round..=rules.last_round).contains(&round.round).then_some(())?;
        let ids = (0..rules.assemblies.len() as u32).map(Id::new);
        let warriors = ids.map(|id| state.entity(id)).collect::<Option<_>>()?;
        Some(Self { state, world, warriors, round })
    }

    pub fn tick(&self) -> u64 {
        self.state.tick()
    }

    /// One field of every warrior.
    pub fn each<T: TryFrom<i64> + Default>(&self, path: &str) -> Vec<T> {
        self.warriors.iter().map(|warrior| number(warrior, path).unwrap_or_default()).collect()
    }

    /// Every warrior's cells, one warrior after another.
    pub fn pspace(&self) -> Vec<u32> {
        let Some(slot) = self.state.schema().slot("pspace") else { return Vec::new() };
        let cells = self.warriors.iter().flat_map(|warrior| warrior.items(slot));
        cells.map(|(_, value)| u32::from_value(value).unwrap_or(0)).collect()
    }

    fn core(&self) -> impl Iterator<Item = Option<Cell>> {
        let items = self.state.schema().slot("core").map(|slot| self.world.items(slot));
        items.into_iter().flatten().map(|(_, value)| Cell::from_value(value))
    }

    fn processes(&self) -> impl Iterator<Item = Process> {
        let slots = ["owner", "number", "pc", "ticket"].map(|path| self.state.schema().slot(path));
        self.state.entities().filter(|_| self.round.in_play).filter_map(move |entity| {
            let [owner, number, pc, ticket] = slots.map(|slot| entity.int(slot?));
            let (owner, number, pc) = (Id::new(owner? as u32), number? as u32, pc? as u32);
            Some(Process { owner, number, pc, ticket: ticket? })
        })
    }

    pub fn agrees_with(&self, now: &Situation) -> bool {
        let (mars, size) = (&now.mars, now.core_size());
        let queues = || (0..mars.warrior_count()).map(|warrior| mars.queue(warrior));
        let pcs = || self.processes().map(|process| u64::from(process.pc)).sum::<u64>();
        (now.cycle, mars.is_over()) == (self.round.cycle, !self.round.in_play)
            && queues().map(|queue| queue.len()).eq(self.each::<usize>("processes"))
            && self.core().eq((0..size).map(|address| Some(Cell::new(mars.cell(address), size))))
            && (mars.is_over() || pcs() == queues().flatten().map(u64::from).sum::<u64>())
            && (mars.rounds_are_independent() || read_pspace(mars) == self.pspace())
    }

    /// This state, which was edited, as the start of a trace. Cells that are as in `unedited` keep
    /// their history.
    pub fn adopt(&self, rules: &Match, unedited: &Situation) -> Option<Situation> {
        let (mut mars, size) = (rules.mars(), rules.settings.core_size);
        for (address, cell) in (0..).zip(self.core()) {
            mars.set_cell(address, cell?.instruction(size)).ok()?;
        }
        write_pspace(&mut mars, &self.pspace());

        let mut contenders = unedited.contenders.clone();
        let counts = self.each::<u32>("processes").into_iter().zip(self.each("next_process"));
        for (contender, (processes, next_number)) in contenders.iter_mut().zip(counts) {
            contender.numbers.clear();
            contender.next_number = next_number;
            contender.death.take_if(|_| processes > 0);
        }
        let mut processes: Vec<Process> = self.processes().collect();
        processes.sort_by_key(|process| process.ticket);
        let mut queues = vec![Vec::new(); contenders.len()];
        for Process { owner, number, pc, .. } in processes {
            queues.get_mut(owner.number() as usize)?.push(pc);
            contenders[owner.number() as usize].numbers.push_back(number);
        }
        let Round { round, in_play, cycle, steps_left, first_mover, .. } = self.round;
        let budget = if in_play { steps_left.try_into().ok()? } else { 0 };
        let progress = Progress::between_cycles(first_mover as usize, cycle, budget, &queues);
        mars.resume(progress, &queues).ok()?;

        let mut now = Situation::new(mars, round, contenders);
        now.is_edited = true;
        for (address, mark) in (0..).zip(&mut now.marks) {
            if now.mars.cell(address) == unedited.mars.cell(address) {
                *mark = unedited.marks[address as usize];
            }
        }
        Some(now)
    }
}

pub(super) fn read_pspace(mars: &Mars) -> Vec<u32> {
    let size = mars.settings().pspace_size;
    let cells = |warrior| (0..size).map(move |index| mars.pspace(warrior, index));
    (0..mars.warrior_count()).flat_map(cells).collect()
}

/// Cells that do not fit, as after a careless edit, are left as they are.
pub(super) fn write_pspace(mars: &mut Mars, cells: &[u32]) {
    let size = mars.settings().pspace_size;
    for (position, &value) in (0..).zip(cells) {
        let _ = mars.set_pspace((position / size) as usize, position % size, value);
    }
}
