//! The answer to a query, and its JSON.

use serde::{Serialize, Serializer};

use super::{Gap, Line, Stop, outcome_name};
use crate::game::{Outcome, Ply, Position, Value};
use crate::index::Stage;
use crate::probe::{Report, Source, Tablebase};
use crate::store::{TableError, range_flag};

const OUTCOME_ONLY: &str =
    "no depth is stored, so `best` only keeps the outcome, and may repeat for ever";

/// All that is known of a position. It serialises as the object of `query --json`.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub position: Position,
    pub report: Report,
    /// Why the position or a ply is unknown, if one is.
    pub gap: Option<Gap>,
    /// Only if it was asked for.
    pub line: Option<Line>,
}

impl Answer {
    pub fn new(tables: &Tablebase, position: &Position) -> Result<Answer, TableError> {
        let report = tables.report(position)?;
        let is_whole = report.value.is_some() && report.plies.iter().all(|ply| ply.value.is_some());
        let gap = (!is_whole).then(|| Gap::at(tables.folder(), position));
        Ok(Answer { position: *position, report, gap, line: None })
    }

    /// With the line of best play.
    pub fn with_line(tables: &Tablebase, position: &Position) -> Result<Answer, TableError> {
        Ok(Answer { line: Some(Line::new(tables, *position)?), ..Answer::new(tables, position)? })
    }

    /// The gap, unless it is only the edge of the opening, where the plies go unknown by design.
    pub fn missing(&self) -> Option<&Gap> {
        let is_edge = self.report.value.is_some() && !Stage::of(&self.position).is_moving();
        let of_line = match &self.line {
            Some(Line { stop: Stop::Unknown(gap), .. }) => gap.as_ref(),
            _ => None,
        };
        self.gap.as_ref().filter(|_| !is_edge).or(of_line)
    }

    /// A warning for where play can repeat and no depth shows the way forward.
    pub fn note(&self) -> Option<String> {
        let lacks_depth = |value: Value| {
            value.outcome != Outcome::Draw && value.plies_to_shot.or(value.plies_to_end).is_none()
        };
        let stage = Stage::of(&self.position);
        let can_repeat = stage.hands().can_repeat(self.position.rules());
        (can_repeat && self.report.value.is_some_and(lacks_depth)).then(|| {
            format!("{OUTCOME_ONLY}: `solve {} --depth shot` adds the depth", range_flag(stage))
        })
    }
}

#[derive(Serialize)]
struct AnswerJson {
    rules: String,
    position: String,
    #[serde(flatten)]
    value: ValueJson,
    source: Option<&'static str>,
    moves: Vec<MoveJson>,
    #[serde(flatten)]
    line: Option<LineJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Serialize)]
struct LineJson {
    line: Vec<String>,
    line_stops_at: &'static str,
}

#[derive(Serialize)]
struct MoveJson {
    r#move: String,
    #[serde(flatten)]
    value: ValueJson,
    best: bool,
}

#[derive(Serialize)]
struct ValueJson {
    outcome: &'static str,
    plies_to_shot: Option<u16>,
    plies_to_end: Option<u16>,
}

impl From<Option<Value>> for ValueJson {
    fn from(value: Option<Value>) -> ValueJson {
        ValueJson {
            outcome: outcome_name(value.map(|value| value.outcome)),
            plies_to_shot: value.and_then(|value| value.plies_to_shot).map(|plies| plies.0),
            plies_to_end: value.and_then(|value| value.plies_to_end).map(|plies| plies.0),
        }
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = self.report.plies.iter().map(|ranked| MoveJson {
            r#move: ranked.ply.to_string(),
            value: ranked.value.into(),
            best: ranked.best,
        });
        let json = AnswerJson {
            rules: self.position.rules().to_string(),
            position: self.position.to_string(),
            value: self.report.value.into(),
            source: self.report.source.map(Source::name),
            moves: moves.collect(),
            line: self.line.as_ref().map(|line| LineJson {
                line: line.plies.iter().map(Ply::to_string).collect(),
                line_stops_at: line.stop.name(),
            }),
            note: self.note(),
        };
        json.serialize(serializer)
    }
}
