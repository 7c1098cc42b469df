//! Two shorter ways through bevy, for the sake of small ticks. All of the crate's `unsafe` is here.

#![expect(unsafe_code, reason = "bevy offers both ways only as unsafe functions")]

use std::marker::PhantomData;

use bevy_ecs::{
    component::{ComponentId, Mutable},
    error::{ErrorContext, ErrorHandler},
    prelude::*,
    schedule::{SystemExecutor, SystemSchedule},
    system::RunSystemError,
    world::WorldId,
};
use fixedbitset::FixedBitSet;

/// Runs a schedule's systems one after another, and nothing else. It cannot see run conditions and
/// does not apply `Commands`, so it is only for a schedule that has neither.
pub(crate) struct StraightExecutor;

impl SystemExecutor for StraightExecutor {
    fn init(&mut self, _: &SystemSchedule) {}

    fn run(
        &mut self,
        schedule: &mut SystemSchedule,
        world: &mut World,
        _: Option<&FixedBitSet>,
        on_error: ErrorHandler,
    ) {
        // SAFETY: only methods of `System` are called, and no system is replaced.
        for system in unsafe { schedule.systems_mut() } {
            if let Err(RunSystemError::Failed(error)) =
                system.run_without_applying_deferred((), world)
            {
                on_error(
                    error,
                    ErrorContext::System { name: system.name(), last_run: system.get_last_run() },
                );
            }
        }
    }

    fn set_apply_final_deferred(&mut self, _: bool) {}
}

/// Reaches a resource without looking its type up in a hash map.
pub(crate) struct Handle<R> {
    world: WorldId,
    component: ComponentId,
    resource: PhantomData<R>,
}

impl<R: Resource<Mutability = Mutable>> Handle<R> {
    pub(crate) fn new(world: &mut World) -> Self {
        Self {
            world: world.id(),
            component: world.register_component::<R>(),
            resource: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn get<'w>(&self, world: &'w mut World) -> &'w mut R {
        assert_eq!(world.id(), self.world);
        let resource = world
            .get_resource_mut_by_id(self.component)
            .expect("the engine's resources are never removed");
        // SAFETY: in this very world, `component` was registered as `R`.
        unsafe { resource.with_type::<R>() }.into_inner()
    }
}
