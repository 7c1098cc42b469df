//! Each line of a stat block, in the forms that the books print.

use serde_json::{Value, json};

use crate::pages::{Read, assert_fits, block, spell, stored};

/// Each case is the lines that set a creature apart, and what its record must then have.
#[track_caller]
fn check(cases: &[(&[&str], Value)]) -> Vec<String> {
    let blocks = cases.iter().zip(10..).map(|((lines, _), name)| block(&format!("N{name}"), lines));
    let read = Read::page(String::from_iter(blocks));
    let monsters = stored(&read.sandbox, "monster");
    assert_eq!(monsters.len(), cases.len());
    monsters.iter().zip(cases).for_each(|(it, (_, wanted))| assert_fits(&it["stats"], wanted));
    read.remarks
}

#[track_caller]
fn check_sound(cases: &[(&[&str], Value)]) {
    assert_eq!(check(cases), [""; 0]);
}

#[test]
fn the_command_gives_the_main_numbers_at_the_top() {
    let lines = ["<b>Melee</b> club +7/+2 (1d6+3)", "<b>Ranged</b> sling +4 (1d4)"];
    let read = Read::page(
        block("Newt", &lines)
            + &block("Eel", &["<b>Speed</b> swim 40 ft."])
            + &block("Smudge", &["<b>Speed</b> brisk"]),
    );
    assert_fits(
        &read.monster("newt"),
        &json!({
            "name": "Newt", "cr": "1", "hp": 13, "armor": 14, "speed": 30, "xp": 400,
            "melee": [{"name": "club", "bonuses": [7, 2], "damage": "1d6+3"}],
            "ranged": [{"name": "sling", "bonuses": [4], "damage": "1d4"}],
            "size": "medium", "type": "animal", "initiative": 2, "abilities": {"dexterity": 15},
        }),
    );
    assert_eq!(read.monster("eel")["speed"], 0);
    assert_eq!(read.monster("smudge")["speed"], Value::Null);
}

#[test]
fn attacks() {
    let melee = |attacks| json!({"melee": attacks});
    check_sound(&[
        (
            &["<b>Melee</b> 2 claws +12 (1d6+5/19–20 plus 2d6 fire and grab), bite –1 (1d3–2)"],
            melee(json!([
                {"name": "claws", "count": 2, "bonuses": [12], "damage": "1d6+5", "threat": 19,
                 "riders": [{"dice": "2d6", "effect": "fire"}, {"dice": null, "effect": "grab"}]},
                {"bonuses": [-1], "damage": "1d3-2", "threat": 20, "alternative": 0},
            ])),
        ),
        (
            &["<b>Melee</b> <i>+3 ghost touch pike</i> +20/+15 (1d8+9/×3) or", "slam +9 (1d4)"],
            melee(json!([
                {"enhancement": 3, "bonuses": [20, 15], "multiplier": 3, "touch": false},
                {"name": "slam", "alternative": 1},
            ])),
        ),
        (
            &["<b>Melee</b> swarm (2d6 plus distraction)"],
            melee(json!([{"name": "swarm", "bonuses": [], "damage": "2d6"}])),
        ),
        (
            &["<b>Melee</b> jolt +6 touch (2d8 electricity), hook +4 melee (1)"],
            melee(json!([
                {"touch": true, "damage_kind": "electricity"},
                {"touch": false, "bonuses": [4], "damage": "1"},
            ])),
        ),
        (
            &["<b>Melee</b> touch +7 (attach)"],
            melee(json!([{"touch": true, "damage": null, "riders": [{"effect": "attach"}]}])),
        ),
        (
            &["<b>Ranged</b> +1 bow (+4 Str bonus) +9/+4 (1d8+5+1d6 cold/×3)"],
            json!({"melee": [], "ranged": [{"bonuses": [9, 4], "damage": "1d8+5", "multiplier": 3,
                "riders": [{"dice": "1d6", "effect": "cold"}]}]}),
        ),
    ]);
}

#[test]
fn defenses() {
    check_sound(&[
        (
            &["<b>hp</b> 1,027 each (9 HD; 2d8+7d10); regeneration 5 (acid or fire)"],
            json!({"hp": 1027, "regeneration": {"amount": 5, "unless": "acid or fire"}}),
        ),
        (
            &["<b>hp</b> 30 (4d8+12) fast healing 2", "<b>AC</b> 19 touch 9 flat-footed 18"],
            json!({"fast_healing": {"amount": 2}, "armor": 19, "touch_armor": 9}),
        ),
        (
            &["<b>Fort</b> +3 (+7 vs. poison), <b>Ref</b> –1, <b>Will</b> +0; +2 vs. fear"],
            json!({"fortitude": 3, "reflex": -1, "will": 0}),
        ),
        (
            &["<b>DR</b> 15/cold iron, epic, and good; <b>Immune</b> acid, and sleep; \
               <b>Resist</b> cold 10 and fire 20; <b>SR</b> 25"],
            json!({
                "damage_reduction": [{"amount": 15, "unless": "cold iron, epic, and good"}],
                "immunities": ["acid", "sleep"], "resistances": [["cold", 10], ["fire", 20]],
                "spell_resistance": 25,
            }),
        ),
        (
            &["<b>Defensive Abilities</b> <b>DR</b> 5/—; Immune fire, vulnerability cold"],
            json!({"damage_reduction": [{"amount": 5, "unless": ""}], "immunities": ["fire"],
                "weaknesses": ["vulnerability to cold"], "defensive_abilities": []}),
        ),
    ]);
}

#[test]
fn speed_and_reach() {
    check_sound(&[
        (
            &["<b>Speed</b> 50 ft., fly 150 ft. (good); 35 ft., fly 100 ft. (good) in armor"],
            json!({"speeds": {"land": 50, "fly": 150, "maneuverability": "good"}}),
        ),
        (
            &["<b>Speed</b> burrow 10 ft. swim 60 feet, jet 200 ft."],
            json!({"speeds": {"land": null, "burrow": 10, "swim": 60, "other": ["jet 200 ft."]}}),
        ),
        (
            &["<b>Space</b> 2-1/2 ft.; <b>Reach</b> 0 ft. (5 ft. with tail and bite)"],
            json!({"space": 2, "reach": 0, "reach_with": [["tail", 5], ["bite", 5]]}),
        ),
    ]);
}

#[test]
fn breath() {
    check_sound(&[
        (
            &["<b>Special Attacks</b> breath weapon (every 2d4 rounds, 30-ft. cone, 6d6 fire \
               damage, Reflex DC 17 for half, 3/day), pounce"],
            json!({"breaths": [{"area": {"cone": 30}, "damage": "6d6", "damage_kind": "fire",
                "dc": 17, "save": "reflex", "negates": false, "recharge": "2d4",
                "uses_per_day": 3}]}),
        ),
        (
            &["<b>Special Attacks</b> br. weapon (90-ft. line, 8d6 elect., DC 20) crush (DC 9)"],
            json!({"breaths": [{"name": "breath weapon", "area": {"line": 90}, "dc": 20,
                "damage_kind": "electricity", "save": null, "recharge": null}]}),
        ),
        (
            &["<b>Special Attacks</b> breath weapon (5-ft. cone, 1d4 Con, Fort DC 12 negates)"],
            json!({"breaths": [{"damage": null, "save": "fortitude", "negates": true}]}),
        ),
    ]);
}

#[test]
fn special_abilities_run_through_lists_and_stop_at_the_prose() {
    let read = Read::sound(
        block("Newt", &["<b>Special Attacks</b> tar breath"])
            + "<p class=\"stat-block-breaker\">Special Abilities</p>
            <p class=\"stat-block-1\"><b>Moods (Ex)</b> It has two.<ul><li>Cross.</ul><p>And calm.
            <p class=\"stat-block-1\"><b>Tar Breath (Su)</b> Once every 1d6 rounds it spits tar,
            with a range of 60 feet, that deals 3d6 points of acid damage in a 10-foot-radius
            spread (DC 14 Reflex half).
            <p>Newts keep to themselves.<p><b>Crest (Ex)</b> Only elders have one.",
    );
    assert_fits(
        &read.monster("newt"),
        &json!({
            "special_abilities": [
                {"name": "Moods", "kind": "Ex", "text": "It has two.\nCross.\nAnd calm."},
                {"name": "Tar Breath"},
            ],
            "breaths": [{"area": {"burst": 10}, "range": 60, "damage": "3d6", "recharge": "1d6"}],
        }),
    );
}

#[test]
fn spell_lists() {
    check_sound(&[
        (
            &[
                "<b>Spell-Like Abilities</b> (CL 9th; concentration +12)",
                "Constant—<i>fly</i>",
                "At Will&mdash;mdash;<i>greater teleport</i> (self only)",
                "3/day—quickened <i>web</i> (DC 15) <i>repel metal or stone</i>",
                "1/week—<i>fog cloud</i>APG or <i>summon monster IV</i>",
            ],
            json!({"spell_lists": [{"caster_level": 9, "spells": [
                {"name": "fly", "uses": "constant"},
                {"name": "teleport greater", "uses": "at_will", "note": "self only"},
                {"name": "web", "uses": {"per_day": 3}, "dc": 15, "metamagic": ["quickened"]},
                {"name": "repel metal or stone", "dc": null},
                {"name": "fog cloud", "uses": {"other": "1/week"}},
                {"name": "summon monster iv"},
            ]}]}),
        ),
        (
            &[
                "<b>Cleric Spells Prepared</b> (CL 3rd)",
                "2nd—<i>hold person</i><sup>D</sup> (2, DC 14)",
                "<b>Spells Known</b> (CL 1st)",
                "1st (4/day)—<i>sleep</i>",
                "<b>Psychic Magic (Sp)</b> (CL 2nd)6 PE—<i>daze</i>",
            ],
            json!({"spell_lists": [
                {"spells": [{"name": "hold person", "level": 2, "uses": {"per_day": 2}, "dc": 14}]},
                {"spells": [{"level": 1, "uses": {"slots": 4}}]},
                {"caster_level": 2, "spells": [{"name": "daze", "uses": {"other": "6 PE"}}]},
            ]}),
        ),
    ]);
}

#[test]
fn a_name_links_to_a_spell_only_if_one_fits() {
    let casts =
        "1/day—mass newt's luck, g. hop, deepmud, glow worm, oath, major hex, d. damp, ice to mud";
    let titles = [
        "Newt’s Luck, Mass",
        "Hop, Greater",
        "Deep Mud",
        "Glow Worms",
        "Oath/Errand",
        "Hex, Major",
        "Mud to Ice",
        "Detect Damp",
        "Dispel Damp",
    ];
    let read = Read::sound(
        block("Newt", &["<b>Spell-Like Abilities</b> (CL 1st)", casts])
            + &titles.map(|title| spell(title, "Text.")).concat(),
    );
    assert_eq!(
        read.monster("newt")["spells"],
        json!([
            "newt s luck mass",
            "hop greater",
            "deep mud",
            "glow worms",
            "oath errand",
            "hex major",
            "d. damp",
            "ice to mud"
        ])
    );
    let report = read.sandbox.json(0, "compendium crawl p.html --data data");
    assert_eq!(report["unlinked"], json!(["d. damp", "ice to mud"]));
}

#[test]
fn what_cannot_be_read_is_reported_kept_as_text_and_not_made_up() {
    let remarks = check(&[
        (&["<b>AC</b> varies"], json!({"armor": null, "unread": [["AC", "varies"]]})),
        (&["<b>Melee</b> pike 2d8+18"], json!({"melee": [{"bonuses": [], "damage": "2d8+18"}]})),
        (&["<b>Melee</b> 1d4 arms +5 (1d6)"], json!({"melee": [{"name": "1d4 arms"}]})),
        (&["<b>hp</b> 9 (2d8); regeneration (fire)"], json!({"regeneration": null})),
        (&["<b>SR</b> 20 vs. fey"], json!({"unread": [["SR", "20 vs. fey"]]})),
        (&["<b>Fort</b> +1, <b>Ref</b> +4, <b>Will</b>"], json!({"reflex": 4, "will": null})),
    ]);
    assert_eq!(
        remarks,
        [
            "unread: p.html: N10: AC: cannot read `varies`",
            "unread: p.html: N11: Melee: cannot read `pike 2d8+18`",
            "unread: p.html: N12: Melee: cannot read `1d4 arms +5 (1d6)`",
            "unread: p.html: N13: hp: cannot read `regeneration (fire)`",
            "unread: p.html: N14: SR: cannot read `20 vs. fey`",
            "unread: p.html: N15: Fort: cannot read `+1, Ref +4, Will`",
        ]
    );
}

#[test]
fn a_joining_word_may_be_run_together_with_the_next_attack() {
    let second = |name, count, alternative| json!({"melee": [{}, {"name": name, "count": count, "alternative": alternative}]});
    check_sound(&[
        (&["<b>Melee</b> club +2 (1d6) or2 claws +2 (1d4)"], second("claws", 2, 1)),
        (&["<b>Melee</b> club +2 (1d6), and2 claws +2 (1d4)"], second("claws", 2, 0)),
        (&["<b>Melee</b> club +2 (1d6) orspear* +2 (1d8)"], second("spear", 1, 1)),
        (&["<b>Melee</b> club +2 (1d6) andbite +2 (1d8)"], second("bite", 1, 0)),
        (&["<b>Melee</b> club +2 (1d6) ororc axe +2 (1d8)"], second("orc axe", 1, 1)),
        (&["<b>Melee</b> club +2 (1d6) orc double axe +2 (1d8)"], second("orc double axe", 1, 0)),
        (&["<b>Melee</b> club +2 (1d6) or orrery +2 (1d8)"], second("orrery", 1, 1)),
    ]);
}

#[test]
fn other_units_and_unknown_labels_are_reported() {
    let remarks = check(&[
        (&["<b>Speed</b> 12 m"], json!({"speeds": {"land": null}})),
        (&["<b>Speed</b> 30, fly 8 squares"], json!({"speeds": {"land": 30, "fly": null}})),
        (&["<b>Space</b> 1,5 m; <b>Reach</b> 3 m"], json!({"space": null, "reach": null})),
        (&["<b>Attack</b> bite +4 melee"], json!({"unread": [["Attack", "bite +4 melee"]]})),
        (&["<b>Mele</b> swarm (1d6)"], json!({"melee": []})),
        (&["Mele swarm (1d6)"], json!({"melee": []})),
        (&["bite +4 (1d6)"], json!({"melee": []})),
        (&["<b>Imune</b> fire"], json!({"immunities": []})),
        (&["<b>Domains</b> Fire"], json!({"other": [["Domains", "Fire"]]})),
    ]);
    assert_eq!(
        remarks,
        [
            "unread: p.html: N10: Speed: cannot read `12 m`",
            "unread: p.html: N11: Speed: cannot read `fly 8 squares`",
            "unread: p.html: N12: Space: cannot read `1,5 m`",
            "unread: p.html: N12: Reach: cannot read `3 m`",
            "unread: p.html: N13: Attack: cannot read `bite +4 melee`",
            "unread: p.html: N14: Mele: cannot read `swarm (1d6)`",
            "unread: p.html: N15: Note: cannot read `Mele swarm (1d6)`",
            "unread: p.html: N16: Note: cannot read `bite +4 (1d6)`",
            "unread: p.html: N17: Imune: cannot read `fire`",
        ]
    );
}
