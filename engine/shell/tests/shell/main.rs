//! The shell, against real Bash and on its own.

#[cfg(target_os = "linux")]
mod against_bash;
#[cfg(target_os = "linux")]
mod bash;
mod completion;
mod generate;
mod limits;
mod state;

use tickwright_shell::{Access, Shell};

/// A home with a few files, beside some that the player must not harm.
fn computer() -> Shell {
    let mut shell = Shell::new("/home/ada").unwrap();
    for (path, text, access) in [
        ("/home/ada/notes.txt", "one\ntwo\n", Access::Writable),
        ("/home/ada/my plan.txt", "run\n", Access::Writable),
        ("/srv/code.txt", "1234\n", Access::ReadOnly),
    ] {
        shell.mount_file(path, text, access).unwrap();
    }
    shell.mount_folder("/home/ada/mail", Access::Writable).unwrap();
    shell.mount_folder("/root", Access::Private).unwrap();
    shell.mount_file("/root/key", "swordfish\n", Access::ReadOnly).unwrap();
    shell
}
