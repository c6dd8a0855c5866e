//! Proves that a list of positions and plies wins a mill game against every defence.
//!
//! ```text
//! rustc -O --edition 2021 checker/check.rs
//! morabaraba strategy expand | ./check
//! ```
//!
//! It shares no code with the solver, and trusts only its own board and rules: compare them with
//! docs/rules.md. docs/strategy.md describes the list.
//!
//! The proof is an induction over the lines. A line is accepted if its ply is legal, and then
//! either the opponent has lost, or each reply leads to the position of an *earlier* line. So the
//! winner wins from every accepted position, and no game can go on for ever.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};
use std::io::{self, BufRead, Read};
use std::process::ExitCode;

/// In the order of a position's text. The 24-point boards lack the last.
const POINTS: [&str; 25] = [
    "a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4", "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4",
    "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4", "d4",
];

// Two consecutive points of a line are neighbours, and three are a mill.
const RINGS: &str = "a7 d7 g7, g7 g4 g1, g1 d1 a1, a1 a4 a7, b6 d6 f6, f6 f4 f2, f2 d2 b2, b2 b4 b6, \
                     c5 d5 e5, e5 e4 e3, e3 d3 c3, c3 c4 c5";
const SOTHO: &str = "a4 b4 c4 d4 e4 f4 g4, d7 d6 d5 d4 d3 d2 d1, a7 b6, g7 f6, g1 f2, a1 b2";
const SPOKES: &str = "a4 b4 c4, d7 d6 d5, g4 f4 e4, d1 d2 d3";
const DIAGONALS: &str = "a7 b6 c5, g7 f6 e5, g1 f2 e3, a1 b2 c3";

const HEADING: &str = "# morabaraba strategy list, version 1, rules ";
const LONGEST_LINE: u64 = 200;
const PLAYERS: [&str; 2] = ["White", "Black"];

/// A set of points: bit i stands for `POINTS[i]`.
type Points = u32;

fn each(mut points: Points) -> impl Iterator<Item = Points> {
    std::iter::from_fn(move || {
        let lowest = points & points.wrapping_neg();
        points ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

fn point(name: &str) -> Option<Points> {
    POINTS.iter().position(|&known| known == name).map(|index| 1 << index)
}

/// White comes first in each pair.
#[derive(Clone, Copy)]
struct Position {
    cows: [Points; 2],
    hands: [u32; 2],
    turn: usize,
}

/// Each part is one point, or none.
#[derive(Clone, Copy, PartialEq)]
struct Ply {
    from: Points,
    to: Points,
    shot: Points,
}

impl Position {
    fn herd(&self, player: usize) -> u32 {
        self.cows[player].count_ones() + self.hands[player]
    }

    fn after(mut self, ply: Ply) -> Position {
        self.hands[self.turn] -= u32::from(ply.from == 0);
        self.cows[self.turn] ^= ply.from | ply.to;
        self.turn = 1 - self.turn;
        self.cows[self.turn] ^= ply.shot;
        self
    }
}

struct Game {
    points: Points,
    edges: Vec<Points>,
    mills: Vec<Points>,
    hands: [u32; 2],
    /// Where all of a player's cows are in mills, may one be shot only if they are the last three?
    spares_mills: bool,
}

impl Game {
    /// Reads a preset, and then `--cows N` or `--cows WHITE,BLACK` if it is there.
    fn named(rules: &str) -> Option<Game> {
        let (preset, cows) = rules.split_once(" --cows ").unwrap_or((rules, ""));
        let (lines, usual_cows) = match preset {
            "sotho" => ([RINGS, SOTHO].join(", "), "12"),
            "twelve-men" => ([RINGS, SPOKES, DIAGONALS].join(", "), "12"),
            "nine-men" => ([RINGS, SPOKES].join(", "), "9"),
            _ => return None,
        };
        let cows = if cows.is_empty() { usual_cows } else { cows };
        let (white, black) = cows.split_once(',').unwrap_or((cows, cows));
        let hands = [hand(white)?, hand(black)?];
        let lines: Vec<Vec<Points>> =
            lines.split(", ").map(|line| line.split(' ').filter_map(point).collect()).collect();
        let runs = |length| lines.iter().flat_map(move |line| line.windows(length));
        hands.iter().all(|&cows| cows >= 3).then_some(Game {
            points: lines.concat().iter().fold(0, |all, point| all | point),
            edges: runs(2).map(|run| run.iter().sum()).collect(),
            mills: runs(3).map(|run| run.iter().sum()).collect(),
            hands,
            spares_mills: preset == "sotho",
        })
    }

    fn in_mills(&self, cows: Points) -> Points {
        self.mills.iter().fold(0, |all, &mill| if cows & mill == mill { all | mill } else { all })
    }

    fn neighbours(&self, cow: Points) -> Points {
        self.edges.iter().fold(0, |all, &edge| if edge & cow != 0 { all | edge } else { all })
            & !cow
    }

    fn empty(&self, position: &Position) -> Points {
        self.points & !position.cows[0] & !position.cows[1]
    }

    /// The legal plies. A player with fewer than three cows has none.
    fn plies(&self, position: &Position) -> Vec<Ply> {
        let (mover, opponent) = (position.turn, 1 - position.turn);
        let (own, theirs) = (position.cows[mover], position.cows[opponent]);
        let loose = theirs & !self.in_mills(theirs);
        let may_shoot_any = loose == 0 && (!self.spares_mills || position.herd(opponent) == 3);
        let victims = if may_shoot_any { theirs } else { loose };

        let mut plies = Vec::with_capacity(64);
        let mut add = |from: Points, destinations: Points| {
            for to in each(destinations & self.empty(position)) {
                if victims != 0 && self.in_mills(own & !from | to) & to != 0 {
                    plies.extend(each(victims).map(|shot| Ply { from, to, shot }));
                } else {
                    plies.push(Ply { from, to, shot: 0 });
                }
            }
        };
        match (position.herd(mover), position.hands[mover]) {
            (..=2, _) => {}
            (_, 1..) => add(0, self.points),
            (3, 0) => each(own).for_each(|cow| add(cow, self.points)),
            (_, 0) => each(own).for_each(|cow| add(cow, self.neighbours(cow))),
        }
        plies
    }
}

fn hand(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&cows| cows <= 12)
}

/// A permutation of the points, as the images of each byte of a set.
struct Symmetry([[Points; 256]; 4]);

impl Symmetry {
    /// Tries each way to mirror, turn and invert the rings, and keeps those that change no rule.
    fn all_of(game: &Game) -> Vec<Symmetry> {
        let keeps = |symmetry: &Symmetry, sets: &[Points]| {
            sets.iter().all(|&set| sets.contains(&symmetry.image(set)))
        };
        let is_sound = |it: &Symmetry| {
            keeps(it, &[game.points]) && keeps(it, &game.edges) && keeps(it, &game.mills)
        };
        (0..16).map(Symmetry::numbered).filter(is_sound).collect()
    }

    fn numbered(number: u8) -> Symmetry {
        let mut images = [[0; 256]; 4];
        for (index, name) in POINTS.iter().map(|name| name.as_bytes()).enumerate() {
            let mut place = [name[0] - b'a', name[1] - b'1'];
            place[0] = if number & 1 != 0 { 6 - place[0] } else { place[0] };
            place[1] = if number & 2 != 0 { 6 - place[1] } else { place[1] };
            place = if number & 4 != 0 { [place[1], place[0]] } else { place };
            if number & 8 != 0 {
                place = place.map(|step| [2, 1, 0, 3, 6, 5, 4][usize::from(step)]);
            }
            let name = format!("{}{}", char::from(b'a' + place[0]), place[1] + 1);
            for byte in (0..256).filter(|byte| byte >> (index % 8) & 1 == 1) {
                images[index / 8][byte] |= point(&name).unwrap_or(0);
            }
        }
        Symmetry(images)
    }

    fn image(&self, set: Points) -> Points {
        let parts = self.0.iter().zip(set.to_le_bytes());
        parts.fold(0, |image, (images, byte)| image | images[usize::from(byte)])
    }
}

/// The standard hasher resists attacks, which would only cost time here.
#[derive(Default)]
struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only whole numbers are hashed");
    }

    fn write_u64(&mut self, key: u64) {
        let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

struct Proof {
    game: Game,
    symmetries: Vec<Symmetry>,
    /// The player who is to move in every line.
    winner: Option<usize>,
    /// The positions that the winner is proved to win, with either player to move.
    won: HashSet<u64, BuildHasherDefault<QuickHasher>>,
}

impl Proof {
    /// A number that only symmetric positions share.
    fn key(&self, Position { cows, hands, turn }: &Position) -> u64 {
        let board =
            |it: &Symmetry| u64::from(it.image(cows[0])) << 25 | u64::from(it.image(cows[1]));
        let least = self.symmetries.iter().map(board).fold(u64::MAX, u64::min);
        least << 9 | u64::from(hands[0] << 5 | hands[1] << 1) | *turn as u64
    }

    fn accept(&mut self, position: Position, ply: Ply) -> Result<(), String> {
        if *self.winner.get_or_insert(position.turn) != position.turn {
            return Err("the other player is to move in the first line".into());
        }
        if !self.game.plies(&position).contains(&ply) {
            return Err("the ply is illegal".into());
        }
        self.answer_every_reply(position.after(ply))?;
        let is_new = self.won.insert(self.key(&position));
        is_new.then_some(()).ok_or("an earlier line has this position, or an image of it".into())
    }

    /// The loser is to move.
    fn answer_every_reply(&mut self, position: Position) -> Result<(), String> {
        if position.herd(position.turn) < 3 || self.won.contains(&self.key(&position)) {
            return Ok(());
        }
        if self.game.empty(&position) == 0 {
            return Err("the board is full, which is a draw".into());
        }
        // A blocked player has no reply, and has lost.
        for next in self.game.plies(&position).into_iter().map(|reply| position.after(reply)) {
            if !self.won.contains(&self.key(&next)) {
                let next = write_position(&next, &self.game);
                return Err(format!("a reply leads to {next}, which no earlier line wins"));
            }
        }
        self.won.insert(self.key(&position));
        Ok(())
    }

    /// The player who wins from the empty board.
    fn conclude(&mut self) -> Result<&str, String> {
        let start = Position { cows: [0, 0], hands: self.game.hands, turn: 0 };
        if self.winner == Some(1) {
            self.answer_every_reply(start)
                .map_err(|fault| format!("on the empty board, {fault}"))?;
        }
        match self.winner.filter(|_| self.won.contains(&self.key(&start))) {
            Some(winner) => Ok(PLAYERS[winner]),
            None => Err(format!("no line wins {}", write_position(&start, &self.game))),
        }
    }
}

/// Reads a line such as `WW....../B......./B......./. w 10,10 g7xb6`.
fn read_line(line: &str, game: &Game) -> Option<(Position, Ply)> {
    let mut words = line.split_ascii_whitespace();
    let (mut cows, mut point_at_hand) = ([0, 0], 1);
    for mark in words.next()?.bytes().filter(|&mark| mark != b'/') {
        (point_at_hand & game.points != 0 && b"WB.".contains(&mark)).then_some(())?;
        cows[0] |= if mark == b'W' { point_at_hand } else { 0 };
        cows[1] |= if mark == b'B' { point_at_hand } else { 0 };
        point_at_hand <<= 1;
    }
    let mover = words.next()?;
    let turn = ["w", "b"].iter().position(|&letter| letter == mover)?;
    let (white, black) = words.next()?.split_once(',')?;
    let position = Position { cows, hands: [hand(white)?, hand(black)?], turn };

    let ply = words.next()?;
    let (step, shot) = ply.split_once('x').map_or((ply, Some(0)), |(step, it)| (step, point(it)));
    let (from, to) = step.split_once('-').map_or((Some(0), step), |(it, to)| (point(it), to));
    let ply = Ply { from: from?, to: point(to)?, shot: shot? };
    (point_at_hand - 1 == game.points && words.next().is_none()).then_some((position, ply))
}

fn write_position(Position { cows, hands, turn }: &Position, game: &Game) -> String {
    let mark =
        |point| cows.iter().position(|cows| cows & point != 0).map_or(".", |it| ["W", "B"][it]);
    let marks: Vec<&str> = each(game.points).map(mark).collect();
    let rings: Vec<String> = marks.chunks(8).map(|ring| ring.concat()).collect();
    format!("{} {} {},{}", rings.join("/"), ["w", "b"][*turn], hands[0], hands[1])
}

fn check(mut input: impl BufRead) -> Result<String, String> {
    let mut next_line = |line: &mut String| {
        line.clear();
        let length = input.by_ref().take(LONGEST_LINE).read_line(line);
        length.map(|length| length > 0).map_err(|fault| format!("cannot read the list: {fault}"))
    };
    let (mut heading, mut line) = (String::new(), String::new());
    next_line(&mut heading)?;
    let rules = heading.trim_start_matches('\u{feff}').trim_end().strip_prefix(HEADING);
    let rules = rules.ok_or(format!("give a list that starts with `{HEADING}`, as UTF-8"))?;
    let game = Game::named(rules).ok_or(format!(
        "the rules are {rules}, and I know only sotho, twelve-men and nine-men, with 3 to 12 --cows"
    ))?;

    let symmetries = Symmetry::all_of(&game);
    let mut proof = Proof { game, symmetries, winner: None, won: HashSet::default() };
    let (mut number, mut positions) = (1_u64, 0_u64);
    let mut opening = String::new();
    while next_line(&mut line)? {
        number += 1;
        if !line.trim().is_empty() {
            let read = read_line(&line, &proof.game).ok_or("it is no position and ply".to_owned());
            if let Ok((Position { cows: [0, 0], hands, turn: 0 }, ply)) = read {
                let first = POINTS[ply.to.ilog2() as usize];
                opening = if hands == proof.game.hands {
                    format!(", opening on {first}")
                } else {
                    opening
                };
            }
            let accepted = read.and_then(|(position, ply)| proof.accept(position, ply));
            accepted.map_err(|fault| format!("line {number}, {}: {fault}", line.trim_end()))?;
            positions += 1;
        }
    }
    let winner = proof.conclude()?;
    Ok(format!("{winner} wins {rules} against every defence{opening}. Positions: {positions}"))
}

fn main() -> ExitCode {
    if std::env::args_os().len() > 1 {
        eprintln!("Give no arguments: the list is read from standard input.");
        return ExitCode::FAILURE;
    }
    match check(io::BufReader::with_capacity(1 << 16, io::stdin())) {
        Ok(verdict) => println!("Proved: {verdict}."),
        Err(fault) => {
            eprintln!("Refused: {fault}.");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
