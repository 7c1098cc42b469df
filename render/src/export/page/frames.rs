//! Frames as the page's script reads them (run.js).

use serde::Serialize;
use tickwright_core::frame::{Cell, Frame, Grid, Layout, Region, Stroke, Token};

use super::shared::{Shared, to_json};

const TOKENS_MAX: usize = 20_000;
const LINKS_MAX: usize = 2000;
const ROWS_MAX: usize = 200;
const CELLS_MAX: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Frames {
    /// The cells of the last grid.
    cells: Vec<Cell>,
}

/// Every `u32` but a token's id is a position among the shared values.
#[derive(Serialize)]
struct Encoded<'a> {
    layout: Layout,
    bounds: Region,
    grid: Option<EncodedGrid<'a>>,
    /// From x and y, to x and y, colour, and whether it is dotted.
    links: Vec<([i32; 4], u32, bool)>,
    /// Its look, then x, y and height, and its bar.
    tokens: Vec<(u32, i32, i32, i32, Option<u32>)>,
    labels: u32,
    /// Title, whether it is wide, rows, and how many more rows there were.
    panels: Vec<(&'a str, bool, Vec<u32>, usize)>,
}

#[derive(Serialize)]
struct EncodedGrid<'a> {
    region: Region,
    list: Option<&'a str>,
    /// How many squares wide and tall a cell is.
    block: u32,
    length: usize,
    /// In pairs: how many cells are as in the last grid, and the one after them.
    changes: Vec<u32>,
}

impl Frames {
    pub fn encode(&mut self, frame: &Frame, shared: &mut Shared) -> String {
        let stride = shared.sampling(frame.tokens.len(), TOKENS_MAX, "tokens");
        let link_stride = shared.sampling(frame.links.len(), LINKS_MAX, "links");
        let tokens = frame.tokens.iter().filter(|token| token.id.is_multiple_of(stride));
        let tokens =
            tokens.map(|Token { id, at, height, shape, colour, text, caption, bar, pick }| {
                let look = shared.put(&(id, shape, colour, text, caption, pick));
                (look, at.x, at.y, *height, bar.map(|bar| shared.put(&bar)))
            });
        let tokens = tokens.collect();
        let links = frame.links.iter().step_by(link_stride as usize).map(|link| {
            let ends = [link.from.x, link.from.y, link.to.x, link.to.y];
            (ends, shared.put(&link.colour), link.stroke == Stroke::Dotted)
        });
        let links = links.collect();
        let panels = frame.panels.iter().map(|panel| {
            let rows = panel.rows.iter().take(ROWS_MAX).map(|row| {
                let spans = row.spans.iter().map(|span| (&span.text, span.colour, span.is_bold));
                shared.put(&(Vec::from_iter(spans), row.bar, row.is_current, &row.pick))
            });
            (
                &*panel.title,
                panel.is_wide,
                rows.collect(),
                panel.rows.len().saturating_sub(ROWS_MAX),
            )
        });
        let panels = panels.collect();
        let grid = frame.grid.as_ref().map(|grid| self.grid(grid, shared));
        let (layout, bounds, labels) = (frame.layout, frame.bounds, shared.put(&frame.labels));
        to_json(&Encoded { layout, bounds, grid, links, tokens, labels, panels })
    }

    fn grid<'a>(&mut self, grid: &'a Grid, shared: &mut Shared) -> EncodedGrid<'a> {
        let (block, cells) = match grid.cells.len().div_ceil(CELLS_MAX) {
            ..=1 => (1, grid.cells.clone()),
            excess => {
                let omission = format!("the map is coarser, as it has over {CELLS_MAX} squares");
                shared.omissions.insert(omission);
                let block = (excess - 1).isqrt() + 1;
                (block as u32, coarsen(grid, block))
            }
        };
        let (mut changes, mut next) = (Vec::new(), 0);
        for (position, cell) in cells.iter().enumerate() {
            if self.cells.get(position) != Some(cell) {
                changes.extend([(position - next) as u32, shared.put(cell)]);
                next = position + 1;
            }
        }
        self.cells = cells;
        let (region, list, length) = (grid.region, grid.list.as_deref(), self.cells.len());
        EncodedGrid { region, list, block, length, changes }
    }
}

/// The lightest cell of each block, so that a small thing on dark ground is not lost.
fn coarsen(grid: &Grid, block: usize) -> Vec<Cell> {
    let width = (grid.region.width as usize).max(1);
    let bands = grid.cells.chunks(width * block);
    let blocks = bands.flat_map(|band| {
        (0..width).step_by(block).filter_map(move |left| {
            let cells = band.chunks(width).flat_map(|row| row.iter().skip(left).take(block));
            cells.max_by_key(|cell| cell.fill.lightness()).map(|cell| Cell::plain(cell.fill))
        })
    });
    blocks.collect()
}
