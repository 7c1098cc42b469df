//! A pMARS fault that published warriors depend on: after the word `start7`, `dat#9` is `dat#97`.
//!
//! pMARS acts as if each word overwrote the start of one buffer. An opcode that runs into its
//! operands and on to the end of the line is not cut off there, so older characters extend it.

/// pMARS reads no longer line than this.
const CAPACITY: usize = 256;

pub(crate) struct Leftovers([u8; CAPACITY]);

impl Leftovers {
    pub fn new() -> Self {
        Self([0; CAPACITY])
    }

    pub fn note_word(&mut self, word: &str) {
        if word.len() < CAPACITY {
            self.0[..word.len()].copy_from_slice(word.as_bytes());
            self.0[word.len()] = 0;
        }
    }

    /// Notes a statement without blanks, and returns the digits that pMARS would add to it.
    /// Other leftovers make pMARS refuse the line, which is not worth copying.
    pub fn note_unended(&mut self, statement: &str) -> Option<&str> {
        let (head, tail) = self.0.split_at_mut_checked(statement.len())?;
        head.copy_from_slice(statement.as_bytes());
        let digits = tail.split(|&byte| byte == 0).next()?;
        str::from_utf8(digits).ok().filter(|_| digits.iter().all(u8::is_ascii_digit))
    }
}
