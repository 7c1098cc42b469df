//! The quest as a [`Game`].

mod computer;
mod log;
mod picture;
mod routines;
mod scripts;
mod situation;
mod stages;
mod state;
mod turn;
mod view;
mod wanderer;

use std::sync::Arc;

use tickwright_core::{
    Deed, Result, Snapshot,
    frame::{Frame, Look, Mark, Moment},
    prelude::*,
};
use tickwright_shell::Shell;
pub use view::{Ending, Prompt, Terminal, View};

use self::{
    situation::{Actor, Live, Situation},
    state::{Clock, Computer, Counter, Hero, Named, Pixel, Position, Routine, Scene},
};
use crate::{
    Credit, Direction, Input, TICKS_PER_SECOND,
    atlas::{Atlas, TRANSPARENT},
    geometry::Spot,
    story::{self, SECRETS, STORY, Slot, Story, source::QuestFile},
};

/// A checked quest. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Quest(Arc<Content>);

#[derive(Debug)]
struct Content {
    atlas: Atlas,
    story: Story,
    /// The id of each map's top left pixel.
    first_pixels: Vec<u32>,
}

impl Content {
    fn character_id(&self, character: usize) -> Id {
        Id::new(1 + character as u32)
    }

    fn counter_id(&self, slot: Slot) -> Id {
        self.character_id(self.story.characters.len() + slot)
    }

    fn pixel_id(&self, spot: Spot) -> Option<Id> {
        let offset = self.atlas.maps.get(usize::from(spot.map))?.offset(spot.x, spot.y)?;
        Some(Id::new(self.first_pixels[usize::from(spot.map)] + offset as u32))
    }

    fn beginning(&self) -> Situation {
        let (story, Spot { map, x, y }) = (&self.story, self.story.start);
        let mut now = Situation {
            hero: story.start,
            ground: self.atlas.maps[usize::from(map)].get(x, y).unwrap_or(TRANSPARENT),
            clock: Clock { clock: story.start_time, running: story.clock_runs, waiting: 0 },
            values: vec![0; story.counters.len()],
            cast: vec![Actor::default(); story.characters.len()],
            ..Situation::default()
        };
        for course in &story.courses {
            now.values[course.settled] = course.last_closed(now.moment(story));
        }
        if let Ok(shell) = Shell::load(&story.computer.home, &story.computer.start) {
            for (slot, probe) in &story.computer.probes {
                now.values[*slot] =
                    (probe.of_files(&shell, &story.computer.start) == Some(true)).into();
            }
        }
        for character in 0..now.cast.len() {
            let post = now.post(story, character);
            now.cast[character] =
                Actor { at: story.post(character, post).and_then(|post| post.at), post };
        }
        now
    }
}

impl Quest {
    /// What it is called.
    pub fn title(&self) -> &str {
        &self.0.story.title
    }

    /// Who made it.
    pub fn credits(&self) -> &[Credit] {
        &self.0.story.credits
    }

    /// Its maps, colours, teleports and places, as they are before the story changes any.
    #[doc(hidden)]
    pub fn atlas(&self) -> &Atlas {
        &self.0.atlas
    }
}

impl Game for Quest {
    const NAME: &'static str = "Quest";
    type Scenario = QuestFile;
    type Input = Input;
    type View = View;

    fn load(scenario: QuestFile, loader: &mut Loader) -> Option<Self> {
        let (atlas, story) = story::compile(&scenario, loader)?;
        let mut next = (1 + story.characters.len() + story.counters.len()) as u32;
        let sizes = atlas.maps.iter().map(|map| map.cells.len() as u32);
        let first_pixels = sizes.map(|size| (next, next += size).0).collect();
        Some(Self(Arc::new(Content { atlas, story, first_pixels })))
    }

    fn rules(&self, rules: &mut Rules) {
        let Content { atlas, story, .. } = &*self.0;
        rules.component::<Named>().component::<Pixel>().component::<Position>();
        rules.component::<Hero>().component::<Routine>().component::<Counter>();
        rules.resource::<Clock>().resource::<Scene>().resource::<Computer>();
        rules
            .name_by("name")
            .labels("map", atlas.maps.iter().map(|map| &map.name))
            .labels("facing", Direction::ALL.map(Direction::name))
            .labels("ending", story.endings.iter().map(|ending| &ending.name))
            .diffs::<stages::Change>()
            .scratch(stages::Shared(self.0.clone()))
            .scratch(stages::Edges::default())
            .scratch(stages::Intents::default())
            .stage(Stage::BuildEdges, stages::build_edges)
            .stage(Stage::DecideIntents, stages::decide_intents)
            .stage(Stage::ExecuteSkills, stages::execute_skills)
            .stage(Stage::MergeDiffs, stages::merge_diffs)
            .stage(Stage::FilterDead, stages::judge);
    }

    fn spawn(&self, setup: &mut Setup) {
        let (Content { atlas, story, .. }, now) = (&*self.0, self.0.beginning());
        let named = |name: &str| Named { name: name.to_owned() };
        setup.spawn(
            SpawnKey::new(&[0]),
            (named("hero"), Position::new(Some(now.hero)), Hero::default()),
        );
        let cast = story.characters.iter().zip(&now.cast).zip(0..);
        setup.spawn_all(cast.map(|((character, actor), number)| {
            let parts =
                (named(&character.id), Position::new(actor.at), Routine { post: actor.post });
            (SpawnKey::new(&[1, number]), parts)
        }));
        let counters = story.counters.iter().zip(&now.values).zip(0..);
        setup.spawn_all(counters.map(|((name, &value), number)| {
            (SpawnKey::new(&[2, number]), (named(name), Counter { value }))
        }));
        for (matrix, map) in atlas.maps.iter().zip(0..) {
            let (key, width) = (SpawnKey::new(&[3, u64::from(map)]), usize::from(matrix.width));
            setup.spawn_all(matrix.cells.iter().enumerate().map(|(offset, &colour)| {
                let spot = Spot { map, x: (offset % width) as u16, y: (offset / width) as u16 };
                (key.child(offset as u64), (Pixel { colour }, Position::new(Some(spot))))
            }));
        }
        *setup.resource() = now.clock;
        setup.resource::<Computer>().store(&story.computer.start);
    }

    fn sides(&self) -> Vec<String> {
        vec!["Hero".to_owned(), "Fate".to_owned()]
    }

    /// More than a whole real day of play.
    fn default_max_ticks(&self) -> u64 {
        1_000_000
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        let (story, now) = (&self.0.story, Situation::of(&self.0, &Live::new(world)));
        let ending = now.ending.and_then(|ending| story.endings.get(usize::from(ending)));
        let metrics = [
            ("map", Shown::Text(self.0.atlas.maps[usize::from(now.hero.map)].name.clone())),
            ("x", Shown::Int(now.hero.x.into())),
            ("y", Shown::Int(now.hero.y.into())),
            ("day", Shown::Int(now.moment(story).day)),
            ("hour", Shown::Int(now.moment(story).minute / 60)),
            ("secrets", Shown::Int(now.values[SECRETS])),
            ("ending", ending.map_or(Shown::None, |ending| Shown::Text(ending.name.clone()))),
        ];
        metrics.map(|(name, value)| (name.to_owned(), value)).into()
    }

    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        self.0.narrate(before, deeds)
    }

    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        self.0.picture(moment.state, look.region)
    }

    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        self.0.mark(before, deeds)
    }

    fn pace(&self) -> u32 {
        TICKS_PER_SECOND
    }

    fn seats_to_move(&self, world: &World, seats: &mut Vec<Seat>) {
        if world.resource::<Clock>().waiting == 0 {
            seats.push(Seat(0));
        }
    }

    fn view(&self, world: &World, _: Seat) -> Option<View> {
        Some(self.show(world))
    }

    /// An answer is let through while lines are showing, since it skips them first.
    fn check_input(&self, world: &World, _: Seat, input: &Input) -> Result<(), String> {
        if !matches!(input, Input::Choose(_) | Input::Type(_)) {
            return Ok(());
        }
        let now = Situation::of(&self.0, &Live::new(world));
        match (input, self.0.prompt(&now)) {
            _ if now.values[STORY] == 0 && self.0.story.intro.is_some() => Ok(()),
            (_, Prompt::Line) | (Input::Type(_), Prompt::Code | Prompt::Shell) => Ok(()),
            (Input::Choose(number), Prompt::Choice(options)) => match options.len() {
                count if usize::from(*number) > count => {
                    Err(format!("the options are 1 to {count}"))
                }
                _ => Ok(()),
            },
            (Input::Choose(_), _) => Err("there is nothing to choose now".to_owned()),
            _ => Err("neither a shell nor a code is waiting now".to_owned()),
        }
    }

    fn controller(&self, _: Seat, seed: u64) -> Result<Option<Box<dyn Controller<Self>>>> {
        Ok(Some(Box::new(wanderer::Wanderer::new(seed))))
    }
}
