//! `tickwright bots` as a program of its own, for a machine that needs nothing else.

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    bots: tickwright_bots::Bots,

    /// Print results as JSON, one object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

fn main() -> ExitCode {
    let Arguments { bots, json } = Arguments::parse();
    match bots.execute(json) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
