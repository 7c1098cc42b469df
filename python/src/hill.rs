//! A Core War hill, in the two halves that Ray joins.

use std::borrow::Cow;

use pyo3::prelude::*;
use tickwright::embedding::{HillWork, SpreadHill};

use crate::{errors::Raising, wire};

#[pyclass(module = "tickwright._native")]
pub(crate) struct Hill(SpreadHill);

#[pymethods]
impl Hill {
    #[new]
    fn new(py: Python, arguments: Vec<String>) -> Raising<Self> {
        Ok(Self(py.detach(|| SpreadHill::new(arguments))?))
    }

    fn parcel(&self) -> Cow<'static, [u8]> {
        wire::encode(self.0.work()).into()
    }

    fn slices(&self) -> Raising<u64> {
        Ok(self.0.slices()?)
    }

    fn absorb(&mut self, piece: &[u8]) -> Raising {
        self.0.absorb(wire::decode(piece)?);
        Ok(())
    }

    fn finish(&mut self, prints: bool) -> Raising<String> {
        Ok(self.0.finish(prints)?.to_string())
    }

    fn close(&mut self) {
        self.0.abandon();
    }
}

/// A worker's half.
#[pyfunction]
pub(crate) fn play_hill(
    py: Python,
    parcel: &[u8],
    start: u64,
    end: u64,
) -> Raising<Cow<'static, [u8]>> {
    let piece = py.detach(|| wire::decode::<HillWork>(parcel)?.play(start..end))?;
    Ok(wire::encode(&piece).into())
}
