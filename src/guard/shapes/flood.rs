//! Punctuation, white space or emoji without end: no letter or digit, in any order.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::{Echoes, Stride};

/// In characters. Rules and borders run to about 200 columns, and a drawing to thousands.
const BARS: Bars = Bars { rounds: 0, registers: [(190, 0), (800, 0), (3000, 0), (20_000, 0)] };

#[derive(Default)]
pub struct Flood(Stretch);

impl Watcher for Flood {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        if stride.legible {
            self.0.end();
        } else {
            self.0.gain(stride.characters, stride.start, Echoes::one(1));
        }
        self.0.suspect(Shape::Flood, &BARS)
    }

    fn keep(&self, suspect: &Suspect, text: &str) -> usize {
        text[..suspect.start].trim_end_matches(|c: char| !c.is_alphanumeric()).len()
    }
}
