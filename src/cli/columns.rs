//! Rows of counts: in aligned columns for people, and as CSV.

use std::io::{self, Write};

use serde::Serialize;

use crate::study::Key;

/// Aligns each column to the right, and leaves out one with nothing under its heading.
pub(super) fn write_columns<const N: usize>(
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    out: &mut impl Write,
) -> io::Result<()> {
    let rows: Vec<_> = std::iter::once(heading.map(String::from)).chain(rows).collect();
    let widths: Vec<(usize, usize)> = (0..N)
        .filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()))
        .map(|column| (column, rows.iter().map(|row| row[column].len()).fold(0, usize::max)))
        .collect();
    for row in &rows {
        let padded = widths.iter().map(|&(column, width)| format!("{:>width$}", row[column]));
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// The header comes from a row's fields, so that without rows it takes a blank one.
pub(super) fn write_csv<Row: Serialize + Default>(
    rows: &[Row],
    out: &mut impl Write,
) -> anyhow::Result<()> {
    // Through a buffer, because the CSV writer's errors would hide a closed pipe.
    let mut csv = csv::Writer::from_writer(Vec::new());
    let blank = rows.is_empty().then(Row::default);
    rows.iter().chain(&blank).try_for_each(|row| csv.serialize(row))?;
    let text = csv.into_inner()?;
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').take(1 + rows.len());
    Ok(lines.try_for_each(|line| out.write_all(line))?)
}

/// The cells under "cows" and "in hand".
pub(super) fn key_cells(Key { mover, opponent, mover_hand, opponent_hand }: Key) -> [String; 2] {
    let hands = (mover_hand + opponent_hand > 0).then(|| format!("{mover_hand},{opponent_hand}"));
    [format!("{mover} v {opponent}"), hands.unwrap_or_default()]
}

/// Rounding must not hide the few exceptions, which are what a reader looks for.
pub(super) fn share(count: u64, all: u64) -> String {
    match 100.0 * count as f64 / all as f64 {
        percent if percent < 0.01 && count > 0 => "<0.01%".to_owned(),
        percent if percent > 99.99 && count < all => ">99.99%".to_owned(),
        percent => format!("{percent:.2}%"),
    }
}
