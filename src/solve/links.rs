//! The rows that one kind of ply reads, and how.
//!
//! In a gathered row, as in the row that it reads, the moving player's cows are the 0 bits.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::rows::{Rows, Tile};
use crate::index::{Layer, Located, ROW_SHIFT_FLOOR, Slots, members};
use crate::kernel::{Buffer, Gather, Kernel, Link, Mills, Plane, Target, Wiring};

/// A ply, or half of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// A cow slides to a neighbouring slot.
    Slide,
    /// A cow goes to any empty slot. Repeated sweeps are faster with a lift and a drop.
    Fly,
    /// A cow from the hand, or in flight, comes down: a cofactor of the layer above.
    Drop,
    /// A cow takes off: the layer below, with a variable inserted.
    Lift,
    /// As a lift, but of an opposing cow.
    Shot,
}

/// Where a cow comes from or goes to when it is not on the board: a slot past the board's last,
/// which gives a dropped cow the variable after the row's own.
const HAND: Slots = 1 << 31;
/// From 12 cows to 13 empty points.
const MOST_FLIGHTS: usize = 12 * 13;

/// Makes the links of one action, a tile at a time.
pub(super) struct Linker<'a> {
    rows: &'a Rows,
    action: Action,
    source: &'static Layer,
    unsorted: Vec<Link>,
    sorted: Vec<Link>,
}

impl<'a> Linker<'a> {
    pub fn new(rows: &'a Rows, action: Action) -> Linker<'a> {
        let source = match action {
            Action::Slide | Action::Fly => rows.layer,
            Action::Drop => Layer::of(rows.rules.board(), rows.cows() + 1),
            Action::Lift | Action::Shot => rows.layer.below(),
        };
        Linker { rows, action, source, unsorted: Vec::new(), sorted: Vec::new() }
    }

    pub fn of(&mut self, tile: &Tile) -> &[Link] {
        self.unsorted.clear();
        self.rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                for (target, &occupied) in self.rows.occupied[tile.rows.clone()].iter().enumerate()
                {
                    self.link_row(kernel, target, occupied);
                }
                Link::sort_into(&self.unsorted, &mut self.sorted);
            },
        );
        &self.sorted
    }

    #[inline(always)]
    fn link_row(&mut self, kernel: Kernel, target: usize, occupied: Slots) {
        let (board, empty) = (&self.rows.board, self.rows.board.empty(occupied));
        let mut moves = ArrayVec::<(Slots, Slots), MOST_FLIGHTS>::new();
        match self.action {
            Action::Slide => moves
                .extend(board.slides(occupied, empty).map(|ends| (ends & occupied, ends & empty))),
            Action::Fly => members(occupied)
                .for_each(|from| moves.extend(members(empty).map(|to| (1 << from, 1 << to)))),
            Action::Drop => moves.extend(members(empty).map(|to| (HAND, 1 << to))),
            Action::Lift | Action::Shot => {
                moves.extend(members(occupied).map(|from| (1 << from, HAND)))
            }
        }
        for (from, to) in moves {
            let staying = occupied & !from;
            let source = Source::new(self.source, staying | to & !HAND);
            let arrival = if to == HAND { self.source.cows() } else { source.variable(to) };
            let mut wiring = source.wiring(occupied | from, from, arrival);
            wiring.colour = self.action == Action::Shot;
            add_mills(
                &mut wiring.mills,
                self.rows,
                occupied,
                staying,
                if wiring.colour { from } else { to },
            );
            wiring.widen(self.rows.cell);
            self.unsorted.push(kernel.link(source.located.row, target, &wiring));
        }
    }
}

/// The links of every tile, for an action that is swept again and again.
///
/// They are one allocation, which goes back to the system whole. Many small ones would stay with
/// the allocator, and add to the peak in the largest layers.
pub(super) struct Links {
    links: Vec<Link>,
    /// Where each tile's links start, and last where they all end.
    starts: Vec<usize>,
}

impl Links {
    pub fn new(rows: &Rows, action: Action) -> Links {
        let in_row = |&occupied: &Slots| match action {
            Action::Slide => rows.board.slides(occupied, rows.board.empty(occupied)).count(),
            Action::Fly => {
                usize::from(rows.cows()) * rows.board.empty(occupied).count_ones() as usize
            }
            Action::Drop => rows.board.empty(occupied).count_ones() as usize,
            Action::Lift | Action::Shot => rows.cows().into(),
        };
        let mut starts = vec![0];
        for tile in 0..rows.tile_count() {
            starts.push(
                starts[tile]
                    + rows.occupied[rows.tile(tile).rows].iter().map(in_row).sum::<usize>(),
            );
        }

        let mut links: Vec<Link> =
            rayon::iter::repeat_n(Link::default(), starts[rows.tile_count()]).collect();
        let mut rest = &mut links[..];
        let tiles: Vec<_> =
            starts.windows(2).filter_map(|ends| rest.split_off_mut(..ends[1] - ends[0])).collect();
        tiles.into_par_iter().enumerate().for_each_init(
            || Linker::new(rows, action),
            |linker, (tile, links)| links.copy_from_slice(linker.of(&rows.tile(tile))),
        );
        Links { links, starts }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn of(&self, tile: &Tile) -> &[Link] {
        &self.links[self.starts[tile.number]..self.starts[tile.number + 1]]
    }
}

/// One thread's means of following links into a layer's tiles.
pub(super) struct Reader<'a> {
    rows: &'a Rows,
    scratch: Buffer,
}

impl<'a> Reader<'a> {
    pub fn new(rows: &'a Rows, action: Action) -> Reader<'a> {
        let variables = rows.cows() + u8::from(action == Action::Drop);
        Reader { rows, scratch: Buffer::new(variables.max(ROW_SHIFT_FLOOR) + rows.cell.shift()) }
    }

    /// Adds to `target` the positions that one of `links` takes into `source`. A link's cow must
    /// be inside or outside a mill, of those that are `counting`.
    pub fn gather(
        &mut self,
        target: Target<'_>,
        links: &[Link],
        source: &Plane,
        mills: Mills,
        counting: &[u64],
    ) {
        let gather = Gather {
            source,
            links,
            row_shift: self.rows.row_shift(),
            cell: self.rows.cell,
            mills,
            counting,
        };
        self.rows.kernel.gather(target, &gather, &mut self.scratch);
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
        let below = self.layer.slot_map().slots_below_images(self.located.symmetry);
        for (source, slot) in sources.iter_mut().zip(members(target)) {
            *source = (self.slots & below[slot % 32]).count_ones() as u8;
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

/// Adds the variables, in the row `occupied`, of each pair among `cows` that makes a mill with
/// `slot`, a set of one.
#[inline(always)]
pub(super) fn add_mills(
    pairs: &mut ArrayVec<[u8; 2], 6>,
    rows: &Rows,
    occupied: Slots,
    cows: Slots,
    slot: Slots,
) {
    for pair in rows.board.partners(cows, slot) {
        pairs.push([
            variable_of(pair & pair.wrapping_neg(), occupied),
            variable_of(pair & (pair - 1), occupied),
        ]);
    }
}
