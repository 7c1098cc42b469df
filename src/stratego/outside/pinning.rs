//! Makes a plugin's `srand(time(NULL))` take its seed from the game's. Without this no match would
//! repeat, and all games that start within one second would be the same game.
#![expect(unsafe_code, reason = "the C library's generator has no safe interface")]

use std::{
    ffi::c_uint,
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
    path::Path,
    sync::atomic::{AtomicU32, Ordering},
    time::SystemTime,
};

static NEXT_SEED: AtomicU32 = AtomicU32::new(0);

/// Points the loaded plugin's import of `srand` at ours. Where the system forbids that, the plugin
/// plays on with the clock.
pub(super) fn pin(file: &Path, seed: u32) {
    NEXT_SEED.store(seed.wrapping_add(1), Ordering::Relaxed);
    let _ = redirect(file, libc::srand as *const () as usize, pinned_srand as *const () as usize);
}

/// A seed that is not the time is the plugin's own choice, and stays.
extern "C" fn pinned_srand(seed: c_uint) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as c_uint;
    let is_the_time = now.abs_diff(seed) <= 60;
    let seed = if is_the_time { NEXT_SEED.fetch_add(1, Ordering::Relaxed) } else { seed };
    // SAFETY: this is the call that the plugin meant to make.
    unsafe { libc::srand(seed) };
}

/// Replaces each pointer to `old` in the data that is mapped from `file`. Going through
/// `/proc/self/mem` reaches an import table that the loader has made read-only.
fn redirect(file: &Path, old: usize, new: usize) -> io::Result<()> {
    const WORD: usize = size_of::<usize>();
    let file = fs::canonicalize(file)?;
    let memory = File::options().read(true).write(true).open("/proc/self/mem")?;
    let maps = fs::read("/proc/self/maps")?;
    for (start, end) in String::from_utf8_lossy(&maps).lines().filter_map(|map| data_of(&file, map))
    {
        let mut bytes = vec![0; (end - start) as usize];
        memory.read_exact_at(&mut bytes, start)?;
        for (address, word) in (start..).step_by(WORD).zip(bytes.chunks(WORD)) {
            if word == old.to_ne_bytes() {
                memory.write_all_at(&new.to_ne_bytes(), address)?;
            }
        }
    }
    Ok(())
}

/// The addresses in `START-END MODE OFFSET DEVICE INODE PATH`, if that maps data of `file`.
fn data_of(file: &Path, map: &str) -> Option<(u64, u64)> {
    let (range, rest) = map.split_once(' ')?;
    let is_data = rest.starts_with("r--") || rest.starts_with("rw-");
    let is_of_file = rest[rest.find('/')?..] == file.to_string_lossy();
    let (start, end) = range.split_once('-').filter(|_| is_data && is_of_file)?;
    u64::from_str_radix(start, 16).ok().zip(u64::from_str_radix(end, 16).ok())
}
