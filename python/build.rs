//! Gathers the built-in scenarios for the wheel, and names this build's source for Ray's workers.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

/// The scenarios, and the files that they reach by relative paths.
const SHIPPED: [&str; 3] = ["scenarios", "engine/corewar/warriors", "services/bots/examples"];
/// The code that decides what a worker answers.
const DECISIVE: [&str; 4] = ["engine", "plugins/lua/src", "python/src", "src"];

fn main() -> io::Result<()> {
    let data = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("data");
    if data.exists() {
        fs::remove_dir_all(&data)?;
    }
    for file in files_under(&SHIPPED)? {
        fs::create_dir_all(data.join(&file).with_file_name(""))?;
        fs::copy(Path::new("..").join(&file), data.join(&file))?;
    }

    // FNV-1a, blind to the line ends that a checkout chooses.
    let mut digest = 0xcbf2_9ce4_8422_2325_u64;
    for file in files_under(&DECISIVE)?.iter().filter(|file| file.ends_with(".rs")) {
        for byte in fs::read(Path::new("..").join(file))?.into_iter().filter(|&byte| byte != b'\r')
        {
            digest = (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    println!("cargo::rustc-env=TICKWRIGHT_SOURCE_DIGEST={digest:016x}");
    Ok(())
}

/// Paths from the repository's root, in order, without what belongs to tests.
fn files_under(folders: &[&str]) -> io::Result<Vec<String>> {
    folders.iter().for_each(|folder| println!("cargo::rerun-if-changed=../{folder}"));
    let (mut pending, mut files) = (Vec::from_iter(folders.iter().map(|&f| f.to_owned())), vec![]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(Path::new("..").join(&folder))? {
            let entry = entry?;
            let path = format!("{folder}/{}", entry.file_name().display());
            if !entry.path().is_dir() {
                files.push(path);
            } else if !matches!(entry.file_name().to_str(), Some("snapshots" | "tests")) {
                pending.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
