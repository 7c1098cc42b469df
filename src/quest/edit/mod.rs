//! `quest edit`: a map editor that saves as it goes.

mod document;
mod form;
mod screen;
mod shapes;
mod tasks;
#[cfg(test)]
mod tests;
mod tools;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::Args;
use tickwright_core::{
    Error, Games, Problem, Result,
    frame::{Colour, Point},
};
use tickwright_quest::atlas::{Atlas, TRANSPARENT};
use tickwright_render::{
    App, Button, Camera, Event, Flow, HostOptions, Key, MouseAction, Screen, ratatui::layout::Rect,
    widgets,
};

use self::{
    document::Document,
    form::Form,
    screen::Target,
    shapes::Cell,
    tasks::{Spot, Task},
    tools::Tool,
};
use super::{
    disk,
    play::{Folders, Origin, Player},
    sheet::Sheet,
};
use crate::failure::{Fallible, Status};

/// How long a change waits to be written, so that a stroke is written once.
const SAVE_DELAY: Duration = Duration::from_millis(700);

/// Draw a quest's maps, colours, teleports and places. Changes are saved as you go
#[derive(Args)]
#[command(after_help = "Example: tickwright quest edit island.ron")]
pub(super) struct Edit {
    /// The quest's .ron file; a new quest is made if there is none
    #[arg(value_name = "SCENARIO")]
    scenario: PathBuf,

    #[command(flatten)]
    host: HostOptions,
}

impl Edit {
    pub(super) fn execute(&self, games: &Games) -> Fallible<Status> {
        self.host.check()?;
        let editor = Editor::open(games, &self.scenario, Folders::of_user()?)?;
        tickwright_render::run(editor, &self.host)?
            .failure
            .map_or(Ok(Status::Done), |error| Err(error.into()))
    }
}

enum Overlay {
    Form(Task, Form),
    /// An entry says whether to quit.
    Sheet(Sheet<bool>),
    Help,
    Playing(Box<Player>),
}

struct Editor {
    games: Games,
    folders: Folders,
    document: Document,
    map: usize,
    cursor: Cell,
    tool: Tool,
    colour: i16,
    /// The first end of a shape or a link.
    anchor: Option<Spot>,
    is_dragging: bool,
    /// Whether the last key was part of a stroke.
    is_painting: bool,
    /// Where the middle button holds the map.
    grip: (f64, f64),
    camera: Option<Camera>,
    scale: f64,
    follows_cursor: bool,
    shows_meanings: bool,
    overlay: Option<Overlay>,
    message: Option<(String, Colour)>,
    targets: Vec<(Rect, Target)>,
    save_in: Option<Duration>,
    /// Why the world could not be saved as the host closed.
    failure: Option<Error>,
}

impl Editor {
    fn open(games: &Games, story: &Path, folders: Folders) -> Result<Self> {
        let document = Document::open(games, story)?;
        let atlas = document.atlas();
        let start = atlas.places.iter().find(|place| place.name.eq_ignore_ascii_case("start"));
        let first_wall = atlas.colours.iter().find(|colour| !atlas.is_walkable(colour.index));
        let mut editor = Self {
            games: games.clone(),
            map: start.and_then(|start| atlas.find_map(&start.map)).unwrap_or(0),
            cursor: start.map_or((0, 0), |start| (start.x, start.y)),
            tool: Tool::Pencil,
            colour: first_wall.or(atlas.colours.first()).map_or(TRANSPARENT, |colour| colour.index),
            anchor: None,
            is_dragging: false,
            is_painting: false,
            grip: (0.0, 0.0),
            camera: None,
            scale: 2.0,
            follows_cursor: true,
            shows_meanings: false,
            overlay: None,
            message: None,
            targets: Vec::new(),
            save_in: None,
            failure: None,
            folders,
            document,
        };
        editor.settle();
        Ok(editor)
    }

    /// Keeps the selections within a world that may have changed, and plans its saving.
    fn settle(&mut self) {
        let atlas = self.document.atlas();
        self.map = self.map.min(atlas.maps.len() - 1);
        if atlas.colour(self.colour).is_none() {
            self.colour = TRANSPARENT;
        }
        self.cursor = self.clamped(Point::new(self.cursor.0.into(), self.cursor.1.into()));
        if self.save_in.is_none() && !self.document.is_saved() {
            self.save_in = Some(SAVE_DELAY);
        }
    }

    fn refuse(&mut self, why: &str) {
        self.message = Some((why.to_owned(), Colour::BAD));
    }

    fn change(&mut self, edit: impl FnOnce(&mut Atlas) -> Result<String, String>) {
        self.anchor = None;
        match self.document.change(self.map, edit) {
            Ok(done) => self.message = Some((done, Colour::GOOD)),
            Err(why) => self.refuse(&why),
        }
    }

    fn ask(&mut self, task: Task) {
        self.is_dragging = false;
        self.overlay = Some(Overlay::Form(task, task.form(&self.document)));
    }

    fn fill_in(&mut self, task: Task, mut form: Form, key: Key) {
        form.refusal.clear();
        match key {
            Key::Escape => return,
            Key::Enter => match self.document.change(self.map, |atlas| task.apply(&form, atlas)) {
                Ok(done) => return self.finish(task, done),
                Err(why) => form.refusal = why,
            },
            key => form.press(key),
        }
        self.overlay = Some(Overlay::Form(task, form));
    }

    fn finish(&mut self, task: Task, done: String) {
        let atlas = self.document.atlas();
        self.message = Some((done, Colour::GOOD));
        match task {
            Task::NewMap => self.show_map(atlas.maps.len() - 1),
            Task::NewColour(_) => {
                self.colour = atlas.colours.last().map_or(TRANSPARENT, |new| new.index)
            }
            Task::Map(_) => self.anchor = None,
            _ => {}
        }
    }

    /// Says what happened, and whether it worked.
    fn save(&mut self) -> bool {
        self.save_in = None;
        let saved = self.document.save();
        match saved.as_deref() {
            Ok([]) => _ = self.message.get_or_insert(("Saved".to_owned(), Colour::MUTED)),
            Ok([copy, ..]) => {
                let name = copy.file_name().unwrap_or_default().display();
                self.refuse(&format!(
                    "a file held more than the editor had; that is kept in {name}"
                ));
            }
            Err(error) => self.refuse(&format!("not saved: {error}")),
        }
        saved.is_ok()
    }

    fn quit(&mut self) -> Flow {
        if self.save() {
            return Flow::Quit;
        }
        let mut sheet = Sheet::new("The world is not saved");
        self.message.iter().for_each(|(why, colour)| sheet.say(why, *colour));
        sheet.entry("Go on editing", false);
        sheet.entry("Quit, and lose the changes", true);
        self.overlay = Some(Overlay::Sheet(sheet));
        Flow::Continue
    }

    /// The story is read anew, since it is written in another program.
    fn play(&mut self, from_here: bool) {
        if from_here && !self.document.atlas().is_walkable(self.under_cursor()) {
            return self.refuse("the hero cannot stand here: move the cursor to a floor");
        }
        if !self.save() {
            return;
        }
        let here = format!("{}:{},{}", self.map().name, self.cursor.0, self.cursor.1);
        let start = format!("start={}", disk::ron_text(&here));
        let overrides: &[&str] = if from_here { &[&start, "intro=[]"] } else { &[] };
        let player = self.games.load(&self.document.story, overrides).and_then(|scenario| {
            Player::new(
                &self.games,
                &scenario,
                scenario.seed().unwrap_or(0),
                self.folders.clone(),
                Origin::Story(&self.document.story),
            )?
            .skip_title(None, None)
        });
        match player {
            Ok(player) => self.overlay = Some(Overlay::Playing(Box::new(player))),
            Err(error) => self.list("The quest cannot be played", error.problems(), Colour::BAD),
        }
    }

    fn check(&mut self) {
        if !self.save() {
            return;
        }
        match self.games.load(&self.document.story, &[]) {
            Ok(scenario) if scenario.warnings().is_empty() => {
                self.message = Some(("No mistakes and no warnings".to_owned(), Colour::GOOD));
            }
            Ok(scenario) => self.list("Warnings", scenario.warnings(), Colour::ACCENT),
            Err(error) => self.list("Mistakes", error.problems(), Colour::BAD),
        }
    }

    fn list(&mut self, title: &str, problems: &[Problem], colour: Colour) {
        let mut sheet = Sheet::new(title);
        for problem in problems {
            let file = problem
                .file
                .as_deref()
                .and_then(|file| Path::new(file).file_name())
                .unwrap_or_default();
            let line =
                problem.place.as_ref().map(|place| format!(":{}", place.line)).unwrap_or_default();
            sheet.say(&problem.message, colour);
            let help = problem.help.as_ref().map(|help| format!(" · {help}")).unwrap_or_default();
            sheet.say(&format!("  {}{line}{help}", file.display()), Colour::MUTED);
        }
        sheet.entry("Back", false);
        self.overlay = Some(Overlay::Sheet(sheet));
    }

    fn dispatch(&mut self, event: Event) -> Flow {
        let is_click = matches!(event, Event::Mouse(mouse) if mouse.action == MouseAction::Press(Button::Left));
        if is_click || matches!(event, Event::Key(_)) {
            self.message = None;
        }
        match (self.overlay.take(), event) {
            (None, Event::Key(key)) => return self.press(key),
            (None, Event::Mouse(mouse)) => return self.click(&mouse),
            (Some(Overlay::Playing(mut player)), _) => {
                self.overlay =
                    (player.event(event) == Flow::Continue).then_some(Overlay::Playing(player));
            }
            (Some(Overlay::Form(task, form)), Event::Key(key)) => self.fill_in(task, form, key),
            (Some(Overlay::Form(task, mut form)), Event::Mouse(mouse)) if is_click => {
                match form.click(mouse.position()) {
                    Some(key) => self.fill_in(task, form, key),
                    None => self.overlay = Some(Overlay::Form(task, form)),
                }
            }
            (Some(Overlay::Sheet(_)), Event::Key(Key::Escape))
            | (Some(Overlay::Help), Event::Key(_)) => {}
            (Some(Overlay::Help), _) if is_click => {}
            (Some(Overlay::Sheet(mut sheet)), _) => {
                let quits = match event {
                    Event::Key(key) => sheet.press(key),
                    Event::Mouse(mouse) => sheet.click(&mouse),
                    _ => None,
                };
                match quits {
                    Some(true) => return Flow::Quit,
                    Some(false) => {}
                    None => self.overlay = Some(Overlay::Sheet(sheet)),
                }
            }
            (overlay, _) => self.overlay = overlay,
        }
        Flow::Continue
    }
}

impl App for Editor {
    fn title(&self) -> String {
        format!("{} - quest editor", self.document.story.display())
    }

    fn event(&mut self, event: Event) -> Flow {
        if event == Event::Close {
            self.failure = self.document.save().err();
            return Flow::Quit;
        }
        let flow = self.dispatch(event);
        self.settle();
        flow
    }

    fn wake_in(&self) -> Option<Duration> {
        if let Some(Overlay::Playing(player)) = &self.overlay {
            player.wake_in()
        } else {
            self.save_in
        }
    }

    fn advance(&mut self, elapsed: Duration) -> Flow {
        if let Some(Overlay::Playing(player)) = &mut self.overlay {
            return player.advance(elapsed);
        }
        self.save_in = self.save_in.map(|left| left.saturating_sub(elapsed));
        if self.save_in == Some(Duration::ZERO) {
            self.save();
        }
        Flow::Continue
    }

    fn draw(&mut self, screen: &mut Screen) {
        if let Some(Overlay::Playing(player)) = &mut self.overlay {
            return player.draw(screen);
        }
        self.draw_map(screen);
        let area = screen.area();
        match &mut self.overlay {
            Some(Overlay::Form(_, form)) => form.draw(&mut screen.buffer, area),
            Some(Overlay::Sheet(sheet)) => sheet.draw(&mut screen.buffer, area),
            Some(Overlay::Help) => widgets::help(&mut screen.buffer, area, &screen::HELP),
            _ => {}
        }
    }
}
