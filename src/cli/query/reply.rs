//! The answer to either kind of query.

use serde::Serialize;

use crate::notation::Moment;
use crate::play::{Answer, ShotAnswer};
use crate::probe::Tablebase;
use crate::store::{Missing, TableError};

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Reply {
    Plies(Answer),
    Shots(ShotAnswer),
}

impl Reply {
    pub fn new(tables: &Tablebase, moment: Moment, with_line: bool) -> Result<Reply, TableError> {
        Ok(match (moment, with_line) {
            (Moment::BeforePly(at), false) => Reply::Plies(Answer::new(tables, &at)?),
            (Moment::BeforePly(at), true) => Reply::Plies(Answer::with_line(tables, &at)?),
            (Moment::BeforeShot(at), false) => Reply::Shots(ShotAnswer::new(tables, at)?),
            (Moment::BeforeShot(at), true) => {
                Reply::Shots(ShotAnswer::new(tables, at)?.with_line(tables)?)
            }
        })
    }

    /// The missing tables that make the query fail.
    pub fn failure(&self) -> Option<&Missing> {
        match self {
            Reply::Plies(answer) => answer.failure(),
            Reply::Shots(answer) => answer.failure(),
        }
    }

    pub fn note(&self) -> Option<String> {
        match self {
            Reply::Plies(answer) => answer.note(),
            Reply::Shots(_) => None,
        }
    }
}
