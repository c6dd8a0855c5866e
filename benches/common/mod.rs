//! What the measurements share: the tests' support, and the flags that name the tables.

#[allow(dead_code, reason = "each measurement needs only a part")]
#[path = "../../tests/support/mod.rs"]
pub mod support;

use std::path::PathBuf;

use support::solved::Solved;

#[derive(clap::Args)]
pub struct TableArgs {
    /// The folder of tables
    #[arg(long, env = "MORABARABA_DB")]
    db: PathBuf,
    /// A preset and any options, as one word: "twelve-men --cows 4"
    #[arg(long, default_value = "sotho")]
    rules: String,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl TableArgs {
    pub fn solved(&self) -> Solved {
        Solved { rules: support::data::rules(&self.rules), db: self.db.clone() }
    }
}
