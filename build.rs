//! Lists the files of scenarios/ for src/shelf.rs: the command must work with no files beside it.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    // Cargo follows each included file by itself. This is for those that are added or removed.
    println!("cargo::rerun-if-changed=scenarios");
    let mut files = Vec::new();
    list("scenarios", &mut files)?;
    files.sort();
    let entry = |file: &String| {
        format!("({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), '/', {file:?}))),")
    };
    let code = format!("&[{}]", String::from_iter(files.iter().map(entry)));
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("shelf.rs"), code)
}

fn list(folder: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().display());
        if !entry.path().is_dir() {
            files.push(path);
        } else if entry.file_name() != "snapshots" {
            list(&path, files)?;
        }
    }
    Ok(())
}
