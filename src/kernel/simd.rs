//! What the kernel asks of an instruction set.

use crate::index;

/// An instruction set. Holding a value of the type proves that the CPU has it.
pub(super) trait Simd: Copy {
    type Vector: bytemuck::Pod;
    /// A permutation of a vector's bytes, ready to apply.
    type Shuffle: Copy;

    /// A vector holds a truth table of this many variables.
    const VARIABLES: usize;

    /// Calls `work` in a function that is compiled for the instruction set. Only code that is
    /// inlined into `work` benefits.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, word: u64) -> Self::Vector;
    #[inline(always)]
    fn splat_byte(self, byte: u8) -> Self::Vector {
        self.splat(0x0101_0101_0101_0101 * u64::from(byte))
    }

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The greater of each pair of unsigned 8-bit cells, and of 16-bit ones.
    fn max_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_shorts(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Shifts each 64-bit word by the count in the same word of `bits`.
    fn shift_up(self, words: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn shift_down(self, words: Self::Vector, bits: Self::Vector) -> Self::Vector;

    /// Trades a variable that numbers words (6 and up) for the one that tells `a` from `b`.
    fn exchange_words(self, a: Self::Vector, b: Self::Vector, variable: usize)
    -> [Self::Vector; 2];

    /// The shuffle in which byte i of the result is byte `sources[i]`.
    fn shuffle(self, sources: Self::Vector) -> Self::Shuffle;
    fn shuffle_bytes(self, bytes: Self::Vector, shuffle: Self::Shuffle) -> Self::Vector;

    /// The same for one word. A source of 128 or more gives a zero byte.
    #[inline(always)]
    fn shuffle_word(self, word: u64, sources: u64) -> u64 {
        let byte = |source: u8| if source < 128 { (word >> (source % 8 * 8)) as u8 } else { 0 };
        u64::from_le_bytes(sources.to_le_bytes().map(byte))
    }

    /// Reverses the bits of each byte.
    #[inline(always)]
    fn mirror_bytes(self, mut bytes: Self::Vector) -> Self::Vector {
        for variable in 0..3 {
            let (low, bits) =
                (self.splat(!super::truth::word(variable)), self.splat(1 << variable));
            let rising = self.shift_up(self.and(bytes, low), bits);
            bytes = self.or(rising, self.and(self.shift_down(bytes, bits), low));
        }
        bytes
    }

    #[inline(always)]
    fn extract(self, bits: u32, mask: u32) -> u32 {
        index::extract(bits, mask)
    }

    #[inline(always)]
    fn deposit(self, packed: u32, mask: u32) -> u32 {
        index::deposit(packed, mask)
    }
}

/// A variable's bit in a vector's index, or 0 if it is low.
#[inline(always)]
pub(super) fn stride<S: Simd>(variable: u8) -> usize {
    1 << variable >> S::VARIABLES
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Defines trait methods that are each one expression of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: these intrinsics touch no memory, and `self` proves that the CPU has them.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use intrinsics;
