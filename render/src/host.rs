//! Choosing where an app runs.

use std::path::PathBuf;

use clap::Args;
use tickwright_core::Result;

#[cfg(feature = "window")]
use crate::window;
use crate::{App, terminal};

/// The flags of every command that runs an [`App`].
#[derive(Args, Clone, Debug, Default)]
pub struct HostOptions {
    /// Open a window instead of using the terminal
    #[arg(long)]
    pub window: bool,

    /// Save a picture of the window as a PNG file, and close it
    #[arg(long, value_name = "FILE", requires = "window")]
    pub screenshot: Option<PathBuf>,
}

impl HostOptions {
    /// Fails as [`run`] would if there is nowhere to run. Call it before creating any file.
    pub fn check(&self) -> Result<()> {
        if self.window { window::check(self.screenshot.as_deref()) } else { terminal::check() }
    }
}

/// Runs an app until it quits or is closed, and gives it back. After a signal that ends programs,
/// the app gets [`Event::Close`](crate::Event::Close) and is dropped, and the process then ends.
pub fn run<A: App + 'static>(app: A, options: &HostOptions) -> Result<A> {
    options.check()?;
    if options.window {
        window::run(app, options.screenshot.as_deref())
    } else {
        terminal::run(app)
    }
}

#[cfg(not(feature = "window"))]
mod window {
    use std::path::Path;

    use tickwright_core::{Problem, Result};

    pub(super) fn check(_: Option<&Path>) -> Result<()> {
        let message = "`--window` needs the cargo feature `render`, which this build lacks";
        let help = "build with it: `cargo install --locked --path . --features render`; or leave \
                    out `--window`";
        Err(Problem::new(message).with_help(help.to_owned()).into())
    }

    pub(super) fn run<A>(app: A, screenshot: Option<&Path>) -> Result<A> {
        check(screenshot).map(|()| app)
    }
}
