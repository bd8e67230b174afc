//! Text in which nothing changes but numbers that advance by a fixed step.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::onset;
use crate::guard::stretch::Stretch;
use crate::guard::stride::{Change, Echoes, Stride};

/// What an unforeseeable number costs, in rounds. A worked table has one in every few rows.
const NEWS: usize = 8;
/// Honest enumerations give out after some dozens of lines, and fixtures after a hundred or two.
const BARS: Bars = Bars { rounds: 4, registers: [(1500, 6), (2600, 4), (5000, 100), (2000, 100)] };

#[derive(Default)]
pub struct Counter {
    stretch: Stretch,
    /// Where the last number that changed ended.
    last: usize,
    /// Bytes between the last two values of the number that advances.
    round: usize,
}

impl Watcher for Counter {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        let mut stepped = false;
        for number in &stride.numbers {
            match number.change {
                Change::Same => {}
                Change::Fresh => {
                    self.stretch.lose(NEWS * self.round + number.end - self.last);
                    self.last = number.end;
                }
                Change::Step(distance) => {
                    let bytes = distance.min(number.end - self.last);
                    self.stretch.gain(bytes, number.end, Echoes::one(distance));
                    (self.last, self.round, stepped) = (number.end, distance, true);
                }
            }
        }
        self.stretch.suspect(Shape::Counter, &BARS).filter(|_| stepped)
    }

    /// It takes three rounds to see a step. The first is kept, to the end of its phrase.
    fn keep(&self, suspect: &Suspect, text: &str) -> usize {
        let second = text.floor_char_boundary(suspect.start.saturating_sub(2 * suspect.unit));
        onset::of_phrase(text, second)
    }
}
