//! What the index reports about each stride of text, and all that the shapes know of it.

/// What one stride of text added.
#[derive(Default)]
pub struct Stride {
    pub start: usize,
    pub end: usize,
    pub characters: usize,
    /// Whether it holds any letter or digit.
    pub legible: bool,
    /// Characters that made a word not used in the last few lines, and in the last few pages.
    pub rare_words: usize,
    pub new_words: usize,
    /// Characters that ended a gram (16 letters or 4 ideographs) never seen before.
    pub new_grams: usize,
    /// How far back the other grams were last seen.
    pub echoes: Echoes,
    /// The longest of those distances.
    pub farthest: usize,
    pub phrases: Vec<Phrase>,
    pub numbers: Vec<Number>,
}

impl Stride {
    /// Numbers written in digits.
    pub fn figures(&self) -> usize {
        self.numbers.iter().filter(|number| number.in_digits).count()
    }
}

/// Distances in bytes back to where things were last said.
#[derive(Clone, Copy, Default)]
pub struct Echoes {
    pub count: usize,
    pub total: usize,
}

impl Echoes {
    pub fn one(distance: usize) -> Self {
        Self { count: 1, total: distance }
    }

    pub fn mean(self) -> usize {
        self.total / self.count.max(1)
    }
}

/// A clause, a sentence or a line, whichever ends first.
pub struct Phrase {
    pub start: usize,
    pub length: usize,
    /// The same for the same words, whatever their spacing and their number in a list.
    pub tag: u32,
    /// It is made of words, and is more than one value in a row of them ("up, up, left").
    pub is_speech: bool,
    /// The first or next number of a list, if it opens with one. That does not make it new.
    pub ordinal: Option<u32>,
    /// Bytes since it was last said, if it was.
    pub distance: Option<usize>,
    /// It follows the same phrase as it did then, as in a copy or a template.
    pub in_order: bool,
}

/// A number, beside the last one that came after the same text.
pub struct Number {
    pub end: usize,
    /// Chinese numerals are also parts of everyday words.
    pub in_digits: bool,
    pub change: Change,
}

#[derive(Clone, Copy)]
pub enum Change {
    Same,
    /// It rose by one, or moved as it did last time, which was this many bytes ago.
    Step(usize),
    /// Either the number or the text before it is news.
    Fresh,
}
