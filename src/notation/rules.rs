//! Rules as text: a preset, then the flags that differ from it.

use std::fmt;
use std::str::FromStr;

use super::ParseError;
use super::typing::{excerpt, tidy};
use crate::game::{
    AllInMills, CentreMills, FEWEST_COWS, FullBoard, MOST_COWS, Preset, RuleOptions, Rules,
};

/// The preset, then the flags that differ from it: what follows `--rules` on a command line.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.preset().name())?;
        self.overrides().try_for_each(|flag| write!(f, " {flag}"))
    }
}

impl Rules {
    /// The command-line flags by which the options differ from the preset, such as `--cows 4`.
    pub(crate) fn overrides(&self) -> impl Iterator<Item = String> {
        let changed = self.options().flags().into_iter().zip(self.preset().options().flags());
        changed.filter(|(ours, usual)| ours != usual).map(|(ours, _)| ours)
    }
}

impl RuleOptions {
    /// Every option as its command-line flag.
    pub(crate) fn flags(&self) -> [String; 8] {
        [
            match self.cows {
                [white, black] if white == black => format!("--cows {white}"),
                [white, black] => format!("--cows {white},{black}"),
            },
            format!("--all-in-mills {}", self.all_in_mills.name()),
            format!("--centre-mills {}", self.centre_mills.name()),
            format!("--flying {}", switch(self.flying)),
            format!("--full-board {}", self.full_board.name()),
            match self.shot_clock {
                Some(plies) => format!("--shot-clock {plies}"),
                None => "--shot-clock off".to_owned(),
            },
            format!("--return-ban {}", switch(self.return_ban)),
            format!("--early-moves {}", switch(self.early_moves)),
        ]
    }
}

pub(crate) const fn switch(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

/// Reads what `Display` writes, such as `sotho --cows 4 --flying off`, in either letter case.
impl FromStr for Rules {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Rules, ParseError> {
        let text = tidy(text, &[',', '=']);
        let mut words = text.split([' ', '=']).skip_while(|&word| word == "--rules");
        let name = words.next().unwrap_or_default();
        let preset = choose(Preset::ALL, Preset::name, name).map_err(refusal("--rules", name))?;
        let mut options = preset.options();
        while let Some(flag) = words.next() {
            set(&mut options, flag, words.next().unwrap_or_default())?;
        }
        Ok(Rules::new(preset, options)?)
    }
}

fn set(options: &mut RuleOptions, flag: &str, value: &str) -> Result<(), ParseError> {
    let is_on = || choose(&[true, false], switch, value);
    let set = match flag {
        "--cows" => parse_cows(value).map(|it| options.cows = it),
        "--all-in-mills" => {
            choose(AllInMills::ALL, AllInMills::name, value).map(|it| options.all_in_mills = it)
        }
        "--centre-mills" => {
            choose(CentreMills::ALL, CentreMills::name, value).map(|it| options.centre_mills = it)
        }
        "--flying" => is_on().map(|it| options.flying = it),
        "--full-board" => {
            choose(FullBoard::ALL, FullBoard::name, value).map(|it| options.full_board = it)
        }
        "--shot-clock" => parse_clock(value).map(|it| options.shot_clock = it),
        "--return-ban" => is_on().map(|it| options.return_ban = it),
        "--early-moves" => is_on().map(|it| options.early_moves = it),
        _ => return Err(ParseError::Flag(excerpt(flag))),
    };
    set.map_err(refusal(flag, value))
}

fn refusal(flag: &str, value: &str) -> impl FnOnce(String) -> ParseError {
    move |cure| ParseError::FlagValue { flag: flag.to_owned(), value: excerpt(value), cure }
}

fn choose<T: Copy>(choices: &[T], name: fn(T) -> &'static str, text: &str) -> Result<T, String> {
    choices.iter().copied().find(|&choice| name(choice) == text).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().copied().map(name).collect();
        format!("give one of {}", names.join(", "))
    })
}

/// The error is the cure.
pub(crate) fn parse_cows(text: &str) -> Result<[u8; 2], String> {
    let (white, black) = text.split_once(',').unwrap_or((text, text));
    match [white, black].map(|hand| hand.trim().parse()) {
        [Ok(white), Ok(black)] => Ok([white, black]),
        _ => Err(format!("give a number from {FEWEST_COWS} to {MOST_COWS}, or two such as 9,12")),
    }
}

/// The error is the cure.
pub(crate) fn parse_clock(text: &str) -> Result<Option<u16>, String> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    text.parse().map(Some).map_err(|_| format!("give 1 to {} plies, or `off`", u16::MAX))
}
