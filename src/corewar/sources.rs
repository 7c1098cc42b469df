//! Warriors' files, one by one and by the folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use tickwright_core::{Error, Problem, Result, text};
use tickwright_corewar::{
    Settings,
    assembler::{Assembly, Context, Severity, assemble},
};

use crate::console;

const EXTENSIONS: [&str; 3] = ["red", "redcode", "rc"];

/// A warrior as it is written.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: text::read_file(path)? })
    }

    pub(super) fn assemble(&self, settings: &Settings, context: Context) -> Result<Assembly> {
        assemble(&self.bytes, settings, context).map_err(|problems| {
            let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
            Error::from(errors.map(Problem::from).collect::<Vec<_>>()).in_file(self.path.display())
        })
    }

    /// Like [`assemble`](Self::assemble), but text without an instruction is no warrior.
    pub(super) fn enter(self, settings: &Settings, context: Context) -> Result<Entrant> {
        let assembly = self.assemble(settings, context)?;
        if assembly.warrior.code.is_empty() {
            return Err(Problem::new("there is no instruction")
                .in_file(self.path.display())
                .into());
        }
        Ok(Entrant { source: self, assembly })
    }
}

pub(super) struct Entrant {
    pub(super) source: Source,
    pub(super) assembly: Assembly,
}

impl Entrant {
    pub(super) fn file(&self) -> String {
        self.source.path.display().to_string()
    }
}

/// The warriors' files in a folder, by name.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let fail = |message: String| Problem::new(message).in_file(folder.display());
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        paths.map_err(|cause| fail(format!("cannot read the folder: {cause}")))?;
    paths.retain(|path| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let extension = path.extension().unwrap_or_default();
        let is_redcode = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        // A broken link stays, to be reported; a pipe would block.
        is_redcode && !is_hidden && (path.is_file() || !path.exists())
    });
    if paths.is_empty() {
        return Err(fail("the folder has no .red, .redcode or .rc file".to_owned()).into());
    }
    paths.sort();
    Ok(paths)
}

/// The files of a folder that assemble, and those that do not.
#[derive(Default)]
pub(super) struct Field {
    pub(super) entrants: Vec<Entrant>,
    /// For JSON: each broken file, with its errors.
    pub(super) skipped: Vec<Value>,
}

impl Field {
    /// Reports each broken file, and goes on without it.
    pub(super) fn of(files: &[PathBuf], settings: &Settings, context: Context) -> Self {
        let mut field = Self::default();
        for path in files {
            match Source::read(path).and_then(|source| source.enter(settings, context)) {
                Ok(entrant) => field.entrants.push(entrant),
                Err(error) => {
                    console::report(&error);
                    console::note(format!("warning: {} is left out", path.display()));
                    let (file, errors) =
                        (path.display().to_string(), console::problems_json(&error));
                    field.skipped.push(json!({ "file": file, "errors": errors }));
                }
            }
        }
        field
    }

    /// For a core that all of them share: `WARRIORS` counts only those that assemble.
    pub(super) fn together(
        files: &[PathBuf],
        settings: &Settings,
        rounds: u32,
        guests: usize,
    ) -> Self {
        let context = |count: usize| Context { warriors: (count + guests) as u32, rounds };
        let (mut field, mut count) = (Self::of(files, settings, context(files.len())), files.len());
        while field.entrants.len() < count {
            count = field.entrants.len();
            let files: Vec<_> =
                field.entrants.into_iter().map(|entrant| entrant.source.path).collect();
            let again = Self::of(&files, settings, context(count));
            field.entrants = again.entrants;
            field.skipped.extend(again.skipped);
        }
        field
    }

    pub(super) fn names(&self) -> Vec<String> {
        let names = self.entrants.iter().map(|entrant| &*entrant.assembly.warrior.name);
        tickwright_corewar::CoreWar::distinct_names(names)
    }
}
