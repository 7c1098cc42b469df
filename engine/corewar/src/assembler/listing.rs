//! The listing and the load file, byte for byte as pMARS 0.9.4 prints them.

use super::Assembly;
use crate::{Instruction, Settings, Warrior};

impl Assembly {
    /// What pMARS prints for a warrior unless given `-b`, with the empty line that ends it.
    ///
    /// These are bytes because the name and author keep the file's encoding.
    pub fn listing(&self, settings: &Settings) -> Vec<u8> {
        let Warrior { code, start, .. } = &self.warrior;
        let mut body = String::new();
        if starts_inside(&self.warrior) && !settings.icws88 {
            body += "       ORG      START\n";
        }
        for (address, columns) in (0..).zip(self.rows(settings)) {
            let label = if address == *start { "START" } else { "" };
            body += &format!("{label:<6} {columns}\n");
        }
        body += end_88(&self.warrior, settings);
        let length = format!("\" (length {}) by \"", code.len());
        let (name, author) = (self.name_bytes.as_slice(), self.author_bytes.as_slice());
        [b"Program \"", name, length.as_bytes(), author, b"\"\n\n", body.as_bytes(), b"\n"].concat()
    }

    /// What pMARS prints for a warrior with `-A`: plain instructions between `ORG` and `END`.
    pub fn load_file(&self, settings: &Settings) -> String {
        let mut text = format!("       ORG {:>10}\n", self.warrior.start);
        for columns in self.rows(settings) {
            text += &format!("       {columns}\n");
        }
        text += end_88(&self.warrior, settings);
        if let Some(pin) = self.warrior.pin {
            text += &format!("       PIN {pin:>10}\n");
        }
        text + "       END\n"
    }

    fn rows(&self, settings: &Settings) -> impl Iterator<Item = String> {
        (0..).zip(&self.warrior.code).map(|(address, instruction)| {
            let mark = if self.breakpoints.binary_search(&address).is_ok() { 'T' } else { ' ' };
            format!("{}    {mark}", columns(instruction, settings))
        })
    }
}

fn starts_inside(warrior: &Warrior) -> bool {
    (warrior.start as usize) < warrior.code.len()
}

fn end_88(warrior: &Warrior, settings: &Settings) -> &'static str {
    if settings.icws88 && starts_inside(warrior) { "       END      START\n" } else { "" }
}

fn columns(instruction: &Instruction, settings: &Settings) -> String {
    let (dot, modifier) =
        if settings.icws88 { (' ', "") } else { ('.', instruction.modifier.name()) };
    let [a, b] = instruction.signed_fields(settings.core_size);
    let (a_mode, b_mode) = (instruction.a_mode.symbol(), instruction.b_mode.symbol());
    format!("{}{dot}{modifier:<2} {a_mode}{a:>6}, {b_mode}{b:>6}", instruction.opcode.name())
}
