//! Spells.

use serde::{Deserialize, Serialize};

/// A spell. A line that it lacks is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spell {
    /// As spells.json has it: `cure light wounds mass`, `bear s endurance`.
    pub name: String,
    /// As people write it: `Cure Light Wounds, Mass`, `Bear's Endurance`.
    pub title: String,
    /// Its page: http or https, or none.
    pub url: Option<String>,
    /// As printed: `conjuration (creation) [acid]`.
    pub school: String,
    /// As printed: `sorcerer/wizard 2, magus 2`.
    pub level: String,
    /// Among `V`, `S`, `M`, `F`, `DF`, `M_DF`, `F_DF` and `AF`.
    pub components: Vec<String>,
    /// The other lines in order, as label and text: `Casting Time`, `Range`, `Targets`, `Effect`,
    /// `Area`, `Duration`, `Saving Throw`, `Spell Resistance`, and any other that it has.
    pub details: Vec<(String, String)>,
    /// Plain text, a paragraph to a line.
    pub description: String,
}

impl Spell {
    /// Whether two printings differ at most in their page and the form of their title.
    pub(crate) fn says_the_same(&self, other: &Self) -> bool {
        (&self.school, &self.level, &self.components, &self.details, &self.description)
            == (&other.school, &other.level, &other.components, &other.details, &other.description)
    }

    /// The component that is printed as `V`, `M/DF` and so on.
    pub(crate) fn component(printed: &str) -> Option<&'static str> {
        let name = printed.trim().to_uppercase().replace('/', "_");
        let name = name.strip_prefix("DF_").map_or(name.clone(), |other| format!("{other}_DF"));
        ["V", "S", "M", "F", "DF", "M_DF", "F_DF", "AF"].into_iter().find(|known| *known == name)
    }
}
