use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::game::{Board, CentreMills, PointSet, Preset, Rules};

/// A board, and the cows of the mover and of the opponent.
fn any_cows() -> impl Strategy<Value = (Board, PointSet, PointSet)> {
    (0..Board::built_in().count(), any::<[u32; 3]>(), 0..3).prop_map(
        |(board, [a, b, colours], density)| {
            let board = Board::built_in().nth(board).unwrap();
            let occupied = [a & b, a, a | b][density as usize] & board.points().bits();
            let set = |bits| PointSet::from_bits(bits).unwrap();
            (board, set(occupied & colours), set(occupied & !colours))
        },
    )
}

fn images(board: Board, mover: PointSet, opponent: PointSet) -> Vec<(PointSet, PointSet)> {
    let symmetries = board.geometry(CentreMills::All).symmetries.iter();
    symmetries.map(|symmetry| (symmetry.map_set(mover), symmetry.map_set(opponent))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_bit_holds_an_image_of_its_position((board, mover, opponent) in any_cows()) {
        let layer = Layer::of(board, (mover | opponent).len());
        let bit = layer.bit(mover, opponent);
        let stored = layer.cows_at(bit).unwrap();
        prop_assert!(images(board, mover, opponent).contains(&stored));
        prop_assert_eq!(layer.bit(stored.0, stored.1), bit);
    }

    #[test]
    fn images_share_a_row_and_in_an_asymmetric_row_a_bit((board, mover, opponent) in any_cows()) {
        let layer = Layer::of(board, (mover | opponent).len());
        let bit = layer.bit(mover, opponent);
        let located = layer.locate(layer.slot_map().slots(mover | opponent));
        let ignored = if located.self_symmetries == 1 { 0 } else { layer.row_shift() };
        for (mover, opponent) in images(board, mover, opponent) {
            prop_assert_eq!(layer.bit(mover, opponent) >> ignored, bit >> ignored);
        }
    }
}

#[test]
fn rows_stand_for_every_set_of_points_once() {
    for preset in [Preset::Sotho, Preset::TwelveMen] {
        let rules = Rules::from(preset);
        for cows in [0, 1, 2, 6, 7, 20, 24] {
            let layer = Layer::of(rules.board(), cows);
            let mut sets = 0;
            for (row, occupied) in layer.all_occupied().enumerate() {
                assert_eq!((layer.locate(occupied).row, layer.occupied(row)), (row, occupied));
                sets += layer.images_of_row(occupied);
            }
            assert_eq!(sets, Material { mover: cows, opponent: 0 }.raw_positions(&rules));
        }
    }
}

#[test]
fn the_slots_of_the_first_three_boards_are_as_the_format_says() {
    let sotho = "c5 e5 e3 c3 d5 e4 d3 c4 d4 d6 f4 d2 b4 b6 f6 f2 b2 d7 g4 d1 a4 a7 g7 g1 a1";
    let others = "b6 f6 f2 b2 d6 f4 d2 b4 d5 e4 d3 c4 d7 g4 d1 a4 c5 e5 e3 c3 a7 g7 g1 a1";
    for (board, order) in [(Board::Sotho, sotho), (Board::Diagonal, others), (Board::Plain, others)]
    {
        let map = SlotMap::of(board);
        let points = members(map.all()).flat_map(|slot| map.points(1 << slot).iter());
        assert_eq!(points.map(|point| point.name()).collect::<Vec<_>>().join(" "), order);
    }
}
