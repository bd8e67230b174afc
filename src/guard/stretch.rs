//! A running score of repetition against news, which also knows where the repetition began.

use super::Shape;
use super::judge::{Bars, Suspect};
use super::stride::Echoes;

/// Repetition adds to the score and news takes from it. At zero the stretch is over.
#[derive(Default)]
pub struct Stretch {
    score: usize,
    peak: usize,
    start: usize,
    echoes: Echoes,
}

impl Stretch {
    pub fn gain(&mut self, points: usize, start: usize, echoes: Echoes) {
        if self.score == 0 {
            *self = Self { start, ..Self::default() };
        }
        self.score += points;
        self.echoes.count += echoes.count;
        self.echoes.total += echoes.total;
    }

    pub fn lose(&mut self, points: usize) {
        self.score = self.score.saturating_sub(points);
    }

    pub fn end(&mut self) {
        self.score = 0;
    }

    /// A stretch is a suspect only at its peak: below that, the text has begun to move on.
    pub fn suspect(&mut self, shape: Shape, bars: &'static Bars) -> Option<Suspect> {
        self.peak = self.peak.max(self.score);
        (self.score > 0 && self.score == self.peak).then(|| Suspect {
            shape,
            start: self.start,
            evidence: self.score,
            unit: self.echoes.mean(),
            bars,
        })
    }
}
