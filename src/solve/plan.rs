//! From what the user wants and what the folder holds, to the steps that remain.

use std::collections::BTreeSet;
use std::fmt;

use super::SolveError;
use crate::game::Rules;
use crate::index::{Layer, Stage};
use crate::probe::SEARCH_PLIES;
use crate::store::{
    BOOK_PLIES, Content, Folder, Measure, Table, TableError, TableId, unsolvable,
    unsolvable_to_the_end,
};

/// Which positions to solve. It displays as its flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Range {
    /// Empty hands, and at most this many cows.
    UpTo(u8),
    Moving,
    All(Keep),
}

/// Which placing plies stay on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Those of the opening book.
    Opening,
    /// Also enough of the rest that a short search reaches one from anywhere.
    Some,
    All,
}

/// Which depths to store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    None,
    Shot,
    /// Both depths.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub range: Range,
    pub depth: Depth,
}

/// Solving one stage.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub stage: Stage,
    pub measure: Measure,
    /// The files that it has to write. A step that is done has none.
    pub writes: Vec<Content>,
}

/// Every step of a job, each after those that it reads.
#[derive(Debug)]
pub(crate) struct Plan {
    pub steps: Vec<Step>,
    /// What is wrong with each table that the plan replaces.
    pub damaged: Vec<TableError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Nothing,
    Damaged,
    Intact,
}

impl Depth {
    pub const fn name(self) -> &'static str {
        match self {
            Depth::None => "none",
            Depth::Shot => "shot",
            Depth::End => "end",
        }
    }
}

impl Keep {
    pub const fn name(self) -> &'static str {
        match self {
            Keep::Opening => "opening",
            Keep::Some => "some",
            Keep::All => "all",
        }
    }

    fn keeps(self, rules: &Rules, stage: Stage) -> bool {
        let in_book = Stage::most_placements(rules) - stage.placements() <= BOOK_PLIES;
        match self {
            Keep::Opening => in_book,
            Keep::Some => in_book || stage.placements().is_multiple_of(SEARCH_PLIES + 1),
            Keep::All => true,
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Range::UpTo(cows) => write!(f, "--up-to {cows}"),
            Range::Moving => write!(f, "--phase moving"),
            Range::All(Keep::Some) => write!(f, "--all"),
            Range::All(keep) => write!(f, "--all --keep {}", keep.name()),
        }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.depth {
            Depth::Shot => write!(f, "{}", self.range),
            depth => write!(f, "{} --depth {}", self.range, depth.name()),
        }
    }
}

impl Job {
    /// Refuses rules that this job cannot be done for.
    pub fn check(self, rules: &Rules) -> Result<(), SolveError> {
        let placements = u8::from(matches!(self.range, Range::All(_)));
        let without_end = unsolvable_to_the_end(rules).filter(|_| self.depth == Depth::End);
        unsolvable(rules, placements)
            .or(without_end)
            .map_or(Ok(()), |it| Err(SolveError::Unsolvable(it)))
    }

    fn covers(self, stage: Stage) -> bool {
        match self.range {
            Range::UpTo(cows) => stage.is_moving() && stage.cows <= cows,
            Range::Moving => stage.is_moving(),
            Range::All(_) => true,
        }
    }

    /// Whether the finished job leaves this file.
    fn leaves(self, rules: &Rules, TableId { stage, content }: TableId) -> bool {
        match (content, self.range) {
            (Content::Outcomes | Content::PliesToEnd, Range::All(keep)) => {
                stage.is_moving() || keep.keeps(rules, stage)
            }
            (Content::Outcomes | Content::PliesToEnd, _) => true,
            // Once a clock runs, an outcome hangs on its depth.
            (Content::PliesToShot, _) => {
                stage.is_moving() && self.depth >= Depth::Shot || stage.has_clock(rules)
            }
            (Content::Counts | Content::EndCounts, _) => !stage.is_moving(),
            (Content::Scratch | Content::EndScratch, _) => false,
        }
    }
}

impl Step {
    pub fn is_done(&self) -> bool {
        self.writes.is_empty()
    }

    /// The stage that a shot leads to, unless every shot ends the game.
    pub fn after_shot(&self, rules: &Rules) -> Option<Stage> {
        let stage = self.stage;
        let next = if stage.is_moving() {
            Stage::moving(stage.cows - 1)
        } else {
            stage.after_placement(true)
        };
        (!next.movers(rules).is_empty()).then_some(next)
    }

    /// The stage that a placement without a shot leads to.
    pub fn after_quiet(&self) -> Option<Stage> {
        (!self.stage.is_moving()).then(|| self.stage.after_placement(false))
    }

    pub fn reads(&self, rules: &Rules) -> impl Iterator<Item = Stage> + use<> {
        self.after_shot(rules).into_iter().chain(self.after_quiet())
    }

    pub fn has_bans(&self, rules: &Rules) -> bool {
        rules.options().return_ban && self.stage.is_moving()
    }

    /// Every layer that it makes planes for. On a crowded board, the lowest is the largest.
    pub fn layers(&self, rules: &Rules) -> impl Iterator<Item = &'static Layer> {
        let after_two_shots = self.has_bans(rules).then(|| Stage::moving(self.stage.cows - 2));
        self.reads(rules).chain([self.stage]).chain(after_two_shots).map(|stage| stage.layer(rules))
    }

    /// The files that it reads where those stages are not kept.
    pub fn scratch_read(&self, rules: &Rules) -> impl Iterator<Item = TableId> + use<> {
        let scratch = self.measure.scratch();
        self.reads(rules).map(move |stage| scratch.of(stage))
    }

    /// Steps of one kind need the same sorts of plane.
    pub fn kind(&self) -> (Measure, bool) {
        (self.measure, self.stage.is_moving())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.stage,
            if self.measure == Measure::End { ", to the end" } else { "" }
        )
    }
}

impl Plan {
    /// `inspect` looks for damage in each table that opens.
    pub fn new(
        folder: &Folder,
        job: Job,
        inspect: impl Fn(&Table) -> Result<(), TableError>,
    ) -> Result<Plan, SolveError> {
        job.check(folder.rules())?;
        let mut plan = Plan { steps: Vec::new(), damaged: Vec::new() };
        let stages: Vec<Stage> = folder.stages().filter(|&stage| job.covers(stage)).collect();
        let measures = [(job.depth == Depth::End).then_some(Measure::End), Some(Measure::Outcomes)];

        // Backwards, since a stage that is not kept is solved only if a later step reads it.
        for measure in measures.into_iter().flatten() {
            let mut needed = BTreeSet::new();
            for &stage in stages.iter().rev() {
                let mut step = Step { stage, measure, writes: Vec::new() };
                let mut is_readable = false;
                for &content in measure.contents() {
                    let found = plan.find(folder, content.of(stage), &inspect)?;
                    let is_owed = match found {
                        Found::Intact => false,
                        Found::Damaged => !content.is_scratch(),
                        Found::Nothing => job.leaves(folder.rules(), content.of(stage)),
                    };
                    is_readable |= (is_owed || found == Found::Intact)
                        && [measure.kept(), measure.scratch()].contains(&content);
                    step.writes.extend(is_owed.then_some(content));
                }
                if needed.contains(&stage) && !is_readable {
                    step.writes.push(measure.scratch());
                }
                if !step.is_done() {
                    needed.extend(step.reads(folder.rules()));
                }
                plan.steps.push(step);
            }
        }
        plan.steps.reverse();
        Ok(plan)
    }

    fn find(
        &mut self,
        folder: &Folder,
        id: TableId,
        inspect: impl Fn(&Table) -> Result<(), TableError>,
    ) -> Result<Found, TableError> {
        match folder.open(id).and_then(|table| table.as_ref().map(inspect).transpose()) {
            Ok(table) => Ok(table.map_or(Found::Nothing, |()| Found::Intact)),
            Err(error @ TableError::Damaged { .. }) => {
                self.damaged.push(error);
                Ok(Found::Damaged)
            }
            Err(error) => Err(error),
        }
    }

    pub fn remaining(&self) -> impl Iterator<Item = &Step> + Clone {
        self.steps.iter().filter(|step| !step.is_done())
    }
}
