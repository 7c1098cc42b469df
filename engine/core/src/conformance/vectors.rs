//! Known answers for the dice and the hash. They come from a separate model of the formulas in
//! docs/replay-format.md, not from this code; if one fails, every stored replay is at stake.

use std::{array::from_fn, fmt::Debug};

use super::{Checked, ensure};
use crate::{
    Dice, Id, Skill, SpawnKey, Value,
    dice::TickKey,
    hash::{self, Address},
};

fn same<T: PartialEq + Debug>(what: &str, found: T, known: T) -> Checked {
    ensure(found == known, || format!("{what} gives {found:?}, not {known:?}"))
}

pub(super) fn check() -> Checked {
    // SplitMix64's published first output for seed 0.
    same("the mixer", hash::mix(0), 0xe220a8397b1dcdaf)?;

    let key = SpawnKey::new(&[1, 2, 3]);
    let mut dice = TickKey::new(7, 3).dice(key, Skill::new("melee"));
    same("a keyed d20", from_fn(|_| dice.roll(20)), [1, 7, 8, 19, 11, 15, 4, 12])?;

    // This bound rejects three draws in ten.
    let mut dice = Dice::from_seed(42);
    same(
        "a wide range",
        from_fn(|_| dice.below(3_000_000_000)),
        [2577898465, 2674806851, 508355154, 2396149658, 703673841, 991756006],
    )?;

    let mut items: [u8; 8] = from_fn(|index| index as u8);
    Dice::from_seed(1).shuffle(&mut items);
    same("a shuffle", items, [3, 5, 1, 7, 4, 0, 6, 2])?;

    let term = |id, field, index, value| Address::new(id, hash::of_name(field), index).term(&value);
    same("a number's term", term(Id::new(5), "hp", None, Value::Int(-3)), 0x9d15d8aaab4e8ee3)?;
    same("an item's term", term(Id::WORLD, "core", Some(4000), Value::Int(9)), 0x6036abfcb7703888)?;
    same(
        "a text's term",
        term(Id::new(0), "name", None, Value::Text("".into())),
        0xbcd40c13083aa238,
    )?;
    same("an entity's term", hash::entity_term(Id::new(2), key), 0x6c6be31183e7ed34)?;
    same("the id counter's term", hash::next_id_term(15), 0xc974fdd3e0befc53)
}
