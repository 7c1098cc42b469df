//! `rm` and `rmdir`.

use crate::{
    options::{Options, Syntax},
    process::{Done, Process, Stop},
    quote,
    tree::{self, Errno},
};

const RM: Syntax = Syntax {
    letters: "frRv",
    long: &[("force", 'f'), ("recursive", 'r'), ("verbose", 'v')],
    others: "diI",
};
const RMDIR: Syntax = Syntax { letters: "", long: &[], others: "pv" };

pub(super) fn rm(process: &mut Process, words: &[String]) -> Done {
    let options = RM.parse(process, words)?;
    let force = options.has('f');
    if options.operands.is_empty() && !force {
        return Err(process.misuse("missing operand"));
    }
    for &typed in &options.operands {
        let name = quote::always(typed);
        match process.find(typed) {
            Err(Errno::Missing | Errno::NotFolder) if force => {}
            Err(errno) => process.fail(format!("cannot remove {name}: {errno}")),
            Ok(_) if process.is_folder(typed) && options.last_of("rR").is_none() => {
                process.fail(format!("cannot remove {name}: {}", Errno::IsFolder));
            }
            Ok(_) if matches!(tree::last_name(typed), "." | "..") => {
                process.fail(format!("refusing to remove '.' or '..' directory: skipping {name}"));
            }
            Ok(path) if path == "/" => {
                process.fail("it is dangerous to operate recursively on '/'");
                process.fail("use --no-preserve-root to override this failsafe");
            }
            Ok(path) => {
                process.keep_current_folder(&path)?;
                remove(process, &options, typed, &path)?;
            }
        }
    }
    Ok(())
}

/// Removes `path` with all that is in it, and says whether it is gone.
fn remove(process: &mut Process, options: &Options, shown: &str, path: &str) -> Result<bool, Stop> {
    let is_folder = process.shell.tree.is_folder(path);
    let names = if is_folder { process.list(path)? } else { Ok(Vec::new()) };
    let mut emptied = true;
    for name in names.iter().flatten() {
        emptied &= remove(process, options, &tree::join(shown, name), &tree::join(path, name))?;
    }
    if !emptied {
        return Ok(false);
    }
    let removed = names.and_then(|_| process.shell.tree.remove(path));
    let name = quote::always(shown);
    match removed {
        Err(errno) => process.fail(format!("cannot remove {name}: {errno}")),
        Ok(()) if options.has('v') => {
            process
                .print_line(format!("removed {}{name}", if is_folder { "directory " } else { "" }));
        }
        Ok(()) => {}
    }
    Ok(removed.is_ok())
}

pub(super) fn rmdir(process: &mut Process, words: &[String]) -> Done {
    let options = RMDIR.parse(process, words)?;
    if options.operands.is_empty() {
        return Err(process.misuse("missing operand"));
    }
    for typed in options.operands {
        let removed = match process.find(typed) {
            Err(errno) => Err(errno),
            Ok(_) if tree::last_name(typed) == "." => Err(Errno::Invalid),
            Ok(_) if tree::last_name(typed) == ".." => Err(Errno::NotEmpty),
            Ok(path) if path == "/" => Err(Errno::Busy),
            Ok(_) if !process.is_folder(typed) => Err(Errno::NotFolder),
            Ok(path) => {
                if process.shell.tree.under(&path).next().is_none() {
                    process.keep_current_folder(&path)?;
                }
                process.shell.tree.remove(&path)
            }
        };
        if let Err(errno) = removed {
            process.fail(format!("failed to remove {}: {errno}", quote::always(typed)));
        }
    }
    Ok(())
}
