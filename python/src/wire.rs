//! What passes between processes of one build.

use serde::{Serialize, de::DeserializeOwned};
use tickwright::{Problem, Result};

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can always be encoded")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|_| Problem::new("this was packed by another version of tickwright").into())
}
