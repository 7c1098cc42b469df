//! The process that a plugin is loaded into. The host sends a line for each call, the function's
//! name and then numbers, and gets a line of the same form back.
#![expect(unsafe_code, reason = "a plugin is C code")]

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use clap::Args;
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_NOW};
use rustix::{io::fcntl_dupfd_cloexec, stdio};

use crate::failure::{Failure, Fallible, Status};

/// The first request, and the start of the answer if it fails.
pub(super) const LOAD: &str = "Load";
pub(super) const LOAD_FAILED: &str = "LoadFailed ";
/// `EPnone`.
pub(super) const NO_PIECE: i32 = 12;

/// The channel moves to here and above, away from where a stray `write` lands.
const CHANNEL_DESCRIPTOR_MIN: i32 = 100;
/// Zeroed words on each side of what a plugin is given, since real ones index past the ends.
const SLACK: usize = 1024;

/// Load a plugin, and make the calls that a match asks for
#[derive(Args)]
pub(in crate::stratego_commands) struct ServePlugin {
    seed: u32,
    file: PathBuf,
}

pub(super) fn write_message(name: &str, numbers: &[i32]) -> String {
    let mut line = name.to_owned();
    numbers.iter().for_each(|number| _ = write!(line, " {number}"));
    line + "\n"
}

pub(super) fn read_message(line: &str) -> Option<(&str, Vec<i32>)> {
    let mut words = line.split(' ');
    Some((words.next()?, words.map(|word| word.parse().ok()).collect::<Option<_>>()?))
}

impl ServePlugin {
    pub(in crate::stratego_commands) fn execute(&self) -> Fallible<Status> {
        self.serve().map(|()| Status::Done).map_err(Failure::of_output)
    }

    fn serve(&self) -> io::Result<()> {
        // Before any of the plugin's code runs, the standard streams stop being the channel.
        let requests = File::from(fcntl_dupfd_cloexec(io::stdin(), CHANNEL_DESCRIPTOR_MIN)?);
        let mut answers = File::from(fcntl_dupfd_cloexec(io::stdout(), CHANNEL_DESCRIPTOR_MIN)?);
        stdio::dup2_stdin(File::open("/dev/null")?)?;
        stdio::dup2_stdout(io::stderr())?;
        #[cfg(target_os = "linux")]
        flush_each_line();

        let mut requests = BufReader::new(requests).lines();
        requests.next().transpose()?;
        let functions = match Functions::load(&self.file) {
            Ok(functions) => functions,
            Err(cause) => return writeln!(answers, "{LOAD_FAILED}{cause}"),
        };
        #[cfg(target_os = "linux")]
        super::pinning::pin(&self.file, self.seed);
        // SAFETY: no other thread runs.
        unsafe { libc::srand(self.seed) };
        answers.write_all(write_message(LOAD, &[]).as_bytes())?;

        for request in requests {
            let request = request?;
            let (name, arguments) = read_message(&request).ok_or(io::ErrorKind::InvalidData)?;
            let results = functions.call(name, &arguments).ok_or(io::ErrorKind::InvalidData)?;
            // SAFETY: null means every stream. What was printed then survives a later crash.
            unsafe { libc::fflush(std::ptr::null_mut()) };
            answers.write_all(write_message(name, &results).as_bytes())?;
        }
        Ok(())
    }
}

/// C holds back what is printed to a pipe, and a crash would lose the very lines that explain it.
#[cfg(target_os = "linux")]
fn flush_each_line() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: C's `stdout` is valid from the start, nothing has used it, and C makes the buffer.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0) };
}

/// `SPos`: a line and a column.
#[repr(C)]
struct Place(i32, i32);

/// `SMove`.
#[repr(C)]
struct Step(Place, Place);

struct Functions {
    init_library: unsafe extern "C" fn(*mut i32),
    start_match: unsafe extern "C" fn(),
    start_game: unsafe extern "C" fn(i32, *mut i32),
    next_move: unsafe extern "C" fn(*mut i32) -> Step,
    attack_result: unsafe extern "C" fn(Place, i32, Place, i32),
    penalty: unsafe extern "C" fn(),
    end_game: unsafe extern "C" fn(),
    end_match: unsafe extern "C" fn(),
}

impl Functions {
    fn load(file: &Path) -> Result<Self, String> {
        // SAFETY: none can be had from a stranger's code, which is why this process is expendable.
        let open = |flags| unsafe { Library::open(Some(file), flags) };
        // Pinning needs symbols bound at once, but a plugin may name one that it never calls.
        let library = open(RTLD_NOW).or_else(|_| open(RTLD_LAZY)).map_err(|cause| {
            std::error::Error::source(&cause).map_or(cause.to_string(), ToString::to_string)
        })?;
        // Threads that the plugin starts may outlive the last call.
        let library = std::mem::ManuallyDrop::new(library);
        Ok(Self {
            init_library: find(&library, "InitLibrary")?,
            start_match: find(&library, "StartMatch")?,
            start_game: find(&library, "StartGame")?,
            next_move: find(&library, "NextMove")?,
            attack_result: find(&library, "AttackResult")?,
            penalty: find(&library, "Penalty")?,
            end_game: find(&library, "EndGame")?,
            end_match: find(&library, "EndMatch")?,
        })
    }

    /// `None` for a request that is not in the interface.
    fn call(&self, name: &str, arguments: &[i32]) -> Option<Vec<i32>> {
        let contents = if name == "StartGame" { &[NO_PIECE; 40] } else { arguments };
        let mut memory = [&[0; SLACK], contents, &[0; SLACK]].concat();
        let pointer = memory.as_mut_ptr().wrapping_add(SLACK);
        // SAFETY: the signatures are the interface's, and the pointer has room for what each
        // function takes. A plugin that strays further harms only this process.
        unsafe {
            match (name, arguments) {
                ("InitLibrary", []) => {
                    (self.init_library)(pointer);
                    let bytes = memory[SLACK..].iter().flat_map(|word| word.to_ne_bytes());
                    return Some(bytes.take(50).map(i32::from).collect());
                }
                ("StartGame", &[colour]) => {
                    (self.start_game)(colour, pointer);
                    return Some(memory[SLACK..][..40].to_vec());
                }
                ("NextMove", _) => {
                    let Step(from, to) = (self.next_move)(pointer);
                    return Some(vec![from.0, from.1, to.0, to.1]);
                }
                ("AttackResult", &[line, column, own, enemy_line, enemy_column, enemy]) => {
                    let places = (Place(line, column), Place(enemy_line, enemy_column));
                    (self.attack_result)(places.0, own, places.1, enemy);
                }
                ("StartMatch", []) => (self.start_match)(),
                ("Penalty", []) => (self.penalty)(),
                ("EndGame", []) => (self.end_game)(),
                ("EndMatch", []) => (self.end_match)(),
                _ => return None,
            }
        }
        Some(Vec::new())
    }
}

fn find<F: Copy>(library: &Library, name: &str) -> Result<F, String> {
    // SAFETY: `F` is the type that the interface gives the function, and the library stays loaded.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    symbol.map(|symbol| *symbol).map_err(|_| format!("the plugin lacks the function {name}"))
}
