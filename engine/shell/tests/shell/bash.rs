//! Runs the same lines in our shell and in an interactive Bash, each on a fresh copy of one tree.

use std::{
    collections::BTreeMap,
    env, fs,
    io::Write,
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown, symlink},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::TempDir;
use tickwright_shell::{Access, Saved, Shell};

/// All that Bash can find. Messages change between releases, so these are the ones compared.
const TOOLS: &str = "base64 cat cp find grep head ls mkdir mv rm rmdir sort tail touch tr uniq wc";
const VERSIONS: [(&str, &str); 4] = [
    ("bash", "version 5.2"),
    ("ls", "coreutils) 9.1"),
    ("grep", "grep) 3.8"),
    ("find", "findutils) 4.9"),
];

/// Bash prints into a pipe here, so `ls` is told when that pipe stands for the screen.
const PRELUDE: &str = "PS1= PS2=; unset HISTFILE; umask 022; ls() { \
    set -- '--time-style=+Jan  1  2000' \"$@\"; if [[ /dev/stdout -ef /dev/fd/9 ]]; then \
    [[ \" $* \" =~ \\ -[a-zA-Z]*[l1] ]] || set -- -C \"$@\"; \
    set -- -T0 -w76 --quoting-style=shell-escape \"$@\"; fi; command ls \"$@\"; }; \
    exec 2>&1 9>&1; history -c";

/// Root may write anywhere, so it runs Bash as this user instead.
const USER: u32 = 54321;

/// A path, with the text of a file or `None` for a folder.
pub type Entry = (&'static str, Option<&'static str>, Access);

#[derive(Debug, PartialEq)]
struct Outcome {
    screen: String,
    status: i32,
    tree: BTreeMap<String, Option<String>>,
}

pub enum Verdict {
    Same,
    Refused(String),
    Differs(String),
}

pub struct Bash {
    scratch: TempDir,
    home: String,
    pub is_root: bool,
}

fn which(tool: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(tool))
        .find(|path| path.exists())
}

/// The test harness would swallow an `eprintln!`.
pub fn say_skipped(why: &str) {
    std::io::stderr().write_all(format!("skipped: {why}\n").as_bytes()).unwrap();
}

impl Bash {
    /// `None`, said aloud, if this machine lacks the tools.
    pub fn new() -> Option<Self> {
        for (tool, version) in VERSIONS.into_iter().chain([("setsid", "util-linux")]) {
            let output = Command::new(tool).arg("--version").output();
            if !output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains(version))
            {
                say_skipped(&format!("no {tool} ({version}) to compare with"));
                return None;
            }
        }
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        fs::set_permissions(&root, fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(root.join("bin")).unwrap();
        for tool in TOOLS.split(' ').chain(["bash"]) {
            symlink(which(tool).unwrap(), root.join("bin").join(tool)).unwrap();
        }
        let is_root = root.metadata().unwrap().uid() == 0;
        Some(Self { scratch, home: format!("{}/{USER}", root.display()), is_root })
    }

    pub fn compare(&self, tree: &[Entry], lines: &[&str]) -> Verdict {
        let mut ours = match self.ours(tree, lines) {
            Ok(outcome) => outcome,
            Err(screen) => return Verdict::Refused(screen),
        };
        let mut real = self.real(tree, lines);
        // These walk a folder in the disk's own order, where we go by name.
        let walks = |line: &&str| {
            line.contains("find")
                || line.contains(" -r") && !line.contains("sort -r") && !line.contains("ls -r")
        };
        if lines.iter().any(walks) {
            for outcome in [&mut ours, &mut real] {
                let mut sorted: Vec<_> = outcome.screen.split('\n').collect();
                sorted.sort_unstable();
                outcome.screen = sorted.join("\n");
            }
        }
        if ours == real {
            return Verdict::Same;
        }
        let describe = |one: &Outcome, other: &Outcome| {
            let own = one.tree.iter().filter(|(path, text)| other.tree.get(*path) != Some(text));
            format!("{} {:?} {:?}", one.status, one.screen, own.collect::<Vec<_>>())
        };
        let (ours, real) = (describe(&ours, &real), describe(&real, &ours));
        Verdict::Differs(format!("$ {}\n  ours: {ours}\n  bash: {real}", lines.join("\n$ ")))
    }

    fn ours(&self, tree: &[Entry], lines: &[&str]) -> Result<Outcome, String> {
        let mut shell = Shell::new(&self.home).unwrap();
        for &(path, text, access) in tree {
            let path = format!("{}/{path}", self.home);
            match text {
                Some(text) => shell.mount_file(&path, text, access).unwrap(),
                None => shell.mount_folder(&path, access).unwrap(),
            }
        }
        let (mut screen, mut status) = (String::new(), 0);
        let mut saved = Saved::default();
        for line in lines {
            let reply = shell.run(line);
            if reply.refused {
                return Err(reply.screen);
            }
            screen += &reply.screen;
            status = reply.status.into();
            shell.save(&mut saved);
            assert_eq!(Shell::load(&self.home, &saved).unwrap(), shell, "{line}");
        }
        let paths = saved.files.iter().filter_map(|slot| slot.lines().next()?.get(3..));
        let entry = |path: &str| {
            let name = path.strip_prefix(&self.home)?.strip_prefix('/')?;
            Some((name.to_owned(), shell.read(path).map(String::from)))
        };
        Ok(Outcome { screen, status, tree: paths.filter_map(entry).collect() })
    }

    fn real(&self, tree: &[Entry], lines: &[&str]) -> Outcome {
        let home = Path::new(&self.home);
        for &(path, text, access) in [("", None, Access::Writable)].iter().chain(tree) {
            let path = home.join(path);
            text.map_or_else(|| fs::create_dir(&path), |text| fs::write(&path, text)).unwrap();
            let mode = if access == Access::Private { 0o700 } else { 0o755 };
            let mode = if text.is_some() { mode & 0o666 } else { mode };
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            if self.is_root && access == Access::Writable {
                chown(&path, Some(USER), Some(USER)).unwrap();
            }
        }
        // Without a terminal of its own, an interactive Bash would take the tester's.
        let mut command = Command::new(which("setsid").unwrap());
        command
            .args(["--wait", "bash", "--norc", "--noediting", "-i"])
            .current_dir(home)
            .env_clear();
        command.env("PATH", self.scratch.path().join("bin")).env("HOME", home).env("LC_ALL", "C");
        command.env("USER", USER.to_string());
        if self.is_root {
            command.uid(USER).gid(USER);
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let script = format!("{PRELUDE}\n{}\n", lines.join("\n"));
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();

        let mut tree = BTreeMap::new();
        read_tree(home, "", &mut tree);
        fs::remove_dir_all(home).unwrap();
        // With no terminal, Bash grumbles whenever a closed pipe happens to end a command.
        let printed: String = String::from_utf8_lossy(&output.stdout)
            .split_inclusive('\n')
            .map(|line| match line.find("bash: [") {
                Some(start) if line.contains("] tcsetattr: ") => &line[..start],
                _ => line,
            })
            .collect();
        let screen = as_on_screen(printed.strip_suffix("exit\n").unwrap_or(&printed));
        Outcome { screen, status: output.status.code().unwrap(), tree }
    }
}

fn read_tree(folder: &Path, prefix: &str, tree: &mut BTreeMap<String, Option<String>>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        let text = fs::read(entry.path()).ok().map(|bytes| String::from_utf8_lossy(&bytes).into());
        if text.is_none() {
            read_tree(&entry.path(), &format!("{name}/"), tree);
        }
        tree.insert(name, text);
    }
}

fn as_on_screen(printed: &str) -> String {
    let mut screen = String::new();
    for character in printed.replace("\r\n", "\n").chars() {
        if character == '\t' {
            let column = screen.chars().rev().take_while(|&c| c != '\n').count();
            screen += &" ".repeat(8 - column % 8);
        } else {
            screen.push(if character.is_control() && character != '\n' {
                '\u{fffd}'
            } else {
                character
            });
        }
    }
    screen
}
