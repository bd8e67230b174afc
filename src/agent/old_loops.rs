//! Finds where the loops in a finished text begin and end.

use std::collections::HashSet;
use std::sync::Arc;

use crate::config::Settings;
use crate::guard::{Allowance, Channel, Detector, Shape};

/// Bytes of new sentences that show that the model left its loop.
const RECOVERY_BYTES: usize = 200;

pub struct Search<'a> {
    pub settings: &'a Arc<Settings>,
    pub allowance: &'a Allowance,
}

impl Search<'_> {
    /// `text` with each loop left out, from its onset to where the model wrote something new again.
    /// With `spare_wanted`, repetition that may be the task stays.
    pub fn without_loops(&self, mut text: &str, channel: Channel, spare_wanted: bool) -> String {
        let mut kept = String::new();
        let mut first = true;
        while let Some(found) = Detector::new(self.settings, channel, self.allowance).advance(text)
            && found.shape != Shape::Transition
            && !(found.may_be_wanted && spare_wanted)
        {
            // A loop that is found again at once is the rest of the one before.
            if std::mem::take(&mut first) || found.keep >= RECOVERY_BYTES {
                kept += &text[..found.keep];
            }
            let (read, rest) = text.split_at(found.at);
            text = &rest[loop_length(read, rest)..];
        }
        kept + text
    }
}

/// How far into `rest` the sentences of `read` go on, whatever their numbers.
fn loop_length(read: &str, rest: &str) -> usize {
    const ENDS: [char; 7] = ['\n', '。', '！', '？', '.', '!', '?'];
    let unnumbered = |sentence: &str| sentence.trim().replace(|c: char| c.is_ascii_digit(), "");
    let seen: HashSet<_> = read.split_inclusive(ENDS).map(unnumbered).collect();
    let (mut end, mut at) = (0, 0);
    for sentence in rest.split_inclusive(ENDS) {
        at += sentence.len();
        let words = unnumbered(sentence);
        if !words.is_empty() && seen.contains(&words) {
            end = at;
        } else if at - end > RECOVERY_BYTES {
            break;
        }
    }
    end
}
