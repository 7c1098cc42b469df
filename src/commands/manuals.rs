//! `completions` and `man`: the command line's description, for a shell and for `man`.

use std::path::{Path, PathBuf};

use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;
use tickwright_core::Result;

use crate::{
    console::{Console, counted},
    failure::{Fallible, Status},
    files,
};

/// Print a script that completes these commands in a shell
#[derive(Args)]
#[command(after_help = "Example: source <(tickwright completions bash)")]
pub(super) struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(&self, mut root: Command, console: &mut Console) -> Fallible<Status> {
        let (name, mut script) = (root.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut root, name, &mut script);
        let script = String::from_utf8_lossy(&script);
        if console.json {
            console.json_line(&json!({ "shell": self.shell.to_string(), "script": script }))?;
        } else {
            script.lines().try_for_each(|line| console.line(line))?;
        }
        Ok(Status::Done)
    }
}

/// Write a man page for each command
#[derive(Args)]
#[command(after_help = "Example: tickwright man ~/.local/share/man/man1")]
pub(super) struct Man {
    /// The folder to write them in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Man {
    pub(super) fn execute(&self, root: Command, console: &mut Console) -> Fallible<Status> {
        let (mut root, mut written) = (root.disable_help_subcommand(true), Vec::new());
        root.build();
        write_pages(&root, &self.folder, &mut written)?;
        if console.json {
            console.json_line(&json!({ "files": written }))?;
        } else {
            let pages = counted(written.len() as u64, "page");
            console.line(format!("Wrote {pages} in {}", self.folder.display()))?;
        }
        Ok(Status::Done)
    }
}

fn write_pages(command: &Command, folder: &Path, written: &mut Vec<String>) -> Result<()> {
    // clap_mangen would call the examples "extra", and break their lines anywhere.
    let page = clap_mangen::Man::new(command.clone().after_help(None::<&str>));
    let (path, mut bytes) = (folder.join(page.get_filename()), Vec::new());
    page.render(&mut bytes).map_err(|cause| files::cannot_write(&path, &cause))?;
    if let Some(examples) = command.get_after_help() {
        let lines =
            examples.to_string().replace('\\', "\\e").replace('-', "\\-").replace('\n', "\n\\&");
        let heading = if lines.contains("Example") { "EXAMPLES" } else { "NOTES" };
        bytes.extend(format!(".SH {heading}\n.nf\n\\&{lines}\n.fi\n").bytes());
    }
    files::write_with_folders(&path, &bytes)?;
    written.push(path.display().to_string());
    (command.get_subcommands().filter(|inner| !inner.is_hide_set()))
        .try_for_each(|inner| write_pages(inner, folder, written))
}
