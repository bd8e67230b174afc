//! The net under the other shapes: a long stretch of any kind that adds next to nothing, such as
//! a cycle that slips a little each time round.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::Stride;

/// What each new gram costs, in bytes. A template with one new word in 300 bytes stays clear.
const NEWS: usize = 24;
/// Four copies and more, since code and essays are honestly drafted three times.
const BARS: Bars = Bars { rounds: 3, registers: [(2000, 0), (5000, 0), (6000, 0), (8000, 0)] };

#[derive(Default)]
pub struct Rut(Stretch);

impl Watcher for Rut {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        self.0.gain(stride.end - stride.start, stride.start, stride.echoes);
        self.0.lose(NEWS * stride.new_grams);
        // Rows of a grid are made of few grams, and yet each row may be new.
        for phrase in stride.phrases.iter().filter(|phrase| phrase.distance.is_none()) {
            self.0.lose(2 * phrase.length);
        }
        self.0.suspect(Shape::Shuffle, &BARS)
    }
}
