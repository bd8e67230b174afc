//! The state machine of one agent: events in, decisions out. It does no I/O and has no clock, so
//! the live plugin, `check`, `scan` and the tests all drive it alike.
//!
//! ```text
//! enter_turn → user_message → ┌▶ next_step → begin_reply → Reply::push… → interrupt | finish ┐
//!                             └──────── tool_result… | turn_stopping ◀───────────────────────┘ → idle
//! ```

mod ceiling;
mod command;
mod event;
mod ladder;
mod record;
mod reply;
mod session;
#[cfg(test)]
mod tests;
mod turn;

pub use command::Command;
pub use event::{Cause, Cut, Event, Stop};
pub use ladder::Rung;
pub use record::{Record, Switch};
pub use reply::Reply;
pub use session::{Finish, Opening, Report, Rewrite, Session};
pub use turn::Notice;
