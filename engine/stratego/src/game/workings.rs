//! A tick's edges and intents, for debuggers: the legal moves, and the one that was played.

use tickwright_core::{Link, prelude::*};

use super::stages::{ATTACK, MOVE, REFUSE, SET_UP, Table};
use crate::{Colour, Input, Move, Square};

fn link(table: &Table, step: Move, detail: String) -> Option<Link> {
    let piece_on = |square: Square| {
        Some(table.entities[table.referee.knowledge.board[square.index()]?.id.index()].id)
    };
    let defender = piece_on(step.to);
    let skill = if defender.is_some() { ATTACK } else { MOVE };
    Some(Link::new(piece_on(step.from)?, skill.name(), defender, detail))
}

pub(super) fn edges(world: &World) -> Vec<Link> {
    let table = world.resource::<Table>();
    let legal = table.referee.legal_moves().iter();
    legal.filter_map(|&step| link(table, step, format!("{step} is legal"))).collect()
}

pub(super) fn intents(world: &World) -> Vec<Link> {
    let inputs = world.resource::<Inputs<Input>>().iter();
    let intents = inputs.filter_map(|(seat, input)| {
        let detail = format!("{} plays {input}", Colour::of_seat(*seat));
        match input {
            Input::Move(step) => link(world.resource(), *step, detail),
            Input::Setup(_) => Some(Link::new(Id::WORLD, SET_UP.name(), None, detail)),
            _ => Some(Link::new(Id::WORLD, REFUSE.name(), None, detail)),
        }
    });
    intents.collect()
}
