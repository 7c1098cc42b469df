//! What pieces and secrets are worth, given what is left of both armies.

use super::Score;
use crate::{Rank, View};

/// Divided by a piece's place in the pecking order, this is its worth.
const PECKING_WORTH: Score = 90_000;
/// What a side's last miner is worth on top, while there are bombs to clear.
const LAST_MINER: Score = 14_000;
/// What the spy is worth on top, while the opposing marshal lives.
const SPY_WITH_PREY: Score = 12_000;
const BOMB: Score = 3_000;
const BOMB_SECRET: Score = 2_500;
/// A hidden rank, as a percentage of the piece's worth.
const OWN_SECRET_PERCENT: Score = 16;
const ENEMY_SECRET_PERCENT: Score = 40;
/// The prize in a gamble on the enemy's flag. It is modest, since a leader has safer ways to win.
const ENEMY_FLAG: Score = 110_000;
const OWN_FLAG: Score = 250_000;

/// One side's prices, by [`Rank::index`].
pub(super) struct Prices {
    pub(super) piece: [Score; 12],
    /// What is lost when a rank is shown.
    pub(super) secret: [Score; 12],
}

pub(super) struct Worth {
    pub(super) own: Prices,
    pub(super) enemy: Prices,
    /// The own army's worth, as a percentage of the enemy's.
    pub(super) lead_percent: Score,
}

impl Worth {
    pub(super) fn new(view: &View) -> Self {
        let [own_army, enemy_army] = [view.colour(), view.colour().opponent()].map(|colour| {
            let (army, captured) = (view.rules().army, view.captured(colour));
            Rank::ALL
                .map(|rank| Score::from(army.count(rank).saturating_sub(captured[rank.index()])))
        });
        let mut own = Prices::new(&own_army, &enemy_army, OWN_SECRET_PERCENT);
        let mut enemy = Prices::new(&enemy_army, &own_army, ENEMY_SECRET_PERCENT);
        let lead_percent = (100 * own.total(&own_army) / enemy.total(&enemy_army).max(1)).max(1);
        // The leader holds its own pieces cheaper, and so trades them off.
        let percent = (1_000_000 / lead_percent).isqrt().clamp(45, 115);
        for price in own.piece.iter_mut().chain(&mut own.secret) {
            *price = *price * percent / 100;
        }
        own.piece[Rank::Flag.index()] = OWN_FLAG;
        enemy.piece[Rank::Flag.index()] = ENEMY_FLAG * 100 / lead_percent.clamp(40, 100);
        Self { own, enemy, lead_percent }
    }
}

impl Prices {
    fn new(army: &[Score; 12], opposing: &[Score; 12], secret_percent: Score) -> Self {
        let mut prices = Self { piece: [0; 12], secret: [0; 12] };
        let mut stronger = 0;
        for rank in Rank::ALL.into_iter().rev().filter(|rank| rank.can_move()) {
            let equals = army[rank.index()] + opposing[rank.index()];
            let place_in_twentieths = 26 + 10 * stronger + 5 * equals;
            stronger += equals;
            let calling = match rank {
                Rank::Miner if opposing[Rank::Bomb.index()] > 0 => {
                    LAST_MINER / army[rank.index()].max(1)
                }
                Rank::Spy if opposing[Rank::Marshal.index()] > 0 => SPY_WITH_PREY,
                _ => 0,
            };
            let worth = PECKING_WORTH * 20 / place_in_twentieths - 1000 + calling;
            prices.piece[rank.index()] = worth;
            prices.secret[rank.index()] = worth * secret_percent / 100;
        }
        prices.secret[Rank::Scout.index()] /= 2;
        prices.piece[Rank::Bomb.index()] = BOMB;
        prices.secret[Rank::Bomb.index()] = BOMB_SECRET;
        prices
    }

    fn total(&self, army: &[Score; 12]) -> Score {
        let movers = Rank::ALL.into_iter().filter(|rank| rank.can_move());
        movers.map(|rank| army[rank.index()] * self.piece[rank.index()]).sum()
    }
}
