//! Balance studies, through the real binary and through the interface that Python uses.

mod comparing;
mod coverage;
mod grids;
mod guide;
mod pieces;
#[cfg(unix)]
mod players;
mod reports;
#[cfg(unix)]
mod resuming;
mod rows;
#[path = "../cli/sandbox.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod sandbox;
mod shards;
mod support;
mod tuning;
