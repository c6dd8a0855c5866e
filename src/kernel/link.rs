//! Planning how to read a row through a permutation of its variables.
//!
//! Any permutation is done in three parts:
//! 1. Low variables that must become high trade places with high ones that must become low.
//! 2. The low variables are put in order: up to three swaps fill the three places that number the
//!    bits of a byte, and one byte shuffle fills the rest.
//! 3. The high variables are put in order by choosing where each vector goes, which is free.

use arrayvec::ArrayVec;

use crate::index::{Cell, members};

/// One for each of 24 cows, and four that number the bits of the widest cell.
const MOST_VARIABLES: usize = 28;
/// The centre of the Sotho board is in six mills.
pub(super) const MOST_MILLS: usize = 6;
const MOST_BYTE_VARIABLES: usize = 6;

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
    /// For each mill of the pivot, the target variables of its other two cows.
    pub mills: ArrayVec<[u8; 2], MOST_MILLS>,
}

impl Wiring {
    /// Turns a wiring of bits into one of cells, whose own variables go below the rest.
    #[inline(always)]
    pub fn widen(&mut self, cell: Cell) {
        let shift = cell.shift();
        if shift > 0 {
            let moved = self.sources;
            self.sources = std::array::from_fn(|variable| {
                variable.checked_sub(shift.into()).map_or(variable as u8, |cow| moved[cow] + shift)
            });
            (self.variables, self.pivot) =
                (self.variables + usize::from(shift), self.pivot + shift);
            self.mills.as_flattened_mut().iter_mut().for_each(|variable| *variable += shift);
        }
    }
}

/// A source row, a target row, and a [`Wiring`] worked out for one width of vector.
///
/// A high variable is numbered here by its bit in a vector's index.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub(super) source: u32,
    /// Which of the target's rows it writes.
    pub(super) target: u16,
    /// The low and the high variables that trade places, paired in order.
    pub(super) rising: u16,
    pub(super) falling: u32,
    /// The low variable of one more trade, which the last pass does itself as it reads.
    pub(super) late_rising: Option<u8>,
    /// The last pass takes two vectors at a time, which differ in this high variable.
    pub(super) pairing: u8,
    /// For each byte variable, its place before a shuffle that only some links need. It brings
    /// the variables that are bound for a byte's bits within reach of a swap.
    pub(super) approach: Option<ByteOrder>,
    /// Pairs of variables within a word, as indices of [`SWAPS`](super::truth::SWAPS).
    pub(super) swaps: [u8; 3],
    pub(super) swap_count: u8,
    /// For each byte variable, its place before the last shuffle.
    pub(super) bytes: ByteOrder,
    /// Where the pairing variable goes, and then each other high one but the pivot.
    pub(super) destinations: [u8; MOST_VARIABLES - 6],
    pub(super) pivot: Pivot,
    pub(super) colour: bool,
    pub(super) mills: [[u8; 2]; MOST_MILLS],
    pub(super) mill_count: u8,
}

/// Which variable the pivot is at each point of its way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pivot {
    pub in_source: u8,
    pub after_trade: u8,
    pub in_target: u8,
}

/// For each variable that numbers bytes, the bit of the source byte's number that it sets.
pub(super) type ByteOrder = [u8; MOST_BYTE_VARIABLES];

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

impl Link {
    /// Plans `wiring` for vectors of `low` variables.
    #[inline(always)]
    pub(super) fn new(source: usize, target: usize, wiring: &Wiring, low: usize) -> Link {
        let sources = &wiring.sources;
        let mut places = Places::UNMOVED;
        let mut link = Link {
            source: source as u32,
            target: target as u16,
            colour: wiring.colour,
            ..Link::default()
        };

        let wanted_low = sources[..low].iter().fold(0_u32, |set, source| set | 1 << source);
        (link.rising, link.falling) = (!wanted_low as u16 & ((1 << low) - 1), wanted_low >> low);
        for (rising, falling) in members(link.rising).zip(members(link.falling)) {
            places.swap(rising, low + falling);
        }

        if sources[..3].iter().any(|&variable| places.of(variable) >= 6) {
            let mut order = std::array::from_fn(|variable| 1 << variable);
            for (near, &variable) in (3..).zip(&sources[..3]) {
                let far = places.of(variable);
                if far >= 3 {
                    order.swap(near - 3, far - 3);
                    places.swap(near, far);
                }
            }
            link.approach = Some(order);
        }
        for (home, &variable) in sources[..3].iter().enumerate() {
            let place = places.of(variable);
            link.swaps[usize::from(link.swap_count)] = (4 * place + home) as u8;
            link.swap_count += u8::from(place != home);
            places.swap(home, place);
        }
        for (bit, &variable) in link.bytes.iter_mut().zip(&sources[3..low]) {
            *bit = 1 << (places.of(variable) - 3);
        }

        let pivot = sources[usize::from(wiring.pivot)];
        link.pivot = Pivot {
            in_source: pivot,
            after_trade: places.of(pivot) as u8,
            in_target: wiring.pivot,
        };
        let pivot_bit = 1_u32 << places.of(pivot) >> low;
        let free = ((1 << (wiring.variables - low)) - 1) & !pivot_bit;
        let last_falling = (link.falling | 1).ilog2();
        if link.falling >> last_falling == 1
            && 1 << last_falling != pivot_bit
            && link.approach.is_none()
        {
            let last_rising = link.rising.ilog2();
            (link.late_rising, link.pairing) = (Some(last_rising as u8), last_falling as u8);
            (link.rising, link.falling) =
                (link.rising ^ 1 << last_rising, link.falling ^ 1 << last_falling);
        } else {
            link.pairing = free.trailing_zeros() as u8 % 32;
        }
        let others = free & !(1 << link.pairing);
        for (target, &variable) in sources[low..wiring.variables].iter().enumerate() {
            let bit = 1 << places.of(variable) >> low;
            let rank = if bit & others == 0 { 0 } else { 1 + (others & (bit - 1)).count_ones() };
            if bit != pivot_bit {
                link.destinations[rank as usize] = target as u8;
            }
        }

        for (kept, &mill) in link.mills.iter_mut().zip(&wiring.mills) {
            *kept = mill;
        }
        link.mill_count = wiring.mills.len() as u8;
        link
    }

    /// Copies `links` in the order that a gather needs, which has those with mills first.
    ///
    /// Links that take the same branches end up side by side. On short rows, mispredicting them
    /// would cost several times the work itself.
    #[inline(always)]
    pub fn sort_into(links: &[Link], sorted: &mut Vec<Link>) {
        let mut starts = [0_u16; 1 << 10];
        links.iter().for_each(|link| starts[link.shape()] += 1);
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        sorted.clear();
        sorted.resize(links.len(), Link::default());
        for link in links {
            let start = &mut starts[link.shape()];
            sorted[usize::from(*start)] = *link;
            *start += 1;
        }
    }

    #[inline(always)]
    fn shape(&self) -> usize {
        let fields = [
            (3 - u32::from(self.mill_count).min(3), 2),
            (self.swap_count.into(), 2),
            (self.rising.count_ones().min(3), 2),
            (self.late_rising.map_or(0, |low| u32::from(low).clamp(5, 7) - 4), 2),
            (self.approach.is_some().into(), 1),
            ((self.pivot.in_target >= 8).into(), 1),
        ];
        fields.iter().fold(0, |shape, (field, bits)| shape << bits | field) as usize % (1 << 10)
    }
}
