//! Writing the manifest, which is all that a static host needs beside the tables.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::host::{Listed, MANIFEST_NAME, Manifest};
use super::listing::PARTIAL;
use super::{Database, Folder, OwnFile, Role, TableError};

/// Lists every finished file in `database`. Where there is none, no manifest is started.
pub(crate) fn publish(database: &Path) -> Result<Manifest, TableError> {
    let mut manifest = Manifest::new();
    for folder in Folder::all_in(&Database::Disk(database.to_owned()))? {
        let mut files = BTreeMap::new();
        for file in folder.files()? {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            files.extend(listed(&folder, &file)?.map(|listed| (name, listed)));
        }
        if !files.is_empty() {
            manifest.folders.insert(folder.name().to_owned(), files);
            manifest.boards.extend(folder.custom_board().map(|it| (folder.name().to_owned(), it)));
        }
    }
    let path = database.join(MANIFEST_NAME);
    if !manifest.folders.is_empty() || path.exists() {
        // The folder may be served meanwhile, so the file appears whole.
        let partial = path.with_extension(PARTIAL);
        let save = || {
            fs::write(&partial, serde_json::to_vec(&manifest)?)?;
            fs::rename(&partial, &path)
        };
        save().map_err(TableError::io("write", &path))?;
    }
    Ok(manifest)
}

fn listed(folder: &Folder, file: &OwnFile) -> Result<Option<Listed>, TableError> {
    match file.role {
        Role::Table(id) if !id.content.is_scratch() => {
            folder.open(id)?.map(|table| table.listed()).transpose()
        }
        Role::MainLine => {
            let bytes = fs::read(&file.path).map_err(TableError::io("read", &file.path))?;
            Ok(Some(Listed::new(0, &bytes)))
        }
        _ => Ok(None),
    }
}
