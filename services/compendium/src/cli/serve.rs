//! `compendium serve`.

use std::{net::TcpListener, time::Duration};

use clap::Args;
use serde_json::json;
use tickwright_core::{Problem, Result};

use super::{Data, search};
use crate::{
    console::{note, say},
    server,
};

/// Serve the page that searches spells and monsters, and gives an encounter's odds
#[derive(Args)]
#[command(after_help = "Example: tickwright compendium serve --data pathfinder")]
pub(super) struct Serve {
    /// Where to listen; 0.0.0.0:5556 lets in the phones on your network, and anyone else on it
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:5556")]
    listen: String,

    /// Also answer to this host name, besides `localhost` and addresses
    #[arg(long = "allow-host", value_name = "HOST")]
    hosts: Vec<String>,

    /// Hang up on a client that sends nothing for this long, and answers no ping
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    idle_timeout: u32,

    #[command(flatten)]
    data: Data,
}

impl Serve {
    pub(super) fn execute(self, json: bool) -> Result<()> {
        let searcher = search::open(&self.data)?;
        let cannot_listen = |cause| {
            Problem::new(format!("cannot listen on {}: {cause}", self.listen))
                .with_help("`--listen 127.0.0.1:0` takes any free port".to_owned())
        };
        let listener = TcpListener::bind(&self.listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let (spells, monsters) =
            (searcher.compendium.spells.len(), searcher.compendium.monsters.len());
        let url = format!("http://{address}");
        match json {
            true => say(json!({ "url": url, "spells": spells, "monsters": monsters })),
            false => note(format_args!(
                "listening on {url} with {spells} spells and {monsters} monsters"
            )),
        }
        if self.data.folder.is_none() {
            note(
                "note: this is the built-in sample; `--data DIR` serves what you crawled or imported",
            );
        }
        if !address.ip().is_loopback() {
            note(
                "warning: there is no password, so whoever can reach this address can use the page",
            );
        }
        let patience = Duration::from_secs(self.idle_timeout.into());
        Ok(server::serve(listener, searcher, self.hosts, patience).map_err(cannot_listen)?)
    }
}
