//! A sweep's rows as `tickwright._results.Column`s.

use std::collections::HashMap;

use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyByteArray, PyList, PyString},
};
use tickwright::studies::{Table, Values};

pub(crate) type Columns<'py> = Vec<(String, Bound<'py, PyAny>)>;

/// Numbers with no gaps go as memory for numpy, and the rest as lists.
pub(crate) fn of(py: Python, table: Table) -> PyResult<Columns> {
    let packed =
        |code: &str, bytes: &[u8]| (code, PyByteArray::new(py, bytes)).into_bound_py_any(py);
    let column = |values| match values {
        Values::Seeds(seeds) => packed("u8", bytemuck::cast_slice(&seeds)),
        Values::Ints(numbers) => match numbers.iter().copied().collect::<Option<Vec<i64>>>() {
            Some(whole) => packed("i8", bytemuck::cast_slice(&whole)),
            None => numbers.into_bound_py_any(py),
        },
        Values::Flags(flags) => flags.into_bound_py_any(py),
        Values::Texts(texts) => {
            // A million runs have only a few winners and reasons between them.
            let mut made = HashMap::new();
            let mut shared = |text: String| {
                made.entry(text).or_insert_with_key(|text| PyString::new(py, text)).clone()
            };
            Ok(PyList::new(py, texts.into_iter().map(|text| text.map(&mut shared)))?.into_any())
        }
    };
    table.columns.into_iter().map(|(name, values)| Ok((name, column(values)?))).collect()
}
