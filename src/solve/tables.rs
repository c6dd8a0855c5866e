//! From planes and levels to table files, and back.

use rayon::prelude::*;

use super::SolveError;

use super::journal::{Depths, Journal, Level};
use super::outcomes::Outcomes;
use super::rows::{Rows, update};

use crate::index::members;
use crate::kernel::Plane;
use crate::store::{
    BLOCK_BITS, BLOCK_WORDS, DepthBlock, Encoded, OutcomeBlock, Score, ScoreBlock, Table,
    TableError, TableWriter,
};

pub(super) fn load_outcomes(table: &Table, rows: &Rows) -> Result<Outcomes, SolveError> {
    let mut outcomes = Outcomes { lost: rows.plane()?, not_won: rows.plane()? };
    let blocks =
        outcomes.lost.par_chunks_mut(BLOCK_WORDS).zip(outcomes.not_won.par_chunks_mut(BLOCK_WORDS));
    blocks.enumerate().try_for_each(|(number, (lost, not_won))| {
        let block = table.outcome_block(number)?;
        update(not_won, [block.planes().0], |_, [won]| !won);
        update(lost, [block.planes().1], |_, [lost]| lost);
        Ok::<_, TableError>(())
    })?;
    Ok(outcomes)
}

pub(super) fn write_outcomes(
    writer: &mut TableWriter,
    rows: &Rows,
    outcomes: &Outcomes,
) -> Result<(), TableError> {
    write_chunks(
        writer,
        rows,
        || (),
        |(), _, blocks| {
            let encode = |number: usize| {
                let mut block = OutcomeBlock::new();
                let (won, lost) = block.planes_mut();
                let sets = outcomes.planes().map(|plane| block_of(plane, number));
                lost[..sets[0].len()].copy_from_slice(sets[0]);
                update(&mut won[..sets[1].len()], [sets[1]], |_, [not_won]| !not_won);
                block.encode(rows.layer)
            };
            Ok(blocks.map(encode).collect())
        },
    )
}

/// Merges the levels' lists, a chunk at a time, into blocks of depths.
pub(super) fn write_depths(
    writer: &mut TableWriter,
    rows: &Rows,
    journal: &Journal,
    depths: &Depths,
) -> Result<(), TableError> {
    let state =
        || (vec![0_u64; rows.chunk_words()], vec![0_u16; 64 * rows.chunk_words()], Vec::new());
    write_chunks(writer, rows, state, |(listed, codes, buffer), chunk, blocks| {
        listed.fill(0);
        for level in &depths.levels {
            let (Some(lists), code) = (&level.lists, DepthBlock::code(level.outcome, level.depth))
            else {
                continue;
            };
            journal.read(&lists[chunk], buffer, |offset| {
                listed[offset as usize / 64] |= 1 << (offset % 64);
                codes[offset as usize] = code;
            })?;
        }
        let encode = |(number, (listed, codes)): (usize, (&[u64], &[u16]))| {
            let mut in_order = Vec::new();
            for (&word, codes) in listed.iter().zip(codes.as_chunks::<64>().0) {
                in_order.extend(members(word).map(|bit| codes[bit % 64]));
            }
            let second = depths.second.as_ref().map_or(&[][..], |second| block_of(second, number));
            DepthBlock::new(second, listed, in_order).encode(rows.layer)
        };
        Ok(blocks
            .zip(listed.chunks(BLOCK_WORDS).zip(codes.chunks(BLOCK_BITS)))
            .map(encode)
            .collect())
    })
}

pub(super) fn load_scores<S: Score>(table: &Table, rows: &Rows) -> Result<Plane, SolveError> {
    let mut scores = rows.plane()?;
    let blocks =
        bytemuck::cast_slice_mut::<_, S>(&mut scores).par_chunks_mut(BLOCK_BITS).enumerate();
    blocks.try_for_each(|(number, scores)| {
        table.score_block(number).map(|block| block.copy_to(scores))
    })?;
    Ok(scores)
}

pub(super) fn write_scores<S: Score>(
    writer: &mut TableWriter,
    rows: &Rows,
    scores: &Plane,
) -> Result<(), TableError> {
    let scores: &[S] = bytemuck::cast_slice(scores);
    write_chunks(
        writer,
        rows,
        || (),
        |(), _, blocks| Ok(encode_scores(rows, &scores[blocks.start * BLOCK_BITS..], blocks.len())),
    )
}

/// Merges the levels' lists, a chunk at a time, into blocks of scores.
pub(super) fn write_levels<S: Score>(
    writer: &mut TableWriter,
    rows: &Rows,
    journal: &Journal,
    levels: &[Level],
) -> Result<(), TableError> {
    let state = || (vec![S::DRAW; 64 * rows.chunk_words()], Vec::new());
    write_chunks(writer, rows, state, |(scores, buffer), chunk, blocks| {
        scores.fill(S::DRAW);
        for level in levels {
            let (Some(lists), score) = (&level.lists, S::new(level.outcome, level.depth)) else {
                continue;
            };
            journal.read(&lists[chunk], buffer, |offset| scores[offset as usize] = score)?;
        }
        Ok(encode_scores(rows, scores, blocks.len()))
    })
}

fn encode_scores<S: Score>(rows: &Rows, scores: &[S], blocks: usize) -> Vec<Encoded> {
    scores
        .chunks(BLOCK_BITS)
        .take(blocks)
        .map(|scores| ScoreBlock::new(scores).encode(rows.layer))
        .collect()
}

/// The last block of a plane may be short.
fn block_of(plane: &[u64], number: usize) -> &[u64] {
    &plane[number * BLOCK_WORDS..plane.len().min((number + 1) * BLOCK_WORDS)]
}

/// Encodes chunks in parallel, each given its number and its blocks, and writes them in order.
fn write_chunks<S>(
    writer: &mut TableWriter,
    rows: &Rows,
    state: impl Fn() -> S + Send + Sync,
    encode: impl Fn(&mut S, usize, std::ops::Range<usize>) -> Result<Vec<Encoded>, TableError>
    + Send
    + Sync,
) -> Result<(), TableError> {
    let blocks = rows.layer.bits().div_ceil(BLOCK_BITS as u64) as usize;
    let per_chunk = (rows.chunk_words() / BLOCK_WORDS) >> rows.cell.shift();
    let chunks: Vec<usize> = (0..blocks.div_ceil(per_chunk)).collect();
    let mut unwritten: Vec<Vec<Encoded>> = Vec::new();
    // Each batch is written while the next is encoded. An empty one comes last, to write the rest.
    for batch in chunks.chunks(32 * rayon::current_num_threads()).chain([&[][..]]) {
        let blocks_of = |chunk: usize| chunk * per_chunk..blocks.min((chunk + 1) * per_chunk);
        let (written, encoded) = rayon::join(
            || unwritten.iter().flatten().try_for_each(|block| writer.push(block)),
            || {
                batch
                    .par_iter()
                    .map_init(&state, |state, &chunk| encode(state, chunk, blocks_of(chunk)))
                    .collect::<Result<_, _>>()
            },
        );
        written?;
        unwritten = encoded?;
    }
    Ok(())
}
