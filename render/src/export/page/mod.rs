//! A run as one web page. Its frames and causes go in as compressed JSON, which its script draws.
//!
//! Users' text reaches the page only inside that base64, and the script shows it only as text.

mod causes;
mod frames;
mod shared;

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::json;
use tickwright_core::Result;

use self::{causes::Inspection, frames::Frames, shared::Shared};
use super::{Export, Options, cannot_encode, picture, reel::Reel};
use crate::widgets::printable;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 6] = [
    include_str!("run.js"),
    include_str!("elements.js"),
    include_str!("scene.js"),
    include_str!("stage.js"),
    include_str!("inspector.js"),
    include_str!("main.js"),
];

const FRAMES: u32 = 5000;
/// Before compression. A phone's browser holds this much at ease.
const JSON_BYTES_MAX: usize = 24 << 20;
const POSTER_WIDTH: u32 = 880;
/// A tick that a viewer would spend longer on, in its finer steps, has only one picture here.
const TICK_SECONDS_MAX: f64 = 0.5;

pub(super) fn make(reel: &mut Reel, options: &Options) -> Result<Export> {
    let (first, last) = reel.ticks.clone().into_inner();
    let opening = options.tick.unwrap_or(first);
    let seconds = match options.duration {
        Some(duration) => duration.as_secs_f64() / reel.span().max(1) as f64,
        None => reel.seconds_a_tick()?.min(TICK_SECONDS_MAX),
    };
    let (mut shared, mut frames) = (Shared::default(), Frames::default());
    let mut inspection = reel.sees_everything().then(Inspection::default);
    let mut budget = Budget::new(options.frames.unwrap_or(FRAMES).into());
    let (mut moments, mut tick) = (Vec::new(), first);
    loop {
        let (shot, shared_before) = (reel.shot(tick, 0)?, shared.bytes());
        let frame = frames.encode(&shot.frame, &mut shared);
        let state = inspection.as_mut().map(|state| state.encode(reel.timeline, &mut shared));
        let state = state.transpose()?.unwrap_or_else(|| "null".to_owned());
        let ending = json!(shot.ending);
        let moment =
            format!(r#"{{"tick":{tick},"ending":{ending},"frame":{frame},"state":{state}}}"#);
        budget.spend(moment.len() + shared.bytes() - shared_before);
        moments.push(moment);
        if tick == last {
            break;
        }
        let stop = if tick < opening { opening } else { last };
        tick = (tick + budget.stride(last - tick)).min(stop);
    }

    let mut omissions = Vec::from_iter(reel.thinning(moments.len() as u64));
    omissions.extend(std::mem::take(&mut shared.omissions));
    let marks = reel.marks().map(|(tick, mark)| json!([tick, mark.colour, mark.text]));
    let about = json!({
        "title": reel.timeline.title(),
        "subtitle": reel.subtitle,
        "lastTick": reel.timeline.last_tick(),
        "opening": opening,
        "secondsATick": seconds,
        "omissions": omissions,
        "marks": Vec::from_iter(marks),
    });
    let (shared, ticks_shown, moments) = (shared.finish(), moments.len() as u64, moments.join(","));
    let data = format!(r#"{{"about":{about},"shared":[{shared}],"moments":[{moments}]}}"#);
    let poster = picture(reel, options.tick.unwrap_or(last), POSTER_WIDTH)?;
    let bytes =
        fill(reel.timeline.title(), &compress(&data).map_err(cannot_encode)?, &poster).into();
    Ok(Export { bytes, ticks: first..=last, ticks_shown, omissions })
}

/// Spaces the ticks that are left so that they fit in the bytes and frames that are left.
struct Budget {
    frames: u64,
    bytes: usize,
    /// What a moment has cost lately. The first holds the whole state, and says nothing of that.
    cost: Option<usize>,
}

impl Budget {
    fn new(frames: u64) -> Self {
        Self { frames, bytes: JSON_BYTES_MAX, cost: None }
    }

    fn spend(&mut self, bytes: usize) {
        self.frames = self.frames.saturating_sub(1);
        self.bytes = self.bytes.saturating_sub(bytes);
        self.cost = Some(match self.cost {
            None => 0,
            Some(0) => bytes,
            Some(cost) => (cost * 3 + bytes) / 4,
        });
    }

    fn stride(&self, ticks_left: u64) -> u64 {
        let affordable = self.bytes / self.cost.unwrap_or(0).max(1);
        ticks_left.div_ceil(self.frames.min(affordable as u64).max(1))
    }
}

fn compress(text: &str) -> std::io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes())?;
    encoder.finish()
}

/// The template is cut at its `@@` marks in one pass, so nothing put in is taken for a mark.
fn fill(title: &str, data: &[u8], poster: &[u8]) -> String {
    let escape = |character: char| match character {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    // One inline script cannot import, so the modules share a scope.
    let lines = SCRIPTS.iter().flat_map(|script| script.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    let script = Vec::from_iter(lines.map(|line| line.strip_prefix("export ").unwrap_or(line)));
    let part = |part: &str| match part {
        "title" => printable(title).chars().map(escape).collect(),
        "style" => STYLE.to_owned(),
        "poster" => BASE64_STANDARD.encode(poster),
        "data" => BASE64_STANDARD.encode(data),
        "script" => script.join("\n"),
        text => text.to_owned(),
    };
    TEMPLATE.split("@@").map(part).collect()
}
