//! `mkdir` and `touch`.

use crate::{
    limits::Meter,
    options::Syntax,
    process::{Done, Process, unsupported},
    quote,
    tree::{Access, Errno, Node},
};

const MKDIR: Syntax =
    Syntax { letters: "pv", long: &[("parents", 'p'), ("verbose", 'v')], others: "mZ" };
const TOUCH: Syntax = Syntax { letters: "", long: &[], others: "acdfhmrt" };

pub(super) fn make_folder(process: &mut Process, typed: &str) -> Result<(), Errno> {
    let path = process.locate(typed)?;
    process.shell.tree.create(&path, Node::folder(Access::Writable))
}

pub(super) fn mkdir(process: &mut Process, words: &[String]) -> Done {
    let options = MKDIR.parse(process, words)?;
    if options.operands.is_empty() {
        return Err(process.misuse("missing operand"));
    }
    let parents = options.has('p');
    for &operand in &options.operands {
        let slashes = operand.trim_end_matches('/').match_indices('/');
        let above =
            slashes.map(|(at, _)| &operand[..at]).filter(|above| parents && !above.is_empty());
        for typed in above.chain([operand]) {
            process.line.meter.charge(typed.len(), Meter::BYTE)?;
            let is_last = typed.len() == operand.len();
            let errno = match make_folder(process, typed) {
                Ok(()) => {
                    if options.has('v') {
                        process.print_line(format!(
                            "mkdir: created directory {}",
                            quote::always(typed)
                        ));
                    }
                    continue;
                }
                Err(Errno::Exists) if parents && is_last && process.is_folder(typed) => continue,
                Err(Errno::Exists) if !is_last => match process.find(&format!("{typed}/.")) {
                    Ok(_) => continue,
                    Err(errno) => errno,
                },
                Err(errno) => errno,
            };
            process.fail(format!("cannot create directory {}: {errno}", quote::prose(typed)));
            break;
        }
    }
    Ok(())
}

pub(super) fn touch(process: &mut Process, words: &[String]) -> Done {
    let options = TOUCH.parse(process, words)?;
    if options.operands.is_empty() {
        return Err(process.misuse("missing file operand"));
    }
    for typed in options.operands {
        if typed == "-" {
            return Err(unsupported("touching the output (-)"));
        }
        let name = quote::always(typed);
        match process.shell.tree.open(&process.shell.folder, typed, false) {
            Ok(_) => {}
            Err(Errno::IsFolder) => {
                match process.find(typed).map(|path| process.shell.tree.get(&path)) {
                    Ok(Some(Node { access: Access::Writable, .. })) => {}
                    found => process.fail(format!(
                        "setting times of {name}: {}",
                        found.err().unwrap_or(Errno::Denied)
                    )),
                }
            }
            Err(errno) => process.fail(format!("cannot touch {name}: {errno}")),
        }
    }
    Ok(())
}
