//! From a player's name on the command line or in a scenario to a player in a seat.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::Duration,
};

use tickwright_core::{Problem, Result};
#[cfg(feature = "lua")]
use tickwright_lua::LuaFile;
use tickwright_stratego::{OutsidePlayer, Player, Rules, players};

use super::human::Human;
use crate::programs::find_command;

/// What the host tells a bot through its environment, since neither protocol has a place for it.
pub(super) const SEED_VARIABLE: &str = "TICKWRIGHT_SEED";
pub(super) const RULES_VARIABLE: &str = "TICKWRIGHT_RULES";
pub(super) const MAX_MOVES_VARIABLE: &str = "TICKWRIGHT_MAX_MOVES";

const TIME_LIMIT_VARIABLE: &str = "TICKWRIGHT_TIME_LIMIT";
/// The UCC referee's.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// A player that is known to exist.
pub(super) enum Entrant {
    BuiltIn(String),
    Human,
    #[cfg(feature = "lua")]
    Lua(LuaFile),
    Plugin(PathBuf),
    Ucc(Vec<String>),
}

/// One seat of one game.
#[cfg_attr(not(unix), expect(dead_code, reason = "most of it is for outside bots"))]
pub(super) struct Seating<'a> {
    pub(super) rules: &'a Rules,
    pub(super) seed: u64,
    /// Red's and Blue's.
    pub(super) names: [&'a str; 2],
    /// Where a bot runs; empty for the host's own folder.
    pub(super) folder: &'a Path,
    pub(super) time_limit: Duration,
    /// Where what a bot prints is kept.
    pub(super) log: Option<PathBuf>,
    /// Set to what a plugin calls itself.
    pub(super) own_name: Arc<OnceLock<String>>,
}

impl Seating<'_> {
    #[cfg(unix)]
    pub(super) fn environment(&self) -> [(&'static str, String); 3] {
        let max_moves = self.rules.max_moves;
        let preset = Rules::PRESETS.iter().find(|&&(_, mut preset)| {
            preset.max_moves = max_moves;
            preset == *self.rules
        });
        // A bot cannot even set up without knowing the army.
        let preset = preset
            .or_else(|| Rules::PRESETS.iter().find(|(_, preset)| preset.army == self.rules.army));
        [
            (SEED_VARIABLE, self.seed.to_string()),
            (RULES_VARIABLE, preset.map_or("", |(name, _)| name).to_owned()),
            (MAX_MOVES_VARIABLE, max_moves.to_string()),
        ]
    }
}

impl Entrant {
    /// A file that is not there is the user's mistake, and is refused before any game. Paths are
    /// relative to `folder`.
    pub(super) fn find(spec: &str, folder: &Path) -> Result<Self> {
        let found = match spec.split_once(':') {
            _ if spec == "human" => Ok(Self::Human),
            Some(("plugin", file)) => find_plugin(file, folder).map(Self::Plugin),
            Some(("ucc", command)) => find_command(command, folder).map(Self::Ucc),
            #[cfg(not(feature = "lua"))]
            Some(("lua", _)) => Err("this program was built without the feature `lua`".to_owned()),
            #[cfg(feature = "lua")]
            Some(("lua", file)) => return LuaFile::for_stratego(&folder.join(file)).map(Self::Lua),
            _ if folder.join(spec).is_file() && players::built_in(spec, 0).is_err() => {
                Err(match spec.to_ascii_lowercase().ends_with(".lua") {
                    true => format!("write `lua:{spec}`"),
                    false => format!(
                        "write `plugin:{spec}` for a C plugin, or `ucc:{spec}` for a UCC bot"
                    ),
                })
            }
            _ => return players::built_in(spec, 0).map(|_| Self::BuiltIn(spec.to_owned())),
        };
        found.map_err(|cause| Problem::new(format!("`{spec}` cannot play: {cause}")).into())
    }

    pub(super) fn start(&self, seating: &Seating) -> Result<Player> {
        match self {
            Self::BuiltIn(spec) => players::built_in(spec, seating.seed),
            Self::Human => Ok(Box::new(Human::sit_down(seating.seed)?)),
            #[cfg(feature = "lua")]
            Self::Lua(file) => file.play_stratego(seating.seed),
            #[cfg(unix)]
            Self::Plugin(file) => super::outside::start_plugin(file, seating),
            #[cfg(unix)]
            Self::Ucc(command) => super::outside::start_ucc(command, seating),
            #[cfg(not(unix))]
            _ => Err(Problem::new("outside bots are hosted only on Unix").into()),
        }
    }
}

/// The path as seen from `folder`. With no `/` in it, the loader would search the system's libraries.
fn find_plugin(file: &str, folder: &Path) -> Result<PathBuf, String> {
    match fs::metadata(folder.join(file)) {
        _ if file.is_empty() => Err("no file is named".to_owned()),
        Ok(found) if found.is_file() => Ok(Path::new(".").join(file)),
        Ok(_) => Err(format!("{file} is not a file")),
        Err(cause) => Err(format!("cannot open {file}: {cause}")),
    }
}

/// Reads `2`, `0.5s` or `250ms`.
pub(super) fn read_time_limit(text: &str) -> Result<Duration, String> {
    let (number, unit) = match text.strip_suffix("ms") {
        Some(number) => (number, 0.001),
        None => (text.strip_suffix('s').unwrap_or(text), 1.0),
    };
    let seconds = number.parse().map(|number: f64| number * unit).ok();
    let seconds = seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(|seconds| Duration::from_micros((seconds * 1e6).round() as u64))
        .ok_or_else(|| "expected seconds from 0.001 to 86400, as in 2, 0.5 or 250ms".to_owned())
}

/// The limit when no flag gives one.
pub(super) fn default_time_limit() -> Result<Duration> {
    Ok(variable(TIME_LIMIT_VARIABLE, read_time_limit)?.unwrap_or(TIME_LIMIT))
}

/// An environment variable, unless it is unset or empty.
pub(super) fn variable<T, E: ToString>(
    name: &str,
    read: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>> {
    let text = env::var_os(name).filter(|text| !text.is_empty());
    let value = text.map(|text| read(&text.to_string_lossy())).transpose();
    value.map_err(|cause| Problem::new(format!("{name}: {}", cause.to_string())).into())
}

/// Starts the outside players that scenario files name.
pub(super) fn host(player: &OutsidePlayer) -> Result<Player> {
    Entrant::find(player.spec, player.folder)?.start(&Seating {
        rules: player.rules,
        seed: player.seed,
        names: ["red", "blue"],
        folder: player.folder,
        time_limit: default_time_limit()?,
        log: None,
        own_name: Arc::default(),
    })
}
