//! Ending a level: its marks become outcomes, and are counted, listed and cleared.

use rayon::prelude::*;

use super::Side;
use crate::game::{Outcome, Plies};
use crate::kernel::Kernel;
use crate::solve::census::Census;
use crate::solve::journal::Level;
use crate::solve::marks::{ChunkMarks, LINE_WORDS, list_bits};
use crate::solve::outcomes::Outcomes;
use crate::solve::rows::update;
use crate::store::{TableError, Tier};

/// How many lines ahead to prefetch.
const AHEAD: usize = 12;

impl Side<'_> {
    pub(super) fn settle(
        &mut self,
        outcomes: &mut Outcomes,
        outcome: Outcome,
        depth: Plies,
    ) -> Result<Level, TableError> {
        let (rows, journal, chunk_words) = (self.rows, self.journal, self.rows.chunk_words());
        let (marks, plane) = match outcome {
            Outcome::Win => (&mut self.new_wins, &mut outcomes.not_won),
            _ => (&mut self.new_losses, &mut outcomes.lost),
        };
        let tier = if self.second.is_some() { Tier::of(outcome, depth) } else { Tier::Listed };
        if let Some(second) = self.second.as_mut().filter(|_| tier == Tier::Second) {
            let chunks = second.par_chunks_mut(chunk_words).zip(marks.chunks());
            chunks.for_each(|(second, marks)| {
                update(second, [marks.words], |second, [new]| second | new)
            });
        }

        let planes =
            plane.par_chunks_mut(chunk_words).zip(self.losable.par_chunks_mut(chunk_words));
        let state = || (Vec::new(), Vec::new(), Vec::new());
        let chunks = marks.chunks().zip(planes).map_init(
            state,
            |(lines, offsets, bytes), (mut marks, planes)| {
                offsets.clear();
                let census = rows.kernel.enter(
                    #[inline(always)]
                    |kernel| {
                        if tier == Tier::Listed {
                            apply(kernel, &mut marks, planes, lines, Some(offsets));
                            return Census::of_offsets(rows, marks.chunk, offsets);
                        }
                        let census = Census::of_chunk(rows, marks.chunk, marks.words, 0);
                        apply(kernel, &mut marks, planes, lines, None);
                        census
                    },
                );
                Ok((census, journal.write(offsets, bytes)?))
            },
        );
        let mut level =
            Level::of_chunks(outcome, depth, chunks.collect::<Result<_, TableError>>()?);
        level.lists.take_if(|_| tier != Tier::Listed);
        Ok(level)
    }
}

/// Clears the marks, and flips their bits in `plane`: out of `not_won`, or into `lost`.
#[inline(always)]
fn apply(
    kernel: Kernel,
    marks: &mut ChunkMarks<'_>,
    (plane, losable): (&mut [u64], &mut [u64]),
    lines: &mut Vec<usize>,
    mut offsets: Option<&mut Vec<u32>>,
) {
    marks.list_lines(lines);
    marks.forget_lines();
    for (index, &start) in lines.iter().enumerate() {
        let ahead = 64 * *lines.get(index + AHEAD).unwrap_or(&start) as u64;
        for words in [&*marks.words, plane, losable] {
            kernel.prefetch(words, ahead);
        }
        if let Some(offsets) = &mut offsets {
            list_bits(marks.words, start, offsets);
        }
        let new = std::mem::take(line_of(marks.words, start));
        update(line_of(plane, start), [&new], |old, [new]| old ^ new);
        update(line_of(losable, start), [&new], |losable, [new]| losable & !new);
    }
}

#[inline(always)]
fn line_of(words: &mut [u64], start: usize) -> &mut [u64; LINE_WORDS] {
    &mut words.as_chunks_mut().0[start / LINE_WORDS]
}
