//! For each row of a layer, the rows that one kind of ply reads, and how.
//!
//! In a gathered row, as in the row that it reads, the moving player's cows are the 0 bits.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::rows::Rows;
use crate::index::{Layer, Located, ROW_SHIFT_FLOOR, Slots, members};
use crate::kernel::{Gather, Kernel, Link, Mills, Plane, Wiring};

/// Links are built and kept in groups of this many rows.
const GROUP: usize = 1024;

pub(super) struct Links {
    groups: Vec<Group>,
}

struct Group {
    links: Vec<Link>,
    /// Where each row's links start, and last where they all end.
    starts: Vec<u32>,
}

impl Links {
    /// A cow slides to a neighbouring slot.
    pub fn slides(rows: &Rows) -> Links {
        Links::build(
            rows,
            #[inline(always)]
            |kernel, occupied, links| {
                for (from, to) in rows.board.slides(occupied) {
                    let staying = occupied & !(1 << from);
                    let source = Source::new(rows.layer, staying | 1 << to);
                    let mut wiring = source.wiring(occupied, 1 << from, source.variable(1 << to));
                    wiring.mills = mills(rows, occupied, staying, to);
                    links.push(kernel.link(source.located.row, &wiring));
                }
            },
        )
    }

    /// A cow from the hand, or in flight, comes down on an empty slot: a cofactor of the layer above.
    pub fn drops(rows: &Rows) -> Links {
        let above = Layer::of(rows.rules.board(), rows.cows() + 1);
        Links::build(
            rows,
            #[inline(always)]
            |kernel, occupied, links| {
                // A slot past the board's last gives the new cow the variable after the row's own.
                const HAND: Slots = 1 << 31;
                for to in members(rows.board.empty(occupied)) {
                    let source = Source::new(above, occupied | 1 << to);
                    let mut wiring = source.wiring(occupied | HAND, HAND, source.variable(1 << to));
                    wiring.mills = mills(rows, occupied, occupied, to);
                    links.push(kernel.link(source.located.row, &wiring));
                }
            },
        )
    }

    /// An opposing cow is shot: the layer below, with its variable inserted.
    pub fn shots(rows: &Rows) -> Links {
        let below = rows.layer.below();
        Links::build(
            rows,
            #[inline(always)]
            |kernel, occupied, links| {
                for victim in members(occupied) {
                    let source = Source::new(below, occupied & !(1 << victim));
                    let mut wiring = source.wiring(occupied, 1 << victim, below.cows());
                    (wiring.colour, wiring.mills) = (true, mills(rows, occupied, occupied, victim));
                    links.push(kernel.link(source.located.row, &wiring));
                }
            },
        )
    }

    /// Turns [`Links::shots`] into the links by which a cow of the moving player takes off.
    pub fn into_lifts(mut self) -> Links {
        self.groups
            .par_iter_mut()
            .for_each(|group| group.links.iter_mut().for_each(Link::admit_every_zero));
        self
    }

    fn build(rows: &Rows, links_of: impl Fn(Kernel, Slots, &mut Vec<Link>) + Sync) -> Links {
        let group = |all: &mut Vec<Link>, occupied: &[Slots]| {
            all.clear();
            let mut starts = vec![0];
            rows.kernel.enter(
                #[inline(always)]
                |kernel| {
                    for &slots in occupied {
                        links_of(kernel, slots, all);
                        starts.push(all.len() as u32);
                    }
                },
            );
            Group { links: all.clone(), starts }
        };
        Links { groups: rows.occupied.par_chunks(GROUP).map_init(Vec::new, group).collect() }
    }

    pub fn len(&self) -> usize {
        self.groups.iter().map(|group| group.links.len()).sum()
    }

    /// What to gather for `row`.
    #[inline(always)]
    pub fn of<'a>(
        &'a self,
        row: usize,
        source: &'a Plane,
        mills: Mills,
        counting: &'a [u64],
    ) -> Gather<'a> {
        let Group { links, starts } = &self.groups[row / GROUP];
        let start = |index: usize| starts.get(index).map_or(links.len(), |&start| start as usize);
        let [first, next, last] = [0, 1, 2].map(|ahead| start(row % GROUP + ahead));
        Gather { source, links: &links[first..next], upcoming: &links[next..last], mills, counting }
    }
}

/// The row that holds the slots that a ply leaves occupied.
struct Source {
    layer: &'static Layer,
    located: Located,
    slots: Slots,
}

impl Source {
    #[inline(always)]
    fn new(layer: &'static Layer, occupied: Slots) -> Source {
        let located = layer.locate(occupied);
        Source { layer, located, slots: layer.slot_map().image(located.symmetry, occupied) }
    }

    /// The variable of the cow on `slot`, which is a set of one.
    #[inline(always)]
    fn variable(&self, slot: Slots) -> u8 {
        variable_of(self.layer.slot_map().image(self.located.symmetry, slot), self.slots)
    }

    /// Wires each cow of the row `target` to itself, but that on `pivot` to `pivot_source`.
    #[inline(always)]
    fn wiring(&self, target: Slots, pivot: Slots, pivot_source: u8) -> Wiring {
        let mut sources = std::array::from_fn(|variable| variable as u8);
        for (source, slot) in sources.iter_mut().zip(members(target)) {
            *source = self.variable(1 << slot);
        }
        let pivot = variable_of(pivot, target);
        sources[usize::from(pivot)] = pivot_source;
        let variables = target.count_ones().max(ROW_SHIFT_FLOOR.into()) as usize;
        Wiring { variables, sources, pivot, colour: false, mills: ArrayVec::new() }
    }
}

/// The variable of `slot`, a set of one, in the row `occupied`.
#[inline(always)]
pub(super) fn variable_of(slot: Slots, occupied: Slots) -> u8 {
    (occupied & slot.wrapping_sub(1)).count_ones() as u8
}

/// The variables, in the row `occupied`, of each pair among `cows` that makes a mill with `slot`.
#[inline(always)]
pub(super) fn mills(
    rows: &Rows,
    occupied: Slots,
    cows: Slots,
    slot: usize,
) -> ArrayVec<[u8; 2], 6> {
    let mut pairs = ArrayVec::new();
    for pair in rows.board.partners(cows, slot) {
        pairs.push(
            [pair & pair.wrapping_neg(), pair & (pair - 1)].map(|one| variable_of(one, occupied)),
        );
    }
    pairs
}
