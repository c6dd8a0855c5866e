//! Position text: whatever is read can be written and read again, as can its successors.

#![no_main]

use morabaraba::{Position, Preset};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &preset in Preset::ALL {
        match Position::parse(preset.into(), text) {
            Ok(position) => {
                for it in position.successors().map(|(_, next)| next).chain([position]) {
                    assert_eq!(Position::parse(preset.into(), &it.to_string()), Ok(it));
                }
            }
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
