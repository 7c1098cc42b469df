//! The `tickwright` command.

fn main() -> std::process::ExitCode {
    tickwright::main(tickwright::built_in_games())
}
