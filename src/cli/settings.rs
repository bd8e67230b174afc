//! The settings that a command runs with: the defaults, a profile's, and `--set` on top.

use serde_json::{Map, Value, json};

use super::home::Home;
use super::profile::{ENTRY_ID, Profile};
use super::status::{Refusal, Status};
use super::terminal::{Terminal, shown};
use super::{faults, yaml};
use crate::config::{Problem, Settings};
use crate::wording::{self, Language};

pub struct Choice {
    pub profile: Option<String>,
    /// Each is `key=value`.
    pub overrides: Vec<String>,
}

/// A `config:` block, as far as it can be read without running DSH.
pub struct Written {
    pub settings: Settings,
    pub problems: Vec<Problem>,
    /// Keys whose value is a `!!js` expression. They have their default here.
    pub computed: Vec<String>,
}

impl Written {
    pub fn of(profile: &Profile) -> Self {
        let mut config = profile.config(ENTRY_ID).clone();
        let mut computed = Vec::new();
        if config.is_object() && yaml::is_computed(&config) {
            (config, computed) = (Value::Null, vec!["config".to_owned()]);
        } else if let Value::Object(given) = &mut config {
            computed
                .extend(given.iter().filter(|(_, v)| yaml::is_computed(v)).map(|(k, _)| k.clone()));
            given.retain(|key, _| !computed.contains(key));
        }
        let (settings, problems) = Settings::read(&config);
        Self { settings, problems, computed }
    }
}

impl Choice {
    pub fn settings(&self, terminal: &mut Terminal) -> Result<Settings, Refusal> {
        let language = terminal.language;
        let overrides = self.overrides.iter().map(|pair| read_override(language, pair));
        let overrides = overrides.collect::<Result<Vec<_>, _>>()?;
        let base = match &self.profile {
            Some(name) => of_profile(name, terminal)?,
            None => Settings::default(),
        };
        let Value::Object(mut config) = json!(base) else { unreachable!("settings are a struct") };
        for (key, value) in overrides {
            config.retain(|known, _| !known.eq_ignore_ascii_case(&key));
            config.insert(key, value);
        }
        Ok(Settings::read(&config.into()).0)
    }
}

/// What is wrong in the profile costs that key alone, as it does live.
fn of_profile(name: &str, terminal: &mut Terminal) -> Result<Settings, Refusal> {
    let (language, home) = (terminal.language, Home::find());
    let failed = |message| Refusal(Status::Failed, message);
    let missing =
        || faults::no_profile(language, name, &shown(&home.profiles()), &home.profile_names());
    let profile = Profile::named(&home, name).ok_or_else(|| failed(missing()))?;
    let profile = profile.map_err(|file| failed(faults::unreadable(language, &file)))?;
    if let Some(file) = profile.unreadable.first() {
        return Err(failed(faults::unreadable(language, file)));
    }
    let Written { settings, problems, computed } = Written::of(&profile);
    let problems = problems.iter().map(|problem| wording::settings::problem(language, problem));
    for line in problems.chain(computed.iter().map(|key| faults::computed(language, key))) {
        terminal.complain(Status::Ran, &line);
    }
    Ok(settings)
}

/// The value is YAML, as in a profile. A mistake here is refused, as a trial of it would mislead.
fn read_override(language: Language, pair: &str) -> Result<(String, Value), Refusal> {
    let wrong = |message| Refusal(Status::WrongCall, message);
    let (key, text) = pair
        .split_once('=')
        .filter(|(key, _)| !key.trim().is_empty())
        .ok_or_else(|| wrong(faults::not_a_pair(language, pair)))?;
    let key = key.trim().to_owned();
    let value = yaml::parse(text).ok().filter(|value| !value.is_null()).unwrap_or(text.into());
    match Settings::read(&Map::from_iter([(key.clone(), value.clone())]).into()).1.first() {
        Some(problem) => Err(wrong(faults::bad_override(language, problem))),
        None => Ok((key, value)),
    }
}
