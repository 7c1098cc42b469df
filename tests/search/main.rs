//! `compendium search` and `compendium serve`, through the real binary.

#![cfg(feature = "compendium")]

mod command;
mod corpus;
mod encounters;
mod oracle;
mod requests;
mod routes;
mod stems;
mod support;
