//! Lists the campaign's files for `tickwright quest`, which must work with no files beside it.

use std::{env, fs, io, path::Path};

const QUESTS: &str = "scenarios/quest";
const CAMPAIGN: &str = "overdue";

fn main() -> io::Result<()> {
    // Cargo follows each included file by itself. This is for those that are added or removed.
    println!("cargo::rerun-if-changed={QUESTS}/{CAMPAIGN}");
    let mut files = Vec::new();
    list(CAMPAIGN, &mut files)?;
    files.sort();
    let path = |file: &str| {
        format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), {:?})", format!("/{QUESTS}/{file}"))
    };
    let files: String =
        files.iter().map(|file| format!("({file:?}, include_bytes!({})),", path(file))).collect();
    let code = format!("(include_str!({}), &[{files}])", path(&format!("{CAMPAIGN}.ron")));
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("campaign.rs"), code)
}

fn list(folder: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new(QUESTS).join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() { list(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
