//! The real binary, run as a user runs it.

mod own_game;
mod replays;
mod runs;
mod sandbox;
mod sweeps;
