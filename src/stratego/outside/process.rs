//! A bot's process as the host sees it: lines out, lines in, and a limit on every wait.

use std::{
    ffi::OsString,
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    net::Shutdown,
    os::unix::{net::UnixStream, process::ExitStatusExt},
    process::Child,
    time::{Duration, Instant},
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tickwright_core::{Problem, Result};
use tickwright_stratego::Fault;

use super::{
    Offence,
    chatter::Chatter,
    keeper::{self, Report},
};
use crate::stratego_commands::entrant::Seating;

const LINE_BYTES_MAX: usize = 4096;
/// What a bot may print beside the protocol for one answer.
const CHATTER_BYTES_MAX: usize = 8 << 20;
/// Added to the limit for the first answer, since the program has to load.
const START_TIME: Duration = Duration::from_secs(2);
/// A bot has a quarter of its time limit to end by itself, but no more than this.
const EXIT_TIME_MAX: Duration = Duration::from_secs(5);
/// The least wait for the keeper to say how a bot has ended.
const REPORT_TIME_MIN: Duration = Duration::from_secs(2);
const READ_BYTES: usize = 1 << 16;

pub(super) struct Process {
    keeper: Child,
    lifeline: UnixStream,
    /// What the keeper has sent.
    report: Vec<u8>,
    has_ended: bool,
    /// Each stream is `None` once it is closed.
    input: Option<PipeWriter>,
    output: Option<PipeReader>,
    errors: Option<PipeReader>,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    buffer: Box<[u8]>,
    chatter: Chatter,
    chatter_bytes: usize,
    time_limit: Duration,
    /// When the latest question was put, and the time for its answer.
    question: Option<(Instant, Duration)>,
}

impl Process {
    /// Fails only if the host is out of resources. A bot that cannot start is found out when asked.
    pub(super) fn start(command: &[OsString], seating: &Seating) -> Result<Self> {
        Self::spawn(command, seating)
            .map_err(|cause| Problem::new(format!("cannot start a process: {cause}")).into())
    }

    fn spawn(command: &[OsString], seating: &Seating) -> io::Result<Self> {
        let ((stdin, input), (output, stdout)) = (io::pipe()?, io::pipe()?);
        let (errors, stderr) = io::pipe()?;
        rustix::io::ioctl_fionbio(&input, true)?;
        let (keeper, lifeline) = keeper::spawn(command, |command| {
            command.stdin(stdin).stdout(stdout).stderr(stderr).envs(seating.environment());
            if !seating.folder.as_os_str().is_empty() {
                command.current_dir(seating.folder);
            }
        })?;
        Ok(Self {
            keeper,
            lifeline,
            report: Vec::new(),
            has_ended: false,
            input: Some(input),
            output: Some(output),
            errors: Some(errors),
            unsent: Vec::new(),
            unread: Vec::new(),
            buffer: vec![0; READ_BYTES].into(),
            chatter: Chatter::new(seating.log.clone()),
            chatter_bytes: 0,
            time_limit: seating.time_limit,
            question: None,
        })
    }

    /// Sends `text`, and starts the clock for the answer.
    pub(super) fn ask(&mut self, text: &str) {
        let extra = if self.question.is_none() { START_TIME } else { Duration::ZERO };
        self.question = Some((Instant::now(), self.time_limit + extra));
        self.chatter_bytes = 0;
        self.unsent.extend(text.as_bytes());
        self.send();
    }

    /// The next line of the answer, trimmed. `task` says when it was, as in "in NextMove".
    pub(super) fn read_line(&mut self, task: &str) -> Result<String, Offence> {
        let (asked, allowed) = self.question.expect("an answer follows a question");
        let mut is_late = false;
        loop {
            let end = self.unread.iter().position(|&byte| byte == b'\n');
            if end.unwrap_or(self.unread.len()) > LINE_BYTES_MAX {
                let reason = format!("wrote a line of over {LINE_BYTES_MAX} bytes {task}");
                return Err(Offence::new(Fault::Flood, reason));
            } else if self.chatter_bytes > CHATTER_BYTES_MAX {
                let reason = format!("printed over {} MiB {task}", CHATTER_BYTES_MAX >> 20);
                return Err(Offence::new(Fault::Flood, reason));
            } else if let Some(end) = end {
                let line = String::from_utf8_lossy(&self.unread[..end]).trim().to_owned();
                self.unread.drain(..=end);
                return Ok(line);
            } else if self.output.is_none() {
                return Err(self.post_mortem(task));
            } else if is_late {
                let hint = if self.unread.is_empty() { "" } else { "; its line has no end" };
                let reason = format!("no answer within {allowed:?} {task}{hint}");
                return Err(Offence::new(Fault::Timeout, reason));
            }
            // There is one more look after the time is up, in case it was the host that was held up.
            let left = allowed.saturating_sub(asked.elapsed());
            is_late = left.is_zero();
            self.pump(left);
        }
    }

    /// The offence for a line that makes no sense: a flood, if much more has come with it.
    pub(super) fn nonsense(&self, fault: Fault, reason: String) -> Offence {
        match self.unread.len() > LINE_BYTES_MAX / 2 {
            true => Offence::new(Fault::Flood, format!("{reason}, and much more came with it")),
            false => Offence::new(fault, reason),
        }
    }

    /// Sends the last words, and gives the bot a moment to end by itself.
    pub(super) fn dismiss(&mut self, text: &str) {
        self.ask(text);
        self.input = None;
        self.await_end(EXIT_TIME_MAX.min(self.time_limit / 4));
    }

    fn send(&mut self) {
        match self.input.as_mut().map(|input| input.write(&self.unsent)) {
            Some(Ok(count)) => drop(self.unsent.drain(..count)),
            Some(Err(cause))
                if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // What it wrote before it stopped reading still counts.
            Some(Err(_)) | None => (self.input, self.unsent) = (None, Vec::new()),
        }
    }

    /// Waits until a stream is ready, and serves each that is. False if none was.
    fn pump(&mut self, patience: Duration) -> bool {
        let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        let streams = [
            input.map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
            self.output.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            self.errors.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            (!self.has_ended).then(|| PollFd::new(&self.lifeline, PollFlags::IN)),
        ];
        let is_open = streams.each_ref().map(Option::is_some);
        let mut open: Vec<PollFd> = streams.into_iter().flatten().collect();
        // After an interruption nothing is ready, and the caller comes back.
        let _ = poll(&mut open, Timespec::try_from(patience).ok().as_ref());
        let mut events = open.iter().map(|stream| !stream.revents().is_empty());
        let ready @ [input, output, errors, lifeline] =
            is_open.map(|is_open| is_open && events.next() == Some(true));

        if input {
            self.send();
        }
        if output {
            self.unread.extend(take(&mut self.output, &mut self.buffer));
        }
        if errors {
            let bytes = take(&mut self.errors, &mut self.buffer);
            self.chatter_bytes += bytes.len();
            self.chatter.add(bytes);
        }
        if lifeline {
            let mut stream = Some(&self.lifeline);
            self.report.extend(take(&mut stream, &mut self.buffer));
            self.has_ended = stream.is_none();
        }
        ready.contains(&true)
    }

    /// Waits for the keeper to end, and for the last of what the bot printed.
    fn await_end(&mut self, patience: Duration) {
        let started = Instant::now();
        while let Some(left) = patience.checked_sub(started.elapsed()) {
            self.unread.clear();
            let had_ended = self.has_ended;
            if !self.pump(if had_ended { Duration::ZERO } else { left }) && had_ended {
                return;
            }
        }
    }

    /// Why the bot's output has closed.
    fn post_mortem(&mut self, task: &str) -> Offence {
        self.await_end(self.time_limit.max(REPORT_TIME_MIN));
        let (fault, what) = match Report::read(&String::from_utf8_lossy(&self.report)) {
            Some(Report::NotStarted(cause)) => return Offence::new(Fault::Start, cause),
            Some(Report::Ended(status)) => match (status.signal(), status.code().unwrap_or(0)) {
                (Some(signal), _) => (Fault::Crash, format!("killed by {}", signal_name(signal))),
                // This is how a shell script passes on the crash of a program that it ran.
                (None, code) if CRASHES.iter().any(|(signal, _)| code == 128 + signal) => {
                    (Fault::Crash, format!("killed by {}", signal_name(code - 128)))
                }
                (None, code) => (Fault::Exit, format!("exited with status {code}")),
            },
            None => (Fault::Exit, "closed its output".to_owned()),
        };
        let last_words = self.chatter.last_line().map(|line| format!("; last printed: {line}"));
        Offence::new(fault, format!("{what} {task}{}", last_words.unwrap_or_default()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.lifeline.shutdown(Shutdown::Write);
        self.await_end(keeper::SWEEP_TIME_MAX * 2);
        if !self.has_ended {
            let _ = self.keeper.kill();
        }
        let _ = self.keeper.wait();
    }
}

/// Reads once from a stream that is ready, and closes it at its end.
fn take<'a>(stream: &mut Option<impl Read>, buffer: &'a mut [u8]) -> &'a [u8] {
    match stream.as_mut().map(|stream| stream.read(buffer)) {
        Some(Ok(count @ 1..)) => return &buffer[..count],
        Some(Err(cause)) if cause.kind() == ErrorKind::Interrupted => {}
        _ => *stream = None,
    }
    &[]
}

const CRASHES: [(i32, &str); 6] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGKILL, "SIGKILL"),
];

fn signal_name(signal: i32) -> String {
    let known = CRASHES.iter().find(|(known, _)| *known == signal);
    known.map_or_else(|| format!("signal {signal}"), |(_, name)| (*name).to_owned())
}
