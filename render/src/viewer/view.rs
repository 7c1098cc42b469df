//! The camera, which fits the scene until a person zooms in.

use ratatui::layout::Rect;
use tickwright_core::frame::{Frame, Layout, Point, Region};

use crate::Camera;

#[derive(Default)]
pub(super) struct View {
    /// As it was last drawn, and moved since.
    camera: Option<Camera>,
    is_zoomed: bool,
    /// What it keeps in view. Only when that moves does the view follow, so it can be panned away.
    subject: Option<Point>,
}

impl View {
    pub fn camera(&mut self, frame: &Frame, area: Rect, subject: Option<Point>) -> Camera {
        let mut camera = Camera::fill(frame, area);
        let chosen = self.camera.filter(|chosen| self.is_zoomed && chosen.scale > camera.scale);
        if let Some(Camera { centre, scale, .. }) = chosen {
            camera = Camera { centre, scale, ..camera };
            if let Some(square) = subject.filter(|&square| !camera.region().contains(square))
                && subject != self.subject
            {
                camera.follow(square);
            }
            match frame.layout {
                // Those at the edge of a field need room for their names.
                Layout::Field => keep_centre_in(&mut camera, frame.bounds),
                _ => camera.confine(frame.bounds),
            }
        }
        *self = Self { camera: Some(camera), is_zoomed: chosen.is_some(), subject };
        camera
    }

    /// What a game must draw; `None` for all.
    pub fn region(&self) -> Option<Region> {
        self.camera.filter(|_| self.is_zoomed).map(|camera| camera.region())
    }

    pub fn last(&self) -> Option<Camera> {
        self.camera
    }

    pub fn is_zoomed(&self) -> bool {
        self.is_zoomed
    }

    pub fn fit(&mut self) {
        self.is_zoomed = false;
    }

    /// Before zooming in, centres what is wanted: its subject, or else the thick of a field.
    pub fn aim(&mut self, frame: &Frame) {
        let Some(camera) = &mut self.camera else { return };
        let seen = camera.region();
        let thick = || {
            let places = frame.tokens.iter().map(|token| token.at);
            let mut places = Vec::from_iter(places.filter(|&at| seen.contains(at)));
            let middle = places.len().checked_sub(1)? / 2;
            let x = places.select_nth_unstable_by_key(middle, |at| at.x).1.x;
            Some(Point::new(x, places.select_nth_unstable_by_key(middle, |at| at.y).1.y))
        };
        let subject = self.subject.filter(|&square| seen.contains(square));
        let wanted = subject.or_else(|| (frame.layout == Layout::Field).then(thick)?);
        wanted.into_iter().for_each(|square| camera.centre_on(square));
    }

    /// Around a place on the screen, or else the middle.
    pub fn zoom(&mut self, closer: bool, around: Option<(f64, f64)>) {
        let Some(camera) = &mut self.camera else { return };
        camera.zoom(closer, around);
        self.is_zoomed = true;
    }

    pub fn pan(&mut self, columns: f64, rows: f64) {
        self.camera.iter_mut().for_each(|camera| camera.pan(columns, rows));
    }

    /// By a sixth of the view, so many times.
    pub fn nudge(&mut self, across: f64, down: f64) {
        let area = self.camera.map(|camera| camera.area).unwrap_or_default();
        let sixth = |length: u16| f64::from(length.div_ceil(6));
        self.pan(across * sixth(area.width), down * sixth(area.height));
    }
}

fn keep_centre_in(camera: &mut Camera, Region { x, y, width, height }: Region) {
    let within = |centre: f64, start: i32, length: u32| {
        centre.clamp(start.into(), f64::from(start) + f64::from(length))
    };
    camera.centre = (within(camera.centre.0, x, width), within(camera.centre.1, y, height));
}
