//! `analyse`: every ply of recorded games, judged.

mod page;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, InvalidInput};
use super::game_args::{GameArgs, one_of};
use super::heading::rules_line;
use crate::game::{Player, Point};
use crate::notation::record::{self, FileError, MOST_BYTES, Notation};
use crate::play::{Analysis, Tally};
use crate::present::AnalysisJson;
use crate::probe::Tablebase;
use crate::store::Missing;

#[derive(Args, Debug)]
pub(super) struct Analyse {
    /// PGN or a list of plies, with any number of games; `-` is standard input
    file: PathBuf,
    /// How the record names points [default: the notation in which they all exist]
    #[arg(long, ignore_case = true, value_parser = one_of(Notation::ALL, Notation::name))]
    notation: Option<Notation>,
    /// Print one JSON object a game, a line each
    #[arg(long, conflicts_with = "pgn")]
    json: bool,
    /// Print the games as annotated PGN
    #[arg(long)]
    pgn: bool,
    /// How that PGN names points
    #[arg(long, value_name = "NOTATION", requires = "pgn", default_value = "grid")]
    #[arg(ignore_case = true, value_parser = one_of(Notation::ALL, Notation::name))]
    pgn_notation: Notation,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Serialize)]
struct Numbered<'a> {
    game: usize,
    #[serde(flatten)]
    analysis: AnalysisJson<'a>,
}

impl Analyse {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let rules = self.game.rules()?;
        if self.pgn_notation != Notation::Grid && rules.board().points().contains(Point::CENTRE) {
            let advice = "only grid names can write this board's d4: drop --pgn-notation";
            return Err(InvalidInput(advice.into()).into());
        }
        let tables = Tablebase::of(&self.game.database()?, rules);
        let invalid = |error: FileError| InvalidInput(format!("{}: {error}", self.file.display()));
        let text = record::decode(&read(&self.file)?).map_err(invalid)?;
        let games = record::read(&text, rules, self.notation).map_err(invalid)?;

        if !(self.json || self.pgn) {
            writeln!(out, "{}", rules_line(&rules))?;
        }
        let (mut missing, mut players) = (None, BTreeMap::<String, Tally>::new());
        for (number, game) in (1..).zip(&games) {
            let Ok(game) = game else { continue };
            let analysis = Analysis::new(&tables, game)?;
            self.write(number, &analysis, out)?;
            for player in Player::BOTH {
                players.entry(page::name_of(player, game)).or_default().add(&analysis, player);
            }
            for warning in game.warnings() {
                tell("warning", &format!("game {number}: {warning}"));
            }
            missing = missing.max(analysis.unknown.map(|at| Missing::at(tables.folder(), &at)));
        }
        if games.iter().flatten().count() > 1 && !(self.json || self.pgn) {
            page::write_players(&players, out)?;
        }
        if let Some(missing) = missing {
            tell("note", &missing.hint(self.game.db_flag()));
        }
        // Errors come last, so that a long analysis does not scroll them away.
        let mut exit = Exit::Done;
        for error in games.iter().filter_map(|game| game.as_ref().err()) {
            tell("error", &error.to_string());
            exit = Exit::Invalid;
        }
        Ok(exit)
    }

    fn write(&self, game: usize, analysis: &Analysis, out: &mut impl Write) -> anyhow::Result<()> {
        if self.json {
            writeln!(
                out,
                "{}",
                serde_json::to_string(&Numbered { game, analysis: analysis.json() })?
            )?;
        } else if self.pgn {
            write!(out, "{}", analysis.to_pgn(self.pgn_notation)?)?;
        } else {
            page::write(game, analysis, out)?;
        }
        Ok(())
    }
}

/// Reads the file, but stops one byte past the size limit, which is enough to refuse it.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, InvalidInput> {
    let mut bytes = Vec::new();
    let limit = MOST_BYTES as u64 + 1;
    let result = if path == Path::new("-") {
        io::stdin().take(limit).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes))
    };
    result.map(|_| bytes).map_err(|cause| {
        InvalidInput(format!("cannot read {}: {cause}. Check the name", path.display()))
    })
}

fn tell(kind: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{kind}: {}", page::printable(message));
}
