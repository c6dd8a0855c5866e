//! The links of a layer, stored for the many sweeps of a cycle.

use std::sync::{Mutex, PoisonError};

use bytemuck::cast_slice;

use super::linker::{Action, Linker};
use super::{Rows, Tile, Tiling, parallel};
use crate::index::{Cell, Layer};
use crate::kernel::{Link, LinkList, Pages, Route};

/// Each tile's links and then its routes, in the order in which the threads made them.
pub(super) struct KeptLinks {
    bytes: Pages,
    /// `None` for a tile that found no room left, or has a link with too many mills. Its links are made afresh.
    tiles: Vec<Option<Place>>,
}

#[derive(Clone, Copy)]
struct Place {
    start: usize,
    links: u16,
    routes: u16,
}

impl KeptLinks {
    /// Room for about so many `links`.
    pub fn bytes(layer: &'static Layer, links: f64) -> u64 {
        // A tile of one row has a route for each link. Measured on each layer of up to 14 cows, twice
        // the rows leave less than 0.7 times as many routes for each link.
        let tiling = Tiling { layer, cell: Cell::Bit };
        let routes = 0.7_f64.powi((tiling.tile_shift() - tiling.row_shift()).into());
        let each = size_of::<Link>() as f64 + routes * size_of::<Route>() as f64;
        ((1.01 * links + 500.0) * each) as u64
    }

    pub fn index_bytes(layer: &'static Layer) -> u64 {
        (Tiling { layer, cell: Cell::Bit }.tiles() * size_of::<Option<Place>>()) as u64
    }

    pub fn new(rows: &Rows, action: Action, mut bytes: Pages) -> KeptLinks {
        let mut tiles = vec![None; rows.tiling().tiles()];
        let room = bytes.len();
        let unused = Mutex::new(&mut bytes[..]);
        let claim = |size: usize| {
            let mut unused = unused.lock().unwrap_or_else(PoisonError::into_inner);
            Some((room - unused.len(), unused.split_off_mut(..size)?))
        };
        let keep = |linker: &mut Linker<'_>, (tile, place): (usize, &mut Option<Place>)| {
            let LinkList { links, routes, spilt } = linker.of(&rows.tile(tile), false);
            if spilt.is_empty()
                && let Some((start, space)) = claim(size_of_val(links) + size_of_val(routes))
            {
                let (for_links, for_routes) = space.split_at_mut(size_of_val(links));
                for_links.copy_from_slice(cast_slice(links));
                for_routes.copy_from_slice(cast_slice(routes));
                *place =
                    Some(Place { start, links: links.len() as u16, routes: routes.len() as u16 });
            }
        };
        parallel::for_each(tiles.iter_mut().enumerate(), || Linker::new(rows, action), keep);
        KeptLinks { bytes, tiles }
    }

    pub fn of(&self, tile: &Tile) -> Option<LinkList<'_>> {
        let Place { start, links, routes } = self.tiles[tile.number]?;
        let (links, rest) = self.bytes[start..].split_at(usize::from(links) * size_of::<Link>());
        let routes = &rest[..usize::from(routes) * size_of::<Route>()];
        Some(LinkList { links: cast_slice(links), routes: cast_slice(routes), spilt: &[] })
    }
}
