//! How the crawler treats a site: robots.txt, pauses, retries, redirects and borders.

use std::time::{Duration, Instant};

use crate::{
    pages::{block, links, sandbox, stored, stored_names},
    sandbox::assert_has,
    site::{Site, html, redirect, reply, status},
};

/// A site whose front page links to `targets`, and whose other pages each hold a creature.
fn bestiary(robots: &'static str, targets: &'static [&str]) -> Site {
    Site::new(move |path, _| match path {
        "/robots.txt" => reply(200, "Content-Type: text/plain\r\n", robots),
        "/" => html(links(targets)),
        _ => html(block(path, &[])),
    })
}

#[test]
fn robots_txt_is_read_first_and_its_longest_rule_decides() {
    let site = bestiary(
        "\u{feff}User-Agent: other\r\nDisallow: /\r\n\r\nUSER-AGENT: * # all\r\nDisallow: /vault\r\n\
         Allow: /vault/lobby\r\nDisallow: /*.draft$\r\nDisallow: /caf%C3%A9\r\nDisallow: /*?print",
        &["vault/gold", "vault/lobby", "a.draft", "a.drafty", "café", "b?print=1", "%76ault/x"],
    );
    let report = sandbox().json(0, &site.crawl(""));
    assert_eq!(site.paths(), ["/robots.txt", "/", "/vault/lobby", "/a.drafty"]);
    let remarks = site.remarks(&report);
    assert_eq!(remarks.len(), 5);
    assert_has(&remarks.join("\n"), "skipped: /vault/gold: robots.txt forbids /vault/gold");
    assert_has(&site.requests()[1].head, "tickwright/");
}

#[test]
fn rules_that_name_us_replace_those_for_everyone() {
    let robots =
        "User-agent: *\nDisallow: /\n\nUser-agent: x\nUser-agent: TickWright\nDisallow: /b";
    let site = bestiary(robots, &["a", "b"]);
    sandbox().run(0, &site.crawl(""));
    assert_eq!(site.paths(), ["/robots.txt", "/", "/a"]);
}

#[test]
fn a_site_that_forbids_all_or_cannot_give_its_rules_is_left_alone() {
    let site = bestiary("User-agent: *\nDisallow: /", &["a"]);
    assert_has(&sandbox().run(2, &site.crawl("")).err, "robots.txt forbids /");
    assert_eq!(site.paths(), ["/robots.txt"]);

    let site = Site::new(|_, _| status(503));
    assert_has(&sandbox().run(2, &site.crawl("--retries 0")).err, "does not give its robots.txt");
    assert_eq!(site.paths(), ["/robots.txt"]);
}

/// A busy machine can only make these longer.
#[test]
fn requests_keep_to_the_rate_and_to_the_crawl_delay() {
    for (robots, rate) in [("", 10), ("User-agent: *\nCrawl-delay: 0.1", 1000)] {
        let (site, start) = (bestiary(robots, &["a", "b", "c"]), Instant::now());
        sandbox().run(0, &format!("compendium crawl {} --data data --rate {rate}", site.url("/")));
        assert_eq!(site.requests().len(), 5);
        for (request, earlier) in site.requests().iter().zip(0..) {
            assert!(request.at - start >= Duration::from_millis(100) * earlier);
        }
    }
}

#[test]
fn failures_are_tried_again_after_longer_and_longer_waits() {
    let site = Site::new(|path, before| match (path, before) {
        ("/", 0) => status(500),
        ("/", 1) => Vec::new(),
        ("/", _) => html(block("Newt", &[]) + &links(&["busy", "gone"])),
        ("/busy", 0) => reply(429, "Retry-After: 1\r\n", ""),
        ("/busy", _) => html(block("Toad", &[])),
        _ => status(404),
    });
    let sandbox = sandbox();
    assert_has(&sandbox.run(0, &site.crawl("")).err, "trying again in 0.5 s");
    assert_eq!(site.paths(), ["/robots.txt", "/", "/", "/", "/busy", "/busy", "/gone"]);
    let requests = site.requests();
    for (first, milliseconds) in [(1, 500), (2, 1000), (4, 1000)] {
        assert!(requests[first + 1].at - requests[first].at >= Duration::from_millis(milliseconds));
    }
    assert_eq!(stored_names(&sandbox, "monster"), ["Newt", "Toad"]);
}

#[test]
fn a_site_that_asks_for_a_day_of_quiet_ends_the_crawl() {
    let site = Site::new(|path, _| match path {
        "/" => reply(503, "Retry-After: 86400\r\n", ""),
        _ => status(404),
    });
    assert_has(&sandbox().run(2, &site.crawl("")).err, "stay away for 86400 s");
    assert_eq!(site.paths(), ["/robots.txt", "/"]);
}

#[test]
fn redirects_are_followed_but_not_in_loops_or_past_the_rules() {
    let site = Site::new(|path, _| match path {
        "/robots.txt" => redirect("/rules"),
        "/rules" => html("User-agent: *\nDisallow: /vault"),
        "/" => html(links(&["old", "older", "ping", "sly", "n"])),
        "/old" | "/older" => redirect("new/newt"),
        "/new/newt" => html(block("Newt", &[]) + &links(&["toad"])),
        "/new/toad" => html(block("Toad", &[])),
        "/ping" => redirect("/pong"),
        "/pong" => redirect("/ping"),
        "/sly" => redirect("/vault"),
        _ => redirect(&format!("{path}n")),
    });
    let sandbox = sandbox();
    assert_eq!(
        site.remarks(&sandbox.json(0, &site.crawl(""))),
        [
            "skipped: /n: it redirects more than 10 times",
            "skipped: /ping: it redirects in a loop",
            "skipped: /sly: robots.txt forbids /vault",
        ]
    );
    assert_eq!(site.paths().iter().filter(|path| *path == "/new/newt").count(), 1);
    assert!(!site.paths().contains(&"/vault".to_owned()));
    assert_eq!(stored_names(&sandbox, "monster"), ["Newt", "Toad"]);
    assert_eq!(stored(&sandbox, "monster")[0]["url"], site.url("/new/newt"));
}

#[test]
fn neither_links_nor_redirects_lead_to_another_site() {
    let other = bestiary("", &[]);
    let away = other.url("/a");
    let site = Site::new(move |path, _| match path {
        "/" => {
            let targets = [&away, &away[5..], "out", "based", "javascript:go()", "map.PNG", "#top"];
            html(block("Newt", &[]) + &links(&targets))
        }
        "/out" => redirect(&away),
        "/based" => html(format!("<base href=\"{away}\">{}", links(&["b"]))),
        _ => status(404),
    });
    let remarks = site.remarks(&sandbox().json(0, &site.crawl("")));
    assert_eq!(remarks, [format!("skipped: /out: redirects off the site, to {}", other.url("/a"))]);
    assert_eq!(site.paths(), ["/robots.txt", "/", "/out", "/based"]);
    assert_eq!(other.paths(), [""; 0]);
}

#[test]
fn a_meta_refresh_is_followed_on_the_site_and_otherwise_reported() {
    let refresh = |content: &str| format!("<META content=\"{content}\" HTTP-EQUIV=Refresh>");
    let other = bestiary("", &[]);
    let away = other.url("/a");
    let site = Site::new(move |path, _| match path {
        "/" => html(refresh("0;URL='index'")),
        "/index" => html(refresh("60") + &links(&["b/old", "b/out", "b/ping", "b/shop"])),
        "/b/old" => html(refresh("0; url = Newt")),
        "/b/Newt" => html(block("Newt", &[])),
        "/b/out" => html(refresh(&format!("0; {away}"))),
        "/b/ping" => html(refresh("0; url=ping")),
        "/b/shop" => html(refresh("0; url=/shop")),
        _ => status(404),
    });
    let sandbox = sandbox();
    assert_eq!(
        site.remarks(&sandbox.json(0, &site.crawl("--within /b/"))),
        [
            format!("skipped: /b/out: it forwards to {}, which is off the site", other.url("/a")),
            "skipped: /b/shop: it forwards to /shop, which --within leaves out".into(),
        ]
    );
    assert_eq!(stored_names(&sandbox, "monster"), ["Newt"]);
    assert_eq!(other.paths(), [""; 0]);

    sandbox.write("p.html", refresh("0; url=q.html"));
    let errors = sandbox.run(2, "compendium crawl p.html --data data").err;
    assert_has(&errors, "skipped: p.html: it forwards to q.html");
}

#[test]
fn within_keeps_to_a_part_of_the_site() {
    let site = bestiary("", &["beasts/a", "shop/b", "spells/c", "beasts/a#again"]);
    sandbox().run(0, &site.crawl("--within /beasts/ --within spells"));
    assert_eq!(site.paths(), ["/robots.txt", "/", "/beasts/a", "/spells/c"]);
}

#[test]
fn an_endless_run_of_pages_with_nothing_new_is_given_up() {
    let site = Site::new(|path, _| match path.strip_prefix("/day/").map(str::parse::<u32>) {
        Some(Ok(day)) => html(block("Newt", &[]) + &links(&[&(day + 1).to_string()])),
        _ if path == "/" => html(links(&["day/0", "list/0"])),
        _ => match path.strip_prefix("/list/").map(str::parse::<u32>) {
            Some(Ok(page @ ..40)) => html(block(path, &[]) + &links(&[&(page + 1).to_string()])),
            _ => status(404),
        },
    });
    let report = sandbox().json(0, &site.crawl(""));
    assert_eq!(report["monsters"], 41);
    assert_has(&site.remarks(&report).join("\n"), "skipped: /day/20: its links were not followed");
    assert!(!site.paths().contains(&"/day/21".to_owned()));
}

#[test]
fn an_index_is_followed_for_as_long_as_its_pages_lead_to_records() {
    let site = Site::new(|path, _| match path[1..].split_once('/') {
        Some(("index", page)) if page != "45" => {
            let next = page.parse::<u32>().unwrap() + 1;
            html(links(&[&next.to_string(), &format!("/shelf/{page}")]))
        }
        Some(("shelf", page)) => html(links(&[&format!("/beast/{page}")])),
        Some(("beast", page)) => html(block(&format!("Newt {page}"), &[])),
        _ if path == "/" => html(links(&["index/0"])),
        _ => html("<p>The end."),
    });
    let sandbox = sandbox();
    // A resumed crawl has to know what led where, too.
    sandbox.run(0, &site.crawl("--max-pages 55"));
    let report = sandbox.json(0, &site.crawl(""));
    assert_eq!(report["monsters"], 45);
    assert_eq!(site.remarks(&report), [""; 0]);
}

#[test]
fn what_is_no_address_and_no_folder_is_refused() {
    let sandbox = sandbox();
    for (source, cause) in [
        ("nowhere", "an address starts with http"),
        ("http://", "it is not an address"),
        ("file://nowhere", "only http and https"),
        (". --rate 0", "from 0.001"),
    ] {
        assert_has(&sandbox.run(2, &format!("compendium crawl {source} --data data")).err, cause);
    }
    assert!(!sandbox.path("data").exists());
}
