//! `compendium crawl` and `compendium import`, which fill a data folder.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::Args;
use serde_json::json;
use tickwright_core::{Problem, Result, text::counted};
use url::Url;

use crate::{
    console::{masked, note, say},
    crawl::{Plan, folder, site},
    import,
    report::{Remark, Trouble},
    store::{self, Harvest, Origin},
};

/// Read the spells and stat blocks of a site, or of a folder of saved pages
#[derive(Args)]
#[command(after_help = "Example: tickwright compendium crawl saved-pages --data pathfinder")]
pub(super) struct Crawl {
    /// An http or https address to start from, or a folder, or one HTML file
    #[arg(value_name = "URL|DIR")]
    source: PathBuf,

    /// The folder to add them to
    #[arg(long, value_name = "DIR")]
    data: PathBuf,

    /// Follow only links whose path starts so; may be given several times
    #[arg(long, value_name = "PATH")]
    within: Vec<String>,

    /// Requests a second, at most [default: 1, or 50 for a server on this machine]
    #[arg(long, value_name = "N", value_parser = positive)]
    rate: Option<f64>,

    /// How often to try a failed request again, waiting twice as long each time
    #[arg(long, value_name = "N", default_value_t = 3)]
    retries: u32,

    /// Give up a request after this long
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = positive)]
    timeout: f64,

    /// Stop after this many pages; with a higher limit, the crawl goes on from there
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    max_pages: usize,

    /// Start from the beginning, even if an earlier crawl of this address was cut short
    #[arg(long)]
    restart: bool,

    /// For https: certificates in PEM, to trust in place of the public authorities
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,

    /// For a folder: the address that it was saved from, so that its records link to their pages
    #[arg(long, value_name = "URL", value_parser = web_address)]
    saved_from: Option<Url>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.001..=1e6).contains(number));
    number.ok_or("give a number from 0.001 to 1000000")
}

fn web_address(text: &str) -> Result<Url, String> {
    let mut url = Url::parse(text).map_err(|cause| format!("it is not an address: {cause}"))?;
    url.set_fragment(None);
    if !matches!(url.scheme(), "http" | "https") {
        Err("only http and https addresses will do".into())
    } else if !url.username().is_empty() || url.password().is_some() {
        Err("an address may not hold a name or password, which would be stored in links".into())
    } else {
        Ok(url)
    }
}

impl Crawl {
    pub(super) fn execute(self, json: bool) -> Result<()> {
        let source = self.source.to_string_lossy();
        let refuse = |why: String| Problem::new(why).in_file(&source);
        store::check(&self.data)?;
        let is_site = source.contains("://");
        if is_site && self.saved_from.is_some() {
            return Err(refuse("--saved-from is for a folder, and this is a site".into()).into());
        } else if !is_site && !self.within.is_empty() {
            return Err(refuse("--within is for a site, and this is a folder".into()).into());
        } else if !is_site && self.ca_file.is_some() {
            return Err(refuse("--ca-file is for a site, and this is a folder".into()).into());
        } else if !is_site {
            if let Err(cause) = self.source.metadata() {
                let help = "an address starts with http:// or https://".to_owned();
                return Err(refuse(format!("cannot read it: {cause}")).with_help(help).into());
            }
            let pages = folder::crawl(&self.source, self.saved_from.as_ref());
            return keep(Harvest::of(Origin::Crawled, pages), &source, &self.data, 0, json);
        }
        let rooted = |path: &String| format!("/{}", path.trim_start_matches('/'));
        let plan = Plan {
            start: web_address(&source).map_err(refuse)?,
            within: self.within.iter().map(rooted).collect(),
            requests_per_second: self.rate,
            retries: self.retries,
            timeout: Duration::from_secs_f64(self.timeout),
            pages_max: self.max_pages,
            restart: self.restart,
            ca_file: self.ca_file.clone(),
        };
        let site::Crawled { pages, unvisited, journal } = site::crawl(&plan, &self.data)?;
        let harvest = Harvest::of(Origin::Crawled, pages);
        let is_fruitless = harvest.is_empty();
        let kept = keep(harvest, &source, &self.data, unvisited, json);
        if unvisited > 0 {
            note(format_args!(
                "stopped at --max-pages with {unvisited} more to read; raise it to go on"
            ));
        } else if kept.is_ok() || is_fruitless {
            journal.remove()?;
        }
        kept
    }
}

/// Read files in the formats of spells.json and monsters.json
#[derive(Args)]
#[command(
    after_help = "Example: tickwright compendium import spells.json monsters.json --data pathfinder"
)]
pub(super) struct Import {
    /// Lists of spells, of monsters, or of both
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The folder to add them to
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

impl Import {
    pub(super) fn execute(self, json: bool) -> Result<()> {
        let read = |path: &PathBuf| Ok((path.display().to_string(), import::file(path)?));
        let pages = self.files.iter().map(read).collect::<Result<_>>()?;
        keep(Harvest::of(Origin::Imported, pages), "", &self.data, 0, json)
    }
}

/// Stores a harvest and reports on it.
fn keep(
    mut harvest: Harvest,
    source: &str,
    data: &Path,
    unvisited: usize,
    json: bool,
) -> Result<()> {
    let tell = |remarks: &[Remark]| {
        remarks.iter().filter(|remark| remark.kind != Trouble::Empty).for_each(note);
    };
    if harvest.is_empty() {
        tell(&harvest.remarks);
        let pages = counted(harvest.pages as u64, "page");
        let why = format!("no spell or stat block was found in {pages}; nothing was changed");
        return Err(Problem::new(why).in_file(source).into());
    }
    let compendium = store::add(data, &mut harvest)?;
    tell(&harvest.remarks);
    let report = data.join("compendium-report.txt");
    // Until spells are added, no name could link.
    let unlinked = if compendium.spells.is_empty() { [].into() } else { compendium.unlinked() };
    let lines = (harvest.remarks.iter().map(ToString::to_string))
        .chain(unlinked.iter().map(|name| format!("unlinked: no spell is named `{name}`")))
        .map(|line| masked(line) + "\n");
    if let Err(error) = store::write(&report, lines.collect::<String>().as_bytes()) {
        note(format_args!("warning: {error}"));
    }
    let stat_blocks = compendium.monsters.iter().filter(|monster| monster.stats.is_some()).count();
    if json {
        say(json!({
            "pages": harvest.pages,
            "unvisited": unvisited,
            "read": {
                "spells": harvest.spells_read,
                "spells_without_school": harvest.spells_without_school,
                "monsters": harvest.monsters_read,
            },
            "spells": compendium.spells.len(),
            "monsters": compendium.monsters.len(),
            "stat_blocks": stat_blocks,
            "unlinked": unlinked,
            "remarks": harvest.remarks,
        }));
        return Ok(());
    }
    let count = |kind| harvest.remarks.iter().filter(|remark| remark.kind == kind).count();
    say(format_args!(
        "Read {} and {} from {}.",
        counted(harvest.spells_read as u64, "spell"),
        counted(harvest.monsters_read as u64, "monster"),
        counted(harvest.pages as u64, if source.is_empty() { "file" } else { "page" }),
    ));
    let troubles = [
        (count(Trouble::Skipped), "skip"),
        (count(Trouble::Unread), "unread field"),
        (count(Trouble::Assumed), "assumption"),
        (count(Trouble::Duplicate), "duplicate"),
        (count(Trouble::Replaced), "replaced record"),
        (count(Trouble::Empty), "empty page"),
        (unlinked.len(), "unlinked spell name"),
    ];
    let troubles = troubles.into_iter().filter(|(count, _)| *count > 0);
    let troubles = Vec::from_iter(troubles.map(|(count, noun)| counted(count as u64, noun)));
    if !troubles.is_empty() {
        say(format_args!("{}: see {}", troubles.join(", "), report.display()));
    }
    say(format_args!(
        "{} holds {} and {}, {stat_blocks} with a stat block.",
        data.display(),
        counted(compendium.spells.len() as u64, "spell"),
        counted(compendium.monsters.len() as u64, "monster"),
    ));
    Ok(())
}
