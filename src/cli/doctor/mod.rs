//! `doctor`: checks an install. It writes nothing.

mod diagnosis;
mod host;
mod install;
mod neighbours;
mod patches;
mod provider;
mod trial;
mod words;

use std::path::Path;

use diagnosis::{Diagnosis, Grade};
pub use host::Process;
use serde_json::{Map, Value};

use super::home::Home;
use super::profile::{ENTRY_ID, PACKAGE, Profile};
use super::settings::Written;
use super::status::{Refusal, Status};
use super::terminal::{BOLD, GREEN, RED, Terminal, YELLOW, json_line, paint, shown};
use super::yaml::EXPRESSION;
use crate::config::Settings;
use crate::text::one_line;
use crate::wording::Language;

/// A line for each mistake in the patch files that the plugin cannot see in the `config:` it gets.
pub fn settings_warnings(profile_folder: &Path, language: Language) -> Vec<String> {
    let home = profile_folder.ancestors().nth(2).map(|home| Home(home.to_owned()));
    let name = profile_folder.file_name().unwrap_or_default().to_string_lossy();
    let found = match home.and_then(|home| Profile::named(&home, &name)) {
        Some(Ok(profile)) => patches::check(&profile),
        Some(Err(file)) => vec![Diagnosis::Unreadable(file)],
        None => Vec::new(),
    };
    found.iter().map(|diagnosis| one_line(&words::warning(language, diagnosis, &name))).collect()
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
    let profiles = names.into_iter().filter_map(|name| Some((Profile::named(&home, &name)?, name)));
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
            Ok(profile) => printer.print(examine(&profile, &home, process)),
            Err(file) => printer.print([Diagnosis::Unreadable(file)]),
        }
    }
    let Printer { terminal, failures, .. } = printer;
    terminal.line(&format!("\n{}", words::summary(terminal.language, failures)));
    Ok(())
}

fn examine(profile: &Profile, home: &Home, process: &Process) -> Vec<Diagnosis> {
    let Written { settings, problems, computed } = Written::of(profile);
    let mut found = install::check(profile, process);
    let mut mistakes = patches::check(profile);
    let file = profile.settings_file();
    mistakes.extend(
        problems.into_iter().map(|problem| Diagnosis::BadSetting { file: file.clone(), problem }),
    );
    if mistakes.is_empty() {
        let keys = profile.config(ENTRY_ID).as_object().map_or(0, Map::len);
        found.push(Diagnosis::ValidSettings { keys });
    }
    found.extend(mistakes);
    found.extend(computed.into_iter().map(|key| Diagnosis::Computed { key }));
    found.push(provider::check(profile, home, settings.max_reasoning_tokens));
    found.push(neighbours::check(profile, home));
    found.push(trial::switched_off(profile, &settings).unwrap_or_else(|| trial::cut(&settings)));
    found
}

/// The patch that gives our entry this `config`.
fn our_entry(config: &Map<String, Value>) -> String {
    let line = |(key, value): (&String, &Value)| match value.get(EXPRESSION) {
        Some(code) => format!("    {}: !!js {}\n", one_line(key), json_line(code)),
        None => format!("    {}: {}\n", one_line(key), json_line(value)),
    };
    format!("- id: {ENTRY_ID}\n  config:\n{}", config.iter().map(line).collect::<String>())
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
            if let Diagnosis::Neighbours(migration) = &diagnosis
                && !migration.config.is_empty()
            {
                // Not indented, so that it can be pasted as it is.
                self.terminal.line(&format!("\n{}", our_entry(&migration.config)));
            }
            if grade == Grade::Fail {
                self.failures += 1;
                self.terminal.worsen(Status::Failed);
            }
        }
        self.terminal.flush();
    }
}
