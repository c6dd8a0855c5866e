//! An analysis as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::Ply;
use crate::notation::record::GameResult;
use crate::play::{Analysis, JudgedPly};
use crate::present::{outcome_name, player_name};

#[derive(Serialize)]
pub(crate) struct AnalysisJson<'a> {
    rules: String,
    start: String,
    position: String,
    tags: BTreeMap<&'a str, &'a str>,
    result: Option<&'static str>,
    plies: Vec<PlyJson>,
    summary: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct PlyJson {
    r#move: String,
    number: usize,
    player: &'static str,
    before: &'static str,
    after: &'static str,
    mistake: bool,
    kept_by: Vec<String>,
    plies_to_shot: Option<u16>,
    plies_to_end: Option<u16>,
}

impl From<&JudgedPly> for PlyJson {
    fn from(judged: &JudgedPly) -> PlyJson {
        let kept_by = judged.mistake.iter().flat_map(|mistake| &mistake.kept_by);
        PlyJson {
            r#move: judged.ply.to_string(),
            number: judged.move_number,
            player: player_name(judged.player),
            before: outcome_name(judged.outcome_before()),
            after: outcome_name(judged.after),
            mistake: judged.mistake.is_some(),
            kept_by: kept_by.map(Ply::to_string).collect(),
            plies_to_shot: judged.before.and_then(|value| value.plies_to_shot).map(|it| it.0),
            plies_to_end: judged.before.and_then(|value| value.plies_to_end).map(|it| it.0),
        }
    }
}

impl Analysis<'_> {
    /// The object of `analyse --json`.
    pub(crate) fn json(&self) -> AnalysisJson<'_> {
        let game = self.game;
        AnalysisJson {
            rules: game.start().rules().to_string(),
            start: game.start().to_string(),
            position: game.end().to_string(),
            tags: game.tags.iter().map(|(name, value)| (&**name, &**value)).collect(),
            result: game.result.map(GameResult::score),
            plies: self.plies.iter().map(PlyJson::from).collect(),
            summary: self.summary(),
            warnings: game.warnings().iter().map(ToString::to_string).collect(),
        }
    }
}
