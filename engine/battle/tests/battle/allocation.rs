//! A sweep's inner loop leaves the allocator alone.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use tickwright_core::Simulation;

use crate::shipped;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: both methods hand their arguments to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's guarantees are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's guarantees are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_world_allocates_nothing() {
    let small_armies = [
        "teams.0.units.0.count=60",
        "teams.0.units.1.count=0",
        "teams.1.units.0.count=0",
        "teams.1.units.1.count=40",
    ];
    for scenario in
        [shipped("solar", &[]), shipped("healers", &[]), shipped("army_10k", &small_armies)]
    {
        let mut simulation = Simulation::new(&scenario, 0).unwrap();
        let mut allocations_in = |runs| {
            let before = ALLOCATIONS.get();
            for seed in 0..runs {
                simulation.restart(seed % 4);
                simulation.run().unwrap();
                std::hint::black_box(simulation.hash());
            }
            ALLOCATIONS.get() - before
        };
        assert!(allocations_in(200) > 0);
        assert_eq!(allocations_in(40), 0, "{scenario:?}");
    }
}
