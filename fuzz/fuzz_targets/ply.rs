//! Ply text: whatever is read can be written and read again, and is legal only if it is listed.

#![no_main]

use morabaraba::{Ply, Position, Rules};

const POSITIONS: [&str; 2] = ["start", "WW.W..../B.B...../....B.../. w 0,0"];

libfuzzer_sys::fuzz_target!(|text: &str| match text.parse::<Ply>() {
    Ok(ply) => {
        assert_eq!(ply.to_string().parse(), Ok(ply));
        for position in POSITIONS.map(|it| Position::parse(Rules::default(), it).unwrap()) {
            assert_eq!(position.play(ply).is_ok(), position.plies().contains(&ply));
        }
    }
    Err(error) => assert!(!error.to_string().is_empty()),
});
