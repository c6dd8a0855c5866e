//! The flags that `solve` and `plan` share.

use clap::Args;

use super::exit::InvalidInput;
use super::game_args::GameArgs;
use super::range_args::RangeArgs;
use super::resource_args::ResourceArgs;
use crate::index::Stage;
use crate::plan::{Graph, Job, Keep, Node, Range};
use crate::store::Folder;

#[derive(Args, Debug)]
pub(super) struct JobArgs {
    #[command(flatten)]
    range: RangeArgs,
    /// Only this step, by its `id` in `plan --json`. Give both commands the same range and depth
    #[arg(long, value_name = "ID")]
    step: Option<String>,

    #[command(flatten)]
    pub resources: ResourceArgs,
    #[command(flatten)]
    pub game: GameArgs,
}

impl JobArgs {
    pub fn has_range(&self) -> bool {
        self.range.has_range()
    }

    pub fn job(&self) -> Job {
        let job = self.range.job();
        let is_lone_step = self.step.is_some() && !self.has_range();
        Job { range: if is_lone_step { self.least_range_with_step() } else { job.range }, ..job }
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
