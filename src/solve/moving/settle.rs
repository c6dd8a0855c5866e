//! Ending a level: its marks become outcomes, and are counted, listed and cleared.

use rayon::prelude::*;

use super::Retrograde;
use crate::game::{Outcome, Plies};
use crate::solve::census::Census;
use crate::solve::journal::Level;
use crate::solve::marks::{LINE_WORDS, list_bits};
use crate::solve::rows::update;
use crate::store::{TableError, Tier};

/// How many lines ahead to prefetch.
const AHEAD: usize = 8;

impl Retrograde<'_> {
    pub(super) fn settle(&mut self, outcome: Outcome, depth: Plies) -> Result<Level, TableError> {
        let (rows, journal) = (self.rows, self.journal);
        // Either way the new positions flip their bits: out of `not_won`, or into `lost`.
        let (marks, plane) = match outcome {
            Outcome::Win => (&mut self.new_wins, &mut self.outcomes.not_won),
            _ => (&mut self.new_losses, &mut self.outcomes.lost),
        };
        let tier = Tier::of(outcome, depth);
        let is_listed = tier == Tier::Listed;
        let planes = plane
            .par_chunks_mut(rows.chunk_words())
            .zip(self.losable.par_chunks_mut(rows.chunk_words()))
            .zip(self.second.par_chunks_mut(rows.chunk_words()));
        let state = || (Vec::new(), Vec::new(), Vec::new());

        let chunks = marks.chunks().zip(planes).map_init(
            state,
            |(lines, offsets, bytes), (mut marks, ((plane, losable), second))| {
                rows.kernel.enter(
                    #[inline(always)]
                    |kernel| {
                        let mut census = Census::default();
                        if !is_listed {
                            census = Census::of_chunk(rows, marks.chunk, marks.words, 0);
                        }
                        if tier == Tier::Second {
                            update(second, [marks.words], |second, [new]| second | new);
                        }
                        marks.list_lines(lines);
                        marks.forget_lines();
                        offsets.clear();
                        for (index, &start) in lines.iter().enumerate() {
                            let ahead = 64 * *lines.get(index + AHEAD).unwrap_or(&start) as u64;
                            [&*marks.words, plane, losable]
                                .iter()
                                .for_each(|words| kernel.prefetch(words, ahead));
                            if is_listed {
                                list_bits(marks.words, start, offsets);
                            }
                            let new = std::mem::take(line_of(marks.words, start));
                            update(line_of(plane, start), [&new], |old, [new]| old ^ new);
                            update(line_of(losable, start), [&new], |losable, [new]| {
                                losable & !new
                            });
                        }
                        Ok((
                            census.plus(Census::of_offsets(rows, marks.chunk, offsets)),
                            journal.write(offsets, bytes)?,
                        ))
                    },
                )
            },
        );
        let (censuses, lists): (Vec<Census>, Vec<_>) = chunks.collect::<Result<_, TableError>>()?;
        let census = censuses.into_iter().fold(Census::default(), Census::plus);
        Ok(Level { outcome, depth, census, lists: is_listed.then_some(lists) })
    }
}

#[inline(always)]
fn line_of(words: &mut [u64], start: usize) -> &mut [u64; LINE_WORDS] {
    &mut words.as_chunks_mut().0[start / LINE_WORDS]
}
