//! Leaving out zero bytes: the cheapest compression that pays for itself on a file that is read once.

use super::simd::Simd;

/// For each set of a word's bytes, the shuffle that packs them, and the one that spreads them again.
static SHUFFLES: [[u64; 256]; 2] = {
    let mut shuffles = [[0; 256]; 2];
    let mut flags = 0;
    while flags < 256 {
        let (mut packing, mut spreading) = ([128; 8], [128; 8]);
        let (mut byte, mut packed) = (0, 0);
        while byte < 8 {
            if flags >> byte & 1 == 1 {
                (packing[packed], spreading[byte]) = (byte as u8, packed as u8);
                packed += 1;
            }
            byte += 1;
        }
        shuffles[0][flags] = u64::from_le_bytes(packing);
        shuffles[1][flags] = u64::from_le_bytes(spreading);
        flags += 1;
    }
    shuffles
};

#[inline(always)]
pub(super) fn squeeze<S: Simd>(simd: S, words: &[u64], flags: &mut [u8], bytes: &mut Vec<u8>) {
    const LOW_SEVEN: u64 = 0x7F7F_7F7F_7F7F_7F7F;
    let mut end = bytes.len();
    bytes.resize(end + size_of_val(words), 0);
    let out = &mut bytes[..];
    for (&word, flags) in words.iter().zip(flags) {
        let top_bits = (((word & LOW_SEVEN) + LOW_SEVEN) | word) & !LOW_SEVEN;
        // The product gathers the top bit of each byte into the top byte.
        *flags = (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8;
        let packed = simd.shuffle_word(word, SHUFFLES[0][usize::from(*flags)]);
        out[end..end + 8].copy_from_slice(&packed.to_le_bytes());
        end += top_bits.count_ones() as usize;
    }
    bytes.truncate(end);
}

/// Each word is read whole, so eight spare bytes must follow the last that it uses.
#[inline(always)]
pub(super) fn unsqueeze<'a, S: Simd>(
    simd: S,
    words: &mut [u64],
    flags: &[u8],
    mut bytes: &'a [u8],
) -> Option<&'a [u8]> {
    for (word, &flags) in words.iter_mut().zip(flags) {
        let packed = u64::from_le_bytes(*bytes.first_chunk()?);
        *word = simd.shuffle_word(packed, SHUFFLES[1][usize::from(flags)]);
        bytes = &bytes[flags.count_ones() as usize..];
    }
    Some(bytes)
}
