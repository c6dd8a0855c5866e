//! One step: read its inputs, solve its stage, and write its files.

use std::io::ErrorKind;

use super::bans::LowerLayers;
use super::journal::Journal;
use super::moving::{to_end, to_shot};
use super::planes::Outcomes;
use super::rows::{Pools, Rows};
use super::{Event, Room, SolveError, Solver, Step, counts, placing, tables};
use crate::game::{Outcome, Plies};
use crate::index::{Cell, Layer, Stage};
use crate::kernel::Plane;
use crate::store::{Content, Count, Measure, Score, Table, TableError, TableId, TableWriter};

/// Takes steps of one kind, and keeps what the next can reuse.
pub(super) struct Stepper<'a> {
    solver: &'a Solver<'a>,
    room: Room,
    /// The positions in the largest plane that the steps need.
    largest: u64,
    pools: Pools,
    /// The last stage that was read or solved. It is usually the next one that a shot leads to.
    held_outcomes: Option<(Stage, Outcomes)>,
    held_scores: Option<(Stage, Plane)>,
    lower: LowerLayers,
    /// The deepest input that bytes are used for: the step must have room for one ply more.
    pub longest_in_bytes: Plies,
}

impl<'a> Stepper<'a> {
    pub fn new(solver: &'a Solver<'a>, room: Room, steps: &[&Step]) -> Stepper<'a> {
        let rules = solver.folder.rules();
        let largest =
            steps.iter().flat_map(|step| step.layers(rules)).map(Layer::bits).max().unwrap_or(0);
        let (pools, longest_in_bytes) = (Pools::new(largest, Cell::Byte), Plies(u8::LONGEST.0 - 1));
        Stepper {
            solver,
            room,
            largest,
            pools,
            held_outcomes: None,
            held_scores: None,
            lower: LowerLayers::default(),
            longest_in_bytes,
        }
    }

    pub fn take(&mut self, step: &Step) -> Result<(), SolveError> {
        if step.measure == Measure::Outcomes {
            return self.outcomes(step);
        }
        if self.pools.cell == Cell::Byte
            && self.longest_read(step)? > self.longest_in_bytes.0.into()
        {
            (self.held_scores, self.pools) = (None, Pools::new(self.largest, Cell::Short));
        }
        if self.pools.cell == Cell::Byte {
            return self.scores::<u8>(step);
        }
        self.room.admit_wide_scores(self.solver.folder, step)?;
        self.scores::<u16>(step)
    }

    fn outcomes(&mut self, step: &Step) -> Result<(), SolveError> {
        let (rows, stage) = (self.rows(step.stage), step.stage);
        let held = self.held_outcomes.take();
        let after_shot = self.after_shot(step, held, |stage| self.load_outcomes(stage))?;

        if let Some(next) = step.after_quiet() {
            let after_quiet = self.load_outcomes(next)?;
            let outcomes = placing::outcomes(&rows, stage, after_shot, &after_quiet)?;
            self.held_outcomes = Some((next, after_quiet));
            let counts = counts::of_outcomes(&rows, stage, &outcomes);
            return self
                .save(step, &counts, |writer| tables::write_outcomes(writer, &rows, &outcomes));
        }

        self.load_layers_below(stage)?;
        let journal = Journal::create(self.solver.folder.path())?;
        let (outcomes, depths) =
            to_shot::solve(&rows, after_shot, &self.lower, &journal, |depth| self.report(depth))?;
        let counts = counts::of_levels(&rows, stage, &depths.levels);
        let totals: Vec<Count> = counts.iter().map(Count::without_depths).collect();
        self.save(step, &totals, |writer| tables::write_outcomes(writer, &rows, &outcomes))?;
        self.write(step, Content::PliesToShot, &counts, |writer| {
            tables::write_depths(writer, &rows, &journal, &depths)
        })?;
        self.held_outcomes = Some((stage, outcomes));
        Ok(())
    }

    fn scores<S: Score>(&mut self, step: &Step) -> Result<(), SolveError> {
        let (rows, stage) = (self.rows(step.stage), step.stage);
        let held = self.held_scores.take();
        let after_shot = self.after_shot(step, held, |stage| self.load_scores::<S>(stage))?;

        if let Some(next) = step.after_quiet() {
            let (rows, after_quiet) = (rows.in_cells(S::CELL), self.load_scores::<S>(next)?);
            let scores = placing::scores::<S>(&rows, stage, after_shot, &after_quiet)?;
            self.held_scores = Some((next, after_quiet));
            let counts = counts::of_scores::<S>(&rows, stage, &scores);
            return self
                .save(step, &counts, |writer| tables::write_scores::<S>(writer, &rows, &scores));
        }

        let (journal, outcomes) =
            (Journal::create(self.solver.folder.path())?, self.load_outcomes(stage)?);
        let levels =
            to_end::solve::<S>(&rows, outcomes, after_shot, &journal, |depth| self.report(depth))?;
        let counts = counts::of_levels(&rows, stage, &levels);
        self.save(step, &counts, |writer| match levels.len() > u8::LONGEST.0.into() {
            false => tables::write_levels::<u8>(writer, &rows, &journal, &levels),
            true => tables::write_levels::<u16>(writer, &rows, &journal, &levels),
        })
    }

    fn rows(&self, stage: Stage) -> Rows {
        Rows::new(self.solver.kernel, self.solver.folder.rules(), stage.cows, &self.pools)
    }

    fn report(&self, depth: Plies) {
        (self.solver.watch)(Event::Level(depth));
    }

    /// The values of the stage that a shot leads to, which may be `held` already.
    fn after_shot<T>(
        &self,
        step: &Step,
        held: Option<(Stage, T)>,
        load: impl Fn(Stage) -> Result<T, SolveError>,
    ) -> Result<Option<T>, SolveError> {
        let stage = step.after_shot(self.solver.folder.rules());
        match held.filter(|(held, _)| Some(*held) == stage) {
            Some((_, values)) => Ok(Some(values)),
            None => stage.map(load).transpose(),
        }
    }

    fn load_outcomes(&self, stage: Stage) -> Result<Outcomes, SolveError> {
        tables::load_outcomes(&self.open(Measure::Outcomes, stage)?, &self.rows(stage))
    }

    /// Only the return ban needs them.
    fn load_layers_below(&mut self, stage: Stage) -> Result<(), SolveError> {
        let (folder, rules) = (self.solver.folder, self.solver.folder.rules());
        while rules.options().return_ban && self.lower.next_cows() < stage.cows {
            let below = Stage::moving(self.lower.next_cows());
            let depths = Content::PliesToShot.of(below);
            let depths = below.has_clock(rules).then(|| self.found(depths, folder.open(depths)));
            // Planes of its own size, where the step's pool would give it those of the largest.
            let pools = Pools::new(below.layer(rules).bits(), Cell::Byte);
            let rows = Rows::new(self.solver.kernel, rules, below.cows, &pools);
            let outcomes = self.open(Measure::Outcomes, below)?;
            self.lower.push(rows, &outcomes, depths.transpose()?.as_ref())?;
        }
        Ok(())
    }

    fn load_scores<S: Score>(&self, stage: Stage) -> Result<Plane, SolveError> {
        tables::load_scores::<S>(
            &self.open(Measure::End, stage)?,
            &self.rows(stage).in_cells(S::CELL),
        )
    }

    fn longest_read(&self, step: &Step) -> Result<usize, TableError> {
        step.reads(self.solver.folder.rules()).try_fold(0, |longest, stage| {
            let table = self.open(Measure::End, stage)?;
            let counts = table.description().counts.iter();
            let depths = counts.flat_map(|count| {
                [Outcome::Win, Outcome::Loss].map(|outcome| count.longest(outcome))
            });
            Ok(depths.flatten().fold(longest, usize::max))
        })
    }

    fn open(&self, measure: Measure, stage: Stage) -> Result<Table, TableError> {
        let (folder, kept) = (self.solver.folder, measure.kept().of(stage));
        let scratch = || folder.open(measure.scratch().of(stage)).transpose();
        self.found(kept, folder.open(kept).transpose().or_else(scratch).transpose())
    }

    /// An input that the plan counted on may have been removed since.
    fn found(
        &self,
        id: TableId,
        table: Result<Option<Table>, TableError>,
    ) -> Result<Table, TableError> {
        let path = self.solver.folder.path_of(id);
        table?.ok_or_else(|| TableError::io("read", &path)(ErrorKind::NotFound.into()))
    }

    /// Writes the step's values, to keep or as scratch. The counts come last, and so mark it done.
    fn save(
        &self,
        step: &Step,
        counts: &[Count],
        blocks: impl Fn(&mut TableWriter) -> Result<(), TableError>,
    ) -> Result<(), SolveError> {
        self.write(step, step.measure.kept(), counts, &blocks)?;
        self.write(step, step.measure.scratch(), counts, &blocks)?;
        self.write(step, step.measure.counts(), counts, |_| Ok(()))
    }

    /// Writes one file, if the step owes it.
    fn write(
        &self,
        step: &Step,
        content: Content,
        counts: &[Count],
        blocks: impl Fn(&mut TableWriter) -> Result<(), TableError>,
    ) -> Result<(), SolveError> {
        if step.writes.contains(&content) {
            let mut writer = TableWriter::create(self.solver.folder, content.of(step.stage))?;
            blocks(&mut writer)?;
            let digest = writer.digest();
            writer.finish(digest, counts.to_vec())?;
        }
        Ok(())
    }
}
