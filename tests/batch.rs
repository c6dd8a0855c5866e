//! `query --batch`: what people save, bad lines, and talking to it through a pipe.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{binary, solved};

const SIX_COWS: &str = ".WBW...W/B.B...../......../. w 0,0";
const SEVEN_COWS: &str = ".WBW...W/B.B...../W......./. b 0,0";
const NINE_COWS: &str = "WW.W.W../B.B.B..W/.B....../. w 0,0";

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let solved = solved::endgames("sotho");
    let expected = solved.batch(&format!("{SIX_COWS}\n{SEVEN_COWS}\n")).success();
    let typed = format!("# Étude\n\n  {} # long\n\"{SEVEN_COWS}\"", SIX_COWS.to_lowercase());
    let marked = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&typed, u16::to_le_bytes),
        typed.chars().map(|latin_1| latin_1 as u8).collect(),
        typed.replace('\n', "\r").into_bytes(),
        marked.into_bytes(),
    ] {
        fs::write(&file, bytes).unwrap();
        let run = solved.run("query", &["--batch", file.path().to_str().unwrap()]);
        assert_eq!(run.success(), expected);
    }
}

#[test]
fn a_bad_line_is_numbered_and_the_rest_are_answered() {
    let long = "W".repeat(100_000);
    let input = format!("# first\r\n\r\nnonsense\r\n{long}\r\n#{long}\r\n{SIX_COWS}\r\n\0\r\n");
    let run = solved::endgames("sotho").batch(&input);
    run.assert_fails(2, "line 3");
    let answers = run.json_lines();
    let numbers: Vec<_> = answers.iter().map(|answer| answer["line"].as_u64()).collect();
    assert_eq!(numbers, [Some(3), Some(4), None, Some(7)]);
    assert!(answers[1]["error"].as_str().unwrap().contains("over 4096 characters"));
    assert_eq!(answers[2]["outcome"], "win");
}

#[test]
fn damage_goes_before_a_bad_line_and_that_before_a_missing_table() {
    let folder = tempfile::tempdir().unwrap();
    let solved = solved::endgames("sotho").copy_to(folder.path());
    fs::write(solved.file("hands-00-00_cows-07.outcomes"), "").unwrap();
    solved.batch(&format!("{NINE_COWS}\n{SIX_COWS}")).assert_fails(3, "--up-to 9");
    solved.batch(&format!("{NINE_COWS}\n?\n{SIX_COWS}")).assert_fails(2, "line 2");

    let run = solved.batch(&format!("{NINE_COWS}\n?\n{SEVEN_COWS}\n{SIX_COWS}"));
    run.assert_fails(1, "cows-07.outcomes is damaged");
    let answers = run.json_lines();
    assert_eq!(answers[0]["outcome"], "unknown");
    assert_eq!(answers[2]["line"], 3);
    assert_eq!(answers[3]["outcome"], "win");
}

#[test]
fn a_pipe_gets_each_answer_before_it_asks_again() {
    let mut command = binary::command(solved::endgames("sotho").args("query", &["--batch", "-"]));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for position in [SIX_COWS, SEVEN_COWS] {
        write!(child.stdin.as_ref().unwrap(), "{position}\r\n").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(position));
    }
    assert!(child.wait().unwrap().success());
}
