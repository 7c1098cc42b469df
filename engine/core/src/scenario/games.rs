//! The games that a program knows.

use std::{
    any::{Any, TypeId},
    path::Path,
    sync::Arc,
};

use bevy_ecs::world::World;

use super::{Loaded, Loader, Scenario, Source, expect, loader::Disk, reading};
use crate::{
    Deed, Error, Game, Id, Link, NoInput, Result, Rules, Setup, Shown, Snapshot,
    controller::{AnyPlayers, Players},
    panic, text,
};

/// A [`Game`] with its type hidden.
pub(crate) trait AnyGame: super::drawing::AnyArtist + Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn name(&self) -> &'static str;
    fn rules_version(&self) -> u32;
    fn show_code(&self) -> fn(&str, i64) -> Option<String>;
    fn takes_inputs(&self) -> bool;
    fn players(&self) -> Option<Box<dyn AnyPlayers>>;
    fn rules(&self, rules: &mut Rules);
    fn spawn(&self, setup: &mut Setup);
    fn sides(&self) -> Vec<String>;
    fn default_max_ticks(&self) -> u64;
    fn metrics(&self, world: &World) -> Vec<(String, Shown)>;
    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String>;
    fn read_code(&self, field: &str, text: &str) -> Option<i64>;
    fn edges(&self, world: &World) -> Vec<Link>;
    fn intents(&self, world: &World) -> Vec<Link>;
    fn ordered_by(&self, deed: &Deed) -> Option<(Id, String)>;
    fn origin(&self, start: &Snapshot, id: Id, path: &str) -> Option<String>;
    fn is_aimed_at(&self, path: &str) -> bool;
}

impl<G: Game> AnyGame for Arc<G> {
    fn as_any(&self) -> &dyn Any {
        &**self
    }

    fn name(&self) -> &'static str {
        G::NAME
    }

    fn rules_version(&self) -> u32 {
        G::RULES_VERSION
    }

    fn show_code(&self) -> fn(&str, i64) -> Option<String> {
        G::show
    }

    fn takes_inputs(&self) -> bool {
        TypeId::of::<G::Input>() != TypeId::of::<NoInput>() && G::has_players(self)
    }

    fn players(&self) -> Option<Box<dyn AnyPlayers>> {
        self.takes_inputs().then(|| Box::new(Players::new(self.clone())) as _)
    }

    fn rules(&self, rules: &mut Rules) {
        G::rules(self, rules);
    }

    fn spawn(&self, setup: &mut Setup) {
        G::spawn(self, setup);
    }

    fn sides(&self) -> Vec<String> {
        G::sides(self)
    }

    fn default_max_ticks(&self) -> u64 {
        G::default_max_ticks(self)
    }

    fn read_code(&self, field: &str, text: &str) -> Option<i64> {
        G::read_code(self, field, text)
    }

    fn edges(&self, world: &World) -> Vec<Link> {
        G::edges(self, world)
    }

    fn intents(&self, world: &World) -> Vec<Link> {
        G::intents(self, world)
    }

    fn ordered_by(&self, deed: &Deed) -> Option<(Id, String)> {
        G::ordered_by(self, deed)
    }

    fn origin(&self, start: &Snapshot, id: Id, path: &str) -> Option<String> {
        G::origin(self, start, id, path)
    }

    fn is_aimed_at(&self, path: &str) -> bool {
        G::is_aimed_at(self, path)
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        G::metrics(self, world)
    }

    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        G::narrate(self, before, deeds)
    }
}

#[derive(Clone, Debug)]
struct Registration {
    name: &'static str,
    show_code: fn(&str, i64) -> Option<String>,
    load: fn(&mut Loader) -> Option<Box<dyn AnyGame>>,
}

/// The games that a program knows, and the way from a file to a [`Scenario`].
///
/// Each loading method takes `overrides` of the form `PATH=VALUE`, as `--set` does.
#[derive(Clone, Debug, Default)]
pub struct Games(Vec<Registration>);

impl Games {
    /// No games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game, in place of any other of its name.
    pub fn with<G: Game>(mut self) -> Self {
        self.0.retain(|game| game.name != G::NAME);
        self.0.push(Registration {
            name: G::NAME,
            show_code: G::show,
            load: |loader| {
                Some(Box::new(Arc::new(G::load(reading::deserialize(loader)?, loader)?)))
            },
        });
        self
    }

    /// The [name](Game::NAME) of each.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|game| game.name)
    }

    /// Loads a scenario file, and the data files that it refers to.
    pub fn load(&self, path: impl AsRef<Path>, overrides: &[&str]) -> Result<Scenario> {
        let path = path.as_ref();
        let text =
            text::decode(&text::read_file(path)?).map_err(|error| error.in_file(path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = Source { name, text, ..Source::default() };
        let folder = path.parent().unwrap_or(Path::new(""));
        self.build(source, &path.display().to_string(), overrides, Disk::Under(folder))
    }

    /// Loads a scenario from text, with the data files that it refers to as (path, contents).
    pub fn parse(
        &self,
        text: &str,
        files: &[(&str, &[u8])],
        overrides: &[&str],
    ) -> Result<Scenario> {
        let files =
            files.iter().map(|(path, bytes)| ((*path).to_owned(), bytes.to_vec())).collect();
        let source = Source {
            name: "scenario.ron".to_owned(),
            text: text.to_owned(),
            overrides: Vec::new(),
            files,
        };
        self.build(source, "scenario.ron", overrides, Disk::Closed)
    }

    /// Loads the scenario that a replay holds. Only a path that is itself given in `overrides` is
    /// read from the disk, so a replay from a stranger reads nothing there.
    pub fn reload(&self, source: &Source, overrides: &[&str]) -> Result<Scenario> {
        self.build(source.clone(), &source.name, overrides, Disk::NamedIn(overrides))
    }

    /// Loads a scenario that was read on another machine, as if its file lay in `folder`. Its data
    /// files come with it. Unlike [`reload`](Self::reload) this starts the players that it names,
    /// so the source must be trusted.
    pub fn unpack(&self, source: &Source, folder: &Path, overrides: &[&str]) -> Result<Scenario> {
        self.build(source.clone(), &source.name, overrides, Disk::Under(folder))
    }

    fn build(
        &self,
        mut source: Source,
        shown_as: &str,
        overrides: &[&str],
        disk: Disk,
    ) -> Result<Scenario> {
        source.overrides.extend(overrides.iter().map(|&assignment| assignment.to_owned()));
        let mut loader = Loader::new(source, shown_as, disk)?;
        let names: Vec<&str> = self.0.iter().map(|game| game.name).collect();
        let registration =
            reading::game_position(&mut loader, &names).map(|position| &self.0[position]);
        let (seed, max_ticks) = reading::common_fields(&mut loader);
        panic::listen();
        let game = panic::catch(|| (registration?.load)(&mut loader));
        let game = game.map_err(|panic| Error::from(*panic).in_file(shown_as))?;
        let warnings = std::mem::take(&mut loader.warnings);
        let sides = game.as_ref().map(|game| game.sides());
        // A test's `set` may rename the sides that another test expects.
        let is_as_written = overrides.is_empty() && !matches!(disk, Disk::NamedIn(_));
        let cases = (sides.as_ref().filter(|_| is_as_written))
            .map_or_else(Vec::new, |sides| expect::cases(&mut loader, sides));
        let text = std::mem::take(&mut loader.text);
        let (game, source) = loader.finish(game)?;
        let spliced = (!source.overrides.is_empty()).then_some(text);
        let sides = sides.unwrap_or_default();
        let max_ticks = max_ticks.unwrap_or_else(|| game.default_max_ticks());
        Ok(Scenario(Arc::new(Loaded {
            sides,
            game,
            source,
            seed,
            max_ticks,
            warnings,
            spliced,
            cases,
        })))
    }

    pub(crate) fn show_code(&self, name: &str) -> Option<fn(&str, i64) -> Option<String>> {
        self.0.iter().find(|game| game.name == name).map(|game| game.show_code)
    }
}
