//! The real binary, run as a user runs it.

mod audits;
mod contract;
mod exports;
mod forks;
mod guide;
mod installed;
mod own_game;
mod panics;
mod released;
mod replays;
mod runs;
mod sandbox;
mod searches;
mod sweeps;
mod testing;
mod tutorial;
mod why;
