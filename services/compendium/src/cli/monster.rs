//! `compendium monster`.

use clap::Args;
use tickwright_core::{Problem, Result};

use super::{Data, say};

/// Show a monster's stat block
#[derive(Args)]
pub(super) struct Show {
    name: String,

    #[command(flatten)]
    data: Data,
}

impl Show {
    pub(super) fn execute(self, _json: bool) -> Result<()> {
        let store = self.data.open()?;
        let monster = store.compendium.monster(&self.name);
        say(&monster.ok_or_else(|| Problem::new("no such monster"))?.name);
        Ok(())
    }
}
