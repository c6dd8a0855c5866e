//! `strategy`: making a winning strategy from the tables, and listing its positions.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use clap::{Args, Subcommand};

use super::exit::{Exit, InvalidInput};
use super::game_args::GameArgs;
use super::units::{Amount, Time};
use super::whole_game;
use crate::plan::{Budget, Bytes, Depth, Job, Keep, Range};
use crate::probe::Tablebase;
use crate::solve::strategy::{self, Milestone};
use crate::store::{Folder, unsolvable_to_the_end};
use crate::strategy::{Strategy, StrategyError};

/// The rules follow it. checker/check.rs has its own copy.
const LIST_HEADING: &str = "# morabaraba strategy list, version 1, rules";

#[derive(Subcommand, Debug)]
pub(super) enum StrategyCommand {
    /// Write a strategy for the player who wins from the empty board
    Build(Build),
    /// Print every position that a strategy can meet, with its ply, as the checker reads them
    Expand(Expand),
}

#[derive(Args, Debug)]
pub(super) struct Build {
    /// Where to write it. Only an earlier strategy is replaced
    file: PathBuf,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Args, Debug)]
pub(super) struct Expand {
    /// What `strategy build` wrote [default: the built-in strategy of these rules]
    file: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
}

impl StrategyCommand {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        match self {
            StrategyCommand::Build(command) => command.run(out)?,
            StrategyCommand::Expand(command) => command.run(out)?,
        }
        Ok(Exit::Done)
    }
}

impl Build {
    fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let rules = self.game.rules()?;
        let path = &self.file;
        let folder = Folder::new(&self.game.folder()?, rules);
        let job = Job { range: Range::All(Keep::Some), depth: Depth::Shot };
        if unsolvable_to_the_end(&rules).is_some() {
            let cause = "a strategy holds no clock or ban, so none is built under a shot clock or the return ban";
            return Err(
                InvalidInput(format!("{cause}: {}", whole_game::WITHOUT_CLOCK_OR_BAN)).into()
            );
        }
        let Some(winner) = whole_game::winner(&folder, job, self.game.db_flag())? else {
            let draw = format!("{rules} is a draw, so nobody has a winning strategy");
            return Err(InvalidInput(draw + ": choose rules under which a player wins").into());
        };
        let cannot_write = || format!("cannot write {}, so name another file", path.display());
        // The file is claimed first, so that no work is lost to a mistyped path.
        let mut file = self.unnamed_file()?.with_context(cannot_write)?;

        let started = Instant::now();
        let memory = Budget::measure(&folder, None, 1)?.memory.0;
        let most_positions = (memory / strategy::BYTES_PER_POSITION) as usize;
        let tables = Tablebase::new(folder.database(), rules);
        let strategy = strategy::build(&tables, winner, most_positions, &|milestone| {
            let time = Time(started.elapsed().as_secs_f64());
            let _ = writeln!(io::stderr(), "[{time}] {}", describe(milestone));
        })?;
        let bytes = strategy.to_bytes()?;
        let write = || -> io::Result<()> {
            file.write_all(&bytes)?;
            file.as_file().sync_all()?;
            Ok(file.persist(path).map(drop)?)
        };
        write().with_context(cannot_write)?;
        let (entries, size) = (Amount(strategy.entries.len() as u64), Bytes(bytes.len() as u64));
        let path = path.display();
        Ok(writeln!(
            out,
            "Wrote {winner}'s strategy for {rules} to {path}: {size}. Entries: {entries}."
        )?)
    }

    /// A file that can later take the place of the named one.
    fn unnamed_file(&self) -> Result<io::Result<tempfile::NamedTempFile>, InvalidInput> {
        let path = &self.file;
        let is_strategy = || {
            path.is_file()
                && !matches!(read(path), Err(StrategyError::Foreign(_) | StrategyError::Io(..)))
        };
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(InvalidInput(format!(
                "{} is a folder's name: name a file",
                path.display()
            )));
        }
        if path.exists() && !is_strategy() {
            let taken = format!(
                "{} exists, and is no strategy that can be read: name a new file",
                path.display()
            );
            return Err(InvalidInput(taken));
        }
        let beside = path.parent().unwrap_or(Path::new(""));
        Ok(tempfile::Builder::new().make_in(beside, |path| File::create_new(path)))
    }
}

fn describe(milestone: Milestone) -> String {
    match milestone {
        Milestone::Fitting => "Fitting the rule to sampled games.".to_owned(),
        Milestone::Proving => "Choosing a ply against every defence.".to_owned(),
        Milestone::Proved { positions } => format!("Proved {} positions.", Amount(positions)),
        Milestone::Listing => "Listing the entries.".to_owned(),
    }
}

fn read(path: &Path) -> Result<Strategy, StrategyError> {
    Strategy::read(path, File::open(path).map_err(|it| StrategyError::Io(path.into(), it))?)
}

impl Expand {
    fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let rules = self.game.rules()?;
        let from_file = self.file.as_deref().map(read).transpose()?;
        let strategy =
            from_file.as_ref().or_else(|| Strategy::shipped(&rules)).ok_or_else(|| {
                InvalidInput(format!(
                    "no strategy is built in for {rules}: name a file that `strategy build` wrote"
                ))
            })?;
        let name = self.file.as_deref().unwrap_or(Path::new(Strategy::SHIPPED_NAME));
        let own = strategy.rules;
        if self.game.chosen_rules()?.is_some_and(|chosen| !chosen.is_same_game(&own)) {
            let name = name.display();
            let other =
                format!("{name} is a strategy for {own}, and not for {rules}: give --rules {own}");
            return Err(InvalidInput(other).into());
        }
        let mut out = BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "{LIST_HEADING} {own}")?;
        strategy.expand(name, |position, ply| anyhow::Ok(writeln!(out, "{position} {ply}")?))?;
        Ok(out.flush()?)
    }
}
