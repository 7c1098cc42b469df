//! From Lua values to JSON text, with keys sorted. No metamethod runs.

use mlua::{Table, Value};
use serde::Serialize;

use super::{DEPTH_MAX, EXACT_MAX, Json};

pub(crate) fn encode(value: &Value, array_mark: &Table) -> Result<String, String> {
    let mut writer = Writer { out: Vec::with_capacity(128), array_mark, path: Vec::new() };
    match writer.value(value, 0) {
        Ok(()) => String::from_utf8(writer.out).map_err(|cause| cause.to_string()),
        Err(cause) if (1..DEPTH_MAX).contains(&writer.path.len()) => {
            writer.path.reverse();
            Err(format!("at `{:.200}`: {cause}", writer.path.join(".")))
        }
        Err(cause) => Err(cause),
    }
}

struct Writer<'a> {
    out: Vec<u8>,
    array_mark: &'a Table,
    /// After a failure, the keys that lead to it, innermost first.
    path: Vec<String>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<(), String> {
        match value {
            Value::Nil | Value::LightUserData(_) => self.scalar(&()),
            Value::Boolean(flag) => self.scalar(flag),
            Value::Integer(number) if number.unsigned_abs() <= EXACT_MAX => self.scalar(number),
            Value::Integer(number) => self.scalar(&(*number as f64)),
            Value::Number(number) if !number.is_finite() => Err(format!("{number} is not finite")),
            Value::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT_MAX as f64 => {
                self.scalar(&(*number as i64))
            }
            Value::Number(number) => self.scalar(number),
            Value::String(text) => {
                self.scalar(&*text.to_str().map_err(|_| "a string is not UTF-8")?)
            }
            Value::Table(_) if depth == DEPTH_MAX => {
                Err(format!("it holds itself, or is nested more than {DEPTH_MAX} deep"))
            }
            Value::Table(table) => self.table(table, depth + 1),
            other => Err(format!("JSON has no {}", other.type_name())),
        }?;
        if self.out.len() > Json::OUTPUT_BYTES_MAX {
            return Err(format!("it is over the limit of {} MiB", Json::OUTPUT_BYTES_MAX >> 20));
        }
        Ok(())
    }

    fn scalar(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), String> {
        serde_json::to_writer(&mut self.out, value).map_err(|cause| cause.to_string())
    }

    fn table(&mut self, table: &Table, depth: usize) -> Result<(), String> {
        let (mut names, mut positions, mut last, mut has_odd_key) = (Vec::new(), 0, 0, false);
        let listed = table.for_each(|key: Value, _: Value| {
            match key {
                Value::Integer(at @ 1..) => (positions, last) = (positions + 1, at.max(last)),
                Value::String(name) => match name.to_str() {
                    Ok(name) => names.push(name.to_owned()),
                    Err(_) => has_odd_key = true,
                },
                _ => has_odd_key = true,
            }
            Ok(())
        });
        listed.map_err(|cause| cause.to_string())?;
        if has_odd_key || positions != last || (positions > 0 && !names.is_empty()) {
            return Err("the keys must be all strings, or 1, 2, 3... with no gap".to_owned());
        }
        let is_array = positions > 0
            || (names.is_empty() && table.metatable().as_ref() == Some(self.array_mark));
        self.out.push(if is_array { b'[' } else { b'{' });
        for position in 1..=last {
            self.member(table.raw_get(position), depth, || position.to_string())?;
        }
        names.sort_unstable();
        for name in &names {
            self.scalar(name)?;
            self.out.push(b':');
            self.member(table.raw_get(name.as_str()), depth, || name.clone())?;
        }
        self.out.pop_if(|byte| *byte == b',');
        self.out.push(if is_array { b']' } else { b'}' });
        Ok(())
    }

    fn member(
        &mut self,
        value: mlua::Result<Value>,
        depth: usize,
        key: impl FnOnce() -> String,
    ) -> Result<(), String> {
        let value = value.map_err(|cause| cause.to_string())?;
        self.value(&value, depth).inspect_err(|_| self.path.push(key()))?;
        self.out.push(b',');
        Ok(())
    }
}
