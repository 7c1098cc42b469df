//! From a box's history to a replay, by living it again.

use ron::{extensions::Extensions, ser::PrettyConfig};
use tickwright_core::{Games, Level, Problem, Recorder, Result, Simulation};

use super::{BoxFile, BoxGame, stages::BoxState};
use crate::{clock, history::Segment, shard::Report, spec::SCRIPT_NAME};

const RESUME_NAME: &str = "resume.json";

/// The replay holds nothing of where the box posts, or of its authorisation.
pub(crate) fn record(report: &Report, memory_mib: u16) -> Result<Vec<u8>> {
    let Report { spec, source, progress, segments, .. } = report;
    let first = segments.first().ok_or_else(|| {
        Problem::new(
            "the box has no replay: its globals are not plain data, and it is past the cap",
        )
    })?;
    let resume = first.start.as_ref().map(serde_json::to_vec).transpose();
    let resume = resume.map_err(|cause| Problem::new(cause.to_string()))?;
    let origin = &spec.origin;
    let file = BoxFile {
        uuid: Some(origin.uuid.clone()),
        script: SCRIPT_NAME.to_owned(),
        timer_interval: Some(clock::seconds(origin.interval)),
        constants: Some(origin.constants.to_string()),
        init_status: Some(origin.init_status.to_string()),
        created: Some(clock::show(origin.created)),
        first_timer: Some(clock::seconds(origin.first_due)),
        random_seed: Some(origin.seed),
        steps: Some(origin.steps),
        memory_mib: Some(memory_mib),
        resume: resume.is_some().then(|| RESUME_NAME.to_owned()),
    };
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let text = (options.to_string_pretty(&file, PrettyConfig::new().struct_names(true)))
        .map_err(|cause| Problem::new(cause.to_string()))?;
    let text = text.replacen('(', "(\n    max_ticks: 1000000000,", 1);
    let mut files = vec![(SCRIPT_NAME, source.program.source().as_bytes())];
    files.extend(resume.as_deref().map(|resume| (RESUME_NAME, resume)));

    let scenario = Games::new().with::<BoxGame>().parse(&text, &files, &[])?;
    let mut simulation = Simulation::new(&scenario, 0)?;
    let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new())?;
    for input in segments.iter().flat_map(Segment::inputs) {
        if simulation.step_with(&[&input.to_string()])? {
            recorder.record(&simulation)?;
        }
    }
    if BoxState::of(simulation.world()).life_hash() != progress.hash {
        let cause = "running the box again gave other results, so a replay would mislead";
        return Err(Problem::new(cause).into());
    }
    recorder.finish(&simulation)
}
