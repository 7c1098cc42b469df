//! Shows a game's [`Frame`](tickwright_core::frame::Frame)s, and knows no game.
//!
//! This crate is a part of the `tickwright` program. Its Rust interface may change in any release.
//!
//! An [`App`] takes [`Event`]s and draws on a [`Screen`]: text in a grid of characters, around a
//! [`Scene`]. [`run`] hosts it in the terminal or in a window, and [`Headless`] in a test. The
//! [`Viewer`] is the app that watches a run.

mod app;
mod camera;
pub mod export;
mod headless;
mod host;
mod paint;
#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "some of it is for a window"))]
mod picture;
mod screen;
#[cfg(any(test, feature = "window"))]
mod stage;
mod terminal;
mod viewer;
pub mod widgets;
#[cfg(feature = "window")]
mod window;

pub use app::{App, Button, Event, Flow, Key, Mouse, MouseAction};
pub use camera::Camera;
pub use headless::Headless;
pub use host::{HostOptions, run};
pub use ratatui;
pub use screen::{Scene, Screen};
pub use viewer::Viewer;
