//! Following the links of one action, which are kept if memory allows and else made afresh.

use super::linker::{Action, Linker};
use super::{Rows, Tile, parallel};
use crate::game::Rules;
use crate::index::{Layer, ROW_SHIFT_FLOOR};
use crate::kernel::{Gather, Link, Mills, Pages, Plane, Pool, PoolError, Scratch, Target};

/// The links of every tile of a stage.
pub(super) struct Links {
    pub rows: Rows,
    action: Action,
    kept: Option<Kept>,
}

struct Kept {
    links: Pages,
    /// Where each tile's links start, followed by where they all end.
    starts: Vec<usize>,
}

impl Links {
    pub fn new(rows: Rows, action: Action) -> Links {
        Links { rows, action, kept: None }
    }

    /// How many links a layer has. For slides it is the average over all sets of points.
    pub fn count(rules: &Rules, layer: &Layer, action: Action) -> f64 {
        let geometry = rules.geometry();
        let cows = f64::from(layer.cows());
        let points = f64::from(geometry.points.len());
        let edge_ends: u8 = geometry.points.iter().map(|it| geometry.neighbours(it).len()).sum();
        let in_row = match action {
            Action::Slide => {
                f64::from(edge_ends) * cows / points * (points - cows) / (points - 1.0)
            }
            Action::Drop => points - cows,
            Action::Lift | Action::Shot => cows,
        };
        in_row * layer.rows() as f64
    }

    /// What keeping them takes. The rows with a symmetry of their own lift the average a little.
    pub fn bytes(rules: &Rules, layer: &Layer, action: Action) -> u64 {
        (1.01 * Links::count(rules, layer, action) + 500.0) as u64 * size_of::<Link>() as u64
    }

    /// Keeps the links for repeated sweeps, if they fit the budget with `reserve` to spare.
    pub fn keep(&mut self, reserve: u64) -> Result<(), PoolError> {
        let Links { ref rows, action, .. } = *self;
        let linker = Linker::new(rows, action);
        let mut starts = vec![0];
        for tile in 0..rows.tile_count() {
            let in_rows = rows.occupied[rows.tile(tile).rows].iter();
            let count: u32 = in_rows.map(|&occupied| linker.moves(occupied).count_ones()).sum();
            starts.push(starts[tile] + count as usize);
        }
        let bytes = (starts[rows.tile_count()] * size_of::<Link>()) as u64;
        if !rows.pool().has_room_for(Pool::charge(bytes) + reserve) {
            return Ok(());
        }

        let mut links = rows.pool().take(bytes)?;
        let mut rest: &mut [Link] = bytemuck::cast_slice_mut(&mut links);
        let tiles = starts.windows(2).filter_map(|ends| rest.split_off_mut(..ends[1] - ends[0]));
        parallel::for_each(
            tiles.enumerate(),
            || Linker::new(rows, action),
            |linker, (tile, links)| links.copy_from_slice(linker.of(&rows.tile(tile), false)),
        );
        self.kept = Some(Kept { links, starts });
        Ok(())
    }

    pub fn reader(&self) -> Reader<'_> {
        let Links { rows, action, .. } = self;
        let variables = rows.cows() + u8::from(*action == Action::Drop);
        let scratch = Scratch::new(variables.max(ROW_SHIFT_FLOOR) + rows.cell.shift());
        Reader { links: self, linker: None, scratch }
    }
}

/// One thread's means of following the links.
pub(super) struct Reader<'a> {
    links: &'a Links,
    linker: Option<Linker<'a>>,
    scratch: Scratch,
}

impl Reader<'_> {
    /// Adds to each of `targets` what the links of `tile` reach in the plane of the same number:
    /// of `inside` where the link's cow is in a mill that is `counting`, and else of `outside`.
    /// Either may be empty.
    pub fn gather(
        &mut self,
        tile: &Tile,
        targets: &mut [Target<'_>],
        [outside, inside]: [&[Plane]; 2],
        counting: &[u64],
    ) {
        let Links { rows, action, kept } = self.links;
        let links = match kept {
            Some(Kept { links, starts }) => {
                &bytemuck::cast_slice(links)[starts[tile.number]..starts[tile.number + 1]]
            }
            None => {
                let linker = self.linker.get_or_insert_with(|| Linker::new(rows, *action));
                linker.of(tile, outside.is_empty())
            }
        };
        for (sources, mills) in [(outside, Mills::Outside), (inside, Mills::Inside)] {
            let row_shift = rows.row_shift();
            let gather = Gather { sources, links, row_shift, cell: rows.cell, mills, counting };
            rows.kernel.gather(targets, &gather, &mut self.scratch);
        }
    }
}
