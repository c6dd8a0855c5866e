//! `Rules`.

use morabaraba::Point;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};

use crate::errors::invalid;

/// A preset with its options, such as `Rules("sotho", cows=4, flying=False)`.
///
/// The options are the command line's flags, which the text may also hold: `"sotho --cows 4"`.
#[pyclass(module = "morabaraba", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules(pub morabaraba::Rules);

/// An argument that may be `Rules`, their text, or `None` for the default game.
pub fn rules_of(argument: Option<&Bound<'_, PyAny>>) -> PyResult<morabaraba::Rules> {
    let Some(argument) = argument else { return Ok(morabaraba::Rules::default()) };
    if let Ok(text) = argument.cast::<PyString>() {
        return text.to_cow()?.parse().map_err(invalid);
    }
    let wrong_type =
        |_| PyTypeError::new_err("rules must be Rules, or text such as \"twelve-men\"");
    Ok(argument.cast::<Rules>().map_err(wrong_type)?.get().0)
}

/// An option's value as the command line spells it.
fn spelt(value: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(switch) = value.extract::<bool>() {
        Ok(if switch { "on" } else { "off" }.to_owned())
    } else if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        let parts = value.try_iter()?.map(|part| Ok(part?.str()?.to_string()));
        Ok(parts.collect::<PyResult<Vec<_>>>()?.join(","))
    } else {
        Ok(value.str()?.to_string())
    }
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (preset = "sotho", **options))]
    fn new(preset: &str, options: Option<&Bound<'_, PyDict>>) -> PyResult<Rules> {
        let mut text = preset.to_owned();
        for (name, value) in options.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            text += &format!(" --{} {}", name.to_string().replace('_', "-"), spelt(&value)?);
        }
        text.parse().map(Rules).map_err(invalid)
    }

    /// The name of the preset that the rules start from.
    #[getter]
    fn preset(&self) -> &'static str {
        self.0.preset().name()
    }

    /// The cows in White's and in Black's hand at the start.
    #[getter]
    fn cows(&self) -> (u8, u8) {
        self.0.options().cows.into()
    }

    /// The names of the board's points. Bit i of a set of points stands for `points[i]`.
    #[getter]
    fn points(&self) -> Vec<&'static str> {
        self.0.board().points().iter().map(Point::name).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Rules('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Rules>(), (self.0.to_string(),))
    }
}
