//! Spell pages.

use serde_json::json;

use crate::pages::{Read, assert_fits, remarks, sandbox, spell, stored, stored_names};

const LINES: [&str; 6] = [
    "<b>School</b> conjuration (creation) [acid]; <b>Level</b> druid 1, sorcerer/wizard 2",
    "<b>Casting Time</b> 1 round",
    "<b>Component</b> V, S, M/DF (a reed, split)",
    "<b>Target</b> one puddle",
    "<b>Duration</b> 1 hour",
    "<b>Saving Throw</b> none; <b>Spell Resistance</b> no",
];

#[test]
fn a_spell_reads_the_same_in_each_layout() {
    let text = "<p>Target puddles <i>deepen</i>.<p>It lasts.<div class=\"footer\"><p>Small print";
    let marked = LINES.map(|line| format!("<p class=\"stat-block-1\">{line}</p>")).concat();
    let (school, rest) = (LINES[0], LINES[1..].join("<br>"));
    let row = |line: &str| {
        line.replace("; <b>", "<b>").replace("<b>", "<tr><th>").replace("</b>", "</th><td>")
    };
    let rows = LINES.map(row).concat();
    let plain = LINES.join("\n").replace("<b>", "").replace("</b>", "").replace("1, ", "1,\n  ");
    for head in [
        format!("<h1>Newt's Pool, Greater</h1><table>{rows}</table>"),
        format!("<table><caption>Newt's Pool, Greater</caption>{rows}</table>"),
        format!(
            "<table><tr><th>Name<td>Newt's Pool, Greater{}</table>",
            rows.replace("<td>", "<td><p>")
        ),
        format!("<pre>Newt's Pool, Greater\n=====\n{plain}\n</pre>"),
        format!("<p class=\"stat-block-title\"><b>Newt's Pool, Greater</b></p>{marked}"),
        format!("<p>Menu<p><b>Newt's Pool, Greater</b><p>{}", LINES.join("<p>")),
        format!("<h1>Newt's Pool, Greater</h1>{school}<h3>Casting</h3>{rest}<h3>Description</h3>"),
    ] {
        assert_eq!(
            stored(&Read::sound(head + text).sandbox, "spell"),
            [json!({
                "name": "newt s pool greater",
                "title": "Newt's Pool, Greater",
                "url": null,
                "school": "conjuration (creation) [acid]",
                "level": "druid 1, sorcerer/wizard 2",
                "components": ["V", "S", "M_DF"],
                "details": [
                    ["Casting Time", "1 round"],
                    ["Components", "V, S, M/DF (a reed, split)"],
                    ["Targets", "one puddle"],
                    ["Duration", "1 hour"],
                    ["Saving Throw", "none"],
                    ["Spell Resistance", "no"],
                ],
                "description": "Target puddles deepen.\nIt lasts.",
            })]
        );
    }
}

#[test]
fn a_table_between_the_title_and_the_school_joins_the_description() {
    let table = "</p><table><tr><td>newt<td>1d4</table>";
    let read = Read::sound(spell("Call Newts", "They come.").replacen("</p>", table, 1));
    let wanted = json!({"title": "Call Newts", "description": "They come.\nnewt | 1d4"});
    assert_fits(&stored(&read.sandbox, "spell")[0], &wanted);
}

#[test]
fn a_variant_without_a_school_is_kept_and_reported() {
    let variant = spell("Mire, Communal", "As mire.").replace("<b>School</b> evocation; ", "");
    let read = Read::page(spell("Mire", "Mud.") + &variant);
    assert_eq!(read.remarks, ["unread: p.html: Mire, Communal: School: the page gives none"]);
    assert_fits(
        &json!(stored(&read.sandbox, "spell")),
        &json!([{"description": "Mud."}, {"name": "mire communal", "school": "", "level": "druid 2"}]),
    );
}

#[test]
fn a_spell_printed_twice_is_stored_once() {
    let sandbox = sandbox();
    sandbox.write("saved/mire.html", spell("Mire, Mass", "Mud."));
    sandbox.write("saved/mire-2.html", spell("Mass Mire", "Mud."));
    sandbox.write("saved/mire-3.html", spell("MIRE, MASS", "More mud."));
    assert_eq!(
        remarks(&sandbox.json(0, "compendium crawl saved --data data")),
        [
            "duplicate: saved/mire-2.html: Mass Mire: the same as the one in saved/mire.html",
            "duplicate: saved/mire-3.html: MIRE, MASS: left out, though it differs from the one in saved/mire.html",
        ]
    );
    assert_eq!(stored_names(&sandbox, "spell"), ["mire mass"]);
}

#[test]
fn a_spell_without_a_title_is_reported() {
    let read = Read::page(spell("Mire", "Mud.") + "<p>" + LINES[0] + "</p>");
    assert!(read.remarks[0].starts_with("skipped: p.html: no title was found for the block with"));
}

#[test]
fn a_piece_of_a_level_that_is_no_class_and_digit_is_reported() {
    let level = "wizard three, druid 2, 4, cleric/oracle 1";
    let read = Read::page(spell("Mire", "Mud.").replace("druid 2", level));
    let wanted = |page| {
        ["wizard three", "4"].map(|it| format!("unread: {page}: Mire: Level: cannot read `{it}`"))
    };
    assert_eq!(read.remarks, wanted("p.html"));
    let record = json!({"name": "Mire", "School": "evocation", "Level": level});
    read.sandbox.write("s.json", record.to_string());
    let report = read.sandbox.json(0, "compendium import s.json --data data");
    assert_eq!(remarks(&report), wanted("s.json"));
}

#[test]
fn a_qualifier_that_is_a_noun_keeps_its_place() {
    let titles = ["Greater Mass of Worms", "Mass Mire", "Mass of Worms"];
    let read = Read::sound(titles.map(|title| spell(title, "Text.")).concat());
    let wanted = ["mass of worms", "mass of worms greater", "mire mass"];
    assert_eq!(stored_names(&read.sandbox, "spell"), wanted);
}

#[test]
fn sidebars_menus_and_footers_stay_out_of_the_description() {
    for (start, end) in [
        ("<div class=\"left sidebar\">", "</div>"),
        ("<div id=footer>", "</div>"),
        ("<div class=site-footer>", "</div>"),
        ("<section role=complementary>", "</section>"),
        ("<aside>", "</aside>"),
        ("<nav>", "</nav>"),
    ] {
        let aside = format!("{start}<div><h1>Shop</h1></div><ul><li>Dice</ul>Buy now.{end}");
        let mire = spell("Mire", "Mud.");
        let page = format!("<main><div class=has-sidebar>{mire}{aside}<p>More.</div></main>Bye.");
        let spells = stored(&Read::sound(page).sandbox, "spell");
        assert_eq!(spells[0]["description"], "Mud.\nMore.", "{start}");
    }
    let read = Read::sound(format!("<aside>{}</aside><p>News.", spell("Mire", "Mud.")));
    assert_eq!(stored(&read.sandbox, "spell")[0]["description"], "Mud.");
}

#[test]
fn a_subtitle_is_not_the_name_and_a_doubt_is_reported() {
    let body = format!("<p>{}<p>Mud.</p>", LINES[0]);
    let doubt =
        |other| format!("assumed: p.html: Mire: this was taken for the name, and not `{other}`");
    for (head, subtitle, remark) in [
        ("<h1>Mire</h1><p class=subtitle>Old Magic", Some("Old Magic"), None),
        ("<h1>Mire</h1><h2><em>Old Magic</em></h2>", Some("Old Magic"), None),
        ("<h2>Mire</h2><p>It is<br>wet.<p><b>Source</b> Bog Lore", Some("It is wet."), None),
        ("<p class=stat-block-title>Mire<p>Old Magic", Some("Old Magic"), None),
        ("<h1>Mire</h1><p>Old Magic", Some("Old Magic"), Some(doubt("Old Magic"))),
        ("<h1>Mire</h1><h2>A wet trick</h2>", Some("A wet trick"), Some(doubt("A wet trick"))),
        ("<h1>Druid Spells</h1><p>Mire", None, None),
        ("<h1>Bog Lore</h1><h2>Mire</h2>", None, Some(doubt("Bog Lore"))),
    ] {
        let read = Read::page(format!("{head}{body}"));
        let spell = &stored(&read.sandbox, "spell")[0];
        assert_fits(spell, &json!({"title": "Mire", "description": "Mud."}));
        assert_eq!(spell["details"][0][1].as_str(), subtitle, "{head}");
        assert_eq!(read.remarks, Vec::from_iter(remark), "{head}");
    }
    let read = Read::sound(format!("<h1>Bog Lore</h1><p>Mire{body}<p>Murk{body}"));
    assert_eq!(stored_names(&read.sandbox, "spell"), ["mire", "murk"]);
}
