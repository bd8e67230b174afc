//! The same few thoughts in changing words: the sentences are new, and their parts are not.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::index::{Stride};
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;

/// What each new gram costs, against one for each character read.
const NEW_GRAM: usize = 1;
/// What each character of a new word costs.
const NEW_WORD: usize = 12;
/// What a number costs, in bytes: a calculation moves on without needing new words.
const FIGURE: usize = 40;
/// Bytes back to where the grams were last seen, on average. Under this, every line has the same
/// frame, as in a case analysis, and counts half; rewording draws on all that went before.
const TEMPLATE: usize = 300;
const BARS: Bars = Bars { rounds: 0, registers: [(2100, 0), (6000, 0), (16_000, 0), (32_000, 0)] };

#[derive(Default)]
pub struct Churn(Stretch);

impl Watcher for Churn {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        let bytes = stride.end - stride.start;
        let news = NEW_GRAM * stride.new_grams + NEW_WORD * stride.new_words;
        let rigid = stride.echoes.total < TEMPLATE * stride.echoes.count;
        self.0.gain(if rigid { bytes / 2 } else { bytes }, stride.start, stride.echoes);
        self.0.lose(news * bytes / stride.characters.max(1) + FIGURE * stride.figures());
        // A template that is filled in again and again is a procedure being carried out, and a
        // row of values is no thought at all.
        for phrase in stride.phrases.iter().filter(|phrase| phrase.in_order || !phrase.is_speech) {
            self.0.lose(phrase.length);
        }
        self.0.suspect(Shape::Churn, &BARS)
    }
}
