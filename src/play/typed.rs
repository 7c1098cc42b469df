//! The front end of any game that has no other: its picture, and a line to type inputs on.

use std::{sync::Arc, time::Duration};

use tickwright_core::{
    Error, ErrorKind, Result, Seat, Snapshot,
    frame::{Colour, Frame, Look, Moment, Panel, Row},
};
use tickwright_render::{
    App, Camera, Event, Flow, Key, Scene, Screen,
    ratatui::layout::{Constraint, Layout, Rect},
    widgets,
};

use super::{Session, Sitting};

const LINE_CHARS_MAX: usize = 1000;
/// How many of the latest inputs are listed.
const TOLD_MAX: usize = 100;

pub(super) fn play(mut sitting: Sitting) -> Result<Session> {
    let seat = Seat(sitting.side()?.unwrap_or(0));
    let app = Typed::new(sitting.begin()?, seat)?;
    let app = tickwright_render::run(app, &sitting.host)?;
    app.failure.map_or(Ok(app.session), Err)
}

pub(super) struct Typed {
    pub(super) session: Session,
    /// The person's. They also type for any seat that has no player.
    seat: Seat,
    state: Snapshot,
    frame: Arc<Frame>,
    /// The next tick's inputs so far, each with whether it was typed.
    inputs: Vec<(String, bool)>,
    /// The seat whose input is to be typed now.
    asked: Option<Seat>,
    line: String,
    refusal: String,
    /// What was played, the latest first.
    told: Vec<Row>,
    waited: Duration,
    failure: Option<Error>,
}

impl Typed {
    pub(super) fn new(session: Session, seat: Seat) -> Result<Self> {
        let mut typed = Self {
            state: session.simulation().snapshot()?,
            session,
            seat,
            frame: Arc::default(),
            inputs: Vec::new(),
            asked: None,
            line: String::new(),
            refusal: String::new(),
            told: Vec::new(),
            waited: Duration::ZERO,
            failure: None,
        };
        typed.frame = typed.picture(&Moment::of(&typed.state));
        typed.await_person();
        Ok(typed)
    }

    fn name(&self, seat: Seat) -> String {
        let side = self.session.simulation().scenario().sides().get(seat.0 as usize);
        side.cloned().unwrap_or_else(|| format!("seat {}", seat.0))
    }

    /// The person's own point of view, if the game has secrets.
    fn point_of_view(&self) -> usize {
        let (name, all) =
            (self.name(self.seat), self.session.simulation().scenario().points_of_view());
        let by_name = all.iter().position(|other| other.eq_ignore_ascii_case(&name));
        by_name.unwrap_or((self.seat.0 as usize + 1).min(all.len().saturating_sub(1)))
    }

    fn picture(&self, moment: &Moment) -> Arc<Frame> {
        let mut look = Look::default();
        look.point_of_view = self.point_of_view();
        self.session.simulation().scenario().draw(moment, &look).into()
    }

    fn due(&mut self) -> Option<Seat> {
        self.session.seats_to_move().get(self.inputs.len()).copied()
    }

    fn await_person(&mut self) {
        self.asked = self.due().filter(|&seat| seat == self.seat);
    }

    /// Asks the players who are due, and runs the tick unless one is for the person to type.
    fn proceed(&mut self) -> Result<()> {
        while let Some(seat) = self.due() {
            let answer = if seat == self.seat { None } else { self.session.ask(seat)? };
            let Some(answer) = answer else {
                self.asked = Some(seat);
                return Ok(());
            };
            self.inputs.push((answer, false));
        }
        let inputs = std::mem::take(&mut self.inputs);
        let texts: Vec<&str> = inputs.iter().map(|(text, _)| text.as_str()).collect();
        match self.session.step_with(&texts) {
            Ok(_) => self.follow()?,
            Err(error) => {
                let is_refusal =
                    matches!(error.kind(), ErrorKind::BadInput | ErrorKind::IllegalInput)
                        && self.session.simulation().tick() == self.state.tick();
                let first_typed = inputs.iter().position(|(_, is_typed)| *is_typed);
                let Some(first_typed) = first_typed.filter(|_| is_refusal) else {
                    return Err(error);
                };
                self.refusal = error.to_string();
                self.inputs = inputs[..first_typed].to_vec();
                self.asked = self.due();
                return Ok(());
            }
        }
        self.await_person();
        Ok(())
    }

    fn follow(&mut self) -> Result<()> {
        let (before, record) = (self.state.clone(), self.session.simulation().last_tick());
        self.state.advance(&record)?;
        let deeds = record.deeds(before.schema())?;
        self.frame = self.picture(&Moment::between(&before, &self.state, &deeds));
        for (seat, input) in record.inputs() {
            if *seat == self.seat || self.point_of_view() == 0 {
                let row = Row::default().with(format!("{:>4} ", record.tick()), Colour::MUTED);
                self.told
                    .insert(0, row.with(format!("{}: {input}", self.name(*seat)), Colour::TEXT));
            }
        }
        self.told.truncate(TOLD_MAX);
        Ok(())
    }

    fn go_on(&mut self) -> Flow {
        (self.asked, self.waited) = (None, Duration::ZERO);
        self.failure = self.proceed().err();
        if self.failure.is_some() { Flow::Quit } else { Flow::Continue }
    }

    fn pause(&self) -> Duration {
        Duration::from_secs(1) / self.session.simulation().scenario().pace().max(1)
    }

    fn prompt(&self, columns: u16) -> Row {
        let simulation = self.session.simulation();
        match (simulation.outcome(), self.asked) {
            (Some(outcome), _) => {
                let ending = outcome.describe(simulation.scenario().sides());
                Row::default().with_bold(format!(" The game is over: {ending}"), Colour::ACCENT)
            }
            (None, Some(seat)) => {
                let name = format!(" {}> ", self.name(seat));
                let room = usize::from(columns).saturating_sub(name.chars().count() + 1);
                let hidden = self.line.chars().count().saturating_sub(room);
                let line: String = self.line.chars().skip(hidden).collect();
                let row = Row::default().with_bold(name, Colour::ACCENT).with(line, Colour::TEXT);
                row.with("▏", Colour::ACCENT)
            }
            (None, None) => Row::default().with(" The others are playing…", Colour::MUTED),
        }
    }
}

impl App for Typed {
    fn title(&self) -> String {
        format!("{} - tickwright", self.session.simulation().scenario().game_name())
    }

    fn event(&mut self, event: Event) -> Flow {
        match event {
            Event::Key(Key::Escape) => return Flow::Quit,
            Event::Key(Key::Enter) if self.asked.is_some() => {
                self.refusal.clear();
                self.inputs.push((std::mem::take(&mut self.line).trim().to_owned(), true));
                return self.go_on();
            }
            Event::Key(Key::Char(typed)) if self.line.len() < LINE_CHARS_MAX => {
                self.line.push(typed)
            }
            Event::Key(Key::Backspace) => _ = self.line.pop(),
            Event::Key(Key::Ctrl('u')) => self.line.clear(),
            _ => {}
        }
        Flow::Continue
    }

    fn wake_in(&self) -> Option<Duration> {
        let is_running = self.asked.is_none() && self.session.simulation().outcome().is_none();
        is_running.then(|| self.pause().saturating_sub(self.waited))
    }

    fn advance(&mut self, elapsed: Duration) -> Flow {
        self.waited += elapsed;
        if self.wake_in() == Some(Duration::ZERO) { self.go_on() } else { Flow::Continue }
    }

    fn draw(&mut self, screen: &mut Screen) {
        let (line, rest) = (Constraint::Length(1), Constraint::Fill(1));
        let [heading, body, refusal, prompt] =
            Layout::vertical([line, rest, line, line]).areas(screen.area());
        let side_width = (Panel::COLUMNS as u16 + 2).min(body.width / 3);
        let [main, side] = Layout::horizontal([rest, Constraint::Length(side_width)]).areas(body);
        let (wide, narrow): (Vec<&Panel>, _) =
            self.frame.panels.iter().partition(|panel| panel.is_wide);
        let below = match (self.frame.bounds.is_empty(), wide.is_empty()) {
            (true, _) => main.height,
            (false, true) => 0,
            (false, false) => main.height / 4,
        };
        let area = Rect { height: main.height - below, ..main };
        let scene = Scene::new(self.frame.clone(), Camera::fit(&self.frame, area));
        screen.scene = (!area.is_empty()).then_some(Scene { glide: self.pause(), ..scene });

        let (buffer, played) = (&mut screen.buffer, Panel::beside("Played", self.told.clone()));
        widgets::panels(buffer, Rect { y: area.bottom(), height: below, ..main }, wide);
        widgets::panels(buffer, side, narrow.into_iter().chain([&played]));
        let simulation = self.session.simulation();
        let about = format!(
            "tick {} · Enter plays what you type · Esc leaves · recorded in {}",
            simulation.tick(),
            self.session.path().display()
        );
        let name = format!(" {} ", simulation.scenario().game_name());
        let rows = [
            (heading, Row::default().with_bold(name, Colour::TEXT).with(about, Colour::MUTED)),
            (refusal, Row::default().with(format!(" {}", self.refusal), Colour::BAD)),
            (prompt, self.prompt(prompt.width)),
        ];
        for (area, row) in rows {
            widgets::fill(buffer, area, widgets::RAISED);
            widgets::row(buffer, area, &row);
        }
    }
}
