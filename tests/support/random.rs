//! Random rules and positions. The caller seeds the generator.

use fastrand::Rng;
use morabaraba::{Board, Player, Point, PointSet, Position, Preset, Rules, Setup};

use super::data::{ALL_IN_MILLS, CENTRE_MILLS, FULL_BOARD};

/// Any preset, with any choice for every option.
pub fn rules(rng: &mut Rng) -> Rules {
    let preset = *rng.choice(Preset::ALL).unwrap();
    let mut options = preset.options();
    if rng.bool() {
        options.cows = [rng.u8(3..=12), rng.u8(3..=12)];
    }
    if preset.board() == Board::Sotho {
        options.centre_mills = rng.choice(CENTRE_MILLS).unwrap();
    }
    options.all_in_mills = rng.choice(ALL_IN_MILLS).unwrap();
    options.flying = rng.bool();
    options.full_board = rng.choice(FULL_BOARD).unwrap();
    options.shot_clock = rng.bool().then(|| rng.u16(1..=20));
    options.return_ban = rng.bool();
    options.early_moves = rng.bool();
    options.safe_mills = rng.u8(..4) > 0;
    options.flying_at = rng.u8(3..=4);
    if rng.bool() {
        options.fewest = rng.u8(1..=4).min(options.cows[0]).min(options.cows[1]);
    }
    Rules::new(preset, options).unwrap()
}

/// Bent lines over up to so many points. Half of these boards have a symmetry that turns them.
pub fn board(rng: &mut Rng, points: usize) -> Board {
    let mut all: Vec<Point> = Board::Sotho.points().iter().collect();
    rng.shuffle(&mut all);
    let turns = if rng.bool() { 1 } else { rng.usize(2..=points.min(4)) };
    let turned = |at: usize, by: usize| {
        if at < points / turns * turns { at / turns * turns + (at + by) % turns } else { at }
    };
    let mut text = String::new();
    for _ in 0..rng.usize(points.div_ceil(2)..=points + 2).div_ceil(turns) {
        let mut line: Vec<usize> = (0..points).collect();
        rng.shuffle(&mut line);
        line.truncate(rng.usize(2..=4));
        for by in 0..turns {
            text.extend(line.iter().map(|&at| format!("{} ", all[turned(at, by)])));
            text.push('\n');
        }
    }
    text.parse().unwrap()
}

/// A position with empty hands and these numbers of cows, which both colours must be allowed.
pub fn position(rng: &mut Rng, rules: Rules, mover: u8, opponent: u8) -> Position {
    let mut points: Vec<Point> = rules.board().points().iter().collect();
    rng.shuffle(&mut points);
    let mut points = points.into_iter();
    let [mover, opponent] =
        [mover, opponent].map(|cows| points.by_ref().take(cows.into()).collect::<PointSet>());
    let setup = if rng.bool() {
        Setup::new(mover, opponent, Player::White)
    } else {
        Setup::new(opponent, mover, Player::Black)
    };
    Position::new(rules, setup).unwrap()
}

/// The positions of a game from `start`, up to its end or its 200th.
///
/// Each legal ply is as likely as any other. A mill counts once for each victim, so mills, bans
/// and endgames come often.
pub fn game(rng: &mut Rng, start: Position) -> Vec<Position> {
    let play_on = |position: &Position| Some(position.play(rng.choice(position.plies())?).unwrap());
    std::iter::successors(Some(start), play_on).take(200).collect()
}

/// The positions of `games` games, each under rules of its own.
pub fn positions_of_games(seed: u64, games: usize) -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(seed);
    (0..games).flat_map(move |_| {
        let start = Position::start(rules(&mut rng));
        game(&mut rng, start)
    })
}
