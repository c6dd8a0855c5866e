//! The rules that no table can be made for.

use crate::game::{AllInMills, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unsolvable {
    pub cause: &'static str,
    pub cure: &'static str,
}

/// Why no table can hold the positions with `placements` to come under these rules, if none can.
pub(crate) fn unsolvable(rules: &Rules, placements: u8) -> Option<Unsolvable> {
    let options = rules.options();
    let has_unequal_hands = options.cows[0] != options.cows[1];
    let (cause, cure) = if options.early_moves {
        ("early moves cannot be solved yet", "use --early-moves off")
    } else if options.return_ban && options.all_in_mills != AllInMills::Any {
        (
            "the return ban cannot be solved where a mill may shoot nothing, since bans could then follow each other without end",
            "use --all-in-mills any, or --return-ban off",
        )
    } else if placements > 0 && has_unequal_hands {
        (
            "the placing phase with unequal hands cannot be solved yet",
            "give both players the same --cows, or keep to positions with empty hands (solve --phase moving)",
        )
    } else {
        return None;
    };
    Some(Unsolvable { cause, cure })
}

/// Why these rules have no table of `plies_to_end`, if they have none.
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
