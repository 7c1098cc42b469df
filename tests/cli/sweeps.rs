//! `sweep`.

use crate::sandbox::Sandbox;

#[test]
fn the_table_gives_rates_with_intervals() {
    insta::assert_snapshot!(Sandbox::new().run(0, "sweep fury_v_riders.ron --seeds 0..1_000").out);
}

#[test]
fn results_and_rows_do_not_depend_on_threads() {
    let sandbox = Sandbox::new();
    let sweep = |threads| {
        let summary = sandbox.json(
            0,
            &format!("sweep warlords_v_furies.ron --seeds 10..2010 --threads {threads} --out rows"),
        );
        (summary, String::from_utf8(sandbox.read("rows")).unwrap())
    };
    let (summary, rows) = sweep(1);
    assert!(
        sweep(2) == (summary.clone(), rows.clone()) && sweep(8) == (summary.clone(), rows.clone())
    );

    assert_eq!(summary["runs"], rows.lines().count());
    assert_eq!(summary["draws"], rows.matches(r#""winner":null"#).count());
    assert_eq!(summary["wins"]["Furies"], rows.matches(r#""winner":"Furies""#).count());
    assert_eq!(
        rows.lines().nth(1234).unwrap(),
        sandbox.json(0, "run warlords_v_furies.ron --seed 1244").to_string()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_is_written_to_and_a_full_one_is_an_error() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run(0, "sweep solar.ron --seeds 0..3 --json --out /dev/stdout").out.lines().count(),
        4
    );
    for line in [
        "sweep solar.ron --seeds 0..3 --out /dev/full",
        "run solar.ron --seed 1 --record /dev/full",
    ] {
        crate::sandbox::assert_has(&sandbox.run(2, line).err, "/dev/full: cannot write");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_standard_output_goes_to_is_added_to() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "kept\n");
    let log = std::fs::File::options().append(true).open(sandbox.path("log")).unwrap();
    assert!(
        sandbox
            .command("sweep solar.ron --seeds 0..3 --json --out /dev/stdout")
            .stdout(log)
            .status()
            .unwrap()
            .success()
    );
    let log = String::from_utf8(sandbox.read("log")).unwrap();
    assert!(log.starts_with("kept\n") && log.lines().count() == 5, "{log}");
}
