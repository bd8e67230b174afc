//! One endless line of numbers, with or without a fixed step.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stretch::Stretch;
use crate::guard::stride::{Echoes, Stride};

/// Over a thousand numbers. Data that is written out for someone to use comes in rows long before.
const BARS: Bars = Bars { rounds: 0, registers: [(6000, 0); 4] };

#[derive(Default)]
pub struct Numerals(Stretch);

impl Watcher for Numerals {
    fn watch(&mut self, stride: &Stride, text: &str) -> Option<Suspect> {
        let read = &text[stride.start..stride.end];
        // Brackets make rows of a matrix, though it is written on one line.
        if stride.numbers.is_empty()
            || read.contains(|c: char| c.is_alphabetic() || "\n]".contains(c))
        {
            self.0.end();
        } else {
            self.0.gain(
                read.len(),
                stride.start,
                Echoes::one(read.len() / stride.numbers.len() + 1),
            );
        }
        self.0.suspect(Shape::Counter, &BARS)
    }

    fn keep(&self, suspect: &Suspect, _: &str) -> usize {
        suspect.start
    }
}
