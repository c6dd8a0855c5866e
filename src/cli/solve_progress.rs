//! Showing a solve's progress: a bar on a terminal, and plain lines anywhere else.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use super::units::{Amount, Time};
use crate::game::Rules;
use crate::kernel::KernelName;
use crate::plan::{Allowance, Bytes, Pace, Plan, Step};
use crate::present::counted;
use crate::solve::{Event, cores};
use crate::store::Folder;

const BAR_WIDTH: usize = 20;

pub(super) struct SolveProgress<'a> {
    folder: &'a Folder,
    kernel: KernelName,
    /// Known once the work is planned.
    pace: Mutex<Option<Pace>>,
    bar: ProgressBar,
    tally: Arc<Mutex<Tally>>,
}

/// Work is measured in the plan's estimated seconds, and scaled by how long they really take.
struct Tally {
    steps: usize,
    steps_done: usize,
    work: f64,
    work_done: f64,
    work_of_step: f64,
    positions_done: u64,
    seconds_done: f64,
    step_started: Instant,
}

impl Tally {
    fn pace(&self) -> f64 {
        // The first few seconds of work count as on time, so that tiny steps do not set the pace.
        let trusted = 1.0 + self.work / 50.0;
        (self.seconds_done + trusted) / (self.work_done + trusted)
    }

    fn seconds_left(&self) -> f64 {
        let into_step =
            self.step_started.elapsed().as_secs_f64().min(0.95 * self.work_of_step * self.pace());
        ((self.work - self.work_done) * self.pace() - into_step).max(0.0)
    }

    fn draw(&self) -> String {
        let elapsed = self.seconds_done + self.step_started.elapsed().as_secs_f64();
        let filled = (BAR_WIDTH as f64 * elapsed / (elapsed + self.seconds_left())) as usize;
        let rate = Amount((self.positions_done as f64 / self.seconds_done.max(1e-3)) as u64);
        format!(
            "[{:BAR_WIDTH$}] {rate} positions/s, {} left",
            "#".repeat(filled),
            Time(self.seconds_left())
        )
    }
}

impl<'a> SolveProgress<'a> {
    pub fn new(folder: &'a Folder, kernel: KernelName) -> SolveProgress<'a> {
        let tally = Arc::new(Mutex::new(Tally {
            steps: 0,
            steps_done: 0,
            work: 0.0,
            work_done: 0.0,
            work_of_step: 0.0,
            positions_done: 0,
            seconds_done: 0.0,
            step_started: Instant::now(),
        }));
        let shown = Arc::clone(&tally);
        let whole_job = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&lock(&shown).draw());
        };
        let style = ProgressStyle::with_template("{whole_job}  {prefix}{wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::hidden().with_style(style.with_key("whole_job", whole_job));
        SolveProgress { folder, kernel, pace: Mutex::default(), bar, tally }
    }

    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Waiting => {
                self.say(&format!(
                    "Another solve is writing to {}. Waiting for it to end.",
                    self.folder.path().display()
                ));
            }
            Event::Unguarded(refusal) => self.say(&format!("warning: {refusal}")),
            Event::Checking => self.say("Checking the tables that are already there."),
            Event::Planned(plan, allowance) => self.planned(plan, allowance),
            Event::Started(step) => {
                let mut tally = lock(&self.tally);
                (tally.work_of_step, tally.step_started) = (
                    lock(&self.pace).map_or(0.0, |it| it.seconds(self.rules(), step)),
                    Instant::now(),
                );
                drop(tally);
                self.bar.set_message("");
                self.bar.set_prefix(step.to_string());
            }
            Event::Level(depth) => self.bar.set_message(format!(", ply {depth}")),
            Event::Finished(step) => self.finished(step),
        }
    }

    fn rules(&self) -> &Rules {
        self.folder.rules()
    }

    fn planned(&self, plan: &Plan, allowance: Allowance) {
        let pace = Pace { kernel: self.kernel, cores: cores(), allowance };
        *lock(&self.pace) = Some(pace);
        for (_, fault) in &plan.damaged {
            self.say(&format!("Replacing a table: {}.", fault.without_cure()));
        }
        let steps = plan.remaining().count();
        let work = pace.total_seconds(self.rules(), plan);
        if steps == 0 {
            return self.say("Every table is already there.");
        }
        let done = plan.steps.len() - steps;
        let resumed = if done > 0 { format!(" ({done} done already)") } else { String::new() };
        self.say(&format!(
            "{}{resumed} on the {} kernel: about {}.",
            counted(steps, "step", "steps"),
            self.kernel,
            Time(work)
        ));
        let pages = |step: &Step| step.footprint(self.rules(), allowance).on_disk > 0;
        if plan.remaining().any(pages) {
            self.say(&format!(
                "What does not fit in {} of memory goes to scratch files. `plan` shows what more would save.",
                Bytes(allowance.memory)
            ));
        }
        let mut tally = lock(&self.tally);
        (tally.steps, tally.work) = (steps, work);
        drop(tally);
        if io::stderr().is_terminal() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn finished(&self, step: &Step) {
        let mut tally = lock(&self.tally);
        let positions = step.positions(self.rules());
        let seconds = tally.step_started.elapsed().as_secs_f64();
        tally.steps_done += 1;
        tally.work_done += std::mem::take(&mut tally.work_of_step);
        tally.positions_done += positions;
        (tally.seconds_done, tally.step_started) = (tally.seconds_done + seconds, Instant::now());
        let line = format!(
            "[{}/{}] {}: {} {} in {} ({}/s), {} left",
            tally.steps_done,
            tally.steps,
            step,
            Amount(positions),
            if positions == 1 { "position" } else { "positions" },
            Time(seconds),
            Amount((positions as f64 / seconds) as u64),
            Time(tally.seconds_left()),
        );
        drop(tally);
        self.say(&line);
    }

    /// A solve goes on when nobody reads its progress any more.
    fn say(&self, line: &str) {
        self.bar.suspend(|| drop(writeln!(io::stderr(), "{line}")));
    }
}

impl Drop for SolveProgress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
