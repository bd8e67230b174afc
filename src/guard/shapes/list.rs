//! A numbered list that has run out of things to say, and numbers its old items again.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::{Echoes, Stride};

/// Bytes that separate an item from an entry in a key: "12. Positive sentiment.".
const SHORTEST: usize = 26;
/// Each item counts as this many bytes.
const ITEM: usize = 40;
/// What a new phrase costs: a list that adds something every few items is still a list.
const NEWS: usize = 5 * ITEM;
/// A dozen items in words; the steps of a puzzle's solution repeat for much longer.
const BARS: Bars = Bars { rounds: 1, registers: [(320, 0), (6000, 0), (8000, 0), (16_000, 0)] };

#[derive(Default)]
pub struct List {
    stretch: Stretch,
    /// Where the list began. Items from before that are steps or options that come with each entry.
    start: usize,
}

impl Watcher for List {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        for phrase in &stride.phrases {
            if phrase.ordinal == Some(1) {
                self.start = phrase.start;
            }
            let is_item = phrase.ordinal.is_some() && phrase.length >= SHORTEST;
            match phrase.distance {
                None => self.stretch.lose(NEWS),
                Some(distance)
                    if is_item && self.start + distance < phrase.start + phrase.length =>
                {
                    self.stretch.gain(ITEM, phrase.start, Echoes::one(distance));
                }
                Some(_) => {}
            }
        }
        self.stretch.suspect(Shape::Shuffle, &BARS)
    }

    /// A colon before a numbered list announces the model's own items, not a quotation.
    fn first(&self, _: &Suspect, _: &str) -> usize {
        0
    }

    fn keep(&self, suspect: &Suspect, _: &str) -> usize {
        suspect.start
    }
}
