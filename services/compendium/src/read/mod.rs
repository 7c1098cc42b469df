//! From a page to its spells and monsters.
//!
//! `encoding` makes text of the bytes and `html` makes lines of the text. A record has no element
//! around it: it is the lines from one title to the next, which `spell` and `stat_block` read.

mod asides;
mod encoding;
mod html;
mod labels;
mod layout;
mod line;
mod spell;
mod stat_block;
mod subtitles;
mod text;
mod titles;

use serde::{Deserialize, Serialize};
use url::Url;

pub(crate) use self::encoding::decode;
use self::line::{Kind, Line};
use crate::{
    model::{Monster, Spell},
    report::{Remark, Trouble, excerpt},
};

/// What one page gave.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Page {
    pub spells: Vec<Spell>,
    pub monsters: Vec<Monster>,
    pub remarks: Vec<Remark>,
}

impl Page {
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.spells.iter().map(|it| &it.name).chain(self.monsters.iter().map(|it| &it.name))
    }

    /// Reports a refresh that is not followed, unless the page has records of its own.
    pub(crate) fn leave_refresh(&mut self, target: &str, why: &str) {
        if self.names().next().is_none() {
            self.remarks.retain(|remark| remark.kind != Trouble::Empty);
            let message = format!("it forwards to {}, {why}", excerpt(target));
            self.remarks.push(Remark::new(Trouble::Skipped, message));
        }
    }

    pub(crate) fn skipped(why: impl Into<String>) -> Self {
        Self { remarks: vec![Remark::new(Trouble::Skipped, why)], ..Self::default() }
    }
}

/// Where a page leads.
#[derive(Debug, Default)]
pub(crate) struct Links {
    pub base: Option<String>,
    pub targets: Vec<String>,
    /// Where a `meta` refresh sends the reader.
    pub refresh: Option<String>,
}

/// Reads the page at `url`, whose server may have named its `charset`.
pub(crate) fn page(bytes: &[u8], charset: Option<&str>, url: Option<&Url>) -> (Page, Links) {
    let declared = charset.map(str::to_owned).or_else(|| html::declared_charset(bytes));
    let (text, assumed) = match decode(bytes, declared.as_deref()) {
        Ok(decoded) => decoded,
        Err(why) => return (Page::skipped(why), Links::default()),
    };
    let mut document = html::flatten(&text);
    if document.is_cut_short {
        let why = "the HTML is broken: it ends inside a tag or comment";
        return (Page::skipped(why), document.links);
    }
    let is_apology = says_not_found(&document.lines);
    let is_blank = document.lines.iter().all(|line| line.text.is_empty());
    document.lines = layout::even_out(document.lines);
    document.asides.remove_from(&mut document.lines);
    let doubts = subtitles::mark(&mut document.lines);
    titles::mark(&mut document.lines);
    let mut page = records(&document.lines, url);
    if page.spells.is_empty() && page.monsters.is_empty() && page.remarks.is_empty() {
        page = if let Some(target) = &document.links.refresh {
            let message = format!("it forwards to {}", excerpt(target));
            Page { remarks: vec![Remark::new(Trouble::Empty, message)], ..page }
        } else if is_apology {
            Page::skipped("the page says that it was not found")
        } else if is_blank && document.links.targets.is_empty() {
            Page::skipped("the page has no text")
        } else {
            page.remarks.push(Remark::new(Trouble::Empty, "it holds no spell or stat block"));
            page
        };
    }
    page.remarks.extend(doubts);
    page.remarks.extend(assumed.map(|how| Remark::new(Trouble::Assumed, how)));
    (page, document.links)
}

/// Some servers answer for a missing page with a short apology and the status 200.
fn says_not_found(lines: &[Line]) -> bool {
    lines.iter().filter(|line| !line.text.is_empty()).count() < 10
        && lines.iter().any(|line| line.text.to_lowercase().contains("not found"))
}

/// Whether the page ends in the middle of a record, whose last number may then have lost digits.
fn breaks_off(block: &[Line], is_monster: bool) -> bool {
    block.last().is_some_and(|last| last.is_left_open && !last.text.ends_with('.'))
        && !(is_monster && stat_block::has_scores(block))
}

/// Whether one is like `Wererat (Hybrid Form)`, and the other a wererat too.
fn is_form_of(form: &Monster, first: &Monster) -> bool {
    let (name, brackets) = text::take_brackets(&form.name);
    brackets.iter().any(|inside| text::has_word(inside, "form"))
        && name.eq_ignore_ascii_case(&text::take_brackets(&first.name).0)
}

fn records(lines: &[Line], url: Option<&Url>) -> Page {
    let link = |anchor: Option<&String>| {
        let mut url = url?.clone();
        url.set_fragment(anchor.map(String::as_str));
        Some(url.to_string())
    };
    let mut page = Page::default();
    for chapter in lines.chunk_by(|_, next| next.kind != Kind::Heading(1)) {
        let heading = Some(&chapter[0]).filter(|line| line.kind == Kind::Heading(1));
        let first_monster = page.monsters.len();
        let mut follows_spell = false;
        for block in chapter.chunk_by(|_, next| !next.opens_block()) {
            let anchor = block[0].id.as_ref().or(heading.and_then(|line| line.id.as_ref()));
            let is_monster = stat_block::is_one(block);
            let is_spell = !is_monster && spell::is_one(block);
            let strays = (block.iter().filter(|line| !is_monster && stat_block::is_hp_line(line)))
                .chain(
                    block.iter().filter(|line| spell::is_school_line(line)).skip(is_spell.into()),
                );
            page.remarks.extend(strays.map(|line| {
                let why =
                    format!("no title was found for the block with `{}`", excerpt(&line.text));
                Remark::new(Trouble::Skipped, why)
            }));
            if (is_monster || is_spell) && breaks_off(block, is_monster) {
                let remark = Remark::new(Trouble::Skipped, "the page breaks off in its block");
                page.remarks.push(remark.about(&stat_block::name_in(&block[0])));
            } else if is_monster {
                let monster = stat_block::read(block, &mut page.remarks);
                page.monsters.extend(monster.map(|read| Monster { url: link(anchor), ..read }));
                follows_spell = false;
            } else if is_spell {
                let spell = spell::read(block, &mut page.remarks);
                follows_spell = spell.is_some();
                page.spells.extend(spell.map(|read| Spell { url: link(anchor), ..read }));
            } else if block[0].kind == Kind::Footer {
                follows_spell = false;
            } else if let Some(spell) = page.spells.last_mut().filter(|_| follows_spell) {
                spell::describe(spell, block);
            }
        }
        // A heading over several creatures is the name of none of them, unless they are its forms.
        if let (Some(heading), [monster, others @ ..]) =
            (heading, &mut page.monsters[first_monster..])
            && others.iter().all(|other| is_form_of(other, monster))
        {
            monster.add_alias(&stat_block::name_in(heading));
        }
    }
    page
}
