//! The process between the host and a bot. When the bot ends or the host lets go, it kills all that
//! the bot has started. A host that is killed lets go too, which no handler in the host could do.
#![expect(unsafe_code, reason = "inherited descriptors and signals have no safe interface")]

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    os::{
        fd::{AsRawFd, FromRawFd, RawFd},
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::PathBuf,
    process::{Child, Command, ExitStatus},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use clap::{Args, value_parser};
use rustix::{
    io::{Errno, FdFlags, fcntl_setfd},
    process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions},
    stdio,
};
use tickwright_core::Problem;

use crate::failure::{Fallible, Status};

/// How long to go on killing. Only a process of another user outlasts it.
pub(super) const SWEEP_TIME_MAX: Duration = Duration::from_secs(5);

/// Run a bot, and end all of its processes when the lifeline closes
#[derive(Args)]
pub(in crate::stratego_commands) struct Keep {
    #[arg(value_parser = value_parser!(RawFd).range(3..))]
    lifeline: RawFd,

    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// The keeper's one message, sent when the bot's processes are gone.
pub(super) enum Report {
    Ended(ExitStatus),
    NotStarted(String),
}

impl Report {
    pub(super) fn read(text: &str) -> Option<Self> {
        match text.split_once(' ')? {
            ("ended", status) => Some(Self::Ended(ExitStatus::from_raw(status.parse().ok()?))),
            (_, cause) => Some(Self::NotStarted(cause.to_owned())),
        }
    }
}

/// The running program. On Linux the path holds even if the file is replaced during a match.
pub(super) fn own_program() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() { Ok(link) } else { std::env::current_exe() }
}

/// Starts `bot` under a keeper, with the streams, folder and environment that `prepare` gives.
/// Returns the keeper and the host's end of the lifeline.
pub(super) fn spawn(
    bot: &[OsString],
    prepare: impl FnOnce(&mut Command),
) -> io::Result<(Child, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut command = Command::new(own_program()?);
    command.arg0("tickwright").args(["stratego", "keep", &theirs.as_raw_fd().to_string(), "--"]);
    prepare(command.args(bot));
    let detach = move || {
        // In a session of its own, what is sent to the host's terminal or group spares it.
        process::setsid()?;
        Ok(fcntl_setfd(&theirs, FdFlags::empty())?)
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(detach) };
    Ok((command.spawn()?, ours))
}

impl Keep {
    pub(in crate::stratego_commands) fn execute(&self) -> Fallible<Status> {
        // SAFETY: asking for the flags of any number is harmless.
        if unsafe { libc::fcntl(self.lifeline, libc::F_GETFD) } < 0 {
            return Err(Problem::new("this command is started by matches, not by hand").into());
        }
        // SAFETY: the descriptor is open and inherited, so nothing else in this process owns it.
        let mut lifeline = unsafe { UnixStream::from_raw_fd(self.lifeline) };
        let report = match self.keep(&lifeline) {
            Ok(status) => format!("ended {}", status.into_raw()),
            Err(cause) => format!("failed cannot run {}: {cause}", self.command[0].display()),
        };
        sweep();
        // The host may be gone.
        let _ = lifeline.write_all(report.as_bytes());
        Ok(Status::Done)
    }

    fn keep(&self, lifeline: &UnixStream) -> io::Result<ExitStatus> {
        fcntl_setfd(lifeline, FdFlags::CLOEXEC)?;
        outlive_polite_signals();
        let (mut lifeline, nothing) = (lifeline.try_clone()?, File::open("/dev/null")?);
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).process_group(0);
        #[cfg(target_os = "linux")]
        {
            // Orphans come to the keeper, so leaving the process group is no escape.
            process::set_child_subreaper(Some(process::getpid()))?;
            let tie = || Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?);
            // SAFETY: the closure makes one system call, and neither allocates nor locks.
            unsafe { command.pre_exec(tie) };
        }
        let mut bot = command.spawn()?;
        let id = Pid::from_child(&bot);
        // The host sees the end of the bot's streams only if nobody else holds them.
        stdio::dup2_stdin(&nothing)?;
        stdio::dup2_stdout(&nothing)?;
        stdio::dup2_stderr(&nothing)?;

        let (host_left, events) = mpsc::channel();
        let bot_ended = host_left.clone();
        thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut lifeline, &mut io::sink());
            host_left.send(())
        })?;
        thread::Builder::new().spawn(move || {
            // Not reaping it yet keeps its id from being reused before the kill.
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            while let Err(Errno::INTR) = process::waitid(WaitId::Pid(id), options) {}
            bot_ended.send(())
        })?;
        let _ = events.recv();
        let _ = process::kill_process_group(id, Signal::KILL);
        bot.kill()?;
        bot.wait()
    }
}

/// A signal meant for every `tickwright` ends the host, and the keeper must then clean up.
fn outlive_polite_signals() {
    extern "C" fn carry_on(_: libc::c_int) {}
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: the handler does nothing. Unlike `SIG_IGN`, the bot does not inherit it.
        unsafe { libc::signal(signal, carry_on as *const () as libc::sighandler_t) };
    }
}

/// Kills the keeper's children until it has none. The children of each become the keeper's in turn.
fn sweep() {
    let started = Instant::now();
    while started.elapsed() < SWEEP_TIME_MAX {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => {
                children().for_each(|child| _ = process::kill_process(child, Signal::KILL));
                thread::sleep(Duration::from_millis(1));
            }
            Err(_) => return,
        }
    }
}

fn children() -> impl Iterator<Item = Pid> {
    let own_id = std::process::id().to_string();
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read(entry.path().join("stat")).ok()?;
        // `ID (NAME) STATE PARENT ...`, where the name may hold anything.
        let status = String::from_utf8_lossy(&status);
        (status.rsplit_once(") ")?.1.split(' ').nth(1)? == own_id).then_some(id)
    })
}
