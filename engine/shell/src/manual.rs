//! `man`, `help` and `--help`: a beginner's page for each command.

use crate::process::{Done, Process, Stop, unsupported};

/// Each page follows a line `== name`.
const PAGES: &str = include_str!("manual.txt");

fn page(name: &str) -> Option<&'static str> {
    PAGES.split("== ").find_map(|page| page.strip_prefix(name)?.strip_prefix('\n'))
}

/// Answers `--help`.
pub(crate) fn show_own(process: &mut Process) -> Stop {
    let name = process.name.trim_start_matches("bash: ");
    process.print(page(name).unwrap_or_default());
    Stop::Exit
}

pub(crate) fn man(process: &mut Process, names: &[String]) -> Done {
    if names.is_empty() {
        process.print_error("What manual page do you want?\nFor example, try 'man man'.");
        process.status = 1;
    }
    for name in names {
        if name == "--help" {
            return Err(show_own(process));
        } else if name.starts_with('-') {
            return Err(unsupported(format!("the option {name}")));
        } else if let Some(page) = page(name) {
            process.print(page);
        } else {
            process.print_error(format!("No manual entry for {name}"));
            process.status = 16;
        }
    }
    Ok(())
}

pub(crate) fn help(process: &mut Process, names: &[String]) -> Done {
    if names.is_empty() { Err(show_own(process)) } else { man(process, names) }
}
