//! How the screen is shared out. A part that there is no room for gets an empty rectangle.

use ratatui::layout::Rect;
use tickwright_core::frame::Panel;

/// The scene keeps at least this much before any panel gets room.
const SCENE_MIN: (u16, u16) = (36, 8);

/// What there is to show.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Contents {
    pub has_scene: bool,
    pub has_side: bool,
    pub has_lower: bool,
    /// How many rows the side panels would like.
    pub side_rows: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Regions {
    pub title: Rect,
    pub scene: Rect,
    /// If this is empty, the panels for it share `lower`.
    pub side: Rect,
    pub lower: Rect,
    pub track: Rect,
    pub status: Rect,
    pub buttons: Rect,
}

impl Regions {
    pub fn of(screen: Rect, contents: Contents) -> Self {
        let mut rest = screen;
        let line_if = |least: u16| u16::from(screen.height >= least);
        let buttons = cut_bottom(&mut rest, line_if(10));
        let status = cut_bottom(&mut rest, line_if(1));
        let track = cut_bottom(&mut rest, line_if(6));
        let title = Rect { height: line_if(8), ..rest };
        (rest.y, rest.height) = (rest.y + title.height, rest.height - title.height);

        let side_width = Panel::COLUMNS as u16 + if screen.width >= 150 { 10 } else { 2 };
        let has_room = rest.width >= SCENE_MIN.0 + side_width;
        let width = if contents.has_side && has_room { side_width } else { 0 };
        let lower_height = match contents {
            Contents { has_scene: false, .. } => 0,
            Contents { has_side: true, .. } if !has_room => rest.height * 2 / 5,
            Contents { has_lower: true, .. } => (rest.height / 4).clamp(5, 10),
            _ => 0,
        };
        let lower_height = lower_height.min(rest.height.saturating_sub(SCENE_MIN.1));
        let lower_height = if lower_height < 2 { 0 } else { lower_height };
        // Logs have long lines, so where height is to spare they run under the side panels too.
        let is_tall = usize::from(rest.height - lower_height) >= contents.side_rows.min(22);
        let mut lower = cut_bottom(&mut rest, if is_tall { lower_height } else { 0 });
        rest.width -= width;
        let side = Rect { x: rest.right(), width, ..rest };
        if !contents.has_scene {
            lower = std::mem::take(&mut rest);
        } else if !is_tall {
            lower = cut_bottom(&mut rest, lower_height);
        }
        Self { title, scene: rest, side, lower, track, status, buttons }
    }
}

/// Takes up to so many rows off the bottom of `area`.
pub(super) fn cut_bottom(area: &mut Rect, rows: u16) -> Rect {
    let height = rows.min(area.height);
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}
