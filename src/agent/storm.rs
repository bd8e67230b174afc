//! A storm: one reply that makes the same calls over and over.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::progress::fingerprint;
use crate::text::{head, tail};

/// Calls in a row that were all made before in the reply. No healthy reply comes near it.
const LEAST_REPEATS: usize = 24;
/// A batch may be made twice more, as when files are read before and after an edit.
const ROUNDS: usize = 2;
/// Characters at each end of a message in which it can ask for a number of runs.
const END_CHARS: usize = 1500;

/// "Run it 30 times", "跑 30 遍".
static RUNS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?:^|[^0-9])([0-9]{1,3}) ?(?:times|runs|次|遍|回|轮)").expect("valid")
});

/// The largest number of runs that a message asks for.
pub fn asked_runs(message: &str) -> usize {
    let ends = [head(message, END_CHARS), tail(message, END_CHARS)];
    let counts = ends.into_iter().flat_map(|end| RUNS.captures_iter(end));
    counts.filter_map(|found| found[1].parse().ok()).max().unwrap_or(0)
}

#[derive(Default)]
pub struct Storm {
    made: HashSet<u64>,
    repeats: usize,
}

impl Storm {
    /// Counts a whole call, and returns whether the reply is now a storm.
    pub fn rages_with(&mut self, tool: &str, arguments: &str, asked_runs: usize) -> bool {
        let is_new = self.made.insert(fingerprint((tool, without_label(arguments))));
        self.repeats = if is_new { 0 } else { self.repeats + 1 };
        self.repeats > LEAST_REPEATS.max(self.made.len() * ROUNDS.max(asked_runs))
    }
}

/// The arguments around the `description` that DSH's tools show the user, which does nothing.
fn without_label(arguments: &str) -> (&str, &str) {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""description": ?"(?:[^"\\]|\\.)*""#).expect("valid"));
    let is_command = arguments.contains(r#""command":"#);
    match LABEL.find(arguments).filter(|_| is_command) {
        Some(label) => (&arguments[..label.start()], &arguments[label.end()..]),
        None => (arguments, ""),
    }
}
