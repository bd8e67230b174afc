//! One load of the plugin, as a class.

use std::cell::RefCell;
use std::rc::Rc;

use napi_derive::napi;
use serde_json::Value;

use crate::config::Settings;
use crate::plugin;
use crate::wording::status;

#[napi]
pub struct Plugin {
    pub(crate) core: Rc<RefCell<plugin::Plugin>>,
}

#[napi]
impl Plugin {
    /// `config` is the entry's `config:` block, as JSON.
    #[napi(constructor, catch_unwind)]
    pub fn new(config: String) -> Self {
        // The shim reports a panic in one line; Rust's own report would repeat it at every step.
        std::panic::set_hook(Box::new(|_| {}));
        let config = serde_json::from_str(&config).unwrap_or(Value::String(config));
        Self { core: Rc::new(RefCell::new(plugin::Plugin::load(&config))) }
    }

    #[napi(getter, catch_unwind)]
    pub fn enabled(&self) -> bool {
        self.core.borrow().settings.enabled
    }

    #[napi(getter, catch_unwind)]
    pub fn logs(&self) -> bool {
        self.core.borrow().logs()
    }

    #[napi(getter, catch_unwind)]
    pub fn prompt_section(&self) -> Option<String> {
        self.core.borrow().prompt_section()
    }

    /// What `/cot-guard` answers when the settings, or else the environment, turn the plugin off.
    #[napi(catch_unwind)]
    pub fn disabled_answer(&self, locale: String) -> String {
        status::disabled(self.core.borrow().language(&locale), self.enabled())
    }

    /// `names` are the plugins that are loaded beside this one, and `copies` counts those of ours.
    #[napi(catch_unwind)]
    pub fn set_neighbours(&self, names: Vec<String>, copies: u32) {
        self.core.borrow_mut().set_neighbours(&names, copies);
    }

    /// Asking this first spares the shim a look at the locale.
    #[napi(catch_unwind)]
    pub fn has_new_warnings(&self) -> bool {
        self.core.borrow().has_new_warnings()
    }

    #[napi(catch_unwind)]
    pub fn take_new_warnings(&self, locale: String) -> Vec<String> {
        let language = self.core.borrow().language(&locale);
        self.core.borrow_mut().take_new_warnings(language)
    }

    /// Waits until the event log is on disk.
    #[napi(catch_unwind)]
    pub fn flush(&self) {
        self.core.borrow_mut().flush();
    }
}

/// The settings' JSON Schema.
#[napi(catch_unwind, ts_return_type = "Record<string, any>")]
pub fn settings_schema() -> Value {
    Settings::schema()
}
