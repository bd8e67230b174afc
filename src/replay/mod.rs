//! Plain texts and session logs as events for the live state machine.
//!
//! A log passes through these stages. Parsing runs on all cores, and the machine on a thread of its own:
//!
//! ```text
//! input: batches of lines → record: parse → log: join into attempts → replayer: the machine → notes
//! ```

mod ahead;
mod attempt;
mod content;
mod deltas;
mod finding;
mod input;
mod json_text;
mod log;
mod log_file;
mod notes;
mod record;
mod replayer;
mod sample;
#[cfg(test)]
mod tests;

pub use content::Content;
pub use finding::{Excess, Finding, Kind, Progress, RealCut};
pub use input::{Batch, Fault, MAX_LINE_MIB};
pub use log_file::session_id;
pub use replayer::{Passage, Replayed, Replayer};
pub use sample::Sample;
