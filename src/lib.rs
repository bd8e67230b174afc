//! The core of dsh-cot-guard. Events go in and decisions come out.
//!
//! - [`agent`] is the state machine of one agent. It asks [`guard`] whether a block loops,
//!   [`anchors`] what a step established, [`progress`] whether the steps still get anywhere, and
//!   [`budget`] whether the model has been silent too long.
//! - [`config`] holds the settings, and [`wording`] all that is said to the model or the user.
//! - [`event`] is what the machine reports, [`record`] what a session keeps of that, and [`event_log`]
//!   writes it to disk. [`plugin`] is one load of the plugin.
//! - [`replay`] feeds the machine texts and session logs, for the commands in [`cli`].
//! - [`bindings`] is the only code that knows Node.

mod agent;
mod anchors;
// Public because napi registers no export in a test build, where the crate would count as dead code.
pub mod bindings;
mod budget;
mod cli;
mod config;
mod event;
mod event_log;
mod guard;
mod pattern;
mod plugin;
mod progress;
mod record;
mod replay;
mod text;
mod wording;
