//! The rules of a hill.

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
        Self {
            core_size: 8000,
            max_cycles: 80_000,
            max_processes: 8000,
            max_length: 100,
            min_distance: 100,
            pspace_size: 500,
            read_limit: 8000,
            write_limit: 8000,
            icws88: false,
        }
    }
}
