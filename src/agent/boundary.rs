//! Between two requests: the one policy that decides what is said to the model, in one message.

use super::input::Place;
use super::output::Output;
use super::refine;
use super::session::Session;
use super::turn::{Next, Resume, Step, Stopping};
use crate::budget::{Reminder, Rule, StepCounts};
use crate::event::{Cause, Event, Remedy, Stop};
use crate::progress::{StepEnd, ToolResult, Verdict};
use crate::record::Switch;
use crate::wording::model::{self, Notice};
use crate::wording::{stall, user};

impl Session {
    pub(super) fn tool_result(&mut self, result: &ToolResult) {
        let is_off = self.switch() == Switch::Off;
        let Some(turn) = self.turn.as_mut().filter(|_| !is_off) else { return };
        if self.settings.enable_tool_inject {
            turn.pool.saw_tool_text(result.text);
        }
        let began_ms = turn.step.as_ref().map_or(result.now_ms, |step| step.ended_ms);
        if turn.course.stall.saw(result, began_ms) {
            self.progress();
        }
    }

    pub(super) fn request_failed(&mut self, context_full: bool) {
        self.reply = None;
        if context_full {
            self.bad_summaries = 0;
        }
        let language = self.language();
        let turn = self.turn();
        let discarded =
            |step: &Step| matches!(step.next, Next::Resume(Resume { discarded: true, .. }));
        match turn.course.stop {
            Some(Stopping::Told(stop)) => {
                self.outputs.push(Output::Fail { message: user::failure(language, stop) })
            }
            Some(Stopping::Due(_)) => self.outputs.push(Output::Retry),
            _ if turn.step.as_ref().is_some_and(discarded) => self.outputs.push(Output::Retry),
            _ => self.retry_on_own_route(),
        }
    }

    pub(super) fn step_ended(&mut self, place: Place) {
        self.reply = None;
        self.outputs.append(&mut self.deferred);
        let Some(step) = self.turn.as_ref().and_then(|turn| turn.step.as_ref()) else { return };
        if !self.acts() {
            return;
        }
        if matches!(step.next, Next::Resume(resume) if resume.cause != Cause::NoAnswer) {
            self.outputs.push(Output::ReadHistory { after: self.searched, asked: false });
        }
        if self.gives_anchors(step, place) {
            self.outputs
                .extend(refine::request(&step.reasoning, &self.settings).map(Output::Refine));
        }
    }

    pub(super) fn boundary(&mut self, place: Place, end: StepEnd) {
        self.outputs.append(&mut self.deferred);
        let (switch, language) = (self.switch(), self.language());
        let Some(turn) = &mut self.turn else { return };
        if let (Some(Stopping::Told(stop)), Place::Stopping) = (turn.course.stop, place) {
            return self.outputs.push(Output::Fail { message: user::failure(language, stop) });
        }
        // A tool that ends the turn has had the last word, unless another plugin adds a step.
        let ends_turn = |step: &Step| place == Place::Stopping && step.next == Next::Nothing;
        let Some(step) = turn.step.take_if(|step| !ends_turn(step)) else {
            // DSH also compacts when a request overflows, and then asks again with no step between.
            if turn.reasoning_lost
                && place == Place::Retry
                && switch == Switch::On
                && self.wants_anchors()
            {
                let notice = self.anchors("", true, None);
                self.say(notice);
            }
            return;
        };
        let refined = turn.refined.take();

        // A step that we cut is resumed even if the guard has been switched off since.
        let mut parts = Vec::new();
        let mut background = Vec::new();
        match step.next {
            Next::Resume(Resume { rung, .. }) if rung.remedy == Remedy::Retry => {
                return turn.course.exchange.we_said("");
            }
            Next::Resume(Resume { cause, channel, rung, discarded, .. }) => {
                parts.push(model::resume(language, cause, channel, rung, step.calls > 0));
                background.extend(model::hand_back(
                    language,
                    cause,
                    discarded,
                    &step.reasoning,
                    &step.text,
                ));
            }
            Next::AskToGoOn => {
                parts.push(model::go_on(language));
                self.report(Event::Announced);
            }
            Next::AskForAnswer | Next::Nothing => {}
        }
        if switch == Switch::Off {
            self.turn().start_afresh();
        } else {
            if place != Place::Retry && self.watch_progress(&step, end, &mut parts) {
                return;
            }
            if self.gives_anchors(&step, place) {
                background.splice(
                    ..0,
                    self.anchors(&step.reasoning, step.next != Next::Nothing, refined.as_deref()),
                );
            }
        }

        let owed = matches!(step.next, Next::Resume(_));
        let notice = parts.into_iter().chain(background).reduce(Notice::then);
        self.say(notice.filter(|_| owed || switch == Switch::On));
        if step.next == Next::AskToGoOn {
            self.course().exchange.let_next_reply_stand();
        }
    }

    fn say(&mut self, notice: Option<Notice>) {
        if let Some(notice) = notice {
            self.course().exchange.we_said(&notice.text);
            self.outputs.push(Output::Say(notice));
        }
    }

    /// Adds what the stall guard and the think budget say after `step`. True if the turn is to end.
    fn watch_progress(&mut self, step: &Step, end: StepEnd, parts: &mut Vec<Notice>) -> bool {
        let (acts, language, settings) = (self.acts(), self.language(), self.settings.clone());
        let course = self.course();
        let verdict = course.stall.end_step(end, settings.max_stalled_steps);
        let capped = (1..=course.steps).contains(&settings.max_steps_per_turn);
        let stop = match &verdict {
            Verdict::Stop(stall) => Some(Stop::Stalled { steps: stall.steps }),
            _ => capped.then_some(Stop::MaxSteps { steps: course.steps }),
        };
        if let Some(stop) = stop.filter(|_| step.next == Next::Nothing) {
            let stopping = if acts { Stopping::Due(stop) } else { Stopping::Observed };
            if course.stop.replace(stopping).is_none() && !acts {
                self.report(Event::Stopped(stop));
            }
            return true;
        }

        let counts = StepCounts::of(&step.reasoning, &step.text);
        let reminder = Reminder { streak: course.budget.streak(), counts, tool_calls: step.calls };
        let tag = &settings.reminder_tag;
        let reminded = match step.next {
            Next::AskForAnswer => Some((Rule::Streak, model::ask_for_answer(language, tag))),
            Next::AskToGoOn => None,
            _ => course.budget.due(course.steps, counts, &settings).map(|rule| {
                match course.budget.given() {
                    1 => (rule, model::reminder(language, tag, rule, &reminder)),
                    _ => (rule, model::short_reminder(language, tag)),
                }
            }),
        };
        if let Verdict::Nudge(stalled) = verdict {
            parts.push(stall::nudge(language, &stalled));
            self.report(Event::Stalled(stalled));
        }
        if let Some((rule, notice)) = reminded {
            parts.push(notice);
            self.report(match rule {
                Rule::Streak => Event::NoConclusionStreak(reminder),
                Rule::Length => Event::ReasoningOverBudget(reminder),
            });
        }
        false
    }

    fn gives_anchors(&self, step: &Step, place: Place) -> bool {
        let goes_on = match step.next {
            Next::Resume(resume) => {
                resume.rung.remedy != Remedy::Retry && resume.cause != Cause::NoAnswer
            }
            _ => step.calls > 0 && place != Place::Stopping,
        };
        goes_on && self.wants_anchors()
    }

    fn wants_anchors(&self) -> bool {
        self.settings.enable_tool_inject && self.settings.max_anchors > 0
    }

    /// `refined` is a model's list of the step's findings.
    fn anchors(&mut self, reasoning: &str, was_cut: bool, refined: Option<&str>) -> Option<Notice> {
        let (turn, settings) = (self.turn.get_or_insert_default(), &self.settings);
        let lost = std::mem::take(&mut turn.reasoning_lost) || was_cut;
        let written = refined.and_then(|answer| match model::says_none(answer) {
            true => Some(Vec::new()),
            false => Some(turn.pool.take_written(answer, settings)).filter(|all| !all.is_empty()),
        });
        let anchors = match (written, lost) {
            (Some(_), true) => turn.pool.recall("", settings),
            (None, true) => turn.pool.recall(reasoning, settings),
            (written, false) => written.unwrap_or_else(|| turn.pool.take(reasoning, settings)),
        };
        if anchors.is_empty() {
            return None;
        }
        let chars = anchors.iter().map(|anchor| anchor.chars().count()).sum();
        self.report(Event::Anchors { count: anchors.len(), chars });
        let notice = model::anchors(self.language(), &anchors);
        if self.acts() {
            self.record.last_anchors = anchors;
        }
        Some(notice)
    }
}
