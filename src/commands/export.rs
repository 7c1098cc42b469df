//! `export`: a replay as a picture, an animation or a web page.

use std::{ops::Range, path::PathBuf, time::Duration};

use clap::{Args, value_parser};
use serde_json::json;
use tickwright_core::{Games, Problem};
use tickwright_render::export::{Format, Options, export};

use crate::{
    console::{self, Console},
    failure::{Fallible, Status},
    files::{self, Draft},
    loading::open_timeline,
};

const SECONDS_MAX: f64 = 86_400.0;

/// Make a picture, an animation or a web page of a replay
#[derive(Args)]
#[command(after_help = "Example: tickwright export solar.replay -o solar.html")]
pub(super) struct Export {
    /// A replay
    #[arg(value_name = "REPLAY")]
    path: PathBuf,

    /// The file to write: a .png of one tick, an animated .gif, or an .html page with an inspector
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,

    /// The tick of a PNG [default: the last], or the one that a GIF or a page starts at
    #[arg(long, value_name = "N")]
    tick: Option<u64>,

    /// Show only these ticks
    #[arg(long, value_name = "A..B", value_parser = crate::options::seed_range)]
    ticks: Option<Range<u64>>,

    /// Show only what this side sees, in a game with secrets
    #[arg(long, value_name = "NAME")]
    side: Option<String>,

    /// An image's width, from 480 to 3840 [default: 1200 for a PNG, 960 for a GIF]
    #[arg(long, value_name = "PIXELS")]
    width: Option<u32>,

    /// The most pictures; a longer run is thinned [default: 200 in a GIF, 5000 in a page]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=100_000))]
    frames: Option<u32>,

    /// How long it plays [default: at the game's pace, and a GIF for 30 at most]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    seconds: Option<Duration>,
}

impl Export {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let format = Format::of_path(&self.out).ok_or_else(|| {
            Problem::new("the name must end in .png, .gif or .html").in_file(self.out.display())
        })?;
        let mut timeline = open_timeline(games, &self.path)?;
        // A bad name is refused before the work, yet an interrupted export leaves no draft behind.
        if self.out.is_file() || !self.out.exists() {
            Draft::create(&self.out, &[&self.path])?;
        }
        let made = export(&mut timeline, format, &self.options())
            .map_err(|error| error.in_file(self.path.display()))?;
        files::write(&self.out, &made.bytes, &[&self.path])?;

        let (name, (first, last)) = (self.out.display(), made.ticks.into_inner());
        made.omissions
            .iter()
            .for_each(|omission| console::note(format!("note: {name}: {omission}")));
        if made.ticks_shown <= last - first {
            console::note("help: `--ticks A..B` exports a stretch in full");
        }
        if console.json {
            console.json_line(&json!({
                "file": name.to_string(),
                "format": format.name(),
                "bytes": made.bytes.len(),
                "first_tick": first,
                "last_tick": last,
                "ticks_shown": made.ticks_shown,
                "thinned": !made.omissions.is_empty(),
                "omissions": made.omissions,
            }))?;
        } else {
            let ticks = if first == last {
                format!("tick {first}")
            } else {
                format!("ticks {first} to {last}")
            };
            console.line(format!("{name}: {ticks}, {} kB", made.bytes.len().div_ceil(1000)))?;
        }
        Ok(Status::Done)
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.tick = self.tick;
        options.ticks.clone_from(&self.ticks);
        options.side.clone_from(&self.side);
        options.width = self.width;
        options.frames = self.frames;
        options.duration = self.seconds;
        options
    }
}

fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= SECONDS_MAX);
    let advice = || format!("expected a number of seconds, over 0 and up to {SECONDS_MAX}");
    seconds.map(Duration::from_secs_f64).ok_or_else(advice)
}
