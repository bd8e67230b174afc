//! Numbers as people write them in a request: 1,000, 2k, 一百五十, two hundred and fifty.

use super::character::{Figure, Kind};

const SMALL_NUMBERS: [&str; 28] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
    "thirty",
    "forty",
    "fifty",
    "sixty",
    "seventy",
    "eighty",
    "ninety",
];

/// The number that `text` opens with, in digits, Chinese numerals or English words, and the rest.
fn number(text: &str) -> Option<(usize, &str)> {
    let (mut figure, mut rest) = (Figure::default(), text);
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let groups =
            matches!(c, ',' | '.') && after.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if Kind::of(c).is_number() {
            figure.push(c);
        } else if !groups || rest.len() == text.len() {
            break;
        }
        rest = after;
    }
    if rest.len() < text.len() {
        let value = figure.value() as usize;
        let thousands = rest.strip_prefix("k ").map(|rest| (value.saturating_mul(1000), rest));
        return thousands.or(Some((value, rest)));
    }
    let mut value = 0usize;
    loop {
        let from = if value > 0 { rest.trim_start_matches([' ', '-']) } else { rest };
        let (word, after) = from.split_at(from.bytes().take_while(u8::is_ascii_lowercase).count());
        if word.is_empty() {
            break;
        }
        value = match (word, SMALL_NUMBERS.iter().position(|&small| small == word)) {
            (_, Some(small @ 1..=20)) => value + small,
            (_, Some(tens @ 21..)) => value + (tens - 18) * 10,
            ("hundred", _) => value.clamp(1, 10_000) * 100,
            ("thousand", _) => value.clamp(1, 10_000) * 1000,
            ("dozen", _) => value.clamp(1, 10_000) * 12,
            ("and", _) if value >= 100 => value,
            _ => break,
        };
        rest = after;
    }
    (value > 0).then_some((value, rest))
}

/// Each number in a sentence that is in lower case, with the text before and after it.
pub fn of(sentence: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    let mut rest = sentence;
    std::iter::from_fn(move || {
        loop {
            let before = &sentence[..sentence.len() - rest.len()];
            if let Some((value, after)) = number(rest) {
                rest = after;
                return Some((before.trim_end(), value, after.trim_start()));
            }
            let letters = rest.bytes().take_while(u8::is_ascii_lowercase).count();
            rest = &rest[letters.max(rest.chars().next()?.len_utf8())..];
        }
    })
}
