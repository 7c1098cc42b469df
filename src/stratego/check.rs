//! `stratego check`.

use clap::Args;
use tickwright_core::Problem;

use crate::{
    console::Console,
    failure::{Fallible, Status},
};

/// Check game records
#[derive(Args)]
pub(super) struct Check {}

impl Check {
    pub(super) fn execute(&self, _: &mut Console) -> Fallible<Status> {
        Err(Problem::new("no record format can be read yet").into())
    }
}
