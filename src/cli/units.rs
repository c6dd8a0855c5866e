//! Times and large numbers, rounded for people.

use std::fmt;

/// Seconds.
pub(super) struct Time(pub f64);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0 {
            ..10.0 => format!("{:.1} s", self.0),
            ..120.0 => format!("{:.0} s", self.0),
            ..7200.0 => format!("{:.1} min", self.0 / 60.0),
            _ => format!("{:.1} h", self.0 / 3600.0),
        })
    }
}

pub(super) struct Amount(pub u64);

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0 {
            ..1_000_000 => self.0.to_string(),
            1_000_000..1_000_000_000 => format!("{:.1} million", self.0 as f64 / 1e6),
            _ => format!("{:.1} billion", self.0 as f64 / 1e9),
        })
    }
}
