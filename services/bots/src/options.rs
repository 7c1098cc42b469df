//! The options of `bots serve`.

use std::{path::PathBuf, time::Duration};

use clap::{Args, value_parser};
use tickwright_script::Limits;

use crate::{
    clock::{self, SECOND},
    target::Allowed,
};

pub(crate) const STEPS_MAX: u32 = 100_000_000;
pub(crate) const MEMORY_MIB_MAX: u16 = 256;

/// Run the bot server
#[derive(Args, Clone)]
#[command(after_help = "Example: tickwright bots serve --data boxes")]
pub(crate) struct Serve {
    /// Where to listen. Anything but a loopback address needs a token
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:5555")]
    pub(crate) listen: String,

    /// Keep boxes in this folder, so that they come back after a restart or a crash
    #[arg(long, value_name = "DIR")]
    pub(crate) data: Option<PathBuf>,

    /// What clients must send as `Authorization: Bearer TOKEN` [default: $TICKWRIGHT_BOTS_TOKEN]
    #[arg(long)]
    pub(crate) token: Option<String>,

    /// A game server that boxes may post to: HOST, HOST:PORT or `loopback`. May be repeated
    #[arg(long, value_name = "HOST", default_value = "loopback")]
    pub(crate) allow_host: Vec<Allowed>,

    /// Certificates in PEM to trust for HTTPS game servers, besides the system's
    #[arg(long, value_name = "FILE")]
    pub(crate) ca_file: Option<PathBuf>,

    /// How long a post may wait for a connection, and then for its answer
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = read_seconds)]
    pub(crate) post_timeout: Duration,

    /// How long a client may keep a connection without completing a request's head
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = read_seconds)]
    pub(crate) idle_timeout: Duration,

    /// The most posts at once to one game server
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u16).range(1..))]
    pub(crate) connections: u16,

    /// The threads that run scripts [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub(crate) threads: Option<u16>,

    /// The most boxes
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    pub(crate) max_boxes: usize,

    /// The steps that a new box may take in one call
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps,
        value_parser = value_parser!(u32).range(100..=i64::from(STEPS_MAX)))]
    pub(crate) steps: u32,

    /// The memory that one box's script may keep
    #[arg(long, value_name = "MIB", default_value_t = (Limits::default().memory >> 20) as u16,
        value_parser = value_parser!(u16).range(1..=i64::from(MEMORY_MIB_MAX)))]
    pub(crate) box_memory: u16,

    /// The memory of all scripts together, past which those over an even share are killed
    #[arg(long, value_name = "MIB", default_value_t = 4096, value_parser = value_parser!(u32).range(1..))]
    pub(crate) memory: u32,

    /// The memory that all boxes share for the inputs in their replays
    #[arg(long, value_name = "MIB", default_value_t = 128)]
    pub(crate) history: u16,

    /// The size below which the journal is never rewritten
    #[arg(long, value_name = "MIB", default_value_t = 64)]
    pub(crate) journal_floor: u16,
}

pub(crate) fn read_seconds(text: &str) -> Result<Duration, &'static str> {
    let span = text.parse().ok().and_then(|seconds| clock::from_seconds(seconds, 600 * SECOND));
    span.filter(|&span| span > 0).map(clock::duration).ok_or("expected up to 600 seconds")
}

/// The limits of a script with this many steps and mebibytes.
pub(crate) fn limits(steps: u32, memory_mib: u16) -> Limits {
    let mut limits = Limits::default();
    // More steps must be given the time to take them.
    limits.time *= steps.div_ceil(limits.steps).max(1);
    (limits.steps, limits.memory) = (steps, usize::from(memory_mib) << 20);
    limits
}
