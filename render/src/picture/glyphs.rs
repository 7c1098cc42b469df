//! Characters as coverage maps, each made once.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};

use super::shape::LINE_HEIGHT;

/// How much of each pixel a character covers, placed from the top left of its box.
#[derive(Default)]
pub(crate) struct Glyph {
    pub left: i32,
    pub top: i32,
    pub width: usize,
    pub coverage: Vec<u8>,
}

pub(crate) struct Glyphs {
    /// Regular, then bold.
    fonts: [FontRef<'static>; 2],
    made: HashMap<(char, u32, bool), Glyph>,
}

impl Glyphs {
    pub fn new() -> Self {
        let fonts = [dejavu::sans_mono::regular(), dejavu::sans_mono::bold()];
        let fonts = fonts.map(|font| FontRef::try_from_slice(font).expect("the font is built in"));
        Self { fonts, made: HashMap::new() }
    }

    pub fn get(&mut self, character: char, size: f32, is_bold: bool) -> &Glyph {
        let [regular, bold] = &self.fonts;
        self.made.entry((character, size.to_bits(), is_bold)).or_insert_with(|| {
            // The bold face lacks some symbols.
            let font = if is_bold && bold.glyph_id(character).0 != 0 { bold } else { regular };
            make(font, character, size)
        })
    }
}

fn make(font: &FontRef, character: char, size: f32) -> Glyph {
    let scale = PxScale::from(size * LINE_HEIGHT);
    // A baseline between two rows of pixels would blur every letter.
    let baseline = point(0.0, font.as_scaled(scale).ascent().round());
    let glyph = font.glyph_id(character).with_scale_and_position(scale, baseline);
    let Some(outline) = font.outline_glyph(glyph) else { return Glyph::default() };
    let bounds = outline.px_bounds();
    let (width, height) = (bounds.width() as usize, bounds.height() as usize);
    let mut coverage = vec![0; width * height];
    outline.draw(|x, y, share| {
        // Blending in sRGB thins light strokes on a dark ground, which this curve makes up for.
        let share = share.min(1.0);
        let share = share + 0.5 * share * (1.0 - share);
        coverage[y as usize * width + x as usize] = (share * 255.0).round() as u8;
    });
    Glyph { left: bounds.min.x as i32, top: bounds.min.y as i32, width, coverage }
}
