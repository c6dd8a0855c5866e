//! Carrying out one step of a job, while other processes take others.

use std::path::PathBuf;

use super::{Event, SolveError, Solver};
use crate::plan::{Graph, Job, Node, Plan, Step};
use crate::store::{Lock, TableError, hint};

#[derive(Debug, thiserror::Error)]
pub(crate) enum StepError {
    #[error("{}", hint::input_missing(path, maker, command))]
    MissingInput { path: PathBuf, maker: String, command: String },
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl From<TableError> for StepError {
    fn from(error: TableError) -> StepError {
        StepError::Solve(error.into())
    }
}

impl Solver<'_> {
    /// Writes what the folder lacks of one `node` of the job's `graph`.
    pub(crate) fn run_alone(&self, job: Job, graph: &Graph, node: &Node) -> Result<(), StepError> {
        let folder = &self.folder;
        let rules = self.folder.rules();
        let step = &node.step;
        let admit = |plan: &Plan| {
            if plan.remaining().next().is_some() {
                self.check_inputs(job, graph, node)?;
            }
            let budget = self.budget()?;
            budget.admit_alone(folder, step, plan)?;
            Ok::<_, StepError>(budget)
        };
        // A step that cannot run is refused before it makes a folder.
        if !folder.path().exists() {
            admit(&Plan::new(folder, job)?.only(rules, step))?;
        }
        let owns = |table| step.owns(rules, table);
        let lock = Lock::step(folder, &step.id(), owns, self.keep_waiting())?;
        lock.refusal().map_or(Ok(()), |refusal| self.report(Event::Unguarded(refusal)))?;
        let plan = Plan::inspecting(folder, job, |id, table| {
            Ok(if owns(id) { table.check_blocks() } else { Ok(()) }?)
        })?;
        let plan = plan.only(rules, step);
        self.carry_out(&plan, admit(&plan)?, |_| Ok(()))?;

        // Of two readers that end at once, at least one sees here that both are done.
        let now = Plan::new(folder, job)?;
        let to_come: Vec<&Step> = now.remaining().collect();
        Ok(self.remove_scratch(step.scratch_read(rules), &to_come)?)
    }

    /// Each fault names the step that mends it.
    fn check_inputs(&self, job: Job, graph: &Graph, node: &Node) -> Result<(), StepError> {
        let folder = &self.folder;
        for (&input, &writer) in &node.inputs {
            let maker = graph.nodes[writer].step.id();
            let command = hint::step_command(folder, job, &maker);
            let found = input.with_stand_in().find_map(|table| folder.find(table).transpose());
            let Some(table) = found else {
                return Err(StepError::MissingInput {
                    path: folder.path_of(input),
                    maker,
                    command,
                });
            };
            table.and_then(|it| it.check_blocks()).map_err(|it| it.cured_by(command))?;
        }
        Ok(())
    }
}
