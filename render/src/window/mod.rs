//! The Bevy host.
//!
//! ```text
//! input ── App ── Screen ── Stage (shapes) ── Quads ── gpu (Bevy's render world)
//! ```

mod alarm;
mod atlas;
mod gpu;
mod input;
mod quads;
mod screenshot;
mod start;

use std::{
    cell::RefCell,
    path::Path,
    rc::Rc,
    sync::mpsc,
    time::{Duration, Instant},
};

use bevy::{
    app::{AppExit, Update},
    ecs::prelude::{MessageReader, MessageWriter, NonSendMut, ResMut, Single},
    window::{PrimaryWindow, Window, WindowEvent},
    winit::EventLoopProxyWrapper,
};
use tickwright_core::{Problem, Result, frame::Colour};

use self::{
    alarm::Alarm, atlas::Atlas, gpu::Order, input::Hands, quads::Quads, screenshot::Screenshot,
};
use crate::{
    App, Event, Flow, Key, Screen,
    picture::shape::opaque,
    stage::{Metrics, Stage},
    widgets::printable,
};

/// In logical pixels: 142 columns by 40 rows.
const SIZE: (u32, u32) = (1280, 720);
const COLUMN_WIDTH: u32 = 9;
const COLUMN_WIDTHS: (u32, u32) = (4, 32);
/// The time between pictures while something glides.
const FRAME: Duration = Duration::from_micros(16_000);
/// How long the graphics card has to give a screenshot.
const SCREENSHOT_PATIENCE: Duration = Duration::from_secs(60);

thread_local! {
    /// A process can connect to the display only once, so what `check` made is kept for `run`.
    static CONNECTED: RefCell<Option<bevy::app::App>> = const { RefCell::new(None) };
}

fn connection() -> Result<bevy::app::App> {
    CONNECTED.take().map_or_else(start::connect, Ok)
}

pub(crate) fn check(screenshot: Option<&Path>) -> Result<()> {
    screenshot.map(screenshot::check_name).transpose()?;
    connection().map(|bevy| CONNECTED.set(Some(bevy)))
}

pub(crate) fn run<A: App + 'static>(app: A, screenshot: Option<&Path>) -> Result<A> {
    let mut bevy = connection()?;
    let title = printable(&app.title()).into_owned();
    let window = Window { title, resolution: SIZE.into(), ..Window::default() };
    bevy.world_mut().spawn((window, PrimaryWindow));
    let (app, (asker, taken)) = (Rc::new(RefCell::new(app)), mpsc::channel());
    let host = Host {
        app: app.clone(),
        hands: Hands::default(),
        stage: Stage::default(),
        atlas: Atlas::new(),
        alarm: Alarm::new((**bevy.world().resource::<EventLoopProxyWrapper>()).clone()),
        column_width: COLUMN_WIDTH,
        metrics: None,
        clock: None,
        asker: screenshot.map(|_| (asker, Instant::now() + SCREENSHOT_PATIENCE)),
        has_ended: false,
    };
    let exit = bevy.insert_non_send(host).add_systems(Update, update).run();
    let app = Rc::into_inner(app).expect("the window is gone").into_inner();
    #[cfg(unix)]
    if let Some(signal) = alarm::signal() {
        drop(app);
        crate::terminal::signals::die(signal);
    }
    if exit.is_error() {
        return Err(Problem::new("the window closed: the display or its driver failed").into());
    }
    screenshot.map(|path| screenshot::save(taken.try_recv().ok(), path)).transpose()?;
    Ok(app)
}

struct Host {
    app: Rc<RefCell<dyn App>>,
    hands: Hands,
    stage: Stage,
    atlas: Atlas,
    alarm: Alarm,
    /// In logical pixels.
    column_width: u32,
    /// Those of the last drawing.
    metrics: Option<Metrics>,
    /// When the app was last told the time, unless it sleeps.
    clock: Option<Instant>,
    /// Where a screenshot goes, and when to give it up.
    asker: Option<(mpsc::Sender<Screenshot>, Instant)>,
    has_ended: bool,
}

fn update(
    mut host: NonSendMut<Host>,
    mut events: MessageReader<WindowEvent>,
    mut window: Single<&mut Window>,
    mut order: ResMut<Order>,
    mut exit: MessageWriter<AppExit>,
) {
    if host.has_ended {
        return;
    }
    let (now, events) = (Instant::now(), Vec::from_iter(events.read()));
    let Some(is_stale) =
        host.take(&events, &window, now).filter(|_| !host.has_screenshot(&order, now))
    else {
        host.has_ended = true;
        exit.write(AppExit::Success);
        return;
    };
    if is_stale {
        order.quads = Some(host.picture(&window, now));
        order.copy_to = host.asker.as_ref().map(|(asker, _)| asker.clone());
        let title = printable(&host.app.borrow().title()).into_owned();
        if window.title != title {
            window.title = title;
        }
    }
    host.sleep(now);
}

impl Host {
    /// Tells the app what has happened. Gives whether to draw it again, or `None` if it is done.
    fn take(&mut self, events: &[&WindowEvent], window: &Window, now: Instant) -> Option<bool> {
        // Bevy does not say when the window was uncovered, so any other waking may be that.
        let is_motion = |event: &&WindowEvent| {
            matches!(event, WindowEvent::CursorMoved(_) | WindowEvent::MouseMotion(_))
        };
        let mut is_stale = events.is_empty() || !events.iter().all(is_motion);
        let metrics = self.measure(window);
        let character = metrics.character().map(|pixels| pixels / window.scale_factor());
        let mut told = Vec::from_iter(alarm::signal().map(|_| Event::Close));
        told.extend(self.metrics.filter(|&last| last != metrics).map(|_| Event::Resize));
        told.extend(events.iter().flat_map(|event| self.hands.translate(event, character)));
        for (number, event) in told.into_iter().enumerate() {
            // An app knows where things are from its last drawing.
            if number > 0 {
                self.draw(window);
            }
            is_stale = true;
            if self.tell(event) == Flow::Quit {
                return None;
            }
        }
        let Some(last) = self.clock else { return Some(is_stale || self.stage.is_moving()) };
        (self.app.borrow_mut().advance(now - last) == Flow::Continue).then_some(true)
    }

    fn tell(&mut self, event: Event) -> Flow {
        let width = match event {
            Event::Key(Key::Ctrl('+' | '=')) => self.column_width + 1,
            Event::Key(Key::Ctrl('-')) => self.column_width - 1,
            Event::Key(Key::Ctrl('0')) => COLUMN_WIDTH,
            _ => {
                let flow = self.app.borrow_mut().event(event);
                return if event == Event::Close { Flow::Quit } else { flow };
            }
        };
        self.column_width = width.clamp(COLUMN_WIDTHS.0, COLUMN_WIDTHS.1);
        self.tell(Event::Resize)
    }

    fn has_screenshot(&self, order: &Order, now: Instant) -> bool {
        self.asker.as_ref().is_some_and(|(_, deadline)| order.was_copied || now > *deadline)
    }

    fn measure(&self, window: &Window) -> Metrics {
        let width = (self.column_width as f32 * window.scale_factor()).round() as u32;
        let size = [window.physical_width(), window.physical_height()];
        Metrics { size: size.map(|length| length.max(1)), column_width: width.max(1) }
    }

    fn draw(&mut self, window: &Window) -> Screen {
        let mut screen = self.metrics.insert(self.measure(window)).blank_screen();
        self.app.borrow_mut().draw(&mut screen);
        screen
    }

    fn picture(&mut self, window: &Window, now: Instant) -> Quads {
        let (screen, metrics) = (self.draw(window), self.measure(window));
        let layers = self.stage.layers(&screen, metrics, now);
        Quads::new(metrics.size, opaque(Colour::GROUND), &layers, &mut self.atlas)
    }

    fn sleep(&mut self, now: Instant) {
        // A screenshot is of the app as it starts, however long that takes.
        let wake_in = self.app.borrow().wake_in().filter(|_| self.asker.is_none());
        self.clock = wake_in.map(|_| now);
        let frame = (self.stage.is_moving() || self.asker.is_some()).then_some(FRAME);
        self.alarm
            .set(wake_in.into_iter().chain(frame).min().and_then(|wait| now.checked_add(wait)));
    }
}
