//! A frame in pixels: first as a list of shapes, and then as an image.

mod board;
mod field;
pub(crate) mod glyphs;
mod lens;
pub(crate) mod picking;
pub(crate) mod raster;
pub(crate) mod scene;
pub(crate) mod shape;
pub(crate) mod tokens;

pub(crate) use lens::Lens;
