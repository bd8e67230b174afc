//! The stall guard: steps that bring nothing new.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Serialize;
use serde_json::Value;

/// How many steps back a repeat counts. It separates walking in a circle from coming back to a
/// file much later.
const MEMORY_STEPS: u32 = 16;
/// Calls that take this long are waiting for something.
const WAITING_MS: u64 = 5000;
/// DSH prints `[status: running]` for a job; other tools spell it their own way, often as JSON.
static STILL_RUNNING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)status["' ]*[:=]["' ]*(running|pending|queued|in.progress)"#)
        .expect("valid")
});
/// How DSH's tools start the error for arguments that fail their schema.
const INVALID_ARGUMENTS: &str = "invalid arguments";
/// Bytes of reasoning that separate a whole thought had again from a habit such as "Next file."
const MIN_THOUGHT_BYTES: usize = 100;
/// Longer than any name of a tool or an argument; the rest would be someone's text.
const MAX_NAME_BYTES: usize = 64;

pub fn fingerprint(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

pub struct ToolResult<'a> {
    pub name: &'a str,
    /// Normally JSON.
    pub arguments: &'a str,
    pub text: &'a str,
    /// The ids of what is not text, such as pictures.
    pub attachments: &'a [String],
    pub is_error: bool,
    pub now_ms: u64,
}

impl ToolResult<'_> {
    /// The same for the same call, whatever its keys' order and the label that it shows the user.
    pub fn call_fingerprint(&self) -> u64 {
        let Ok(Value::Object(mut arguments)) = serde_json::from_str(self.arguments) else {
            return fingerprint((self.name, self.arguments));
        };
        if arguments.len() > 1 {
            arguments.swap_remove("description");
        }
        fingerprint((self.name, arguments))
    }

    /// What the tool held against the arguments.
    fn complaint(&self) -> Option<&str> {
        let first_line = self.text.lines().next().filter(|_| self.is_error)?;
        Some(first_line.split_once(INVALID_ARGUMENTS)?.1)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "same", rename_all = "kebab-case")]
pub enum Sameness {
    #[default]
    Calls,
    Reasoning,
    InvalidArguments {
        #[serde(skip)]
        tool: Option<String>,
        #[serde(skip)]
        argument: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stall {
    /// Steps in a row with nothing new.
    pub steps: u32,
    #[serde(flatten)]
    pub same: Sameness,
}

/// What the host knows when a step's calls are over.
pub struct StepEnd {
    pub now_ms: u64,
    /// One of the agent's jobs or subagents is alive.
    pub busy: bool,
    /// DSH's own repeat-tool-reminder speaks after this step.
    pub host_reminds: bool,
}

pub enum Verdict {
    GoOn,
    Nudge(Stall),
    Stop(Stall),
}

#[derive(Default)]
pub struct StallWatch {
    stall: Stall,
    /// The length of the stall at the last nudge.
    nudged: u32,
    step: u32,
    /// The step in which each outcome or thought was last seen.
    seen: HashMap<u64, u32>,
    current: Outcomes,
}

/// What the calls of the step under way have brought.
#[derive(Default)]
struct Outcomes {
    fingerprints: HashSet<u64>,
    calls: u32,
    waited: bool,
    rejection: Option<Sameness>,
}

impl StallWatch {
    /// A message that sets the agent's task.
    pub fn prompted(&mut self, _text: &str) {}

    /// Whether a call got the work anywhere. `began_ms` is when the step's calls started.
    pub fn saw(&mut self, result: &ToolResult, began_ms: u64) -> bool {
        let call = result.call_fingerprint();
        let new = !result.is_error && !self.seen.contains_key(&fingerprint((call, result.text)));
        let current = &mut self.current;
        current.calls += 1;
        current.waited |= result.now_ms.saturating_sub(began_ms) >= WAITING_MS
            || STILL_RUNNING.is_match(result.text.as_bytes());
        // Changing the other arguments around a rejected one is no new attempt.
        current.fingerprints.insert(match result.complaint() {
            Some(complaint) => {
                let argument = complaint.split('"').nth(1).and_then(plain_name);
                let tool = plain_name(result.name);
                current.rejection = Some(Sameness::InvalidArguments { tool, argument });
                fingerprint((result.name, complaint))
            }
            None => fingerprint((call, result.text)),
        });
        new
    }

    /// `limit` is `maxStalledSteps`.
    pub fn end_step(&mut self, end: StepEnd, limit: u32) -> Verdict {
        let reasoning = "";
        let Outcomes { fingerprints, calls, waited, rejection } = std::mem::take(&mut self.current);
        if calls > 0 {
            self.step += 1;
            let step = self.step;
            self.seen.retain(|_, seen| step - *seen <= MEMORY_STEPS);
            let mut is_new = |fingerprint| self.seen.insert(fingerprint, step).is_none();
            let new_outcomes = fingerprints.into_iter().filter(|&each| is_new(each)).count();
            let thought = reasoning.trim();
            let same_thought = thought.len() >= MIN_THOUGHT_BYTES && !is_new(fingerprint(thought));
            if new_outcomes > 0 && !same_thought {
                (self.stall, self.nudged) = (Stall::default(), 0);
            } else if !waited {
                let same = match new_outcomes {
                    0 => rejection.unwrap_or(Sameness::Calls),
                    _ => Sameness::Reasoning,
                };
                self.stall = Stall { steps: self.stall.steps + 1, same };
            }
        }
        if limit > 0 && self.stall.steps >= limit {
            Verdict::Stop(self.stall.clone())
        } else if self.nudge_due(limit, end.host_reminds) {
            Verdict::Nudge(self.stall.clone())
        } else {
            Verdict::GoOn
        }
    }

    pub fn steps(&self) -> u32 {
        self.stall.steps
    }

    /// Whether to nudge now, which happens at each quarter of `limit`. Where DSH's own reminder
    /// speaks, the nudge waits for the next step.
    pub fn nudge_due(&mut self, limit: u32, host_reminds: bool) -> bool {
        let quarter = (limit / 4).max(1);
        let due = limit > 0 && !host_reminds && self.stall.steps / quarter > self.nudged / quarter;
        if due {
            self.nudged = self.stall.steps;
        }
        due
    }
}

/// `name`, if it can be repeated to the model without lending our voice to a tool's text.
fn plain_name(name: &str) -> Option<String> {
    let plain = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-.[]".contains(&b));
    (plain && (1..=MAX_NAME_BYTES).contains(&name.len())).then(|| name.to_owned())
}
