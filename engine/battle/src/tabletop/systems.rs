//! The stages as bevy systems.

use tickwright_core::prelude::*;

use super::{
    field::{self, Field},
    state::{self, Effect, Fighter, Score},
    turn,
};
use crate::monster::{table, with_table};

type Fighters<'w, 's> = Query<'w, 's, (&'static Identity, &'static Fighter)>;
type FightersMut<'w, 's> = Query<'w, 's, (&'static Identity, &'static mut Fighter)>;
type Effects<'w> = ResMut<'w, Diffs<Effect>>;

pub(super) fn install(rules: &mut Rules) {
    if !rules.is_watched() {
        rules.stage(Stage::MergeDiffs, whole_tick);
        return;
    }
    rules
        .stage(Stage::BuildEdges, survey)
        .stage(Stage::DecideIntents, line_up)
        .stage(Stage::ExecuteSkills, play_round)
        .stage(Stage::MergeDiffs, merge)
        .stage(Stage::FilterDead, filter_dead);
}

fn whole_tick(
    tick: Res<Tick>,
    mut score: ResMut<Score>,
    mut field: ResMut<Field>,
    mut effects: Effects,
    mut ledger: ResMut<Ledger>,
    fighters: FightersMut,
) {
    with_table(fighters, |identities, fighters| {
        field::survey(&tick, &score, (identities, fighters), &mut field);
        field::line_up(&tick, &score, (identities, fighters), &mut field);
        turn::play_round(&tick, &score, (identities, fighters), &mut field, &mut effects);
        state::merge(&mut effects, &mut ledger, &mut score, identities, fighters);
        state::filter_dead((identities, fighters), &mut ledger);
    });
}

fn survey(tick: Res<Tick>, score: Res<Score>, fighters: Fighters, mut field: ResMut<Field>) {
    field::survey(&tick, &score, table(fighters), &mut field);
}

fn line_up(tick: Res<Tick>, score: Res<Score>, fighters: Fighters, mut field: ResMut<Field>) {
    field::line_up(&tick, &score, table(fighters), &mut field);
}

fn play_round(
    tick: Res<Tick>,
    score: Res<Score>,
    fighters: Fighters,
    mut field: ResMut<Field>,
    mut effects: Effects,
) {
    turn::play_round(&tick, &score, table(fighters), &mut field, &mut effects);
}

fn merge(
    mut effects: Effects,
    mut ledger: ResMut<Ledger>,
    mut score: ResMut<Score>,
    fighters: FightersMut,
) {
    with_table(fighters, |identities, fighters| {
        state::merge(&mut effects, &mut ledger, &mut score, identities, fighters);
    });
}

fn filter_dead(fighters: Fighters, mut ledger: ResMut<Ledger>) {
    state::filter_dead(table(fighters), &mut ledger);
}
