//! Pixel adventures: a hero walks maps whose every pixel is an entity, talks to characters, attends
//! lessons and uses a shell, while a calendar runs. A `Quest(...)` scenario and its tables hold
//! the whole of a quest; docs/quest-authoring.md describes them.
//!
//! Each tick takes one [`Input`]. A front end sends `wait` [`TICKS_PER_SECOND`] times a second
//! while the [`Prompt`] is [`Free`](Prompt::Free), and shows the [`View`].

#[doc(hidden)]
pub mod atlas;
mod calendar;
mod game;
mod geometry;
mod input;
mod story;

pub use calendar::TICKS_PER_SECOND;
#[doc(hidden)]
pub use game::Terminal;
pub use game::{Ending, Prompt, Quest, View};
pub use geometry::Direction;
pub use input::Input;
pub use story::source::Credit;
#[doc(hidden)]
pub use tickwright_shell as shell;
