//! Colours, and the palette that the games share.

use serde::{Deserialize, Serialize};

/// An sRGB colour, as `0xRRGGBB`. Pictures are drawn on [`Colour::GROUND`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Colour(pub u32);

impl Colour {
    /// What is behind a scene.
    pub const GROUND: Self = Self(0x0f131a);
    /// Ordinary text.
    pub const TEXT: Self = Self(0xd8dee9);
    /// Text that matters less.
    pub const MUTED: Self = Self(0x8691a5);
    /// What is selected or current.
    pub const ACCENT: Self = Self(0xffd866);
    /// Health and success.
    pub const GOOD: Self = Self(0x7ddc8a);
    /// Harm and refusal.
    pub const BAD: Self = Self(0xff6670);
    /// White.
    pub const WHITE: Self = Self(0xffffff);

    /// From red, green and blue.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// Red, green and blue.
    pub const fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// The colour of a team. Give it [`Shape::team`](super::Shape::team) too: not everyone sees hue.
    pub const fn team(number: usize) -> Self {
        const TEAMS: [u32; 10] = [
            0x6cc7ff, 0xf2762e, 0x5fd7a0, 0xd87be0, 0xf5e663, 0x8c8cff, 0xff8fa3, 0x2fb3b3,
            0xc9a27a, 0xe8e8e8,
        ];
        Self(TEAMS[number % TEAMS.len()])
    }

    /// This colour, moved `percent` of the way to `other`.
    pub fn mix(self, other: Self, percent: u32) -> Self {
        let (from, to, percent) = (self.channels(), other.channels(), percent.min(100));
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let sum = u32::from(from[channel]) * (100 - percent) + u32::from(to[channel]) * percent;
            (sum / 100) as u8
        });
        Self::rgb(red, green, blue)
    }

    /// How light it looks, from 0 to 255.
    pub fn lightness(self) -> u8 {
        let [red, green, blue] = self.channels().map(u32::from);
        ((299 * red + 587 * green + 114 * blue) / 1000) as u8
    }

    /// Dark or white, whichever can be read on this colour.
    pub fn ink(self) -> Self {
        if self.lightness() > 130 { Self::GROUND } else { Self::WHITE }
    }
}
