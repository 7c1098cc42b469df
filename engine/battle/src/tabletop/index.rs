//! One team's members, searchable while they move and fall.
//!
//! A large team is a k-d tree whose nodes know the best that can lie under them, so a search skips
//! most of it. Every order ends with the id, so no answer depends on the tree's shape.

use super::{
    field::Unit,
    geometry::{EVERYWHERE, dot},
    profile::species_bit,
    search::{Key, Order, Search, key, strength},
    spots::{Nearest, Spot},
    state::Condition,
};
use crate::reach::Point;

/// A team of no more than this has no tree.
const SCANNED_MAX: usize = 16;
const LEAF_SIZE: usize = 16;
pub(super) const ID_BITS: u32 = 20;

impl Search<'_> {
    /// No unit under the node ranks before this.
    #[inline(always)]
    fn bound(&self, node: &Node) -> Key {
        let gaps = node.gaps(self.from);
        let gap = dot(gaps, gaps);
        let is_empty = match self.order {
            Order::Neediest => node.neediest >= 100,
            _ => node.first_id == u32::MAX || (self.needs_room && !node.has_room),
        };
        let is_safe = self.hurt_by.is_some_and(|(blast, _)| blast.victims & node.species == 0);
        if is_empty || is_safe || gap > self.feet * self.feet || gaps[2] > self.rise {
            return Key::MAX;
        }
        match self.order {
            Order::Nearest | Order::Shuffled(_) => key(0, gap, node.first_id),
            Order::Weakest => key(node.weakest, gap, node.first_id),
            Order::Strongest => key(node.strongest, gap, node.first_id),
            Order::LeastAttacked => key(node.least_attacked, gap, node.first_id),
            Order::Neediest => key(node.neediest, gap, 0),
        }
    }
}

/// The box around the living under it, and the least of each score among those who stand.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    low: Point,
    high: Point,
    first_id: u32,
    weakest: u32,
    strongest: u32,
    least_attacked: u32,
    neediest: u32,
    has_room: bool,
    /// The [`species_bit`] of each who stands.
    species: u16,
}

impl Node {
    const EMPTY: Self = Self {
        low: [1 << 24; 3],
        high: [-(1 << 24); 3],
        first_id: u32::MAX,
        weakest: u32::MAX,
        strongest: u32::MAX,
        least_attacked: u32::MAX,
        neediest: u32::MAX,
        has_room: false,
        species: 0,
    };

    #[inline(always)]
    fn of(unit: &Unit) -> Self {
        let living = Self { low: unit.at, high: unit.at, neediest: unit.need(), ..Self::EMPTY };
        match unit.condition {
            Condition::Dead => Self::EMPTY,
            Condition::Dying | Condition::Stable => living,
            Condition::Standing => Self {
                first_id: unit.identity.id.number(),
                weakest: unit.hp_percent,
                strongest: strength(unit),
                least_attacked: unit.attacks_taken,
                has_room: unit.room > 0,
                species: species_bit(unit.species),
                ..living
            },
        }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            low: [0, 1, 2].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1, 2].map(|axis| self.high[axis].max(other.high[axis])),
            first_id: self.first_id.min(other.first_id),
            weakest: self.weakest.min(other.weakest),
            strongest: self.strongest.min(other.strongest),
            least_attacked: self.least_attacked.min(other.least_attacked),
            neediest: self.neediest.min(other.neediest),
            has_room: self.has_room | other.has_room,
            species: self.species | other.species,
        }
    }

    /// How far a point is outside the box, along each axis.
    #[inline(always)]
    fn gaps(&self, from: Point) -> [i64; 3] {
        let gap = |axis: usize| {
            let below = self.low[axis].wrapping_sub(from[axis]);
            i64::from(below.max(from[axis].wrapping_sub(self.high[axis])).max(0))
        };
        [gap(0), gap(1), gap(2)]
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// Ids; in a tree, leaf after leaf.
    pub(super) members: Vec<u32>,
    /// As `members`. They are never stale.
    spots: Vec<Spot>,
    /// The root is 1, the children of `n` are `2n` and `2n + 1`, and the second half are the leaves.
    nodes: Vec<Node>,
    /// The leaves whose members have changed. They are mended when somebody next searches.
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Index {
    #[inline]
    pub(super) fn has_tree(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Sorts new `members` into leaves. [`refit`](Self::refit) must follow.
    pub(super) fn arrange(&mut self, units: &[Unit]) {
        self.nodes.clear();
        self.stale.clear();
        if self.members.len() <= SCANNED_MAX {
            return;
        }
        let leaves = self.members.len().div_ceil(LEAF_SIZE).next_power_of_two();
        self.nodes.resize(2 * leaves, Node::EMPTY);
        split(&mut self.members, leaves * LEAF_SIZE, units);
    }

    /// Works out every node anew.
    #[inline]
    pub(super) fn refit(&mut self, units: &mut [Unit]) {
        self.spots.clear();
        self.spots.extend(self.members.iter().enumerate().map(|(place, &id)| {
            units[id as usize].place = place as u32;
            Spot::of(&units[id as usize])
        }));
        if !self.has_tree() {
            return;
        }
        let leaves = self.nodes.len() / 2;
        self.stale.clear();
        self.is_stale.clear();
        self.is_stale.resize(leaves, false);
        (0..leaves).for_each(|leaf| self.nodes[leaves + leaf] = self.measure(leaf, units));
        for node in (1..leaves).rev() {
            self.nodes[node] = self.nodes[2 * node].join(self.nodes[2 * node + 1]);
        }
    }

    /// Notes that a member has changed.
    #[inline]
    pub(super) fn touch(&mut self, unit: &Unit) {
        let leaf = unit.place as usize / LEAF_SIZE;
        self.spots[unit.place as usize] = Spot::of(unit);
        if self.has_tree() && !std::mem::replace(&mut self.is_stale[leaf], true) {
            self.stale.push(leaf as u32);
        }
    }

    /// Notes that a member has moved. Its boxes only grow, which is far less work than to mend them.
    #[inline]
    pub(super) fn follow(&mut self, unit: &Unit) {
        self.spots[unit.place as usize] = Spot::of(unit);
        let mut position = self.nodes.len() / 2 + unit.place as usize / LEAF_SIZE;
        while position > 0
            && let Some(node) = self.nodes.get_mut(position)
            && node.gaps(unit.at) != [0; 3]
        {
            node.low = [0, 1, 2].map(|axis| node.low[axis].min(unit.at[axis]));
            node.high = [0, 1, 2].map(|axis| node.high[axis].max(unit.at[axis]));
            position /= 2;
        }
    }

    #[inline]
    fn measure(&self, leaf: usize, units: &[Unit]) -> Node {
        in_leaf(&self.members, leaf)
            .iter()
            .fold(Node::EMPTY, |node, &id| node.join(Node::of(&units[id as usize])))
    }

    fn mend(&mut self, units: &[Unit]) {
        while let Some(leaf) = self.stale.pop() {
            self.is_stale[leaf as usize] = false;
            let mut position = self.nodes.len() / 2 + leaf as usize;
            let mut node = self.measure(leaf as usize, units);
            while position > 0 && self.nodes[position] != node {
                self.nodes[position] = node;
                (node, position) = (node.join(self.nodes[position ^ 1]), position / 2);
            }
        }
    }

    /// The lesser of `best` and the key of the first member that the search finds.
    #[inline(always)]
    pub(super) fn search(&mut self, search: &Search, units: &[Unit], best: Key) -> Key {
        if search.order == Order::Nearest && search.hurt_by.is_none() {
            let Search { from, rise, needs_room, feet, .. } = *search;
            let nearest = Nearest { from, rise, needs_room };
            let too_far = Nearest::key(feet.abs().min(EVERYWHERE).pow(2) + 1, 0);
            let found = match self.has_tree() {
                true => self.nearest_in_tree(nearest, units, too_far),
                false => nearest.scan(&self.spots, too_far),
            };
            return if found < too_far { best.min(found.into()) } else { best };
        }
        self.search_by_rank(search, units, best)
    }

    fn nearest_in_tree(&mut self, search: Nearest, units: &[Unit], mut best: u64) -> u64 {
        self.mend(units);
        let (nodes, leaves) = (&self.nodes[..], self.nodes.len() / 2);
        let bound = |position: usize| {
            let (node, gaps) = (&nodes[position], nodes[position].gaps(search.from));
            let is_out = (node.first_id == u32::MAX)
                | (search.needs_room & !node.has_room)
                | (gaps[2] > search.rise);
            Nearest::key(dot(gaps, gaps), node.first_id) | u64::from(is_out).wrapping_neg()
        };
        let (mut later, mut depth) = ([(0, 0); ID_BITS as usize], 0);
        let (mut least, mut position) = (bound(1), 1);
        loop {
            while least < best && position < leaves {
                let (left, right) = (bound(2 * position), bound(2 * position + 1));
                position = 2 * position + usize::from(right < left);
                (least, later[depth]) = (left.min(right), (left.max(right), position ^ 1));
                depth += 1;
            }
            if least < best {
                best = search.scan(in_leaf(&self.spots, position - leaves), best);
            }
            let Some(above) = depth.checked_sub(1) else { return best };
            ((least, position), depth) = (later[above], above);
        }
    }

    fn search_by_rank(&mut self, search: &Search, units: &[Unit], best: Key) -> Key {
        if !self.has_tree() {
            return scan(&self.members, search, units, best);
        }
        self.mend(units);
        if search.bound(&self.nodes[1]) < best {
            self.descend(1, search, units, best)
        } else {
            best
        }
    }

    fn descend(&self, node: usize, search: &Search, units: &[Unit], mut best: Key) -> Key {
        if let Some(leaf) = node.checked_sub(self.nodes.len() / 2) {
            return scan(in_leaf(&self.members, leaf), search, units, best);
        }
        let child = |node: usize| (search.bound(&self.nodes[node]), node);
        let (left, right) = (child(2 * node), child(2 * node + 1));
        for (bound, child) in if left.0 <= right.0 { [left, right] } else { [right, left] } {
            if bound < best {
                best = self.descend(child, search, units, best);
            }
        }
        best
    }

    /// Adds the living members within `feet` of a point to `found`, in no certain order.
    pub(super) fn gather(&self, from: Point, feet: i64, found: &mut Vec<u32>) {
        // A stale box is only too large.
        self.gather_under(1, from, feet * feet, found);
    }

    fn gather_under(&self, node: usize, from: Point, limit: i64, found: &mut Vec<u32>) {
        let leaves = self.nodes.len() / 2;
        let spots = match self.nodes.get(node).map(|node| node.gaps(from)) {
            None => &self.spots,
            Some(gaps) if dot(gaps, gaps) > limit => return,
            Some(_) if node >= leaves => in_leaf(&self.spots, node - leaves),
            Some(_) => {
                self.gather_under(2 * node, from, limit, found);
                return self.gather_under(2 * node + 1, from, limit, found);
            }
        };
        let mut count = found.len();
        found.resize(count + spots.len(), 0);
        for spot in spots {
            found[count] = spot.id();
            count += usize::from(spot.lives_within(from, limit));
        }
        found.truncate(count);
    }
}

#[inline(always)]
fn in_leaf<T>(all: &[T], leaf: usize) -> &[T] {
    let rest = all.get(leaf * LEAF_SIZE..).unwrap_or_default();
    &rest[..rest.len().min(LEAF_SIZE)]
}

#[inline(always)]
fn scan(members: &[u32], search: &Search, units: &[Unit], best: Key) -> Key {
    members.iter().filter_map(|&id| search.rank(&units[id as usize])).fold(best, Key::min)
}

/// Halves `capacity` places again and again, each time across the longer side.
fn split(members: &mut [u32], capacity: usize, units: &[Unit]) {
    if members.len() <= LEAF_SIZE {
        return;
    }
    let half = capacity / 2;
    if members.len() <= half {
        return split(members, half, units);
    }
    let at = |id: u32| units[id as usize].at;
    let (mut low, mut high) = (Node::EMPTY.low, Node::EMPTY.high);
    for place in members.iter().map(|&id| at(id)) {
        low = [0, 1, 2].map(|axis| low[axis].min(place[axis]));
        high = [0, 1, 2].map(|axis| high[axis].max(place[axis]));
    }
    let axis = (0..3).max_by_key(|&axis| high[axis] - low[axis]).unwrap_or(0);
    members.select_nth_unstable_by_key(half, |&id| i64::from(at(id)[axis]) << 32 | i64::from(id));
    let (left, right) = members.split_at_mut(half);
    split(left, half, units);
    split(right, half, units);
}
