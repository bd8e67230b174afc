//! The little that a session keeps from turn to turn.

use super::event::{Cause, Event};

/// What `/cot-guard on|off|observe` chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    On,
    Off,
    Observe,
}

#[derive(Default)]
pub struct Record {
    pub switch: Option<Switch>,
    pub cuts: u32,
    /// Cuts that progress followed.
    pub recovered: u32,
    pub removed_chars: usize,
    pub anchors: usize,
    pub reminders: u32,
    pub nudges: u32,
    pub stops: u32,
    /// Cuts that were only observed.
    pub observed: u32,
    /// The cause of the last cut, and the start of what it removed.
    pub last_cut: Option<(Cause, String)>,
    pub last_anchors: Vec<String>,
}

impl Record {
    pub fn count(&mut self, event: &Event, acted: bool) {
        match event {
            Event::Cut(_) if !acted => self.observed += 1,
            _ if !acted => {}
            Event::Cut(cut) => {
                self.cuts += 1;
                self.removed_chars += cut.read_chars - cut.kept_chars;
            }
            Event::Recovered { cuts } => self.recovered += cuts,
            Event::Stopped(_) => self.stops += 1,
            Event::Anchors { count, .. } => self.anchors += count,
            Event::Stalled(_) => self.nudges += 1,
            Event::NoConclusionStreak(_) | Event::ReasoningOverBudget(_) => self.reminders += 1,
        }
    }
}
