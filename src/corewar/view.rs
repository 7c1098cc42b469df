//! A battle drawn in the terminal as it is played.

use std::{
    collections::BTreeMap,
    fmt::Write as _,
    io::{self, Write},
    time::{Duration, Instant},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use crossterm::{
    cursor,
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    execute, terminal,
};
use tickwright_core::{Change, Id, Result, Simulation, Tracking};
use tickwright_corewar::{CoreWar, Round, Settings};

use super::recording::Run;
use crate::{
    console::printable,
    failure::{Failure, Fallible},
};

const FRAME: Duration = Duration::from_millis(33);
/// Ticks a frame are a power of two: this is the exponent at first, and its range.
const SPEED: i32 = 1;
const SPEEDS: (i32, i32) = (-4, 8);
const KEYS: &str = "space pause   . step   + - speed   enter finish   q quit";

/// For each warrior in turn: the colours of its cells and of its processes, out of 256.
const COLOURS: [(u8, u8); 12] = [
    (124, 217),
    (28, 120),
    (26, 117),
    (136, 228),
    (91, 219),
    (30, 123),
    (130, 215),
    (60, 189),
    (64, 191),
    (125, 211),
    (243, 231),
    (94, 223),
];
const UNTOUCHED: u8 = 234;
/// Without colour, a warrior's cells are its letter, and its processes `*`.
const LETTERS: &[u8; Settings::MAX_WARRIORS] = b"abcdefghijklmnopqrstuvwxyz0123456789";
const LEGEND_WIDTH: usize = 26;

/// Plays `run` until it ends or the user quits, and leaves its last picture on the screen.
pub(super) fn show(run: &mut Run, settings: &Settings) -> Fallible {
    run.simulation.set_tracking(Tracking::Causes);
    let mut picture = Picture::new(&run.simulation, settings);
    let screen = Screen::enter().map_err(Failure::of_output)?;
    let (mut speed, mut is_paused, mut frames) = (SPEED, false, 0u64);
    while run.simulation.outcome().is_none() {
        let deadline = Instant::now() + FRAME;
        let footer = if is_paused { format!("paused: {KEYS}") } else { KEYS.to_owned() };
        Screen::draw(&picture.lines(&run.simulation, &footer)).map_err(Failure::of_output)?;
        frames += 1;
        let is_due = !is_paused && frames.is_multiple_of(1 << (-speed).max(0));
        for _ in 0..u32::from(is_due) << speed.max(0) {
            picture.step(run)?;
            // However slow the ticks, the keys stay alive.
            if Instant::now() > deadline + FRAME {
                break;
            }
        }
        match key_before(deadline).map_err(Failure::of_output)? {
            Some(KeyCode::Char(' ')) => is_paused = !is_paused,
            Some(KeyCode::Char('.')) => {
                is_paused = true;
                picture.step(run)?;
            }
            Some(KeyCode::Char('+' | '=')) => speed = (speed + 1).min(SPEEDS.1),
            Some(KeyCode::Char('-')) => speed = (speed - 1).max(SPEEDS.0),
            Some(KeyCode::Enter) => (speed, is_paused) = (u16::BITS as i32, false),
            Some(KeyCode::Char('q') | KeyCode::Esc) => break,
            _ => {}
        }
    }
    drop(screen);
    let last = picture.lines(&run.simulation, "").join("\n");
    writeln!(io::stdout(), "{last}").map_err(Failure::of_output)
}

/// Ctrl-C is a key in raw mode, and reads as Escape.
fn key_before(deadline: Instant) -> io::Result<Option<KeyCode>> {
    while event::poll(deadline.saturating_duration_since(Instant::now()))? {
        if let Event::Key(key) = event::read()?
            && key.kind != KeyEventKind::Release
        {
            let interrupts =
                key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL;
            return Ok(Some(if interrupts { KeyCode::Esc } else { key.code }));
        }
    }
    Ok(None)
}

/// The terminal, taken over until this is dropped.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    /// Overwrites the last frame in one write, which does not flicker.
    fn draw(lines: &[String]) -> io::Result<()> {
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(lines) {
            let clear = terminal::Clear(terminal::ClearType::UntilNewLine);
            write!(frame, "{}{clear}{line}", cursor::MoveTo(0, row))?;
        }
        write!(frame, "{}", terminal::Clear(terminal::ClearType::FromCursorDown))?;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

/// Who last wrote each cell, which is no part of the state: it is read from each tick's causes.
struct Picture {
    /// By address: the tick of the last write, and the writer.
    writers: Vec<Option<(u64, u8)>>,
    max_cycles: u32,
    has_colour: bool,
}

/// What one dot of the map shows.
#[derive(Clone, Copy)]
enum Dot {
    Untouched,
    Written(usize),
    Running(usize),
}

impl Picture {
    fn new(simulation: &Simulation, settings: &Settings) -> Self {
        let mut writers = vec![None; settings.core_size as usize];
        let assemblies = simulation.scenario().game().map_or(&[][..], CoreWar::assemblies);
        for (standing, assembly) in CoreWar::standings(simulation.world()).zip(assemblies) {
            for address in (standing.position..).take(assembly.warrior.code.len()) {
                writers[(address % settings.core_size) as usize] =
                    Some((0, standing.warrior as u8));
            }
        }
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { writers, max_cycles: settings.max_cycles, has_colour }
    }

    fn step(&mut self, run: &mut Run) -> Result<()> {
        let processes = CoreWar::processes(run.simulation.world());
        let owners: BTreeMap<Id, Id> = processes.map(|(id, process)| (id, process.owner)).collect();
        if !run.step()? {
            return Ok(());
        }
        let (record, schema) = (run.simulation.last_tick(), run.simulation.schema());
        let core = schema.slot("core").map(|slot| slot.field);
        for deed in record.deeds(schema)? {
            let warrior = owners.get(&deed.source).unwrap_or(&deed.source).number() as u8;
            for change in &deed.changes {
                if let Change::Set { slot, .. } = change
                    && let Some(address) = slot.index.filter(|_| Some(slot.field) == core)
                {
                    self.writers[address as usize] = Some((record.tick(), warrior));
                }
            }
        }
        Ok(())
    }

    /// A whole frame, for the terminal's present size.
    fn lines(&self, simulation: &Simulation, footer: &str) -> Vec<String> {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) =
            size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()));
        let legend = self.legend(simulation, columns);
        let map_rows = usize::saturating_sub(rows, legend.len() + 2).max(1);
        // In colour, a character is two dots, one above the other.
        let dots_per_row = columns * if self.has_colour { 2 } else { 1 };
        let cells_per_dot = self.writers.len().div_ceil(dots_per_row * map_rows);
        let dots = self.dots(simulation, cells_per_dot);

        let cycle = simulation.world().resource::<Round>().cycle;
        let scale = crate::console::counted(cells_per_dot as u64, "cell");
        let mut lines = vec![format!("Cycle {cycle} of {}, {scale} a dot", self.max_cycles)];
        lines.extend(dots.chunks(dots_per_row).map(|dots| self.row(dots, columns)));
        lines.extend(legend);
        lines.push(footer.chars().take(columns).collect());
        lines.truncate(rows);
        lines
    }

    fn dots(&self, simulation: &Simulation, cells_per_dot: usize) -> Vec<Dot> {
        let latest = |cells: &[Option<(u64, u8)>]| match cells.iter().flatten().max() {
            Some(&(_, warrior)) => Dot::Written(warrior.into()),
            None => Dot::Untouched,
        };
        let mut dots: Vec<Dot> = self.writers.chunks(cells_per_dot).map(latest).collect();
        for (_, process) in CoreWar::processes(simulation.world()) {
            dots[process.pc as usize / cells_per_dot] =
                Dot::Running(process.owner.number() as usize);
        }
        dots
    }

    fn row(&self, dots: &[Dot], columns: usize) -> String {
        if !self.has_colour {
            return dots.iter().map(|dot| dot.letter()).collect();
        }
        let (mut row, mut last) = (String::new(), Style::new());
        for (column, upper) in dots.iter().take(columns).enumerate() {
            let lower = dots.get(column + columns).map(|lower| lower.colour().into());
            let style = upper.colour().on_default().bg_color(lower);
            if style != last {
                let reset = if lower.is_none() { last } else { Style::new() };
                let _ = write!(row, "{reset:#}{style}");
            }
            row.push('▀');
            last = style;
        }
        format!("{row}{last:#}")
    }

    fn legend(&self, simulation: &Simulation, columns: usize) -> Vec<String> {
        let standings =
            simulation.scenario().sides().iter().zip(CoreWar::standings(simulation.world()));
        let entries = standings.enumerate().map(|(warrior, (name, standing))| {
            let dot = Dot::Written(warrior);
            let key = match dot.colour().on_default() {
                style if self.has_colour => format!("{style}█{style:#}"),
                _ => dot.letter().to_string(),
            };
            let processes = match standing.processes {
                0 => "dead".to_owned(),
                count => count.to_string(),
            };
            let width = LEGEND_WIDTH - 10;
            format!("{key} {:width$.width$} {processes:>5}", printable(name))
        });
        let entries: Vec<String> = entries.collect();
        entries.chunks((columns / LEGEND_WIDTH).max(1)).map(|row| row.join("  ")).collect()
    }
}

impl Dot {
    fn colour(self) -> Ansi256Color {
        Ansi256Color(match self {
            Self::Untouched => UNTOUCHED,
            Self::Written(warrior) => COLOURS[warrior % COLOURS.len()].0,
            Self::Running(warrior) => COLOURS[warrior % COLOURS.len()].1,
        })
    }

    fn letter(self) -> char {
        match self {
            Self::Untouched => '.',
            Self::Written(warrior) => LETTERS[warrior].into(),
            Self::Running(_) => '*',
        }
    }
}
