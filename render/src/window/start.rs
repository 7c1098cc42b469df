//! Connects Bevy to the display and the graphics card, or says which of them is missing.

use std::{env, panic, time::Duration};

use bevy::{
    DefaultPlugins,
    app::{App, PluginGroup, TerminalCtrlCHandlerPlugin},
    render::{RenderPlugin, renderer::initialize_renderer, settings::WgpuSettings},
    tasks::block_on,
    window::{ExitCondition, WindowPlugin},
    winit::{UpdateMode, WinitSettings},
};
use tickwright_core::{Problem, Result};

use super::gpu::GpuPlugin;

const NO_DISPLAY_HELP: &str = "the window needs X11 or XWayland, and on Debian the packages \
    libxkbcommon-x11-0, libxcursor1 and libxi6; or leave out `--window` to use the terminal";
const NO_DRIVER_HELP: &str = "install a Vulkan driver: on Debian, mesa-vulkan-drivers works even \
    with no graphics card; or leave out `--window` to use the terminal";

/// An app that has no window yet, and sleeps until something happens.
pub(super) fn connect() -> Result<App> {
    let refuse = |cause: &str, help: &str| {
        let help = cfg!(target_os = "linux").then(|| help.to_owned());
        Problem::new(format!("cannot open a window: {cause}")).with_help(help)
    };
    if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(refuse("there is no display (DISPLAY is not set)", NO_DISPLAY_HELP).into());
    }
    let graphics = quietly(|| {
        let settings = WgpuSettings::default();
        block_on(initialize_renderer(settings.backends.unwrap_or_default(), None, &settings))
    });
    let graphics = graphics.map_err(|_| refuse("no graphics driver works", NO_DRIVER_HELP))?;
    let windows = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        close_when_requested: false,
        ..Default::default()
    };
    let plugins = DefaultPlugins
        .set(windows)
        .set(RenderPlugin { render_creation: graphics.into(), ..Default::default() })
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    quietly(|| _ = app.add_plugins((plugins, GpuPlugin))).map_err(|cause| {
        let cause = match env::var("DISPLAY") {
            Ok(name) if cause.contains("XOpenDisplayFailed") => {
                format!("the display `{name}` does not answer")
            }
            _ => cause,
        };
        refuse(&cause, NO_DISPLAY_HELP)
    })?;
    // Bevy spins on a wait too long to add to the clock, so this is merely long.
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(24 * 60 * 60));
    app.insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep });
    Ok(app)
}

/// Bevy reports what a machine lacks by panicking. Gives the panic's first line.
fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let done = panic::catch_unwind(panic::AssertUnwindSafe(work));
    panic::set_hook(hook);
    done.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        text.and_then(|text| text.lines().next()).unwrap_or("Bevy did not start").to_owned()
    })
}
