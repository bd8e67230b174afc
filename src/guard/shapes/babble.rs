//! A chant that no punctuation splits into phrases: a handful of words and never another.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::Stride;

/// What each character of a new word costs, in bytes. Even a narrow argument needs a new word
/// every few lines.
const NEWS: usize = 48;
/// Bytes that separate a run-on from a sentence, or from a row of a truth table.
const RUN_ON: usize = 100;
/// Some sixty words in the model's own voice; a wide row of a table can hold more.
const BARS: Bars = Bars { rounds: 1, registers: [(450, 0), (1200, 0), (5000, 0), (16_000, 0)] };

#[derive(Default)]
pub struct Babble(Stretch);

impl Watcher for Babble {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        let punctuated =
            stride.phrases.iter().any(|phrase| phrase.length < RUN_ON || phrase.distance.is_some());
        // All echoes from one distance make a copy, which is left to the cycle.
        let copied = stride.farthest == stride.echoes.mean();
        if punctuated || copied || !stride.legible || stride.figures() > 0 {
            self.0.lose(2 * NEWS);
        } else {
            self.0.gain(stride.end - stride.start, stride.start, stride.echoes);
        }
        self.0.lose(NEWS * stride.rare_words);
        self.0.suspect(Shape::Chant, &BARS)
    }
}
