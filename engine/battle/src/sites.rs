//! Finds every unit's links in an army. These rules pile units up, and comrades on one point have
//! the same links and hide all but their weakest, so the search runs on points, not on units.

use crate::reach::{Candidate, Point, Rank, Search, Seeker, Team, point_hash};

/// Exactly 10 ft is not melee, and 100 ft is not ranged.
pub(crate) const MELEE_RADIUS_SQUARED: u64 = 10 * 10;
pub(crate) const RANGED_RADIUS_SQUARED: u64 = 100 * 100;

/// The weakest enemy on each kind of link. A link that cannot be chosen, for want of the weapon or
/// because melee comes first, may be left out.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) melee: Rank,
    pub(crate) ranged: Rank,
    /// The move link.
    pub(crate) anywhere: Rank,
}

impl Links {
    pub(crate) const NONE: Self =
        Self { melee: Rank::NOBODY, ranged: Rank::NOBODY, anywhere: Rank::NOBODY };
}

/// A set of the combinations of weapons that units carry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arms(u8);

impl Arms {
    const MELEE_ONLY: u8 = 1;
    const RANGED_ONLY: u8 = 2;
    const BOTH: u8 = 4;

    pub(crate) fn of(has_melee: bool, has_ranged: bool) -> Self {
        Self(match (has_melee, has_ranged) {
            (true, true) => Self::BOTH,
            (true, false) => Self::MELEE_ONLY,
            (false, true) => Self::RANGED_ONLY,
            (false, false) => 0,
        })
    }

    fn may_strike(self) -> bool {
        self.0 & (Self::MELEE_ONLY | Self::BOTH) != 0
    }

    fn may_shoot(self, is_in_melee: bool) -> bool {
        self.0 & if is_in_melee { Self::RANGED_ONLY } else { Self::RANGED_ONLY | Self::BOTH } != 0
    }
}

/// One unit, or the comrades on one point.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) at: Point,
    pub(crate) team: u32,
    pub(crate) weakest: Rank,
    pub(crate) arms: Arms,
}

/// Small enough to stay in the cache. A collision only makes two sites of one.
const RECENT_BITS: u32 = 13;

#[derive(Default)]
pub(crate) struct Sites {
    sites: Vec<Site>,
    /// The last site seen on each hash of a point. Entries are checked, so stale ones do no harm.
    recent: Vec<u32>,
    site_of_unit: Vec<u32>,
    links: Vec<Links>,
    teams: Teams,
    seekers: Vec<Seeker>,
    candidates: Vec<Candidate>,
    parts: Vec<Team>,
}

impl Sites {
    /// The links of each of `units`, in their order.
    #[inline]
    pub(crate) fn link(
        &mut self,
        units: impl Iterator<Item = Site>,
        team_count: usize,
        task_size: usize,
    ) -> impl Iterator<Item = Links> {
        self.gather(units);
        self.link_sites(team_count, task_size);
        self.site_of_unit.iter().map(|&site| self.links[site as usize])
    }

    #[inline]
    fn gather(&mut self, units: impl Iterator<Item = Site>) {
        self.recent.resize(1 << RECENT_BITS, 0);
        let (sites, recent) = (&mut self.sites, &mut self.recent[..1 << RECENT_BITS]);
        sites.clear();
        self.site_of_unit.clear();
        self.site_of_unit.extend(units.map(|unit| {
            // Enemies on one point take neighbouring entries, instead of evicting each other.
            let entry = &mut recent
                [(point_hash(unit.at, RECENT_BITS) ^ unit.team as usize) % (1 << RECENT_BITS)];
            match sites
                .get_mut(*entry as usize)
                .filter(|site| site.at == unit.at && site.team == unit.team)
            {
                Some(site) => {
                    (site.weakest, site.arms.0) =
                        (site.weakest.min(unit.weakest), site.arms.0 | unit.arms.0)
                }
                None => {
                    *entry = sites.len() as u32;
                    sites.push(unit);
                }
            }
            *entry
        }));
    }

    fn link_sites(&mut self, team_count: usize, task_size: usize) {
        self.teams.sort(&self.sites, team_count, |site| site.team);
        self.list_candidates();
        self.link_moves();

        let melee = Search { radius_squared: MELEE_RADIUS_SQUARED, task_size };
        self.search(melee, |site, _| site.arms.may_strike());
        self.seekers
            .iter()
            .for_each(|seeker| self.links[seeker.unit as usize].melee = seeker.found);

        if self.parts.len() > 2 {
            self.list_candidates();
        }
        let ranged = Search { radius_squared: RANGED_RADIUS_SQUARED, task_size };
        self.search(ranged, |site, links| site.arms.may_shoot(links.melee != Rank::NOBODY));
        self.seekers
            .iter()
            .for_each(|seeker| self.links[seeker.unit as usize].ranged = seeker.found);
    }

    fn list_candidates(&mut self) {
        self.candidates.clear();
        self.parts.clear();
        for members in self.teams.each() {
            let (first, sites) =
                (self.candidates.len(), members.iter().map(|&site| &self.sites[site as usize]));
            self.candidates.extend(sites.map(|site| Candidate { at: site.at, rank: site.weakest }));
            self.parts.push(Team { seekers: 0..0, candidates: first..self.candidates.len() });
        }
    }

    /// Everybody's weakest enemy is the weakest unit of all, except on that unit's own team.
    fn link_moves(&mut self) {
        let (mut first, mut its_team, mut second) = (Rank::NOBODY, 0, Rank::NOBODY);
        for (part, members) in self.parts.iter().zip(self.teams.each()) {
            let ranks = self.candidates[part.candidates.clone()].iter().map(|site| site.rank);
            let weakest = ranks.fold(Rank::NOBODY, Rank::min);
            second = second.min(first.max(weakest));
            if weakest < first {
                (first, its_team) = (weakest, self.sites[members[0] as usize].team);
            }
        }
        let links = |site: &Site| Links {
            anywhere: if site.team == its_team { second } else { first },
            ..Links::NONE
        };
        self.links.clear();
        self.links.extend(self.sites.iter().map(links));
    }

    fn search(&mut self, search: Search, seeks: impl Fn(&Site, &Links) -> bool) {
        self.seekers.clear();
        for (members, part) in self.teams.each().zip(&mut self.parts) {
            let first = self.seekers.len();
            let seeking = members
                .iter()
                .filter(|&&site| seeks(&self.sites[site as usize], &self.links[site as usize]));
            self.seekers.extend(seeking.map(|&site| Seeker {
                at: self.sites[site as usize].at,
                unit: site,
                found: Rank::NOBODY,
            }));
            part.seekers = first..self.seekers.len();
        }
        search.among_enemies(&self.parts, &mut self.seekers, &mut self.candidates);
    }
}

/// The positions of a list's items, grouped by team.
#[derive(Default)]
pub(crate) struct Teams {
    positions: Vec<u32>,
    parts: Vec<std::ops::Range<usize>>,
}

impl Teams {
    /// A counting sort, which takes a run of comrades at a time.
    pub(crate) fn sort<T>(&mut self, items: &[T], team_count: usize, team_of: impl Fn(&T) -> u32) {
        let runs = || items.chunk_by(|one, other| team_of(one) == team_of(other));
        self.parts.clear();
        self.parts.resize(team_count, 0..0);
        runs().for_each(|run| self.parts[team_of(&run[0]) as usize].end += run.len());
        let mut total = 0;
        for part in &mut self.parts {
            (*part, total) = (total..total, total + part.end);
        }
        self.positions.resize(total, 0);
        let mut positions = 0..total as u32;
        for run in runs() {
            let part = &mut self.parts[team_of(&run[0]) as usize];
            self.positions[part.end..][..run.len()]
                .iter_mut()
                .zip(&mut positions)
                .for_each(|(slot, position)| *slot = position);
            part.end += run.len();
        }
    }

    /// The members of each team that has any.
    pub(crate) fn each(&self) -> impl Iterator<Item = &[u32]> {
        self.parts.iter().filter(|part| !part.is_empty()).map(|part| &self.positions[part.clone()])
    }
}
