//! JSON, which is how values enter and leave a script.

mod reading;
mod writing;

use std::fmt;

use mlua::{Table, Value};
pub(crate) use reading::decode;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
pub(crate) use writing::encode;

/// Up to here a double holds every integer.
const EXACT_MAX: u64 = 1 << 53;
const DEPTH_MAX: usize = 100;

/// JSON text, on one line, that a script can be given without loss.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Json(Box<str>);

impl Json {
    /// The longest text that a script may produce, in bytes.
    pub(crate) const OUTPUT_BYTES_MAX: usize = 1 << 20;

    /// Checks `text`, and drops its blanks. Refuses an integer beyond ±2⁵³, which Lua would round,
    /// and nesting deeper than 100.
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        reading::check(text).map_err(|cause| cause.to_string())?;
        let (mut compact, mut rest, mut depth) = (Vec::with_capacity(text.len()), text, 0);
        while let Some(first) = rest.first() {
            let (token, after) = rest.split_at(token_length(rest));
            match first {
                b'[' | b'{' if depth == DEPTH_MAX => {
                    return Err(format!("values are nested more than {DEPTH_MAX} deep"));
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                b'-' | b'0'..=b'9' if token.len() >= 16 => check_exact(token)?,
                _ => {}
            }
            if !first.is_ascii_whitespace() {
                compact.extend_from_slice(token);
            }
            rest = after;
        }
        String::from_utf8(compact).map(|text| Self(text.into())).map_err(|cause| cause.to_string())
    }

    /// The JSON for a value.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, String> {
        Self::parse(&serde_json::to_vec(value).map_err(|cause| cause.to_string())?)
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Of a string, a number or else one byte, in valid JSON.
fn token_length(text: &[u8]) -> usize {
    match text[0] {
        b'"' => {
            let mut at = 1;
            while text[at] != b'"' {
                at += if text[at] == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        b'-' | b'0'..=b'9' => text
            .iter()
            .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))
            .count(),
        _ => 1,
    }
}

fn check_exact(number: &[u8]) -> Result<(), String> {
    let number = String::from_utf8_lossy(number);
    let size = number.trim_start_matches('-').parse::<u64>();
    if number.contains(['.', 'e', 'E']) || size.is_ok_and(|size| size <= EXACT_MAX) {
        return Ok(());
    }
    Err(format!("the integer {number:.40} is beyond ±2^53, so Lua would round it: send a string"))
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// From a string that holds the text, as it is serialised.
impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(String::deserialize(deserializer)?.as_bytes()).map_err(D::Error::custom)
    }
}

/// One of the values that a function returned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Returned {
    /// `nil`.
    Nil,
    /// A number, which need not be finite.
    Number(f64),
    /// A string.
    Text(String),
    /// A table.
    Table(Json),
    /// Anything else, in words, such as "a function" or why a table is not JSON.
    Other(String),
}

impl Returned {
    pub(crate) fn of(value: &Value, array_mark: &Table) -> Self {
        match value {
            Value::Nil => Self::Nil,
            Value::Integer(number) => Self::Number(*number as f64),
            Value::Number(number) => Self::Number(*number),
            Value::String(text) => match text.to_str() {
                Ok(text) if text.len() <= Json::OUTPUT_BYTES_MAX => Self::Text(text.to_owned()),
                Ok(_) => Self::Other("a string of over 1 MiB".to_owned()),
                Err(_) => Self::Other("a string that is not UTF-8".to_owned()),
            },
            Value::Table(_) => match encode(value, array_mark) {
                Ok(text) => Self::Table(Json(text.into())),
                Err(cause) => Self::Other(format!("a table that is not JSON ({cause})")),
            },
            Value::LightUserData(_) => Self::Other("json.null".to_owned()),
            other => Self::Other(format!("a {}", other.type_name())),
        }
    }

    /// What it is, for a message: "nil", "a number", "a table"...
    pub fn describe(&self) -> &str {
        match self {
            Self::Nil => "nil",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::Table(_) => "a table",
            Self::Other(words) => words,
        }
    }
}
