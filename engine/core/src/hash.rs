//! The mixing function behind dice and hashes. Stored replays depend on every constant here.

use xxhash_rust::xxh3::xxh3_64;

use crate::{Id, SpawnKey, Value};

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// One step of SplitMix64: a bijection in which every input bit flips half the output.
#[inline]
pub(crate) const fn mix(input: u64) -> u64 {
    let mut z = input.wrapping_add(GOLDEN_GAMMA);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Hashes a sequence of numbers; order matters.
#[inline]
pub(crate) const fn of_numbers(numbers: &[u64]) -> u64 {
    let (mut hash, mut index) = (0, 0);
    while index < numbers.len() {
        hash = mix(hash ^ numbers[index]);
        index += 1;
    }
    hash
}

/// Hashes the name of a field or a skill. Names, unlike positions, survive additions to a game.
pub(crate) const fn of_name(name: &str) -> u64 {
    let (bytes, mut hash, mut index) = (name.as_bytes(), 0, 0);
    while index < bytes.len() {
        hash = mix(hash ^ bytes[index] as u64);
        index += 1;
    }
    hash
}

/// Where a value lives, hashed. The state hash is the wrapping sum of every address's term.
#[derive(Clone, Copy)]
pub(crate) struct Address(u64);

impl Address {
    #[inline]
    pub(crate) fn new(id: Id, field_name_hash: u64, index: Option<u32>) -> Self {
        let index = index.map_or(0, |index| index.wrapping_add(1));
        Self(mix(field_name_hash ^ (u64::from(id.number()) << 32 | u64::from(index))))
    }

    /// An empty value adds nothing, so a new optional field leaves old hashes alone.
    #[inline(always)]
    pub(crate) fn term(self, value: &Value) -> u64 {
        match value {
            Value::None => 0,
            Value::Int(number) => mix(self.0 ^ number.cast_unsigned()),
            Value::Text(text) => self.text_term(text),
        }
    }

    #[inline(never)]
    fn text_term(self, text: &str) -> u64 {
        mix(!self.0 ^ xxh3_64(text.as_bytes()))
    }
}

/// The term for an entity's existence.
pub(crate) fn entity_term(id: Id, key: SpawnKey) -> u64 {
    const KEY: u64 = of_name("#key");
    Address::new(id, KEY, None).term(&Value::Int(key.bits().cast_signed()))
}

/// The term for the counter that ids are issued from.
pub(crate) fn next_id_term(next_id: u32) -> u64 {
    const NEXT_ID: u64 = of_name("#next_id");
    Address::new(Id::WORLD, NEXT_ID, None).term(&Value::Int(next_id.into()))
}
