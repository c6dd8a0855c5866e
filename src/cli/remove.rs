//! `remove`: deleting one rule set's tables.

use std::fs;
use std::io::{self, IsTerminal, Write};

use anyhow::anyhow;
use clap::Args;

use super::exit::{Exit, InvalidInput};
use super::game_args::GameArgs;
use super::info::write_holdings;
use crate::plan::Bytes;
use crate::present::{Holdings, counted};
use crate::store::host::MANIFEST_NAME;
use crate::store::{Folder, Lock, hint, remove_file};

#[derive(Args, Debug)]
pub(super) struct Remove {
    /// Remove without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    game: GameArgs,
}

impl Remove {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let db = self.game.folder()?;
        let info = hint::with_db("morabaraba info", self.game.db_flag());
        if !self.game.names_a_preset() {
            let cure = format!("name the tables to remove with --rules: `{info}` lists them");
            return Err(InvalidInput(cure).into());
        }
        let named = Folder::new(&db, self.game.rules()?);
        // The folder is shown under the name of its simplest rules, since other rule sets may share
        // it.
        let folder = Folder::at(named.path()).unwrap_or_else(|| named.clone());
        if !folder.path().exists() {
            let rules = named.rules();
            writeln!(
                out,
                "{} holds no tables of {rules}. `{info}` lists what it holds.",
                db.display()
            )?;
            return Ok(Exit::Done);
        }
        let [white, black] = named.rules().options().cows;
        if white != black {
            return Err(InvalidInput(format!(
                "a handicap shares its tables with the game of equal hands: to remove both, give --rules {}",
                folder.rules()
            ))
            .into());
        }
        if !self.yes && !is_confirmed(&folder)? {
            writeln!(out, "Nothing was removed.")?;
            return Ok(Exit::Done);
        }

        let busy =
            || Err(anyhow!("a solve is writing to {}: stop it first", folder.path().display()));
        let lock = Lock::folder(&folder, busy)?;
        if let Some(refusal) = lock.refusal() {
            let _ = writeln!(io::stderr(), "warning: {refusal}");
        }
        let files = folder.files()?;
        files.iter().try_for_each(|file| remove_file(&file.path))?;
        let is_gone = fs::remove_dir(folder.path()).is_ok();

        let freed = Bytes(files.iter().map(|file| file.bytes).sum());
        let count = counted(files.len(), "file", "files");
        writeln!(out, "Removed {count} of {}, {freed}.", folder.rules())?;
        if db.join(MANIFEST_NAME).exists() {
            let publish = hint::with_db("morabaraba publish", self.game.db_flag());
            writeln!(out, "The manifest still lists them: run `{publish}` again.")?;
        }
        if !is_gone && fs::read_dir(folder.path()).is_ok_and(|mut rest| rest.next().is_some()) {
            writeln!(out, "{} stays, since it holds other files too.", folder.path().display())?;
        }
        Ok(Exit::Done)
    }
}

fn is_confirmed(folder: &Folder) -> anyhow::Result<bool> {
    let mut messages = io::stderr();
    write_holdings(&Holdings::of(folder), &mut messages)?;
    if !io::stdin().is_terminal() {
        return Err(InvalidInput("nothing was removed: add --yes to remove these".into()).into());
    }
    write!(messages, "\nRemove these tables? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_ascii_lowercase().as_str()))
}
