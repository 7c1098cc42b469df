//! An evolver's loop allocates nothing. Counting needs its own allocator, and so its own binary.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tickwright_corewar::Settings;
use tickwright_corewar::assembler::{Context, assemble};
use tickwright_corewar::mars::{Mars, Placer, Seed};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is passed to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise is the one that this call needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is the one that this call needs.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn swapping_warriors_and_fighting_allocate_nothing() {
    let settings = Settings::preset("tiny").unwrap();
    let sources = ["mov 0, 1", "pin 1\nstp #1, #2\nspl 0\nmov 2, <-5\njmp -1", "dat 0"];
    let context = Context { warriors: 2, rounds: 1 };
    let warriors =
        sources.map(|source| assemble(source.as_bytes(), &settings, context).unwrap().warrior);
    for count in [2, 3, 36] {
        let mut mars = Mars::new(&settings, &vec![&warriors[0]; count]).unwrap().clone();
        let before = ALLOCATIONS.get();
        assert!(before > 0);
        for (index, warrior) in warriors.iter().enumerate() {
            mars.set_warrior(index % count, warrior).unwrap();
            let mut placer = Placer::new(&settings, count, Seed::checksum(&warriors)).unwrap();
            assert_eq!(mars.fight(&mut placer, 5).unwrap().rounds(), 5);
        }
        assert_eq!(ALLOCATIONS.get(), before);
    }
}
