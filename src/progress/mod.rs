//! The stall guard: steps that bring nothing new and change nothing.
//!
//! [`news`] judges each call. This file adds up the steps without news, and decides when to nudge
//! and when to stop. `docs/stalls.md` has the rules.

mod call;
mod cues;
mod lines;
mod news;
mod recent;
mod status;
mod task;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, Hash};

use serde::Serialize;

use call::{Call, Purpose};
use news::{Brought, Memory, Weight};
use status::Status;
use task::Task;

/// While the host reports a live job or subagent, a stall must also last this long.
const BUSY_MS: u64 = 30 * 60 * 1000;
/// A call that takes this long and reports no end may have been waiting.
const SLOW_MS: u64 = 2000;
/// The steps after a sleep or a poll, in which the agent looks for what it waits for.
const STEPS_AFTER_WAIT: u32 = 2;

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

/// What repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "same", rename_all = "kebab-case")]
pub enum Sameness {
    #[default]
    Calls,
    Failure,
    /// Other parts of a text that has been read.
    Text,
    NoOp,
    Waiting,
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
    task: Task,
    memory: Memory,
    step: Step,
    run: Run,
    /// Steps that still count as part of the last wait.
    wait_lasts: u32,
    /// Nudges in this turn.
    nudges: u64,
}

/// What the calls of the step under way have brought.
#[derive(Default)]
struct Step {
    news: bool,
    /// The most harmless of its calls without news.
    repeat: Option<(Weight, Sameness)>,
    waits: bool,
    /// A result leaves open whether the work is over.
    open: bool,
}

/// The steps since the last news.
#[derive(Default)]
struct Run {
    stall: Stall,
    since_ms: Option<u64>,
    /// The sum of their [`Weight`]s.
    weight: u64,
    /// The quarter of the limit at which the last nudge came.
    nudged: u64,
}

impl StallWatch {
    /// A message that sets the agent's task.
    pub fn prompted(&mut self, text: &str) {
        self.task.read(text);
    }

    /// Whether a call got the work anywhere. `began_ms` is when the step's calls started.
    pub fn saw(&mut self, result: &ToolResult, began_ms: u64) -> bool {
        let call = Call::of(result);
        let status = Status::of(result, &call);
        let brought = self.memory.judge(result, &call, &status, self.task.times);
        let step = &mut self.step;
        let looks = matches!(call.purpose, Purpose::Poll | Purpose::ReadFile | Purpose::Other);
        let like_a_poll = call.purpose == Purpose::Poll
            || matches!(brought, Brought::Noise)
            || result.now_ms.saturating_sub(began_ms) >= SLOW_MS;
        step.open |= status.open;
        step.waits |= call.sleeps
            || status.under_way
            || status.open && like_a_poll
            || self.task.asks_to_wait && looks && !result.is_error;
        let repeat = match brought {
            Brought::News => {
                step.news = true;
                return !status.surely_failed;
            }
            Brought::Noise => (Weight::Full, Sameness::Calls),
            Brought::Nothing(weight, same) => (weight, same),
        };
        step.repeat = step.repeat.take().into_iter().chain([repeat]).min_by_key(|it| it.0);
        false
    }

    /// `limit` is `maxStalledSteps`. A step without calls neither counts nor resets.
    pub fn end_step(&mut self, end: StepEnd, limit: u32) -> Verdict {
        let step = std::mem::take(&mut self.step);
        let waits = step.waits || end.busy && step.open;
        if step.news {
            (self.run, self.wait_lasts) = (Run::default(), 0);
        } else if let Some(repeat) = step.repeat {
            let waiting = waits || self.wait_lasts > 0;
            self.wait_lasts =
                if waits { STEPS_AFTER_WAIT } else { self.wait_lasts.saturating_sub(1) };
            let (weight, same) = if waiting { (Weight::Slight, Sameness::Waiting) } else { repeat };
            self.run.weight += weight as u64;
            self.run.stall = Stall { steps: self.run.stall.steps + 1, same };
        }
        if limit == 0 {
            return Verdict::GoOn;
        }
        let quarters = self.run.weight * 4 / (u64::from(limit) * Weight::Full as u64);
        let since_ms = *self.run.since_ms.get_or_insert(end.now_ms);
        let spared = end.busy && end.now_ms.saturating_sub(since_ms) < BUSY_MS;
        if quarters >= 4 && !spared {
            Verdict::Stop(self.run.stall.clone())
        } else if !end.host_reminds && self.nudge_due(quarters.min(3), limit) {
            Verdict::Nudge(self.run.stall.clone())
        } else {
            Verdict::GoOn
        }
    }

    pub fn steps(&self) -> u32 {
        self.run.stall.steps
    }

    /// A nudge comes at each quarter of the limit. A turn that has got out of stalls before is
    /// left alone for longer, but is always warned before it is stopped.
    fn nudge_due(&mut self, quarters: u64, limit: u32) -> bool {
        let Run { stall, nudged, .. } = &mut self.run;
        // Advice on how to wait saves most when it comes early.
        let early = self.nudges == 0 && stall.same == Sameness::Waiting && stall.steps > limit / 2;
        let quarters = quarters.max(early.into());
        let due = quarters > *nudged && quarters >= self.nudges.min(3);
        if due {
            *nudged = quarters;
            self.nudges += 1;
        }
        due
    }
}
