//! The page's frame. A `&str` is text and is escaped here; only [`Markup`] passes as it is.

use std::fmt;

use crate::{console::printable, evidence::Program, studies::plan::Variant};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// As many as the style sheet has.
const COLOURS: usize = 8;

/// HTML or SVG in which all text has been escaped.
#[derive(Clone, Default)]
pub(super) struct Markup(pub(super) String);

impl Markup {
    pub(super) fn text(text: &str) -> Self {
        Self(quick_xml::escape::escape(printable(text)).into_owned())
    }
}

impl fmt::Display for Markup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The class that colours a side, or with `None` the draws.
pub(super) fn colour(side: Option<usize>) -> String {
    side.map_or("draw".to_owned(), |side| format!("c{}", side % COLOURS))
}

/// A name after a patch of its colour.
pub(super) fn key(name: &str, colour: &str) -> Markup {
    Markup(format!(r#"<span class="key"><i class="{colour}"></i>{}</span>"#, Markup::text(name)))
}

pub(super) fn legend<'a>(keys: impl Iterator<Item = (&'a str, &'a str)>) -> Markup {
    let keys = String::from_iter(keys.map(|(name, colour)| key(name, colour).0));
    Markup(format!(r#"<div class="legend">{keys}</div>"#))
}

pub(super) fn figure(caption: &str, parts: &[Markup]) -> Markup {
    let parts = String::from_iter(parts.iter().map(|part| part.0.as_str()));
    Markup(format!("<figure><figcaption>{}</figcaption>{parts}</figure>", Markup::text(caption)))
}

/// The commands that record one run and open it in the viewer.
pub(super) fn replay_command(variant: &Variant, seed: u64, replay: &str) -> Markup {
    let program = Program::invoked().without_folder();
    let record = program.command(&variant.recording(seed, replay));
    let line = format!("{record} && {}", program.command(&["view", replay]));
    Markup(format!("<code>{}</code>", Markup::text(&line)))
}

/// `1,234,567`.
pub(super) fn grouped(number: impl fmt::Display) -> String {
    let text = number.to_string();
    let digits = text.trim_start_matches('-');
    let (sign, whole) =
        (&text[..text.len() - digits.len()], digits.find('.').unwrap_or(digits.len()));
    let mut out = sign.to_owned();
    for (position, digit) in digits.chars().enumerate() {
        out.extend(
            (0 < position && position < whole && (whole - position) % 3 == 0).then_some(','),
        );
        out.push(digit);
    }
    out
}

/// With no more decimals than it has, up to six.
pub(super) fn plain(number: f64) -> String {
    grouped((number * 1e6).round() / 1e6 + 0.0)
}

pub(super) fn percent(rate: f64) -> String {
    plain(100.0 * rate) + "%"
}

pub(super) struct Page {
    html: String,
    /// Of headings, which are smaller in a fold.
    level: u8,
}

impl Page {
    pub(super) fn new(title: &str, facts: &[(&str, String)]) -> Self {
        let title = Markup::text(title);
        let fact = |(name, value): &(&str, String)| {
            format!("<div><dt>{}</dt><dd>{}</dd></div>", Markup::text(name), Markup::text(value))
        };
        let html = format!(
            r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/>
<meta http-equiv="Content-Security-Policy" content="{POLICY}"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<link rel="icon" href="data:,"/>
<title>{title}</title>
<style>
{}</style></head>
<body><main><h1>{title}</h1>
<dl>{}</dl>
"#,
            include_str!("style.css"),
            String::from_iter(facts.iter().map(fact)),
        );
        Self { html, level: 2 }
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.html += &format!("<h{0}>{1}</h{0}>\n", self.level, Markup::text(text));
    }

    /// The answer, in a sentence.
    pub(super) fn finding(&mut self, text: &str) {
        self.paragraph("finding", text);
    }

    pub(super) fn note(&mut self, text: &str) {
        self.paragraph("note", text);
    }

    pub(super) fn warning(&mut self, text: &str) {
        self.paragraph("warning", text);
    }

    fn paragraph(&mut self, class: &str, text: &str) {
        self.html += &format!("<p class=\"{class}\">{}</p>\n", Markup::text(text));
    }

    pub(super) fn wide(&mut self, figure: Markup) {
        self.html += &format!("<div class=\"wide\">{figure}</div>\n");
    }

    /// As many in a row as fit.
    pub(super) fn small(&mut self, figures: impl IntoIterator<Item = Markup>) {
        let figures = String::from_iter(figures.into_iter().map(|figure| figure.0));
        self.html += &format!("<div class=\"small\">{figures}</div>\n");
    }

    pub(super) fn table(&mut self, heading: &[impl AsRef<str>], rows: Vec<Vec<Markup>>) {
        self.html += "<div class=\"wide\"><table><thead><tr>";
        for name in heading {
            self.html += &format!("<th>{}</th>", Markup::text(name.as_ref()));
        }
        self.html += "</tr></thead><tbody>\n";
        for row in rows {
            let cells = String::from_iter(row.iter().map(|cell| format!("<td>{cell}</td>")));
            self.html += &format!("<tr>{cells}</tr>\n");
        }
        self.html += "</tbody></table></div>\n";
    }

    /// One that the terminal shows too, with its heading first.
    pub(super) fn text_table(&mut self, table: &[Vec<String>]) {
        self.table(&table[0], table[1..].iter().map(|row| cells(row)).collect());
    }

    /// What `fill` adds is shown on a click.
    pub(super) fn fold(&mut self, summary: &str, is_open: bool, fill: impl FnOnce(&mut Self)) {
        let open = if is_open { r#" open="open""# } else { "" };
        self.html += &format!("<details{open}><summary>{}</summary>\n", Markup::text(summary));
        self.level += 1;
        fill(self);
        self.level -= 1;
        self.html += "</details>\n";
    }

    pub(super) fn finish(self) -> String {
        self.html + "</main></body></html>\n"
    }
}

pub(super) fn cells(texts: &[String]) -> Vec<Markup> {
    texts.iter().map(|text| Markup::text(text)).collect()
}
