//! Scenario tests inside `cargo test`.

use std::path::{Path, PathBuf};

use tickwright_core::Games;

use super::{FileReport, Runner, Snapshots, report::summary};
use crate::{
    evidence::{FAILURES_FOLDER, Program},
    failure::Status,
};

/// Does what `tickwright test` does, inside a `#[test]`. The path is relative to your crate's
/// `Cargo.toml`. Snapshots go through [insta](https://insta.rs), which must be among your
/// dev-dependencies, so `cargo insta review` works on them.
///
/// ```no_run
/// tickwright::test_scenarios!(tickwright::built_in_games(), "scenarios");
/// ```
///
/// # Panics
/// With every failure, each with its replay and the command that opens it.
#[macro_export]
macro_rules! test_scenarios {
    ($games:expr, $path:expr $(,)?) => {{
        let run = $crate::CargoTest::run(&$games, env!("CARGO_MANIFEST_DIR"), $path);
        run.finish(|folder, name, text| {
            let mut settings = ::insta::Settings::clone_current();
            settings.set_snapshot_path(folder);
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            settings.bind(|| ::insta::assert_snapshot!(name, text));
        });
    }};
}

/// What [`test_scenarios!`] expands to. It is not part of the stable interface.
#[doc(hidden)]
pub struct CargoTest(Vec<FileReport>);

impl CargoTest {
    #[track_caller]
    pub fn run(games: &Games, package: &str, path: impl AsRef<Path>) -> Self {
        let package = Path::new(package);
        let program =
            if package.join("src/main.rs").exists() { "cargo run --" } else { "tickwright" };
        let (failures, program) = (&package.join(FAILURES_FOLDER), Program::written(program));
        let runner = Runner { games, snapshots: Snapshots::Keep, failures, program };
        match runner.run(&[package.join(path)], |_| {}) {
            Ok(reports) => Self(reports),
            Err(error) => panic!("{error}"),
        }
    }

    /// Gives `check` each snapshot's folder, name and text, whether or not the others match.
    #[track_caller]
    pub fn finish(self, check: impl Fn(PathBuf, String, &str) + std::panic::RefUnwindSafe) {
        let (mut faults, reports) = (Vec::new(), self.0);
        for (file, text) in
            reports.iter().flat_map(|report| &report.cases).flat_map(|case| &case.kept)
        {
            let check = || check(file.with_file_name(""), crate::evidence::stem(file), text);
            if std::panic::catch_unwind(check).is_err() {
                faults.push(format!("{}: the snapshot does not match", file.display()));
            }
        }
        for report in reports.iter().filter(|report| report.status() != Status::Done) {
            faults.extend(report.failures().map(|failed| failed.to_text()));
            faults.extend(report.error.iter().map(ToString::to_string));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        println!("{}", summary(&reports));
    }
}
