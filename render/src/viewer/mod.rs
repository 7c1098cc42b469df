//! The app that watches a run: see [`Viewer`].

mod bars;
mod breaks;
mod help;
mod inspector;
mod keys;
mod motion;
mod mouse;
mod picture;
mod playhead;
mod prompt;
mod regions;
mod selection;
mod sheet;
mod stages;
mod track;
mod view;

use std::time::Duration;

use ratatui::layout::Rect;
use tickwright_core::{
    Error, Problem, Result, Stage, Timeline,
    frame::{Look, Pick, Reply, Tool},
    text::suggest,
};

use self::{
    breaks::Breaks,
    motion::{Motion, Past, Way},
    mouse::Grip,
    picture::Picture,
    playhead::Playhead,
    prompt::Prompt,
    sheet::Sheet,
    view::View,
};
use crate::{App, Event, Flow, Key, Screen};

/// Plays a [`Timeline`] both ways, and looks into it. docs/viewer.md lists the controls.
///
/// It starts paused. Its methods do what a person could do with its keys.
pub struct Viewer {
    head: Playhead,
    motion: Motion,
    /// In the game's finest steps a second.
    speed: f64,
    /// Whether there may be marks left to find.
    is_surveying: bool,
    tool: Option<Box<dyn Tool>>,
    /// What the tool last selected. It shows that in its own panels.
    tools_pick: Option<Pick>,
    breaks: Breaks,
    /// All but its step, which is the playhead's.
    look: Look,
    side_change: SideChange,
    view: View,
    shows_panels: bool,
    /// Kept until something that it shows has changed.
    picture: Option<Picture>,
    overlay: Option<Overlay>,
    /// What was last typed at each kind of prompt, oldest first.
    typed: Vec<(prompt::Question, String)>,
    notice: Option<Notice>,
    /// What can be clicked on the screen as it was last drawn; later ones are on top.
    targets: Vec<(Rect, Target)>,
    grip: Option<Grip>,
}

/// What `v` does. A side that was asked for by name may be all that its player should see.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SideChange {
    Free,
    Guarded,
    /// The last key was `v`.
    Offered,
}

/// What takes the keys while it is open.
enum Overlay {
    /// With the number of lines scrolled past.
    Help(usize),
    Prompt(Prompt),
    Sheet(Sheet),
}

/// A message, shown until the next key or click.
struct Notice {
    text: String,
    is_fault: bool,
}

#[derive(Clone, PartialEq)]
enum Target {
    Key(Key),
    Pick(Pick),
    Stage(Stage),
    /// A breakpoint, to be removed.
    Break(usize),
    Scene,
    Track(track::Track),
    /// A dialog's own ground, where a click does nothing.
    Dialog,
}

impl Viewer {
    /// A viewer that is paused where the timeline is.
    pub fn new(timeline: Timeline) -> Self {
        let scenario = timeline.scenario();
        Self {
            speed: scenario.map_or(4, |scenario| scenario.pace()).max(1).into(),
            tool: scenario.and_then(|scenario| scenario.tool()),
            head: Playhead::new(timeline),
            motion: Motion::Paused,
            is_surveying: true,
            tools_pick: None,
            breaks: Breaks::default(),
            look: Look::default(),
            side_change: SideChange::Free,
            view: View::default(),
            shows_panels: true,
            picture: None,
            overlay: None,
            typed: Vec::new(),
            notice: None,
            targets: Vec::new(),
            grip: None,
        }
    }

    /// The run, at the tick that is shown.
    pub fn timeline(&self) -> &Timeline {
        &self.head.timeline
    }

    /// Starts playing.
    pub fn play(&mut self) {
        self.start(Motion::Playing { way: Way::On, owed: 0.0 });
    }

    /// Starts running, as fast as it can, to the next breakpoint or the end; unless a condition
    /// is true already.
    pub fn run_to_break(&mut self) {
        if !self.breaks.holds(self.timeline()) {
            self.start(Motion::Running(Way::On));
        }
    }

    /// Sets how many ticks it plays a second; or finer steps, if the game has them.
    pub fn set_speed(&mut self, speed: f64) {
        let (slowest, fastest) = motion::SPEEDS;
        self.speed = if speed.is_nan() { slowest } else { speed.clamp(slowest, fastest) };
    }

    /// Pauses at a tick, and so many finer steps after it. Fails if the run has no such tick.
    pub fn go_to(&mut self, tick: u64, step: u64) -> Result<()> {
        self.motion = Motion::Paused;
        self.head.seek(tick, step)?;
        match self.timeline().last_tick() {
            last if last < tick => Err(no_such_tick(tick, last)),
            _ => Ok(()),
        }
    }

    /// Makes playing pause at each tick in which a condition becomes true.
    pub fn break_on(&mut self, condition: &str) -> Result<()> {
        let told = self.breaks.add_condition(condition, &self.head.timeline)?;
        self.say(told);
        Ok(())
    }

    /// Selects an entity by its number or name, or a field such as `3.hp` or `core.4000`.
    pub fn select(&mut self, text: &str) -> Result<()> {
        self.check_sees_all()?;
        let selected = self.look.selected.as_ref();
        self.look.selected = Some(selection::find(text, self.head.shown_state(), selected)?);
        Ok(())
    }

    /// Takes one of the game's points of view, by name. Leaving a side's then takes two presses.
    pub fn look_from(&mut self, side: &str) -> Result<()> {
        let sides = self.timeline().points_of_view();
        let Some(number) = sides.iter().position(|name| name.eq_ignore_ascii_case(side)) else {
            let help = suggest(side, sides.iter().map(String::as_str));
            let help = help.unwrap_or_else(|| "this game hides nothing".to_owned());
            let problem = Problem::new(format!("there is no point of view `{side}`"));
            return Err(problem.with_help(help).into());
        };
        self.take_side(number);
        self.side_change = if self.sees_all() { SideChange::Free } else { SideChange::Guarded };
        Ok(())
    }

    /// Gives a line to the game's own [`Tool`], as if it were typed after `:`.
    pub fn command(&mut self, line: &str) -> Result<()> {
        self.begin_command(line)?;
        self.arrive()
    }

    /// A long jump is left to go on as time passes, so that a key can stop it.
    fn begin_command(&mut self, line: &str) -> Result<()> {
        self.check_sees_all()?;
        let look = self.look();
        let tool = self.tool.as_mut().ok_or_else(|| refusal("this game has no commands"))?;
        let reply = self.head.timeline.consult(|moment| tool.run(line, moment, &look))?;
        self.obey(reply)
    }

    fn obey(&mut self, reply: Reply) -> Result<()> {
        // The tool's own settings may have changed.
        self.picture = None;
        if reply.is_refusal {
            return Err(refusal(reply.message));
        }
        if let Some((tick, step)) = reply.go_to {
            self.set_out_past(tick, Past::Steps(step))?;
        }
        self.tools_pick = reply.select.clone().or(self.tools_pick.take());
        self.look.selected = reply.select.or(self.look.selected.take());
        if !reply.message.is_empty() {
            self.say(reply.message);
        }
        Ok(())
    }

    fn look(&self) -> Look {
        let mut look = self.look.clone();
        look.step = self.head.step;
        look
    }

    fn take_side(&mut self, number: usize) {
        self.look.point_of_view = number;
        if !self.sees_all() {
            (self.look.selected, self.head.stage) = (None, None);
        }
    }

    fn sees_all(&self) -> bool {
        self.look.point_of_view == 0
    }

    fn check_sees_all(&self) -> Result<()> {
        if self.sees_all() {
            return Ok(());
        }
        Err(refusal("that would show what this side cannot see; v changes sides"))
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_fault: false });
    }

    /// A fault pauses the viewer, and never ends it: the ticks before it are still worth seeing.
    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.motion = Motion::Paused;
            self.notice = Some(Notice { text: error.to_string(), is_fault: true });
        }
    }
}

fn no_such_tick(tick: u64, last: u64) -> Error {
    refusal(format!("there is no tick {tick}: the run ends at tick {last}"))
}

fn refusal(message: impl Into<String>) -> Error {
    Problem::new(message).into()
}

impl App for Viewer {
    fn title(&self) -> String {
        self.timeline().title().to_owned()
    }

    fn event(&mut self, event: Event) -> Flow {
        match event {
            Event::Key(key) => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Resize => Flow::Continue,
            Event::Close => Flow::Quit,
        }
    }

    fn wake_in(&self) -> Option<Duration> {
        if self.is_surveying { Some(Duration::ZERO) } else { self.motion.due_in(self.speed) }
    }

    fn advance(&mut self, elapsed: Duration) -> Flow {
        let moved = self.pass_time(elapsed);
        self.report(moved);
        Flow::Continue
    }

    fn draw(&mut self, screen: &mut Screen) {
        self.targets.clear();
        let regions = self.draw_picture(screen);
        self.draw_bars(&mut screen.buffer, &regions);
        let (buffer, targets) = (&mut screen.buffer, &mut self.targets);
        match &mut self.overlay {
            None => {}
            Some(Overlay::Help(scroll)) => {
                let keys = self.tool.as_ref().map(|tool| tool.keys()).unwrap_or_default();
                *targets = help::draw(buffer, &keys, scroll);
            }
            Some(Overlay::Prompt(prompt)) => *targets = prompt.draw(buffer),
            Some(Overlay::Sheet(sheet)) => *targets = sheet.draw(buffer),
        }
    }
}
