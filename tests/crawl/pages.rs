//! Pages to crawl, and ways to look at what came of them.

use serde_json::Value;

use crate::sandbox::Sandbox;

pub fn sandbox() -> Sandbox {
    Sandbox::for_program(env!("CARGO_BIN_EXE_tickwright").into())
}

const LINES: [&str; 8] = [
    "<b>XP</b> 400",
    "N Medium animal",
    "<b>Init</b> +2; <b>Senses</b> scent; Perception +4",
    "<b>AC</b> 14, touch 12, flat-footed 12",
    "<b>hp</b> 13 (2d8+4)",
    "<b>Fort</b> +5, <b>Ref</b> +4, <b>Will</b> +1",
    "<b>Speed</b> 30 ft.",
    "<b>Str</b> 13, <b>Dex</b> 15, <b>Con</b> 14, <b>Int</b> 2, <b>Wis</b> 12, <b>Cha</b> 6",
];

/// A sound stat block. Each of `own` replaces the line with its label, or else follows Speed.
pub fn block(name: &str, own: &[&str]) -> String {
    let label = |line: &str| line.split_once("</b>").map(|(label, _)| label.to_owned());
    let mut lines = LINES.to_vec();
    for line in own {
        match LINES.iter().position(|usual| label(line).is_some() && label(usual) == label(line)) {
            Some(position) => lines[position] = line,
            None => lines.insert(lines.len() - 1, line),
        }
    }
    lines.insert(3, "Defense");
    lines.insert(lines.len() - 1, "Statistics");
    let lines = lines.iter().map(|line| format!("<p class=\"stat-block-1\">{line}</p>\n"));
    let title = format!("{name} <span class=\"stat-block-cr\">CR 1</span>");
    format!("<p class=\"stat-block-title\">{title}</p>\n{}", String::from_iter(lines))
}

pub fn spell(title: &str, description: &str) -> String {
    format!(
        "<p class=\"stat-block-title\">{title}</p>
         <p class=\"stat-block-1\"><b>School</b> evocation; <b>Level</b> druid 2</p>
         <p class=\"stat-block-1\"><b>Components</b> V, S</p>
         <p>{description}</p>"
    )
}

pub fn links(targets: &[&str]) -> String {
    targets.iter().map(|target| format!("<p><a href=\"{target}\">onward</a></p>")).collect()
}

/// The records of one kind in the folder `data`.
pub fn stored(sandbox: &Sandbox, kind: &str) -> Vec<Value> {
    let text = sandbox.text("data/compendium.jsonl");
    let lines = text.lines().skip(1).map(|line| line.parse::<Value>().unwrap());
    lines.filter_map(|mut line| Some(line.get_mut(kind)?[1].take())).collect()
}

pub fn stored_names(sandbox: &Sandbox, kind: &str) -> Vec<String> {
    stored(sandbox, kind).iter().map(|record| record["name"].as_str().unwrap().into()).collect()
}

/// A crawl's remarks as `kind: page: name: field: message`, but for those on empty pages.
pub fn remarks(report: &Value) -> Vec<String> {
    let remarks = report["remarks"].as_array().unwrap().iter();
    let line = |remark: &Value| {
        let parts = ["kind", "page", "name", "field", "message"].map(|key| remark[key].as_str());
        Vec::from_iter(parts.into_iter().flatten()).join(": ")
    };
    remarks.filter(|remark| remark["kind"] != "empty").map(line).collect()
}

/// What came of crawling one saved page.
pub struct Read {
    pub sandbox: Sandbox,
    pub remarks: Vec<String>,
}

impl Read {
    #[track_caller]
    pub fn page(html: impl AsRef<[u8]>) -> Self {
        let sandbox = sandbox();
        sandbox.write("p.html", html);
        let remarks = remarks(&sandbox.json(0, "compendium crawl p.html --data data"));
        Self { sandbox, remarks }
    }

    /// For a page that gives cause for no remark.
    #[track_caller]
    pub fn sound(html: impl AsRef<[u8]>) -> Self {
        let read = Self::page(html);
        assert_eq!(read.remarks, [""; 0]);
        read
    }

    #[track_caller]
    pub fn monster(&self, name: &str) -> Value {
        self.sandbox.json(0, &format!("compendium monster \"{name}\" --data data"))
    }
}

/// Asserts that `found` has all that `wanted` has. Its objects may have other keys too.
#[track_caller]
pub fn assert_fits(found: &Value, wanted: &Value) {
    assert!(fits(found, wanted), "wanted {wanted}\n found {found}");
}

fn fits(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            wanted.iter().all(|(key, value)| found.get(key).is_some_and(|it| fits(it, value)))
        }
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| fits(a, b))
        }
        _ => found == wanted,
    }
}
