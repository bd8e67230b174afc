//! Plain texts and session logs as events for the live state machine.

mod text;

pub use text::Sample;
