//! What a player is shown.

use tickwright_core::prelude::*;
use tickwright_shell::Shell;

use super::{
    Content, Quest,
    situation::{Live, Situation, Store},
    state::Computer,
};
use crate::{TICKS_PER_SECOND, calendar::WEEKDAYS, story::Op};

/// All that is on screen but the map.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The title of the hero's map.
    pub place: String,
    /// From 1.
    pub day: i64,
    /// The last day, if there is a deadline.
    pub days: Option<i64>,
    /// Such as `Friday`.
    pub weekday: &'static str,
    /// Such as `17:00`.
    pub time: String,
    /// What the quest is waiting for.
    pub prompt: Prompt,
    /// Who says [`line`](Self::line); empty for narration.
    pub speaker: String,
    /// The line or the question on screen; empty if there is none.
    pub line: String,
    /// Whether the hero is at the computer, even if a line interrupts.
    pub is_in_shell: bool,
    /// The present step of the quest; may be empty.
    pub goal: String,
    /// What `act` would do now, if anything.
    pub action: Option<String>,
    /// The subject of the lesson that is due, and the time when its hours end.
    pub lesson: Option<(String, String)>,
    /// Each running countdown's label, and its seconds to go.
    pub countdowns: Vec<(String, i64)>,
    /// Each item held, and how many.
    pub items: Vec<(String, i64)>,
    /// Each secret's title, once it is found.
    pub secrets: Vec<Option<String>>,
}

/// What a quest is waiting for. Time passes only while it is [`Free`](Self::Free).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prompt {
    /// Nothing: the hero may walk.
    Free,
    /// A line to be read.
    Line,
    /// One of these options.
    Choice(Vec<String>),
    /// A typed code.
    Code,
    /// A line for the shell.
    Shell,
    /// Nothing more.
    Over(Ending),
}

/// How a quest ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// Its title.
    pub title: String,
    /// Whether the player won.
    pub is_win: bool,
    /// Its paragraphs.
    pub text: Vec<String>,
}

/// The computer, for a front end to show.
#[non_exhaustive]
pub struct Terminal {
    /// A copy, for its prompt, history and completions.
    pub shell: Shell,
    /// What has been typed and printed.
    pub screen: String,
}

impl Quest {
    /// What the player sees of a simulation of this quest.
    pub fn show(&self, world: &World) -> View {
        let live = Live::new(world);
        self.0.view(&Situation::of(&self.0, &live), &live)
    }

    /// The computer of a simulation of this quest, unless its stored files make no sense.
    #[doc(hidden)]
    pub fn terminal(&self, world: &World) -> Option<Terminal> {
        let computer = world.get_resource::<Computer>()?;
        let shell = Shell::load(&self.0.story.computer.home, &computer.saved()).ok()?;
        Some(Terminal { shell, screen: computer.screen.concat() })
    }
}

impl Content {
    pub(super) fn prompt(&self, now: &Situation) -> Prompt {
        let story = &self.story;
        if let Some(ending) = now.ending.and_then(|ending| story.endings.get(usize::from(ending))) {
            let text = ending.text.iter().map(|line| now.render(story, line)).collect();
            return Prompt::Over(Ending { title: ending.title.clone(), is_win: ending.win, text });
        }
        match now.op(story) {
            _ if now.script.is_empty() => Prompt::Free,
            Some(Op::Ask { .. }) => Prompt::Choice(
                now.options(story).iter().map(|(text, _)| now.render(story, text)).collect(),
            ),
            Some(Op::Code { .. }) => Prompt::Code,
            Some(Op::Shell) => Prompt::Shell,
            _ => Prompt::Line,
        }
    }

    pub(super) fn view(&self, now: &Situation, store: &impl Store) -> View {
        let (story, moment) = (&self.story, now.moment(&self.story));
        let cells = now.within_reach().map(|spot| (spot, store.colour(self, spot)));
        let is_walkable = |spot| self.atlas.is_walkable(store.colour(self, spot));
        let dialog = now.script.is_empty().then(|| now.dialog(story, cells, is_walkable)).flatten();
        let due = (0..story.courses.len()).find(|&course| now.is_due(story, course));
        let lesson = due.map(|course| &story.courses[course]).map(|course| {
            let until = crate::calendar::Moment { minute: course.hours.until, ..moment };
            (course.subject.clone(), until.to_string())
        });
        let running = story.countdowns.iter().filter(|countdown| now.values[countdown.left] > 0);
        let seconds = |ticks: i64| (ticks - 1) / i64::from(TICKS_PER_SECOND) + 1;
        let held = story.items.iter().filter(|(slot, _)| now.values[*slot] > 0);
        let found =
            |(slot, title): &(usize, String)| (now.values[*slot] != 0).then(|| title.clone());
        View {
            place: self.atlas.maps[usize::from(now.hero.map)].title.clone(),
            day: moment.day,
            days: story.calendar.days,
            weekday: WEEKDAYS[story.calendar.weekday(moment.day)],
            time: moment.to_string(),
            prompt: self.prompt(now),
            speaker: now.speaker.clone(),
            line: now.line.clone(),
            is_in_shell: now.is_in_shell(story),
            goal: now.hint(story).map(|hint| now.render(story, &hint.goal)).unwrap_or_default(),
            action: dialog.map(|dialog| story.dialogs[dialog].label.clone()),
            lesson,
            countdowns: running
                .map(|it| (it.label.clone(), seconds(now.values[it.left])))
                .collect(),
            items: held.map(|(slot, title)| (title.clone(), now.values[*slot])).collect(),
            secrets: story.secrets.iter().map(found).collect(),
        }
    }
}
