//! A program in a real pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::{
        fd::{AsRawFd, FromRawFd},
        unix::process::CommandExt,
    },
    process::{Child, Command, ExitStatus},
    ptr::null_mut,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

/// Only a hung program takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pty {
    child: Child,
    master: File,
    chunks: Receiver<Vec<u8>>,
    /// All that it has written so far.
    pub output: Vec<u8>,
    /// How much of that has been searched.
    read: usize,
}

#[expect(unsafe_code, reason = "the standard library has no terminals")]
impl Pty {
    pub fn start(mut command: Command, columns: u16, rows: u16) -> Self {
        let (mut master, mut slave) = (0, 0);
        // SAFETY: the pointers are valid or null, and each new descriptor gets one owner.
        let (master, slave) = unsafe {
            assert_eq!(
                libc::openpty(&mut master, &mut slave, null_mut(), null_mut(), null_mut()),
                0
            );
            (File::from_raw_fd(master), File::from_raw_fd(slave))
        };
        // Copies are closed on exec, so the children of other tests do not hold them open.
        let [master, slave] = [master, slave].map(|end| end.try_clone().unwrap());
        let end = || slave.try_clone().unwrap();
        command.stdin(end()).stdout(end()).stderr(end());
        // SAFETY: both calls are allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        set_size(&master, columns, rows);
        let (sender, chunks) = mpsc::channel();
        let mut reader = master.try_clone().unwrap();
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        Self { child: command.spawn().unwrap(), master, chunks, output: Vec::new(), read: 0 }
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.master.write_all(text.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        set_size(&self.master, columns, rows);
        self
    }

    pub fn signal(&mut self, signal: i32) -> &mut Self {
        // SAFETY: it takes no pointers, and the child has not been reaped, so the id is its own.
        assert_eq!(unsafe { libc::kill(self.child.id() as i32, signal) }, 0);
        self
    }

    /// Whether the terminal echoes and edits lines, as a shell expects to find it.
    pub fn is_cooked(&self) -> bool {
        // SAFETY: all zeros are a valid `termios`, which the call then fills.
        let modes = unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.master.as_raw_fd(), &mut modes), 0);
            modes.c_lflag
        };
        modes & libc::ECHO != 0 && modes & libc::ICANON != 0
    }

    /// Reads on until the program writes `text`.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        loop {
            let mut unread = self.output[self.read..].windows(text.len());
            if let Some(position) = unread.position(|window| window == text.as_bytes()) {
                self.read += position + text.len();
                return self;
            }
            let Ok(chunk) = self.chunks.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.output[self.read..]));
            };
            self.output.extend(chunk);
        }
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    /// The nanoseconds that its threads have run for, if Linux says.
    pub fn processor_time(&self) -> Option<u64> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).ok()?;
        let time = |thread: std::io::Result<std::fs::DirEntry>| {
            let figures = std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
            figures.split(' ').next()?.parse::<u64>().ok()
        };
        threads.map(time).sum()
    }
}

#[expect(unsafe_code, reason = "the standard library has no terminals")]
fn set_size(master: &File, columns: u16, rows: u16) {
    let size = libc::winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: the request reads one `winsize`.
    assert_eq!(unsafe { libc::ioctl(master.as_raw_fd(), libc::TIOCSWINSZ, &size) }, 0);
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
