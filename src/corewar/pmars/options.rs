//! pMARS's command line, which no argument parser reads: switches toggle, and files include others.

use std::{
    ffi::OsString,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use tickwright_core::{Problem, Result, text::suggest};
use tickwright_corewar::Settings;

use super::input::{Stdin, Words};
use crate::corewar_commands::problem;

const INCLUDES_DEEP_MAX: usize = 16;
const INT_MAX: u64 = i32::MAX as u64;
const LONG_OPTIONS: [&str; 6] =
    ["--record", "--round", "--cycles-per-tick", "--seed", "--json", "--help"];

pub(super) const HELP: &str = "\
Usage: pmars [OPTIONS] FILE...

Up to 36 warriors. `-` reads one from standard input, and `N-` reads N.
Switches combine (-bk), and toggle when repeated.

  -r N  Rounds; 0 only assembles [1]       -b  No listings
  -s N  Core size [8000]                   -k  Results as bare numbers
  -c N  Cycles until a tie [80000]         -o  Sort results by score
  -p N  Processes a warrior [8000]         -8  Accept only ICWS'88 Redcode
  -l N  Longest warrior [100]              -f  Positions from the warriors' code
  -d N  Least distance [as -l]             -P  Every start of a duel
  -S N  P-space size [about core / 16]     -A  Print load files, and play nothing
  -R N  Read limit [core size]             -F N     Second warrior's first position
  -W N  Write limit [core size]            -= EXPR  Score formula [(W*W-1)/S]
  -Q N  Exit with a score or other fact    -@ FILE  More options from a file
  -e    Open the debugger, where ? lists the keys; the results follow when it closes

Not in pMARS:
  --record FILE        Write a replay of one round, with the P-space that it began with
  --round N            The round to record [1], or the only one to debug
  --cycles-per-tick N  The length of a tick in either [100]
  --seed N             The seed of the positions, without -f or -F [a random one]
  --json               Print the results as JSON, and no listings

Example: tickwright pmars -b -r 100 mine.red theirs.red
Exit status: 0 done, 2 bad command line, 3 a warrior does not assemble.
";

#[derive(Default)]
pub(super) struct Options {
    /// `None` is standard input.
    pub(super) files: Vec<Option<PathBuf>>,
    parameter_files: Vec<PathBuf>,
    pub(super) rounds: Option<u32>,
    core_size: Option<u32>,
    cycles: Option<u32>,
    processes: Option<u32>,
    length: Option<u32>,
    distance: Option<u32>,
    pspace_size: Option<u32>,
    read_limit: Option<u32>,
    write_limit: Option<u32>,
    icws88: bool,
    pub(super) position: Option<u32>,
    pub(super) formula: Option<String>,
    pub(super) query: Option<u32>,
    pub(super) brief: bool,
    pub(super) koth: bool,
    pub(super) sorted: bool,
    pub(super) checksum: bool,
    pub(super) permute: bool,
    pub(super) load_files: bool,
    pub(super) debugger: bool,
    pub(super) verbose: bool,
    pub(super) record: Option<PathBuf>,
    pub(super) round: Option<u32>,
    pub(super) cycles_per_tick: Option<u32>,
    pub(super) seed: Option<u64>,
    pub(super) json: bool,
    pub(super) help: bool,
}

impl Options {
    pub(super) fn parse(
        words: impl IntoIterator<Item = OsString>,
        stdin: &mut Stdin,
    ) -> Result<Self> {
        let mut options = Self::default();
        options.read(&mut Words::of_command_line(words), stdin, 0)?;
        Ok(options)
    }

    pub(super) fn settings(&self) -> Settings {
        let usual = Settings::default();
        let core_size = self.core_size.unwrap_or(usual.core_size);
        let max_length = self.length.unwrap_or(usual.max_length);
        Settings {
            core_size,
            max_cycles: self.cycles.unwrap_or(usual.max_cycles),
            max_processes: self.processes.unwrap_or(usual.max_processes),
            max_length,
            min_distance: self.distance.unwrap_or(max_length),
            pspace_size: self.pspace_size.unwrap_or(Settings::default_pspace_size(core_size)),
            read_limit: self.read_limit.unwrap_or(core_size),
            write_limit: self.write_limit.unwrap_or(core_size),
            icws88: self.icws88,
        }
    }

    /// Every file that the command reads.
    pub(super) fn inputs(&self) -> Vec<&Path> {
        self.files.iter().flatten().chain(&self.parameter_files).map(PathBuf::as_path).collect()
    }

    fn read(&mut self, words: &mut Words, stdin: &mut Stdin, depth: usize) -> Result<()> {
        while let Some(word) = words.next(stdin)? {
            let text = word.to_string_lossy();
            let mut value = |flag: &str| -> Result<OsString> {
                Ok(words.next(stdin)?.ok_or_else(|| problem(format!("`{flag}` needs a value")))?)
            };
            if text.starts_with("--") {
                match text.split_once('=') {
                    Some((flag @ ("--json" | "--help"), _)) => {
                        return Err(problem(format!("`{flag}` takes no value")).into());
                    }
                    Some((flag, given)) => self.set_long(flag, || Ok(given.into()))?,
                    None => self.set_long(&text, || value(&text))?,
                }
            } else if let Some(letters) =
                text.strip_prefix('-').filter(|letters| !letters.is_empty())
            {
                match self.toggle(letters)? {
                    Some('@') => {
                        let path = PathBuf::from(value("-@")?);
                        self.include(&path, stdin, depth)?;
                    }
                    Some(letter) => self.set(letter, &value(&format!("-{letter}"))?)?,
                    None => {}
                }
            } else {
                self.add_files(&text, &word)?;
            }
        }
        Ok(())
    }

    fn include(&mut self, path: &Path, stdin: &mut Stdin, depth: usize) -> Result<()> {
        if depth == INCLUDES_DEEP_MAX {
            let message = format!("parameter files are nested over {INCLUDES_DEEP_MAX} deep");
            return Err(problem(message).with_help("does one include itself?".to_owned()).into());
        }
        let mut words = Words::of_file(path)?;
        self.parameter_files.push(path.to_owned());
        let read = self.read(&mut words, stdin, depth + 1);
        read.map_err(|error| error.in_file(format!("{}:{}", path.display(), words.line)))
    }

    fn add_files(&mut self, text: &str, word: &OsString) -> Result<()> {
        let from_stdin = text.strip_suffix('-').and_then(|count| match count {
            "" => Some(1),
            _ => count.parse::<usize>().ok().filter(|&count| count > 0),
        });
        let count = from_stdin.unwrap_or(1);
        if count > Settings::MAX_WARRIORS - self.files.len() {
            return Err(problem(format!(
                "a match has at most {} warriors",
                Settings::MAX_WARRIORS
            ))
            .into());
        }
        self.files.extend(std::iter::repeat_n(from_stdin.is_none().then(|| word.into()), count));
        Ok(())
    }

    /// Flips a group of switches, and returns its last letter if that takes a value.
    fn toggle(&mut self, letters: &str) -> Result<Option<char>> {
        for (place, letter) in letters.char_indices() {
            let switch = match letter {
                'b' => &mut self.brief,
                'k' => &mut self.koth,
                'o' => &mut self.sorted,
                '8' => &mut self.icws88,
                'f' => &mut self.checksum,
                'P' => &mut self.permute,
                'A' => &mut self.load_files,
                'e' => &mut self.debugger,
                'V' => &mut self.verbose,
                _ if !"rscpldSRWFQ=@".contains(letter) => {
                    let help = "`--help` lists the options".to_owned();
                    return Err(problem(format!("unknown option `-{letter}`"))
                        .with_help(help)
                        .into());
                }
                _ if place + 1 == letters.len() => return Ok(Some(letter)),
                _ => {
                    let help = format!("write `-{} {}`", &letters[..=place], &letters[place + 1..]);
                    let message = format!("the value of `-{letter}` must be a word of its own");
                    return Err(problem(message).with_help(help).into());
                }
            };
            *switch = !*switch;
        }
        Ok(None)
    }

    fn set(&mut self, letter: char, value: &OsString) -> Result<()> {
        let cells = 1..=Settings::MAX_CORE_SIZE.into();
        let (option, range) = match letter {
            'r' => (&mut self.rounds, 0..=INT_MAX),
            's' => (&mut self.core_size, cells),
            'c' => (&mut self.cycles, 1..=u32::MAX.into()),
            'p' => (&mut self.processes, 1..=INT_MAX),
            'l' => (&mut self.length, 1..=1000),
            'd' => (&mut self.distance, cells),
            'S' => (&mut self.pspace_size, cells),
            'R' => (&mut self.read_limit, cells),
            'W' => (&mut self.write_limit, cells),
            'F' => (&mut self.position, 0..=INT_MAX),
            'Q' => (&mut self.query, 0..=INT_MAX),
            _ => {
                self.formula = Some(value.to_string_lossy().into_owned());
                return Ok(());
            }
        };
        *option = Some(number(&format!("-{letter}"), value, range)? as u32);
        self.position = self.position.filter(|&position| position > 0);
        Ok(())
    }

    fn set_long(&mut self, flag: &str, value: impl FnOnce() -> Result<OsString>) -> Result<()> {
        match flag {
            "--record" => self.record = Some(value()?.into()),
            "--round" => self.round = Some(number(flag, &value()?, 1..=INT_MAX)? as u32),
            "--cycles-per-tick" => {
                self.cycles_per_tick = Some(number(flag, &value()?, 1..=INT_MAX)? as u32)
            }
            "--seed" => self.seed = Some(number(flag, &value()?, 0..=u64::MAX)?),
            "--json" => self.json = true,
            "--help" => self.help = true,
            _ => {
                let unknown = Problem::new(format!("unknown option `{flag}`"));
                return Err(unknown.with_help(suggest(flag, LONG_OPTIONS)).into());
            }
        }
        Ok(())
    }
}

fn number(flag: &str, value: &OsString, range: RangeInclusive<u64>) -> Result<u64> {
    let text = value.to_string_lossy();
    let number =
        text.parse().ok().filter(|number| range.contains(number) && !text.starts_with('+'));
    let (least, most) = range.into_inner();
    let refusal =
        || problem(format!("`{flag}` takes a number from {least} to {most}, not `{text}`"));
    Ok(number.ok_or_else(refusal)?)
}
