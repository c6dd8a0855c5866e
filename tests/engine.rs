//! `engine`, and `match` against it and against programs that misbehave.

use std::fs;

use serde_json::Value;

use crate::support::binary::{self, Run};
use crate::support::solved::{self, Solved};

const GAME: &str = "nine-men --cows 4";

/// The last line of each answer to `go`.
fn moves(run: Run) -> Vec<String> {
    run.success().lines().filter(|line| line.contains("bestmove")).map(str::to_owned).collect()
}

fn own_engine(tables: &Solved, flags: &str) -> String {
    format!(
        "'{}' engine --db '{}' --seed 1 {flags}",
        env!("CARGO_BIN_EXE_morabaraba"),
        tables.db.display()
    )
}

fn play(tables: &Solved, engine: &str, flags: &[&str]) -> (Value, String) {
    let run =
        tables.run("match", &[&["--json", "--seed", "1", "--engine", engine], flags].concat());
    assert_eq!(run.code, 0, "{run:?}");
    (run.json_lines().remove(0), run.stderr)
}

#[test]
fn it_shakes_hands_and_takes_the_centre() {
    let said = binary::run_with_input(["engine"], "uci\r\nnonsense\n\nisready\ngo\n").success();
    assert!(said.contains("option name Rules type string default sotho\n"), "{said}");
    assert!(
        said.contains("uciok\nreadyok\n") && said.ends_with("score cp 70 nodes 0 bestmove d4\n"),
        "{said}"
    );
}

#[test]
fn a_shot_is_a_move_of_its_own_and_scores_are_whites() {
    let start = "position fen WW.W..../B.B...../....B... b 0,0";
    let input = format!("{start}\ngo\n{start} moves e3-d6\ngo\n{start} moves e3-d6 xa7\ngo\n");
    let tables = solved::whole_game_to_end(GAME);
    let answers = moves(binary::run_with_input(tables.args("engine", &[]), &input));
    assert!(answers[0].contains("score mate -1 ") && answers[0].ends_with("bestmove e3-d6"));
    assert!(answers[1].contains("score mate -1 ") && answers[1].contains("bestmove x"));
    assert_eq!(answers[2], "bestmove none");
}

#[test]
fn without_tables_it_searches_within_its_limits_and_says_so() {
    let input = "setoption name Rules value lasker\nposition startpos moves a7 b6 d7\n\
                 go depth 2\ngo nodes 500\ngo movetime 20\ngo btime 40 wtime 9999999\ngo infinite\n";
    let run = binary::run_with_input(["engine"], input);
    assert_eq!(run.stdout.matches("may not be perfect").count(), 5, "{run:?}");
    let answers = moves(run);
    assert!(answers[0].starts_with("info depth 2 ") && answers[0].ends_with("bestmove g7"));
}

#[test]
fn stop_is_heard_behind_other_commands() {
    let input = "go depth 99\nposition startpos\nisready\nstop\nquit\n";
    let said = binary::run_with_input(["engine", "--rules", "lasker"], input).success();
    assert!(said.contains(" bestmove ") && said.ends_with("readyok\n"), "{said}");
}

#[test]
fn after_an_illegal_position_it_says_why_and_offers_no_move() {
    let input = "position startpos moves d4\nposition startpos moves d4 d4\ngo\nposition\ngo\nucinewgame\ngo\n";
    let run = binary::run_with_input(["engine"], input);
    assert!(run.stdout.contains("error: move 2, d4, is illegal"), "{run:?}");
    let answers = moves(run);
    assert_eq!(answers[..2], ["bestmove none"; 2]);
    assert!(answers[2].ends_with("bestmove d4"));
}

#[test]
fn a_match_finds_no_mistake_of_our_own_engine() {
    let tables = solved::whole_game("sotho --cows 4");
    let (score, told) = play(&tables, &own_engine(&tables, ""), &["--games", "2"]);
    assert!(told.contains("its Rules is set to sotho --cows 4"), "{told}");
    let counts =
        ["games", "wins", "losses", "forfeits", "mistakes"].map(|name| score[name].clone());
    assert_eq!(counts, [2, 1, 1, 0, 0]);
    assert!(score["plies"].as_u64() > Some(4));
}

#[test]
fn a_weak_engines_mistakes_are_those_that_analyse_finds() {
    let (tables, folder) = (solved::whole_game("sotho --cows 4"), tempfile::tempdir().unwrap());
    let [pgn, mistakes, openings] =
        ["pgn", "mistakes", "openings"].map(|name| folder.path().join(name));
    fs::write(&openings, "\u{feff}# two\r\n1. d4 a7\r\n\r\nWW.W..../B.B...../....B.../. w 1,1\r\n")
        .unwrap();
    let [pgn, mistakes, openings] = [&pgn, &mistakes, &openings].map(|it| it.to_str().unwrap());
    let flags = ["--games", "4", "--pgn", pgn, "--mistakes", mistakes, "--openings", openings];
    let (score, _) = play(&tables, &own_engine(&tables, "--level beginner"), &flags);

    let games = tables.run("analyse", &[pgn, "--json"]).json_lines();
    let plies = games.iter().flat_map(|game| game["plies"].as_array().unwrap());
    let found = plies.filter(|ply| ply["mistake"] == true).count();
    assert!(found > 0 && score["mistakes"] == found && games.len() == 4, "{score}");
    let erred_in = tables.run("query", &["--batch", mistakes]).json_lines();
    assert!(
        (1..=found).contains(&erred_in.len()) && erred_in.iter().all(|it| it["outcome"] != "loss")
    );
    let summary = tables.run("analyse", &[pgn]).success();
    assert!(summary.contains("\nthe tables, in 4 games:\nphase"), "{summary}");
    tables.run("match", &["--engine", "unused", "--pgn", pgn]).assert_fails(2, "exists already");
}

#[test]
fn a_match_needs_its_tables_and_a_program() {
    let tables = solved::whole_game(GAME);
    tables.run("match", &["--engine", "./no-such-engine"]).assert_fails(2, "cannot start");
    binary::run(["match", "--cows", "5", "--engine", &own_engine(&tables, "")])
        .assert_fails(3, "--all");
}

/// A shell script that shakes hands, offers `option`, and then does `on_go`.
#[cfg(unix)]
fn script(option: &str, on_go: &str) -> String {
    let cases = format!("uci) echo {option}; echo uciok;; isready) echo readyok;; go*) {on_go};;");
    format!("sh -c 'while read line; do case $line in {cases} esac; done'")
}

#[test]
#[cfg(unix)]
fn an_engine_that_misbehaves_forfeits_and_the_match_goes_on() {
    let tables = solved::whole_game("sotho --cows 4");
    for (on_go, reason) in [
        ("sleep 99 & exit", "it crashed"),
        ("sleep 99", "it hung"),
        ("tr -d x </dev/zero", "it flooded"),
        ("echo bestmove z9", "illegal move, \"z9\""),
        ("echo bestmove draw", "not drawn"),
    ] {
        let grace = if reason == "it hung" { "1" } else { "60" };
        let (score, told) = play(&tables, &script("", on_go), &["--games", "2", "--grace", grace]);
        assert_eq!(told.matches(reason).count(), 2, "{told}");
        assert_eq!(["losses", "forfeits", "mistakes"].map(|name| score[name].clone()), [2, 2, 0]);
    }
    let (score, _) =
        play(&solved::whole_game(GAME), &script("", "echo bestmove draw"), &["--games", "1"]);
    assert_eq!(score["draws"], 1);
}

#[test]
#[cfg(unix)]
fn rules_that_cannot_be_made_ours_are_named_and_no_ply_is_judged() {
    let engine =
        script("option name PiecesCount type spin default 9 min 9 max 12", "echo bestmove a7");
    let (score, told) = play(&solved::whole_game("sotho --cows 4"), &engine, &["--games", "1"]);
    assert!(
        told.starts_with("warning") && told.contains("its PiecesCount is 9, and ours 4"),
        "{told}"
    );
    assert_eq!((&score["plies"], &score["mistakes"]), (&1.into(), &0.into()));
}

/// The engine interrupts the match itself, in the second game, and leaves a child behind.
#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_match_keeps_its_games_and_leaves_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let [pgn, mark] = ["pgn", "mark"].map(|name| folder.path().join(name).display().to_string());
    let on_go = format!(
        "[ -e {mark} ] || {{ touch {mark}; exit; }}; sleep 99 & echo $! >{mark}; kill -HUP $PPID"
    );
    let flags = ["--engine", &script("", &on_go), "--pgn", &pgn];
    let run = solved::whole_game(GAME).run("match", &flags);
    run.assert_fails(1, "interrupted");
    assert!(run.stdout.starts_with("In 1 game,"), "{run:?}");
    assert_eq!(fs::read_to_string(pgn).unwrap().matches("it crashed").count(), 1);
    let status = format!("/proc/{}/status", fs::read_to_string(mark).unwrap().trim());
    assert!(!fs::read_to_string(status).is_ok_and(|it| it.contains("sleeping")));
}
