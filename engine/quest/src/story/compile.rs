//! From a scenario and its atlas to a [`Story`], reporting each mistake where it is written.

use std::collections::BTreeMap;

use tickwright_core::{Loader, Problem};

use super::{
    Character, Condition, Countdown, Dialog, Door, Ending, Event, Figure, Hint, Op, Passage, Post,
    STORY, Slot, Story, Target, Text,
    lints::Origin,
    names::Names,
    source::{self, QuestFile},
};
use crate::{
    TICKS_PER_SECOND,
    atlas::{Atlas, Colour, Reading},
    calendar::{Calendar, Moment, parse_minute},
    geometry::Spot,
};

/// The most dialogs, events, characters or parts of any other one kind.
const PARTS_MAX: usize = 10_000;
/// The most pixels on one side of a figure.
const LOOK_MAX: usize = 16;

pub(super) struct Compiler<'a, 'l> {
    pub(super) source: &'a QuestFile,
    pub(super) reading: &'a Reading,
    pub(super) loader: &'a mut Loader<'l>,
    pub(super) names: Names<'a>,
    pub(super) ops: Vec<(Op, Slot)>,
    /// The cause of the ops that are being emitted.
    pub(super) owner: Slot,
    /// Set while compiling steps whose mistakes have been reported already.
    pub(super) muted: bool,
    pub(super) has_failed: bool,
    /// Where each flag is first read.
    pub(super) readers: BTreeMap<Slot, Origin>,
    /// Where the story puts the hero, each with its path.
    pub(super) landings: Vec<(Spot, String)>,
}

pub(crate) fn compile(source: &QuestFile, loader: &mut Loader) -> Option<(Atlas, Story)> {
    let reading = Reading::new(|file| {
        let bytes = loader.try_read(&source.in_world(file));
        bytes.map_err(|error| error.problems().iter().map(|problem| &*problem.message).collect())
    });
    let is_sound = reading.faults.is_empty() && reading.loose_ends.is_empty();
    for problem in reading.faults.iter().chain(&reading.loose_ends) {
        let file = source.in_world(problem.file.as_deref().unwrap_or_default());
        loader.report_in_file(&file, problem.clone());
    }
    if !is_sound {
        return None;
    }
    for problem in &reading.unread {
        let file = source.in_world(problem.file.as_deref().unwrap_or_default());
        loader.warn_in_file(&file, problem.clone());
    }
    let mut compiler = Compiler {
        source,
        reading: &reading,
        loader,
        names: Names::new(source, &reading.atlas),
        ops: Vec::new(),
        owner: STORY,
        muted: false,
        has_failed: false,
        readers: BTreeMap::new(),
        landings: Vec::new(),
    };
    let story = compiler.story().filter(|_| !compiler.has_failed)?;
    compiler.lint(&story);
    Some((reading.atlas, story))
}

impl QuestFile {
    /// The path from the scenario's folder of a file in its `world` folder.
    pub(super) fn in_world(&self, file: &str) -> String {
        match self.world.trim_end_matches(['/', '\\']) {
            "" | "." => file.to_owned(),
            folder => format!("{folder}/{file}"),
        }
    }
}

impl source::Countdown {
    pub(super) fn ticks(&self) -> i64 {
        i64::from(self.seconds) * i64::from(TICKS_PER_SECOND)
    }
}

impl Compiler<'_, '_> {
    /// Reports a problem at `path`, and notes that the flags just read were read there.
    pub(super) fn checked<T>(&mut self, path: &str, result: Result<T, Problem>) -> Option<T> {
        self.note_readers(|| Origin::Story(path.to_owned()));
        self.has_failed |= result.is_err();
        result.map_err(|problem| (!self.muted).then(|| self.loader.report(path, problem))).ok()
    }

    fn note_readers(&mut self, origin: impl Fn() -> Origin) {
        for flag in self.names.flags_read.drain(..) {
            self.readers.entry(flag).or_insert_with(&origin);
        }
    }

    pub(super) fn require(&mut self, holds: bool, path: &str, message: &str) {
        if !holds {
            self.checked::<()>(path, Err(Problem::new(message)));
        }
    }

    pub(super) fn condition(&mut self, path: &str, text: Option<&String>) -> Condition {
        let text = text.filter(|text| !text.trim().is_empty());
        let parsed = text.map(|text| Condition::parse(text, &mut self.names));
        parsed.and_then(|parsed| self.checked(path, parsed)).unwrap_or_default()
    }

    pub(super) fn landing(&mut self, path: &str, place: &str) -> Result<Spot, Problem> {
        let spot = self.names.area(place)?.corner;
        self.landings.push((spot, path.to_owned()));
        Ok(spot)
    }

    fn story(&mut self) -> Option<Story> {
        let source = self.source;
        self.check_sizes()?;
        let doors = self.doors();
        let start = self.landing("start", source.start.as_deref().unwrap_or("start"));
        let start = self.checked("start", start);
        let (calendar, start_time) = self.calendar();
        let courses: Vec<_> = (0..source.courses.len()).map(|course| self.course(course)).collect();
        let named = source.scripts.iter().map(|(name, steps)| {
            let owner = self.names.counter(format!("script:{name}"));
            self.script(owner, &format!("scripts.{name}"), steps)
        });
        let mut routines: Vec<_> = named.collect();
        routines.extend([self.news_script(), self.lesson_script(&courses)]);
        let titled = |names: &BTreeMap<String, String>, slots: &super::names::Kind| {
            let found = names.iter().map(|(name, title)| Some((slots.find(name)?, title.clone())));
            found.flatten().collect()
        };
        let (endings, deadline) = self.endings();
        let computer = self.computer();
        let mut story = Story {
            title: source.title.clone(),
            hero: self.figure("hero", &source.hero.name, &source.hero.look),
            intro: (!source.intro.is_empty()).then(|| self.script(STORY, "intro", &source.intro)),
            items: titled(&source.items, &self.names.items),
            secrets: titled(&source.secrets, &self.names.secrets),
            characters: source.characters.iter().map(|(id, one)| self.character(id, one)).collect(),
            dialogs: self.dialogs(),
            passages: self.passages(),
            events: source.events.iter().enumerate().map(|(n, one)| self.event(n, one)).collect(),
            countdowns: self.countdowns(),
            hints: source.hints.iter().enumerate().map(|(n, one)| self.hint(n, one)).collect(),
            credits: source.credits.clone(),
            clock_runs: source.calendar.running,
            counters: self.names.counters.clone(),
            ops: std::mem::take(&mut self.ops),
            start: start?,
            computer: computer?,
            calendar,
            start_time,
            routines,
            doors,
            courses,
            endings,
            deadline,
        };
        story.computer.probes = std::mem::take(&mut self.names.probes);
        Some(story)
    }

    fn check_sizes(&mut self) -> Option<()> {
        let source = self.source;
        let routines = source.characters.values().map(|character| character.routine.len());
        let sizes = [
            ("characters", routines.fold(source.characters.len(), usize::max)),
            ("dialogs", source.dialogs.len()),
            ("doors", source.doors.len()),
            ("events", source.events.len()),
            ("hints", source.hints.len()),
            ("endings", source.endings.len()),
        ];
        for (field, size) in sizes {
            self.require(size <= PARTS_MAX, field, &format!("the limit is {PARTS_MAX} {field}"));
        }
        (!self.has_failed).then_some(())
    }

    fn calendar(&mut self) -> (Calendar, i64) {
        let written = &self.source.calendar;
        let has_hours = written.ticks_per_hour > 0;
        self.require(has_hours, "calendar.ticks_per_hour", "an hour lasts at least one tick");
        let calendar = Calendar {
            ticks_per_hour: written.ticks_per_hour.max(1).into(),
            first_weekday: written.weekday as i64,
            days: (written.days > 0).then_some(written.days.into()),
        };
        let minute =
            self.checked("calendar.time", parse_minute(&written.time).map_err(Problem::new));
        (calendar, calendar.time(Moment { day: 1, minute: minute.unwrap_or_default() }))
    }

    fn figure(&mut self, path: &str, name: &str, look: &[String]) -> Figure {
        let fits = (1..=LOOK_MAX).contains(&look.len())
            && look.iter().all(|row| row.split_whitespace().count() <= LOOK_MAX);
        self.require(fits, &format!("{path}.look"), "a look has 1 to 16 rows of up to 16 pixels");
        let mut pixels = Vec::new();
        for (position, row) in look.iter().enumerate() {
            let down = position as i32 + 1 - look.len() as i32;
            let first = -((row.split_whitespace().count() as i32 - 1) / 2);
            for (word, right) in
                row.split_whitespace().zip(first..).filter(|(word, _)| *word != ".")
            {
                let rgb = Colour::parse_rgb(word).map_err(Problem::new);
                let rgb = self.checked(&format!("{path}.look.{position}"), rgb);
                pixels.extend(rgb.map(|rgb| (right, down, rgb)));
            }
        }
        Figure { name: name.to_owned(), pixels }
    }

    fn character(&mut self, id: &str, character: &source::Character) -> Character {
        let path = format!("characters.{id}");
        let routine = character.routine.iter().enumerate().map(|(position, post)| {
            let path = format!("{path}.routine.{position}");
            let area = (post.at != "nowhere").then(|| self.names.area(&post.at));
            let area = area.and_then(|area| self.checked(&format!("{path}.at"), area));
            let when = self.condition(&format!("{path}.when"), post.when.as_ref());
            Post { when, at: area.map(|area| area.corner), wander: post.wander.into() }
        });
        let routine = routine.collect();
        let figure = self.figure(&path, &character.name, &character.look);
        Character { id: id.to_owned(), routine, figure }
    }

    fn doors(&mut self) -> Vec<Door> {
        let written = &self.source.doors;
        // A door is a place, which the condition of any other may name.
        for (name, door) in written {
            let area = self.checked(&format!("doors.{name}.at"), self.names.area(&door.at));
            self.names.door_areas.insert(name.clone(), area.unwrap_or_default());
        }
        let doors = written.iter().filter_map(|(name, door)| {
            let path = format!("doors.{name}");
            let becomes =
                self.checked(&format!("{path}.becomes"), self.names.colour(&door.becomes));
            let open_when = (door.open_when.as_ref())
                .map(|when| self.condition(&format!("{path}.open_when"), Some(when)));
            let (open, area) = (self.names.doors.find(name)?, self.names.door_areas[name]);
            Some(Door { open, area, becomes: becomes?, open_when })
        });
        doors.collect()
    }

    /// The author's, then a line for each character that has nothing to say, then the palette's.
    fn dialogs(&mut self) -> Vec<Dialog> {
        let written = self.source.dialogs.iter().enumerate();
        let mut dialogs: Vec<_> =
            written.filter_map(|(n, dialog)| self.dialog(n, dialog)).collect();
        let busy = self.source.characters.values().enumerate().map(|(position, character)| {
            let name = &character.name;
            (Target::Character(position), format!("Talk to {name}"), format!("{name} is busy."))
        });
        let telling = self.reading.atlas.colours.iter().filter(|colour| !colour.says.is_empty());
        let telling = telling.map(|colour| {
            (Target::Colours(vec![colour.index]), "Look".to_owned(), colour.says.clone())
        });
        for (target, label, line) in busy.chain(telling) {
            let script = self.routine(STORY, |compiler| compiler.say("", Text::plain(line)));
            dialogs.push(Dialog { target, when: Condition::ALWAYS, played: None, label, script });
        }
        dialogs
    }

    fn dialog(&mut self, position: usize, dialog: &source::Dialog) -> Option<Dialog> {
        let path = format!("dialogs.{position}");
        let played = self.names.counter(format!("dialog:{position}"));
        let mut when = self.condition(&format!("{path}.when"), dialog.when.as_ref());
        if dialog.once {
            when = Condition::All(vec![Condition::Raised(played).not(), when]);
        }
        let script = self.script(played, &format!("{path}.script"), &dialog.script);
        let map = dialog.map.as_ref();
        let map = map.and_then(|map| self.checked(&format!("{path}.map"), self.names.map(map)));
        let (target, label) = match (&dialog.with, &dialog.at, dialog.colours.as_slice()) {
            (Some(name), None, []) => {
                let character =
                    self.checked(&format!("{path}.with"), self.names.characters.get(name))?;
                let label = format!("Talk to {}", self.source.characters[name].name);
                (Target::Character(character), label)
            }
            (None, Some(place), []) => {
                let area = self.checked(&format!("{path}.at"), self.names.area(place))?;
                (Target::Area(area), "Look".to_owned())
            }
            (None, None, colours @ [_, ..]) => {
                let colours = colours.iter().enumerate().filter_map(|(position, name)| {
                    self.checked(&format!("{path}.colours.{position}"), self.names.colour(name))
                });
                (Target::Colours(colours.collect()), "Look".to_owned())
            }
            _ => {
                self.require(false, &path, "a dialog has one of `with`, `at` and `colours`");
                return None;
            }
        };
        let when = Condition::All(map.map(Condition::In).into_iter().chain([when]).collect());
        let label = dialog.label.clone().unwrap_or(label);
        Some(Dialog { target, when, played: Some(played), label, script })
    }

    fn passages(&mut self) -> Vec<Passage> {
        let teleports = self.reading.atlas.teleports.iter().enumerate();
        let passages = teleports.filter_map(|(row, teleport)| {
            let when = match teleport.when.as_str() {
                "" => Ok(Condition::ALWAYS),
                text => Condition::parse(text, &mut self.names),
            };
            self.note_readers(|| Origin::Teleport(row, "when"));
            let when = when.map_err(|problem| self.refuse(Origin::Teleport(row, "when"), problem));
            let line = (!teleport.refusal.is_empty()).then(|| Text::plain(&teleport.refusal));
            Some(Passage {
                colour: teleport.colour,
                direction: teleport.direction?,
                to: Spot { map: self.names.map(&teleport.map).ok()?, x: teleport.x, y: teleport.y },
                when: when.ok()?,
                refusal: line.map(|line| self.routine(STORY, |compiler| compiler.say("", line))),
            })
        });
        let mut passages: Vec<_> = passages.collect();
        passages.sort_by_key(|passage| (passage.colour, passage.direction));
        passages
    }

    fn event(&mut self, position: usize, event: &source::Event) -> Event {
        let began = self.names.counter(format!("event:{position}"));
        let when = self.condition(&format!("events.{position}.when"), Some(&event.when));
        let script = self.script(began, &format!("events.{position}.script"), &event.script);
        Event { began, when, repeat: event.repeat, script }
    }

    fn countdowns(&mut self) -> Vec<Countdown> {
        let countdowns = self.source.countdowns.iter().filter_map(|(name, countdown)| {
            let (path, left) = (format!("countdowns.{name}"), self.names.countdowns.find(name)?);
            let lasts = countdown.seconds > 0;
            self.require(lasts, &format!("{path}.seconds"), "a countdown lasts at least a second");
            let expired = self.script(left, &format!("{path}.expired"), &countdown.expired);
            Some(Countdown { left, label: countdown.label.clone(), expired })
        });
        countdowns.collect()
    }

    fn hint(&mut self, position: usize, hint: &source::Hint) -> Hint {
        let path = format!("hints.{position}");
        let goal = self.text(&format!("{path}.goal"), &hint.goal);
        let owner = self.names.counter(format!("hint:{position}"));
        let script = match hint.script.as_slice() {
            [] => self.routine(owner, |compiler| compiler.say("", goal.clone())),
            steps => self.script(owner, &format!("{path}.script"), steps),
        };
        Hint { when: self.condition(&format!("{path}.when"), hint.when.as_ref()), goal, script }
    }

    /// With the position of the ending `deadline`, which is added if the story has none.
    fn endings(&mut self) -> (Vec<Ending>, u16) {
        let endings = self.source.endings.iter().map(|(name, ending)| {
            let lines = ending.text.iter().enumerate();
            let text = lines.map(|(n, line)| self.text(&format!("endings.{name}.text.{n}"), line));
            let (name, title) = (name.clone(), ending.title.clone());
            Ending { name, title, win: ending.win, text: text.collect() }
        });
        let mut endings: Vec<_> = endings.collect();
        let deadline = self.names.endings.find("deadline").unwrap_or_else(|| {
            let (name, title) = ("deadline".to_owned(), "Out of time".to_owned());
            let text = vec![Text::plain("The last day has ended.")];
            endings.push(Ending { name, title, win: false, text });
            endings.len() - 1
        });
        (endings, deadline as u16)
    }
}
