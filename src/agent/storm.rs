//! A storm: one reply that makes the same calls over and over.

use std::collections::HashSet;

use crate::pattern::patterns;
use crate::progress::fingerprint;
use crate::text::{head, tail};

/// Calls in a row that were all made before in the reply. No healthy reply comes near it.
const LEAST_REPEATS: usize = 24;
/// A batch may be made twice more, as when files are read before and after an edit.
const ROUNDS: usize = 2;
/// Characters at each end of a message in which it can ask for a number of runs.
const END_CHARS: usize = 1500;

patterns! {
    /// "Run it 30 times", "跑 30 遍".
    RUNS = r"(?:^|\D)(\d{1,3})\s?(?:times|runs|次|遍|回|轮)";
    LABEL = r#""description":\s?"(?:[^"\\]|\\.)*""#;
}

/// The largest number of runs that a message asks for.
pub fn asked_runs(message: &str) -> usize {
    let ends = [head(message, END_CHARS), tail(message, END_CHARS)];
    let counts = ends.into_iter().flat_map(|end| RUNS.captures_iter(end.as_bytes()));
    counts.filter_map(|found| str::from_utf8(&found[1]).ok()?.parse().ok()).max().unwrap_or(0)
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
    let is_command = arguments.contains(r#""command":"#);
    match is_command.then(|| LABEL.find(arguments.as_bytes())).flatten() {
        Some(label) => (&arguments[..label.start()], &arguments[label.end()..]),
        None => (arguments, ""),
    }
}
