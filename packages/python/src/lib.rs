//! The compiled part of the Python package. `kwet/_kwet.pyi` describes it.

mod arrays;
mod board;
mod engine;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn bad_input(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// As lists and dictionaries.
fn plain<'py>(py: Python<'py>, data: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(data).expect("it is plain data"),))
}

#[pymodule]
mod _kwet {
    #[pymodule_export]
    use super::{arrays::Samples, board::Board, engine::Searcher};
}
