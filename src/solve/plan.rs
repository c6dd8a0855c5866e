//! From what the user wants and what the folder holds, to the steps that remain.

use std::collections::BTreeSet;
use std::fmt;

use arrayvec::ArrayVec;

use super::SolveError;
use crate::game::Rules;
use crate::index::{Hands, Layer, Stage};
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

/// Solving one stage, or the two of a cycle.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// The first of [`Step::stages`].
    pub stage: Stage,
    pub measure: Measure,
    /// The files that it has to write. A step that is done has none.
    pub writes: Vec<TableId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    OnePass,
    /// Needed where play can repeat.
    Levels,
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
        let hands = stage.hands();
        let in_book = Hands::at_start(rules).total() - hands.total() <= BOOK_PLIES;
        let is_searched =
            !hands.can_repeat(rules) && !hands.plies_to_empty().is_multiple_of(SEARCH_PLIES + 1);
        match self {
            Keep::Opening => in_book || stage.is_moving(),
            Keep::Some => in_book || !is_searched,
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
        let is_whole = matches!(self.range, Range::All(_));
        let hands = if is_whole { Hands::at_start(rules) } else { Hands::EMPTY };
        let without_end = unsolvable_to_the_end(rules).filter(|_| self.depth == Depth::End);
        unsolvable(rules, hands)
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
        let is_kept = match self.range {
            Range::All(keep) => keep.keeps(rules, stage),
            _ => true,
        };
        match content {
            Content::Outcomes | Content::PliesToEnd => is_kept,
            // Once a clock runs, an outcome hangs on its depth.
            Content::PliesToShot => {
                let is_wanted = is_kept && self.depth >= Depth::Shot;
                (is_wanted && stage.hands().can_repeat(rules)) || stage.has_clock(rules)
            }
            Content::Counts | Content::EndCounts => !stage.is_moving(),
            Content::Scratch | Content::EndScratch => false,
        }
    }
}

impl Step {
    pub fn is_done(&self) -> bool {
        self.writes.is_empty()
    }

    pub fn stages(&self, rules: &Rules) -> ArrayVec<Stage, 2> {
        self.stage.cycle(rules)
    }

    pub fn positions(&self, rules: &Rules) -> u64 {
        self.stages(rules).iter().map(|stage| stage.positions(rules)).sum()
    }

    /// The other stages that its plies lead to.
    pub fn reads(&self, rules: &Rules) -> impl Iterator<Item = Stage> + use<> {
        let (rules, own) = (*rules, self.stages(rules));
        let successors = own.clone().into_iter().flat_map(move |stage| stage.successors(&rules));
        successors.filter(move |stage| !own.contains(stage))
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
        // Levels to the end start from the outcomes of the step's own stages.
        let has_outcomes = self.kind(rules) == (Measure::End, Method::Levels);
        let own = self.stages(rules).into_iter().filter(move |_| has_outcomes);
        let reads = self.reads(rules).map(move |stage| scratch.of(stage));
        reads.chain(own.map(|stage| Content::Scratch.of(stage)))
    }

    /// Steps of one kind need the same sorts of plane.
    pub(super) fn kind(&self, rules: &Rules) -> (Measure, Method) {
        let can_repeat = self.stage.hands().can_repeat(rules);
        (self.measure, if can_repeat { Method::Levels } else { Method::OnePass })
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
        let rules = folder.rules();
        job.check(rules)?;
        let mut plan = Plan { steps: Vec::new(), damaged: Vec::new() };
        let starts_a_step = |&stage: &Stage| job.covers(stage) && stage.cycle(rules)[0] == stage;
        let stages: Vec<Stage> = folder.stages().filter(starts_a_step).collect();
        let measures = [(job.depth == Depth::End).then_some(Measure::End), Some(Measure::Outcomes)];

        // Backwards, since a stage that is not kept is solved only if a later step reads it.
        let mut needed = BTreeSet::new();
        for measure in measures.into_iter().flatten() {
            for &stage in stages.iter().rev() {
                let mut step = Step { stage, measure, writes: Vec::new() };
                for stage in step.stages(rules) {
                    let mut is_readable = false;
                    for id in measure.contents().iter().map(|content| content.of(stage)) {
                        let found = plan.find(folder, id, &inspect)?;
                        let is_owed = match found {
                            Found::Intact => false,
                            Found::Damaged => !id.content.is_scratch(),
                            Found::Nothing => job.leaves(rules, id),
                        };
                        is_readable |= (is_owed || found == Found::Intact)
                            && [measure.kept(), measure.scratch()].contains(&id.content);
                        step.writes.extend(is_owed.then_some(id));
                    }
                    let scratch = measure.scratch().of(stage);
                    step.writes
                        .extend((needed.contains(&scratch) && !is_readable).then_some(scratch));
                }
                if !step.is_done() {
                    needed.extend(step.scratch_read(rules));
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
