//! Monster battles. Each tick every monster heads for, shoots or strikes its weakest enemy, all at
//! once; the last team standing wins. docs/battle.md gives the rules and the scenario format, and
//! docs/tabletop.md a second rule set, which plays as a round at the table does.
//!
//! ```
//! use tickwright_battle::Battle;
//! use tickwright_core::{Games, Sweep};
//!
//! let duel = r#"Battle(
//!     monsters: {"Orc": (hp: 12, armor: 13, speed: 30, melee: (name: "axe", bonuses: [4], damage: "1d8+2"))},
//!     teams: [
//!         (name: "Red", units: [(monster: "Orc", count: 3, at: (0, 0, 0))]),
//!         (name: "Blue", units: [(monster: "Orc", count: 2, at: (60, 0, 0))]),
//!     ],
//! )"#;
//! let scenario = Games::new().with::<Battle>().parse(duel, &[], &[])?;
//! let tally = Sweep::new(&scenario, 0..1000).run()?;
//! assert!(tally.wins[0] > tally.wins[1]);
//! # Ok::<(), tickwright_core::Error>(())
//! ```

#[doc(hidden)]
pub mod bestiary;
mod checking;
mod edges;
mod formula;
mod intents;
mod log;
mod merge;
mod monster;
mod orders;
mod picture;
mod plan;
mod reach;
mod roster;
mod scenario;
mod sites;
mod skills;
mod tabletop;
mod workings;

use std::sync::Arc;

use monster::{Monster, Species};
use tickwright_core::{
    Deed, Link, Snapshot,
    frame::{Frame, Look, Mark, Moment},
    prelude::*,
};

pub use crate::{
    orders::{Host, MonsterView, Order, Orders, Standing, Starter, UnitView, View, WeaponView},
    scenario::Tactics,
};

/// The game `Battle(...)`: register it with [`Games::with`].
#[derive(Debug)]
pub struct Battle {
    /// In order of first appearance, so that an unused entry changes no hash.
    species: Arc<[Species]>,
    teams: Vec<String>,
    groups: Vec<Group>,
    /// In order of team. A player's seat is its team's number.
    players: Vec<orders::Player>,
    /// `None` under the graph rules.
    tabletop: Option<Arc<tabletop::Tabletop>>,
}

impl Battle {
    /// Lets scenarios name players for their teams. Only the first call counts.
    pub fn set_host(host: Host) {
        orders::HOST.get_or_init(|| host);
    }
}

/// Units that are placed together.
#[derive(Debug)]
struct Group {
    team: u32,
    species: u32,
    key: SpawnKey,
    formation: scenario::Formation,
}

/// The five stages in one system.
fn whole_tick(
    tick: Res<Tick>,
    plan: ResMut<plan::Plan>,
    effects: ResMut<Diffs<merge::Effect>>,
    ledger: ResMut<Ledger>,
    monsters: Query<(&Identity, &mut Monster)>,
) {
    let (plan, effects, ledger) = (plan.into_inner(), effects.into_inner(), ledger.into_inner());
    monster::with_table(monsters, |identities, monsters| {
        edges::link(&tick, (identities, monsters), plan, None);
        intents::choose_all(plan);
        skills::act_all(&tick, plan, effects);
        merge::apply(effects, ledger, identities, monsters);
        merge::bury((identities, monsters), ledger);
    });
}

impl Game for Battle {
    const NAME: &str = "Battle";
    type Scenario = scenario::BattleFile;
    type Input = Orders;
    type View = View;

    fn load(file: Self::Scenario, loader: &mut Loader) -> Option<Self> {
        let file = bestiary::complete(file, loader)?;
        bestiary::warn_of_ignored(&file, loader);
        Some(checking::check(&file, loader))
    }

    fn rules(&self, rules: &mut Rules) {
        if let Some(tabletop) = &self.tabletop {
            return tabletop.install(self, rules);
        }
        let roster = roster::Roster::new(self.species.clone(), self.teams.len());
        rules
            .component::<Monster>()
            .labels("monster", self.species.iter().map(|species| &species.name))
            .labels("team", &self.teams)
            .name_by("monster")
            .scratch(plan::Plan {
                roster,
                edges: Default::default(),
                intents: Vec::new(),
                task_size: None,
            })
            .diffs::<merge::Effect>();
        let has_healers = self.species.iter().any(|species| species.heal.is_some());
        if !(rules.is_watched() || has_healers || self.has_players()) {
            rules.stage(Stage::MergeDiffs, whole_tick);
            return;
        }
        rules
            .stage(Stage::DecideIntents, intents::decide)
            .stage(Stage::ExecuteSkills, skills::execute)
            .stage(Stage::MergeDiffs, merge::merge)
            .stage(Stage::FilterDead, merge::filter_dead);
        if has_healers {
            skills::heal::install(rules);
        }
        if self.has_players() {
            orders::install(rules);
        } else {
            rules.stage(Stage::BuildEdges, edges::build);
        }
    }

    fn spawn(&self, setup: &mut Setup) {
        if let Some(tabletop) = &self.tabletop {
            return tabletop.spawn(self, setup);
        }
        for &Group { team, species, key, ref formation } in &self.groups {
            let max_hp = self.species[species as usize].hp;
            setup.spawn_all((0..formation.count).map(|index| {
                let [x, y, z] = formation.place(index).map(|feet| feet as i32);
                (
                    key.child(index.into()),
                    Monster { monster: species, team, hp: max_hp.into(), max_hp, x, y, z },
                )
            }));
        }
    }

    fn sides(&self) -> Vec<String> {
        self.teams.clone()
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        if self.tabletop.is_some() {
            return tabletop::metrics(self, world);
        }
        let mut totals = vec![(0, 0); self.teams.len()];
        for monster in world
            .resource::<Ledger>()
            .entities()
            .filter_map(|(_, entity)| world.get::<Monster>(entity))
        {
            let (survivors, hp) = &mut totals[monster.team as usize];
            (*survivors, *hp) = (*survivors + 1, *hp + monster.hp);
        }
        let mut metrics = vec![(
            "survivors".to_owned(),
            Shown::Int(totals.iter().map(|(survivors, _)| survivors).sum()),
        )];
        for (team, (survivors, hp)) in self.teams.iter().zip(totals) {
            metrics.push((format!("survivors.{team}"), Shown::Int(survivors)));
            metrics.push((format!("hp.{team}"), Shown::Int(hp)));
        }
        metrics
    }

    fn has_players(&self) -> bool {
        !self.players.is_empty()
    }

    fn seats_to_move(&self, _: &World, seats: &mut Vec<Seat>) {
        seats.extend(self.players.iter().map(|player| Seat(player.team)));
    }

    fn view(&self, world: &World, seat: Seat) -> Option<View> {
        Some(orders::view(self, world, seat.0))
    }

    fn check_input(&self, world: &World, seat: Seat, orders: &Orders) -> Result<(), String> {
        orders::check(self, world, seat.0, orders)
    }

    fn controller(
        &self,
        seat: Seat,
        seed: u64,
    ) -> tickwright_core::Result<Option<Box<dyn Controller<Self>>>> {
        let player = self.players.iter().find(|player| player.team == seat.0);
        player.map(|player| player.starter.clone()?(seed)).transpose()
    }

    fn edges(&self, world: &World) -> Vec<Link> {
        // A tabletop creature decides only in its turn, so its causes say it all.
        if self.tabletop.is_some() { Vec::new() } else { workings::edges(world) }
    }

    fn intents(&self, world: &World) -> Vec<Link> {
        if self.tabletop.is_some() { Vec::new() } else { workings::intents(world) }
    }

    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        match self.tabletop {
            Some(_) => tabletop::log::narrate(before, deeds),
            None => log::narrate(&self.species, before, deeds),
        }
    }

    fn is_aimed_at(&self, path: &str) -> bool {
        path == "hp"
    }

    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        picture::draw(self, moment, look)
    }

    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        picture::mark(self, before, deeds)
    }

    /// A skirmish is over in a dozen ticks, and an army's fight takes hundreds.
    fn pace(&self) -> u32 {
        let count: u64 = self.groups.iter().map(|group| u64::from(group.formation.count)).sum();
        if self.tabletop.is_some() {
            // Much happens in a round, and there are few.
            return 1;
        }
        count.max(1).ilog10().pow(2).clamp(2, 16)
    }
}
