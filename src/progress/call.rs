//! What a call asks for.

use serde_json::{Map, Value};

use super::cues::{
    ASKS_STATUS, INCIDENTAL_KEY, LOG_FILE, NO_OP, READING_COMMAND, READING_TOOL, SLEEP,
    SOURCE_FILE, TIMEOUT, WINDOW, WINDOW_KEY, WRITING_TOOL,
};
use super::{ToolResult, fingerprint};

/// DSH's tool for the model's own plan. Rewording a plan is not work.
const PLAN_TOOL: &str = "todo_write";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Nothing,
    Write,
    ReadSource,
    ReadFile,
    /// Asks after a job, or reads a log.
    Poll,
    Other,
}

/// Three fingerprints, from the strictest to the loosest, and what the call is for.
pub struct Call {
    /// Leaves out only labels and time limits.
    pub exact: u64,
    /// Also leaves out which part of a text is shown.
    pub subject: u64,
    /// Also leaves out every number.
    pub shape: u64,
    pub purpose: Purpose,
    pub sleeps: bool,
}

impl Call {
    pub fn of(result: &ToolResult) -> Self {
        let name = result.name;
        let mut arguments: Map<String, Value> = serde_json::from_str(result.arguments)
            .unwrap_or_else(|_| Map::from_iter([("command".into(), result.arguments.into())]));
        let command = arguments.remove("command").map(|command| match command {
            Value::String(command) => command,
            other => other.to_string(),
        });
        let command = command.as_deref().unwrap_or_default().as_bytes();
        // Beside a command, `description` is a label. Elsewhere it may be what the call writes.
        arguments.retain(|key, value| {
            !(INCIDENTAL_KEY.is_match(key.as_bytes()) && (!command.is_empty() || value.is_number()))
        });
        arguments.sort_keys();
        let (window, rest): (Map<_, _>, Map<_, _>) =
            arguments.into_iter().partition(|(key, _)| WINDOW_KEY.is_match(key.as_bytes()));
        let rest = Value::Object(rest).to_string().into_bytes();

        let mentions =
            |pattern: &regex::bytes::Regex| pattern.is_match(command) || pattern.is_match(&rest);
        let reads = READING_TOOL.is_match(name.as_bytes()) || READING_COMMAND.is_match(command);
        let asks_status = ASKS_STATUS.is_match(name.as_bytes()) || ASKS_STATUS.is_match(command);
        let purpose = if name == PLAN_TOOL || NO_OP.is_match(command) {
            Purpose::Nothing
        } else if WRITING_TOOL.is_match(name.as_bytes()) && command != b"view" {
            Purpose::Write
        } else if reads && mentions(&SOURCE_FILE) {
            Purpose::ReadSource
        } else if mentions(&LOG_FILE) {
            Purpose::Poll
        } else if reads {
            Purpose::ReadFile
        } else if asks_status && memchr::memmem::find(command, b"git ").is_none() {
            Purpose::Poll
        } else {
            Purpose::Other
        };

        let untimed = SLEEP.replace_all(command, b"");
        let untimed = TIMEOUT.replace_all(&untimed, b"");
        let whole = WINDOW.replace_all(&untimed, b"");
        let wording = |text: &[u8]| {
            fingerprint(text.iter().copied().filter(|b| !b.is_ascii_digit()).collect::<Vec<_>>())
        };
        Self {
            exact: fingerprint((name, &untimed, &rest, window)),
            subject: fingerprint((name, &whole, &rest)),
            shape: fingerprint((name, wording(&whole), wording(&rest))),
            purpose,
            sleeps: SLEEP.is_match(command),
        }
    }
}
