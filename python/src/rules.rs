//! `Rules`.

use std::path::PathBuf;

use morabaraba::{Board, Ply, Point};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};

use crate::actions::Actions;
use crate::errors::invalid;
use crate::rows::number_of;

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

/// A board's name or lines, from either of those or from a file.
fn spelt_board(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let path: PathBuf =
        value.py().import("os.path")?.call_method1("expanduser", (value,))?.extract()?;
    let board = Board::open(&path).map_err(|it| invalid(format!("the board {path:?}: {it}")))?;
    Ok(board.to_string())
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (preset = "sotho", **options))]
    fn new(preset: &str, options: Option<&Bound<'_, PyDict>>) -> PyResult<Rules> {
        let mut text = preset.to_owned();
        for (name, value) in options.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            let value = if name.eq("board")? { spelt_board(&value)? } else { spelt(&value)? };
            text += &format!(" --{} {value}", name.to_string().replace('_', "-"));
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

    /// The board's lines, each with the names of its points from one end to the other.
    #[getter]
    fn lines(&self) -> Vec<Vec<&'static str>> {
        let names = |line: Vec<Point>| line.into_iter().map(Point::name).collect();
        self.0.board().lines().into_iter().map(names).collect()
    }

    /// The text of every ply that these rules can have, in a fixed order.
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        // Writing them takes milliseconds, and callers ask again for each ply.
        static WRITTEN: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
        let written = WRITTEN.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
        if let Some(texts) = written.get_item(*self)? {
            return Ok(texts.cast::<PyTuple>()?.to_list());
        }
        let texts = PyTuple::new(py, self.0.plies().iter().map(Ply::to_string))?;
        written.set_item(*self, &texts)?;
        Ok(texts.to_list())
    }

    /// For each symmetry of the board, where it takes each of `points`. The identity comes first.
    #[getter]
    fn point_symmetries(&self) -> Vec<Vec<usize>> {
        let numbers =
            |images: Vec<Point>| images.into_iter().map(|it| number_of(&self.0, it)).collect();
        self.0.board().symmetries().into_iter().map(numbers).collect()
    }

    /// For the same symmetries, where each takes each of `actions`.
    #[getter]
    fn action_symmetries(&self) -> Vec<Vec<u16>> {
        let actions = Actions::new(&self.0);
        let numbers =
            |images: &Vec<Point>| actions.images(|point| images[number_of(&self.0, point)]);
        self.0.board().symmetries().iter().map(numbers).collect()
    }

    /// The names of the arrays that a position needs beside its cows, turn and hands.
    #[getter]
    fn _history(&self) -> Vec<&'static str> {
        let options = self.0.options();
        let names = [options.shot_clock.and(Some("clock")), options.return_ban.then_some("bans")];
        names.into_iter().flatten().collect()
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
