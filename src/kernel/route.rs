//! Planning how to read a row through a permutation of its variables.
//!
//! Any permutation is done in three parts:
//! 1. Low variables that must become high trade places with high ones that must become low.
//! 2. The low variables are put in order: up to three swaps fill the three places that number the
//!    bits of a byte, and one byte shuffle fills the rest.
//! 3. The high variables are put in order by choosing where each vector goes, which is free.
//!
//! The *last pass* over the row makes one trade, and parts 2 and 3. Few routes need more than that,
//! and those make *early passes* through a scratch row.

use bytemuck::{Pod, Zeroable};

use super::constants::{ByteOrder, SAME_BYTES, byte_order};
use crate::index::{Cell, members};

/// One for each of 24 cows, and four that number the bits of the widest cell.
const MOST_VARIABLES: usize = 28;

/// How the variables of a target row map to those of a source row.
///
/// Both have `variables` variables. Where one row is really half as long, its top variable is the
/// pivot: the target then takes a cofactor of the source, or the source gains a variable.
#[derive(Clone, Debug)]
pub(crate) struct Wiring {
    pub variables: usize,
    /// For each target variable, the source variable that it reads. A permutation.
    pub sources: [u8; MOST_VARIABLES],
    /// The target variable of the cow that moves or is shot. Only the half of the target in which
    /// it has the value `colour` is written, and from the half of the source in which it is 0.
    pub pivot: u8,
    pub colour: bool,
}

impl Wiring {
    /// Turns a wiring of bits into one of cells, whose own variables go below the rest.
    pub fn widened(self, cell: Cell) -> Wiring {
        let shift = cell.shift();
        let source = |variable: usize| match variable.checked_sub(shift.into()) {
            Some(cow) => self.sources[cow] + shift,
            None => variable as u8,
        };
        Wiring {
            variables: self.variables + usize::from(shift),
            sources: std::array::from_fn(source),
            pivot: self.pivot + shift,
            colour: self.colour,
        }
    }
}

/// A [`Wiring`], worked out for one width of vector.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Route {
    /// The high and the low variables that trade places in early passes, paired in order. A high
    /// one is numbered here by its bit in a vector's index.
    pub(super) falling: u32,
    pub(super) rising: u16,
    /// An early shuffle that brings the variables bound for a byte's bits within reach of a swap.
    pub(super) approach: ByteOrder,
    /// The low variable that the last pass trades, if it trades one.
    pub(super) last_rising: u8,
    /// The last pass takes two vectors at a time. They differ in this variable of the source, and
    /// are read, and written, so far apart.
    pub(super) pairing: Stride,
    pub(super) read_step: Stride,
    pub(super) write_step: Stride,
    /// The pivot of the source after all trades, if that is high.
    pub(super) skipped: Stride,
    /// Pairs of variables within a word, as indices of [`SWAPS`](super::constants::SWAPS).
    pub(super) swaps: [u8; 3],
    pub(super) bytes: ByteOrder,
    /// Where each of the source's other high variables goes in the target, from the lowest up.
    pub(super) destinations: [Stride; MOST_VARIABLES - 6],
    pub(super) source_pivot: u8,
    pub(super) target_pivot: u8,
    pub(super) colour: u8,
    /// Which loop makes the last pass: see [`Route::reading`] and [`Route::ordering`].
    pub(super) shape: u8,
}

/// A high variable, as the distance in bytes between two vectors that differ in it. Or none, which
/// is a distance of 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Stride(u8);

impl Stride {
    const NONE: Stride = Stride(0);

    /// That of a variable, for vectors of `low` variables.
    #[inline(always)]
    pub fn of(variable: usize, low: usize) -> Stride {
        if variable < low { Stride::NONE } else { Stride(variable as u8 - 3) }
    }

    #[inline(always)]
    pub fn bytes(self) -> usize {
        1_usize.wrapping_shl(self.0.into()) & !1
    }
}

/// How the last pass reads its vectors.
pub(super) mod reading {
    /// It makes no trade.
    pub const DIRECT: u8 = 0;
    /// It trades a low variable for the pairing one: two vectors in, and two out. Add 1 if that is
    /// variable 6, or 2 if it is higher.
    pub const EXCHANGE: u8 = 1;
    /// It trades the pivot up, and needs only the half where that is 0: two vectors in, one out.
    /// Add the same.
    pub const MERGE: u8 = 4;
}

/// Which source variable is in which place, as planning moves them about.
struct Places {
    place_of: [u8; 32],
    variable_in: [u8; 32],
}

impl Places {
    const UNMOVED: Places = {
        let mut same = [0; 32];
        let mut place = 0;
        while place < 32 {
            same[place] = place as u8;
            place += 1;
        }
        Places { place_of: same, variable_in: same }
    };

    #[inline(always)]
    fn of(&self, variable: u8) -> usize {
        usize::from(self.place_of[usize::from(variable % 32)] % 32)
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        let (a, b) = (a % 32, b % 32);
        self.variable_in.swap(a, b);
        self.place_of[usize::from(self.variable_in[a] % 32)] = a as u8;
        self.place_of[usize::from(self.variable_in[b] % 32)] = b as u8;
    }
}

impl Route {
    pub(super) const SHAPES: usize = 7 << 5;

    /// Plans `wiring` for vectors of `low` variables.
    #[inline(always)]
    pub(super) fn new(wiring: &Wiring, low: usize) -> Route {
        let sources = &wiring.sources;
        let source_pivot = sources[usize::from(wiring.pivot)];
        let colour = wiring.colour.into();
        let mut route =
            Route { source_pivot, target_pivot: wiring.pivot, colour, ..Route::zeroed() };

        let mut places = Places::UNMOVED;
        let wanted_low = sources[..low].iter().fold(0_u32, |set, source| set | 1 << source);
        route.rising = !wanted_low as u16 & ((1 << low) - 1);
        route.falling = wanted_low >> low;
        for (rising, falling) in members(route.rising).zip(members(route.falling)) {
            places.swap(rising, low + falling);
        }
        let ordering = route.order_low_variables(&sources[..low], &mut places);

        let pivot = places.of(source_pivot);
        route.skipped = Stride::of(pivot, low);
        let free = ((1_u32 << wiring.variables) - (1 << low)) & !(1 << pivot);
        let (reading, pairing) = route.take_last_trade(low, pivot, free);
        let mut destinations = [Stride::NONE; 33];
        for (target, &variable) in sources.iter().enumerate().take(wiring.variables).skip(low) {
            destinations[places.of(variable)] = Stride::of(target, low);
        }
        for (kept, place) in
            route.destinations.iter_mut().zip(members(u64::from(free) & !(1 << pairing)))
        {
            *kept = destinations[place];
        }
        route.pairing = if free == 0 { Stride::NONE } else { Stride::of(pairing, low) };
        route.write_step = destinations[pairing];
        // Where the pivot is 1 the source is never used, and may not exist: read the other half.
        let reads_pivot = (reading::EXCHANGE..reading::MERGE).contains(&reading)
            && pairing == usize::from(source_pivot);
        route.read_step = if reads_pivot { Stride::NONE } else { route.pairing };
        let is_early = u8::from(route.rising != 0 || route.approach != SAME_BYTES);
        route.shape = reading << 5 | ordering << 2 | is_early << 1 | u8::from(pivot >= low);
        route
    }

    /// Gives [`Route::ordering`].
    #[inline(always)]
    fn order_low_variables(&mut self, sources: &[u8], places: &mut Places) -> u8 {
        let mut approach = [0, 1, 2, 3, 4, 5];
        if sources[..3].iter().any(|&variable| places.of(variable) >= 6) {
            for (near, &variable) in (3..).zip(&sources[..3]) {
                let far = places.of(variable);
                if far >= 3 {
                    approach.swap(near - 3, far - 3);
                    places.swap(near, far);
                }
            }
        }
        self.approach = byte_order(approach);

        let mut swaps = 0;
        for (home, &variable) in sources[..3].iter().enumerate() {
            let place = places.of(variable);
            self.swaps[swaps] = (4 * place + home) as u8;
            swaps += usize::from(place != home);
            places.swap(home, place);
        }
        let mut bytes = [0, 1, 2, 3, 4, 5];
        for (byte, &variable) in bytes.iter_mut().zip(&sources[3..]) {
            *byte = places.of(variable) as u8 - 3;
        }
        self.bytes = byte_order(bytes);
        if swaps == 0 && self.bytes == SAME_BYTES { 0 } else { 1 + swaps as u8 }
    }

    /// Hands the last trade to the last pass, unless a shuffle has to come between them. Gives how
    /// that pass reads, and the place of its pairing variable, which is one of the `free` or 32.
    #[inline(always)]
    fn take_last_trade(&mut self, low: usize, pivot: usize, free: u32) -> (u8, usize) {
        let lowest_free = free.trailing_zeros() as usize;
        if self.falling == 0 || self.approach != SAME_BYTES {
            return (reading::DIRECT, lowest_free);
        }
        let last_falling = self.falling.ilog2() as usize;
        self.last_rising = self.rising.ilog2() as u8;
        self.rising ^= 1 << self.last_rising;
        self.falling ^= 1 << last_falling;
        let height = self.last_rising.clamp(5, 7) - 5;
        if low + last_falling == pivot {
            (reading::MERGE + height, lowest_free)
        } else {
            (reading::EXCHANGE + height, low + last_falling)
        }
    }

    /// One of [`reading`].
    #[inline(always)]
    pub(super) fn reading(&self) -> u8 {
        self.shape >> 5
    }

    /// 0 if the low variables need no ordering, and else one more than the number of swaps.
    #[inline(always)]
    pub(super) fn ordering(&self) -> u8 {
        self.shape >> 2 & 7
    }

    #[inline(always)]
    pub(super) fn has_early_passes(&self) -> bool {
        self.shape & 2 != 0
    }
}
