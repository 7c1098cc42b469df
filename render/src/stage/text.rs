//! A grid of characters as shapes. Rules and blocks are drawn exactly, so that they join up.

use ratatui::{
    buffer::{Buffer, Cell},
    style::{Color, Modifier},
};
use tickwright_core::frame::Colour;

use super::Metrics;
use crate::{
    Screen,
    picture::shape::{Area, Rgba, Shape, opaque},
    widgets::is_command,
};

pub(super) fn shapes(buffer: &Buffer, metrics: Metrics) -> Vec<Shape> {
    let ([width, height], whole) = (metrics.character(), metrics.whole());
    let (mut grounds, mut inks) = (Vec::new(), Vec::new());
    for (position, cell) in buffer.area.positions().zip(&buffer.content) {
        if Screen::is_clear(cell) {
            continue;
        }
        let area =
            Area::new(f32::from(position.x) * width, f32::from(position.y) * height, width, height);
        let (ink, ground) = colours(cell);
        // The last column and row also take the pixels that are too few for another.
        let is_last = [position.x + 1 == buffer.area.width, position.y + 1 == buffer.area.height];
        let wide = if is_last[0] { whole.width - area.x } else { width };
        let tall = if is_last[1] { whole.height - area.y } else { height };
        match grounds.last_mut() {
            Some(Shape::Rect { area: run, colour, .. })
                if *colour == ground && run.y == area.y && run.right() == area.x =>
            {
                run.width += wide;
            }
            _ => grounds.push(block(Area { width: wide, height: tall, ..area }, ground)),
        }
        write(&mut inks, cell, area, ink, metrics);
    }
    grounds.append(&mut inks);
    grounds
}

fn colours(cell: &Cell) -> (Rgba, Rgba) {
    let colour = |colour, usual| match colour {
        Color::Rgb(red, green, blue) => Colour::rgb(red, green, blue),
        _ => usual,
    };
    let (mut ink, mut ground) = (colour(cell.fg, Colour::TEXT), colour(cell.bg, Colour::GROUND));
    if cell.modifier.contains(Modifier::REVERSED) {
        (ink, ground) = (ground, ink);
    }
    if cell.modifier.contains(Modifier::DIM) {
        ink = ink.mix(ground, 40);
    }
    (opaque(ink), opaque(ground))
}

fn block(area: Area, colour: Rgba) -> Shape {
    Shape::Rect { area: area.snapped(), radius: 0.0, colour }
}

fn write(shapes: &mut Vec<Shape>, cell: &Cell, area: Area, colour: Rgba, metrics: Metrics) {
    let stroke = (area.width / 9.0).round().max(1.0);
    if cell.modifier.contains(Modifier::UNDERLINED) {
        shapes.push(block(Area { y: area.bottom() - stroke, height: stroke, ..area }, colour));
    }
    let character = cell.symbol().chars().next().unwrap_or(' ');
    if let Some([left, top, right, bottom]) = eighths(character) {
        let [across, down] = [area.width / 8.0, area.height / 8.0];
        let (x, y) = (area.x + left * across, area.y + top * down);
        shapes.push(block(Area::new(x, y, (right - left) * across, (bottom - top) * down), colour));
    } else if let Some((sides, weight)) = arms(character) {
        let stroke = stroke * weight;
        let Area { x, y, .. } = Area::around(area.centre(), stroke, stroke).snapped();
        shapes.extend(sides.chars().map(|side| {
            let arm = match side {
                'l' => Area::new(area.x, y, x + stroke - area.x, stroke),
                'r' => Area::new(x, y, area.right() - x, stroke),
                'u' => Area::new(x, area.y, stroke, y + stroke - area.y),
                _ => Area::new(x, y, stroke, area.bottom() - y),
            };
            block(arm, colour)
        }));
    } else if let Some(roundness) = ['■', '●'].iter().position(|&pip| pip == character) {
        // The font's are so wide that a row of them runs together.
        let side = area.width - 2.0 * stroke;
        let area = Area::around(area.centre(), side, side).snapped();
        shapes.push(Shape::Rect { area, radius: roundness as f32 * side / 2.0, colour });
    } else if character != ' ' {
        let shown = if is_command(character) { char::REPLACEMENT_CHARACTER } else { character };
        let (size, is_bold) = (metrics.text_size(), cell.modifier.contains(Modifier::BOLD));
        shapes.push(Shape::Text {
            at: [area.x, area.y],
            size,
            is_bold,
            colour,
            text: shown.into(),
        });
    }
}

/// A block's left, top, right and bottom, in eighths of its character.
fn eighths(character: char) -> Option<[f32; 4]> {
    let short_of_full = (u32::from(character).abs_diff('█'.into())) as f32;
    Some(match character {
        '▀' => [0.0, 0.0, 8.0, 4.0],
        '▐' => [4.0, 0.0, 8.0, 8.0],
        '▁'..='█' => [0.0, short_of_full, 8.0, 8.0],
        '▉'..='▏' => [0.0, 0.0, 8.0 - short_of_full, 8.0],
        _ => return None,
    })
}

/// The sides that a rule reaches (left, right, up, down), and how thick it is.
fn arms(character: char) -> Option<(&'static str, f32)> {
    let sides = match character {
        '─' | '━' => "lr",
        '│' | '┃' => "ud",
        '┌' | '┏' | '╭' => "rd",
        '┐' | '┓' | '╮' => "ld",
        '└' | '┗' | '╰' => "ru",
        '┘' | '┛' | '╯' => "lu",
        '├' => "udr",
        '┤' => "udl",
        '┬' => "lrd",
        '┴' => "lru",
        '┼' => "lrud",
        _ => return None,
    };
    Some((sides, if "━┃┏┓┗┛".contains(character) { 3.0 } else { 1.0 }))
}
