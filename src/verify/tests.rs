use super::numbering::Numbering;
use super::*;
use crate::game::{Preset, Rules};
use crate::index::Stage;

#[test]
fn the_numbering_lists_exactly_the_bits_that_hold_a_position() {
    let rules = Rules::from(Preset::NineMen);
    for stage in [Stage::placing(18, 0), Stage::placing(13, 4), Stage::moving(6)] {
        let holds_position = |&bit: &u64| stage.position_at(&rules, bit).is_some();
        let bits: Vec<u64> = (0..stage.layer(&rules).bits()).filter(holds_position).collect();
        let numbering = Numbering::new(&rules, stage);
        assert_eq!(numbering.positions(), bits.len() as u64);
        for (number, &bit) in (0..).zip(&bits).step_by(7) {
            assert_eq!(numbering.bits(number..number + 1).collect::<Vec<_>>(), [bit]);
        }
        assert!(numbering.bits(0..bits.len() as u64).eq(bits));
    }
}

#[test]
fn a_sample_has_its_size_reaches_every_table_and_repeats_no_position() {
    let rules = Rules::default();
    let stages: Vec<Stage> = (0..=24).flat_map(|ply| Stage::all_with(&rules, ply)).collect();
    let sample = |each_ply, seed| {
        Coverage::Sample { positions: 1_000_000, each_ply, seed }.shares(&rules, &stages)
    };
    assert_eq!(sample(0, 1).iter().map(|share| share.positions).sum::<u64>(), 1_000_000);
    for share in sample(0, 1) {
        let runs: Vec<_> = (0..share.runs()).map(|run| share.run(run)).collect();
        assert_eq!(runs.iter().map(|run| run.end - run.start).sum::<u64>(), share.positions);
        assert!(runs.windows(2).all(|pair| pair[0].end <= pair[1].start), "{runs:?}");
        assert!(runs.last().unwrap().end <= share.out_of);
    }
    let first_run = |seed| sample(0, seed)[10].run(0);
    assert!(first_run(1) == first_run(1) && first_run(1) != first_run(2));

    let shares = sample(500_000, 1);
    for ply in shares.chunk_by(|a, b| a.stage.placements() == b.stage.placements()).skip(1) {
        let stored: u64 = ply.iter().map(|share| share.out_of).sum();
        assert!(ply.iter().map(|share| share.positions).sum::<u64>() >= stored.min(500_000));
    }
}
