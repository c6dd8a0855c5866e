//! The native half of the Python package. `morabaraba/_native.pyi` gives its types.

mod actions;
mod batch;
mod errors;
mod folder;
mod labels;
mod position;
mod rows;
mod rules;
mod selfplay;
mod signals;
mod solve;
mod tablebase;
mod value;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        errors::{Error, MissingTableError, SolveError, TableError},
        position::Position,
        rules::Rules,
        solve::{Progress, solve},
        tablebase::Tablebase,
        value::{RankedPly, Value},
    };

    /// Runs the command line, and gives its exit code.
    #[pyo3::pyfunction]
    fn _run_command(words: Vec<std::ffi::OsString>) -> u8 {
        morabaraba::run_command(words)
    }

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
