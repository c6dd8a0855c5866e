//! The native half of the Python package. `morabaraba/_native.pyi` gives its types.

mod batch;
mod errors;
mod folder;
mod position;
mod rules;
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

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
