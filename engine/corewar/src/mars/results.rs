//! Who survived a round, and the tally of a match.

/// The warriors that have a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survivors(
    /// Bit `i` is set if warrior `i` is alive.
    pub u64,
);

impl Survivors {
    /// Whether this warrior is alive.
    pub fn contains(self, warrior: usize) -> bool {
        warrior < 64 && self.0 >> warrior & 1 == 1
    }

    /// How many are alive.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

/// pMARS's table of results: how often each warrior survived, and in what company.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results {
    warriors: usize,
    rounds: u64,
    /// A row for each warrior, and a column for each number of survivors from 1.
    survivals: Vec<u64>,
}

impl Results {
    /// An empty table for this many warriors.
    pub fn new(warriors: usize) -> Self {
        Self { warriors, rounds: 0, survivals: vec![0; warriors * warriors] }
    }

    /// Counts one round.
    ///
    /// # Panics
    /// If a survivor is not in the table.
    pub fn record(&mut self, survivors: Survivors) {
        let count = survivors.count();
        let mut rest = survivors.0;
        while rest != 0 {
            self.survivals[rest.trailing_zeros() as usize * self.warriors + count - 1] += 1;
            rest &= rest - 1;
        }
        self.rounds += 1;
    }

    /// Adds the rounds of another table, such as another thread's.
    ///
    /// # Panics
    /// If the tables are for different numbers of warriors.
    pub fn merge(&mut self, other: &Self) {
        assert_eq!(self.warriors, other.warriors, "the tables are of different matches");
        self.rounds += other.rounds;
        for (sum, rounds) in self.survivals.iter_mut().zip(&other.survivals) {
            *sum += rounds;
        }
    }

    /// The rounds counted.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The rounds that `warrior` survived with 1, 2, ... survivors. In a duel: its wins and ties.
    ///
    /// # Panics
    /// If there is no such warrior.
    pub fn survivals(&self, warrior: usize) -> &[u64] {
        &self.survivals[warrior * self.warriors..][..self.warriors]
    }

    /// The rounds in which `warrior` died.
    ///
    /// # Panics
    /// If there is no such warrior.
    pub fn deaths(&self, warrior: usize) -> u64 {
        self.rounds - self.survivals(warrior).iter().sum::<u64>()
    }

    pub(super) fn clear(&mut self) {
        self.rounds = 0;
        self.survivals.fill(0);
    }
}
