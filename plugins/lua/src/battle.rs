//! A script that gives a team's orders.

use std::{path::Path, sync::Arc};

use serde::Deserialize;
use tickwright_battle::{Battle, Order, Orders, Starter, View};
use tickwright_core::{Controller, Id, Problem, Result};
use tickwright_script::Returned;

use crate::{LuaFile, Seated};

const FUNCTION: &str = "orders";

/// The [`Host`](tickwright_battle::Host) for teams whose `player` is `lua:FILE`.
pub fn battle_host(spec: &str, folder: &Path) -> Result<Starter> {
    let file = spec.strip_prefix("lua:").ok_or_else(|| {
        Problem::new(format!("`{spec}` is not a player: write `lua:FILE` or `stock`"))
    })?;
    let file = LuaFile::open(&folder.join(file.replace('\\', "/")), FUNCTION)?;
    Ok(Arc::new(move |seed| Ok(Box::new(Captain { seated: file.seat(seed)?, tick: 0 }))))
}

struct Captain {
    seated: Seated,
    tick: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an order such as {unit = 0, attack = 7}")]
struct Written {
    unit: u32,
    attack: Option<u32>,
    #[serde(rename = "move")]
    step: Option<[f64; 2]>,
    #[serde(default)]
    wait: bool,
}

impl Controller<Battle> for Captain {
    fn decide(&mut self, view: &View) -> Option<Orders> {
        self.tick = self.tick.saturating_add(1);
        if view.units.is_empty() {
            return Some(Orders::new([]));
        }
        let orders = match self.seated.ask(FUNCTION, view, self.tick) {
            Ok(returned) => read(&returned)
                .map_err(|cause| format!("{}: `{FUNCTION}` returned {cause}", self.seated.name())),
            Err(fault) => Err(fault.message),
        };
        Some(orders.unwrap_or_else(|cause| {
            Orders::failure(format!("{cause} (for {}, at tick {})", view.team, self.tick))
        }))
    }
}

fn read(returned: &Returned) -> Result<Orders, String> {
    let written: Vec<Written> = match returned {
        Returned::Table(json) if json.as_str() != "{}" => {
            let tree = json.as_str().parse().and_then(serde_json::from_value);
            tree.map_err(|cause| format!("a wrong list: {cause}"))?
        }
        Returned::Table(_) | Returned::Nil => Vec::new(),
        other => return Err(format!("{}, not a list of orders", other.describe())),
    };
    let id = |number: u32| Id::new(number.min(u32::MAX - 1));
    let order = |Written { unit, attack, step, wait }| match (attack, step, wait) {
        (Some(target), None, false) => Ok((id(unit), Order::Attack(id(target)))),
        // Toward zero, so that a step within the unit's speed stays so.
        (None, Some(step), false) => Ok((id(unit), Order::Move(step.map(|feet| feet as i32)))),
        (None, None, true) => Ok((id(unit), Order::Wait)),
        _ => {
            Err(format!("an order for #{unit} without exactly one of `attack`, `move` and `wait`"))
        }
    };
    written.into_iter().map(order).collect::<Result<Vec<_>, _>>().map(Orders::new)
}
