//! A scenario, and the form in which it travels to another process or machine.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use pyo3::{prelude::*, types::PyBytes};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tickwright::{
    Problem, Result, Source,
    battle::Battle,
    built_in_games,
    stratego::{Colour, OutsidePlayer, Player, Stratego},
    text,
};
use tickwright_lua::LuaFile;

use crate::{
    errors::{self, Raising},
    wire,
};

#[pyclass(frozen, module = "tickwright._native")]
pub(crate) struct Scenario {
    pub(crate) loaded: tickwright::Scenario,
    pub(crate) home: Home,
    /// Each Lua player's file, with what it held at loading.
    scripts: Vec<(PathBuf, Vec<u8>)>,
}

/// Where a scenario's files are.
#[derive(Clone)]
pub(crate) struct Home {
    file: PathBuf,
    /// The same, as the user named it.
    given: PathBuf,
    /// The folder of one that has travelled, which goes when its last user does.
    _unpacked: Option<Arc<TempDir>>,
}

/// A scenario with all that it needs from the disk.
#[derive(Serialize, Deserialize)]
struct Parcel {
    source: Source,
    /// Each Lua player: the path of its `player` field, its file's name, and its text.
    scripts: Vec<(String, String, Vec<u8>)>,
}

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, overrides: Vec<String>) -> Raising<Self> {
        let loaded = py.detach(|| {
            tickwright::embedding::load(&built_in_games(), &path, &borrowed(&overrides))
        })?;
        let mut scenario = Self::new(loaded, Home::new(path, None))?;
        if !lua_players(&scenario.loaded).is_empty() {
            // Stratego opens a player's file at each game, perhaps after a change of directory.
            scenario = scenario.changed(Vec::new())?;
        }
        Ok(scenario)
    }

    #[staticmethod]
    fn parse(text: String, folder: PathBuf, overrides: Vec<String>) -> Raising<Self> {
        let mut source = Source::default();
        source.name = "scenario.ron".to_owned();
        source.text = text::decode(text.as_bytes())?;
        let loaded = built_in_games().unpack(&source, &folder, &borrowed(&overrides))?;
        Self::new(loaded, Home::new(folder.join(source.name), None))
    }

    #[staticmethod]
    pub(crate) fn unpack(parcel: &[u8]) -> Raising<Self> {
        let Parcel { source, scripts } = wire::decode(parcel)?;
        let cannot = |cause| Problem::new(format!("cannot unpack the scenario's players: {cause}"));
        let folder = (!scripts.is_empty()).then(TempDir::new).transpose().map_err(cannot)?;
        let root = folder.as_ref().map_or(Path::new(""), TempDir::path);
        let mut overrides = Vec::new();
        for (number, (field, name, script)) in scripts.iter().enumerate() {
            let shelf = root.join(number.to_string());
            fs::create_dir(&shelf)
                .and_then(|()| fs::write(shelf.join(name), script))
                .map_err(cannot)?;
            overrides.push(format!("{field}={:?}", format!("lua:{number}/{name}")));
        }
        let loaded = built_in_games().unpack(&source, root, &borrowed(&overrides))?;
        let file = root.join(&source.name);
        Self::new(loaded, Home::new(file, folder))
    }

    /// Some uses read a player's file again and others do not, so after an edit they would differ.
    fn check_unchanged(&self) -> Raising {
        let is_edited = |(file, kept): &&(PathBuf, Vec<u8>)| {
            !text::read_file(file).is_ok_and(|now| now == *kept)
        };
        let Some((file, _)) = self.scripts.iter().find(is_edited) else { return Ok(()) };
        let problem = Problem::new("this player has changed since its scenario was loaded");
        Err(problem.in_file(file.display()).with_help("load the scenario again".to_owned()).into())
    }

    fn pack<'py>(&self, py: Python<'py>) -> Raising<Bound<'py, PyBytes>> {
        self.check_unchanged()?;
        Ok(PyBytes::new(py, &pack(&self.loaded, self.home.folder())?))
    }

    pub(crate) fn changed(&self, overrides: Vec<String>) -> Raising<Self> {
        let (source, overrides) = (self.loaded.source(), borrowed(&overrides));
        let loaded = built_in_games().unpack(source, self.home.folder(), &overrides)?;
        Self::new(loaded, self.home.clone())
    }

    #[getter]
    fn game(&self) -> &'static str {
        self.loaded.game_name()
    }

    #[getter]
    fn name(&self) -> &str {
        &self.loaded.source().name
    }

    #[getter]
    fn sides(&self) -> Vec<String> {
        self.loaded.sides().to_vec()
    }

    #[getter]
    fn seed(&self) -> Option<u64> {
        self.loaded.seed()
    }

    #[getter]
    fn max_ticks(&self) -> u64 {
        self.loaded.max_ticks()
    }

    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        errors::problems(py, self.loaded.warnings())
    }
}

impl Scenario {
    fn new(loaded: tickwright::Scenario, home: Home) -> Raising<Self> {
        let mut scripts = Vec::new();
        for (_, file) in lua_players(&loaded) {
            let path = home.folder().join(file);
            if loaded.game::<Stratego>().is_some() {
                // The game itself would open it only as a run starts, perhaps on another machine.
                LuaFile::for_stratego(&path)?;
            }
            let bytes = text::read_file(&path)?;
            scripts.push((path, bytes));
        }
        Ok(Self { loaded, home, scripts })
    }
}

impl Home {
    fn new(given: PathBuf, unpacked: Option<TempDir>) -> Self {
        let file = std::path::absolute(&given).unwrap_or_else(|_| given.clone());
        Self { file, given, _unpacked: unpacked.map(Arc::new) }
    }

    /// As messages and results should name it: in the user's words, while those still lead to it.
    pub(crate) fn path(&self) -> &Path {
        let still_leads = std::path::absolute(&self.given).is_ok_and(|file| file == self.file);
        if still_leads { &self.given } else { &self.file }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    /// The files that an output must not replace.
    pub(crate) fn sources(&self, scenario: &tickwright::Scenario) -> Vec<PathBuf> {
        let scripts = lua_players(scenario).into_iter().map(|(_, file)| file);
        let files = scenario.source().files.keys().cloned().chain(scripts);
        files.map(|file| self.folder().join(file)).chain([self.file.clone()]).collect()
    }
}

pub(crate) fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

pub(crate) fn pack(scenario: &tickwright::Scenario, folder: &Path) -> Result<Vec<u8>> {
    let read = |(field, file): (String, String)| {
        let path = folder.join(file);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok((field, name, text::read_file(&path)?))
    };
    let scripts = lua_players(scenario).into_iter().map(read).collect::<Result<_>>()?;
    let parcel = Parcel { source: scenario.source().clone(), scripts };
    Ok(wire::encode(&parcel))
}

/// Each `player` field that names a Lua file, with that file.
fn lua_players(scenario: &tickwright::Scenario) -> Vec<(String, String)> {
    let teams = scenario.game::<Battle>().into_iter().flat_map(|battle| {
        (0..scenario.sides().len() as u32)
            .map(|team| (format!("teams.{team}"), battle.player(team)))
    });
    let colours = scenario.game::<Stratego>().into_iter().flat_map(|stratego| {
        Colour::ALL.map(|colour| (colour.to_string(), stratego.player(colour)))
    });
    let script = |(side, player): (String, Option<&str>)| {
        Some((format!("{side}.player"), player?.strip_prefix("lua:")?.replace('\\', "/")))
    };
    teams.chain(colours).filter_map(script).collect()
}

/// Lets scenarios name Lua players. The others are kept by the `tickwright` program's own processes.
pub(crate) fn host_players() {
    fn stratego(player: &OutsidePlayer) -> Result<Player> {
        let OutsidePlayer { spec, colour, folder, seed, .. } = *player;
        let file = spec.strip_prefix("lua:").ok_or_else(|| {
            Problem::new(format!("`{spec}` cannot play {colour}: only the command starts it"))
        })?;
        LuaFile::for_stratego(&folder.join(file))?.play_stratego(seed)
    }
    Battle::set_host(tickwright_lua::battle_host);
    Stratego::set_host(stratego);
}
