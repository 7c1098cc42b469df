//! Addresses as people type them: `4000`, `scan+2`, `Heron:scan`, `Heron`, `.-1`.

use tickwright_core::text::suggest;

use crate::game::listing::Listing;
use crate::game::trace::Situation;

/// An address that may be counted from where a warrior loads, and so moves with it each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    warrior: Option<usize>,
    offset: i64,
}

impl Address {
    /// A cell of a warrior's code, as it was loaded, is counted from that warrior.
    pub fn of_cell(cell: u32, now: &Situation, listing: &Listing) -> Self {
        let mut loaded = now.contenders.iter().zip(&listing.rules.assemblies).enumerate();
        let inside = loaded.find_map(|(warrior, (contender, assembly))| {
            let offset = (cell + now.core_size() - contender.position) % now.core_size();
            let address = Self { warrior: Some(warrior), offset: offset.into() };
            ((offset as usize) < assembly.warrior.code.len()).then_some(address)
        });
        inside.unwrap_or(Self { warrior: None, offset: cell.into() })
    }

    pub fn shifted(self, by: i32) -> Self {
        Self { offset: self.offset + i64::from(by), ..self }
    }

    pub fn cell(self, now: &Situation) -> u32 {
        let base = self.warrior.map_or(0, |warrior| now.contenders[warrior].position);
        (i64::from(base) + self.offset).rem_euclid(now.core_size().into()) as u32
    }
}

/// What an address is read against.
pub(crate) struct Names<'a> {
    pub listing: &'a Listing,
    pub now: &'a Situation,
    pub cursor: u32,
    /// A label that several warriors have is this one's.
    pub warrior: usize,
}

impl Names<'_> {
    pub fn address(&self, text: &str) -> Result<Address, String> {
        let text = text.trim();
        // A warrior's name may itself end in `-2`.
        let whole = self.base(text);
        let sum = text.rfind(['+', '-']).filter(|_| whole.is_err()).and_then(|sign| {
            let shift: i32 = text[sign..].replace(' ', "").parse().ok()?;
            let base = self.base(text[..sign].trim());
            Some(base.map(|base| base.shifted(shift)))
        });
        sum.unwrap_or(whole)
    }

    /// By its name, the start of that, or its place on the command line, from 1.
    pub fn warrior(&self, text: &str) -> Result<usize, String> {
        let names = &self.listing.names;
        let wanted = text.trim().to_lowercase();
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&warrior| fits(&names[warrior].to_lowercase())).collect()
        };
        let by_number = wanted.parse().ok().filter(|number| (1..=names.len()).contains(number));
        match (&those(&|name| name == wanted)[..], &those(&|name| name.starts_with(&wanted))[..]) {
            _ if let Some(number) = by_number => Ok(number - 1),
            ([warrior, ..], _) | (_, [warrior]) => Ok(*warrior),
            _ => Err(unknown("warrior", text, names.iter().map(String::as_str))),
        }
    }

    fn base(&self, text: &str) -> Result<Address, String> {
        if text.is_empty() || text == "." {
            return Ok(Address::of_cell(self.cursor, self.now, self.listing));
        }
        if let Ok(number) = text.parse::<u64>() {
            let size = self.now.core_size();
            return match number < size.into() {
                true => Ok(Address { warrior: None, offset: number as i64 }),
                false => Err(format!("the core's addresses are 0 to {}", size - 1)),
            };
        }
        let assemblies = &self.listing.rules.assemblies;
        let (warriors, name) = match text.rsplit_once(':') {
            Some((warrior, label)) => (vec![self.warrior(warrior)?], label.trim()),
            None => ([self.warrior].into_iter().chain(0..assemblies.len()).collect(), text),
        };
        let labels = || {
            let of =
                |&warrior: &usize| assemblies[warrior].labels.iter().map(move |l| (warrior, l));
            warriors.iter().flat_map(of)
        };
        match (labels().find(|(_, label)| label.name == name), self.warrior(text)) {
            (Some((warrior, label)), _) => {
                Ok(Address { warrior: Some(warrior), offset: label.offset.into() })
            }
            (None, Ok(warrior)) => Ok(Address { warrior: Some(warrior), offset: 0 }),
            _ => Err(unknown("label", name, labels().map(|(_, label)| label.name.as_str()))),
        }
    }
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let advice = suggest(name, known).map_or(String::new(), |advice| format!("; {advice}"));
    format!("there is no {kind} `{name}`{advice}")
}
