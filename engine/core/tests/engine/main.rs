//! The engine, through its public API, on a game made to use all of it.

mod colony;
mod conditions;
mod conformance;
mod players;
mod replays;
mod scenarios;
mod state;
mod sweeps;
