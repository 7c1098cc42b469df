//! The ways in which pages mark up one and the same stat block.

use serde_json::json;

use crate::pages::{Read, assert_fits, block, stored, stored_names};

#[test]
fn markup_makes_no_difference() {
    let clean = block(
        "Bog Newt",
        &[
            "<b>Defensive Abilities</b> amorphous; <b>DR</b> 5/magic; <b>SR</b> 12",
            "<b>Melee</b> bite -1 (1d6-1/19-20/x3)",
            "<b>Base Atk</b> +1; <b>CMB</b> +2; <b>CMD</b> 14",
        ],
    );
    let wanted = Read::sound(&clean).monster("bog newt");
    assert_fits(&wanted, &json!({"cr": "1", "hp": 13, "spell_resistance": 12, "base_attack": 1}));
    let (title, line) = ("<p class=\"stat-block-title\">", "<p class=\"stat-block-1\">");
    let changes: [&[(&str, &str)]; 19] = [
        &[("class=", "class = ")],
        &[("\"", "")],
        &[("<p class", "<P CLASS"), ("<b>", "<B>"), ("\n", "\r\n")],
        &[("<b>", "<strong>"), ("</b>", "</strong>")],
        &[("<b>", ""), ("</b>", "")],
        &[("</b> ", "</b>")],
        &[("</b> ", ":</b>&nbsp;")],
        &[("Base Atk", "Base</b> <b>Atk"), ("DR", "<a href=\"rules.html#dr\">DR<a/>")],
        &[("</p>", "")],
        &[("bite -1 (1d6-1/19-20/x3", "bite &ndash;1 (1d6−1/19–20/&times;3")],
        &[("bite", "<i>bite</i><sup>B</sup><!-- <p>hp 1 --><script>1<2</script>")],
        &[(" <span class=\"stat-block-cr\">CR 1</span>", "CR1")],
        &[("CR 1", "Cr 1")],
        // Layouts of other sites.
        &[(title, "<h2>"), ("</span></p>", "</h2>"), (line, ""), ("</p>", "<br>")],
        &[(title, "<p>"), (line, "<p>")],
        &[(title, "<pre>\n"), (line, ""), ("</p>", ""), ("Defense", "-----\nDEFENSE\n-----")],
        &[(title, "<pre>"), (line, "\n"), ("</p>", ""), ("<b>", ""), ("</b>", "")],
        &[(title, "<table><tr><th>"), ("<span", "<th"), ("</span></p>", "</table>")],
        &[(title, "<div>"), ("<span", "<div"), ("Defense", "<h3>DEFENSE</h3>")],
    ];
    for change in changes {
        let page = change.iter().fold(clean.clone(), |page, (old, new)| page.replace(old, new));
        assert_ne!(page, clean);
        let page = format!("<ul><li><a href=\"/\">Home</a></ul>{page}<p>Newts live in bogs.");
        assert_eq!(Read::sound(page).monster("bog newt"), wanted, "{change:?}");
    }
}

#[test]
fn a_page_may_hold_several_creatures_and_titles_that_are_none() {
    let read = Read::sound(format!(
        "<h1 id=\"newts\">Newts</h1><p class=\"stat-block-title\">Building a Newt</p>
         <p class=\"stat-block-1\"><b>Hit Points</b> as the base creature</p>{}{}
         <h1>Devil, Mud</h1>{}",
        block("Newt, Dire", &[]),
        block("Werenewt (Hybrid Form)", &[]),
        block("Mud Devil (Slubbu)", &[]),
    ));
    assert_eq!(stored_names(&read.sandbox, "monster").len(), 3);
    for (typed, name) in [
        ("DIRE NEWT", "Newt, Dire"),
        ("werenewt", "Werenewt (Hybrid Form)"),
        ("slubbu", "Mud Devil (Slubbu)"),
        ("devil, mud", "Mud Devil (Slubbu)"),
    ] {
        assert_eq!(read.monster(typed)["name"], name);
    }
    read.sandbox.run(2, "compendium monster newts --data data");
}

#[test]
fn challenge_ratings_may_be_fractions_mythic_misplaced_or_missing() {
    let rated = |name, rating| block(name, &[]).replace("CR 1", rating);
    let late = rated("d", "").replace("</b> 400", "</b> 400 CR 7");
    let read = Read::page(
        rated("a", "CR 1/8")
            + &rated("b", "CR ½")
            + &rated("c", "CR 6/MR 3")
            + &late
            + &rated("e", ""),
    );
    let ratings = [json!("1/8"), json!("1/2"), json!("6"), json!("7"), json!(null)];
    let monsters = stored(&read.sandbox, "monster");
    assert_eq!(Vec::from_iter(monsters.iter().map(|it| it["stats"]["cr"].clone())), ratings);
    assert_eq!(monsters[2]["stats"]["mythic_rank"], 3);
    assert_eq!(read.remarks, ["unread: p.html: e: CR: the page gives none"]);
}

#[test]
fn a_creature_printed_twice_is_stored_once_and_a_namesake_is_kept_apart() {
    let other = block("newt", &["<b>hp</b> 99 (2d8+90)"]);
    let read = Read::page(block("Newt", &[]).repeat(2) + &other);
    assert_eq!(
        read.remarks,
        [
            "duplicate: p.html: Newt: joined with the one in p.html",
            "duplicate: p.html: newt: another has this name, so it is `newt (2)`",
        ]
    );
    assert_eq!([&read.monster("newt")["hp"], &read.monster("newt (2)")["hp"]], [13, 99]);
}

#[test]
fn a_block_without_a_title_or_hit_points_is_reported() {
    let untitled = block("", &[]).split_once('\n').unwrap().1.to_owned();
    let read = Read::page(untitled + &block("Newt", &[]) + &block("Toad", &["<b>hp</b> 2d8"]));
    assert_eq!(
        read.remarks,
        [
            "skipped: p.html: no title was found for the block with `hp 13 (2d8+4)`",
            "skipped: p.html: Toad: hp: cannot read `2d8`",
        ]
    );
}

#[test]
fn saved_pages_link_to_where_they_came_from() {
    let sandbox = crate::pages::sandbox();
    sandbox.write("saved/a b.html", format!("<h1 id=\"newt\">Newt</h1>{}", block("Newt", &[])));
    sandbox.run(0, "compendium crawl saved --data data --saved-from https://example.org/prd");
    assert_eq!(stored(&sandbox, "monster")[0]["url"], "https://example.org/prd/a%20b.html#newt");
}

#[test]
fn names_in_odd_letter_case_are_shown_as_titles() {
    let names = [
        ("KING OF THE MILLER'S POND II", "King of the Miller's Pond II"),
        ("bog newt (dire)", "Bog Newt (Dire)"),
        ("WerenewT", "Werenewt"),
        ("McNewt that Walks", "McNewt that Walks"),
    ];
    let read = Read::sound(names.map(|(printed, _)| block(printed, &[])).concat());
    names.iter().for_each(|(printed, shown)| assert_eq!(read.monster(printed)["name"], *shown));
}
