//! Where each round starts, and the state of tick 0.

use tickwright_core::prelude::*;

use super::state::{Cell, Core, Process, Round, Standing};
use super::{Match, Placement};
use crate::mars::{Mars, Placer, Seed, Start};

const PLACE: Skill = Skill::new("place");
/// The states of pMARS's generator.
const SERIES_COUNT: u32 = 0x7fff_fffe;
const CHECKED: &str = "the scenario was checked when it was loaded";

impl Match {
    pub(super) fn mars(&self) -> Mars {
        Mars::new(&self.settings, &self.assemblies).expect(CHECKED)
    }

    pub(super) fn placer(&self, series: u32) -> Placer {
        let seed = match self.placement {
            Placement::StartAt(position) => {
                Seed::position(&self.settings, position).expect(CHECKED)
            }
            Placement::Checksum => Seed::checksum(&self.assemblies),
            Placement::Random | Placement::Fixed(_) => Seed::new(series.into()),
        };
        if self.permute {
            Placer::permuted(&self.settings, seed).expect(CHECKED)
        } else {
            Placer::new(&self.settings, self.assemblies.len(), seed).expect(CHECKED)
        }
    }

    pub(super) fn deal<'a>(&'a self, placer: &'a mut Placer) -> Start<'a> {
        match &self.placement {
            Placement::Fixed(positions) => Start { positions, ..placer.deal() },
            _ => placer.deal(),
        }
    }

    /// Copies a warrior's code to `position`.
    pub(super) fn load(&self, warrior: usize, position: u32, core: &mut List<Cell>) {
        let core_size = self.settings.core_size;
        for (address, &instruction) in (position..).zip(&self.assemblies[warrior].warrior.code) {
            core.set((address % core_size) as usize, Cell::new(instruction, core_size));
        }
    }

    /// Where the first process of a warrior at `position` starts.
    pub(super) fn entry(&self, warrior: usize, position: u32) -> u32 {
        (position + self.assemblies[warrior].warrior.start) % self.settings.core_size
    }

    /// Tick 0 has the first round loaded, and no step taken.
    pub(super) fn spawn(&self, setup: &mut Setup) {
        let (warriors, settings) = (self.assemblies.len(), &self.settings);
        let series = match self.placement {
            Placement::Random => setup.dice(SpawnKey::new(&[]), PLACE).roll(SERIES_COUNT),
            _ => 0,
        };
        let mut placer = self.placer(series);
        let earlier = (self.first_round > 1).then(|| self.play_earlier_rounds(&mut placer));
        let Start { positions, first_mover } = self.deal(&mut placer);
        *setup.resource() = Round {
            round: self.first_round,
            in_play: true,
            cycle: 0,
            steps_left: warriors as i64 * i64::from(settings.max_cycles),
            first_mover: first_mover as u32,
            series,
        };
        let core = &mut setup.resource::<Core>().core;
        core.assign(std::iter::repeat_n(Cell::default(), settings.core_size as usize));
        positions.iter().enumerate().for_each(|(warrior, &at)| self.load(warrior, at, core));

        for (warrior, &position) in positions.iter().enumerate() {
            let pspace = (0..settings.pspace_size).map(|index| match &earlier {
                Some(mars) => mars.pspace(warrior, index),
                None if index == 0 => settings.core_size - 1,
                None => 0,
            });
            let standing = Standing {
                warrior: warrior as u32,
                survivals: std::iter::repeat_n(0, warriors).collect(),
                position,
                processes: 1,
                next_process: 1,
                pspace: pspace.collect(),
                ..Standing::default()
            };
            setup.spawn(SpawnKey::new(&[warrior as u64]), standing);
        }
        for (warrior, &position) in positions.iter().enumerate() {
            let (owner, pc) = (Id::new(warrior as u32), self.entry(warrior, position));
            let process = Process { owner, number: 0, pc, ticket: 0 };
            setup.spawn(process.key(), process);
        }
    }

    /// The rounds before `only_round` count for nothing but the P-space that they leave.
    fn play_earlier_rounds(&self, placer: &mut Placer) -> Mars {
        let mut mars = self.mars();
        for _ in 1..self.first_round {
            mars.play(self.deal(placer)).expect(CHECKED);
        }
        mars
    }
}
