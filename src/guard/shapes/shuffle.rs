//! A pool of whole sentences in random order.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::{Echoes, Stride};

/// A long sentence counts as no more than this many bytes, so a few of them prove nothing.
const MOST: usize = 60;
/// What a new phrase costs, in bytes. A review that draws its remarks from a small stock still
/// names something new every few sentences.
const NEWS: usize = 300;
/// A list may honestly be sorted two or three ways.
const BARS: Bars = Bars { rounds: 3, registers: [(300, 0), (3000, 0), (6000, 0), (12_000, 0)] };

#[derive(Default)]
pub struct Shuffle(Stretch);

impl Watcher for Shuffle {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        for phrase in &stride.phrases {
            match phrase.distance {
                None => self.0.lose(NEWS),
                // Drafts, refrains and templates repeat their sentences too, but in order.
                Some(_) if phrase.in_order || phrase.ordinal.is_some() || !phrase.is_speech => {}
                Some(distance) => {
                    self.0.gain(phrase.length.min(MOST), phrase.start, Echoes::one(distance));
                }
            }
        }
        self.0.suspect(Shape::Shuffle, &BARS)
    }
}
