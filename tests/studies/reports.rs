//! The web pages. They are well-formed XML too, which lets a strict parser check them.

use std::collections::BTreeSet;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value;

use crate::support::{ARMOR, HOSTILE, sandbox};

fn parse(page: &str) -> Document<'_> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(page, options).unwrap()
}

fn all<'a>(page: &'a Document, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    page.descendants().filter(move |node| node.has_tag_name(tag))
}

fn texts<'a>(page: &'a Document, tag: &'a str) -> Vec<&'a str> {
    all(page, tag).filter_map(|node| node.text()).collect()
}

#[test]
fn every_page_stands_alone_and_names_stay_text() {
    let sandbox = sandbox();
    let names = r#"--vary 'name="<img src=x>","]]>&"'"#;
    for (status, line) in [
        (0, "sweep hostile.ron --seeds 0..20"),
        (0, "sweep hostile.ron --seeds 0..1 --vary max_ticks=1,9"),
        (0, &format!("sweep hostile.ron --seeds 0..5 {names}")),
        (
            0,
            &format!("sweep hostile.ron --seeds 0..2 {names} --vary max_ticks=1,9 --vary seed=1,2"),
        ),
        (0, "compare hostile.ron --set-b monsters.Warlord.hp=9 --seeds 0..20"),
        (1, "tune hostile.ron --vary max_ticks=1 --seeds 0..20"),
    ] {
        sandbox.run(status, &format!("{line} --report page.html"));
        let text = sandbox.text("page.html");
        let page = parse(&text);
        let tags = BTreeSet::from_iter(page.descendants().map(|node| node.tag_name().name()));
        assert!(
            tags.contains("svg") && !tags.contains("script") && !tags.contains("img"),
            "{line}"
        );
        assert!(
            !["://", "NaN", "inf,", "\u{202e}"].iter().any(|part| text.contains(part)),
            "{line}"
        );
        let has_name = |node: Node| node.text().is_some_and(|text| text.contains(HOSTILE[0]));
        assert!(page.descendants().any(has_name), "{line}");
    }
}

#[test]
fn the_histogram_and_the_runs_to_watch_agree_with_the_rows() {
    let sandbox = sandbox();
    let sets = format!("--set {ARMOR}=20 --set max_ticks=500");
    sandbox.run(0, &format!("sweep shot.ron {sets} --seeds 0..60 --out rows --report page.html"));
    let ticks = |line: &str| line.parse::<Value>().unwrap()["ticks"].as_u64().unwrap();
    let mut lengths = Vec::from_iter(sandbox.text("rows").lines().map(ticks));
    lengths.sort_unstable();
    let text = sandbox.text("page.html");
    let page = parse(&text);

    let mut counted = 0;
    for bar in texts(&page, "title").iter().filter_map(|tip| tip.strip_prefix("Archers, ")) {
        let numbers =
            Vec::from_iter(bar.split([' ', ':']).filter_map(|word| word.parse::<u64>().ok()));
        let (bin, count) = (numbers[0]..=numbers[numbers.len() - 2], numbers[numbers.len() - 1]);
        assert_eq!(lengths.iter().filter(|length| bin.contains(*length)).count() as u64, count);
        counted += count;
    }
    assert!(counted == 60 && lengths[59] > 48, "bins of more than one value are tested");

    let replay = |command: &&str| {
        let (record, view) = command.split_once(" && tickwright view ").unwrap();
        sandbox.run(0, record.strip_prefix("tickwright ").unwrap());
        sandbox.json(0, &format!("inspect {view}"))["ticks"].as_u64().unwrap()
    };
    let [typical, shortest, longest] =
        texts(&page, "code").iter().map(replay).collect::<Vec<_>>()[..]
    else {
        panic!("three runs are worth watching");
    };
    assert_eq!([shortest, longest], [lengths[0], lengths[59]]);
    assert!(typical.abs_diff(lengths[29]) < 4);
}

#[test]
fn curves_and_heat_maps_show_each_point_in_its_place() {
    let sandbox = sandbox();
    for vary in ["", "--vary max_ticks=1,2"] {
        let line = format!("sweep shot.ron --seeds 0..50 --vary {ARMOR}=19,3,11 {vary}");
        let points = sandbox.json_lines(0, &format!("{line} --report page.html"));
        let text = sandbox.text("page.html");
        let page = parse(&text);
        for point in points {
            let (armor, rate) =
                (&point["vary"][ARMOR], 2 * point["wins"]["Archers"].as_u64().unwrap());
            let tip = match point["vary"].get("max_ticks") {
                Some(ticks) => format!("{ticks} and {armor}: {rate}.0% ("),
                None => format!("Archers at {armor}: {rate}.0% ("),
            };
            assert!(texts(&page, "title").iter().any(|it| it.starts_with(&tip)), "{tip}");
        }
        // More armour, further right, is a lower rate.
        let line = all(&page, "polyline").next().unwrap().attribute("points").unwrap();
        let corners = line.split_whitespace().map(|corner| corner.split_once(',').unwrap());
        let corners = corners.map(|(x, y)| [x, y].map(|it| it.parse::<f64>().unwrap()));
        assert!(corners.is_sorted_by(|a, b| a[0] < b[0] && a[1] < b[1]), "{line}");
    }
}

#[test]
fn metrics_have_heat_maps() {
    let sandbox = sandbox();
    let vary = "--vary monsters.Archer.hp=3,5,8 --vary max_ticks=1,2";
    sandbox.run(0, &format!("sweep shot.ron --seeds 0..4 {vary} --report page.html"));
    let text = sandbox.text("page.html");
    let page = parse(&text);
    let is_ours = |figure: &Node| figure.first_child().unwrap().text() == Some("hp.Archers");
    let map = all(&page, "figure").find(is_ours).unwrap();
    assert!(map.descendants().any(|node| node.text() == Some("2 and 8: 8.00")));
}

#[test]
fn a_comparison_gives_its_seeds_and_hashes() {
    let sandbox = sandbox();
    let line =
        "compare shot.ron --set-b max_ticks=2 --seeds 7..999 --precision 20% --report c.html";
    let (compared, text) = (sandbox.json(0, line), sandbox.text("c.html"));
    let [a, b] = ["a", "b"].map(|which| compared[which]["hash"].as_str().unwrap());
    assert_eq!(texts(&parse(&text), "dd")[2..], ["100", "7..107", a, b]);
}
