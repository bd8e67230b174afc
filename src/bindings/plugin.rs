//! One load of the plugin: its settings, its event log, and the lines that it owes the console.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use napi_derive::napi;
use serde::Serialize;
use serde_json::{Value, json};

use crate::agent::Report;
use crate::config::{Mode, Problem, Settings, old_plugins_among};
use crate::event_log::EventLog;
use crate::wording::{self, Language, model, user};

pub struct Loaded {
    pub settings: Arc<Settings>,
    problems: Vec<Problem>,
    /// `None` without a `logPath`.
    log: Option<Result<EventLog, String>>,
    /// Those of the plugins that we replace that are loaded too.
    neighbours: Vec<&'static str>,
    /// Lines that wait for the console.
    lines: Vec<String>,
    /// The warnings that have been there.
    told: Vec<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    report: &'a Report,
    session: &'a str,
}

impl Loaded {
    pub fn publish(&mut self, session: &str, language: Language, report: &Report) {
        if let Some(Ok(log)) = &mut self.log {
            log.write(Entry { report, session });
        }
        self.lines.extend(user::console_line(language, report));
    }

    /// All that is wrong with this load.
    pub fn warnings(&self, language: Language) -> Vec<String> {
        let problems = self.problems.iter().map(|each| wording::settings::problem(language, each));
        let path = &self.settings.log_path;
        let log = self.log_failure().map(|error| user::log_failed(language, path, error));
        problems.chain(user::old_plugins(language, &self.neighbours)).chain(log).collect()
    }

    fn log_failure(&self) -> Option<&str> {
        self.log.as_ref()?.as_ref().map_or_else(|error| Some(error.as_str()), EventLog::failure)
    }
}

#[napi]
pub struct Plugin {
    pub(crate) loaded: Rc<RefCell<Loaded>>,
}

#[napi]
impl Plugin {
    /// `config` is the entry's `config:` block, as JSON.
    #[napi(constructor, catch_unwind)]
    pub fn new(config: String) -> Self {
        // The shim reports a panic in one line; Rust's own report would repeat it at every step.
        std::panic::set_hook(Box::new(|_| {}));
        let config = serde_json::from_str(&config).unwrap_or(Value::String(config));
        let (settings, problems) = Settings::read(&config);
        let path = settings.log_path.trim();
        let log = (settings.enabled && !path.is_empty()).then(|| {
            let mut log = EventLog::new(path).map_err(|error| error.to_string())?;
            let version = env!("CARGO_PKG_VERSION");
            log.write(json!({"kind": "loaded", "version": version, "config": settings, "problems": problems}));
            Ok(log)
        });
        let loaded = Loaded {
            settings: Arc::new(settings),
            problems,
            log,
            neighbours: Vec::new(),
            lines: Vec::new(),
            told: Vec::new(),
        };
        Self { loaded: Rc::new(RefCell::new(loaded)) }
    }

    #[napi(getter, catch_unwind)]
    pub fn enabled(&self) -> bool {
        self.loaded.borrow().settings.enabled
    }

    #[napi(getter, catch_unwind)]
    pub fn logs(&self) -> bool {
        self.loaded.borrow().log.is_some()
    }

    #[napi(getter, catch_unwind)]
    pub fn prompt_section(&self) -> Option<String> {
        let settings = &self.loaded.borrow().settings;
        let wanted = settings.enable_think_budget && settings.system_prompt_section;
        (wanted && settings.mode == Mode::Act).then(|| model::prompt_section(settings.language))
    }

    /// Names the plugins that are loaded beside this one.
    #[napi(catch_unwind)]
    pub fn set_neighbours(&self, names: Vec<String>) {
        self.loaded.borrow_mut().neighbours = old_plugins_among(&names);
    }

    /// Whether `takeLines` has any. Asking first spares the shim a look at the locale.
    #[napi(catch_unwind)]
    pub fn has_lines(&self) -> bool {
        let loaded = self.loaded.borrow();
        !loaded.lines.is_empty() || loaded.warnings(Language::En).len() > loaded.told.len()
    }

    /// The lines for standard error. Each warning is among them once.
    #[napi(catch_unwind)]
    pub fn take_lines(&self, locale: String) -> Vec<String> {
        let loaded = &mut *self.loaded.borrow_mut();
        let language = Language::chosen(loaded.settings.language, Language::of_locale(&locale));
        let told = std::mem::take(&mut loaded.told);
        loaded.told = loaded.warnings(language);
        let new = loaded.told.iter().filter(|warning| !told.contains(warning)).cloned();
        new.chain(loaded.lines.drain(..)).collect()
    }

    /// Waits until the event log is on disk.
    #[napi(catch_unwind)]
    pub fn flush(&self) {
        if let Some(Ok(log)) = &mut self.loaded.borrow_mut().log {
            log.flush();
        }
    }
}

/// The settings' JSON Schema.
#[napi(catch_unwind, ts_return_type = "Record<string, any>")]
pub fn settings_schema() -> Value {
    Settings::schema()
}
