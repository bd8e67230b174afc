//! The arguments. They are built at run time, as their help depends on the language.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use jiff::{Timestamp, ZonedDateTime};

use super::help::{self, Help};
use super::settings::Choice;
use super::status::{Refusal, Status};
use crate::wording::Language;

const NAME: &str = "dsh-cot-guard";

pub enum Call {
    /// The help or the version.
    Print(String),
    Scan(Scan),
    Check(Check),
    Doctor {
        profile: Option<String>,
    },
}

pub struct Scan {
    pub paths: Vec<PathBuf>,
    pub json: bool,
    pub settings: Choice,
    /// Every finding for people, rather than the summary alone.
    pub list: bool,
    pub since: Option<Timestamp>,
    pub export: Option<PathBuf>,
    pub all: bool,
}

pub struct Check {
    pub files: Vec<PathBuf>,
    pub json: bool,
    pub settings: Choice,
}

pub fn parse(args: Vec<String>, language: Language) -> Result<Call, Refusal> {
    let mut command = command(&Help::new(language));
    let matches = match command.try_get_matches_from_mut([NAME.to_owned()].into_iter().chain(args))
    {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            return Err(Refusal(Status::WrongCall, help::wrong_call(language, &error)));
        }
        Err(asked) => return Ok(Call::Print(asked.to_string())),
    };
    Ok(match matches.subcommand() {
        Some(("scan", given)) => Call::Scan(Scan {
            paths: many(given, "PATH"),
            json: given.get_flag("json"),
            settings: choice(given),
            list: given.get_flag("list"),
            since: given
                .get_one::<String>("since")
                .map(|text| since(text, language))
                .transpose()?,
            export: given.get_one("export").cloned(),
            all: given.get_flag("all"),
        }),
        Some(("check", given)) => Call::Check(Check {
            files: many(given, "FILE"),
            json: given.get_flag("json"),
            settings: choice(given),
        }),
        Some(("doctor", given)) => Call::Doctor { profile: given.get_one("profile").cloned() },
        Some((_help, given)) => {
            let topic = given.get_one::<String>("COMMAND").map(String::as_str);
            return parse(
                topic.into_iter().chain(["--help"]).map(str::to_owned).collect(),
                language,
            );
        }
        None => {
            let message = help::no_command(language, &command.render_help().to_string());
            return Err(Refusal(Status::WrongCall, message));
        }
    })
}

fn many<T: Clone + Send + Sync + 'static>(given: &ArgMatches, name: &str) -> Vec<T> {
    given.get_many(name).into_iter().flatten().cloned().collect()
}

fn since(text: &str, language: Language) -> Result<Timestamp, Refusal> {
    super::since::parse(text, &ZonedDateTime::now())
        .ok_or_else(|| Refusal(Status::WrongCall, help::bad_since(language, text)))
}

fn choice(given: &ArgMatches) -> Choice {
    Choice { profile: given.get_one("profile").cloned(), overrides: many(given, "set") }
}

fn command(help: &Help) -> Command {
    let option = |name: &'static str, text: &String| {
        Arg::new(name).long(name).help(text).help_heading(&help.options)
    };
    let flag = |name, text| option(name, text).action(ArgAction::SetTrue);
    let paths = |name: &'static str, text: &String| {
        let paths = Arg::new(name).num_args(1..).action(ArgAction::Append);
        paths.value_parser(value_parser!(PathBuf)).help(text).help_heading(&help.arguments)
    };
    let page = |name: &'static str, usage: &str, about: &String, first: Arg| {
        Command::new(name)
            .about(about)
            .help_template(format!(
                "{{about}}\n\n{}{NAME} {usage}\n\n{{all-args}}{{after-help}}",
                help.usage
            ))
            .args_override_self(true)
            .disable_help_flag(true)
            .arg(first)
            .arg(option("help", &help.help).short('h').action(ArgAction::Help).display_order(99))
    };
    let settings = [
        option("profile", &help.profile).value_name("NAME"),
        option("set", &help.set).value_name("KEY=VALUE").action(ArgAction::Append),
    ];

    let scan =
        page("scan", "scan [PATH...] [OPTIONS]", &help.scan, paths("PATH", &help.scan_paths))
            .arg(option("since", &help.since).value_name("WHEN").allow_hyphen_values(true))
            .arg(flag("list", &help.list))
            .arg(flag("json", &help.scan_json))
            .args(settings.clone())
            .arg(
                option("export", &help.export)
                    .value_name("FILE")
                    .value_parser(value_parser!(PathBuf)),
            )
            .arg(flag("all", &help.all).requires("export"))
            .after_help(&help.scan_more);
    let check =
        page("check", "check [FILE...] [OPTIONS]", &help.check, paths("FILE", &help.check_files))
            .arg(flag("json", &help.check_json))
            .args(settings)
            .after_help(&help.check_more);
    let profile = option("profile", &help.doctor_profile).value_name("NAME");
    let doctor = page("doctor", "doctor [--profile NAME]", &help.doctor, profile);
    // The parser's own `help` command speaks English only.
    let help_command = page("help", "help [COMMAND]", &help.help, Arg::new("COMMAND")).hide(true);
    let version = option("version", &help.version).short('V').action(ArgAction::Version);
    page(NAME, "<COMMAND>", &help.about, version)
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .subcommand_help_heading(&help.commands)
        .subcommands([scan, check, doctor, help_command])
        .after_help(&help.more)
}
