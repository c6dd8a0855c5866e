//! The flags that override a preset: one for each row of the table of options.

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::game::{Board, Preset, RuleOptions};
use crate::notation::{OPTIONS, RuleOption};

/// The section of `--help` that lists these flags.
pub(super) const HEADING: &str = "Rules";

/// For each of [`OPTIONS`], the value that was typed, in lower case.
#[derive(Debug)]
pub(super) struct OptionArgs(Vec<Option<String>>);

impl OptionArgs {
    pub fn applied_to(&self, mut options: RuleOptions) -> RuleOptions {
        for (option, value) in OPTIONS.iter().zip(&self.0) {
            if let Some(value) = value {
                (option.set)(&mut options, value).expect("the flag's parser accepted the value");
            }
        }
        options
    }
}

fn flag(option: &'static RuleOption) -> Arg {
    let flag = Arg::new(option.name)
        .long(option.name)
        .value_name(option.usage.value_name)
        .help(option.usage.help)
        .help_heading(HEADING);
    match option.usage.choices {
        Some(choices) => flag.ignore_case(true).value_parser(PossibleValuesParser::new(choices())),
        // Only here may a board be a file. From now on the rules spell out its lines.
        None if option.name == "board" => flag.value_parser(
            PathBufValueParser::new().try_map(|path| Board::open(path).map(|it| it.to_string())),
        ),
        None => flag.value_parser(|text: &str| {
            let mut trial = Preset::default().options();
            (option.set)(&mut trial, &text.to_ascii_lowercase()).map(|()| text.to_owned())
        }),
    }
}

impl Args for OptionArgs {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        OptionArgs::augment_args(command)
    }
}

impl FromArgMatches for OptionArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<OptionArgs, clap::Error> {
        let mut args = OptionArgs(vec![None; OPTIONS.len()]);
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for (option, value) in OPTIONS.iter().zip(&mut self.0) {
            if let Some(typed) = matches.get_one::<String>(option.name) {
                *value = Some(typed.to_ascii_lowercase());
            }
        }
        Ok(())
    }
}
