//! Did this call bring the agent anything new, or change anything?

use super::call::{Call, Purpose};
use super::lines::Lines;
use super::recent::Recent;
use super::status::Status;
use super::{Sameness, ToolResult, fingerprint};

/// A repeat within this many calls is walking in a circle. A later one may be a second look.
const NEAR_CALLS: u32 = 16;
/// A result of fewer lines is an answer such as "ok", which many different calls share.
const MIN_CONTENT_LINES: usize = 3;
/// How DSH's tools start the error for arguments that fail their schema.
const INVALID_ARGUMENTS: &str = "invalid arguments";
/// Longer than any name of a tool or an argument; the rest would be someone's text.
const MAX_NAME_BYTES: usize = 64;

/// How sure it is that a step without news is wasted, in tenths of a step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Slight = 1,
    Half = 5,
    Full = 10,
}

pub enum Brought {
    News,
    /// What was known, with another time, process id or temporary path.
    Noise,
    Nothing(Weight, Sameness),
}

#[derive(Default)]
pub struct Memory {
    lines: Lines,
    /// How often each call was made.
    made: Recent<u32, 14_000>,
    /// The number of the call that last had each outcome.
    outcomes: Recent<u32, 14_000>,
    /// Pictures, whole results, and the looser fingerprints of calls.
    known: Recent<(), 57_000>,
    calls: u32,
    last_news: u32,
    last_change: u32,
}

impl Memory {
    /// `times_asked` is how often the user wants a call made.
    pub fn judge(
        &mut self,
        result: &ToolResult,
        call: &Call,
        status: &Status,
        times_asked: u32,
    ) -> Brought {
        self.calls += 1;
        let brought = if call.purpose == Purpose::Nothing {
            Brought::Nothing(Weight::Full, Sameness::NoOp)
        } else if let Some(complaint) = complaint(result) {
            // Changing the other arguments around a rejected one is no new attempt.
            if self.is_new(("rejection", result.name, complaint)) {
                Brought::News
            } else {
                let tool = plain_name(result.name);
                let argument = complaint.split('"').nth(1).and_then(plain_name);
                Brought::Nothing(Weight::Full, Sameness::InvalidArguments { tool, argument })
            }
        } else {
            self.compare(result, call, status, times_asked)
        };
        if matches!(brought, Brought::News) {
            self.last_news = self.calls;
        }
        brought
    }

    fn compare(
        &mut self,
        result: &ToolResult,
        call: &Call,
        status: &Status,
        times_asked: u32,
    ) -> Brought {
        let failed_with = status.failed.then_some(result.arguments);
        let read = self.lines.read(result.text, call.shape, failed_with);
        let made = self.made.entry(call.exact);
        *made += 1;
        let (new_call, asked_for) = (*made == 1, (2..=times_asked).contains(made));
        let outcome = fingerprint((call.exact, read.content, result.attachments));
        let last_had = std::mem::replace(self.outcomes.entry(outcome), self.calls);
        let new_pictures = result.attachments.iter().filter(|id| self.is_new(id)).count() > 0;
        let new_bytes = self.is_new(("bytes", result.text));
        let new_content = self.is_new(("content", read.content));
        let new_outline = self.is_new(("outline", call.shape, read.outline));
        let new_subject = self.is_new(("subject", call.subject));
        let new_shape = self.is_new(("shape", call.shape));
        let is_content = read.distinct_lines >= MIN_CONTENT_LINES;
        if new_subject && !status.failed && (call.purpose == Purpose::Write || !is_content) {
            self.last_change = self.calls;
        }

        let same = if status.failed { Sameness::Failure } else { Sameness::Calls };
        if asked_for && !result.is_error {
            Brought::News
        } else if last_had > 0 {
            match self.weight_of_repeat(last_had) {
                Weight::Full if read.noisy && new_bytes && !status.failed => Brought::Noise,
                weight => Brought::Nothing(weight, same),
            }
        } else if new_pictures || read.new_words || read.moved || new_call && read.new_numbers {
            Brought::News
        } else if !new_call {
            // Known lines in a new selection are news, as when a list gets shorter.
            if new_outline && !read.new_numbers {
                Brought::News
            } else if status.failed {
                Brought::Nothing(Weight::Full, same)
            } else {
                Brought::Nothing(Weight::Slight, Sameness::Waiting)
            }
        } else if result.is_error && new_shape {
            Brought::Nothing(Weight::Half, same)
        } else if status.failed && !new_shape {
            Brought::Nothing(Weight::Full, same)
        } else if call.purpose == Purpose::Poll && status.under_way && !new_shape {
            Brought::Nothing(Weight::Slight, Sameness::Waiting)
        } else if !new_subject || !new_shape && is_content && new_content {
            Brought::Nothing(Weight::Full, Sameness::Text)
        } else {
            // A new call with a known answer: another file written, another name not found.
            Brought::News
        }
    }

    /// A second pass over much earlier work gets more room, and most if something has changed
    /// since. A third pass gets none.
    fn weight_of_repeat(&self, last_had: u32) -> Weight {
        if last_had > self.last_news || self.calls - last_had <= NEAR_CALLS {
            Weight::Full
        } else if self.last_change > last_had {
            Weight::Slight
        } else {
            Weight::Half
        }
    }

    fn is_new(&mut self, value: impl std::hash::Hash) -> bool {
        self.known.is_new(fingerprint(value))
    }
}

/// What the tool held against the arguments.
fn complaint<'a>(result: &ToolResult<'a>) -> Option<&'a str> {
    let first_line = result.text.lines().next().filter(|_| result.is_error)?;
    Some(first_line.split_once(INVALID_ARGUMENTS)?.1)
}

/// `name`, if it can be repeated to the model without lending our voice to a tool's text.
fn plain_name(name: &str) -> Option<String> {
    let plain = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-.[]".contains(&b));
    (plain && (1..=MAX_NAME_BYTES).contains(&name.len())).then(|| name.to_owned())
}
