//! A `Quest(...)` file as it is written. docs/quest-authoring.md describes each field.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The fields of a `Quest(...)` scenario, before they are checked.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestFile {
    pub(crate) title: String,
    pub(crate) world: String,
    pub(crate) start: Option<String>,
    #[serde(default)]
    pub(crate) hero: Hero,
    #[serde(default)]
    pub(crate) calendar: Calendar,
    #[serde(default)]
    pub(crate) intro: Vec<Step>,
    #[serde(default)]
    pub(crate) items: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) secrets: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) characters: BTreeMap<String, Character>,
    #[serde(default)]
    pub(crate) dialogs: Vec<Dialog>,
    #[serde(default)]
    pub(crate) doors: BTreeMap<String, Door>,
    #[serde(default)]
    pub(crate) events: Vec<Event>,
    #[serde(default)]
    pub(crate) countdowns: BTreeMap<String, Countdown>,
    #[serde(default)]
    pub(crate) hints: Vec<Hint>,
    #[serde(default)]
    pub(crate) news: Vec<NewsItem>,
    #[serde(default)]
    pub(crate) courses: Vec<Course>,
    #[serde(default)]
    pub(crate) computer: Computer,
    #[serde(default)]
    pub(crate) scripts: BTreeMap<String, Vec<Step>>,
    #[serde(default)]
    pub(crate) endings: BTreeMap<String, Ending>,
    #[serde(default)]
    pub(crate) credits: Vec<Credit>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Hero {
    pub(crate) name: String,
    pub(crate) look: Vec<String>,
}

impl Default for Hero {
    fn default() -> Self {
        Self { name: "You".to_owned(), look: vec!["#ffccbb".to_owned()] }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Calendar {
    pub(crate) weekday: Weekday,
    pub(crate) time: String,
    pub(crate) days: u16,
    pub(crate) ticks_per_hour: u16,
    pub(crate) running: bool,
}

impl Default for Calendar {
    fn default() -> Self {
        let time = "17:00".to_owned();
        Self { weekday: Weekday::Friday, time, days: 30, ticks_per_hour: 50, running: true }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Step {
    Say(String, String),
    Tell(String),
    Set(String),
    Clear(String),
    Add(String, i32),
    Give(String),
    Take(String),
    Find(String),
    If(String, Vec<Step>, #[serde(default)] Vec<Step>),
    Ask(String, Vec<Choice>),
    Code {
        prompt: String,
        answers: Vec<String>,
        #[serde(default)]
        right: Vec<Step>,
        #[serde(default)]
        wrong: Vec<Step>,
    },
    Random(Vec<Step>),
    Chance(u8, Vec<Step>, #[serde(default)] Vec<Step>),
    All(Vec<Step>),
    Go(String),
    Open(String),
    Close(String),
    Paint(String, String),
    Sleep(String),
    Pass(u16),
    StopClock,
    StartClock,
    Start(String),
    Stop(String),
    News,
    Lesson,
    Shell,
    Write(String, String),
    Append(String, String),
    Delete(String),
    Run(String),
    End(String),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choice {
    pub(crate) text: String,
    pub(crate) when: Option<String>,
    #[serde(default)]
    pub(crate) script: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Character {
    pub(crate) name: String,
    pub(crate) look: Vec<String>,
    pub(crate) routine: Vec<Post>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Post {
    pub(crate) when: Option<String>,
    pub(crate) at: String,
    #[serde(default)]
    pub(crate) wander: u8,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Dialog {
    pub(crate) with: Option<String>,
    pub(crate) at: Option<String>,
    #[serde(alias = "colors")]
    pub(crate) colours: Vec<String>,
    pub(crate) map: Option<String>,
    pub(crate) when: Option<String>,
    pub(crate) once: bool,
    pub(crate) label: Option<String>,
    pub(crate) script: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Door {
    pub(crate) at: String,
    pub(crate) becomes: String,
    pub(crate) open_when: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Event {
    pub(crate) when: String,
    #[serde(default)]
    pub(crate) repeat: Repeat,
    pub(crate) script: Vec<Step>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum Repeat {
    #[default]
    Once,
    Daily,
    Always,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Countdown {
    pub(crate) label: String,
    pub(crate) seconds: u16,
    #[serde(default)]
    pub(crate) expired: Vec<Step>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Hint {
    pub(crate) when: Option<String>,
    pub(crate) goal: String,
    pub(crate) script: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewsItem {
    pub(crate) day: Option<u16>,
    pub(crate) when: Option<String>,
    pub(crate) text: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Course {
    pub(crate) subject: String,
    pub(crate) teacher: Option<String>,
    pub(crate) weekdays: Vec<Weekday>,
    pub(crate) hours: Option<String>,
    pub(crate) when: Option<String>,
    pub(crate) lessons: Vec<Lesson>,
    #[serde(default)]
    pub(crate) right: Vec<Step>,
    #[serde(default)]
    pub(crate) wrong: Vec<Step>,
    #[serde(default)]
    pub(crate) skipped: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    #[serde(default)]
    pub(crate) text: Vec<String>,
    pub(crate) question: String,
    pub(crate) answers: Vec<String>,
    pub(crate) correct: u8,
    #[serde(default)]
    pub(crate) explanation: String,
    #[serde(default)]
    pub(crate) right: Vec<Step>,
    #[serde(default)]
    pub(crate) wrong: Vec<Step>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Computer {
    pub(crate) home: Option<String>,
    pub(crate) greeting: String,
    pub(crate) files: Vec<File>,
    pub(crate) drives: Vec<Drive>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) text: Option<String>,
    pub(crate) from: Option<String>,
    #[serde(default)]
    pub(crate) access: Access,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum Access {
    #[default]
    ReadOnly,
    Writable,
    Private,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drive {
    pub(crate) when: String,
    pub(crate) files: Vec<File>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ending {
    pub(crate) title: String,
    #[serde(default)]
    pub(crate) win: bool,
    #[serde(default)]
    pub(crate) text: Vec<String>,
}

/// One block of a quest's credits.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Credit {
    /// What they did.
    pub heading: String,
    /// Who did it.
    pub lines: Vec<String>,
}
