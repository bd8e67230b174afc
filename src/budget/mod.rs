//! Silence across steps, and the effort that feeds it.

mod effort;
mod reminders;

pub use effort::{Offer, Route};
pub use reminders::{Budget, Reminder, Rule, StepCounts};
