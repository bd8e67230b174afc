//! The same few thoughts in changing words: the sentences are new, and their parts are not.
//!
//! Long and narrow reasoning looks much like this. What tells them apart is that it still needs a
//! new word now and then, and reaches back further than the last few paragraphs.

use std::ops::Range;

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, NEVER, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::Stride;

/// What each character of a new word costs. A new gram costs one, and a character read earns one.
const NEW_WORD: usize = 40;
/// What a number costs: a calculation moves on without needing new words.
const FIGURE: usize = 40;
/// Mean bytes back to where the grams were last seen, outside which text earns half. Nearer, each
/// line has the same frame, as in a case analysis. Further, earlier work is being checked.
const CIRCLING: Range<usize> = 300..2500;
/// In characters. Chains of names and symbols reuse their parts for pages, and get somewhere.
const BARS: Bars = Bars { rounds: 0, registers: [(2200, 0), (8000, 0), NEVER, NEVER] };

#[derive(Default)]
pub struct Churn(Stretch);

impl Watcher for Churn {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        let circling = CIRCLING.contains(&stride.echoes.mean());
        self.0.gain(stride.characters / if circling { 1 } else { 2 }, stride.start, stride.echoes);
        self.0.lose(stride.new_grams + NEW_WORD * stride.new_words + FIGURE * stride.figures());

        // A template that is filled in again and again is a procedure being carried out, and a
        // row of values is no thought at all.
        let routine = stride.phrases.iter().filter(|phrase| phrase.in_order || !phrase.is_speech);
        let bytes: usize = routine.map(|phrase| phrase.length).sum();
        self.0.lose(bytes * stride.characters / (stride.end - stride.start).max(1));
        self.0.suspect(Shape::Churn, &BARS)
    }
}
