//! The commands, by name.

mod base64;
mod cat;
mod copy;
mod create;
mod echo;
mod ends;
mod find;
mod grep;
mod ls;
mod remove;
mod session;
mod sort;
mod tr;
mod uniq;
mod wc;

use crate::{
    manual,
    process::{Done, Process, unsupported},
    tree::Errno,
};

type Run = fn(&mut Process, &[String]) -> Done;

const COMMANDS: [(&str, Run); 28] = [
    ("base64", base64::base64),
    ("cat", cat::cat),
    ("cd", session::cd),
    ("clear", session::clear),
    ("cp", copy::cp),
    ("echo", echo::echo),
    ("exit", session::exit),
    ("false", session::fail),
    ("find", find::find),
    ("grep", grep::grep),
    ("head", ends::head),
    ("help", manual::help),
    ("history", session::history),
    ("ls", ls::ls),
    ("man", manual::man),
    ("mkdir", create::mkdir),
    ("mv", copy::mv),
    ("pwd", session::pwd),
    ("rm", remove::rm),
    ("rmdir", remove::rmdir),
    ("sort", sort::sort),
    ("tail", ends::tail),
    ("touch", create::touch),
    ("tr", tr::tr),
    ("true", |_, _| Ok(())),
    ("uniq", uniq::uniq),
    ("wc", wc::wc),
    ("whoami", session::whoami),
];

/// Any Bash has these, so "command not found" would be untrue.
const OTHER_BUILTINS: &str = ". : [ alias bg bind break builtin caller command compgen complete \
    compopt continue declare dirs disown enable eval exec export fc fg getopts hash jobs kill let \
    local logout mapfile popd printf pushd read readarray readonly return set shift shopt source \
    suspend test times trap type typeset ulimit umask unalias unset wait";

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, _)| name)
}

pub(crate) fn run(process: &mut Process, name: &str, arguments: &[String]) -> Done {
    if let Some((_, run)) = COMMANDS.iter().find(|(known, _)| *known == name) {
        let builtin = matches!(name, "cd" | "echo" | "exit" | "help" | "history" | "pwd");
        process.name = if builtin { format!("bash: {name}") } else { name.to_owned() };
        return run(process, arguments);
    }
    if OTHER_BUILTINS.split(' ').any(|builtin| builtin == name) || name.starts_with('%') {
        return Err(unsupported("this part of Bash"));
    }
    if !name.contains('/') {
        process.failure = 127;
        return Err(process.fatal(format!("{name}: command not found")));
    }
    // No file here may be run.
    let errno = match process.find(name) {
        Ok(_) if process.is_folder(name) => Errno::IsFolder,
        Ok(_) => Errno::Denied,
        Err(errno) => errno,
    };
    process.failure = if errno == Errno::Missing { 127 } else { 126 };
    Err(process.fatal(format!("{name}: {errno}")))
}
