//! Stratego from the outside: the library's public API, and the real binary.

mod commands;
mod engine;
mod hidden;
mod oracle;
mod plain;
mod records;
mod rules;
mod support;
