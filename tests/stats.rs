//! `stats`: its formats and its rows. The values are checked in expected_values.rs.

use crate::support::{binary, data, solved};

fn csv(solved: &solved::Solved, flags: &[&str]) -> String {
    solved.run("stats", &[&["--format", "csv"], flags].concat()).success()
}

#[test]
fn every_format_holds_the_same_rows() {
    let solved = solved::endgames("sotho");
    let csv = csv(&solved, &[]);
    let columns = "mover,opponent,mover_hand,opponent_hand,wins,draws,losses,\
        longest_win_to_shot,longest_loss_to_shot,longest_win_to_end,longest_loss_to_end";
    assert_eq!(csv.lines().next(), Some(columns));
    let json = &solved.run("stats", &["--format", "json"]).json_lines()[0];
    let table = solved.run("stats", &[]).success();
    assert!(json["rules"] == "sotho" && table.starts_with("Rules: sotho"));
    for (at, row) in data::rows_of_text(&csv).iter().enumerate() {
        for column in columns.split(',') {
            assert_eq!(json["rows"][at][column].as_u64(), row.text(column).parse().ok());
        }
        assert!(table.contains(&format!("{} v {}", row.text("mover"), row.text("opponent"))));
    }
}

#[test]
fn placing_plies_are_counted_whether_or_not_they_are_kept() {
    let (solved, folder) = (solved::whole_game("sotho --cows 4"), tempfile::tempdir().unwrap());
    let all = csv(&solved, &[]);
    assert_eq!(csv(&solved.thinned_to(folder.path()), &[]), all);
    // The empty board is won, and of the 25 first moves one wins and eight draw.
    assert!(all.ends_with("\n0,1,4,3,16,8,1,,,,\n0,0,4,4,1,0,0,,,,\n"), "{all}");
}

#[test]
fn unequal_hands_list_only_the_materials_that_they_deal() {
    let rows = data::rows_of_text(&csv(&solved::whole_game("sotho --cows 4"), &["--cows", "4,3"]));
    let materials: Vec<_> = rows.iter().map(|it| (it.text("mover"), it.text("opponent"))).collect();
    assert_eq!(materials, [("3", "3"), ("3", "4"), ("4", "3")]);
}

#[test]
fn nothing_solved_is_a_missing_table() {
    let run = binary::run(["stats", "--rules", "nine-men", "--format", "csv"]);
    run.assert_fails(3, "morabaraba solve --rules nine-men");
    assert_eq!(run.stdout, "");
}
