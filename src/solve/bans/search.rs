//! Looking through the plies that a ban lasts, one position at a time.

use arrayvec::ArrayVec;

use super::{Goal, LowerLayers};
use crate::game::FEWEST_COWS;
use crate::index::{Slots, members};
use crate::kernel::Kernel;
use crate::solve::cows::Cows;
use crate::solve::rows::Rows;

/// A slide or flight, as its two ends.
type Ends = Slots;
const NO_BAN: Ends = 0;

/// A position with its history.
#[derive(Clone, Copy)]
struct Node {
    cows: Cows,
    own_ban: Ends,
    opposing_ban: Ends,
    clock: u16,
}

pub(super) struct Search<'a> {
    rows: &'a Rows,
    lower: &'a LowerLayers,
    /// The move that last did instead of a banned one. After the next reply it usually does again.
    killer: Ends,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows, lower: &'a LowerLayers) -> Search<'a> {
        Search { rows, lower, killer: 0 }
    }

    /// Whether a cow can go from a mill into a mill.
    #[inline(always)]
    pub fn can_start_a_ban(&self, cows: Cows) -> bool {
        let mut found = false;
        cows.moves(
            self.rows,
            self.rows.board.in_mills(cows.mover),
            cows.mover,
            #[inline(always)]
            |ends| found |= self.closes_mill(cows.mover, ends),
        );
        found
    }

    /// Whether a move that shoots reaches `goal`, from a position without a ban.
    #[inline(always)]
    pub fn shot_reaches(&mut self, cows: Cows, goal: Goal) -> bool {
        let node = Node { cows, own_ban: NO_BAN, opposing_ban: NO_BAN, clock: 0 };
        let mut moves = self.moves(node);
        moves.retain(|&mut ends| self.closes_mill(cows.mover, ends));
        moves.iter().any(|&ends| self.move_reaches(node, ends, goal))
    }

    fn move_reaches(&mut self, node: Node, ends: Ends, goal: Goal) -> bool {
        self.rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                let Cows { mover, opponent } = node.cows;
                let after =
                    |victim: Slots| Cows { mover: opponent & !victim, opponent: mover ^ ends };
                if !self.closes_mill(mover, ends) {
                    let clock = node.clock + u16::from(self.clock_runs(node.cows));
                    let next = self.node(after(0), [node.opposing_ban, NO_BAN], clock);
                    return !self.reaches(kernel, next, goal.thwarted_by());
                }
                if opponent.count_ones() == u32::from(FEWEST_COWS) {
                    return true;
                }
                let loose = opponent & !self.rows.board.in_mills(opponent);
                for victim in members(if loose == 0 { opponent } else { loose }) {
                    let next = self.node(after(1 << victim), [node.opposing_ban, ends], 0);
                    if !self.reaches(kernel, next, goal.thwarted_by()) {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// Whether the player to move reaches `goal`.
    #[inline(always)]
    fn reaches(&mut self, kernel: Kernel, node: Node, goal: Goal) -> bool {
        // Only the mover's own ban can undo what the table promises, and only the other's what it denies.
        let without_bans = self.lower.reaches(kernel, node.cows, node.clock, goal);
        if (if without_bans { node.own_ban } else { node.opposing_ban }) == NO_BAN {
            return without_bans;
        }
        let mut moves = self.moves(node);
        if self.rows.rules.options().shot_clock == Some(node.clock) {
            return goal == Goal::AtLeastDraw && !moves.is_empty();
        }
        if let Some(killer) = moves.iter().position(|&ends| ends == self.killer) {
            moves.swap(0, killer);
        }
        let found = moves.iter().find(|&&ends| self.move_reaches(node, ends, goal));
        if let Some(&ends) = found.filter(|_| node.own_ban != NO_BAN) {
            self.killer = ends;
        }
        found.is_some()
    }

    /// Keeps only the bans that still forbid something.
    #[inline(always)]
    fn node(&self, cows: Cows, [own_ban, opposing_ban]: [Ends; 2], clock: u16) -> Node {
        let in_force = |ban: Ends, owner: Slots, other: Slots| {
            let forbids = ban & owner != 0 && ban & other == 0 && self.closes_mill(owner, ban);
            if forbids { ban } else { NO_BAN }
        };
        Node {
            cows,
            own_ban: in_force(own_ban, cows.mover, cows.opponent),
            opposing_ban: in_force(opposing_ban, cows.opponent, cows.mover),
            clock,
        }
    }

    #[inline(always)]
    fn moves(&self, Node { cows, own_ban, .. }: Node) -> ArrayVec<Ends, 64> {
        let mut moves = ArrayVec::new();
        cows.moves(
            self.rows,
            cows.mover,
            cows.mover,
            #[inline(always)]
            |ends| moves.extend((ends != own_ban).then_some(ends)),
        );
        moves
    }

    #[inline(always)]
    fn closes_mill(&self, herd: Slots, ends: Ends) -> bool {
        self.rows.board.completes_mill(herd & !ends, ends & !herd)
    }

    #[inline(always)]
    fn clock_runs(&self, Cows { mover, opponent }: Cows) -> bool {
        self.rows.rules.options().shot_clock.is_some()
            && mover.count_ones().min(opponent.count_ones()) == u32::from(FEWEST_COWS)
    }
}
