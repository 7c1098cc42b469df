//! Two games with planted bugs, for the tests of `audit`, `shrink` and panics. They give the engine
//! nothing but their rules, as a user's first game would.

use std::{collections::HashSet, sync::OnceLock, time::UNIX_EPOCH};

use serde::Deserialize;
use tickwright::{bevy_ecs::system::Local, prelude::*};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Resource)]
enum Bug {
    #[default]
    Absent,
    HashOrder,
    HiddenState,
    QueryOrder,
    Clock,
    ProcessId,
    ThreadCount,
    WrongStage,
    EarlyRemoval,
    AroundLedger,
    OrderOfMerge,
    Panic,
    PanicInSpawn,
    PanicInLoad,
    PanicInMetrics,
    SharedCache,
    /// When nothing watches the stages, the ring follows storage.
    Shortcut,
    /// A hexer that strikes a warden panics, once in 3,000 blows.
    Rare,
}

/// Monsters stand in a ring, and each strikes a neighbour.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Brawl {
    gangs: Vec<Gang>,
    #[serde(default)]
    bug: Bug,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Gang {
    kind: String,
    count: u16,
    hp: i32,
}

#[derive(Component, Default)]
struct Monster {
    kind: String,
    hp: i32,
    last_struck_by: Option<Id>,
}
state!(Monster { kind, hp, last_struck_by });

#[derive(Resource, Default)]
struct Ring(Vec<(Identity, String)>);

/// For each place in the ring, the place that it strikes.
#[derive(Resource, Default)]
struct Targets(Vec<usize>);

#[derive(Debug)]
struct Blow(Id, Id, u32);

fn form_ring(bug: Res<Bug>, monsters: Query<(&Identity, &Monster)>, mut ring: ResMut<Ring>) {
    ring.0 = monsters.iter().map(|(who, monster)| (*who, monster.kind.clone())).collect();
    if *bug != Bug::QueryOrder {
        ring.0.sort_by_key(|(who, _)| who.id);
    }
}

fn pick_targets(
    (tick, bug, ring): (Res<Tick>, Res<Bug>, Res<Ring>),
    mut calls: Local<usize>,
    mut targets: ResMut<Targets>,
    mut monsters: Query<(&Identity, &mut Monster)>,
    mut ledger: ResMut<Ledger>,
) {
    let count = ring.0.len();
    *calls += 1;
    let reach = match *bug {
        Bug::HiddenState => *calls,
        Bug::Clock => UNIX_EPOCH.elapsed().unwrap().as_secs() as usize,
        _ => 1,
    };
    targets.0 = (0..count).map(|place| (place + reach) % count).collect();
    match (*bug, tick.number()) {
        (Bug::HashOrder, 3..) => {
            targets.0 = HashSet::<usize>::from_iter(0..count).into_iter().collect()
        }
        (Bug::WrongStage, 5) => {
            monsters.iter_mut().find(|(who, _)| who.id.number() == 2).unwrap().1.hp += 1
        }
        (Bug::EarlyRemoval, 2) => ledger.remove(Id::new(1), Cause::new(Id::WORLD, FALL)),
        _ => {}
    }
}

const STRIKE: Skill = Skill::new("strike");
static CACHE: OnceLock<u32> = OnceLock::new();
const FALL: Skill = Skill::new("fall");

fn strike(
    (tick, bug, ring, targets): (Res<Tick>, Res<Bug>, Res<Ring>, Res<Targets>),
    monsters: Query<&Identity>,
    mut diffs: ResMut<Diffs<Blow>>,
) {
    assert!(*bug != Bug::Panic || tick.number() < 4, "the floor gives way");
    let bonus = match *bug {
        Bug::SharedCache => {
            *CACHE.get_or_init(|| tick.dice(SpawnKey::default(), STRIKE).roll(1000))
        }
        Bug::ProcessId => std::process::id(),
        Bug::ThreadCount => tick.task_size(ring.0.len()).is_some().into(),
        _ => 0,
    };
    for striker in &monsters {
        let place = ring.0.iter().position(|(who, _)| who == striker).unwrap();
        let gang_up = if *bug == Bug::OrderOfMerge { 0 } else { targets.0[place] };
        let (target, kind) = &ring.0[gang_up];
        let mut action = diffs.act(&tick, striker, STRIKE);
        let damage = action.aim_at(target.id).roll(6) + bonus;
        if *bug == Bug::Rare && ring.0[place].1 == "hexer" && kind == "warden" {
            assert!(action.roll(3000) > 1, "ward {} cannot hold the hex", target.id);
        }
        action.emit(Blow(striker.id, target.id, damage));
    }
}

fn wound(
    (tick, bug): (Res<Tick>, Res<Bug>),
    mut diffs: ResMut<Diffs<Blow>>,
    mut ledger: ResMut<Ledger>,
    mut monsters: Query<&mut Monster>,
) {
    let apply = |&Blow(striker, target, damage): &Blow, cause: Cause| {
        let mut monster = monsters.get_mut(ledger.entity(target).unwrap()).unwrap();
        ledger.edit(target, &mut *monster, cause, |monster| {
            monster.hp -= damage as i32;
            monster.last_struck_by = Some(striker);
        });
        monster.hp +=
            i32::from(*bug == Bug::AroundLedger && tick.number() == 6 && target.number() == 3);
    };
    if *bug == Bug::OrderOfMerge { diffs.merge(apply) } else { diffs.merge_in_id_order(apply) }
}

fn bury(monsters: Query<(&Identity, &Monster)>, mut ledger: ResMut<Ledger>) {
    for (who, _) in monsters.iter().filter(|(_, monster)| monster.hp <= 0) {
        ledger.remove(who.id, Cause::new(who.id, FALL));
    }
    if monsters.iter().filter(|(_, monster)| monster.hp > 0).count() < 2 {
        ledger.finish(Outcome::draw("nobody is left to fight"));
    }
}

impl Game for Brawl {
    const NAME: &str = "Brawl";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(brawl: Self, _: &mut Loader) -> Option<Self> {
        assert!(brawl.bug != Bug::PanicInLoad, "the scroll is torn");
        Some(brawl)
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        let tick = world.resource::<Tick>();
        assert!(self.bug != Bug::PanicInMetrics || tick.is_fresh(), "the tally is lost");
        vec![("gangs".to_owned(), Shown::Int(self.gangs.len() as i64))]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.component::<Monster>().name_by("kind").diffs::<Blow>();
        let takes_shortcut = self.bug == Bug::Shortcut && !rules.is_watched();
        let bug = if takes_shortcut { Bug::QueryOrder } else { self.bug };
        rules.scratch(bug).scratch(Ring::default()).scratch(Targets::default());
        rules
            .stage(Stage::BuildEdges, form_ring)
            .stage(Stage::DecideIntents, pick_targets)
            .stage(Stage::ExecuteSkills, strike)
            .stage(Stage::MergeDiffs, wound)
            .stage(Stage::FilterDead, bury);
    }

    fn spawn(&self, setup: &mut Setup) {
        for (number, Gang { kind, count, hp }) in (0..).zip(&self.gangs) {
            for index in 0..*count {
                assert!(self.bug != Bug::PanicInSpawn || index < 5, "no room");
                let monster = Monster { kind: kind.clone(), hp: *hp, last_struck_by: None };
                setup.spawn(SpawnKey::new(&[number, index.into()]), monster);
            }
        }
    }

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A keypad that breaks on 7, 3 and 5, in that order, with anything between them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Vault {
    /// With a part named here somebody plays, and that part panics at the first tumbler.
    weak_part: Option<String>,
}

impl Vault {
    fn strain(&self, part: &str, world: &World) {
        let is_weak = self.weak_part.as_deref() == Some(part);
        assert!(!is_weak || world.resource::<Lock>().tumblers == 0, "the {part} gives");
    }
}

#[derive(Resource, Default)]
struct Lock {
    tumblers: u32,
}
state!(Lock { tumblers });

fn press(keys: Res<Inputs<u32>>, mut lock: ResMut<Lock>, mut ledger: ResMut<Ledger>) {
    if keys[0].1 == [7, 3, 5][lock.tumblers as usize] {
        let cause = Cause::new(Id::WORLD, Skill::new("press"));
        ledger.edit(Id::WORLD, &mut *lock, cause, |lock| lock.tumblers += 1);
        assert!(lock.tumblers < 3, "the lock breaks");
    }
}

impl Game for Vault {
    const NAME: &str = "Vault";
    type Scenario = Self;
    type Input = u32;
    type View = u32;

    fn load(vault: Self, _: &mut Loader) -> Option<Self> {
        Some(vault)
    }

    fn rules(&self, rules: &mut Rules) {
        rules.resource::<Lock>().stage(Stage::MergeDiffs, press);
    }

    fn spawn(&self, _: &mut Setup) {}

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }

    fn seats_to_move(&self, world: &World, seats: &mut Vec<Seat>) {
        self.strain("seats", world);
        seats.push(Seat(0));
    }

    fn view(&self, world: &World, _: Seat) -> Option<u32> {
        self.strain("view", world);
        Some(world.resource::<Lock>().tumblers)
    }

    fn check_input(&self, world: &World, _: Seat, _: &u32) -> Result<(), String> {
        self.strain("check", world);
        Ok(())
    }

    fn controller(
        &self,
        _: Seat,
        seed: u64,
    ) -> tickwright::Result<Option<Box<dyn Controller<Self>>>> {
        let (mut dice, is_weak) =
            (Dice::from_seed(seed), self.weak_part.as_deref() == Some("player"));
        let player = move |&tumblers: &u32| {
            assert!(!is_weak || tumblers == 0, "the player gives");
            Some(dice.below(10))
        };
        Ok(self.weak_part.is_some().then(|| Box::new(player) as _))
    }
}

fn main() -> std::process::ExitCode {
    tickwright::main(Games::new().with::<Brawl>().with::<Vault>())
}
