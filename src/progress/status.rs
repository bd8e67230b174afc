//! How the work behind a result stands: failed, finished, or still under way.

use super::ToolResult;
use super::call::{Call, Purpose};
use super::cues::{
    EXITED_BADLY, FAILURE, FINISHED, HOST_RUNNING, NOT_YET, PERCENT, STATUS_OVER, STATUS_UNDER_WAY,
    UNDER_WAY,
};

/// A tool reports how things stand at the start or the end of its result. The middle is content.
const END_BYTES: usize = 300;

pub struct Status {
    /// The host says so: the tool refused, or the command ended badly.
    pub surely_failed: bool,
    /// The host says so, or the result's words do.
    pub failed: bool,
    /// The result says that the work goes on.
    pub under_way: bool,
    /// The result does not say that the work is over, and is not a file's content.
    pub open: bool,
}

impl Status {
    pub fn of(result: &ToolResult, call: &Call) -> Self {
        let text = result.text.as_bytes();
        let head = &text[..text.len().min(END_BYTES)];
        let tail = &text[text.len().saturating_sub(END_BYTES)..];
        // A short file may be where a job writes its status.
        let is_content = match call.purpose {
            Purpose::Nothing | Purpose::Write | Purpose::ReadSource => true,
            Purpose::ReadFile => text.len() > END_BYTES,
            Purpose::Poll | Purpose::Other => false,
        };
        let says =
            |cue: &regex::bytes::Regex| !is_content && (cue.is_match(head) || cue.is_match(tail));
        let surely_failed = result.is_error || EXITED_BADLY.is_match(tail);
        let says_failed = says(&FAILURE);
        let failed = surely_failed || says_failed;
        // The report of a failed test may hold any word, `pending` too.
        let described = !(is_content || says_failed)
            && (says(&UNDER_WAY) || !failed && STATUS_UNDER_WAY.is_match(text));
        // The answer to a poll may well say "ok" or "3 of 10 done".
        let over = says(if call.purpose == Purpose::Poll { &STATUS_OVER } else { &FINISHED });
        let open = !(is_content || failed || over);
        Self {
            surely_failed,
            failed,
            under_way: described || open && says(&PERCENT) || says(&HOST_RUNNING) || says(&NOT_YET),
            open,
        }
    }
}
