//! One load of the plugin: its settings, its event log, and its warnings.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::config::{Mode, Problem, Settings, old_plugins_among};
use crate::event::Report;
use crate::event_log::EventLog;
use crate::wording::{self, Language, model, status};

pub struct Plugin {
    pub settings: Arc<Settings>,
    problems: Vec<Problem>,
    /// `None` without a `logPath`.
    log: Option<Result<EventLog, String>>,
    /// Those of the plugins that we replace that are loaded too.
    neighbours: Vec<&'static str>,
    /// Another copy of this plugin is loaded, and idle.
    twin: bool,
    /// The warnings that standard error has had.
    printed: Vec<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    report: &'a Report,
    session: &'a str,
}

impl Plugin {
    /// `config` is the entry's `config:` block.
    pub fn load(config: &Value) -> Self {
        let (settings, problems) = Settings::read(config);
        let path = settings.log_path.trim();
        let log = (settings.enabled && !path.is_empty()).then(|| {
            let mut log = EventLog::new(path).map_err(|error| error.to_string())?;
            let version = env!("CARGO_PKG_VERSION");
            log.write(json!({"kind": "loaded", "version": version, "config": settings, "problems": problems}));
            Ok(log)
        });
        let settings = Arc::new(settings);
        Self { settings, problems, log, neighbours: Vec::new(), twin: false, printed: Vec::new() }
    }

    pub fn language(&self, locale: &str) -> Language {
        Language::chosen(self.settings.language, Language::of_locale(locale))
    }

    pub fn prompt_section(&self) -> Option<String> {
        let Settings { enable_think_budget, system_prompt_section, mode, language, .. } =
            *self.settings;
        (enable_think_budget && system_prompt_section && mode == Mode::Act)
            .then(|| model::prompt_section(language))
    }

    /// `names` are the plugins that are loaded beside this one, and `copies` counts those of ours.
    pub fn set_neighbours(&mut self, names: &[String], copies: u32) {
        (self.neighbours, self.twin) = (old_plugins_among(names), copies > 1);
    }

    pub fn log(&mut self, session: &str, report: &Report) {
        if let Some(Ok(log)) = &mut self.log {
            log.write(Entry { report, session });
        }
    }

    pub fn logs(&self) -> bool {
        self.log.is_some()
    }

    /// Waits until the event log is on disk.
    pub fn flush(&mut self) {
        if let Some(Ok(log)) = &mut self.log {
            log.flush();
        }
    }

    /// All that is wrong with this load.
    pub fn warnings(&self, language: Language) -> Vec<String> {
        let problems = self.problems.iter().map(|each| wording::settings::problem(language, each));
        let failure = self.log.as_ref().and_then(|log| {
            log.as_ref().map_or_else(|error| Some(error.as_str()), EventLog::failure)
        });
        let log = failure.map(|error| status::log_failed(language, &self.settings.log_path, error));
        let twin = self.twin.then(|| status::loaded_twice(language));
        problems
            .chain(status::old_plugins(language, &self.neighbours))
            .chain(twin)
            .chain(log)
            .collect()
    }

    pub fn has_new_warnings(&self) -> bool {
        self.warnings(Language::En).len() > self.printed.len()
    }

    /// The warnings that standard error has not had yet.
    pub fn take_new_warnings(&mut self, language: Language) -> Vec<String> {
        let all = self.warnings(language);
        let printed = std::mem::replace(&mut self.printed, all.clone());
        all.into_iter().filter(|warning| !printed.contains(warning)).collect()
    }
}
