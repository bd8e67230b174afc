//! What becomes of a reply: it stands, is cut and resumed, or ends the turn.

use super::answer::{self, Reading};
use super::input::{Adapter, BlockKind, Ending};
use super::ladder::Setback;
use super::output::Output;
use super::reply::{Block, Reply, State, Verdict};
use super::session::Session;
use super::turn::{Next, Resume, Step, Stopping};
use crate::budget::StepCounts;
use crate::event::{Action, Cause, Event, Remedy, Rung, Stop};
use crate::guard::Channel;
use crate::progress::fingerprint;
use crate::record::Switch;
use crate::wording::{model, user};

/// Stands in for a block of which nothing is kept, as providers reject an empty one.
const NOTHING_KEPT: &str = "…";
/// Summaries in a row that may loop before DSH's own further tries are refused unasked.
const SUMMARY_TRIES: u32 = 2;

fn as_it_is(block: &Block) -> Output {
    Output::Close { index: block.index, kind: block.kind, text: None }
}

impl Session {
    pub(super) fn request(&mut self, summary: bool, adapter: Adapter) {
        // A request from within another is some plugin's own affair.
        if self.reply.is_some() {
            return;
        }
        let asked_runs = self.turn.as_ref().map_or(0, |turn| turn.course.asked_runs);
        let reply = Reply::new(&self.settings, &self.allowance, asked_runs, summary, adapter);
        let language = self.language();
        if summary {
            // With no turn under way, the user has typed `/compact`.
            if self.bad_summaries >= SUMMARY_TRIES && self.turn.is_some() && self.acts() {
                return self.outputs.push(Output::Discard { message: user::bad_summary(language) });
            }
        } else {
            let turn = self.turn();
            turn.step_number +=
                u32::from(std::mem::take(&mut turn.step_is_over) || turn.step_number == 0);
            match turn.course.stop {
                Some(Stopping::Due(stop)) => return self.give_up(&reply, stop),
                // Other input kept the turn from stopping, so this request has to fail it.
                Some(Stopping::Told(stop)) => {
                    let message = user::failure(language, stop);
                    return self.outputs.push(Output::Discard { message });
                }
                _ => {}
            }
        }
        self.reply = Some(Box::new(reply));
        self.outputs.push(Output::Watch);
    }

    pub(super) fn enter_block(
        &mut self,
        index: u32,
        kind: BlockKind,
        text: &str,
        tool: Option<String>,
    ) {
        let Some(reply) = &mut self.reply else { return };
        self.outputs.extend(reply.enter(index, kind, tool).map(as_it_is));
        reply.push(text);
        self.act_on_verdict();
    }

    pub(super) fn end_block(&mut self, index: u32) {
        let acts = self.acts();
        let Some(reply) = &mut self.reply else { return };
        let (held, released) = reply.close(index, acts && !reply.summary);
        self.outputs.extend(
            released.map(as_it_is).into_iter().chain(held.then_some(Output::Hold { index })),
        );
        self.act_on_verdict();
    }

    /// A verdict that falls while the guard is off or observing is kept, for when it is switched on.
    pub(super) fn act_on_verdict(&mut self) {
        let switch = self.switch();
        let Some(reply) = &mut self.reply else { return };
        let Some(verdict) = reply.verdict else { return };
        if switch == Switch::On {
            let reply = self.reply.take().expect("it has a verdict");
            self.cut(*reply, verdict);
        } else if switch == Switch::Observe && !std::mem::replace(&mut reply.reported, true) {
            let reply = self.reply.take().expect("it has a verdict");
            self.describe_cut(&reply, verdict, None);
            self.reply = Some(reply);
        }
    }

    pub(super) fn finish(&mut self, ending: Ending, signed: bool, now_ms: u64) {
        if let Some(reply) = self.reply.as_mut().filter(|_| ending != Ending::Failed) {
            reply.verdict = reply.verdict.or_else(|| reply.last_verdict(ending));
            self.act_on_verdict();
        }
        let Some(mut reply) = self.reply.take() else { return };
        let safe_to_edit = reply.adapter == Adapter::Deepseek || !signed;
        self.close_held(&mut reply, ending == Ending::Normal && safe_to_edit && self.acts());
        match ending {
            Ending::Normal if reply.summary => self.judge_summary(&reply),
            _ if self.switch() == Switch::Off => {}
            Ending::Normal => self.judge_step(reply, now_ms),
            Ending::Cut => {
                self.course().ladder.note_cut();
                self.course().exchange.we_said("");
                self.commit(&reply, Next::Nothing, now_ms);
            }
            // After `max-tokens` the host allows one more step at most, so nothing is asked of it.
            Ending::MaxTokens | Ending::Failed => {}
        }
    }

    /// Gives the host the ends that were held back, with short chants left out if we `tidy`.
    fn close_held(&mut self, reply: &mut Reply, tidy: bool) {
        for block in reply.blocks.iter_mut().filter(|block| block.state == State::Held) {
            block.state = State::Closed;
            let Some(tidied) = block.tidied.take().filter(|_| tidy) else {
                self.outputs.push(as_it_is(block));
                continue;
            };
            let chars = block.text.chars().count().saturating_sub(tidied.chars().count());
            block.text = tidied;
            self.outputs.extend([kept(block), Output::Unsign]);
            self.report(Event::FillersRemoved { chars });
        }
    }

    fn judge_summary(&mut self, reply: &Reply) {
        let is_filler = |text| answer::is_filler(text, &self.settings);
        let text = reply.joined(BlockKind::Text);
        if self.acts() && self.settings.guard_replies && !text.is_empty() && is_filler(&text) {
            return self.refuse_summary();
        }
        (self.bad_summaries, self.context_tokens) = (0, 0);
        if let Some(turn) = &mut self.turn {
            turn.reasoning_lost = true;
        }
    }

    /// Only an error keeps a summary from replacing the history.
    fn refuse_summary(&mut self) {
        self.bad_summaries += 1;
        self.outputs.push(Output::Discard { message: user::bad_summary(self.language()) });
        // No boundary follows a summary that the user asked for.
        if self.turn.is_none() {
            self.outputs.append(&mut self.deferred);
        }
    }

    /// A reply has ended by itself with no loop in it. Decides whether it may end the turn.
    fn judge_step(&mut self, reply: Box<Reply>, now_ms: u64) {
        let (acts, settings) = (self.acts(), self.settings.clone());
        let text = reply.joined(BlockKind::Text);
        let thought = reply.said(BlockKind::Reasoning).next().is_some();
        let course = self.course();
        course.ladder.step_passed();
        course.resuming = None;
        let at_cap = course.steps + 1 == settings.max_steps_per_turn;
        let reading = course.exchange.read(&text, reply.calls > 0, &settings);

        let next = if reply.calls > 0 {
            Next::Nothing
        } else if text.is_empty() && thought && settings.enable_think_budget {
            let steps = course.steps + 1;
            let again = std::mem::replace(&mut course.asked_for_answer, true);
            match (acts, again, at_cap) {
                (true, true, _) => return self.give_up(&reply, Stop::OnlyThought),
                (true, _, true) => return self.give_up(&reply, Stop::MaxSteps { steps }),
                _ => Next::AskForAnswer,
            }
        } else if reading == Reading::Empty && acts {
            return self.resume_unanswered(&reply);
        } else if reading == Reading::Announcement && acts && !at_cap {
            Next::AskToGoOn
        } else {
            Next::Nothing
        };

        // A remark beside a call must be new, or it would renew the ladder for ever.
        let concludes = StepCounts::of("", &text).concludes(&settings);
        let progressed = reading == Reading::Answer
            && !text.is_empty()
            && (reply.calls == 0 || concludes && course.ladder.is_new(fingerprint(&text)));
        self.commit(&reply, next, now_ms);
        if progressed {
            self.progress();
        }
    }

    pub(super) fn progress(&mut self) {
        self.course().asked_for_answer = false;
        if let Some(event) = self.course().ladder.renew() {
            self.report(event);
        }
    }

    fn commit(&mut self, reply: &Reply, next: Next, ended_ms: u64) {
        let [reasoning, text] =
            [BlockKind::Reasoning, BlockKind::Text].map(|kind| reply.joined(kind));
        let turn = self.turn.get_or_insert_default();
        if !matches!(next, Next::Resume(Resume { discarded: true, .. })) {
            turn.step_is_over = true;
            turn.course.steps += 1;
            turn.course.budget.count(StepCounts::of(&reasoning, &text), &self.settings);
        }
        turn.step = Some(Step { reasoning, text, calls: reply.calls, ended_ms, next });
    }

    pub(super) fn cut(&mut self, mut reply: Reply, verdict: Verdict) {
        if reply.summary {
            self.describe_cut(&reply, verdict, None);
            return self.refuse_summary();
        }
        let (cut, found) = (reply.measure(verdict), verdict.found);
        let healthy = |block: &Block| block.kind.channel() != Channel::Arguments;
        let others = reply.blocks.iter().filter(|block| healthy(block) && block.index != cut.block);
        let setback = Setback {
            cause: cut.cause,
            channel: cut.channel,
            may_be_wanted: found.is_some_and(|found| found.may_be_wanted),
            read_chars: cut.read_chars,
            healthy_chars: others.map(|block| block.text.chars().count()).sum::<usize>()
                + cut.kept_chars,
        };
        let outcome = self.climb(&setback);
        self.describe_cut(&reply, verdict, outcome.ok());
        if let Some(found) = found.filter(|found| found.may_be_wanted) {
            self.allowance.grant_second_try(&found);
        }

        let block = &mut reply.blocks[verdict.block];
        let beyond_editing = block.state == State::Closed && verdict.keep < block.text.len();
        block.text.truncate(verdict.keep);
        let can_keep = reply.calls == 0 && !beyond_editing;
        match outcome {
            Ok(rung) => {
                let thought = reply.blocks.iter().any(|block| block.kind == BlockKind::Reasoning);
                let misread = thought && reply.adapter == Adapter::PiAi;
                let discarded = !can_keep || misread || rung.remedy == Remedy::Retry;
                if !discarded {
                    self.close_open(&reply);
                    self.outputs.push(Output::Finish);
                }
                self.resume(
                    &reply,
                    Resume { cause: cut.cause, channel: cut.channel, rung, discarded },
                );
            }
            Err(stop) if can_keep => {
                self.close_open(&reply);
                self.give_up(&reply, stop);
            }
            Err(stop) => {
                self.course().stop = Some(Stopping::Due(stop));
                self.outputs
                    .push(Output::Discard { message: user::failure(self.language(), stop) });
            }
        }
    }

    /// The reply is whole and signed, so it is kept as it is or not at all.
    fn resume_unanswered(&mut self, reply: &Reply) {
        let (cause, channel) = (Cause::NoAnswer, Channel::Text);
        let healthy_chars = reply.said(BlockKind::Reasoning).map(|text| text.chars().count()).sum();
        let outcome = self.climb(&Setback {
            cause,
            channel,
            may_be_wanted: false,
            read_chars: 0,
            healthy_chars,
        });
        let text = user::unanswered(self.language(), outcome.ok());
        self.tell(Action::Unanswered { remedy: outcome.ok().map(|rung| rung.remedy) }, text);
        match outcome {
            Ok(rung) => {
                let discarded = rung.remedy == Remedy::Retry;
                self.resume(reply, Resume { cause, channel, rung, discarded });
            }
            Err(stop) => self.give_up(reply, stop),
        }
    }

    fn climb(&mut self, setback: &Setback) -> Result<Rung, Stop> {
        let can_fall_back = self.routing.can_fall_back(&self.settings);
        let course = &mut self.turn.get_or_insert_default().course;
        let steps = course.steps + 1;
        if steps == self.settings.max_steps_per_turn {
            return Err(Stop::MaxSteps { steps });
        }
        course.ladder.climb(setback, &self.settings, can_fall_back)
    }

    fn resume(&mut self, reply: &Reply, resume: Resume) {
        if resume.discarded {
            self.outputs.push(Output::Discard { message: user::discarded(self.language()) });
        }
        self.course().resuming = Some(resume.rung);
        self.commit(reply, Next::Resume(resume), 0);
    }

    fn describe_cut(&mut self, reply: &Reply, verdict: Verdict, rung: Option<Rung>) {
        let (language, observed) = (self.language(), !self.acts());
        let mut cut = reply.measure(verdict);
        cut.remedy = rung.map(|rung| rung.remedy);
        let repeated = &reply.blocks[verdict.block].text[verdict.keep..verdict.at];
        let text = user::cut(language, &cut, rung, observed);
        self.outputs
            .push(Output::Print { line: user::console_line(language, &cut, rung, observed) });
        self.record.last_cut = Some(text.clone() + &user::excerpt(language, repeated, observed));
        if observed {
            self.report(Event::Action(Action::Cut(cut)));
        } else {
            self.tell(Action::Cut(cut), text);
        }
    }

    fn close_open(&mut self, reply: &Reply) {
        self.outputs
            .extend(reply.blocks.iter().filter(|block| block.state != State::Closed).map(kept));
    }

    /// Ends `reply`, whose blocks are all closed, with the reason for the stop. The user keeps that
    /// text, but history gets a notice in its place, so that the model does not take it for its own.
    fn give_up(&mut self, reply: &Reply, stop: Stop) {
        let language = self.language();
        let [reasoning, said] =
            [BlockKind::Reasoning, BlockKind::Text].map(|kind| reply.joined(kind));
        // The host joins a reply's text blocks with nothing between them.
        let has_text = reply.blocks.iter().any(|block| block.kind == BlockKind::Text);
        let reason = match self.subagent {
            true => model::stopped_subagent(language, stop),
            false => user::stopped(language, stop, self.context_is_large()),
        };
        let text = format!("{}{reason}", if has_text { "\n\n" } else { "" });
        self.outputs.extend([
            Output::Add { index: reply.free_index(), text: text.clone() },
            Output::Finish,
        ]);
        let notice = model::stopped(language, stop, &reasoning, &said);
        self.deferred.push(Output::Retract { text, notice });
        let turn = self.turn();
        (turn.course.stop, turn.course.resuming) = (Some(Stopping::Told(stop)), None);
        (turn.step, turn.step_is_over) = (None, true);
        self.report_as(Event::Stopped(stop), false);
    }
}

/// The end of a block whose text we have changed.
fn kept(block: &Block) -> Output {
    let text = if block.text.trim().is_empty() { NOTHING_KEPT } else { &block.text };
    Output::Close { index: block.index, kind: block.kind, text: Some(text.to_owned()) }
}
