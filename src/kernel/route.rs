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
use super::simd::{Simd, stride};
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
///
/// A high variable is numbered here by its bit in a vector's index.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Route {
    /// The high and the low variables that trade places in early passes, paired in order.
    pub(super) falling: u32,
    pub(super) rising: u16,
    /// An early shuffle that brings the variables bound for a byte's bits within reach of a swap.
    pub(super) approach: ByteOrder,
    /// How the last pass reads: [`Route::DIRECT`], [`Route::EXCHANGE`] or [`Route::MERGE`].
    pub(super) reading: u8,
    /// The low variable that the last pass trades, unless it reads directly.
    pub(super) last_rising: u8,
    /// The last pass writes two vectors at a time, which differ in this high variable.
    pub(super) pairing: u8,
    /// Pairs of variables within a word, as indices of [`SWAPS`](super::constants::SWAPS).
    pub(super) swaps: [u8; 3],
    /// 0 if the low variables need no ordering, and else one more than the number of swaps.
    pub(super) ordering: u8,
    pub(super) bytes: ByteOrder,
    /// For each high variable after the trades, the high variable of the target that it becomes.
    pub(super) destinations: [u8; MOST_VARIABLES - 6],
    pub(super) pivot: Pivot,
    pub(super) colour: u8,
    /// Equal for routes that take the same branches.
    pub(super) shape: u8,
}

/// Which variable the pivot is at each point of its way.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pivot {
    pub in_source: u8,
    pub after_trades: u8,
    pub in_target: u8,
}

/// Which source variable is in which place, as planning moves them about.
struct Places {
    place_of: [u8; 32],
    variable_in: [u8; 32],
}

impl Places {
    const UNMOVED: Places = {
        let (mut same, mut place) = ([0; 32], 0);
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
    /// The last pass makes no trade.
    pub(super) const DIRECT: u8 = 0;
    /// It trades the pairing variable: two vectors in, and two out.
    pub(super) const EXCHANGE: u8 = 1;
    /// It trades the pivot up, and needs only the half where that is 0: two vectors in, one out.
    pub(super) const MERGE: u8 = 2;

    /// Plans `wiring` for vectors of `low` variables.
    #[inline(always)]
    pub(super) fn new(wiring: &Wiring, low: usize) -> Route {
        let sources = &wiring.sources;
        let mut places = Places::UNMOVED;
        let mut route = Route { colour: wiring.colour.into(), ..Route::zeroed() };

        let wanted_low = sources[..low].iter().fold(0_u32, |set, source| set | 1 << source);
        route.rising = !wanted_low as u16 & ((1 << low) - 1);
        route.falling = wanted_low >> low;
        for (rising, falling) in members(route.rising).zip(members(route.falling)) {
            places.swap(rising, low + falling);
        }
        route.order_low_variables(&sources[..low], &mut places);

        let pivot = sources[usize::from(wiring.pivot)];
        let after_trades = places.of(pivot) as u8;
        route.pivot = Pivot { in_source: pivot, after_trades, in_target: wiring.pivot };
        for (target, &variable) in sources[low..wiring.variables].iter().enumerate() {
            route.destinations[places.of(variable) - low] = target as u8;
        }
        route.plan_last_pass(wiring.variables - low, 1_u32 << after_trades >> low);

        let trade = match route.reading {
            Route::DIRECT => 0,
            reading => 3 * reading - 2 + route.last_rising.clamp(5, 7) - 5,
        };
        let is_pivot_high = usize::from(after_trades) >= low;
        route.shape = (trade * 5 + route.ordering) << 2
            | u8::from(route.has_early_passes()) << 1
            | u8::from(is_pivot_high);
        route
    }

    #[inline(always)]
    fn order_low_variables(&mut self, sources: &[u8], places: &mut Places) {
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
        self.ordering = if swaps == 0 && self.bytes == SAME_BYTES { 0 } else { 1 + swaps as u8 };
    }

    /// Hands the last trade to the last pass, unless a shuffle has to come between them.
    #[inline(always)]
    fn plan_last_pass(&mut self, high_variables: usize, pivot_bit: u32) {
        let free: u32 = ((1 << high_variables) - 1) & !pivot_bit;
        self.pairing = free.trailing_zeros() as u8 % 32;
        if self.falling == 0 || self.approach != SAME_BYTES {
            return;
        }
        let last_falling = self.falling.ilog2();
        self.last_rising = self.rising.ilog2() as u8;
        self.rising ^= 1 << self.last_rising;
        self.falling ^= 1 << last_falling;
        if 1 << last_falling == pivot_bit {
            self.reading = Route::MERGE;
        } else {
            self.reading = Route::EXCHANGE;
            self.pairing = last_falling as u8;
        }
    }

    #[inline(always)]
    pub(super) fn has_early_passes(&self) -> bool {
        self.rising != 0 || self.approach != SAME_BYTES
    }

    /// The bit of a vector's index that is 0 in every vector that the last pass reads, if any is.
    #[inline(always)]
    pub(super) fn unused_stride<S: Simd>(&self) -> usize {
        if self.reading == Route::MERGE { 0 } else { stride::<S>(self.pivot.after_trades) }
    }
}
