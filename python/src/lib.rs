//! The native half of the Python package. The typed, documented half is in `../tickwright`.

mod columns;
mod envs;
mod errors;
mod hill;
mod patience;
mod replays;
mod scenario;
mod simulation;
mod study;
mod wire;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    tickwright::embedding::mark_embedded();
    scenario::host_players();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    // Two builds of one version may differ in their rules, and then in their results.
    module
        .add("BUILD", concat!(env!("CARGO_PKG_VERSION"), "+", env!("TICKWRIGHT_SOURCE_DIGEST")))?;
    module.add_class::<envs::BattleEpisodes>()?;
    module.add_class::<envs::StrategoEpisodes>()?;
    module.add_function(wrap_pyfunction!(envs::references, module)?)?;
    module.add_class::<hill::Hill>()?;
    module.add_function(wrap_pyfunction!(hill::play_hill, module)?)?;
    module.add_class::<scenario::Scenario>()?;
    module.add_class::<simulation::Simulation>()?;
    module.add_class::<simulation::Snapshot>()?;
    module.add_class::<study::Study>()?;
    module.add_function(wrap_pyfunction!(study::play_seeds, module)?)?;
    module.add_function(wrap_pyfunction!(replays::verify, module)?)
}
