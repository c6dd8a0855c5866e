//! The flags that `solve` and `plan` share.

use clap::{ArgGroup, Args, ValueEnum, value_parser};

use super::exit::InvalidInput;
use super::game_args::{GameArgs, one_of};
use super::resource_args::ResourceArgs;
use crate::index::Stage;
use crate::plan::{Depth, Graph, Job, Keep, Node, Range};
use crate::store::{FIRST_SOLVE_COWS, Folder};

#[derive(Args, Debug)]
#[command(group = ArgGroup::new("range").args(["up_to", "phase", "all"]))]
pub(super) struct JobArgs {
    /// Every position with empty hands and at most N cows on the board [default: 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(6..))]
    up_to: Option<u8>,
    /// Every position with empty hands
    #[arg(long, ignore_case = true)]
    phase: Option<Phase>,
    /// The whole game, back to the empty board
    #[arg(long)]
    all: bool,
    /// With --all, the placing plies to keep: the book's, enough for every query, or all [default: some]
    #[arg(long, value_name = "WHICH", ignore_case = true, conflicts_with_all = ["up_to", "phase"], requires = "all")]
    #[arg(value_parser = one_of(&[Keep::Opening, Keep::Some, Keep::All], Keep::name))]
    keep: Option<Keep>,
    /// Beside the outcomes: no depth, plies to the next shot, or those and plies to the end. A depth can be added later
    #[arg(long, default_value = "shot", ignore_case = true)]
    #[arg(value_parser = one_of(&[Depth::None, Depth::Shot, Depth::End], Depth::name))]
    depth: Depth,
    /// Only this step, by its `id` in `plan --json`. Give both commands the same range and depth
    #[arg(long, value_name = "ID")]
    step: Option<String>,

    #[command(flatten)]
    pub resources: ResourceArgs,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Phase {
    Moving,
}

impl JobArgs {
    pub fn has_range(&self) -> bool {
        self.up_to.is_some() || self.phase.is_some() || self.all
    }

    pub fn job(&self) -> Job {
        let range = match self.phase {
            _ if self.all => Range::All(self.keep.unwrap_or(Keep::Some)),
            Some(Phase::Moving) => Range::Moving,
            None if self.step.is_some() && self.up_to.is_none() => self.least_range_with_step(),
            None => Range::UpTo(self.up_to.unwrap_or(FIRST_SOLVE_COWS)),
        };
        Job { range, depth: self.depth }
    }

    /// A step with empty hands writes the same files in every range.
    fn least_range_with_step(&self) -> Range {
        let stage = self.step.as_deref().and_then(|id| Stage::named(id.split('.').next()?));
        if stage.is_some_and(Stage::is_moving) { Range::Moving } else { Range::All(Keep::Some) }
    }

    /// The node that `--step` names, if it was given.
    pub fn step<'a>(&self, graph: &'a Graph) -> Result<Option<&'a Node>, InvalidInput> {
        let unknown = |id: &String| {
            let first = graph.nodes.first().map(|node| node.step.id()).unwrap_or_default();
            InvalidInput(format!(
                "`solve {}` has no step {id:?}: give an `id` of `plan --json`, such as {first}, with the rules, range and depth that plan had",
                self.job()
            ))
        };
        self.step.as_ref().map(|id| graph.node(id).ok_or_else(|| unknown(id))).transpose()
    }

    pub fn folder(&self) -> anyhow::Result<Folder> {
        Ok(Folder::new(&self.game.folder()?, self.game.rules()?))
    }
}
