//! A screen in pixels, as a window shows it: the scene in motion, and the text over it.

#[cfg(test)]
mod tests;
mod text;

use std::time::{Duration, Instant};

use crate::{
    Scene, Screen,
    picture::{
        scene,
        shape::{ADVANCE, Area, Shape},
    },
};

/// Shapes that are cut off at the edges of an area.
pub(crate) struct Layer {
    pub clip: Area,
    pub shapes: Vec<Shape>,
}

/// How a window's pixels are divided into characters, each twice as tall as wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metrics {
    /// The window's width and height.
    pub size: [u32; 2],
    pub column_width: u32,
}

impl Metrics {
    /// The width and height of a character.
    pub fn character(self) -> [f32; 2] {
        [self.column_width as f32, 2.0 * self.column_width as f32]
    }

    pub fn blank_screen(self) -> Screen {
        let count = |pixels: u32, each: u32| (pixels / each).clamp(1, 1000) as u16;
        let [width, height] = self.size;
        Screen::new(count(width, self.column_width), count(height, 2 * self.column_width))
    }

    fn text_size(self) -> f32 {
        self.column_width as f32 / ADVANCE
    }

    fn whole(self) -> Area {
        Area::new(0.0, 0.0, self.size[0] as f32, self.size[1] as f32)
    }
}

/// Remembers the last scene, so that the next can glide from it.
#[derive(Default)]
pub(crate) struct Stage {
    shown: Option<Scene>,
    glide: Option<Glide>,
}

struct Glide {
    from: Scene,
    /// How far the camera went with the tokens, in columns and rows.
    shift: (f64, f64),
    start: Instant,
    length: Duration,
}

impl Stage {
    /// Whether the last picture was on the way to another.
    pub fn is_moving(&self) -> bool {
        self.glide.is_some()
    }

    /// The lowest first.
    pub fn layers(&mut self, screen: &Screen, metrics: Metrics, now: Instant) -> Vec<Layer> {
        self.follow(screen.scene.as_ref(), now);
        let text = Layer { clip: metrics.whole(), shapes: text::shapes(&screen.buffer, metrics) };
        let scene = screen.scene.as_ref().map(|scene| self.scene(scene, metrics, now));
        scene.into_iter().chain([text]).collect()
    }

    fn follow(&mut self, scene: Option<&Scene>, now: Instant) {
        self.glide.take_if(|glide| now >= glide.start + glide.length);
        let earlier = std::mem::replace(&mut self.shown, scene.cloned());
        let Some((from, scene)) = earlier.zip(scene) else { return self.glide = None };
        if std::sync::Arc::ptr_eq(&from.frame, &scene.frame) {
            return;
        }
        let has_losses = scene.frame.tokens.len() < from.frame.tokens.len();
        if has_losses || scene::has_motion(&from.frame, &scene.frame) {
            let (was, is) = (from.camera.to_screen(0.0, 0.0), scene.camera.to_screen(0.0, 0.0));
            let is_same_zoom = from.camera.scale == scene.camera.scale;
            let shift = if is_same_zoom { (is.0 - was.0, is.1 - was.1) } else { (0.0, 0.0) };
            let glide = Glide { from, shift, start: now, length: scene.glide };
            self.glide = Some(glide).filter(|glide| !glide.length.is_zero());
        }
    }

    fn scene(&self, shown: &Scene, metrics: Metrics, now: Instant) -> Layer {
        let mut lens = shown.lens(metrics.column_width as f32);
        let previous = self.glide.as_ref().map(|glide| {
            let share = (now - glide.start).div_duration_f32(glide.length);
            let behind = metrics.character().map(|pixels| f64::from(pixels * (1.0 - share)));
            lens.origin[0] -= (glide.shift.0 * behind[0]).round();
            lens.origin[1] -= (glide.shift.1 * behind[1]).round();
            (&*glide.from.frame, share)
        });
        let mut shapes = scene::shapes(&shown.frame, previous, &lens);
        shapes.extend(shown.highlight.map(|square| scene::highlight(&shown.frame, square, &lens)));
        Layer { clip: lens.area, shapes }
    }
}
