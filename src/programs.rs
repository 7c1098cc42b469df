//! Finds the program and the files of a player's command.

use std::{
    env,
    path::{Path, PathBuf},
};

/// Splits a command as a shell would, unless the whole of it names a file.
pub(crate) fn find_command(command: &str, folder: &Path) -> Result<Vec<String>, String> {
    let mut words = match folder.join(command).is_file() {
        true => vec![command.to_owned()],
        false => shlex::split(command).ok_or("a quote in the command is not closed")?,
    };
    let program = words.first_mut().ok_or("no command is given")?;
    let is_installed = installed(program).is_some();
    match folder.join(&program) {
        file if is_executable(&file) => {
            *program = Path::new(".").join(&program).display().to_string();
        }
        _ if is_installed => {}
        file if file.is_file() => return Err(format!("{program} is not executable")),
        _ => return Err(format!("there is no program {program}")),
    }
    Ok(words)
}

/// The files that a command names, or else its installed program. So `python3 bot.py` is the same
/// bot on a machine with another Python.
pub(crate) fn command_files(command: &str, folder: &Path) -> Vec<PathBuf> {
    let words = find_command(command, folder).unwrap_or_default();
    let named = words.iter().map(|word| folder.join(word)).filter(|file| file.is_file());
    let mut files = Vec::from_iter(named);
    if files.is_empty() {
        files.extend(words.first().and_then(|program| installed(program)));
    }
    files
}

fn installed(program: &str) -> Option<PathBuf> {
    let search_path = env::var_os("PATH").filter(|_| !program.contains('/'))?;
    let places = env::split_paths(&search_path).filter(|place| place.is_absolute());
    places.map(|place| place.join(program)).find(|file| is_executable(file))
}

fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    if rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_err() {
        return false;
    }
    file.is_file()
}
