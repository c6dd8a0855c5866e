//! Blocks of outcomes for a scratch file, which is read once and removed.
//!
//! They are twice the size of a kept table's, and take a tenth of the time. Each of two planes, the
//! positions that are not won and the drawn ones, is XORed with what is usual for each material.
//! Then its zero bytes are left out. docs/format.md has the layout.

use crate::game::Outcome;
use crate::kernel::Buffer;
use crate::store::{BLOCK_BITS, BLOCK_WORDS, Count};
use crate::sweep::{Rows, update};

/// The first byte of a block. That of a Zstandard frame, as in a kept table, is 0x28.
pub(super) const VERSION: u8 = 1;

const FLAG_WORDS: usize = BLOCK_WORDS / 8;

/// The codec of one stage.
pub(super) struct ScratchCodec<'a> {
    rows: &'a Rows,
    /// For each plane, a tile of its usual bits.
    usual: [Buffer; 2],
}

/// One thread's space for a block.
pub(super) struct Workspace {
    plane: [u64; BLOCK_WORDS],
    flags: [u64; FLAG_WORDS],
    /// The flags have their zero bytes left out too.
    top_flags: [u8; FLAG_WORDS],
    bytes: Vec<u8>,
}

impl Workspace {
    pub fn new() -> Box<Workspace> {
        let plane = [0; BLOCK_WORDS];
        Box::new(Workspace {
            plane,
            flags: [0; FLAG_WORDS],
            top_flags: [0; FLAG_WORDS],
            bytes: Vec::new(),
        })
    }
}

impl<'a> ScratchCodec<'a> {
    /// `counts` are those of the file's description.
    pub fn new(rows: &'a Rows, counts: &[Count]) -> ScratchCodec<'a> {
        // What is no position counts as drawn.
        let is_usual = |movers: u8, outcomes: &[Outcome]| {
            counts.iter().find(|count| count.mover == movers).is_none_or(|count| {
                let with = outcomes.iter().map(|&outcome| count.with_outcome(outcome, &rows.rules));
                2 * with.sum::<u64>() > count.material().raw_positions(&rows.rules)
            })
        };
        let usual = [&[Outcome::Draw, Outcome::Loss][..], &[Outcome::Draw]].map(|outcomes| {
            let mut tile = rows.by_weight(|movers| !is_usual(movers, outcomes));
            update(&mut tile, [], |unusual, []| !unusual);
            tile
        });
        ScratchCodec { rows, usual }
    }

    fn usual_in(&self, block: usize) -> [&[u64]; 2] {
        self.usual.each_ref().map(|tile| &tile[block * BLOCK_WORDS % tile.len()..][..BLOCK_WORDS])
    }

    /// The last block of a layer has shorter planes.
    pub fn encode(
        &self,
        block: usize,
        [not_won, lost]: [&[u64]; 2],
        space: &mut Workspace,
    ) -> Vec<u8> {
        let Workspace { plane, flags, top_flags, bytes } = space;
        let kernel = self.rows.kernel;
        let mut out = Vec::with_capacity(BLOCK_BITS / 8);
        out.push(VERSION);
        plane[lost.len()..].fill(0);
        for (usual, excluded) in self.usual_in(block).into_iter().zip([0, u64::MAX]) {
            update(
                &mut plane[..lost.len()],
                [not_won, lost, usual],
                |_, [not_won, lost, usual]| not_won & !(lost & excluded) ^ usual,
            );
            bytes.clear();
            kernel.squeeze(plane, bytemuck::cast_slice_mut(flags), bytes);
            let flag_bytes_start = bytes.len();
            kernel.squeeze(flags, top_flags, bytes);
            for part in [&top_flags[..], &bytes[flag_bytes_start..], &bytes[..flag_bytes_start]] {
                out.extend_from_slice(part);
            }
        }
        out.extend([0; 8]);
        out
    }

    /// Gives `None` for bytes that are no such block.
    pub fn decode(
        &self,
        block: usize,
        bytes: &[u8],
        [not_won, lost]: [&mut [u64]; 2],
        space: &mut Workspace,
    ) -> Option<()> {
        let Workspace { plane, flags, .. } = space;
        let kernel = self.rows.kernel;
        let mut bytes = bytes.strip_prefix(&[VERSION])?;
        let mut read = |plane: &mut [u64]| {
            let (top_flags, rest) = bytes.split_at_checked(FLAG_WORDS)?;
            let rest = kernel.unsqueeze(flags, top_flags, rest)?;
            bytes = kernel.unsqueeze(plane, bytemuck::cast_slice(flags), rest)?;
            Some(())
        };
        let [usually_not_won, usually_drawn] = self.usual_in(block);
        read(plane)?;
        update(not_won, [plane, usually_not_won], |_, [unusual, usual]| unusual ^ usual);
        read(plane)?;
        update(lost, [not_won, plane, usually_drawn], |_, [not_won, unusual, usual]| {
            not_won & !(unusual ^ usual)
        });
        (bytes.len() == 8).then_some(())
    }
}
