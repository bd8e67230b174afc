//! The little that a session keeps from turn to turn, for `/cot-guard`.

use crate::event::{Action, Event};

/// What `/cot-guard on|off|observe` chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    On,
    Off,
    Observe,
}

#[derive(Default)]
pub struct Record {
    // These are restored from the session's log after a restart.
    pub switch: Option<Switch>,
    pub cuts: u32,
    pub removed_chars: usize,
    pub stops: u32,
    /// What the user was told of the last cut.
    pub last_cut: Option<String>,

    // These count from DSH's start.
    /// Cuts that progress followed.
    pub recovered: u32,
    pub anchors: usize,
    pub reminders: u32,
    pub nudges: u32,
    /// Cuts that were only observed.
    pub observed: u32,
    pub last_anchors: Vec<String>,
}

impl Record {
    pub fn count(&mut self, event: &Event, observed: bool) {
        match event {
            Event::Action(Action::Cut(_)) if observed => self.observed += 1,
            _ if observed => {}
            Event::Action(Action::Cut(cut)) => {
                self.cuts += 1;
                self.removed_chars += cut.read_chars.saturating_sub(cut.kept_chars);
            }
            Event::Action(Action::Cleaned { chars, .. }) | Event::FillersRemoved { chars } => {
                self.removed_chars += chars;
            }
            Event::Recovered { cuts, .. } => self.recovered += cuts,
            Event::Stopped(_) => self.stops += 1,
            Event::Anchors { count, .. } => self.anchors += count,
            Event::Stalled(_) => self.nudges += 1,
            Event::NoConclusionStreak(_) | Event::ReasoningOverBudget(_) => self.reminders += 1,
            Event::Action(_) | Event::Announced => {}
        }
    }
}
