//! Where a run stops.

use super::address::Address;
use crate::game::listing::Listing;
use crate::game::trace::{Access, Situation};
use crate::mars::Fate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Break {
    /// Before a cell runs, or after it is read or written. The range wraps, and includes `last`.
    Cells { access: Access, first: Address, last: Address },
    /// Before an instruction that `;break` marks runs, or any copy of it.
    Marked,
    /// After a warrior's last process dies.
    Death,
    /// After any process of this warrior dies.
    Loss(usize),
}

impl Break {
    pub fn on_cell(access: Access, address: Address) -> Self {
        Self::Cells { access, first: address, last: address }
    }

    pub fn precedes_its_step(self) -> bool {
        matches!(self, Self::Cells { access: Access::Execute, .. } | Self::Marked)
    }

    /// What it watches `cell` for.
    pub fn watch(self, cell: u32, now: &Situation, listing: &Listing) -> Option<Access> {
        match self {
            Self::Cells { access, first, last } => {
                let (size, first) = (now.core_size(), first.cell(now));
                let along = |cell: u32| (cell + size - first) % size;
                (along(cell) <= along(last.cell(now))).then_some(access)
            }
            Self::Marked => {
                listing.is_marked(now.marks[cell as usize].origin?).then_some(Access::Execute)
            }
            Self::Death | Self::Loss(_) => None,
        }
    }

    /// The cell at which it stops the run at this situation, if it does.
    pub fn hit(self, now: &Situation, listing: &Listing) -> Option<u32> {
        let is_watched = |cell: &u32| self.watch(*cell, now, listing).is_some();
        let fatal = || now.recent.back().filter(|step| step.fate == Fate::Dies);
        match self {
            Self::Cells { access: Access::Execute, .. } | Self::Marked => {
                Some(now.next()?.1).filter(is_watched)
            }
            Self::Cells { access, .. } => {
                now.recent.back()?.addresses(access).iter().copied().find(is_watched)
            }
            Self::Death => fatal()
                .filter(|step| now.contenders[usize::from(step.warrior)].numbers.is_empty())
                .map(|step| step.pc),
            Self::Loss(warrior) => {
                fatal().filter(|step| usize::from(step.warrior) == warrior).map(|step| step.pc)
            }
        }
    }

    pub fn describe(self, now: &Situation, listing: &Listing) -> String {
        match self {
            Self::Cells { access, first, last } => {
                let verb = ["reading", "writing", "running"][access as usize];
                match (first.cell(now), last.cell(now)) {
                    (first, last) if first == last => format!("{verb} {first}"),
                    (first, last) => format!("{verb} {first}-{last}"),
                }
            }
            Self::Marked => "`;break` in the source".to_owned(),
            Self::Death => "a warrior's death".to_owned(),
            Self::Loss(warrior) => format!("any death in {}", listing.names[warrior]),
        }
    }
}
