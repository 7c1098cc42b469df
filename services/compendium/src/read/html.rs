//! HTML as a list of lines.
//!
//! No tree is built. So the time is linear however deep the nesting, and a tag that is never closed
//! spoils its own paragraph and no other.

use std::{convert::Infallible, mem};

use html5gum::{
    Error, Span, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

use super::{
    Links,
    asides::Asides,
    line::{Kind, Line},
    text::strip_prefix_any_case,
};

#[derive(Debug, Default)]
pub(super) struct Document {
    pub lines: Vec<Line>,
    pub links: Links,
    pub asides: Asides,
    pub is_cut_short: bool,
    charset: Option<String>,
}

/// The encoding that a `meta` element near the start names.
pub(super) fn declared_charset(bytes: &[u8]) -> Option<String> {
    let charset = flatten(&String::from_utf8_lossy(&bytes[..bytes.len().min(1024)])).charset?;
    // What could be read as ASCII is not UTF-16, whatever it says.
    (!charset.starts_with("utf-16")).then_some(charset)
}

pub(super) fn flatten(html: &str) -> Document {
    let mut flattener = Flattener::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        flattener.take(&event);
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
    flattener.line.is_left_open = true;
    flattener.end_paragraph();
    flattener.document
}

#[derive(Default)]
struct Flattener {
    document: Document,
    line: Line,
    /// The start tag that is being read.
    tag: Vec<u8>,
    attribute: Vec<u8>,
    class: String,
    role: String,
    id: Option<String>,
    href: Option<String>,
    /// The `content` of a `meta` element, and whether it is that of a refresh.
    content: String,
    is_refresh: bool,
    is_bold: bool,
    is_superscript: bool,
    is_hidden: bool,
    is_in_row: bool,
    is_in_pre: bool,
    owes_blank: bool,
}

impl Flattener {
    fn take(&mut self, event: &CallbackEvent) {
        match *event {
            CallbackEvent::OpenStartTag { name } => {
                name.clone_into(&mut self.tag);
                (self.class, self.role, self.id, self.href, self.content, self.is_refresh) =
                    Default::default();
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut self.attribute),
            CallbackEvent::AttributeValue { value } => {
                self.take_attribute(String::from_utf8_lossy(value).into_owned());
            }
            CallbackEvent::CloseStartTag { .. } => self.open(),
            CallbackEvent::EndTag { name } => self.close(name),
            CallbackEvent::String { value } => self.take_source(&String::from_utf8_lossy(value)),
            CallbackEvent::Error(Error::EofInTag | Error::EofInComment) => {
                self.document.is_cut_short = true;
            }
            _ => {}
        }
    }

    fn take_attribute(&mut self, value: String) {
        match (&self.tag[..], &self.attribute[..]) {
            (_, b"class") => self.class = value.to_lowercase(),
            (_, b"role") => self.role = value,
            (_, b"id") => self.id = Some(value),
            (b"a" | b"area" | b"base", b"href") | (b"frame", b"src") => self.href = Some(value),
            (b"meta", b"charset") => self.document.charset = Some(value.to_lowercase()),
            (b"meta", b"content") => {
                if let Some((_, charset)) = value.to_lowercase().split_once("charset=") {
                    self.document.charset = Some(charset.trim_end_matches(';').to_owned());
                }
                self.content = value;
            }
            (b"meta", b"http-equiv") => self.is_refresh = value.eq_ignore_ascii_case("refresh"),
            _ => {}
        }
    }

    fn open(&mut self) {
        match &self.tag[..] {
            b"b" | b"strong" => self.is_bold = true,
            b"i" | b"em" | b"small" => self.line.is_muted |= self.line.text.is_empty(),
            b"sup" => {
                self.is_superscript = true;
                self.line.is_footnote |= self.line.text.is_empty();
            }
            b"meta" if self.is_refresh && self.document.links.refresh.is_none() => {
                self.document.links.refresh = refresh_target(&self.content);
            }
            b"base" => self.document.links.base = self.href.take(),
            b"a" | b"area" | b"frame" => {
                if let Some(href) = self.href.take() {
                    let start = self.line.text.len() + usize::from(self.owes_blank);
                    self.line.links.push((start, href.clone()));
                    self.document.links.targets.push(href);
                }
            }
            b"span" if self.class == "stat-block-cr" => self.take_text(" "),
            b"td" | b"th" if !self.line.text.is_empty() => self.take_text(" | "),
            b"br" if self.is_in_row => self.take_text(" "),
            b"br" => self.break_line(),
            tag if is_hidden(tag) => self.is_hidden = true,
            tag if is_block(tag) => self.open_paragraph(),
            _ => {}
        }
    }

    fn open_paragraph(&mut self) {
        self.end_paragraph();
        let has = |wanted: &str| self.class.split_whitespace().any(|class| class == wanted);
        if self.tag == b"footer" || has("footer") {
            let aside = self.document.asides.current();
            self.document.lines.push(Line { kind: Kind::Footer, aside, ..Line::default() });
        }
        let marks = [&self.class, &self.role, self.id.as_deref().unwrap_or_default()];
        self.document.asides.open(&self.tag, marks);
        self.line.id = self.id.take();
        self.line.is_muted =
            ["subtitle", "subhead", "tagline", "flavor"].iter().any(|it| self.class.contains(it));
        self.line.kind = match self.tag[..] {
            _ if has("stat-block-title") => Kind::Title,
            _ if has("monster-header") => Kind::Heading(1),
            [b'h', digit @ b'1'..=b'6'] => Kind::Heading(digit - b'0'),
            _ if self.tag == b"tr" || self.tag == b"caption" => Kind::Row,
            _ if self.class.contains("stat-block") => Kind::Stat,
            _ if self.tag == b"li" => Kind::Item,
            _ => Kind::Plain,
        };
        self.is_in_row = self.line.kind == Kind::Row;
        self.is_in_pre = self.tag == b"pre";
    }

    fn close(&mut self, tag: &[u8]) {
        match tag {
            b"b" | b"strong" => self.is_bold = false,
            b"sup" => self.is_superscript = false,
            tag if is_hidden(tag) => self.is_hidden = false,
            tag if is_block(tag) => {
                self.end_paragraph();
                let aside = self.document.asides.current();
                if self.document.asides.close(tag) || matches!(tag, b"main" | b"article") {
                    self.document.lines.push(Line { kind: Kind::Footer, aside, ..Line::default() });
                }
            }
            _ => {}
        }
    }

    fn take_source(&mut self, text: &str) {
        if !self.is_in_pre {
            return self.take_text(text);
        }
        for line in text.split_inclusive('\n') {
            self.take_text(line);
            if line.ends_with('\n') {
                // An empty line parts paragraphs.
                let is_empty = self.line.text.is_empty();
                self.break_line();
                self.line.follows_break = !is_empty;
            }
        }
    }

    fn take_text(&mut self, text: &str) {
        if self.is_hidden {
            return;
        }
        // A superscript is a footnote's mark or a book's initials, unless it ends an ordinal.
        if self.is_superscript && !matches!(text, "st" | "nd" | "rd" | "th") {
            return;
        }
        let Line { text: line, bold, .. } = &mut self.line;
        for character in text.chars() {
            if character.is_whitespace() {
                self.owes_blank = !line.is_empty();
            } else if !character.is_control() && !matches!(character, '\u{ad}' | '\u{200b}') {
                let before = line.len();
                if mem::take(&mut self.owes_blank) {
                    line.push(' ');
                }
                let start = line.len();
                line.push(character);
                match bold.last_mut() {
                    _ if !self.is_bold => {}
                    Some(run) if run.end == before => run.end = line.len(),
                    _ => bold.push(start..line.len()),
                }
            }
        }
    }

    fn break_line(&mut self) {
        let kind = self.line.kind;
        self.end_line();
        (self.line.kind, self.line.follows_break) = (kind, true);
    }

    fn end_line(&mut self) {
        let line = mem::take(&mut self.line);
        if !line.text.is_empty() {
            self.document.lines.push(Line {
                aside: self.document.asides.current(),
                is_preformatted: self.is_in_pre,
                ..line
            });
        }
        self.owes_blank = false;
    }

    fn end_paragraph(&mut self) {
        self.end_line();
        (self.is_bold, self.is_superscript, self.is_in_row, self.is_in_pre) = Default::default();
    }
}

/// Reads `0; url='new.html'`. Without an address, a page only reloads itself.
fn refresh_target(content: &str) -> Option<String> {
    let rest = content.trim_start_matches(|it: char| it.is_ascii_digit() || " .;,".contains(it));
    let named = strip_prefix_any_case(rest, "url").and_then(|it| it.trim_start().strip_prefix('='));
    let target = named.unwrap_or(rest).trim().trim_matches(['"', '\'']);
    (!target.is_empty()).then(|| target.to_owned())
}

fn is_hidden(tag: &[u8]) -> bool {
    matches!(tag, b"script" | b"style" | b"title" | b"noscript" | b"iframe" | b"textarea")
}

fn is_block(tag: &[u8]) -> bool {
    matches!(
        tag,
        b"p" | b"div"
            | b"li"
            | [b'h', b'1'..=b'6' | b'r']
            | b"tr"
            | b"table"
            | b"caption"
            | b"ul"
            | b"ol"
            | b"dt"
            | b"dd"
            | b"blockquote"
            | b"section"
            | b"article"
            | b"main"
            | b"pre"
            | b"aside"
            | b"nav"
            | b"header"
            | b"footer"
            | b"body"
            | b"html"
    )
}
