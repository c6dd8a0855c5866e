//! One step: read its inputs, solve its stages, and write its files.

use std::io::ErrorKind;

use super::bans::LowerLayers;
use super::journal::Journal;
use super::moving::{Exits, to_end, to_shot};
use super::outcomes::Outcomes;
use super::rows::{Pools, Rows};
use super::step::Method;
use super::{Event, Room, SolveError, Solver, Step, counts, placing, tables};
use crate::game::{Outcome, Plies, Rules};
use crate::index::{Cell, Layer, Next, Stage};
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
            return match self.single_pass(step) {
                Some(next) => self.outcomes_in_a_pass(step, next),
                None => self.outcomes_by_levels(step),
            };
        }
        if self.pools.cell == Cell::Byte
            && self.longest_read(step)? > self.longest_in_bytes.0.into()
        {
            (self.held_scores, self.pools) = (None, Pools::new(self.largest, Cell::Short));
        }
        if self.pools.cell == Cell::Byte {
            return self.scores::<u8>(step);
        }
        self.room.admit_wide_scores(&self.solver.folder, step)?;
        self.scores::<u16>(step)
    }

    fn scores<S: Score>(&mut self, step: &Step) -> Result<(), SolveError> {
        match self.single_pass(step) {
            Some(next) => self.scores_in_a_pass::<S>(step, next),
            None => self.scores_by_levels::<S>(step),
        }
    }

    /// Where the plies of a stage lead, if play cannot return to it.
    fn single_pass(&self, step: &Step) -> Option<Next> {
        let (rules, stage) = (self.rules(), step.stage);
        let next = stage.after_placement(rules).or(stage.after_move(rules));
        next.filter(|_| step.kind(rules).1 == Method::OnePass)
    }

    fn outcomes_in_a_pass(&mut self, step: &Step, next: Next) -> Result<(), SolveError> {
        let rows = self.rows(step.stage);
        let after_shot = reuse(self.held_outcomes.take(), next.shot, |it| self.load_outcomes(it))?;
        let after_quiet = self.load_outcomes(next.quiet)?;
        let outcomes = placing::outcomes(&rows, after_shot, &after_quiet)?;
        self.held_outcomes = Some((next.quiet, after_quiet));
        let counts = counts::of_outcomes(&rows, &outcomes);
        self.save(step, &rows, &counts, |writer| tables::write_outcomes(writer, &rows, &outcomes))
    }

    fn scores_in_a_pass<S: Score>(&mut self, step: &Step, next: Next) -> Result<(), SolveError> {
        let rows = self.rows(step.stage).in_cells(S::CELL);
        let after_shot = reuse(self.held_scores.take(), next.shot, |it| self.load_scores::<S>(it))?;
        let after_quiet = self.load_scores::<S>(next.quiet)?;
        let scores = placing::scores(&rows, after_shot, &after_quiet, S::one_ply_earlier)?;
        self.held_scores = Some((next.quiet, after_quiet));
        let counts = counts::of_scores::<S>(&rows, &scores);
        self.save(step, &rows, &counts, |writer| tables::write_scores::<S>(writer, &rows, &scores))
    }

    fn outcomes_by_levels(&mut self, step: &Step) -> Result<(), SolveError> {
        self.load_layers_below(step)?;
        let (stages, journal) = (self.cycle(step), Journal::create(self.solver.folder.path())?);
        let mut held = self.held_outcomes.take();
        let exits = |rows: &Rows| {
            let place = |shot, quiet: &Outcomes| placing::outcomes(rows, shot, quiet);
            self.exits(rows.stage, held.take(), |stage| self.load_outcomes(stage), place)
        };
        let solved = to_shot::solve(&stages, exits, &self.lower, &journal, |it| self.report(it))?;

        for (rows, (outcomes, depths)) in stages.iter().zip(solved) {
            let counts = counts::of_levels(rows, &depths.levels);
            let totals: Vec<Count> = counts.iter().map(Count::without_depths).collect();
            self.save(step, rows, &totals, |writer| {
                tables::write_outcomes(writer, rows, &outcomes)
            })?;
            self.write(step, Content::PliesToShot.of(rows.stage), &counts, |writer| {
                tables::write_depths(writer, rows, &journal, &depths)
            })?;
            self.held_outcomes = Some((rows.stage, outcomes));
        }
        Ok(())
    }

    fn scores_by_levels<S: Score>(&self, step: &Step) -> Result<(), SolveError> {
        let (stages, journal) = (self.cycle(step), Journal::create(self.solver.folder.path())?);
        let inputs = |rows: &Rows| {
            let place = |shot, quiet: &Plane| {
                placing::scores(&rows.in_cells(S::CELL), shot, quiet, |best: S| best)
            };
            let exits =
                self.exits(rows.stage, None, |stage| self.load_scores::<S>(stage), place)?;
            Ok((self.load_outcomes(rows.stage)?, exits))
        };
        let solved = to_end::solve::<S>(&stages, inputs, &journal, |depth| self.report(depth))?;

        for (rows, levels) in stages.iter().zip(solved) {
            let counts = counts::of_levels(rows, &levels);
            self.save(step, rows, &counts, |writer| match levels.len() > u8::LONGEST.0.into() {
                false => tables::write_levels::<u8>(writer, rows, &journal, &levels),
                true => tables::write_levels::<u16>(writer, rows, &journal, &levels),
            })?;
        }
        Ok(())
    }

    /// `place` values the placements from the stages after a shot and after none.
    fn exits<T>(
        &self,
        stage: Stage,
        held: Option<(Stage, T)>,
        load: impl Fn(Stage) -> Result<T, SolveError>,
        place: impl Fn(Option<T>, &T) -> Result<T, SolveError>,
    ) -> Result<Exits<T>, SolveError> {
        // The placements need all the memory.
        let held = held.filter(|_| stage.mover_hand == 0);
        let value = |next: Next| place(next.shot.map(&load).transpose()?, &load(next.quiet)?);
        let placements = stage.after_placement(self.rules()).map(value).transpose()?;
        let shot = stage.after_move(self.rules()).and_then(|next| next.shot);
        Ok(Exits { placements, after_shot: reuse(held, shot, load)? })
    }

    fn rules(&self) -> &Rules {
        self.solver.folder.rules()
    }

    fn rows(&self, stage: Stage) -> Rows {
        Rows::new(self.solver.kernel, self.rules(), stage, &self.pools)
    }

    fn cycle(&self, step: &Step) -> Vec<Rows> {
        step.stages(self.rules()).into_iter().map(|stage| self.rows(stage)).collect()
    }

    fn report(&self, depth: Plies) -> Result<(), SolveError> {
        self.solver.report(Event::Level(depth))
    }

    fn load_outcomes(&self, stage: Stage) -> Result<Outcomes, SolveError> {
        tables::load_outcomes(&self.open(Measure::Outcomes, stage)?, &self.rows(stage))
    }

    /// Only the return ban needs them.
    fn load_layers_below(&mut self, step: &Step) -> Result<(), SolveError> {
        let (folder, rules) = (&self.solver.folder, self.solver.folder.rules());
        while step.has_bans(rules) && self.lower.next_cows() < step.stage.cows {
            let below = Stage::moving(self.lower.next_cows());
            let depths = Content::PliesToShot.of(below);
            let depths = below.has_clock(rules).then(|| self.found(depths, folder.find(depths)));
            // Planes of its own size, where the step's pool would give it those of the largest.
            let pools = Pools::new(below.layer(rules).bits(), Cell::Byte);
            let rows = Rows::new(self.solver.kernel, rules, below, &pools);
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
        step.reads(self.rules()).try_fold(0, |longest, stage| {
            let table = self.open(Measure::End, stage)?;
            let counts = table.description().counts.iter();
            let depths = counts.flat_map(|count| {
                [Outcome::Win, Outcome::Loss].map(|outcome| count.longest(outcome))
            });
            Ok(depths.flatten().fold(longest, usize::max))
        })
    }

    fn open(&self, measure: Measure, stage: Stage) -> Result<Table, TableError> {
        let (folder, kept) = (&self.solver.folder, measure.kept().of(stage));
        self.found(
            kept,
            kept.with_stand_in().find_map(|id| folder.find(id).transpose()).transpose(),
        )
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

    /// Writes a stage's values, to keep or as scratch. The counts come last, and so mark it done.
    fn save(
        &self,
        step: &Step,
        rows: &Rows,
        counts: &[Count],
        blocks: impl Fn(&mut TableWriter) -> Result<(), TableError>,
    ) -> Result<(), SolveError> {
        self.write(step, step.measure.kept().of(rows.stage), counts, &blocks)?;
        self.write(step, step.measure.scratch().of(rows.stage), counts, &blocks)?;
        self.write(step, step.measure.counts().of(rows.stage), counts, |_| Ok(()))
    }

    /// Writes one file, if the step owes it.
    fn write(
        &self,
        step: &Step,
        id: TableId,
        counts: &[Count],
        blocks: impl Fn(&mut TableWriter) -> Result<(), TableError>,
    ) -> Result<(), SolveError> {
        if step.writes.contains(&id) {
            let mut writer = TableWriter::create(&self.solver.folder, id)?;
            blocks(&mut writer)?;
            let digest = writer.digest();
            writer.finish(digest, counts.to_vec())?;
        }
        Ok(())
    }
}

/// The values of the `wanted` stage, which may be `held` already.
fn reuse<T>(
    held: Option<(Stage, T)>,
    wanted: Option<Stage>,
    load: impl Fn(Stage) -> Result<T, SolveError>,
) -> Result<Option<T>, SolveError> {
    match held.filter(|(held, _)| Some(*held) == wanted) {
        Some((_, values)) => Ok(Some(values)),
        None => wanted.map(load).transpose(),
    }
}
