//! The terminal host.

mod input;
mod output;
mod session;
#[cfg(unix)]
pub(crate) mod signals;

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use tickwright_core::{Problem, Result};

pub(crate) use self::output::whole_output;
use self::{output::Output, session::Session};
use crate::{App, Event, Flow, Screen};

/// The longest that a burst of events puts off drawing.
const BURST_MAX: Duration = Duration::from_millis(30);
/// The most columns and rows that are drawn on.
const SIZE_MAX: (u16, u16) = (1000, 500);

/// What wakes the host.
enum Message {
    Event(Event),
    /// The screen was lost, as after a suspension.
    Repaint,
    #[cfg(unix)]
    Suspend,
    /// A signal that ends the process.
    #[cfg(unix)]
    Fatal(i32),
}

pub(crate) fn check() -> Result<()> {
    let lack = if !io::stdout().is_terminal() {
        "standard output is not a terminal"
    } else if !io::stdin().is_terminal() {
        "standard input is not a terminal"
    } else if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        "this terminal cannot move its cursor (TERM is `dumb`)"
    } else {
        return Ok(());
    };
    let help = "run it in a terminal or with `--window`; `export` makes pictures without either";
    Err(Problem::new(format!("cannot show anything: {lack}")).with_help(help.to_owned()).into())
}

pub(crate) fn run<A: App>(mut app: A) -> Result<A> {
    let fail = |cause| Problem::new(format!("cannot use the terminal: {cause}"));
    let (session, messages) = Session::start().map_err(fail)?;
    let ended = host(&mut app, &messages);
    if !matches!(ended, Ok(Ending::Quit)) {
        app.event(Event::Close);
    }
    drop(session);
    match ended.map_err(fail)? {
        Ending::Quit | Ending::Closed => Ok(app),
        #[cfg(unix)]
        Ending::Signal(signal) => {
            drop(app);
            signals::die(signal)
        }
    }
}

enum Ending {
    Quit,
    Closed,
    #[cfg(unix)]
    Signal(i32),
}

fn host(app: &mut dyn App, messages: &Receiver<Message>) -> io::Result<Ending> {
    let mut output = Output::new();
    let mut clock = Instant::now();
    loop {
        output.show(draw(app)?)?;
        let wake_in = app.wake_in();
        let mut next = match wake_in {
            Some(time) => messages.recv_timeout(time.saturating_sub(clock.elapsed())),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        let woken = Instant::now();
        let elapsed = woken - std::mem::replace(&mut clock, woken);
        while let Ok(message) = next {
            match message {
                Message::Event(Event::Close) => return Ok(Ending::Closed),
                Message::Event(event) => {
                    if app.event(event) == Flow::Quit {
                        return Ok(Ending::Quit);
                    }
                    if event == Event::Resize {
                        output.forget();
                    }
                }
                Message::Repaint => output.forget(),
                #[cfg(unix)]
                Message::Suspend => {
                    signals::suspend()?;
                    clock = Instant::now();
                    output.forget();
                }
                #[cfg(unix)]
                Message::Fatal(signal) => return Ok(Ending::Signal(signal)),
            }
            if woken.elapsed() > BURST_MAX {
                break;
            }
            next = messages.recv_timeout(Duration::ZERO);
            // An app knows where things are from its last drawing.
            if next.is_ok() {
                draw(app)?;
            }
        }
        if wake_in.is_some() && app.advance(elapsed) == Flow::Quit {
            return Ok(Ending::Quit);
        }
    }
}

fn draw(app: &mut dyn App) -> io::Result<Screen> {
    let (columns, rows) = match crossterm::terminal::size()? {
        // Serial lines and some containers report no size.
        (0, _) | (_, 0) => (80, 24),
        size => size,
    };
    let mut screen = Screen::new(columns.min(SIZE_MAX.0), rows.min(SIZE_MAX.1));
    app.draw(&mut screen);
    Ok(screen)
}
