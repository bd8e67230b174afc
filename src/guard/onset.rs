//! Where a loop began. A streak starts only once the loop's phrases come round again, so this
//! walks back from there for as long as the text is made of what the loop is made of.

use std::collections::BTreeSet;

use super::Shape;
use super::character::{Kind, mix};
use super::cycle::Cycle;
use super::excerpt::{last_bytes, phrases, words};

/// The walk stops once it has passed this many more foreign pairs of words than the loop's own.
const GIVE_UP: isize = 24;
/// Bytes at the end of the text that show what the loop is made of.
const SAMPLE: usize = 4096;

/// How much of `text` is worth keeping, when its streak began at `start`. Only an exact cycle
/// reaches back before `floor`.
pub fn find(text: &str, shape: Shape, cycle: Option<Cycle>, start: usize, floor: usize) -> usize {
    let floor = text.ceil_char_boundary(floor);
    let pool_start =
        || floor + pool_start(&text[floor..], text.ceil_char_boundary(start).saturating_sub(floor));
    let second_copy = cycle.map(|cycle| text.ceil_char_boundary(text.len() - cycle.length));
    match (shape, second_copy) {
        (Shape::Flood, None) => text.trim_end_matches(|c: char| !c.is_alphanumeric()).len(),
        (_, Some(second_copy)) => second_copy,
        (Shape::Chant | Shape::Churn, _) => pool_start(),
        _ => first_repeat(text, pool_start()),
    }
}

/// The hash of each word of a phrase together with the word before it. Numbers are all alike.
fn pairs(phrase: &str) -> impl Iterator<Item = u64> {
    let spelt = words(phrase).filter(|word| !word.contains(|c| Kind::of(c).is_number()));
    let hashes = spelt.map(|word| word.bytes().fold(1, |hash, byte| mix(hash, byte.into())));
    let only_figures = words(phrase).next().is_some() && hashes.clone().next().is_none();
    let hashes = hashes.chain(only_figures.then_some(1));
    hashes.scan(0, |last, word| Some(mix(std::mem::replace(last, word), word)))
}

fn pool_start(text: &str, start: usize) -> usize {
    let known: BTreeSet<_> = phrases(last_bytes(&text[start..], SAMPLE)).flat_map(pairs).collect();
    let (mut onset, mut at, mut debt) = (start, start, 0);
    for phrase in phrases(&text[..start]).rev() {
        at -= phrase.len();
        let before = debt;
        debt += pairs(phrase).map(|pair| if known.contains(&pair) { -1 } else { 1 }).sum::<isize>();
        if debt < 0 && debt < before {
            (onset, debt) = (at, 0);
        } else if debt > GIVE_UP {
            break;
        }
    }
    onset
}

/// The first line or sentence from `start` on that says again what one since `start` has said.
/// Those before it may be the answer, or the distinct items of a list.
fn first_repeat(text: &str, start: usize) -> usize {
    let (mut said, mut at) = (BTreeSet::new(), start);
    for sentence in
        text[start..].split_inclusive(['\n', '。', '！', '？', '!', '?']).flat_map(split_at_stops)
    {
        let hash = pairs(sentence).reduce(mix);
        if hash.is_some_and(|hash| !said.insert(hash)) {
            return at;
        }
        at += sentence.len();
    }
    start
}

/// Splits after each full stop that ends a word, which leaves "12. " with its item.
fn split_at_stops(line: &str) -> impl Iterator<Item = &str> {
    let mut last = ' ';
    line.split_inclusive(move |c: char| std::mem::replace(&mut last, c).is_alphabetic() && c == '.')
}
