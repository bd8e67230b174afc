//! What a result holds that no earlier result did, line by line.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::cues::{NOISE, WORK_COUNT};
use super::fingerprint;
use super::recent::Recent;

/// More new numbers than this in one result are data, and are not followed one by one.
const MAX_FOLLOWED: usize = 512;
/// A word with a digit that is this long, and not all digits, is an id such as a hash.
const MIN_ID_BYTES: usize = 8;
/// A line that has numbered this many unlike calls in a row is the tool's own running count.
const TALLY_CALLS: u8 = 3;
const MAX_TALLIES: usize = 16;

#[derive(Default)]
pub struct Lines {
    /// Each line twice: with its numbers, and without.
    seen: Recent<(), 114_000>,
    trends: Recent<Trend, 3_500>,
    /// The wordings of lines that only count the calls.
    tallies: HashSet<u64>,
    results: u32,
}

/// A result, against those before it.
#[derive(Default)]
pub struct Reading {
    /// Its lines, whatever their order and noise.
    pub content: u64,
    /// The same, whatever their numbers too.
    pub outline: u64,
    pub distinct_lines: usize,
    pub noisy: bool,
    pub new_words: bool,
    pub new_numbers: bool,
    /// A number went further in the direction in which it has been going.
    pub moved: bool,
}

/// The values that one place in one line has had.
#[derive(Default)]
struct Trend {
    last: f64,
    low: f64,
    high: f64,
    changes: u32,
    records: u32,
    /// The result and the call that it was last in.
    last_in: (u32, u64),
    calls_numbered: u8,
}

impl Trend {
    /// A count of work breaks its record at most changes. A random number soon stops doing so.
    fn moves_to(&mut self, value: f64) -> bool {
        if self.changes == 0 {
            (self.low, self.high) = (value, value);
        } else if value == self.last {
            return false;
        }
        let record = self.changes == 0 || value < self.low || value > self.high;
        (self.last, self.low, self.high) = (value, self.low.min(value), self.high.max(value));
        self.changes += 1;
        self.records += u32::from(record);
        record && self.records * 3 > self.changes * 2
    }
}

impl Lines {
    /// `call` is the call's shape. `failed_with` is its arguments if it failed: a failure that
    /// only echoes their numbers, or has another id, is the same failure.
    pub fn read(&mut self, text: &str, call: u64, failed_with: Option<&str>) -> Reading {
        self.results += 1;
        let echoes: Option<HashSet<&[u8]>> = failed_with.map(|arguments| {
            let found =
                std::iter::successors(next_number(arguments.as_bytes()), |it| next_number(it.2));
            found.map(|it| it.1).collect()
        });
        let text = NOISE.replace_all(text.as_bytes(), b"");
        let mut reading = Reading { noisy: matches!(text, Cow::Owned(_)), ..Reading::default() };
        let mut times_seen = HashMap::<u64, u32>::default();
        let mut count = |key| *times_seen.entry(key).and_modify(|n| *n += 1).or_insert(1);
        let (mut wording, mut numbers, mut followed) = (Vec::new(), Vec::new(), Vec::new());
        for line in text.split(|&b| b == b'\n' || b == b'\r') {
            wording.clear();
            numbers.clear();
            let mut rest = line;
            while let Some((before, word, after)) = next_number(rest) {
                wording.extend_from_slice(before.trim_ascii());
                if !echoes.as_ref().is_some_and(|it| it.contains(word) || is_id(word)) {
                    numbers.push(word);
                }
                rest = after;
            }
            wording.extend_from_slice(rest.trim_ascii());
            let shape = fingerprint(&wording);
            if wording.is_empty() && numbers.is_empty() || self.tallies.contains(&shape) {
                continue;
            }
            let (exact, nth) = (fingerprint((shape, &numbers)), count(shape));
            if count(exact) > 1 {
                continue;
            }
            reading.distinct_lines += 1;
            reading.content = reading.content.wrapping_add(exact);
            if nth == 1 {
                reading.outline = reading.outline.wrapping_add(shape);
                reading.new_words |= self.seen.is_new(shape);
            }
            if !numbers.is_empty() && self.seen.is_new(exact) {
                reading.new_numbers = true;
                let room = MAX_FOLLOWED - followed.len();
                let places = numbers.iter().enumerate().take(room);
                followed.extend(places.map(|(place, word)| (line, shape, (nth, place), *word)));
            }
        }
        reading.outline = fingerprint((reading.outline, reading.distinct_lines));
        reading.moved = followed.len() == MAX_FOLLOWED && echoes.is_none();
        for (line, shape, place, word) in followed {
            let (trend, value) = (self.trends.entry(fingerprint((shape, place))), value(word));
            let (last_result, last_call) = trend.last_in;
            if last_result + 1 != self.results || value != trend.last + 1.0 {
                trend.calls_numbered = 0;
            } else if last_call != call && reading.new_words {
                trend.calls_numbered = TALLY_CALLS.min(trend.calls_numbered + 1);
            }
            if trend.calls_numbered == TALLY_CALLS && self.tallies.len() < MAX_TALLIES {
                self.tallies.insert(shape);
            }
            trend.last_in = (self.results, call);
            // Process ids and ports rise too, so in a failure a number must say what it counts.
            reading.moved |=
                trend.moves_to(value) && (echoes.is_none() || WORK_COUNT.is_match(line));
        }
        reading
    }
}

/// `text` split around its first word with a digit. `1,500`, `0.25`, `2024-03-01` and a UUID are one
/// word each.
fn next_number(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let digit = text.iter().position(u8::is_ascii_digit)?;
    let letters = text[..digit].iter().rev().take_while(|b| b.is_ascii_alphabetic()).count();
    let (before, text) = text.split_at(digit - letters);
    let joins = |at: usize| match text[at - 1..] {
        [b'0'..=b'9', b',' | b'.' | b'-', b'0'..=b'9', ..] => true,
        [_, b'-', ..] => at >= 8 && text[..8].iter().all(u8::is_ascii_hexdigit),
        _ => false,
    };
    let end = (1..text.len()).find(|&at| !(text[at].is_ascii_alphanumeric() || joins(at)));
    let (word, after) = text.split_at(end.unwrap_or(text.len()));
    Some((before, word, after))
}

fn is_id(word: &[u8]) -> bool {
    word.len() >= MIN_ID_BYTES && word.iter().any(u8::is_ascii_alphabetic)
}

/// A number that grows as the word does.
fn value(word: &[u8]) -> f64 {
    let word = String::from_utf8_lossy(word);
    let hexadecimal = word.strip_prefix("0x").and_then(|it| u64::from_str_radix(it, 16).ok());
    let decimal = || word.replace(|c: char| !c.is_ascii_digit() && c != '.', "").parse().ok();
    hexadecimal.map(|number| number as f64).or_else(decimal).unwrap_or_default()
}
