//! The rules of a hill.

use thiserror::Error;

/// The parameters of a match. The default is the '94 hill, as in pMARS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Cells in the core (`-s`).
    pub core_size: u32,
    /// Cycles until a round is a tie (`-c`).
    pub max_cycles: u32,
    /// Processes a warrior may have (`-p`).
    pub max_processes: u32,
    /// Instructions a warrior may have (`-l`).
    pub max_length: u32,
    /// The least distance between two load addresses (`-d`).
    pub min_distance: u32,
    /// Cells in each P-space (`-S`).
    pub pspace_size: u32,
    /// How far an instruction can read (`-R`); the core size means no limit.
    pub read_limit: u32,
    /// How far an instruction can write (`-W`); the core size means no limit.
    pub write_limit: u32,
    /// Accept only ICWS'88 Redcode (`-8`).
    pub icws88: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::hill(8000, 8000, 80_000, 100)
    }
}

impl Settings {
    /// The largest core, as in pMARS.
    pub const MAX_CORE_SIZE: u32 = 1 << 30;

    /// The most warriors that can share a core, as in pMARS.
    pub const MAX_WARRIORS: usize = 36;

    /// The names that [`Settings::preset`] knows.
    pub const PRESETS: &[&str] = &["94nop", "94", "88", "tiny", "nano", "lp", "multi", "94x"];

    /// The settings of a standard hill, by one of the names in [`Settings::PRESETS`].
    ///
    /// As in pMARS's option files, `94nop` accepts `LDP` and `STP` but has only P-space cell 0,
    /// and `multi` differs from `94` only in how a hill seats and scores its warriors.
    pub fn preset(name: &str) -> Result<Self, SettingsError> {
        Ok(match name {
            "94nop" => Self { pspace_size: 1, ..Self::default() },
            "94" | "multi" => Self::default(),
            "88" => Self { icws88: true, ..Self::default() },
            "tiny" => Self::hill(800, 800, 8000, 20),
            "nano" => Self::hill(80, 80, 800, 5),
            "lp" => Self::hill(8000, 8, 80_000, 200),
            "94x" => Self::hill(55_440, 10_000, 500_000, 200),
            _ => return Err(SettingsError::UnknownPreset(name.to_owned())),
        })
    }

    /// These settings in a core of another size, with that size's default P-space and no read or
    /// write limit.
    #[must_use]
    pub fn with_core_size(self, core_size: u32) -> Self {
        let pspace_size = Self::default_pspace_size(core_size);
        Self { core_size, pspace_size, read_limit: core_size, write_limit: core_size, ..self }
    }

    /// The core size divided by its largest factor up to 16, as in pMARS.
    pub fn default_pspace_size(core_size: u32) -> u32 {
        core_size / (1..=16).rev().find(|&factor| core_size.is_multiple_of(factor)).unwrap_or(1)
    }

    /// Checks that this many warriors can play under these settings.
    pub fn validate(&self, warriors: usize) -> Result<(), SettingsError> {
        let Self { core_size, max_length, min_distance, .. } = *self;
        for (setting, value, max) in [
            ("core size", core_size, Self::MAX_CORE_SIZE),
            ("cycle limit", self.max_cycles, u32::MAX),
            ("process limit", self.max_processes, u32::MAX),
            ("length limit", max_length, u32::MAX),
            ("P-space size", self.pspace_size, core_size),
        ] {
            if !(1..=max).contains(&value) {
                return Err(SettingsError::OutOfRange { setting, value, max });
            }
        }
        for (setting, limit) in [("read limit", self.read_limit), ("write limit", self.write_limit)]
        {
            if !core_size.is_multiple_of(limit) {
                return Err(SettingsError::LimitNotAFactor { setting, limit, core_size });
            }
        }
        if min_distance < max_length {
            return Err(SettingsError::DistanceBelowLength { min_distance, max_length });
        }
        if !(1..=Self::MAX_WARRIORS).contains(&warriors) {
            return Err(SettingsError::WarriorCount(warriors));
        }
        if warriors as u64 * u64::from(min_distance) > u64::from(core_size) {
            return Err(SettingsError::CoreTooSmall { warriors, min_distance, core_size });
        }
        Ok(())
    }

    fn hill(core_size: u32, max_processes: u32, max_cycles: u32, max_length: u32) -> Self {
        Self {
            core_size,
            max_cycles,
            max_processes,
            max_length,
            min_distance: max_length,
            pspace_size: Self::default_pspace_size(core_size),
            read_limit: core_size,
            write_limit: core_size,
            icws88: false,
        }
    }
}

/// Why no match can be played under some [`Settings`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
#[non_exhaustive]
pub enum SettingsError {
    #[error("no hill is called `{0}`; the hills are {names}", names = Settings::PRESETS.join(", "))]
    UnknownPreset(String),
    #[error("the {setting} is {value}, but must be from 1 to {max}")]
    OutOfRange { setting: &'static str, value: u32, max: u32 },
    #[error("the {setting} is {limit}, but must be a factor of the core size, {core_size}")]
    LimitNotAFactor { setting: &'static str, limit: u32, core_size: u32 },
    #[error(
        "the minimum distance is {min_distance}, but must be at least the length limit, {max_length}"
    )]
    DistanceBelowLength { min_distance: u32, max_length: u32 },
    #[error("a match needs 1 to {max} warriors, not {0}", max = Settings::MAX_WARRIORS)]
    WarriorCount(usize),
    #[error("{warriors} warriors, {min_distance} cells apart, do not fit in a core of {core_size}")]
    CoreTooSmall { warriors: usize, min_distance: u32, core_size: u32 },
}
