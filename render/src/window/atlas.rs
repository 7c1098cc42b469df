//! Where each character's coverage map lies in the graphics card's one texture.

use std::collections::HashMap;

use crate::picture::glyphs::Glyphs;

/// The width and the height of the texture.
pub(super) const SIDE: u32 = 2048;

/// Larger text keeps its spacing, and is drawn at this size.
const SIZE_MAX: f32 = 320.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub at: [u32; 2],
    pub size: [u32; 2],
    /// From the top left of the character's box.
    pub offset: [f32; 2],
}

/// A coverage map that the texture does not hold yet.
pub(super) struct Patch {
    pub slot: Slot,
    pub coverage: Vec<u8>,
}

/// Filled in rows, from the top.
pub(super) struct Atlas {
    glyphs: Glyphs,
    slots: HashMap<(char, u32, bool), Slot>,
    next: [u32; 2],
    row_height: u32,
    pub patches: Vec<Patch>,
    /// Whether a character was left out for lack of room.
    pub is_full: bool,
}

impl Atlas {
    pub fn new() -> Self {
        Self {
            glyphs: Glyphs::new(),
            slots: HashMap::new(),
            next: [0, 0],
            row_height: 0,
            patches: Vec::new(),
            is_full: false,
        }
    }

    /// `None` if there is nothing to draw.
    pub fn slot(&mut self, character: char, size: f32, is_bold: bool) -> Option<Slot> {
        // Zooming passes through countless sizes, which need not each have their own letters.
        let size = (size.min(SIZE_MAX) * 2.0).round() / 2.0;
        let key = (character, size.to_bits(), is_bold);
        let slot = match self.slots.get(&key) {
            Some(slot) => *slot,
            None => {
                let slot = self.add(character, size, is_bold)?;
                *self.slots.entry(key).or_insert(slot)
            }
        };
        (slot.size[0] > 0).then_some(slot)
    }

    fn add(&mut self, character: char, size: f32, is_bold: bool) -> Option<Slot> {
        let glyph = self.glyphs.get(character, size, is_bold);
        if glyph.coverage.is_empty() {
            return Some(Slot::default());
        }
        let [width, height] = [glyph.width, glyph.coverage.len() / glyph.width].map(|n| n as u32);
        if self.next[0] + width > SIDE {
            self.next = [0, self.next[1] + std::mem::take(&mut self.row_height)];
        }
        if self.next[1] + height > SIDE {
            self.is_full = true;
            return None;
        }
        let offset = [glyph.left as f32, glyph.top as f32];
        let slot = Slot { at: self.next, size: [width, height], offset };
        self.next[0] += width;
        self.row_height = self.row_height.max(height);
        self.patches.push(Patch { slot, coverage: glyph.coverage.clone() });
        Some(slot)
    }
}
