//! Changing the player to move, which reverses a row.

use super::constants::BYTE_NUMBERS;
use super::simd::Simd;
use crate::index::ROW_SHIFT_FLOOR;

/// Complements every variable of each row: bit x goes to bit 2ⁿ − 1 − x. Padding is left arbitrary.
#[inline(always)]
pub(super) fn reverse<S: Simd>(simd: S, rows: &mut [u64], variables: u8) {
    let last_byte = simd.splat_byte(size_of::<S::Vector>() as u8 - 1);
    let backwards = simd.shuffle(simd.xor(BYTE_NUMBERS.load::<S>(), last_byte));
    for row in rows.chunks_mut(1 << (variables.max(ROW_SHIFT_FLOOR) - 6)) {
        let words = &mut row[..1 << variables.saturating_sub(6)];
        if usize::from(variables) <= S::VARIABLES {
            words.reverse();
            for word in words {
                *word = word.reverse_bits() >> 64_u32.saturating_sub(1 << variables);
            }
            continue;
        }
        let vectors: &mut [S::Vector] = bytemuck::cast_slice_mut(words);
        let (front, back) = vectors.split_at_mut(vectors.len() / 2);
        for (first, last) in front.iter_mut().zip(back.iter_mut().rev()) {
            (*first, *last) = (
                simd.mirror_bytes(simd.shuffle_bytes(*last, backwards)),
                simd.mirror_bytes(simd.shuffle_bytes(*first, backwards)),
            );
        }
    }
}
