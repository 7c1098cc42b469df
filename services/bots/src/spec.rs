//! What is fixed when a box is created, and the request that gives it.

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use tickwright_script::{Fault, Json, Program};
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    clock::{self, Micros, YEAR},
    life::Origin,
    target::Target,
};

/// What messages and replays call a box's script.
pub(crate) const SCRIPT_NAME: &str = "script.lua";
const UUID_BYTES_MAX: usize = 200;

/// The order of the fields is part of the journal's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spec {
    pub(crate) origin: Origin,
    /// Its [`Source::id`].
    pub(crate) script: u128,
    pub(crate) start: Option<Micros>,
    pub(crate) stop: Option<Micros>,
    pub(crate) target: Target,
}

/// A script that any number of boxes may share.
pub(crate) struct Source {
    pub(crate) id: u128,
    pub(crate) program: Program,
}

impl Source {
    pub(crate) fn id_of(text: &str) -> u128 {
        xxh3_128(text.as_bytes())
    }

    pub(crate) fn compile(text: &str) -> Result<Self, Fault> {
        Ok(Self { id: Self::id_of(text), program: Program::compile(SCRIPT_NAME, text)? })
    }
}

/// The body of `POST /boxes`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct CreateBox<'a> {
    uuid: String,
    lua_script: String,
    timer_interval: f64,
    host: String,
    port: u16,
    base_path: Option<String>,
    #[serde(default)]
    https: bool,
    authorization: Option<String>,
    start: Option<String>,
    stop: Option<String>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    constants: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    init_status: Option<&'a RawValue>,
    seed: Option<u64>,
}

fn even_null<'a, D: Deserializer<'a>>(given: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(given).map(Some)
}

impl Spec {
    /// Reads the body of `POST /boxes`, and gives the script's text beside the rest.
    pub(crate) fn read(body: &[u8], now: Micros, steps: u32) -> Result<(Self, String), String> {
        let body = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body);
        let mut reader = serde_json::Deserializer::from_slice(body);
        let request: CreateBox =
            serde_path_to_error::deserialize(&mut reader).map_err(|cause| cause.to_string())?;
        reader.end().map_err(|cause| cause.to_string())?;

        check_uuid(&request.uuid)?;
        let time = |field: &str, text: Option<String>| {
            text.map(|text| clock::read(&text).map_err(|cause| format!("{field}: {cause}")))
                .transpose()
        };
        let (start, stop) = (time("start", request.start)?, time("stop", request.stop)?);
        match stop {
            Some(stop) if stop <= now => {
                return Err(format!("stop: that time has passed; it is {}", clock::show(now)));
            }
            Some(_) if stop <= start => return Err("stop: it must be after start".to_owned()),
            _ => {}
        }
        let json = |field: &str, given: Option<&RawValue>| {
            Json::parse(given.map_or("{}", RawValue::get).as_bytes())
                .map_err(|cause| format!("{field}: {cause}"))
        };
        let interval = read_interval(request.timer_interval)
            .map_err(|cause| format!("timer_interval: {cause}"))?;
        let origin = Origin {
            constants: json("constants", request.constants)?,
            init_status: json("init_status", request.init_status)?,
            // Few enough bits for any client to read exactly.
            seed: request.seed.unwrap_or_else(|| RandomState::new().hash_one(now) >> 11),
            steps,
            created: now,
            first_due: start.filter(|&start| start > now).map_or(interval, |start| start - now),
            interval,
            uuid: request.uuid,
        };
        let target = Target::new(
            request.https,
            &request.host,
            request.port,
            request.base_path.as_deref().unwrap_or("/"),
            request.authorization,
        )?;
        let script = Source::id_of(&request.lua_script);
        Ok((Self { origin, script, start, stop, target }, request.lua_script))
    }
}

fn check_uuid(uuid: &str) -> Result<(), String> {
    let cause = match uuid {
        _ if !(1..=UUID_BYTES_MAX).contains(&uuid.len()) => "it must have 1 to 200 bytes",
        _ if uuid.contains(char::is_control) => "it must hold no control character",
        "." | ".." => "a URL cannot name it",
        _ => return Ok(()),
    };
    Err(format!("uuid: {cause}"))
}

pub(crate) fn read_interval(seconds: f64) -> Result<Micros, &'static str> {
    let interval = clock::from_seconds(seconds, YEAR).filter(|&interval| interval >= 1000);
    interval.ok_or("it must be from 0.001 seconds to a year")
}
