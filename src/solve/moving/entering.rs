//! The level at which each position's best exit enters the count to the end.

use rayon::prelude::*;

use super::{Exits, Side};
use crate::game::{Outcome, Plies};
use crate::index::members;
use crate::kernel::{Buffer, Mills, Plane, Target};
use crate::solve::SolveError;
use crate::solve::census::Census;
use crate::solve::journal::{Journal, Level, List};
use crate::solve::links::{Action, Linker, Reader};
use crate::solve::outcomes::Outcomes;
use crate::solve::rows::{Rows, Tile};
use crate::solve::shots::{Exceptions, best_shots};
use crate::solve::sparse::visit_shooting_flights;
use crate::store::{Score, TableError};

/// For each depth, the won positions whose best exit wins in so many plies, or the lost positions
/// whose best exit loses in so many.
#[derive(Default)]
pub(super) struct Entering(Vec<Level>);

impl Entering {
    /// Also gives the lost positions that have no exit to wait for.
    pub fn list<S: Score>(
        rows: &Rows,
        Exits { after_shot, placements }: Exits<Plane>,
        outcomes: Outcomes,
        journal: &Journal,
    ) -> Result<(Entering, Plane), SolveError> {
        let scored = &rows.in_cells(S::CELL);
        let [shots] = best_shots(scored, after_shot.map(|scores| [scores]))?;
        let Outcomes { mut lost, not_won } = outcomes;
        let chunks =
            lost.par_chunks_mut(rows.chunk_words()).zip(not_won.par_chunks(rows.chunk_words()));
        let state = || (Scorer::new(scored, &shots), Vec::new(), Vec::new());
        let chunks = chunks.enumerate().map_init(
            state,
            |(scorer, by_depth, bytes), (chunk, (lost, not_won))| {
                let mut first_word = 0;
                for tile in scored.tiles_of(chunk) {
                    let scores = scorer.best_exits::<S>(&tile, placements.as_ref());
                    let words = first_word..first_word + scores.len() / 64;
                    rows.kernel.enter(
                        #[inline(always)]
                        |_| {
                            sort_by_depth(
                                scores,
                                first_word,
                                &not_won[words.clone()],
                                &mut lost[words.clone()],
                                by_depth,
                            )
                        },
                    );
                    first_word = words.end;
                }
                let write = |offsets: &mut Vec<u32>| {
                    let census = rows.kernel.enter(
                        #[inline(always)]
                        |_| Census::of_offsets(rows, chunk, offsets),
                    );
                    let list = journal.write(offsets, bytes)?;
                    offsets.clear();
                    Ok((census, list))
                };
                by_depth.iter_mut().map(write).collect::<Result<Vec<_>, TableError>>()
            },
        );

        let mut chunks: Vec<_> =
            chunks.map(|lists| lists.map(Vec::into_iter)).collect::<Result<_, _>>()?;
        let depths = chunks.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
        let level = |depth: usize| {
            let lists = chunks
                .iter_mut()
                .map(|lists| lists.next().unwrap_or((Census::default(), List::default())));
            let depth = Plies(depth as u16);
            Level::of_chunks(depth.outcome_at_end(), depth, lists.collect())
        };
        Ok((Entering((0..depths).map(level).collect()), lost))
    }

    /// `None` past the deepest.
    pub fn at(&self, depth: Plies) -> Option<&Level> {
        self.0.get(usize::from(depth.0))
    }
}

/// Lists the positions whose outcome their best exit keeps, and takes them out of `lost`.
#[inline(always)]
fn sort_by_depth<S: Score>(
    scores: &[S],
    first_word: usize,
    not_won: &[u64],
    lost: &mut [u64],
    by_depth: &mut Vec<Vec<u32>>,
) {
    for (index, scores) in scores.as_chunks::<64>().0.iter().enumerate() {
        let (winning, any) = (
            S::bits_where(scores, |score| score > S::DRAW),
            S::bits_where(scores, |score| score != S::NO_PLY),
        );
        for bit in members(!not_won[index] & winning | lost[index] & any) {
            let depth = usize::from(scores[bit % 64].plies().0);
            if depth >= by_depth.len() {
                by_depth.resize(depth + 1, Vec::new());
            }
            by_depth[depth].push((64 * (first_word + index) + bit) as u32);
        }
        lost[index] &= !any;
    }
}

/// One thread's means of scoring each position's best exit.
struct Scorer<'a> {
    rows: &'a Rows,
    shots: &'a Plane,
    linker: Linker<'a>,
    reader: Reader<'a>,
    with_victim: Exceptions<'a>,
    best: Buffer,
}

impl<'a> Scorer<'a> {
    fn new(rows: &'a Rows, shots: &'a Plane) -> Scorer<'a> {
        let (linker, reader) = (Linker::new(rows, Action::Slide), Reader::new(rows, Action::Slide));
        Scorer {
            rows,
            shots,
            linker,
            reader,
            with_victim: Exceptions::with_victim(rows),
            best: rows.tile_buffer(),
        }
    }

    fn best_exits<S: Score>(&mut self, tile: &Tile, placements: Option<&Plane>) -> &[S] {
        let (rows, best) = (self.rows, &mut self.best[..tile.words()]);
        best.fill(0);
        self.reader.gather(
            Target::once(best),
            self.linker.of(tile),
            self.shots,
            Mills::Inside,
            self.with_victim.of(tile),
        );
        rows.reverse(best);
        // A flyer's slides are among its flights. So few of those shoot that a sweep would not pay.
        let (best, shots): (&mut [S], &[S]) =
            (bytemuck::cast_slice_mut(best), bytemuck::cast_slice(self.shots));
        visit_shooting_flights(rows, tile, |position, after| {
            best[position] = best[position].max(shots[after as usize])
        });
        let placements: &[S] = placements.map_or(&[], |plane| bytemuck::cast_slice(tile.of(plane)));
        best.iter_mut().zip(placements).for_each(|(best, &placed)| *best = placed.max(*best));
        best
    }
}

impl Side<'_> {
    /// Marks the positions that enter at `depth`: the wins that are still `not_won`, or the
    /// losses, which may yet have a slower move.
    pub(super) fn admit(&mut self, depth: Plies, not_won: &mut Plane) -> Result<(), TableError> {
        let Some(Level { outcome, lists: Some(lists), .. }) = self.entering.at(depth) else {
            return Ok(());
        };
        let (marks, plane) = match outcome {
            Outcome::Win => (&mut self.new_wins, not_won),
            _ => (&mut self.new_losses, &mut self.losable),
        };
        let chunks = marks.chunks().zip(plane.par_chunks_mut(self.rows.chunk_words())).zip(lists);
        chunks.try_for_each_init(Vec::new, |buffer, ((mut marks, plane), list)| {
            self.journal.read(list, buffer, |offset| {
                let (word, bit) = (offset as usize / 64, 1 << (offset % 64));
                if *outcome == Outcome::Loss {
                    plane[word] |= bit;
                }
                marks.add(word, plane[word] & bit);
            })
        })
    }
}
