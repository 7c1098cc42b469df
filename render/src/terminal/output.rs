//! Sends the terminal the characters that changed, in the colours that it has.

use std::{
    env,
    fmt::Write as _,
    io::{self, Write},
};

use ratatui::{
    buffer::{Buffer, Cell},
    style::{Color, Modifier},
};

use crate::Screen;

/// Between these a terminal that knows them shows nothing, so that a frame appears whole.
const BEGIN_UPDATE: &str = "\x1b[?2026h";
const END_UPDATE: &str = "\x1b[?2026l";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Depth {
    None,
    Indexed,
    True,
}

impl Depth {
    fn of(variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name| variable(name).unwrap_or_default();
        let terminal = value("TERM");
        if !value("NO_COLOR").is_empty()
            || terminal.starts_with("vt")
            || terminal.ends_with("-mono")
        {
            Self::None
        } else if ["truecolor", "24bit"].contains(&value("COLORTERM").as_str())
            || terminal.ends_with("-direct")
            || !value("WT_SESSION").is_empty()
        {
            Self::True
        } else {
            Self::Indexed
        }
    }
}

pub(super) struct Output {
    depth: Depth,
    shown: Option<Buffer>,
}

impl Output {
    pub(super) fn new() -> Self {
        Self { depth: Depth::of(|name| env::var(name).ok()), shown: None }
    }

    /// Makes the next screen be sent whole.
    pub(super) fn forget(&mut self) {
        self.shown = None;
    }

    pub(super) fn show(&mut self, screen: Screen) -> io::Result<()> {
        let changes = self.changes(screen.flatten(self.depth != Depth::None));
        if changes.is_empty() {
            return Ok(());
        }
        let mut out = io::stdout().lock();
        write!(out, "{BEGIN_UPDATE}{changes}{END_UPDATE}")?;
        out.flush()
    }

    fn changes(&mut self, next: Buffer) -> String {
        let mut text = String::new();
        let shown =
            self.shown.take().filter(|shown| shown.area == next.area).unwrap_or_else(|| {
                text += "\x1b[0m\x1b[2J";
                Buffer::empty(next.area)
            });
        let (mut cursor, mut pen) = (None, None);
        for (column, row, cell) in shown.diff(&next) {
            if cursor != Some((column, row)) {
                let _ = write!(text, "\x1b[{};{}H", row + 1, column + 1);
            }
            let style = Some((cell.fg, cell.bg, cell.modifier));
            if std::mem::replace(&mut pen, style) != style {
                self.write_style(&mut text, cell);
            }
            text += cell.symbol();
            // Terminals disagree on the width of much beyond the alphabets and box drawing.
            let is_narrow =
                cell.symbol().chars().all(|c| matches!(c, ' '..='\u{2ff}' | '─'..='◿' | '⠀'..='⣿'));
            cursor = is_narrow.then_some((column + 1, row));
        }
        self.shown = Some(next);
        text
    }

    fn write_style(&self, text: &mut String, cell: &Cell) {
        *text += "\x1b[0";
        let modifiers = [
            (Modifier::BOLD, ";1"),
            (Modifier::DIM, ";2"),
            (Modifier::ITALIC, ";3"),
            (Modifier::UNDERLINED, ";4"),
            (Modifier::REVERSED, ";7"),
        ];
        text.extend(
            modifiers.iter().filter(|(bit, _)| cell.modifier.contains(*bit)).map(|(_, code)| *code),
        );
        for (layer, colour) in [(38, cell.fg), (48, cell.bg)] {
            let _ = match (self.depth, colour) {
                (Depth::True, Color::Rgb(r, g, b)) => write!(text, ";{layer};2;{r};{g};{b}"),
                (Depth::Indexed, Color::Rgb(r, g, b)) => {
                    write!(text, ";{layer};5;{}", nearest([r, g, b]))
                }
                _ => Ok(()),
            };
        }
        text.push('m');
    }
}

pub(crate) fn whole_output(buffer: Buffer) -> String {
    Output { depth: Depth::True, shown: None }.changes(buffer)
}

/// The nearest of the 240 colours that do not depend on a theme: a cube, and then greys.
fn nearest(colour: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let steps = colour.map(|channel| {
        (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(channel)).unwrap_or(0_u8)
    });
    let mean = colour.iter().map(|&channel| u32::from(channel)).sum::<u32>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let error = |other: [u8; 3]| -> u32 {
        colour.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    // The cube's steps are so coarse that it would turn a tinted grey into a colour.
    let is_tint = colour.iter().all(|&channel| u32::from(channel).abs_diff(mean) <= 20);
    if is_tint && (8..=238).contains(&mean)
        || error([8 + 10 * grey; 3]) < error(steps.map(|step| LEVELS[usize::from(step)]))
    {
        232 + grey
    } else {
        16 + 36 * steps[0] + 6 * steps[1] + steps[2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_chooses_the_colours() {
        let depth = |pairs: &[(&str, &str)]| {
            Depth::of(|name| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()))
        };
        assert_eq!(depth(&[("TERM", "xterm-256color")]), Depth::Indexed);
        assert_eq!(depth(&[("COLORTERM", "truecolor"), ("NO_COLOR", "")]), Depth::True);
        assert_eq!(depth(&[("COLORTERM", "truecolor"), ("NO_COLOR", "1")]), Depth::None);
        assert_eq!(depth(&[("TERM", "vt100")]), Depth::None);
    }

    #[test]
    fn colours_of_the_palette_map_to_themselves() {
        let known = [([0, 0, 0], 16), ([255, 135, 0], 208), ([255; 3], 231), ([128; 3], 244)];
        assert_eq!(nearest([0x86, 0x91, 0xa5]), 246, "a bluish grey stays grey");
        known.into_iter().for_each(|(colour, index)| assert_eq!(nearest(colour), index));
    }

    #[test]
    fn each_depth_gets_its_own_codes_and_only_changes_are_sent() {
        let mut buffer = Buffer::with_lines(["a"]);
        buffer[(0, 0)].set_fg(Color::Rgb(255, 135, 0));
        for (depth, code) in
            [(Depth::True, ";38;2;255;135;0"), (Depth::Indexed, ";38;5;208"), (Depth::None, "")]
        {
            let mut output = Output { depth, shown: None };
            assert!(output.changes(buffer.clone()).ends_with(&format!("\x1b[1;1H\x1b[0{code}ma")));
            assert_eq!(output.changes(buffer.clone()), "");
        }
    }
}
