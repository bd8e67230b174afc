//! One turn, and the one policy that decides what is said between its steps.

use super::event::{Cause, Event, Stop};
use super::ladder::{Ladder, Rung};
use crate::anchors::Pool;
use crate::budget::{Budget, Reminder, Rule, StepCounts};
use crate::config::Settings;
use crate::guard::Channel;
use crate::progress::{StallWatch, StepEnd, ToolResult, Verdict, fingerprint};
use crate::wording::stall;
use crate::wording::{Language, model};

/// One message to the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    /// A line for the host's list of messages.
    pub summary: String,
}

#[derive(Default)]
pub(super) struct Turn {
    pub number: u32,
    /// Steps so far.
    pub steps: u32,
    /// The user has written in this turn.
    pub prompted: bool,
    pub course: Course,
    pool: Pool,
    /// The step that ended last, until the boundary after it has had its say.
    step: Option<Step>,
}

/// All that a new message from the user starts afresh.
#[derive(Default)]
pub(super) struct Course {
    pub ladder: Ladder,
    budget: Budget,
    stall: StallWatch,
    steps: u32,
    asked_for_answer: bool,
    /// The coming step follows a second cut without progress.
    relapsed: bool,
    /// The next request is answered with this instead of the model.
    pub stop: Option<Stop>,
    /// A stop was reported. One that is only observed would otherwise be reported at every step.
    stopped: bool,
}

pub(super) struct Step {
    pub reasoning: String,
    pub text: String,
    pub called: bool,
    pub resume: Option<Resume>,
    pub ended_ms: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Resume {
    pub cause: Cause,
    pub channel: Channel,
    pub rung: Rung,
}

/// What the session knows at a boundary.
pub(super) struct Boundary<'a> {
    pub settings: &'a Settings,
    pub language: Language,
    /// The turn ends unless we speak.
    pub stopping: bool,
    /// DSH's own repeat-tool-reminder speaks at this boundary.
    pub host_reminds: bool,
    /// The anchors as a model wrote them.
    pub written: Option<&'a str>,
}

/// What a boundary decided.
#[derive(Default)]
pub(super) struct Said {
    pub notice: Option<Notice>,
    pub anchors: Vec<String>,
    pub events: Vec<Event>,
}

impl Turn {
    pub fn new(number: u32) -> Self {
        Self { number, ..Self::default() }
    }

    /// The user's own words outrank whatever we were about to say.
    pub fn start_afresh(&mut self) {
        self.course = Course::default();
        self.step = None;
    }

    pub fn commit(&mut self, step: Step, settings: &Settings) -> Option<Event> {
        self.steps += 1;
        let course = &mut self.course;
        course.steps += 1;
        course.relapsed = step.resume.is_some_and(|resume| resume.rung.resume > 1);
        let counts = StepCounts::of(&step.reasoning, &step.text);
        course.budget.count(counts, settings);
        // A remark beside a call that was made before must be new itself, or the two would renew
        // the count for ever.
        let replied = step.resume.is_none()
            && counts.visible_chars > 0
            && (!step.called
                || counts.concludes(settings) && course.ladder.is_new(fingerprint(&step.text)));
        if step.resume.is_none() {
            course.ladder.step_passed();
        }
        self.step = Some(step);
        replied.then(|| self.progress())?
    }

    pub fn tool_result(&mut self, result: &ToolResult, settings: &Settings) -> Option<Event> {
        if settings.enable_tool_inject {
            self.pool.saw_tool_text(result.text);
        }
        let began_ms = self.step.as_ref().map_or(result.now_ms, |step| step.ended_ms);
        self.course.stall.saw(result, began_ms).then(|| self.progress())?
    }

    pub fn wants_low_effort(&self, settings: &Settings) -> bool {
        self.course.relapsed || self.course.budget.is_silent(settings)
    }

    /// The reasoning that anchors would be taken from at the coming boundary.
    pub fn anchor_source(&self, settings: &Settings, stopping: bool) -> Option<&str> {
        self.step.as_ref()?.anchor_source(settings, stopping)
    }

    pub fn boundary(&mut self, at: &Boundary) -> Said {
        let mut said = Said::default();
        // A tool that ends the turn has had the last word, unless another plugin adds a step.
        let Some(step) = self.step.take_if(|step| !(at.stopping && step.called)) else {
            return said;
        };
        let Boundary { settings, language, .. } = *at;
        let course = &mut self.course;
        let counts = StepCounts::of(&step.reasoning, &step.text);
        let goes_on = step.called || step.resume.is_some();
        let unanswered = at.stopping
            && !goes_on
            && counts.visible_chars == 0
            && counts.reasoning_chars > 0
            && settings.enable_think_budget
            && !std::mem::replace(&mut course.asked_for_answer, true);
        if !(goes_on || unanswered) {
            return said;
        }

        let end = StepEnd { now_ms: step.ended_ms, busy: false, host_reminds: at.host_reminds };
        let (verdict, tool_calls) = (course.stall.end_step(end, settings.max_stalled_steps), 0);
        if let Some(stop) = course.limit_reached(&verdict, settings) {
            course.stop = Some(stop);
            if !std::mem::replace(&mut course.stopped, true) {
                said.events.push(Event::Stopped(stop));
            }
            // Without a notice the host would end the turn before the user is told why.
            said.notice = at.stopping.then(|| model::ending(language));
            return said;
        }

        let mut parts = Vec::new();
        let mut background = Vec::new();
        if let Some(Resume { cause, channel, rung }) = step.resume {
            parts.push(model::resume(language, cause, channel, rung));
            if cause.is_overrun() {
                background.push(model::last_thoughts(language, &step.reasoning));
            }
        }
        if let Verdict::Nudge(stall) = verdict {
            parts.push(stall::nudge(language, &stall));
            said.events.push(Event::Stalled(stall));
        }
        let reminder = Reminder { streak: course.budget.streak(), counts, tool_calls };
        if unanswered {
            parts.push(model::ask_for_answer(language, &settings.reminder_tag));
            said.events.push(Event::NoConclusionStreak(reminder));
        } else if let Some(rule) = course.budget.due(course.steps, counts, settings) {
            parts.push(model::reminder(language, &settings.reminder_tag, rule, &reminder));
            said.events.push(match rule {
                Rule::Streak => Event::NoConclusionStreak(reminder),
                Rule::Length => Event::ReasoningOverBudget(reminder),
            });
        }
        if let Some(reasoning) = step.anchor_source(settings, at.stopping) {
            said.anchors = match at.written {
                Some(answer) if model::says_none(answer) => Vec::new(),
                written => written
                    .map(|answer| self.pool.take_written(answer, settings))
                    .filter(|anchors| !anchors.is_empty())
                    .unwrap_or_else(|| self.pool.take(reasoning, settings)),
            };
        }
        if !said.anchors.is_empty() {
            background.insert(0, model::anchors(language, &said.anchors));
            let chars = said.anchors.iter().map(|anchor| anchor.chars().count()).sum();
            said.events.push(Event::Anchors { count: said.anchors.len(), chars });
        }
        said.notice = parts.into_iter().chain(background).reduce(|all, part| Notice {
            text: all.text + "\n\n" + &part.text,
            summary: all.summary,
        });
        said
    }

    fn progress(&mut self) -> Option<Event> {
        let cuts = self.course.ladder.renew();
        (cuts > 0).then_some(Event::Recovered { cuts })
    }
}

impl Course {
    pub fn streaks(&self) -> (u32, u32) {
        (self.budget.streak(), self.stall.steps())
    }

    fn limit_reached(&self, verdict: &Verdict, settings: &Settings) -> Option<Stop> {
        let reached = |count, limit| limit > 0 && count >= limit;
        if let Verdict::Stop(stall) = verdict {
            Some(Stop::Stalled { steps: stall.steps })
        } else {
            reached(self.steps, settings.max_steps_per_turn)
                .then_some(Stop::MaxSteps { steps: self.steps })
        }
    }
}

impl Step {
    fn anchor_source(&self, settings: &Settings, stopping: bool) -> Option<&str> {
        let goes_on = self.resume.is_some() || self.called && !stopping;
        let wanted = settings.enable_tool_inject && settings.max_anchors > 0;
        (goes_on && wanted).then_some(&self.reasoning)
    }
}
