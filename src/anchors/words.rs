//! What a sentence is about, as a set of words.

use std::collections::BTreeSet;

use super::cues::EMPTY_WORDS;
use crate::progress::fingerprint;
use crate::text::is_han;

/// Letters of an English word that are kept, so that `closes` and `closed` are one word.
const STEM_BYTES: usize = 4;

/// Each Han character, and each run of other letters and digits.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    // Ranges of alphabets, kana and Hangul, as `is_alphanumeric` is slow outside ASCII.
    let in_word = |c| matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | 'À'..'\u{2000}' | 'ぁ'..='ヺ' | '가'..='힣');
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c| !(is_han(c) || in_word(c)));
        let end = text.find(|c| !in_word(c)).unwrap_or(text.len());
        let word;
        (word, text) = text.split_at(end.max(text.chars().next()?.len_utf8()));
        Some(word)
    })
}

/// Two for a word and one for a Han character, which is about half a word.
pub fn weight(word: &str) -> usize {
    if word.starts_with(is_han) { 1 } else { 2 }
}

/// The words of a text that carry content, each with its weight.
#[derive(Clone, Default)]
pub struct Gist(BTreeSet<(u64, usize)>);

impl Gist {
    pub fn of(text: &str) -> Self {
        let content = EMPTY_WORDS.replace_all(text.as_bytes(), b" ");
        let content = String::from_utf8_lossy(&content).to_ascii_lowercase();
        let stems = words(&content).map(|word| {
            let is_plain = word.bytes().all(|b| b.is_ascii_alphabetic());
            let stem = word.get(..STEM_BYTES).filter(|_| is_plain).unwrap_or(word);
            (fingerprint(stem), weight(word))
        });
        Self(stems.collect())
    }

    pub fn weight(&self) -> usize {
        self.0.iter().map(|&(_, weight)| weight).sum()
    }

    /// The weight of the words that both hold.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).map(|&(_, weight)| weight).sum()
    }

    /// Whether `other` holds at least two thirds of these words.
    pub fn is_within(&self, other: &Self) -> bool {
        self.weight() > 0 && self.shared(other) * 3 >= self.weight() * 2
    }
}
