//! Positions as numbers, and as the rows that `morabaraba/_arrays.py` packs.
//!
//! Rows come as `bytes`. Unlike an array, those cannot be changed by another thread meanwhile.

use morabaraba::{Move, Player, Ply, Point, PointSet, Position, Rules, Setup};
use pyo3::prelude::*;

use crate::actions::Actions;
use crate::errors::invalid;

/// White's and Black's points as 32 bits each, their hands, whether Black is to move, and as 16 bits
/// each the clock and the action that each player is banned from.
pub type Row = [u8; 17];

const NO_BAN: i16 = -1;

/// The place of `point` in `Rules.points`. A board may lack some of the library's points.
pub fn number_of(rules: &Rules, point: Point) -> usize {
    (rules.board().points().bits() & ((1 << point.index()) - 1)).count_ones() as usize
}

/// Bit i stands for the i-th point of the board.
pub fn bits_of(position: &Position, player: Player) -> u32 {
    position.cows(player).iter().map(|point| 1 << number_of(position.rules(), point)).sum()
}

/// The inverse of [`bits_of`], for both players. The error is a message.
pub fn setup_of(
    rules: &Rules,
    cows: [u32; 2],
    hands: [u8; 2],
    black_to_move: bool,
) -> Result<Setup, String> {
    let board = rules.board().points();
    if (cows[0] | cows[1]) >> board.len() != 0 {
        let (bit, last) = ((cows[0] | cows[1]).ilog2(), board.len() - 1);
        return Err(format!("bit {bit} stands for no point: use bits 0 to {last}"));
    }
    let has_gaps = board.bits() >> board.len() != 0;
    let [white, black] = cows.map(|bits| {
        let points = (0..).zip(board.iter()).filter(|(bit, _)| bits >> bit & 1 == 1);
        let as_they_are = PointSet::from_bits(bits).filter(|_| !has_gaps);
        as_they_are.unwrap_or_else(|| points.map(|(_, point)| point).collect())
    });
    let mut setup = Setup::new(white, black, Player::BOTH[usize::from(black_to_move)]);
    setup.hands = hands;
    Ok(setup)
}

/// The position of a row, which errors call by its `number`.
pub fn position(rules: Rules, actions: &Actions, number: usize, row: &Row) -> PyResult<Position> {
    let [w0, w1, w2, w3, b0, b1, b2, b3, white_hand, black_hand, turn, c0, c1, bans @ ..] = *row;
    let cows = [[w0, w1, w2, w3], [b0, b1, b2, b3]].map(u32::from_le_bytes);
    let read = || {
        let mut setup = setup_of(&rules, cows, [white_hand, black_hand], turn != 0)?;
        setup.clock = u16::from_le_bytes([c0, c1]);
        for (ban, &bytes) in setup.bans.iter_mut().zip(bans.as_chunks().0) {
            let action = i16::from_le_bytes(bytes);
            *ban = match actions.plies.get(action as usize) {
                _ if action == NO_BAN => None,
                Some(&Ply { from: Some(from), to, shot: None }) => Some(Move { from, to }),
                _ => {
                    return Err(format!(
                        "the ban {action} is not the action of a move without a shot"
                    ));
                }
            };
        }
        Position::new(rules, setup).map_err(|error| error.to_string())
    };
    read().map_err(|fault| invalid(format!("row {number}: {fault}")))
}

/// The inverse of [`position`].
pub fn write(position: &Position, actions: &Actions, out: &mut Vec<u8>) {
    let Setup { hands, turn, clock, bans, .. } = *position.setup();
    let action =
        |Move { from, to }| actions.number(Ply { from: Some(from), to, shot: None }) as i16;
    out.extend(Player::BOTH.map(|player| bits_of(position, player).to_le_bytes()).as_flattened());
    out.extend(hands);
    out.push(u8::from(turn == Player::Black));
    out.extend(clock.to_le_bytes());
    out.extend(bans.map(|ban| ban.map_or(NO_BAN, action).to_le_bytes()).as_flattened());
}
