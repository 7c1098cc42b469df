//! Crawls that are cut short go on where they were.

use std::{
    fs,
    io::Write,
    process::Stdio,
    sync::{
        Arc, Barrier,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{
    pages::{block, links, sandbox, stored_names},
    sandbox::{Sandbox, assert_has},
    site::{Site, html, status},
};

fn page(path: &str) -> Vec<u8> {
    match path {
        "/robots.txt" => status(404),
        "/" => html(links(&["a", "b", "c"])),
        "/a" => html(block("a", &[]) + &links(&["d"])),
        _ => html(block(&path[1..], &[])),
    }
}

fn journals(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let paths = fs::read_dir(sandbox.path("data")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "journal")).collect()
}

#[test]
fn a_killed_crawl_changes_nothing_and_then_asks_only_for_the_rest() {
    let meeting = Arc::new(Barrier::new(2));
    let site = Site::new({
        let meeting = meeting.clone();
        move |path, before| {
            if (path, before) == ("/c", 0) {
                meeting.wait();
                meeting.wait();
            }
            page(path)
        }
    });
    let [killed, whole] = [sandbox(), sandbox()];
    for sandbox in [&killed, &whole] {
        sandbox.write("old.html", block("Old", &[]));
        sandbox.run(0, "compendium crawl old.html --data data");
    }
    let old = killed.read("data/compendium.jsonl");
    let mut crawl = killed.command(&site.crawl("")).stderr(Stdio::null()).spawn().unwrap();
    meeting.wait();
    let twin = killed.command(&site.crawl("")).output().unwrap();
    crawl.kill().unwrap();
    crawl.wait().unwrap();
    meeting.wait();
    assert_has(&String::from_utf8_lossy(&twin.stderr), "already running");
    assert_eq!(killed.read("data/compendium.jsonl"), old);

    // As if the kill had come in the middle of a line.
    let mut journal = fs::File::options().append(true).open(&journals(&killed)[0]).unwrap();
    journal.write_all(b"{\"chain\":[\"ht").unwrap();
    let asked = site.paths().len();
    assert_has(&killed.run(0, &site.crawl("")).err, "resuming after 3 pages");
    assert_eq!(site.paths()[asked..], ["/robots.txt", "/c", "/d"]);
    assert!(journals(&killed).is_empty());

    whole.run(0, &site.crawl(""));
    assert_eq!(killed.text("data/compendium.jsonl"), whole.text("data/compendium.jsonl"));
    assert_eq!(stored_names(&killed, "monster"), ["a", "b", "c", "d", "Old"]);
}

#[test]
fn a_site_that_goes_down_leaves_the_data_as_it_was_until_it_is_back() {
    let is_down = Arc::new(AtomicBool::new(false));
    let site = Site::new({
        let is_down = is_down.clone();
        move |path, before| {
            is_down.fetch_or((path, before) == ("/b", 0), Ordering::SeqCst);
            if is_down.load(Ordering::SeqCst) { Vec::new() } else { page(path) }
        }
    });
    let sandbox = sandbox();
    assert_has(&sandbox.run(2, &site.crawl("--retries 0")).err, "nothing was changed");
    assert!(!sandbox.path("data/compendium.jsonl").exists());
    is_down.store(false, Ordering::SeqCst);
    let asked = site.paths().len();
    sandbox.run(0, &site.crawl(""));
    assert_eq!(site.paths()[asked..], ["/robots.txt", "/b", "/c", "/d"]);
    assert_eq!(stored_names(&sandbox, "monster"), ["a", "b", "c", "d"]);
}

#[test]
fn a_higher_limit_on_pages_goes_on_and_restart_does_not() {
    let (site, sandbox) = (Site::new(|path, _| page(path)), sandbox());
    assert_eq!(sandbox.json(0, &site.crawl("--max-pages 2"))["unvisited"], 3);
    assert_eq!(stored_names(&sandbox, "monster"), ["a"]);
    sandbox.run(0, &site.crawl("--max-pages 3"));
    assert_eq!(site.paths()[3..], ["/robots.txt", "/b"]);
    sandbox.run(0, &site.crawl("--restart"));
    assert_eq!(site.paths()[5..], ["/robots.txt", "/", "/a", "/b", "/c", "/d"]);
}

#[test]
fn a_long_crawl_tells_how_far_it_is() {
    let sandbox = sandbox();
    (0..101).for_each(|number| sandbox.write(&format!("saved/{number}.htm"), block("Newt", &[])));
    let ran = sandbox.run(0, "compendium crawl saved --data data");
    assert_has(&ran.err, "100/101 pages, 0 spells, 100 monsters");
}
