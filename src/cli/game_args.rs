//! The flags that every command takes: the rules, and the folder of tables.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use directories::ProjectDirs;

use super::exit::InvalidInput;
use super::option_args::{HEADING, OptionArgs};
use crate::game::{Preset, Rules, RulesError};
use crate::plan::Bytes;
use crate::store::host::Host;
use crate::store::{Database, Folder};

#[derive(Args, Debug)]
pub(super) struct GameArgs {
    /// The folder of tables, or the URL of a published one to read [default: $MORABARABA_DB, else the platform's data folder]
    #[arg(long, value_name = "DIR")]
    db: Option<PathBuf>,

    /// The game: sotho has 25 points, the next four 24, and the rest fewer. The flags below override it [default: sotho]
    #[arg(long, value_name = "PRESET", help_heading = HEADING, ignore_case = true)]
    #[arg(value_parser = one_of(Preset::ALL, Preset::name))]
    rules: Option<Preset>,

    #[command(flatten)]
    options: OptionArgs,
}

impl GameArgs {
    /// The preset, overridden by every flag that was given.
    pub fn rules(&self) -> Result<Rules, RulesError> {
        let preset = self.rules.unwrap_or_default();
        Rules::new(preset, self.options.applied_to(preset.options()))
    }

    /// The rules, or `None` if the command line does not choose any.
    pub fn chosen_rules(&self) -> Result<Option<Rules>, RulesError> {
        let rules = self.rules()?;
        Ok((self.rules.is_some() || rules != Rules::default()).then_some(rules))
    }

    pub fn names_a_preset(&self) -> bool {
        self.rules.is_some()
    }

    /// The tables of a command that only reads them.
    pub fn database(&self) -> anyhow::Result<Database> {
        let db = self.folder_or_url()?;
        Ok(match db.to_str().filter(|text| Host::is_url(text)) {
            Some(url) => Database::on_host(url)?,
            None => Database::Disk(db),
        })
    }

    /// The folder of tables on this machine, which need not exist yet.
    pub fn folder(&self) -> Result<PathBuf, InvalidInput> {
        let db = self.folder_or_url()?;
        if Host::is_url(&db.to_string_lossy()) {
            return Err(InvalidInput(format!(
                "{} is on a host, and this command needs a folder on this machine: name one with --db. `morabaraba download` copies tables into it",
                db.display()
            )));
        }
        Ok(db)
    }

    fn folder_or_url(&self) -> Result<PathBuf, InvalidInput> {
        // Read here and not by clap, which would refuse an empty variable instead of ignoring it.
        let variable = || env::var_os("MORABARABA_DB").filter(|path| !path.is_empty());
        let platform = || Some(ProjectDirs::from("", "", "morabaraba")?.data_local_dir().into());
        let db = self.db.clone().or_else(|| variable().map(PathBuf::from)).or_else(platform);
        let db = db.ok_or_else(|| {
            InvalidInput("this user has no data folder: give --db, or set MORABARABA_DB".into())
        })?;
        refuse_a_rule_sets_own_folder(&db)?;
        Ok(db)
    }

    /// The `--db` that was typed, which a suggested command has to repeat.
    pub fn db_flag(&self) -> Option<&Path> {
        self.db.as_deref()
    }
}

/// Before a command reads whole tables. If they are on a host, it says how much that may fetch.
pub(super) fn prepare_scan(folder: &Folder) -> anyhow::Result<()> {
    if folder.place().host().is_some() {
        let files = [folder].into_iter().chain(folder.lenders()).flat_map(Folder::files).flatten();
        let _ = writeln!(
            io::stderr(),
            "note: this reads whole tables from the host, which has {} for these rules. `morabaraba download` makes a copy to keep",
            Bytes(files.map(|file| file.bytes).sum())
        );
    }
    Ok(folder.fetch_descriptions()?)
}

/// Refuses a `--db` that names one rule set's folder instead of its parent, which is an easy
/// mistake after copying that folder.
fn refuse_a_rule_sets_own_folder(db: &Path) -> Result<(), InvalidInput> {
    let has_files = |folder: &Folder| folder.files().is_ok_and(|files| !files.is_empty());
    let own = db.canonicalize().ok().and_then(|path| Folder::at(&path)).filter(has_files);
    let Some(folder) = own else { return Ok(()) };
    Err(InvalidInput(format!(
        "{} is the folder of one rule set: give --db the folder that holds it, {}",
        db.display(),
        folder.database().display()
    )))
}

/// Reads one of `choices` by its name, and lists the names in help and errors.
pub(super) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |typed| {
        let is_typed = |choice: &T| name(*choice).eq_ignore_ascii_case(&typed);
        choices.iter().copied().find(is_typed).ok_or("not one of the possible values")
    })
}
