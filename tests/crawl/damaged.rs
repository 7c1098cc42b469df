//! Pages that are missing, broken, huge or in another encoding.

use std::{io::Write, thread, time::Duration};

use flate2::{Compression, write::GzEncoder};
use rand_pcg::{Pcg32, rand_core::Rng};

use crate::{
    pages::{Read, block, links, remarks, sandbox, spell, stored_names},
    sandbox::{assert_has, repository},
    site::{Site, html, reply, status},
};

const HUGE: usize = (8 << 20) + 1;

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap()).collect()
}

#[test]
fn each_bad_page_of_a_site_is_reported_and_the_rest_are_read() {
    let site = Site::new(|path, _| match path {
        "/" => html(links(&[
            "apology", "binary", "cut", "down", "endless", "good", "huge", "missing", "packed",
            "picture", "short",
        ])),
        "/apology" => html("<h1>Not Found</h1><p>Sorry."),
        "/binary" => html(b"\0\x01\x02"),
        "/cut" => html(block("Half", &[]) + "<p class=\"stat-"),
        "/down" => status(500),
        "/endless" => [&b"HTTP/1.0 200 OK\r\n\r\n"[..], &vec![b' '; HUGE]].concat(),
        "/good" => html(block("Newt", &[])),
        "/huge" => b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n".into(),
        "/packed" => {
            let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
            packed.write_all(&vec![b' '; HUGE]).unwrap();
            reply(200, "Content-Encoding: gzip\r\n", packed.finish().unwrap())
        }
        "/picture" => reply(200, "Content-Type: image/png\r\n", "x"),
        "/short" => html(block("Short", &[]))[..600].into(),
        _ => status(404),
    });
    let sandbox = sandbox();
    let remarks = site.remarks(&sandbox.json(0, &site.crawl("--retries 0")));
    let wanted = [
        "/apology: the page says that it was not found",
        "/binary: it is not text",
        "/cut: the HTML is broken",
        "/down: the server answered 500",
        "/endless: it is larger than 8 MiB",
        "/huge: it is larger than 8 MiB",
        "/missing: the server answered 404",
        "/packed: it is larger than 8 MiB",
        "/picture: it is image/png, not HTML",
        "/short: the page broke off",
    ];
    assert_eq!(remarks.len(), wanted.len(), "{remarks:#?}");
    for (remark, wanted) in remarks.iter().zip(wanted) {
        assert_has(remark, &format!("skipped: {wanted}"));
        assert_has(&sandbox.text("data/compendium-report.txt"), wanted);
    }
    assert_eq!(stored_names(&sandbox, "monster"), ["Newt"]);
}

#[test]
fn a_server_that_never_answers_is_given_up() {
    let site = Site::new(|_, _| {
        thread::sleep(Duration::from_secs(600));
        Vec::new()
    });
    assert_has(&sandbox().run(2, &site.crawl("--retries 0 --timeout 0.1")).err, "timeout");
}

#[test]
fn declared_encodings_are_read_and_any_other_is_reported() {
    let site = Site::new(|path, _| {
        let page = block(&format!("Fée {}", &path[1..]), &[]);
        let served_as = |charset: &str, bytes: Vec<u8>| {
            reply(200, &format!("Content-Type: text/html; charset={charset}\r\n"), bytes)
        };
        match path {
            "/" => html(links(&["bom", "header", "meta", "mixed", "none", "odd", "wide", "wrong"])),
            "/bom" => html(format!("\u{feff}{page}")),
            "/header" => served_as("ISO-8859-1", latin_1(&page)),
            "/meta" => html(latin_1(&format!("<META CHARSET=latin1>{page}"))),
            "/mixed" => html([page.as_bytes(), b"\xff"].concat()),
            "/none" => html(latin_1(&page)),
            "/odd" => served_as("runes", page.into()),
            "/wide" => html(Vec::from_iter(
                format!("\u{feff}{page}").encode_utf16().flat_map(u16::to_le_bytes),
            )),
            "/wrong" => served_as("ISO-8859-1", page.into()),
            _ => status(404),
        }
    });
    let sandbox = sandbox();
    assert_eq!(
        site.remarks(&sandbox.json(0, &site.crawl(""))),
        [
            "skipped: /mixed: it is not valid UTF-8",
            "assumed: /none: it is not UTF-8, and was read as Windows-1252",
            "skipped: /odd: the encoding `runes` is unknown",
            "assumed: /wrong: it is declared as Latin-1, but is UTF-8 and was read so",
        ]
    );
    let read = ["bom", "header", "meta", "none", "wide", "wrong"].map(|it| format!("Fée {it}"));
    assert_eq!(stored_names(&sandbox, "monster"), read);
}

#[test]
fn an_undeclared_encoding_that_is_not_western_is_not_guessed() {
    let sandbox = sandbox();
    let page = block("NAME", &[]);
    let (start, end) = page.split_once("NAME").unwrap();
    let pages: [(&str, &str, &[u8]); 6] = [
        ("kana", "", b"\x83\x43\x83\x82\x83\x8a"),
        ("kanji", "", b"\x89\xce\x8b\x85"),
        ("koi8", "", b"\xf4\xd2\xc9\xd4\xcf\xce"),
        ("mislabelled", "<meta charset=latin1>", b"\x83\x49\x83\x6a"),
        ("named", "<meta charset=shift_jis>", b"\x83\x49\x83\x6a"),
        ("western", "", b"\xab\xa0\xc9l\xe9phant\x92s a\xe7\xe3o\x85\xa0\xbb"),
    ];
    for (file, meta, name) in pages {
        let bytes = [meta.as_bytes(), start.as_bytes(), name, end.as_bytes()].concat();
        sandbox.write(&format!("saved/{file}.html"), bytes);
    }
    let remarks = remarks(&sandbox.json(0, "compendium crawl saved --data data"));
    assert_eq!(remarks.len(), 5);
    for (remark, (file, ..)) in remarks.iter().zip(&pages[..4]) {
        assert_has(remark, &format!("skipped: saved/{file}.html: it is "));
    }
    assert_eq!(stored_names(&sandbox, "monster"), ["« Éléphant's ação… »", "オニ"]);
}

#[test]
fn bad_files_of_a_folder_are_reported_too() {
    let sandbox = sandbox();
    sandbox.write("saved/deep/GOOD.HTM", block("Newt", &[]));
    sandbox.write("saved/blank.html", "");
    sandbox.write("saved/huge.html", vec![b' '; HUGE]);
    sandbox.write("saved/style.css", "p {}");
    assert_eq!(
        remarks(&sandbox.json(0, "compendium crawl saved --data data")),
        [
            "skipped: saved/blank.html: the page has no text",
            "skipped: saved/huge.html: it is larger than 8 MiB",
        ]
    );
    assert_eq!(stored_names(&sandbox, "monster"), ["Newt"]);
}

#[test]
fn a_record_that_breaks_off_is_left_out() {
    for (whole, name, rest) in
        [(block("Toad", &[]), "Toad", "3 (2d8"), (spell("Mire", "Deep mud."), "Mire", "ud.")]
    {
        let read = Read::page(block("Newt", &[]) + &whole[..whole.find(rest).unwrap()]);
        assert_eq!(
            read.remarks,
            [format!("skipped: p.html: {name}: the page breaks off in its block")]
        );
        assert!(!read.sandbox.text("data/compendium.jsonl").contains(name));
    }
}

#[test]
fn deep_nesting_and_endless_blocks_cost_only_their_length() {
    let long = format!("<b>Melee</b> {}", "(".repeat(300_000));
    let read =
        Read::page("<div><b>".repeat(30_000) + &block("Long", &[&long]) + &block("Newt", &[]));
    assert_eq!(stored_names(&read.sandbox, "monster"), ["Newt"]);
    assert_has(&read.remarks[0], "Long: Title: the block has over");
}

#[test]
fn a_page_cannot_steer_the_terminal() {
    let sandbox = sandbox();
    sandbox.write("p.html", block("Newt\u{1b}[2J\u{202e}", &["<b>DR</b> \u{9b}31m\u{202e}"]));
    for line in ["crawl p.html", "monster newt 2j"] {
        let ran = sandbox.run(0, &format!("compendium {line} --data data"));
        let printed = ran.out + &ran.err;
        assert_has(&printed, "Newt");
        assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{printed}");
    }
}

#[test]
fn mangled_pages_never_stop_a_crawl() {
    let scraps = ["(", ")", "é", "İ", "—", "-", "/", ";", "+", "99999999999", "0", "d", "<b>", " "];
    let (sandbox, mut dice) = (sandbox(), Pcg32::new(9, 9));
    let mut below = |limit: usize| dice.next_u32() as usize % limit;
    for file in ["monsters", "spells"] {
        let path = repository(&format!("services/compendium/sample/{file}.html"));
        let page = std::fs::read_to_string(path).unwrap();
        for copy in 0..20 {
            let mut page = page.clone();
            for _ in 0..300 {
                let start = page.floor_char_boundary(200 + below(page.len() - 300));
                let end = page.floor_char_boundary(start + below(3));
                page.replace_range(start..end, scraps[below(scraps.len())]);
            }
            sandbox.write(&format!("saved/{file}{copy}.html"), page);
        }
    }
    let report = sandbox.json(0, "compendium crawl saved --data data");
    assert!(report["stat_blocks"].as_u64() > Some(50) && report["spells"].as_u64() > Some(24));
    // What was written can be read again.
    sandbox.run(0, "compendium monster ash wolf --data data");
}
