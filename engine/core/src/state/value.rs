//! The values that state is made of.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

use crate::Id;

/// A field's value as it is hashed and stored. There are no floats: they differ between platforms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value<'a> {
    /// An empty `Option`.
    None,
    /// Any kind of field but text.
    Int(i64),
    /// Text.
    Text(Cow<'a, str>),
}

impl Value<'_> {
    /// A copy that borrows nothing.
    #[inline]
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::None => Value::None,
            Self::Int(number) => Value::Int(number),
            Self::Text(text) => Value::Text(Cow::Owned(text.into_owned())),
        }
    }

    /// The number, if it is one.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }
}

/// What a field's values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A quantity. Its changes are recorded as deltas.
    Number,
    /// 0 or 1.
    Flag,
    /// Bits with no arithmetic meaning, shown by a label or by [`Game::show`](crate::Game::show).
    Code,
    /// An entity's [`Id`].
    Entity,
    /// Text.
    Text,
}

/// A value as people and JSON see it: labels resolved, flags as booleans.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Shown {
    /// Empty or absent.
    None,
    /// A flag.
    Flag(bool),
    /// A number.
    Int(i64),
    /// Text or a label.
    Text(String),
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => f.pad("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A type that can be one field of a [`State`](crate::State), or the item of a
/// [`List`](crate::List). Implement it for your own enums and packed types.
pub trait Scalar: Clone + Default + PartialEq {
    /// What its values mean.
    const KIND: Kind;

    /// The stored form. Equal values must give equal forms, and different ones different forms.
    fn to_value(&self) -> Value<'_>;

    /// The reverse of [`to_value`](Self::to_value); `None` if `value` is no such form.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty: $kind:ident, $store:expr, $load:expr;)*) => {$(
        impl Scalar for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn to_value(&self) -> Value<'_> {
                Value::Int($store(*self))
            }

            fn from_value(value: &Value) -> Option<Self> {
                value.as_int().and_then($load)
            }
        }
    )*};
}

fn narrow<T: TryFrom<i64>>(number: i64) -> Option<T> {
    T::try_from(number).ok()
}

// `usize` is left out on purpose: it has two widths.
scalars! {
    i8: Number, i64::from, narrow;
    i16: Number, i64::from, narrow;
    i32: Number, i64::from, narrow;
    i64: Number, i64::from, Some;
    u8: Number, i64::from, narrow;
    u16: Number, i64::from, narrow;
    u32: Number, i64::from, narrow;
    u64: Code, u64::cast_signed, |bits: i64| Some(bits.cast_unsigned());
    bool: Flag, i64::from, narrow;
    Id: Entity, |id: Id| i64::from(id.number()), |number| narrow(number).map(Id::new);
}

impl Scalar for String {
    const KIND: Kind = Kind::Text;

    fn to_value(&self) -> Value<'_> {
        Value::Text(Cow::Borrowed(self))
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Text(text) = value { Some(text.to_string()) } else { None }
    }
}

impl<T: Scalar> Scalar for Option<T> {
    const KIND: Kind = T::KIND;

    #[inline]
    fn to_value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}
