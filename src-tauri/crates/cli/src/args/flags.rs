//! Flags that are made from the options of the providers.

use std::{marker::PhantomData, sync::LazyLock};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use headwater_engine::{
    BucketOptions, Catalog, ModelSetting, OptionKind, OptionSpec, Options, ReadOptions, Values, wording,
};
use serde_json::{Value, json};

pub(crate) type Groups = Vec<(&'static str, Vec<OptionSpec>)>;

pub(crate) trait FlagSet {
    fn groups() -> &'static Groups;
}

/// The options of a flag set that the user gave, as a patch.
pub(crate) struct Flags<Set>(pub(crate) Values, PhantomData<Set>);

macro_rules! flag_sets {
    ($($set:ident = $groups:expr;)*) => {$(
        pub(crate) struct $set;

        impl FlagSet for $set {
            fn groups() -> &'static Groups {
                static GROUPS: LazyLock<Groups> = LazyLock::new(|| $groups);
                &GROUPS
            }
        }
    )*};
}

flag_sets! {
    ForConnector = {
        let Catalog { mut common, connectors, .. } = Catalog::get();
        // `paused` has no flag: the commands `pause` and `resume` set it.
        common.retain(|spec| spec.name != "paused");
        let own = connectors.iter().map(|one| (one.about.label, one.about.options.specs()));
        [("Connector", common)].into_iter().chain(own).collect()
    };
    ForConvert = {
        let access = |specs: &[OptionSpec]| specs.iter().filter(|spec| spec.access).cloned().collect();
        let access = ForConnector::groups().iter().map(|(heading, specs)| (*heading, access(specs)));
        [("Reading", ReadOptions::specs())].into_iter().chain(access).collect()
    };
    ForDefaults = vec![("What new connectors start with", ReadOptions::specs())];
    ForRestore = vec![("Bucket", BucketOptions::specs())];
    ForDestination = Catalog::get().destinations.iter().map(|one| (one.about.label, one.about.options.specs())).collect();
    ForModel = vec![("Model", ModelSetting::specs())];
}

pub(crate) fn help(spec: &OptionSpec) -> String {
    let choice =
        |value: &String| if spec.default == **value { format!("{value} (the default)") } else { value.clone() };
    let choices: Vec<String> = spec.choices.iter().map(|one| choice(&one.value)).collect();
    let more = match spec.usual {
        Some(bytes) if spec.format == "bytes" => format!(" Default: {}.", wording::size(bytes)),
        Some(number) => format!(" Default: {number}."),
        None if spec.kind == OptionKind::List => " Repeat it for more, or give '' to clear the list.".into(),
        None if choices.is_empty() => String::new(),
        None => format!(" One of {}.", choices.join(", ")),
    };
    spec.description.clone() + &more
}

pub(crate) fn value_name(spec: &OptionSpec) -> String {
    match spec.kind {
        _ if !spec.value_name.is_empty() => spec.value_name.clone(),
        OptionKind::Flag => "BOOL".into(),
        OptionKind::Number => "N".into(),
        _ => spec.name.to_uppercase(),
    }
}

fn arg(heading: &'static str, spec: &OptionSpec) -> Arg {
    let arg = Arg::new(&spec.name).long(spec.name.replace('_', "-")).value_name(value_name(spec));
    let arg = arg.help(help(spec)).help_heading(heading);
    match spec.kind {
        OptionKind::Flag => {
            arg.value_parser(value_parser!(bool)).num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        OptionKind::Number => arg.value_parser(value_parser!(u64)),
        OptionKind::List => arg.action(ArgAction::Append),
        OptionKind::Text => arg,
    }
}

fn given(matches: &ArgMatches, OptionSpec { name, kind, .. }: &OptionSpec) -> Option<(String, Value)> {
    let value = match kind {
        OptionKind::Flag => json!(matches.get_one::<bool>(name)?),
        OptionKind::Number => json!(matches.get_one::<u64>(name)?),
        OptionKind::List => matches.get_many::<String>(name)?.cloned().collect(),
        OptionKind::Text => json!(matches.get_one::<String>(name)?),
    };
    Some((name.clone(), value))
}

impl<Set: FlagSet> Args for Flags<Set> {
    /// Adds each flag once. An option that several providers share is listed under the first.
    fn augment_args(command: Command) -> Command {
        let all = Set::groups().iter().flat_map(|(heading, specs)| specs.iter().map(|spec| arg(heading, spec)));
        all.fold(command, |command, arg| {
            if command.get_arguments().any(|known| known.get_id() == arg.get_id()) { command } else { command.arg(arg) }
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Set: FlagSet> FromArgMatches for Flags<Set> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let specs = Set::groups().iter().flat_map(|(_, specs)| specs);
        Ok(Self(specs.filter_map(|spec| given(matches, spec)).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}
