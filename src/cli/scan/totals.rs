//! The sums of a scan.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::event::{Cause, Remedy};
use crate::replay::{Finding, Kind, Progress, Replayed};

#[derive(Default)]
pub struct Totals {
    pub sessions: u64,
    pub turns: u64,
    pub steps: u64,

    pub cuts: Tries,
    /// `None` for a cut that was recorded without its cause, and that a replay would not make.
    pub shapes: Vec<(Option<Cause>, u64)>,
    pub models: Vec<(Arc<str>, u64)>,
    pub remedies: BTreeMap<Remedy, Tries>,
    pub refused_summaries: u64,
    pub stops: u64,
    pub injected_tokens: u64,

    /// These and the rest are what the plugin did not act on.
    pub loops: u64,
    pub wasted_tokens: u64,
    pub overruns: u64,
    pub stalls: u64,
    pub silences: u64,

    pub days: BTreeMap<Date, Day>,
}

#[derive(Clone, Copy, Default)]
pub struct Tries {
    pub all: u64,
    pub with_progress: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Day {
    pub cuts: u64,
    pub loops: u64,
}

impl Totals {
    pub fn of(sessions: &[&Replayed], zone: &TimeZone) -> Self {
        let mut totals = Self::default();
        let mut models = HashMap::new();
        for session in sessions {
            totals.sessions += 1;
            totals.turns += session.turns;
            totals.steps += session.steps;
            totals.injected_tokens += session.injected_tokens;
            for finding in &session.findings {
                totals.count(finding, zone);
                if matches!(finding.kind, Kind::Cut(_)) {
                    *models.entry(&finding.model).or_default() += 1;
                }
            }
        }
        totals.models.extend(models.into_iter().map(|(model, cuts)| (Arc::clone(model), cuts)));
        totals.models.sort_by_key(|(model, cuts)| (Reverse(*cuts), Arc::clone(model)));
        totals.shapes.sort_by_key(|&(_, cuts)| Reverse(cuts));
        totals
    }

    fn count(&mut self, finding: &Finding, zone: &TimeZone) {
        let date = finding.time().map(|time| zone.to_datetime(time).date());
        match &finding.kind {
            Kind::Excess(excess) if excess.cause.is_overrun() => self.overruns += 1,
            Kind::Excess(excess) => {
                self.loops += 1;
                self.wasted_tokens += excess.wasted_tokens;
                if let Some(date) = date {
                    self.days.entry(date).or_default().loops += 1;
                }
            }
            Kind::Stall { .. } | Kind::MaxSteps { .. } => self.stalls += 1,
            Kind::Silence { .. } => self.silences += 1,
            Kind::RefusedSummary(_) => self.refused_summaries += 1,
            Kind::Stop { .. } => self.stops += 1,
            Kind::Cut(cut) => {
                self.cuts.add(cut.progress != Progress::None);
                if let Some(remedy) = cut.remedy {
                    self.remedies.entry(remedy).or_default().add(cut.progress == Progress::Next);
                }
                match self.shapes.iter_mut().find(|(cause, _)| *cause == cut.cause) {
                    Some((_, cuts)) => *cuts += 1,
                    None => self.shapes.push((cut.cause, 1)),
                }
                if let Some(date) = date {
                    self.days.entry(date).or_default().cuts += 1;
                }
            }
        }
    }
}

impl Tries {
    fn add(&mut self, progressed: bool) {
        self.all += 1;
        self.with_progress += u64::from(progressed);
    }
}
