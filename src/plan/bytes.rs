//! Sizes as text.

use std::fmt;
use std::str::FromStr;

/// A size, read and written as people do: `512M`, `14GiB`, `1.5 GB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1 << 40, "TiB"), (1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
        f.pad(&match units.into_iter().find(|&(size, _)| self.0 >= size) {
            Some((size, unit)) => format!("{:.1} {unit}", self.0 as f64 / size as f64),
            None => format!("{} B", self.0),
        })
    }
}

impl FromStr for Bytes {
    type Err = &'static str;

    /// `GB` is 10⁹ bytes; `GiB` and plain `G` are 2³⁰.
    fn from_str(text: &str) -> Result<Bytes, Self::Err> {
        const HINT: &str = "give a size such as 512MiB, 14GiB or 8GB";
        let text = text.trim().to_ascii_lowercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let number =
            number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).ok_or(HINT)?;
        let power = |prefix| "kmgt".find(prefix).map(|index| index as i32 + 1).ok_or(HINT);
        let scale = match unit.chars().collect::<Vec<_>>()[..] {
            [] | ['b'] => 1.0,
            [prefix] | [prefix, 'i'] | [prefix, 'i', 'b'] => 1024_f64.powi(power(prefix)?),
            [prefix, 'b'] => 1000_f64.powi(power(prefix)?),
            _ => return Err(HINT),
        };
        Ok(Bytes((number * scale) as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, bytes) in [
            ("100", 100),
            ("2k", 2048),
            ("14GiB", 14 << 30),
            (" 1.5 gb ", 1_500_000_000),
            ("3G", 3 << 30),
        ] {
            assert_eq!(text.parse(), Ok(Bytes(bytes)), "{text}");
        }
        for text in ["", "G", "-1G", "0", "4 gigs", "1e9", "nan", "5é"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}
