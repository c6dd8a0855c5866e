use super::{Coverage, check_values};
use crate::game::{Position, Preset, Rules};
use crate::index::Stage;
use crate::probe::{Source, Tablebase};
use crate::store::BOOK_PLIES;

const IN_THE_BOOK: [Preset; 3] = [Preset::Sotho, Preset::TwelveMen, Preset::NineMen];

fn without_tables(rules: Rules) -> Tablebase {
    Tablebase::new(tempfile::tempdir().unwrap().path(), rules)
}

#[test]
fn each_ply_of_the_book_agrees_with_the_next() {
    for rules in IN_THE_BOOK.map(Rules::from) {
        let book = without_tables(rules);
        for placed in 0..BOOK_PLIES {
            let stages: Vec<Stage> =
                Stage::all_with(&rules, Stage::most_placements(&rules) - placed).collect();
            let sample = Coverage::Sample { positions: 100_000, each_ply: 0, seed: 1 };
            for share in sample.shares(&rules, &stages) {
                let checked = check_values(&book, &share, &|_| {}).unwrap();
                assert_eq!((checked.passed, checked.unchecked), (share.positions, 0), "{rules}");
            }
        }
    }
}

#[test]
fn the_book_answers_up_to_its_edge_and_no_further() {
    for rules in IN_THE_BOOK.map(Rules::from) {
        let (book, mut position) = (without_tables(rules), Position::start(rules));
        for placed in 0..=BOOK_PLIES + 1 {
            let report = book.report(&position).unwrap();
            assert_eq!(report.source, (placed <= BOOK_PLIES).then_some(Source::Book));
            assert!(report.plies.iter().all(|ply| ply.value.is_some() == (placed < BOOK_PLIES)));
            position = position.play(report.plies[0].ply).unwrap();
        }
    }
}

#[test]
fn the_book_does_not_answer_for_other_rules() {
    let mut options = Preset::Sotho.options();
    options.flying = false;
    for rules in [Rules::new(Preset::Sotho, options).unwrap(), Preset::Tournament.into()] {
        assert_eq!(without_tables(rules).outcome(&Position::start(rules)).unwrap(), None);
    }
}
