//! `engine`: the tables behind the UCI dialect of Sanmill.

use clap::Args;
use fastrand::Rng;

use super::exit::Exit;
use super::game_args::{GameArgs, one_of};
use crate::play::Level;
use crate::probe::Tablebase;
use crate::uci::{Settings, run_engine};

#[derive(Args, Debug)]
pub(super) struct Engine {
    /// How well it plays
    #[arg(long, default_value = Level::default().name(), ignore_case = true)]
    #[arg(value_parser = one_of(Level::ALL, Level::name))]
    level: Level,
    /// Make its choices repeatable, where they do not depend on time
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
    #[command(flatten)]
    game: GameArgs,
}

impl Engine {
    pub fn run(self) -> anyhow::Result<Exit> {
        let tables = Tablebase::of(&self.game.database()?, self.game.rules()?);
        run_engine(
            Settings::new(tables, self.level),
            self.seed.map_or_else(Rng::new, Rng::with_seed),
        )?;
        Ok(Exit::Done)
    }
}
