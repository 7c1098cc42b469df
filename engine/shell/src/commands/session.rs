//! The commands that concern the session rather than files.

use std::mem::replace;

use crate::{
    manual,
    options::{Syntax, number},
    process::{Done, Process, Stop, unsupported},
    quote,
};

/// A builtin's operands. It has no options but `--help`.
fn operands<'a>(process: &mut Process, words: &'a [String]) -> Result<&'a [String], Stop> {
    match words.first().map(String::as_str) {
        Some("--") => Ok(&words[1..]),
        Some("--help") => Err(manual::show_own(process)),
        Some(word) if word.starts_with('-') && word != "-" => {
            Err(unsupported(format!("the option {word}")))
        }
        _ => Ok(words),
    }
}

pub(super) fn cd(process: &mut Process, words: &[String]) -> Done {
    let (typed, announce) = match operands(process, words)? {
        [] => (process.shell.home.clone(), false),
        [back] if back == "-" && process.shell.previous_folder.is_empty() => {
            return Err(process.fatal("OLDPWD not set"));
        }
        [back] if back == "-" => (process.shell.previous_folder.clone(), true),
        [typed] if typed.is_empty() => (".".into(), false),
        [typed] => (typed.clone(), false),
        _ => return Err(process.fatal("too many arguments")),
    };
    let entered =
        process.find(&typed).and_then(|path| process.shell.tree.enter(&path).map(|()| path));
    let folder = entered.map_err(|errno| process.fatal(format!("{typed}: {errno}")))?;
    if announce {
        process.print_line(&folder);
    }
    process.shell.previous_folder = replace(&mut process.shell.folder, folder);
    Ok(())
}

pub(super) fn pwd(process: &mut Process, words: &[String]) -> Done {
    operands(process, words)?;
    process.print_line(process.shell.folder.clone());
    Ok(())
}

pub(super) fn whoami(process: &mut Process, words: &[String]) -> Done {
    let options = Syntax { letters: "", long: &[], others: "" }.parse(process, words)?;
    if let Some(extra) = options.operands.first() {
        return Err(process.misuse(format!("extra operand {}", quote::prose(extra))));
    }
    process.print(format!("{}\n", process.shell.user()));
    Ok(())
}

pub(super) fn history(process: &mut Process, words: &[String]) -> Done {
    if words == ["-c"] {
        process.shell.history.clear();
        process.shell.forgotten = 0;
        return Ok(());
    }
    let kept = process.shell.history.len();
    let count = match operands(process, words)? {
        [] => kept,
        [count] => number(count)
            .ok_or_else(|| process.fatal(format!("{count}: numeric argument required")))?,
        _ => return Err(unsupported("more than one number")),
    };
    let numbered = (process.shell.forgotten + 1..).zip(&process.shell.history);
    let shown = numbered.skip(kept.saturating_sub(count));
    process.print(shown.map(|(number, line)| format!("{number:5}  {line}\n")).collect::<String>());
    Ok(())
}

pub(super) fn clear(process: &mut Process, words: &[String]) -> Done {
    if !operands(process, words)?.is_empty() || !process.prints_to_screen() {
        return Err(unsupported("clearing anything but the screen"));
    }
    process.line.screen.clear();
    process.line.reply.clear = true;
    Ok(())
}

pub(super) fn exit(process: &mut Process, words: &[String]) -> Done {
    process.status = match operands(process, words)? {
        [] => process.shell.status,
        [status] => status.parse::<i64>().map(|status| status as u8).unwrap_or_else(|_| {
            process.warn(format!("{status}: numeric argument required"));
            2
        }),
        _ => return Err(unsupported("more than one status")),
    };
    process.line.reply.exit = true;
    Ok(())
}

pub(super) fn fail(process: &mut Process, _: &[String]) -> Done {
    process.status = 1;
    Ok(())
}
