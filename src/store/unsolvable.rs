//! The rules that no table can be made for.

use crate::game::{AllInMills, Rules};
use crate::index::Hands;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unsolvable {
    pub cause: &'static str,
    pub cure: &'static str,
}

/// Why no table can hold the positions with these hands under these rules, if none can.
pub(crate) fn unsolvable(rules: &Rules, hands: Hands) -> Option<Unsolvable> {
    let options = rules.options();
    if !options.return_ban {
        return None;
    }
    let (cause, cure) = if options.safe_mills && options.all_in_mills != AllInMills::Any {
        (
            "the return ban cannot be solved where a mill may shoot nothing, since bans could then follow each other without end",
            "use --all-in-mills any, or --return-ban off",
        )
    } else if !hands.are_empty() && (options.early_moves || options.cows[0] != options.cows[1]) {
        (
            "the solver follows the return ban only with empty hands, and unequal hands or early moves can start one sooner",
            "use --return-ban off, or keep to positions with empty hands (solve --phase moving)",
        )
    } else {
        return None;
    };
    Some(Unsolvable { cause, cure })
}

/// Why these rules have no table of `plies_to_end`, if they have none.
#[cfg(feature = "solve")]
pub(crate) fn unsolvable_to_the_end(rules: &Rules) -> Option<Unsolvable> {
    let cause = if rules.options().shot_clock.is_some() {
        "the depth to the end cannot be solved under a shot clock, since it differs at every count of the clock"
    } else if rules.options().return_ban {
        "the depth to the end cannot be solved under the return ban, since the solver follows only outcomes through a ban"
    } else {
        return None;
    };
    Some(Unsolvable { cause, cure: "use --depth shot" })
}
