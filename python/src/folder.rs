//! The folder of tables, as an argument.

use std::path::{self, Path, PathBuf};

use pyo3::prelude::*;

use crate::errors::invalid;

pub fn url_of(typed: &Path) -> Option<&str> {
    let has_scheme = |text: &str| ["http://", "https://"].iter().any(|it| text.starts_with(it));
    typed.to_str().filter(|text| has_scheme(&text.trim_start().to_lowercase()))
}

/// With `~` expanded, and absolute, so that it outlasts a change of the working folder.
pub fn folder_of(py: Python<'_>, typed: PathBuf) -> PyResult<PathBuf> {
    if typed.as_os_str().is_empty() {
        return Err(invalid("the folder's name is empty: give one such as \"tables\""));
    }
    if let Some(url) = url_of(&typed) {
        return Err(invalid(format!("{url} is on a host, and can only be read: give a folder")));
    }
    let expanded = py.import("os.path")?.call_method1("expanduser", (typed,))?;
    let folder = path::absolute(expanded.extract::<PathBuf>()?)?;
    let mut files = folder.read_dir().into_iter().flatten().flatten();
    if files.any(|file| file.path().extension().is_some_and(|it| it == "outcomes")) {
        return Err(invalid(format!(
            "{} is the folder of one rule set: give the folder that holds it",
            folder.display()
        )));
    }
    Ok(folder)
}
