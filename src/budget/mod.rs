//! What goes wrong across steps: silence, circling, and the effort that feeds them.

mod effort;
mod reminders;
mod stall;

pub use effort::{Effort, Offer, Route};
pub use reminders::{Budget, Reminder, Rule, StepCounts};
pub use stall::{Sameness, Stall, StallWatch, ToolResult, fingerprint};
