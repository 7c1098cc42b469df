//! Which pictures an animation shows, and for how long.

use tickwright_core::Result;

use super::{
    Export, Options,
    animation::Animation,
    cannot_encode,
    reel::{Reel, Shot},
    sheet::Sheet,
};
use crate::picture::scene::has_motion;

const WIDTH: u32 = 960;
const FRAMES: u32 = 200;
/// Over all frames. It bounds the time and the memory that an animation takes.
const PIXELS_MAX: u64 = 1 << 30;
/// How many pictures are looked at to choose a layout that suits them all.
const SAMPLES: u64 = 12;
/// A run that takes a viewer longer is played faster.
const SECONDS_MAX: f64 = 30.0;
/// In hundredths of a second. Browsers slow down frames that are much shorter than the least.
const DELAY_MIN: u16 = 4;
const DELAY_MAX: u16 = 6000;
const FINAL_PAUSE: u16 = 250;
/// The most frames that a move is spread over, and the most tokens for which that is done.
const GLIDE_FRAMES_MAX: u64 = 4;
const GLIDING_TOKENS_MAX: usize = 500;

pub(super) fn make(reel: &mut Reel, options: &Options) -> Result<Export> {
    reel.ticks = options.tick.unwrap_or(*reel.ticks.start())..=*reel.ticks.end();
    let samples = spread(reel, SAMPLES).into_iter().map(|tick| reel.shot(tick, 0));
    let samples: Vec<Shot> = samples.collect::<Result<_>>()?;
    let mut sheet = Sheet::new(options.width.unwrap_or(WIDTH), &samples);
    drop(samples);
    let [width, height] = sheet.size();

    let seconds = match options.duration {
        Some(duration) => duration.as_secs_f64(),
        None => (reel.seconds_a_tick()? * reel.span() as f64).min(SECONDS_MAX),
    };
    let frames = u64::from(options.frames.unwrap_or(FRAMES))
        .min(PIXELS_MAX / u64::from(width * height))
        .min(((seconds * 100.0) as u64 / u64::from(DELAY_MIN)).saturating_add(1))
        .max(2);
    let ticks = spread(reel, frames);
    let thinning = reel.thinning(ticks.len() as u64);
    sheet.footnote.clone_from(&thinning);
    let gaps = (ticks.len() as u64 - 1).max(1);
    let (frames_a_tick, delay) = ((frames - 1) / gaps, seconds * 100.0 / gaps as f64);
    let share = |parts: u64| ((delay / parts as f64).round() as u16).clamp(DELAY_MIN, DELAY_MAX);

    let mut animation = Animation::new([width as u16, height as u16]);
    let mut previous: Option<Shot> = None;
    for &tick in &ticks {
        let parts = match tick < *reel.ticks.end() && frames_a_tick > 1 {
            true => reel.steps_after(tick)?,
            false => 1,
        };
        let (steps, parts) = (parts, parts.min(frames_a_tick));
        for part in 0..parts {
            let shot =
                reel.shot(tick, (u128::from(steps) * u128::from(part) / u128::from(parts)) as u64)?;
            let earlier = previous.as_ref().map(|shot| &shot.frame).filter(|earlier| {
                thinning.is_none()
                    && shot.frame.tokens.len() <= GLIDING_TOKENS_MAX
                    && has_motion(earlier, &shot.frame)
            });
            let glide = earlier.map_or(1, |_| (frames_a_tick / parts).min(GLIDE_FRAMES_MAX));
            for frame in 1..glide {
                let motion = earlier.map(|earlier| (earlier, frame as f32 / glide as f32));
                animation.push(sheet.draw(reel, &shot, motion).pixels(), DELAY_MIN);
            }
            let rest = share(parts).saturating_sub((glide - 1) as u16 * DELAY_MIN).max(DELAY_MIN);
            animation.push(sheet.draw(reel, &shot, None).pixels(), rest);
            previous = Some(shot);
        }
    }
    animation.hold(FINAL_PAUSE);
    Ok(Export {
        bytes: animation.encode().map_err(cannot_encode)?,
        ticks: reel.ticks.clone(),
        ticks_shown: ticks.len() as u64,
        omissions: Vec::from_iter(thinning),
    })
}

/// At most `count` ticks, which is 2 or more: the last, and others at one stride from the first.
fn spread(reel: &Reel, count: u64) -> Vec<u64> {
    let (first, last) = reel.ticks.clone().into_inner();
    let stride = reel.span().div_ceil(count - 1).max(1);
    (first..last).step_by(stride as usize).chain([last]).collect()
}
