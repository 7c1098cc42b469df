//! The words of the CSV folder format, as the fields of a story. Each of their files is optional.

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path};

use tickwright_core::{Problem, Result};
use tickwright_quest::atlas::{Atlas, Row, Table};

use super::{
    folder::{colour_in, find, table},
    listing, name_of,
};
use crate::quest_commands::disk::ron_text;

/// Each course's file, subject and weekday.
const COURSES: [(&str, &str, &str); 4] = [
    ("english.csv", "English", "Tuesday"),
    ("history.csv", "History", "Thursday"),
    ("french.csv", "French", "Saturday"),
    ("maths.csv", "Maths", "Sunday"),
];
const CLASSROOM: &str = "salle-de-classe";
const SLEEP: &str = r#"If("time 20:00-09:00", [Sleep("09:00"), Tell("{weekday} dawns.")], [Tell("You are not tired.")])"#;

/// The items of each list and map of the story, as RON.
#[derive(Default)]
struct Fields {
    secrets: Vec<String>,
    dialogs: Vec<String>,
    hints: Vec<String>,
    news: Vec<String>,
    courses: Vec<String>,
    credits: Vec<String>,
}

pub(super) fn read(folder: &Path, atlas: &Atlas) -> Result<String> {
    let optional = |file: &Path| file.exists().then(|| table(file)).transpose();
    let named = |name: &str| optional(&find(folder, name));
    let mut fields = Fields::default();
    // The first dialog that fits is played: roles come first, then secrets, then dialogs.
    if let Some(roles) = named("0-important-characters.csv")? {
        fields.roles(&roles, named("0-prisoners.csv")?.as_ref(), atlas)?;
    }
    named("0-secrets.csv")?.map_or(Ok(()), |table| fields.secrets(&table, atlas))?;
    named("0-dialogs.csv")?.map_or(Ok(()), |table| fields.dialogs(&table, atlas))?;
    named("0-tv.csv")?.map_or(Ok(()), |table| fields.news(&table))?;
    named("0-credits.csv")?.map_or(Ok(()), |table| fields.credits(&table))?;
    let is_help = |name: String| name.starts_with("0-") && name.ends_with("-help.csv");
    if let Some(file) = listing(folder)?.into_iter().find(|file| is_help(name_of(file))) {
        fields.hints(&table(&file)?)?;
    }
    for (file, subject, weekday) in COURSES {
        let lessons = optional(&find(&find(folder, "lessons"), file))?;
        lessons.map_or(Ok(()), |table| fields.course(&table, subject, weekday))?;
    }
    if let Some(map) =
        atlas.find_map(CLASSROOM).map(|map| &atlas.maps[map]).filter(|_| !fields.courses.is_empty())
    {
        let at = format!("{}:0,0-{},{}", map.name, map.width - 1, map.height - 1);
        fields.dialogs.insert(
            0,
            format!(
                r#"(at: "{at}", when: "lesson_due", label: "Attend the lesson", script: [Lesson])"#
            ),
        );
    }
    let Fields { secrets, dialogs, hints, news, courses, credits } = fields;
    let lists = [
        ("secrets", secrets),
        ("dialogs", dialogs),
        ("hints", hints),
        ("news", news),
        ("courses", courses),
        ("credits", credits),
    ];
    let written = lists.iter().filter(|(_, items)| !items.is_empty()).map(|(name, items)| {
        let (open, close) = if *name == "secrets" { ('{', '}') } else { ('[', ']') };
        format!("    {name}: {open}{}{close},\n", indented(items, 1))
    });
    Ok(written.collect())
}

/// One item a line, for a list that begins at this depth.
fn indented(items: &[String], depth: usize) -> String {
    let margin = "    ".repeat(depth);
    items
        .iter()
        .map(|item| format!("\n{margin}    {item},"))
        .chain([format!("\n{margin}")])
        .collect()
}

/// `$` stands for a comma. Outer quotes are dropped, and inner ones need not be paired.
fn words(row: Row, columns: RangeInclusive<usize>) -> String {
    let cell = row.joined(columns);
    let inner = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = match inner {
        // A spreadsheet doubles every inner quote.
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\""),
        _ => inner.unwrap_or(&cell).to_owned(),
    };
    text.trim().replace('$', ",")
}

/// As a story's text, in which braces would name a value.
fn line(text: &str) -> String {
    ron_text(&text.replace('{', "{{").replace('}', "}}"))
}

/// How many cells a row has beyond the headings, because its text holds the separator.
fn excess(table: &Table, row: Row) -> usize {
    row.width().saturating_sub(table.rows().next().map_or(0, |headings| headings.width()))
}

/// The text in a column, and a function that gives where each other column is in this row.
fn text_in(table: &Table, row: Row, text: usize) -> (String, impl Fn(usize) -> usize) {
    let excess = excess(table, row);
    (
        words(row, text..=text + excess),
        move |column| if column > text { column + excess } else { column },
    )
}

impl Fields {
    fn roles(
        &mut self,
        table: &Table,
        remarks: Option<&Table>,
        atlas: &Atlas,
    ) -> Result<(), Problem> {
        let [colour, name] = table.columns(["colorIndex", "name"])?;
        let rows = remarks.iter().flat_map(|table| table.body());
        let remarks: Vec<_> =
            rows.map(|row| format!("Tell({})", line(&words(row, 0..=row.width() - 1)))).collect();
        for row in table.body() {
            let colour = colour_in(row, colour, atlas)?;
            let (label, step) = match row.word(name).to_lowercase().as_str() {
                "bed" => ("Sleep", SLEEP.to_owned()),
                "tv" => ("Watch the news", "News".to_owned()),
                "pc_control" => ("Use the computer", "Shell".to_owned()),
                "prisoner" if !remarks.is_empty() => {
                    ("Talk", format!("Random([{}])", indented(&remarks, 2)))
                }
                _ => continue,
            };
            self.dialogs
                .push(format!(r#"(colours: ["{colour}"], label: "{label}", script: [{step}])"#));
        }
        Ok(())
    }

    fn secrets(&mut self, table: &Table, atlas: &Atlas) -> Result<(), Problem> {
        let [colour, message, name, code] =
            table.columns(["colorIndex", "message", "name", "code"])?;
        for (row, number) in table.body().zip(1..) {
            let (message, at) = text_in(table, row, message);
            let [name, code] = [name, code].map(|column| words(row, at(column)..=at(column)));
            let (colour, note) =
                (colour_in(row, at(colour), atlas)?, line(&format!("{name}: {code}\n")));
            self.secrets.push(format!(r#""secret_{number}": {}"#, ron_text(&name)));
            let steps = [
                format!("Tell({})", line(&message)),
                format!(r#"Find("secret_{number}")"#),
                format!(r#"Append("/home/user/.secrets", {note})"#),
            ];
            self.dialogs.push(format!(
                r#"(colours: ["{colour}"], once: true, script: [{}])"#,
                indented(&steps, 2)
            ));
        }
        Ok(())
    }

    /// The first row that fits a colour and a map picks a group, all of whose lines are then played.
    fn dialogs(&mut self, table: &Table, atlas: &Atlas) -> Result<(), Problem> {
        let [group, colour, map, narrator, text, random] =
            table.columns(["group", "colorIndex", "map", "narrator", "text", "random"])?;
        let mut groups = BTreeMap::<u32, Vec<String>>::new();
        let mut triggers: Vec<((i16, &str), u32, bool)> = Vec::new();
        for row in table.body() {
            let (text, at) = text_in(table, row, text);
            let group = row.number(at(group), 0..=u32::MAX)?;
            groups.entry(group).or_default().push(
                match words(row, at(narrator)..=at(narrator)).as_str() {
                    "" => format!("Tell({})", line(&text)),
                    speaker => format!("Say({}, {})", line(speaker), line(&text)),
                },
            );
            let target = (colour_in(row, at(colour), atlas)?, row.word(at(map)));
            if !target.1.is_empty() {
                atlas.check_target(row, [at(map); 3], 0, 0)?;
            }
            let is_random = row.number(at(random), 0..=1)? == 1;
            if !triggers.iter().any(|(known, ..)| *known == target) {
                triggers.push((target, group, is_random));
            }
        }
        for ((colour, map), group, is_random) in triggers {
            let map =
                if map.is_empty() { String::new() } else { format!(" map: {},", ron_text(map)) };
            let steps = indented(&groups[&group], 2);
            let steps = if is_random { format!("Random([{steps}])") } else { steps };
            self.dialogs.push(format!(r#"(colours: ["{colour}"],{map} script: [{steps}])"#));
        }
        Ok(())
    }

    fn news(&mut self, table: &Table) -> Result<(), Problem> {
        let [day, text] = table.columns(["day", "text"])?;
        for row in table.body() {
            let (text, at) = text_in(table, row, text);
            self.news.push(format!(
                "(day: {}, text: {})",
                row.number(at(day), 1..=u16::MAX)?,
                line(&text)
            ));
        }
        Ok(())
    }

    /// The steps of the quest are in its game's code, so each hint leads to the next.
    fn hints(&mut self, table: &Table) -> Result<(), Problem> {
        let [group, text] = table.columns(["group", "text"])?;
        let mut groups = BTreeMap::<u32, Vec<String>>::new();
        for row in table.body() {
            let (text, at) = text_in(table, row, text);
            groups
                .entry(row.number(at(group), 0..=u32::MAX)?)
                .or_default()
                .push(format!("Tell({})", line(&text)));
        }
        let count = groups.len();
        for (position, mut steps) in groups.into_values().enumerate() {
            steps.push(
                if position + 1 < count {
                    r#"Add("hints_heard", 1)"#
                } else {
                    r#"Clear("hints_heard")"#
                }
                .to_owned(),
            );
            let when = if count > 1 {
                format!(r#"when: "hints_heard == {position}", "#)
            } else {
                String::new()
            };
            self.hints.push(format!("({when}script: [{}])", indented(&steps, 2)));
        }
        Ok(())
    }

    fn course(&mut self, table: &Table, subject: &str, weekday: &str) -> Result<(), Problem> {
        let [text, question, first, second, third, correct] =
            table.columns(["cours", "question", "answer1", "answer2", "answer3", "goodAnswer"])?;
        let lessons = table.body().map(|row| {
            if excess(table, row) > 0 {
                let problem = row.problem(row.width() - 1, "this cell has no heading");
                return Err(problem.with_help("in text, write `$` for a comma".to_owned()));
            }
            let text = Some(words(row, text..=text)).filter(|text| !text.is_empty()).map(|text| line(&text));
            let [question, first, second, third] = [question, first, second, third].map(|column| line(&words(row, column..=column)));
            let (text, correct) = (text.unwrap_or_default(), row.number(correct, 1..=3)?);
            Ok(format!("(text: [{text}], question: {question}, answers: [{first}, {second}, {third}], correct: {correct})"))
        });
        let lessons = lessons.collect::<Result<Vec<_>, Problem>>()?;
        if !lessons.is_empty() {
            self.courses.push(format!(
                r#"(subject: "{subject}", weekdays: [{weekday}], lessons: [{}])"#,
                indented(&lessons, 2)
            ));
        }
        Ok(())
    }

    fn credits(&mut self, table: &Table) -> Result<(), Problem> {
        let [name, category] = table.columns(["name", "category"])?;
        let rows = table.body().map(|row| {
            let (name, at) = text_in(table, row, name);
            (words(row, at(category)..=at(category)), ron_text(&name))
        });
        for group in rows.collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0) {
            let names: Vec<&str> = group.iter().map(|(_, name)| name.as_str()).collect();
            self.credits.push(format!(
                "(heading: {}, lines: [{}])",
                ron_text(&group[0].0),
                names.join(", ")
            ));
        }
        Ok(())
    }
}
