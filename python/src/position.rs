//! `Position`.

use morabaraba::{Ending, Player, Ply};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::{invalid, within};
use crate::rows::{bits_of, setup_of};
use crate::rules::{Rules, rules_of};

/// A valid position, from text such as `"WWW...../B......./..B...B./. w 0,0"`. It never changes.
#[pyclass(module = "morabaraba", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub morabaraba::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = "start", rules = None))]
    fn new(text: &str, rules: Option<&Bound<'_, PyAny>>) -> PyResult<Position> {
        morabaraba::Position::parse(rules_of(rules)?, text).map(Position).map_err(invalid)
    }

    /// The position with these sets of points, as in one row of `Tablebase.outcomes`.
    #[staticmethod]
    #[pyo3(signature = (white, black, black_to_move = false, hands = [0, 0], rules = None))]
    fn from_bits(
        white: i128,
        black: i128,
        black_to_move: bool,
        hands: [i128; 2],
        rules: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Position> {
        let set = |name, bits| within(name, bits, 0..=u32::MAX.into());
        let hand = |cows| within("a hand", cows, 0..=12);
        let cows = [set("white", white)?, set("black", black)?];
        let hands = [hand(hands[0])?, hand(hands[1])?];
        let rules = rules_of(rules)?;
        let setup = setup_of(&rules, cows, hands, black_to_move).map_err(invalid)?;
        morabaraba::Position::new(rules, setup).map(Position).map_err(invalid)
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(*self.0.rules())
    }

    /// White's cows on the board: bit i stands for `rules.points[i]`.
    #[getter]
    fn white(&self) -> u32 {
        bits_of(&self.0, Player::White)
    }

    /// Black's cows on the board, in the same way.
    #[getter]
    fn black(&self) -> u32 {
        bits_of(&self.0, Player::Black)
    }

    /// Whether it is Black's turn.
    #[getter]
    fn black_to_move(&self) -> bool {
        self.0.turn() == Player::Black
    }

    /// The cows in White's and in Black's hand.
    #[getter]
    fn hands(&self) -> (u8, u8) {
        self.0.setup().hands.into()
    }

    /// Why the game is over, or `None` while it goes on.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.0.ending().map(Ending::name)
    }

    /// Every legal ply, as text such as `d6`, `d6-d5` or `g7-g4xd1`.
    fn plies(&self) -> Vec<String> {
        self.0.plies().iter().map(Ply::to_string).collect()
    }

    /// The position after `ply`. An illegal one raises `ValueError`, with the rule that forbids it.
    fn play(&self, ply: &str) -> PyResult<Position> {
        let ply: Ply = ply.parse().map_err(invalid)?;
        self.0.play(ply).map(Position).map_err(|rule| invalid(format!("{ply} is illegal: {rule}")))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}', '{}')", self.0, self.0.rules())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, Rules)) {
        (py.get_type::<Position>(), (self.0.to_string(), self.rules()))
    }
}
