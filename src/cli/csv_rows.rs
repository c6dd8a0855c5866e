//! Rows of counts as CSV.

use std::io::Write;

use serde::Serialize;

/// Writes a header and the rows. The header comes from a row's fields, so without rows a blank one
/// is serialised and then left out.
pub(super) fn write_csv<Row: Serialize + Default>(
    rows: &[Row],
    out: &mut impl Write,
) -> anyhow::Result<()> {
    // The text goes through a buffer, because the CSV writer's errors would hide a closed pipe.
    let mut csv = csv::Writer::from_writer(Vec::new());
    let blank = rows.is_empty().then(Row::default);
    rows.iter().chain(&blank).try_for_each(|row| csv.serialize(row))?;
    let text = csv.into_inner()?;
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').take(1 + rows.len());
    Ok(lines.try_for_each(|line| out.write_all(line))?)
}
