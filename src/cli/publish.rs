//! `publish`: preparing a folder for a static host.

use std::io::Write;

use clap::Args;

use super::exit::{Exit, MissingTable};
use super::game_args::GameArgs;
use crate::plan::Bytes;
use crate::present::counted;
use crate::store::host::MANIFEST_NAME;
use crate::store::{hint, publish};

#[derive(Args, Debug)]
pub(super) struct Publish {
    #[command(flatten)]
    game: GameArgs,
}

impl Publish {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let db = self.game.folder()?;
        let folders = publish(&db)?.folders;
        if folders.is_empty() {
            return Err(MissingTable(hint::no_tables(&db, None, self.game.db_flag())).into());
        }
        let files = || folders.values().flat_map(|files| files.values());
        writeln!(
            out,
            "Wrote {}, which lists {} of {}, {}.\nCopy the whole folder to a host that serves ranges, and give its address as --db.",
            db.join(MANIFEST_NAME).display(),
            counted(files().count(), "file", "files"),
            counted(folders.len(), "rule set", "rule sets"),
            Bytes(files().map(|file| file.bytes).sum()),
        )?;
        Ok(Exit::Done)
    }
}
