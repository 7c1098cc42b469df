//! Odds, scenarios and fights from the server, on the sample's monsters.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Server, printed, tickwright};

fn plan(first: (&str, u32), second: (&str, u32)) -> Value {
    let team = |name, (monster, count)| json!({ "name": name, "monsters": [{ "name": monster, "count": count }] });
    json!({ "teams": [team("Home", first), team("Away", second)], "runs": 100 })
}

fn address(route: &str, plan: &Value) -> String {
    let encoded = String::from_iter(plan.to_string().bytes().map(|byte| format!("%{byte:02x}")));
    format!("/encounter/{route}?encounter={encoded}")
}

#[test]
fn the_odds_are_those_of_a_sweep_of_the_downloaded_scenario() {
    let (server, folder) = (Server::start(None, &[]), tempfile::tempdir().unwrap());
    let (plan, path) =
        (plan(("toll road bandit", 2), ("Ash Wolf", 1)), folder.path().join("fight.ron"));
    let odds = server.post("/encounter/odds", &plan).json();
    fs::write(&path, server.get(&address("scenario", &plan)).body).unwrap();
    let command = |words: &[&str]| -> Value {
        printed(tickwright().args(words).arg(&path).arg("--json").output().unwrap())
            .parse()
            .unwrap()
    };
    let sweep = command(&["sweep", "--seeds", &format!("0..{}", odds["runs"])]);
    assert!(
        (odds["rounds"]["mean"].as_f64().unwrap() - sweep["mean_ticks"].as_f64().unwrap()).abs()
            < 0.01
    );
    for team in odds["teams"].as_array().unwrap() {
        let (name, number) =
            (team["name"].as_str().unwrap(), |value: &Value| value.as_f64().unwrap());
        assert_eq!(team["wins"], sweep["wins"][name]);
        let (rate, runs) = (number(&team["rate"]), number(&odds["runs"]));
        assert!(0.0 < rate && rate < 1.0, "the teams should be a match: {odds}");
        for end in team["interval"].as_array().unwrap().iter().map(number) {
            assert!(((rate - end).abs() / (end * (1.0 - end) / runs).sqrt() - 1.96).abs() < 1e-3);
        }
        assert_eq!(command(&["run", "--seed", &team["seed"].to_string()])["winner"], name);
    }
    // A team of one is down exactly when it loses.
    let (home, away) = (&odds["teams"][0], &odds["teams"][1]);
    assert_eq!([&away["down"], &away["monsters"][0]["down"]], [&home["rate"]; 2]);
    assert!(home["down"].as_f64().unwrap() >= 2.0 * away["rate"].as_f64().unwrap());
    assert_eq!([&away["any_death"], &away["monsters"][0]["deaths"]], [&away["deaths"]; 2]);
    assert!(away["deaths"].as_f64() < away["down"].as_f64(), "some should be only dying");
}

#[test]
fn the_odds_name_what_they_leave_out() {
    let odds = Server::start(None, &[])
        .post("/encounter/odds", &plan(("Dawn Herald", 1), ("Ditch Goblin", 1)))
        .json();
    let herald =
        odds["ignored"].as_array().unwrap().iter().find(|it| it["monster"] == "Dawn Herald");
    assert!(!herald.unwrap()["abilities"].as_array().unwrap().is_empty());
}

#[test]
fn a_fight_is_a_page_and_each_seed_another() {
    let server = Server::start(None, &[]);
    let fight = |seed| {
        server.get(&format!(
            "{}&seed={seed}",
            address("fight", &plan(("Ash Wolf", 1), ("Ash Wolf", 1)))
        ))
    };
    let (first, second) = (fight("1"), fight("2"));
    assert!(first.head.contains("text/html") && first.body.starts_with("<!doctype html>"));
    assert!(first.body != second.body);
    assert_eq!(fight("-1").status, 400);
}

#[test]
fn a_bad_encounter_is_told_its_fault() {
    let server = Server::start(None, &[]);
    for (path, value, fault) in [
        ("/teams/0/monsters/0/name", json!("Ash Wolve"), "Ash Wolf"),
        ("/teams/0/monsters/0/count", json!(-2), "teams[0].monsters[0].count"),
        ("/teams/0/monsters/0/count", json!(u32::MAX), "000"),
        ("/teams/1/monsters", json!([]), "Away"),
        ("/teams/1/name", json!("Home"), "Home"),
        ("/teams", json!([]), "length"),
        ("/runs", json!(0), "`runs` must be from 1"),
    ] {
        let mut plan = plan(("Ash Wolf", 1), ("Ash Wolf", 1));
        *plan.pointer_mut(path).unwrap() = value;
        let reply = server.post("/encounter/odds", &plan);
        assert!(reply.status == 400 && reply.body.contains(fault), "{path}: {}", reply.body);
    }
}
