//! A cycle of steps that only their numbers tell apart: fill, pour, empty, fill, pour, empty.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::character::mix;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stride::Stride;

/// The longest cycle, in steps. Longer ones hold enough text for the other shapes.
const STEPS: usize = 16;
/// A rota honestly goes round for a page or two, and so does a simulation before it is seen to cycle.
const BARS: Bars = Bars { rounds: 3, registers: [(5000, 0), (5000, 0), (5000, 0), (8000, 0)] };

#[derive(Clone, Copy, Default)]
struct Step {
    hash: u64,
    start: usize,
}

#[derive(Default)]
pub struct Renumbered {
    open: Option<Step>,
    /// The latest first.
    closed: [Step; STEPS],
    /// For each length of cycle, where the steps began to repeat at that length.
    since: [Option<usize>; STEPS],
}

impl Renumbered {
    fn close(&mut self, step: Step, end: usize) -> Option<Suspect> {
        for (since, earlier) in self.since.iter_mut().zip(&self.closed) {
            *since = (earlier.hash == step.hash).then(|| since.unwrap_or(step.start));
        }
        let cycles = self.since.iter().zip(&self.closed);
        let longest = cycles
            .filter_map(|(since, earlier)| Some(((*since)?, step.start - earlier.start)))
            .min();
        self.closed.rotate_right(1);
        self.closed[0] = step;
        // One step over and over is the counter's, which knows how long a key of answers can be.
        let (start, unit) = longest.filter(|&(start, _)| self.since[0] != Some(start))?;
        Some(Suspect { shape: Shape::Counter, start, evidence: end - start, unit, bars: &BARS })
    }
}

impl Watcher for Renumbered {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        let mut suspect = None;
        for phrase in &stride.phrases {
            if phrase.ordinal.is_some()
                && let Some(step) = self.open.replace(Step { hash: 0, start: phrase.start })
            {
                suspect = self.close(step, phrase.start);
            }
            if let Some(step) = &mut self.open {
                step.hash = mix(step.hash, phrase.tag.into());
            }
        }
        suspect
    }

    fn keep(&self, suspect: &Suspect, _: &str) -> usize {
        suspect.start
    }
}
