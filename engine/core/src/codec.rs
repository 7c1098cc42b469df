//! The primitives of every stored format: LEB128 numbers, zigzag, text and values.

use std::borrow::Cow;

use crate::{Error, Id, Value};

/// Stored bytes that passed their checksum but make no sense; says what was being read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Malformed(pub(crate) &'static str);

impl From<Malformed> for Error {
    fn from(Malformed(what): Malformed) -> Self {
        Self::bad_input(format!("the data is damaged: {what}"))
    }
}

const ABSENT: u8 = 0;
const NONE: u8 = 1;
const INT: u8 = 2;
const TEXT: u8 = 3;

/// Appends primitives to a buffer.
pub(crate) trait Put {
    fn put_unsigned(&mut self, number: u64);
    fn put_signed(&mut self, number: i64);
    fn put_fixed(&mut self, number: u64);
    fn put_bytes(&mut self, bytes: &[u8]);
    fn put_id(&mut self, id: Id);
    fn put_index(&mut self, index: Option<u32>);
    fn put_value(&mut self, value: Option<&Value>);
}

impl Put for Vec<u8> {
    #[inline(always)]
    fn put_unsigned(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    #[inline(always)]
    fn put_signed(&mut self, number: i64) {
        self.put_unsigned(((number << 1) ^ (number >> 63)).cast_unsigned());
    }

    fn put_fixed(&mut self, number: u64) {
        self.extend_from_slice(&number.to_le_bytes());
    }

    #[inline]
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.put_unsigned(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }

    /// Shifted by one, so that `world` takes one byte.
    #[inline]
    fn put_id(&mut self, id: Id) {
        self.put_unsigned(id.number().wrapping_add(1).into());
    }

    #[inline]
    fn put_index(&mut self, index: Option<u32>) {
        self.put_unsigned(index.map_or(0, |index| u64::from(index) + 1));
    }

    #[inline]
    fn put_value(&mut self, value: Option<&Value>) {
        match value {
            None => self.push(ABSENT),
            Some(Value::None) => self.push(NONE),
            Some(Value::Int(number)) => {
                self.push(INT);
                self.put_signed(*number);
            }
            Some(Value::Text(text)) => {
                self.push(TEXT);
                self.put_bytes(text.as_bytes());
            }
        }
    }
}

/// Reads what [`Put`] wrote. It never allocates, so no stored length can make it.
#[derive(Clone)]
pub(crate) struct Cursor<'a>(pub(crate) &'a [u8]);

impl<'a> Cursor<'a> {
    const CUT: Malformed = Malformed("a record ends early");

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> Result<u8, Malformed> {
        self.0.split_off_first().copied().ok_or(Self::CUT)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        const TOO_LARGE: Malformed = Malformed("a number is out of range");
        if let [byte @ ..0x80, rest @ ..] = self.0 {
            self.0 = rest;
            return T::try_from((*byte).into()).map_err(|_| TOO_LARGE);
        }
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| TOO_LARGE);
            }
        }
        Err(TOO_LARGE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn signed(&mut self) -> Result<i64, Malformed> {
        let zigzag: u64 = self.unsigned()?;
        Ok((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    pub(crate) fn fixed(&mut self) -> Result<u64, Malformed> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Self::CUT)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*bytes))
    }

    pub(crate) fn take(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..length).ok_or(Self::CUT)
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let length = self.unsigned()?;
        self.take(length)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Malformed> {
        std::str::from_utf8(self.bytes()?).map_err(|_| Malformed("text is not UTF-8"))
    }

    pub(crate) fn id(&mut self) -> Result<Id, Malformed> {
        Ok(Id::new(self.unsigned::<u32>()?.wrapping_sub(1)))
    }

    #[inline]
    pub(crate) fn index(&mut self) -> Result<Option<u32>, Malformed> {
        Ok(self.unsigned::<u32>()?.checked_sub(1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn value(&mut self) -> Result<Option<Value<'a>>, Malformed> {
        match self.byte()? {
            ABSENT => Ok(None),
            NONE => Ok(Some(Value::None)),
            INT => Ok(Some(Value::Int(self.signed()?))),
            TEXT => Ok(Some(Value::Text(Cow::Borrowed(self.text()?)))),
            _ => Err(Malformed("a value is of no known type")),
        }
    }
}
