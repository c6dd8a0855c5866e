use std::path::Path;

use super::stepper::Stepper;
use super::*;
use crate::game::{Plies, Preset, Rules};
use crate::index::Stage;
use crate::store::{Content, Digest, Folder, Measure};

/// The digests of a whole small game's `plies_to_end`, in bytes up to this depth and then in shorts.
fn digests_to_the_end(database: &Path, longest_in_bytes: Plies) -> Vec<Digest> {
    let mut options = Preset::NineMen.options();
    options.cows = [4, 4];
    let folder = Folder::new(database, Rules::new(Preset::NineMen, options).unwrap());
    std::fs::create_dir_all(folder.path()).unwrap();
    let solver = Solver::new(database, *folder.rules());
    let job = Job { range: Range::All(Keep::All), depth: Depth::End };
    let plan = Plan::new(&folder, job).unwrap();

    let steps: Vec<&Step> = plan.remaining().collect();
    let mut stepper = Stepper::new(&solver, Room::measure(&folder, None, 1).unwrap(), &steps);
    stepper.longest_in_bytes = longest_in_bytes;
    steps.iter().for_each(|step| stepper.take(step).unwrap());
    let table = |stage| folder.open(Content::PliesToEnd.of(stage)).unwrap().unwrap();
    folder.stages().map(|stage| table(stage).description().digest.clone()).collect()
}

#[test]
fn depths_that_outgrow_a_byte_go_on_in_two() {
    let [narrow, wide] = [252, 10]
        .map(|longest| digests_to_the_end(tempfile::tempdir().unwrap().path(), Plies(longest)));
    assert_eq!(narrow, wide);
}

/// A solve that resumes there has no earlier step to make its planes large enough.
#[test]
fn a_crowded_step_under_the_ban_has_room_for_two_layers_below() {
    let step = Step { stage: Stage::moving(22), measure: Measure::Outcomes, writes: Vec::new() };
    let largest = |preset: Preset| {
        step.layers(&preset.into()).max_by_key(|layer| layer.bits()).unwrap().cows()
    };
    assert_eq!([Preset::TwelveMen, Preset::Tournament].map(largest), [21, 20]);
}
