//! `pmars`: pMARS 0.9.4's flags, output and exit status. Its matches run in the engine.

mod input;
mod options;
mod results;

use std::{
    collections::BTreeSet,
    ffi::OsString,
    hash::{BuildHasher, RandomState},
    io::{self, IsTerminal, Write},
    path::Path,
    process::ExitCode,
};

use clap::Args;
use tickwright_core::{Error, Problem, Result, Scenario, Simulation, Timeline};
use tickwright_corewar::{
    CoreWar, Settings,
    assembler::{Assembly, Context},
    mars::{Placer, Seed},
};
use tickwright_render::{HostOptions, Viewer};

use self::{
    input::Stdin,
    options::{HELP, Options},
    results::Line,
};
use super::{lineup, points, problem, recording::Run, sources::Source};
use crate::{console, failure::Failure};

const BAD_COMMAND_LINE: u8 = 2;
const BAD_WARRIOR: u8 = 3;
const SHOWN_CYCLES_PER_TICK: u32 = 100;

/// Play Core War with pMARS's flags, output and exit status
#[derive(Args)]
#[command(disable_help_flag = true, override_help = HELP, after_help = HELP)]
pub(crate) struct Pmars {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

impl Pmars {
    /// Exits, because pMARS's statuses are not those of the other commands.
    pub(crate) fn execute(self, json: bool) -> ! {
        std::process::exit(main(json.then(|| "--json".into()).into_iter().chain(self.words)).into())
    }
}

/// Runs the command if the program is called `pmars`, or that is its first argument. Scripts call
/// it thousands of times, so this comes before the other commands' parser is even built.
pub(crate) fn main_if_invoked() -> Option<ExitCode> {
    let mut words = std::env::args_os();
    let is_named = Path::new(&words.next()?).file_stem()?.eq_ignore_ascii_case("pmars");
    (is_named || words.next()? == "pmars").then(|| main(words).into())
}

fn main(words: impl Iterator<Item = OsString>) -> u8 {
    let mut stdin = Stdin::default();
    let options = match Options::parse(words, &mut stdin) {
        Ok(options) if options.help => return print(HELP.into()).map_or_else(refuse, |()| 0),
        Ok(options) => options,
        Err(error) => return refuse(error),
    };
    let mut facts =
        Facts { ranking: (0..options.files.len()).map(|index| (index, 0)).collect(), sharers: 0 };
    let played = Match::plan(&options).and_then(|plan| plan.play(&mut stdin, &mut facts));
    let status = played.unwrap_or_else(refuse);
    options.query.map_or(status, |query| facts.answer(query))
}

fn refuse(error: Error) -> u8 {
    console::report(&error);
    BAD_COMMAND_LINE
}

/// Names go out as they came in, except that a terminal is spared their control characters.
fn print(mut bytes: Vec<u8>) -> Result<()> {
    let mut out = io::stdout().lock();
    if out.is_terminal() {
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.split('\n').map(console::printable);
        bytes = lines.collect::<Vec<_>>().join("\n").into();
    }
    match out.write_all(&bytes).and_then(|()| out.flush()).map_err(Failure::of_output) {
        Err(Failure::Error(error)) => Err(error),
        Ok(()) | Err(Failure::PipeClosed) => Ok(()),
    }
}

/// What `-Q` can ask about.
struct Facts {
    /// Each warrior's place on the command line and its score, in the order of the plain results.
    ranking: Vec<(usize, i64)>,
    /// The warriors that use an earlier one's P-space.
    sharers: usize,
}

impl Facts {
    /// Only the low byte of a status reaches the caller, as with pMARS.
    fn answer(&self, query: u32) -> u8 {
        const VERSION: i64 = 94;
        const WITHOUT_DEBUGGER: i64 = 0;
        let ranked = |first: u32| self.ranking.get((query - first) as usize);
        let answer = match query {
            1..=100 => ranked(1).map(|&(_, score)| score),
            101..=999 => ranked(101).map(|&(index, _)| index as i64 + 1),
            1000 => Some(VERSION),
            1001 => Some(WITHOUT_DEBUGGER),
            1002 => Some(VERSION * 10 + WITHOUT_DEBUGGER),
            1003 => Some(size_of::<u32>() as i64),
            2000 => Some(self.sharers as i64 + 1),
            _ => None,
        };
        answer.unwrap_or(-1) as u8
    }
}

/// A command line that has been checked.
struct Match<'a> {
    options: &'a Options,
    settings: Settings,
    rounds: u32,
    points: Vec<i64>,
    is_played: bool,
}

impl<'a> Match<'a> {
    fn plan(options: &'a Options) -> Result<Self> {
        let (settings, count) = (options.settings(), options.files.len());
        let every_start = options.permute.then(|| Placer::duel_starts(&settings) as u32);
        let rounds = options.rounds.or(every_start).unwrap_or(1);
        let is_played = rounds > 0 && !options.load_files;
        if count == 0 {
            let help = "`--help` lists the options".to_owned();
            return Err(problem("no warrior is named").with_help(help).into());
        }
        let check = if is_played { CoreWar::check_settings } else { Settings::validate };
        check(&settings, count).map_err(problem)?;
        options
            .position
            .map(|position| Seed::position(&settings, position))
            .transpose()
            .map_err(problem)?;
        let is_recorded = options.record.is_some();
        let is_shown = is_recorded || options.debugger;
        let refusals = [
            (options.checksum && options.position.is_some(), "`-f` and `-F` exclude each other"),
            (options.permute && count != 2, "`-P` needs exactly two warriors"),
            (
                !is_shown && options.round.or(options.cycles_per_tick).is_some(),
                "`--round` and `--cycles-per-tick` need `--record FILE` or `-e`",
            ),
            (
                (is_recorded || options.round.is_some())
                    && (!is_played || options.round.unwrap_or(1) > rounds),
                "the round to record or debug is not played; see `-r` and `--round`",
            ),
        ];
        if let Some((_, message)) = refusals.iter().find(|(applies, _)| *applies) {
            return Err(problem(message).into());
        }
        if options.debugger && is_played {
            let help = "`-e` opens a debugger; without a terminal, `--record FILE` writes a replay of a round";
            let advise = |problem: Problem| problem.with_help(help.to_owned());
            HostOptions::default().check().map_err(|error| error.map_problems(advise))?;
        }
        if options.verbose {
            console::note("warning: `-V` is ignored");
        }
        let points = points(options.formula.as_deref(), count)?;
        Ok(Self { options, settings, rounds, points, is_played })
    }

    fn play(&self, stdin: &mut Stdin, facts: &mut Facts) -> Result<u8> {
        let options = self.options;
        let read =
            |file: &Option<_>| Option::as_deref(file).map_or_else(|| stdin.warrior(), Source::read);
        let files: Vec<Result<Source>> = options.files.iter().map(read).collect();
        let sources: Vec<Source> = files.iter().flatten().cloned().collect();
        // Rounds are short in a small core, so a tick holds many.
        let batch = [("rounds_per_tick", CoreWar::MAX_ROUNDS_PER_TICK.to_string())];
        let scenario = (self.is_played && sources.len() == files.len())
            .then(|| self.scenario(&sources, &batch));
        let scenario = match scenario {
            Some(Ok(scenario)) => scenario,
            unplayable => {
                let status = self.assemble_only(&files, facts)?;
                return unplayable.filter(|_| status == 0).transpose().map(|_| status);
            }
        };
        let assemblies = scenario.game().map_or(&[][..], CoreWar::assemblies);
        sources
            .iter()
            .zip(assemblies)
            .try_for_each(|(source, assembly)| self.list(source, assembly))?;
        facts.sharers = sharers(assemblies);

        let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        if let Some(path) = &options.record {
            self.record(&sources, seed, path)?;
        }
        if options.debugger {
            self.debug(&sources, seed)?;
        }
        let mut run = Run::start(&scenario, seed, None, &[])?;
        run.play_out()?;
        let standings = assemblies.iter().zip(CoreWar::standings(run.simulation.world()));
        let mut lines: Vec<Line> = standings
            .map(|(assembly, standing)| Line::new(assembly, standing, &self.points))
            .collect();
        let koth = results::koth(&lines);
        if options.sorted {
            results::sort(&mut lines);
        }
        facts.ranking = lines.iter().map(|line| (line.index, line.score)).collect();
        print(match (options.json, options.koth) {
            (true, _) => results::json(&lines, self.rounds),
            (_, true) => koth,
            _ => results::plain(&lines),
        })?;
        Ok(0)
    }

    /// As in pMARS, the listings stop at the first broken warrior. The errors do not.
    fn assemble_only(&self, files: &[Result<Source>], facts: &mut Facts) -> Result<u8> {
        let context = Context { warriors: files.len() as u32, rounds: self.rounds };
        let (mut status, mut assemblies) = (0, Vec::new());
        for file in files {
            let source = file.as_ref().map_err(Error::clone);
            match source.and_then(|source| Ok((source, source.assemble(&self.settings, context)?)))
            {
                Ok((source, assembly)) if status == 0 => {
                    self.list(source, &assembly)?;
                    assemblies.push(assembly);
                }
                Ok(_) => {}
                Err(error) => {
                    console::report(&error);
                    status = BAD_WARRIOR;
                }
            }
        }
        facts.sharers = sharers(&assemblies);
        if self.options.json && !self.is_played && status == 0 {
            let line = |(index, assembly)| Line::unplayed(assembly, index, files.len());
            print(results::json(&assemblies.iter().enumerate().map(line).collect::<Vec<_>>(), 0))?;
        }
        Ok(status)
    }

    fn list(&self, source: &Source, assembly: &Assembly) -> Result<()> {
        for warning in &assembly.warnings {
            let gap = if warning.location.is_some() { "" } else { " " };
            console::note(format!("{}:{gap}{warning}", source.path.display()));
        }
        match self.options {
            Options { brief: true, .. } | Options { json: true, .. } => Ok(()),
            Options { load_files: true, .. } => print(assembly.load_file(&self.settings).into()),
            _ => print(assembly.listing(&self.settings)),
        }
    }

    fn scenario(&self, sources: &[Source], ticks: &[(&str, String)]) -> Result<Scenario> {
        let Options { position, checksum, permute, ref formula, .. } = *self.options;
        let mut fields = vec![("rounds", self.rounds.to_string())];
        fields.extend(position.map(|position| ("placement", format!("StartAt({position})"))));
        fields.extend(checksum.then(|| ("placement", "Checksum".to_owned())));
        fields.extend(permute.then(|| ("permute", true.to_string())));
        fields.extend(formula.as_ref().map(|formula| ("score", format!("{formula:?}"))));
        fields.extend_from_slice(ticks);
        lineup::scenario(&self.settings, sources, &fields)
    }

    /// Opens the viewer on the whole match, or on the one round that was asked for.
    fn debug(&self, sources: &[Source], seed: u64) -> Result<()> {
        let slice = self.options.cycles_per_tick.unwrap_or(SHOWN_CYCLES_PER_TICK);
        let mut ticks = vec![("cycles_per_tick", slice.to_string())];
        ticks.extend(self.options.round.map(|round| ("only_round", round.to_string())));
        let simulation = Simulation::new(&self.scenario(sources, &ticks)?, seed)?;
        let viewer = Viewer::new(Timeline::live(simulation)?);
        tickwright_render::run(viewer, &HostOptions::default()).map(drop)
    }

    fn record(&self, sources: &[Source], seed: u64, path: &Path) -> Result<()> {
        let round = self.options.round.unwrap_or(1);
        let slice = self.options.cycles_per_tick.unwrap_or(SHOWN_CYCLES_PER_TICK);
        let ticks = [("only_round", round.to_string()), ("cycles_per_tick", slice.to_string())];
        let scenario = self.scenario(sources, &ticks)?;
        let mut run = Run::start(&scenario, seed, Some(path), &self.options.inputs())?;
        run.play_out()?;
        run.finish().map(drop)
    }
}

fn sharers(assemblies: &[Assembly]) -> usize {
    let pins = assemblies.iter().filter_map(|assembly| assembly.warrior.pin);
    pins.clone().count() - pins.collect::<BTreeSet<_>>().len()
}
