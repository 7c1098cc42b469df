//! Images to a GIF. It has one palette, and each frame holds only what changed.

use std::{borrow::Cow, collections::BTreeMap};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::palette::{Palette, Rgb};
use crate::picture::shape::Rgba;

/// One index is kept for "as before".
const COLOURS_MAX: usize = 255;

/// Pixels of one colour, in reading order.
struct Run {
    start: u32,
    length: u8,
    colour: Rgb,
}

struct Still {
    changes: Vec<Run>,
    hundredths: u16,
}

/// The palette must suit every frame, so they wait here as lists of changes.
pub(super) struct Animation {
    size: [u16; 2],
    last: Vec<Rgba>,
    stills: Vec<Still>,
    counts: BTreeMap<Rgb, u64>,
}

impl Animation {
    pub fn new(size: [u16; 2]) -> Self {
        // No pixel of a canvas is transparent, so the first frame differs everywhere.
        let last = vec![[0; 4]; usize::from(size[0]) * usize::from(size[1])];
        Self { size, last, stills: Vec::new(), counts: BTreeMap::new() }
    }

    /// Adds an image, to be shown for so many hundredths of a second.
    pub fn push(&mut self, pixels: &[Rgba], hundredths: u16) {
        let mut changes: Vec<Run> = Vec::new();
        let pairs = (0..).zip(pixels.iter().zip(&self.last));
        for (start, (&[red, green, blue, _], _)) in pairs.filter(|(_, (new, old))| new != old) {
            let colour = [red, green, blue];
            match changes.last_mut() {
                Some(run)
                    if run.colour == colour
                        && run.start + u32::from(run.length) == start
                        && run.length < u8::MAX =>
                {
                    run.length += 1;
                }
                _ => changes.push(Run { start, length: 1, colour }),
            }
        }
        for run in &changes {
            *self.counts.entry(run.colour).or_default() += u64::from(run.length);
        }
        self.last.copy_from_slice(pixels);
        changes.shrink_to_fit();
        self.stills.push(Still { changes, hundredths });
    }

    /// Shows the last image for longer.
    pub fn hold(&mut self, hundredths: u16) {
        if let Some(last) = self.stills.last_mut() {
            last.hundredths = last.hundredths.saturating_add(hundredths);
        }
    }

    pub fn encode(self) -> Result<Vec<u8>, EncodingError> {
        let mut palette = Palette::choose(&self.counts, COLOURS_MAX);
        let unchanged = palette.colours.len() as u8;
        let table = [palette.colours.as_flattened(), &[0; 3]].concat();
        let mut shown = vec![unchanged; self.last.len()];
        let mut frames: Vec<Frame> = Vec::new();
        for still in &self.stills {
            let mut next = shown.clone();
            for run in &still.changes {
                next[run.start as usize..][..run.length.into()].fill(palette.index(run.colour));
            }
            frames.extend(difference(&shown, &next, self.size[0].into(), unchanged));
            if let Some(frame) = frames.last_mut() {
                frame.delay = frame.delay.saturating_add(still.hundredths);
            }
            shown = next;
        }
        let mut encoder = Encoder::new(Vec::new(), self.size[0], self.size[1], &table)?;
        encoder.set_repeat(Repeat::Infinite)?;
        frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
        encoder.into_inner()
    }
}

/// The smallest rectangle that turns `old` into `new`, compressed; none if they are the same.
fn difference(old: &[u8], new: &[u8], width: usize, unchanged: u8) -> Option<Frame<'static>> {
    let rows = || old.chunks(width).zip(new.chunks(width));
    let top = rows().position(|(old, new)| old != new)?;
    let height = rows().rposition(|(old, new)| old != new)? + 1 - top;
    let changed_rows = || rows().skip(top).take(height);
    let differs = |(old, new): (&u8, &u8)| old != new;
    let left =
        changed_rows().filter_map(|(old, new)| old.iter().zip(new).position(differs)).min()?;
    let right =
        changed_rows().filter_map(|(old, new)| old.iter().zip(new).rposition(differs)).max()?;

    let compress = |is_transparent: fn(u8, u8, Option<u8>) -> bool| {
        let mut indices = Vec::with_capacity(height * (right + 1 - left));
        for (old, new) in changed_rows() {
            for (&old, &new) in old[left..=right].iter().zip(&new[left..=right]) {
                let skips = is_transparent(old, new, indices.last().copied());
                indices.push(if skips { unchanged } else { new });
            }
        }
        let mut frame = Frame {
            left: left as u16,
            top: top as u16,
            width: (right + 1 - left) as u16,
            height: height as u16,
            transparent: Some(unchanged),
            dispose: DisposalMethod::Keep,
            buffer: Cow::Owned(indices),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    };
    // Transparency suits scattered changes, but breaks up the runs of redrawn text.
    let ways = [
        compress(|old, new, _| old == new),
        compress(|old, new, last| old == new && last != Some(new)),
    ];
    ways.into_iter().min_by_key(|frame| frame.buffer.len())
}
