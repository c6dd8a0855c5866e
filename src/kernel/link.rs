//! A link: which row to read into which, by what route, and where that closes a mill.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::Route;

/// The centre of the Sotho board is in six mills.
pub(super) const MOST_MILLS: usize = 6;

/// For each mill of a link's pivot, the target variables of the mill's other two cows.
pub(crate) type MillPairs = ArrayVec<[u8; 2], MOST_MILLS>;

/// It fills one cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    pub(super) route: Route,
    /// The row of the source plane that it reads.
    pub(super) source: u32,
    /// The row of the target that it writes.
    pub(super) target: u16,
    pub(super) mill_count: u16,
    pub(super) mills: [[u8; 2]; MOST_MILLS],
}

impl Link {
    #[inline(always)]
    pub fn new(source: usize, target: usize, route: Route) -> Link {
        let mills = [[0; 2]; MOST_MILLS];
        Link { route, source: source as u32, target: target as u16, mill_count: 0, mills }
    }

    #[inline(always)]
    pub fn add_mill(&mut self, pair: [u8; 2]) {
        self.mills[usize::from(self.mill_count)] = pair;
        self.mill_count += 1;
    }

    #[inline(always)]
    pub(super) fn mills(&self) -> &[[u8; 2]] {
        &self.mills[..self.mill_count.into()]
    }

    /// Lower with more mills, and equal for links that take the same branches.
    #[inline(always)]
    fn shape(&self) -> usize {
        usize::from(2 - self.mill_count.min(2)) * Route::SHAPES + usize::from(self.route.shape)
    }
}

/// Collects links, and puts them in the order that a gather needs: those with mills first.
///
/// Links that take the same branches end up side by side. On short rows, mispredicting them would
/// cost several times the work itself.
#[derive(Default)]
pub(crate) struct LinkSorter {
    unsorted: Vec<Link>,
    sorted: Vec<Link>,
}

impl LinkSorter {
    #[inline(always)]
    pub fn push(&mut self, link: Link) -> &mut Link {
        self.unsorted.push(link);
        self.unsorted.last_mut().expect("a link has just been added")
    }

    /// The links that were pushed since the last call.
    #[inline(always)]
    pub fn sorted(&mut self) -> &[Link] {
        let count = self.unsorted.len();
        let mut starts = [0_u16; 3 * Route::SHAPES];
        self.unsorted.iter().for_each(|link| starts[link.shape()] += 1);
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        if self.sorted.len() < count {
            self.sorted.resize(count, Link::zeroed());
        }
        for link in &self.unsorted {
            let start = &mut starts[link.shape()];
            self.sorted[usize::from(*start)] = *link;
            *start += 1;
        }
        self.unsorted.clear();
        &self.sorted[..count]
    }
}
