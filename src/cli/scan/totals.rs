//! The sums of a scan.

use std::path::PathBuf;

use crate::replay::{Kind, Replayed};

#[derive(Default)]
pub struct Totals {
    pub sessions: u64,
    pub turns: u64,
    pub steps: u64,
    pub loops: u64,
    pub overruns: u64,
    pub saved_chars: u64,
    pub saved_tokens: u64,
    pub stalls: u64,
    pub silences: u64,
    pub cuts: u64,
    pub recovered: u64,
}

impl Totals {
    pub fn of(sessions: &[(PathBuf, Replayed)]) -> Self {
        let mut totals = Self { sessions: sessions.len() as u64, ..Self::default() };
        for (_, session) in sessions {
            totals.turns += session.turns;
            totals.steps += session.steps;
            session.findings.iter().for_each(|finding| totals.count(&finding.kind));
        }
        totals
    }

    fn count(&mut self, kind: &Kind) {
        match kind {
            Kind::Excess(excess) => {
                *if excess.cause.is_overrun() { &mut self.overruns } else { &mut self.loops } += 1;
                self.saved_chars += excess.saved_chars() as u64;
                self.saved_tokens += excess.saved_tokens;
            }
            Kind::Stall { .. } | Kind::MaxSteps { .. } => self.stalls += 1,
            Kind::Silence { .. } => self.silences += 1,
            Kind::Cut { recovered, .. } => {
                self.cuts += 1;
                self.recovered += u64::from(*recovered);
            }
        }
    }
}
