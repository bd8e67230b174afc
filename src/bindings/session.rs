//! One agent's state machine. Inputs reach it by its number, through free functions, which cost a
//! third of a method call across N-API.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use foldhash::HashMap;
use napi::bindgen_prelude::Uint16Array;
use napi::{Error, Result};
use napi_derive::napi;

use super::plugin::Plugin;
use crate::agent::{self, Input, Output};
use crate::wording::Language;
use crate::{cli, plugin};

struct Machine {
    id: String,
    core: agent::Session,
    plugin: Rc<RefCell<plugin::Plugin>>,
    /// The array in which the shim gathers text. Reading it costs a fraction of passing a string.
    units: Weak<Uint16Array>,
    /// Those units as UTF-8.
    text: String,
}

impl Machine {
    fn push(&mut self, gathered: u32) -> Vec<Output> {
        let Some(units) = self.units.upgrade() else { return Vec::new() };
        let chars = char::decode_utf16(units[..gathered as usize].iter().copied());
        self.text.clear();
        self.text.extend(chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
        self.core.push(&self.text)
    }
}

#[derive(Default)]
struct Machines {
    by_number: HashMap<u32, Machine>,
    last_number: u32,
}

thread_local! {
    static MACHINES: RefCell<Machines> = RefCell::default();
}

fn with<T>(number: u32, act: impl FnOnce(&mut Machine) -> T) -> Option<T> {
    MACHINES.with_borrow_mut(|machines| machines.by_number.get_mut(&number).map(act))
}

/// Writes the reports among the outputs to the event log, and returns all as JSON, if there are any.
fn run(number: u32, act: impl FnOnce(&mut Machine) -> Vec<Output>) -> Option<String> {
    with(number, |machine| {
        let outputs = act(machine);
        for output in &outputs {
            if let Output::Report(report) = output {
                machine.plugin.borrow_mut().log(&machine.id, report);
            }
        }
        (!outputs.is_empty()).then(|| serde_json::to_string(&outputs).expect("outputs are maps"))
    })?
}

/// Takes an input as JSON, and returns the outputs as JSON, if there are any.
#[napi(catch_unwind)]
pub fn handle(session: u32, input: String) -> Result<Option<String>> {
    let input =
        serde_json::from_str(&input).map_err(|error| Error::from_reason(error.to_string()))?;
    Ok(run(session, |machine| machine.core.handle(input)))
}

/// As `handle`, for the `gathered` units of text in the session's array.
#[napi(catch_unwind)]
pub fn push(session: u32, gathered: u32) -> Option<String> {
    run(session, |machine| machine.push(gathered))
}

/// How many machines hold memory now.
#[napi(catch_unwind)]
pub fn live_sessions() -> u32 {
    MACHINES.with_borrow(|machines| machines.by_number.len() as u32)
}

/// Owns a machine, which lives until this is collected.
#[napi]
pub struct Session {
    #[napi(readonly)]
    pub number: u32,
    /// It is owned here, as a thread's locals outlive its JavaScript.
    _units: Rc<Uint16Array>,
}

impl Drop for Session {
    fn drop(&mut self) {
        // A session can be collected while its thread shuts down, after the machines have gone.
        let _ = MACHINES.try_with(|machines| machines.borrow_mut().by_number.remove(&self.number));
    }
}

#[napi]
impl Session {
    #[napi(constructor, catch_unwind)]
    pub fn new(plugin: &Plugin, id: String, locale: String, units: Uint16Array) -> Self {
        let units = Rc::new(units);
        let settings = Arc::clone(&plugin.core.borrow().settings);
        let core = agent::Session::new(settings, Language::of_locale(&locale));
        MACHINES.with_borrow_mut(|machines| {
            machines.last_number += 1;
            machines.by_number.insert(
                machines.last_number,
                Machine {
                    id,
                    core,
                    plugin: Rc::clone(&plugin.core),
                    units: Rc::downgrade(&units),
                    text: String::new(),
                },
            );
            Self { number: machines.last_number, _units: units }
        })
    }

    /// Carries the machine over to a plugin that was loaded again or, with none, detaches it.
    #[napi(catch_unwind)]
    pub fn configure(&self, plugin: Option<&Plugin>) {
        with(self.number, |machine| {
            if let Some(plugin) = plugin {
                machine.plugin = Rc::clone(&plugin.core);
            }
            machine
                .core
                .handle(Input::Configure(plugin.map(|it| Arc::clone(&it.core.borrow().settings))))
        });
    }

    /// This is a subagent, and `parent` the agent above it.
    #[napi(catch_unwind)]
    pub fn inherit(&self, parent: Option<&Session>) {
        let parent = parent.and_then(|parent| with(parent.number, |machine| machine.core.switch()));
        with(self.number, |machine| machine.core.handle(Input::Inherit { parent }));
    }

    /// The plugin's warnings, and those about the patch files of the profile in `folder`.
    #[napi(catch_unwind)]
    pub fn warnings(&self, folder: Option<String>) -> Vec<String> {
        let warnings = with(self.number, |machine| {
            let language = machine.core.language();
            let misplaced = folder.map(|folder| cli::settings_warnings(folder.as_ref(), language));
            [machine.plugin.borrow().warnings(language), misplaced.unwrap_or_default()].concat()
        });
        warnings.unwrap_or_default()
    }
}
