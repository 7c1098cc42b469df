//! Follows the links of one site, nearest pages first.

use std::{
    collections::{HashSet, VecDeque},
    path::Path,
    time::Duration,
};

use tickwright_core::{Error, Problem, Result};
use url::{Host, Url};

use super::{
    Progress,
    fetch::{Answer, Fetcher, WAIT_MAX},
    journal::{Entry, Journal},
    plan::{Plan, may_be_page},
    robots::Robots,
    sort, tls,
    trail::{BARREN_PAGES_MAX, Trail},
};
use crate::{
    names,
    read::{self, Links, Page},
    report::{Remark, Trouble, excerpt},
};

const REDIRECTS_MAX: usize = 10;
/// How many addresses are remembered, read or not.
const ADDRESSES_MAX: usize = 1_000_000;
/// RFC 9309 asks that at least 500 KiB be read.
const ROBOTS_BYTES_MAX: usize = 512 << 10;

pub(crate) struct Crawled {
    pub pages: Vec<(String, Page)>,
    /// How many addresses the limit on pages left unread.
    pub unvisited: usize,
    pub journal: Journal,
}

struct Crawler<'a> {
    plan: &'a Plan,
    fetcher: Fetcher,
    robots: Robots,
    progress: Progress,
    trail: Trail,
    visited: HashSet<String>,
}

pub(crate) fn crawl(plan: &Plan, folder: &Path) -> Result<Crawled> {
    let mut crawler = Crawler::new(plan)?;
    crawler.read_robots()?;
    let purpose = format!("{} {:?}", plan.start, plan.within);
    let (mut journal, entries) = Journal::open(folder, &purpose, plan.restart)?;
    let mut queue = VecDeque::from([plan.start.to_string()]);
    let mut pages = Vec::new();
    for entry in entries {
        entry.page.iter().for_each(|page| crawler.progress.count(page));
        crawler.keep(entry, &mut queue, &mut pages);
    }
    if !pages.is_empty() {
        crawler.progress.note(format_args!("resuming after {} pages", pages.len()));
    }
    while pages.len() < plan.pages_max
        && let Some(address) = queue.pop_front()
    {
        let url = Url::parse(&address).ok().filter(|url| url.origin() == plan.start.origin());
        let Some(url) = url.filter(|_| !crawler.visited.contains(&address)) else { continue };
        let (entry, is_settled) = crawler.visit(url)?;
        if is_settled {
            journal.append(&entry)?;
        }
        if let Some(page) = &entry.page {
            crawler.progress.advance(&address, page, queue.len() + entry.found.len());
        }
        crawler.keep(entry, &mut queue, &mut pages);
    }
    sort(&mut pages);
    let unvisited = queue.iter().filter(|address| !crawler.visited.contains(*address)).count();
    Ok(Crawled { pages, unvisited, journal })
}

impl<'a> Crawler<'a> {
    fn new(plan: &'a Plan) -> Result<Self> {
        let is_local = match plan.start.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let rate = plan.requests_per_second.unwrap_or(if is_local { 50.0 } else { 1.0 });
        let interval = Duration::from_secs_f64(1.0 / rate);
        let tls = tls::config(plan.ca_file.as_deref())?;
        Ok(Self {
            plan,
            fetcher: Fetcher::new(interval, plan.retries, plan.timeout, is_local, tls),
            robots: Robots::default(),
            progress: Progress::new(),
            trail: Trail::new(plan.start.to_string()),
            visited: HashSet::new(),
        })
    }

    fn get(&mut self, url: &Url, any_type: bool) -> Answer {
        self.fetcher.get(url, any_type, |line| self.progress.note(line))
    }

    fn stopped(&self, why: String) -> Error {
        let help = "nothing was changed; the same command goes on from here".to_owned();
        Problem::new(why).with_help(help).in_file(&self.plan.start).into()
    }

    fn closed(&self, wait: Duration) -> Error {
        self.stopped(format!("the site asks us to stay away for {} s", wait.as_secs()))
    }

    fn untrusted(&self, why: &str) -> Error {
        let help = "if the site has an authority of its own, give it with --ca-file".to_owned();
        let problem = Problem::new(format!("the site is not trusted: {why}"));
        problem.with_help(help).in_file(&self.plan.start).into()
    }

    /// A site with no robots.txt allows everything. One that cannot say allows nothing.
    fn read_robots(&mut self) -> Result<()> {
        let mut url = self.plan.start.join("/robots.txt").expect("an http address has a path");
        for _ in 0..=REDIRECTS_MAX {
            let why = match self.get(&url, true) {
                Answer::Page { bytes, .. } => {
                    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(ROBOTS_BYTES_MAX)]);
                    self.robots = Robots::parse(&text);
                    let delay = Duration::try_from_secs_f64(self.robots.delay_seconds);
                    let delay = delay.unwrap_or(Duration::MAX);
                    self.fetcher.interval = self.fetcher.interval.max(delay);
                    return if delay > WAIT_MAX { Err(self.closed(delay)) } else { Ok(()) };
                }
                Answer::Refused { status: 204 | 400..=499, .. } => return Ok(()),
                Answer::Redirect(location) => match self.plan.on_site(&url, &location) {
                    Some(next) => {
                        url = next;
                        continue;
                    }
                    None => {
                        let why = format!("robots.txt {}", leaves_site(&location));
                        let help = "if the site has moved, crawl its new address".to_owned();
                        return Err(Problem::new(why).with_help(help).in_file(&url).into());
                    }
                },
                Answer::Refused { why, .. } | Answer::Failed(why) => why,
                Answer::Closed(wait) => return Err(self.closed(wait)),
                Answer::Untrusted(why) => return Err(self.untrusted(&why)),
            };
            return Err(self.stopped(format!("the site does not give its robots.txt: {why}")));
        }
        Ok(())
    }

    /// Reads one address through its redirects. False if it is worth trying in a resumed crawl.
    fn visit(&mut self, mut url: Url) -> Result<(Entry, bool)> {
        let mut entry = Entry { chain: vec![url.to_string()], found: Vec::new(), page: None };
        let mut is_settled = true;
        let why = loop {
            if !self.robots.allows(&url) {
                break format!("robots.txt forbids {}", url.path());
            }
            match self.get(&url, false) {
                Answer::Page { bytes, charset } => {
                    let (page, links) = read::page(&bytes, charset.as_deref(), Some(&url));
                    self.follow(&mut entry, &url, page, &links);
                    return Ok((entry, true));
                }
                Answer::Refused { why, .. } => break why,
                Answer::Closed(wait) => return Err(self.closed(wait)),
                Answer::Untrusted(why) => return Err(self.untrusted(&why)),
                Answer::Failed(why) => {
                    // If this fails too, it is the site that is down, and not one page.
                    self.read_robots()?;
                    is_settled = false;
                    break why;
                }
                Answer::Redirect(location) => {
                    let Some(next) = self.plan.on_site(&url, &location) else {
                        break leaves_site(&location);
                    };
                    if entry.chain.iter().any(|step| step == next.as_str()) {
                        break "it redirects in a loop".into();
                    } else if entry.chain.len() > REDIRECTS_MAX {
                        break format!("it redirects more than {REDIRECTS_MAX} times");
                    } else if self.visited.contains(next.as_str()) {
                        return Ok((entry, true));
                    } else if !self.plan.is_within(&next)
                        && entry.chain[0] != self.plan.start.as_str()
                    {
                        break format!(
                            "it redirects to {}, which --within leaves out",
                            next.path()
                        );
                    }
                    entry.chain.push(next.to_string());
                    url = next;
                }
            }
        };
        Ok((Entry { page: Some(Page::skipped(why)), ..entry }, is_settled))
    }

    /// Gives an entry its page, and the addresses to go on to.
    fn follow(&self, entry: &mut Entry, url: &Url, mut page: Page, links: &Links) {
        let base = links.base.as_ref().and_then(|base| url.join(base).ok());
        let base = base.as_ref().unwrap_or(url);
        let mut found = Vec::new();
        if let Some(target) = &links.refresh {
            // As with a redirect, the first address may lead anywhere on the site.
            let is_start = entry.chain[0] == self.plan.start.as_str();
            match self.plan.on_site(base, target) {
                None => page.leave_refresh(target, "which is off the site"),
                Some(next) if !is_start && !self.plan.is_within(&next) => {
                    page.leave_refresh(target, "which --within leaves out");
                }
                Some(next) => found.push(next),
            }
        }
        let linked = links.targets.iter().filter_map(|target| self.plan.on_site(base, target));
        found.extend(linked.filter(|url| self.plan.is_within(url) && may_be_page(url)));
        let found = found.into_iter().map(String::from);
        entry.found = names::each_once(found.filter(|address| !self.trail.knows(address)));
        entry.found.truncate(ADDRESSES_MAX.saturating_sub(self.trail.addresses()));
        entry.page = Some(page);
        if !entry.found.is_empty() && self.trail.is_barren(entry) {
            let why = format!(
                "its links were not followed: {BARREN_PAGES_MAX} pages in a row led to nothing new"
            );
            entry.page.get_or_insert_default().remarks.push(Remark::new(Trouble::Skipped, why));
            entry.found.clear();
        }
    }

    fn keep(
        &mut self,
        entry: Entry,
        queue: &mut VecDeque<String>,
        pages: &mut Vec<(String, Page)>,
    ) {
        self.trail.add(&entry);
        pages.extend(entry.chain.first().cloned().zip(entry.page));
        self.visited.extend(entry.chain);
        queue.extend(entry.found);
    }
}

fn leaves_site(location: &str) -> String {
    format!("redirects off the site, to {}", excerpt(location))
}
