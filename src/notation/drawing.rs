//! Boards drawn in text, from their lines.

use crate::game::{Board, Player, Point, Position};

/// The points lie on a grid of seven files and seven ranks.
const GRID: usize = 7;

/// The board with `W` and `B` for the cows, and coordinates. Every line ends in a newline.
pub(crate) fn draw(position: &Position) -> String {
    draw_labels(position.rules().board(), |point| {
        match Player::BOTH.map(|player| position.cows(player).contains(point)) {
            [true, _] => "W",
            [_, true] => "B",
            _ => ".",
        }
    })
}

/// The board with a short label on each point. It widens to fit the longest label.
pub(crate) fn draw_labels<L: AsRef<str>>(board: Board, label: impl Fn(Point) -> L) -> String {
    let labels: Vec<(Point, L)> = board.points().iter().map(|at| (at, label(at))).collect();
    let widest = labels.iter().map(|(_, label)| label.as_ref().chars().count()).max();
    let mut canvas = Canvas::new(widest.unwrap_or(0).max(1));
    for line in board.lines() {
        for edge in line.windows(2) {
            canvas.join(edge[0], edge[1]);
        }
    }
    for (point, label) in &labels {
        canvas.write(*point, label.as_ref());
    }
    canvas.with_coordinates()
}

/// Rows of characters, with one row between ranks.
struct Canvas {
    rows: Vec<Vec<char>>,
    /// The columns left of file a, which the widest label needs.
    margin: usize,
    /// The columns from one file to the next: even, so that a diagonal has a middle.
    pitch: usize,
}

impl Canvas {
    fn new(label_width: usize) -> Canvas {
        let margin = label_width / 2;
        let pitch = (label_width + 2).next_multiple_of(2);
        let row = vec![' '; (GRID - 1) * pitch + 2 * margin + 1];
        Canvas { rows: vec![row; 2 * GRID - 1], margin, pitch }
    }

    fn row_and_column(&self, point: Point) -> (usize, usize) {
        let (right, up) = point.coordinates();
        (2 * (3 - up) as usize, self.margin + self.pitch * (3 + right) as usize)
    }

    fn join(&mut self, a: Point, b: Point) {
        let a = self.row_and_column(a);
        let b = self.row_and_column(b);
        let ((top, start), (bottom, end)) = (a.min(b), a.max(b));
        if top == bottom {
            self.rows[top][start..end].fill('-');
        } else if start == end {
            self.rows[top + 1..bottom].iter_mut().for_each(|row| row[start] = '|');
        } else {
            self.rows[top + 1][start.midpoint(end)] = if start < end { '\\' } else { '/' };
        }
    }

    fn write(&mut self, point: Point, label: &str) {
        let (row, column) = self.row_and_column(point);
        let start = column - label.chars().count() / 2;
        for (cell, letter) in self.rows[row][start..].iter_mut().zip(label.chars()) {
            *cell = letter;
        }
    }

    fn with_coordinates(mut self) -> String {
        let mut files = vec![' '; self.rows[0].len()];
        for (cell, file) in files[self.margin..].iter_mut().step_by(self.pitch).zip('a'..) {
            *cell = file;
        }
        self.rows.push(files);
        let ranks = ('1'..='7').rev().flat_map(|rank| [rank, ' ']);
        let lines = ranks.zip(&self.rows).map(|(rank, row)| {
            format!("{rank}  {}", String::from_iter(row)).trim_end().to_owned() + "\n"
        });
        lines.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn the_sotho_board_has_its_centre_and_short_diagonals() {
        let position = Position::parse(Rules::default(), "WWW...../B......./..B...B./. w 0,0");
        let expected = r"
7  W-----------W-----------W
   | \         |         / |
6  |   B-------.-------.   |
   |   |       |       |   |
5  |   |   .---.---B   |   |
   |   |   |   |   |   |   |
4  .---.---.---.---.---.---.
   |   |   |   |   |   |   |
3  |   |   B---.---.   |   |
   |   |       |       |   |
2  |   .-------.-------.   |
   | /         |         \ |
1  .-----------.-----------.
   a   b   c   d   e   f   g
";
        assert_eq!(draw(&position.unwrap()), expected[1..]);
    }

    #[test]
    fn labels_of_any_width_stay_whole() {
        for board in Board::ALL {
            for width in 2..9 {
                let label = |point: Point| format!("{point:#>width$}");
                let drawing = draw_labels(board, label);
                for point in board.points().iter() {
                    assert_eq!(drawing.matches(&label(point)).count(), 1, "{drawing}");
                }
            }
        }
    }
}
