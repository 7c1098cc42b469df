//! The turn's use of the shell.

use tickwright_core::Skill;
use tickwright_shell::{Access, Shell};

use super::{
    stages::Change,
    state::HERO,
    turn::{By, Turn},
};

pub(super) const TYPE: Skill = Skill::new("type");
const MOUNT: Skill = Skill::new("mount");

/// Of a longer output the screen keeps the end, as a terminal's scrollback does.
const PRINTED_BYTES_MAX: usize = 32 << 10;
/// What loading and saving the files costs a script, in ops.
const FUEL_PER_USE: u32 = 200;

impl Turn<'_> {
    /// Gives `None` if the stored files make no sense, as after a change by hand.
    pub(super) fn use_computer<R>(
        &mut self,
        by: By,
        work: impl FnOnce(&mut Shell) -> R,
    ) -> Option<R> {
        self.fuel = self.fuel.saturating_sub(FUEL_PER_USE);
        let mut saved = self.saved.take().unwrap_or_else(|| self.computer.saved());
        let mut shell = Shell::load(&self.story.computer.home, &saved).ok()?;
        let result = work(&mut shell);
        shell.save(&mut saved);
        self.emit(by, Change::Computer(Box::new(saved.clone())));
        for (slot, probe) in &self.story.computer.probes {
            if let Some(answer) = probe.of_files(&shell, &saved) {
                self.set(by, *slot, answer.into());
            }
        }
        self.saved = Some(saved);
        Some(result)
    }

    pub(super) fn log_in(&mut self, by: By) {
        self.emit(by, Change::ClearScreen);
        let greeting = self.now.render(self.story, &self.story.computer.greeting);
        if !greeting.is_empty() {
            self.emit(by, Change::Print(format!("{}\n", greeting.trim_end())));
        }
    }

    /// Whether the line leaves the shell.
    pub(super) fn run_line(&mut self, line: &str) -> bool {
        let by = (HERO, TYPE);
        let ran = self.use_computer(by, |shell| (shell.prompt(), shell.run(line)));
        let Some((prompt, reply)) = ran else { return true };
        let output = &reply.screen;
        let output =
            &output[output.ceil_char_boundary(output.len().saturating_sub(PRINTED_BYTES_MAX))..];
        if reply.clear {
            self.emit(by, Change::ClearScreen);
            self.emit(by, Change::Print(output.to_owned()));
        } else {
            self.emit(by, Change::Print(format!("{prompt}{line}\n{output}")));
        }
        for (slot, probe) in &self.story.computer.probes {
            if let Some(answer) = probe.of_line(line, &reply) {
                self.set(by, *slot, answer.into());
            }
        }
        reply.exit
    }

    /// A file keeps its access, and stays as it was if it would grow past the limit.
    pub(super) fn write(&mut self, by: By, path: &str, text: &str, append: bool) {
        self.use_computer(by, |shell| {
            let old = shell.read(path).filter(|_| append).unwrap_or_default();
            let text = format!("{old}{text}");
            let access = shell.access(path).filter(|_| shell.read(path).is_some());
            shell.mount_file(path, &text, access.unwrap_or(Access::ReadOnly))
        });
    }

    pub(super) fn mount_drives(&mut self) {
        for drive in &self.story.computer.drives {
            if self.now.values[drive.mounted] == 0 && self.now.holds(self.story, &drive.when) {
                let by = self.by(drive.mounted, MOUNT);
                self.set(by, drive.mounted, 1);
                self.use_computer(by, |shell| {
                    drive.files.iter().try_for_each(|file| file.apply(shell))
                });
            }
        }
    }
}
