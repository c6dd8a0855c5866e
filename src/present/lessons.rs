//! Words for someone who is new to the game.

use crate::game::{AllInMills, Board, CentreMills, FullBoard, Rules};
use crate::notation::record::Game;
use crate::play::{Finish, Shown};

/// The rules, in a few sentences.
pub(crate) fn primer(rules: &Rules) -> Vec<String> {
    let options = rules.options();
    let cows = match options.cows {
        [white, black] if white == black => format!("Each player has {white} cows."),
        [white, black] => format!("White has {white} cows, and Black {black}."),
    };
    let no_mills = match (rules.board(), options.centre_mills) {
        (Board::Sotho, CentreMills::All) => " The short diagonals hold no mills.",
        (Board::Sotho, _) => " The short diagonals hold no mills, and no mill ends at the centre.",
        (Board::QuietDiagonals, _) => " The diagonals hold no mills.",
        (Board::DiagonalCentre, _) => " No mill ends at the centre.",
        (Board::Custom(_), _) => {
            " On this board a line may bend, and not every row of three is one line."
        }
        _ => "",
    };
    let unless = match options.all_in_mills {
        AllInMills::Any => ", unless all of them are",
        AllInMills::None => "",
        AllInMills::LastThree => ", unless its owner has only three",
    };
    let when =
        if options.early_moves { "At any turn you may instead" } else { "When all are placed," };
    let safety = match options.safe_mills {
        true => format!("A cow that is in a mill is safe{unless}."),
        false => "No cow is safe, even in a mill.".to_owned(),
    };
    let flying = match rules.flies(options.fewest) {
        true => {
            let cows = if options.flying_at == 3 { "three" } else { "four" };
            format!(" With only {cows} left, your cows fly to any empty point.")
        }
        false => String::new(),
    };
    let too_few = ["no cows", "only one cow", "only two cows", "only three cows"];
    let too_few = too_few[usize::from(options.fewest - 1)];
    let mut lines = vec![
        format!("{cows} White starts. Take turns to place one on an empty point."),
        format!("Three of your cows in a row along a line are a mill.{no_mills}"),
        format!("Make a mill, and you shoot one of the other player's cows. {safety}"),
        format!("{when} slide a cow along a line to the next point.{flying}"),
        format!("You win when the other player has {too_few}, or cannot move."),
    ];
    let can_fill = options.cows.iter().sum::<u8>() >= rules.board().points().len();
    if can_fill && options.full_board == FullBoard::Draw {
        lines.push("A full board is a draw.".to_owned());
    }
    if options.return_ban {
        lines.push(
            "A cow that has left one mill to make another may not go straight back.".to_owned(),
        );
    }
    lines.extend(options.shot_clock.map(|plies| {
        format!("Once a player has three cows, {plies} plies without a shot are a draw.")
    }));
    lines
}

/// What a refutation has shown.
pub(crate) fn moral(line: &Game, shown: Shown) -> String {
    let winner = line.start().turn();
    match (shown, Finish::of(line)) {
        (Shown::GameOver, Some(finish)) => finish.to_string(),
        (Shown::Shot, _) => format!("{winner} has shot a cow, and wins with best play from here."),
        (Shown::AllThatIsKnown, _) => {
            format!(
                "{winner} wins from here with best play, but the plies that do it are not stored here."
            )
        }
        _ => format!("{winner} wins from here with best play, though it takes a long time yet."),
    }
}
