//! A few short phrases over and over, in any order: "好。执行。好。（写）".

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::{Echoes, Stride};

/// Bytes that separate a filler from a sentence.
const SHORT: usize = 28;
/// A phrase said longer ago than this many bytes is not part of a chant that is going on.
const RECENT: usize = 1000;
/// Short phrases that come back in order from further than this many bytes are a verse redrafted.
const TIGHT: usize = 64;
/// Each filler counts as this many bytes, so that a chant is as many fillers in any language.
const FILLER: usize = 8;
/// What a new phrase costs. A checklist has one for every few fillers, a chant one in dozens.
/// A short one may be the next filler to join the pool, and costs half.
const NEWS: usize = 6 * FILLER;
/// A score of fillers in the model's own voice; move lists and columns of values run far longer.
const BARS: Bars = Bars { rounds: 1, registers: [(104, 0), (1200, 0), (16_000, 0), (32_000, 0)] };

#[derive(Default)]
pub struct Chant {
    stretch: Stretch,
    /// What fillers in their old order have gained since the last news. If news follows they were
    /// a template, and it is taken back.
    routine: usize,
}

impl Watcher for Chant {
    fn watch(&mut self, stride: &Stride, _: &str) -> Option<Suspect> {
        for phrase in &stride.phrases {
            match phrase.distance {
                Some(TIGHT..RECENT) if phrase.in_order => {}
                Some(distance @ ..RECENT) if phrase.ordinal.is_none() && phrase.length <= SHORT => {
                    let points = if phrase.is_speech { FILLER } else { 1 };
                    self.routine = if phrase.in_order { self.routine + points } else { 0 };
                    self.stretch.gain(points, phrase.start, Echoes::one(distance));
                }
                Some(..RECENT) if phrase.ordinal.is_none() => self.stretch.lose(FILLER),
                _ => {
                    let news = if phrase.length <= SHORT { NEWS / 2 } else { NEWS };
                    self.stretch.lose(news + std::mem::take(&mut self.routine));
                }
            }
        }
        self.stretch.suspect(Shape::Chant, &BARS)
    }
}
