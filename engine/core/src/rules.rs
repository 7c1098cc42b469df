//! Where a game declares its state and its systems.

use std::{fmt::Debug, sync::Arc};

use bevy_ecs::{
    component::ComponentId,
    prelude::*,
    resource::IsResource,
    schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor},
    system::ScheduleSystem,
};

use crate::{
    Diffs, Error, FieldInfo, Identity, Kind, Ledger, Result, Schema, Stage, State, Tick,
    dice::TickKey,
    diffs,
    shortcuts::StraightExecutor,
    state::{Catalog, Part},
    tick::ITEMS_PER_TASK,
};

/// The builder that [`Game::rules`](crate::Game::rules) fills. Everything in a world must be declared
/// here as state or as scratch; a snapshot of anything else fails instead of losing it.
pub struct Rules {
    pub(crate) world: World,
    pub(crate) schedule: Schedule,
    fields: Vec<FieldInfo>,
    parts: Vec<Part>,
    scratch: Vec<ComponentId>,
    queues: Vec<diffs::Queue>,
    mistakes: Vec<String>,
    is_watched: bool,
}

impl Rules {
    pub(crate) fn new(is_watched: bool) -> Self {
        let mut schedule = Schedule::default();
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..Default::default()
        });
        for pair in Stage::ALL.windows(2) {
            schedule.configure_sets(pair[0].before(pair[1]));
        }
        let (fields, parts, scratch, queues, mistakes) = Default::default();
        Self { world: World::new(), schedule, fields, parts, scratch, queues, mistakes, is_watched }
    }

    /// Whether anything will look between the stages, as `why`, `audit` and `bench` do.
    ///
    /// Each system costs some tens of nanoseconds a tick. So when nothing watches, a game of tiny
    /// ticks may add one system to [`Stage::MergeDiffs`] that calls what its stages call.
    /// `audit` and the [conformance suite](crate::conformance) hold the two ways to the same hashes.
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// Adds systems to a stage. Two that touch the same data must be ordered, as with `.chain()`.
    pub fn stage<M>(
        &mut self,
        stage: Stage,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.schedule.add_systems(systems.in_set(stage));
        self
    }

    /// Declares a component as state. Its fields' names must be unique in the game.
    pub fn component<C: State>(&mut self) -> &mut Self {
        let first = self.fields.len() as u16;
        for field in C::describe() {
            if let Some(twin) = self.fields.iter().find(|twin| twin.name == field.name) {
                self.mistakes.push(format!(
                    "`{}` and `{}` both have a field `{}`",
                    twin.owner,
                    C::NAME,
                    field.name
                ));
            }
            self.fields.push(FieldInfo { owner: C::NAME.to_owned(), ..field });
        }
        self.parts.push(Part::new::<C>(&mut self.world, first..self.fields.len() as u16));
        self
    }

    /// Declares a resource as state: its fields become those of the entity `world`.
    /// Each run starts it from its default.
    pub fn resource<R: State + Resource>(&mut self) -> &mut Self {
        self.world.insert_resource(R::default());
        self.component::<R>()
    }

    /// Adds the resource [`Diffs<D>`]. An audit compares two runs' diffs as `Debug` writes them.
    pub fn diffs<D: Debug + Send + Sync + 'static>(&mut self) -> &mut Self {
        self.queues.push(Diffs::<D>::QUEUE);
        self.scratch(Diffs::<D>::default())
    }

    /// Adds a resource that is not state: constants, or working memory such as edges and intents.
    /// It is never saved or reset, so no tick may depend on what an earlier one left there, except
    /// as a cache that is rebuilt when [`Tick::is_fresh`].
    pub fn scratch<R: Resource>(&mut self, resource: R) -> &mut Self {
        self.world.insert_resource(resource);
        self
    }

    /// Allows a component that is not state. A restored entity does not have it.
    pub fn scratch_component<C: Component>(&mut self) -> &mut Self {
        self.scratch.push(self.world.register_component::<C>());
        self
    }

    /// Names the values 0, 1, 2... of an integer field, for every tool that shows it.
    pub fn labels(
        &mut self,
        field: &str,
        labels: impl IntoIterator<Item: Into<String>>,
    ) -> &mut Self {
        self.amend(field, |field| {
            field.kind = Kind::Code;
            field.labels = labels.into_iter().map(Into::into).collect();
        })
    }

    /// Makes a field's value the name of the entities that have it.
    pub fn name_by(&mut self, field: &str) -> &mut Self {
        self.amend(field, |field| field.is_name = true)
    }

    fn amend(&mut self, name: &str, change: impl FnOnce(&mut FieldInfo)) -> &mut Self {
        match self.fields.iter_mut().find(|field| field.name == name) {
            Some(field) => change(field),
            None => self.mistakes.push(format!("no state declared so far has a field `{name}`")),
        }
        self
    }

    pub(crate) fn build(
        mut self,
        show_code: fn(&str, i64) -> Option<String>,
    ) -> Result<(World, Schedule)> {
        if !self.mistakes.is_empty() {
            return Err(Error::broken_game(self.mistakes.join("; ")));
        }
        self.scratch_component::<Identity>()
            .scratch_component::<IsResource>()
            .scratch_component::<Ledger>();
        let Self { mut world, mut schedule, fields, parts, mut scratch, queues, .. } = self;
        world.insert_resource(Tick {
            number: 0,
            key: TickKey::default(),
            fresh: true,
            tracking: Default::default(),
            items_per_task: Some(ITEMS_PER_TASK),
        });
        prepare(&mut schedule, &mut world)?;
        scratch.extend(world.resource_entities().iter().map(|(component, _)| component));
        let schema = Arc::new(Schema::new(fields, Some(show_code)));
        world.insert_resource(Ledger::new(Arc::new(Catalog { schema, parts, scratch, queues })));
        Ok((world, schedule))
    }
}

/// Builds the schedule, and names its executor: any crate in the build can switch bevy's default to
/// the threaded one.
fn prepare(schedule: &mut Schedule, world: &mut World) -> Result<()> {
    let graph = schedule.graph();
    let has_conditions = graph.systems.iter().any(|(_, _, conditions)| !conditions.is_empty())
        || graph.system_sets.iter().any(|(_, _, conditions)| !conditions.is_empty());
    if let Err(cause) = schedule.initialize(world) {
        return Err(Error::broken_game(cause.to_string(schedule.graph(), world)));
    }
    let needs_upkeep =
        |(_, system): (_, &ScheduleSystem)| system.has_deferred() || system.is_exclusive();
    if has_conditions || schedule.systems().is_ok_and(|mut systems| systems.any(needs_upkeep)) {
        schedule.set_executor(SingleThreadedExecutor::new());
    } else {
        schedule.set_executor(StraightExecutor);
    }
    Ok(())
}
