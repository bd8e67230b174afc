//! The findings of one log, some of which later steps can still change.

use std::sync::Arc;

use super::attempt::Position;
use super::finding::{Finding, Kind, Progress, RealCut};
use crate::event::{Event, Remedy, Stop};

#[derive(Default)]
pub struct Notes {
    pub findings: Vec<Finding>,
    /// Where, and by which model, the next finding is made.
    pub position: Position,
    pub model: Arc<str>,
    /// Steps without a conclusion that make a streak. The machine also speaks up before that.
    min_streak: u32,
    /// The findings that are still open, by their place in the list.
    silence: Option<usize>,
    stall: Option<usize>,
    cuts: Vec<usize>,
}

impl Notes {
    pub fn new(min_streak: u32) -> Self {
        Self { min_streak, ..Self::default() }
    }

    /// Returns the finding's place in the list.
    pub fn add(&mut self, kind: Kind) -> usize {
        let (Position { turn, step, time_ms }, at) = (self.position, self.findings.len());
        if matches!(kind, Kind::Cut(_)) {
            self.cuts.push(at);
        }
        self.findings.push(Finding { turn, step, time_ms, model: Arc::clone(&self.model), kind });
        at
    }

    /// Notes what the machine reports.
    pub fn event(&mut self, event: Event) {
        match event {
            Event::Recovered { .. } => {
                let mut progress = Progress::Next;
                while let Some(cut) = self.last_cut() {
                    cut.progress = std::mem::replace(&mut progress, Progress::Later);
                    self.cuts.pop();
                }
            }
            Event::NoConclusionStreak(reminder)
                if self.silence.is_none() && reminder.streak >= self.min_streak =>
            {
                self.silence = Some(self.add(Kind::Silence { steps: reminder.streak }));
            }
            Event::Stalled(stall) if self.stall.is_none() => {
                let kind = Kind::Stall { steps: stall.steps, same: stall.same, stopped: false };
                self.stall = Some(self.add(kind));
            }
            Event::Stopped(Stop::Stalled { steps }) => {
                // With a limit of one step, no nudge comes before the stop.
                let first = Kind::Stall { steps, same: Default::default(), stopped: true };
                match self.stall.map(|at| &mut self.findings[at].kind) {
                    Some(Kind::Stall { stopped, .. }) => *stopped = true,
                    _ => self.stall = Some(self.add(first)),
                }
            }
            Event::Stopped(Stop::MaxSteps { steps }) => {
                self.add(Kind::MaxSteps { steps });
            }
            _ => {}
        }
    }

    /// The request after the last cut differs from what that cut's row said.
    pub fn amend_remedy(&mut self, amend: fn(Remedy) -> Remedy) {
        if let Some(cut) = self.last_cut() {
            cut.remedy = cut.remedy.map(amend);
        }
    }

    /// The lengths of the streaks after a step. At 0, a streak is over.
    pub fn streaks(&mut self, (silent, stalled): (u32, u32)) {
        for (open, length) in [(&mut self.silence, silent), (&mut self.stall, stalled)] {
            match open.map(|at| &mut self.findings[at].kind) {
                Some(Kind::Silence { steps } | Kind::Stall { steps, .. }) if length > 0 => {
                    *steps = length;
                }
                _ => *open = None,
            }
        }
    }

    /// The user speaks or the turn ends, so no streak goes on and no cut can still be made good.
    pub fn close(&mut self) {
        (self.silence, self.stall) = (None, None);
        self.cuts.clear();
    }

    fn last_cut(&mut self) -> Option<&mut RealCut> {
        match &mut self.findings[*self.cuts.last()?].kind {
            Kind::Cut(cut) => Some(cut),
            _ => None,
        }
    }
}
