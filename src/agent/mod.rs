//! The state machine of one agent: [`Session::handle`] takes an [`Input`] and returns [`Output`]s. It
//! does no I/O and has no clock, so the live plugin, `check`, `scan` and the tests all drive it alike.
//!
//! ```text
//! Turn → Message → ┌▶ StepEnded → Boundary → Request → chunks… → Finish ┐
//!                  └───────── ToolResult… | RequestFailed ◀─────────────┘ → Idle
//! ```
//!
//! `session` hands each input to the file whose job it is: `stream` for a reply and `cut` for one
//! that may not stand, `boundary` for what is said between steps, `route` for the model and its
//! sampling, `history` for old loops, and `command` for `/cot-guard`.

mod answer;
mod boundary;
mod ceiling;
mod command;
mod cut;
mod history;
mod input;
mod ladder;
mod old_loops;
mod output;
mod refine;
mod reply;
mod route;
mod session;
mod storm;
mod stream;
mod summary;
#[cfg(test)]
mod tests;
mod turn;

pub use input::{Adapter, Author, BlockKind, Ending, Input, Place};
pub use output::Output;
pub use session::Session;
