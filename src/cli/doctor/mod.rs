//! `doctor`: checks an install. It writes nothing.

mod host;
mod install;
mod neighbours;
mod provider;
mod trial;

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::home::Home;
use super::profile::{ENTRY_ID, PACKAGE, Profile, Unreadable};
use super::settings::Written;
use super::terminal::{BOLD, GREEN, RED, Terminal, YELLOW, paint, shown};
use super::{Process, Refusal, Status, yaml};
use crate::cli::words::doctor as words;
use crate::config::{Problem, Settings};
use crate::replay::Excess;
use crate::text::one_line;

/// The outcome of one check.
#[derive(Debug)]
pub enum Diagnosis {
    Loads {
        platform: String,
    },
    Host {
        node: String,
        on_path: Option<String>,
        last_run: Option<String>,
        log_format: Option<u32>,
    },
    NoProfile {
        name: Option<String>,
        folder: PathBuf,
        known: Vec<String>,
    },
    /// Profiles without the plugin, where others have it.
    NotChecked {
        names: Vec<String>,
    },
    Unreadable(Unreadable),

    Bundled,
    NotBundled,
    InsertedTwice {
        file: PathBuf,
    },
    Resolves {
        folder: PathBuf,
        version: String,
    },
    DoesNotResolve,
    Broken {
        folder: PathBuf,
        reason: String,
    },

    ValidSettings {
        keys: usize,
    },
    BadSetting {
        file: PathBuf,
        problem: Problem,
    },
    /// Written beside `config:`, or under the package's name as id.
    MisplacedSettings {
        file: PathBuf,
    },
    Garbled {
        file: PathBuf,
    },
    Computed {
        key: String,
    },

    RoomyProvider {
        provider: String,
        max_tokens: u64,
        ceiling: u32,
    },
    TightProvider {
        provider: String,
        max_tokens: u64,
        ceiling: u32,
        file: PathBuf,
    },
    UnknownProvider {
        provider: String,
        ceiling: u32,
    },

    Alone,
    /// `ours` is our whole `config:` with theirs in it; `dropped` has no equivalent.
    Neighbours {
        packages: Vec<&'static str>,
        ours: Map<String, Value>,
        dropped: Vec<String>,
    },

    Cuts(Excess),
    OnlyObserves,
    /// `setting` is what turns it off.
    Off {
        setting: &'static str,
    },
    DoesNotCut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Pass,
    /// Could not be told, or is a choice that the user should know of.
    Note,
    Fail,
}

impl Diagnosis {
    pub fn grade(&self) -> Grade {
        match self {
            Self::Host { on_path: None, last_run: None, .. }
            | Self::NotChecked { .. }
            | Self::Computed { .. }
            | Self::UnknownProvider { .. }
            | Self::OnlyObserves => Grade::Note,
            Self::Loads { .. }
            | Self::Host { .. }
            | Self::Bundled
            | Self::Resolves { .. }
            | Self::ValidSettings { .. }
            | Self::RoomyProvider { .. }
            | Self::Alone
            | Self::Cuts(_) => Grade::Pass,
            _ => Grade::Fail,
        }
    }
}

pub(super) fn run(
    name: Option<&str>,
    process: &Process,
    terminal: &mut Terminal,
) -> Result<(), Refusal> {
    let home = Home::find();
    let mut printer = Printer { terminal, profile: name.unwrap_or("web").to_owned(), failures: 0 };
    printer.print([Diagnosis::Loads { platform: process.platform.clone() }]);
    printer.print([host::identify(&home, process)]);

    let known = home.profile_names();
    let names = name.map_or_else(|| known.clone(), |name| vec![name.to_owned()]);
    let profiles = names.into_iter().filter_map(|name| Some((Profile::load(&home, &name)?, name)));
    let (mut checked, mut others): (Vec<_>, Vec<_>) =
        profiles.partition(|(profile, _)| profile.as_ref().map_or(true, |p| p.has_bundle(PACKAGE)));
    if checked.is_empty() {
        checked.append(&mut others);
    }
    if checked.is_empty() {
        let name = name.map(str::to_owned);
        printer.print([Diagnosis::NoProfile { name, folder: home.profiles(), known }]);
        printer.print([trial::cut(&Settings::default())]);
    }
    if !others.is_empty() {
        printer.print([Diagnosis::NotChecked {
            names: others.into_iter().map(|(_, name)| name).collect(),
        }]);
    }
    for (profile, name) in checked {
        let heading = words::heading(
            printer.terminal.language,
            &one_line(&name),
            &shown(&home.profiles().join(&name)),
        );
        printer.terminal.line(&format!("\n{}", paint(BOLD, &heading)));
        printer.profile = name;
        match profile {
            Ok(profile) => printer.print(examine(profile, &home, process)),
            Err(file) => printer.print([Diagnosis::Unreadable(file)]),
        }
    }
    let Printer { terminal, failures, .. } = printer;
    terminal.line(&format!("\n{}", words::summary(terminal.language, failures)));
    Ok(())
}

fn examine(mut profile: Profile, home: &Home, process: &Process) -> Vec<Diagnosis> {
    let mut found = install::check(&profile, process);
    let written = Written::of(&profile);
    let settings = written.settings.clone();
    match std::mem::take(&mut profile.unreadable) {
        files if files.is_empty() => found.extend(check_settings(&profile, written)),
        files => found.extend(files.into_iter().map(Diagnosis::Unreadable)),
    }
    found.push(provider::check(&profile, home, settings.max_reasoning_tokens));
    found.push(neighbours::check(&profile, home));
    found.push(trial::switched_off(&profile, &settings).unwrap_or_else(|| trial::cut(&settings)));
    found
}

fn check_settings(profile: &Profile, written: Written) -> Vec<Diagnosis> {
    let entry = profile.entry(ENTRY_ID);
    let file = || entry.map_or_else(|| profile.patch_file(), |entry| entry.file.clone());
    let problems = written.problems.into_iter();
    let mut found: Vec<_> =
        problems.map(|problem| Diagnosis::BadSetting { file: file(), problem }).collect();

    let schema = Settings::schema();
    let beside = entry
        .filter(|entry| entry.fields.keys().any(|key| schema["properties"].get(key).is_some()));
    if let Some(entry) = beside.or(profile.entry(PACKAGE)) {
        found.push(Diagnosis::MisplacedSettings { file: entry.file.clone() });
    }
    let config = profile.config(ENTRY_ID);
    if config.to_string().contains(char::REPLACEMENT_CHARACTER) {
        found.push(Diagnosis::Garbled { file: file() });
    }
    if found.is_empty() {
        found.push(Diagnosis::ValidSettings { keys: config.as_object().map_or(0, Map::len) });
    }
    found.extend(written.computed.into_iter().map(|key| Diagnosis::Computed { key }));
    found
}

struct Printer<'a> {
    terminal: &'a mut Terminal,
    /// The one that fixes are written for.
    profile: String,
    failures: usize,
}

impl Printer<'_> {
    fn print(&mut self, diagnoses: impl IntoIterator<Item = Diagnosis>) {
        let language = self.terminal.language;
        for diagnosis in diagnoses {
            let grade = diagnosis.grade();
            let style = match grade {
                Grade::Pass => GREEN,
                Grade::Note => YELLOW,
                Grade::Fail => RED,
            };
            let (label, line) = (words::label(language, grade), words::line(language, &diagnosis));
            self.terminal.line(&format!("{}  {}", paint(style, &label), one_line(&line)));
            for line in words::fix(language, &diagnosis, &self.profile) {
                self.terminal.line(&format!("      {}", one_line(&line)));
            }
            if let Diagnosis::Neighbours { ours, .. } = &diagnosis
                && !ours.is_empty()
            {
                // Not indented, so that it can be pasted as it is.
                self.terminal.line(&format!("\n{}", yaml::entry(ENTRY_ID, ours)));
            }
            if grade == Grade::Fail {
                self.failures += 1;
                self.terminal.worsen(Status::Failed);
            }
        }
        self.terminal.flush();
    }
}
