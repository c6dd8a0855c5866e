//! Small facts about truth tables that are held in plain words.

/// The truth table of a variable below 6, within a word.
pub(crate) const fn word(variable: usize) -> u64 {
    const TABLES: [u64; 6] = [
        0xAAAA_AAAA_AAAA_AAAA,
        0xCCCC_CCCC_CCCC_CCCC,
        0xF0F0_F0F0_F0F0_F0F0,
        0xFF00_FF00_FF00_FF00,
        0xFFFF_0000_FFFF_0000,
        0xFFFF_FFFF_0000_0000,
    ];
    TABLES[variable]
}

/// Word `index` of the truth table of any variable.
#[inline(always)]
pub(crate) const fn word_at(variable: usize, index: usize) -> u64 {
    if variable < 6 { word(variable) } else { (index as u64 >> (variable - 6) & 1).wrapping_neg() }
}

/// The least index above `index` with no bit outside `free`, or 0 after the last.
#[inline(always)]
pub(crate) fn next_within(index: usize, free: usize) -> usize {
    index.wrapping_sub(free) & free
}

/// Repeats a row's table through its padding, so that the unused variables do not matter.
pub(crate) fn fill_padding(row: &mut [u64], variables: u8) {
    for unused in usize::from(variables)..6 {
        let low = row[0] & !word(unused);
        row[0] = low | low << (1 << unused);
    }
    for index in 1 << variables.saturating_sub(6)..row.len() {
        row[index] = row[index % (1 << variables.saturating_sub(6))];
    }
}
