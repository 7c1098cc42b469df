//! Ctrl-C, a kill and a full disk.

use std::{
    fs,
    os::unix::process::ExitStatusExt,
    process::{Child, Command, Output, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{
    sandbox::{Sandbox, assert_has},
    support::{ARMOR, assert_same_files, partials, sandbox},
};

/// Starts a command, and waits until `is_under_way`. `None` if it ended first.
fn start(sandbox: &Sandbox, line: &str, is_under_way: impl Fn() -> bool) -> Option<Child> {
    let mut command = sandbox.command(line);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        if is_under_way() {
            return Some(child);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    None
}

fn stop(child: Child, signal: Signal) -> Output {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap()
}

fn saved_bytes(sandbox: &Sandbox) -> u64 {
    partials(sandbox).iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
}

/// Runs where no file may pass `blocks` × 512 bytes, so that a write is cut short and then fails.
fn on_small_disk(sandbox: &Sandbox, blocks: u32, line: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tickwright")]).current_dir(sandbox.path(""));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    output
}

fn resumed_after(err: &str) -> u64 {
    let (_, rest) = err.split_once("Resuming after ").expect(err);
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_sweep_resumes_after_a_signal_to_the_same_bytes() {
    let sandbox = sandbox();
    let sweep = format!("sweep shot.ron --seeds 0..1500 --vary {ARMOR}=5,15 --threads 1");
    let whole = sandbox.run(0, &format!("{sweep} --out whole.jsonl --report whole.html")).out;
    for (signal, format) in
        [(Signal::INT, "jsonl"), (Signal::KILL, "csv"), (Signal::TERM, "parquet")]
    {
        let line = format!("{sweep} --out rows.{format} --report page.html");
        let is_stopped = |_| {
            let _ = fs::remove_file(sandbox.path(&format!("rows.{format}")));
            let child = start(&sandbox, &line, || saved_bytes(&sandbox) > 1000);
            child.is_some_and(|it| stop(it, signal).status.signal() == Some(signal.as_raw()))
                && !sandbox.path(&format!("rows.{format}")).exists()
        };
        assert!((0..20).any(is_stopped), "the sweep always finished first");

        let resumed = sandbox.run(0, &line);
        assert!(resumed_after(&resumed.err) > 0 && resumed.out == whole);
        sandbox.run(0, &format!("merge whole.jsonl --out expected.{format}"));
        assert_same_files(&sandbox, &format!("expected.{format}"), &format!("rows.{format}"));
        assert_same_files(&sandbox, "whole.html", "page.html");
        assert!(partials(&sandbox).is_empty());
    }
}

#[test]
fn ctrl_c_saves_every_run_and_a_sweep_has_its_file_to_itself() {
    let sandbox = sandbox();
    for output in ["--totals totals", "--out rows"] {
        let line = format!("sweep shot.ron --seeds 0..9000000000 --threads 1 {output}");
        let _ = fs::remove_file(sandbox.path("totals"));
        let has_saved = || {
            sandbox.path("totals").exists() || output == "--out rows" && saved_bytes(&sandbox) > 0
        };
        let child = start(&sandbox, &line, has_saved).unwrap();
        let second = (output == "--out rows").then(|| sandbox.command(&line).output().unwrap());
        let err = String::from_utf8(stop(child, Signal::INT).stderr).unwrap();
        assert_has(&err, "run the same sweep again to resume");
        if let Some(second) = second {
            assert_has(&String::from_utf8_lossy(&second.stderr), "another command is writing it");
        } else {
            assert_has(&sandbox.run(2, "merge totals").err, "its sweep is not finished");
            let other = sandbox.run(2, "sweep shot.ron --seeds 0..5 --totals totals");
            assert_has(&other.err, "the file holds totals of other seeds");
        }
        let again = String::from_utf8(on_small_disk(&sandbox, 0, &line).stderr).unwrap();
        assert_has(&err, &format!("Stopped after {} run", resumed_after(&again)));
    }
}

#[test]
fn a_full_disk_keeps_the_rows_and_the_older_file() {
    let sandbox = sandbox();
    for name in ["rows.csv", "rows.jsonl"] {
        let line = format!("sweep hostile.ron --precision 9% --vary max_ticks=2,99 --out {name}");
        let whole = sandbox.run(0, &line).out;
        let bytes = sandbox.read(name);
        sandbox.write(name, "older");
        for blocks in [3, 20, 30] {
            let err = String::from_utf8(on_small_disk(&sandbox, blocks, &line).stderr).unwrap();
            assert!(err.contains("cannot write") && err.contains("again to resume"), "{err}");
        }
        assert_eq!(sandbox.text(name), "older");
        let rows_kept = fs::read_to_string(&partials(&sandbox)[0]).unwrap().matches('\n').count();
        let resumed = sandbox.run(0, &line);
        assert_eq!(resumed_after(&resumed.err), rows_kept as u64 - u64::from(name == "rows.csv"));
        assert!(resumed.out == whole && sandbox.read(name) == bytes);
        assert!(partials(&sandbox).is_empty());
    }
}

#[test]
fn rows_that_end_at_any_byte_are_taken_up() {
    let sandbox = sandbox();
    for name in ["rows.csv", "rows.jsonl"] {
        let line = format!("sweep shot.ron --seeds 0..3 --out {name}");
        on_small_disk(&sandbox, 0, &line);
        let partial = partials(&sandbox).remove(0);
        sandbox.run(0, &line);
        let whole = sandbox.read(name);
        let ends = (0..whole.len()).filter(|&at| whole[at] == b'\n');
        for length in ends.flat_map(|end| end - 2..end + 3).filter(|&it| it <= whole.len()) {
            fs::write(&partial, &whole[..length]).unwrap();
            sandbox.run(0, &line);
            assert!(sandbox.read(name) == whole, "{name} cut at {length}");
        }
    }
}

#[test]
fn another_sweep_does_not_take_up_the_rows() {
    let sandbox = sandbox();
    let line = "sweep shot.ron --seeds 0..50 --out rows";
    on_small_disk(&sandbox, 2, line);
    let other = sandbox.run(0, &format!("{line} --set {ARMOR}=2"));
    assert!(!other.err.contains("Resuming") && other.err.contains("another sweep left"));

    let partial = partials(&sandbox).remove(0);
    let rows = fs::read_to_string(&partial).unwrap();
    fs::write(&partial, rows.replacen(r#""ticks":1"#, r#""ticks":2"#, 1)).unwrap();
    assert_has(&sandbox.run(2, line).err, "seed 0 now gives another result");
}

#[test]
fn results_are_printed_even_if_the_report_does_not_fit() {
    let sandbox = sandbox();
    let output = on_small_disk(&sandbox, 1, "sweep shot.ron --seeds 0..50 --report page.html");
    assert_eq!(output.stdout, sandbox.run(0, "sweep shot.ron --seeds 0..50").out.as_bytes());
    assert!(partials(&sandbox).is_empty() && !sandbox.path("page.html").exists());
}

#[test]
fn an_interrupted_comparison_leaves_nothing() {
    let sandbox = sandbox();
    let line = format!("compare shot.ron --set-b {ARMOR}=2 --seeds 0..9000000000 --flips flips");
    let has_begun = || sandbox.path("flips.new.partial").exists();
    let output = stop(start(&sandbox, &line, has_begun).unwrap(), Signal::INT);
    assert_eq!(output.status.signal(), Some(Signal::INT.as_raw()));
    assert!(partials(&sandbox).is_empty() && !sandbox.path("flips").exists());
}
