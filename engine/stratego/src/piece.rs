//! Colours, ranks, and who survives a fight.

use std::{cmp::Ordering, fmt};

use tickwright_core::Seat;

/// A side. Red sets up on rows 0 to 3, and moves first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    /// Seat 0.
    #[default]
    Red,
    /// Seat 1.
    Blue,
}

impl Colour {
    /// Red, then Blue.
    pub const ALL: [Self; 2] = [Self::Red, Self::Blue];

    /// The other side.
    #[inline]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Red => Self::Blue,
            Self::Blue => Self::Red,
        }
    }

    /// 0 for Red, 1 for Blue.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its seat in a simulation.
    pub const fn seat(self) -> Seat {
        Seat(self as u32)
    }

    /// The colour that plays `seat`.
    pub(crate) const fn of_seat(seat: Seat) -> Self {
        if seat.0 == 0 { Self::Red } else { Self::Blue }
    }

    /// `red` or `blue`.
    pub const fn name(self) -> &'static str {
        ["red", "blue"][self.index()]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a piece is. From the spy (1) to the marshal (10), the higher number is the stronger. The
/// numbers are also those of the C plugin interface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Rank {
    #[default]
    Bomb,
    Spy,
    Scout,
    Miner,
    Sergeant,
    Lieutenant,
    Captain,
    Major,
    Colonel,
    General,
    Marshal,
    Flag,
}

const SYMBOLS: &[u8; 12] = b"BS23456789MF";
const UCC_SYMBOLS: &[u8; 12] = b"Bs987654321F";

impl Rank {
    /// Every rank, by [`index`](Self::index).
    pub const ALL: [Self; 12] = [
        Self::Bomb,
        Self::Spy,
        Self::Scout,
        Self::Miner,
        Self::Sergeant,
        Self::Lieutenant,
        Self::Captain,
        Self::Major,
        Self::Colonel,
        Self::General,
        Self::Marshal,
        Self::Flag,
    ];

    /// Its number: bomb 0, spy 1, scout 2, and so on to marshal 10 and flag 11.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The rank with that number.
    pub fn from_index(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
    }

    /// Whether it is neither a bomb nor the flag.
    #[inline]
    pub const fn can_move(self) -> bool {
        !matches!(self, Self::Bomb | Self::Flag)
    }

    /// 1 to 10 for a piece that can move, and otherwise 0.
    #[inline]
    pub const fn strength(self) -> u32 {
        if self.can_move() { self as u32 } else { 0 }
    }

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bomb => "bomb",
            Self::Spy => "spy",
            Self::Scout => "scout",
            Self::Miner => "miner",
            Self::Sergeant => "sergeant",
            Self::Lieutenant => "lieutenant",
            Self::Captain => "captain",
            Self::Major => "major",
            Self::Colonel => "colonel",
            Self::General => "general",
            Self::Marshal => "marshal",
            Self::Flag => "flag",
        }
    }

    /// Its character in our notation: `B`, `S`, `2` to `9`, `M` or `F`.
    pub const fn symbol(self) -> char {
        SYMBOLS[self.index()] as char
    }

    /// The reverse of [`symbol`](Self::symbol), in either case.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.into_iter().find(|rank| rank.symbol().eq_ignore_ascii_case(&symbol))
    }

    /// Its character in the UCC protocol, where the marshal is `1` and the scout `9`.
    pub const fn ucc_symbol(self) -> char {
        UCC_SYMBOLS[self.index()] as char
    }

    /// The reverse of [`ucc_symbol`](Self::ucc_symbol).
    pub fn from_ucc_symbol(symbol: char) -> Option<Self> {
        Self::ALL.into_iter().find(|rank| rank.ucc_symbol() == symbol)
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The two ranks that an attack shows to both players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fight {
    /// The piece that moved.
    pub attacker: Rank,
    /// The piece that it moved onto.
    pub defender: Rank,
}

/// Who is left after a [`Fight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survivor {
    /// The attacker takes the square.
    Attacker,
    /// The defender stays where it is.
    Defender,
    /// Both are captured.
    Neither,
}

impl Fight {
    /// Who is left.
    #[inline]
    pub fn survivor(self) -> Survivor {
        match (self.attacker, self.defender) {
            (_, Rank::Flag) | (Rank::Miner, Rank::Bomb) | (Rank::Spy, Rank::Marshal) => {
                Survivor::Attacker
            }
            (_, Rank::Bomb) => Survivor::Defender,
            (attacker, defender) => match attacker.cmp(&defender) {
                Ordering::Greater => Survivor::Attacker,
                Ordering::Less => Survivor::Defender,
                Ordering::Equal => Survivor::Neither,
            },
        }
    }
}
