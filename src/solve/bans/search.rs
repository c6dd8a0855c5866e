//! Looking through the plies that a ban lasts, one position at a time.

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
    /// The slide that last did instead of a banned move. After the next reply it usually does again.
    killer: Ends,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows, lower: &'a LowerLayers) -> Search<'a> {
        Search { rows, lower, killer: 0 }
    }

    /// Whether a position without a ban misses `goal` with every shot, given that one would reach
    /// it if it started no ban.
    #[inline(always)]
    pub fn is_spoilt(&mut self, cows: Cows, goal: Goal) -> bool {
        let node = Node { cows, own_ban: NO_BAN, opposing_ban: NO_BAN, clock: 0 };
        let (rows, in_mills) = (self.rows, self.rows.board.in_mills(cows.mover));
        let banning = cows.find_move(
            rows,
            in_mills,
            cows.mover,
            #[inline(always)]
            |ends| closes_mill(rows, cows.mover, ends),
        );
        banning.is_some()
            && self.find_shot(node, cows.mover & !in_mills, goal).is_none()
            && self.find_shot(node, in_mills, goal).is_none()
    }

    /// Whether the player to move reaches `goal`.
    #[inline(always)]
    fn reaches(&mut self, kernel: Kernel, node: Node, goal: Goal) -> bool {
        if node.own_ban == NO_BAN {
            // The opponent's ban can only help, so what the table promises holds.
            let promised = self.lower.reaches(kernel, node.cows, node.clock, goal);
            if promised || node.opposing_ban == NO_BAN {
                return promised;
            }
        }
        self.expand(node, goal)
    }

    fn expand(&mut self, node: Node, goal: Goal) -> bool {
        self.rows.kernel.enter(
            #[inline(always)]
            |kernel| self.some_move_reaches(kernel, node, goal),
        )
    }

    /// Tries the cheapest first. Only a shot by a cow from a mill can start another search.
    #[inline(always)]
    fn some_move_reaches(&mut self, kernel: Kernel, node: Node, goal: Goal) -> bool {
        let (rows, Node { cows, own_ban, .. }) = (self.rows, node);
        if rows.rules.options().shot_clock == Some(node.clock) {
            let is_free = |ends| ends != own_ban;
            return goal == Goal::AtLeastDraw
                && cows.find_move(rows, cows.mover, cows.mover, is_free).is_some();
        }
        let killer = self.killer;
        let is_legal = (killer & cows.mover).count_ones() == 1 && killer & cows.opponent == 0;
        if own_ban != NO_BAN && is_legal && self.is_quiet_way(kernel, node, killer, goal) {
            return true;
        }
        // One's own ban can only hurt, so what the table denies stays out of reach.
        if node.opposing_ban == NO_BAN && !self.lower.reaches(kernel, cows, node.clock, goal) {
            return false;
        }
        let quiet = cows.find_move(
            rows,
            cows.mover,
            cows.mover,
            #[inline(always)]
            |ends| self.is_quiet_way(kernel, node, ends, goal),
        );
        if let Some(ends) = quiet {
            self.killer = if rows.board.flies(cows.mover.count_ones()) { killer } else { ends };
            return true;
        }
        let in_mills = rows.board.in_mills(cows.mover);
        self.find_shot(node, cows.mover & !in_mills, goal).is_some()
            || self.find_shot(node, in_mills, goal).is_some()
    }

    /// Whether a move shoots nothing and reaches `goal`. A banned move would shoot.
    #[inline(always)]
    fn is_quiet_way(&mut self, kernel: Kernel, node: Node, ends: Ends, goal: Goal) -> bool {
        let Cows { mover, opponent } = node.cows;
        let clock = node.clock + u16::from(self.clock_runs(node.cows));
        let after = Cows { mover: opponent, opponent: mover ^ ends };
        !closes_mill(self.rows, mover, ends)
            && !self.reaches(
                kernel,
                self.node(after, [node.opposing_ban, NO_BAN], clock),
                goal.thwarted_by(),
            )
    }

    /// A move by one of `movable` that shoots and reaches `goal`.
    #[inline(always)]
    fn find_shot(&mut self, node: Node, movable: Slots, goal: Goal) -> Option<Ends> {
        let (rows, mover) = (self.rows, node.cows.mover);
        node.cows.find_move(
            rows,
            movable,
            mover,
            #[inline(always)]
            |ends| {
                ends != node.own_ban
                    && closes_mill(rows, mover, ends)
                    && self.some_victim_reaches(node, ends, goal)
            },
        )
    }

    fn some_victim_reaches(&mut self, node: Node, ends: Ends, goal: Goal) -> bool {
        let Cows { mover, opponent } = node.cows;
        self.rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                if opponent.count_ones() == u32::from(FEWEST_COWS) {
                    return true;
                }
                let loose = opponent & !self.rows.board.in_mills(opponent);
                for victim in members(if loose == 0 { opponent } else { loose }) {
                    let after = Cows { mover: opponent & !(1 << victim), opponent: mover ^ ends };
                    let next = self.node(after, [node.opposing_ban, ends], 0);
                    if !self.reaches(kernel, next, goal.thwarted_by()) {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// Keeps only the bans that still forbid something.
    #[inline(always)]
    fn node(&self, cows: Cows, [own_ban, opposing_ban]: [Ends; 2], clock: u16) -> Node {
        let in_force = |ban: Ends, owner: Slots, other: Slots| {
            let forbids =
                ban & owner != 0 && ban & other == 0 && closes_mill(self.rows, owner, ban);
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
    fn clock_runs(&self, Cows { mover, opponent }: Cows) -> bool {
        self.rows.rules.options().shot_clock.is_some()
            && mover.count_ones().min(opponent.count_ones()) == u32::from(FEWEST_COWS)
    }
}

#[inline(always)]
fn closes_mill(rows: &Rows, herd: Slots, ends: Ends) -> bool {
    rows.board.completes_mill(herd & !ends, ends & !herd)
}
