//! A team's input, and its text in replays and inputs files.

use std::{fmt, str::FromStr};

use tickwright_core::Id;

/// What one unit does in a tick. It regenerates whatever its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// `attack 7`: in melee if it can, or else at range.
    Attack(Id),
    /// `move -20 15`: by so many feet in x and y, within its speed.
    Move([i32; 2]),
    /// `wait`
    Wait,
}

/// A team's orders for one tick, as in `0 attack 7; 1 move -20 15; 2 wait`. A unit with no order
/// follows the stock rule; if none has one, the text is `auto`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Orders(Result<Vec<(Id, Order)>, String>);

impl Orders {
    /// If a unit has several orders, these are refused when they are played.
    pub fn new(orders: impl IntoIterator<Item = (Id, Order)>) -> Self {
        let mut orders = Vec::from_iter(orders);
        orders.sort_by_key(|&(id, _)| id);
        match orders.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Self::failure(format!("#{} has two orders", pair[0].0)),
            None => Self(Ok(orders)),
        }
    }

    /// What a player gives when it has failed. It stops the run with this cause: falling back on the
    /// stock rule would spoil a sweep's odds unseen.
    pub fn failure(cause: impl Into<String>) -> Self {
        Self(Err(cause.into()))
    }

    pub(crate) fn given(&self) -> Result<&[(Id, Order)], String> {
        self.0.as_deref().map_err(String::clone)
    }
}

impl fmt::Display for Orders {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let write = |(id, order): &(Id, Order)| match order {
            Order::Attack(target) => format!("{id} attack {target}"),
            Order::Move([x, y]) => format!("{id} move {x} {y}"),
            Order::Wait => format!("{id} wait"),
        };
        match self.0.as_deref() {
            Ok([]) => f.write_str("auto"),
            Ok(orders) => f.write_str(&Vec::from_iter(orders.iter().map(write)).join("; ")),
            Err(_) => f.write_str("no orders"),
        }
    }
}

impl FromStr for Orders {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let id = |word: &str| word.parse().ok().filter(|&number| number < u32::MAX).map(Id::new);
        let read = |order: &str| match order.split_whitespace().collect::<Vec<_>>()[..] {
            [unit, "attack", target] => Some((id(unit)?, Order::Attack(id(target)?))),
            [unit, "move", x, y] => {
                Some((id(unit)?, Order::Move([x.parse().ok()?, y.parse().ok()?])))
            }
            [unit, "wait"] => Some((id(unit)?, Order::Wait)),
            _ => None,
        };
        let orders = text.split(';').map(str::trim).filter(|order| !matches!(*order, "" | "auto"));
        let orders = orders.map(read).collect::<Option<Vec<_>>>().map(Self::new);
        let orders = orders
            .ok_or("expected orders such as `0 attack 7; 1 move -20 15; 2 wait`, or `auto`")?;
        orders.given()?;
        Ok(orders)
    }
}
