//! The tables of games with more cows, which hold those with fewer.
//!
//! A position's value depends on its cows and hands, and not on how many cows were dealt. So the
//! table of a stage has the same values in every game that differs only in that number: a larger
//! game's merely has more materials.

#[cfg(feature = "solve")]
use super::Content;
use super::{Folder, Table, TableError, TableId};
use crate::game::{FullBoard, MOST_COWS, Rules};

impl Folder {
    /// The folders of the same game with more cows, from the fewest up. They need not exist.
    pub fn larger(&self) -> &[Folder] {
        self.larger.get_or_init(|| {
            let mut folders = Vec::new();
            let own = [self.rules().options().full_board];
            let hand = self.rules().larger_hand();
            // If the smaller game never fills the board, either rule for that will do.
            let can_fill = 2 * hand >= self.rules().board().points().len();
            for cows in hand + 1..=MOST_COWS {
                for &full_board in if can_fill { &own } else { FullBoard::ALL } {
                    let mut options = *self.rules().options();
                    options.cows = [cows; 2];
                    options.full_board = full_board;
                    let rules = Rules::new(self.rules().preset(), options);
                    folders.extend(rules.map(|rules| self.beside(rules)));
                }
            }
            folders.dedup_by(|a, b| a.name() == b.name());
            folders.into()
        })
    }

    /// The larger game that has the file `id`, if this one lacks it.
    pub fn lender(&self, id: TableId) -> Option<&Folder> {
        // A running solve removes its scratch files at any time.
        let is_lasting = !id.content.is_scratch();
        let is_wanted = is_lasting && !self.larger().is_empty() && self.can_hold(id.stage);
        if !is_wanted || self.has_own(id) {
            return None;
        }
        let is_file = |it: &Folder| it.place().host().is_some() || it.path_of(id).is_file();
        self.larger().iter().find(|larger| is_file(larger) && larger.has_own(id))
    }

    /// The folder whose file `id` is read for this game.
    #[cfg(feature = "solve")]
    pub fn holder(&self, id: TableId) -> &Folder {
        self.lender(id).unwrap_or(self)
    }

    /// Whether this game or a larger one has the file `id`, sound or not.
    #[cfg(feature = "solve")]
    pub fn has(&self, id: TableId) -> bool {
        self.holder(id).has_own(id)
    }

    /// The larger games that have a file which this one lacks.
    #[cfg(feature = "cli")]
    pub fn lenders(&self) -> Vec<&Folder> {
        let lenders = self.stages().filter_map(|stage| self.lender(Content::Outcomes.of(stage)));
        let mut lenders: Vec<&Folder> = lenders.collect();
        lenders.sort_by_key(|lender| lender.name());
        lenders.dedup_by_key(|lender| lender.name());
        lenders
    }

    /// The opening book's table of a larger game. It has materials that this game lacks.
    pub fn open_in_larger_book(&self, id: TableId) -> Result<Option<Table>, TableError> {
        let mut larger = self.larger().iter().filter(|_| self.can_hold(id.stage));
        larger.find_map(|larger| larger.open_in_book(id).transpose()).transpose()
    }

    /// This game's table, or a larger game's that reads exactly as this game's would.
    #[cfg(feature = "solve")]
    pub fn find(&self, id: TableId) -> Result<Option<Table>, TableError> {
        Ok(self.holder(id).open(id)?.map(|table| table.narrowed_to(self.rules())))
    }

    /// Whether a larger game has solved the ply of `id` without keeping it, and a search finds its
    /// values in the tables that are there.
    #[cfg(feature = "solve")]
    pub fn is_searched_in_larger(&self, id: TableId) -> bool {
        let counts = match id.content {
            Content::Outcomes => Content::Counts,
            Content::PliesToEnd => Content::EndCounts,
            _ => return false,
        };
        let is_known = |next| self.has(next) || self.is_searched_in_larger(next);
        super::is_searched(self.rules(), id.stage.hands())
            && self.lender(counts.of(id.stage)).is_some()
            && id.stage.successors(self.rules()).all(|next| is_known(id.content.of(next)))
    }
}
