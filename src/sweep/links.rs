//! Following the links of one action, which are kept if memory allows and else made afresh.

use super::kept_links::KeptLinks;
use super::linker::{Action, Linker};
use super::{Rows, Tile};
use crate::game::Rules;
use crate::index::{Layer, ROW_SHIFT_FLOOR};
use crate::kernel::{Gather, Mills, Plane, Pool, PoolError, Scratch, Target};

/// The links of every tile of a stage.
pub(super) struct Links {
    pub rows: Rows,
    action: Action,
    kept: Option<KeptLinks>,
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

    /// What keeping them takes.
    pub fn bytes(rules: &Rules, layer: &'static Layer, action: Action) -> u64 {
        KeptLinks::bytes(layer, Links::count(rules, layer, action))
    }

    /// Keeps the links for repeated sweeps, if they fit the budget with `reserve` to spare.
    pub fn keep(&mut self, reserve: u64) -> Result<(), PoolError> {
        let Links { ref rows, action, .. } = *self;
        let bytes = Links::bytes(&rows.rules, rows.layer, action);
        if rows.pool().has_room_for(Pool::charge(bytes) + reserve) {
            self.kept = Some(KeptLinks::new(rows, action, rows.pool().take(bytes)?));
        }
        Ok(())
    }

    pub fn reader(&self) -> Reader<'_> {
        let Links { rows, action, .. } = self;
        let variables = rows.cows() + u8::from(*action == Action::Drop);
        let row_shift = variables.max(ROW_SHIFT_FLOOR) + rows.cell.shift();
        let scratch = Scratch::new(row_shift, rows.board.most_mills);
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
        let list = kept.as_ref().and_then(|kept| kept.of(tile)).unwrap_or_else(|| {
            let linker = self.linker.get_or_insert_with(|| Linker::new(rows, *action));
            linker.of(tile, outside.is_empty())
        });
        for (sources, mills) in [(outside, Mills::Outside), (inside, Mills::Inside)] {
            let row_shift = rows.row_shift();
            let gather = Gather { sources, list, row_shift, cell: rows.cell, mills, counting };
            rows.kernel.gather(targets, &gather, &mut self.scratch);
        }
    }
}
