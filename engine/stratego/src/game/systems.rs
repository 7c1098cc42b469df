//! The stages as bevy systems.

use tickwright_core::prelude::*;

use super::{
    stages::{self, Effect, Table, Units},
    state::Progress,
};
use crate::Input;

type Effects<'w> = ResMut<'w, Diffs<Effect>>;

pub(super) fn install(rules: &mut Rules) {
    if !rules.is_watched() {
        rules.stage(Stage::MergeDiffs, whole_tick);
        return;
    }
    rules
        .stage(Stage::BuildEdges, build_edges)
        .stage(Stage::ExecuteSkills, execute)
        .stage(Stage::MergeDiffs, merge)
        .stage(Stage::FilterDead, filter_dead);
}

fn whole_tick(
    (tick, inputs): (Res<Tick>, Res<Inputs<Input>>),
    mut table: ResMut<Table>,
    mut effects: Effects,
    mut progress: ResMut<Progress>,
    mut units: Units,
    mut ledger: ResMut<Ledger>,
) {
    let (table, effects, progress, ledger) =
        (&mut *table, &mut *effects, &mut *progress, &mut *ledger);
    stages::build_edges(&tick, progress, &units, table);
    stages::execute(&tick, &inputs, table, effects);
    stages::merge(effects, table, progress, &mut units, ledger);
    stages::filter_dead(table, &inputs, progress, ledger);
}

fn build_edges(tick: Res<Tick>, progress: Res<Progress>, units: Units, mut table: ResMut<Table>) {
    stages::build_edges(&tick, &progress, &units, &mut table);
}

fn execute(
    tick: Res<Tick>,
    inputs: Res<Inputs<Input>>,
    mut table: ResMut<Table>,
    mut effects: Effects,
) {
    stages::execute(&tick, &inputs, &mut table, &mut effects);
}

fn merge(
    mut effects: Effects,
    mut table: ResMut<Table>,
    mut progress: ResMut<Progress>,
    mut units: Units,
    mut ledger: ResMut<Ledger>,
) {
    stages::merge(&mut effects, &mut table, &mut progress, &mut units, &mut ledger);
}

fn filter_dead(
    mut table: ResMut<Table>,
    inputs: Res<Inputs<Input>>,
    mut progress: ResMut<Progress>,
    mut ledger: ResMut<Ledger>,
) {
    stages::filter_dead(&mut table, &inputs, &mut progress, &mut ledger);
}
