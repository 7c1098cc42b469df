//! `stratego convert`.

use clap::Args;
use tickwright_core::Problem;

use crate::{
    console::Console,
    failure::{Fallible, Status},
};

/// Convert game records
#[derive(Args)]
pub(super) struct Convert {}

impl Convert {
    pub(super) fn execute(&self, _: &mut Console) -> Fallible<Status> {
        Err(Problem::new("no record format can be read yet").into())
    }
}
