//! A run as a file: a picture of one tick, an animation, or a web page.

mod animation;
mod film;
mod page;
mod palette;
mod panels;
mod reel;
mod sheet;

use std::{
    ops::{Range, RangeInclusive},
    path::Path,
    time::Duration,
};

use tickwright_core::{Error, Problem, Result, Timeline};

use self::{reel::Reel, sheet::Sheet};
use crate::picture::shape::Rgba;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A picture of one tick.
    Png,
    /// An animation that loops.
    Gif,
    /// A page with a timeline and an inspector, which needs no other file.
    Html,
}

impl Format {
    /// The format that a file's name ends in, in either case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// Its usual extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Html => "html",
        }
    }
}

/// What to export. The default is the whole run, as the one who sees everything sees it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The tick of a picture (by default the last), or the one that the others start at.
    pub tick: Option<u64>,
    /// The only ticks to show.
    pub ticks: Option<Range<u64>>,
    /// One of the game's [points of view](tickwright_core::Game::points_of_view).
    pub side: Option<String>,
    /// An image's width in pixels, within [`WIDTHS`](Self::WIDTHS).
    pub width: Option<u32>,
    /// The most pictures in an animation or a page.
    pub frames: Option<u32>,
    /// How long playing it all takes.
    pub duration: Option<Duration>,
}

impl Options {
    /// The widths that an image can have.
    pub const WIDTHS: RangeInclusive<u32> = 480..=3840;
}

/// A finished file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The first and the last tick in it.
    pub ticks: RangeInclusive<u64>,
    /// How many of those it shows.
    pub ticks_shown: u64,
    /// What was left out to keep it small, a sentence each.
    pub omissions: Vec<String>,
}

const PICTURE_WIDTH: u32 = 1200;

/// Makes a file of the ticks that a timeline has so far. The same run gives the same bytes.
pub fn export(timeline: &mut Timeline, format: Format, options: &Options) -> Result<Export> {
    if options.width.is_some_and(|width| !Options::WIDTHS.contains(&width)) {
        let (least, most) = Options::WIDTHS.into_inner();
        return Err(Problem::new(format!("an image is {least} to {most} pixels wide")).into());
    }
    let mut reel = Reel::new(timeline, options)?;
    match format {
        Format::Png => {
            let tick = options.tick.unwrap_or(*reel.ticks.end());
            let bytes = picture(&mut reel, tick, options.width.unwrap_or(PICTURE_WIDTH))?;
            Ok(Export { bytes, ticks: tick..=tick, ticks_shown: 1, omissions: Vec::new() })
        }
        Format::Gif => film::make(&mut reel, options),
        Format::Html => page::make(&mut reel, options),
    }
}

fn picture(reel: &mut Reel, tick: u64, width: u32) -> Result<Vec<u8>> {
    let shot = reel.shot(tick, 0)?;
    let mut sheet = Sheet::new(width, std::slice::from_ref(&shot));
    let canvas = sheet.draw(reel, &shot, None);
    encode_png(canvas.size(), canvas.pixels()).map_err(cannot_encode)
}

pub(crate) fn encode_png(
    [width, height]: [u32; 2],
    pixels: &[Rgba],
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    // Filters suit photographs. Flat fills and repeated letters compress better as they are.
    encoder.set_filter(png::Filter::NoFilter);
    let mut channels = Vec::with_capacity(pixels.len() * 3);
    pixels.iter().for_each(|pixel| channels.extend_from_slice(&pixel[..3]));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&channels)?;
    writer.finish()?;
    Ok(bytes)
}

fn cannot_encode(cause: impl std::fmt::Display) -> Error {
    Problem::new(format!("cannot encode the export: {cause}")).into()
}
